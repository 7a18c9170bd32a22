//! What a user says of some texts: where they are, how they are read, and what is known of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::describe::SET_OPTION;
use super::name_pattern::NamePattern;
use super::table::{MetadataTable, TableOptions};
use super::{Query, Request, local};
use crate::Result;
use crate::extract::{ReadOptions, format_named};
use crate::model::metadata::{Basis, Metadata, field_name};
use crate::model::text::encoding_named;

/// Some texts, with how they are read and what is known of them. A source can be added to a
/// [`Catalogue`](crate::Catalogue) or a [`Study`](crate::Study), or be read directly.
///
/// ```no_run
/// let source = dair::Source::path("texts").metadata("texts.xlsx")?.set("language", "pt")?;
/// let texts = source.read(&())?;
/// # Ok::<(), dair::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The name of the provider that gives its files.
    pub(crate) provider: String,
    pub(crate) request: Request,
    /// Without a language, which is among `values`.
    pub(crate) options: ReadOptions,
    /// A later table beats an earlier one.
    pub(crate) tables: Vec<Arc<MetadataTable>>,
    /// For every text. They beat the tables'.
    pub(crate) values: Metadata,
    /// The fields that a file's folders name, outermost first; an empty one passes over a folder.
    pub(crate) folders: Vec<String>,
    /// The fields that a file's name gives.
    pub(crate) names: Option<NamePattern>,
    pub(crate) join_pages: bool,
}

impl Source {
    pub(crate) fn new(provider: &str, request: Request) -> Self {
        Self {
            provider: provider.to_owned(),
            request,
            ..Self::default()
        }
    }

    /// A file, folder or zip.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::paths([path])
    }

    /// Several files, folders and zips, which one table may describe.
    pub fn paths(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let paths = paths.into_iter().map(Into::into).collect();
        Self::new(
            local::NAME,
            Request {
                paths,
                ..Request::default()
            },
        )
    }

    /// The texts with these ids on one of the [`sites`](Self::sites); with no ids, all that the
    /// query finds there.
    pub fn remote(site: &str, ids: &[String], query: Query) -> Result<Self> {
        let request = Request {
            ids: ids.to_vec(),
            query,
            ..Request::default()
        };
        Ok(Self::new(super::remote_provider(site)?.name(), request))
    }

    /// The name of each site that texts can be fetched from, with a line about it.
    pub fn sites() -> impl Iterator<Item = (&'static str, &'static str)> {
        super::remote_providers()
            .into_iter()
            .map(|site| (site.name(), site.about()))
    }

    /// Has the files read in this way. A language is also set as the texts' own.
    pub fn options(mut self, mut options: ReadOptions) -> Result<Self> {
        options.check()?;
        if let Some(language) = options.language.take() {
            self = self.set("language", &language)?;
        }
        if let Some(label) = &mut options.encoding {
            *label = encoding_named(label)?.name().to_owned();
        }
        if let Some(name) = &mut options.format {
            *name = format_named(name)?.to_owned();
        }
        Ok(Self { options, ..self })
    }

    /// Takes metadata from a spreadsheet with a `file` column and a column for each field.
    pub fn metadata(self, table: impl AsRef<Path>) -> Result<Self> {
        self.metadata_with(table, TableOptions::default())
    }

    /// Like [`Self::metadata`], for a table whose columns, sheet or encoding must be named.
    pub fn metadata_with(mut self, table: impl AsRef<Path>, options: TableOptions) -> Result<Self> {
        let table = MetadataTable::load(table.as_ref(), Path::new(""), options)?;
        self.tables.push(Arc::new(table));
        Ok(self)
    }

    /// Gives every text a value.
    pub fn set(mut self, field: &str, value: &str) -> Result<Self> {
        self.values.set(field, value, Basis::User, SET_OPTION)?;
        Ok(self)
    }

    /// Takes fields from the names of the files' folders: `period/genre`. `_` passes over a folder.
    pub fn folders(self, fields: &str) -> Self {
        Self {
            folders: fields.split('/').map(field_name).collect(),
            ..self
        }
    }

    /// Takes fields from the files' names: `{author}_{year}_{title}`. `{_}` passes over a part,
    /// and `{file}` is the part by which tables know the file.
    pub fn names(self, pattern: &str) -> Result<Self> {
        Ok(Self {
            names: Some(NamePattern::new(pattern)?),
            ..self
        })
    }

    /// Makes one text of the files in each folder, in the order of their numbers.
    pub fn join_pages(self) -> Self {
        Self {
            join_pages: true,
            ..self
        }
    }

    /// Whether it says anything but where its texts are.
    pub(crate) fn gives_something(&self) -> bool {
        let gives_nothing = self.options.is_default()
            && self.tables.is_empty()
            && self.values.is_empty()
            && self.names.is_none()
            && self.folders.is_empty();
        !gives_nothing
    }

    /// Adds what was declared `later` of the same files. Only what that names is replaced.
    pub(crate) fn merge(&mut self, later: &Self) {
        self.options = combined(&self.options, &later.options);
        for table in &later.tables {
            self.tables.retain(|earlier| !table.replaces(earlier));
        }
        self.tables.extend(later.tables.iter().cloned());
        self.values.merge(&later.values);
        if !later.folders.is_empty() {
            self.folders = later.folders.clone();
        }
        self.names = later.names.clone().or(self.names.take());
        self.join_pages |= later.join_pages;
    }

    /// Has a table that is given again read as it was `earlier`, unless that is given anew.
    pub(crate) fn recall_table_options(&mut self, earlier: &Self) -> Result<()> {
        for table in &mut self.tables {
            for known in &earlier.tables {
                if let Some(recalled) = table.with_options_of(known)? {
                    *table = Arc::new(recalled);
                }
            }
        }
        Ok(())
    }
}

/// The options that either asks for. Where they disagree, `later` counts.
pub(crate) fn combined(earlier: &ReadOptions, later: &ReadOptions) -> ReadOptions {
    ReadOptions {
        raw: earlier.raw || later.raw,
        regularised: earlier.regularised || later.regularised,
        no_stage: earlier.no_stage || later.no_stage,
        drop_lines: later.drop_lines.clone().or(earlier.drop_lines.clone()),
        encoding: later
            .encoding
            .as_ref()
            .or(earlier.encoding.as_ref())
            .cloned(),
        format: later.format.as_ref().or(earlier.format.as_ref()).cloned(),
        language: later
            .language
            .as_ref()
            .or(earlier.language.as_ref())
            .cloned(),
    }
}
