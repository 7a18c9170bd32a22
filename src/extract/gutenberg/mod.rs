//! Project Gutenberg's plain text, in every layout since 1990.

mod boilerplate;
mod markup;
mod notes;

pub(super) use boilerplate::is_gutenberg;
pub(super) use notes::offer_spelling;

use super::{Extracted, plain};
use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::{Metadata, Years};
use crate::model::text::{collapse, head};
use crate::pattern;

/// Whether a text whose header was cut off still shows the hands of Gutenberg's volunteers.
pub(super) fn has_conventions(text: &str) -> bool {
    pattern!(r"\[(Illustration|Ilustra(ción|ção)|Footnote|Sidenote|Figura:|~[a-z]\])|Distributed\s+Proofread|Transcriber['’]s [Nn]ote|Notas? d[eo]l? ([Tt]ranscri|editor:)|(?m:^Produced by )|Lista de erros corrigidos")
        .is_match(text)
}

pub(super) fn read(source: &str) -> Extracted {
    let (header, book) = boilerplate::separate(source);
    let mut metadata = Metadata::default();
    if !header.is_empty() {
        read_header(&header, &mut metadata);
    }
    let mut notes = String::new();
    let mut book = markup::without_bracketed_notes(&markup::without_tags(book), &mut notes);
    book = notes::without_notes(&book, &mut notes);
    offer_spelling(&notes, "the transcriber's note", &mut metadata);
    let text = plain::mend(markup::plain(book));
    read_title_page(&text, &mut metadata);
    Extracted {
        text,
        metadata,
        format: "gutenberg",
        warnings: Vec::new(),
        ..Extracted::default()
    }
}

fn read_header(header: &str, metadata: &mut Metadata) {
    for found in pattern!(
        r"(?m)^(Title|Author|Translator|Language|Original publication): *(.+(?:\n +\S.*)*)"
    )
    .captures_iter(header)
    {
        let (_, [name, value]) = found.extract();
        let (field, value) = match name {
            "Original publication" => ("edition_year".to_owned(), value),
            "Language" => (
                name.to_lowercase(),
                value.split(" and ").next().unwrap_or(value),
            ),
            _ => (name.to_lowercase(), value.lines().next().unwrap_or(value)),
        };
        metadata.offer(&field, value, Source, format!("the header's {name} line"));
    }
    let opening = pattern!(
        r"(?i)Project Gutenberg(?:'s)?(?: e-?(?:book|text))?(?: of|,)? ([^*\n]+?)(?:,? by ([^*\n]+?))?[ *]*\n"
    );
    if let Some(found) = opening.captures(head(header, 300)) {
        metadata.offer("title", &found[1], Inferred, "the header's first line");
        metadata.offer(
            "author",
            found.get(2).map_or("", |author| author.as_str()),
            Inferred,
            "the header's first line",
        );
    }
    if let Some(found) =
        pattern!(r"(?i-u)\[e-?(?:book|text) #([0-9]+)\]|GUTENBERG EBOOK ([0-9]+) \*")
            .captures(header)
    {
        metadata.offer(
            "source",
            &format!(
                "https://www.gutenberg.org/ebooks/{}",
                found.extract::<1>().1[0]
            ),
            Source,
            "the ebook's number",
        );
    }
    let copyrighted = header.contains("COPYRIGHTED Project Gutenberg")
        || header.contains("COPYRIGHTED PROJECT GUTENBERG");
    let licence = if copyrighted {
        "Copyrighted; see the file's header"
    } else {
        "Public domain in the USA"
    };
    metadata.offer("licence", licence, Inferred, "Project Gutenberg's header");
}

/// A title page dates the edition. It dates the work only where it says so.
fn read_title_page<'t>(text: &'t str, metadata: &mut Metadata) {
    // Title pages have short lines; prose, which may mention any year, has long ones in lower case.
    let is_prose = |paragraph: &&str| {
        paragraph.len() > 350
            && paragraph.chars().filter(|c| c.is_lowercase()).count() * 2 > paragraph.len()
    };
    // Centred lines stand alone; a wrapped sentence is one piece.
    let lines = |paragraph: &'t str| {
        if paragraph.starts_with(' ') {
            paragraph.lines().collect()
        } else {
            vec![paragraph]
        }
    };
    let page: Vec<String> = head(text, 3000)
        .split("\n\n")
        .take_while(|paragraph| !is_prose(paragraph))
        .flat_map(lines)
        .map(collapse)
        .collect();
    let year = pattern!(r"(?-u)\b(1[4-9][0-9]{2}|M\.? ?[DC][MDCLXVI. ]{2,16}[CLXVI])[.,_]*$");
    let dated: Vec<(Years, &String)> = page
        .iter()
        .filter(|line| line.len() < 130)
        .filter_map(|line| Some((Years::parse(&year.captures(line)?[1])?, line)))
        .collect();
    let is_range = |line: &str| pattern!("[0-9]{4} ?-+ ?[0-9]{4}").is_match(line);
    if let Some((years, line)) = dated.iter().filter(|(_, line)| !is_range(line)).max() {
        metadata.offer(
            "edition_year",
            &years.to_string(),
            Inferred,
            format!("the title page: {line}"),
        );
    }
    let first = pattern!(
        r"(?i)first (published|printed|edition)|(primeira|primera|1\.?[ªa]) edi[cç]|originally published"
    );
    // A reprint may show the first imprint beside its own.
    let imprint = pattern!(r"(?i)\b(anno|año de|impr[eiy]n?[ts]\w*|printed)\b");
    let latest = dated.iter().map(|(years, _)| *years).max();
    let reprinted = |years: Years, line: &str| {
        years.to <= 1800 && Some(years) < latest && imprint.is_match(line)
    };
    if let Some((years, line)) = dated
        .iter()
        .find(|(years, line)| first.is_match(line) || reprinted(*years, line))
    {
        metadata.offer(
            "year",
            &years.to_string(),
            Inferred,
            format!("the title page: {line}"),
        );
    }
}
