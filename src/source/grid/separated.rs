//! CSV and its kin.

use super::{Grid, Row, unguarded};
use crate::{Error, Result};

pub(super) fn grid(name: &str, text: &str, separator: u8) -> Result<Grid> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut grid = Grid::default();
    let mut record = csv::StringRecord::new();
    loop {
        // The reader begins to look here, before any empty lines.
        let start = reader.position().clone();
        if !reader
            .read_record(&mut record)
            .map_err(|error| Error::input(name, error))?
        {
            return Ok(grid);
        }
        let written = &text[start.byte() as usize..reader.position().byte() as usize];
        let empty_lines = written.bytes().take_while(|&byte| byte == b'\n').count();
        let line = start.line() as usize + empty_lines;
        if !record.iter().all(|cell| is_closed(cell, written)) {
            grid.unclosed_quote.get_or_insert(line);
        }
        let cells = record.iter().map(unquoted).map(unguarded).collect();
        let row = Row { line, cells };
        if row.filled() > 0 {
            grid.rows.push(row);
        }
    }
}

/// The reader lets an open quotation mark run on to any later one, or to the end. A cell that is
/// meant to have several lines stands whole between two.
fn is_closed(cell: &str, written_row: &str) -> bool {
    let quoted = || format!("\"{}\"", cell.trim_end_matches(' ').replace('"', "\"\""));
    let padded = || format!("\"{}\"", cell.replace('"', "\"\""));
    !cell.contains('\n') || written_row.contains(&padded()) || written_row.contains(&quoted())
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
