//! Words divided at the end of a line.
//!
//! `cora-⏎ção` is one word, `disse-⏎lhe` keeps its hyphen and `Weizen-⏎und` is two words. Only
//! the text's own vocabulary can tell them apart in any language.

mod division;
mod vocabulary;

use foldhash::HashMap;

use self::division::{Division, Mark};
use self::vocabulary::Vocabulary;
use crate::model::metadata::word_lists;
use crate::model::text::head;

/// The hyphens that may be spelling. Fraktur's is typed as `=` or `⸗`.
const HYPHENS: [char; 7] = ['-', '‐', '‑', '=', '⸗', '⹀', '֊'];

/// The hyphens that only ever divide a word.
const SOFT_HYPHENS: [char; 2] = ['¬', '\u{ad}'];

/// What a reader writes, with a line break after it, where markup stood between two letters and
/// may or may not have parted two words. [`rejoin`] takes them out. A page often ends within a
/// word, but a note seldom stands within one.
pub(super) const PAGE_SEAM: char = '\u{2063}';
pub(super) const NOTE_SEAM: char = '\u{2064}';

/// A word that comes once in this many bytes is one of the commonest, such as a conjunction.
/// Set by judgement: about one word in 250.
const BYTES_PER_COMMON_WORD: usize = 1500;

/// How far the end of a rejoined word is looked for. Set by judgement, past the longest words.
const MAX_WORD_BYTES: usize = 60;

/// Print divides a word every few lines. Set by judgement: a text with one hyphen in as many bytes
/// as this, some 300 lines, has had its words rejoined already.
const BYTES_PER_STRAY_HYPHEN: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Solid,
    Hyphenated,
    /// Two words.
    Apart,
}

pub(super) fn is_hyphen(c: char) -> bool {
    HYPHENS.contains(&c) || SOFT_HYPHENS.contains(&c)
}

pub(super) fn is_seam(c: char) -> bool {
    c == PAGE_SEAM || c == NOTE_SEAM
}

pub(super) fn rejoin(text: String) -> String {
    let divisions = division::all(&text);
    if divisions.is_empty() {
        return text;
    }
    let evidence = Evidence::of(&divisions, &text);
    let mut joined = String::with_capacity(text.len());
    let mut copied = 0;
    for division in &divisions {
        joined.push_str(&text[copied.min(division.gap.start)..division.gap.start]);
        copied = division.gap.end;
        match (evidence.spelling(division), division.mark) {
            (Spelling::Apart, Mark::Seam) => joined.push(' '),
            (Spelling::Apart, _) => joined.push_str(&text[division.gap.clone()]),
            (_, Mark::Seam) => {}
            (spelling, _) => {
                if spelling == Spelling::Hyphenated {
                    joined.push(division.hyphen);
                }
                // The line now ends after the word.
                if let Some(rest) = rest_of_word(&text[copied..]) {
                    joined.extend([rest, "\n"]);
                    copied += rest.len() + 1;
                }
            }
        }
    }
    joined + &text[copied..]
}

/// What stands before the next space, unless it may be divided again.
fn rest_of_word(text: &str) -> Option<&str> {
    let (rest, _) = head(text, MAX_WORD_BYTES).split_once([' ', '\n'])?;
    (!rest.contains(|c| is_hyphen(c) || is_seam(c))).then_some(rest)
}

/// What a text shows of how its divided words are spelt.
struct Evidence<'a> {
    vocabulary: Vocabulary,
    /// The count from which a word is one of the commonest.
    common: usize,
    /// How often each word is one part of a division, and so does not stand by itself.
    as_part: HashMap<&'a str, usize>,
    /// Whether its lines break only at the hyphens that words have anyway.
    was_only_wrapped: bool,
    /// Whether a divided pair of whole words, such as `love-⏎sick`, mostly has a hyphen.
    hyphenates_compounds: bool,
}

impl<'a> Evidence<'a> {
    fn of(divisions: &[Division<'a>], text: &str) -> Self {
        let forms = divisions.iter().flat_map(Division::forms);
        let hyphens = divisions
            .iter()
            .map(|each| each.hyphen)
            .filter(|&c| !is_seam(c));
        let mut evidence = Self {
            vocabulary: Vocabulary::of(text, forms, hyphens.collect()),
            common: 2 + text.len() / BYTES_PER_COMMON_WORD,
            as_part: HashMap::default(),
            was_only_wrapped: false,
            hyphenates_compounds: false,
        };
        for part in divisions.iter().flat_map(|each| [each.first, each.second]) {
            *evidence.as_part.entry(part).or_default() += 1;
        }
        let (mut hyphens, mut solid, mut hyphenated, mut compound_balance) = (0, 0, 0, 0);
        for division in divisions.iter().filter(|each| each.mark == Mark::Hyphen) {
            hyphens += 1;
            // Dutch `zilver-⏎en` may be `zilveren` or two words, so it shows nothing.
            if evidence.has_common_word_second(division)
                && evidence.attested(division) == Some(Spelling::Solid)
                && text.len() > BYTES_PER_STRAY_HYPHEN
            {
                continue;
            }
            let is_compound = i32::from(evidence.is_compound(division));
            match evidence.attested(division) {
                Some(Spelling::Solid) => {
                    solid += 1;
                    compound_balance -= is_compound;
                }
                Some(_) => {
                    hyphenated += 1;
                    compound_balance += is_compound;
                }
                None => {}
            }
        }
        let are_stray = solid == 0 && hyphens * BYTES_PER_STRAY_HYPHEN < text.len();
        evidence.was_only_wrapped = hyphenated > solid || are_stray;
        evidence.hyphenates_compounds = compound_balance > 0;
        evidence
    }

    /// How the text spells this word within a line, or else how it spells its ending.
    fn attested(&self, division: &Division) -> Option<Spelling> {
        let count = |form: String| self.vocabulary.count(&form);
        let hyphenated = count(division.hyphenated());
        if count(division.solid()) > hyphenated {
            Some(Spelling::Solid)
        } else if hyphenated > 0 || count(division.ending()) > 1 {
            Some(Spelling::Hyphenated)
        } else {
            None
        }
    }

    /// How often a part of a division stands by itself.
    fn alone(&self, part: &str) -> usize {
        self.vocabulary
            .count(part)
            .saturating_sub(self.as_part[part])
    }

    fn is_compound(&self, division: &Division) -> bool {
        self.alone(division.first) > 0 && self.alone(division.second) > 0
    }

    fn has_common_word_second(&self, division: &Division) -> bool {
        self.alone(division.second) >= self.common
    }

    /// As in `Weizen- und Roggenkleie`.
    fn is_suspended(&self, division: &Division) -> bool {
        let suspends_elsewhere = self.vocabulary.count(&division.suspension()) > 0;
        let is_likely = suspends_elsewhere
            || (self.was_only_wrapped && self.vocabulary.count(&division.ending()) == 0);
        (is_likely && self.has_common_word_second(division))
            || word_lists::contains("hyphen.conjunctions", division.second)
    }

    fn across_seam(&self, seam: &Division) -> Spelling {
        let has_a_word = self.alone(seam.first) + self.alone(seam.second) > 0;
        let is_two = seam.turns_to_capital()
            || self.is_compound(seam)
            || (seam.hyphen == NOTE_SEAM && has_a_word);
        if is_two && self.vocabulary.count(&seam.solid()) == 0 {
            Spelling::Apart
        } else {
            Spelling::Solid
        }
    }

    fn spelling(&self, division: &Division) -> Spelling {
        let is_in_text = |form: String| self.vocabulary.count(&form) > 0;
        let attested = self.attested(division);
        let is_divided = attested == Some(Spelling::Solid) && !self.was_only_wrapped;
        match division.mark {
            Mark::Repeated => Spelling::Hyphenated,
            Mark::Seam => self.across_seam(division),
            _ if is_divided && !division.turns_to_capital() => Spelling::Solid,
            // The hyphen may be a dash at the end of a verse.
            _ if division.turns_to_capital() && is_in_text(division.hyphenated()) => {
                Spelling::Hyphenated
            }
            _ if division.turns_to_capital() || division.is_cut_verse => Spelling::Apart,
            _ if self.is_suspended(division) && !is_in_text(division.hyphenated()) => {
                Spelling::Apart
            }
            Mark::Soft => Spelling::Solid,
            Mark::Hyphen if self.was_only_wrapped || attested.is_some() => Spelling::Hyphenated,
            Mark::Hyphen
                if self.hyphenates_compounds
                    && self.is_compound(division)
                    && division.has_long_parts() =>
            {
                Spelling::Hyphenated
            }
            Mark::Hyphen => Spelling::Solid,
        }
    }
}
