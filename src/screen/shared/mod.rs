//! Passages that stand in more than one text, found by sorting 8-word sequences.
//! Words are compared by their skeletons, so that another edition's spelling still matches.

mod formulas;
mod index;

use foldhash::HashMap;
use rayon::prelude::*;

pub(crate) use self::formulas::Formulas;
use self::formulas::{FormulaRuns, MIN_FORMULA_TEXTS};
use self::index::SequenceIndex;
use super::Shared;
use super::vocabulary::Vocabulary;
use crate::model::text::shingles::WORDS;
use crate::{Progress, Result};

// These were set by judgement. Lower thresholds link more texts and leave a split less freedom;
// what higher ones miss is caught when the finished split is checked for overlap.

/// A sequence that more texts than this have is a common passage. It links each of them to the
/// first only, which keeps the work in proportion to the words.
const MAX_TEXTS_LINKED: usize = 32;

/// A passage of this many words is substantial: longer than a formula or a proverb.
const MIN_PASSAGE_WORDS: u64 = 50;

/// So is one word in this many of a text, however short the text is.
const MIN_ONE_WORD_IN: u64 = 3;

/// So are scattered pieces that add up to this many words, and to one word in so many.
const MIN_SCATTERED_WORDS: u64 = 100;
const MIN_SCATTERED_ONE_WORD_IN: u64 = 20;

/// What many texts have is no mere formula if it is this long, or this many tenths of a text.
const MAX_FORMULA_WORDS: u64 = 1000;
const MAX_FORMULA_TENTHS: u64 = 9;

const SEQUENCE_WORDS: u64 = WORDS as u64;

/// What one text has in common with others.
pub(super) struct InCommon {
    /// The others with which it shares a substantial passage.
    pub links: Vec<Shared>,
    pub formulas: Option<FormulaRuns>,
}

pub(super) fn find(vocabulary: &Vocabulary, progress: &dyn Progress) -> Result<Vec<InCommon>> {
    let index = SequenceIndex::of(vocabulary, progress)?;
    let matches: Vec<HashMap<u32, Match>> = (0..vocabulary.texts.len())
        .into_par_iter()
        .map(|text| {
            progress.go_on()?;
            Ok(matches_of(text, &index))
        })
        .collect::<Result<_>>()?;

    // What is substantial to either text is recorded for both.
    let mut shared = vec![Vec::new(); matches.len()];
    for (text, own) in matches.iter().enumerate() {
        let length = vocabulary.texts[text].tokens.len() as u64;
        for (&other, found) in own {
            if !found.is_substantial(length) {
                continue;
            }
            let other = other as usize;
            let words = found.all.words;
            let is_common = found.common_words * 2 > words;
            let their_words = match matches[other].get(&(text as u32)) {
                Some(theirs) => theirs.all.words,
                // A match of one sequence was not kept.
                None => words.min(SEQUENCE_WORDS),
            };
            shared[text].push(Shared {
                other,
                words,
                is_common,
            });
            shared[other].push(Shared {
                other: text,
                words: their_words,
                is_common,
            });
        }
    }
    let in_common = |(text, mut links): (usize, Vec<Shared>)| {
        links.sort_by_key(|link| (link.other, !link.is_common));
        links.dedup_by_key(|link| link.other);
        // The words of a work that stands in many editions are no formula.
        let length = index.set_at[text].len() as u64;
        let is_repeated = links.iter().any(|link| 2 * link.words >= length);
        let formulas = FormulaRuns::of(text, &index).filter(|_| !is_repeated);
        InCommon { links, formulas }
    };
    Ok(shared.into_par_iter().enumerate().map(in_common).collect())
}

/// What a text has in common with each other text. Most matches are of a single sequence, and
/// are dropped to save memory unless the text is tiny.
fn matches_of(text: usize, index: &SequenceIndex) -> HashMap<u32, Match> {
    let set_at = &index.set_at[text];
    let length = set_at.len() as u64;
    let mut matches: HashMap<u32, Match> = HashMap::default();
    let mut start = 0;
    for run in set_at.chunk_by(|a, b| a == b) {
        let end = (start + run.len() as u64 + SEQUENCE_WORDS - 1).min(length);
        let mut others = index.sets[run[0] as usize].as_slice();
        let sharing = others.len();
        let is_common = sharing > MAX_TEXTS_LINKED;
        if is_common && others[0] as usize != text {
            others = &others[..1];
        }
        for &other in others {
            if other as usize != text {
                matches.entry(other).or_default().add(start, end, sharing);
            }
        }
        start += run.len() as u64;
    }
    matches.retain(|_, found| found.all.words > SEQUENCE_WORDS || found.is_substantial(length));
    matches.shrink_to_fit();
    matches
}

/// The words of one text that another has too.
#[derive(Default)]
struct Match {
    all: Passages,
    /// Those that too few texts have to be formulaic.
    rare: Passages,
    /// How many are in common passages.
    common_words: u64,
}

impl Match {
    /// Takes in the words from `start` to `end`, which so many texts are `sharing`.
    fn add(&mut self, start: u64, end: u64, sharing: usize) {
        let new = self.all.add(start, end);
        if sharing < MIN_FORMULA_TEXTS {
            self.rare.add(start, end);
        } else if sharing > MAX_TEXTS_LINKED {
            self.common_words += new;
        }
    }

    /// Whether it links a text of this length to the other.
    fn is_substantial(&self, length: u64) -> bool {
        let words = self.all.words;
        let is_beyond_formulas =
            words >= MAX_FORMULA_WORDS || words * 10 >= length * MAX_FORMULA_TENTHS;
        self.rare.are_substantial(length)
            || (is_beyond_formulas && self.all.are_substantial(length))
    }
}

#[derive(Default)]
struct Passages {
    words: u64,
    /// Where the last of them ends.
    end: u64,
    current_passage: u64,
    longest_passage: u64,
}

impl Passages {
    /// Takes in the words from `start` to `end`, and says how many of them are new.
    fn add(&mut self, start: u64, end: u64) -> u64 {
        let new = end - start.max(self.end);
        // A passage goes on past a few words that differ.
        if start > self.end + SEQUENCE_WORDS {
            self.current_passage = 0;
        }
        self.current_passage += new;
        self.longest_passage = self.longest_passage.max(self.current_passage);
        self.words += new;
        self.end = end;
        new
    }

    /// Whether they matter to a text of this length.
    fn are_substantial(&self, length: u64) -> bool {
        self.longest_passage >= MIN_PASSAGE_WORDS
            || self.words * MIN_ONE_WORD_IN >= length
            || (self.words >= MIN_SCATTERED_WORDS
                && self.words * MIN_SCATTERED_ONE_WORD_IN >= length)
    }
}
