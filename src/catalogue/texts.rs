//! Texts and their metadata.

use foldhash::HashMap;
use rusqlite::{OptionalExtension, Transaction, params};

use super::Catalogue;
use crate::Result;
use crate::error::refuse;
use crate::extract::Extracted;
use crate::model::corpus::Text;
use crate::model::metadata::{Basis, Filter, Metadata, Scheme, Value};
use crate::model::text::{count_words, did_you_mean, nfc, sha256};

/// A catalogued text, without its body.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Its number in this catalogue, which is never reused.
    pub id: i64,
    /// The path or address that identifies it.
    pub origin: String,
    /// Its path from the folder or zip that was added.
    pub name: String,
    /// The format that it was read as.
    pub format: String,
    /// White-space-separated tokens.
    pub words: u64,
    /// SHA-256 of the running text.
    pub hash: String,
    /// What the reader doubted.
    pub warnings: Vec<String>,
    /// The best value of each field.
    pub metadata: Metadata,
}

impl Entry {
    /// A field's value, counting `id`, `name` and the `period` that follows from the date.
    pub fn field(&self, field: &str, scheme: &Scheme) -> Option<String> {
        match field {
            "id" => Some(self.id.to_string()),
            "name" | "file" => Some(self.name.clone()),
            "period" => scheme.period_of(&self.metadata).map(str::to_owned),
            _ => self.metadata.get(field).map(str::to_owned),
        }
    }

    /// Whether it passes every filter.
    pub fn passes(&self, filters: &[Filter], scheme: &Scheme) -> bool {
        filters
            .iter()
            .all(|filter| filter.accepts(self.field(filter.field(), scheme).as_deref()))
    }

    /// Fails on a field that no text has, which is likely a slip of the keyboard.
    pub fn check_field(entries: &[Self], field: &str) -> Result<()> {
        let own = crate::model::metadata::FIELDS
            .into_iter()
            .chain(["id", "name", "file"]);
        let known = || {
            own.clone().chain(
                entries
                    .iter()
                    .flat_map(|entry| entry.metadata.iter().map(|(field, _)| field)),
            )
        };
        if !known().any(|known| known == field) {
            refuse!(
                NotFound,
                "no text has a field `{field}`{}",
                did_you_mean(field, known().take(1000))
            );
        }
        Ok(())
    }

    /// The one text that a user means by an id, a name, a path or the end of a path.
    pub fn find<'a>(entries: &'a [Self], wanted: &str) -> Result<&'a Self> {
        let (name, path) = (
            nfc(wanted),
            std::fs::canonicalize(wanted).unwrap_or_default(),
        );
        let tests: [&dyn Fn(&&Self) -> bool; 4] = [
            &|entry| wanted.parse() == Ok(entry.id),
            &|entry| entry.origin == wanted || path.as_os_str() == entry.origin.as_str(),
            &|entry| entry.name == name,
            &|entry| {
                entry
                    .name
                    .strip_suffix(&*name)
                    .is_some_and(|folder| folder.ends_with('/'))
            },
        ];
        for test in tests {
            match entries.iter().filter(test).collect::<Vec<_>>()[..] {
                [] => {}
                [entry] => return Ok(entry),
                ref several => {
                    let named: Vec<String> = several
                        .iter()
                        .take(8)
                        .map(|entry| format!("{} ({})", entry.id, entry.origin))
                        .collect();
                    refuse!(
                        NotFound,
                        "`{wanted}` could be any of these; give the id: {}",
                        named.join(", ")
                    );
                }
            }
        }
        refuse!(
            NotFound,
            "the catalogue has no text `{wanted}`{} (`dair list` shows ids and names)",
            did_you_mean(wanted, entries.iter().map(|entry| &*entry.name))
        )
    }
}

/// What storing a file did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The text is new.
    Added,
    /// Its words or fields changed.
    Updated,
    /// It was there already, just so.
    Unchanged,
}

/// A file that has been read, with all the work done that need not hold up the catalogue.
pub(crate) struct Reading {
    pub key: String,
    /// None where they are the text itself, or a download.
    pub bytes: Option<Vec<u8>>,
    /// Each text with its words and hash.
    pub texts: Vec<(Extracted, u64, String)>,
}

impl Reading {
    pub fn new(key: String, bytes: Option<Vec<u8>>, texts: Vec<Extracted>) -> Self {
        let bytes = bytes.filter(|bytes| texts.len() != 1 || texts[0].text.as_bytes() != bytes);
        let measured = |text: Extracted| {
            let (words, hash) = (count_words(&text.text), sha256(&text.text));
            (text, words, hash)
        };
        Self {
            key,
            bytes,
            texts: texts.into_iter().map(measured).collect(),
        }
    }
}

/// What the user says about a file.
pub(crate) struct Given<'a> {
    pub origin: &'a str,
    pub name: &'a str,
    /// An empty value without evidence is an empty cell, which takes back an earlier value.
    pub metadata: &'a Metadata,
    /// Whether these are all the user's values, so that any others are dropped.
    pub complete: bool,
}

impl Catalogue {
    /// Every text, in order of id.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let snapshot = self.connection.unchecked_transaction()?;
        let mut texts = snapshot.prepare(
            "SELECT id, origin, name, format, words, hash, warnings FROM texts ORDER BY id",
        )?;
        let entries = texts.query_map([], |row| {
            let (id, origin, name, format, words, hash, warnings): (_, _, _, _, _, _, String) =
                row.try_into()?;
            Ok(Entry {
                id,
                origin,
                name,
                format,
                words,
                hash,
                warnings: warnings.lines().map(str::to_owned).collect(),
                metadata: Metadata::default(),
            })
        });
        let mut entries: Vec<Entry> = entries?.collect::<Result<_, _>>()?;
        let mut fields =
            snapshot.prepare("SELECT text, field, basis, value, evidence FROM fields")?;
        let mut rows = fields.query([])?;
        while let Some(row) = rows.next()? {
            let (id, field, basis, value, evidence): (i64, String, usize, _, _) = row.try_into()?;
            if let (Ok(at), Some(&basis)) = (
                entries.binary_search_by_key(&id, |entry| entry.id),
                Basis::ALL.get(basis),
            ) {
                entries[at].metadata.put(
                    &field,
                    Value {
                        value,
                        basis,
                        evidence,
                    },
                );
            }
        }
        Ok(entries)
    }

    /// The running text of an entry, which must not have changed since it was listed.
    pub fn body(&self, entry: &Entry) -> Result<String> {
        let mut query = self.connection.prepare_cached(
            "SELECT body FROM bodies JOIN texts ON id = text WHERE id = ? AND hash = ?",
        )?;
        match query
            .query_row(params![entry.id, entry.hash], |row| row.get(0))
            .optional()?
        {
            Some(body) => Ok(body),
            None => refuse!(
                NotFound,
                "{} was changed or removed by another process; run the command again",
                entry.name
            ),
        }
    }

    /// An entry with its running text.
    pub fn text(&self, entry: &Entry) -> Result<Text> {
        Ok(Text {
            name: entry.name.clone(),
            body: self.body(entry)?,
            metadata: entry.metadata.clone(),
        })
    }

    /// For each file, the key of the reading that is held.
    pub(crate) fn readings(&self) -> Result<HashMap<String, String>> {
        let mut query = self.connection.prepare("SELECT file, reading FROM texts")?;
        Ok(query
            .query_map([], |row| row.try_into())?
            .collect::<Result<_, _>>()?)
    }

    /// Stores each file's texts, or with no new reading only what the user says about them.
    /// They share a transaction, since a commit costs more than a short text does.
    pub(crate) fn store(
        &mut self,
        files: &[(Given, Option<Reading>)],
    ) -> Result<Vec<(i64, Outcome)>> {
        let (transaction, mut outcomes) = (self.write()?, Vec::new());
        for (given, reading) in files {
            let held = transaction
                .prepare_cached("SELECT id FROM texts WHERE file = ? ORDER BY id")?
                .query_map([given.origin], |row| row.get(0))?
                .collect::<Result<Vec<i64>, _>>()?;
            let ids = match reading {
                Some(reading) => replace_texts(&transaction, given, reading, &held)?,
                None => held.clone(),
            };
            for id in ids {
                let changed = replace_user_fields(&transaction, id, given)? || reading.is_some();
                let outcome = match held.binary_search(&id) {
                    Err(_) => Outcome::Added,
                    Ok(_) if changed => Outcome::Updated,
                    Ok(_) => Outcome::Unchanged,
                };
                outcomes.push((id, outcome));
            }
        }
        transaction.commit()?;
        Ok(outcomes)
    }

    /// Stores corrections, all or none. For the same texts, earlier corrections to the
    /// `reverted` fields are first taken back.
    pub fn correct(&mut self, corrections: &[(i64, Metadata)], reverted: &[String]) -> Result<()> {
        let transaction = self.write()?;
        for (id, metadata) in corrections {
            for field in reverted {
                let mut delete = transaction.prepare_cached(
                    "DELETE FROM fields WHERE text = ? AND field = ? AND basis = ?",
                )?;
                delete.execute(params![id, field, Basis::Correction as u8])?;
            }
            metadata
                .iter()
                .try_for_each(|(field, value)| put_field(&transaction, *id, field, value))?;
        }
        Ok(transaction.commit()?)
    }

    /// Removes texts, all or none.
    pub fn remove(&mut self, ids: &[i64]) -> Result<()> {
        let transaction = self.write()?;
        for id in ids {
            // A file that has lost a member must be read again when it is next added.
            transaction
                .prepare_cached("UPDATE texts SET reading = '' WHERE file = (SELECT file FROM texts WHERE id = ?)")?
                .execute([id])?;
            transaction
                .prepare_cached("DELETE FROM texts WHERE id = ?")?
                .execute([id])?;
        }
        Ok(transaction.commit()?)
    }
}

fn replace_texts(
    transaction: &Transaction,
    given: &Given,
    reading: &Reading,
    held: &[i64],
) -> Result<Vec<i64>> {
    let mut ids = Vec::new();
    for (number, (text, words, hash)) in (1..).zip(&reading.texts) {
        let member = if reading.texts.len() > 1 {
            format!("#{number}")
        } else {
            String::new()
        };
        let (origin, name) = (
            format!("{}{member}", given.origin),
            format!("{}{member}", given.name),
        );
        let mut upsert = transaction.prepare_cached(
            "INSERT INTO texts (id, origin, file, name, format, words, hash, reading, warnings)
             VALUES ((SELECT id FROM texts WHERE origin = ?1), ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
             ON CONFLICT DO UPDATE SET format = ?4, words = ?5, hash = ?6, reading = ?7, warnings = ?8 RETURNING id",
        )?;
        let id: i64 = upsert.query_row(
            params![
                origin,
                given.origin,
                name,
                text.format,
                words,
                hash,
                reading.key,
                text.warnings.join("\n")
            ],
            |row| row.get(0),
        )?;
        transaction
            .prepare_cached("INSERT OR REPLACE INTO bodies VALUES (?, ?)")?
            .execute(params![id, text.text])?;
        transaction
            .prepare_cached("DELETE FROM originals WHERE text = ?")?
            .execute([id])?;
        if let (1, Some(bytes)) = (number, &reading.bytes) {
            transaction
                .prepare_cached("INSERT INTO originals VALUES (?, ?)")?
                .execute(params![id, bytes])?;
        }
        transaction
            .prepare_cached("DELETE FROM fields WHERE text = ? AND basis < ?")?
            .execute(params![id, Basis::User as u8])?;
        text.metadata
            .iter()
            .try_for_each(|(field, value)| put_field(transaction, id, field, value))?;
        ids.push(id);
    }
    for id in held.iter().filter(|id| !ids.contains(id)) {
        transaction.execute("DELETE FROM texts WHERE id = ?", [id])?;
    }
    Ok(ids)
}

/// Returns whether anything changed.
fn replace_user_fields(transaction: &Transaction, id: i64, given: &Given) -> Result<bool> {
    let mut query = transaction
        .prepare_cached("SELECT field, value FROM fields WHERE text = ? AND basis = ?")?;
    let mut held: HashMap<String, String> = query
        .query_map(params![id, Basis::User as u8], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    let (mut changed, mut withdrawn) = (false, Vec::new());
    for (field, value) in given.metadata.iter() {
        let before = held.remove(field);
        if value.evidence.is_empty() {
            withdrawn.extend(before.map(|_| field.to_owned()));
        } else if before.as_ref() != Some(&value.value) {
            put_field(transaction, id, field, value)?;
            changed = true;
        }
    }
    withdrawn.extend(held.into_keys().filter(|_| given.complete));
    for field in &withdrawn {
        transaction.execute(
            "DELETE FROM fields WHERE text = ? AND field = ? AND basis = ?",
            params![id, field, Basis::User as u8],
        )?;
    }
    Ok(changed || !withdrawn.is_empty())
}

fn put_field(transaction: &Transaction, id: i64, field: &str, value: &Value) -> Result<()> {
    let mut insert =
        transaction.prepare_cached("INSERT OR REPLACE INTO fields VALUES (?, ?, ?, ?, ?)")?;
    insert.execute(params![
        id,
        field,
        value.basis as u8,
        value.value,
        value.evidence
    ])?;
    Ok(())
}
