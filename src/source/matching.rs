//! Matches a table's rows to files, and says in few words what does not fit.

use std::sync::Arc;

use super::name_index::{Miss, NameIndex, Named};
use super::table::{MetadataTable, Row};
use crate::Error;
use crate::model::text::counted;

pub(super) struct Matching<'a> {
    /// For each file, the rows about it.
    pub rows: Vec<Vec<&'a Row>>,
    pub stray: Option<StrayRows>,
}

/// The rows of a table that are about no one file.
pub(crate) struct StrayRows {
    pub table: Arc<MetadataTable>,
    /// One message for all.
    pub fault: Error,
    /// Whether the table fits no file at all.
    pub are_all: bool,
    /// Whether every file has its row all the same, so that none of them can be a slip.
    pub are_spare: bool,
}

pub(super) fn match_rows<'a>(table: &'a Arc<MetadataTable>, files: &[Named]) -> Matching<'a> {
    let index = NameIndex::new(files.iter().copied());
    let mut rows = vec![Vec::new(); files.len()];
    let mut missed = Vec::new();
    let file_of = |row| table.cell(row, "file").unwrap_or("");
    for row in &table.rows {
        match index.look_up(file_of(row)) {
            Ok(at) => rows[at].push(row),
            Err(miss) => missed.push((row, miss)),
        }
    }
    let are_all = missed.len() == table.rows.len();
    let is_ambiguous = |miss: &Miss| matches!(miss, Miss::Either(..));
    if table.options.extra_rows && !are_all {
        missed.retain(|(_, miss)| is_ambiguous(miss));
    }
    let ambiguous = missed.iter().find(|(_, miss)| is_ambiguous(miss));
    let are_spare = !are_all && ambiguous.is_none() && rows.iter().all(|own| !own.is_empty());
    let stray = ambiguous.or(missed.first()).map(|&(row, miss)| {
        let mut problem = match miss {
            // Any file that could be suggested has its row.
            Miss::Absent if are_spare => format!("`{}` matches no file", file_of(row)),
            _ => index.explain(file_of(row), miss),
        };
        if missed.len() > 1 {
            let others = counted(missed.len() - 1, "other row");
            problem += &format!(" (likewise {others})");
        }
        if are_all && missed.len() > 1 {
            problem += ". If the column has only a part of each name, say which, as in \
                        --names 'TEXT.{file}.txt'";
        } else if !are_all && ambiguous.is_none() {
            problem += ". If the table describes more than is here, say so with --extra-rows \
                        (in a study, extra_rows = true)";
        }
        StrayRows {
            table: table.clone(),
            fault: Error::input(table.place(row), problem),
            are_all,
            are_spare,
        }
    });
    Matching { rows, stray }
}

/// Faults that many files may have alike, each kind told once.
#[derive(Default)]
pub(super) struct Alike(Vec<Kind>);

struct Kind {
    name: String,
    first: Error,
    files: usize,
    remedy: String,
}

/// Why a file cannot be described.
pub(super) struct Fault {
    /// The same for faults that have one cause, such as a column.
    pub kind: String,
    pub error: Error,
    /// What to add if many files have it.
    pub remedy: String,
}

impl Fault {
    /// Makes a fault of this kind, whose error names all the remedy that there is.
    pub fn of(kind: &str) -> impl Fn(Error) -> Self {
        move |error| Self {
            kind: kind.to_owned(),
            error,
            remedy: String::new(),
        }
    }
}

impl Alike {
    pub fn add(&mut self, fault: Fault) {
        match self.0.iter_mut().find(|kind| kind.name == fault.kind) {
            Some(kind) => kind.files += 1,
            None => self.0.push(Kind {
                name: fault.kind,
                first: fault.error,
                files: 1,
                remedy: fault.remedy,
            }),
        }
    }

    pub fn into_errors(self) -> impl Iterator<Item = Error> {
        self.0.into_iter().map(|kind| match kind.first {
            Error::Input { place, problem } if kind.files > 1 => {
                let others = counted(kind.files - 1, "other file");
                Error::input(
                    place,
                    format!("{problem} (likewise {others}){}", kind.remedy),
                )
            }
            only => only,
        })
    }
}
