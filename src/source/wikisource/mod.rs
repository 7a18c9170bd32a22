//! Wikisource: a work, a category, or an author's works.

#![cfg(feature = "network")]

mod api;
mod names;
mod page;
mod wikidata;
mod work;

use std::cmp::Reverse;

use foldhash::HashSet;
use percent_encoding::percent_decode_str;

use self::api::{Wiki, is_wiki_code};
use self::names::{Title, author_page};
use self::page::Page;
use self::work::Work;
use super::fetching::{fetch_each, flatten};
use super::files::File;
use super::http::Http;
use super::provider::register;
use super::{Context, Found, Provider, Query, Request};
use crate::error::refuse;
use crate::model::metadata::{Basis, Metadata};
use crate::{Result, pattern};

const NAME: &str = "wikisource";

/// How many levels of subcategories are opened. Set by judgement: deeper ones find more works,
/// but stray from the subject.
const CATEGORY_DEPTH: usize = 2;

/// How many results a search gives if no limit is set: one request's worth.
const SEARCH_RESULTS: usize = 50;

struct Wikisource;

register!(Wikisource);

impl Provider for Wikisource {
    fn name(&self) -> &'static str {
        NAME
    }

    fn about(&self) -> &'static str {
        "Wikisource, by the title of a work, a category or an author's page"
    }

    fn query_keys(&self) -> &'static [&'static str] {
        &["language", "author", "limit"]
    }

    fn find(&self, words: &str, query: &Query, context: &Context) -> Result<Vec<Found>> {
        let id = match &query.author {
            Some(author) => author_page(author, query.language.as_deref()),
            None => words.to_owned(),
        };
        let (wiki, title) = locate(&context.http, &id, query)?;
        let titles = match listed_works(&wiki, &title)? {
            Some(titles) => titles,
            None => search(&wiki, &title, query.limit.unwrap_or(SEARCH_RESULTS))?,
        };
        let found = titles.into_iter().map(|id| Found {
            id,
            ..Found::default()
        });
        Ok(found.collect())
    }

    fn files(&self, request: &Request, context: &Context) -> Result<Vec<Result<File>>> {
        let query = &request.query;
        let mut ids = request.ids.clone();
        if let Some(author) = &query.author {
            ids.push(author_page(author, query.language.as_deref()));
        }
        if ids.is_empty() {
            refuse!(Setting, "give the title of a work, a category or an author");
        }
        let works = fetch_each(NAME, &ids, context, |id| fetch_works(id, query, context))?;
        Ok(without_chapters_of_others(flatten(works)))
    }
}

/// The wiki and title that an id means: a title, `pt:Title`, or the page's address.
fn locate<'a>(http: &'a Http<'a>, id: &str, query: &Query) -> Result<(Wiki<'a>, String)> {
    let address = pattern!(r"^https?://(?:(\w+)\.)?(?:m\.)?wikisource\.org/wiki/([^?#]+)");
    let (language, title) = if let Some(parts) = address.captures(id) {
        let subdomain = parts.get(1).map(|code| code.as_str());
        let language = subdomain.or(query.language.as_deref()).unwrap_or("mul");
        let title = percent_decode_str(&parts[2]).decode_utf8_lossy();
        (language, title.into_owned())
    } else if let Some((code, title)) = id.split_once(':')
        && is_wiki_code(code)
    {
        (code, title.to_owned())
    } else if let Some(language) = &query.language {
        (language.as_str(), id.to_owned())
    } else {
        refuse!(
            Setting,
            "say which Wikisource with --language, such as --language pt"
        );
    };
    Ok((Wiki::new(http, language)?, title.replace('_', " ")))
}

fn search(wiki: &Wiki, words: &str, enough: usize) -> Result<Vec<String>> {
    if words.is_empty() {
        refuse!(
            Setting,
            "give words to search for, a category, or an author"
        );
    }
    let per_request = SEARCH_RESULTS.to_string();
    let parameters = [
        ("srsearch", words),
        ("srprop", ""),
        ("srlimit", &per_request),
    ];
    let pages = wiki.list("search", &parameters, Some(enough))?;
    let titles = pages.iter().filter_map(|page| page["title"].as_str());
    Ok(titles.map(str::to_owned).collect())
}

/// The titles that a category or an author's page lists; none for any other page.
fn listed_works(wiki: &Wiki, title: &str) -> Result<Option<Vec<String>>> {
    let mut titles = match Title::of(title) {
        Title::Work => return Ok(None),
        Title::Category(name) => category_members(wiki, name)?,
        Title::Author(_) => Page::get(wiki, title)?
            .own_links()
            .map(|link| link.title)
            .collect(),
    };
    // A chapter that is listed beside its book comes with the book.
    let all: HashSet<String> = titles.iter().cloned().collect();
    let mut seen = HashSet::default();
    titles.retain(|title| {
        let mut parents = title.match_indices('/').map(|(slash, _)| &title[..slash]);
        !parents.any(|parent| all.contains(parent)) && seen.insert(title.clone())
    });
    if titles.is_empty() {
        refuse!(NotFound, "`{title}` lists no works; check its spelling");
    }
    Ok(Some(titles))
}

/// The pages of a category, and then those of its subcategories.
fn category_members(wiki: &Wiki, name: &str) -> Result<Vec<String>> {
    let mut titles = Vec::new();
    let mut level = vec![format!("Category:{name}")];
    let mut seen: HashSet<String> = level.iter().cloned().collect();
    for _ in 0..=CATEGORY_DEPTH {
        for category in std::mem::take(&mut level) {
            // Namespace 0 holds works, and 14 categories.
            let parameters = [
                ("cmtitle", &*category),
                ("cmnamespace", "0|14"),
                ("cmlimit", "500"),
            ];
            for member in wiki.list("categorymembers", &parameters, None)? {
                let Some(title) = member["title"].as_str() else {
                    return Err(wiki.fault("a member of the category has no title"));
                };
                if member["ns"] == 0 {
                    titles.push(title.to_owned());
                } else if seen.insert(title.to_owned()) {
                    level.push(title.to_owned());
                }
            }
        }
    }
    Ok(titles)
}

/// The work that an id names, or those that it lists.
fn fetch_works(id: &str, query: &Query, context: &Context) -> Result<Vec<Result<Work>>> {
    let (wiki, title) = locate(&context.http, id, query)?;
    let Some(mut titles) = listed_works(&wiki, &title)? else {
        let page = Page::get(&wiki, &title)?;
        if page.is_disambiguation {
            refuse!(NotFound, "{}", page.advice_on_versions());
        }
        return Ok(vec![Ok(Work::assemble(&wiki, page)?)]);
    };
    query.apply_limit(&mut titles);
    let mut from_listing = Metadata::default();
    if let Title::Author(author) = Title::of(&title) {
        from_listing.offer("author", author, Basis::Inferred, &title);
    }
    let works = fetch_each(NAME, &titles, context, |title| {
        let page = Page::get(&wiki, title)?;
        if page.is_disambiguation {
            let advice = page.advice_on_versions();
            context
                .progress
                .note(&format!("{NAME} {title}: passed over: {advice}"));
            return Ok(None);
        }
        let mut work = Work::assemble(&wiki, page)?;
        work.file.found.merge(&from_listing);
        Ok(Some(work))
    })?;
    Ok(works.into_iter().filter_map(Result::transpose).collect())
}

/// A page that came as a chapter of a larger work is not a text of its own as well.
fn without_chapters_of_others(works: Vec<Result<Work>>) -> Vec<Result<File>> {
    let mut largest_first: Vec<&Work> = works.iter().flatten().collect();
    largest_first.sort_by_key(|work| Reverse(work.page_names.len()));
    let mut covered: HashSet<&String> = HashSet::default();
    let mut wanted = HashSet::default();
    for work in largest_first {
        if !covered.contains(&work.file.name) {
            wanted.insert(work.file.origin.clone());
            covered.extend(&work.page_names);
        }
    }
    let mut files = Vec::new();
    for work in works {
        match work {
            Ok(work) if wanted.remove(&work.file.origin) => files.push(Ok(work.file)),
            Ok(_) => {}
            Err(fault) => files.push(Err(fault)),
        }
    }
    files
}
