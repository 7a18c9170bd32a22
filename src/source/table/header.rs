//! Finds a table's header among its sheets and rows.

use super::TableOptions;
use super::columns::{FILE, headed};
use crate::model::metadata::{field_name, file_headers};
use crate::model::text::{fold, some_of};
use crate::source::grid::{Grid, Row};
use crate::{Error, Result};

/// The header is looked for this far down, below any title and remarks.
const MAX_ROWS_ABOVE_HEADER: usize = 50;

/// The grid that holds the table.
pub(super) struct Chosen {
    pub header: Row,
    /// With the rows below the header.
    pub grid: Grid,
    /// The other visible sheets that have a header.
    pub other_sheets: Vec<String>,
}

/// The right separator, or sheet, is the first that gives the widest header. A header has a
/// `file` column or one of `other_keys`.
pub(super) fn choose(
    name: &str,
    mut grids: Vec<Grid>,
    options: &TableOptions,
    other_keys: &[&str],
) -> Result<Chosen> {
    let hidden = grids.iter().filter(|grid| grid.is_hidden).count();
    keep_wanted_sheets(name, &mut grids, options)?;
    let key_at = |row: &Row| key_column(row, options, other_keys);
    let mut headers = Vec::new();
    for (at, grid) in grids.iter().enumerate() {
        headers.extend(header_row(&grid.rows, key_at).map(|row| (at, row)));
    }
    let width = |&&(at, row): &&(usize, usize)| grids[at].rows[row].filled();
    let Some(&(chosen, row)) = headers.iter().rev().max_by_key(width) else {
        if !other_keys.is_empty() && grids.iter().all(|grid| grid.unclosed_quote.is_none()) {
            let problem = "no header row with a `file` or `id` column; name the columns, \
                           such as: file, author, year";
            return Err(Error::input(name, problem));
        }
        return Err(no_header(
            name,
            &grids,
            hidden > 0 && options.sheet.is_none(),
        ));
    };
    let others = headers.iter().filter(|(at, _)| *at != chosen);
    let other_sheets = Vec::from_iter(others.filter_map(|&(at, _)| grids[at].sheet.clone()));

    let mut grid = grids.swap_remove(chosen);
    if let Some(line) = grid.unclosed_quote {
        return Err(unclosed_quote(name, line));
    }
    grid.rows.drain(..row);
    Ok(Chosen {
        header: grid.rows.remove(0),
        grid,
        other_sheets,
    })
}

fn keep_wanted_sheets(name: &str, grids: &mut Vec<Grid>, options: &TableOptions) -> Result<()> {
    let Some(wanted) = &options.sheet else {
        grids.retain(|grid| !grid.is_hidden);
        return Ok(());
    };
    let sheets = Vec::from_iter(grids.iter().filter_map(|grid| grid.sheet.clone()));
    grids.retain(|grid| grid.sheet.as_deref().map(fold) == Some(fold(wanted)));
    if !grids.is_empty() {
        return Ok(());
    }
    let remedy = match &sheets[..] {
        [] => "only a workbook has sheets".to_owned(),
        _ => format!("its sheets are: {}", sheets.join(", ")),
    };
    Err(Error::input(
        name,
        format!("no sheet is called `{wanted}`; {remedy}"),
    ))
}

/// The cell that heads the names of the files.
fn key_column(row: &Row, options: &TableOptions, other_keys: &[&str]) -> Option<usize> {
    let mut mapped = options.columns.iter();
    if let Some((header, _)) = mapped.find(|(_, field)| field_name(field) == FILE) {
        return headed(row, header).first().copied();
    }
    row.cells.iter().position(|cell| {
        let name = field_name(cell);
        file_headers().any(|header| header == name) || other_keys.contains(&name.as_str())
    })
}

/// A title that only says "Files" is not the header, if there is a wider one.
fn header_row(rows: &[Row], key_at: impl Fn(&Row) -> Option<usize>) -> Option<usize> {
    let top = 0..rows.len().min(MAX_ROWS_ABOVE_HEADER);
    let headers = top.filter_map(|at| Some((at, key_at(&rows[at])?)));
    let (first, key) = headers.min_by_key(|&(at, _)| rows[at].filled() < 2)?;
    // Of a header in several tiers, whose `file` is merged over all, the lowest names the columns.
    let repeats_key = |row: &&Row| row.cells.get(key) == Some(&rows[first].cells[key]);
    Some(first + rows[first + 1..].iter().take_while(repeats_key).count())
}

fn unclosed_quote(name: &str, line: usize) -> Error {
    Error::input(
        format!("{name}, row {line}"),
        "a cell opens a quotation mark that is never closed, and would take in the rows below; \
         close it, or take it out",
    )
}

fn no_header(name: &str, grids: &[Grid], has_hidden_sheets: bool) -> Error {
    let top_rows = grids.iter().flat_map(|grid| {
        let top = grid.rows.iter().take(MAX_ROWS_ABOVE_HEADER);
        top.map(move |row| (grid, row))
    });
    let widest = top_rows.min_by_key(|(_, row)| std::cmp::Reverse(row.filled()));
    if let Some(line) = widest.and_then(|(grid, _)| grid.unclosed_quote) {
        return unclosed_quote(name, line);
    }
    let mut problem = "no header row with a `file` column; say which column names the files, \
                       with --column HEADER=file (in a study, columns = { HEADER = \"file\" })"
        .to_owned();
    if let Some((_, row)) = widest {
        let cells = row.cells.iter().filter(|cell| !cell.is_empty());
        let cells = Vec::from_iter(cells.map(String::as_str));
        problem += &format!("; row {} has {}", row.line, some_of(&cells));
    }
    if has_hidden_sheets {
        problem += "; a hidden sheet is read only if --sheet names it";
    }
    Error::input(name, problem)
}
