//! Character n-gram models: counting, estimation and scoring.
//!
//! [`score`] and [`trace`] build no model. Training and test n-grams are counted once, sorted by
//! context, and walked together, so each distinct test n-gram is scored once for eight models at
//! a time and memory is read in order. [`TrainedModel`] keeps what the same counts and estimators
//! give for every context, so that it can be asked again.

mod alphabet;
mod count;
mod counter;
mod estimate;
mod job;
mod key;
mod kneser_ney;
mod mutual;
mod reference;
mod score;
mod settings;
mod tally;
#[cfg(test)]
mod tests;
mod trace;
mod trained;
mod tree;
mod windows;

pub(crate) use alphabet::opening;
pub(crate) use mutual::{MutualScores, mutual_scores};
pub(crate) use score::{ModelScores, Score, score};
pub use settings::Method;
pub(crate) use settings::Settings;
pub(crate) use trace::{Trace, trace};
pub(crate) use trained::TrainedModel;
