//! Addresses to bytes. This is the only code that touches the network.

mod csnag;
mod gutenberg;
mod http;
mod tei;
mod wikidata;
mod wikisource;

use std::collections::BTreeMap;

use clap::ValueEnum;
pub use http::{Network, Store};

use self::http::Http;
use crate::error::refuse;
use crate::model::metadata::{Metadata, Scheme};
use crate::source::files::File;
use crate::source::table::Table;
use crate::{Error, Progress, Result};

/// Where texts come from.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// Project Gutenberg, by ebook number or by a query
    Gutenberg,
    /// Wikisource, by the title of a work, a category or an author's page
    Wikisource,
    /// A named open corpus, or a file or zip by its address
    Tei,
    /// Corpas Stairiúil na Gaeilge, by number, or `all`
    Csnag,
}

/// What is looked for in a source.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Query")]
pub struct Query {
    /// The language; for Wikisource, which wiki
    #[arg(long, value_name = "CODE")]
    pub language: Option<String>,
    /// Words of the author's name; for Wikisource, the name on the author's page
    #[arg(long, value_name = "NAME")]
    pub author: Option<String>,
    /// Gutenberg: words of a subject heading
    #[arg(long, value_name = "WORDS")]
    pub subject: Option<String>,
    /// Gutenberg: the likely period, from the author's life, such as XIX-2 or 1800-1850
    #[arg(long)]
    pub period: Option<String>,
    /// Gutenberg: fiction or nonfiction, as far as subjects and class show it
    #[arg(long)]
    pub genre: Option<String>,
    /// In a zip, only the files whose paths fit this pattern, such as 'level1/*.xml'
    #[arg(long, value_name = "PATTERN")]
    pub include: Vec<String>,
    /// At most this many results
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

/// Something that a source has.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// What to give to [`Fetcher::fetch`].
    pub id: String,
    /// What the source says of it.
    pub metadata: Metadata,
    /// Its likely period.
    pub period: Option<String>,
}

/// Finds and downloads texts, keeping every reply in a [`Store`].
pub struct Fetcher<'a> {
    http: Http<'a>,
    scheme: &'a Scheme,
}

impl<'a> Fetcher<'a> {
    /// No request is made until one is needed.
    pub fn new(
        network: &'a Network,
        store: &'a dyn Store,
        scheme: &'a Scheme,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        Ok(Self {
            http: Http::new(network, store, progress)?,
            scheme,
        })
    }

    /// What the source has that fits the query and holds these words.
    pub fn find(&self, source: Source, words: &str, query: &Query) -> Result<Vec<Found>> {
        query.check(source)?;
        let mut found = match source {
            Source::Gutenberg => gutenberg::find(&self.http, words, query, self.scheme)?,
            Source::Wikisource => wikisource::find(&self.http, words, query)?,
            Source::Tei => tei::find(words, query),
            Source::Csnag => csnag::find(&self.http, words, query)?,
        };
        found.truncate(query.limit.unwrap_or(usize::MAX));
        Ok(found)
    }

    /// The files of these ids; with no ids, of all that the query finds.
    /// A text that cannot be had is an error of its own, and the others go on.
    pub fn fetch(
        &self,
        source: Source,
        ids: &[String],
        query: &Query,
    ) -> Result<Vec<Result<File>>> {
        query.check(source)?;
        let asks = [&query.author, &query.subject, &query.period, &query.genre]
            .iter()
            .any(|key| key.is_some());
        let found: Vec<String>;
        let ids = match (ids, source) {
            (_, Source::Wikisource) => return wikisource::fetch(&self.http, ids, query),
            ([], Source::Gutenberg | Source::Csnag) if asks || query.language.is_some() => {
                found = self
                    .find(source, "", query)?
                    .into_iter()
                    .map(|found| found.id)
                    .collect();
                if found.is_empty() {
                    refuse!(
                        NotFound,
                        "nothing fits the query; `dair find` shows what there is"
                    );
                }
                &found
            }
            ([], _) => refuse!(
                NotFound,
                "say what to fetch; `dair find` shows what there is"
            ),
            _ if asks => refuse!(NotFound, "give either ids or a query, not both"),
            _ => ids,
        };
        match source {
            Source::Gutenberg => gutenberg::fetch(&self.http, ids),
            Source::Csnag => csnag::fetch(&self.http, ids),
            _ => Ok(tei::fetch(&self.http, ids, &query.include)?),
        }
    }

    /// The files that a list of texts may need. Its `file` column holds catalogue names,
    /// whose first step says where a text comes from: `gutenberg/320`, `osta/TEXT.CID.txt`.
    pub fn fetch_list(&self, list: &Table) -> Result<Vec<Result<File>>> {
        let mut wanted: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (line, cells) in &list.rows {
            let name = list
                .cell(cells, "file")
                .and_then(|name| name.split_once('/'));
            let (source, id) = name.ok_or_else(|| {
                Error::input(
                    list.place(*line),
                    "write the file as SOURCE/ID, such as gutenberg/320",
                )
            })?;
            wanted.entry(source).or_default().push(id.to_owned());
        }
        let fetch = |(source, ids): (&str, Vec<String>)| match (
            Source::from_str(source, true),
            source.strip_prefix("wikisource-"),
        ) {
            (Ok(source), _) => self.fetch(source, &ids, &Query::default()),
            (_, Some(language)) => self.fetch(
                Source::Wikisource,
                &ids,
                &Query {
                    language: Some(language.to_owned()),
                    ..Query::default()
                },
            ),
            _ => self.fetch(Source::Tei, &tei::ids_for(source, &ids), &Query::default()),
        };
        Ok(wanted
            .into_iter()
            .map(fetch)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    }
}

impl Query {
    /// A key that the source would ignore must not seem to have been obeyed.
    fn check(&self, source: Source) -> Result<()> {
        let gutenberg = source == Source::Gutenberg;
        for (key, given, understood) in [
            ("author", self.author.is_some(), source != Source::Tei),
            ("subject", self.subject.is_some(), gutenberg),
            ("period", self.period.is_some(), gutenberg),
            ("genre", self.genre.is_some(), gutenberg),
            ("include", !self.include.is_empty(), source == Source::Tei),
        ] {
            if given && !understood {
                refuse!(
                    NotFound,
                    "this source cannot be searched by {key}; leave it out, and choose among the texts afterwards with --where"
                );
            }
        }
        Ok(())
    }
}

/// Fetches each id in turn, and names it in any fault.
fn each<T>(
    http: &Http,
    source: &str,
    ids: &[String],
    mut fetch: impl FnMut(&str) -> Result<T>,
) -> Vec<Result<T>> {
    http.progress.begin("Fetching", ids.len() as u64);
    let mut seen = foldhash::HashSet::default();
    let one = |id: &String| {
        let fetched =
            fetch(id.trim()).map_err(|error| Error::input(format!("{source} {id}"), error));
        http.progress.advance(1);
        fetched
    };
    ids.iter()
        .filter(|id| seen.insert(id.trim()))
        .map(one)
        .collect()
}

/// Whether `text` has all of these words, whatever their case and accents.
fn holds_words(text: &str, words: &str) -> bool {
    words.is_empty() || {
        let text = crate::model::text::fold(text);
        crate::model::text::fold(words)
            .split([' ', ','])
            .all(|word| text.contains(word))
    }
}
