//! What a listing's row changes in its text.

use std::collections::BTreeSet;

use super::marks::Marks;
use crate::Result;
use crate::catalogue::Entry;
use crate::catalogue::copies::ORIGINAL;
use crate::catalogue::corrections::{SET_COMMAND, as_corrections};
use crate::disk::record::LOCK;
use crate::model::metadata::{Basis, Metadata, Scheme, standard_form};
use crate::source::table::{DERIVED_PERIOD, MetadataTable, Row};

#[derive(Default)]
pub(super) struct Edits {
    pub corrections: Metadata,
    /// The fields whose cells are back at what the text's sources say.
    pub reverted: Vec<String>,
    /// For the user: `a.txt: year 1862 → 1700`.
    pub told: Vec<String>,
    /// The values that differ from their cells only because the listing is out of date.
    pub kept: Vec<String>,
}

/// What lies beneath a text's corrections.
pub(super) struct Uncorrected {
    pub metadata: Metadata,
    /// The fields that `dair set` reverted.
    pub reverted: BTreeSet<String>,
}

/// A row, beside the text that it is about.
pub(super) struct Comparison<'a> {
    pub table: &'a MetadataTable,
    /// The table's path from the catalogue's folder.
    pub evidence: &'a str,
    /// Whether the user has edited any of the table's cells.
    pub table_is_edited: bool,
    pub row: &'a Row,
    pub marks: Option<Marks<'a>>,
    pub entry: &'a Entry,
    pub uncorrected: &'a Uncorrected,
}

impl Comparison<'_> {
    pub fn edits(&self, mut cells: Metadata, scheme: &Scheme) -> Result<Edits> {
        let entry = self.entry;
        if self.period_is_derived(&cells, scheme) {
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
                field == "source" && self.table.cell(self.row, "file") == Some(&cell.value);
            let is_garbled = entry.metadata.get(field).is_some_and(|held| {
                lost_letters(held, &cell.value) || lost_zeros(held, &cell.value)
            });
            if says(&entry.metadata) || is_former_name || is_garbled {
                continue;
            }

            let shown = |metadata: &Metadata| metadata.get(field).unwrap_or("(none)").to_owned();
            let held = format!("{}: {field} {}", entry.name, shown(&entry.metadata));
            if self.is_outdated(field, &cell.value) {
                edits.kept.push(held);
                continue;
            }
            if says(&self.uncorrected.metadata) {
                edits.reverted.push(field.to_owned());
            } else {
                edits.corrections.put(field, cell.clone());
            }
            edits.told.push(format!("{held} → {}", shown(&cells)));
        }
        edits.corrections = as_corrections(&edits.corrections, self.evidence)?;
        Ok(edits)
    }

    /// Of a cell that differs from the text's value: whether it is as it was listed, and the value
    /// has come since.
    fn is_outdated(&self, field: &str, cell: &str) -> bool {
        let Some(marks) = self.marks else {
            return false;
        };
        let held = self.entry.metadata.value(field);
        let correction = held.filter(|held| held.basis == Basis::Correction);
        if correction.is_some_and(|correction| self.may_undo(&correction.evidence)) {
            return false;
        }
        let Uncorrected { metadata, reverted } = self.uncorrected;
        if cell.is_empty() && marks.basis(field, cell).is_none() {
            let mut values = [self.entry.metadata.get(field), metadata.get(field)]
                .into_iter()
                .flatten();
            return values.all(|value| marks.basis(field, value).is_none());
        }
        // A listing brings what the user said to a catalogue that never had it.
        match marks.basis(field, cell) {
            None => false,
            Some(_) if correction.is_some() => true,
            Some(Basis::Correction) => reverted.contains(field),
            Some(Basis::User) => metadata.iter().any(|(_, value)| value.basis == Basis::User),
            Some(Basis::Source | Basis::Inferred) => true,
        }
    }

    /// A cell that is put back undoes what its own table did. A listing with no edits at all can
    /// only be meant to undo those of its copies.
    fn may_undo(&self, evidence: &str) -> bool {
        evidence == self.evidence
            || (!self.table_is_edited && ![SET_COMMAND, LOCK, ORIGINAL].contains(&evidence))
    }

    /// Where a table lacks the column that says so, a period that follows from any date that the
    /// text has had is taken to be derived.
    fn period_is_derived(&self, cells: &Metadata, scheme: &Scheme) -> bool {
        let follows_from =
            |metadata: &Metadata| scheme.period_by_date(metadata) == cells.get("period");
        !self.table.has_column(DERIVED_PERIOD)
            && self.entry.metadata.get("period").is_none()
            && [cells, &self.entry.metadata, &self.uncorrected.metadata]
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

/// A spreadsheet takes `007` and `1.10` for numbers, and writes `7` and `1.1`.
fn lost_zeros(held: &str, cell: &str) -> bool {
    let number = |written: &str| written.parse::<f64>().ok();
    cell.len() < held.len() && number(cell).is_some() && number(cell) == number(held)
}
