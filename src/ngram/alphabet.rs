//! Characters to the symbols that are counted.

use std::borrow::Cow;

use rayon::prelude::*;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::Method;
use crate::model::text::{chars_from, is_format, is_letter, nfc, plain_letters};
use crate::{Progress, Result};

/// The symbol between words.
pub(super) const BOUNDARY: u32 = 0;
const DELETED: u32 = u32::MAX;
/// Written out as its letters.
const LIGATURE: u32 = u32::MAX - 1;

/// Text is read this many bytes at a time, so that its symbols and keys stay in the nearest cache.
const BLOCK_BYTES: usize = 2048;

/// Reading asks whether to go on after this many blocks, which take some milliseconds.
const BLOCKS_BETWEEN_CHECKS: usize = 256;

/// The symbols of a set of texts, numbered in the order of their code points.
#[derive(Clone)]
pub(super) struct Alphabet {
    /// The symbol for each code point.
    symbols: Vec<u32>,
    /// The character for each symbol.
    pub letters: Vec<char>,
    /// Whether a run of boundaries is one boundary.
    collapses: bool,
}

impl Alphabet {
    pub fn of(texts: &[&str], method: Method) -> Self {
        let present = code_points(texts);
        let mut symbols = vec![DELETED; present.len()];
        let mut letters = vec![' '];
        for c in ('\0'..=char::MAX).take_while(|&c| (c as usize) < present.len()) {
            if !present[c as usize] {
                continue;
            }
            symbols[c as usize] = match method.special_role(c) {
                Some(role) => role,
                None => {
                    letters.push(c);
                    letters.len() as u32 - 1
                }
            };
        }
        Self {
            symbols,
            letters,
            collapses: method != Method::Reference,
        }
    }

    /// Adds a last symbol, which stands for the letters of later texts that these do not have.
    pub fn add_unknown(&mut self) {
        self.letters.push(char::MAX);
    }

    /// Reads the same characters, but as the symbols of an alphabet that has an unknown one.
    pub fn numbered_as(mut self, trained: &Self) -> Self {
        let unknown = trained.letters.len() - 1;
        for letter in &self.letters[1..] {
            let symbol = trained.letters.binary_search(letter).unwrap_or(unknown);
            self.symbols[*letter as usize] = symbol as u32;
        }
        self.letters.clone_from(&trained.letters);
        self
    }

    /// How many bits a symbol takes.
    pub fn bits(&self) -> u32 {
        self.letters.len().next_power_of_two().trailing_zeros()
    }

    /// The symbol of a character, unless it is deleted. For the reference method only.
    pub fn symbol(&self, c: char) -> Option<u32> {
        Some(self.symbols[c as usize]).filter(|&symbol| symbol != DELETED)
    }

    /// Hands over the symbols of `text` a block at a time.
    pub fn read(
        &self,
        text: &str,
        progress: &dyn Progress,
        mut receive: impl FnMut(&[u32]),
    ) -> Result<()> {
        // A ligature at its end can take a block past its bytes; a power of two spares a check.
        let mut block = [BOUNDARY; 2 * BLOCK_BYTES];
        let ascii: &[u32; 128] = self.symbols.first_chunk().expect("the table covers ASCII");
        // What is dropped if it comes next: a boundary after a boundary, or else a deleted symbol.
        let after_boundary = if self.collapses { BOUNDARY } else { DELETED };
        let mut dropped = after_boundary;
        let bytes = text.as_bytes();
        let mut at = 0;
        let mut blocks = 0usize;
        while at < bytes.len() {
            if blocks.is_multiple_of(BLOCKS_BETWEEN_CHECKS) {
                progress.go_on()?;
            }
            blocks += 1;
            let end = bytes.len().min(at + BLOCK_BYTES);
            let mut filled = 0;
            while at < end {
                let symbol = if let Some(&symbol) = ascii.get(bytes[at] as usize) {
                    at += 1;
                    symbol
                } else {
                    let c = text[at..].chars().next().expect("the text goes on");
                    at += c.len_utf8();
                    match self.symbols[c as usize] {
                        DELETED => continue,
                        LIGATURE => {
                            for letter in plain_letters(c).expect("it is a ligature").bytes() {
                                block[filled] = ascii[letter as usize];
                                filled += 1;
                            }
                            dropped = DELETED;
                            continue;
                        }
                        symbol => symbol,
                    }
                };
                // Written whether or not it is kept: the ends of words cannot be predicted.
                block[filled % (2 * BLOCK_BYTES)] = symbol;
                filled += usize::from(symbol != dropped);
                dropped =
                    std::hint::select_unpredictable(symbol == BOUNDARY, after_boundary, DELETED);
            }
            receive(&block[..filled]);
        }
        if self.collapses && dropped != BOUNDARY {
            receive(&[BOUNDARY]);
        }
        Ok(())
    }
}

/// For each code point up to the highest, whether the texts have it. All of ASCII is taken as read.
fn code_points(texts: &[&str]) -> Vec<bool> {
    let ascii = || vec![true; 128];
    let add_text = |mut present: Vec<bool>, text: &&str| {
        for (_, c) in chars_from(text, 0x80) {
            if present.len() <= c as usize {
                present.resize(c as usize + 1, false);
            }
            present[c as usize] = true;
        }
        present
    };
    let merge = |mut present: Vec<bool>, more: Vec<bool>| {
        present.resize(present.len().max(more.len()), false);
        for (present, more) in present.iter_mut().zip(more) {
            *present |= more;
        }
        present
    };
    texts.par_iter().fold(ascii, add_text).reduce(ascii, merge)
}

impl Method {
    /// The symbols that this method counts in a text, with a space for each boundary.
    /// Another tool that is given these can be compared with dair.
    pub fn symbols(self, text: &str) -> String {
        let text = self.compose(text);
        let alphabet = Alphabet::of(&[&text], self);
        let mut letters = String::new();
        let spell = |block: &[u32]| {
            letters.extend(
                block
                    .iter()
                    .map(|&symbol| alphabet.letters[symbol as usize]),
            )
        };
        let read = alphabet.read(&text, &(), spell);
        read.expect("nothing cancels it");
        letters
    }

    /// The authors' scripts take a text as it is; the other methods compose it (NFC).
    fn compose(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Reference => text.into(),
            Self::Interpolated | Self::KneserNey => nfc(text),
        }
    }

    pub(super) fn compose_all<'a>(self, texts: &[&'a str]) -> Vec<Cow<'a, str>> {
        texts.par_iter().map(|text| self.compose(text)).collect()
    }

    /// What becomes of a character that is not a symbol of its own.
    fn special_role(self, c: char) -> Option<u32> {
        match self {
            Self::Reference => role_in_scripts(c),
            Self::Interpolated | Self::KneserNey => role(c),
        }
    }
}

/// The opening of a composed text that has so many symbols, or all of it; and how many it has.
pub(crate) fn opening(text: &str, wanted: usize) -> (&str, usize) {
    let mut symbols = 0;
    let mut is_in_word = false;
    for (at, c) in text.char_indices() {
        if symbols >= wanted {
            return (&text[..at], symbols);
        }
        let letters = if c.is_ascii() {
            usize::from(c.is_ascii_alphabetic() | (c == '&'))
        } else {
            match role(c) {
                Some(BOUNDARY) => 0,
                Some(DELETED) => continue,
                _ => plain_letters(c).map_or(1, str::len),
            }
        };
        // A word's first letter brings the boundary that will end the word.
        symbols += letters + usize::from((letters > 0) & !is_in_word);
        is_in_word = letters > 0;
    }
    (text, symbols)
}

fn role(c: char) -> Option<u32> {
    match c {
        _ if plain_letters(c).is_some() => Some(LIGATURE),
        _ if is_letter(c) => None,
        // These are words.
        '&' | '⁊' => None,
        _ if is_format(c) => Some(DELETED),
        _ => Some(BOUNDARY),
    }
}

fn role_in_scripts(c: char) -> Option<u32> {
    match c {
        '\r' | '\n' => Some(DELETED),
        _ if c == '#' || c.is_whitespace() => Some(BOUNDARY),
        _ if is_perl_word_character(c) => None,
        _ => Some(DELETED),
    }
}

fn is_perl_word_character(c: char) -> bool {
    use GeneralCategory::{ConnectorPunctuation, DecimalNumber};
    let is_zero_width_joiner = matches!(c, '\u{200c}' | '\u{200d}');
    is_zero_width_joiner
        || is_letter(c)
        || c.is_alphabetic()
        || matches!(c.general_category(), DecimalNumber | ConnectorPunctuation)
}
