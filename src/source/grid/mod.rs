//! The cells of a spreadsheet, however it was saved: CSV, TSV, semicolons, or a workbook.

mod ods;
mod separated;
mod sheet;
mod workbook;

use crate::Result;
use crate::model::text::{Encoding, decode, with_unix_line_ends};

#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// Its number as a spreadsheet shows it.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// One way in which a file can be read as rows.
#[derive(Debug, Default)]
pub(super) struct Grid {
    /// Only those that hold something.
    pub rows: Vec<Row>,
    /// Its name, if it is a workbook's sheet.
    pub sheet: Option<String>,
    pub is_hidden: bool,
    /// The row that opens a quotation mark and never closes it.
    pub unclosed_quote: Option<usize>,
}

pub(super) struct Grids {
    /// One for each sheet, or for each separator.
    pub all: Vec<Grid>,
    /// None for a workbook, which leaves no doubt.
    pub encoding: Option<&'static Encoding>,
}

pub(super) fn grids(name: &str, bytes: &[u8], given: Option<&'static Encoding>) -> Result<Grids> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let all = workbook::sheets(name, bytes)?;
        return Ok(Grids {
            all,
            encoding: None,
        });
    }
    let (decoded, encoding) = decode(bytes, given);
    // With a last line end, a quotation mark that is left open always takes one in.
    let text = with_unix_line_ends(&decoded).into_owned() + "\n";
    let with = |&separator| separated::grid(name, &text, separator);
    Ok(Grids {
        all: b",;\t|".iter().map(with).collect::<Result<_>>()?,
        encoding: Some(encoding),
    })
}

/// Takes off the apostrophe that keeps a spreadsheet from reading a cell as a formula.
fn unguarded(cell: &str) -> String {
    let cell = cell.trim();
    let formula = cell
        .strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@']));
    formula.unwrap_or(cell).to_owned()
}
