//! Metadata tables: a row for each text, and a column for each field.

mod columns;
mod header;
mod load;
mod options;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use self::options::TableOptions;
pub(crate) use super::grid::Row;
use crate::model::metadata::{Basis, FIELDS, Metadata, Years, is_date};
use crate::model::text::{Encoding, some_of};
use crate::{Error, Result};

/// A listing's copy of the period that followed from a text's date. While the `period` beside it
/// is the same, the user has not given one.
pub(crate) const DERIVED_PERIOD: &str = "derived_period";

/// A listing's record of what its cells held.
pub(crate) const AS_LISTED: &str = "as_listed";

/// Columns that identify or measure a text.
const NOT_FIELDS: [&str; 8] = [
    "",
    "file",
    "id",
    "name",
    "origin",
    "words",
    DERIVED_PERIOD,
    AS_LISTED,
];

#[derive(Clone, Debug, Default)]
pub(crate) struct MetadataTable {
    /// What messages call it.
    pub name: String,
    /// Its real path, unless it is built in.
    pub path: Option<PathBuf>,
    /// The file as it was read, for a catalogue to keep.
    pub bytes: Vec<u8>,
    pub options: TableOptions,
    /// The encoding that it was read in, unless it is a workbook.
    encoding: Option<&'static Encoding>,
    /// The header as it is written.
    headers: Vec<String>,
    /// Each column's field, or nothing if it is passed over.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// What the user should know of how it was read.
    pub notes: Vec<String>,
}

impl MetadataTable {
    pub fn has_column(&self, column: &str) -> bool {
        self.columns.iter().any(|own| own == column)
    }

    /// A row's cell in a column, if it is filled.
    pub fn cell<'a>(&self, row: &'a Row, column: &str) -> Option<&'a str> {
        let cell = row
            .cells
            .get(self.columns.iter().position(|name| name == column)?)?;
        Some(cell.as_str()).filter(|cell| !cell.is_empty())
    }

    /// Where a row stands, for messages.
    pub fn place(&self, row: &Row) -> String {
        format!("{}, row {}", self.name, row.line)
    }

    /// What its values give as their evidence: its file's name, which a move does not change.
    pub fn evidence(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or(&self.name)
    }

    /// Whether it is a later state of an `earlier` table, under the same name or a new one.
    pub fn replaces(&self, earlier: &Self) -> bool {
        match &earlier.path {
            None => self.name == earlier.name,
            Some(path) if path.exists() => self.path.as_ref() == Some(path),
            Some(_) => earlier
                .parsed()
                .is_ok_and(|earlier| earlier.columns.iter().all(|column| self.has_column(column))),
        }
    }

    /// A warning if it dates nothing but has columns of the user's own, one of which may be
    /// meant to.
    pub fn undated_note(&self) -> Option<String> {
        let is_dated = self.has_column("period") || self.has_column("year");
        let mut own = Vec::from_iter(self.columns.iter().map(String::as_str));
        own.retain(|column| !["", "file"].contains(column) && !FIELDS.contains(column));
        if own.is_empty() || is_dated || !self.options.columns.is_empty() {
            return None;
        }
        let begins_with_year = |column: &&str| {
            let cell = self.rows.first().and_then(|row| self.cell(row, column));
            cell.and_then(Years::parse).is_some()
        };
        own.sort_by_key(|column| !begins_with_year(column));
        Some(format!(
            "{} has no column `year` or `period`; if one of these dates the works, rename it \
             or give --column HEADER=year: {}",
            self.name,
            some_of(&own)
        ))
    }

    /// A row's fields with their cells, empty ones too. A period that was only derived is empty.
    pub fn fields<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (&'a str, &'a str)> {
        let derived = self.cell(row, DERIVED_PERIOD);
        let cells = self.columns.iter().zip(&row.cells);
        cells.filter_map(move |(column, cell)| match column.as_str() {
            column if NOT_FIELDS.contains(&column) => None,
            "period" if derived == Some(cell) => Some(("period", "")),
            column => Some((column, cell.as_str())),
        })
    }

    /// The values in a row's filled cells.
    pub fn metadata(&self, row: &Row) -> Result<Metadata> {
        self.metadata_or_column(row).map_err(|(_, fault)| fault)
    }

    /// Like [`Self::metadata`], but a fault comes with the header of its column.
    pub fn metadata_or_column(&self, row: &Row) -> Result<Metadata, (&str, Error)> {
        let mut metadata = Metadata::default();
        // In a field of the user's own, `NA` may mean something, such as North America.
        let says =
            |&(field, cell): &(&str, &str)| is_known(cell) || (cell == "NA" && is_own(field));
        for (field, cell) in self.fields(row).filter(says) {
            if let Err(error) = metadata.set(field, cell, Basis::User, self.evidence()) {
                let at = self.columns.iter().position(|column| column == field);
                let header = at.map_or("", |at| &self.headers[at]);
                return Err((header, Error::input(self.place(row), error)));
            }
        }
        Ok(metadata)
    }
}

fn is_own(field: &str) -> bool {
    let is_dairs = FIELDS.contains(&field) || ["translator", "formulas"].contains(&field);
    !is_dairs && !is_date(field) && !NOT_FIELDS.contains(&field)
}

/// Whether a cell says anything. R and Excel write these for one that does not.
fn is_known(cell: &str) -> bool {
    !["", "NA", "#N/A"].contains(&cell)
}
