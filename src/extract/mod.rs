//! Bytes to running text and the metadata found in them. The format is told from the content.

mod csnag;
mod entities;
mod epub;
mod gutenberg;
mod html;
mod hyphens;
mod osta;
mod plain;
mod tei;
mod wikisource;
mod writer;
mod xml;

use std::borrow::Cow;

pub(crate) use html::{running_text, selector};
pub(crate) use wikisource::lists_works;

use crate::model::metadata::{Basis, Metadata};
#[doc(inline)]
pub use crate::model::text::Encoding;
use crate::model::text::{self, excerpt, head, is_letter, line_at};
use crate::{Error, Result, pattern};

/// The largest file that is read, in bytes.
pub const MAX_BYTES: u64 = 900_000_000;

/// The deepest nesting of elements that is read.
pub const MAX_DEPTH: usize = 500;

/// How a file is read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// Take the text as it stands, with any markup and licence.
    pub raw: bool,
    /// The encoding of files without a byte order mark, where detection gets it wrong.
    pub encoding: Option<&'static Encoding>,
    /// In TEI, take regularised and corrected readings instead of the original ones.
    pub regularised: bool,
    /// In TEI, leave out stage directions.
    pub no_stage: bool,
    /// In TEI, the language whose passages are kept, if not the one that the file declares.
    pub language: Option<String>,
    /// The name of the files' format, where detection gets it wrong.
    pub format: Option<String>,
}

/// One text out of a file.
#[derive(Clone, Debug, Default)]
pub struct Extracted {
    /// The running text.
    pub text: String,
    /// What the file says about it.
    pub metadata: Metadata,
    /// The format that was recognised.
    pub format: &'static str,
    /// Doubts that the user should see, such as garbled characters.
    pub warnings: Vec<String>,
    /// Which text it is, if its file is of a kind that holds several.
    pub member: Option<Member>,
    /// Whether [`ReadOptions::language`] can change what is read from this file.
    pub depends_on_language: bool,
}

/// A text within a larger file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its place among the file's members, from 1, counting those without text.
    pub number: u32,
    /// Its own id, or else a hash of its markup. No reading option changes it.
    pub key: String,
}

/// What a reader found wrong, and at which byte of the decoded file.
#[derive(Debug)]
struct Fault {
    offset: Option<usize>,
    problem: String,
}

impl Fault {
    fn at(offset: usize, problem: impl Into<String>) -> Self {
        Self {
            offset: Some(offset),
            problem: problem.into(),
        }
    }

    fn whole(problem: impl Into<String>) -> Self {
        Self {
            offset: None,
            problem: problem.into(),
        }
    }
}

/// Reads the texts of one file: one, or several from a `teiCorpus`. `name` is for messages.
pub fn extract(name: &str, bytes: Cow<[u8]>, options: &ReadOptions) -> Result<Vec<Extracted>> {
    check_size(name, bytes.len() as u64)?;
    let mut texts = if is_epub(&bytes) {
        vec![epub::read(name, &bytes)?]
    } else {
        let (source, encoding) = text::decode(bytes, options.encoding);
        check_is_text(name, &source)?;
        let mut texts = if options.raw {
            vec![Extracted {
                text: source.into_owned(),
                format: "raw",
                ..Extracted::default()
            }]
        } else {
            read(&source, options).map_err(|fault| match fault.offset {
                Some(offset) => Error::input(
                    format!("{name}, line {}", line_at(&source, offset)),
                    fault.problem,
                ),
                None => Error::input(name, fault.problem),
            })?
        };
        for text in texts.iter_mut().filter(|_| encoding != encoding_rs::UTF_8) {
            text.metadata.offer(
                "encoding",
                encoding.name(),
                Basis::Inferred,
                "the file's bytes",
            );
        }
        texts
    };
    for text in texts.iter_mut().filter(|_| !options.raw) {
        if let Cow::Owned(composed) = text::nfc(&text.text) {
            text.text = composed;
        }
        text.warnings.extend(garbled(&text.text));
    }
    let members = texts.len();
    let empty: Vec<String> = (1..)
        .zip(&texts)
        .filter(|(_, t)| !t.text.chars().any(is_letter))
        .map(|(n, _)| n.to_string())
        .collect();
    texts.retain(|text| text.text.chars().any(is_letter));
    match texts.first_mut() {
        None => {
            return Err(Error::input(
                name,
                "the text has no letters, or none outside its header and notes; take the file out",
            ));
        }
        Some(first) if !empty.is_empty() => first.warnings.push(format!(
            "of {members} members, these have no text: {}",
            empty.join(", ")
        )),
        Some(_) => {}
    }
    Ok(texts)
}

pub(crate) fn check_size(name: &str, bytes: u64) -> Result<()> {
    crate::disk::check_size(name, bytes, MAX_BYTES)
}

/// An ePub is a zip whose first member states its type.
pub(crate) fn is_epub(bytes: &[u8]) -> bool {
    let holds = |bytes: &[u8], needle: &[u8]| memchr::memmem::find(bytes, needle).is_some();
    bytes.starts_with(b"PK\x03\x04")
        && (holds(&bytes[..bytes.len().min(128)], b"epub+zip")
            || holds(
                &bytes[bytes.len().saturating_sub(1 << 16)..],
                b"META-INF/container.xml",
            ))
}

/// Refuses what is plainly not text, such as a picture or a PDF. Stray NULs do no harm.
pub fn check_is_text(name: &str, source: &str) -> Result<()> {
    let opening = head(source, 8192);
    let signatures = [
        ("%PDF-", "a PDF"),
        ("{\\rtf", "an RTF document"),
        ("PK\x03\x04", "a zip or an office document"),
        ("GIF8", "a picture"),
    ];
    if let Some((_, kind)) = signatures
        .iter()
        .find(|(signature, _)| opening.starts_with(signature))
    {
        return Err(Error::input(
            name,
            format!(
                "this is {kind}, not a text; save its text as plain text, or take the file out"
            ),
        ));
    }
    let controls = opening
        .bytes()
        .filter(|byte| matches!(byte, 1..=8 | 14..=25 | 27..=29))
        .count();
    let nuls = opening.bytes().filter(|&byte| byte == 0).count();
    if controls * 50 > opening.len() || (controls > 0 && nuls * 4 > opening.len()) {
        return Err(Error::input(
            name,
            "this is not a text (a picture or a program?); take the file out, or if it is UTF-16 say so with --encoding utf-16le",
        ));
    }
    Ok(())
}

fn read(source: &str, options: &ReadOptions) -> Result<Vec<Extracted>, Fault> {
    let source = without_nuls(source);
    let opening = head(&source, 1 << 16);
    let markup = pattern!(
        r#"(?s-u)^\s*(?:(?u:<\?.*?\?>|<!--.*?-->|<!(?i:DOCTYPE)[^>\[]*(?:\[.*?\]\s*)?>)\s*)*<(?:\w+:)?([A-Za-z][\w.]*)"#
    );
    let root = markup
        .captures(opening)
        .map(|found| found[1].to_ascii_lowercase());
    let text = match root.as_deref() {
        Some("tei" | "tei.2" | "teicorpus" | "teicorpus.2" | "ets" | "dlpstextclass" | "text") => {
            return tei::read(&source, options);
        }
        Some(
            "html" | "head" | "body" | "div" | "section" | "article" | "main" | "meta" | "title"
            | "table" | "h1" | "h2" | "link" | "style" | "textarea",
        ) => html::read(&source)?,
        Some("p") if source.contains("</p>") => html::read(&source)?,
        Some(root)
            if opening.trim_start().starts_with("<?xml")
                || source
                    .trim_end()
                    .to_ascii_lowercase()
                    .ends_with(&format!("</{root}>")) =>
        {
            return Err(Fault::whole(format!(
                "XML with the root <{root}> is not TEI; convert it to TEI or plain text, or take the file out"
            )));
        }
        None if pattern!(r#"^\s*\[?\s*\{\s*"[^"\n]*"\s*:"#).is_match(opening) => {
            return Err(Fault::whole(
                "this is JSON, not a text; save the text in it as plain text, or take the file out",
            ));
        }
        _ => {
            let lines = text::with_unix_line_ends(&source);
            if osta::is_osta(opening) {
                osta::read(&lines)
            } else if gutenberg::is_gutenberg(&lines) || gutenberg::has_conventions(&lines) {
                gutenberg::read(&lines)
            } else if csnag::has_tags(opening) {
                csnag::read(&lines)
            } else {
                plain::read(&lines)
            }
        }
    };
    Ok(vec![text])
}

/// Stray NULs are left by a UTF-16 file that was once read a byte at a time, as is a leading `ÿþ`.
fn without_nuls(source: &str) -> Cow<'_, str> {
    match memchr::memchr(0, source.as_bytes()) {
        Some(_) => source.trim_start_matches("ÿþ").replace('\0', "").into(),
        None => source.into(),
    }
}

/// UTF-8 that was read as Latin-1 and saved again, or bytes that fitted no character.
fn garbled(text: &str) -> Option<String> {
    let lower = |c: Option<char>| c.is_some_and(char::is_lowercase);
    let mut found = pattern!("Ã[\u{80}-\u{bf}]|â€|\u{fffd}")
        .find_iter(text)
        .filter(|found| {
            !found.as_str().starts_with('Ã')
                || lower(text[..found.start()].chars().next_back())
                || lower(text[found.end()..].chars().next())
        });
    let first = found.next()?;
    let start = text.floor_char_boundary(first.start().saturating_sub(12));
    Some(format!(
        "garbled characters in {}, such as “{}”; the file was saved in the wrong encoding, or needs --encoding",
        text::counted(1 + found.count(), "place"),
        excerpt(&text[start..], 32)
    ))
}

#[cfg(test)]
mod tests;
