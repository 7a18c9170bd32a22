//! The lock file: what a run used and gave, so that another run can be held to it. It also brings
//! along what the study file does not say: corrections, and what was given with `dair add`.

mod differences;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{Outcome, Study};
use crate::catalogue::{Carried, Entry, Travelling};
use crate::disk::record::LOCK;
use crate::disk::{self, MAX_FILE_BYTES};
use crate::extract::ReadOptions;
use crate::model::metadata::{Basis, Metadata};
use crate::model::text::sha256;
use crate::resource::Resource;
use crate::{Error, Result};

const HEADING: &str = "# Written by `dair run`. With --locked, a run gives these results or says \
                       what has changed.\n# SHA-256 of the rest of this file: ";

type Fields = BTreeMap<String, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lock {
    /// None in the locks of dair 0.1.0.
    study: Option<String>,
    version: String,
    seed: Option<u64>,
    method: String,
    /// A hash of the rule files.
    rules: Option<String>,
    /// A hash of the perplexities; empty until they are known.
    results: String,
    /// Likewise of the comparison's figures.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    comparison: String,
    /// The settings of the split and the comparison, and the periods.
    design: Recorded,
    /// How the study's sources take lines, columns and names apart.
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    sources: Fields,
    text: Vec<LockedText>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockedText {
    name: String,
    /// Only for fetched texts: a path would differ between machines, and is nobody's business.
    address: Option<String>,
    /// Of the running text.
    sha256: String,
    fields: Recorded,
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    corrections: Fields,
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    given: Fields,
    #[serde(default, skip_serializing_if = "ReadOptions::is_default")]
    read: ReadOptions,
}

/// Locks that were published with dair 0.1.0 have only a hash of the values.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Recorded {
    Values(Fields),
    Hash(String),
}

#[derive(Default)]
pub(crate) struct Brought {
    pub by_id: HashMap<i64, Travelling>,
    /// The texts for which it brings something, but that are not here.
    pub unclaimed: Vec<String>,
}

fn fields(metadata: &Metadata) -> Fields {
    metadata
        .fields()
        .map(|(field, value)| (field.to_owned(), value.to_owned()))
        .collect()
}

impl Lock {
    /// The lock of a run whose results are still to come.
    pub fn of(study: &Study, entries: &[Entry], travelling: &[Travelling]) -> Self {
        let mut texts: Vec<LockedText> =
            entries.iter().zip(travelling).map(LockedText::of).collect();
        texts.sort_by(|a, b| (&a.name, &a.sha256).cmp(&(&b.name, &b.sha256)));
        let measure = &study.measure;
        Self {
            study: Some(study.name().to_owned()),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            seed: (!study.design.ready_made).then(|| study.design.search_seed()),
            method: format!(
                "{measure}, weights {:?}, repeats {}",
                measure.weights(),
                study.repeats
            ),
            rules: study
                .measure
                .rules
                .as_ref()
                .map(|rules| rules.fingerprint()),
            results: String::new(),
            comparison: String::new(),
            design: Recorded::Values(design(study)),
            sources: sources(study),
            text: texts,
        }
    }

    pub fn record_results(&mut self, outcome: &Outcome) {
        let hash = |figures: Vec<f64>| {
            sha256(
                figures
                    .iter()
                    .map(|figure| format!("{figure:.6} "))
                    .collect::<String>(),
            )
        };
        self.results = hash(
            outcome
                .distances
                .iter()
                .flat_map(|found| found.perplexities())
                .collect(),
        );
        self.comparison = hash(
            outcome
                .comparison
                .iter()
                .flat_map(|found| found.figures())
                .collect(),
        );
    }

    pub fn to_toml(&self) -> String {
        let body = toml::to_string(self).expect("all its values are TOML's");
        format!("{HEADING}{}\n{body}", sha256(&body))
    }

    /// Those of dair 0.1.0 do not say whose they are.
    pub fn names_its_study(&self) -> bool {
        self.study.is_some()
    }

    /// Whether this is, or was, the lock of a study of this name with these texts.
    pub fn belongs_to(&self, name: &str, entries: &[Entry]) -> bool {
        let names: HashSet<&str> = entries.iter().map(|entry| &*entry.name).collect();
        let hashes: HashSet<&str> = entries.iter().map(|entry| &*entry.hash).collect();
        let is_here =
            |text: &&LockedText| names.contains(&*text.name) || hashes.contains(&*text.sha256);
        self.study.as_ref().is_none_or(|study| study == name)
            && 2 * self.text.iter().filter(is_here).count() >= self.text.len()
    }

    /// What it brings for these texts.
    pub fn brought(&self, entries: &[Entry]) -> Result<Brought> {
        let mut brought = Brought::default();
        for (text, at) in self.text.iter().zip(self.counterparts_among(entries)) {
            match at {
                Some(at) => drop(brought.by_id.insert(entries[at].id, text.travelling()?)),
                None if text.brings_something() => brought.unclaimed.push(text.name.clone()),
                None => {}
            }
        }
        Ok(brought)
    }

    /// The texts that get something from it by their names alone.
    pub fn other_texts_under_its_names(&self, entries: &[Entry]) -> Vec<String> {
        let pairs = self.text.iter().zip(self.counterparts_among(entries));
        pairs
            .filter(|(text, at)| {
                text.brings_something() && at.is_some_and(|at| entries[at].hash != text.sha256)
            })
            .map(|(text, _)| text.name.clone())
            .collect()
    }

    fn counterparts_among(&self, entries: &[Entry]) -> Vec<Option<usize>> {
        let here = entries.iter().map(|entry| Key {
            name: &entry.name,
            hash: &entry.hash,
        });
        counterparts(&self.keys(), &here.collect::<Vec<_>>())
    }

    fn keys(&self) -> Vec<Key<'_>> {
        self.text
            .iter()
            .map(|text| Key {
                name: &text.name,
                hash: &text.sha256,
            })
            .collect()
    }
}

/// Each setting that is not at its default, under its key in a study file.
fn design(study: &Study) -> Fields {
    let as_json = |design| serde_json::to_value(design).expect("its keys are strings");
    let (own, default) = (as_json(&study.design), as_json(&Default::default()));
    let mut values = Fields::new();
    for (key, value) in own.as_object().into_iter().flatten() {
        if key != "seed" && *value != default[key] {
            values.insert(key.clone(), value.to_string());
        }
    }
    if study.sampling != Default::default() {
        values.insert(
            "compare".to_owned(),
            serde_json::json!(study.sampling).to_string(),
        );
    }
    let periods = study
        .scheme
        .periods()
        .iter()
        .map(|period| format!("{} ({})", period.name, period.years));
    values.insert("periods".to_owned(), periods.collect::<Vec<_>>().join(", "));
    values.insert("date_by".to_owned(), study.scheme.date_by().to_owned());
    if !study.scheme.date_at().is_whole() {
        values.insert("date_at".to_owned(), study.scheme.date_at().to_string());
    }
    values
}

/// Under keys such as `source 1, names`.
fn sources(study: &Study) -> Fields {
    let mut values = Fields::new();
    for (number, source) in (1..).zip(&study.sources) {
        let mut record = |key: &str, value: Option<&String>| {
            values.extend(value.map(|value| (format!("source {number}, {key}"), value.clone())));
        };
        record("drop_lines", source.options.drop_lines.as_ref());
        record("names", source.names.as_ref().map(|names| &names.written));
        for table in &source.tables {
            record("sheet", table.options.sheet.as_ref());
            for (header, field) in &table.options.columns {
                record(&format!("column {header}"), Some(field));
            }
        }
    }
    values
}

impl LockedText {
    fn of((entry, travelling): (&Entry, &Travelling)) -> Self {
        let mut known = fields(&entry.metadata);
        // A text is the same in whatever encoding it was passed on.
        known.remove("encoding");
        Self {
            name: entry.name.clone(),
            address: entry
                .origin
                .starts_with("http")
                .then(|| entry.origin.clone()),
            sha256: entry.hash.clone(),
            read: travelling.carried.options.clone(),
            fields: Recorded::Values(known),
            corrections: fields(&travelling.corrections),
            given: fields(&travelling.carried.values),
        }
    }

    fn brings_something(&self) -> bool {
        !(self.read.is_default() && self.corrections.is_empty() && self.given.is_empty())
    }

    fn travelling(&self) -> Result<Travelling> {
        let parse = |fields: &Fields| {
            let mut metadata = Metadata::default();
            for (field, value) in fields {
                let place = || format!("{LOCK}, {}", self.name);
                metadata
                    .set(field, value, Basis::User, LOCK)
                    .map_err(|error| Error::input(place(), error))?;
            }
            Ok::<_, Error>(metadata)
        };
        Ok(Travelling {
            corrections: parse(&self.corrections)?,
            carried: Carried {
                values: parse(&self.given)?,
                options: self.read.clone(),
                ..Carried::default()
            },
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key<'a> {
    name: &'a str,
    hash: &'a str,
}

/// For each `locked` text, the one `here` that it is: by name and content, or else by either.
fn counterparts(locked: &[Key], here: &[Key]) -> Vec<Option<usize>> {
    let mut found = vec![None; locked.len()];
    let mut is_taken = vec![false; here.len()];
    let ways: [for<'a> fn(Key<'a>) -> Key<'a>; 3] = [
        |key| key,
        |key| Key { name: "", ..key },
        |key| Key { hash: "", ..key },
    ];
    for way in ways {
        let mut waiting: HashMap<Key, Vec<usize>> = HashMap::default();
        for at in (0..here.len()).rev().filter(|&at| !is_taken[at]) {
            waiting.entry(way(here[at])).or_default().push(at);
        }
        for (&key, found) in locked
            .iter()
            .zip(&mut found)
            .filter(|(_, found)| found.is_none())
        {
            *found = waiting.get_mut(&way(key)).and_then(Vec::pop);
            if let Some(at) = *found {
                is_taken[at] = true;
            }
        }
    }
    found
}

/// A lock file as it was found in a folder.
pub(crate) struct LockFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl LockFile {
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(LOCK);
        if !path.exists() {
            return Ok(None);
        }
        Ok(Some(Self {
            bytes: disk::read(&path, MAX_FILE_BYTES)?,
            path,
        }))
    }

    fn text(&self) -> Resource {
        Resource::from_bytes(&self.path, &self.bytes)
    }

    pub fn parse(&self) -> Result<Lock> {
        self.text().toml()
    }

    /// Whether someone has changed more than its line ends or encoding.
    pub fn is_edited(&self) -> bool {
        let text = self.text().text;
        let hash_and_body = text
            .strip_prefix(HEADING)
            .and_then(|rest| rest.split_once('\n'));
        hash_and_body.is_none_or(|(hash, body)| sha256(body) != hash)
    }
}
