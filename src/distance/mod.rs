//! Perplexity-based language distance (PLD) between the groups of a corpus.

mod interval;
mod overlap;
#[cfg(test)]
mod tests;

pub use interval::{Estimate, FEWEST_TEXTS};
pub use overlap::{MOST_OVERLAP, Overlap};

use self::interval::Spread;
use crate::corpus::{Corpus, Label, Part};
use crate::error::refuse;
use crate::ngram::{self, Score, Scores, Settings};
use crate::{Progress, Result};

/// Every group's model scored on every group's test texts.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Matrix {
    /// The groups, in the corpus's order.
    pub labels: Vec<Label>,
    /// How it was measured.
    pub settings: Settings,
    scores: Vec<Scores>,
}

impl Matrix {
    /// Measures a corpus. It does not look for test text in the training text: [`Overlap`] does.
    pub fn measure(corpus: &Corpus, settings: &Settings, progress: &dyn Progress) -> Result<Self> {
        corpus.check_measurable()?;
        let scores = ngram::score(&corpus.bodies(Part::Train), &corpus.bodies(Part::Test), settings, progress);
        let labels = corpus.groups.iter().map(|group| group.label.clone()).collect();
        let matrix = Self { labels, settings: settings.clone(), scores };
        for (at, label) in matrix.labels.iter().enumerate() {
            if matrix.trained_on(at) == 0 || matrix.score(at, at).symbols == 0 {
                refuse!(
                    "{}: the texts are shorter than one {}-gram; add text or lower the order",
                    label.name,
                    settings.order()
                );
            }
        }
        Ok(matrix)
    }

    /// How well the model of `train` predicts each test text of `test`.
    pub fn by_text(&self, train: usize, test: usize) -> &[Score] {
        &self.scores[train].tests[test]
    }

    /// How well the model of `train` predicts the whole test set of `test`.
    pub fn score(&self, train: usize, test: usize) -> Score {
        Score::total(self.by_text(train, test))
    }

    /// The number of symbols that a group's model was trained on.
    pub fn trained_on(&self, group: usize) -> u64 {
        self.scores[group].trained_on
    }

    /// The mean of the perplexities in both directions.
    pub fn pld(&self, a: usize, b: usize) -> Estimate {
        if a == b { self.combine(&[(a, &[(1.0, a)])]) } else { self.combine(&[(b, &[(0.5, a)]), (a, &[(0.5, b)])]) }
    }

    /// How far a distance lies above the mean of the two self-distances.
    pub fn excess(&self, a: usize, b: usize) -> Estimate {
        self.combine(&[(b, &[(0.5, a), (-0.5, b)]), (a, &[(0.5, b), (-0.5, a)])])
    }

    /// A weighted sum of perplexities, given as test groups with weights for models.
    /// Models scored on the same texts err together; different test sets err independently.
    fn combine(&self, terms: &[(usize, &[(f64, usize)])]) -> Estimate {
        let mut value = 0.0;
        let mut spreads = Vec::new();
        for &(test, models) in terms {
            value += models.iter().map(|&(weight, train)| weight * self.score(train, test).perplexity()).sum::<f64>();
            spreads.push(Spread::over_texts(
                &models.iter().map(|&(weight, train)| (weight, self.by_text(train, test))).collect::<Vec<_>>(),
            ));
        }
        Estimate::new(value, spreads)
    }
}
