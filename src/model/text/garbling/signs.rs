//! The traces that a wrong encoding leaves in a text.

use std::sync::LazyLock;

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

use super::cure::western;
use crate::model::text::{chars_from, head, is_letter};
use crate::pattern;

/// What the letters of Latin-2, Latin-9, MacRoman and DOS become in Windows' western code page,
/// less all that scribes, printers and editors do put within words: `¶ § · ° ¬ ¦ † • ÷`,
/// superscripts, loose accents, apostrophes and dashes.
const SYMBOLS: &str = "¢£¤¥©®±¼½¾€‚„‡‰™";

/// How far an editor's `‹` may be from its `›`, or `¿` from `?`: about a line.
const BRACKETED_BYTES: usize = 80;

/// Few words have this many accented letters in a row. Set by judgement.
const MIN_HEAP: usize = 4;

/// The characters of the bytes from 0x80 to 0x9F in Windows' western code page.
static WINDOWS_ROW: LazyLock<Vec<char>> = LazyLock::new(|| {
    let bytes: Vec<u8> = (0x80..0xA0).collect();
    let row = western().decode(&bytes);
    row.chars().collect()
});

/// A character outside ASCII, with the text on either side.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    before: &'a str,
    pub character: char,
    after: &'a str,
}

pub(super) fn places(text: &str) -> impl Iterator<Item = Place<'_>> {
    chars_from(text, 0xC2).map(|(at, character)| Place {
        before: &text[..at],
        character,
        after: &text[at + character.len_utf8()..],
    })
}

impl Place<'_> {
    pub fn offset(self) -> usize {
        self.before.len()
    }

    /// Whether no spelling has it.
    #[inline]
    pub fn is_garbled(self) -> bool {
        match self.character {
            '\u{fffd}' => true,
            'Â'..='ô' => !self.after.starts_with(|c: char| c.is_ascii()) && self.is_read_twice(),
            'õ'..='\u{2000}' | '\u{2600}'.. => false,
            // It has been counted with the first byte of its character.
            _ if self.follows_lead() => false,
            '\u{80}'..='\u{9f}' => true,
            '‹' => self.is_unclosed('›'),
            '½' if self.begins_word() => true,
            '¡' => self.is_unclosed('!'),
            '¿' => self.is_unclosed('?'),
            // The frames of DOS.
            '\u{2550}'..='\u{2593}' => self.is_within_word(),
            symbol => self.is_within_word() && SYMBOLS.contains(symbol),
        }
    }

    /// Whether it is garbled, or is what only a few spellings have, such as Irish `hÉireann`.
    pub fn is_suspect(self) -> bool {
        let is_late_capital =
            self.character.is_uppercase() && self.before.ends_with(char::is_lowercase);
        self.is_garbled() || is_late_capital || self.is_lone_foreign_letter()
    }

    /// Whether it is suspect, is anything but a letter within a word, or begins a heap.
    pub fn is_odd(self) -> bool {
        let is_typography = matches!(self.character, '’' | '—' | '…' | '\u{a0}' | '\u{ad}');
        let is_sign = self.is_within_word() && !is_letter(self.character) && !is_typography;
        // These count as letters, but no word has them inside it.
        let is_abbreviation =
            matches!(self.character, 'ƒ' | 'º' | 'ª') && self.after.starts_with(char::is_lowercase);
        is_sign || is_abbreviation || self.is_suspect() || self.begins_heap()
    }

    /// A word of another script that is read as Latin is all accents and symbols.
    fn begins_heap(self) -> bool {
        let is_heaped = |c: &char| !c.is_ascii() && !is_of_another_script(*c);
        let run = [self.character].into_iter().chain(self.after.chars());
        run.take(MIN_HEAP).filter(is_heaped).count() == MIN_HEAP
    }

    fn is_within_word(self) -> bool {
        self.before.ends_with(is_letter) && self.after.starts_with(char::is_lowercase)
    }

    /// Whether more follows than a unit, as in `½uvre` but not `½d.` or `2½lbs`.
    fn begins_word(self) -> bool {
        !self.before.ends_with(char::is_numeric) && pattern!("^[a-z]{3}").is_match(self.after)
    }

    fn is_unclosed(self, closing: char) -> bool {
        self.is_within_word() && !head(self.after, BRACKETED_BYTES).contains(closing)
    }

    /// Whether `Â`, `Ã`, `Ä` or `Å` comes before it.
    fn follows_lead(self) -> bool {
        matches!(self.before.as_bytes(), [.., 0xC3, 0x82..=0x85])
    }

    fn is_lone_foreign_letter(self) -> bool {
        let is_plain = |c: char| c.is_ascii_alphabetic();
        self.before.ends_with(is_plain)
            && self.after.starts_with(is_plain)
            && is_of_another_script(self.character)
    }

    /// Whether a character of UTF-8 begins here, whose bytes were each read as one of Windows'.
    /// Real words give such bytes too: `daß“`, `café…»`, `IRMÃ»`, `Úžas`.
    fn is_read_twice(self) -> bool {
        let Some((meant, rest)) = as_utf8(self.character, self.after) else {
            return false;
        };
        let mut next = rest.chars();
        let following = next.next().and_then(|lead| as_utf8(lead, next.as_str()));
        if following.is_some() {
            return true;
        }
        let trail = &self.after[..self.after.len() - rest.len()];
        let may_end_word = trail.chars().all(may_follow_word);
        match meant {
            // Latin letters and accents, whose first byte is read as a capital.
            '\u{a0}'..='ſ' | 'Ș'..='ȝ' | '\u{300}'..='\u{33f}' => {
                let is_among_capitals = self.before.ends_with(char::is_uppercase)
                    && !(rest.starts_with(char::is_lowercase) && trail != "—");
                !(may_end_word && is_among_capitals)
            }
            'Ḁ'..='ỿ' | 'ﬀ'..='ﬆ' | '\u{feff}' | '\u{fffd}' => !may_end_word,
            // Dashes and quotation marks, which begin `â€`.
            '\u{2000}'..='\u{203f}' => true,
            _ => false,
        }
    }
}

pub(super) fn is_of_another_script(c: char) -> bool {
    // Whole texts are written below Greek, and the table is slow.
    c >= 'Ͱ'
        && !matches!(
            c.script(),
            Script::Latin | Script::Common | Script::Inherited
        )
}

fn may_follow_word(c: char) -> bool {
    c == '\u{a0}' || c.general_category_group() == GeneralCategoryGroup::Punctuation
}

/// The character whose UTF-8 is `lead` and the start of `after`, and what follows it.
fn as_utf8(lead: char, after: &str) -> Option<(char, &str)> {
    let mut bytes = [u8::try_from(lead).ok()?; 4];
    let length = bytes[0].leading_ones() as usize;
    let mut rest = after.chars();
    for byte in bytes.get_mut(1..length).filter(|trail| !trail.is_empty())? {
        let c = rest.next()?;
        *byte = match u8::try_from(c) {
            Ok(byte) => byte,
            Err(_) => 0x80 + WINDOWS_ROW.iter().position(|&own| own == c)? as u8,
        };
    }
    let meant = str::from_utf8(&bytes[..length]).ok()?.chars().next()?;
    Some((meant, rest.as_str()))
}
