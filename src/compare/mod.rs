//! Whether groups differ, judged by how their authors differ.
//!
//! Texts are joined into `units`, mostly authors, and each gives a sample of one size (`sampling`,
//! `passages`). The [`AuthorTable`] has every sample under every other's model. All the rest is
//! arithmetic on it: the excess of a `contrast` between two groups, its `permutation` test, and
//! `spelling`'s share of it.

mod comparison;
mod contrast;
mod frame;
mod map;
mod passages;
mod permutation;
mod request;
mod sampling;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod units;

pub use comparison::{Comparison, Difference, Verdict};
pub(crate) use comparison::{Obstacle, SIGNIFICANCE};
pub(crate) use permutation::PERMUTATIONS;
pub(crate) use request::Request;
pub use sampling::Sampling;
pub(crate) use sampling::{DEFAULT_SAMPLE, ENOUGH_UNITS};
pub(crate) use spelling::CONTROLS;
pub use table::AuthorTable;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

/// Random numbers for one purpose, which nothing else that is drawn can shift.
fn random_for(seed: u64, purpose: &str) -> ChaCha8Rng {
    ChaCha8Rng::from_seed(Sha256::digest(format!("{seed} {purpose}")).into())
}
