//! Project Gutenberg's plain text, in every layout since 1990.

mod advertisements;
mod boilerplate;
mod brackets;
mod header;
mod markup;
mod notes;
mod paragraphs;
mod title_page;

pub(super) use boilerplate::has_boilerplate;

use crate::Result;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::spelling_note::offer_spelling;
use crate::extract::{Extracted, typing};
use crate::model::metadata::Metadata;
use crate::model::metadata::word_lists::phrases;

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
    phrases!(r"\[~[a-z]\]|@{gutenberg.conventions}").is_match(text)
}

pub(super) fn read(source: &str) -> Extracted {
    let parts = boilerplate::separate(source);
    let mut metadata = Metadata::default();
    if !parts.header.is_empty() {
        header::read(&parts.header, &mut metadata);
    }
    let mut notes = String::new();
    let book = markup::without_tags(parts.book);
    let book = brackets::without_bracketed_notes(&book, &mut notes);
    let book = notes::without_notes(&book, &mut notes);
    offer_spelling(&notes, "the transcriber's note", &mut metadata);
    let text = typing::mend(markup::to_plain_text(book));
    title_page::read(&text, &mut metadata);
    Extracted::new(text, metadata)
}
