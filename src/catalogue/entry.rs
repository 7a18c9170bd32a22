//! Catalogued texts as later stages see them.

use std::path::Path;

use rayon::prelude::*;

use super::presence::MIN_FILES_FOR_THREADS;
use super::rows::{FileRow, Rows};
use super::{Catalogue, View, readings};
use crate::disk::place;
use crate::error::refuse;
use crate::extract::extract;
use crate::model::corpus::Text;
use crate::model::dropped::Dropped;
use crate::model::metadata::{FIELDS, Filter, Metadata, Scheme};
use crate::model::text::{did_you_mean, nfc, sha256};
use crate::{Error, Progress, Result};

/// A catalogued text, without its body.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// Its number in this catalogue, which no other text ever gets.
    pub id: i64,
    /// Its address, or its full path as things stand.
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
        let passes =
            |filter: &Filter| filter.accepts(self.field(filter.field(), scheme).as_deref());
        filters.iter().all(passes)
    }

    /// Fails on a field that no text has, which is likely a slip of the keyboard.
    pub(crate) fn check_field(entries: &[Self], field: &str) -> Result<()> {
        let known = || {
            let own = entries.iter().flat_map(|entry| entry.metadata.iter());
            FIELDS
                .into_iter()
                .chain(["id", "name", "file"])
                .chain(own.map(|(field, _)| field))
        };
        if !known().any(|known| known == field) {
            // The first texts have the fields that most do.
            let suggestion = did_you_mean(field, known().take(1000));
            refuse!(NotFound, "no text has a field `{field}`{suggestion}");
        }
        Ok(())
    }

    /// The one text that a user means by an id, a name, a path or the end of a path.
    pub(super) fn find<'a>(entries: &'a [Self], wanted: &str) -> Result<&'a Self> {
        let name = nfc(wanted);
        let path = place::file_path(Path::new(wanted))?;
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
                    let named = |entry: &&Self| format!("{} ({})", entry.id, entry.origin);
                    let named: Vec<String> = several.iter().take(8).map(named).collect();
                    let named = named.join(", ");
                    refuse!(
                        NotFound,
                        "`{wanted}` could be any of these; give the id: {named}"
                    );
                }
            }
        }
        let suggestion = did_you_mean(wanted, entries.iter().map(|entry| &*entry.name));
        refuse!(
            NotFound,
            "the catalogue has no text `{wanted}`{suggestion} (`dair list` shows ids and names)"
        )
    }
}

impl Catalogue {
    /// Every text whose file has not gone, in order of id.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        self.entries_in(self.view()?)
    }

    pub(crate) fn view(&self) -> Result<View> {
        Ok(self.rows()?.catalogue_view())
    }

    pub(crate) fn entries_in(&self, view: View) -> Result<Vec<Entry>> {
        let rows = self.rows()?;
        let presence = self.presence(&rows);
        let files = rows.files.iter().filter(|(id, _)| !presence.is_gone(**id));
        rows.entries(files.map(|(_, file)| &**file).collect(), view)
    }

    /// The texts that pass the filters and, if any are `named`, are among those. A text is named
    /// by its id, its name, its path or the end of that, and can be even if its file has gone.
    pub fn select(
        &self,
        named: &[String],
        filters: &[Filter],
        scheme: &Scheme,
    ) -> Result<Vec<Entry>> {
        let mut entries = self.entries()?;
        for filter in filters {
            Entry::check_field(&entries, filter.field())?;
        }
        if !named.is_empty() {
            let gone = self.gone()?;
            let mut chosen = Vec::new();
            for name in named {
                let found = Entry::find(&entries, name);
                let exact = gone
                    .iter()
                    .find(|entry| entry.name == *name || entry.id.to_string() == *name);
                chosen.push(found.or_else(|error| exact.ok_or(error))?.clone());
            }
            chosen.sort_by_key(|entry| entry.id);
            chosen.dedup_by_key(|entry| entry.id);
            entries = chosen;
        }
        entries.retain(|entry| entry.passes(filters, scheme));
        Ok(entries)
    }

    /// Several entries with their running texts.
    pub fn texts<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Result<Vec<Text>> {
        let _snapshot = self.snapshot()?;
        entries.into_iter().map(|entry| self.text(entry)).collect()
    }

    /// Stops early, with an error, if the work is cancelled.
    pub(crate) fn bodies(&self, entries: &[Entry], progress: &dyn Progress) -> Result<Vec<String>> {
        let _snapshot = self.snapshot()?;
        entries
            .iter()
            .map(|entry| progress.go_on().and_then(|()| self.body(entry)))
            .collect()
    }

    pub(crate) fn body(&self, entry: &Entry) -> Result<String> {
        let Some(bytes) = readings::content(&self.connection, &entry.hash)? else {
            refuse!(
                OutOfDate,
                "{} was changed or removed by another process; run the command again",
                entry.name
            );
        };
        if simdutf8::basic::from_utf8(&bytes).is_err() {
            return Err(Error::input(
                &entry.name,
                "its text in the catalogue is damaged",
            ));
        }
        // SAFETY: the bytes have just been found to be UTF-8.
        Ok(unsafe { String::from_utf8_unchecked(bytes) })
    }

    /// What an entry's reader left out. Its file is read again as the catalogue holds it, so
    /// there is no answer if another version of dair gave another text.
    pub fn dropped(&self, entry: &Entry) -> Result<Option<Dropped>> {
        let rows = self.rows()?;
        let Some(file) = rows
            .file_of_each_text()
            .get(&entry.id)
            .map(|id| &rows.files[id])
        else {
            return Ok(None);
        };
        let own = file.texts.iter().filter(|text| text.id == entry.id);
        let mut readings = own.flat_map(|text| &text.readings);
        let Some(reading) = readings.find(|reading| reading.hash == entry.hash) else {
            return Ok(None);
        };
        let Some(bytes) = readings::content(&self.connection, &file.digest)? else {
            return Ok(None);
        };
        let texts = extract(&entry.name, bytes.into(), &reading.options);
        let same = texts
            .into_iter()
            .flatten()
            .find(|text| sha256(&text.text) == entry.hash);
        Ok(same.map(|text| text.dropped))
    }

    /// An entry with its running text.
    pub fn text(&self, entry: &Entry) -> Result<Text> {
        Ok(Text {
            name: entry.name.clone(),
            body: self.body(entry)?,
            metadata: entry.metadata.clone(),
            format: entry.format.clone(),
            warnings: entry.warnings.clone(),
            ..Text::default()
        })
    }
}

impl Rows {
    fn entries(&self, files: Vec<&FileRow>, view: View) -> Result<Vec<Entry>> {
        let of_file = |file: &FileRow| {
            let mut entries = Vec::new();
            let Some(stack) = self.stack(file, view) else {
                return entries;
            };
            for text in file.present_texts() {
                entries.push(stack.entry(file, text).ok_or_else(|| {
                    Error::OutOfDate(format!(
                        "{} has not been read; `dair add` or `dair run` reads it",
                        file.name()
                    ))
                }));
            }
            entries
        };
        let mut entries: Vec<Entry> = if files.len() < MIN_FILES_FOR_THREADS {
            files.into_iter().flat_map(of_file).collect::<Result<_>>()?
        } else {
            files
                .into_par_iter()
                .flat_map_iter(of_file)
                .collect::<Result<_>>()?
        };
        entries.sort_unstable_by_key(|entry| entry.id);
        Ok(entries)
    }
}
