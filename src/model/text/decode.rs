//! Bytes to text. Every file that dair reads is decoded here.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Decoder;
pub use encoding_rs::Encoding;

use crate::Result;
use crate::error::refuse;

/// How far the detector reads past the first byte that is not UTF-8. It is slow, and has made up
/// its mind long before a book ends. Set by judgement.
const DETECTION_BYTES: usize = 32 << 10;

/// How much ASCII the detector is shown before the first other byte: about the word it is in.
const DETECTION_CONTEXT: usize = 16;

/// Set by judgement: large enough to share among threads, and small beside any machine's memory.
const STREAM_BLOCK: usize = 4 << 20;

/// The encoding with this label, such as `utf-16le`, `macintosh` or `iso-8859-14`.
pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    match Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes()) {
        Some(encoding) => Ok(encoding),
        None => refuse!(
            Setting,
            "unknown encoding `{label}`; \
             try utf-8, utf-16le, windows-1252, macintosh or iso-8859-14"
        ),
    }
}

/// `is_whole` is false if more follows, so that a character may be cut off at the end.
fn detect(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let utf8_end = match simdutf8::compat::from_utf8(bytes) {
        Err(error) if is_whole || error.error_len().is_some() => error.valid_up_to(),
        _ => return encoding_rs::UTF_8,
    };
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(DETECTION_CONTEXT);
    let end = bytes.len().min(utf8_end + DETECTION_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], false);
    // The hint of a West European domain keeps Portuguese `ã` from being read as Romanian `ă`.
    detector.guess(Some(b"pt"), Utf8Detection::Allow)
}

/// Decodes `bytes` by their byte order mark, else as `encoding`, else as detected.
/// Bytes that do not fit the encoding become U+FFFD.
pub fn decode<'a>(
    bytes: impl Into<Cow<'a, [u8]>>,
    encoding: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding) {
    let bytes = bytes.into();
    let encoding = encoding.unwrap_or_else(|| detect(&bytes, true));
    let bytes = match bytes {
        Cow::Borrowed(bytes) => {
            let (text, used, _) = encoding.decode(bytes);
            return (text, used);
        }
        Cow::Owned(bytes) => bytes,
    };
    let (decoded, used, _) = encoding.decode(&bytes);
    let text = match decoded {
        // SAFETY: the decoder has just lent all of these bytes as a `str`.
        Cow::Borrowed(text) if text.len() == bytes.len() => unsafe {
            String::from_utf8_unchecked(bytes)
        },
        text => text.into_owned(),
    };
    (text.into(), used)
}

/// Decodes a stream of any length as [`decode`] does, in large pieces.
pub fn decode_stream(
    input: impl Read,
    encoding: Option<&'static Encoding>,
) -> impl Iterator<Item = std::io::Result<String>> {
    Stream {
        input,
        block: Vec::with_capacity(STREAM_BLOCK),
        decoder: encoding.map(Encoding::new_decoder),
        has_ended: false,
    }
}

struct Stream<R> {
    input: R,
    block: Vec<u8>,
    /// `None` until the encoding is known.
    decoder: Option<Decoder>,
    has_ended: bool,
}

impl<R: Read> Stream<R> {
    fn decode_block(&mut self) -> String {
        // ASCII says nothing about the encoding of what follows.
        if self.decoder.is_none() && self.block.is_ascii() {
            return decode(&self.block, None).0.into_owned();
        }
        let decoder = self
            .decoder
            .get_or_insert_with(|| detect(&self.block, self.has_ended).new_decoder());
        let room = decoder.max_utf8_buffer_length(self.block.len());
        let mut text = String::with_capacity(room.expect("a block is far from overflowing"));
        // With that much room the whole block is decoded, so the outcome says nothing.
        let _ = decoder.decode_to_string(&self.block, &mut text, self.has_ended);
        text
    }
}

impl<R: Read> Iterator for Stream<R> {
    type Item = std::io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        self.block.clear();
        let mut limited = self.input.by_ref().take(STREAM_BLOCK as u64);
        let read = limited.read_to_end(&mut self.block);
        self.has_ended = self.block.len() < STREAM_BLOCK;
        Some(read.map(|_| self.decode_block()))
    }
}
