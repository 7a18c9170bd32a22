//! Limits, and checks that a file is text and was decoded rightly.

use super::Extracted;
use super::input::Fault;
use crate::model::text::garbling::Decoding;
use crate::model::text::{Encoding, encoding_named, head};
use crate::{Error, Result};

/// The largest file that is read, in bytes. It is just under the 1 GB that SQLite allows a value.
pub const MAX_BYTES: u64 = 900_000_000;

/// The deepest nesting of elements that is read. Set by judgement: far deeper than any edition,
/// and shallow enough that reading it does not exhaust a thread's stack.
pub(super) const MAX_DEPTH: usize = 500;

/// How much of a file shows whether it is text. It is not, if more than one byte in 50 is a control
/// character, or if any is and more than one in 4 is NUL. All were set by judgement, to let
/// through the stray bytes of old transcriptions.
const SAMPLE_BYTES: usize = 8192;
const BYTES_PER_CONTROL: usize = 50;
const BYTES_PER_NUL: usize = 4;

/// The first bytes of files that would otherwise pass for text, or that deserve to be named.
const SIGNATURES: [(&str, &str); 4] = [
    ("%PDF-", "a PDF"),
    ("{\\rtf", "an RTF document"),
    ("PK\x03\x04", "a zip or an office document"),
    ("GIF8", "a picture"),
];

pub(crate) fn check_size(name: &str, bytes: u64) -> Result<()> {
    crate::disk::check_size(name, bytes, MAX_BYTES)
}

/// Checks the depth of the element at `offset`.
pub(super) fn check_depth(depth: usize, offset: usize) -> Result<(), Fault> {
    if depth > MAX_DEPTH {
        let problem = format!("elements are nested deeper than the limit of {MAX_DEPTH}");
        return Err(Fault { offset, problem });
    }
    Ok(())
}

/// Refuses what is plainly not text, such as a picture or a PDF. Stray NULs do no harm.
pub fn check_is_text(name: &str, source: &str) -> Result<()> {
    let sample = head(source, SAMPLE_BYTES);
    for (signature, kind) in SIGNATURES {
        if sample.starts_with(signature) {
            let problem = format!(
                "this is {kind}, not a text; save its text as plain text, or take the file out"
            );
            return Err(Error::input(name, problem));
        }
    }
    // Most files have no such byte, which this finds out many bytes at a time.
    let is_odd = |byte: u8| (byte < b' ') & (byte != b'\n') & (byte != b'\r') & (byte != b'\t');
    if !sample
        .bytes()
        .fold(false, |found, byte| found | is_odd(byte))
    {
        return Ok(());
    }
    let is_control = |byte: &u8| matches!(byte, 1..=8 | 14..=25 | 27..=29);
    let controls = sample.bytes().filter(is_control).count();
    let nuls = sample.bytes().filter(|&byte| byte == 0).count();
    if controls * BYTES_PER_CONTROL > sample.len()
        || (controls > 0 && nuls * BYTES_PER_NUL > sample.len())
    {
        return Err(Error::input(
            name,
            "this is not a text (a picture or a program?); take the file out, \
             or if it is UTF-16 say so with --encoding utf-16le",
        ));
    }
    Ok(())
}

/// Gives a warning to each of a file's texts that has garbled characters. `is_given` says
/// whether the user named the encoding.
pub(super) fn warn_of_garbling(texts: &mut [Extracted], bytes: &[u8], is_given: bool) {
    let recorded = texts.first().and_then(|text| text.metadata.get("encoding"));
    let used = recorded.and_then(|name| encoding_named(name).ok());
    let decoding = Decoding::new(bytes, used.unwrap_or(Encoding::utf8()), is_given);
    for text in texts {
        if let Some(garbling) = decoding.garbling(&text.text) {
            text.warnings.push(garbling.warning());
        }
    }
}
