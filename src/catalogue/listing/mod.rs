//! Corrections from a listing that was edited in a spreadsheet.

mod edits;
mod finder;
mod marks;

use std::path::Path;

use foldhash::HashMap;
pub(crate) use marks::marks_of;

use self::edits::{Comparison, Edits, Uncorrected};
use self::finder::Finder;
use self::marks::Marks;
use super::Catalogue;
use super::rows::Id;
use crate::disk::place;
use crate::model::metadata::{Basis, Metadata, Scheme};
use crate::model::text::some_of;
use crate::source::describe::warn_of;
use crate::source::table::{AS_LISTED, MetadataTable, Row};
use crate::{Error, Progress, Result};

/// What a table changes.
#[derive(Default)]
struct Plan {
    edits: HashMap<Id, Edits>,
    told: Vec<String>,
    kept: Vec<String>,
    /// The rows that nobody edited, and whose texts are not here.
    passed_over: Vec<Error>,
}

impl Catalogue {
    /// Corrects the texts by an edited listing, or any table with an `id` or `file` column, and
    /// returns how many changed. Only the cells that were edited count, so the same table can be
    /// edited and applied again and again. If any row is faulty, nothing is changed.
    pub fn correct_from(
        &mut self,
        table: impl AsRef<Path>,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<usize> {
        let table = MetadataTable::load_listing(table.as_ref())?;
        let Plan {
            edits,
            told,
            kept,
            passed_over,
        } = self.plan(&table, scheme)?;
        self.edit(edits.keys().copied().collect(), progress, |id, text| {
            text.correct(&edits[&id].corrections, &edits[&id].reverted);
        })?;
        warn_of(&passed_over, progress);
        if !told.is_empty() {
            progress.note(&some_of(&told));
        }
        if !kept.is_empty() {
            progress.warn(&format!(
                "the listing is out of date, and these stay as the catalogue has them unless you \
                 edit their cells or use `dair set`: {}",
                some_of(&kept)
            ));
        }
        Ok(edits.len())
    }

    fn plan(&self, table: &MetadataTable, scheme: &Scheme) -> Result<Plan> {
        let entries = self.entries()?;
        let uncorrected = self.uncorrected()?;
        let finder = Finder::new(table, &entries);
        let marks = |row| table.cell(row, AS_LISTED).and_then(Marks::parse);
        let table_is_edited = !table.rows.iter().all(|row| {
            let both = marks(row).zip(cells(table, row).ok());
            both.is_some_and(|(marks, cells)| marks.are_those_of(&cells))
        });

        let place = table
            .path
            .as_ref()
            .map(|path| place::of(path, &self.folder));
        let evidence = place
            .as_ref()
            .map_or(&*table.name, |place| place.trim_start_matches("./"));
        let mut plan = Plan::default();
        let mut first_rows: HashMap<Id, usize> = HashMap::default();
        let mut take = |row| -> Result<()> {
            let (cells, marks) = (cells(table, row)?, marks(row));
            let entry = match finder.text_of(row, marks) {
                Err(problem) if marks.is_some_and(|marks| marks.cover(&cells)) => {
                    plan.passed_over
                        .push(Error::input(table.place(row), problem));
                    return Ok(());
                }
                found => found?,
            };
            if let Some(first) = first_rows.insert(entry.id, row.line) {
                let problem = format!("row {first} is also about {}; keep one of them", entry.name);
                return Err(Error::Value(problem));
            }
            let uncorrected = &uncorrected[&entry.id];
            let comparison = Comparison {
                table,
                evidence,
                table_is_edited,
                row,
                marks,
                entry,
                uncorrected,
            };
            let mut edits = comparison.edits(cells, scheme)?;
            plan.kept.append(&mut edits.kept);
            if !edits.told.is_empty() {
                plan.told.append(&mut edits.told);
                plan.edits.insert(entry.id, edits);
            }
            Ok(())
        };
        let mut faults = Vec::new();
        for row in &table.rows {
            if let Err(fault) = take(row) {
                faults.push(Error::input(table.place(row), fault));
            }
        }
        Error::if_any(faults)?;
        Ok(plan)
    }

    fn uncorrected(&self) -> Result<HashMap<Id, Uncorrected>> {
        let rows = self.rows()?;
        let mut all = HashMap::default();
        for file in rows.files.values() {
            let Some(stack) = rows.stack(file, rows.catalogue_view()) else {
                continue;
            };
            for text in file.present_texts() {
                if let Some(reading) = stack.reading(text) {
                    let metadata = stack.uncorrected(text, reading);
                    let reverted = text.reverted.clone();
                    all.insert(text.id, Uncorrected { metadata, reverted });
                }
            }
        }
        Ok(all)
    }
}

/// A row's cells in their standard forms, empty ones too.
fn cells(table: &MetadataTable, row: &Row) -> Result<Metadata> {
    let mut cells = Metadata::default();
    for (field, cell) in table.fields(row) {
        cells.set(field, cell, Basis::Correction, "")?;
    }
    Ok(cells)
}
