//! Unicode and word handling that every stage shares.

mod decode;
mod encoding;
pub(crate) mod garbling;
mod letters;
mod scan;
pub(crate) mod shingles;
mod wording;
pub(crate) mod words;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use sha2::{Digest, Sha256};

pub use decode::{decode, decode_stream};
pub use encoding::{Encoding, encoding_named};
pub(crate) use letters::{base_letter, fold, is_format, is_letter, is_mark, nfc, plain_letters};
pub(crate) use scan::{chars_from, packed, pieces, run_edges};
pub(crate) use wording::{counted, did_you_mean, excerpt, listed, some_of, thousands};

pub(crate) fn with_unix_line_ends(source: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', source.as_bytes()).is_none() {
        return source.into();
    }
    let mut lines = String::with_capacity(source.len());
    let mut copied = 0;
    for at in memchr::memchr_iter(b'\r', source.as_bytes()) {
        lines.push_str(&source[copied..at]);
        copied = at + 1;
        // Some copies end their lines in CR CR LF.
        if !source[copied..].starts_with('\n') && !source[copied..].starts_with("\r\n") {
            lines.push('\n');
        }
    }
    (lines + &source[copied..]).into()
}

/// `text` on one line, with single spaces.
pub(crate) fn collapse(text: &str) -> String {
    let mut collapsed = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !collapsed.is_empty() {
            collapsed.push(' ');
        }
        collapsed.push_str(word);
    }
    collapsed
}

/// The opening of `text`, at most `bytes` long.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The ranges in order, with those that overlap or touch made one.
pub(crate) fn merged(ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = ranges.into_iter().collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    ranges
}

/// `text` with a line break in place of each of these ranges, which are in order.
pub(crate) fn without(text: String, omitted: &[Range<usize>]) -> String {
    if omitted.is_empty() {
        return text;
    }
    let mut kept = String::with_capacity(text.len());
    let mut copied = 0;
    for range in omitted {
        // Nothing lies between ranges that overlap.
        if let Some(between) = text.get(copied..range.start) {
            kept.push_str(between);
        }
        kept.push('\n');
        copied = range.end;
    }
    if let Some(rest) = text.get(copied..) {
        kept.push_str(rest);
    }
    kept
}

/// The number of white-space-separated tokens.
pub fn count_words(text: &str) -> u64 {
    let exotic_space = chars_from(text, 0xC2).any(|(_, c)| c.is_whitespace());
    if exotic_space {
        return text.split_whitespace().count() as u64;
    }
    let space = |b: u8| b == b' ' || (9..=13).contains(&b);
    let bytes = text.as_bytes();
    let starts = bytes
        .iter()
        .zip(bytes.iter().skip(1))
        .filter(|&(&a, &b)| space(a) & !space(b))
        .count();
    starts as u64 + u64::from(bytes.first().is_some_and(|&b| !space(b)))
}

/// The line, counted from 1, on which a byte offset lies.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// SHA-256 in hexadecimal.
pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Orders names as people do: `page2` before `page10`.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    runs(a).cmp(runs(b))
}

/// The runs of digits and of other bytes, each after its value. Words sort after all numbers.
fn runs(name: &str) -> impl Iterator<Item = (u128, &[u8])> {
    let value = |run| str::from_utf8(run).ok()?.parse().ok();
    name.as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(move |run| (value(run).unwrap_or(u128::MAX), run))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn the_quick_paths_agree_with_the_plain_ones(
            text in "[a-e \n\u{a0}\u{b}éẽ\u{301}\u{303}\u{323}\u{212b}\
                     \u{1100}\u{1161}\u{11a8}\u{b47}\u{b3e}я字𝔞]{0,70}"
        ) {
            prop_assert_eq!(nfc(&text), text.nfc().collect::<String>());
            prop_assert_eq!(count_words(&text), text.split_whitespace().count() as u64);
        }
    }

    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["p10", "p2", "p1b", "10.XX", "9.XIX"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["9.XIX", "10.XX", "p1b", "p2", "p10"]);
    }
}
