//! A look through one source: its files as they are now, with what the user says of each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::rows::{Id, Rows};
use super::sources::{SourceRow, with_targets};
use crate::source::Source;
use crate::source::describe::{Described, Description};
use crate::source::files::{File, join_pages};
use crate::source::table::MetadataTable;
use crate::{Error, Progress, Result};

pub(super) struct Scan {
    pub source: Id,
    /// Whether the command named the source. Others are looked through because they bear on it,
    /// and their faults are only warnings.
    pub is_named: bool,
    pub files: Vec<Described>,
    pub faults: Vec<Error>,
}

impl Scan {
    /// `declared` is what the command itself said, and `files` what it found.
    pub fn named(
        rows: &mut Rows,
        id: Id,
        declared: &Source,
        files: Vec<Result<File>>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let files = rows.with_pages_joined_as_before(id, files);
        let is_a_study = rows.sources[&id].study.is_some();
        let source = rows.source_with_fresh_tables(id, &declared.tables, progress)?;
        let Description {
            files,
            mut faults,
            stray_rows,
        } = source.describe(files, progress);
        for stray in stray_rows {
            let is_just_given =
                (declared.tables.iter()).any(|table| Arc::ptr_eq(table, &stray.table));
            // A study that lacks some of its texts would give results that pass for the whole's.
            if !is_just_given || (stray.are_spare && !is_a_study) {
                progress.warn(&stray.fault.to_string());
                continue;
            }
            // A table that fits no file at all was given by mistake, and is not remembered.
            if stray.are_all {
                source
                    .tables
                    .retain(|table| !Arc::ptr_eq(table, &stray.table));
            }
            faults.push(stray.fault);
        }
        if files.is_empty() && faults.is_empty() {
            faults.push(declared.no_texts());
        }
        Ok(Self {
            source: id,
            is_named: true,
            files,
            faults,
        })
    }

    /// Looks through a source on disk as it was last declared.
    pub fn again(rows: &mut Rows, id: Id, progress: &dyn Progress) -> Result<Self> {
        let mut source = rows.source_with_fresh_tables(id, &[], progress)?.clone();
        source.request.paths.retain(|path| path.exists());
        // Its notes were given when it was declared.
        let Description {
            files,
            faults,
            stray_rows,
        } = source.describe(
            rows.with_pages_joined_as_before(id, source.list_local(&())?),
            &(),
        );
        for stray in stray_rows {
            progress.warn(&stray.fault.to_string());
        }
        Ok(Self {
            source: id,
            is_named: false,
            files,
            faults,
        })
    }

    /// Looks through the other sources that share files or a table with these, so that no layer
    /// of their files is out of date, and a file that was renamed is seen under both names.
    pub fn related(rows: &mut Rows, scans: &[Self], progress: &dyn Progress) -> Result<Vec<Self>> {
        let mut roots: HashSet<PathBuf> = HashSet::default();
        let mut tables: HashSet<PathBuf> = HashSet::default();
        let mut is_a_study = false;
        for row in scans.iter().map(|scan| &rows.sources[&scan.source]) {
            roots.extend(with_targets(&row.source.request.paths));
            tables.extend(
                row.source
                    .tables
                    .iter()
                    .filter_map(|table| table.path.clone()),
            );
            is_a_study |= row.study.is_some();
        }
        let around: HashSet<&Path> = roots.iter().flat_map(|root| root.ancestors()).collect();
        let is_related = |id: Id, row: &SourceRow| {
            let paths = with_targets(&row.source.request.paths);
            let paths = || paths.iter();
            let holds_them = paths().any(|path| around.contains(path.as_path()));
            if row.study.is_some() {
                // Another study is brought up to date when it runs.
                return !is_a_study && holds_them;
            }
            let lies_within = paths()
                .flat_map(|path| path.ancestors())
                .any(|folder| roots.contains(folder));
            let mut own_tables = row
                .source
                .tables
                .iter()
                .filter_map(|table| table.path.as_ref());
            scans.iter().all(|scan| scan.source != id)
                && (holds_them || lies_within || own_tables.any(|table| tables.contains(table)))
        };
        Self::all(rows, is_related, progress)
    }

    /// Looks through those of the sources on disk that are wanted and can be reached.
    pub fn all(
        rows: &mut Rows,
        is_wanted: impl Fn(Id, &SourceRow) -> bool,
        progress: &dyn Progress,
    ) -> Result<Vec<Self>> {
        let sources = rows
            .sources
            .iter()
            .filter(|(id, row)| is_wanted(**id, row) && row.can_be_reached());
        let wanted: Vec<Id> = sources.map(|(&id, _)| id).collect();
        wanted
            .into_iter()
            .map(|id| Self::again(rows, id, progress))
            .collect()
    }
}

impl Rows {
    /// A folder that was added as the pages of one text stays one text, whichever path it is added
    /// by.
    fn with_pages_joined_as_before(
        &self,
        id: Id,
        mut files: Vec<Result<File>>,
    ) -> Vec<Result<File>> {
        fn folder(file: &Result<File>) -> Option<&Path> {
            let file = file.as_ref().ok().filter(|file| !file.is_no_text())?;
            let local = file
                .local
                .as_ref()
                .filter(|local| local.depth > 0 && local.member.is_none())?;
            local.path.parent()
        }
        let row = &self.sources[&id];
        if row.study.is_some() || row.source.join_pages {
            return files;
        }
        let folders: HashSet<&Path> = files.iter().filter_map(folder).collect();
        let mut joined: HashSet<PathBuf> = HashSet::default();
        for file in self.files.values() {
            if let Some(path) = file.path().filter(|path| folders.contains(path))
                && file
                    .layers
                    .iter()
                    .any(|layer| self.sources[&layer.source].study.is_none())
            {
                joined.insert(path.to_owned());
            }
        }
        let pages = files.extract_if(.., |file| {
            folder(file).is_some_and(|folder| joined.contains(folder))
        });
        let texts = join_pages(pages.flatten().collect());
        files.extend(texts.into_iter().map(Ok));
        files
    }

    /// A source whose remembered tables have been read again. Those `just_given` are fresh.
    fn source_with_fresh_tables(
        &mut self,
        id: Id,
        just_given: &[Arc<MetadataTable>],
        progress: &dyn Progress,
    ) -> Result<&mut Source> {
        let source = &mut self.sources.get_mut(&id).expect("it was declared").source;
        for table in &mut source.tables {
            if !just_given.iter().any(|given| Arc::ptr_eq(given, table)) {
                *table = Arc::new(table.reload().or_else(|fault| {
                    progress.warn(&format!("{fault}; the table is used as it last stood"));
                    table.parsed()
                })?);
            }
        }
        Ok(source)
    }
}
