//! A table of results.

mod cell;
mod latex;
mod render;

pub use cell::Cell;
pub use render::Format;

use crate::Result;
use crate::error::refuse;

/// Named columns and rows of cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new<S: Into<String>>(columns: impl IntoIterator<Item = S>) -> Self {
        Self {
            columns: columns.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row.
    ///
    /// # Panics
    ///
    /// Unless it has a cell for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let row: Vec<Cell> = row.into_iter().collect();
        assert_eq!(row.len(), self.columns.len(), "a cell for each column");
        self.rows.push(row);
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows, each with a cell for each column.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.rows.iter().map(Vec::as_slice)
    }

    /// The cell in a row, counted from 0, and the column of this name.
    pub fn cell(&self, row: usize, column: &str) -> Result<&Cell> {
        let at = self.position(column)?;
        match self.rows.get(row) {
            Some(cells) => Ok(&cells[at]),
            None => refuse!(
                NotFound,
                "there is no row {row}; the table has {}, counted from 0",
                self.len()
            ),
        }
    }

    /// The cells of the column of this name, from the top.
    pub fn column(&self, name: &str) -> Result<Vec<&Cell>> {
        let at = self.position(name)?;
        Ok(self.rows.iter().map(|row| &row[at]).collect())
    }

    fn position(&self, column: &str) -> Result<usize> {
        match self.columns.iter().position(|name| name == column) {
            Some(at) => Ok(at),
            None => refuse!(
                NotFound,
                "there is no column `{column}`; the columns are: {}",
                self.columns.join(", ")
            ),
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The rows of several tables with the same columns, each with its name in a new last column.
    pub fn stacked<'a>(column: &str, tables: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let mut stacked = Self::default();
        for (name, table) in tables {
            stacked.columns = table.columns;
            stacked.columns.push(column.to_owned());
            for mut row in table.rows {
                row.push(name.into());
                stacked.push(row);
            }
        }
        stacked
    }

    /// The table with a new first column, which has the same value in every row.
    pub fn with_first_column(mut self, name: &str, value: impl Into<Cell>) -> Self {
        let value = value.into();
        self.columns.insert(0, name.to_owned());
        for row in &mut self.rows {
            row.insert(0, value.clone());
        }
        self
    }

    /// For reading: with the text in these columns cut to about so many bytes.
    pub fn shortened(mut self, columns: &[&str], bytes: usize) -> Self {
        for row in &mut self.rows {
            for (cell, column) in row.iter_mut().zip(&self.columns) {
                if let (Cell::Text(text), true) = (cell, columns.contains(&column.as_str())) {
                    *text = crate::model::text::excerpt(text, bytes);
                }
            }
        }
        self
    }

    /// For reading: only the columns that hold something.
    pub fn without_empty_columns(&self) -> Self {
        let is_filled = |&at: &usize| self.rows.iter().any(|row| row[at] != Cell::Empty);
        let filled: Vec<usize> = (0..self.columns.len()).filter(is_filled).collect();
        let mut table = Self::new(filled.iter().map(|&at| &self.columns[at]));
        for row in &self.rows {
            table.push(filled.iter().map(|&at| row[at].clone()));
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn text_stays_text() {
        let mut table = Table::new(["title", "n"]);
        table.push(["=SUM(A1) & \\input{x}\x1b".into(), Cell::Number(-1.5, 1)]);
        assert_eq!(
            table.render(Format::Csv),
            "title,n\n'=SUM(A1) & \\input{x}\x1b,-1.50000000\n"
        );
        let latex = table.render(Format::Latex);
        assert!(latex.contains("=SUM(A1) \\& \\textbackslash{}input\\{x\\}  & -1.5 \\\\"));
    }

    #[test]
    fn what_is_for_reading_has_no_control_characters() {
        let controls = "a\x1b[2J\u{9b}\x07\r\0\x7f";
        let mut table = Table::new([controls, controls]);
        table.push([controls.into(), controls.into()]);
        let rendered = [Format::Table, Format::Html, Format::Latex].map(|to| table.render(to));
        for text in rendered.into_iter().chain([table.sections()]) {
            assert!(
                !text.contains(|c: char| c.is_control() && c != '\n'),
                "{text:?}"
            );
        }
    }

    #[test]
    fn cells_are_found_by_row_and_column() -> Result<()> {
        let mut table = Table::new(["pld"]);
        table.push([Cell::Number(3.256, 2)]);
        let table = table.with_first_column("group", "XX-1");
        assert_eq!(table.columns(), ["group", "pld"]);
        assert_eq!(table.cell(0, "group")?.text(), Some("XX-1"));
        assert_eq!(table.cell(0, "pld")?.number(), Some(3.256));
        assert_eq!(table.column("pld")?[0].to_string(), "3.26");
        assert!(matches!(table.cell(1, "pld"), Err(Error::NotFound(_))));
        assert!(matches!(table.cell(0, "low"), Err(Error::NotFound(_))));
        Ok(())
    }
}
