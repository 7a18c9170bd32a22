//! Corpas Stairiúil na Gaeilge. Its markup is inferred, not seen, so a page of
//! any other shape is an error and never an empty or wrong text.

use std::collections::BTreeMap;

use scraper::{ElementRef, Html};

use super::http::{Http, Rejection, url};
use super::{Found, Query, each, holds_words};
use crate::error::refuse;
use crate::extract::selector;
use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::Metadata;
use crate::model::text::{collapse, decode, fold};
use crate::source::files::File;
use crate::{Error, Result, pattern};

const BASE: &str = "https://corpas.ria.ie/index.php";
const BY_HAND: &str = "download the text by hand and give it to `dair add`";

fn parse(bytes: &[u8]) -> Html {
    Html::parse_document(&decode(bytes, None).0)
}

fn text(element: ElementRef) -> String {
    collapse(&element.text().collect::<Vec<_>>().join(" "))
}

pub(super) fn find(http: &Http, words: &str, query: &Query) -> Result<Vec<Found>> {
    let is_the_site = |bytes: &[u8]| match memchr::memmem::find(bytes, b"fsg_") {
        Some(_) => Ok(()),
        None => Err(Rejection::Final(format!(
            "this page is not CSnaG's list of texts as dair knows it; {BY_HAND}"
        ))),
    };
    let (mut found, mut pages) = (BTreeMap::new(), vec![String::new()]);
    // The first page links to one for each letter.
    let mut next = 0;
    while let Some(letter) = pages.get(next).filter(|_| next < 100) {
        let mut address = url(&format!("{BASE}?fsg_function=1"))?;
        address
            .query_pairs_mut()
            .extend_pairs((next > 0).then_some(("fsg_page", letter)));
        next += 1;
        let page = parse(&http.get(&address, &is_the_site)?.unwrap_or_default());
        for link in page.select(selector!("a[href]")) {
            let Ok(target) = address.join(link.attr("href").unwrap_or_default()) else {
                continue;
            };
            let value = |key: &str| {
                target
                    .query_pairs()
                    .find(|(name, _)| name == key)
                    .map(|(_, value)| value.into_owned())
            };
            pages.extend(value("fsg_page").filter(|letter| !pages.contains(letter)));
            let Some(number) = value("fsg_id").and_then(|id| id.parse::<u32>().ok()) else {
                continue;
            };
            let row = link
                .ancestors()
                .filter_map(ElementRef::wrap)
                .find(|row| ["tr", "li", "p"].contains(&row.value().name()))
                .map_or_else(|| text(link), text);
            if holds_words(&row, words)
                && holds_words(&row, query.author.as_deref().unwrap_or_default())
            {
                let metadata: &mut Metadata = found.entry(number).or_default();
                metadata.offer("title", &text(link), Source, "CSnaG's list");
                metadata.offer(
                    "year",
                    pattern!(r"\b1[5-9][0-9]{2}\b")
                        .find_iter(&row)
                        .last()
                        .map_or("", |year| year.as_str()),
                    Inferred,
                    "CSnaG's list",
                );
            }
        }
        if next == 1 && pages.len() == 1 && found.is_empty() {
            pages.extend(('A'..='Z').map(String::from));
        }
    }
    if found.is_empty() && words.is_empty() && query.author.is_none() {
        refuse!(
            NotFound,
            "CSnaG's list has no links to texts in the shape that dair knows; {BY_HAND}"
        );
    }
    Ok(found
        .into_iter()
        .map(|(number, metadata)| Found {
            id: number.to_string(),
            metadata,
            period: None,
        })
        .collect())
}

pub(super) fn fetch(http: &Http, ids: &[String]) -> Result<Vec<Result<File>>> {
    let listed = if ids == ["all"] {
        find(http, "", &Query::default())?
    } else {
        Vec::new()
    };
    let all: Vec<String> = listed.iter().map(|found| found.id.clone()).collect();
    let holds_text = |bytes: &[u8]| match parse(bytes)
        .select(selector!("textarea"))
        .any(|area| text(area).contains(char::is_alphabetic))
    {
        true => Ok(()),
        false => Err(Rejection::Final(format!(
            "this page holds no raw text where dair expects it; {BY_HAND}"
        ))),
    };
    let fetch = |id: &str| {
        let number: u32 = id.parse().map_err(|_| {
            Error::NotFound("this is not a text's number; `dair find csnag` lists them".to_owned())
        })?;
        let page = |function: u8| url(&format!("{BASE}?fsg_function={function}&fsg_id={number}"));
        let Some(mut raw) = http.get(&page(5)?, &holds_text)? else {
            refuse!(NotFound, "there is no such text (404 Not Found)")
        };
        // The reader knows the site's pages by a link to it, which a bare page may lack.
        raw.extend(b"\n<!-- fsg_function=5 -->\n");
        let mut file = File::fetched(page(3)?.into(), format!("csnag/{number}"), raw);
        listed
            .iter()
            .filter(|found| found.id == id)
            .for_each(|found| file.found.merge(&found.metadata));
        let described = http
            .get(&page(3)?, &|_| Ok(()))?
            .map(|about| describe(&parse(&about)))
            .unwrap_or_default();
        file.found.merge(&described);
        if file.found.get("year").is_none() {
            http.progress.note(&format!(
                "csnag {number}: its page gives no date that dair can read; give it one with `dair set`"
            ));
        }
        Ok(file)
    };
    Ok(each(
        http,
        "csnag",
        if listed.is_empty() { ids } else { &all },
        fetch,
    ))
}

/// Reads labels in Irish or English, each followed by its value.
fn describe(page: &Html) -> Metadata {
    let pieces: Vec<String> = page
        .root_element()
        .text()
        .flat_map(|piece| piece.splitn(2, ':'))
        .map(collapse)
        .filter(|piece| !piece.is_empty())
        .collect();
    let mut metadata = Metadata::default();
    for [label, value] in pieces.array_windows().filter(|[label, _]| label.len() < 40) {
        let field = match fold(label).as_str() {
            "teideal" | "title" => "title",
            "udar" | "author" => "author",
            "data" | "bliain" | "date" | "year" => "year",
            label
                if pattern!(
                    "^(data |bliain |date of |year of )?(cumtha|cumadoireachta|scriofa|composition|creation)( date)?$"
                )
                .is_match(label) =>
            {
                "year"
            }
            label
                if pattern!(
                    "^(data |bliain |date of |year of )?(foilsithe|foilsiodh|publication|published)( date)?$"
                )
                .is_match(label) =>
            {
                "edition_year"
            }
            _ => continue,
        };
        metadata.offer(field, value, Source, format!("CSnaG's label {label}"));
    }
    metadata
}
