//! The places at which a word may have been divided.

use std::ops::Range;

use super::{SOFT_HYPHENS, is_hyphen, is_seam};
use crate::model::text::is_letter;

/// The most white space that may stand within a word: a page break and an indentation.
const MAX_GAP_BYTES: usize = 80;

/// How far around a line the rest of its stanza is looked for. Set by judgement: ten short lines.
const STANZA_BYTES: usize = 300;

/// Shorter words are also common syllables.
const MIN_LONG_PART_BYTES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Hyphen,
    /// A hyphen that is never spelling.
    Soft,
    /// A hyphen that the next line repeats, which is always spelling.
    Repeated,
    Seam,
}

pub(super) struct Division<'a> {
    pub first: &'a str,
    pub second: &'a str,
    /// The hyphen and the white space after it.
    pub gap: Range<usize>,
    pub hyphen: char,
    pub mark: Mark,
    /// Whether it is in a poem whose lines end in cut words, such as Spanish *cabo roto*.
    pub is_cut_verse: bool,
}

pub(super) fn all(text: &str) -> Vec<Division<'_>> {
    let line_ends = memchr::memchr_iter(b'\n', text.as_bytes());
    line_ends
        .filter_map(|end| Division::at(end, text))
        .collect()
}

impl<'a> Division<'a> {
    fn at(line_end: usize, text: &'a str) -> Option<Self> {
        let line = text[..line_end].trim_end_matches([' ', '\t']);
        let hyphen = line.chars().next_back()?;
        let mut mark = match hyphen {
            _ if SOFT_HYPHENS.contains(&hyphen) => Mark::Soft,
            _ if is_hyphen(hyphen) => Mark::Hyphen,
            _ if is_seam(hyphen) => Mark::Seam,
            _ => return None,
        };
        let before = &line[..line.len() - hyphen.len_utf8()];
        let first = &before[before.trim_end_matches(is_letter).len()..];
        if first.is_empty() {
            return None;
        }
        let mut after = text[line_end..].trim_ascii_start();
        if let Some(rest) = after.strip_prefix(is_hyphen) {
            after = rest;
            mark = if mark == Mark::Hyphen {
                Mark::Repeated
            } else {
                mark
            };
        }
        // A breathing may stand before its letter.
        let letters = after.trim_start_matches(['῾', '᾿']);
        let second = &letters[..letters.len() - letters.trim_start_matches(is_letter).len()];
        let gap = before.len()..text.len() - after.len();
        if second.is_empty() || gap.len() > MAX_GAP_BYTES {
            return None;
        }
        Some(Self {
            first,
            second,
            hyphen: if mark == Mark::Soft { '-' } else { hyphen },
            mark,
            is_cut_verse: mark == Mark::Hyphen && is_among_cut_words(text, line_end),
            gap,
        })
    }

    pub fn solid(&self) -> String {
        [self.first, self.second].concat()
    }

    pub fn hyphenated(&self) -> String {
        [self.first, "-", self.second].concat()
    }

    /// Such as `-lhe`.
    pub fn ending(&self) -> String {
        ["-", self.second].concat()
    }

    /// Such as `- und`.
    pub fn suspension(&self) -> String {
        ["- ", self.second].concat()
    }

    /// All that is asked of the text's vocabulary about it.
    pub fn forms(&self) -> [String; 6] {
        [
            self.solid(),
            self.hyphenated(),
            self.ending(),
            self.suspension(),
            self.first.to_owned(),
            self.second.to_owned(),
        ]
    }

    /// Whether the second part opens with a capital, and it is not a word in capitals.
    pub fn turns_to_capital(&self) -> bool {
        let in_capitals = |part: &str| !part.contains(char::is_lowercase);
        self.second.starts_with(char::is_uppercase)
            && !(self.second.len() > 1 && in_capitals(self.first) && in_capitals(self.second))
    }

    pub fn has_long_parts(&self) -> bool {
        self.first.len().min(self.second.len()) >= MIN_LONG_PART_BYTES
    }
}

/// Whether two lines nearby end in a hyphen and then a stop, which no divided word does.
fn is_among_cut_words(text: &str, at: usize) -> bool {
    let near = &text.as_bytes()[at.saturating_sub(STANZA_BYTES)..text.len().min(at + STANZA_BYTES)];
    let is_cut = |&end: &usize| match near[..end] {
        [.., letter, b'-', b',' | b'.' | b';' | b':' | b'!' | b'?'] => letter.is_ascii_alphabetic(),
        _ => false,
    };
    memchr::memchr_iter(b'\n', near).filter(is_cut).count() >= 2
}
