//! Sentences and tokens as Dereza, Fransen and McCrae (2023) cut them.

use std::ops::Range;

use crate::model::text::is_letter;

/// The signs for "and", which are tokens by themselves.
pub(super) fn is_word_sign(c: char) -> bool {
    c == '&' || c == '⁊'
}

fn is_in_word(c: char) -> bool {
    is_letter(c) || c.is_ascii_digit()
}

/// Runs of letters and digits, with any hyphens and apostrophes inside them; also `&` and `⁊`.
pub(crate) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (skipped, first) = text[end..]
            .char_indices()
            .find(|&(_, c)| is_in_word(c) || is_word_sign(c))?;
        let start = end + skipped;
        end = start + first.len_utf8();
        if !is_word_sign(first) {
            end = end_of_word(text, end);
        }
        Some(start..end)
    })
}

/// Where the word ends that has reached the offset `end`.
#[inline]
fn end_of_word(text: &str, mut end: usize) -> usize {
    loop {
        let Some(length) = text[end..].find(|c| !is_in_word(c)) else {
            return text.len();
        };
        end += length;
        match text[end..].strip_prefix(['-', '\'', '’']) {
            Some(rest) if rest.starts_with(is_in_word) => end = text.len() - rest.len(),
            _ => return end,
        }
    }
}

/// The tokens of `text`, in their own case.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    spans(text).map(|span| &text[span])
}

/// `text` as one sentence to a line, without punctuation. A sentence ends at `.`, `!`, `?`, `…`
/// or an empty line; in a text without those marks, at every line. Case is kept, since rules may
/// still need it.
pub fn cut(text: &str) -> String {
    const STOPS: [char; 7] = ['.', '!', '?', '…', '。', '！', '？'];
    let line_breaks_to_end = if text.contains(STOPS) { 2 } else { 1 };
    let mut lines = String::with_capacity(text.len());
    let mut end = 0;
    for span in spans(text) {
        if end > 0 {
            let gap = &text[end..span.start];
            let ends_sentence = gap != " "
                && (gap.contains(STOPS) || gap.matches('\n').count() >= line_breaks_to_end);
            lines.push(if ends_sentence { '\n' } else { ' ' });
        }
        end = span.end;
        lines.push_str(&text[span]);
    }
    lines + "\n"
}
