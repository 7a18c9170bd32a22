//! What was measured, looked up by name.

use serde::{Deserialize, Serialize};

use super::explain::ExplainedPair;
use super::{Estimate, Matrix, Spelling};
use crate::Result;
use crate::error::refuse;
use crate::model::label::{Label, Pair};

/// The distances between the groups of a corpus, in one spelling or two.
///
/// Figures and tables are those of the first of [`Self::spellings`]; [`Self::in_spelling`] chooses.
/// A name that is not known gives [`crate::Error::NotFound`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Distances {
    /// The original spelling, then the transcribed one, as far as they were asked for.
    pub(crate) matrices: Vec<Matrix>,
    /// Always of the original spelling.
    pub(crate) explained: Vec<ExplainedPair>,
    /// The splits that were asked for. There are fewer if the texts allow no more that differ.
    pub(crate) repeats_wanted: usize,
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
            repeats_wanted: self.repeats_wanted,
            matrices: vec![matrix.clone()],
            explained: match matrix.spelling {
                Spelling::Original => self.explained.clone(),
                Spelling::Transcribed => Vec::new(),
            },
        })
    }

    /// The number of different splits that the figures are means over.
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

    /// How far the distance between two groups lies above the mean of their self-distances. It has
    /// no interval where authors are unknown, or are in both the training and the test texts.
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
        Ok(self.matrix().overlap.shares[a][b])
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
                OutOfDate,
                "the split's texts now make other groups; make the split again"
            );
        }
        for (matrix, other) in self.matrices.iter_mut().zip(other.matrices) {
            matrix.splits.extend(other.splits);
        }
        Ok(())
    }
}
