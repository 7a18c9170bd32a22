//! Metadata from a TEI header. Corpora put the same fact in different places, so each field
//! is offered from every known place, best first.

use std::cmp::Reverse;

use super::genre;
use crate::extract::spelling_note::offer_spelling;
use crate::extract::xml::{Kind, Node};
use crate::model::metadata::Basis::Source;
use crate::model::metadata::word_lists::phrases;
use crate::model::metadata::{Metadata, language};
use crate::model::text::{collapse, excerpt};

/// How much is kept of a licence that is written out. Set by judgement: enough to recognise it.
const LICENCE_BYTES: usize = 400;

/// The types of title that are not the work's own.
const OTHER_TITLES: [&str; 7] = [
    "short",
    "idno",
    "sub",
    "gmd",
    "series",
    "collection",
    "project",
];

/// `root` is a `TEI` element or a corpus.
pub(super) fn of(root: Node<'_>) -> Option<Node<'_>> {
    root.elements()
        .find(|child| child.is("teiHeader") || child.is("header"))
}

/// All but the people and the dates, which depend on what the body is.
pub(super) fn read(root: Node) -> Metadata {
    let mut metadata = Metadata::default();
    offer_language(root, &mut metadata);
    let Some(header) = of(root) else {
        return metadata;
    };
    offer_title(header, &mut metadata);
    genre::offer(header, &mut metadata);
    offer_licence(header, &mut metadata);
    for term in keywords(
        header,
        &["textspelling", "spelling", "textorthography", "orthography"],
    ) {
        metadata.offer("spelling", &term, Source, "keywords: spelling");
    }
    if let Some(practice) = header.first("normalization") {
        offer_spelling(&practice.text(), "normalization", &mut metadata);
    }
    let statements = header
        .first("editorialDecl")
        .into_iter()
        .flat_map(Node::elements);
    for statement in statements.filter(|statement| statement.is("p")) {
        offer_spelling(&statement.text(), "editorialDecl", &mut metadata);
    }
    metadata
}

/// The parts of a header that may name the work and its author, best first, each with its name.
pub(super) fn descriptions(header: Node<'_>) -> impl Iterator<Item = (&'static str, Node<'_>)> {
    let names = ["titleStmt", "sourceDesc"].into_iter();
    names.filter_map(move |name| Some((name, header.first(name)?)))
}

/// What an element says on one line, without its notes and identifiers.
pub(super) fn plain_text(element: Node) -> String {
    let mut text = String::new();
    for child in element.children() {
        if child.kind() != Kind::Element {
            text.push_str(&child.characters());
        } else if child.is("choice") {
            text.extend(child.elements().next().map(plain_text));
        } else if child.is("hi") || child.is("ex") || child.is("supplied") {
            text.push_str(&child.text());
        } else if !child.is("idno") && !child.is("note") {
            text.extend([" ", &plain_text(child), " "]);
        }
    }
    collapse(&text).replace(" ,", ",").replace(" .", ".")
}

fn offer_title(header: Node, metadata: &mut Metadata) {
    for (place, description) in descriptions(header) {
        let mut titles: Vec<Node> = description.all("title").collect();
        // Those of a series or a journal come after those of a book, and those after a part's.
        titles.sort_by_key(|title| match title.attribute("level").as_deref() {
            Some("s" | "j") => 2,
            Some("m") => 1,
            _ => 0,
        });
        for element in titles {
            let holds_titles = element.elements().any(|child| child.is("title"))
                && element
                    .children()
                    .all(|child| child.kind() == Kind::Element || child.source().trim().is_empty());
            if holds_titles || OTHER_TITLES.contains(&element.type_name().as_str()) {
                continue;
            }
            let written = plain_text(element);
            let label = phrases!("(?i)@{tei.edition_labels}").find(&written);
            let title = label.map_or(&*written, |label| {
                written[..label.start()].trim_end().trim_end_matches('.')
            });
            let title = title.trim_end_matches([' ', ':', '/']);
            metadata.offer("title", title, Source, format!("{place}/title"));
            if metadata.get("title").is_some() {
                return;
            }
        }
    }
}

/// The keywords of these types.
pub(super) fn keywords(header: Node, types: &[&str]) -> Vec<String> {
    header
        .all("keywords")
        .flat_map(|keywords| keywords.all("term").chain(keywords.all("item")))
        .filter(|term| types.contains(&term.type_name().as_str()))
        .map(Node::text)
        .collect()
}

fn offer_language(root: Node, metadata: &mut Metadata) {
    let header = of(root);
    // The root's language may be only that of the header.
    if let Some(main) = header.and_then(|header| header.first("textLang")?.attribute("mainLang")) {
        metadata.offer("language", &main, Source, "textLang");
    }
    if let Some(first) = root
        .attribute("lang")
        .as_deref()
        .and_then(|marked| marked.split_whitespace().next())
    {
        metadata.offer(
            "language",
            first,
            Source,
            format!("the language of <{}>", root.source()),
        );
    }
    for term in header
        .into_iter()
        .flat_map(|header| keywords(header, &["textlanguage"]))
    {
        metadata.offer("language", &term, Source, "keywords: text.language");
    }
    if metadata.get("language").is_none()
        && let Some(most_used) = listed_languages(root).first()
    {
        metadata.offer("language", most_used, Source, "langUsage");
    }
}

/// The codes of the languages that the header lists, the most used first.
pub(super) fn listed_languages(root: Node) -> Vec<String> {
    let mut languages: Vec<Node> = of(root)
        .into_iter()
        .flat_map(|header| header.all("language"))
        .collect();
    let per_cent = |language: Node| language.attribute("usage")?.parse::<i32>().ok();
    languages.sort_by_key(|&language| Reverse(per_cent(language)));
    let code = |language: Node| match language.attribute("ident").or(language.attribute("id")) {
        Some(code) => language::code(&code),
        None => language::code(&language.text()),
    };
    languages.into_iter().map(code).collect()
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
