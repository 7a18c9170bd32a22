//! Unicode and word handling that every stage shares.

mod decode;
pub(crate) mod shingles;
pub(crate) mod words;

use std::borrow::Cow;
use std::cmp::Ordering;

use sha2::{Digest, Sha256};
use unicode_normalization::char::{canonical_combining_class, decompose_canonical};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

pub use decode::{Encoding, decode, decode_stream, encoding_named};

/// Letters and marks: the Unicode categories L and M.
#[inline]
pub(crate) fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphabetic()
    } else if ('À'..='ʯ').contains(&c) {
        c != '×' && c != '÷'
    } else if matches!(c, 'Σ'..='ϵ' | 'Ѐ'..='ҁ' | '一'..='鿿') {
        // Whole texts are written in these, and the table is slow.
        true
    } else {
        matches!(
            c.general_category_group(),
            GeneralCategoryGroup::Letter | GeneralCategoryGroup::Mark
        )
    }
}

pub(crate) fn is_mark(c: char) -> bool {
    c >= '\u{300}' && c.general_category_group() == GeneralCategoryGroup::Mark
}

/// Invisible characters such as the soft hyphen and the byte order mark.
pub(crate) fn is_format(c: char) -> bool {
    (c == '\u{ad}' || c >= '\u{600}') && c.general_category() == GeneralCategory::Format
}

/// The letters behind long s and the Latin ligatures, which record typography, not spelling.
pub(crate) fn plain_letters(c: char) -> Option<&'static str> {
    Some(match c {
        'ſ' => "s",
        'ﬀ' => "ff",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        'ﬃ' => "ffi",
        'ﬄ' => "ffl",
        'ﬅ' | 'ﬆ' => "st",
        _ => return None,
    })
}

/// The letter under its accents.
pub(crate) fn base_letter(c: char) -> char {
    let (mut base, mut only_marks_follow) = (None, true);
    decompose_canonical(c, |part| match base {
        None => base = Some(part),
        Some(_) => only_marks_follow &= is_mark(part),
    });
    // A Hangul syllable decomposes into letters, not into a letter and its accents.
    base.filter(|_| only_marks_follow).unwrap_or(c)
}

/// The characters of `text` whose first byte is `least` or above, with their offsets.
/// They are rare in Latin text, which this passes over a block at a time.
pub(crate) fn chars_from(text: &str, least: u8) -> impl Iterator<Item = (usize, char)> {
    let (mut blocks, mut start, mut found) =
        (text.as_bytes().chunks(64).zip((0..).step_by(64)), 0, 0u64);
    std::iter::from_fn(move || {
        while found == 0 {
            let block;
            (block, start) = blocks.next()?;
            found = byte_mask(block, |byte| byte >= least.max(0xC0));
        }
        let at = start + found.trailing_zeros() as usize;
        found &= found - 1;
        text[at..].chars().next().map(|c| (at, c))
    })
}

/// A bit for each of up to 64 bytes that passes a test, in a form that compiles to vector code.
#[inline(always)]
pub(crate) fn byte_mask(block: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    let Some(block) = block.first_chunk::<64>() else {
        return block
            .iter()
            .rev()
            .fold(0, |mask, &byte| mask << 1 | u64::from(test(byte)));
    };
    let passed: [u8; 64] = std::array::from_fn(|at| u8::from(test(block[at])));
    // The multiplication gathers the lowest bit of each byte in the highest byte.
    let eight =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    passed
        .as_chunks()
        .0
        .iter()
        .rev()
        .fold(0, |mask, bytes| mask << 8 | eight(bytes))
}

/// Appends the offsets at which runs of bytes that pass a test begin and end, in turn.
#[inline(always)]
pub(crate) fn run_edges(bytes: &[u8], test: impl Fn(u8) -> bool + Copy, edges: &mut Vec<usize>) {
    let mut inside = 0;
    for (block, start) in bytes.chunks(64).zip((0..).step_by(64)) {
        let mask = byte_mask(block, test);
        let mut changes = mask ^ (mask << 1 | inside);
        inside = mask >> 63;
        edges.extend((0..changes.count_ones()).map(|_| {
            let at = start + changes.trailing_zeros() as usize;
            changes &= changes.wrapping_sub(1);
            at
        }));
    }
    edges.extend((inside == 1).then_some(bytes.len()));
}

/// `text` in pieces of about `size` bytes, each but the first beginning with white space.
pub(crate) fn pieces(mut text: &str, size: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let further = text
            .as_bytes()
            .get(size..)
            .and_then(|further| further.iter().position(u8::is_ascii_whitespace));
        let piece;
        (piece, text) = text.split_at(further.map_or(text.len(), |at| size + at));
        (!piece.is_empty()).then_some(piece)
    })
}

/// A run of up to 16 bytes as one number, unless it lies too near the end to be loaded so.
#[inline(always)]
pub(crate) fn packed(bytes: &[u8], start: usize, end: usize) -> Option<u128> {
    const MASKS: [u128; 17] = {
        let (mut masks, mut length) = ([0; 17], 1);
        while length <= 16 {
            masks[length] = u128::MAX >> (128 - 8 * length);
            length += 1;
        }
        masks
    };
    Some(u128::from_le_bytes(*bytes.get(start..)?.first_chunk()?) & MASKS.get(end - start)?)
}

pub(crate) fn with_unix_line_ends(source: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', source.as_bytes()).is_none() {
        return source.into();
    }
    let (mut lines, mut copied) = (String::with_capacity(source.len()), 0);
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

/// `text` in Unicode's composed form. Only the stretches that need it go through the normaliser.
pub(crate) fn nfc(text: &str) -> Cow<'_, str> {
    let stable = |c: char| {
        c < '\u{300}'
            || (canonical_combining_class(c) == 0
                && is_nfc_quick([c].into_iter()) == IsNormalized::Yes)
    };
    let mut composed = String::new();
    let (mut copied, mut examined) = (0, 0);
    // 0xCC is the lead byte of U+0300.
    for (at, c) in chars_from(text, 0xCC) {
        if at < examined || stable(c) {
            continue;
        }
        let start = text[..at]
            .char_indices()
            .next_back()
            .map_or(0, |(start, _)| start);
        examined = text[at..]
            .find(stable)
            .map_or(text.len(), |length| at + length);
        let stretch = &text[start..examined];
        if !stretch.nfc().eq(stretch.chars()) {
            composed.reserve(text.len().saturating_sub(composed.len()));
            composed.push_str(&text[copied..start]);
            composed.extend(stretch.nfc());
            copied = examined;
        }
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    composed.push_str(&text[copied..]);
    Cow::Owned(composed)
}

/// Lower case without accents, for matching names and labels however they were typed.
pub(crate) fn fold(text: &str) -> String {
    text.chars()
        .filter(|&c| !is_mark(c))
        .map(base_letter)
        .flat_map(char::to_lowercase)
        .collect()
}

/// `text` on one line, with single spaces.
pub(crate) fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The opening of `text`, at most `bytes` long.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The opening words of `text` on one line, for quoting in a message.
pub fn excerpt(text: &str, bytes: usize) -> String {
    let opening = head(text.trim(), bytes);
    collapse(opening)
        + if opening.len() < text.trim().len() {
            "…"
        } else {
            ""
        }
}

/// `text` with a line break in place of each of these ranges, which are in order.
pub(crate) fn without(text: String, omitted: &[std::ops::Range<usize>]) -> String {
    if omitted.is_empty() {
        return text;
    }
    let (mut kept, mut copied) = (String::with_capacity(text.len()), 0);
    for range in omitted {
        kept.extend([text.get(copied..range.start).unwrap_or_default(), "\n"]);
        copied = range.end;
    }
    kept + text.get(copied..).unwrap_or_default()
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

/// `1250000` as `1,250,000`.
pub fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 text`, `1,200 texts`.
pub fn counted(number: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        thousands(number as u64),
        if number == 1 { "" } else { "s" }
    )
}

/// Orders names as people do: `page2` before `page10`.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (u128, &[u8])> {
        let runs = name
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| {
            (
                str::from_utf8(run)
                    .ok()
                    .and_then(|digits| digits.parse().ok())
                    .unwrap_or(u128::MAX),
                run,
            )
        })
    }
    runs(a).cmp(runs(b))
}

/// `; did you mean …?` if one of `known` is close to `word`, otherwise nothing.
pub(crate) fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored = known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&fold(word), &fold(name)), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, name)) if likeness > 0.84 => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn the_quick_paths_agree_with_the_plain_ones(
            text in "[a-e \n\u{a0}\u{b}éẽ\u{301}\u{303}\u{323}\u{212b}\u{1100}\u{1161}\u{11a8}\u{b47}\u{b3e}я字𝔞]{0,70}"
        ) {
            prop_assert_eq!(nfc(&text), text.nfc().collect::<String>());
            prop_assert_eq!(count_words(&text), text.split_whitespace().count() as u64);
        }
    }

    #[test]
    fn the_shortcuts_past_the_unicode_tables_agree_with_them() {
        for c in '\0'..='\u{ffff}' {
            let is_in_table = matches!(
                c.general_category_group(),
                GeneralCategoryGroup::Letter | GeneralCategoryGroup::Mark
            );
            assert_eq!(
                (is_letter(c), is_format(c)),
                (is_in_table, c.general_category() == GeneralCategory::Format),
                "{c:?}"
            );
        }
    }

    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["p10", "p2", "p1b", "10.XX", "9.XIX"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["9.XIX", "10.XX", "p1b", "p2", "p10"]);
    }
}
