//! What a title page says. It dates the edition, and the work only where it says so.
//!
//! The limits below were set by judgement. Each trades dating more books against taking a year
//! that the book only mentions.

use crate::model::metadata::word_lists::{self, phrases};
use crate::model::metadata::{Basis, Metadata, Years};
use crate::model::text::{collapse, fold};
use crate::pattern;

/// An imprint is shorter than this.
const MAX_LINE_BYTES: usize = 130;

/// An imprint up to this year that stands beside a later one is that of the book reprinted.
const LAST_EARLY_YEAR: i32 = 1800;

/// After this year, a "first edition" is mostly that of a reprint in a series.
const LAST_FIRST_EDITION: i32 = 1930;

/// A name, with the word before it, has no more words than this.
const MAX_NAME_WORDS: usize = 7;

/// The year of a line that could be an imprint. A day's date is that of a letter, a speech or a
/// preface, and a range is someone's life or the book's subject.
pub(super) fn year_of(line: &str) -> Option<Years> {
    let line = line.trim();
    if line.len() >= MAX_LINE_BYTES || pattern!("[0-9]{4} ?[-–—]+ ?[0-9]{2}").is_match(line) {
        return None;
    }
    let year = pattern!(concat!(
        r"(?-u)\b(1[4-9][0-9]{2}|M\.? ?[DC][MDCLXVI. ]{2,16}[CLXVI])[.,_=*)]*$",
        r"|^(?u:\p{Lu}\p{L}+, )?(1[4-9][0-9]{2})[.,]? (?u:\p{Lu})",
    ));
    let (_, [year]) = year.captures(line)?.extract();
    let folded = fold(line);
    let mut words = folded
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| word.len() > 2);
    let names_month = words.any(|word| word_lists::contains("date.months", word));
    if names_month
        && !phrases!("(?i)@{gutenberg.first_edition}|@{gutenberg.book_trade}").is_match(line)
    {
        return None;
    }
    Years::parse(year)
}

/// Whether a line is a few words, of which all but the first and any particles have capitals.
pub(super) fn is_name(line: &str) -> bool {
    let is_particle = |word: &str| word.len() <= 3 || word.ends_with('.');
    let mut lower = line
        .split_whitespace()
        .skip(1)
        .filter(|word| word.starts_with(char::is_lowercase));
    line.split_whitespace().count() <= MAX_NAME_WORDS && lower.all(is_particle)
}

pub(super) fn offer(lines: &[String], metadata: &mut Metadata) {
    offer_people(lines, metadata);
    let title = fold(metadata.get("title").unwrap_or(""));
    let dated = lines.iter().filter_map(|line| Some((year_of(line)?, line)));
    // A year in the title is the book's subject.
    let dated: Vec<_> = dated
        .filter(|(years, _)| !title.contains(&years.to_string()))
        .collect();
    let Some(&(latest, imprint)) = dated.iter().max() else {
        return;
    };
    let mut offer = |field, years: Years, line| {
        metadata.offer(
            field,
            &years.to_string(),
            Basis::Inferred,
            format!("the title page: {line}"),
        );
    };
    offer("edition_year", latest, imprint);
    for (years, line) in dated {
        let is_reprinted = years.to <= LAST_EARLY_YEAR
            && years < latest
            && phrases!(r"(?i)\b@{gutenberg.imprint}\b").is_match(line);
        let is_first = years.to <= LAST_FIRST_EDITION
            && phrases!("(?i)@{gutenberg.first_edition}").is_match(line);
        if is_reprinted || (is_first && !phrases!("(?i)@{gutenberg.this_edition}").is_match(line)) {
            offer("year", years, line);
        }
    }
}

/// `By Ana Lobo`, on one line or two.
fn offer_people(lines: &[String], metadata: &mut Metadata) {
    let credit = phrases!(
        r"(?i)^[_=]?(?:(?<translator>@{gutenberg.translated_by})|@{gutenberg.by})[.:]?(?: |$)"
    );
    for (at, line) in lines.iter().enumerate() {
        let Some(found) = credit.captures(line) else {
            continue;
        };
        let rest = &line[found[0].len()..];
        let name = if rest.is_empty() {
            lines.get(at + 1).map_or("", String::as_str)
        } else {
            rest
        };
        let name = name.trim_matches(['_', '=', '*', ',', ' ']);
        let field = if found.name("translator").is_some() {
            "translator"
        } else {
            "author"
        };
        let first_word = fold(name.split(' ').next().unwrap_or(name));
        let is_phrase = word_lists::contains("name.particles", &first_word);
        if name.starts_with(char::is_uppercase)
            && !is_phrase
            && is_name(name)
            && !name.contains(char::is_numeric)
        {
            metadata.offer(field, name, Basis::Inferred, "the title page");
        }
    }
}

/// A transcriber may cite the work as `Le Moulin (1785)`.
pub(super) fn offer_from_notes(notes: &str, metadata: &mut Metadata) {
    let Some(title) = metadata.get("title").map(fold) else {
        return;
    };
    for year in pattern!(r"\((1[0-9]{3})\)").captures_iter(notes) {
        let end = year.get_match().start();
        let before = &notes[notes.floor_char_boundary(end.saturating_sub(2 * title.len()))..end];
        if fold(&collapse(before))
            .trim_end_matches(['_', '"', '»', ','])
            .ends_with(&title)
        {
            metadata.offer("year", &year[1], Basis::Inferred, "the transcriber's note");
        }
    }
}
