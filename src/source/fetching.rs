//! Steps that the remote sources have in common.

#![cfg(feature = "network")]

use foldhash::HashSet;

use super::{Context, Request};
use crate::error::refuse;
use crate::model::text::fold;
use crate::{Error, Result};

/// The ids of a request or, if it has none, of all that its query finds.
pub(super) fn ids_or_found(
    source: &str,
    request: &Request,
    context: &Context,
) -> Result<Vec<String>> {
    let query = &request.query;
    let chooses_texts = query.author.is_some()
        || query.subject.is_some()
        || query.period.is_some()
        || query.genre.is_some();
    if !request.ids.is_empty() {
        if chooses_texts {
            refuse!(Setting, "give either ids or a query, not both");
        }
        return Ok(request.ids.clone());
    }
    if !chooses_texts && query.language.is_none() {
        return Err(nothing_named());
    }
    let found = super::find(source, "", query, context)?;
    if found.is_empty() {
        refuse!(
            NotFound,
            "nothing fits the query; `dair find` shows what there is"
        );
    }
    Ok(found.into_iter().map(|found| found.id).collect())
}

pub(super) fn nothing_named() -> Error {
    Error::Setting("say what to fetch; `dair find` shows what there is".to_owned())
}

/// Fetches each id once, in turn. A fault names its id, and only cancelling stops the rest.
pub(super) fn fetch_each<T>(
    source: &str,
    ids: &[String],
    context: &Context,
    mut fetch: impl FnMut(&str) -> Result<T>,
) -> Result<Vec<Result<T>>> {
    context.progress.begin("Fetching", ids.len() as u64);
    let mut seen = HashSet::default();
    let mut fetched = Vec::new();
    for id in ids {
        if !seen.insert(id.trim()) {
            continue;
        }
        context.progress.go_on()?;
        match fetch(id.trim()) {
            Ok(item) => fetched.push(Ok(item)),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => fetched.push(Err(naming(&format!("{source} {id}"), error))),
        }
        context.progress.advance(1);
    }
    Ok(fetched)
}

/// One list for ids that each give several items.
pub(super) fn flatten<T>(fetched: Vec<Result<Vec<Result<T>>>>) -> Vec<Result<T>> {
    let mut all = Vec::new();
    for items in fetched {
        match items {
            Ok(items) => all.extend(items),
            Err(fault) => all.push(Err(fault)),
        }
    }
    all
}

/// Puts what was asked for before an error's message, and keeps its kind.
pub(super) fn naming(asked_for: &str, error: Error) -> Error {
    match error {
        Error::Cancelled => Error::Cancelled,
        Error::Network { .. } => server_fault(asked_for, error.to_string()),
        Error::NotFound(message) => Error::NotFound(format!("{asked_for}: {message}")),
        Error::Setting(message) => Error::Setting(format!("{asked_for}: {message}")),
        other => Error::input(asked_for, other),
    }
}

pub(super) fn server_fault(address: impl Into<String>, problem: impl Into<String>) -> Error {
    Error::Network {
        address: address.into(),
        problem: problem.into(),
    }
}

/// Whether `text` has all of these words, whatever their case and accents.
pub(super) fn holds_words(text: &str, words: &str) -> bool {
    if words.is_empty() {
        return true;
    }
    let text = fold(text);
    fold(words)
        .split([' ', ','])
        .all(|word| text.contains(word))
}

/// Like [`holds_words`], for a key of a query that may have been left out.
pub(super) fn fits(text: &str, words: &Option<String>) -> bool {
    words.as_ref().is_none_or(|words| holds_words(text, words))
}
