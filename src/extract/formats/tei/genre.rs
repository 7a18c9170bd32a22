//! Genre, subgenre and form, from a TEI header.

use super::header::keywords;
use crate::extract::xml::Node;
use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::Metadata;

/// The types of keyword that may name a genre, among them none.
const GENRES: [&str; 6] = [
    "",
    "textgenre",
    "genre",
    "genretitle",
    "tipotexto",
    "textgenresupergenre",
];

/// Those that name a subgenre, best first.
const SUBGENRES: [&str; 4] = [
    "subgenre",
    "textgenresubgenresummary",
    "textgenresubgenre",
    "genretitle",
];

/// DraCor classes a play by these items of Wikidata.
const PLAYS: [(&str, &str); 4] = [
    ("Q40831", "comedy"),
    ("Q80930", "tragedy"),
    ("Q192881", "tragicomedy"),
    ("Q131084", "libretto"),
];

pub(super) fn offer(header: Node, metadata: &mut Metadata) {
    for term in keywords(header, &["form", "textform"]) {
        metadata.offer("form", &term, Source, "keywords: form");
    }
    let mut labels = keywords(header, &GENRES);
    for class in header.all("classCode") {
        let code = class.text();
        let scheme = class.attribute("scheme").unwrap_or_default();
        if let Some((_, play)) = PLAYS.iter().find(|(item, _)| *item == code) {
            metadata.offer("subgenre", play, Source, "classCode");
            labels.push("drama".to_owned());
        } else if scheme.ends_with("sub") {
            // The Deutsches Textarchiv has schemes for main classes and for subclasses.
            metadata.offer("subgenre", &code, Source, "classCode");
        }
        labels.push(code);
    }
    for term in SUBGENRES.iter().flat_map(|kind| keywords(header, &[kind])) {
        metadata.offer("subgenre", &term, Source, "keywords: subgenre");
    }
    metadata.offer_genre(labels.iter().map(String::as_str), "keywords");

    let mut descriptions = header.all("textDesc");
    if descriptions.any(|description| description.first("timeSlot").is_some()) {
        metadata.offer_genre(["novel"], "an ELTeC text");
    }
    for (element, subgenre) in [("correspDesc", "letter"), ("meeting", "sitting")] {
        if header.first(element).is_some() {
            metadata.offer("genre", "nonfiction", Inferred, element);
            metadata.offer("subgenre", subgenre, Inferred, element);
        }
    }
}
