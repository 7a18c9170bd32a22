//! Reads files in each way that is wanted, and keeps their bytes and running texts.

use std::borrow::Cow;

use rusqlite::{Connection, OptionalExtension, params};

use super::identity::{Identity, Pairs};
use super::rows::{FileRow, Id, Reading, Rows, Standing, TextRow};
use crate::extract::{self, Extracted, Member, ReadOptions};
use crate::model::text::{count_words, sha256};
use crate::source::read::member_number;
use crate::{BUILD, Error, Result};

/// A text that has just been read.
pub(super) struct Fresh {
    pub member: Option<Member>,
    /// Its number, if its file holds other texts too.
    number: Option<u32>,
    pub reading: Reading,
    body: String,
}

pub(super) fn content(connection: &Connection, hash: &str) -> Result<Option<Vec<u8>>> {
    let mut query = connection.prepare_cached("SELECT bytes FROM contents WHERE hash = ?")?;
    Ok(query.query_row([hash], |row| row.get(0)).optional()?)
}

pub(super) fn store_content(connection: &Connection, hash: &str, bytes: &[u8]) -> Result<()> {
    let mut insert = connection.prepare_cached("INSERT OR IGNORE INTO contents VALUES (?, ?)")?;
    insert.execute(params![hash, bytes])?;
    Ok(())
}

/// A file's bytes, with their hash and what messages call them.
pub(super) struct Original<'a> {
    pub shown: String,
    pub bytes: Cow<'a, [u8]>,
    pub digest: String,
}

impl Original<'_> {
    pub fn read(&self, options: &ReadOptions) -> Result<Vec<Fresh>> {
        let texts = extract::extract(&self.shown, Cow::Borrowed(&self.bytes), options)?;
        let count = texts.len();
        Ok(texts
            .into_iter()
            .map(|text| self.measure(text, count, options))
            .collect())
    }

    fn measure(&self, text: Extracted, texts_in_file: usize, options: &ReadOptions) -> Fresh {
        let number = member_number(&text, texts_in_file);
        let is_as_it_stands = text.text.as_bytes() == &*self.bytes;
        let language = options
            .language
            .clone()
            .filter(|_| text.depends_on_language);
        let reading = Reading {
            options: ReadOptions {
                language,
                ..options.clone()
            },
            depends_on_language: text.depends_on_language,
            build: BUILD.to_owned(),
            format: text.format.to_owned(),
            words: count_words(&text.text),
            hash: if is_as_it_stands {
                self.digest.clone()
            } else {
                sha256(&text.text)
            },
            warnings: text.warnings,
            metadata: text.metadata,
        };
        Fresh {
            member: text.member,
            number,
            reading,
            body: text.text,
        }
    }
}

/// A new reading of a catalogued text.
pub(super) struct Reread {
    text: Id,
    reading: Reading,
    body: String,
}

impl Rows {
    /// The readings that some view wants of a file's texts, and that are not there.
    pub(super) fn lacking(&self, file: &FileRow) -> Vec<(Id, ReadOptions)> {
        let mut lacking = Vec::new();
        for text in file.present_texts() {
            for options in self.wanted_readings(file, text) {
                if !text.readings.iter().any(|reading| reading.fits(&options)) {
                    lacking.push((text.id, options));
                }
            }
        }
        lacking
    }

    /// Makes the readings that are lacking. The file is read once for each set of options.
    pub(super) fn reread(&self, file: &FileRow, original: &Original) -> Result<Vec<Reread>> {
        let mut lacking = self.lacking(file);
        let mut reread = Vec::new();
        while let Some((_, options)) = lacking.first().cloned() {
            let fresh = original.read(&options)?;
            for (id, _) in lacking.extract_if(.., |(_, wanted)| *wanted == options) {
                let text = file
                    .texts
                    .iter()
                    .find(|text| text.id == id)
                    .expect("it is the file's");
                let same = match (&fresh[..], text.number) {
                    ([only], None) => Some(only),
                    _ => fresh.iter().find(|fresh| fresh.is(text)),
                };
                let Some(Fresh { reading, body, .. }) = same else {
                    return Err(Error::input(
                        &original.shown,
                        "read in two ways, this file does not hold the same texts; have it read \
                         in one way, or use a catalogue for each",
                    ));
                };
                reread.push(Reread {
                    text: id,
                    reading: reading.clone(),
                    body: body.clone(),
                });
            }
        }
        Ok(reread)
    }

    /// Stores new readings, and drops those that no view wants any more.
    pub(super) fn keep_readings(
        &mut self,
        connection: &Connection,
        id: Id,
        reread: Vec<Reread>,
    ) -> Result<()> {
        for Reread {
            text,
            reading,
            body,
        } in reread
        {
            store_content(connection, &reading.hash, body.as_bytes())?;
            let text = self
                .file_mut(id)
                .texts
                .iter_mut()
                .find(|own| own.id == text);
            let readings = &mut text.expect("it is the file's").readings;
            readings.retain(|held| held.options != reading.options);
            readings.push(reading);
        }
        for at in 0..self.files[&id].texts.len() {
            let file = &self.files[&id];
            if file.texts[at].readings.len() > 1 && !file.layers.is_empty() {
                let wanted = self.wanted_readings(file, &file.texts[at]);
                let readings = &mut self.file_mut(id).texts[at].readings;
                readings.retain(|reading| wanted.iter().any(|options| reading.fits(options)));
            }
        }
        Ok(())
    }

    /// Puts a file's texts as they have just been read in place of its earlier ones. Each keeps
    /// its id and corrections.
    pub(super) fn replace_texts(
        &mut self,
        connection: &Connection,
        id: Id,
        original: &Original,
        fresh: Vec<Fresh>,
    ) -> Result<()> {
        let is_unchanged = self.files[&id].digest == original.digest;
        let old_of = pair_members(connection, &self.files[&id].texts, &fresh, is_unchanged)?;
        let file = self.file_mut(id);
        file.digest = original.digest.clone();
        let mut earlier: Vec<Option<TextRow>> = file.texts.drain(..).map(Some).collect();

        let mut texts = Vec::with_capacity(fresh.len());
        for (fresh, old) in fresh.into_iter().zip(old_of) {
            let mut text = match old.and_then(|old| earlier[old].take()) {
                Some(text) => text,
                None => TextRow {
                    id: self.new_text_id(),
                    ..TextRow::default()
                },
            };
            text.number = fresh.number;
            text.member = fresh.member.map(|member| member.key);
            text.readings.clear();
            if text.standing != Standing::Removed {
                text.standing = Standing::Present;
                store_content(connection, &fresh.reading.hash, fresh.body.as_bytes())?;
                text.readings = vec![fresh.reading];
            }
            texts.push(text);
        }
        let is_stored = |text: &TextRow| {
            text.readings
                .iter()
                .any(|reading| reading.hash == original.digest)
        };
        if texts.iter().any(|text| text.standing == Standing::Present)
            && !texts.iter().any(is_stored)
        {
            store_content(connection, &original.digest, &original.bytes)?;
        }
        for mut text in earlier.into_iter().flatten() {
            if text.standing == Standing::Present {
                text.standing = Standing::Gone;
            }
            texts.push(text);
        }
        texts.sort_by_key(|text| text.id);
        self.file_mut(id).texts = texts;
        Ok(())
    }
}

impl Fresh {
    fn is(&self, text: &TextRow) -> bool {
        self.member
            .as_ref()
            .is_some_and(|member| match text.number {
                Some(number) => member.number == number,
                None => Some(&member.key) == text.member.as_ref(),
            })
    }
}

/// For each fresh text, which of its file's earlier ones it is.
fn pair_members(
    connection: &Connection,
    earlier: &[TextRow],
    fresh: &[Fresh],
    file_is_unchanged: bool,
) -> Result<Vec<Option<usize>>> {
    match (earlier, fresh) {
        ([], _) => return Ok(vec![None; fresh.len()]),
        ([only], [now]) if only.member.is_none() || now.member.is_none() => {
            return Ok(vec![Some(0)]);
        }
        _ => {}
    }
    let title = |reading: &Reading| reading.metadata.get("title").map(str::to_owned);
    // One without a key or a reading must equal no other.
    let unique = |side: &str, at: usize| format!("{side} {at}");
    let as_it_was = |(at, text): (usize, &TextRow)| Identity {
        name: text.member.clone().unwrap_or_else(|| unique("old", at)),
        digest: text
            .readings
            .first()
            .map_or_else(|| unique("old", at), |reading| reading.hash.clone()),
        label: text.readings.first().and_then(title),
        modified: None,
        is_precious: text.standing == Standing::Present,
        had_gone: text.standing == Standing::Gone,
    };
    let as_it_is = |(at, text): (usize, &Fresh)| Identity {
        name: text
            .member
            .as_ref()
            .map_or_else(|| unique("new", at), |member| member.key.clone()),
        digest: text.reading.hash.clone(),
        label: title(&text.reading),
        modified: None,
        is_precious: false,
        had_gone: false,
    };
    let old: Vec<_> = earlier.iter().enumerate().map(as_it_was).collect();
    let new: Vec<_> = fresh.iter().enumerate().map(as_it_is).collect();
    let old_content = |at: usize| {
        let bytes = content(connection, &old[at].digest)?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    };
    let mut pairs = Pairs::find(&old, &new, &old_content, &|at| {
        Ok(Some(fresh[at].body.clone()))
    })?;
    pairs.by_unique_label();
    if file_is_unchanged && old.len() == new.len() {
        pairs.by_order();
    }
    Ok(pairs.old_of)
}
