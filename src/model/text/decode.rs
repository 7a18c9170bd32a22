//! Bytes to text. Every file that dair reads is decoded here.

use std::borrow::Cow;
use std::io::Read;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Decoder;
use regex::bytes::Regex;

use super::{Encoding, encoding_named};

/// How far into a file its declaration is looked for. Set by judgement, to get past the licence
/// that opens an early Gutenberg book.
const DECLARATION_BYTES: usize = 16 << 10;

/// Set by judgement: large enough to share among threads, and small beside any machine's memory.
const STREAM_BLOCK: usize = 4 << 20;

/// The XML declaration, HTML's `meta` element, or the line in Project Gutenberg's header.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let forms = concat!(
        r#"(?im-u)\A\s*<\?xml\s[^>]*\bencoding\s*=\s*["']([\w.:-]+)"#,
        r#"|\A\s*<(?s:.*?)\bmeta\s[^>]*\bcharset\s*=\s*["']?([\w.:-]+)"#,
        r"|(?:^|\r)Character set encoding:[ \t]*([\w .:-]+)",
    );
    Regex::new(forms).expect("the pattern is valid")
});

/// Decodes `bytes` by their byte order mark, else as `encoding`, else as UTF-8 if they are valid,
/// else as they declare, else as detected. Bytes that do not fit the encoding become U+FFFD.
pub fn decode<'a>(
    bytes: impl Into<Cow<'a, [u8]>>,
    encoding: Option<&'static Encoding>,
) -> (Cow<'a, str>, &'static Encoding) {
    let bytes = bytes.into();
    // Most files are plain UTF-8, which need not be checked twice.
    if let (Cow::Borrowed(bytes), None) = (&bytes, encoding)
        && let Ok(text) = simdutf8::basic::from_utf8(bytes)
    {
        return (
            text.strip_prefix('\u{feff}').unwrap_or(text).into(),
            Encoding::utf8(),
        );
    }
    let encoding = choose(&bytes, encoding, true);
    let bytes = match bytes {
        Cow::Borrowed(bytes) => return (encoding.decode(bytes), encoding),
        Cow::Owned(bytes) => bytes,
    };
    let text = match encoding.decode(&bytes) {
        // SAFETY: the decoder has just lent all of these bytes as a `str`.
        Cow::Borrowed(text) if text.len() == bytes.len() => unsafe {
            String::from_utf8_unchecked(bytes)
        },
        text => text.into_owned(),
    };
    (text.into(), encoding)
}

/// `is_whole` is false if more follows, so that a character may be cut off at the end.
fn choose(bytes: &[u8], given: Option<&'static Encoding>, is_whole: bool) -> &'static Encoding {
    let is_utf8 = || match simdutf8::compat::from_utf8(bytes) {
        Ok(_) => true,
        Err(error) => !is_whole && error.error_len().is_none(),
    };
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|(marked, _)| Encoding::of(marked));
    marked
        .or(given)
        .or_else(|| is_utf8().then(Encoding::utf8))
        .or_else(|| declared(bytes))
        .unwrap_or_else(|| detect(bytes))
}

pub(super) fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let found = DECLARATION.captures(&bytes[..bytes.len().min(DECLARATION_BYTES)])?;
    let (_, [label]) = found.extract();
    let label = str::from_utf8(label).ok()?.to_lowercase();
    let encoding = encoding_named(&label).ok()?;
    // Bytes that are not UTF-8 are not ASCII, and a declaration in UTF-16 would not be found.
    let is_false = label.contains("ascii") || encoding.name().starts_with("UTF-16");
    (!is_false).then_some(encoding)
}

pub(super) fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // A stream's block, or a file that was cut short, may end within a character.
    detector.feed(bytes, false);
    Encoding::of(detector.guess(None, Utf8Detection::Deny))
}

/// Decodes a stream of any length as [`decode`] does, in large pieces.
pub fn decode_stream(
    input: impl Read,
    encoding: Option<&'static Encoding>,
) -> impl Iterator<Item = std::io::Result<String>> {
    Stream {
        input,
        block: Vec::with_capacity(STREAM_BLOCK),
        given: encoding,
        chosen: None,
        decoder: None,
        has_ended: false,
    }
}

struct Stream<R> {
    input: R,
    block: Vec<u8>,
    given: Option<&'static Encoding>,
    chosen: Option<&'static Encoding>,
    /// It holds a character that a block's end has cut in two.
    decoder: Option<Decoder>,
    has_ended: bool,
}

impl<R: Read> Stream<R> {
    fn decode_block(&mut self) -> String {
        // ASCII says nothing about the encoding of what follows.
        if self.chosen.or(self.given).is_none() && self.block.is_ascii() {
            return Encoding::utf8().decode(&self.block).into_owned();
        }
        let chosen = *self
            .chosen
            .get_or_insert_with(|| choose(&self.block, self.given, self.has_ended));
        let Encoding::Web(encoding) = chosen else {
            return chosen.decode(&self.block).into_owned();
        };
        let decoder = self.decoder.get_or_insert_with(|| encoding.new_decoder());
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
