//! Words divided at the end of a line.
//!
//! `cora-⏎ção` is one word but `disse-⏎lhe` keeps its hyphen, and only the text's own
//! vocabulary can tell them apart in any language.

use std::ops::Range;

use foldhash::HashMap;

use crate::model::text::{head, is_letter};
use crate::pattern;

/// How far the end of a rejoined word is looked for. Set by judgement, past the longest words.
const MAX_WORD_BYTES: usize = 60;

/// The size of the table that rules words out. Set by judgement, to stay in the processor's cache.
const TAGS: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Solid,
    Hyphenated,
}

struct Division<'a> {
    first: &'a str,
    second: &'a str,
    /// The hyphen and the white space after it.
    gap: Range<usize>,
    /// `¬` and the soft hyphen are never spelling; a hyphen repeated on the next line always is.
    certain: Option<Spelling>,
}

impl<'a> Division<'a> {
    /// The word that `gap` divides, if it divides one.
    fn at(gap: regex::Match, text: &'a str) -> Option<Self> {
        let before = &text[..gap.start()];
        let after = &text[gap.end()..];
        let first = &before[before.trim_end_matches(is_letter).len()..];
        let second = &after[..after.len() - after.trim_start_matches(is_letter).len()];
        let in_capitals = |part: &str| !part.contains(char::is_lowercase);
        let continues = second.starts_with(|c: char| !c.is_uppercase())
            || (second.len() > 1 && in_capitals(first) && in_capitals(second));
        if first.is_empty() || !continues {
            return None;
        }
        let certain = match gap.as_str() {
            gap if gap.starts_with(['¬', '\u{ad}']) => Some(Spelling::Solid),
            gap if gap.ends_with('-') => Some(Spelling::Hyphenated),
            _ => None,
        };
        let gap = gap.range();
        Some(Self {
            first,
            second,
            gap,
            certain,
        })
    }

    /// The word written solid, the word with its hyphen, and its ending such as `-lhe`.
    fn forms(&self) -> [String; 3] {
        let Self { first, second, .. } = self;
        [
            format!("{first}{second}"),
            format!("{first}-{second}"),
            format!("-{second}"),
        ]
    }

    /// How the text spells this word within a line, or else how it spells its ending.
    fn attested(&self, counts: &HashMap<String, usize>) -> Option<Spelling> {
        let [solid, hyphenated, ending] = self.forms().map(|form| counts[&form]);
        if solid > hyphenated {
            Some(Spelling::Solid)
        } else if hyphenated > 0 || ending > 1 {
            Some(Spelling::Hyphenated)
        } else {
            None
        }
    }
}

pub(super) fn rejoin(text: String) -> String {
    let divisions: Vec<Division> = pattern!("[-‐¬\u{ad}][ \t]*\n[ \t\n\x0c]{0,80}-?")
        .find_iter(&text)
        .filter_map(|gap| Division::at(gap, &text))
        .collect();
    if divisions.is_empty() {
        return text;
    }
    let spellings = choose_spellings(&divisions, &text);

    let mut joined = String::with_capacity(text.len());
    let mut copied = 0;
    for (division, spelling) in divisions.iter().zip(spellings) {
        joined.push_str(&text[copied.min(division.gap.start)..division.gap.start]);
        if spelling == Spelling::Hyphenated {
            joined.push('-');
        }
        copied = division.gap.end;
        // The line now ends after the word.
        if let Some(rest) = rest_of_word(&text[copied..]) {
            joined.extend([rest, "\n"]);
            copied += rest.len() + 1;
        }
    }
    joined + &text[copied..]
}

/// What stands before the next space, unless it may be divided again.
fn rest_of_word(text: &str) -> Option<&str> {
    let (rest, _) = head(text, MAX_WORD_BYTES).split_once([' ', '\n'])?;
    (!rest.contains(['-', '‐', '¬', '\u{ad}'])).then_some(rest)
}

fn choose_spellings(divisions: &[Division], text: &str) -> Vec<Spelling> {
    let counts = count_forms(divisions, text);
    let attested: Vec<Option<Spelling>> = divisions
        .iter()
        .map(|division| division.attested(&counts))
        .collect();
    let votes = |spelling| {
        attested
            .iter()
            .filter(|&&found| found == Some(spelling))
            .count()
    };
    // In a text that was only wrapped, lines break at the hyphens that words have anyway.
    let was_only_wrapped = votes(Spelling::Hyphenated) > votes(Spelling::Solid);
    let mut spellings = Vec::with_capacity(divisions.len());
    for (division, attested) in divisions.iter().zip(attested) {
        spellings.push(match division.certain {
            Some(certain) => certain,
            None if was_only_wrapped => Spelling::Hyphenated,
            None => attested.unwrap_or(Spelling::Solid),
        });
    }
    spellings
}

/// A number from a word's length and last bytes, which rules out most words without hashing them.
fn tag(word: &str) -> usize {
    let mut tag = word.len();
    for byte in word.bytes().rev().take(3) {
        tag = tag * 31 + usize::from(byte);
    }
    tag % TAGS
}

/// How often each form of the divided words occurs within a line.
fn count_forms(divisions: &[Division], text: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::default();
    let mut wanted = vec![false; TAGS];
    for form in divisions.iter().flat_map(Division::forms) {
        wanted[tag(&form)] = true;
        counts.insert(form, 0);
    }
    let mut count = |word: &str| {
        if wanted[tag(word)]
            && let Some(count) = counts.get_mut(word)
        {
            *count += 1;
        }
    };
    for token in text.split_ascii_whitespace() {
        let bytes = token.as_bytes();
        let is_bare =
            bytes[0].is_ascii_alphabetic() && bytes[bytes.len() - 1].is_ascii_alphabetic();
        let word = if is_bare {
            token
        } else {
            token.trim_matches(|c| !is_letter(c))
        };
        count(word);
        if let Some(hyphen) = word.bytes().rposition(|byte| byte == b'-') {
            count(&word[hyphen..]);
        }
    }
    counts
}
