//! Perplexity-based language distance (PLD) between the groups of a corpus.

mod authors;
mod dating;
mod distances;
mod explain;
mod interval;
mod matrix;
mod measure;
mod model;
#[cfg(test)]
mod tests;

pub use distances::Distances;
pub(crate) use explain::{Contribution, ExplainedPair, Explanation};
pub use interval::Estimate;
pub(crate) use interval::Variance;
#[cfg(feature = "adapt")]
pub(crate) use interval::mean_and_variance;
pub(crate) use matrix::{Matrix, Spelling};
pub use measure::Measure;
pub use model::Model;
