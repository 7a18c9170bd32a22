//! Metadata tables: a row for each text, and a column for each field.

use std::path::{Path, PathBuf};

pub(crate) use super::grid::Row;
use super::grid::grids;
use crate::disk::{self, place};
use crate::model::metadata::{Basis, FIELDS, Metadata, field_name, file_headers};
use crate::resource::{self, Kind};
use crate::{Error, Result};

/// The largest table: a row of a thousand bytes for each of a hundred thousand texts.
const MAX_BYTES: u64 = 100_000_000;

/// The header is looked for this far down, below any title and remarks.
const MAX_ROWS_ABOVE_HEADER: usize = 50;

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

#[derive(Clone, Debug)]
pub(crate) struct MetadataTable {
    /// What messages call it.
    pub name: String,
    /// Its real path, unless it is built in.
    pub path: Option<PathBuf>,
    /// The file as it was read, for a catalogue to keep.
    pub bytes: Vec<u8>,
    /// The header, in standard form.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

impl MetadataTable {
    /// Reads a built-in table, or one at a path from `base`. Its header has a `file` column or one
    /// of `other_keys`. Anything above the header, and empty rows, are passed over.
    pub fn load(name: &Path, base: &Path, other_keys: &[&str]) -> Result<Self> {
        let mut built_in = resource::built_in(Kind::Table);
        if let Some((name, text)) = built_in.find(|(built_in, _)| name == Path::new(built_in)) {
            return Self::parse(name, text.into(), other_keys);
        }
        let path = base.join(name);
        let bytes = disk::read(&path, MAX_BYTES)?;
        let table = Self::parse(&path.display().to_string(), bytes, other_keys)?;
        Ok(Self {
            path: Some(place::real_path(&path)?),
            ..table
        })
    }

    pub fn parse(name: &str, bytes: Vec<u8>, other_keys: &[&str]) -> Result<Self> {
        // The right separator, or sheet, is the first that gives the widest header.
        let grids = grids(name, &bytes)?.into_iter().rev();
        let from_headers = grids.filter_map(|grid| from_header(grid, other_keys));
        let Some(mut rows) = from_headers.max_by_key(|grid| filled(&grid[0].cells)) else {
            return Err(Error::input(
                name,
                "no header row with a `file` column; name the columns, such as: file, author, \
                 year, genre",
            ));
        };
        let header = rows.remove(0);
        rows.retain(|row| filled(&row.cells) > 0 && row.cells != header.cells);
        let columns = columns(&header);
        let table = Self {
            name: name.to_owned(),
            path: None,
            bytes,
            columns,
            rows,
        };
        table.check_shape(&header)?;
        Ok(table)
    }

    /// A table as a catalogue keeps it, with no columns or rows until it is `parsed`.
    pub fn unparsed(name: String, path: Option<PathBuf>, bytes: Vec<u8>) -> Self {
        Self {
            name,
            path,
            bytes,
            columns: Vec::new(),
            rows: Vec::new(),
        }
    }

    pub fn parsed(&self) -> Result<Self> {
        let table = Self::parse(&self.name, self.bytes.clone(), &[])?;
        Ok(Self {
            path: self.path.clone(),
            ..table
        })
    }

    /// The table as its file is now.
    pub fn reload(&self) -> Result<Self> {
        let path = self.path.as_deref().unwrap_or(Path::new(&self.name));
        let table = Self::load(path, Path::new(""), &[])?;
        Ok(Self {
            name: self.name.clone(),
            ..table
        })
    }

    fn check_shape(&self, header: &Row) -> Result<()> {
        for (at, column) in self.columns.iter().enumerate() {
            if !column.is_empty() && self.columns[..at].contains(column) {
                let problem = format!("two columns are called `{column}`; rename one");
                return Err(Error::input(self.place(header), problem));
            }
        }
        for row in &self.rows {
            if row
                .cells
                .get(self.columns.len()..)
                .is_some_and(|extra| filled(extra) > 0)
            {
                return Err(Error::input(
                    self.place(row),
                    "the row has more cells than the header; put quotation marks around a value \
                     that holds the separator",
                ));
            }
        }
        Ok(())
    }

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
        let is_own = |column: &&str| !["", "file"].contains(column) && !FIELDS.contains(column);
        let own: Vec<&str> = self
            .columns
            .iter()
            .map(String::as_str)
            .filter(is_own)
            .collect();
        if own.is_empty() || self.has_column("period") || self.has_column("year") {
            return None;
        }
        Some(format!(
            "{} has no column `year` or `period`; if one of these dates the works, rename it: {}",
            self.name,
            own.join(", ")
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
    pub fn metadata(&self, row: &Row, basis: Basis) -> Result<Metadata> {
        let mut metadata = Metadata::default();
        for (field, cell) in self.fields(row).filter(|(_, cell)| !cell.is_empty()) {
            metadata
                .set(field, cell, basis, self.evidence())
                .map_err(|error| Error::input(self.place(row), error))?;
        }
        Ok(metadata)
    }
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// The rows from the header on. A title that only says "Files" is not the header, if there is a
/// wider one.
fn from_header(mut grid: Vec<Row>, other_keys: &[&str]) -> Option<Vec<Row>> {
    let is_key = |cell: &String| {
        let name = field_name(cell);
        file_headers().any(|header| header == name) || other_keys.contains(&name.as_str())
    };
    let top = 0..grid.len().min(MAX_ROWS_ABOVE_HEADER);
    let headers = top.filter(|&at| grid[at].cells.iter().any(is_key));
    let header = headers.min_by_key(|&at| filled(&grid[at].cells) < 2)?;
    Some(grid.split_off(header))
}

fn columns(header: &Row) -> Vec<String> {
    let mut columns: Vec<String> = header.cells.iter().map(|cell| field_name(cell)).collect();
    let position = |name: &str| columns.iter().position(|column| column == name);
    let file = file_headers().find_map(position);
    // Beside a year, a date is something else, such as the day of a letter.
    let year = position("year").or(position("date"));
    for (at, name) in [(file, "file"), (year, "year")] {
        if let Some(at) = at {
            columns[at] = name.to_owned();
        }
    }
    columns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_titles_and_empty_rows_make_no_difference() {
        for written in [
            "file,author,year\na.txt,\"Dinis, Júlio\",1867\n",
            "\u{feff}My corpus;;\r\n\r\nFile Name;AUTHOR;Ano\r\n;;\r\na.txt;Dinis, Júlio;1867\r\n",
            "Datei|Autor|Date\na.txt|Dinis, Júlio|1867",
            "sep=\t\rFILE\t Author \tYear\t\ra.txt\tDinis, Júlio\t1867\t\r",
        ] {
            let table = MetadataTable::parse("t.csv", written.into(), &[]).unwrap();
            let [row] = &table.rows[..] else {
                panic!("{table:?}")
            };
            let metadata = table.metadata(row, Basis::User).unwrap();
            assert_eq!(table.cell(row, "file"), Some("a.txt"));
            assert_eq!(metadata.get("author"), Some("Dinis, Júlio"));
            assert_eq!(metadata.get("year"), Some("1867"));
        }
    }

    #[test]
    fn a_shifted_row_is_an_error_with_its_place() {
        let written = "file,author\n\na.txt,Dinis, Julio\n";
        let error = MetadataTable::parse("t.csv", written.into(), &[])
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("t.csv, row 3: the row has more cells"),
            "{error}"
        );
    }
}
