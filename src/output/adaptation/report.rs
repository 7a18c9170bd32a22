//! The report's sections, figures and sentences.

use serde_json::json;
use strum::VariantArray;

use super::Report;
use super::tables::Kind;
use crate::adapt::results::Perplexity;
use crate::adapt::{Softmax, Task};
use crate::distance::Estimate;
use crate::model::text::counted;
use crate::output::Table;
use crate::output::figures::{Figure, figure};
use crate::output::folder::OutputFile;
use crate::output::html::Page;
use crate::output::svg::{self, Chart, Line};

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
        let mut page = Page::default();
        for kind in self
            .kinds()
            .into_iter()
            .filter(|kind| !matches!(kind, Kind::Epochs))
        {
            page.table(self.name(kind), self.table(kind));
        }
        if self.has_gains() {
            page.figures("gains", self.gain_figures());
        }
        if self.has_pairs() {
            page.figures("nip", self.nip_figures());
        }
        let mut notes = self.plan.notes.clone();
        notes.extend(self.cut_short_note());
        let by_spelling = |kind: &dyn Fn(usize) -> Kind| {
            Vec::from_iter(self.spellings().map(|spelling| self.name(kind(spelling))))
        };
        let perplexities = Perplexity::VARIANTS.iter().map(|&by| {
            json!({
                "name": by.to_string(),
                "gains": by_spelling(&|spelling| Kind::Gain(spelling, by)),
                "saving": self.has_savings().then(|| self.name(Kind::Saving(by))),
            })
        });
        let task =
            |&task: &Task| json!({ "name": task.to_string(), "description": description(task) });
        let spellings = self
            .spellings()
            .map(|spelling| self.spelling_name(spelling));
        let facts = json!({
            "title": self.plan.title,
            "notes": notes,
            "seeds": self.plan.settings.seeds.len(),
            "spellings": Vec::from_iter(spellings),
            "tasks": Vec::from_iter(self.tasks.iter().map(task)),
            "perplexities": Vec::from_iter(perplexities),
            "nip": by_spelling(&|spelling| Kind::Nip(spelling, Perplexity::Token)),
            "names": {
                "baseline": self.name(Kind::Baseline),
                "scores": self.name(Kind::Scores),
                "by_distance": self.name(Kind::NipByDistance),
            },
            "method": self.method(),
        });
        page.finish("adaptation.html", facts).files
    }

    /// For each spelling, on one scale, a line for each task over the parts.
    fn gain_figures(&self) -> Vec<Figure> {
        let charts: Vec<Chart> = self
            .spellings()
            .map(|spelling| self.gain_chart(spelling))
            .collect();
        let range = svg::range_of(charts.iter().flat_map(|chart| &chart.lines));
        let draw = |(spelling, chart): (usize, &Chart)| {
            let name = self.spelling_name(spelling);
            figure(
                format!("gain-{name}"),
                format!("Gain over the baseline, {name} spelling"),
                |title| chart.draw(title, range),
            )
        };
        charts.iter().enumerate().map(draw).collect()
    }

    fn gain_chart(&self, spelling: usize) -> Chart<'_> {
        let mut lines = Vec::new();
        for &task in &self.tasks[1..] {
            let mut estimates = Vec::new();
            for group in self.groups() {
                let outcome = self.results.outcome(spelling, group, task);
                let gain = self.results.gain(outcome, Perplexity::Adjusted);
                estimates.push(Some(Estimate::within(gain.mean(), gain.deviation())));
            }
            lines.push(Line {
                name: task.to_string(),
                estimates,
            });
        }
        Chart {
            unit: "%",
            periods: self.groups().map(|group| self.group_name(group)).collect(),
            years: None,
            lines,
        }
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
            let value =
                |tested, embedded| Some((nip(self.results.pair(spelling, tested, embedded)), ""));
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
