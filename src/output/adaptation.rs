//! The adaptation experiments' report, tables and figures.

use super::figures::{Figure, figure};
use super::html::Page;
use super::{Cell, Table, svg};
use crate::adapt::{Outcome, Perplexity, Plan, Results, Score, Softmax, Spread, Task};
use crate::distance::Estimate;
use crate::model::text::counted;

const TASKS: [&str; 5] = [
    "1.1: a model of the part, with embeddings of the part",
    "1.2: a model of the part, with embeddings of all parts",
    "1.3: a model and embeddings of all parts",
    "1.4: a model of the part, with embeddings of the other parts",
    "1.5: a model and embeddings of the other parts",
];

/// A plan with its results.
#[derive(Clone, Copy)]
pub struct Adaptation<'a>(pub &'a Plan, pub &'a Results);

fn cells(values: &[f64]) -> impl Iterator<Item = Cell> + use<> {
    let Spread { mean, deviation } = Spread::of(values);
    [mean]
        .into_iter()
        .chain(deviation)
        .map(|value| Cell::Number(value, 2))
}

/// Seed by seed, the mean of several figures.
fn mean(figures: &[Vec<f64>]) -> Vec<f64> {
    (0..figures[0].len())
        .map(|seed| figures.iter().map(|values| values[seed]).sum::<f64>() / figures.len() as f64)
        .collect()
}

impl Adaptation<'_> {
    /// The tasks of Experiment I that were run, the baseline first.
    fn tasks(self) -> Vec<Task> {
        self.0
            .settings
            .tasks
            .iter()
            .copied()
            .filter(|&task| task != Task::Pairs)
            .collect()
    }

    fn has_pairs(self) -> bool {
        self.0.settings.tasks.contains(&Task::Pairs)
    }

    /// With several seeds, a column is followed by one for its standard deviation.
    fn columns(self, name: &str) -> impl Iterator<Item = String> + use<> {
        [name.to_owned()]
            .into_iter()
            .chain((self.0.settings.seeds.len() > 1).then(|| format!("{name}_sd")))
    }

    /// A row for each part and for their mean, and a column for each task.
    fn by_task(
        self,
        spelling: usize,
        tasks: &[Task],
        figure: impl Fn(&Outcome) -> Vec<f64>,
    ) -> Table {
        let mut table = Table::new(
            ["part".to_owned()]
                .into_iter()
                .chain(tasks.iter().flat_map(|task| self.columns(task.name()))),
        );
        let column = |&task: &Task| {
            let mut column: Vec<_> = (0..self.0.labels.len())
                .map(|group| figure(&self.1.of(spelling, group, task)[0]))
                .collect();
            column.push(mean(&column));
            column
        };
        let columns: Vec<_> = tasks.iter().map(column).collect();
        for (row, name) in self
            .0
            .labels
            .iter()
            .map(|label| label.name.as_str())
            .chain(["mean"])
            .enumerate()
        {
            table.push(
                [name.into()]
                    .into_iter()
                    .chain(columns.iter().flat_map(|column| cells(&column[row]))),
            );
        }
        table
    }

    fn gains(self, spelling: usize, by: Perplexity) -> Table {
        self.by_task(spelling, &self.tasks()[1..], |outcome| {
            self.1.gain(outcome, by)
        })
    }

    fn nip(self, spelling: usize, by: Perplexity, [tested, embedded]: [usize; 2]) -> Vec<f64> {
        self.1
            .nip(&self.1.of(spelling, tested, Task::Pairs)[embedded], by)
    }

    fn pairs(self, spelling: usize, by: Perplexity) -> Table {
        let names = self.0.labels.iter().map(|label| label.name.as_str());
        let mut table = Table::new(
            ["part".to_owned()]
                .into_iter()
                .chain(names.clone().flat_map(|name| self.columns(name))),
        );
        for (tested, name) in names.enumerate() {
            let row = (0..self.0.labels.len())
                .flat_map(|embedded| cells(&self.nip(spelling, by, [tested, embedded])));
            table.push([name.into()].into_iter().chain(row));
        }
        table
    }

    /// The mean NIP of embeddings that lie so many parts away.
    fn by_distance(self) -> Table {
        let (groups, spellings) = (0..self.0.labels.len(), &self.0.spellings);
        let mut table = Table::new(
            ["parts_apart".to_owned()]
                .into_iter()
                .chain(spellings.iter().flat_map(|name| self.columns(name))),
        );
        for apart in groups.clone() {
            let pairs = groups
                .clone()
                .flat_map(|a| groups.clone().map(move |b| [a, b]))
                .filter(|[a, b]| a.abs_diff(*b) == apart);
            let of = |spelling| {
                mean(
                    &pairs
                        .clone()
                        .map(|pair| self.nip(spelling, Perplexity::Token, pair))
                        .collect::<Vec<_>>(),
                )
            };
            table.push(
                [apart.into()]
                    .into_iter()
                    .chain((0..spellings.len()).flat_map(|spelling| cells(&of(spelling)))),
            );
        }
        table
    }

    /// Every model's scores: a row for each spelling, part, task and seed.
    pub fn scores(self) -> Table {
        let mut table = Table::new([
            "spelling",
            "part",
            "task",
            "embeddings",
            "seed",
            "token_perplexity",
            "sentence_perplexity",
            "adjusted_perplexity",
            "vocabulary",
            "unknown_rate",
            "valid_perplexity",
            "best_epoch",
            "hidden",
            "train_tokens",
        ]);
        for outcome in &self.1.outcomes {
            for (&seed, score) in self.0.settings.seeds.iter().zip(&outcome.scores) {
                table.push([
                    self.0.spellings[outcome.spelling].as_str().into(),
                    self.0.labels[outcome.group].name.as_str().into(),
                    outcome.task.name().into(),
                    outcome
                        .embedded
                        .as_ref()
                        .map(|groups| self.0.name_of(groups))
                        .into(),
                    seed.into(),
                    Cell::Number(score.token, 2),
                    Cell::Number(score.sentence, 2),
                    Cell::Number(score.adjusted, 2),
                    score.vocabulary.into(),
                    Cell::Number(score.unknown_rate, 4),
                    Cell::Number(score.epochs[score.best_epoch - 1].valid, 2),
                    score.best_epoch.into(),
                    score.hidden.into(),
                    score.train_tokens.into(),
                ]);
            }
        }
        table
    }

    /// The baseline's perplexities, with the vocabulary that they are over.
    fn baselines(self) -> Table {
        let figures = Perplexity::ALL.map(|by| format!("{}_perplexity", by.name()));
        let columns = ["spelling", "part", "vocabulary", "unknown_percent"].map(str::to_owned);
        let mut table = Table::new(
            columns
                .into_iter()
                .chain(figures.iter().flat_map(|name| self.columns(name))),
        );
        for outcome in self
            .1
            .outcomes
            .iter()
            .filter(|outcome| outcome.task == Task::Baseline)
        {
            let names = [
                &self.0.spellings[outcome.spelling],
                &self.0.labels[outcome.group].name,
            ]
            .map(|name| name.as_str().into());
            let sizes = [
                outcome.scores[0].vocabulary.into(),
                Cell::Number(100.0 * outcome.scores[0].unknown_rate, 1),
            ];
            table.push(
                names.into_iter().chain(sizes).chain(
                    Perplexity::ALL
                        .into_iter()
                        .flat_map(|by| cells(&by.of(outcome))),
                ),
            );
        }
        table
    }

    /// The main tables, each with its caption.
    pub fn summary(self) -> Vec<(String, Table)> {
        let mut tables = vec![("The baseline".to_owned(), self.baselines())];
        for (spelling, name) in self.0.spellings.iter().enumerate() {
            if self.tasks().len() > 1 {
                let caption = format!(
                    "Experiment I, {name} spelling: % gain over the baseline, in adjusted perplexity"
                );
                tables.push((caption, self.gains(spelling, Perplexity::Adjusted)));
            }
            if self.has_pairs() {
                let caption = format!(
                    "Experiment II, {name} spelling: NIP of each part (row) with each part’s embeddings (column)"
                );
                tables.push((caption, self.pairs(spelling, Perplexity::Token)));
            }
        }
        tables.retain(|(_, table)| !table.is_empty());
        tables
    }

    /// A warning if the limit on epochs stopped any model.
    pub fn cut_short_note(self) -> Option<String> {
        let cut_short =
            |score: &Score| score.epochs.len() < score.best_epoch + self.0.settings.patience;
        self.1
            .outcomes
            .iter()
            .flat_map(|outcome| &outcome.scores)
            .any(cut_short)
            .then(|| {
                format!(
                    "some models were still improving after {}; raise --epochs",
                    counted(self.0.settings.most_epochs, "epoch")
                )
            })
    }

    fn gain_figure(self, spelling: usize) -> Figure {
        let point = |group: usize, task: Task| {
            let Spread { mean, deviation } = Spread::of(
                &self
                    .1
                    .gain(&self.1.of(spelling, group, task)[0], Perplexity::Adjusted),
            );
            Estimate {
                value: mean,
                interval: deviation.map(|deviation| (mean - deviation, mean + deviation)),
            }
        };
        let line = |&task: &Task| {
            (
                task.name().to_owned(),
                (0..self.0.labels.len())
                    .map(|group| point(group, task))
                    .collect(),
            )
        };
        let lines: Vec<_> = self.tasks()[1..].iter().map(line).collect();
        let parts: Vec<&str> = self
            .0
            .labels
            .iter()
            .map(|label| label.name.as_str())
            .collect();
        let name = &self.0.spellings[spelling];
        figure(
            format!("gain-{name}"),
            format!("Gain over the baseline, {name} spelling"),
            |title| svg::lines([title, "%"], &parts, &lines, None),
        )
    }

    fn nip_figure(self, spelling: usize) -> Figure {
        let all = self
            .1
            .outcomes
            .iter()
            .filter(|outcome| outcome.task == Task::Pairs);
        let lowest = all
            .map(|outcome| Spread::of(&self.1.nip(outcome, Perplexity::Token)).mean)
            .fold(100.0, f64::min);
        let value = |tested, embedded| {
            Spread::of(&self.nip(spelling, Perplexity::Token, [tested, embedded])).mean
        };
        let name = &self.0.spellings[spelling];
        figure(
            format!("nip-{name}"),
            format!("NIP, {name} spelling"),
            |title| svg::heat_map(title, &self.0.labels, value, (lowest, 100.0)),
        )
    }

    /// Each file's path within the run's folder, and its content.
    pub fn files(self) -> Vec<(String, String)> {
        let (spellings, tasks, mut page) =
            (&self.0.spellings, self.tasks(), Page::new(&self.0.title));
        page.list(
            &self
                .0
                .notes
                .iter()
                .cloned()
                .chain(self.cut_short_note())
                .collect::<Vec<_>>(),
        );
        page.text("p", "Token perplexity is over all words and ends of sentences, and sentence perplexity is the mean of the sentences’ own. Both count all unknown words as one, which flatters a model that knows few. Adjusted perplexity shares that probability among the words that the model lacks, and so compares across vocabularies.");
        if self.0.settings.seeds.len() > 1 {
            page.text(
                "p",
                "Figures are means over the seeds. Columns marked sd, and bands, are one standard deviation.",
            );
        }
        if !tasks.is_empty() {
            page.text("h2", "Experiment I: text from other periods");
            page.show(
                "baseline",
                "The baseline: a model of the part, without embeddings",
                &self.baselines(),
            );
        }
        if tasks.len() > 1 {
            page.list(
                &tasks[1..]
                    .iter()
                    .map(|&task| TASKS[task as usize - 1].to_owned())
                    .collect::<Vec<_>>(),
            );
            page.text("p", "A gain is (baseline / score − 1) × 100. The figures use adjusted perplexity, since tasks 1.3 and 1.5 have other vocabularies than the baseline.");
            page.figures(
                (0..spellings.len())
                    .map(|spelling| self.gain_figure(spelling))
                    .collect(),
            );
        }
        for (spelling, name) in spellings.iter().enumerate().filter(|_| tasks.len() > 1) {
            for by in Perplexity::ALL {
                let caption = format!(
                    "Gain in per cent, {name} spelling, {} perplexity",
                    by.name()
                );
                page.show(
                    &format!("gain-{name}-{}", by.name()),
                    &caption,
                    &self.gains(spelling, by),
                );
                page.keep(
                    &format!("perplexity-{name}-{}", by.name()),
                    &self.by_task(spelling, &tasks, |outcome| by.of(outcome)),
                );
            }
        }
        if let Some(name) = spellings.get(1).filter(|_| !tasks.is_empty()) {
            page.text("h2", &format!("The effect of the {name} spelling"));
            page.text("p", "A saving is (1 − respelt / original) × 100. Respelling merges words, so it makes the task itself easier; a saving does not show that the model is better.");
            for by in Perplexity::ALL {
                let table = self.by_task(0, &tasks, |outcome| self.1.saving(outcome, by));
                page.show(
                    &format!("saving-{}", by.name()),
                    &format!("Saving in per cent, {} perplexity", by.name()),
                    &table,
                );
            }
        }
        if self.has_pairs() {
            page.text("h2", "Experiment II: distance in time");
            page.text("p", "Each row is a part that a model is trained and tested on, and each column the part whose embeddings it starts from. Normalised inverse perplexity (NIP) is best / score × 100 within a row, in token perplexity.");
            page.figures(
                (0..spellings.len())
                    .map(|spelling| self.nip_figure(spelling))
                    .collect(),
            );
            for (spelling, name) in spellings.iter().enumerate() {
                page.show(
                    &format!("nip-{name}-token"),
                    &format!("NIP, {name} spelling"),
                    &self.pairs(spelling, Perplexity::Token),
                );
                page.keep(
                    &format!("nip-{name}-sentence"),
                    &self.pairs(spelling, Perplexity::Sentence),
                );
            }
            page.show(
                "nip-by-distance",
                "Mean NIP by distance",
                &self.by_distance(),
            );
        }
        page.text("h2", "Models");
        page.show(
            "scores",
            "Every model’s perplexities, vocabulary and unknown-word rate",
            &self.scores(),
        );
        page.text("h2", "Method");
        page.text("p", &self.method());
        page.text("h3", "References");
        page.list(&[
            "Dereza, O., Fransen, T. and McCrae, J. P. (2023). Temporal domain adaptation for historical Irish."
                .to_owned(),
        ]);
        page.finish()
    }

    fn method(self) -> String {
        let (settings, skipgram) = (&self.0.settings, &self.0.settings.skipgram);
        let units = settings.hidden.map_or(
            "a hundredth as many units as words (at least 16)".to_owned(),
            |units| counted(units, "unit"),
        );
        let softmax = if settings.softmax == Softmax::Full {
            "a full"
        } else {
            "an adaptive"
        };
        let seeds: Vec<String> = settings.seeds.iter().map(u64::to_string).collect();
        format!(
            "We followed Dereza, Fransen and McCrae (2023) with dair {}, on {} in lower-case sentences. Embeddings are skip-gram with \
             subwords: {} dimensions, window {}, minimum count {}, {}, on training text only. The language model is a one-layer LSTM with \
             {units} and {softmax} softmax. It was trained with Adam at a learning rate of {}, embeddings included, until {} brought no \
             better validation perplexity, and tested at its best epoch. Seeds: {}.",
            env!("CARGO_PKG_VERSION"),
            counted(self.0.labels.len(), "part"),
            skipgram.dimensions,
            skipgram.window,
            skipgram.min_count,
            skipgram.epochs.map_or(
                "5 epochs (up to 25 on less than half a million words)".to_owned(),
                |epochs| { counted(epochs as usize, "epoch") }
            ),
            settings.learning_rate,
            counted(settings.patience, "epoch"),
            seeds.join(", ")
        )
    }
}
