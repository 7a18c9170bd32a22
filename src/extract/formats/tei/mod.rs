//! TEI: P5, P4, and the TCP, Michigan and CELT variants.

mod body;
mod dates;
mod header;
mod roles;
mod walk;

use self::body::Body;
use crate::Result;
use crate::extract::input::Input;
use crate::extract::members::Members;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::xml::{Document, MAX_EXPANSION_MB, Node};
use crate::extract::{Extracted, ReadOptions, hyphens};
use crate::model::metadata::{Basis, Metadata, language};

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
        let root = document.root();
        if root.source().to_ascii_lowercase().starts_with("teicorpus") {
            return read_corpus(file, &document);
        }
        let text = read_text(file, &document, root, header::read(root))?;
        Ok(vec![text])
    }
}

fn read_corpus(file: &Input, document: &Document) -> Result<Vec<Extracted>> {
    let corpus = document.root();
    let shared = header::read(corpus);
    let elements = corpus
        .descendants()
        .filter(|node| node.is("TEI") || node.is("TEI.2"));
    let mut members = Members::default();
    let mut texts = Vec::new();
    for element in elements {
        let mut metadata = header::read(element);
        for (field, value) in shared.iter() {
            if INHERITED_FIELDS.contains(&field) {
                metadata.offer(field, &value.value, value.basis, &value.evidence);
            }
        }
        let mut text = read_text(file, document, element, metadata)?;
        text.member = Some(members.next(element.id().as_deref(), element.markup()));
        texts.push(text);
    }
    if texts.is_empty() {
        return Err(file.error(
            "this teiCorpus holds no texts of its own; add the files that it lists instead",
        ));
    }
    Ok(texts)
}

/// Reads one `TEI` element, of which its header has said `metadata`.
fn read_text(
    file: &Input,
    document: &Document,
    element: Node,
    mut metadata: Metadata,
) -> Result<Extracted> {
    // Only those of the body are worth a warning.
    document.take_unknown_entities();
    let body = read_body(element, &mut metadata, file.options);
    if document.has_expanded_too_far() {
        return Err(file.error(format!(
            "the file's entities refer to themselves, \
             or expand past the limit of {MAX_EXPANSION_MB} MB"
        )));
    }
    if let Some(language) = body.language.as_deref()
        && metadata.get("language") != Some(language)
    {
        let evidence = "the language marked on the passages kept";
        metadata.set("language", language, Basis::Source, evidence)?;
    }
    metadata.offer_genre(body.form, "the body's markup");

    let mut warnings = body.warnings;
    let unknown = document.take_unknown_entities();
    if !unknown.is_empty() {
        let written: Vec<String> = unknown.iter().map(|name| format!("&{name};")).collect();
        warnings.push(format!(
            "unknown entities were left out: {}; declare them in the file's DOCTYPE",
            written.join(" ")
        ));
    }
    Ok(Extracted {
        warnings,
        // Even where no passage is marked, the language that was asked for is recorded.
        depends_on_language: true,
        ..Extracted::new(hyphens::rejoin(body.text), metadata)
    })
}

/// Some corpora list in `langUsage` only the languages that a text quotes. The body is then read
/// again, in the language of its words.
fn read_body(element: Node, metadata: &mut Metadata, options: &ReadOptions) -> Body {
    let body = body::read(element, metadata.get("language"), options);
    let is_only_listed =
        options.language.is_none() && metadata.evidence("language") == Some(header::LANG_USAGE);
    let is_ruled_out = |code: &str| language::rules_out(&body.text, code);
    if !(is_only_listed && body.language.as_deref().is_some_and(is_ruled_out)) {
        return body;
    }
    metadata.remove("language");
    if let Some(guessed) = language::guess(&body.text) {
        let evidence = "its words, which langUsage does not fit";
        metadata.offer("language", guessed, Basis::Inferred, evidence);
    }
    body::read(element, metadata.get("language"), options)
}
