//! Chooses whole texts for each part of each group.
//!
//! A [`Design`] selects texts and puts them in groups (`grouping`). Those that can be used form a
//! `pool`, with the `constraints` that keep related texts on one side. The groups are then split
//! one after another (`assign`, `search`), either to one size (`balanced`) or in proportion
//! (`chronological`), and the outcome is checked for `overlap` (`make`). Only `stored` knows the
//! catalogue.
//!
//! Constraints are never broken. Then, in this order: each part is at or just above its budget;
//! resembles its group in the fields named; is half fiction; shares no author with the other side;
//! has texts of its group's lengths; and has no dominant author or text.

mod assign;
mod balanced;
mod budget;
mod candidate;
mod chronological;
mod classes;
mod constraints;
mod design;
mod grouping;
mod make;
mod overlap;
mod pool;
mod search;
mod shortfall;
mod stored;
mod survey;
#[cfg(test)]
mod tests;

pub(crate) use budget::TOLERANCE;
pub(crate) use candidate::{Candidate, Genre, WordsByGenre};
pub(crate) use constraints::title_of_work;
pub use design::Design;
pub use overlap::{MAX_OVERLAP, Overlap};
pub(crate) use pool::Pool;
pub(crate) use stored::Destination;
pub(crate) use survey::Survey;
