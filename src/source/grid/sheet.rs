//! A sheet's filled cells. They are kept apart from the empty ones, so that a stray cell in a far
//! corner costs no more than any other.

use std::collections::{BTreeMap, BTreeSet};

use super::{Grid, Row, unguarded};

/// Set by judgement: fifty columns for each of the most texts that a table is meant for.
const MAX_CELLS: usize = 5_000_000;

/// A cell's row and column, counted from 0.
pub(super) type Position = (u32, u32);

#[derive(Default)]
pub(super) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    cells: BTreeMap<u32, Vec<(u32, String)>>,
    filled: usize,
    /// The first cell and the last row of each merged range.
    merged: Vec<(Position, u32)>,
}

impl Sheet {
    pub fn new(name: &str, is_hidden: bool) -> Self {
        Self {
            name: name.to_owned(),
            is_hidden,
            ..Self::default()
        }
    }

    pub fn put(&mut self, (row, column): Position, written: &str) -> Result<(), String> {
        let cell = unguarded(written);
        if !cell.is_empty() {
            self.cells.entry(row).or_default().push((column, cell));
            self.filled += 1;
        }
        check_size(self.filled)
    }

    pub fn merge(&mut self, first: Position, last_row: u32) {
        if last_row > first.0 {
            self.merged.push((first, last_row));
        }
    }

    /// Empty columns are left out, since cells are known by their headers.
    pub fn into_grid(mut self) -> Result<Grid, String> {
        self.fill_merged()?;
        let used = self.cells.values().flatten().map(|(column, _)| *column);
        let columns = Vec::from_iter(BTreeSet::from_iter(used));
        let mut rows = Vec::new();
        let mut size = 0;
        for (number, filled) in self.cells {
            let mut cells = Vec::new();
            for (column, cell) in filled {
                let at = columns.partition_point(|&used| used < column);
                cells.resize(cells.len().max(at + 1), String::new());
                cells[at] = cell;
            }
            size += cells.len();
            check_size(size)?;
            let line = number as usize + 1;
            rows.push(Row { line, cells });
        }
        Ok(Grid {
            rows,
            sheet: Some(self.name),
            is_hidden: self.is_hidden,
            unclosed_quote: None,
        })
    }

    /// A cell that is merged over several rows speaks of each. One that is merged over several
    /// columns is a title, or has the value of its first.
    fn fill_merged(&mut self) -> Result<(), String> {
        for &((row, column), last_row) in &self.merged {
            let mut first_row = self.cells.get(&row).into_iter().flatten();
            let Some(cell) = first_row.find(|(own, _)| *own == column).cloned() else {
                continue;
            };
            for (_, below) in self.cells.range_mut(row + 1..=last_row) {
                below.push(cell.clone());
                self.filled += 1;
            }
            check_size(self.filled)?;
        }
        Ok(())
    }
}

fn check_size(cells: usize) -> Result<(), String> {
    if cells > MAX_CELLS {
        return Err(format!("a sheet has more than {MAX_CELLS} cells"));
    }
    Ok(())
}
