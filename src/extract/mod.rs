//! Bytes to running text and the metadata found in them.
//!
//! Each format is a [`reader::Reader`] in `formats/`. The other modules are what readers share.

mod checks;
mod doubts;
mod emphasis;
mod entities;
mod field_lines;
mod formats;
mod hyphens;
mod input;
mod members;
mod options;
mod page;
mod reader;
mod spelling_note;
mod typing;
mod writer;
mod xml;

use std::borrow::Cow;

use regex::Regex;

pub(crate) use checks::check_size;
pub use checks::{MAX_BYTES, check_is_text};
#[cfg(feature = "network")]
pub(crate) use formats::wikisource::{lists_works, offer_categories};
pub(crate) use formats::{markdown::is_markdown, ocr::RecognisedPages};
pub use options::ReadOptions;
pub(crate) use options::format_named;
#[cfg(feature = "network")]
pub(crate) use page::{running_text, selector};
pub(crate) use reader::is_zipped_document;

use self::input::Input;
use crate::model::corpus::Text;
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::{Basis, Metadata};
use crate::model::text::{Encoding, decode, is_letter, nfc};
use crate::{Error, Progress, Result};

/// The format of a file that is taken as it stands, and so has no reader.
pub(crate) const RAW: &str = "raw";

/// One text out of a file.
#[derive(Clone, Debug, Default)]
pub struct Extracted {
    /// The running text.
    pub text: String,
    /// What the file says about it.
    pub metadata: Metadata,
    /// The name of the format that it was read as.
    pub format: &'static str,
    /// Doubts that the user should see, such as garbled characters.
    pub warnings: Vec<String>,
    /// What its reader left out.
    pub dropped: Dropped,
    /// Whether its lines may end within a word, as those of a page do. Such words are rejoined.
    divides_words: bool,
    /// How many of the dropped bytes the file itself marks as standing outside its body.
    outside_body: usize,
    /// Which text it is, if its file is of a kind that holds several.
    pub member: Option<Member>,
    /// Whether [`ReadOptions::language`] can change what is read from this file.
    pub depends_on_language: bool,
}

impl Extracted {
    fn new(text: String, metadata: Metadata) -> Self {
        Self {
            text,
            metadata,
            ..Self::default()
        }
    }

    /// A text whose lines may end within a word.
    fn of_lines(text: String, metadata: Metadata, dropped: Dropped) -> Self {
        Self {
            dropped,
            divides_words: true,
            ..Self::new(text, metadata)
        }
    }

    fn drop_lines(&mut self, pattern: &Regex) {
        let mut kept = String::with_capacity(self.text.len());
        for line in self.text.split_inclusive('\n') {
            if pattern.is_match(line.trim_end_matches(['\r', '\n'])) {
                self.dropped.add(Reason::Pattern, line);
            } else {
                kept.push_str(line);
            }
        }
        self.text = kept;
    }

    /// The steps that follow every reader.
    fn finish(&mut self) {
        if self.divides_words {
            self.text = hyphens::rejoin(std::mem::take(&mut self.text));
        }
        if let Cow::Owned(composed) = nfc(&self.text) {
            self.text = composed;
        }
        self.warnings.extend(doubts::of(self));
    }
}

/// A text within a larger file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its place among the file's members, from 1, counting those without text.
    pub number: u32,
    /// Its own id, or else a hash of its markup. No reading option changes it.
    /// Where members of one file would share a key, the later ones end in `~2`, `~3` and so on.
    pub key: String,
}

/// Reads the texts of one file: one, or several from a `teiCorpus`. `name` is for messages.
pub fn extract(name: &str, bytes: Cow<[u8]>, options: &ReadOptions) -> Result<Vec<Extracted>> {
    check_size(name, bytes.len() as u64)?;
    let bytes = crate::archive::gzip::unpacked(name, bytes)?;
    let encoding = options.checked_encoding()?;
    let format = options.format.as_deref().map(format_named).transpose()?;
    let is_raw = options.raw || format == Some(RAW);
    // As it stands, an ePub or a docx is a zip and no text.
    let mut texts = if is_raw && !is_zipped_document(&bytes) {
        vec![read_raw(name, Cow::Borrowed(&bytes), encoding)?]
    } else {
        let format = format.filter(|_| !is_raw);
        read(&Input::new(name, &bytes, encoding, options), format)?
    };
    let unwanted_lines = options.checked_pattern()?;
    for text in &mut texts {
        if let Some(pattern) = &unwanted_lines {
            text.drop_lines(pattern);
        }
        if text.format != RAW {
            text.finish();
        }
    }
    checks::warn_of_garbling(&mut texts, &bytes, encoding.is_some());
    without_empty_texts(name, texts)
}

impl ReadOptions {
    /// Reads the texts of a file that is in memory. Doubts about them go to `progress` as notes.
    pub fn read(&self, name: &str, bytes: &[u8], progress: &dyn Progress) -> Result<Vec<Text>> {
        let mut texts = Vec::new();
        for extracted in extract(name, bytes.into(), self)? {
            let name = match extracted.member {
                Some(member) => format!("{name}#{}", member.number),
                None => name.to_owned(),
            };
            for warning in &extracted.warnings {
                progress.note(&format!("{name}: {warning}"));
            }
            texts.push(Text {
                name,
                body: extracted.text,
                metadata: extracted.metadata,
                format: extracted.format.to_owned(),
                warnings: extracted.warnings,
                dropped: extracted.dropped,
            });
        }
        Ok(texts)
    }
}

fn read(file: &Input, format: Option<&str>) -> Result<Vec<Extracted>> {
    let reader = match format {
        Some(format) => reader::named(format).expect("the name was checked"),
        None => reader::detect(file)?,
    };
    let mut texts = reader.read(file)?;
    for text in &mut texts {
        text.format = reader.name();
        if let Some(encoding) = file.encoding_used() {
            record_encoding(encoding, &mut text.metadata);
        }
    }
    Ok(texts)
}

fn read_raw(
    name: &str,
    bytes: Cow<[u8]>,
    encoding: Option<&'static Encoding>,
) -> Result<Extracted> {
    let (text, encoding) = decode(bytes, encoding);
    check_is_text(name, &text)?;
    let mut metadata = Metadata::default();
    record_encoding(encoding, &mut metadata);
    Ok(Extracted {
        format: RAW,
        ..Extracted::new(text.into_owned(), metadata)
    })
}

fn record_encoding(encoding: &'static Encoding, metadata: &mut Metadata) {
    if encoding != Encoding::utf8() {
        let evidence = "the file's bytes";
        metadata.offer("encoding", encoding.name(), Basis::Inferred, evidence);
    }
}

/// The texts that have letters. The first of them warns of any that have none.
fn without_empty_texts(name: &str, texts: Vec<Extracted>) -> Result<Vec<Extracted>> {
    let members = texts.len();
    let mut kept = Vec::new();
    let mut empty = Vec::new();
    let mut dropped = Dropped::default();
    for (number, text) in (1..).zip(texts) {
        if text.text.contains(is_letter) {
            kept.push(text);
        } else {
            empty.push(number.to_string());
            dropped.append(text.dropped);
        }
    }
    let Some(first) = kept.first_mut() else {
        return Err(Error::input(name, doubts::nothing_left(&dropped)));
    };
    if !empty.is_empty() {
        let empty = empty.join(", ");
        first
            .warnings
            .push(format!("of {members} members, these have no text: {empty}"));
    }
    Ok(kept)
}

#[cfg(test)]
mod tests;
