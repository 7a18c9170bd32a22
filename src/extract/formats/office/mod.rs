//! Word processors' documents: zips of XML.

mod docx;
mod odt;
mod walk;

use std::io::Cursor;

use super::stated::{self, Stated};
use crate::archive::Archive;
use crate::extract::MAX_BYTES;
use crate::extract::input::Input;
use crate::extract::xml::{Document, Node};
use crate::model::metadata::{Basis, Metadata};
use crate::model::text::{Encoding, decode};
use crate::{Error, Result};

struct Package<'a> {
    name: &'a str,
    archive: Archive<Cursor<&'a [u8]>>,
    /// The paths of its parts, in order.
    paths: Vec<String>,
}

impl<'a> Package<'a> {
    fn open(file: &Input<'a>) -> Result<Self> {
        let archive = Archive::open(file.name, Cursor::new(file.bytes), MAX_BYTES)?;
        let mut paths = archive.paths();
        paths.sort();
        Ok(Self {
            name: file.name,
            archive,
            paths,
        })
    }

    /// Hands over the root of a part, which must be there.
    fn read(&mut self, path: &str, read: impl FnOnce(Node)) -> Result<()> {
        let (source, _) = decode(self.archive.read_named(path)?, Some(Encoding::utf8()));
        let document = Document::parse(&source)
            .map_err(|fault| Error::input(format!("{}!{path}", self.name), fault.problem))?;
        read(document.root());
        Ok(())
    }

    fn read_if_there(&mut self, path: &str, read: impl FnOnce(Node)) -> Result<()> {
        if self.paths.iter().any(|own| own == path) {
            self.read(path, read)?;
        }
        Ok(())
    }
}

fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// A document's creator, dates and language are those of whoever typed it, and are not the text's.
fn offer_title(properties: Node, metadata: &mut Metadata) {
    if let Some(title) = properties.first("title") {
        let evidence = "the document's properties";
        metadata.offer("title", &title.text(), Basis::Inferred, evidence);
    }
}

/// A property that a user has added, which counts if it is one of dair's fields.
fn offer_property(property: Node, metadata: &mut Metadata) {
    if let Some(name) = property
        .attribute("name")
        .filter(|name| stated::is_known(name))
    {
        Stated::new("the property").offer(&name, &property.text(), metadata);
    }
}
