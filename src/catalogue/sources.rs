//! Sources and studies as they are stored.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::places::Places;
use super::rows::{Id, Rows};
use super::{from_json, to_json};
use crate::Result;
use crate::disk::Owner;
use crate::extract::ReadOptions;
use crate::model::metadata::Metadata;
use crate::source::name_pattern::NamePattern;
use crate::source::table::{MetadataTable, TableOptions};
use crate::source::{Query, Request, Source, local};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct StudyRow {
    pub owner: Owner<String>,
    /// The name of the split that it made.
    pub split: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct SourceRow {
    /// None if it was added or fetched.
    pub study: Option<Id>,
    pub position: i64,
    /// With full paths. Its tables are parsed only when its files are looked through.
    pub source: Source,
}

impl SourceRow {
    /// Whether its files are known, but not where to look for more: those of a pipe, or of a
    /// catalogue in format 1.
    pub fn is_rootless(&self) -> bool {
        self.source.provider == local::NAME && self.source.request.paths.is_empty()
    }

    pub fn can_be_reached(&self) -> bool {
        self.source.request.paths.iter().any(|path| path.exists())
    }

    pub fn is_added_from_disk(&self) -> bool {
        self.study.is_none() && !self.source.request.paths.is_empty()
    }
}

/// A source's paths, and what those of them that are links lead to, since its files lie there.
pub(super) fn with_targets(paths: &[PathBuf]) -> Vec<PathBuf> {
    let links = paths.iter().filter(|path| path.is_symlink());
    let targets = links.filter_map(|link| link.canonicalize().ok());
    paths.iter().cloned().chain(targets).collect()
}

#[derive(Serialize, Deserialize)]
struct Declaration {
    provider: String,
    places: Vec<String>,
    ids: Vec<String>,
    query: Query,
    options: ReadOptions,
    values: Metadata,
    folders: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    names: Option<NamePattern>,
    /// The options of each table that has any, by its position.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    tables: BTreeMap<usize, TableOptions>,
    join_pages: bool,
}

impl Declaration {
    fn of(source: &Source, places: &Places) -> Self {
        Self {
            provider: source.provider.clone(),
            places: source
                .request
                .paths
                .iter()
                .map(|path| places.of_path(path))
                .collect(),
            ids: source.request.ids.clone(),
            query: source.request.query.clone(),
            options: source.options.clone(),
            values: source.values.clone(),
            folders: source.folders.clone(),
            names: source.names.clone(),
            tables: (source.tables.iter().enumerate())
                .filter(|(_, table)| !table.options.is_default())
                .map(|(position, table)| (position, table.options.clone()))
                .collect(),
            join_pages: source.join_pages,
        }
    }

    fn into_source(self, places: &Places) -> Source {
        let paths = self.places.iter().map(|place| places.path(place)).collect();
        Source {
            provider: self.provider,
            request: Request {
                paths,
                ids: self.ids,
                query: self.query,
            },
            options: self.options,
            tables: Vec::new(),
            values: self.values,
            folders: self.folders,
            names: self.names,
            join_pages: self.join_pages,
        }
    }
}

pub(super) fn load_studies(connection: &Connection) -> Result<BTreeMap<Id, StudyRow>> {
    let mut query = connection.prepare("SELECT id, owner, split FROM studies")?;
    let studies = query.query_map([], |row| {
        Ok((
            row.get(0)?,
            StudyRow {
                owner: from_json(row, 1)?,
                split: row.get(2)?,
            },
        ))
    })?;
    Ok(studies.collect::<Result<_, _>>()?)
}

pub(super) fn load(connection: &Connection, places: &Places) -> Result<BTreeMap<Id, SourceRow>> {
    let mut sources = BTreeMap::new();
    let mut table_options = BTreeMap::new();
    let mut query = connection.prepare("SELECT id, study, position, declaration FROM sources")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let id: Id = row.get(0)?;
        let mut declaration: Declaration = from_json(row, 3)?;
        table_options.insert(id, std::mem::take(&mut declaration.tables));
        let source = declaration.into_source(places);
        sources.insert(
            id,
            SourceRow {
                study: row.get(1)?,
                position: row.get(2)?,
                source,
            },
        );
    }

    let mut query = connection.prepare(
        "SELECT source, name, place, bytes FROM metadata_tables ORDER BY source, position",
    )?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let path = row
            .get::<_, Option<String>>(2)?
            .map(|place| places.path(&place));
        let id: Id = row.get(0)?;
        if let Some(SourceRow { source, .. }) = sources.get_mut(&id) {
            let options = table_options[&id].get(&source.tables.len()).cloned();
            let options = options.unwrap_or_default();
            let table = MetadataTable::unparsed(row.get(1)?, path, row.get(3)?, options);
            source.tables.push(Arc::new(table));
        }
    }
    Ok(sources)
}

/// Stores the studies and sources that differ from `before`, or `all` of them.
pub(super) fn save(connection: &Connection, rows: &Rows, before: &Rows, all: bool) -> Result<()> {
    for (id, study) in &rows.studies {
        if before.studies.get(id) != Some(study) {
            connection.execute(
                "INSERT INTO studies VALUES (?1, ?2, ?3) \
                 ON CONFLICT DO UPDATE SET owner = ?2, split = ?3",
                params![id, to_json(&study.owner), study.split],
            )?;
        }
    }
    for id in before
        .sources
        .keys()
        .filter(|id| !rows.sources.contains_key(id))
    {
        connection.execute("DELETE FROM sources WHERE id = ?", [id])?;
    }
    for (&id, row) in &rows.sources {
        let is_stored = before
            .sources
            .get(&id)
            .is_some_and(|old| is_same(old, row, &rows.places));
        if all || !is_stored {
            save_source(connection, id, row, &rows.places)?;
        }
    }
    Ok(())
}

fn is_same(a: &SourceRow, b: &SourceRow, places: &Places) -> bool {
    let declared = |row: &SourceRow| to_json(&Declaration::of(&row.source, places));
    let mut tables = a.source.tables.iter().zip(&b.source.tables);
    (a.study, a.position) == (b.study, b.position)
        && declared(a) == declared(b)
        && a.source.tables.len() == b.source.tables.len()
        && tables.all(|(a, b)| a.path == b.path && a.bytes == b.bytes)
}

fn save_source(connection: &Connection, id: Id, row: &SourceRow, places: &Places) -> Result<()> {
    connection.execute("DELETE FROM sources WHERE id = ?", [id])?;
    connection.execute(
        "INSERT INTO sources VALUES (?, ?, ?, ?)",
        params![
            id,
            row.study,
            row.position,
            to_json(&Declaration::of(&row.source, places))
        ],
    )?;
    for (position, table) in row.source.tables.iter().enumerate() {
        let place = table.path.as_ref().map(|path| places.of_path(path));
        connection.execute(
            "INSERT INTO metadata_tables VALUES (?, ?, ?, ?, ?)",
            params![id, position, table.evidence(), place, table.bytes],
        )?;
    }
    Ok(())
}
