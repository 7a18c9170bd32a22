//! From a declaration to files. This is the only code that touches the network.
//!
//! A source is a module that implements [`Provider`] and calls `register!`, so its `mod` line
//! here is all that it needs elsewhere. One that needs the network begins with
//! `#![cfg(feature = "network")]`.

mod archives;
pub(crate) mod built_in;
mod csnag;
pub(crate) mod declaration;
pub(crate) mod describe;
mod fetching;
pub(crate) mod files;
mod grid;
mod gutenberg;
mod http;
mod list;
pub(crate) mod local;
pub(crate) mod manifest;
mod matching;
pub(crate) mod name_index;
pub(crate) mod name_pattern;
mod network;
mod provider;
mod query;
pub(crate) mod read;
mod split_folder;
pub(crate) mod table;
mod wikisource;

pub use self::declaration::Source;
use self::files::File;
pub use self::network::Network;
pub(crate) use self::network::Store;
pub(crate) use self::provider::{Context, Found, Provider, Request};
pub use self::query::Query;
pub use self::table::TableOptions;
use crate::{Error, Result};

/// The provider behind a study's `list`. It only passes names on to the others.
pub(crate) const LIST: &str = "list";

/// Every provider of this build, in the order of their names.
pub(crate) fn providers() -> Vec<&'static dyn Provider> {
    let mut providers: Vec<_> = inventory::iter::<&dyn Provider>().copied().collect();
    providers.sort_by_key(|provider| provider.name());
    providers
}

/// The providers that `find`, `fetch` and a study's `from` offer.
pub(crate) fn remote_providers() -> Vec<&'static dyn Provider> {
    let mut providers = providers();
    providers.retain(|provider| provider.is_remote() && provider.name() != LIST);
    providers
}

/// The provider of this name, in any letter case.
pub(crate) fn provider(name: &str) -> Result<&'static dyn Provider> {
    named(name, providers())
}

/// Like [`provider()`], for a name that a user gave as a place to fetch from.
pub(crate) fn remote_provider(name: &str) -> Result<&'static dyn Provider> {
    named(name, remote_providers())
}

fn named(name: &str, among: Vec<&'static dyn Provider>) -> Result<&'static dyn Provider> {
    among
        .into_iter()
        .find(|provider| provider.name().eq_ignore_ascii_case(name))
        .ok_or_else(|| unknown_source(name))
}

fn unknown_source(name: &str) -> Error {
    if !cfg!(feature = "network") {
        return Error::Setting(format!(
            "this build of dair has no network, so it cannot fetch from `{name}`; \
             use a build with the feature `network`, or download the texts by hand"
        ));
    }
    let names: Vec<&str> = remote_providers().iter().map(|one| one.name()).collect();
    Error::NotFound(format!(
        "`{name}` is not a source; write one of: {}",
        names.join(", ")
    ))
}

/// What a source has that fits the query and holds these words.
pub(crate) fn find(
    provider_name: &str,
    words: &str,
    query: &Query,
    context: &Context,
) -> Result<Vec<Found>> {
    let provider = provider(provider_name)?;
    query.check(provider.query_keys())?;
    let mut found = provider.find(words, query, context)?;
    query.apply_limit(&mut found);
    Ok(found)
}

/// The files that a request means. One that cannot be had is an error of its own.
pub(crate) fn files(
    provider_name: &str,
    request: &Request,
    context: &Context,
) -> Result<Vec<Result<File>>> {
    let provider = provider(provider_name)?;
    request.query.check(provider.query_keys())?;
    provider.files(request, context)
}

#[cfg(test)]
mod tests;
