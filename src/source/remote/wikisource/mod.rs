//! Wikisource: a work, a category, or an author's works.

mod api;
mod work;

use foldhash::HashSet;

use self::api::Wiki;
use self::work::{Page, Work};
use super::http::Http;
use super::{Found, Query, each};
use crate::error::refuse;
use crate::model::metadata::{Basis, Metadata};
use crate::source::files::File;
use crate::{Error, Result, pattern};

/// How many levels of subcategories are opened.
const CATEGORY_DEPTH: usize = 2;

/// The wiki and title that an id means: a title, `pt:Title`, or the page's address.
fn locate<'a>(http: &'a Http<'a>, id: &str, query: &Query) -> Result<(Wiki<'a>, String)> {
    let (language, title) = if let Some(found) =
        pattern!(r"^https?://(?:(\w+)\.)?(?:m\.)?wikisource\.org/wiki/([^?#]+)").captures(id)
    {
        let language = found
            .get(1)
            .map(|code| code.as_str())
            .or(query.language.as_deref())
            .unwrap_or("mul");
        (
            Some(language),
            percent_encoding::percent_decode_str(&found[2])
                .decode_utf8_lossy()
                .into_owned(),
        )
    } else {
        let prefixed = id
            .split_once(':')
            .filter(|(code, _)| pattern!("^[a-z]{2,3}$").is_match(code));
        prefixed.map_or(
            (query.language.as_deref(), id.to_owned()),
            |(code, title)| (Some(code), title.to_owned()),
        )
    };
    let Some(language) = language else {
        refuse!(
            NotFound,
            "say which Wikisource with --language, such as --language pt"
        )
    };
    Ok((Wiki::new(http, language)?, title.replace('_', " ")))
}

fn author_page(name: &str, query: &Query) -> String {
    let namespace = match query
        .language
        .as_deref()
        .map(crate::model::metadata::language::code)
        .as_deref()
    {
        Some("pt" | "es" | "gl" | "ca" | "pl" | "ro") => "Autor",
        Some("fr") => "Auteur",
        Some("it") => "Autore",
        _ => "Author",
    };
    format!("{namespace}:{name}")
}

/// The works that a category or an author's page lists, with the author's name; none for any other page.
fn listed(wiki: &Wiki, title: &str) -> Result<Option<(Vec<String>, Option<String>)>> {
    let Some(found) =
        pattern!(r"(?i)^(?:(cat[eé]gor(?:y|ia|ía|ie))|author|autore?|auteur):\s*(.+)")
            .captures(title)
    else {
        return Ok(None);
    };
    let mut titles = Vec::new();
    if found.get(1).is_some() {
        let mut categories = vec![(format!("Category:{}", &found[2]), 0)];
        let mut next = 0;
        while let Some((category, depth)) = categories.get(next).cloned() {
            next += 1;
            let parameters = [
                ("list", "categorymembers"),
                ("cmtitle", &category),
                ("cmnamespace", "0|14"),
                ("cmlimit", "500"),
            ];
            for member in wiki.list(&parameters, "/query/categorymembers", usize::MAX)? {
                let title = member["title"].as_str().unwrap_or_default().to_owned();
                if member["ns"] == 0 {
                    titles.push(title);
                } else if depth < CATEGORY_DEPTH
                    && categories.iter().all(|(seen, _)| *seen != title)
                {
                    categories.push((title, depth + 1));
                }
            }
        }
    } else {
        titles.extend(Page::get(wiki, title)?.own_links().map(|(_, title)| title));
    }
    // A chapter that is listed beside its book comes with the book.
    let (all, mut seen): (HashSet<String>, HashSet<String>) =
        (titles.iter().cloned().collect(), HashSet::default());
    titles.retain(|title| {
        !title
            .match_indices('/')
            .any(|(at, _)| all.contains(&title[..at]))
            && seen.insert(title.clone())
    });
    if titles.is_empty() {
        refuse!(NotFound, "`{title}` lists no works; check its spelling");
    }
    Ok(Some((
        titles,
        found.get(1).is_none().then(|| found[2].to_owned()),
    )))
}

pub(super) fn find(http: &Http, words: &str, query: &Query) -> Result<Vec<Found>> {
    let (wiki, words) = locate(
        http,
        &query
            .author
            .as_ref()
            .map_or_else(|| words.to_owned(), |name| author_page(name, query)),
        query,
    )?;
    let titles = match listed(&wiki, &words)? {
        Some((titles, _)) => titles,
        None if words.is_empty() => refuse!(
            NotFound,
            "give words to search for, a category, or --author"
        ),
        None => {
            let most = query.limit.unwrap_or(50);
            let found = wiki.list(
                &[
                    ("list", "search"),
                    ("srsearch", &words),
                    ("srprop", ""),
                    ("srlimit", "50"),
                ],
                "/query/search",
                most,
            )?;
            found
                .iter()
                .filter_map(|page| Some(page["title"].as_str()?.to_owned()))
                .collect()
        }
    };
    Ok(titles
        .into_iter()
        .map(|id| Found {
            id,
            ..Found::default()
        })
        .collect())
}

pub(super) fn fetch(http: &Http, ids: &[String], query: &Query) -> Result<Vec<Result<File>>> {
    let ids: Vec<String> = ids
        .iter()
        .cloned()
        .chain(query.author.iter().map(|name| author_page(name, query)))
        .collect();
    if ids.is_empty() {
        refuse!(
            NotFound,
            "give the title of a work or a category, or --author"
        );
    }
    let fetch = |id: &str| -> Result<Vec<Result<Work>>> {
        let (wiki, title) = locate(http, id, query)?;
        let Some((mut titles, author)) = listed(&wiki, &title)? else {
            return Ok(vec![
                work::assemble(&wiki, Page::get(&wiki, &title)?)?
                    .map(Ok)
                    .map_err(Error::NotFound)?,
            ]);
        };
        titles.truncate(query.limit.unwrap_or(usize::MAX));
        let mut by_author = Metadata::default();
        by_author.offer(
            "author",
            &author.unwrap_or_default(),
            Basis::Inferred,
            &title,
        );
        let one = |title: &str| {
            let work = work::assemble(&wiki, Page::get(&wiki, title)?)?.inspect_err(|listing| {
                http.progress
                    .note(&format!("wikisource {title}: passed over: {listing}"))
            });
            Ok(work.ok().map(|mut work| {
                work.file.found.merge(&by_author);
                work
            }))
        };
        Ok(each(http, "wikisource", &titles, one)
            .into_iter()
            .filter_map(Result::transpose)
            .collect())
    };
    let works: Vec<Result<Work>> = each(http, "wikisource", &ids, fetch)
        .into_iter()
        .flat_map(|works| works.unwrap_or_else(|fault| vec![Err(fault)]))
        .collect();

    // A page that came as a chapter of a larger work is not a text of its own as well.
    let mut largest_first: Vec<&Work> = works.iter().flatten().collect();
    largest_first.sort_by_key(|work| std::cmp::Reverse(work.pages.len()));
    let (mut covered, mut kept) = (HashSet::default(), HashSet::default());
    for work in largest_first {
        let (wiki, title) = work.file.name.split_once('/').unwrap_or_default();
        if !covered.contains(&(wiki, title)) {
            kept.insert(work.file.origin.clone());
            covered.extend(work.pages.iter().map(|page| (wiki, page.as_str())));
        }
    }
    Ok(works
        .into_iter()
        .map(|work| work.map(|work| work.file))
        .filter(|file| file.as_ref().map_or(true, |file| kept.remove(&file.origin)))
        .collect())
}
