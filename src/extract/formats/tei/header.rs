//! Metadata from a TEI header. Corpora put the same fact in different places, so each field
//! is offered from every known place, best first.

use std::cmp::Reverse;

use super::dates;
use crate::extract::spelling_note::offer_spelling;
use crate::extract::xml::{Kind, Node};
use crate::model::metadata::Basis::Source;
use crate::model::metadata::word_lists::phrases;
use crate::model::metadata::{Metadata, Years, author};
use crate::model::text::{collapse, excerpt};

/// The evidence for a language that is only listed in the header.
pub(super) const LANG_USAGE: &str = "langUsage";

/// How much is kept of a licence that is written out. Set by judgement: enough to recognise it.
const LICENCE_BYTES: usize = 400;

/// The types of title that are not the work's own.
const OTHER_TITLES: [&str; 5] = ["short", "idno", "sub", "gmd", "series"];

/// The types of keyword that may name a genre, among them none.
const GENRE_TERMS: [&str; 5] = ["", "textgenre", "genre", "genretitle", "tipotexto"];

/// `root` is a `TEI` element or a corpus.
pub(super) fn read(root: Node) -> Metadata {
    let mut metadata = Metadata::default();
    offer_marked_language(root, &mut metadata);
    let is_header = |child: &Node| child.is("teiHeader") || child.is("header");
    let Some(header) = root.elements().find(is_header) else {
        return metadata;
    };
    offer_title(header, &mut metadata);
    let life = offer_author(header, &mut metadata);
    offer_listed_language(header, &mut metadata);
    offer_genre(header, &mut metadata);
    dates::offer(root, header, life, &mut metadata);
    offer_licence(header, &mut metadata);
    if let Some(practice) = header.first("normalization") {
        offer_spelling(&practice.text(), "normalization", &mut metadata);
    }
    metadata
}

fn offer_marked_language(root: Node, metadata: &mut Metadata) {
    // The TCP puts `text` one level down.
    let text = root
        .elements()
        .flat_map(|child| [child].into_iter().chain(child.elements()))
        .find(|node| node.is("text"));
    let body = text.and_then(|text| text.elements().find(|child| child.is("body")));
    for element in [body, text, Some(root)].into_iter().flatten() {
        if let Some(marked) = element.attribute("lang")
            && let Some(first) = marked.split_whitespace().next()
        {
            let evidence = format!("the language of <{}>", element.source());
            metadata.offer("language", first, Source, evidence);
        }
    }
}

/// The parts of a header that may name the work and its author, best first, each with its name.
fn descriptions(header: Node<'_>) -> impl Iterator<Item = (&'static str, Node<'_>)> {
    let names = ["titleStmt", "sourceDesc"].into_iter();
    names.filter_map(move |name| Some((name, header.first(name)?)))
}

fn offer_title(header: Node, metadata: &mut Metadata) {
    for (place, description) in descriptions(header) {
        for element in description.all("title") {
            let holds_titles = element.first("title").is_some();
            if holds_titles || OTHER_TITLES.contains(&element.type_name().as_str()) {
                continue;
            }
            let written = element.text();
            let edition = phrases!(r"(?i)(\s*[:.]?\s*@{tei.edition_labels})+\s*$");
            let title = edition.replace(&written, "");
            let title = title.trim_end_matches([' ', ':', '/']);
            metadata.offer("title", title, Source, format!("{place}/title"));
        }
    }
}

/// Returns the author's life dates, if they are given.
fn offer_author(header: Node, metadata: &mut Metadata) -> Option<Years> {
    let mut life = None;
    for (place, description) in descriptions(header) {
        let mut names = description.all("author").map(person);
        let Some(written) = names.find(|name| !name.is_empty()) else {
            continue;
        };
        life = author::life(&written);
        // Catalogues file an anonymous work under the library that holds its manuscript.
        if !phrases!(r"\b@{tei.holders}").is_match(&written) {
            metadata.offer("author", &written, Source, format!("{place}/author"));
        }
        if (metadata.get("author")).is_some_and(|name| name != author::ANONYMOUS) {
            break;
        }
    }
    life
}

/// A name that may be divided into parts, given in several forms, or followed by identifiers.
fn person(element: Node) -> String {
    let forms = element
        .elements()
        .filter(|child| child.is("name") || child.is("persName"));
    match forms.min_by_key(|form| form.type_name() != "full") {
        Some(form) if form.type_name() == "short" => return String::new(),
        Some(form) => return person(form),
        None => {}
    }
    let mut name = String::new();
    for part in element.children() {
        if part.kind() != Kind::Element {
            name.push_str(&part.characters());
        } else if !part.is("idno") && !part.is("note") {
            name.extend([" ", &part.text(), " "]);
        }
    }
    collapse(&name)
}

/// The keywords of these types.
fn keywords(header: Node, types: &[&str]) -> Vec<String> {
    header
        .all("keywords")
        .flat_map(|keywords| keywords.all("term").chain(keywords.all("item")))
        .filter(|term| types.contains(&term.type_name().as_str()))
        .map(Node::text)
        .collect()
}

fn offer_listed_language(header: Node, metadata: &mut Metadata) {
    for term in keywords(header, &["textlanguage"]) {
        metadata.offer("language", &term, Source, "keywords: text.language");
    }
    // Of those that are used as much, the first counts.
    let languages = header.all("language");
    let Some(most_used) = languages.min_by_key(|&language| Reverse(usage(language).unwrap_or(0)))
    else {
        return;
    };
    let written = match most_used.attribute("ident").or(most_used.attribute("id")) {
        Some(code) => code.into_owned(),
        None => most_used.text(),
    };
    metadata.offer("language", &written, Source, LANG_USAGE);
}

/// A language's share of the text, in per cent.
fn usage(language: Node) -> Option<i32> {
    language.attribute("usage")?.parse().ok()
}

fn offer_genre(header: Node, metadata: &mut Metadata) {
    let terms = keywords(header, &GENRE_TERMS);
    metadata.offer_genre(terms.iter().map(String::as_str), "keywords");
    let mut descriptions = header.all("textDesc");
    if descriptions.any(|description| description.first("timeSlot").is_some()) {
        metadata.offer_genre(["novel"], "an ELTeC text");
    }
}

fn offer_licence(header: Node, metadata: &mut Metadata) {
    let Some(availability) = header.first("availability") else {
        return;
    };
    let licence = availability.first("licence");
    let written = match licence.and_then(|licence| licence.attribute("target")) {
        Some(link) => link.into_owned(),
        None => excerpt(&licence.unwrap_or(availability).text(), LICENCE_BYTES),
    };
    metadata.offer("licence", &written, Source, "availability");
}
