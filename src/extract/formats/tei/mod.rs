//! TEI: P5, P4, and the TCP, Michigan and CELT variants.

mod alternatives;
mod body;
mod dates;
mod documents;
mod genre;
mod header;
mod languages;
mod people;
mod printing;
mod roles;
mod walk;

use self::documents::{collect_members, inherit, is_corpus, matter_around};
use crate::Result;
use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::members::Members;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::xml::{Document, MAX_EXPANSION_MB, Node};
use crate::model::dropped::Reason;
use crate::model::metadata::{Basis, Metadata};

/// The root elements of TEI, of its corpora, and of the TCP's and Michigan's own formats.
const ROOTS: [&str; 9] = [
    "tei",
    "tei.2",
    "teicorpus",
    "teicorpus.2",
    "sourcedoc",
    "surface",
    "ets",
    "dlpstextclass",
    "text",
];

register!(Tei);

struct Tei;

impl Reader for Tei {
    fn name(&self) -> &'static str {
        "tei"
    }

    fn clue(&self) -> Clue {
        Clue::RootElement
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        Ok(file.root()?.is_some_and(|root| ROOTS.contains(&root)))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.text()?;
        let document = Document::parse(source).map_err(|fault| file.error_at(source, fault))?;
        let mut members = Vec::new();
        for root in document.roots() {
            collect_members(root, &Metadata::default(), &mut members);
        }
        let is_corpus = members.len() != 1 || is_corpus(document.root());
        let around = if is_corpus {
            matter_around(&document, &members)
        } else {
            String::new()
        };
        let mut numbers = Members::default();
        let mut texts = Vec::new();
        for (element, shared) in members {
            let mut text = read_text(file, &document, element, &shared)?;
            if is_corpus {
                text.member = Some(numbers.next(element.id().as_deref(), element.markup()));
            }
            texts.push(text);
        }
        let Some(first) = texts.first_mut() else {
            return Err(file.error(
                "this teiCorpus holds no texts of its own; add the files that it lists instead",
            ));
        };
        first.dropped.add(Reason::Header, &around);
        Ok(texts)
    }
}

fn read_text(
    file: &Input,
    document: &Document,
    element: Node,
    shared: &Metadata,
) -> Result<Extracted> {
    let mut metadata = header::read(element);
    inherit(&mut metadata, shared);
    let body = body::read(element, &mut metadata, file.options);
    if let Some(header) = header::of(element) {
        let life = people::offer(header, body.is_edition, &mut metadata);
        dates::offer(element, header, life, body.is_edition, &mut metadata);
    }
    if let Some(date) = dates::of_member(element) {
        metadata.offer("year", &date.to_string(), Basis::Source, "docDate");
    }
    if document.has_expanded_too_far() {
        return Err(file.error(format!(
            "the file's entities refer to themselves, \
             or expand past the limit of {MAX_EXPANSION_MB} MB"
        )));
    }
    let mut warnings = Vec::new();
    if body.has_includes {
        warnings.push("XInclude is not followed; add the included files themselves".to_owned());
    }
    if !body.unknown_entities.is_empty() {
        let written = body.unknown_entities.iter().map(|name| format!("&{name};"));
        warnings.push(format!(
            "words with unknown entities were left out: {}; declare them in the file's DOCTYPE",
            written.collect::<Vec<_>>().join(" ")
        ));
    }
    Ok(Extracted {
        warnings,
        // Even where no passage is marked, the language that was asked for is recorded.
        depends_on_language: true,
        outside_body: body.outside,
        ..Extracted::of_lines(body.text, metadata, body.dropped)
    })
}
