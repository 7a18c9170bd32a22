//! TEI: P5, P4, and the TCP, Michigan and CELT variants.

mod alternatives;
mod body;
mod dates;
mod genre;
mod header;
mod people;
mod printing;
mod roles;
mod walk;

use crate::Result;
use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::members::Members;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::xml::{Document, MAX_EXPANSION_MB, Node};
use crate::model::metadata::Metadata;

/// The root elements of TEI, of its corpora, and of the TCP's and Michigan's own formats.
const ROOTS: [&str; 7] = [
    "tei",
    "tei.2",
    "teicorpus",
    "teicorpus.2",
    "ets",
    "dlpstextclass",
    "text",
];

/// What a corpus's header says for all its members.
const INHERITED_FIELDS: [&str; 2] = ["language", "licence"];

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
        let mut numbers = Members::default();
        let mut texts = Vec::new();
        for (element, shared) in members {
            let mut text = read_text(file, &document, element, &shared)?;
            if is_corpus {
                text.member = Some(numbers.next(element.id().as_deref(), element.markup()));
            }
            texts.push(text);
        }
        if texts.is_empty() {
            return Err(file.error(
                "this teiCorpus holds no texts of its own; add the files that it lists instead",
            ));
        }
        Ok(texts)
    }
}

fn is_document(element: Node) -> bool {
    element.is("TEI") || element.is("TEI.2")
}

/// A `TEI` element may hold others, as a `teiCorpus` does.
fn is_corpus(element: Node) -> bool {
    element.is("teiCorpus")
        || element.is("teiCorpus.2")
        || (element.elements().any(is_document)
            && !element.elements().any(|child| child.is("text")))
}

/// Finds the documents in an element, each with what the headers around it say of it.
fn collect_members<'a>(
    element: Node<'a>,
    outer: &Metadata,
    members: &mut Vec<(Node<'a>, Metadata)>,
) {
    if !is_corpus(element) {
        return members.push((element, outer.clone()));
    }
    let mut shared = header::read(element);
    shared.retain(|field, _| INHERITED_FIELDS.contains(&field));
    inherit(&mut shared, outer);
    let mut end = 0;
    for inner in element.descendants() {
        if inner.place() >= end && (is_document(inner) || inner.is("teiCorpus")) {
            end = inner.place() + 1 + inner.descendants().count();
            collect_members(inner, &shared, members);
        }
    }
}

fn inherit(metadata: &mut Metadata, shared: &Metadata) {
    for (field, value) in shared.iter() {
        metadata.offer(field, &value.value, value.basis, &value.evidence);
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
