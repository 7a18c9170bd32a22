//! The perplexities of one spelling, by the groups' positions, and what follows from them.

use serde::{Deserialize, Serialize};

use super::interval::{Estimate, Variance, WeightedScores};
use crate::error::refuse;
use crate::model::corpus::{Corpus, Label, Part};
use crate::ngram::{self, ModelScores, Score, Settings};
use crate::{Progress, Result};

/// Whether rules were applied to the texts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Spelling {
    Original,
    Transcribed,
}

impl Spelling {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Two groups, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub a: usize,
    pub b: usize,
}

/// Every group's model scored on every group's test texts, in one split or several.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Matrix {
    pub spelling: Spelling,
    /// The groups, in the corpus's order.
    pub labels: Vec<Label>,
    pub settings: Settings,
    /// By split, then by model.
    pub(super) splits: Vec<Vec<ModelScores>>,
}

/// One perplexity in a weighted sum.
struct Term {
    weight: f64,
    train: usize,
    test: usize,
}

impl Term {
    fn new(weight: f64, train: usize, test: usize) -> Self {
        Self {
            weight,
            train,
            test,
        }
    }
}

impl Matrix {
    /// Measures a corpus that is in this spelling, without looking for overlap.
    pub(super) fn measure(
        corpus: &Corpus,
        spelling: Spelling,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        corpus.check_measurable()?;
        let train = corpus.bodies(Part::Train);
        let test = corpus.bodies(Part::Test);
        let matrix = Self {
            spelling,
            labels: (corpus.groups.iter().map(|group| group.label.clone())).collect(),
            settings: settings.clone(),
            splits: vec![ngram::score(&train, &test, settings, progress)?],
        };
        for group in matrix.groups() {
            if matrix.trained_on(group) == 0 || matrix.score(group, group).symbols == 0 {
                refuse!(
                    TooLittleText,
                    "{}: the texts are shorter than one {}-gram; add text or lower the order",
                    matrix.name(group),
                    settings.order()
                );
            }
        }
        Ok(matrix)
    }

    /// The positions of the groups.
    pub fn groups(&self) -> std::ops::Range<usize> {
        0..self.labels.len()
    }

    pub fn name(&self, group: usize) -> &str {
        &self.labels[group].name
    }

    /// The number of splits that the distances are means over.
    pub fn repeats(&self) -> usize {
        self.splits.len()
    }

    /// The number of a group's test texts, in the first split.
    pub fn test_texts(&self, group: usize) -> usize {
        self.splits[0][group].tests[group].len()
    }

    /// How well the model of `train` predicts the whole test set of `test`, in the first split.
    pub fn score(&self, train: usize, test: usize) -> Score {
        Score::total(&self.splits[0][train].tests[test])
    }

    /// The number of symbols that a group's model was trained on, in the first split.
    pub fn trained_on(&self, group: usize) -> u64 {
        self.splits[0][group].trained_on
    }

    /// The perplexity of the test set of `test` under the model of `train`.
    pub fn perplexity(&self, train: usize, test: usize) -> Estimate {
        self.weighted_sum(&[&[Term::new(1.0, train, test)]])
    }

    /// The mean of the perplexities in both directions.
    pub fn pld(&self, a: usize, b: usize) -> Estimate {
        let mut pld = if a == b {
            self.perplexity(a, a)
        } else {
            self.weighted_sum(&[&[Term::new(0.5, a, b)], &[Term::new(0.5, b, a)]])
        };
        // No perplexity is below one, however few the texts.
        pld.low = pld.low.map(|low| low.max(pld.value.min(1.0)));
        pld
    }

    /// How far a distance lies above the mean of the two self-distances.
    pub fn excess(&self, a: usize, b: usize) -> Estimate {
        self.weighted_sum(&[
            &[Term::new(0.5, a, b), Term::new(-0.5, b, b)],
            &[Term::new(0.5, b, a), Term::new(-0.5, a, a)],
        ])
    }

    /// The groups of each language or variety that is divided into periods, in order of time.
    pub fn series(&self) -> Vec<Vec<usize>> {
        let has_period = |&group: &usize| self.labels[group].period.is_some();
        let dated: Vec<usize> = self.groups().filter(has_period).collect();
        dated
            .chunk_by(|&a, &b| self.labels[a].series == self.labels[b].series)
            .map(<[usize]>::to_vec)
            .collect()
    }

    /// The pairs of groups that are the same period of two series.
    pub fn same_period_pairs(&self) -> Vec<Pair> {
        let series = self.series();
        let mut pairs = Vec::new();
        for (at, first) in series.iter().enumerate() {
            for second in &series[at + 1..] {
                for &a in first {
                    let same_period = |&&b: &&usize| self.labels[a].period == self.labels[b].period;
                    if let Some(&b) = second.iter().find(same_period) {
                        pairs.push(Pair { a, b });
                    }
                }
            }
        }
        pairs
    }

    /// The terms come by test set: models scored on the same texts err together, while different
    /// test sets err independently.
    fn weighted_sum(&self, by_test_set: &[&[Term]]) -> Estimate {
        let mut by_split = vec![0.0; self.splits.len()];
        let mut variances = Vec::new();
        for terms in by_test_set {
            let mut over_texts = Vec::new();
            for (split, sum) in self.splits.iter().zip(&mut by_split) {
                let scores = |term: &Term| {
                    WeightedScores::new(term.weight, &split[term.train].tests[term.test])
                };
                let scores: Vec<WeightedScores> = terms.iter().map(scores).collect();
                *sum += scores.iter().map(WeightedScores::value).sum::<f64>();
                over_texts.extend(Variance::over_texts(&scores));
            }
            variances.push(Variance::mean(&over_texts));
        }
        if let Some(between) = Variance::between_splits(&by_split) {
            variances.push(Some(between));
        }
        let mean = by_split.iter().sum::<f64>() / by_split.len() as f64;
        // If one source of error is unknown, so is the interval.
        let variances: Option<Vec<Variance>> = variances.into_iter().collect();
        Estimate::within(mean, variances.as_deref().map(Variance::margin))
    }
}
