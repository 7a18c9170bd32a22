//! MediaWiki's action API.

use std::cell::Cell;

use reqwest::Url;
use serde_json::Value;

use crate::error::refuse;
use crate::model::metadata::language;
use crate::source::remote::http::{Http, Rejection, url};
use crate::{Result, pattern};

/// Languages that have no wiki of their own, and live on the multilingual one.
const MULTILINGUAL: [&str; 8] = ["mul", "ga", "gd", "gv", "kw", "oc", "ast", "an"];

/// The most replies that are followed for one list.
const MAX_CONTINUATIONS: usize = 200;

pub(super) struct Wiki<'a> {
    pub http: &'a Http<'a>,
    pub language: String,
    base: Url,
    /// Wikimedia has the API under /w, and a plain installation at its root.
    api_path: Cell<&'static str>,
}

impl<'a> Wiki<'a> {
    pub fn new(http: &'a Http<'a>, language: &str) -> Result<Self> {
        let language = if language == "mul" {
            language.to_owned()
        } else {
            language::code(language)
        };
        let wiki = language::modern(&language);
        if !pattern!("^[a-z]{2,3}$").is_match(wiki) {
            refuse!(
                NotFound,
                "`{language}` is not the code of a Wikisource; use mul for the multilingual one"
            );
        }
        let base = url(&if MULTILINGUAL.contains(&wiki) {
            "https://wikisource.org".to_owned()
        } else {
            format!("https://{wiki}.wikisource.org")
        })?;
        Ok(Self {
            http,
            language,
            base,
            api_path: Cell::new("/w/api.php"),
        })
    }

    /// The address at which a reader finds a page.
    pub fn page_address(&self, title: &str) -> String {
        const UNSAFE: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS
            .add(b'%')
            .add(b'?')
            .add(b'#')
            .add(b'"');
        format!(
            "{}wiki/{}",
            self.base,
            percent_encoding::utf8_percent_encode(&title.replace(' ', "_"), UNSAFE)
        )
    }

    pub fn call(&self, parameters: &[(&str, &str)]) -> Result<Value> {
        let mut address = self.base.clone();
        address.set_path("/w/api.php");
        address
            .query_pairs_mut()
            .extend_pairs(parameters)
            .extend_pairs([("format", "json"), ("formatversion", "2"), ("maxlag", "5")]);
        let mut reply = self.http.get_from(&address, self.api_path.get(), &check)?;
        if reply.is_none()
            && self.http.is_mirrored()
            && self.api_path.replace("/api.php") != "/api.php"
        {
            reply = self.http.get_from(&address, self.api_path.get(), &check)?;
        }
        match reply.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            Some(reply) => Ok(reply),
            None => refuse!(
                NotFound,
                "there is no MediaWiki at this address (404 Not Found); check the language or the mirror"
            ),
        }
    }

    /// The items at `pointer` in every reply to a query that comes in instalments.
    pub fn list(
        &self,
        parameters: &[(&str, &str)],
        pointer: &str,
        most: usize,
    ) -> Result<Vec<Value>> {
        let (mut items, mut from) = (Vec::new(), serde_json::Map::new());
        for _ in 0..MAX_CONTINUATIONS {
            let resumed: Vec<(&str, String)> = from
                .iter()
                .map(|(key, value)| {
                    (
                        key.as_str(),
                        value
                            .as_str()
                            .map_or_else(|| value.to_string(), str::to_owned),
                    )
                })
                .collect();
            let all = [("action", "query")]
                .into_iter()
                .chain(parameters.iter().copied())
                .chain(resumed.iter().map(|(key, value)| (*key, value.as_str())));
            let reply = self.call(&all.collect::<Vec<_>>())?;
            items.extend(
                reply
                    .pointer(pointer)
                    .and_then(Value::as_array)
                    .into_iter()
                    .flatten()
                    .cloned(),
            );
            match reply["continue"].as_object() {
                Some(next) if *next == from => break,
                Some(next) if items.len() < most => from = next.clone(),
                _ => return Ok(items),
            }
        }
        refuse!(
            NotFound,
            "the wiki's list does not end; fetch a smaller category"
        )
    }
}

/// The API reports its errors with the status 200.
fn check(bytes: &[u8]) -> Result<(), Rejection> {
    let reply: Value = serde_json::from_slice(bytes)
        .map_err(|_| Rejection::Passing("the reply is not the API's JSON".to_owned(), None))?;
    let Some(code) = reply["error"]["code"].as_str() else {
        return Ok(());
    };
    let problem = format!(
        "the wiki says: {} ({code})",
        reply["error"]["info"].as_str().unwrap_or_default()
    );
    let passing = ["maxlag", "ratelimited", "readonly"].contains(&code)
        || code.starts_with("internal_api_error");
    Err(if passing {
        Rejection::Passing(problem, None)
    } else {
        Rejection::Final(problem)
    })
}
