//! A listing's last column has a mark for the row's text, and one for each of its values. By them a
//! cell that the user edited is told from one whose value has changed in the catalogue since.

use crate::catalogue::Entry;
use crate::model::metadata::{Basis, Metadata};
use crate::model::text::shingles::{hash_bytes, mix};

/// These spell no word, number, date or period, so neither a search nor a spreadsheet changes them.
const LETTERS: &[u8; 16] = b"BDFGHJKNPQRSTWYZ";

/// With 24 bits, about one edit in half a million is taken for a value that was listed.
const LETTERS_PER_MARK: usize = 6;

pub(super) type Mark = [u8; LETTERS_PER_MARK];

fn mark(parts: &[&str]) -> Mark {
    let mut hash = 0;
    for part in parts {
        hash = mix(hash ^ hash_bytes(part.as_bytes()));
    }
    std::array::from_fn(|at| LETTERS[(hash >> (4 * at)) as usize % LETTERS.len()])
}

pub(super) fn text_mark(entry: &Entry) -> Mark {
    mark(&[&entry.hash])
}

/// The cell that a listing has for this text.
pub(crate) fn marks_of(entry: &Entry) -> String {
    let mut marks = vec![text_mark(entry)];
    for (field, held) in entry.metadata.iter() {
        if !held.value.is_empty() || held.basis == Basis::Correction {
            marks.push(mark(&[field, &held.value, held.basis.name()]));
        }
    }
    marks.into_iter().flatten().map(char::from).collect()
}

/// What a row held when it was listed.
#[derive(Clone, Copy)]
pub(super) struct Marks<'a> {
    pub text: &'a Mark,
    cells: &'a [Mark],
}

impl<'a> Marks<'a> {
    /// None if the cell was not written by dair.
    pub fn parse(cell: &'a str) -> Option<Self> {
        let ([text, cells @ ..], []) = cell.as_bytes().as_chunks() else {
            return None;
        };
        let is_ours = cell.bytes().all(|letter| LETTERS.contains(&letter));
        is_ours.then_some(Self { text, cells })
    }

    /// The basis that a field had, if it was listed with this value.
    pub fn basis(self, field: &str, value: &str) -> Option<Basis> {
        [
            Basis::Inferred,
            Basis::Source,
            Basis::User,
            Basis::Correction,
        ]
        .into_iter()
        .find(|basis| self.cells.contains(&mark(&[field, value, basis.name()])))
    }

    /// Whether every filled cell was listed so.
    pub fn cover(self, cells: &Metadata) -> bool {
        let mut cells = cells.fields();
        cells.all(|(field, cell)| cell.is_empty() || self.basis(field, cell).is_some())
    }

    /// Whether no cell was written, emptied or removed.
    pub fn are_those_of(self, cells: &Metadata) -> bool {
        let marked = cells
            .fields()
            .filter_map(|(field, cell)| self.basis(field, cell));
        self.cover(cells) && marked.count() == self.cells.len()
    }
}
