//! What a format provides, and how a file's format is told from its content.

use super::Extracted;
use super::input::{Input, Syntax};
use crate::Result;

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
    /// The name of its outermost element.
    RootElement,
    /// The lines with which it opens.
    Opening,
    /// A publisher's licence or notes, anywhere in it.
    Boilerplate,
    /// A site's own tags or classes.
    SiteMarkup,
    /// Only that it is HTML, or that it is plain text.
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
    let mut readers = readers();
    readers.sort_by_key(|reader| reader.clue());
    for reader in readers {
        if reader.recognises(file)? {
            return Ok(reader);
        }
    }
    Err(match file.syntax()? {
        Syntax::Xml { root } => file.error(format!(
            "XML with the root <{root}> is not TEI; \
             convert it to TEI or plain text, or take the file out"
        )),
        Syntax::Json => file.error(
            "this is JSON, not a text; save the text in it as plain text, or take the file out",
        ),
        Syntax::Html | Syntax::Text => unreachable!("html and plain take all that is left"),
    })
}
