//! What was measured, looked up by name.

use serde::{Deserialize, Serialize};

use super::explain::ExplainedPair;
use super::{Estimate, Matrix, Pair, Spelling};
use crate::Result;
use crate::error::refuse;
use crate::model::corpus::Label;
use crate::split::Overlap;

/// The distances between the groups of a corpus, in one spelling or two.
///
/// Figures and tables are those of the first of [`Self::spellings`]; [`Self::in_spelling`] chooses.
/// A name that is not known gives [`crate::Error::NotFound`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Distances {
    /// How much test text stands in training text, in the first split.
    pub(crate) overlap: Overlap,
    /// The original spelling, then the transcribed one, as far as they were asked for.
    pub(crate) matrices: Vec<Matrix>,
    /// Always of the original spelling.
    pub(crate) explained: Vec<ExplainedPair>,
}

impl Distances {
    /// The names of the groups, in the corpus's order.
    pub fn groups(&self) -> Vec<&str> {
        let labels = self.matrix().labels.iter();
        labels.map(|label| label.name.as_str()).collect()
    }

    /// The spellings that were measured: `original`, `transcribed`, or both in this order.
    pub fn spellings(&self) -> Vec<&'static str> {
        let matrices = self.matrices.iter();
        matrices.map(|matrix| matrix.spelling.name()).collect()
    }

    /// The distances in one of the spellings alone.
    pub fn in_spelling(&self, spelling: &str) -> Result<Self> {
        let is_wanted = |matrix: &&Matrix| matrix.spelling.name() == spelling;
        let Some(matrix) = self.matrices.iter().find(is_wanted) else {
            refuse!(
                NotFound,
                "no spelling `{spelling}` was measured; there is: {}",
                self.spellings().join(", ")
            );
        };
        Ok(Self {
            overlap: self.overlap.clone(),
            matrices: vec![matrix.clone()],
            explained: match matrix.spelling {
                Spelling::Original => self.explained.clone(),
                Spelling::Transcribed => Vec::new(),
            },
        })
    }

    /// The number of splits that the figures are means over.
    pub fn repeats(&self) -> usize {
        self.matrix().repeats()
    }

    /// The perplexity of the test texts of `test` under the model of `train`.
    pub fn perplexity(&self, train: &str, test: &str) -> Result<Estimate> {
        let Pair { a, b } = self.pair(train, test)?;
        Ok(self.matrix().perplexity(a, b))
    }

    /// The mean of the perplexities in both directions. A group with itself is its self-distance.
    pub fn pld(&self, group: &str, other: &str) -> Result<Estimate> {
        let Pair { a, b } = self.pair(group, other)?;
        Ok(self.matrix().pld(a, b))
    }

    /// How far the distance between two groups lies above the mean of their self-distances.
    pub fn excess(&self, group: &str, other: &str) -> Result<Estimate> {
        let Pair { a, b } = self.pair(group, other)?;
        if a == b {
            return Ok(Estimate::within(0.0, Some(0.0)));
        }
        Ok(self.matrix().excess(a, b))
    }

    /// The share of the 8-word sequences in the test texts of `test` that stand in the training
    /// texts of `train`, in the first split.
    pub fn overlap(&self, train: &str, test: &str) -> Result<f64> {
        let Pair { a, b } = self.pair(train, test)?;
        Ok(self.overlap.shares[a][b])
    }

    /// The share of a pair's excess that transcription takes away. There is none unless both
    /// spellings were measured and the original has an excess.
    pub fn removed_by_transcription(&self, group: &str, other: &str) -> Result<Option<f64>> {
        Ok(self.removed_share(self.pair(group, other)?))
    }

    pub(crate) fn removed_share(&self, Pair { a, b }: Pair) -> Option<f64> {
        let [original, transcribed] = &self.matrices[..] else {
            return None;
        };
        let before = original.excess(a, b).value;
        let after = transcribed.excess(a, b).value;
        (before > 0.0).then(|| 1.0 - after / before)
    }

    /// The first spelling's matrix.
    pub(crate) fn matrix(&self) -> &Matrix {
        &self.matrices[0]
    }

    /// Every perplexity: by spelling, then by training group, then by test group.
    pub(crate) fn perplexities(&self) -> Vec<f64> {
        let mut perplexities = Vec::new();
        for matrix in &self.matrices {
            for train in matrix.groups() {
                let row = matrix.groups().map(|test| matrix.perplexity(train, test));
                perplexities.extend(row.map(|estimate| estimate.value));
            }
        }
        perplexities
    }

    pub(crate) fn pair(&self, a: &str, b: &str) -> Result<Pair> {
        let labels = self.matrix().labels.iter();
        Ok(Pair {
            a: Label::find(labels.clone(), a)?,
            b: Label::find(labels, b)?,
        })
    }

    /// Takes in the measurements of another split of the same groups.
    pub(super) fn add_split(&mut self, other: Self) -> Result<()> {
        if other.spellings() != self.spellings()
            || other.matrix().settings != self.matrix().settings
        {
            refuse!(
                Setting,
                "the distances were measured in another way; repeat them with the same measure"
            );
        }
        if other.matrix().labels != self.matrix().labels {
            refuse!(
                TooLittleText,
                "another seed leaves other groups, since one is barely thick enough; \
                 leave it out with a filter"
            );
        }
        for (matrix, other) in self.matrices.iter_mut().zip(other.matrices) {
            matrix.splits.extend(other.splits);
        }
        Ok(())
    }
}
