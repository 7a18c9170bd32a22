//! Unicode and word handling that every stage shares.

mod decode;
pub(crate) mod shingles;

use std::borrow::Cow;
use std::cmp::Ordering;

use sha2::{Digest, Sha256};
use unicode_normalization::char::{canonical_combining_class, decompose_canonical};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

pub use decode::{Encoding, decode, decode_stream, encoding_named, read_to_string};

/// Letters and marks: the Unicode categories L and M.
#[inline]
pub(crate) fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphabetic()
    } else if ('À'..='ʯ').contains(&c) {
        c != '×' && c != '÷'
    } else {
        matches!(c.general_category_group(), GeneralCategoryGroup::Letter | GeneralCategoryGroup::Mark)
    }
}

pub(crate) fn is_mark(c: char) -> bool {
    c >= '\u{300}' && c.general_category_group() == GeneralCategoryGroup::Mark
}

/// Invisible characters such as the soft hyphen and the byte order mark.
pub(crate) fn is_format(c: char) -> bool {
    !c.is_ascii() && c.general_category() == GeneralCategory::Format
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

/// The characters of `text` from the lead byte `least` up, with their offsets.
/// Latin text is nearly all ASCII, which this passes over a word of memory at a time.
pub(crate) fn chars_from(text: &str, least: u8) -> impl Iterator<Item = (usize, char)> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            while let Some(block) = bytes[at..].first_chunk::<16>() {
                let high = u128::from_le_bytes(*block) & u128::from_le_bytes([0x80; 16]);
                at += high.trailing_zeros() as usize / 8;
                if high != 0 {
                    break;
                }
            }
            let lead = *bytes.get(at)?;
            let start = at;
            at += (lead.leading_ones() as usize).max(1);
            if lead >= least {
                return text[start..].chars().next().map(|c| (start, c));
            }
        }
    })
}

/// `text` in Unicode's composed form. Only the stretches that need it go through the normaliser.
pub(crate) fn nfc(text: &str) -> Cow<'_, str> {
    let stable = |c: char| {
        c < '\u{300}' || (canonical_combining_class(c) == 0 && is_nfc_quick([c].into_iter()) == IsNormalized::Yes)
    };
    let mut composed = String::new();
    let (mut copied, mut examined) = (0, 0);
    // 0xCC is the lead byte of U+0300.
    for (at, c) in chars_from(text, 0xCC) {
        if at < examined || stable(c) {
            continue;
        }
        let start = text[..at].char_indices().next_back().map_or(0, |(start, _)| start);
        examined = text[at..].find(stable).map_or(text.len(), |length| at + length);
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
    text.chars().filter(|&c| !is_mark(c)).map(base_letter).flat_map(char::to_lowercase).collect()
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
pub(crate) fn excerpt(text: &str, bytes: usize) -> String {
    let opening = head(text.trim(), bytes);
    collapse(opening) + if opening.len() < text.trim().len() { "…" } else { "" }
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
    let starts = bytes.iter().zip(bytes.iter().skip(1)).filter(|&(&a, &b)| space(a) & !space(b)).count();
    starts as u64 + u64::from(bytes.first().is_some_and(|&b| !space(b)))
}

/// The line, counted from 1, on which a byte offset lies.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// SHA-256 in hexadecimal.
pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `1250000` as `1,250,000`.
pub fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 text`, `1,200 texts`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number as u64), if number == 1 { "" } else { "s" })
}

/// Orders names as people do: `page2` before `page10`.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (Option<u128>, &[u8])> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| (str::from_utf8(run).ok().and_then(|digits| digits.parse().ok()), run))
    }
    runs(a).cmp(runs(b))
}

/// `; did you mean …?` if one of `known` is close to `word`, otherwise nothing.
pub(crate) fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&fold(word), &fold(name)), name));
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
    fn numbers_in_names_sort_by_value() {
        let mut names = ["p10", "p2", "p1b", "10.XX", "9.XIX"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["9.XIX", "10.XX", "p1b", "p2", "p10"]);
    }
}
