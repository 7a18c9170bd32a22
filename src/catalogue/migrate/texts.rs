//! The texts of a catalogue in format 1, by file, and how they must have been read.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::{Connection, OptionalExtension};

use crate::Result;
use crate::catalogue::readings::{content, store_content};
use crate::catalogue::rows::{Id, Location, Reading, TextRow};
use crate::catalogue::view::ENCODING;
use crate::extract::{ReadOptions, extract};
use crate::model::metadata::{Basis, Metadata, Value};
use crate::model::text::{decode, encoding_named, sha256};
use crate::source::describe::NAME_AS_SOURCE;

pub(super) struct OldFile {
    pub location: Location,
    pub name: String,
    /// Empty if its bytes are held only within a download.
    pub digest: String,
    pub size: u64,
    pub options: ReadOptions,
    pub texts: Vec<TextRow>,
}

pub(super) fn old_files(connection: &Connection) -> Result<Vec<OldFile>> {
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
pub(super) fn move_contents(connection: &Connection, file: &mut OldFile) -> Result<()> {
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
}
