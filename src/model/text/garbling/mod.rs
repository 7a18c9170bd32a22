//! Finds text that was read in a wrong encoding, by dair or before it came, and the cure.
//! Nothing here changes how a file is read.

mod cure;
mod signs;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use self::cure::{is_mostly_utf8, saved_twice};
use self::signs::{Place, places};
use super::decode::declared;
use super::{Encoding, count_words, counted, excerpt};

/// Fewer garbled places than this never cost a text that has no cure. Set by judgement.
const MIN_PLACES: usize = 3;

/// Nor does less than one place in this many words. Set by judgement: at 30 bits a place, that is
/// a hundredth of a bit a symbol, and near periods differ by a few hundredths.
const WORDS_PER_PLACE: u64 = 500;

/// How many bytes are quoted before a garbled character, and in all: about a word, and five.
const QUOTED_BEFORE: usize = 12;
const QUOTED_BYTES: usize = 32;

/// How the warning of a text that cannot be measured begins, and that of any other.
const GRAVE: &str = "garbled text: ";
const SLIGHT: &str = "garbled characters in ";

/// The garbled characters of one text.
#[derive(Debug)]
pub(crate) struct Garbling {
    pub places: usize,
    pub example: String,
    pub cure: Cure,
    /// Whether the text is unfit to be measured.
    pub is_grave: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cure {
    Unknown,
    /// This encoding reads the file well.
    ReadAs(&'static Encoding),
    /// The bytes do not tell whether this guess was right, so the user must.
    Confirm(&'static Encoding),
}

/// A file's bytes, and the encoding in which its texts were read.
pub(crate) struct Decoding<'a> {
    bytes: &'a [u8],
    used: &'static Encoding,
    is_spoilt_utf8: bool,
    doubtful_letters: Vec<char>,
    cure: OnceCell<Option<&'static Encoding>>,
}

impl<'a> Decoding<'a> {
    /// `is_given` says whether the user named the encoding.
    pub fn new(bytes: &'a [u8], used: &'static Encoding, is_given: bool) -> Self {
        let is_guess = !is_given && !is_unicode(used) && declared(bytes).is_none();
        let doubtful_letters = is_guess.then(|| cure::doubtful_letters(bytes, used));
        Self {
            bytes,
            used,
            is_spoilt_utf8: !is_unicode(used) && is_mostly_utf8(bytes),
            doubtful_letters: doubtful_letters.unwrap_or_default(),
            cure: OnceCell::new(),
        }
    }

    /// What is garbled in one of the file's texts, if anything.
    pub fn garbling(&self, text: &str) -> Option<Garbling> {
        let garbled = if self.is_spoilt_utf8 || saved_twice(text) {
            // Each character outside ASCII has become about two.
            let all = Tally::of(text, |_| true);
            Tally {
                places: all.places.div_ceil(2),
                ..all
            }
        } else {
            Tally::of(text, Place::is_garbled)
        };
        if is_unicode(self.used) || self.is_spoilt_utf8 {
            let cured = self.cured(garbled, text);
            return cured.or_else(|| garbled.garbling(text, Cure::Unknown));
        }
        // What is merely suspect counts only where another encoding does away with it.
        let suspect = Tally::of(text, Place::is_suspect);
        self.cured(
            if suspect.is_marked_in(text) {
                suspect
            } else {
                garbled
            },
            text,
        )
        .or_else(|| {
            garbled
                .garbling(text, Cure::Unknown)
                .filter(|it| it.is_grave)
        })
        .or_else(|| self.doubted(text))
        .or_else(|| garbled.garbling(text, Cure::Unknown))
    }

    fn cured(&self, found: Tally, text: &str) -> Option<Garbling> {
        if found.places == 0 {
            return None;
        }
        let cure = self.cure.get_or_init(|| {
            if self.is_spoilt_utf8 {
                return cure::utf8(self.bytes);
            }
            cure::find(self.bytes, self.used)
        });
        found.garbling(text, Cure::ReadAs((*cure)?))
    }

    fn doubted(&self, text: &str) -> Option<Garbling> {
        if self.doubtful_letters.is_empty() {
            return None;
        }
        Tally::of(text, |place| {
            self.doubtful_letters.contains(&place.character)
        })
        .garbling(text, Cure::Confirm(self.used))
    }
}

fn is_unicode(encoding: &Encoding) -> bool {
    encoding.name().starts_with("UTF")
}

#[derive(Clone, Copy)]
struct Tally {
    places: usize,
    /// The offset of the first.
    first: Option<usize>,
}

impl Tally {
    fn of<'a>(text: &'a str, counts: impl Fn(Place<'a>) -> bool) -> Self {
        let mut found = places(text).filter(|&place| counts(place));
        let first = found.next().map(Place::offset);
        let places = usize::from(first.is_some()) + found.count();
        Self { places, first }
    }

    fn is_dense_in(self, text: &str) -> bool {
        self.places > 0 && self.places as u64 * WORDS_PER_PLACE >= count_words(text)
    }

    fn is_marked_in(self, text: &str) -> bool {
        self.places >= MIN_PLACES || self.is_dense_in(text)
    }

    fn is_grave_in(self, text: &str) -> bool {
        self.places >= MIN_PLACES && self.is_dense_in(text)
    }

    fn garbling(self, text: &str, cure: Cure) -> Option<Garbling> {
        let start = text.floor_char_boundary(self.first?.saturating_sub(QUOTED_BEFORE));
        let example = excerpt(&text[start..], QUOTED_BYTES);
        Some(Garbling {
            places: self.places,
            example: example.replace(char::is_control, "\u{fffd}"),
            cure,
            is_grave: match cure {
                Cure::Unknown => self.is_grave_in(text),
                Cure::ReadAs(_) => self.is_marked_in(text),
                Cure::Confirm(_) => self.is_dense_in(text),
            },
        })
    }
}

impl Garbling {
    /// The evidence and the remedy. `how_to_name` words the giving of an encoding.
    pub fn describe(&self, how_to_name: impl Fn(&str) -> String) -> String {
        let name = |encoding: &Encoding| encoding.name().to_lowercase();
        let remedy = match self.cure {
            Cure::ReadAs(cure) => format!("it reads well with {}", how_to_name(&name(cure))),
            Cure::Confirm(guess) => format!(
                "if that is wrong, read it with {}; if it is right, name the encoding {}",
                how_to_name(&name(cure::western())),
                name(guess)
            ),
            Cure::Unknown if self.is_grave => {
                "no encoding was found that reads it well, so mend the file or get another copy"
                    .to_owned()
            }
            Cure::Unknown => "a wrong encoding may have left them, but they are few".to_owned(),
        };
        format!("{}; {remedy}", self.evidence())
    }

    /// `3 places, such as “…”`.
    pub fn evidence(&self) -> String {
        format!(
            "{}, such as “{}”",
            counted(self.places, "place"),
            self.example
        )
    }

    /// The warning that a text carries. Screening knows a grave one by [`grave_garbling`].
    pub fn warning(&self) -> String {
        let opening = if self.is_grave { GRAVE } else { SLIGHT };
        let options =
            |name: &str| format!("`--encoding {name}` or `dair set TEXT encoding={name}`");
        format!("{opening}{}", self.describe(options))
    }
}

/// The evidence and the cure, if one of a text's warnings says that it is unfit to be measured.
pub(crate) fn grave_garbling(warnings: &[String]) -> Option<&str> {
    warnings
        .iter()
        .find_map(|warning| warning.strip_prefix(GRAVE))
}
