//! The dates of a work, its manuscript and its edition, from a TEI header.
//!
//! The years below were set by judgement. Each trades dating more texts against taking the year of
//! a later edition for that of the work.

use regex::Regex;

use crate::extract::xml::{Kind, Node};
use crate::model::metadata::Basis::{self, Inferred, Source};
use crate::model::metadata::word_lists::phrases;
use crate::model::metadata::{Metadata, Years, author};
use crate::pattern;

/// From this year on, a source is taken to be another digital edition.
const FIRST_DIGITAL_YEAR: i32 = 1990;

/// A file that says it was published before this year gives the imprint of its source.
const FIRST_OWN_IMPRINT_YEAR: i32 = 1900;

/// Up to this year, a printing dates the work. After it come the scholars' editions.
const LAST_EARLY_YEAR: i32 = 1800;

/// Up to this year, so does a printing that shows no sign of an editor.
const LAST_UNEDITED_YEAR: i32 = 1920;

/// So does a printing up to this many years after the author's death.
const POSTHUMOUS_YEARS: i32 = 5;

/// `root` is the `TEI` element, and `life` its author's.
pub(super) fn offer(root: Node, header: Node, life: Option<Years>, metadata: &mut Metadata) {
    let mut offer = |field, years: Option<Years>, basis: Basis, evidence: &str| {
        if let Some(years) = years {
            metadata.offer(field, &years.to_string(), basis, evidence);
        }
    };
    let creation = header.first("creation");
    let created = creation.and_then(|creation| first_date(creation).or_else(|| years(creation)));
    offer("year", created, Source, "creation");
    offer("year", event(root, "written"), Source, "event: written");
    let first_edition = cited_date(header, &["firstedition", "editionfirst"]);
    offer("year", first_edition, Source, "first edition");
    let sent = header.all("correspAction").find_map(first_date);
    offer("year", sent, Source, "correspAction");
    let first_shown = [event(root, "premiere"), event(root, "print")];
    let first_shown = first_shown.into_iter().flatten().min();
    offer("year", first_shown, Source, "event: premiere or print");

    let manuscript = manuscript_date(header);
    offer("manuscript_year", manuscript, Source, "origDate");
    let printed = printing_date(header);
    offer("edition_year", printed, Source, "the printed source");

    let printed_when_new = printed.filter(|&printed| dates_the_work(printed, header, life));
    offer(
        "year",
        printed_when_new,
        Inferred,
        "the printing of the source",
    );
    offer("year", manuscript, Inferred, "the date of the manuscript");
    // The modern "author" of a medieval work is its editor.
    let authors_life = life.filter(|life| life.to <= LAST_EARLY_YEAR || !is_medieval(header));
    let working_life = authors_life.map(author::working_life);
    offer("year", working_life, Inferred, "the author's working life");
}

/// What an element's attributes say, or else its text. A doubtful date is none.
fn years(date: Node) -> Option<Years> {
    if date.attribute("cert").as_deref() == Some("low") {
        return None;
    }
    if let Some(year) = year_in(date, ["when", "value"]) {
        return Some(Years::single(year));
    }
    if let Some(from) = year_in(date, ["notBefore", "from"])
        && let Some(to) = year_in(date, ["notAfter", "to"])
    {
        return Some(Years { from, to });
    }
    Years::parse(&date.text())
}

/// The year in the first of these attributes that the element has.
fn year_in(date: Node, attributes: [&str; 2]) -> Option<i32> {
    let value = attributes.iter().find_map(|name| date.attribute(name))?;
    pattern!("^[0-9]{3,4}").find(&value)?.as_str().parse().ok()
}

fn first_date(within: Node) -> Option<Years> {
    within
        .descendants()
        .filter(|node| node.is("date") || node.is("dateRange") || node.is("origDate"))
        .find_map(years)
}

/// DraCor dates a play by events.
fn event(root: Node, kind: &str) -> Option<Years> {
    root.elements()
        .filter(|child| child.is("standOff"))
        .flat_map(|standoff| standoff.all("event"))
        .filter(|event| event.type_name() == kind)
        .find_map(years)
}

/// The date in a `bibl` of one of these types.
fn cited_date(header: Node, types: &[&str]) -> Option<Years> {
    header
        .all("bibl")
        .filter(|bibl| types.contains(&bibl.type_name().as_str()))
        .find_map(first_date)
}

fn manuscript_date(header: Node) -> Option<Years> {
    let origin = header.all("origin").find_map(first_date);
    origin.or_else(|| header.all("origDate").find_map(years))
}

fn printing_date(header: Node) -> Option<Years> {
    if let Some(stated) = cited_date(header, &["printsource"]) {
        return Some(stated);
    }
    // The earliest date among the sources is the printed book's; the others are digital editions'.
    let earliest = header
        .all("sourceDesc")
        .flat_map(|source| source.all("date"))
        .filter_map(years)
        .filter(|years| years.to < FIRST_DIGITAL_YEAR)
        .min();
    if earliest.is_some() {
        return earliest;
    }
    let published = first_date(header.first("publicationStmt")?)?;
    (published.to < FIRST_OWN_IMPRINT_YEAR).then_some(published)
}

/// An early printing is the best date there is for a work. A later one may be a scholar's edition.
fn dates_the_work(printed: Years, header: Node, life: Option<Years>) -> bool {
    if printed.to <= LAST_EARLY_YEAR {
        return true;
    }
    if is_medieval(header) {
        return false;
    }
    match life {
        Some(life) => printed.from <= life.to + POSTHUMOUS_YEARS,
        None => printed.to <= LAST_UNEDITED_YEAR && !is_edited(header),
    }
}

fn is_medieval(header: Node) -> bool {
    mentions(header, phrases!("(?i-u)@{tei.medieval}"))
}

fn is_edited(header: Node) -> bool {
    if let Some(file) = header.first("fileDesc") {
        let mut editors = file
            .elements()
            .filter(|part| part.is("titleStmt") || part.is("sourceDesc"))
            .flat_map(|part| part.all("editor"));
        if editors.any(|editor| !editor.text().is_empty()) {
            return true;
        }
    }
    mentions(header, phrases!("(?i-u)@{tei.edited}"))
}

fn mentions(header: Node, phrases: &Regex) -> bool {
    header
        .descendants()
        .any(|node| node.kind() == Kind::Text && phrases.is_match(node.source()))
}
