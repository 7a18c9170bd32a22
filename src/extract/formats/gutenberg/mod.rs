//! Project Gutenberg's plain text, in every layout since 1990.

mod advertisements;
mod boilerplate;
mod brackets;
mod footnotes;
mod header;
mod imprint;
mod lists;
mod markup;
mod paragraphs;
mod title_page;
mod transcribers;

pub(super) use boilerplate::has_boilerplate;

use self::footnotes::Labels;
use crate::Reason;
use crate::Result;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::spelling_note::offer_spelling;
use crate::extract::{Extracted, typing};
use crate::model::dropped::Dropped;
use crate::model::metadata::word_lists::phrases;
use crate::model::metadata::{Basis, Metadata, language};
use crate::model::text::head;

/// A credit with which a file opens ends within this.
const CREDIT_BYTES: usize = 1000;

/// In any other language, a tilde beside a letter is markup or a slip of the scanner.
const LANGUAGES_WITH_TILDES: [&str; 5] = ["pt", "es", "gl", "la", "tl"];

register!(Gutenberg);

struct Gutenberg;

impl Reader for Gutenberg {
    fn name(&self) -> &'static str {
        "gutenberg"
    }

    fn clue(&self) -> Clue {
        Clue::Boilerplate
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        if !file.is_plain_text()? {
            return Ok(false);
        }
        let text = file.unix_text()?;
        Ok(has_boilerplate(text) || has_conventions(text))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        Ok(vec![read(file.unix_text()?)])
    }
}

/// Whether a text whose header was cut off still shows the hands of Gutenberg's volunteers.
fn has_conventions(text: &str) -> bool {
    let opening = head(text.trim_start(), CREDIT_BYTES);
    let (first_paragraph, _) = opening.split_once("\n\n").unwrap_or((opening, ""));
    phrases!(r"\[~[a-z]\]|@{gutenberg.conventions}").is_match(text)
        || (opening.starts_with("Produced by ") && transcribers::is_credit(first_paragraph))
}

pub(super) fn read(source: &str) -> Extracted {
    let mut dropped = Dropped::default();
    let parts = boilerplate::separate(source, &mut dropped);
    let mut metadata = Metadata::default();
    if !parts.header.is_empty() {
        header::read(&parts.header, &mut metadata);
    }
    let mut labels = Labels::default();
    let book = markup::without_tags(parts.book);
    let book = brackets::without_notes(&book, &mut labels, &mut dropped);
    let book = without_paratext(&book, &mut labels, &mut metadata, &mut dropped);
    let book = labels.without_calls(book);
    // Round brackets in a printed word are the author's: `Sesos(tr)is`.
    let mut text =
        typing::without_brackets_in_words(markup::to_plain_text(book, &mut dropped), "[<");
    if metadata
        .get("language")
        .is_none_or(|code| LANGUAGES_WITH_TILDES.contains(&code))
    {
        text = typing::with_tildes_on_letters(text);
    }

    let notes = dropped.of(Reason::TranscribersNotes);
    offer_spelling(notes, "the transcriber's note", &mut metadata);
    imprint::offer_from_notes(notes, &mut metadata);
    if metadata.get("language").is_none()
        && let Some(guessed) = language::guess(&text)
    {
        metadata.offer("language", guessed, Basis::Inferred, "its words");
    }
    Extracted::of_lines(text, metadata, dropped)
}

/// The book without the paragraphs that are not the author's text. Each step passes over what
/// those before it have marked.
fn without_paratext(
    book: &str,
    labels: &mut Labels,
    metadata: &mut Metadata,
    dropped: &mut Dropped,
) -> String {
    let mut paragraphs = paragraphs::of(book);
    transcribers::mark(&mut paragraphs);
    footnotes::mark(&mut paragraphs, labels);
    lists::mark(&mut paragraphs);
    advertisements::mark(&mut paragraphs);
    if let Some(title) = metadata.get("title") {
        title_page::mark_advertisements_before(&mut paragraphs, title);
    }
    let title_page = title_page::mark(&mut paragraphs, metadata.get("author"));
    imprint::offer(&title_page, metadata);

    let mut kept = String::with_capacity(book.len());
    for paragraph in &paragraphs {
        match paragraph.dropped_as {
            Some(reason) => dropped.add(reason, paragraph.text),
            None if paragraph.is_rule() => {}
            None => kept.extend([paragraph.text, "\n\n"]),
        }
    }
    kept
}
