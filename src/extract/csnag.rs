//! Corpas Stairiúil na Gaeilge: plain text with tags such as `<L 12>` for a page.

use super::plain::{self, replace};
use super::{Extracted, Fault};
use crate::model::metadata::{Basis, Metadata};
use crate::pattern;

pub(super) fn has_tags(opening: &str) -> bool {
    pattern!(r"(?m)^[ \t]*<L [^<>\n]*>").is_match(opening)
}

pub(super) fn read(source: &str) -> Extracted {
    let text = replace(
        source.to_owned(),
        pattern!(r"(?m)^[ \t]*(<[A-Z]( [^<>\n]*)?>[ \t]*)+\n?|<[A-Z] [^<>\n]*>"),
        "",
    );
    let mut metadata = Metadata::default();
    metadata.offer("language", "ga", Basis::Inferred, "CSnaG's page tags");
    Extracted {
        text: plain::mend(text),
        metadata,
        format: "csnag",
        warnings: Vec::new(),
        ..Extracted::default()
    }
}

/// Reads a page of the site, if this is one. Its raw text stands in a `textarea`.
pub(super) fn read_page(page: &scraper::Html, source: &str) -> Option<Result<Extracted, Fault>> {
    let areas = page
        .select(super::html::selector!("textarea"))
        .map(|area| area.text().collect::<String>());
    let text = areas
        .max_by_key(String::len)
        .filter(|text| !text.trim().is_empty());
    if !(source.contains("fsg_function=") || text.as_deref().is_some_and(has_tags)) {
        return None;
    }
    Some(text.map(|text| read(&text)).ok_or_else(|| {
        Fault::whole(
            "this CSnaG page does not hold a raw text; download the text itself from its page",
        )
    }))
}
