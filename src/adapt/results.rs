//! The experiments' scores, compared as the paper compares them.

use std::collections::BTreeMap;

use super::jobs::Job;
use super::store::Store;
use super::{Plan, Score, Task};
use crate::Result;
use crate::distance::mean_and_variance;
use crate::error::refuse;

/// The scores of one task on one group's test text.
pub(crate) struct Outcome {
    /// The spelling's place in the plan.
    pub spelling: usize,
    /// The group that was tested.
    pub group: usize,
    pub task: Task,
    /// The groups whose embeddings the model started from.
    pub embedded: Option<Vec<usize>>,
    /// One for each seed.
    pub scores: Vec<Score>,
}

/// Which of a [`Score`]'s perplexities is compared.
#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Perplexity {
    Adjusted,
    Token,
    Sentence,
}

impl Outcome {
    pub fn perplexity(&self, kind: Perplexity) -> BySeed {
        let value = |score: &Score| match kind {
            Perplexity::Adjusted => score.adjusted,
            Perplexity::Token => score.token,
            Perplexity::Sentence => score.sentence,
        };
        BySeed(self.scores.iter().map(value).collect())
    }
}

/// A figure's value under each seed.
pub(crate) struct BySeed(Vec<f64>);

impl BySeed {
    /// Seed by seed, the mean of one or more figures.
    pub fn average(figures: &[Self]) -> Self {
        let mean = |seed: usize| {
            let sum: f64 = figures.iter().map(|figure| figure.0[seed]).sum();
            sum / figures.len() as f64
        };
        Self((0..figures[0].0.len()).map(mean).collect())
    }

    pub fn mean(&self) -> f64 {
        let (mean, _) = mean_and_variance(&self.0);
        mean
    }

    /// The standard deviation, if there are several seeds.
    pub fn deviation(&self) -> Option<f64> {
        let (_, variance) = mean_and_variance(&self.0);
        variance.map(f64::sqrt)
    }

    /// Seed by seed, what `scale` makes of `self / other`.
    fn ratio(&self, other: &Self, scale: impl Fn(f64) -> f64) -> Self {
        let pairs = self.0.iter().zip(&other.0);
        Self(pairs.map(|(a, b)| scale(a / b)).collect())
    }
}

/// What the experiments found. Its methods must be asked only of tasks that were run.
pub(crate) struct Results {
    /// In order of spelling, group and task.
    pub outcomes: Vec<Outcome>,
}

impl Results {
    pub(super) fn read(plan: &Plan, jobs: &[Job], store: &Store) -> Result<Self> {
        let mut scores = BTreeMap::new();
        let mut unfinished = Vec::new();
        for (number, job) in (1..).zip(jobs) {
            if job.is_embedding() {
                continue;
            }
            let Some(found) = store.scores(job)? else {
                unfinished.push(number);
                continue;
            };
            for (&tested, score) in job.tested.iter().zip(found) {
                scores.insert((job.spelling, job.seed, &job.sources, tested), score);
            }
        }
        if !unfinished.is_empty() {
            refuse!(
                NotFound,
                "these jobs are not finished: {}; run each with --job",
                in_ranges(&unfinished)
            );
        }

        let conditions = plan.conditions();
        let mut outcomes = Vec::new();
        for spelling in 0..plan.spellings.len() {
            for condition in &conditions {
                let key = |seed| (spelling, seed, &condition.sources, condition.tested);
                let seeds = plan.settings.seeds.iter();
                outcomes.push(Outcome {
                    spelling,
                    group: condition.tested,
                    task: condition.task,
                    embedded: condition.sources.embedded.clone(),
                    scores: seeds.map(|&seed| scores[&key(seed)].clone()).collect(),
                });
            }
        }
        Ok(Self { outcomes })
    }

    fn matching(&self, spelling: usize, group: usize, task: Task) -> &[Outcome] {
        let wanted = (spelling, group, task);
        let key = |outcome: &Outcome| (outcome.spelling, outcome.group, outcome.task);
        let start = self.outcomes.partition_point(|other| key(other) < wanted);
        let end = self.outcomes.partition_point(|other| key(other) <= wanted);
        &self.outcomes[start..end]
    }

    /// The outcome of a task of Experiment I.
    pub fn outcome(&self, spelling: usize, group: usize, task: Task) -> &Outcome {
        &self.matching(spelling, group, task)[0]
    }

    /// The outcome in Experiment II of one group's model with one group's embeddings.
    pub fn pair(&self, spelling: usize, tested: usize, embedded: usize) -> &Outcome {
        &self.matching(spelling, tested, Task::Pairs)[embedded]
    }

    /// The gain over the baseline in per cent: `(baseline / score − 1) × 100` (Tables 6 and 7).
    pub fn gain(&self, outcome: &Outcome, kind: Perplexity) -> BySeed {
        let baseline = self.outcome(outcome.spelling, outcome.group, Task::Baseline);
        let score = outcome.perplexity(kind);
        let percent = |ratio| (ratio - 1.0) * 100.0;
        baseline.perplexity(kind).ratio(&score, percent)
    }

    /// What the second spelling saves in per cent: `(1 − respelt / original) × 100` (Table 4).
    pub fn saving(&self, original: &Outcome, kind: Perplexity) -> BySeed {
        let respelt = self.outcome(1, original.group, original.task);
        let score = original.perplexity(kind);
        let percent = |ratio| (1.0 - ratio) * 100.0;
        respelt.perplexity(kind).ratio(&score, percent)
    }

    /// Normalised inverse perplexity: `best / score × 100` (Tables 12 and 13).
    /// The best is the embeddings with the lowest mean for this group.
    pub fn nip(&self, outcome: &Outcome, kind: Perplexity) -> BySeed {
        let row = self.matching(outcome.spelling, outcome.group, Task::Pairs);
        let best = row
            .iter()
            .map(|other| other.perplexity(kind))
            .min_by(|a, b| a.mean().total_cmp(&b.mean()))
            .expect("the outcome is in its own row");
        best.ratio(&outcome.perplexity(kind), |ratio| ratio * 100.0)
    }
}

/// Such as `1,4-7`, which a cluster's scheduler takes.
fn in_ranges(numbers: &[usize]) -> String {
    let mut ranges = Vec::new();
    for run in numbers.chunk_by(|a, b| a + 1 == *b) {
        ranges.push(match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
    }
    ranges.join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_raw_scores_give_its_percentages() {
        let outcome = |spelling, task, sentence| Outcome {
            spelling,
            group: 0,
            task,
            embedded: None,
            scores: vec![Score {
                sentence,
                ..Score::default()
            }],
        };
        let outcomes = vec![
            outcome(0, Task::Baseline, 336.35),
            outcome(0, Task::OwnEmbeddings, 307.58),
            outcome(0, Task::Pairs, 200.0),
            outcome(0, Task::Pairs, 250.0),
            outcome(1, Task::Baseline, 298.50),
        ];
        let results = Results { outcomes };
        let kind = Perplexity::Sentence;
        assert!((results.gain(&results.outcomes[1], kind).mean() - 9.35).abs() < 0.005);
        assert!((results.saving(&results.outcomes[0], kind).mean() - 11.25).abs() < 0.005);
        assert_eq!(results.nip(&results.outcomes[3], kind).0, [80.0]);
    }
}
