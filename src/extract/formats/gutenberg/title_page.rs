//! A title page dates the edition. It dates the work only where it says so.
//!
//! The limits below were set by judgement. Each trades dating more books against taking a year
//! that the book only mentions.

use crate::model::metadata::word_lists::phrases;
use crate::model::metadata::{Basis, Metadata, Years};
use crate::model::text::{collapse, head};
use crate::pattern;

/// How far into a book its title page is looked for.
const MAX_PAGE_BYTES: usize = 3000;

/// A longer paragraph, if it is mostly in lower case, is prose and ends the title page.
const MAX_PARAGRAPH_BYTES: usize = 350;

/// An imprint is shorter than this.
const MAX_LINE_BYTES: usize = 130;

/// An imprint up to this year that stands beside a later one is that of the book reprinted.
const LAST_EARLY_YEAR: i32 = 1800;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DatedLine {
    years: Years,
    line: String,
}

impl DatedLine {
    /// The line with its date, if it ends in one.
    fn new(line: String) -> Option<Self> {
        if line.len() >= MAX_LINE_BYTES {
            return None;
        }
        let year = pattern!(r"(?-u)\b(1[4-9][0-9]{2}|M\.? ?[DC][MDCLXVI. ]{2,16}[CLXVI])[.,_]*$");
        let years = Years::parse(&year.captures(&line)?[1])?;
        Some(Self { years, line })
    }

    /// Such as the author's life.
    fn is_range(&self) -> bool {
        pattern!("[0-9]{4} ?-+ ?[0-9]{4}").is_match(&self.line)
    }

    /// `latest` is the last date on the page.
    fn dates_the_work(&self, latest: Years) -> bool {
        if phrases!("(?i)@{gutenberg.first_edition}").is_match(&self.line) {
            return true;
        }
        self.years.to <= LAST_EARLY_YEAR
            && self.years < latest
            && phrases!(r"(?i)\b@{gutenberg.imprint}\b").is_match(&self.line)
    }

    fn offer_as(&self, field: &str, metadata: &mut Metadata) {
        let evidence = format!("the title page: {}", self.line);
        metadata.offer(field, &self.years.to_string(), Basis::Inferred, evidence);
    }
}

pub(super) fn read(book: &str, metadata: &mut Metadata) {
    let dated: Vec<DatedLine> = lines(book).into_iter().filter_map(DatedLine::new).collect();
    let Some(latest) = dated.iter().map(|line| line.years).max() else {
        return;
    };
    if let Some(imprint) = dated.iter().filter(|line| !line.is_range()).max() {
        imprint.offer_as("edition_year", metadata);
    }
    if let Some(first_edition) = dated.iter().find(|line| line.dates_the_work(latest)) {
        first_edition.offer_as("year", metadata);
    }
}

/// The lines before the first paragraph of prose.
fn lines(book: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in head(book, MAX_PAGE_BYTES).split("\n\n") {
        if is_prose(paragraph) {
            break;
        }
        // Centred lines stand alone; a wrapped sentence is one piece.
        if paragraph.starts_with(' ') {
            lines.extend(paragraph.lines().map(collapse));
        } else {
            lines.push(collapse(paragraph));
        }
    }
    lines
}

fn is_prose(paragraph: &str) -> bool {
    let small_letters = paragraph.chars().filter(|c| c.is_lowercase()).count();
    paragraph.len() > MAX_PARAGRAPH_BYTES && small_letters * 2 > paragraph.len()
}
