//! MediaWiki's action API.

use std::cell::Cell;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value};

use super::names;
use crate::error::refuse;
use crate::model::metadata::language;
use crate::source::fetching::server_fault;
use crate::source::http::{Http, Rejection, Url, url};
use crate::{Error, Result, pattern};

const WIKIMEDIA_API: &str = "/w/api.php";
const PLAIN_INSTALLATION_API: &str = "/api.php";

/// With `maxlag`, a wiki whose replicas are this many seconds behind asks robots to wait.
const COMMON_PARAMETERS: [(&str, &str); 3] =
    [("format", "json"), ("formatversion", "2"), ("maxlag", "5")];

/// Ends a list that goes on for ever. Set by judgement: it allows a category of 100,000 pages.
const MAX_CONTINUATIONS: usize = 200;

pub(super) struct Wiki<'a> {
    pub http: &'a Http<'a>,
    pub language: String,
    base: Url,
    /// Where a mirror has the API.
    api_path: Cell<&'static str>,
}

impl<'a> Wiki<'a> {
    pub fn new(http: &'a Http<'a>, language: &str) -> Result<Self> {
        let language = match language {
            "mul" => language.to_owned(),
            _ => language::code(language),
        };
        let code = language::modern(&language);
        if !is_wiki_code(code) {
            refuse!(
                NotFound,
                "`{language}` is not the code of a Wikisource; use mul for the multilingual one"
            );
        }
        let base = if names::is_on_multilingual_wiki(code) {
            url("https://wikisource.org")?
        } else {
            url(&format!("https://{code}.wikisource.org"))?
        };
        Ok(Self {
            http,
            language,
            base,
            api_path: Cell::new(WIKIMEDIA_API),
        })
    }

    /// The address at which a reader finds a page.
    pub fn page_address(&self, title: &str) -> String {
        const NOT_IN_PATH: &AsciiSet = &CONTROLS.add(b'%').add(b'?').add(b'#').add(b'"');
        let title = title.replace(' ', "_");
        format!(
            "{}wiki/{}",
            self.base,
            utf8_percent_encode(&title, NOT_IN_PATH)
        )
    }

    /// An error for a reply that cannot be used.
    pub fn fault(&self, problem: &str) -> Error {
        server_fault(format!("the Wikisource for {}", self.language), problem)
    }

    pub fn call(&self, parameters: &[(&str, &str)]) -> Result<Value> {
        let mut address = self.base.clone();
        address.set_path(WIKIMEDIA_API);
        address
            .query_pairs_mut()
            .extend_pairs(parameters)
            .extend_pairs(COMMON_PARAMETERS);
        let ask = || self.http.get_from(&address, self.api_path.get(), &check);
        let mut reply = ask()?;
        if reply.is_none() && self.http.is_mirrored() && self.api_path.get() == WIKIMEDIA_API {
            self.api_path.set(PLAIN_INSTALLATION_API);
            reply = ask()?;
        }
        let Some(bytes) = reply else {
            return Err(self.fault(
                "there is no MediaWiki at this address (404 Not Found); \
                 check the language or the mirror",
            ));
        };
        serde_json::from_slice(&bytes).map_err(|_| self.fault(NOT_JSON))
    }

    /// The items of a list that comes in instalments: all of them, or as many instalments as it
    /// takes to have `enough`.
    pub fn list(
        &self,
        name: &str,
        parameters: &[(&str, &str)],
        enough: Option<usize>,
    ) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        let mut continuation = Vec::new();
        for _ in 0..MAX_CONTINUATIONS {
            let mut all = vec![("action", "query"), ("list", name)];
            all.extend(parameters);
            all.extend(continuation.iter().map(as_parameter));
            let reply = self.call(&all)?;
            if let Some(instalment) = reply["query"][name].as_array() {
                items.extend_from_slice(instalment);
            }
            let Some(next) = reply["continue"].as_object().map(parameters_of) else {
                return Ok(items);
            };
            if next == continuation {
                break;
            }
            if enough.is_some_and(|enough| items.len() >= enough) {
                return Ok(items);
            }
            continuation = next;
        }
        Err(self.fault("the wiki's list does not end; fetch a smaller category"))
    }
}

pub(super) fn is_wiki_code(code: &str) -> bool {
    pattern!("^[a-z]{2,3}$").is_match(code)
}

fn parameters_of(object: &Map<String, Value>) -> Vec<(String, String)> {
    let mut parameters = Vec::new();
    for (key, value) in object {
        let value = match value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        parameters.push((key.clone(), value));
    }
    parameters
}

fn as_parameter((key, value): &(String, String)) -> (&str, &str) {
    (key, value)
}

const NOT_JSON: &str = "the reply is not the API's JSON";

/// The API reports its errors with the status 200.
fn check(bytes: &[u8]) -> Result<(), Rejection> {
    let Ok(reply) = serde_json::from_slice::<Value>(bytes) else {
        return Err(Rejection::Temporary(NOT_JSON.to_owned()));
    };
    let Some(code) = reply["error"]["code"].as_str() else {
        return Ok(());
    };
    let problem = match reply["error"]["info"].as_str() {
        Some(info) => format!("the wiki says: {info} ({code})"),
        None => format!("the wiki says: {code}"),
    };
    if ["maxlag", "ratelimited", "readonly"].contains(&code)
        || code.starts_with("internal_api_error")
    {
        return Err(Rejection::Temporary(problem));
    }
    Err(Rejection::Permanent(problem))
}
