//! Bytes to text. Every file that dair reads is decoded here.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;

use crate::Result;
use crate::error::refuse;

/// The encoding with this label, such as `utf-16le`, `macintosh` or `iso-8859-14`.
pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    match Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes()) {
        Some(encoding) => Ok(encoding),
        None => refuse!(
            Setting,
            "unknown encoding `{label}`; try utf-8, utf-16le, windows-1252, macintosh or iso-8859-14"
        ),
    }
}

fn detect(bytes: &[u8], whole: bool) -> &'static Encoding {
    match simdutf8::compat::from_utf8(bytes) {
        Err(error) if whole || error.error_len().is_some() => {
            // The detector is slow, and has made up its mind long before a book ends.
            let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
            let end = bytes.len().min(error.valid_up_to() + (1 << 15));
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[start..end], false);
            // The hint of a West European domain keeps Portuguese `ã` from being read as Romanian `ă`.
            detector.guess(Some(b"pt"), Utf8Detection::Allow)
        }
        _ => encoding_rs::UTF_8,
    }
}

/// Decodes `bytes` by their byte order mark, else as `encoding`, else as detected.
/// Bytes that do not fit the encoding become U+FFFD.
pub fn decode<'a>(
    bytes: impl Into<Cow<'a, [u8]>>,
    encoding: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding) {
    let bytes = bytes.into();
    let encoding = encoding.unwrap_or_else(|| detect(&bytes, true));
    let (text, encoding) = match bytes {
        Cow::Borrowed(bytes) => {
            let (text, encoding, _) = encoding.decode(bytes);
            return (text, encoding);
        }
        Cow::Owned(bytes) => match encoding.decode(&bytes) {
            (Cow::Borrowed(text), encoding, _) if text.len() == bytes.len() => {
                // SAFETY: the decoder has just lent all of these bytes as a `str`.
                (unsafe { String::from_utf8_unchecked(bytes) }, encoding)
            }
            (text, encoding, _) => (text.into_owned(), encoding),
        },
    };
    (text.into(), encoding)
}

/// Decodes a stream of any length as [`decode`] does, in large pieces.
pub fn decode_stream(
    mut input: impl Read,
    encoding: Option<&'static Encoding>,
) -> impl Iterator<Item = std::io::Result<String>> {
    const BLOCK: usize = 4 << 20;
    let (mut bytes, mut decoder, mut last) = (Vec::with_capacity(BLOCK), None, false);
    std::iter::from_fn(move || {
        bytes.clear();
        let read = (!last).then(|| input.by_ref().take(BLOCK as u64).read_to_end(&mut bytes))?;
        last = bytes.len() < BLOCK;
        if decoder.is_none() && encoding.is_none() && bytes.is_ascii() {
            // ASCII says nothing about the encoding of what follows.
            return Some(read.map(|_| decode(&bytes, None).0.into_owned()));
        }
        let decoder = decoder.get_or_insert_with(|| {
            encoding
                .unwrap_or_else(|| detect(&bytes, last))
                .new_decoder()
        });
        let mut text = String::with_capacity(
            decoder
                .max_utf8_buffer_length(bytes.len())
                .unwrap_or(4 * BLOCK),
        );
        let _ = decoder.decode_to_string(&bytes, &mut text, last);
        Some(read.map(|_| text))
    })
}
