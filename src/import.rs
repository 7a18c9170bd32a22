//! Puts files into the catalogue, with what the user says about them.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::catalogue::{Catalogue, Entry, Given, Outcome, Reading};
use crate::extract::{self, ReadOptions};
use crate::model::metadata::{Basis, Metadata, Scheme, standard_form};
use crate::model::text::{counted, did_you_mean, nfc, sha256};
use crate::source::files::{File, join_pages};
use crate::source::table::Table;
use crate::{Error, Progress, Result};

/// How files are added.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// How they are read.
    pub options: ReadOptions,
    /// A row for each file.
    pub table: Option<Table>,
    /// Values for every file. They beat the table's.
    pub set: Metadata,
    /// The fields that a file's folders name, outermost first; an empty one passes over a folder.
    pub folders: Vec<String>,
    /// Whether the files of each folder are the pages of one text.
    pub join: bool,
    /// Whether files without a row in the table are passed over.
    pub only_listed: bool,
    /// Whether the table may have rows for files that were not taken.
    pub spare_rows: bool,
    /// Whether the user's earlier values for these files are dropped. Corrections never are.
    pub replace: bool,
}

/// What came of adding files.
#[derive(Debug, Default)]
pub struct Imported {
    /// The id of each text, and what happened to it.
    pub texts: Vec<(i64, Outcome)>,
    /// The files and rows that could not be used. The others went in.
    pub faults: Vec<Error>,
}

impl Imported {
    /// `3 texts added, 1 updated, 0 unchanged`.
    pub fn summary(&self) -> String {
        let count = |wanted| {
            self.texts
                .iter()
                .filter(|(_, outcome)| *outcome == wanted)
                .count()
        };
        format!(
            "{} added, {} updated, {} unchanged",
            counted(count(Outcome::Added), "text"),
            count(Outcome::Updated),
            count(Outcome::Unchanged)
        )
    }
}

impl Import {
    /// Adds the files, each whole or not at all. Only a failure of the catalogue stops the work.
    pub fn run(
        &self,
        catalogue: &mut Catalogue,
        listed: Vec<Result<File>>,
        progress: &dyn Progress,
    ) -> Result<Imported> {
        let mut imported = Imported::default();
        let (tables, mut files): (Vec<File>, Vec<File>) = listed
            .into_iter()
            .filter_map(|file| file.map_err(|fault| imported.faults.push(fault)).ok())
            .partition(File::is_table);
        let own_table = self
            .table
            .as_ref()
            .and_then(|table| std::path::Path::new(&table.name).file_name())
            .unwrap_or_default()
            .to_string_lossy();
        for table in tables
            .iter()
            .filter(|table| own_table.is_empty() || !table.origin.ends_with(&*own_table))
        {
            progress.note(&format!(
                "{}: passed over, since by its name it is not a text",
                table.shown
            ));
        }
        if self.join {
            files = join_pages(files);
        }
        if files.is_empty() && imported.faults.is_empty() {
            imported
                .faults
                .push(Error::NotFound("no texts were found to add".to_owned()));
        }
        let described = self.describe(&files, &mut imported.faults, progress);
        let held = catalogue.readings()?;
        progress.begin("Adding", described.iter().map(|(file, _)| file.size).sum());

        let read = |batch: &[(&File, Metadata)]| -> Vec<Result<Option<Reading>>> {
            batch
                .par_iter()
                .map(|(file, metadata)| self.read(file, metadata, held.get(&file.origin)))
                .collect()
        };
        let mut store = |batch: &[(&File, Metadata)],
                         readings: Vec<Result<Option<Reading>>>|
         -> Result<()> {
            let mut files = Vec::new();
            for ((file, metadata), reading) in batch.iter().zip(readings) {
                progress.advance(file.size);
                let Ok(reading) = reading.map_err(|fault| imported.faults.push(fault)) else {
                    continue;
                };
                let warnings = reading
                    .iter()
                    .flat_map(|reading| &reading.texts)
                    .flat_map(|(text, ..)| &text.warnings);
                warnings.for_each(|warning| progress.note(&format!("{}: {warning}", file.shown)));
                let given = Given {
                    origin: &file.origin,
                    name: &file.name,
                    metadata,
                    complete: self.replace,
                };
                files.push((given, reading));
            }
            imported.texts.extend(catalogue.store(&files)?);
            Ok(())
        };
        // One batch is read while the one before it is stored. Ids follow the files' order.
        let mut bytes = 0;
        let batches = described.chunk_by(|(file, _), _| {
            bytes = if bytes > 8 << 20 {
                0
            } else {
                bytes + file.size + 4096
            };
            bytes > 0
        });
        let (mut waiting, mut readings) = (&described[..0], Vec::new());
        for batch in batches.chain([&described[..0]]) {
            let (stored, next) = rayon::join(|| store(waiting, readings), || read(batch));
            stored?;
            (waiting, readings) = (batch, next);
        }
        Ok(imported)
    }

    /// Reads a file, unless the catalogue holds just this reading of it.
    fn read(
        &self,
        file: &File,
        given: &Metadata,
        held: Option<&String>,
    ) -> Result<Option<Reading>> {
        let bytes = file.read(self.options.encoding)?;
        // Only in markup can the user's language change which passages are kept.
        let language = given
            .get("language")
            .filter(|_| memchr::memchr(b'<', &bytes[..bytes.len().min(64)]).is_some());
        let options = ReadOptions {
            language: language.map(str::to_owned),
            format: file.format.map(str::to_owned),
            ..self.options.clone()
        };
        let key = sha256(format!(
            "{} {} {options:?} {:?}",
            sha256(&bytes),
            crate::BUILD,
            file.found
        ));
        if held == Some(&key) {
            return Ok(None);
        }
        let mut texts = extract::extract(&file.shown, Cow::Borrowed(&bytes), &options)?;
        for text in &mut texts {
            // A source's statement beats the file's, but its guess does not beat the file's own.
            for (field, value) in file.found.iter() {
                if value.basis > Basis::Inferred || text.metadata.get(field).is_none() {
                    text.metadata.put(field, value.clone());
                }
            }
            text.metadata
                .offer("source", &file.name, Basis::Inferred, "the file's name");
        }
        // What was fetched is held as a download already.
        Ok(Some(Reading::new(
            key,
            (!file.origin.starts_with("http")).then(|| bytes.into_owned()),
            texts,
        )))
    }

    /// The user's values for each file. A file whose values are faulty is held back.
    fn describe<'a>(
        &self,
        files: &'a [File],
        faults: &mut Vec<Error>,
        progress: &dyn Progress,
    ) -> Vec<(&'a File, Metadata)> {
        let mut rows: Vec<Option<(usize, Result<Metadata>)>> = files.iter().map(|_| None).collect();
        if let Some(table) = &self.table {
            let index = Index::new(files.iter().map(|file| (&*file.name, &*file.origin)));
            for (line, cells) in &table.rows {
                match index.find(table.cell(cells, "file").unwrap_or_default()) {
                    Err(_) if self.spare_rows => {}
                    Err(problem) => faults.push(Error::input(table.place(*line), problem)),
                    Ok(at) => {
                        let twice = |(first, _): &(usize, _)| {
                            Err(Error::input(
                                table.place(*line),
                                format!(
                                    "row {first} is also about {}; keep one of them",
                                    files[at].name
                                ),
                            ))
                        };
                        rows[at] = Some((
                            *line,
                            rows[at]
                                .as_ref()
                                .map_or_else(|| table.metadata(*line, cells, Basis::User), twice),
                        ));
                    }
                }
            }
            table
                .undated_note()
                .iter()
                .for_each(|note| progress.note(note));
            let unlisted: Vec<&str> = files
                .iter()
                .zip(&rows)
                .filter(|(_, row)| row.is_none())
                .map(|(file, _)| &*file.name)
                .collect();
            if let Some(first) = unlisted.first().filter(|_| !self.only_listed) {
                progress.note(&format!(
                    "{} has no row for {}, such as {first}",
                    table.name,
                    counted(unlisted.len(), "file")
                ));
            }
        }
        let describe = |file: &File, row: Option<(usize, Result<Metadata>)>| {
            let mut metadata = Metadata::default();
            let folders: Vec<&str> = file.name.split('/').collect();
            if folders.len() <= self.folders.len() {
                return Err(Error::input(
                    &file.shown,
                    format!(
                        "the file should lie in folders that give its {}",
                        self.folders.join("/")
                    ),
                ));
            }
            for (field, folder) in self
                .folders
                .iter()
                .zip(folders)
                .filter(|(field, _)| !field.is_empty())
            {
                metadata
                    .set(field, folder, Basis::User, "the folder's name")
                    .map_err(|error| Error::input(&file.shown, error))?;
            }
            for (field, value) in row
                .map(|(_, row)| row)
                .transpose()?
                .iter()
                .flat_map(Metadata::iter)
            {
                if !value.evidence.is_empty() || metadata.get(field).is_none() {
                    metadata.put(field, value.clone());
                }
            }
            metadata.merge(&self.set);
            Ok(metadata)
        };
        files
            .iter()
            .zip(rows)
            .filter(|(_, row)| row.is_some() || !self.only_listed)
            .filter_map(|(file, row)| {
                Some((
                    file,
                    describe(file, row)
                        .map_err(|fault| faults.push(fault))
                        .ok()?,
                ))
            })
            .collect()
    }
}

/// The changes that an edited listing makes. Cells that still hold what was listed change nothing.
pub fn corrections(
    table: &Table,
    entries: &[Entry],
    scheme: &Scheme,
) -> Result<Vec<(i64, Metadata)>, Vec<Error>> {
    let index = Index::new(entries.iter().map(|entry| (&*entry.name, &*entry.origin)));
    let correction = |(line, cells): &(usize, Vec<String>)| {
        let fault = |problem: String| Error::input(table.place(*line), problem);
        let name = table.cell(cells, "file").or(table.cell(cells, "name"));
        let by_id = table.cell(cells, "id").and_then(|id| {
            entries
                .binary_search_by_key(&id.trim_end_matches(".0").parse().ok()?, |entry| entry.id)
                .ok()
        });
        // An id from another catalogue would name the wrong text, so the name has the last word.
        let at = match (by_id, name) {
            (Some(at), name) if name.is_none_or(|name| nfc(name) == entries[at].name) => at,
            (_, Some(name)) => index.find(name).map_err(fault)?,
            _ => {
                return Err(fault(
                    "the row has no id or file of a catalogued text".to_owned(),
                ));
            }
        };
        let mut changes = Metadata::default();
        for (field, value) in table.metadata(*line, cells, Basis::Correction)?.iter() {
            let listed = entries[at].field(field, scheme).unwrap_or_default();
            if standard_form(field, &listed).is_ok_and(|listed| listed != value.value) {
                changes.set(field, &value.value, Basis::Correction, &table.name)?;
            }
        }
        Ok((entries[at].id, changes))
    };
    let mut faults = Vec::new();
    let changes = table
        .rows
        .iter()
        .filter_map(|row| correction(row).map_err(|fault| faults.push(fault)).ok());
    let changes = changes
        .filter(|(_, changes)| changes.iter().next().is_some())
        .collect();
    if faults.is_empty() {
        Ok(changes)
    } else {
        Err(faults)
    }
}

/// Finds the file that a table's cell means, however its path was typed.
struct Index<'a> {
    /// Names and origins.
    files: Vec<(&'a str, &'a str)>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// By the last step of the path in lower case, with and without its extension.
    by_file_name: HashMap<String, Vec<usize>>,
    misses: std::cell::Cell<usize>,
}

fn levelled(path: &str) -> String {
    format!(
        "/{}",
        nfc(path)
            .to_lowercase()
            .replace(['\\', '!'], "/")
            .trim_start_matches("./")
            .trim_matches('/')
    )
}

fn stem(path: &str) -> &str {
    path.rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'))
        .map_or(path, |(stem, _)| stem)
}

impl<'a> Index<'a> {
    fn new(files: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut index = Self {
            files: files.collect(),
            by_name: HashMap::default(),
            by_file_name: HashMap::default(),
            misses: 0.into(),
        };
        for (at, (name, _)) in index.files.iter().enumerate() {
            index.by_name.entry(name).or_default().push(at);
            let last = levelled(name.rsplit('/').next().unwrap_or_default());
            for key in std::collections::BTreeSet::from([stem(&last), &last]) {
                index
                    .by_file_name
                    .entry(key.to_owned())
                    .or_default()
                    .push(at);
            }
        }
        index
    }

    fn find(&self, written: &str) -> Result<usize, String> {
        let loosely = || {
            let wanted = levelled(written);
            let candidates = self
                .by_file_name
                .get(&wanted[wanted.rfind('/').unwrap_or(0)..])
                .into_iter()
                .flatten()
                .copied();
            let fits = |&at: &usize| {
                let origin = levelled(self.files[at].1);
                let holds_in_order = |path: &str| {
                    let mut steps = path.split('/');
                    wanted
                        .split('/')
                        .skip(1)
                        .all(|step| steps.any(|own| own == step))
                };
                let name = levelled(self.files[at].0);
                origin.ends_with(&wanted)
                    || stem(&origin).ends_with(&wanted)
                    || holds_in_order(&name)
                    || holds_in_order(stem(&name))
            };
            candidates.filter(fits).take(2).collect()
        };
        match self
            .by_name
            .get(&*nfc(written))
            .cloned()
            .unwrap_or_else(loosely)[..]
        {
            [at] => Ok(at),
            [] if written.is_empty() => Err("the row names no file".to_owned()),
            [] => {
                // A suggestion is slow, and a table that is wrong throughout needs only a few.
                let among = if self.misses.replace(self.misses.get() + 1) < 20 {
                    100_000
                } else {
                    0
                };
                Err(format!(
                    "`{written}` matches no file{}",
                    did_you_mean(written, self.files.iter().take(among).map(|file| file.0))
                ))
            }
            [a, b, ..] => Err(format!(
                "`{written}` could be {} or {}; give more of the path",
                self.files[a].1, self.files[b].1
            )),
        }
    }
}
