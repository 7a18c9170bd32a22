//! Which of the files, or members of a file, that are there now is which of those from before.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::Result;
use crate::model::text::shingles::{mix, word_hashes};

/// Two texts are one, edited, if each has this share of the other's sequences of three words.
/// Set by judgement: a changed word in every twenty leaves about 85%, and different works that
/// are not copies of one formula share a few per cent.
const MIN_LIKENESS: f64 = 0.75;

/// A file or member, as it was or as it is.
pub(super) struct Identity<N> {
    /// Its location, or its id within its file.
    pub name: N,
    /// A hash of its content.
    pub digest: String,
    /// What tells it from a copy of itself: its file's own name, or its title.
    pub label: Option<String>,
    /// When its file was written, which a move keeps and a copy seldom does.
    pub modified: Option<i64>,
    /// Whether it is worth looking for by its likeness, which is slow.
    pub is_precious: bool,
    /// Whether it was missing before, so that its name has been free for another to take.
    pub had_gone: bool,
}

/// Gives the text of the old or new one with an index, if that can be had.
pub(super) type Content<'a> = &'a dyn Fn(usize) -> Result<Option<String>>;

/// Pairs of old and new ones, each in at most one pair.
pub(super) struct Pairs<'a, N> {
    old: &'a [Identity<N>],
    new: &'a [Identity<N>],
    is_taken: Vec<bool>,
    /// For each new one, the old one that it is.
    pub old_of: Vec<Option<usize>>,
}

impl<'a, N: Eq + Hash> Pairs<'a, N> {
    /// Content counts before name, so that texts that swap names or are numbered anew are
    /// followed.
    pub fn find(
        old: &'a [Identity<N>],
        new: &'a [Identity<N>],
        old_content: Content,
        new_content: Content,
    ) -> Result<Self> {
        let mut pairs = Self {
            old,
            new,
            is_taken: vec![false; old.len()],
            old_of: vec![None; new.len()],
        };
        pairs.by(|each| Some((&each.name, &each.digest)));
        pairs.edited_beside_a_copy(old_content, new_content)?;
        pairs.by(|each| Some((&each.digest, &each.label, each.modified?)));
        pairs.by(|each| Some((&each.digest, &each.label)));
        pairs.by(|each| Some((&each.digest, each.modified?)));
        pairs.by(|each| Some(&each.digest));
        pairs.by_likeness(old_content, new_content)?;
        pairs.by_name(old_content, new_content)?;
        Ok(pairs)
    }

    /// Pairs those that are left and have a label that no other has.
    pub fn by_unique_label(&mut self) {
        let mut bearers: HashMap<&Option<String>, usize> = HashMap::default();
        for each in self.old.iter().chain(self.new) {
            *bearers.entry(&each.label).or_default() += 1;
        }
        self.by(|each| each.label.as_ref().filter(|_| bearers[&each.label] == 2));
    }

    /// Pairs all that are left, in their order.
    pub fn by_order(&mut self) {
        self.by(|_| Some(()));
    }

    fn old_left(&self) -> Vec<usize> {
        (0..self.old.len())
            .filter(|&at| !self.is_taken[at])
            .collect()
    }

    fn new_left(&self) -> Vec<usize> {
        (0..self.new.len())
            .filter(|&at| self.old_of[at].is_none())
            .collect()
    }

    fn new_left_by_name(&self) -> HashMap<&'a N, usize> {
        let left = self.new_left().into_iter();
        left.map(|at| (&self.new[at].name, at)).collect()
    }

    fn pair(&mut self, old: usize, new: usize) {
        self.is_taken[old] = true;
        self.old_of[new] = Some(old);
    }

    /// Pairs those that are left and have the same key, in their order.
    fn by<K: Eq + Hash>(&mut self, key: impl Fn(&'a Identity<N>) -> Option<K>) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::default();
        for old in self.old_left() {
            if let Some(key) = key(&self.old[old]) {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        for new in self.new_left() {
            let queue = key(&self.new[new]).and_then(|key| waiting.get_mut(&key));
            if let Some(old) = queue.and_then(VecDeque::pop_front) {
                self.pair(old, new);
            }
        }
    }

    /// Someone who keeps a copy and then edits the original has not renamed it.
    fn edited_beside_a_copy(&mut self, old_content: Content, new_content: Content) -> Result<()> {
        let (old, new) = (self.old, self.new);
        let old_digests: HashSet<&str> =
            self.old_left().iter().map(|&at| &*old[at].digest).collect();
        let new_digests: HashSet<&str> =
            self.new_left().iter().map(|&at| &*new[at].digest).collect();
        let by_name = self.new_left_by_name();
        for was in self.old_left() {
            if let Some(&now) = by_name.get(&old[was].name)
                && self.old_of[now].is_none()
                && new_digests.contains(&*old[was].digest)
                && !old_digests.contains(&*new[now].digest)
                && are_alike(old_content(was)?, new_content(now)?)
            {
                self.pair(was, now);
            }
        }
        Ok(())
    }

    /// What has a name of before is that one, rewritten. If it had gone, they must be alike too.
    fn by_name(&mut self, old_content: Content, new_content: Content) -> Result<()> {
        self.by(|each| (!each.had_gone).then_some(&each.name));
        let mut by_name = self.new_left_by_name();
        for was in self.old_left() {
            if let Some(now) = by_name.remove(&self.old[was].name)
                && are_alike(old_content(was)?, new_content(now)?)
            {
                self.pair(was, now);
            }
        }
        Ok(())
    }

    /// Finds those that were edited, and perhaps renamed too.
    fn by_likeness(&mut self, old_content: Content, new_content: Content) -> Result<()> {
        let mut sought = self.old_left();
        sought.retain(|&at| self.old[at].is_precious);
        if sought.is_empty() || self.new_left().is_empty() {
            return Ok(());
        }
        let mut holders: HashMap<u64, Vec<usize>> = HashMap::default();
        let mut counts: HashMap<usize, usize> = HashMap::default();
        for &old in &sought {
            let sequences = sequences(old_content(old)?);
            counts.insert(old, sequences.len());
            for sequence in sequences {
                holders.entry(sequence).or_default().push(old);
            }
        }
        let mut candidates = Vec::new();
        for new in self.new_left() {
            let sequences = sequences(new_content(new)?);
            let mut shared: HashMap<usize, usize> = HashMap::default();
            for &old in sequences
                .iter()
                .filter_map(|sequence| holders.get(sequence))
                .flatten()
            {
                *shared.entry(old).or_default() += 1;
            }
            for (old, shared) in shared {
                let likeness = shared as f64 / counts[&old].max(sequences.len()) as f64;
                if likeness >= MIN_LIKENESS {
                    let is_renamed = self.old[old].name != self.new[new].name;
                    candidates.push(Candidate {
                        is_renamed,
                        unlikeness: 1.0 - likeness,
                        old,
                        new,
                    });
                }
            }
        }
        candidates.sort_by(|a, b| a.partial_cmp(b).expect("a likeness is a number"));
        for Candidate { old, new, .. } in candidates {
            if !self.is_taken[old] && self.old_of[new].is_none() {
                self.pair(old, new);
            }
        }
        Ok(())
    }
}

/// A possible pair. The best sorts first.
#[derive(PartialEq, PartialOrd)]
struct Candidate {
    is_renamed: bool,
    unlikeness: f64,
    old: usize,
    new: usize,
}

fn sequences(text: Option<String>) -> HashSet<u64> {
    let words = text.map_or_else(Vec::new, |text| word_hashes(&text));
    words
        .array_windows()
        .map(|&[a, b, c]| mix(mix(mix(a) ^ b) ^ c))
        .collect()
}

fn are_alike(a: Option<String>, b: Option<String>) -> bool {
    let (a, b) = (sequences(a), sequences(b));
    a.intersection(&b).count() as f64 / a.len().max(b.len()).max(1) as f64 >= MIN_LIKENESS
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twenty words that no other seed's text has.
    fn text(seed: char) -> String {
        ('a'..='t')
            .map(|letter| format!("{seed}{letter} "))
            .collect()
    }

    /// For each new file, the name that it had.
    fn former_names(
        old: &[(&'static str, String)],
        new: &[(&'static str, String)],
    ) -> Vec<&'static str> {
        let identify = |files: &[(&'static str, String)]| -> Vec<Identity<&str>> {
            let identity = |(name, text): &(&'static str, String)| Identity {
                name: *name,
                digest: text.clone(),
                label: None,
                modified: None,
                is_precious: true,
                had_gone: false,
            };
            files.iter().map(identity).collect()
        };
        let (was, now) = (identify(old), identify(new));
        let pairs = Pairs::find(&was, &now, &|at| Ok(Some(old[at].1.clone())), &|at| {
            Ok(Some(new[at].1.clone()))
        });
        pairs
            .unwrap()
            .old_of
            .iter()
            .map(|at| at.map_or("new", |at| old[at].0))
            .collect()
    }

    #[test]
    fn a_file_is_followed_through_renames_and_edits() {
        let old = [("1", text('x')), ("2", text('y'))];
        let edited = text('x') + "more";
        for (new, expected) in [
            (vec![("1", text('y')), ("2", text('x'))], vec!["2", "1"]),
            (
                vec![("1", text('z')), ("2", text('x')), ("3", text('y'))],
                vec!["new", "1", "2"],
            ),
            (
                vec![("1", edited.clone()), ("backup", text('x'))],
                vec!["1", "new"],
            ),
            (
                vec![("copy", text('x')), ("1", text('x'))],
                vec!["new", "1"],
            ),
            (
                vec![("other", text('z')), ("renamed", edited)],
                vec!["new", "1"],
            ),
            (vec![("1", text('z'))], vec!["1"]),
            (
                vec![("1", text('y') + "more"), ("2", text('x') + "more")],
                vec!["2", "1"],
            ),
        ] {
            assert_eq!(former_names(&old, &new), expected, "{new:?}");
        }
    }
}
