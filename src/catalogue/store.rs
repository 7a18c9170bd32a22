//! Loads the catalogue's rows, and stores those that have changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::{Connection, Row, params};

use super::places::Places;
use super::rows::{FileRow, Id, Layer, Reading, Rows, TextRow};
use super::{from_json, setting, sources, store_setting, to_json};
use crate::Result;
use crate::source::files::Stamp;

impl Rows {
    pub fn load(connection: &Connection, folder: &Path) -> Result<Self> {
        let home: Option<Option<String>> = setting(connection, "home")?;
        let former_folder = home
            .flatten()
            .map(PathBuf::from)
            .filter(|home| home != folder);
        let places = Places {
            folder: folder.to_owned(),
            former_folder,
        };
        let last_text = "SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'texts'";
        Ok(Self {
            studies: sources::load_studies(connection)?,
            current_study: setting(connection, "study")?.flatten(),
            sources: sources::load(connection, &places)?,
            files: load_files(connection, &places)?,
            last_text: connection.query_row(last_text, [], |row| row.get(0))?,
            places,
        })
    }

    /// Stores what differs from `before`.
    pub fn save(&mut self, connection: &Connection, before: &Self) -> Result<()> {
        let has_moved = self.places.former_folder.take().is_some();
        sources::save(connection, self, before, has_moved)?;
        store_setting(connection, "study", &self.current_study)?;

        let mut may_have_freed_contents = false;
        for (&id, file) in &self.files {
            let old = before.files.get(&id);
            if has_moved || old.is_none_or(|old| !Arc::ptr_eq(old, file) && old != file) {
                save_file(connection, id, file, old.map(|old| &**old), &self.places)?;
                may_have_freed_contents |=
                    old.is_some_and(|old| !old.contents().eq(file.contents()));
            }
        }
        if may_have_freed_contents {
            connection.execute(
                "DELETE FROM contents WHERE hash NOT IN (SELECT hash FROM readings) \
                 AND hash NOT IN (SELECT digest FROM files JOIN texts ON file = files.id \
                                  WHERE standing != 'removed')",
                [],
            )?;
        }

        // The folder's own path is nobody's business, unless it is needed to find what is outside.
        let folder = &self.places.folder;
        let mut paths = self.files.values().filter_map(|file| file.path());
        let tables = self.sources.values().flat_map(|row| &row.source.tables);
        let reaches_outside = paths.any(|path| !path.starts_with(folder))
            || tables
                .filter_map(|table| table.path.as_ref())
                .any(|path| !path.starts_with(folder));
        store_setting(
            connection,
            "home",
            &folder.to_str().filter(|_| reaches_outside),
        )
    }
}

/// Each table is read in the order of its key, which is how SQLite holds it.
fn load_files(connection: &Connection, places: &Places) -> Result<BTreeMap<Id, Arc<FileRow>>> {
    let mut files = Files::default();
    let mut query = connection
        .prepare("SELECT id, place, digest, size, modified, gone FROM files ORDER BY id")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        files.ids.push(row.get(0)?);
        files.rows.push(Arc::new(file_from(row, places)?));
    }

    let mut query = connection.prepare(
        "SELECT file, source, name, depth, format, found, given FROM layers ORDER BY file, source",
    )?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        push_exactly(&mut files.named_in(row, 0)?.layers, layer_from(row)?);
    }

    let mut query = connection.prepare(
        "SELECT text, options, build, format, words, hash, warnings, metadata, depends_on_language \
         FROM readings ORDER BY text, options",
    )?;
    let mut readings = query.query([])?;
    let mut reading = readings.next()?;
    let mut query = connection.prepare(
        "SELECT id, file, number, member, standing, corrections, carried, copy_of, reverted \
         FROM texts ORDER BY id",
    )?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let mut text = text_from(row)?;
        while let Some(own) = reading
            && own.get::<_, Id>(0)? <= text.id
        {
            if own.get::<_, Id>(0)? == text.id {
                push_exactly(&mut text.readings, reading_from(own)?);
            }
            reading = readings.next()?;
        }
        push_exactly(&mut files.named_in(row, 1)?.texts, text);
    }
    Ok(files.ids.into_iter().zip(files.rows).collect())
}

/// The files while they are loaded, in order of id.
#[derive(Default)]
struct Files {
    ids: Vec<Id>,
    rows: Vec<Arc<FileRow>>,
}

impl Files {
    fn named_in(&mut self, row: &Row, column: usize) -> rusqlite::Result<&mut FileRow> {
        let id = row.get(column)?;
        let at = self.ids.binary_search(&id);
        let at = at.map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, id))?;
        Ok(Arc::make_mut(&mut self.rows[at]))
    }
}

/// Nearly all of these lists have one item, and would otherwise take room for four.
fn push_exactly<T>(list: &mut Vec<T>, item: T) {
    if list.is_empty() {
        list.reserve_exact(1);
    }
    list.push(item);
}

fn file_from(row: &Row, places: &Places) -> rusqlite::Result<FileRow> {
    let place: Option<String> = row.get(1)?;
    let size: Option<u64> = row.get(3)?;
    let modified = row.get(4)?;
    Ok(FileRow {
        location: place.map(|place| places.location(place)),
        digest: row.get(2)?,
        stamp: size.map(|size| Stamp { size, modified }),
        gone: row.get(5)?,
        ..FileRow::default()
    })
}

fn layer_from(row: &Row) -> rusqlite::Result<Layer> {
    Ok(Layer {
        source: row.get(1)?,
        name: row.get(2)?,
        depth: row.get(3)?,
        format: row.get(4)?,
        found: from_json(row, 5)?,
        given: from_json(row, 6)?,
    })
}

fn text_from(row: &Row) -> rusqlite::Result<TextRow> {
    let standing = row.get_ref(4)?.as_str()?.parse();
    Ok(TextRow {
        id: row.get(0)?,
        number: row.get(2)?,
        member: row.get(3)?,
        standing: standing.map_err(|_| rusqlite::Error::InvalidColumnIndex(4))?,
        corrections: from_json(row, 5)?,
        carried: from_json(row, 6)?,
        copy_of: row.get(7)?,
        reverted: from_json(row, 8)?,
        readings: Vec::new(),
    })
}

fn reading_from(row: &Row) -> rusqlite::Result<Reading> {
    let warnings = row.get_ref(6)?.as_str()?.lines();
    Ok(Reading {
        options: from_json(row, 1)?,
        build: row.get(2)?,
        format: row.get(3)?,
        words: row.get(4)?,
        hash: row.get(5)?,
        warnings: warnings.map(str::to_owned).collect(),
        metadata: from_json(row, 7)?,
        depends_on_language: row.get(8)?,
    })
}

fn save_file(
    connection: &Connection,
    id: Id,
    file: &FileRow,
    old: Option<&FileRow>,
    places: &Places,
) -> Result<()> {
    let run = |sql: &str, values: &[&dyn rusqlite::ToSql]| {
        connection.prepare_cached(sql)?.execute(values)
    };
    if let Some(old) = old {
        run("DELETE FROM layers WHERE file = ?", params![id])?;
        for text in &old.texts {
            run("DELETE FROM readings WHERE text = ?", params![text.id])?;
        }
    }
    let place = file
        .location
        .as_ref()
        .map(|location| places.of_location(location));
    let size = file.stamp.map(|stamp| stamp.size);
    let modified = file.stamp.and_then(|stamp| stamp.modified);
    run(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)",
        params![id, place, file.digest, size, modified, file.gone],
    )?;
    for layer in &file.layers {
        let (found, given) = (to_json(&layer.found), to_json(&layer.given));
        run(
            "INSERT INTO layers VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                layer.source,
                layer.name,
                layer.depth,
                layer.format,
                found,
                given
            ],
        )?;
    }
    for text in &file.texts {
        let standing: &str = text.standing.into();
        let (corrections, carried) = (to_json(&text.corrections), to_json(&text.carried));
        run(
            "INSERT OR REPLACE INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                text.id,
                id,
                text.number,
                text.member,
                standing,
                corrections,
                carried,
                text.copy_of,
                to_json(&text.reverted)
            ],
        )?;
        for reading in &text.readings {
            run(
                "INSERT INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    text.id,
                    to_json(&reading.options),
                    reading.build,
                    reading.format,
                    reading.words,
                    reading.hash,
                    reading.warnings.join("\n"),
                    to_json(&reading.metadata),
                    reading.depends_on_language,
                ],
            )?;
        }
    }
    Ok(())
}
