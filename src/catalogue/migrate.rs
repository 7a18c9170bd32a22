//! Sets up a new catalogue, or brings one of format 1 to format 2, in one transaction.
//!
//! Format 1 knew a text by its full path, and kept neither sources nor reading options. Its texts
//! keep their ids, their running text and all their values. What was given with them is carried
//! until a source gives it again, and how they were read is worked out from the result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, TransactionBehavior};

use super::places::Places;
use super::readings::{content, store_content};
use super::rows::{FileRow, Id, Layer, Location, Reading, Rows, TextRow, next_id};
use super::sources::{SourceRow, StudyRow};
use super::view::ENCODING;
use super::{FORMAT, View, from_json};
use crate::Result;
use crate::disk::{self, Owner};
use crate::extract::{ReadOptions, extract};
use crate::model::metadata::{Basis, Metadata, Value};
use crate::model::text::{decode, encoding_named, sha256};
use crate::source::Source;
use crate::source::describe::NAME_AS_SOURCE;
use crate::source::files::Stamp;

/// `folder` holds the catalogue.
pub(super) fn upgrade(connection: &mut Connection, folder: &Path) -> Result<()> {
    // A write-ahead log works neither on a network disk nor in a folder that can only be read.
    connection.execute_batch(
        "PRAGMA page_size = 16384; PRAGMA journal_mode = DELETE; PRAGMA foreign_keys = OFF",
    )?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have done it while this one waited for the lock.
    match transaction.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => transaction.execute_batch(include_str!("format2.sql"))?,
        1 => from_format_1(&transaction, folder)?,
        _ => return Ok(()),
    }
    transaction.pragma_update(None, "user_version", FORMAT)?;
    Ok(transaction.commit()?)
}

fn from_format_1(connection: &Connection, folder: &Path) -> Result<()> {
    connection.execute_batch("ALTER TABLE texts RENAME TO old_texts")?;
    connection.execute_batch(include_str!("format2.sql"))?;
    let mut files = old_files(connection)?;
    for file in &mut files {
        move_contents(connection, file)?;
    }
    find_beside_the_catalogue(&mut files, folder);

    let empty = Rows {
        places: Places::new(folder),
        ..Rows::default()
    };
    let mut rows = empty.clone();
    let mut sources: BTreeMap<_, Id> = BTreeMap::new();
    for file in files {
        let source = *sources
            .entry(file.root())
            .or_insert_with(|| rows.new_rootless_source());
        rows.take_file(file, source);
    }
    rows.studies = old_studies(connection)?;
    rows.save(connection, &empty)?;
    Ok(connection.execute_batch(
        "DELETE FROM sqlite_sequence WHERE name = 'texts';
         UPDATE sqlite_sequence SET name = 'texts' WHERE name = 'old_texts';
         DROP TABLE bodies; DROP TABLE originals; DROP TABLE fields; DROP TABLE findings;
         DROP TABLE results; DROP TABLE old_texts",
    )?)
}

struct OldFile {
    location: Location,
    name: String,
    /// Empty if its bytes are held only within a download.
    digest: String,
    size: u64,
    options: ReadOptions,
    texts: Vec<TextRow>,
}

fn old_files(connection: &Connection) -> Result<Vec<OldFile>> {
    let mut files: Vec<OldFile> = Vec::new();
    let mut indices: BTreeMap<String, usize> = BTreeMap::new();
    let mut query = connection.prepare(
        "SELECT id, origin, file, name, format, words, hash, warnings FROM old_texts ORDER BY id",
    )?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let (origin, file, name): (String, String, String) =
            (row.get(1)?, row.get(2)?, row.get(3)?);
        let suffix = origin.strip_prefix(&file).unwrap_or("");
        let format: String = row.get(4)?;
        let reading = Reading {
            options: ReadOptions::default(),
            depends_on_language: format == "tei",
            build: "format 1".to_owned(),
            format,
            words: row.get(5)?,
            hash: row.get(6)?,
            warnings: row
                .get::<_, String>(7)?
                .lines()
                .map(str::to_owned)
                .collect(),
            metadata: Metadata::default(),
        };
        let number = suffix
            .strip_prefix('#')
            .and_then(|number| number.parse().ok());
        let mut text = TextRow {
            id: row.get(0)?,
            number,
            readings: vec![reading],
            ..TextRow::default()
        };
        take_fields(connection, &mut text)?;
        let at = *indices.entry(file).or_insert_with_key(|file| {
            files.push(OldFile {
                location: location(file),
                name: name.strip_suffix(suffix).unwrap_or(&name).to_owned(),
                digest: String::new(),
                size: 0,
                options: ReadOptions::default(),
                texts: Vec::new(),
            });
            files.len() - 1
        });
        files[at].texts.push(text);
    }
    Ok(files)
}

fn location(origin: &str) -> Location {
    if origin.starts_with("built-in:") || !Path::new(origin).is_absolute() {
        return Location::Address(origin.to_owned());
    }
    match origin
        .to_ascii_lowercase()
        .find(".zip!")
        .map(|at| origin.split_at(at + ".zip".len()))
    {
        Some((zip, member)) => Location::Disk {
            path: zip.into(),
            member: Some(member[1..].to_owned()),
        },
        None => Location::Disk {
            path: origin.into(),
            member: None,
        },
    }
}

fn take_fields(connection: &Connection, text: &mut TextRow) -> Result<()> {
    let mut query = connection
        .prepare_cached("SELECT field, basis, value, evidence FROM fields WHERE text = ?")?;
    let mut rows = query.query([text.id])?;
    while let Some(row) = rows.next()? {
        let field: String = row.get(0)?;
        let (basis, layer) = match row.get(1)? {
            0 => (Basis::Inferred, &mut text.readings[0].metadata),
            1 => (Basis::Source, &mut text.readings[0].metadata),
            2 => (Basis::User, &mut text.carried.values),
            _ => (Basis::Correction, &mut text.corrections),
        };
        let value = Value {
            value: row.get(2)?,
            basis,
            evidence: row.get(3)?,
        };
        // A correction of this name now says how the text is read, which a remark cannot.
        if field == ENCODING && basis == Basis::Correction && encoding_named(&value.value).is_err()
        {
            text.carried.values.put(
                &field,
                Value {
                    basis: Basis::User,
                    ..value
                },
            );
        } else if value.evidence != NAME_AS_SOURCE {
            layer.put(&field, value);
        }
    }
    Ok(())
}

/// Row by row, so that the space that each frees is used for the next.
fn move_contents(connection: &Connection, file: &mut OldFile) -> Result<()> {
    let take = |sql: &str, id: Id| -> Result<Option<Vec<u8>>> {
        Ok(connection
            .prepare_cached(sql)?
            .query_row([id], |row| row.get(0))
            .optional()?)
    };
    let mut original = None;
    for text in &file.texts {
        let body = take(
            "DELETE FROM bodies WHERE text = ? RETURNING CAST(body AS BLOB)",
            text.id,
        )?;
        if let Some(body) = body {
            store_content(connection, &text.readings[0].hash, &body)?;
        }
        original = take(
            "DELETE FROM originals WHERE text = ? RETURNING bytes",
            text.id,
        )?
        .or(original);
    }
    let first = &file.texts[0].readings[0];
    file.options.raw = first.format == "raw";
    // A local file's bytes were not held where they equalled its one text.
    if original.is_none() && file.location.path().is_some() && file.texts[0].number.is_none() {
        original = content(connection, &first.hash)?;
    }
    if let Some(bytes) = original {
        file.digest = sha256(&bytes);
        file.size = bytes.len() as u64;
        store_content(connection, &file.digest, &bytes)?;
        file.work_out_options(&bytes);
    }
    Ok(())
}

impl OldFile {
    /// Finds the options that give the text that is held.
    fn work_out_options(&mut self, bytes: &[u8]) {
        let (text, reading) = (&self.texts[0], &self.texts[0].readings[0]);
        let used = reading.metadata.get(ENCODING).unwrap_or("UTF-8");
        if reading.format != "epub" && decode(bytes, None).1.name() != used {
            self.options.encoding = Some(used.to_owned());
        }
        if reading.format != "tei" {
            return;
        }
        let language = text.carried.values.get("language").map(str::to_owned);
        for (regularised, no_stage) in [(false, false), (true, false), (false, true), (true, true)]
        {
            let options = ReadOptions {
                regularised,
                no_stage,
                language: language.clone(),
                ..self.options.clone()
            };
            let Ok(read) = extract(&self.name, bytes.into(), &options) else {
                return;
            };
            let hashes: Vec<String> = read.iter().map(|text| sha256(&text.text)).collect();
            if self
                .texts
                .iter()
                .all(|text| hashes.contains(&text.readings[0].hash))
            {
                self.options = ReadOptions {
                    language: None,
                    ..options
                };
                return;
            }
        }
    }

    /// The folder or zip that was added, or the folder of a file that was added alone.
    fn root(&self) -> Option<PathBuf> {
        let path = self.location.path()?;
        let steps = match &self.location {
            Location::Disk {
                member: Some(member),
                ..
            } => self
                .name
                .strip_suffix(member)
                .map_or(1, |zip| zip.matches('/').count().max(1)),
            _ => self.name.split('/').count(),
        };
        path.ancestors().nth(steps).map(Path::to_owned)
    }

    /// Whether the file at `path` could be this one.
    fn could_be(&self, path: &Path) -> bool {
        if self.location.is_member() || path.is_dir() {
            return path.exists();
        }
        disk::read(path, self.size).is_ok_and(|bytes| sha256(bytes) == self.digest)
    }
}

/// A project that was moved or copied has its files beside its catalogue, and not at the full
/// paths that format 1 stored.
fn find_beside_the_catalogue(files: &mut [OldFile], folder: &Path) {
    let taken: foldhash::HashSet<Location> =
        files.iter().map(|file| file.location.clone()).collect();
    let mut by_root: BTreeMap<PathBuf, Vec<&mut OldFile>> = BTreeMap::new();
    for file in files {
        if let Some(root) = file.root().filter(|root| !root.starts_with(folder)) {
            by_root.entry(root).or_default().push(file);
        }
    }
    for (root, files) in by_root {
        let moved = |file: &OldFile, new_root: &Path| {
            Some(new_root.join(file.location.path()?.strip_prefix(&root).ok()?))
        };
        let is_there = |new_root: &PathBuf| {
            files
                .iter()
                .any(|file| moved(file, new_root).is_some_and(|path| file.could_be(&path)))
        };
        let Some(new_root) = likely_roots(&root, folder).find(is_there) else {
            continue;
        };
        for file in files {
            if let (Some(path), Location::Disk { member, .. }) =
                (moved(file, &new_root), &file.location)
            {
                let location = Location::Disk {
                    path,
                    member: member.clone(),
                };
                // A study that was run again after a move has its files in there twice.
                if !taken.contains(&location) {
                    file.location = location;
                }
            }
        }
    }
}

/// Where `root` would be had it moved with the catalogue: each end of its path, below the
/// catalogue's folder or, since results may have a folder of their own, one of the two above.
fn likely_roots(root: &Path, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let ends = || {
        root.ancestors()
            .filter_map(|above| root.strip_prefix(above).ok())
    };
    folder
        .ancestors()
        .take(3)
        .flat_map(move |base| ends().map(move |end| base.join(end)))
}

impl Rows {
    fn new_rootless_source(&mut self) -> Id {
        let source = Source::paths(Vec::<PathBuf>::new());
        let id = next_id(&self.sources);
        self.sources.insert(
            id,
            SourceRow {
                study: None,
                position: id,
                source,
            },
        );
        id
    }

    fn take_file(&mut self, old: OldFile, source: Id) {
        let (found, given) = Default::default();
        let layer = Layer {
            source,
            name: old.name,
            depth: 0,
            format: None,
            found,
            given,
        };
        let is_plain_file =
            old.location.path().is_some_and(|path| !path.is_dir()) && !old.location.is_member();
        let mut file = FileRow {
            stamp: is_plain_file.then_some(Stamp {
                size: old.size,
                modified: None,
            }),
            location: Some(old.location),
            digest: old.digest,
            gone: false,
            layers: vec![layer],
            texts: old.texts,
        };
        for at in 0..file.texts.len() {
            file.texts[at].carried.options = old.options.clone();
            // Corrections did not have a text read again.
            let as_read = TextRow {
                carried: file.texts[at].carried.clone(),
                ..TextRow::default()
            };
            let mut options = self
                .stack(&file, View::default())
                .expect("it has a layer")
                .options(&as_read);
            let reading = &mut file.texts[at].readings[0];
            options.language.take_if(|_| !reading.depends_on_language);
            reading.options = options;
        }
        self.files.insert(next_id(&self.files), Arc::new(file));
    }
}

/// The studies that have results. Each owns the split of its name, unless that was made again by
/// hand, which shows in the numbers of its test texts.
fn old_studies(connection: &Connection) -> Result<BTreeMap<Id, StudyRow>> {
    let mut studies = BTreeMap::new();
    let mut query = connection.prepare("SELECT study, result FROM results ORDER BY study")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let name: String = row.get(0)?;
        let result: serde_json::Value = from_json(row, 1)?;
        let scores = result
            .pointer("/0/spellings/0/matrix/splits/0/0/tests")
            .and_then(|tests| tests.as_array());
        let measured = scores
            .into_iter()
            .flatten()
            .map(|texts| texts.as_array().map(Vec::len));
        let mut counts = connection.prepare_cached(
            "SELECT count(*) FROM members WHERE split = ? AND part = 'test' \
             GROUP BY grouping ORDER BY grouping",
        )?;
        let stored = counts
            .query_map([&name], |row| row.get(0))?
            .collect::<Result<Vec<Option<usize>>, _>>()?;
        let split = measured.eq(stored).then(|| name.clone());
        let owner = Owner {
            name,
            file: None,
            digest: None,
        };
        studies.insert(next_id(&studies), StudyRow { owner, split });
    }
    Ok(studies)
}
