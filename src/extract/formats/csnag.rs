//! Corpas Stairiúil na Gaeilge: plain text with tags such as `<L 12>` for a page, either
//! downloaded or in the `textarea` of one of the site's pages.

use scraper::Html;

use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::page::{selector, text_of};
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::typing;
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::{Basis, Metadata};
use crate::{Result, pattern};

register!(Csnag);

struct Csnag;

impl Reader for Csnag {
    fn name(&self) -> &'static str {
        "csnag"
    }

    fn clue(&self) -> Clue {
        Clue::SiteMarkup
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        if !file.is_html()? {
            return Ok(file.is_plain_text()? && has_page_tags(file.opening()?));
        }
        let links_to_the_site = file.text()?.contains("fsg_function=");
        Ok(links_to_the_site || raw_text(file.page()?).is_some_and(|text| has_page_tags(&text)))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        // A page that is known to be the site's may open with any tag, or with none.
        let is_named = file.options.format.is_some();
        let is_page =
            file.is_html()? || (is_named && pattern!(r"(?i-u)<textarea\b").is_match(file.text()?));
        let tagged = if is_page {
            raw_text(file.page()?).ok_or_else(|| {
                file.error(
                    "this CSnaG page does not hold a raw text; \
                     download the text itself from its page",
                )
            })?
        } else {
            file.unix_text()?.to_owned()
        };
        let tags = pattern!(r"(?m)^[ \t]*(<[A-Z]( [^<>\n]*)?>[ \t]*)+\n?|<[A-Z] [^<>\n]*>");
        let mut dropped = Dropped::default();
        let text = typing::mend(typing::drop_matches(
            tagged,
            tags,
            Reason::PageFurniture,
            &mut dropped,
        ));
        let mut metadata = Metadata::default();
        metadata.offer("language", "ga", Basis::Inferred, "CSnaG's page tags");
        Ok(vec![Extracted::of_lines(text, metadata, dropped)])
    }
}

fn has_page_tags(text: &str) -> bool {
    pattern!(r"(?m)^[ \t]*<L [^<>\n]*>").is_match(text)
}

/// What the page's fullest `textarea` holds.
fn raw_text(page: &Html) -> Option<String> {
    let areas = page.select(selector!("textarea")).map(text_of);
    areas
        .max_by_key(String::len)
        .filter(|text| !text.trim().is_empty())
}
