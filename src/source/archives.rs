//! Files and zips by address, and the open corpora of `data/corpora.toml` by name.

#![cfg(feature = "network")]

use std::collections::BTreeMap;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use super::fetching::{fetch_each, flatten, holds_words, nothing_named};
use super::files::{File, members};
use super::http::{Http, Rejection, Url, not_html, url, without_login};
use super::provider::register;
use super::{Context, Found, Provider, Query, Request};
use crate::archive::Archive;
use crate::error::refuse;
use crate::extract::is_zipped_document;
use crate::model::metadata::{Basis, Metadata, language};
use crate::model::text::did_you_mean;
use crate::{Error, Result, pattern};

/// Users know the source by the format that most of its corpora are in.
pub(super) const NAME: &str = "tei";

struct Archives;

register!(Archives);

impl Provider for Archives {
    fn name(&self) -> &'static str {
        NAME
    }

    fn about(&self) -> &'static str {
        "A named open corpus, or a file or zip by its address"
    }

    fn query_keys(&self) -> &'static [&'static str] {
        &["language", "include", "limit"]
    }

    fn find(&self, words: &str, query: &Query, _: &Context) -> Result<Vec<Found>> {
        let language = query.language.as_deref().map(language::code);
        let mut found = Vec::new();
        for (name, corpus) in CORPORA.iter() {
            let mut metadata = corpus.metadata(name);
            if language.is_some() && metadata.get("language") != language.as_deref() {
                continue;
            }
            if !holds_words(&format!("{name} {}", corpus.title), words) {
                continue;
            }
            metadata.offer("title", &corpus.title, Basis::Source, "");
            let id = if corpus.has_repository_per_text() {
                format!("{name}/ID")
            } else {
                name.clone()
            };
            found.push(Found {
                id,
                metadata,
                period: None,
            });
        }
        Ok(found)
    }

    fn files(&self, request: &Request, context: &Context) -> Result<Vec<Result<File>>> {
        if request.ids.is_empty() {
            return Err(nothing_named());
        }
        let include = &request.query.include;
        // A faulty pattern is reported before anything is downloaded.
        glob_set(include)?;
        let fetched = fetch_each(NAME, &request.ids, context, |id| {
            if id.contains("://") {
                by_address(&context.http, id, None, include)
            } else {
                by_name(&context.http, id, include)
            }
        })?;
        Ok(flatten(fetched))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OpenCorpus {
    title: String,
    /// On GitHub. Here and in `include`, `{id}` stands for a text with a repository of its own.
    repository: String,
    commit: String,
    /// The commits of single texts.
    #[serde(default)]
    commits: BTreeMap<String, String>,
    include: Vec<String>,
    /// What holds for every text whose header does not say.
    fields: BTreeMap<String, String>,
}

static CORPORA: LazyLock<BTreeMap<String, OpenCorpus>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/corpora.toml")).expect("the built-in corpora are valid")
});

impl OpenCorpus {
    fn has_repository_per_text(&self) -> bool {
        self.repository.contains("{id}")
    }

    fn metadata(&self, name: &str) -> Metadata {
        let mut metadata = Metadata::default();
        for (field, value) in &self.fields {
            metadata.offer(field, value, Basis::Inferred, format!("the corpus {name}"));
        }
        metadata
    }

    fn address(&self, id: &CorpusId) -> String {
        let pinned = id.text.as_ref().and_then(|text| self.commits.get(text));
        let commit = id.commit.as_ref().or(pinned).unwrap_or(&self.commit);
        let repository = id.fill(&self.repository);
        format!("https://github.com/{repository}/archive/{commit}.zip")
    }
}

/// `eltec-por`, `eebo-tcp/A00002` or just `A00002`, each with an optional `@commit`.
struct CorpusId {
    corpus: String,
    text: Option<String>,
    commit: Option<String>,
}

impl CorpusId {
    fn parse(id: &str) -> Self {
        if pattern!("^[AB][0-9]{5}").is_match(id) {
            return Self::parse(&format!("eebo-tcp/{id}"));
        }
        let shape = pattern!(r"^([\w-]+)(?:[/:]([A-Za-z0-9]+))?(?:@([0-9a-f]{7,40}))?$");
        let Some(parts) = shape.captures(id) else {
            return Self {
                corpus: id.to_lowercase(),
                text: None,
                commit: None,
            };
        };
        Self {
            corpus: parts[1].to_lowercase(),
            text: parts.get(2).map(|text| text.as_str().to_owned()),
            commit: parts.get(3).map(|commit| commit.as_str().to_owned()),
        }
    }

    fn fill(&self, template: &str) -> String {
        match &self.text {
            Some(text) => template.replace("{id}", text),
            None => template.to_owned(),
        }
    }
}

/// What to fetch in order to have these files of a corpus.
pub(super) fn ids_for(corpus: &str, files: &[String]) -> Vec<String> {
    if !CORPORA
        .get(corpus)
        .is_some_and(OpenCorpus::has_repository_per_text)
    {
        return vec![corpus.to_owned()];
    }
    files
        .iter()
        .map(|file| format!("{corpus}/{}", file.trim_end_matches(".xml")))
        .collect()
}

fn by_name(http: &Http, id: &str, include: &[String]) -> Result<Vec<Result<File>>> {
    let id = CorpusId::parse(id);
    let corpus = match CORPORA.get(&id.corpus) {
        Some(corpus) if corpus.has_repository_per_text() == id.text.is_some() => corpus,
        _ => {
            let others = CORPORA.keys().filter(|known| **known != id.corpus);
            refuse!(
                NotFound,
                "this is neither a web address nor a corpus that `dair find tei` lists{}",
                did_you_mean(&id.corpus, others.map(String::as_str))
            )
        }
    };
    let usual: Vec<String> = corpus.include.iter().map(|glob| id.fill(glob)).collect();
    let include = if include.is_empty() { &usual } else { include };
    let mut files = by_address(http, &corpus.address(&id), Some(&id.corpus), include)?;
    let metadata = corpus.metadata(&id.corpus);
    for file in files.iter_mut().flatten() {
        file.found.merge(&metadata);
    }
    Ok(files)
}

fn by_address(
    http: &Http,
    address: &str,
    corpus: Option<&str>,
    include: &[String],
) -> Result<Vec<Result<File>>> {
    let address = url(address)?;
    let file_name = file_name(&address);
    let Some(bytes) = http.get(&address, &|bytes| check_download(&file_name, bytes))? else {
        refuse!(
            NotFound,
            "there is no such file (404 Not Found); check the address"
        );
    };
    let is_zip = is_zip(&file_name, &bytes);
    let origin = without_login(&address);
    let name = if file_name.is_empty() {
        origin.clone()
    } else {
        file_name
    };
    let download = File::fetched(origin, name, bytes);
    if !is_zip {
        return Ok(vec![Ok(download)]);
    }
    let mut files = included_members(&download, include)?;
    for file in files.iter_mut().flatten() {
        file.found.offer(
            "source",
            &file.origin,
            Basis::Source,
            "where it was fetched",
        );
        // GitHub puts everything in one folder named after the commit.
        if let Some(corpus) = corpus
            && let Some((_, path)) = file.name.split_once('/')
        {
            file.name = format!("{corpus}/{path}");
            file.shown = file.name.clone();
        }
    }
    files.sort_by_cached_key(|file| file.as_ref().ok().map(|file| file.name.clone()));
    Ok(files)
}

/// The last step of an address's path, which may be empty.
fn file_name(address: &Url) -> String {
    let (_, last) = address
        .path()
        .rsplit_once('/')
        .expect("a web address has a path");
    percent_decode_str(last).decode_utf8_lossy().into_owned()
}

fn is_zip(file_name: &str, bytes: &[u8]) -> bool {
    file_name.to_lowercase().ends_with(".zip")
        || (bytes.starts_with(b"PK") && !is_zipped_document(bytes))
}

fn check_download(file_name: &str, bytes: &[u8]) -> Result<(), Rejection> {
    not_html(bytes)?;
    if is_zip(file_name, bytes)
        && let Err(cause) = Archive::verify(bytes)
    {
        return Err(Rejection::Temporary(format!("the zip is broken: {cause}")));
    }
    Ok(())
}

/// The members that fit a pattern, or with no patterns the XML files. Faults are kept too.
fn included_members(zip: &File, include: &[String]) -> Result<Vec<Result<File>>> {
    let all_xml = ["*.xml".to_owned()];
    let include = if include.is_empty() {
        &all_xml
    } else {
        include
    };
    let wanted = glob_set(include)?;
    let mut files = members(zip, false)?;
    files.retain(|file| match file {
        Ok(file) => wanted.is_match(&file.name),
        Err(_) => true,
    });
    if files.is_empty() {
        refuse!(
            NotFound,
            "no file in the zip fits {}; say which to take with --include",
            include.join(" or ")
        );
    }
    Ok(files)
}

fn glob_set(patterns: &[String]) -> Result<GlobSet> {
    let mut globs = Vec::new();
    for pattern in patterns {
        // A pattern may leave out the folders above.
        let glob = GlobBuilder::new(&format!("**/{}", pattern.trim_start_matches('/')))
            .literal_separator(true)
            .case_insensitive(true)
            .build();
        match glob {
            Ok(glob) => globs.push(glob),
            Err(error) => refuse!(Setting, "{pattern}: {}", error.kind()),
        }
    }
    GlobSet::new(globs).map_err(|error| Error::Setting(error.to_string()))
}
