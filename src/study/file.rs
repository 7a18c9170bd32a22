//! Study files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::Study;
use crate::built_in::DATA;
use crate::compare::Sampling;
use crate::disk::{Owner, place};
use crate::distance::Measure;
use crate::error::refuse;
use crate::extract::{ReadOptions, format_named};
use crate::model::metadata::{Basis, DateAt, Scheme};
use crate::model::text::{encoding_named, line_at, sha256};
use crate::ngram::Method;
use crate::resource::{self, Kind, Resource};
use crate::rules::Rules;
use crate::source::describe::STUDY_FILE;
use crate::source::name_pattern::NamePattern;
use crate::source::table::{MetadataTable, TableOptions};
use crate::source::{self, Network, Query, Request, Source};
use crate::split::Design;
use crate::{Error, Result};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StudyKeys {
    title: Option<String>,
    note: String,
    periods: Option<Spanned<Value>>,
    date_by: Option<String>,
    date_at: DateAt,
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
    source: Vec<Spanned<SourceKeys>>,
    split: Design,
    compare: Option<Spanned<Sampling>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SourceKeys {
    path: Option<Spanned<String>>,
    list: Option<Spanned<String>>,
    from: Option<Spanned<String>>,
    ids: Vec<Value>,
    language: Option<String>,
    author: Option<String>,
    subject: Option<String>,
    period: Option<String>,
    genre: Option<String>,
    include: Vec<String>,
    limit: Option<usize>,
    metadata: Option<Spanned<String>>,
    columns: BTreeMap<String, String>,
    sheet: Option<String>,
    metadata_encoding: Option<Spanned<String>>,
    extra_rows: bool,
    names: Option<Spanned<String>>,
    drop_lines: Option<Spanned<String>>,
    set: BTreeMap<String, Spanned<Value>>,
    folders: Option<String>,
    encoding: Option<Spanned<String>>,
    read_as: Option<Spanned<String>>,
    join: bool,
    regularised: bool,
    no_stage: bool,
}

impl Study {
    /// Loads a built-in study or a study file, with the rules, periods and tables that it names.
    pub fn load(name: &str) -> Result<Self> {
        let file = StudyFile(resource::load(Kind::Study, name, Path::new(""))?);
        let keys: StudyKeys = file.0.toml()?;
        let beside = file.optional(&keys.beside, |name| {
            let other = StudyFile(resource::load(Kind::Study, name, file.folder())?);
            let keys: StudyKeys = other.0.toml()?;
            if keys.beside.is_some() {
                refuse!(
                    Setting,
                    "a study that runs beside another cannot have a third beside it"
                );
            }
            other.study(keys)
        })?;
        Ok(Self {
            beside: beside.map(Box::new),
            ..file.study(keys)?
        })
    }

    /// Whether there is a built-in study or a study file of this name.
    pub fn exists(name: &str) -> bool {
        !matches!(
            resource::load(Kind::Study, name, Path::new("")),
            Err(Error::NotFound(_))
        )
    }
}

struct StudyFile(Resource);

impl StudyFile {
    fn is_built_in(&self) -> bool {
        self.0.folder.is_none()
    }

    /// The folder from which its paths are read.
    fn folder(&self) -> &Path {
        self.0.folder.as_deref().unwrap_or(Path::new(""))
    }

    /// Names the line of what failed.
    fn at<T>(&self, span: Range<usize>, result: Result<T>) -> Result<T> {
        let place = || {
            format!(
                "{}, line {}",
                self.0.name,
                line_at(&self.0.text, span.start)
            )
        };
        result.map_err(|error| Error::input(place(), error))
    }

    fn optional<V, T>(
        &self,
        value: &Option<Spanned<V>>,
        read: impl FnOnce(&V) -> Result<T>,
    ) -> Result<Option<T>> {
        value
            .as_ref()
            .map(|value| self.at(value.span(), read(value.get_ref())))
            .transpose()
    }

    fn study(&self, keys: StudyKeys) -> Result<Study> {
        let owner = self.owner()?;
        let scheme = self
            .optional(&keys.periods, |periods| self.scheme(periods))?
            .unwrap_or_default();
        let measure = self.measure(&keys)?;
        let sampling = self.optional(&keys.compare, |sampling| {
            sampling.check().map(|()| sampling.clone())
        })?;
        let mut sources = Vec::new();
        for source in &keys.source {
            sources.push(self.source(source.get_ref(), source.span(), keys.raw)?);
        }
        Ok(Study {
            title: keys.title.unwrap_or_else(|| owner.name.clone()),
            note: keys.note,
            sources,
            scheme: scheme
                .dated_by(keys.date_by.as_deref().unwrap_or("year"))
                .dated_at(keys.date_at),
            design: keys.split,
            sampling: sampling.unwrap_or_default(),
            measure,
            repeats: keys.repeats.unwrap_or(1),
            network: Network {
                mirror: keys.mirror,
                contact: keys.contact,
                ..Network::default()
            },
            owner,
            ..Study::new("")
        })
    }

    fn owner(&self) -> Result<Owner> {
        if self.is_built_in() {
            return Ok(Owner::named(&self.0.name));
        }
        let path = Path::new(&self.0.name);
        Ok(Owner {
            name: path
                .file_stem()
                .unwrap_or(path.as_os_str())
                .display()
                .to_string(),
            file: Some(place::real_path(path)?),
            digest: Some(sha256(&self.0.text)),
        })
    }

    fn scheme(&self, periods: &Value) -> Result<Scheme> {
        if let Value::String(name) = periods {
            return Scheme::load(name, self.folder());
        }
        let Ok(periods) = periods.clone().try_into() else {
            refuse!(
                Setting,
                "give a scheme's name, or periods such as \"XIX-1\" = [1801, 1850] (other keys \
                 belong above [periods])"
            );
        };
        Scheme::new(periods)
    }

    fn measure(&self, keys: &StudyKeys) -> Result<Measure> {
        let order = keys.order.as_ref();
        let weights = keys.weights.as_ref();
        let measure = Measure::new(
            keys.method,
            order.map(|order| *order.get_ref()),
            weights.map(|weights| weights.get_ref().clone()),
        );
        let mut measure = match weights.map(Spanned::span).or(order.map(Spanned::span)) {
            Some(span) => self.at(span, measure)?,
            None => measure?,
        };
        measure.rules = self.optional(&keys.rules, |names| {
            Rules::load(&plain(names), self.folder())
        })?;
        measure.allow_overlap = keys.allow_overlap;
        Ok(measure)
    }

    fn source(&self, keys: &SourceKeys, span: Range<usize>, raw: bool) -> Result<Source> {
        let table_options = self.table_options(keys, span.clone())?;
        let mut source = self.location(keys, &table_options, span)?;
        source.names = self.optional(&keys.names, |pattern| NamePattern::new(pattern))?;
        source
            .tables
            .extend(self.optional(&keys.metadata, |name| self.table(name, &table_options))?);
        for (field, value) in &keys.set {
            let set = source
                .values
                .set(field, &plain(value.get_ref()), Basis::User, STUDY_FILE);
            self.at(value.span(), set)?;
        }
        source.options = ReadOptions {
            raw,
            regularised: keys.regularised,
            no_stage: keys.no_stage,
            drop_lines: self.optional(&keys.drop_lines, |pattern| {
                let options = ReadOptions {
                    drop_lines: Some(pattern.clone()),
                    ..ReadOptions::default()
                };
                options.check().map(|()| pattern.clone())
            })?,
            encoding: self.encoding(&keys.encoding)?,
            format: self.optional(&keys.read_as, |name| Ok(format_named(name)?.to_owned()))?,
            language: None,
        };
        source.join_pages = keys.join;
        Ok(match &keys.folders {
            Some(fields) => source.folders(fields),
            None => source,
        })
    }

    fn encoding(&self, label: &Option<Spanned<String>>) -> Result<Option<String>> {
        self.optional(label, |label| Ok(encoding_named(label)?.name().to_owned()))
    }

    fn table_options(&self, keys: &SourceKeys, span: Range<usize>) -> Result<TableOptions> {
        let options = TableOptions {
            columns: keys.columns.clone(),
            sheet: keys.sheet.clone(),
            encoding: self.encoding(&keys.metadata_encoding)?,
            extra_rows: keys.extra_rows,
        };
        if !options.is_default() && keys.metadata.is_none() && keys.list.is_none() {
            let problem = "`columns`, `sheet`, `metadata_encoding` and `extra_rows` are about a \
                           table; name it with `metadata`";
            return self.at(span, Err(Error::Setting(problem.to_owned())));
        }
        Ok(options)
    }

    /// A source that says only where its texts are.
    fn location(
        &self,
        keys: &SourceKeys,
        table_options: &TableOptions,
        span: Range<usize>,
    ) -> Result<Source> {
        let ids: Vec<String> = keys.ids.iter().map(plain).collect();
        let query = Query {
            language: keys.language.clone(),
            author: keys.author.clone(),
            subject: keys.subject.clone(),
            period: keys.period.clone(),
            genre: keys.genre.clone(),
            include: keys.include.clone(),
            limit: keys.limit,
        };
        let asks = !ids.is_empty() || query != Query::default();
        match (&keys.path, &keys.list, &keys.from) {
            (Some(path), None, None) if !asks => self.at(path.span(), self.local(path.get_ref())),
            (None, Some(list), None) if !asks && keys.metadata.is_none() => {
                self.at(list.span(), self.listed(list.get_ref(), table_options))
            }
            (None, None, Some(site)) => {
                self.at(site.span(), Source::remote(site.get_ref(), &ids, query))
            }
            _ => {
                let problem = "a source has one of `path`, `list` and `from`; only `from` takes \
                               ids or a query, and values for every text go in \
                               set = { language = \"pt\" }";
                self.at(span, Err(Error::Setting(problem.to_owned())))
            }
        }
    }

    fn local(&self, path: &str) -> Result<Source> {
        if self.is_built_in() && DATA.get_dir(path).is_some() {
            let request = Request {
                ids: vec![path.to_owned()],
                ..Request::default()
            };
            return Ok(Source::new(source::built_in::NAME, request));
        }
        let on_disk = match path.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.folder().join(path),
        };
        if !on_disk.exists() {
            let problem = "no such file or folder; a path is read from the study file's own folder";
            return Err(Error::input(on_disk.display(), problem));
        }
        Ok(Source::path(on_disk))
    }

    fn listed(&self, name: &str, options: &TableOptions) -> Result<Source> {
        let list = self.table(name, options)?;
        let mut ids = Vec::new();
        for row in &list.rows {
            let Some(name) = list.cell(row, "file").filter(|name| name.contains('/')) else {
                return Err(Error::input(
                    list.place(row),
                    "write the file as SOURCE/ID, such as gutenberg/320",
                ));
            };
            ids.push(name.to_owned());
        }
        let mut source = Source::new(
            source::LIST,
            Request {
                ids,
                ..Request::default()
            },
        );
        source.tables.push(list);
        Ok(source)
    }

    fn table(&self, name: &str, options: &TableOptions) -> Result<Arc<MetadataTable>> {
        MetadataTable::load(Path::new(name), self.folder(), options.clone()).map(Arc::new)
    }
}

/// A value as it would be typed on the command line.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
