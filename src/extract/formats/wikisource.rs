//! Wikisource pages as MediaWiki renders them, by its legacy parser or by Parsoid: a saved page,
//! or only the parser's output for each page of a work.

use scraper::Html;

use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::page::{self, selector, text_of};
use crate::extract::reader::{Clue, Reader, register};
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::Metadata;
use crate::model::metadata::word_lists::phrases;
use crate::model::text::head;
use crate::{Result, pattern};

/// WS Export's title page ends within this. Set by judgement, to hold a long title and its authors.
const TITLE_PAGE_BYTES: usize = 1000;

register!(Wikisource);

struct Wikisource;

impl Reader for Wikisource {
    fn name(&self) -> &'static str {
        "wikisource"
    }

    fn clue(&self) -> Clue {
        Clue::SiteMarkup
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        if !file.is_html()? {
            return Ok(false);
        }
        let marks = selector!(
            "#mw-content-text, .mw-parser-output, .mw-content-ltr, .ws-noexport, .prp-pages-output"
        );
        Ok(file.page()?.select(marks).next().is_some())
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let page = file.page()?;
        let categories = categories(page, file.text()?);
        if categories.iter().any(|name| lists_works(name)) || says_that_it_lists_works(page) {
            return Err(file.error(
                "this is a disambiguation page, not a text; take one of the pages that it lists",
            ));
        }
        let mut metadata = Metadata::default();
        offer_header(page, &mut metadata);
        offer_categories(&categories, &mut metadata);
        offer_language_and_licence(page, &mut metadata);

        let content = page.select(selector!("#mw-content-text")).next();
        let (text, mut dropped) = page::content(page, content);
        let text = without_export_pages(text, &mut metadata, &mut dropped);
        Ok(vec![Extracted::of_lines(text, metadata, dropped)])
    }
}

/// Whether a category marks pages that only list versions, or works of one name.
pub(crate) fn lists_works(category: &str) -> bool {
    phrases!("(?i)@{wikisource.list_categories}").is_match(category)
}

fn says_that_it_lists_works(page: &Html) -> bool {
    for notice in page.select(selector!(".ambox, .header_notes")) {
        if phrases!("(?i)@{wikisource.list_notices}").is_match(&text_of(notice)) {
            return true;
        }
    }
    let marks =
        selector!(r#"meta[property="mw:PageProp/disambiguation"], #disambigbox, #disambig"#);
    page.select(marks).next().is_some()
}

/// The categories that a saved page names in its script, and those that it links to.
fn categories(page: &Html, source: &str) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(list) = pattern!(r#""wgCategories":\s*\[([^\]]*)\]"#).captures(source) {
        names.extend(list[1].split(',').map(|name| name.replace('"', "")));
    }
    let links = selector!(r#"#catlinks li a, link[rel="mw:PageProp/Category"]"#);
    for link in page.select(links) {
        if let Some(name) = link.attr("title").or(link.attr("href")) {
            names.push(name.to_owned());
        }
    }
    names.iter().map(|name| name.replace('_', " ")).collect()
}

/// Takes the year and the genre from the names of categories, with or without their namespace.
pub(crate) fn offer_categories(categories: &[String], metadata: &mut Metadata) {
    let names: Vec<String> = categories
        .iter()
        .map(|name| name.replace('_', " "))
        .collect();
    for name in &names {
        if let Some(dated) = phrases!("(?:^|:)@{wikisource.year_categories}$").find(name)
            && let Some(year) = pattern!("[0-9]{4}").find(dated.as_str())
        {
            let evidence = format!("the category {name}");
            metadata.offer("year", year.as_str(), Source, evidence);
        }
    }
    metadata.offer_genre(names.iter().map(String::as_str), "the category");
}

fn offer_header(page: &Html, metadata: &mut Metadata) {
    let year = selector!("#ws-year, .ws-year, #header_year_text, .wst-header-year-text");
    for (field, selector) in [
        ("title", selector!("#ws-title, .ws-title")),
        ("author", selector!("#ws-author, .ws-author")),
        ("translator", selector!("#ws-translator, .ws-translator")),
        ("year", year),
    ] {
        for element in page.select(selector) {
            let evidence = format!("the page's ws-{field}");
            metadata.offer(field, &text_of(element), Source, evidence);
        }
    }
}

fn offer_language_and_licence(page: &Html, metadata: &mut Metadata) {
    let marked = selector!(".mw-content-ltr[lang], html[lang]");
    if let Some(language) = page.select(marked).find_map(|content| content.attr("lang")) {
        metadata.offer("language", language, Inferred, "the wiki's language");
    }
    if let Some(licence) = page.select(selector!(".licensetpl_short")).next() {
        metadata.offer("licence", &text_of(licence), Source, "the licence box");
    }
}

/// WS Export adds a title page, which ends in its stamp, and a colophon.
fn without_export_pages(text: String, metadata: &mut Metadata, dropped: &mut Dropped) -> String {
    let stamp = phrases!(r"(?m)^@{wikisource.export_stamps}.*\n");
    let Some(stamp) = stamp.find(head(&text, TITLE_PAGE_BYTES)) else {
        return text;
    };
    offer_title_page(&text[..stamp.start()], metadata);
    let colophon = phrases!("(?m)^@{wikisource.export_colophons}$").find_at(&text, stamp.end());
    let end = colophon.map_or(text.len(), |colophon| colophon.start());
    dropped.add(Reason::Header, &text[..stamp.end()]);
    dropped.add(Reason::Header, &text[end..]);
    text[stamp.end()..end].trim_start().to_owned()
}

/// Its lines are title, author and year. The author may be missing.
fn offer_title_page(title_page: &str, metadata: &mut Metadata) {
    for line in title_page.lines().filter(|line| !line.is_empty()) {
        let is_number = line.bytes().all(|byte| byte.is_ascii_digit());
        let field = if metadata.get("title").is_none() {
            "title"
        } else if metadata.get("author").is_none() && !is_number {
            "author"
        } else {
            "year"
        };
        metadata.offer(field, line, Source, "the export's title page");
    }
}
