//! Perplexity-based language distance (PLD) between the groups of a corpus.

mod dating;
mod explain;
mod interval;
mod measure;
#[cfg(test)]
mod tests;

pub use dating::rank_groups;
pub use explain::{Contribution, Explanation, explain};
pub use interval::Estimate;
pub(crate) use interval::mean_and_variance;
pub use measure::{Measure, Measured, Spelling};

use self::interval::Spread;
use crate::error::refuse;
use crate::model::corpus::{Corpus, Label, Part};
use crate::ngram::{self, Score, Scores, Settings};
use crate::{Progress, Result};

/// Every group's model scored on every group's test texts, in one split or several.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Matrix {
    /// The groups, in the corpus's order.
    pub labels: Vec<Label>,
    /// How it was measured.
    pub settings: Settings,
    /// By split, then by model.
    splits: Vec<Vec<Scores>>,
}

impl Matrix {
    /// Measures a corpus. It does not look for test text in the training text:
    /// [`Overlap`] does, and [`Measure`] does both.
    pub fn measure(corpus: &Corpus, settings: &Settings, progress: &dyn Progress) -> Result<Self> {
        corpus.check_measurable()?;
        progress.go_on()?;
        let scores = ngram::score(
            &corpus.bodies(Part::Train),
            &corpus.bodies(Part::Test),
            settings,
            progress,
        );
        let labels = corpus
            .groups
            .iter()
            .map(|group| group.label.clone())
            .collect();
        let matrix = Self {
            labels,
            settings: settings.clone(),
            splits: vec![scores],
        };
        for (at, label) in matrix.labels.iter().enumerate() {
            if matrix.trained_on(at) == 0 || matrix.score(at, at).symbols == 0 {
                refuse!(
                    TooLittleText,
                    "{}: the texts are shorter than one {}-gram; add text or lower the order",
                    label.name,
                    settings.order()
                );
            }
        }
        Ok(matrix)
    }

    /// Takes in the measurements of another split of the same groups.
    pub(crate) fn add_repeat(&mut self, other: Self) -> Result<()> {
        if other.labels != self.labels {
            refuse!(
                TooLittleText,
                "another seed leaves other groups, since one is barely thick enough; leave it out with a filter"
            );
        }
        self.splits.extend(other.splits);
        Ok(())
    }

    /// The number of splits that the distances are means over.
    pub fn repeats(&self) -> usize {
        self.splits.len()
    }

    /// How well the model of `train` predicts each test text of `test`, in the first split.
    pub fn by_text(&self, train: usize, test: usize) -> &[Score] {
        &self.splits[0][train].tests[test]
    }

    /// How well the model of `train` predicts the whole test set of `test`, in the first split.
    pub fn score(&self, train: usize, test: usize) -> Score {
        Score::total(self.by_text(train, test))
    }

    /// The number of symbols that a group's model was trained on, in the first split.
    pub fn trained_on(&self, group: usize) -> u64 {
        self.splits[0][group].trained_on
    }

    /// The perplexity of the test set of `test` under the model of `train`.
    pub fn perplexity(&self, train: usize, test: usize) -> Estimate {
        self.combine(&[(test, &[(1.0, train)])])
    }

    /// The mean of the perplexities in both directions.
    pub fn pld(&self, a: usize, b: usize) -> Estimate {
        let mut pld = if a == b {
            self.perplexity(a, a)
        } else {
            self.combine(&[(b, &[(0.5, a)]), (a, &[(0.5, b)])])
        };
        // No perplexity is below one, however few the texts.
        pld.interval = pld
            .interval
            .map(|(low, high)| (low.max(pld.value.min(1.0)), high));
        pld
    }

    /// How far a distance lies above the mean of the two self-distances.
    pub fn excess(&self, a: usize, b: usize) -> Estimate {
        self.combine(&[(b, &[(0.5, a), (-0.5, b)]), (a, &[(0.5, b), (-0.5, a)])])
    }

    /// The groups of each language or variety that is divided into periods, in order of time.
    pub fn series(&self) -> Vec<Vec<usize>> {
        let dated: Vec<usize> = (0..self.labels.len())
            .filter(|&group| self.labels[group].period.is_some())
            .collect();
        dated
            .chunk_by(|&a, &b| self.labels[a].series == self.labels[b].series)
            .map(<[usize]>::to_vec)
            .collect()
    }

    /// The pairs of groups that are the same period of two series.
    pub fn same_period_pairs(&self) -> Vec<[usize; 2]> {
        let (series, mut pairs) = (self.series(), Vec::new());
        for (at, first) in series.iter().enumerate() {
            for second in &series[at + 1..] {
                let partner = |&a: &usize| {
                    Some([
                        a,
                        *second
                            .iter()
                            .find(|&&b| self.labels[a].period == self.labels[b].period)?,
                    ])
                };
                pairs.extend(first.iter().filter_map(partner));
            }
        }
        pairs
    }

    /// A weighted sum of perplexities, given as test groups with weights for models.
    /// Models scored on the same texts err together; different test sets err independently.
    fn combine(&self, terms: &[(usize, &[(f64, usize)])]) -> Estimate {
        let mut values = vec![0.0; self.splits.len()];
        let mut spreads = Vec::new();
        for &(test, models) in terms {
            let within = self
                .splits
                .iter()
                .zip(&mut values)
                .filter_map(|(split, value)| {
                    let scored: Vec<(f64, &[Score])> = models
                        .iter()
                        .map(|&(weight, train)| (weight, &split[train].tests[test][..]))
                        .collect();
                    *value += scored
                        .iter()
                        .map(|(weight, scores)| weight * Score::total(scores).perplexity())
                        .sum::<f64>();
                    Spread::over_texts(&scored)
                });
            spreads.push(Spread::mean(&within.collect::<Vec<_>>()));
        }
        spreads.extend(Spread::between(&values).map(Some));
        Estimate::new(values.iter().sum::<f64>() / values.len() as f64, spreads)
    }
}
