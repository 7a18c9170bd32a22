//! How far a choice of texts is from the aims of a split.

use crate::model::corpus::ByPart;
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
    /// Their distance from the group in the fields that are to be balanced.
    pub mismatch: i64,
    /// Their distance from half fiction.
    pub imbalance: i64,
    pub authors_on_both_sides: i64,
    /// How much longer or shorter the test texts are than the group's.
    pub length_bias: i64,
    /// How far single authors and texts dominate them.
    pub dominance: i64,
}

/// By what share a choice misses each aim but the first, past the aim's tolerance.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Misses {
    pub excess: ByPart<f64>,
    pub mismatch: f64,
    pub imbalance: f64,
    pub authors_on_both_sides: f64,
    pub length_bias: f64,
    pub dominance: f64,
}

impl Misses {
    /// What other choices may miss by, if these are the misses of the best. An aim that can be
    /// met stays as it is, and one that is nearly met gets little more. The margins were set by
    /// judgement: they are widest where a miss biases no figure, as in the size of a test set.
    pub fn with_margins(self) -> Self {
        let eased = |miss: f64, margin: f64| if miss > 0.0 { miss + margin } else { 0.0 };
        let held_out = |excess: f64| eased(excess, (0.05 + excess).min(0.25 * (1.0 + excess)));
        Self {
            excess: ByPart {
                train: eased(self.excess.train, 0.02),
                valid: held_out(self.excess.valid),
                test: held_out(self.excess.test),
            },
            mismatch: eased(self.mismatch, self.mismatch.clamp(0.01, 0.03)),
            imbalance: eased(self.imbalance, 0.05),
            authors_on_both_sides: eased(self.authors_on_both_sides, 0.05),
            length_bias: eased(self.length_bias, 0.1),
            dominance: eased(self.dominance, self.dominance + 0.02),
        }
    }

    /// The cost of missing by more than is `allowed`, and of lacking this share of the budget.
    #[inline]
    pub fn cost(&self, deficit: f64, allowed: &Self) -> Cost {
        let beyond = |miss: f64, allowed: f64| (miss - allowed).max(0.0);
        let excess = self.excess.iter().zip(allowed.excess.iter());
        Cost {
            // A single word that is lacking counts, however large the budget.
            deficit: scaled(deficit) + i64::from(deficit > 0.0),
            excess: stepped(excess.map(|(&miss, &allowed)| beyond(miss, allowed)).sum()),
            mismatch: stepped(beyond(self.mismatch, allowed.mismatch)),
            imbalance: stepped(beyond(self.imbalance, allowed.imbalance)),
            authors_on_both_sides: stepped(beyond(
                self.authors_on_both_sides,
                allowed.authors_on_both_sides,
            )),
            length_bias: stepped(beyond(self.length_bias, allowed.length_bias)),
            dominance: scaled(beyond(self.dominance, allowed.dominance)),
        }
    }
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
        self.fits_budget() && self.mismatch == 0 && self.imbalance == 0
    }

    pub fn is_perfect(self) -> bool {
        self == Self::default()
    }

    /// The cost without the aims that concern authors and lengths.
    pub fn of_size_and_balance(self) -> Self {
        Self {
            authors_on_both_sides: 0,
            length_bias: 0,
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
fn stepped(share: f64) -> i64 {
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
