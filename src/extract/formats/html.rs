//! HTML from any site.

use scraper::Html;

use super::gutenberg;
use crate::Result;
use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::page::{content, selector, text_of};
use crate::extract::reader::{Clue, Reader, register};
use crate::model::dropped::Dropped;
use crate::model::metadata::{Basis, Metadata};

register!(WebPage);

struct WebPage;

impl Reader for WebPage {
    fn name(&self) -> &'static str {
        "html"
    }

    fn clue(&self) -> Clue {
        Clue::Syntax
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        file.is_html()
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let page = file.page()?;
        let main = page.select(selector!("main")).next();
        let (text, dropped) = content(page, main);
        Ok(vec![finish(text, metadata(page), dropped)])
    }
}

fn metadata(page: &Html) -> Metadata {
    let mut metadata = Metadata::default();
    for meta in page.select(selector!("meta")) {
        if let Some(name) = meta.attr("name")
            && let Some(value) = meta.attr("content")
        {
            let name = name.to_lowercase();
            offer_dublin_core(name.trim_start_matches("dc."), value, &mut metadata);
        }
    }
    if let Some(language) = page.root_element().attr("lang") {
        metadata.offer("language", language, Basis::Source, "the page's lang");
    }
    let title: String = page
        .select(selector!("head > title"))
        .map(text_of)
        .collect();
    metadata.offer("title", &title, Basis::Inferred, "the page's title");
    metadata
}

pub(super) fn offer_dublin_core(name: &str, value: &str, metadata: &mut Metadata) {
    let field = match name {
        "title" | "language" => name,
        "creator" | "author" => "author",
        "rights" => "licence",
        _ => return,
    };
    let evidence = format!("the file's {name} entry");
    metadata.offer(field, value, Basis::Source, evidence);
}

/// Gutenberg's HTML and ePub carry the same licence and notes as its plain text.
pub(super) fn finish(text: String, mut metadata: Metadata, mut dropped: Dropped) -> Extracted {
    if !gutenberg::has_boilerplate(&text) {
        return Extracted::of_lines(text, metadata, dropped);
    }
    let book = gutenberg::read(&text);
    metadata.merge(&book.metadata);
    dropped.append(book.dropped);
    Extracted::of_lines(book.text, metadata, dropped)
}
