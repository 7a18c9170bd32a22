//! Finds for a word the like one that the other group writes instead: *elle*, *ele*.
//!
//! The thresholds were set by judgement. Looser ones name more counterparts, and more words
//! that merely look alike.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::Contribution;
use crate::model::corpus::Text;
use crate::model::text::shingles::skeleton_hash;
use crate::model::text::words::{lower_case, word_ranges};
use crate::model::text::{fold, pieces};
use crate::{Progress, Result};

/// The other group has a counterpart more than this many times as often as it has the word, and as
/// the word's group has the counterpart.
const MIN_PREFERENCE: u64 = 4;

/// A counterpart is less than this many times rarer there than the word is in its own group.
const MAX_RARITY: u64 = 5;

/// A counterpart occurs at least this often.
const MIN_COUNT: u64 = 3;

/// One edit is allowed for this many bytes of the word, and one in any case.
const BYTES_PER_EDIT: usize = 3;

/// Some tens of milliseconds of work.
const BYTES_BETWEEN_CHECKS: usize = 4 << 20;

/// How often each word occurs, in lower case.
pub(super) struct WordCounts(HashMap<String, u64>);

impl WordCounts {
    pub fn of(texts: &[Text], progress: &dyn Progress) -> Result<Self> {
        let mut as_written: HashMap<&str, u64> = HashMap::default();
        for text in texts {
            for piece in pieces(&text.body, BYTES_BETWEEN_CHECKS) {
                progress.go_on()?;
                for word in word_ranges(piece) {
                    *as_written.entry(&piece[word]).or_default() += 1;
                }
            }
        }
        let mut counts = HashMap::default();
        let mut lower = String::new();
        for (word, count) in as_written {
            lower_case(word, &mut lower);
            *counts.entry(lower.clone()).or_default() += count;
        }
        Ok(Self(counts))
    }

    fn get(&self, word: &str) -> u64 {
        self.0.get(word).copied().unwrap_or(0)
    }
}

/// Gives each word of the `own` group its closest counterpart in the `other`, if it has any.
pub(super) fn name_counterparts(words: &mut [Contribution], own: &WordCounts, other: &WordCounts) {
    let mut alike: HashMap<u64, Vec<&str>> = HashMap::default();
    for word in words.iter() {
        alike.insert(skeleton_hash(&word.form), Vec::new());
    }
    for candidate in other.0.keys() {
        if let Some(candidates) = alike.get_mut(&skeleton_hash(candidate)) {
            candidates.push(candidate);
        }
    }
    for word in words {
        let form = word.form.as_str();
        let candidates = alike[&skeleton_hash(form)].iter().copied();
        word.counterpart = candidates
            .filter(|candidate| replaces(candidate, form, own, other))
            .min_by_key(|&candidate| {
                let commonest = Reverse(other.get(candidate));
                (edits(form, candidate), commonest, candidate)
            })
            .map(str::to_owned);
    }
}

fn replaces(candidate: &str, word: &str, own: &WordCounts, other: &WordCounts) -> bool {
    let count = other.get(candidate);
    count >= MIN_COUNT
        && count > MIN_PREFERENCE * own.get(candidate)
        && count > MIN_PREFERENCE * other.get(word)
        && MAX_RARITY * count > own.get(word)
        && edits(word, candidate) <= (word.len() / BYTES_PER_EDIT).max(1)
}

/// Accents aside.
fn edits(a: &str, b: &str) -> usize {
    strsim::levenshtein(&fold(a), &fold(b))
}
