//! The experiments' scores, compared as the paper compares them.

use super::{Score, Task};
use crate::distance::mean_and_variance;

/// The scores of one task on one group's test text.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The spelling's place in the plan.
    pub spelling: usize,
    /// The group that was tested.
    pub group: usize,
    /// The task.
    pub task: Task,
    /// The groups whose embeddings the model started from.
    pub embedded: Option<Vec<usize>>,
    /// One for each seed.
    pub scores: Vec<Score>,
}

/// What the experiments found.
#[derive(Clone, Debug)]
pub struct Results {
    /// In order of spelling, group and task.
    pub outcomes: Vec<Outcome>,
}

/// Which of a [`Score`]'s perplexities is compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Perplexity {
    /// [`Score::adjusted`]
    Adjusted,
    /// [`Score::token`]
    Token,
    /// [`Score::sentence`]
    Sentence,
}

impl Perplexity {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Adjusted, Self::Token, Self::Sentence];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["adjusted", "token", "sentence"][self as usize]
    }

    /// Its value under each seed.
    pub fn of(self, outcome: &Outcome) -> Vec<f64> {
        outcome
            .scores
            .iter()
            .map(|score| [score.adjusted, score.token, score.sentence][self as usize])
            .collect()
    }
}

/// A figure over seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The standard deviation, if there are several seeds.
    pub deviation: Option<f64>,
}

impl Spread {
    /// From a figure's value under each seed.
    pub fn of(values: &[f64]) -> Self {
        let (mean, variance) = mean_and_variance(values);
        Self {
            mean,
            deviation: variance.map(f64::sqrt),
        }
    }
}

impl Results {
    /// The one outcome of a task of Experiment I; for Experiment II, one for each group's embeddings.
    pub fn of(&self, spelling: usize, group: usize, task: Task) -> &[Outcome] {
        let key = |outcome: &Outcome| (outcome.spelling, outcome.group, outcome.task);
        let rest = &self.outcomes[self
            .outcomes
            .partition_point(|outcome| key(outcome) < (spelling, group, task))..];
        &rest[..rest.partition_point(|outcome| key(outcome) == (spelling, group, task))]
    }

    /// The gain over the baseline in per cent, seed by seed: `(baseline / score − 1) × 100`, as in Tables 6 and 7.
    pub fn gain(&self, outcome: &Outcome, perplexity: Perplexity) -> Vec<f64> {
        let baseline = self
            .of(outcome.spelling, outcome.group, Task::Baseline)
            .iter()
            .flat_map(|own| perplexity.of(own));
        baseline
            .zip(perplexity.of(outcome))
            .map(|(baseline, score)| (baseline / score - 1.0) * 100.0)
            .collect()
    }

    /// What the second spelling saves in per cent, seed by seed: `(1 − respelt / original) × 100`, as in Table 4.
    pub fn saving(&self, original: &Outcome, perplexity: Perplexity) -> Vec<f64> {
        let alike = self
            .of(1, original.group, original.task)
            .iter()
            .filter(|other| other.embedded == original.embedded);
        let respelt = alike.flat_map(|other| perplexity.of(other));
        respelt
            .zip(perplexity.of(original))
            .map(|(respelt, original)| (1.0 - respelt / original) * 100.0)
            .collect()
    }

    /// Normalised inverse perplexity, seed by seed: `best / score × 100`, as in Tables 12 and 13.
    /// The best is the embeddings with the lowest mean for this group.
    pub fn nip(&self, outcome: &Outcome, perplexity: Perplexity) -> Vec<f64> {
        let row = self
            .of(outcome.spelling, outcome.group, Task::Pairs)
            .iter()
            .map(|other| perplexity.of(other));
        let best = row
            .min_by(|a, b| Spread::of(a).mean.total_cmp(&Spread::of(b).mean))
            .unwrap_or_default();
        best.into_iter()
            .zip(perplexity.of(outcome))
            .map(|(best, score)| best / score * 100.0)
            .collect()
    }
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
        let (results, by) = (Results { outcomes }, Perplexity::Sentence);
        assert!((results.gain(&results.outcomes[1], by)[0] - 9.35).abs() < 0.005);
        assert!((results.saving(&results.outcomes[0], by)[0] - 11.25).abs() < 0.005);
        assert_eq!(results.nip(&results.outcomes[3], by), [80.0]);
    }
}
