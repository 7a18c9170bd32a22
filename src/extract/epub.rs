//! ePub: the chapters in reading order.

use std::io::Cursor;

use super::xml::Document;
use super::{Extracted, Fault, MAX_BYTES, html};
use crate::archive::Archive;
use crate::model::metadata::Metadata;
use crate::model::text::decode;
use crate::{Error, Result};

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Extracted> {
    let mut archive = Archive::open(name, Cursor::new(bytes), MAX_BYTES)?;
    let mut member =
        |path: &str| Ok::<_, Error>(decode(archive.read_named(path)?, None).0.into_owned());
    let within = |path: &str| {
        let place = format!("{name}!{path}");
        move |fault: Fault| Error::input(place, fault.problem)
    };

    const CONTAINER: &str = "META-INF/container.xml";
    let container = member(CONTAINER)?;
    let container = Document::parse(&container).map_err(within(CONTAINER))?;
    let path = container
        .root()
        .first("rootfile")
        .and_then(|file| file.attribute("full-path"));
    let path = path.ok_or_else(|| {
        Error::input(
            name,
            "this zip names no ePub package; save its text as plain text or ePub",
        )
    })?;
    let package = member(&path)?;
    let package = Document::parse(&package).map_err(within(&path))?;
    let package = package.root();

    let mut metadata = Metadata::default();
    for entry in package
        .all("metadata")
        .flat_map(|entries| entries.elements())
    {
        html::offer_dublin_core(entry.source(), &entry.text(), &mut metadata);
    }
    let subjects: Vec<String> = package
        .all("subject")
        .map(|subject| subject.text())
        .collect();
    metadata.offer_genre(subjects.iter().map(String::as_str), "the subject");

    let chapters = package.all("item").filter(|item| {
        item.attribute("media-type")
            .is_none_or(|kind| kind.contains("html"))
            && !item
                .attribute("properties")
                .is_some_and(|list| list.contains("nav"))
    });
    let mut chapters: foldhash::HashMap<_, _> = chapters
        .filter_map(|item| Some((item.attribute("id")?, item.attribute("href")?)))
        .collect();
    let mut text = String::new();
    for reference in package.all("itemref").filter(|reference| {
        reference
            .attribute("linear")
            .is_none_or(|linear| linear != "no")
    }) {
        let Some(href) = reference
            .attribute("idref")
            .and_then(|id| chapters.remove(&id))
        else {
            continue;
        };
        let mut steps: Vec<&str> = path.split('/').collect();
        steps.pop();
        let href = percent_encoding::percent_decode_str(&href).decode_utf8_lossy();
        for step in href.split('/').filter(|&step| step != ".") {
            if step == ".." {
                steps.truncate(steps.len().saturating_sub(1))
            } else {
                steps.push(step)
            }
        }
        let chapter = steps.join("/");
        let page = html::parse(&member(&chapter)?).map_err(within(&chapter))?;
        text.extend([html::running_text(page.root_element()).as_str(), "\n"]);
    }
    Ok(html::finish(text, metadata, "epub"))
}
