//! Characters to the symbols that are counted.

use rayon::prelude::*;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::Method;
use crate::model::text::{chars_from, is_format, is_letter, plain_letters};

/// The symbol between words.
pub(super) const BOUNDARY: u32 = 0;
const DELETED: u32 = u32::MAX;
const LIGATURE: u32 = u32::MAX - 1;

/// The symbols of a set of texts, numbered in the order of their code points.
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
        let mark = |mut seen: Vec<bool>, c: usize| {
            if seen.len() <= c {
                seen.resize(c + 1, false);
            }
            seen[c] = true;
            seen
        };
        let ascii = || vec![true; 128];
        let seen = texts
            .par_iter()
            .fold(ascii, |seen, text| {
                chars_from(text, 0x80)
                    .map(|(_, c)| c as usize)
                    .fold(seen, mark)
            })
            .reduce(ascii, |seen, other| {
                (0..other.len()).filter(|&c| other[c]).fold(seen, mark)
            });

        let reference = method == Method::Reference;
        let mut letters = vec![' '];
        let symbol_of = |(code, seen): (usize, bool)| {
            let Some(c) = char::from_u32(code as u32).filter(|_| seen) else {
                return DELETED;
            };
            let special = if reference {
                reference_role(c)
            } else {
                proper_role(c)
            };
            special.unwrap_or_else(|| {
                letters.push(c);
                letters.len() as u32 - 1
            })
        };
        let symbols = seen.into_iter().enumerate().map(symbol_of).collect();
        Self {
            symbols,
            letters,
            collapses: !reference,
        }
    }

    pub fn bits(&self) -> u32 {
        self.letters.len().next_power_of_two().trailing_zeros()
    }

    /// The symbol of a character, unless it is deleted. For the reference method only.
    pub fn symbol(&self, c: char) -> Option<u32> {
        Some(self.symbols[c as usize]).filter(|&symbol| symbol != DELETED)
    }

    /// Hands over the symbols of `text` a few thousand at a time, so that they stay in cache.
    pub fn read(&self, text: &str, mut receive: impl FnMut(&[u32])) {
        const BLOCK: usize = 2048;
        let mut block = [BOUNDARY; 2 * BLOCK];
        let ascii: &[u32; 128] = self.symbols.first_chunk().expect("the table covers ASCII");
        // The symbol that is dropped if it comes next: a boundary after a boundary, or a deleted one.
        let after_boundary = if self.collapses { BOUNDARY } else { DELETED };
        let mut dropped = after_boundary;
        let (bytes, mut at) = (text.as_bytes(), 0);
        while at < bytes.len() {
            let (end, mut filled) = (bytes.len().min(at + BLOCK), 0);
            while at < end {
                let symbol = if let Some(&symbol) = ascii.get(bytes[at] as usize) {
                    at += 1;
                    symbol
                } else {
                    let c = text[at..].chars().next().unwrap_or_default();
                    at += c.len_utf8();
                    match self.symbols[c as usize] {
                        DELETED => continue,
                        LIGATURE => {
                            for letter in plain_letters(c).unwrap_or_default().bytes() {
                                block[filled] = ascii[letter as usize];
                                filled += 1;
                            }
                            dropped = DELETED;
                            continue;
                        }
                        symbol => symbol,
                    }
                };
                block[filled % (2 * BLOCK)] = symbol;
                filled += usize::from(symbol != dropped);
                dropped =
                    std::hint::select_unpredictable(symbol == BOUNDARY, after_boundary, DELETED);
            }
            receive(&block[..filled]);
        }
        if self.collapses && dropped != BOUNDARY {
            receive(&[BOUNDARY]);
        }
    }
}

/// What becomes of a character that is not a symbol of its own.
fn proper_role(c: char) -> Option<u32> {
    match c {
        _ if plain_letters(c).is_some() => Some(LIGATURE),
        _ if is_letter(c) => None,
        '&' | '⁊' => None,
        _ if is_format(c) => Some(DELETED),
        _ => Some(BOUNDARY),
    }
}

fn reference_role(c: char) -> Option<u32> {
    use GeneralCategory::{ConnectorPunctuation, DecimalNumber};
    match c {
        '\r' | '\n' => Some(DELETED),
        _ if c == '#' || c.is_whitespace() => Some(BOUNDARY),
        // The scripts keep Perl's word characters, among which are the zero-width joiners.
        '\u{200c}' | '\u{200d}' => None,
        _ if is_letter(c)
            || c.is_alphabetic()
            || matches!(c.general_category(), DecimalNumber | ConnectorPunctuation) =>
        {
            None
        }
        _ => Some(DELETED),
    }
}
