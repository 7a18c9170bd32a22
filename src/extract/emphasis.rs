//! Signs that are typed on both sides of a word, for its type: `=bold=`, `~spaced~`.
//!
//! The same signs are tildes, hyphens and arithmetic elsewhere, so the text's habit decides.

use crate::model::text::is_letter;

/// The longest passage that a pair of signs is taken to enclose. Set by judgement: a paragraph.
const MAX_SPAN_BYTES: usize = 1000;

/// The offsets at which an ASCII sign marks emphasis, in order.
pub(super) fn marks(text: &str, sign: u8) -> Vec<usize> {
    let places: Vec<Place> = memchr::memchr_iter(sign, text.as_bytes())
        .map(|at| Place::of(at, text))
        .collect();
    let mut around_words = Vec::new();
    let mut within_words = Vec::new();
    let mut rest = &places[..];
    while let [open, close, after @ ..] = rest {
        if !open.pairs_with(close, text) {
            rest = &rest[1..];
            continue;
        }
        if open.is_after_word || close.is_before_word {
            within_words.extend([open.at, close.at]);
        } else {
            around_words.extend([open.at, close.at]);
        }
        rest = after;
    }
    let beside_words = places
        .iter()
        .filter(|place| place.is_after_word || place.is_before_word);
    if around_words.len() * 2 <= beside_words.count() {
        // Two tildes may by chance open one word and close another.
        return if sign == b'~' {
            Vec::new()
        } else {
            around_words
        };
    }
    // Where the sign is the text's markup, one whose fellow is missing is so too.
    let at_one_edge = places
        .iter()
        .filter(|place| place.is_after_word != place.is_before_word);
    let mut marks = [
        around_words,
        within_words,
        at_one_edge.map(|place| place.at).collect(),
    ]
    .concat();
    marks.sort_unstable();
    marks.dedup();
    marks
}

struct Place {
    at: usize,
    is_after_word: bool,
    is_before_word: bool,
}

impl Place {
    fn of(at: usize, text: &str) -> Self {
        Self {
            at,
            is_after_word: text[..at].ends_with(is_letter),
            is_before_word: text[at + 1..].starts_with(is_letter),
        }
    }

    fn pairs_with(&self, close: &Self, text: &str) -> bool {
        let enclosed = &text[self.at + 1..close.at];
        enclosed.len() <= MAX_SPAN_BYTES
            && enclosed.trim().len() == enclosed.len()
            && !(self.is_after_word && close.is_before_word)
            && enclosed.contains(is_letter)
            && !enclosed.contains("\n\n")
    }
}
