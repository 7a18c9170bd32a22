//! From a file to a table's columns and rows.

use std::path::{Path, PathBuf};

use super::header::{self, Chosen};
use super::{MetadataTable, Row, TableOptions, columns, is_known};
use crate::disk::{self, place};
use crate::model::text::Encoding;
use crate::model::text::garbling::{Cure, Decoding, Garbling};
use crate::resource::{self, Kind};
use crate::source::grid::grids;
use crate::{Error, Result};

/// The largest table: a row of a thousand bytes for each of a hundred thousand texts.
const MAX_BYTES: u64 = 100_000_000;

impl MetadataTable {
    /// Reads a source's table: a built-in one, or one at a path from `base`. Garbled values are an
    /// error, unless the user has named the encoding.
    pub fn load(name: &Path, base: &Path, options: TableOptions) -> Result<Self> {
        let mut table = Self::read(name, base, options)?.parsed()?;
        if let Some(garbling) = table.garbling() {
            let fault = table.garbled(&garbling);
            if garbling.is_grave && table.options.encoding.is_none() {
                return Err(fault);
            }
            table.notes.push(fault.to_string());
        }
        Ok(table)
    }

    /// Reads an edited listing. It may rightly show garbled values that the catalogue holds.
    pub fn load_listing(path: &Path) -> Result<Self> {
        let unparsed = Self::read(path, Path::new(""), TableOptions::default())?;
        let table = unparsed.parsed_by(&["id", "name"])?;
        match table.garbling().filter(|found| found.cure != Cure::Unknown) {
            Some(garbling) => {
                let problem = format!(
                    "garbled characters in {}; save the table as CSV UTF-8, or as a workbook",
                    garbling.evidence()
                );
                Err(Error::input(&table.name, problem))
            }
            None => Ok(table),
        }
    }

    fn read(name: &Path, base: &Path, options: TableOptions) -> Result<Self> {
        let mut built_in = resource::built_in(Kind::Table);
        if let Some((name, text)) = built_in.find(|(built_in, _)| name == Path::new(built_in)) {
            return Ok(Self::unparsed(name.to_owned(), None, text.into(), options));
        }
        let path = base.join(name);
        let bytes = disk::read(&path, MAX_BYTES)?;
        let (name, path) = (path.display().to_string(), place::real_path(&path)?);
        Ok(Self::unparsed(name, Some(path), bytes, options))
    }

    pub fn parse(name: &str, bytes: Vec<u8>) -> Result<Self> {
        Self::unparsed(name.to_owned(), None, bytes, TableOptions::default()).parsed()
    }

    /// A table as a catalogue keeps it, with no columns or rows until it is `parsed`.
    pub fn unparsed(
        name: String,
        path: Option<PathBuf>,
        bytes: Vec<u8>,
        options: TableOptions,
    ) -> Self {
        Self {
            name,
            path,
            bytes,
            options,
            ..Self::default()
        }
    }

    pub fn parsed(&self) -> Result<Self> {
        self.parsed_by(&[])
    }

    /// The header has a `file` column or one of `other_keys`. Anything above it, and empty rows,
    /// are passed over.
    fn parsed_by(&self, other_keys: &[&str]) -> Result<Self> {
        let grids = grids(&self.name, &self.bytes, self.options.checked_encoding()?)?;
        let Chosen {
            header,
            grid,
            other_sheets,
        } = header::choose(&self.name, grids.all, &self.options, other_keys)?;
        let mut rows = grid.rows;
        let width = header.cells.len();
        let is_too_wide = |row: &&Row| row.cells.iter().skip(width).any(|cell| !cell.is_empty());
        if let Some(row) = rows
            .iter()
            .find(is_too_wide)
            .filter(|_| grid.sheet.is_none())
        {
            return Err(Error::input(
                self.place(row),
                "the row has more cells than the header; put quotation marks around a value \
                 that holds the separator",
            ));
        }
        for row in &mut rows {
            row.cells.resize(width, String::new());
        }
        rows.retain(|row| row.cells != header.cells);
        let columns = columns::fields(&header, &self.options.columns, &mut rows)
            .map_err(|problem| Error::input(self.place(&header), problem))?;
        let says = |(column, cell): (&String, &String)| !column.is_empty() && is_known(cell);
        rows.retain(|row| columns.iter().zip(&row.cells).any(says));

        let mut notes = Vec::new();
        if let Some(sheet) = grid.sheet.filter(|_| !other_sheets.is_empty()) {
            notes.push(format!(
                "{}: the sheet `{sheet}` is read, and not {}; --sheet names another",
                self.name,
                other_sheets.join(", ")
            ));
        }
        Ok(Self {
            name: self.name.clone(),
            path: self.path.clone(),
            bytes: self.bytes.clone(),
            options: self.options.clone(),
            encoding: grids.encoding,
            headers: header.cells,
            columns,
            rows,
            notes,
        })
    }

    /// The table as its file is now.
    pub fn reload(&self) -> Result<Self> {
        self.reload_with(self.options.clone())
    }

    fn reload_with(&self, options: TableOptions) -> Result<Self> {
        let path = self.path.as_deref().unwrap_or(Path::new(&self.name));
        Ok(Self {
            name: self.name.clone(),
            ..Self::load(path, Path::new(""), options)?
        })
    }

    /// The table with what was said of it `earlier`, if that changes how it is read.
    pub fn with_options_of(&self, earlier: &Self) -> Result<Option<Self>> {
        let options = self.options.over(&earlier.options);
        let is_same_file = self.path.is_some() && self.path == earlier.path;
        let changes = is_same_file && options != self.options;
        changes.then(|| self.reload_with(options)).transpose()
    }

    /// What is garbled in the columns that are used.
    fn garbling(&self) -> Option<Garbling> {
        let mut text = String::new();
        for row in &self.rows {
            for (_, cell) in (self.columns.iter().zip(&row.cells)).filter(|(c, _)| !c.is_empty()) {
                text.extend([cell, " "]);
            }
        }
        let is_given = self.options.encoding.is_some();
        let decoding = match self.encoding {
            Some(encoding) => Decoding::new(&self.bytes, encoding, is_given),
            None => Decoding::new(&[], Encoding::utf8(), is_given),
        };
        let mut garbling = decoding.garbling(&text)?;
        // A single misread name makes two authors of one.
        garbling.is_grave |= garbling.cure != Cure::Unknown;
        Some(garbling)
    }

    fn garbled(&self, garbling: &Garbling) -> Error {
        let options = |name: &str| {
            format!("--metadata-encoding {name} (in a study, metadata_encoding = \"{name}\")")
        };
        let problem = format!("garbled characters in {}", garbling.describe(options));
        Error::input(&self.name, problem)
    }
}
