//! How far a choice of texts is from the aims of a split.

use crate::split::{Genre, TOLERANCE, WordsByGenre};

/// Costs are whole multiples of one part in this many, so that equal choices compare equal.
pub(super) const SCALE: f64 = 1e9;

/// Half a percentage point. The middle aims are rounded up to this, so that a trifle in one does
/// not override the next.
const STEP: i64 = 5_000_000;

/// The share of a part above which an author, or a text, dominates it.
pub(super) const MAX_AUTHOR_SHARE: f64 = 0.25;
pub(super) const MAX_TEXT_SHARE: f64 = 0.2;

/// Shares count up to these, so that a huge text against a tiny budget overflows no cost.
const MAX_COUNTED_SHARE: f64 = 100.0;
const MAX_COUNTED_EXCESS: f64 = 1e6;

/// How far a choice is from each aim, most important first. Zero is as good as it need be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::split) struct Cost {
    /// Words that the parts lack.
    pub deficit: i64,
    /// Words above their budgets.
    pub excess: i64,
    /// Their distance from half fiction.
    pub imbalance: i64,
    pub authors_on_both_sides: i64,
    /// How far single authors and texts dominate them.
    pub dominance: i64,
}

/// Says whether a search may stop.
pub(in crate::split) type Goal = fn(Cost) -> bool;

impl Cost {
    pub fn fills_budget(self) -> bool {
        self.deficit == 0
    }

    pub fn fits_budget(self) -> bool {
        self.fills_budget() && self.excess == 0
    }

    pub fn is_balanced(self) -> bool {
        self.fits_budget() && self.imbalance == 0
    }

    pub fn is_perfect(self) -> bool {
        self == Self::default()
    }

    /// The cost without the aims that concern authors.
    pub fn of_size_and_balance(self) -> Self {
        Self {
            authors_on_both_sides: 0,
            dominance: 0,
            ..self
        }
    }
}

/// A share as a cost.
#[inline]
pub(super) fn scaled(share: f64) -> i64 {
    (share * SCALE) as i64
}

/// A share as a cost, rounded up to a whole [`STEP`].
#[inline]
pub(super) fn stepped(share: f64) -> i64 {
    (scaled(share) + STEP - 1) / STEP * STEP
}

/// How far a part that holds this share of its budget is past the tolerance.
#[inline]
pub(super) fn excess(share: f64) -> f64 {
    (share - 1.0 - TOLERANCE).clamp(0.0, MAX_COUNTED_EXCESS)
}

/// How far a part is from half fiction, past the tolerance. Words of unknown genre count as if
/// they made things worse, and an empty part is as bad as can be.
#[inline]
pub(super) fn imbalance(words: &WordsByGenre) -> f64 {
    let difference = words[Genre::Fiction].abs_diff(words[Genre::Nonfiction]);
    let lean = match words.total() {
        0 => 1.0,
        total => (difference + words[Genre::Unknown]) as f64 / total as f64,
    };
    (lean / 2.0 - TOLERANCE).max(0.0)
}

/// The cost of one author's or text's share of a part. It is squared, so that two small
/// offences are better than one large one.
#[inline]
pub(super) fn dominance(share: f64, limit: f64) -> i64 {
    let above = share.min(MAX_COUNTED_SHARE) - limit;
    if above > 0.0 {
        scaled(above * above)
    } else {
        0
    }
}
