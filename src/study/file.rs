//! Study files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::built_in::DATA;
use crate::distance::Measure;
use crate::extract::ReadOptions;
use crate::import::Import;
use crate::model::metadata::{Basis, Scheme, field_name};
use crate::model::text::{encoding_named, line_at};
use crate::ngram::{Method, Settings};
use crate::resource::{self, Kind, Resource};
use crate::rules::Rules;
use crate::source::files::{self, File};
use crate::source::remote::{self as fetch, Fetcher, Network, Query};
use crate::source::table::Table;
use crate::split::Design;
use crate::{Error, Result};

/// A commented study file to start from.
pub const TEMPLATE: &str = include_str!("../../data/study-template.toml");

/// A study: where its texts come from, how they are split, and how they are measured.
#[derive(Clone, Debug)]
pub struct Study {
    /// Its file's name, under which its split is stored.
    pub name: String,
    /// What it is called in results.
    pub title: String,
    /// What a reader of its results should know first.
    pub note: String,
    /// Its periods.
    pub scheme: Scheme,
    /// How its texts are split.
    pub design: Design,
    /// How they are measured.
    pub measure: Measure,
    /// The number of splits, under consecutive seeds, that distances are means over.
    pub repeats: u64,
    /// How its sources are reached.
    pub network: Network,
    /// A second study that is run with it, for comparison.
    pub beside: Option<Box<Study>>,
    pub(super) sources: Vec<(Location, Import)>,
}

#[derive(Clone, Debug)]
pub(super) enum Location {
    Path(PathBuf),
    BuiltIn(&'static include_dir::Dir<'static>),
    Remote(fetch::Source, Vec<String>, Query),
    Listed(Table),
}

impl Location {
    pub fn files(&self, fetcher: &Fetcher) -> Result<Vec<Result<File>>> {
        match self {
            Self::Path(path) => Ok(files::list(path)),
            Self::BuiltIn(folder) => Ok(files::built_in(folder).into_iter().map(Ok).collect()),
            Self::Remote(source, ids, query) => fetcher.fetch(*source, ids, query),
            Self::Listed(list) => fetcher.fetch_list(list),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    title: Option<String>,
    note: String,
    periods: Option<Spanned<Value>>,
    date_by: Option<String>,
    rules: Option<Spanned<Value>>,
    method: Method,
    order: Option<Spanned<usize>>,
    weights: Option<Spanned<Vec<f64>>>,
    repeats: Option<u64>,
    raw: bool,
    allow_overlap: bool,
    mirror: Option<String>,
    contact: Option<String>,
    beside: Option<Spanned<String>>,
    source: Vec<Spanned<Source>>,
    split: Design,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Source {
    path: Option<Spanned<String>>,
    list: Option<Spanned<String>>,
    from: Option<fetch::Source>,
    ids: Vec<Value>,
    language: Option<String>,
    author: Option<String>,
    subject: Option<String>,
    period: Option<String>,
    genre: Option<String>,
    include: Vec<String>,
    limit: Option<usize>,
    metadata: Option<Spanned<String>>,
    set: BTreeMap<String, Spanned<Value>>,
    folders: Option<String>,
    encoding: Option<Spanned<String>>,
    join: bool,
    regularised: bool,
    no_stage: bool,
}

/// Reads a value further, and names its line if that fails.
fn at<T, R>(file: &Resource, value: &Spanned<T>, read: impl FnOnce(&T) -> Result<R>) -> Result<R> {
    read(value.get_ref()).map_err(|error| {
        Error::input(
            format!(
                "{}, line {}",
                file.name,
                line_at(&file.text, value.span().start)
            ),
            error,
        )
    })
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

impl Study {
    /// A study with the default settings and no sources, which runs on all that its catalogue holds.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: name.to_owned(),
            note: String::new(),
            scheme: Scheme::default(),
            design: Design::default(),
            measure: Measure::default(),
            repeats: 1,
            network: Network::default(),
            beside: None,
            sources: Vec::new(),
        }
    }

    /// Adds a file, folder or zip as a source, with the metadata table at a path.
    pub fn add(&mut self, path: &Path, table: Option<&str>) -> Result<()> {
        let table = table
            .map(|name| Table::load(name, Path::new(""), &[]))
            .transpose()?;
        self.sources.push((
            Location::Path(path.to_owned()),
            Import {
                table,
                replace: true,
                ..Import::default()
            },
        ));
        Ok(())
    }

    /// Loads a built-in study or a study file, with the rules, periods and tables that it names.
    pub fn load(name: &str) -> Result<Self> {
        Self::read(&resource::load(Kind::Study, name, Path::new(""))?, true)
    }

    /// Whether there is a built-in study or a study file of this name.
    pub fn exists(name: &str) -> bool {
        resource::load(Kind::Study, name, Path::new("")).is_ok()
    }

    fn read(file: &Resource, is_main: bool) -> Result<Self> {
        let written: Written = file.toml()?;
        let base = file.folder.as_deref().unwrap_or(Path::new(""));
        let periods = |periods: &Value| {
            match periods {
            Value::String(name) => Scheme::load(name, base),
            table => Scheme::new(table.clone().try_into().map_err(|_| {
                Error::Setting("give a scheme's name, or periods such as \"XIX-1\" = [1801, 1850] (other keys belong above [periods])".to_owned())
            })?),
        }
        };
        let scheme = written
            .periods
            .as_ref()
            .map_or_else(|| Ok(Scheme::default()), |value| at(file, value, periods))?;
        let rules = written
            .rules
            .as_ref()
            .map(|names| at(file, names, |names| Rules::load(&plain(names), base)))
            .transpose()?;
        let (order, weights) = (written.order.as_ref(), written.weights.as_ref());
        let settings = || {
            Settings::new(
                written.method,
                order.map(|order| *order.get_ref()),
                weights.map(|weights| weights.get_ref().clone()),
            )
        };
        let span = weights
            .map(Spanned::span)
            .or(order.map(Spanned::span))
            .unwrap_or_default();
        let beside = |name: &String| match is_main {
            true => Self::read(&resource::load(Kind::Study, name, base)?, false).map(Box::new),
            false => Err(Error::Setting(
                "a study that runs beside another cannot have a third beside it".to_owned(),
            )),
        };
        let name = Path::new(&file.name)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Self {
            title: written.title.clone().unwrap_or_else(|| name.clone()),
            name,
            scheme: scheme.dated_by(written.date_by.as_deref().unwrap_or("year")),
            measure: Measure {
                rules,
                settings: at(file, &Spanned::new(span, ()), |()| settings())?,
                allow_overlap: written.allow_overlap,
                only_transcribed: false,
            },
            repeats: written.repeats.unwrap_or(1),
            sources: written
                .source
                .iter()
                .map(|source| source.get_ref().resolve(source.span(), file, written.raw))
                .collect::<Result<_>>()?,
            network: Network {
                mirror: written.mirror,
                contact: written.contact,
                ..Network::default()
            },
            beside: written
                .beside
                .as_ref()
                .map(|name| at(file, name, beside))
                .transpose()?,
            note: written.note,
            design: written.split,
        })
    }
}

impl Source {
    fn resolve(
        &self,
        span: std::ops::Range<usize>,
        file: &Resource,
        raw: bool,
    ) -> Result<(Location, Import)> {
        let base = file.folder.as_deref().unwrap_or(Path::new(""));
        let local = |path: &String| {
            let on_disk = path
                .strip_prefix("~/")
                .zip(std::env::home_dir())
                .map_or_else(|| base.join(path), |(rest, home)| home.join(rest));
            match DATA.get_dir(path).filter(|_| file.folder.is_none()) {
                Some(folder) => Ok(Location::BuiltIn(folder)),
                None if on_disk.exists() => Ok(Location::Path(on_disk)),
                None => Err(Error::input(
                    on_disk.display(),
                    "no such file or folder; a path is read from the study file's own folder",
                )),
            }
        };
        let table = |name: &Spanned<String>| at(file, name, |name| Table::load(name, base, &[]));
        let Self {
            language,
            author,
            subject,
            period,
            genre,
            include,
            limit,
            ..
        } = self.clone();
        let has_query = [&language, &author, &subject, &period, &genre]
            .iter()
            .any(|key| key.is_some())
            || !(include.is_empty() && self.ids.is_empty() && limit.is_none());
        let location = match (&self.path, &self.list, self.from) {
            (Some(path), None, None) if !has_query => at(file, path, local)?,
            (None, Some(list), None) if !has_query && self.metadata.is_none() => {
                Location::Listed(table(list)?)
            }
            (None, None, Some(source)) => Location::Remote(
                source,
                self.ids.iter().map(plain).collect(),
                Query {
                    language,
                    author,
                    subject,
                    period,
                    genre,
                    include,
                    limit,
                },
            ),
            _ => at(file, &Spanned::new(span, ()), |()| {
                crate::error::refuse!(
                    Setting,
                    "a source has one of `path`, `list` and `from`; only `from` takes ids or a query, and values for every text go in set = {{ language = \"pt\" }}"
                )
            })?,
        };
        let encoding = self
            .encoding
            .as_ref()
            .map(|label| at(file, label, |label| encoding_named(label)))
            .transpose()?;
        let mut import = Import {
            options: ReadOptions {
                raw,
                encoding,
                regularised: self.regularised,
                no_stage: self.no_stage,
                ..ReadOptions::default()
            },
            table: self
                .metadata
                .as_ref()
                .or(self.list.as_ref())
                .map(table)
                .transpose()?,
            only_listed: self.list.is_some(),
            spare_rows: !self.include.is_empty(),
            folders: self
                .folders
                .iter()
                .flat_map(|fields| fields.split('/'))
                .map(field_name)
                .collect(),
            join: self.join,
            replace: true,
            ..Import::default()
        };
        for (field, value) in &self.set {
            at(file, value, |value| {
                import
                    .set
                    .set(field, &plain(value), Basis::User, "the study file")
            })?;
        }
        Ok((location, import))
    }
}
