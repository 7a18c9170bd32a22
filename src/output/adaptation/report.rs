//! The report's sections, figures and sentences.

use strum::VariantArray;

use super::Report;
use super::tables::Kind;
use crate::adapt::results::Perplexity;
use crate::adapt::{Softmax, Task};
use crate::distance::Estimate;
use crate::model::text::counted;
use crate::output::figures::{Figure, figure};
use crate::output::folder::OutputFile;
use crate::output::html::Page;
use crate::output::{Table, svg};

const PERPLEXITIES: &str = "Token perplexity is over all words and ends of sentences, and \
    sentence perplexity is the mean of the sentences’ own. Both count all unknown words as one, \
    which flatters a model that knows few. Adjusted perplexity shares that probability among the \
    words that the model lacks, and so compares across vocabularies.";

const SEEDS: &str = "Figures are means over the seeds. Columns marked sd, and bands, are one \
    standard deviation.";

const GAINS: &str = "A gain is (baseline / score − 1) × 100. The figures use adjusted \
    perplexity, since tasks 1.3 and 1.5 have other vocabularies than the baseline.";

const SAVINGS: &str = "A saving is (1 − respelt / original) × 100. Respelling merges words, so \
    it makes the task itself easier; a saving does not show that the model is better.";

const PAIRS: &str = "Each row is a part that a model is trained and tested on, and each column \
    the part whose embeddings it starts from. Normalised inverse perplexity (NIP) is \
    best / score × 100 within a row, in token perplexity.";

const REFERENCE: &str = "Dereza, O., Fransen, T. and McCrae, J. P. (2023). Temporal domain \
    adaptation for historical Irish.";

fn description(task: Task) -> &'static str {
    match task {
        Task::Baseline => "a model of the part, without embeddings",
        Task::OwnEmbeddings => "a model of the part, with embeddings of the part",
        Task::AllEmbeddings => "a model of the part, with embeddings of all parts",
        Task::AllText => "a model and embeddings of all parts",
        Task::OtherEmbeddings => "a model of the part, with embeddings of the other parts",
        Task::OtherText => "a model and embeddings of the other parts",
        Task::Pairs => "a model of each part, with embeddings of each part",
    }
}

impl Report<'_> {
    /// The main tables, each with its caption.
    pub(super) fn summary(&self) -> Vec<(String, Table)> {
        let mut tables = Vec::new();
        if self.has_baseline() {
            tables.push(("The baseline".to_owned(), self.table(Kind::Baseline)));
        }
        for spelling in self.spellings() {
            let name = self.spelling_name(spelling);
            if self.has_gains() {
                let caption = format!(
                    "Experiment I, {name} spelling: % gain over the baseline, in adjusted \
                     perplexity"
                );
                let gains = self.table(Kind::Gain(spelling, Perplexity::Adjusted));
                tables.push((caption, gains));
            }
            if self.has_pairs() {
                let caption = format!(
                    "Experiment II, {name} spelling: NIP of each part (row) with each part’s \
                     embeddings (column)"
                );
                tables.push((caption, self.table(Kind::Nip(spelling, Perplexity::Token))));
            }
        }
        tables
    }

    /// A warning if the limit on epochs stopped any model.
    pub(super) fn cut_short_note(&self) -> Option<String> {
        let settings = &self.plan.settings;
        let outcomes = self.results.outcomes.iter();
        let mut scores = outcomes.flat_map(|outcome| &outcome.scores);
        if scores.all(|score| score.epochs.len() >= score.best_epoch + settings.patience) {
            return None;
        }
        Some(format!(
            "some models were still improving after {}; raise --epochs",
            counted(settings.max_epochs, "epoch")
        ))
    }

    /// Each file's path within the run's folder, and its content.
    pub(super) fn files(&self) -> Vec<OutputFile> {
        let mut page = Page::new(&self.plan.title);
        let mut notes = self.plan.notes.clone();
        notes.extend(self.cut_short_note());
        page.list(&notes);
        page.text("p", PERPLEXITIES);
        if self.plan.settings.seeds.len() > 1 {
            page.text("p", SEEDS);
        }
        if self.has_baseline() {
            page.text("h2", "Experiment I: text from other periods");
            let caption = format!("The baseline: {}", description(Task::Baseline));
            self.show(&mut page, Kind::Baseline, &caption);
        }
        if self.has_gains() {
            self.add_gains(&mut page);
        }
        if self.has_savings() {
            self.add_savings(&mut page);
        }
        if self.has_pairs() {
            self.add_pairs(&mut page);
        }
        page.text("h2", "Models");
        let caption = "Every model’s perplexities, vocabulary and unknown-word rate";
        self.show(&mut page, Kind::Scores, caption);
        page.text("h2", "Method");
        page.text("p", &self.method());
        page.text("h3", "References");
        page.list(&[REFERENCE.to_owned()]);
        page.finish().files
    }

    fn show(&self, page: &mut Page, kind: Kind, caption: &str) {
        page.show(&self.name(kind), caption, &self.table(kind));
    }

    /// Gives a table its files, without showing it.
    fn keep(&self, page: &mut Page, kind: Kind) {
        page.keep(&self.name(kind), &self.table(kind));
    }

    fn add_gains(&self, page: &mut Page) {
        let explain = |&task: &Task| format!("{task}: {}", description(task));
        page.list(&self.tasks[1..].iter().map(explain).collect::<Vec<_>>());
        page.text("p", GAINS);
        page.figures(self.spellings().map(|at| self.gain_figure(at)).collect());
        for spelling in self.spellings() {
            let name = self.spelling_name(spelling);
            for &by in Perplexity::VARIANTS {
                let caption = format!("Gain in per cent, {name} spelling, {by} perplexity");
                self.show(page, Kind::Gain(spelling, by), &caption);
                self.keep(page, Kind::Perplexities(spelling, by));
            }
        }
    }

    fn add_savings(&self, page: &mut Page) {
        let name = self.spelling_name(1);
        page.text("h2", &format!("The effect of the {name} spelling"));
        page.text("p", SAVINGS);
        for &by in Perplexity::VARIANTS {
            let caption = format!("Saving in per cent, {by} perplexity");
            self.show(page, Kind::Saving(by), &caption);
        }
    }

    fn add_pairs(&self, page: &mut Page) {
        page.text("h2", "Experiment II: distance in time");
        page.text("p", PAIRS);
        page.figures(self.nip_figures());
        for spelling in self.spellings() {
            let caption = format!("NIP, {} spelling", self.spelling_name(spelling));
            self.show(page, Kind::Nip(spelling, Perplexity::Token), &caption);
            self.keep(page, Kind::Nip(spelling, Perplexity::Sentence));
        }
        self.show(page, Kind::NipByDistance, "Mean NIP by distance");
    }

    /// A line for each task, over the parts.
    fn gain_figure(&self, spelling: usize) -> Figure {
        let mut lines = Vec::new();
        for &task in &self.tasks[1..] {
            let mut points = Vec::new();
            for group in self.groups() {
                let outcome = self.results.outcome(spelling, group, task);
                let gain = self.results.gain(outcome, Perplexity::Adjusted);
                points.push(Estimate::within(gain.mean(), gain.deviation()));
            }
            lines.push((task.to_string(), points));
        }
        let parts: Vec<&str> = self.groups().map(|group| self.group_name(group)).collect();
        let name = self.spelling_name(spelling);
        figure(
            format!("gain-{name}"),
            format!("Gain over the baseline, {name} spelling"),
            |title| svg::lines([title, "%"], &parts, &lines, None),
        )
    }

    /// A heat map for each spelling, on one scale.
    fn nip_figures(&self) -> Vec<Figure> {
        let nip = |outcome| self.results.nip(outcome, Perplexity::Token).mean();
        let outcomes = self.results.outcomes.iter();
        let pairs = outcomes.filter(|outcome| outcome.task == Task::Pairs);
        let lowest = pairs.map(nip).fold(100.0, f64::min);
        let mut figures = Vec::new();
        for spelling in self.spellings() {
            let name = self.spelling_name(spelling);
            let value = |tested, embedded| nip(self.results.pair(spelling, tested, embedded));
            figures.push(figure(
                format!("nip-{name}"),
                format!("NIP, {name} spelling"),
                |title| svg::heat_map(title, &self.plan.labels, value, (lowest, 100.0)),
            ));
        }
        figures
    }

    fn method(&self) -> String {
        let settings = &self.plan.settings;
        let skipgram = &settings.skipgram;
        let epochs = match skipgram.epochs {
            Some(epochs) => counted(epochs as usize, "epoch"),
            None => "5 epochs (up to 25 on less than half a million words)".to_owned(),
        };
        let units = match settings.hidden {
            Some(units) => counted(units, "unit"),
            None => "a hundredth as many units as words (at least 16)".to_owned(),
        };
        let softmax = match settings.softmax {
            Softmax::Full => "a full",
            Softmax::Factored => "an adaptive",
        };
        let seeds: Vec<String> = settings.seeds.iter().map(u64::to_string).collect();
        format!(
            "We followed Dereza, Fransen and McCrae (2023) with dair {version}, on {parts} in \
             lower-case sentences. Embeddings are skip-gram with subwords: {dimensions} \
             dimensions, window {window}, minimum count {min_count}, {epochs}, on training text \
             only. The language model is a one-layer LSTM with {units} and {softmax} softmax. It \
             was trained with Adam at a learning rate of {rate}, embeddings included, until \
             {patience} brought no better validation perplexity, and tested at its best epoch. \
             Seeds: {seeds}.",
            version = env!("CARGO_PKG_VERSION"),
            parts = counted(self.plan.labels.len(), "part"),
            dimensions = skipgram.dimensions,
            window = skipgram.window,
            min_count = skipgram.min_count,
            rate = settings.learning_rate,
            patience = counted(settings.patience, "epoch"),
            seeds = seeds.join(", ")
        )
    }
}
