//! Diachronic corpora and perplexity-based language distance (PLD) for historical linguists.
//!
//! A whole [`Study`] is one call, and its results are looked up by name:
//!
//! ```
//! # let folder = tempfile::tempdir().unwrap();
//! let results = dair::Study::load("sample")?.run(&folder, &())?;
//! let pld = results.distances()?.pld("pt_XIX-2", "es_XIX-2")?;
//! println!("{:.2}", pld.value);
//! print!("{}", results.table("matrix-original")?.render(dair::Format::Csv));
//! # Ok::<(), dair::Error>(())
//! ```
//!
//! Each stage can also be used alone. The `dair` command uses nothing but what is here.
//!
//! | To | Use |
//! |---|---|
//! | Say where texts are, and read them | [`Source`], [`ReadOptions`], [`Text`], [`Metadata`] |
//! | Keep, fetch and correct them | [`Catalogue`], [`Entry`], [`Filter`], [`Scheme`], [`Query`] |
//! | Screen and split them | [`Audit`], [`Design`], [`Split`], [`Corpus`] |
//! | Rewrite their spelling | [`Rules`] |
//! | Test whether groups differ | [`AuthorTable`], [`Sampling`], [`Comparison`], [`Verdict`] |
//! | Measure distances | [`Measure`], [`Distances`], [`Estimate`] |
//! | Train a model once, and ask it again | [`Model`] |
//! | Read and write results | [`Results`], [`Table`], [`Corpus::export`] |
//!
//! The library never prints. Long work reports to a [`Progress`], which can also cancel it.
//!
//! The Cargo features `cli` (the command), `network` (fetching) and `adapt` (embeddings and
//! LSTMs) are on by default, and each can be left out.

#![warn(missing_docs, unnameable_types)]

#[cfg(feature = "adapt")]
pub mod adapt;
mod archive;
mod built_in;
mod catalogue;
mod compare;
mod disk;
mod distance;
mod error;
mod extract;
mod memory;
mod model;
mod ngram;
mod output;
mod progress;
mod resource;
mod rules;
mod screen;
mod source;
mod split;
mod study;

pub use catalogue::{Catalogue, Changes, Entry, Split};
pub use compare::{AuthorTable, Comparison, Difference, Sampling, Verdict};
pub use distance::{Distances, Estimate, Measure, Model};
pub use error::{Error, Result};
pub use extract::ReadOptions;
pub use model::corpus::{Corpus, Part, Text};
pub use model::dropped::{Dropped, Reason};
pub use model::metadata::{DateAt, Filter, Metadata, Scheme};
pub use ngram::Method;
pub use output::{Cell, Format, Layout, Results, Table};
pub use progress::Progress;
pub use rules::Rules;
pub use screen::Audit;
pub use source::{Network, Query, Source, TableOptions};
pub use split::Design;
pub use study::Study;

/// A hash of the sources and dependencies. Cached work is keyed by it, so an upgrade never leaves
/// a stale result.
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
