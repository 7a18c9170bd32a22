//! ePub: the chapters in reading order.

use std::io::Cursor;

use foldhash::HashMap;
use memchr::memmem;

use super::html;
use crate::archive::Archive;
use crate::extract::input::{Fault, Input};
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::xml::{Document, Node};
use crate::extract::{Extracted, MAX_BYTES, page};
use crate::model::dropped::Dropped;
use crate::model::metadata::Metadata;
use crate::model::text::decode;
use crate::{Error, Result};

/// The member that says where the package is, which in turn lists the chapters.
const CONTAINER: &str = "META-INF/container.xml";

/// The standard puts the media type in a zip's first bytes; this leaves room for extra fields.
const OPENING_BYTES: usize = 128;

/// A zip lists its members at its end. Set by judgement, to hold the list of a large book.
const DIRECTORY_BYTES: usize = 64 << 10;

register!(Epub);

struct Epub;

impl Reader for Epub {
    fn name(&self) -> &'static str {
        "epub"
    }

    fn clue(&self) -> Clue {
        Clue::Signature
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        Ok(is_epub(file.bytes))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let mut archive = Archive::open(file.name, Cursor::new(file.bytes), MAX_BYTES)?;
        let mut read_member = |path: &str| -> Result<String> {
            let (text, _) = decode(archive.read_named(path)?, None);
            Ok(text.into_owned())
        };
        let error_in =
            |path: &str, fault: Fault| Error::input(format!("{}!{path}", file.name), fault.problem);

        let container = read_member(CONTAINER)?;
        let container = Document::parse(&container).map_err(|fault| error_in(CONTAINER, fault))?;
        let root_file = container.root().first("rootfile");
        let Some(package_path) = root_file.and_then(|root| root.attribute("full-path")) else {
            let problem = "this zip names no ePub package; save its text as plain text or ePub";
            return Err(file.error(problem));
        };
        let package = read_member(&package_path)?;
        let package = Document::parse(&package).map_err(|fault| error_in(&package_path, fault))?;

        let mut text = String::new();
        let mut dropped = Dropped::default();
        for link in chapter_links(package.root()) {
            let path = resolve_link(&link, &package_path);
            let chapter =
                page::parse(&read_member(&path)?).map_err(|fault| error_in(&path, fault))?;
            let (kept, left_out) = page::running_text(chapter.root_element());
            dropped.append(left_out);
            text.push_str(&kept);
            text.push('\n');
        }
        Ok(vec![html::finish(text, metadata(package.root()), dropped)])
    }
}

/// An ePub is a zip whose first member states its type, or that at least has a container.
fn is_epub(bytes: &[u8]) -> bool {
    let opening = &bytes[..bytes.len().min(OPENING_BYTES)];
    let directory = &bytes[bytes.len().saturating_sub(DIRECTORY_BYTES)..];
    bytes.starts_with(b"PK\x03\x04")
        && (memmem::find(opening, b"epub+zip").is_some()
            || memmem::find(directory, CONTAINER.as_bytes()).is_some())
}

fn metadata(package: Node) -> Metadata {
    let mut metadata = Metadata::default();
    for entry in package.all("metadata").flat_map(Node::elements) {
        html::offer_dublin_core(entry.source(), &entry.text(), &mut metadata);
    }
    let subjects: Vec<String> = package.all("subject").map(Node::text).collect();
    metadata.offer_genre(subjects.iter().map(String::as_str), "the subject");
    metadata
}

/// The links to the chapters in reading order, each once, without the table of contents.
fn chapter_links(package: Node) -> Vec<String> {
    let mut unread = HashMap::default();
    for item in package.all("item") {
        let is_page = item
            .attribute("media-type")
            .is_none_or(|kind| kind.contains("html"));
        let is_navigation = item
            .attribute("properties")
            .is_some_and(|list| list.contains("nav"));
        if is_page
            && !is_navigation
            && let Some(id) = item.attribute("id")
            && let Some(link) = item.attribute("href")
        {
            unread.insert(id, link);
        }
    }
    let mut links = Vec::new();
    for reference in package.all("itemref") {
        if reference.attribute("linear").as_deref() != Some("no")
            && let Some(id) = reference.attribute("idref")
            && let Some(link) = unread.remove(&id)
        {
            links.push(link.into_owned());
        }
    }
    links
}

/// The path within the zip to which a link in the package leads.
fn resolve_link(link: &str, package_path: &str) -> String {
    let link = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
    let mut steps: Vec<&str> = package_path.split('/').collect();
    steps.pop();
    for step in link.split('/') {
        match step {
            "." => {}
            ".." => {
                steps.pop();
            }
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
