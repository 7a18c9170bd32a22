//! The words wanted in each part of a group.

use super::Design;
use crate::Result;
use crate::error::refuse;
use crate::model::corpus::ByPart;

/// The PLD papers ask for 1,250,000 training words for each period, and a fifth of that for tests.
const TRAIN_WORDS: u64 = 1_250_000;
const TRAIN_WORDS_PER_TEST_WORD: u64 = 5;

/// More than any corpus has, and few enough that no sum overflows.
const MAX_WORDS: u64 = 1 << 40;

/// How far above its budget a part may be, and how far from half fiction, at no cost. It was set
/// by judgement: whole texts never fit exactly, and a closer fit leaves less room for other aims.
pub(crate) const TOLERANCE: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub words: ByPart<u64>,
    /// Whether all groups may be smaller if one has too little. The user's own figures never are.
    pub may_shrink: bool,
}

impl Budget {
    pub fn of(design: &Design) -> Result<Self> {
        let train = match (design.train_words, design.test_words) {
            (Some(train), _) => train,
            (None, Some(test)) => test.saturating_mul(TRAIN_WORDS_PER_TEST_WORD),
            (None, None) => TRAIN_WORDS,
        };
        let default_test = train.div_ceil(TRAIN_WORDS_PER_TEST_WORD);
        let words = ByPart {
            train,
            valid: design.valid_words.unwrap_or(0),
            test: design.test_words.unwrap_or(default_test),
        };
        if words.train == 0 || words.test == 0 || words.iter().any(|&words| words > MAX_WORDS) {
            refuse!(
                Setting,
                "the training and test budgets must each be between one word and a million million"
            );
        }
        Ok(Self {
            words,
            may_shrink: design.train_words.is_none() && design.test_words.is_none(),
        })
    }

    /// The words of all parts together.
    pub fn total(&self) -> u64 {
        self.words.iter().sum()
    }

    /// A share of the budget, in round numbers. No part that is wanted becomes empty.
    pub(super) fn scaled(&self, share: f64) -> ByPart<u64> {
        self.words.map(|&full| match full {
            0 => 0,
            _ => down_to_three_figures(((full as f64 * share) as u64).max(1)),
        })
    }
}

fn down_to_three_figures(number: u64) -> u64 {
    let unit = 10u64.pow(number.ilog10().saturating_sub(2));
    number - number % unit
}
