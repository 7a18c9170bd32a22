//! Diachronic corpora and perplexity-based language distance (PLD) for historical linguists.
//!
//! A whole study is one call:
//!
//! ```
//! use dair::study::Study;
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let out = folder.path();
//! let results = Study::load("sample")?.run(&out.join("dair.db"), &())?;
//! let matrix = &results.measured.spellings[0].matrix;
//! println!("{} to {}: {:.2}", matrix.labels[0].name, matrix.labels[1].name, matrix.pld(0, 1).value);
//! # Ok::<(), dair::Error>(())
//! ```
//!
//! [`study::Study::new`] builds one in code, and [`report`] writes its files; `examples/own_language.rs` does both.
//!
//! Each stage can also be used alone. Data moves one way through them: [`fetch`] and [`files`] → [`extract`] →
//! [`catalogue`] → [`screen`] → [`study::Design`] → [`rules`] → [`ngram`] → [`distance`] or [`adapt`] →
//! [`report`].
//! The library never prints; long work reports to a [`Progress`].
//! Items that these pages do not show are there for the `dair` command, and may change.

#![warn(missing_docs)]

pub mod adapt;
mod archive;
mod built_in;
pub mod catalogue;
mod disk;
pub mod distance;
mod error;
pub mod extract;
pub mod import;
mod memory;
pub mod model;
pub mod ngram;
pub mod output;
mod progress;
mod resource;
pub mod rules;
pub mod screen;
pub mod source;
pub mod split;
pub mod study;

pub use error::{Error, Result};
pub use progress::Progress;

/// A hash of the sources. Cached work is keyed by it, so an upgrade never leaves a stale result.
const BUILD: &str = env!("DAIR_BUILD");

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
