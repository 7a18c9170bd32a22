//! What a format provides, and how a file's format is told from its content.

use std::sync::LazyLock;

use super::formats::unknown::{self, Tags};
use super::input::{Input, Syntax};
use super::{Extracted, ReadOptions};
use crate::{Error, Result, archive};

/// A format of files. See `formats/mod.rs` for how to add one.
pub(super) trait Reader: Sync {
    /// What users call it, in lower case.
    fn name(&self) -> &'static str;

    /// What [`Self::recognises`] goes by.
    fn clue(&self) -> Clue;

    /// Whether a file that no earlier reader has claimed is of this format.
    fn recognises(&self, file: &Input) -> Result<bool>;

    /// The file's texts. If its format was named, it may be a file that would not be recognised.
    fn read(&self, file: &Input) -> Result<Vec<Extracted>>;
}

/// What gives a format away, surest first. Readers are asked in this order, and then in the order
/// of their names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clue {
    /// Its first bytes. Only these readers are shown files that are not text.
    Signature,
    /// Its name, for a format that its content does not show.
    Name,
    /// The shape of its tokens and their annotation, whatever elements stand around them.
    Tokens,
    /// The name of its outermost element.
    RootElement,
    /// The lines with which it opens.
    Opening,
    /// A publisher's licence or notes, anywhere in it.
    Boilerplate,
    /// A site's own tags or classes.
    SiteMarkup,
    /// Only that it is HTML, JSON or plain text.
    Syntax,
}

inventory::collect!(&'static dyn Reader);

/// Makes a reader known. A central list would be a second place to edit.
macro_rules! register {
    ($reader:expr) => {
        inventory::submit!(&$reader as &dyn $crate::extract::reader::Reader);
    };
}
pub(super) use register;

/// In the order of their names.
fn readers() -> Vec<&'static dyn Reader> {
    let mut readers: Vec<_> = inventory::iter::<&dyn Reader>().copied().collect();
    readers.sort_by_key(|reader| reader.name());
    readers
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    readers().into_iter().map(|reader| reader.name())
}

pub(super) fn named(name: &str) -> Option<&'static dyn Reader> {
    readers().into_iter().find(|reader| reader.name() == name)
}

pub(super) fn detect(file: &Input) -> Result<&'static dyn Reader> {
    static IN_ORDER: LazyLock<Vec<&dyn Reader>> = LazyLock::new(|| {
        let mut readers = readers();
        readers.sort_by_key(|reader| reader.clue());
        readers
    });
    if let Some(problem) = archive::problem_of_packing(file.bytes) {
        return Err(file.error(problem));
    }
    for &reader in IN_ORDER.iter() {
        if reader.recognises(file)? {
            return unless_marked_up(reader, file);
        }
    }
    let root = file.root()?.unwrap_or_default();
    let problem =
        format!("XML with the root <{root}> is not TEI, ALTO or PAGE; convert it to TEI or text");
    Err(unknown_markup(file, &problem))
}

/// The last readers take any text, so what they claim is first searched for markup.
fn unless_marked_up(reader: &'static dyn Reader, file: &Input) -> Result<&'static dyn Reader> {
    if reader.clue() < Clue::Boilerplate || *file.syntax()? != Syntax::Text {
        return Ok(reader);
    }
    let opening = file.opening()?;
    // A publisher's or a site's reader knows its own tags.
    if reader.clue() == Clue::Syntax {
        match unknown::tags(opening) {
            Some(Tags::Html) => return Ok(named("html").expect("it is registered")),
            Some(Tags::Unknown { example }) => {
                let problem = format!(
                    "the text is full of tags that dair does not know, such as <{example}>; \
                     convert it to TEI or text"
                );
                return Err(unknown_markup(file, &problem));
            }
            None => {}
        }
    }
    match unknown::other_markup(opening) {
        Some(problem) => Err(unknown_markup(file, problem)),
        None => Ok(reader),
    }
}

fn unknown_markup(file: &Input, problem: &str) -> Error {
    file.error(format!(
        "{problem}, or give --read-as plain to take it with its markup"
    ))
}

/// Whether these bytes are one document, such as an ePub, although they are a zip.
pub(crate) fn is_zipped_document(bytes: &[u8]) -> bool {
    let options = ReadOptions::default();
    let file = Input::new("", bytes, None, &options);
    let claims = |reader: &dyn Reader| {
        reader.clue() == Clue::Signature && reader.recognises(&file).unwrap_or(false)
    };
    bytes.starts_with(b"PK") && readers().into_iter().any(claims)
}
