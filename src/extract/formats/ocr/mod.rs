//! What OCR and the recognition of handwriting put out: ALTO, PAGE and hOCR.
//!
//! A folder of pages comes to these readers as its files one after another.

mod alto;
mod hocr;
mod layout;
mod page_xml;
mod zones;

use memchr::memmem;

use crate::extract::ReadOptions;
use crate::extract::input::{Fault, Input};
use crate::extract::reader::Reader;
use crate::extract::xml::Document;
use crate::model::text::line_at;
use crate::{Error, Result};

/// The readers, each with what begins a page in its format.
const FORMATS: [(&dyn Reader, &[&str]); 3] = [
    (&alto::Alto, &["<Page ", ":Page "]),
    (&page_xml::PageXml, &["<Page ", ":Page "]),
    (&hocr::Hocr, &["\"ocr_page\"", "'ocr_page'"]),
];

/// A file that holds recognised pages.
pub(crate) struct RecognisedPages {
    pub format: &'static str,
    /// How many begin in the bytes that were looked at.
    pub count: usize,
}

impl RecognisedPages {
    /// `bytes` are a file, or its opening.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let options = ReadOptions::default();
        let file = Input::new("", bytes, None, &options);
        let (reader, page_starts) = FORMATS
            .iter()
            .find(|(reader, _)| matches!(reader.recognises(&file), Ok(true)))?;
        let count = |start: &&str| memmem::find_iter(bytes, start).count();
        Some(Self {
            format: reader.name(),
            count: page_starts.iter().map(count).sum(),
        })
    }
}

/// Parses one or more files whose outermost elements end with `end_tag`.
fn parse<'a>(file: &'a Input, end_tag: &str) -> Result<Document<'a>> {
    let source = file.text()?;
    Document::parse(source).map_err(|fault: Fault| {
        let before = &source[..source.floor_char_boundary(fault.offset)];
        let Some(last_end) = before.rfind(end_tag) else {
            return file.error_at(source, fault);
        };
        let page = before.matches(end_tag).count() + 1;
        let own = &before[last_end..];
        let line = line_at(own, own.len()).saturating_sub(1).max(1);
        let place = format!("{}, page {page}, line {line}", file.name);
        Error::input(place, fault.problem)
    })
}
