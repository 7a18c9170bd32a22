//! Files and zips by address, and the open corpora of `data/corpora.toml` by name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use super::http::{Http, Rejection, not_html, public, url};
use super::{Found, Query, each, holds_words};
use crate::error::refuse;
use crate::model::metadata::{Basis, Metadata, language};
use crate::model::text::did_you_mean;
use crate::source::files::{self, File};
use crate::{Error, Result, pattern};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Corpus {
    title: String,
    /// On GitHub. `{id}` in it and in `include` stands for a text that has a repository of its own.
    repository: String,
    commit: String,
    /// The commits of single texts.
    #[serde(default)]
    commits: BTreeMap<String, String>,
    include: Vec<String>,
    /// What holds for every text whose header does not say.
    fields: BTreeMap<String, String>,
}

static CORPORA: LazyLock<BTreeMap<String, Corpus>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/corpora.toml"))
        .expect("the built-in corpora are valid")
});

impl Corpus {
    fn metadata(&self, name: &str) -> Metadata {
        let mut metadata = Metadata::default();
        self.fields.iter().for_each(|(field, value)| {
            metadata.offer(field, value, Basis::Inferred, format!("the corpus {name}"))
        });
        metadata
    }
}

pub(super) fn find(words: &str, query: &Query) -> Vec<Found> {
    let found = |(name, corpus): (&String, &Corpus)| {
        let mut metadata = corpus.metadata(name);
        metadata.offer("title", &corpus.title, Basis::Source, "");
        let fits = holds_words(&format!("{name} {}", corpus.title), words)
            && query
                .language
                .as_ref()
                .is_none_or(|wanted| metadata.get("language") == Some(&language::code(wanted)));
        fits.then(|| Found {
            id: if corpus.repository.contains("{id}") {
                format!("{name}/ID")
            } else {
                name.clone()
            },
            metadata,
            period: None,
        })
    };
    CORPORA.iter().filter_map(found).collect()
}

/// What to fetch in order to have these files of a corpus.
pub(super) fn ids_for(name: &str, files: &[String]) -> Vec<String> {
    match CORPORA.get(name) {
        Some(corpus) if corpus.repository.contains("{id}") => files
            .iter()
            .map(|file| format!("{name}/{}", file.trim_end_matches(".xml")))
            .collect(),
        _ => vec![name.to_owned()],
    }
}

fn patterns(include: &[String]) -> Result<GlobSet> {
    let glob = |pattern: &String| {
        // A pattern may leave out the folders above.
        let glob = GlobBuilder::new(&format!("**/{}", pattern.trim_start_matches('/')))
            .literal_separator(true)
            .case_insensitive(true)
            .build();
        glob.map_err(|error| Error::input(pattern, error.kind()))
    };
    GlobSet::new(include.iter().map(glob).collect::<Result<Vec<_>>>()?)
        .map_err(|error| Error::NotFound(error.to_string()))
}

pub(super) fn fetch(http: &Http, ids: &[String], include: &[String]) -> Result<Vec<Result<File>>> {
    patterns(include)?;
    let fetch = |id: &str| {
        if id.contains("://") {
            by_address(http, id, None, include)
        } else {
            by_name(http, id, include)
        }
    };
    Ok(each(http, "tei", ids, fetch)
        .into_iter()
        .flat_map(|files| files.unwrap_or_else(|fault| vec![Err(fault)]))
        .collect())
}

/// `eltec-por`, `eebo-tcp/A00002` or just `A00002`, each with an optional `@commit`.
fn by_name(http: &Http, id: &str, include: &[String]) -> Result<Vec<Result<File>>> {
    let id = if pattern!("^[AB][0-9]{5}").is_match(id) {
        format!("eebo-tcp/{id}")
    } else {
        id.to_owned()
    };
    let parts = pattern!(r"^([\w-]+)(?:[/:]([A-Za-z0-9]+))?(?:@([0-9a-f]{7,40}))?$").captures(&id);
    let [name, text, commit] = [1, 2, 3].map(|at| {
        parts
            .as_ref()
            .and_then(|parts| Some(parts.get(at)?.as_str()))
    });
    let name = name.unwrap_or(&id).to_lowercase();
    let Some(corpus) = CORPORA
        .get(&name)
        .filter(|corpus| corpus.repository.contains("{id}") == text.is_some())
    else {
        refuse!(
            NotFound,
            "this is neither a web address nor a corpus that `dair find tei` lists{}",
            did_you_mean(
                &name,
                CORPORA
                    .keys()
                    .map(String::as_str)
                    .filter(|known| *known != name)
            )
        );
    };
    let filled = |template: &String| template.replace("{id}", text.unwrap_or_default());
    let commit = commit
        .or(text
            .and_then(|text| corpus.commits.get(text))
            .map(String::as_str))
        .unwrap_or(&corpus.commit);
    let address = format!(
        "https://github.com/{}/archive/{commit}.zip",
        filled(&corpus.repository)
    );
    let usual: Vec<String> = corpus.include.iter().map(filled).collect();
    let mut files = by_address(
        http,
        &address,
        Some(&name),
        if include.is_empty() { &usual } else { include },
    )?;
    files
        .iter_mut()
        .flatten()
        .for_each(|file| file.found.merge(&corpus.metadata(&name)));
    Ok(files)
}

fn by_address(
    http: &Http,
    address: &str,
    corpus: Option<&str>,
    include: &[String],
) -> Result<Vec<Result<File>>> {
    let address = url(address)?;
    let last =
        percent_encoding::percent_decode_str(address.path().rsplit('/').next().unwrap_or_default())
            .decode_utf8_lossy();
    let as_file = |bytes: Vec<u8>| {
        File::fetched(
            public(&address),
            if last.is_empty() {
                public(&address)
            } else {
                last.to_string()
            },
            bytes,
        )
    };
    let is_zip = |bytes: &[u8]| {
        last.to_lowercase().ends_with(".zip")
            || (bytes.starts_with(b"PK") && !crate::extract::is_epub(bytes))
    };
    let check = |bytes: &[u8]| {
        not_html(bytes)?;
        let broken = is_zip(bytes)
            .then(|| crate::archive::Archive::verify(bytes).err())
            .flatten();
        broken.map_or(Ok(()), |cause| {
            Err(Rejection::Passing(
                format!("the zip is broken: {cause}"),
                None,
            ))
        })
    };
    let Some(bytes) = http.get(&address, &check)? else {
        refuse!(
            NotFound,
            "there is no such file (404 Not Found); check the address"
        )
    };
    if !is_zip(&bytes) {
        return Ok(vec![Ok(as_file(bytes))]);
    }
    let all_xml = ["*.xml".to_owned()];
    let include = if include.is_empty() {
        &all_xml
    } else {
        include
    };
    let (wanted, mut members) = (patterns(include)?, files::members(&as_file(bytes), false)?);
    members.retain(|file| {
        file.as_ref()
            .map_or(true, |file| wanted.is_match(&file.name))
    });
    if members.is_empty() {
        refuse!(
            NotFound,
            "no file in the zip fits {}; say which to take with --include",
            include.join(" or ")
        );
    }
    for file in members.iter_mut().flatten() {
        file.found.offer(
            "source",
            &file.origin,
            Basis::Source,
            "where it was fetched",
        );
        // GitHub puts everything in one folder named after the commit.
        if let Some((corpus, (_, path))) = corpus.zip(file.name.split_once('/')) {
            file.name = format!("{corpus}/{path}");
            file.shown = file.name.clone();
        }
    }
    members.sort_by(|a, b| {
        a.as_ref()
            .ok()
            .map(|file| &file.name)
            .cmp(&b.as_ref().ok().map(|file| &file.name))
    });
    Ok(members)
}
