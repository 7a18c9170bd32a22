//! Gives each of a source's files what the user says of it: by its folders, its name, its rows
//! in tables, and the values for every text.

use std::sync::Arc;

use super::Source;
use super::files::{File, join_pages};
use super::matching::{self, Alike, Fault, Matching, StrayRows};
use super::name_index::Named;
use super::table::{MetadataTable, Row};
use crate::model::metadata::{Basis, Metadata, Value};
use crate::model::text::{collapse, counted};
use crate::{Error, Progress, Result};

/// The evidence of a value that a folder gives.
pub(crate) const FOLDER_NAME: &str = "the folder's name";

/// The evidence of a value that a pattern takes from a file's name.
const NAME_PATTERN: &str = "the pattern for names";

/// The evidence of a value that is set outside a study.
pub(crate) const SET_OPTION: &str = "--set";

/// The evidence of a value that a study sets.
pub(crate) const STUDY_FILE: &str = "the study file";

pub(crate) struct Described {
    pub file: File,
    /// None if what the user says of it is faulty.
    pub given: Option<Metadata>,
}

#[derive(Default)]
pub(crate) struct Description {
    pub files: Vec<Described>,
    /// The files that could not be listed, and the values that make no sense.
    pub faults: Vec<Error>,
    pub stray_rows: Vec<StrayRows>,
}

impl Source {
    pub(crate) fn describe(
        &self,
        listed: Vec<Result<File>>,
        progress: &dyn Progress,
    ) -> Description {
        let mut description = Description::default();
        let mut files = Vec::new();
        for file in listed {
            match file {
                Ok(file) if self.is_text(&file) => files.push(file),
                Ok(file) if self.is_expected_beside_texts(&file) => {}
                Ok(file) => progress.note(&format!(
                    "{}: passed over, since by its name it is not a text",
                    file.shown
                )),
                Err(fault) => description.faults.push(fault),
            }
        }
        if self.join_pages {
            files = join_pages(files);
        }
        let mut rows = Vec::new();
        for table in &self.tables {
            rows.push(self.match_rows(table, &files, &mut description, progress));
        }
        let mut faults = Alike::default();
        for (at, file) in files.into_iter().enumerate() {
            let own_rows: Vec<&[&Row]> = rows.iter().map(|rows| &rows[at][..]).collect();
            if self.is_list() && own_rows.iter().all(|rows| rows.is_empty()) {
                continue;
            }
            let given = self.given(&file, &own_rows);
            let given = given.map_err(|fault| faults.add(fault)).ok();
            description.files.push(Described { file, given });
        }
        description.faults.extend(faults.into_errors());
        description
    }

    /// A list names the files that it wants, and others may come with them.
    fn is_list(&self) -> bool {
        self.provider == super::LIST
    }

    /// A file that is named all by itself is a text, whatever it is called.
    fn is_text(&self, file: &File) -> bool {
        let is_named_alone = self.request.paths.len() == 1
            && file
                .local
                .as_ref()
                .is_some_and(|local| local.depth == 0 && local.member.is_none());
        !file.is_no_text() || is_named_alone
    }

    fn is_expected_beside_texts(&self, file: &File) -> bool {
        let path = file.local.as_ref().map(|local| &local.path);
        let is_dairs = ["db", "db-journal", "lock", "toml", "rules"];
        is_dairs
            .iter()
            .any(|extension| file.has_extension(extension))
            || self
                .tables
                .iter()
                .any(|table| path.is_some() && table.path.as_ref() == path)
    }

    /// For each file, the rows about it.
    fn match_rows<'a>(
        &self,
        table: &'a Arc<MetadataTable>,
        files: &[File],
        description: &mut Description,
        progress: &dyn Progress,
    ) -> Vec<Vec<&'a Row>> {
        let key = |name| self.names.as_ref()?.key(name);
        let named = files.iter().map(|file| Named {
            name: key(&file.name).unwrap_or(&file.name),
            origin: &file.origin,
        });
        let Matching { rows, stray } = matching::match_rows(table, &Vec::from_iter(named));
        // Where only some files of a zip are taken, the table may well describe them all.
        if self.request.query.include.is_empty() {
            description.stray_rows.extend(stray);
        }
        for note in table.notes.iter().cloned().chain(table.undated_note()) {
            progress.note(&note);
        }
        let unlisted: Vec<usize> = (0..files.len()).filter(|&at| rows[at].is_empty()).collect();
        if let Some(&first) = unlisted.first().filter(|_| !self.is_list()) {
            progress.note(&format!(
                "{} has no row for {}, such as {}",
                table.name,
                counted(unlisted.len(), "file"),
                files[first].name
            ));
        }
        rows
    }

    /// `rows` are the file's own, table by table.
    fn given(&self, file: &File, rows: &[&[&Row]]) -> Result<Metadata, Fault> {
        let mut metadata = self
            .given_by_folders(file)
            .map_err(Fault::of(FOLDER_NAME))?;
        if let Some(pattern) = &self.names {
            let named = pattern.metadata(&file.name, NAME_PATTERN);
            let named = named.map_err(|error| Error::input(&file.shown, error));
            metadata.merge(&named.map_err(Fault::of(NAME_PATTERN))?);
        }
        for (table, rows) in self.tables.iter().zip(rows) {
            metadata.merge(&given_by_rows(table, rows, file)?);
        }
        metadata.merge(&self.values);
        Ok(metadata)
    }

    fn given_by_folders(&self, file: &File) -> Result<Metadata> {
        if file.name.matches('/').count() < self.folders.len() {
            let fields = self.folders.join("/");
            let problem = format!("the file should lie in folders that give its {fields}");
            return Err(Error::input(&file.shown, problem));
        }
        let mut metadata = Metadata::default();
        for (field, folder) in self.folders.iter().zip(file.name.split('/')) {
            if !field.is_empty() {
                metadata
                    .set(field, folder, Basis::User, FOLDER_NAME)
                    .map_err(|error| Error::input(&file.shown, error))?;
            }
        }
        Ok(metadata)
    }
}

/// Several rows may be about one file, if they agree.
fn given_by_rows(table: &MetadataTable, rows: &[&Row], file: &File) -> Result<Metadata, Fault> {
    let read =
        |row| {
            table.metadata_or_column(row).map_err(|(header, error)| Fault {
            kind: format!("{}, {header}", table.name),
            error,
            remedy: format!(
                ". To pass over the column, give --column '{header}=_' (in a study, columns = \
                 {{ \"{header}\" = \"_\" }}); another name in place of _ keeps it as your own field"
            ),
        })
        };
    let Some((first, others)) = rows.split_first() else {
        return Ok(Metadata::default());
    };
    let metadata = read(first)?;
    for other in others {
        if read(other)? != metadata {
            let problem = format!(
                "row {} is also about {}; keep one of them, or pass over the columns in which \
                 they differ",
                first.line, file.name
            );
            return Err(Fault::of(&table.name)(Error::input(
                table.place(other),
                problem,
            )));
        }
    }
    Ok(metadata)
}

/// Lays what a file's source says of it over what the file itself says. A source's statement beats
/// the file's, but its guess does not beat the file's own.
pub(crate) fn add_found(metadata: &mut Metadata, found: &Metadata, file_name: &str) {
    for (field, value) in found.iter() {
        if value.basis > Basis::Inferred || metadata.get(field).is_none() {
            metadata.put(field, value.clone());
        }
    }
    if metadata.value("source").is_none() {
        let value = Value {
            value: collapse(file_name),
            basis: Basis::Inferred,
            evidence: NAME_AS_SOURCE.to_owned(),
        };
        metadata.put("source", value);
    }
}

/// The evidence of a `source` that is only the file's name.
pub(crate) const NAME_AS_SOURCE: &str = "the file's name";

/// What a text is called, if it is one of several in its file.
pub(crate) fn member_name(file_name: &str, number: Option<u32>) -> String {
    match number {
        Some(number) => format!("{file_name}#{number}"),
        None => file_name.to_owned(),
    }
}

/// One warning, however many faults there are.
pub(crate) fn warn_of(faults: &[Error], progress: &dyn Progress) {
    match faults {
        [] => {}
        [only] => progress.warn(&only.to_string()),
        [first, others @ ..] => progress.warn(&format!("{first} (and {} more)", others.len())),
    }
}
