//! Texts by the names that a catalogue gives them, whichever source they come from.

#![cfg(feature = "network")]

use std::collections::BTreeMap;

use super::files::File;
use super::provider::register;
use super::{Context, LIST, Provider, Request, archives, remote_provider};
use crate::{Error, Result};

struct List;

register!(List);

impl Provider for List {
    fn name(&self) -> &'static str {
        LIST
    }

    fn about(&self) -> &'static str {
        "Texts by their names in a catalogue, such as gutenberg/320 or osta/TEXT.CID.txt"
    }

    /// A corpus comes whole, so there may be more files than names.
    fn files(&self, request: &Request, context: &Context) -> Result<Vec<Result<File>>> {
        let mut ids_by_prefix: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for name in &request.ids {
            let Some((prefix, id)) = name.split_once('/') else {
                return Err(Error::input(
                    format!("the listed file `{name}`"),
                    "write the file as SOURCE/ID, such as gutenberg/320",
                ));
            };
            ids_by_prefix.entry(prefix).or_default().push(id.to_owned());
        }
        let mut files = Vec::new();
        for (prefix, ids) in ids_by_prefix {
            let (source, request) = request_for(prefix, ids);
            files.extend(super::files(source, &request, context)?);
        }
        Ok(files)
    }
}

/// A name begins with a source, a source and a language, or else a corpus.
fn request_for(prefix: &str, ids: Vec<String>) -> (&'static str, Request) {
    let mut request = Request {
        ids,
        ..Request::default()
    };
    if let Ok(provider) = remote_provider(prefix) {
        return (provider.name(), request);
    }
    for (hyphen, _) in prefix.match_indices('-') {
        if let Ok(provider) = remote_provider(&prefix[..hyphen]) {
            request.query.language = Some(prefix[hyphen + 1..].to_owned());
            return (provider.name(), request);
        }
    }
    request.ids = archives::ids_for(prefix, &request.ids);
    (archives::NAME, request)
}
