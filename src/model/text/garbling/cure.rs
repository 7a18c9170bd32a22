//! Tries a garbled file in other encodings, so that the user can be told which to name.

use std::sync::LazyLock;

use super::Tally;
use super::signs::{Place, is_of_another_script, places};
use crate::model::text::decode::detect;
use crate::model::text::{Encoding, decode, encoding_named, head};

/// The Latin encodings, which the detector does not know or may confuse. Of two that read a file
/// equally well, the earlier is the commoner.
static LATIN: LazyLock<Vec<&Encoding>> = LazyLock::new(|| {
    named("windows-1252 iso-8859-15 macintosh cp850 cp437 windows-1250 iso-8859-2 cp852")
});

/// What programs take UTF-8 for, besides Windows' western code page.
static MISTAKEN: LazyLock<Vec<&Encoding>> =
    LazyLock::new(|| named("macintosh windows-1250 windows-1251 cp850 cp437"));

/// A cure leaves less than one in this many of a file's odd characters. Set by judgement.
const MIN_IMPROVEMENT: usize = 4;

/// Bytes are UTF-8 with this many of its characters for each stray byte. Set by judgement: by
/// chance, text in a Chinese or Japanese encoding has about one for every three.
const CHARACTERS_PER_STRAY_BYTE: usize = 4;

/// How much of a text shows whether all of it was saved twice: a few lines.
const SAMPLE_BYTES: usize = 512;

/// With fewer telling letters than this, the detector's word is not enough. Set by judgement: it
/// misreads one western text of 30 words in 25, and hardly any that has this many.
const MIN_TO_GUESS: usize = 20;

fn named(labels: &str) -> Vec<&'static Encoding> {
    let known = |label| encoding_named(label).expect("the label is known");
    labels.split(' ').map(known).collect()
}

/// The encoding that reads `bytes` well, and far better than the one that was `used`.
pub(super) fn find(bytes: &[u8], used: &'static Encoding) -> Option<&'static Encoding> {
    // Valid UTF-8 is never chance.
    if simdutf8::basic::from_utf8(bytes).is_ok() && used == Encoding::utf8() {
        return None;
    }
    let oddities = |encoding| Tally::of(&decode(bytes, Some(encoding)).0, Place::is_odd).places;
    // A file that declares UTF-8 falsely may be in any script.
    let detected = (used == Encoding::utf8()).then(|| detect(bytes));
    let candidates = detected.into_iter().chain(LATIN.iter().copied());
    let (best, left) = candidates
        .map(|encoding| (encoding, oddities(encoding)))
        .min_by_key(|&(_, oddities)| oddities)?;
    (left * MIN_IMPROVEMENT < oddities(used) && reads_well(bytes, best)).then_some(best)
}

/// UTF-8, unless too many stray bytes would remain.
pub(super) fn utf8(bytes: &[u8]) -> Option<&'static Encoding> {
    Some(Encoding::utf8()).filter(|utf8| reads_well(bytes, utf8))
}

fn reads_well(bytes: &[u8], encoding: &'static Encoding) -> bool {
    let text = decode(bytes, Some(encoding)).0;
    !saved_twice(&text) && !Tally::of(&text, Place::is_garbled).is_grave_in(&text)
}

/// Whether the bytes outside ASCII are UTF-8, but for a few.
pub(super) fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut characters, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        characters += places(chunk.valid()).count();
        stray += chunk.invalid().len();
    }
    characters > stray * CHARACTERS_PER_STRAY_BYTE
}

/// Whether the text is UTF-8 that was read in one of the [`MISTAKEN`] encodings and saved again.
/// Single words can look so by chance, so a sample from either half must.
pub(super) fn saved_twice(text: &str) -> bool {
    let samples = [0, text.floor_char_boundary(text.len() / 2)].map(|from| sample(text, from));
    let [Some(first), second] = samples else {
        return false;
    };
    // Each such character has become two or more.
    let mut from_first = first.chars().skip_while(char::is_ascii);
    if from_first.nth(1).is_none_or(|next| next.is_ascii()) {
        return false;
    }
    let second = second.filter(|_| text.len() > SAMPLE_BYTES);
    let mut samples = [first].into_iter().chain(second);
    samples.all(|sample| MISTAKEN.iter().any(|taken| is_utf8_in(sample, taken)))
}

/// The text from just before its next character outside ASCII.
fn sample(text: &str, from: usize) -> Option<&str> {
    let next = from + places(&text[from..]).next()?.offset();
    let start = text.floor_char_boundary(next.saturating_sub(1));
    Some(head(&text[start..], SAMPLE_BYTES))
}

fn is_utf8_in(sample: &str, encoding: &Encoding) -> bool {
    let bytes = encoding.encode(sample).unwrap_or_default();
    let meant = String::from_utf8_lossy(&bytes);
    let characters = places(&meant).count();
    is_mostly_utf8(&bytes)
        && characters >= super::MIN_PLACES
        && Tally::of(&meant, Place::is_odd).places * MIN_IMPROVEMENT < characters
}

/// The letters on which a guess of `used` rests, if they are few and read as well in Windows'
/// western code page: `manhă` or `manhã`.
pub(super) fn doubtful_letters(bytes: &[u8], used: &'static Encoding) -> Vec<char> {
    if used == western() {
        return Vec::new();
    }
    let [guessed, other] = [used, western()].map(|encoding| decode(bytes, Some(encoding)).0);
    let pairs = guessed.chars().zip(other.chars());
    let differing = pairs.filter(|(guessed, other)| guessed != other);
    let letters: Vec<char> = differing.map(|pair| pair.0).take(MIN_TO_GUESS).collect();
    let oddities = |text| Tally::of(text, Place::is_odd).places;
    let is_doubtful = letters.len() < MIN_TO_GUESS
        && !letters.iter().copied().any(is_of_another_script)
        && oddities(&other) <= oddities(&guessed);
    if is_doubtful { letters } else { Vec::new() }
}

pub(super) fn western() -> &'static Encoding {
    Encoding::of(encoding_rs::WINDOWS_1252)
}
