//! How often a text has certain forms within its lines.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::model::text::{is_letter, pieces, run_edges};

/// The size of the table that rules words out. Set by judgement, to stay in the processor's cache.
const TAGS: usize = 1 << 15;

/// A text is cut into words this much at a time, for the same reason.
const PIECE_BYTES: usize = 16 << 10;

/// The counts of words (`coração`, `disse-lhe`), of endings (`-lhe`), and of words that follow a
/// suspended hyphen (`- und`). Every hyphen is written `-`.
pub(super) struct Vocabulary {
    counts: HashMap<String, usize>,
    /// By [`tag`], whether a form may be among them.
    wanted: Vec<bool>,
}

impl Vocabulary {
    pub fn of(text: &str, forms: impl Iterator<Item = String>, hyphens: BTreeSet<char>) -> Self {
        let mut vocabulary = Self {
            counts: HashMap::default(),
            wanted: vec![false; TAGS],
        };
        for form in forms {
            vocabulary.wanted[tag(&form)] = true;
            vocabulary.counts.insert(form, 0);
        }
        let mut edges = Vec::new();
        for piece in pieces(text, PIECE_BYTES) {
            edges.clear();
            run_edges(piece.as_bytes(), |byte| byte > b' ', &mut edges);
            for &[start, end] in edges.as_chunks().0 {
                vocabulary.meet(trimmed(&piece[start..end]));
            }
        }
        for hyphen in hyphens {
            for (at, _) in text.match_indices(hyphen) {
                vocabulary.meet_hyphen(&text[..at], &text[at + hyphen.len_utf8()..]);
            }
        }
        vocabulary
    }

    pub fn count(&self, form: &str) -> usize {
        self.counts[form]
    }

    fn meet_hyphen(&mut self, before: &str, after: &str) {
        let first = &before[before.trim_end_matches(is_letter).len()..];
        let letters = |text: &str| text.len() - text.trim_start_matches(is_letter).len();
        let space = usize::from(after.starts_with(' '));
        let second = &after[..space + letters(&after[space..])];
        if first.is_empty() || second.len() == space {
            return;
        }
        let word = [first, "-", second].concat();
        self.meet(&word);
        self.meet(&word[first.len()..]);
    }

    #[inline]
    fn meet(&mut self, form: &str) {
        if self.wanted[tag(form)]
            && let Some(count) = self.counts.get_mut(form)
        {
            *count += 1;
        }
    }
}

/// A token without the punctuation around it.
#[inline]
fn trimmed(token: &str) -> &str {
    match token.as_bytes() {
        [first, .., last] if first.is_ascii_alphabetic() && last.is_ascii_alphabetic() => token,
        _ => token.trim_matches(|c| !is_letter(c)),
    }
}

/// A number from a word's length and last bytes, which rules out most words without hashing them.
fn tag(word: &str) -> usize {
    let mut tag = word.len();
    for byte in word.bytes().rev().take(3) {
        tag = tag * 31 + usize::from(byte);
    }
    tag % TAGS
}
