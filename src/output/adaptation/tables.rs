//! The experiments' tables, and their names.

use strum::VariantArray;

use super::Report;
use crate::adapt::Task;
use crate::adapt::results::{BySeed, Outcome, Perplexity};
use crate::output::{Cell, Table};

/// One of the tables. A number is a spelling's place in the plan.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Baseline,
    Gain(usize, Perplexity),
    Perplexities(usize, Perplexity),
    Saving(Perplexity),
    Nip(usize, Perplexity),
    NipByDistance,
    Scores,
    /// Its times differ from run to run, so the report leaves it out.
    Epochs,
}

/// The columns that say which model a row is of.
const MODEL_COLUMNS: [&str; 5] = ["spelling", "part", "task", "embeddings", "seed"];

/// A figure's mean and, with several seeds, its standard deviation.
fn cells(figure: &BySeed) -> Vec<Cell> {
    let mut cells = vec![Cell::Number(figure.mean(), 2)];
    if let Some(deviation) = figure.deviation() {
        cells.push(Cell::Number(deviation, 2));
    }
    cells
}

impl Report<'_> {
    /// The tables that there are for the tasks that were run.
    pub(super) fn kinds(&self) -> Vec<Kind> {
        let mut kinds = vec![Kind::Scores, Kind::Epochs];
        if self.has_baseline() {
            kinds.push(Kind::Baseline);
        }
        for spelling in self.spellings() {
            if self.has_gains() {
                for &by in Perplexity::VARIANTS {
                    kinds.push(Kind::Gain(spelling, by));
                    kinds.push(Kind::Perplexities(spelling, by));
                }
            }
            if self.has_pairs() {
                kinds.push(Kind::Nip(spelling, Perplexity::Token));
                kinds.push(Kind::Nip(spelling, Perplexity::Sentence));
            }
        }
        if self.has_pairs() {
            kinds.push(Kind::NipByDistance);
        }
        if self.has_savings() {
            kinds.extend(Perplexity::VARIANTS.iter().copied().map(Kind::Saving));
        }
        kinds
    }

    pub(super) fn name(&self, kind: Kind) -> String {
        let name = |spelling| self.spelling_name(spelling);
        match kind {
            Kind::Baseline => "baseline".to_owned(),
            Kind::Gain(spelling, by) => format!("gain-{}-{by}", name(spelling)),
            Kind::Perplexities(spelling, by) => format!("perplexity-{}-{by}", name(spelling)),
            Kind::Saving(by) => format!("saving-{by}"),
            Kind::Nip(spelling, by) => format!("nip-{}-{by}", name(spelling)),
            Kind::NipByDistance => "nip-by-distance".to_owned(),
            Kind::Scores => "scores".to_owned(),
            Kind::Epochs => "epochs".to_owned(),
        }
    }

    pub(super) fn table(&self, kind: Kind) -> Table {
        let results = &self.results;
        match kind {
            Kind::Baseline => self.baselines(),
            Kind::Gain(spelling, by) => {
                let gain = |outcome: &Outcome| results.gain(outcome, by);
                self.by_task(spelling, &self.tasks[1..], gain)
            }
            Kind::Perplexities(spelling, by) => {
                self.by_task(spelling, &self.tasks, |outcome| outcome.perplexity(by))
            }
            Kind::Saving(by) => self.by_task(0, &self.tasks, |outcome| results.saving(outcome, by)),
            Kind::Nip(spelling, by) => self.nips(spelling, by),
            Kind::NipByDistance => self.nip_by_distance(),
            Kind::Scores => self.scores(),
            Kind::Epochs => self.epochs(),
        }
    }

    /// With several seeds, each figure's column is followed by one for its standard deviation.
    fn empty_table(&self, keys: &[&str], figures: impl Iterator<Item = impl ToString>) -> Table {
        let mut columns: Vec<String> = keys.iter().map(ToString::to_string).collect();
        for figure in figures {
            columns.push(figure.to_string());
            if self.plan.settings.seeds.len() > 1 {
                columns.push(figure.to_string() + "_sd");
            }
        }
        Table::new(columns)
    }

    /// A row for each part and for their mean, and a column for each task.
    fn by_task(
        &self,
        spelling: usize,
        tasks: &[Task],
        figure: impl Fn(&Outcome) -> BySeed,
    ) -> Table {
        let figure_of = |group, task| figure(self.results.outcome(spelling, group, task));
        let mut table = self.empty_table(&["part"], tasks.iter());
        for group in self.groups() {
            let mut row = vec![self.group_name(group).into()];
            for &task in tasks {
                row.extend(cells(&figure_of(group, task)));
            }
            table.push(row);
        }
        let mut means = vec!["mean".into()];
        for &task in tasks {
            let column: Vec<_> = self.groups().map(|group| figure_of(group, task)).collect();
            means.extend(cells(&BySeed::average(&column)));
        }
        table.push(means);
        table
    }

    /// A row for each part's model, and a column for each part's embeddings.
    fn nips(&self, spelling: usize, by: Perplexity) -> Table {
        let names = self.groups().map(|group| self.group_name(group));
        let mut table = self.empty_table(&["part"], names);
        for tested in self.groups() {
            let mut row = vec![self.group_name(tested).into()];
            for embedded in self.groups() {
                let outcome = self.results.pair(spelling, tested, embedded);
                row.extend(cells(&self.results.nip(outcome, by)));
            }
            table.push(row);
        }
        table
    }

    fn nip_by_distance(&self) -> Table {
        let names = self.plan.spellings.iter().map(|spelling| &spelling.name);
        let mut table = self.empty_table(&["parts_apart"], names);
        for distance in self.groups() {
            let mut row = vec![distance.into()];
            for spelling in self.spellings() {
                row.extend(cells(&self.mean_nip(spelling, distance)));
            }
            table.push(row);
        }
        table
    }

    /// The mean NIP of embeddings that lie so many parts away.
    fn mean_nip(&self, spelling: usize, distance: usize) -> BySeed {
        let mut nips = Vec::new();
        for tested in self.groups() {
            for embedded in self.groups() {
                if tested.abs_diff(embedded) == distance {
                    let outcome = self.results.pair(spelling, tested, embedded);
                    nips.push(self.results.nip(outcome, Perplexity::Token));
                }
            }
        }
        BySeed::average(&nips)
    }

    /// The baseline's perplexities, with the vocabulary that they are over.
    fn baselines(&self) -> Table {
        let keys = ["spelling", "part", "vocabulary", "unknown_percent"];
        let kinds = Perplexity::VARIANTS.iter();
        let mut table = self.empty_table(&keys, kinds.map(|by| format!("{by}_perplexity")));
        for outcome in &self.results.outcomes {
            if outcome.task != Task::Baseline {
                continue;
            }
            // The vocabulary does not depend on the seed.
            let score = &outcome.scores[0];
            let mut row = vec![
                self.spelling_name(outcome.spelling).into(),
                self.group_name(outcome.group).into(),
                score.vocabulary.into(),
                Cell::Number(100.0 * score.unknown_rate, 1),
            ];
            for &by in Perplexity::VARIANTS {
                row.extend(cells(&outcome.perplexity(by)));
            }
            table.push(row);
        }
        table
    }

    /// The cells under [`MODEL_COLUMNS`].
    fn model_cells(&self, outcome: &Outcome, seed: u64) -> Vec<Cell> {
        let embedded = outcome.embedded.as_ref();
        vec![
            self.spelling_name(outcome.spelling).into(),
            self.group_name(outcome.group).into(),
            outcome.task.to_string().into(),
            embedded.map(|groups| self.plan.name_of(groups)).into(),
            seed.into(),
        ]
    }

    /// A row for each spelling, part, task and seed.
    fn scores(&self) -> Table {
        let mut table = Table::new(MODEL_COLUMNS.into_iter().chain([
            "token_perplexity",
            "sentence_perplexity",
            "adjusted_perplexity",
            "vocabulary",
            "unknown_rate",
            "valid_perplexity",
            "best_epoch",
            "hidden",
            "train_tokens",
        ]));
        for outcome in &self.results.outcomes {
            for (&seed, score) in self.plan.settings.seeds.iter().zip(&outcome.scores) {
                let mut row = self.model_cells(outcome, seed);
                row.extend([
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
                table.push(row);
            }
        }
        table
    }

    fn epochs(&self) -> Table {
        let figures = ["epoch", "valid_perplexity", "seconds"];
        let mut table = Table::new(MODEL_COLUMNS.into_iter().chain(figures));
        for outcome in &self.results.outcomes {
            for (&seed, score) in self.plan.settings.seeds.iter().zip(&outcome.scores) {
                for (number, epoch) in (1usize..).zip(&score.epochs) {
                    let mut row = self.model_cells(outcome, seed);
                    row.extend([
                        number.into(),
                        Cell::Number(epoch.valid, 2),
                        Cell::Number(epoch.seconds, 1),
                    ]);
                    table.push(row);
                }
            }
        }
        table
    }
}
