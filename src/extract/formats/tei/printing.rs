//! The printed book that a TEI file was made from, and whether it is the work's own printing or
//! a later scholar's edition.
//!
//! The years below were set by judgement. Each trades dating more texts against taking the year of
//! a later edition for that of the work.

use regex::Regex;

use super::dates::{self, FIRST_DIGITAL_YEAR, first_date};
use super::header::descriptions;
use crate::extract::xml::{Kind, Node};
use crate::model::metadata::word_lists::phrases;
use crate::model::metadata::{Metadata, Years, author, language};
use crate::pattern;

/// A longer range in a citation is more likely someone's life.
const MAX_PRINTING_YEARS: i32 = 30;

/// No book is older.
const FIRST_PRINTING_YEAR: i32 = 1450;

/// A title that names a year this long before its printing is of an older work.
const LIFETIME: i32 = 80;

/// A file that says it was published before this year gives the imprint of its source.
const FIRST_OWN_IMPRINT_YEAR: i32 = 1900;

/// Up to this year, a printing dates the work. After it come the scholars' editions.
const LAST_EARLY_YEAR: i32 = 1800;

/// Up to this year, so does a printing of a named author that shows no sign of an editor.
const LAST_UNEDITED_YEAR: i32 = 1920;

/// So does a printing up to this many years after the author's death.
pub(super) const POSTHUMOUS_YEARS: i32 = 5;

/// Most books in these languages are editions of far older works.
const CLASSICAL_LANGUAGES: [&str; 10] = [
    "la", "grc", "sa", "pi", "cu", "syc", "cop", "gez", "non", "lzh",
];

pub(super) struct Printing {
    pub years: Years,
    /// Whether it was only picked out of a citation's words.
    is_cited: bool,
}

pub(super) fn of(root: Node, header: Node) -> Option<Printing> {
    let marked = marked_date(root, header).map(|years| Printing {
        years,
        is_cited: false,
    });
    marked.or_else(|| {
        Some(Printing {
            years: cited_year(header)?,
            is_cited: true,
        })
    })
}

fn marked_date(root: Node, header: Node) -> Option<Years> {
    if let Some(stated) = dates::cited(header, &["printsource"]) {
        return Some(stated);
    }
    // The dates of a manuscript, a person or an event are not those of a book.
    let mut books = Vec::new();
    for source in header.all("sourceDesc") {
        collect_dates(source, &mut books);
    }
    let published = books
        .iter()
        .filter(|date| date.type_name() == "publication");
    let printed = published.filter_map(|&date| dates::years(date)).min();
    // The earliest of the others is the printed book's, and the later ones are digital editions'.
    let is_on_paper = |years: &Years| (FIRST_PRINTING_YEAR..FIRST_DIGITAL_YEAR).contains(&years.to);
    let earliest = || {
        books
            .iter()
            .filter_map(|&date| dates::years(date))
            .filter(is_on_paper)
            .min_by_key(|years| (years.to - years.from > MAX_PRINTING_YEARS, *years))
    };
    let of_imprint = || header.all("imprint").find_map(first_date);
    let of_file = || {
        first_date(header.first("publicationStmt")?)
            .filter(|years| years.to < FIRST_OWN_IMPRINT_YEAR)
    };
    let of_title_page = || {
        let text = root.elements().find(|child| child.is("text"))?;
        dates::years(
            text.elements()
                .find(|child| child.is("front"))?
                .first("titlePage")?
                .first("docDate")?,
        )
    };
    printed
        .or_else(earliest)
        .or_else(of_imprint)
        .or_else(of_file)
        .or_else(of_title_page)
}

fn collect_dates<'a>(parent: Node<'a>, dates: &mut Vec<Node<'a>>) {
    let is_of_something_else = [
        "msDesc",
        "listPerson",
        "listEvent",
        "author",
        "editor",
        "correspDesc",
    ];
    for child in parent.elements() {
        if child.is("date") {
            dates.push(child);
        } else if !is_of_something_else.iter().any(|name| child.is(name)) {
            collect_dates(child, dates);
        }
    }
}

/// The year of `Lisboa: Imprensa Nacional, 1873, pp. 1-20`.
fn cited_year(header: Node) -> Option<Years> {
    let source = header.first("sourceDesc")?;
    let citations = source
        .all("bibl")
        .chain(source.elements().filter(|child| child.is("p")));
    let year =
        pattern!(r"(?-u)(?:[,(:]|[A-Za-z]{4}) ?(1[4-9][0-9]{2}|20[0-9]{2})(?:$|[,;)]|\.(?: |$))");
    for citation in citations.filter(|citation| !citation.type_name().contains("digital")) {
        let written = citation.text();
        if let Some(found) = year
            .captures_iter(&written)
            .last()
            .filter(|_| !written.contains("http"))
        {
            return Years::parse(&found[1]);
        }
    }
    None
}

impl Printing {
    /// An early printing is the best date there is for a work. `life` is its writer's.
    pub fn dates_the_work(&self, header: Node, life: Option<Years>, metadata: &Metadata) -> bool {
        let printed = self.years;
        if is_medieval(header) && printed.to > LAST_EARLY_YEAR {
            return false;
        }
        let is_first = edition_number(header).map(|number| number == 1);
        match life {
            _ if is_first == Some(false) => false,
            Some(life) => (life.from..=life.to + POSTHUMOUS_YEARS).contains(&printed.from),
            None if self.is_cited || is_edited(header) => false,
            None if is_first == Some(true) => true,
            None if metadata
                .get("language")
                .is_some_and(|code| CLASSICAL_LANGUAGES.contains(&code)) =>
            {
                false
            }
            None if printed.to <= LAST_EARLY_YEAR => true,
            None => {
                let is_named = metadata
                    .get("author")
                    .is_some_and(|name| name != author::ANONYMOUS);
                printed.to <= LAST_UNEDITED_YEAR
                    && is_named
                    && !is_of_old_language(metadata)
                    && !names_an_earlier_time(header, printed)
            }
        }
    }
}

pub(super) fn is_of_old_language(metadata: &Metadata) -> bool {
    let is_old = |code: &str| CLASSICAL_LANGUAGES.contains(&code) || language::modern(code) != code;
    metadata.get("language").is_some_and(is_old)
}

/// Which edition the source says it is.
fn edition_number(header: Node) -> Option<u32> {
    header
        .first("sourceDesc")?
        .first("edition")?
        .attribute("n")?
        .parse()
        .ok()
}

/// Whether a person whom the header calls the author only edited a far older work.
pub(super) fn is_its_editor(name: &str, life: Option<Years>, header: Node) -> bool {
    if life.is_some_and(|life| life.to <= LAST_EARLY_YEAR) {
        return false;
    }
    if life.is_some() && is_medieval(header) {
        return true;
    }
    let Some((surname, _)) = name.split_once(',') else {
        return false;
    };
    // `Sammlung altenglischer Legenden, herausgegeben von C. Horstmann`.
    titles(header).any(|title| {
        let editing = phrases!("(?i)@{tei.edited}").find(&title);
        editing.is_some_and(|editing| {
            title[editing.end()..].contains(surname) && !title[..editing.start()].contains(surname)
        })
    })
}

pub(super) fn is_translation(header: Node) -> bool {
    titles(header).any(|title| phrases!("(?i)@{tei.translated}").is_match(&title))
}

fn titles(header: Node<'_>) -> impl Iterator<Item = String> {
    descriptions(header)
        .flat_map(|(_, description)| description.all("title"))
        .map(Node::text)
}

/// Whether a title speaks of a century, or of a year before anyone then living could write.
fn names_an_earlier_time(header: Node, printed: Years) -> bool {
    titles(header).any(|title| {
        let years = pattern!(r"(?-u)\b1[0-9]{3}\b").find_iter(&title);
        years
            .filter_map(|year| year.as_str().parse().ok())
            .any(|year: i32| year + LIFETIME < printed.from)
            || phrases!("(?i)@{tei.centuries}").is_match(&title)
    })
}

fn is_medieval(header: Node) -> bool {
    header
        .first("fileDesc")
        .into_iter()
        .chain(header.first("profileDesc"))
        .any(|part| mentions(part, phrases!("(?i)@{tei.medieval}")))
}

/// Whether the source has an editor. Those of the file itself do not count.
fn is_edited(header: Node) -> bool {
    let Some(source) = header.first("sourceDesc") else {
        return false;
    };
    let is_editor = |editor: Node| {
        editor.has_text()
            && editor
                .attribute("role")
                .is_none_or(|role| role.starts_with("ed"))
    };
    let edited = phrases!("(?i)@{tei.edited}");
    source.all("editor").any(is_editor)
        || mentions(source, edited)
        || titles(header).any(|title| edited.is_match(&title))
}

fn mentions(part: Node, phrases: &Regex) -> bool {
    part.descendants()
        .any(|node| node.kind() == Kind::Text && phrases.is_match(node.source()))
}
