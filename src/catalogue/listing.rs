//! Corrections from a listing that was edited in a spreadsheet.

use std::path::Path;

use foldhash::HashMap;

use super::corrections::{SET_COMMAND, as_corrections};
use super::marks::listed_basis;
use super::rows::Id;
use super::{Catalogue, Entry};
use crate::disk::record::LOCK;
use crate::model::metadata::{Basis, Metadata, Scheme, standard_form};
use crate::model::text::{nfc, some_of};
use crate::source::name_index::{NameIndex, Named};
use crate::source::table::{AS_LISTED, DERIVED_PERIOD, MetadataTable, Row};
use crate::{Error, Progress, Result};

/// What one row changes.
#[derive(Default)]
struct Edits {
    corrections: Metadata,
    /// The fields whose cells are back at what the text's sources say.
    reverted: Vec<String>,
    /// For the user: `a.txt: year 1862 → 1700`.
    told: Vec<String>,
    /// The same of cells that differ only because the listing is out of date.
    outdated: Vec<String>,
}

struct Listing<'a> {
    table: &'a MetadataTable,
    entries: &'a [Entry],
    index: NameIndex<'a>,
    scheme: &'a Scheme,
}

impl Catalogue {
    /// Corrects the texts by an edited listing, or any table with an `id` or `file` column, and
    /// returns how many changed. Only the cells that were edited count, so the same table can be edited
    /// and applied again and again. If any row is faulty, nothing is changed.
    pub fn correct_from(
        &mut self,
        table: impl AsRef<Path>,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<usize> {
        let table = MetadataTable::load(table.as_ref(), Path::new(""), &["id", "name"])?;
        let entries = self.entries()?;
        let uncorrected = self.uncorrected()?;
        let named = entries.iter().map(|entry| Named {
            name: &entry.name,
            origin: &entry.origin,
        });
        let listing = Listing {
            table: &table,
            entries: &entries,
            index: NameIndex::new(named),
            scheme,
        };

        let mut edits: HashMap<Id, Edits> = HashMap::default();
        let mut first_rows: HashMap<Id, usize> = HashMap::default();
        let (mut faults, mut told, mut outdated) = (Vec::new(), Vec::new(), Vec::new());
        for row in &table.rows {
            let read = listing.text_of(row).and_then(|entry| {
                if let Some(first) = first_rows.insert(entry.id, row.line) {
                    let problem =
                        format!("row {first} is also about {}; keep one of them", entry.name);
                    return Err(Error::Value(problem));
                }
                Ok((
                    entry.id,
                    listing.edits(row, entry, &uncorrected[&entry.id])?,
                ))
            });
            match read {
                Ok((id, mut own)) => {
                    outdated.append(&mut own.outdated);
                    if !own.told.is_empty() {
                        told.append(&mut own.told);
                        edits.insert(id, own);
                    }
                }
                Err(fault) => faults.push(Error::input(table.place(row), fault)),
            }
        }
        Error::if_any(faults)?;
        self.edit(edits.keys().copied().collect(), progress, |id, text| {
            text.correct(&edits[&id].corrections, &edits[&id].reverted);
        })?;
        if !told.is_empty() {
            progress.note(&some_of(&told));
        }
        if !outdated.is_empty() {
            progress.note(&format!(
                "changed in the catalogue since the listing was made, and kept so: {}",
                some_of(&outdated)
            ));
        }
        Ok(edits.len())
    }

    fn uncorrected(&self) -> Result<HashMap<Id, Metadata>> {
        let rows = self.rows()?;
        let mut all = HashMap::default();
        for file in rows.files.values() {
            let Some(stack) = rows.stack(file, rows.catalogue_view()) else {
                continue;
            };
            for text in file.present_texts() {
                all.extend(
                    stack
                        .reading(text)
                        .map(|reading| (text.id, stack.uncorrected(text, reading))),
                );
            }
        }
        Ok(all)
    }
}

impl<'a> Listing<'a> {
    fn text_of(&self, row: &Row) -> Result<&'a Entry> {
        let by_id = self.table.cell(row, "id").and_then(|id| {
            // A spreadsheet may give a whole number a decimal point.
            let id: Id = id.trim_end_matches(".0").parse().ok()?;
            let at = self
                .entries
                .binary_search_by_key(&id, |entry| entry.id)
                .ok()?;
            Some(&self.entries[at])
        });
        let Some(name) = self
            .table
            .cell(row, "file")
            .or(self.table.cell(row, "name"))
        else {
            let problem = "the row has no id or file of a catalogued text";
            return by_id.ok_or_else(|| Error::NotFound(problem.to_owned()));
        };
        // Where files in different folders have one name, the id may be another catalogue's.
        let namesakes = self.index.named(name).iter().map(|&at| &self.entries[at]);
        if let Some(by_id) = by_id.filter(|entry| entry.name == nfc(name)) {
            let best =
                namesakes.max_by_key(|entry| (self.agreement(row, entry), entry.id == by_id.id));
            return Ok(best.unwrap_or(by_id));
        }
        let mut of_its_length = namesakes.filter(|entry| self.has_length_of(row, entry));
        if let (Some(only), None, None) = (
            of_its_length.next(),
            of_its_length.next(),
            by_id.filter(|entry| self.has_length_of(row, entry)),
        ) {
            return Ok(only);
        }
        // The id may be another catalogue's, or the name may have passed to another text since.
        match (by_id, self.index.find(name).map(|at| &self.entries[at])) {
            (Some(by_id), Ok(by_name))
                if self.agreement(row, by_id) > self.agreement(row, by_name) =>
            {
                Ok(by_id)
            }
            (_, Ok(by_name)) => Ok(by_name),
            (Some(renamed), Err(_)) if self.has_length_of(row, renamed) => Ok(renamed),
            (_, Err(problem)) => Err(Error::NotFound(problem)),
        }
    }

    fn has_length_of(&self, row: &Row, entry: &Entry) -> bool {
        self.table.cell(row, "words") == Some(&entry.words.to_string())
    }

    /// How well a row fits a text. Nobody edits the length, so that counts first. A row without it
    /// is too short to tell.
    fn agreement(&self, row: &Row, entry: &Entry) -> Option<usize> {
        let fields = self
            .table
            .fields(row)
            .filter(|(field, _)| *field != "source");
        let same = fields.filter(|(field, cell)| entry.metadata.get(field).unwrap_or("") == *cell);
        self.has_length_of(row, entry).then(|| same.count())
    }

    fn edits(&self, row: &Row, entry: &Entry, uncorrected: &Metadata) -> Result<Edits> {
        let mut cells = Metadata::default();
        for (field, cell) in self.table.fields(row) {
            cells.set(field, cell, Basis::Correction, "")?;
        }
        if self.period_is_derived(&cells, entry, uncorrected) {
            cells.remove("period");
        }
        let mut edits = Edits::default();
        for (field, cell) in cells.iter() {
            let says = |metadata: &Metadata| {
                let held = metadata.get(field).unwrap_or("");
                held == cell.value
                    || standard_form(field, held).is_ok_and(|held| held == cell.value)
            };
            // A text's `source` is its name for want of better, and then changes with that.
            let is_former_name =
                field == "source" && self.table.cell(row, "file") == Some(&cell.value);
            let is_garbled = entry
                .metadata
                .get(field)
                .is_some_and(|held| lost_letters(held, &cell.value));
            if says(&entry.metadata) || is_former_name || is_garbled {
                continue;
            }
            let shown = |metadata: &Metadata| metadata.get(field).unwrap_or("(none)").to_owned();
            if self.is_outdated(row, field, &cell.value, entry, uncorrected) {
                edits.outdated.push(format!(
                    "{}: {field} {}",
                    entry.name,
                    shown(&entry.metadata)
                ));
                continue;
            }
            if says(uncorrected) {
                edits.reverted.push(field.to_owned());
            } else {
                edits.corrections.put(field, cell.clone());
            }
            edits.told.push(format!(
                "{}: {field} {} → {}",
                entry.name,
                shown(&entry.metadata),
                shown(&cells)
            ));
        }
        edits.corrections = as_corrections(&edits.corrections, self.table.evidence())?;
        Ok(edits)
    }

    /// Of a cell that differs from the text's value: whether it is as it was listed, and the value
    /// has come since.
    fn is_outdated(
        &self,
        row: &Row,
        field: &str,
        cell: &str,
        entry: &Entry,
        uncorrected: &Metadata,
    ) -> bool {
        let (Some(marks), Some(held)) =
            (self.table.cell(row, AS_LISTED), entry.metadata.value(field))
        else {
            return false;
        };
        // A cell that is put back undoes what a listing did.
        if held.basis == Basis::Correction && ![SET_COMMAND, LOCK].contains(&&*held.evidence) {
            return false;
        }
        if cell.is_empty() {
            let values = [&entry.metadata, uncorrected].map(|metadata| metadata.get(field));
            return values
                .into_iter()
                .flatten()
                .all(|value| listed_basis(marks, field, value).is_none());
        }
        // A listing brings its corrections to a catalogue that lacks them.
        listed_basis(marks, field, cell).is_some_and(|listed| listed <= held.basis)
    }

    /// Where a table lacks the column that says so, a period that follows from any date that the
    /// text has had is taken to be derived.
    fn period_is_derived(&self, cells: &Metadata, entry: &Entry, uncorrected: &Metadata) -> bool {
        let follows_from =
            |metadata: &Metadata| self.scheme.period_by_date(metadata) == cells.get("period");
        !self.table.has_column(DERIVED_PERIOD)
            && entry.metadata.get("period").is_none()
            && [cells, &entry.metadata, uncorrected]
                .into_iter()
                .any(follows_from)
    }
}

/// A spreadsheet that saves in an encoding without some letters writes `?` for each.
fn lost_letters(held: &str, cell: &str) -> bool {
    held.chars().count() == cell.chars().count()
        && held
            .chars()
            .zip(cell.chars())
            .all(|(was, is)| was == is || (is == '?' && !was.is_ascii()))
}
