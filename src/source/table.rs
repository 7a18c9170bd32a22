//! Metadata tables as linguists keep them: CSV, TSV, semicolons, or a workbook.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader};

use crate::model::metadata::{Basis, FIELDS, Metadata, field_name};
use crate::model::text::{decode, with_unix_line_ends};
use crate::resource::{self, Kind};
use crate::{Error, Result};

/// The largest table: a row of a thousand bytes for each of a hundred thousand texts.
const MAX_BYTES: u64 = 100_000_000;

/// The headers that can say which text a row is about, best first.
const FILE_HEADERS: [&str; 10] = [
    "file",
    "filename",
    "file_name",
    "path",
    "ficheiro",
    "arquivo",
    "archivo",
    "fichier",
    "datei",
    "comhad",
];

/// A table with a row for each text.
#[derive(Clone, Debug)]
pub struct Table {
    /// The file that it was read from.
    pub name: String,
    /// The header, in standard form.
    pub columns: Vec<String>,
    /// Each row's number in the file, and its cells.
    pub rows: Vec<(usize, Vec<String>)>,
}

type Grid = Vec<(usize, Vec<String>)>;

impl Table {
    /// Reads a built-in table, or one at a path from `base`. Its header has a `file` column or one
    /// of `other_keys`. Anything above the header, and empty rows, are passed over.
    pub fn load(name: &str, base: &Path, other_keys: &[&str]) -> Result<Self> {
        if let Some((name, text)) =
            resource::built_in(Kind::Table).find(|(built_in, _)| *built_in == name)
        {
            return Self::parse(name, text.as_bytes(), other_keys);
        }
        let path = base.join(name);
        Self::parse(
            &path.display().to_string(),
            &crate::disk::read(&path, MAX_BYTES)?,
            other_keys,
        )
    }

    fn parse(name: &str, bytes: &[u8], other_keys: &[&str]) -> Result<Self> {
        let grids = if bytes.starts_with(b"PK") || bytes.starts_with(b"\xd0\xcf") {
            sheets(bytes).map_err(|error| {
                Error::input(
                    name,
                    format!("the workbook cannot be read ({error}); save it as CSV"),
                )
            })?
        } else {
            let decoded = decode(bytes, None).0;
            let text = with_unix_line_ends(&decoded);
            b",;\t|"
                .iter()
                .map(|&separator| separated(&text, separator))
                .collect()
        };
        let is_key = |cell: &String| {
            FILE_HEADERS
                .iter()
                .chain(other_keys)
                .any(|key| field_name(cell) == *key)
        };
        let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
        let from_header = |mut grid: Grid| {
            let headers = grid
                .iter()
                .take(50)
                .enumerate()
                .filter(|(_, (_, cells))| cells.iter().any(is_key));
            let header = headers.min_by_key(|(_, (_, cells))| filled(cells) < 2)?.0;
            Some(grid.split_off(header))
        };
        // The right separator, or sheet, is the one that gives the widest header.
        let Some(mut rows) = grids
            .into_iter()
            .rev()
            .filter_map(from_header)
            .max_by_key(|grid| filled(&grid[0].1))
        else {
            return Err(Error::input(
                name,
                "no header row with a `file` column; name the columns, such as: file, author, year, genre",
            ));
        };
        let (line, header) = rows.remove(0);
        let mut columns: Vec<String> = header.iter().map(|cell| field_name(cell)).collect();
        if let Some(at) = FILE_HEADERS
            .iter()
            .find_map(|key| columns.iter().position(|column| column == key))
        {
            columns[at] = "file".to_owned();
        }
        // Beside a year, a date is something else, such as the day of a letter.
        if !columns.iter().any(|column| column == "year") {
            columns
                .iter_mut()
                .filter(|column| *column == "date")
                .for_each(|column| *column = "year".to_owned());
        }
        if let Some(at) = (0..columns.len())
            .find(|&at| !columns[at].is_empty() && columns[..at].contains(&columns[at]))
        {
            return Err(Error::input(
                format!("{name}, row {line}"),
                format!("two columns are called `{}`; rename one", columns[at]),
            ));
        }
        rows.retain(|(_, cells)| filled(cells) > 0 && *cells != header);
        if let Some((line, _)) = rows.iter().find(|(_, cells)| {
            cells
                .get(columns.len()..)
                .is_some_and(|extra| filled(extra) > 0)
        }) {
            let problem = "the row has more cells than the header; put quotation marks around a value that holds the separator";
            return Err(Error::input(format!("{name}, row {line}"), problem));
        }
        Ok(Self {
            name: name.to_owned(),
            columns,
            rows,
        })
    }

    /// A row's cell in a column, if it is filled.
    pub fn cell<'a>(&self, cells: &'a [String], column: &str) -> Option<&'a str> {
        let cell = cells.get(self.columns.iter().position(|name| name == column)?)?;
        Some(cell.as_str()).filter(|cell| !cell.is_empty())
    }

    /// A warning if the table dates nothing but has columns of the user's own, one of which may be meant to.
    pub(crate) fn undated_note(&self) -> Option<String> {
        let own = self.columns.iter().filter(|column| {
            !["", "file"].contains(&column.as_str()) && !FIELDS.contains(&column.as_str())
        });
        let own: Vec<&str> = own.map(String::as_str).collect();
        let dates = self
            .columns
            .iter()
            .any(|column| column == "period" || column == "year");
        (!dates && !own.is_empty()).then(|| {
            format!(
                "{} has no column `year` or `period`; if one of these dates the works, rename it: {}",
                self.name,
                own.join(", ")
            )
        })
    }

    /// Where a row stands, for messages.
    pub fn place(&self, line: usize) -> String {
        format!("{}, row {line}", self.name)
    }

    /// A row's fields, empty cells included. Columns that identify or measure a text are left out.
    pub fn metadata(&self, line: usize, cells: &[String], basis: Basis) -> Result<Metadata> {
        let file = Path::new(&self.name)
            .file_name()
            .unwrap_or_default()
            .display();
        let mut metadata = Metadata::default();
        for (column, cell) in self.columns.iter().zip(cells) {
            if !["", "file", "id", "name", "origin", "words"].contains(&column.as_str()) {
                let evidence = if cell.is_empty() {
                    String::new()
                } else {
                    file.to_string()
                };
                metadata
                    .set(column, cell, basis, &evidence)
                    .map_err(|error| Error::input(self.place(line), error))?;
            }
        }
        Ok(metadata)
    }
}

fn separated(text: &str, separator: u8) -> Grid {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // The reader reports the place where it began to look, before any empty lines.
        let start = record
            .position()
            .map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        let line = start.1
            + text.as_bytes()[start.0..]
                .iter()
                .take_while(|&&byte| byte == b'\n')
                .count();
        (line, record.iter().map(unguarded).collect())
    };
    reader.records().map_while(Result::ok).map(row).collect()
}

/// Takes off the apostrophe that keeps a spreadsheet from reading a cell as a formula.
fn unguarded(cell: &str) -> String {
    let cell = cell.trim();
    // After `, ` the reader leaves quotation marks on a cell.
    let cell = cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|inner| !inner.contains('"'))
        .unwrap_or(cell);
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
        .unwrap_or(cell)
        .to_owned()
}

fn sheets(bytes: &[u8]) -> Result<Vec<Grid>, calamine::Error> {
    let written = |cell: &Data| match cell {
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => unguarded(&other.to_string()),
    };
    let grid = |range: calamine::Range<Data>| {
        let first = range.start().map_or(1, |(row, _)| row as usize + 1);
        (first..)
            .zip(range.rows().map(|row| row.iter().map(written).collect()))
            .collect()
    };
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut sheets: Vec<_> = workbook
        .sheet_names()
        .iter()
        .map(|name| workbook.worksheet_range(name).map(grid))
        .collect();
    // A sheet that cannot be read matters only if no other can.
    if sheets.iter().any(Result::is_ok) {
        sheets.retain(Result::is_ok);
    }
    sheets.into_iter().collect()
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
            let table = Table::parse("t.csv", written.as_bytes(), &[]).unwrap();
            let [(line, cells)] = &table.rows[..] else {
                panic!("{table:?}")
            };
            let metadata = table.metadata(*line, cells, Basis::User).unwrap();
            assert_eq!(table.cell(cells, "file"), Some("a.txt"));
            assert_eq!(
                (metadata.get("author"), metadata.get("year")),
                (Some("Dinis, Júlio"), Some("1867"))
            );
        }
    }

    #[test]
    fn a_shifted_row_is_an_error_with_its_place() {
        let error = Table::parse("t.csv", b"file,author\n\na.txt,Dinis, Julio\n", &[])
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("t.csv, row 3: the row has more cells"),
            "{error}"
        );
    }
}
