//! The cells of a spreadsheet, however it was saved: CSV, TSV, semicolons, or a workbook.

use std::io::Cursor;

use calamine::{Data, Reader};

use crate::model::text::{decode, with_unix_line_ends};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// Its number as a spreadsheet shows it.
    pub line: usize,
    pub cells: Vec<String>,
}

/// The ways in which a file can be read as rows: one for each sheet, or for each separator.
pub(super) fn grids(name: &str, bytes: &[u8]) -> Result<Vec<Vec<Row>>> {
    if bytes.starts_with(b"PK") || bytes.starts_with(b"\xd0\xcf") {
        return sheets(bytes).map_err(|error| {
            Error::input(
                name,
                format!("the workbook cannot be read ({error}); save it as CSV"),
            )
        });
    }
    let decoded = decode(bytes, None).0;
    let text = with_unix_line_ends(&decoded);
    b",;\t|"
        .iter()
        .map(|&separator| separated(name, &text, separator))
        .collect()
}

fn separated(name: &str, text: &str, separator: u8) -> Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    loop {
        // The reader begins to look here, before any empty lines.
        let start = reader.position().clone();
        if !reader
            .read_record(&mut record)
            .map_err(|error| Error::input(name, error))?
        {
            return Ok(rows);
        }
        let rest = text.as_bytes()[start.byte() as usize..].iter();
        let line = start.line() as usize + rest.take_while(|&&byte| byte == b'\n').count();
        rows.push(Row {
            line,
            cells: record.iter().map(unquoted).map(unguarded).collect(),
        });
    }
}

/// After `, ` the reader leaves a cell's quotation marks on it. Any others are part of its value.
fn unquoted(cell: &str) -> &str {
    let quoted = || {
        cell.strip_prefix(' ')?
            .trim()
            .strip_prefix('"')?
            .strip_suffix('"')
    };
    quoted()
        .filter(|inner| !inner.contains('"'))
        .unwrap_or(cell)
}

/// Takes off the apostrophe that keeps a spreadsheet from reading a cell as a formula.
fn unguarded(cell: &str) -> String {
    let cell = cell.trim();
    let formula = cell
        .strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@']));
    formula.unwrap_or(cell).to_owned()
}

fn sheets(bytes: &[u8]) -> Result<Vec<Vec<Row>>, calamine::Error> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        sheets.push(
            workbook
                .worksheet_range(&name)
                .map(|range| sheet_rows(&range)),
        );
    }
    // A sheet that cannot be read matters only if no other can.
    if sheets.iter().any(Result::is_ok) {
        sheets.retain(Result::is_ok);
    }
    sheets.into_iter().collect()
}

fn sheet_rows(range: &calamine::Range<Data>) -> Vec<Row> {
    let written = |cell: &Data| match cell {
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => unguarded(&other.to_string()),
    };
    let first = range.start().map_or(1, |(row, _)| row as usize + 1);
    let numbered = (first..).zip(range.rows());
    numbered
        .map(|(line, row)| Row {
            line,
            cells: row.iter().map(written).collect(),
        })
        .collect()
}
