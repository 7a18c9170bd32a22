//! Corpas Stairiúil na Gaeilge. Its markup is inferred, not seen, so a page of
//! any other shape is an error and never an empty or wrong text.

#![cfg(feature = "network")]

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use scraper::{ElementRef, Html};

use super::fetching::{fetch_each, fits, holds_words, ids_or_found, server_fault};
use super::files::File;
use super::http::{Rejection, Url, url};
use super::provider::register;
use super::{Context, Found, Provider, Query, Request};
use crate::error::refuse;
use crate::extract::selector;
use crate::model::metadata::{Basis, Metadata};
use crate::model::text::{collapse, decode, fold};
use crate::{Result, pattern};

const LIST_PAGE: &str = "https://corpas.ria.ie/index.php?fsg_function=1";
const ABOUT_PAGE: &str = "https://corpas.ria.ie/index.php?fsg_function=3";
const RAW_TEXT_PAGE: &str = "https://corpas.ria.ie/index.php?fsg_function=5";

const BY_HAND: &str = "download the text by hand and give it to `dair add`";

/// The list has a page for each letter. The limit only ends links that go on for ever.
const MAX_LIST_PAGES: usize = 100;
/// Longer than any label, so that running text need not be compared with them.
const MAX_LABEL_BYTES: usize = 40;

struct Csnag;

register!(Csnag);

impl Provider for Csnag {
    fn name(&self) -> &'static str {
        "csnag"
    }

    fn about(&self) -> &'static str {
        "Corpas Stairiúil na Gaeilge, by number, or `all`"
    }

    fn query_keys(&self) -> &'static [&'static str] {
        &["language", "author", "limit"]
    }

    fn find(&self, words: &str, query: &Query, context: &Context) -> Result<Vec<Found>> {
        let mut listing = Listing {
            words,
            query,
            letters: Vec::new(),
            texts: BTreeMap::new(),
        };
        // The first page links to one for each letter, or else these are tried unasked.
        listing.read_page(&url(LIST_PAGE)?, context)?;
        if listing.letters.is_empty() && listing.texts.is_empty() {
            listing.letters.extend(('A'..='Z').map(String::from));
        }
        let mut next = 0;
        while next < listing.letters.len() && next + 1 < MAX_LIST_PAGES {
            let mut address = url(LIST_PAGE)?;
            address
                .query_pairs_mut()
                .append_pair("fsg_page", &listing.letters[next]);
            listing.read_page(&address, context)?;
            next += 1;
        }
        if listing.texts.is_empty() && words.is_empty() && query.author.is_none() {
            let problem =
                format!("it has no links to texts in the shape that dair knows; {BY_HAND}");
            return Err(server_fault("CSnaG's list", problem));
        }
        let found = listing.texts.into_iter().map(|(number, metadata)| Found {
            id: number.to_string(),
            metadata,
            period: None,
        });
        Ok(found.collect())
    }

    fn files(&self, request: &Request, context: &Context) -> Result<Vec<Result<File>>> {
        let mut ids = ids_or_found(self.name(), request, context)?;
        let mut listed = Vec::new();
        if ids == ["all"] {
            listed = self.find("", &Query::default(), context)?;
            ids = listed.iter().map(|found| found.id.clone()).collect();
        }
        fetch_each(self.name(), &ids, context, |id| {
            let in_list = listed.iter().find(|found| found.id == id);
            fetch_text(id, in_list, context)
        })
    }
}

/// What has been read so far of the site's list of texts.
struct Listing<'a> {
    words: &'a str,
    query: &'a Query,
    /// The further pages of the list.
    letters: Vec<String>,
    /// The texts that fit, by number.
    texts: BTreeMap<u32, Metadata>,
}

impl Listing<'_> {
    fn read_page(&mut self, address: &Url, context: &Context) -> Result<()> {
        // A letter that no title begins with may have no page.
        let Some(bytes) = context.http.get(address, &is_list_page)? else {
            return Ok(());
        };
        for link in parse(&bytes).select(selector!("a[href]")) {
            let Some(Ok(target)) = link.attr("href").map(|href| address.join(href)) else {
                continue;
            };
            if let Some(letter) = parameter(&target, "fsg_page")
                && !letter.is_empty()
                && !self.letters.contains(&letter)
            {
                self.letters.push(letter);
            }
            if let Some(Ok(number)) = parameter(&target, "fsg_id").map(|id| id.parse()) {
                self.add_text(number, link);
            }
        }
        Ok(())
    }

    fn add_text(&mut self, number: u32, link: ElementRef) {
        let row = link
            .ancestors()
            .filter_map(ElementRef::wrap)
            .find(|row| ["tr", "li", "p"].contains(&row.value().name()));
        let row = text_of(row.unwrap_or(link));
        if !holds_words(&row, self.words) || !fits(&row, &self.query.author) {
            return;
        }
        let metadata = self.texts.entry(number).or_default();
        metadata.offer("title", &text_of(link), Basis::Source, "CSnaG's list");
        if let Some(year) = pattern!(r"\b1[5-9][0-9]{2}\b").find_iter(&row).last() {
            metadata.offer("year", year.as_str(), Basis::Inferred, "CSnaG's list");
        }
    }
}

fn fetch_text(id: &str, in_list: Option<&Found>, context: &Context) -> Result<File> {
    let Ok(number) = id.parse::<u32>() else {
        refuse!(
            NotFound,
            "this is not a text's number; `dair find csnag` lists them"
        );
    };
    let raw_text_page = url(&format!("{RAW_TEXT_PAGE}&fsg_id={number}"))?;
    let Some(bytes) = context.http.get(&raw_text_page, &holds_raw_text)? else {
        refuse!(NotFound, "there is no such text (404 Not Found)");
    };
    let about_page = url(&format!("{ABOUT_PAGE}&fsg_id={number}"))?;
    let mut file = File::fetched(about_page.to_string(), format!("csnag/{number}"), bytes);
    file.format = Some("csnag");
    if let Some(listed) = in_list {
        file.found.merge(&listed.metadata);
    }
    if let Some(about) = context.http.get(&about_page, &|_| Ok(()))? {
        file.found.merge(&labelled_values(&parse(&about)));
    }
    if file.found.get("year").is_none() {
        context.progress.note(&format!(
            "csnag {number}: its page gives no date that dair can read; give it one with `dair set`"
        ));
    }
    Ok(file)
}

fn is_list_page(bytes: &[u8]) -> Result<(), Rejection> {
    if memchr::memmem::find(bytes, b"fsg_").is_some() {
        return Ok(());
    }
    Err(Rejection::Permanent(format!(
        "this page is not CSnaG's list of texts as dair knows it; {BY_HAND}"
    )))
}

fn holds_raw_text(bytes: &[u8]) -> Result<(), Rejection> {
    for area in parse(bytes).select(selector!("textarea")) {
        if text_of(area).contains(char::is_alphabetic) {
            return Ok(());
        }
    }
    Err(Rejection::Permanent(format!(
        "this page holds no raw text where dair expects it; {BY_HAND}"
    )))
}

/// For each field, the labels that give it.
static LABELS: LazyLock<BTreeMap<String, Regex>> = LazyLock::new(|| {
    let written: BTreeMap<String, Vec<String>> =
        toml::from_str(include_str!("../../data/csnag-labels.toml"))
            .expect("the built-in labels are valid");
    let mut labels = BTreeMap::new();
    for (field, patterns) in written {
        let pattern = Regex::new(&format!("^(?:{})$", patterns.join("|")));
        labels.insert(field, pattern.expect("the built-in labels are valid"));
    }
    labels
});

/// Reads labels that are each followed by their value.
fn labelled_values(page: &Html) -> Metadata {
    let pieces: Vec<String> = page
        .root_element()
        .text()
        .flat_map(|piece| piece.splitn(2, ':'))
        .map(collapse)
        .filter(|piece| !piece.is_empty())
        .collect();
    let mut metadata = Metadata::default();
    for [label, value] in pieces.array_windows() {
        if label.len() >= MAX_LABEL_BYTES {
            continue;
        }
        let folded = fold(label);
        for (field, labels) in LABELS.iter() {
            if labels.is_match(&folded) {
                metadata.offer(
                    field,
                    value,
                    Basis::Source,
                    format!("CSnaG's label {label}"),
                );
            }
        }
    }
    metadata
}

fn parse(bytes: &[u8]) -> Html {
    Html::parse_document(&decode(bytes, None).0)
}

fn text_of(element: ElementRef) -> String {
    collapse(&element.text().collect::<Vec<_>>().join(" "))
}

fn parameter(address: &Url, key: &str) -> Option<String> {
    let (_, value) = address.query_pairs().find(|(name, _)| name == key)?;
    Some(value.into_owned())
}
