//! Finds for a word the like one that the other group writes instead: *elle*, *ele*.
//!
//! Looking alike is not enough: *truhe* is no spelling of *thüre*. Beyond accents and doubled
//! letters, each change must be one that other words undergo too, and in this direction only.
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

/// A change is regular if this many words undergo it, and one in so many of the recurring words
/// that could.
const MIN_WORDS_CHANGED: u64 = 3;
const MAX_WORDS_PER_CHANGED: u64 = 50;

/// No longer string of letters is taken for a word, and no more than so many of the commonest
/// look-alikes are tried for one. Both only bound the work.
const MAX_WORD_BYTES: usize = 80;
const MAX_LOOK_ALIKES: usize = 50;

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

    pub fn get(&self, word: &str) -> u64 {
        self.0.get(word).copied().unwrap_or(0)
    }
}

/// Gives each word of the `own` group its closest counterpart in the `other`, if it has any.
pub(super) fn name_counterparts(words: &mut [Contribution], own: &WordCounts, other: &WordCounts) {
    let forward = look_alikes(own, other);
    let changes_here = count_changes(&forward);
    let changes_back = count_changes(&look_alikes(other, own));
    let recurring = own.0.iter().filter(|&(_, &count)| count >= MIN_COUNT);
    let recurring: Vec<String> = recurring
        .map(|(word, _)| format!(" {}", fold(word)))
        .collect();
    let is_regular = |change: &Change| {
        let could = || {
            recurring
                .iter()
                .filter(|word| word.contains(&change.0))
                .count() as u64
        };
        let count = |counts: &HashMap<Change, u64>| counts.get(change).copied().unwrap_or(0);
        let here = count(&changes_here);
        here >= MIN_WORDS_CHANGED
            && here >= MIN_PREFERENCE * count(&changes_back)
            && here * MAX_WORDS_PER_CHANGED >= could()
    };
    let mut commonest_accents: HashMap<String, (u64, &str)> = HashMap::default();
    for (word, &count) in other.0.iter().filter(|&(_, &count)| count >= MIN_COUNT) {
        let commonest = commonest_accents.entry(fold(word)).or_default();
        *commonest = (count, word.as_str()).max(*commonest);
    }
    for word in words {
        let form = word.form.as_str();
        let candidates = forward.get(form).into_iter().flatten().copied();
        let mut closest = candidates
            .filter(|candidate| {
                undoubled(form) == undoubled(candidate)
                    || changes(form, candidate).iter().all(is_regular)
            })
            .peekable();
        // A form that both groups write may have replaced it, and is then nearer than any with
        // other letters.
        let is_given_up = own.get(form) > MIN_PREFERENCE * other.get(form);
        let reaccented = commonest_accents.get(&fold(form)).map(|&(_, found)| found);
        let reaccented =
            reaccented.filter(|found| is_given_up && replaces(found, form, own, other));
        let counterpart = closest
            .next_if(|found| edits(form, found) == 0)
            .or(reaccented)
            .or_else(|| closest.next());
        word.counterpart = counterpart.map(str::to_owned);
    }
}

/// For each word of the `own` group, those that the `other` may write for it, the closest first.
fn look_alikes<'a>(own: &'a WordCounts, other: &'a WordCounts) -> HashMap<&'a str, Vec<&'a str>> {
    let mut by_skeleton: HashMap<u64, Vec<&str>> = HashMap::default();
    for (candidate, &count) in &other.0 {
        if count >= MIN_COUNT
            && count > MIN_PREFERENCE * own.get(candidate)
            && candidate.len() <= MAX_WORD_BYTES
        {
            by_skeleton
                .entry(skeleton_hash(candidate))
                .or_default()
                .push(candidate);
        }
    }
    for candidates in by_skeleton.values_mut() {
        candidates.sort_by_key(|&candidate| (Reverse(other.get(candidate)), candidate));
        candidates.truncate(MAX_LOOK_ALIKES);
    }
    let mut found = HashMap::default();
    for (word, &count) in own
        .0
        .iter()
        .filter(|(word, _)| word.len() <= MAX_WORD_BYTES)
    {
        let Some(candidates) = by_skeleton
            .get(&skeleton_hash(word))
            .filter(|_| count > other.get(word))
        else {
            continue;
        };
        let mut candidates = candidates.clone();
        candidates.retain(|candidate| replaces(candidate, word, own, other));
        candidates.sort_by_cached_key(|candidate| edits(word, candidate));
        found.insert(word.as_str(), candidates);
    }
    found
}

/// Some letters, and those that stand in their place. Where either would be none, both have the
/// letter before.
type Change = (String, String);

/// How many words undergo each change, on the way to a look-alike that differs by it alone.
fn count_changes(look_alikes: &HashMap<&str, Vec<&str>>) -> HashMap<Change, u64> {
    let mut counts = HashMap::default();
    for (word, candidates) in look_alikes {
        if let Some(closest) = candidates.first()
            && let Ok([change]) = <[Change; 1]>::try_from(changes(word, closest))
        {
            *counts.entry(change).or_default() += 1;
        }
    }
    counts
}

/// What turns one word into another, accents aside.
fn changes(from: &str, to: &str) -> Vec<Change> {
    let letters = |word: &str| Vec::from_iter(fold(word).chars());
    let mut changes = Vec::new();
    add_changes(&letters(from), &letters(to), ' ', &mut changes);
    changes
}

/// Keeps the longest run that both have, and looks on either side of it.
fn add_changes(from: &[char], to: &[char], before: char, changes: &mut Vec<Change>) {
    let run = |(a, b): (usize, usize)| {
        from[a..]
            .iter()
            .zip(&to[b..])
            .take_while(|(x, y)| x == y)
            .count()
    };
    let starts = (0..from.len()).flat_map(|a| (0..to.len()).map(move |b| (a, b)));
    match starts
        .map(|start| (run(start), start))
        .min_by_key(|&(length, _)| Reverse(length))
    {
        Some((length, (a, b))) if length > 0 => {
            add_changes(&from[..a], &to[..b], before, changes);
            add_changes(
                &from[a + length..],
                &to[b + length..],
                from[a + length - 1],
                changes,
            );
        }
        Some(_) => changes.push((String::from_iter(from), String::from_iter(to))),
        None if from == to => {}
        None => {
            let with_before = |letters: &[char]| [before].iter().chain(letters).collect();
            changes.push((with_before(from), with_before(to)));
        }
    }
}

fn undoubled(word: &str) -> Vec<char> {
    let mut letters = Vec::from_iter(fold(word).chars());
    letters.dedup();
    letters
}

fn replaces(candidate: &str, word: &str, own: &WordCounts, other: &WordCounts) -> bool {
    let count = other.get(candidate);
    count > MIN_PREFERENCE * other.get(word)
        && MAX_RARITY * count > own.get(word)
        && edits(word, candidate) <= (word.len() / BYTES_PER_EDIT).max(1)
}

/// Accents aside.
fn edits(a: &str, b: &str) -> usize {
    strsim::levenshtein(&fold(a), &fold(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counterpart_follows_changes_that_other_words_undergo() {
        let counts = |words: &str| {
            WordCounts::of(&[Text::new("", format!("{words} ").repeat(5))], &()).unwrap()
        };
        let own = counts("thüre thal theil muth rath elle kakó kako à a a a é e e e e e");
        let other = counts("truhe tal teil mut rat ele kako kavo á á a a a é e e e e e");
        let word = |form: &str| Contribution {
            form: form.to_owned(),
            share: 0.0,
            count: 1,
            texts: 1,
            counterpart: None,
            example: String::new(),
        };
        let mut words = ["thüre", "theil", "elle", "kakó", "à", "é"].map(word);
        name_counterparts(&mut words, &own, &other);
        assert_eq!(
            words.each_ref().map(|word| word.counterpart.as_deref()),
            [
                None,
                Some("teil"),
                Some("ele"),
                Some("kako"),
                Some("á"),
                None
            ]
        );
    }
}
