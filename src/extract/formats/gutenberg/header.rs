//! Metadata from the header that Project Gutenberg puts before a book.

use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::Metadata;
use crate::model::text::head;
use crate::pattern;

/// The line that names the book ends within this. Set by judgement, to allow for blank lines and a
/// long title without reaching the licence.
const FIRST_LINE_BYTES: usize = 300;

pub(super) fn read(header: &str, metadata: &mut Metadata) {
    offer_labelled_lines(header, metadata);
    offer_first_line(header, metadata);

    let numbered = pattern!(r"(?i-u)\[e-?(?:book|text) #([0-9]+)\]|GUTENBERG EBOOK ([0-9]+) \*");
    if let Some(found) = numbered.captures(header) {
        let (_, [number]) = found.extract();
        let address = format!("https://www.gutenberg.org/ebooks/{number}");
        metadata.offer("source", &address, Source, "the ebook's number");
    }
    let is_copyrighted = header.contains("COPYRIGHTED Project Gutenberg")
        || header.contains("COPYRIGHTED PROJECT GUTENBERG");
    let licence = if is_copyrighted {
        "Copyrighted; see the file's header"
    } else {
        "Public domain in the USA"
    };
    metadata.offer("licence", licence, Inferred, "Project Gutenberg's header");
}

/// `Title: Os Lusíadas`, with any indented lines after it.
fn offer_labelled_lines(header: &str, metadata: &mut Metadata) {
    let labelled = pattern!(
        r"(?m)^(Title|Author|Translator|Language|Original publication)s?: *(.+(?:\n +\S.*)*)"
    );
    for found in labelled.captures_iter(header) {
        let (_, [label, value]) = found.extract();
        let evidence = format!("the header's {label} line");
        match label {
            "Original publication" => metadata.offer("edition_year", value, Source, evidence),
            "Author" | "Translator" => {
                let names: Vec<&str> = value
                    .lines()
                    .flat_map(|line| line.split(" and "))
                    .map(|name| name.trim_matches([' ', ',']).trim_start_matches("unknown "))
                    .collect();
                metadata.offer(&label.to_lowercase(), &names.join("; "), Source, evidence);
            }
            "Language" => {
                let first = value.split_once(" and ").map_or(value, |(first, _)| first);
                metadata.offer("language", first, Source, evidence);
            }
            _ => {
                let first_line = value.split_once('\n').map_or(value, |(first, _)| first);
                metadata.offer(&label.to_lowercase(), first_line, Source, evidence);
            }
        }
    }
}

/// `The Project Gutenberg eBook of Os Lusíadas, by Luís de Camões`.
fn offer_first_line(header: &str, metadata: &mut Metadata) {
    let first_line = pattern!(concat!(
        r"(?i)Project Gutenberg(?:'s)?(?: e-?(?:book|text)(?:es|s)?)?(?: of|,)? ",
        r"(?<title>[^*\n]+?)(?:,? by (?<author>[^*\n]+?))?[ *]*\n",
    ));
    // The oldest files name the author again, in English, and the newest have only the marker.
    let series = pattern!(r"(?m)^[(*]?#[0-9]+ in our series by ([^*)\n]+)").captures(header);
    let named_again = series.map(|found| found.extract::<1>().1[0].trim());
    let header = format!("{}\n", head(header, FIRST_LINE_BYTES));
    let Some(found) = first_line.captures(&header) else {
        return;
    };
    let mut title = &found["title"];
    let author = found
        .name("author")
        .map(|name| name.as_str())
        .or(named_again);
    if let Some(before) = named_again.and_then(|name| title.strip_suffix(name)) {
        title = before
            .trim_end()
            .rsplit_once(' ')
            .map_or(before, |(title, _by)| title);
    }
    let evidence = "the header's first line";
    if title.parse::<u32>().is_err() {
        metadata.offer("title", title, Inferred, evidence);
    }
    metadata.offer("author", author.unwrap_or(""), Inferred, evidence);
}
