//! Formulas: passages that many texts have, such as the opening of a charter. They say nothing of
//! any one text, so they are cut from all and link none.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::MIN_PASSAGE_WORDS;
use super::index::SequenceIndex;
use crate::model::text::shingles::WORDS;
use crate::model::text::words::bytes_of_runs;
use crate::model::text::{count_words, excerpt, merged};
use crate::screen::Passage;

/// A sequence is formulaic if this many texts have it. Set by judgement: fewer are likelier to be
/// editions of one work.
pub(super) const MIN_FORMULA_TEXTS: usize = 5;

/// Short formulas stay in a text of which they are under one word in so many. That is too little
/// to move a figure, and set phrases are part of a language.
const MIN_ONE_WORD_IN: usize = 100;

/// About a line.
const QUOTED_BYTES: usize = 120;

/// The formulas of one text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Formulas {
    /// Their bytes in the running text.
    pub ranges: Vec<Range<usize>>,
    /// Their white-space-separated tokens, outside foreign passages.
    pub words: u64,
    /// The opening of the one that most texts have.
    pub commonest: String,
    /// How many texts that is.
    pub texts: usize,
}

/// A text's formulas, as runs of its words.
pub(in crate::screen) struct FormulaRuns {
    runs: Vec<Range<usize>>,
    /// Where the sequence begins that most texts have.
    commonest_at: usize,
    texts: usize,
}

impl FormulaRuns {
    pub(super) fn of(text: usize, index: &SequenceIndex) -> Option<Self> {
        let set_at = &index.set_at[text];
        let mut sequences = Vec::new();
        let mut commonest_at = 0;
        let mut texts = 0;
        for (at, &set) in set_at.iter().enumerate() {
            let sharing = index.sets[set as usize].len();
            if sharing >= MIN_FORMULA_TEXTS {
                sequences.push(at..set_at.len().min(at + WORDS));
            }
            if sharing > texts {
                texts = sharing;
                commonest_at = at;
            }
        }
        let runs = merged(sequences);
        let words: usize = runs.iter().map(Range::len).sum();
        let has_long_one = runs.iter().any(|run| run.len() as u64 >= MIN_PASSAGE_WORDS);
        let matter = has_long_one || (words > 0 && words * MIN_ONE_WORD_IN >= set_at.len());
        matter.then_some(Self {
            runs,
            commonest_at,
            texts,
        })
    }

    /// Finds the runs in the text's `body`, which has these `foreign` passages.
    pub fn in_text(&self, body: &str, foreign: &[Passage]) -> Formulas {
        let ranges = bytes_of_runs(body, self.runs.iter().cloned());
        let foreign_ranges = foreign.iter().map(|passage| passage.range.clone());
        let all = merged(ranges.iter().cloned().chain(foreign_ranges));
        let all_words: u64 = all.into_iter().map(|cut| count_words(&body[cut])).sum();
        let foreign_words: u64 = foreign.iter().map(|passage| passage.words).sum();
        let commonest = (self.runs).partition_point(|run| run.end <= self.commonest_at);
        Formulas {
            words: all_words.saturating_sub(foreign_words),
            commonest: excerpt(&body[ranges[commonest].clone()], QUOTED_BYTES),
            texts: self.texts,
            ranges,
        }
    }
}
