//! Letters, accents and Unicode's normal form.

use std::borrow::Cow;

use unicode_normalization::char::{canonical_combining_class, decompose_canonical};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::chars_from;

/// Letters and marks: the Unicode categories L and M.
#[inline]
pub(crate) fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphabetic()
    } else if ('À'..='ʯ').contains(&c) {
        c != '×' && c != '÷'
    } else if ('\u{2000}'..='\u{206f}').contains(&c) {
        // Dashes and quotation marks.
        false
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
    let mut base = None;
    let mut only_marks_follow = true;
    decompose_canonical(c, |part| match base {
        None => base = Some(part),
        Some(_) => only_marks_follow &= is_mark(part),
    });
    match base {
        Some(base) if only_marks_follow => base,
        // A Hangul syllable decomposes into letters, not into a letter and its accents.
        _ => c,
    }
}

/// Whether normalisation neither changes a character nor joins it to the one before.
fn is_stable(c: char) -> bool {
    // Quotation marks, dashes and Cyrillic are common, and the tables are slow.
    matches!(c, ..'\u{300}' | 'Ѐ'..='ҁ' | '\u{2010}'..='\u{2027}')
        || (canonical_combining_class(c) == 0 && is_nfc_quick([c].into_iter()) == IsNormalized::Yes)
}

/// `text` in Unicode's composed form. Only the stretches that need it go through the normaliser.
pub(crate) fn nfc(text: &str) -> Cow<'_, str> {
    let mut composed = String::new();
    let mut copied = 0;
    let mut examined = 0;
    // 0xCC is the lead byte of U+0300.
    for (at, c) in chars_from(text, 0xCC) {
        if at < examined || is_stable(c) {
            continue;
        }
        let start = text[..at]
            .char_indices()
            .next_back()
            .map_or(0, |(start, _)| start);
        examined = text[at..]
            .find(is_stable)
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
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.chars()
        .filter(|&c| !is_mark(c))
        .map(base_letter)
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
