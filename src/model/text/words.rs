//! Words as runs of letters, in lower case.

use std::ops::Range;

use super::{is_format, is_letter, plain_letters};

/// The runs of letters in `text`.
pub(crate) fn word_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut at = 0;
    let char_at = |at: usize| text[at..].chars().next().expect("a byte was found here");
    std::iter::from_fn(move || {
        loop {
            match *bytes.get(at)? {
                byte if byte.is_ascii_alphabetic() => break,
                byte if byte.is_ascii() => at += 1,
                _ if is_letter(char_at(at)) => break,
                byte => at += byte.leading_ones() as usize,
            }
        }
        let start = at;
        while let Some(&byte) = bytes.get(at) {
            match byte {
                _ if byte.is_ascii_alphabetic() => at += 1,
                _ if !byte.is_ascii() && (is_letter(char_at(at)) || is_format(char_at(at))) => {
                    at += byte.leading_ones() as usize
                }
                _ => break,
            }
        }
        Some(start..at)
    })
}

/// Replaces `lower` with `word` in lower case, without long s, ligatures or soft hyphens.
pub(crate) fn lower_case(word: &str, lower: &mut String) {
    lower.clear();
    if word.is_ascii() {
        lower.push_str(word);
        lower.make_ascii_lowercase();
        return;
    }
    for c in word.chars().filter(|&c| is_letter(c)) {
        match plain_letters(c) {
            Some(letters) => lower.push_str(letters),
            None => lower.extend(c.to_lowercase().take(1)),
        }
    }
}

/// The bytes of these runs of words, with the punctuation that clings to them. The runs count
/// words from 0, and are in order and apart.
pub(crate) fn bytes_of_runs(
    text: &str,
    runs: impl IntoIterator<Item = Range<usize>>,
) -> Vec<Range<usize>> {
    let is_punctuation = |c: char| !c.is_whitespace() && !c.is_alphanumeric();
    let mut words = word_ranges(text);
    let mut next_word = 0;
    let mut previous_end = 0;
    let mut ranges = Vec::new();
    for run in runs {
        let first = words.nth(run.start - next_word);
        let first = first.expect("the runs are of this text's words");
        let last = words.by_ref().take(run.len() - 1).last();
        next_word = run.end;
        let before = &text[..first.start];
        let after = &text[last.unwrap_or(first).end..];
        let start = previous_end.max(before.trim_end_matches(is_punctuation).len());
        previous_end = text.len() - after.trim_start_matches(is_punctuation).len();
        ranges.push(start..previous_end);
    }
    ranges
}
