//! A listing's last column has a mark for each filled cell of its row. By them a cell that the
//! user edited is told from one whose value has changed in the catalogue since it was listed.

use crate::model::metadata::{Basis, Metadata};
use crate::model::text::shingles::{hash_bytes, mix};

/// These spell no word, number, date or period, so neither a search nor a spreadsheet changes them.
const LETTERS: &[u8; 16] = b"BDFGHJKNPQRSTWYZ";

/// With 24 bits, about one edit in half a million is taken for a value that was listed.
const LETTERS_PER_MARK: usize = 6;

type Mark = [u8; LETTERS_PER_MARK];

fn mark(field: &str, value: &str, basis: Basis) -> Mark {
    let mut hash = 0;
    for part in [field, value, basis.name()] {
        hash = mix(hash ^ hash_bytes(part.as_bytes()));
    }
    std::array::from_fn(|at| LETTERS[(hash >> (4 * at)) as usize % LETTERS.len()])
}

pub(crate) fn marks_of(metadata: &Metadata) -> String {
    let filled = metadata.iter().filter(|(_, held)| !held.value.is_empty());
    let letters = filled.flat_map(|(field, held)| mark(field, &held.value, held.basis));
    letters.map(char::from).collect()
}

/// The basis that a field had, if it was listed with this value.
pub(super) fn listed_basis(marks: &str, field: &str, value: &str) -> Option<Basis> {
    let (marks, _) = marks.as_bytes().as_chunks::<LETTERS_PER_MARK>();
    [
        Basis::Inferred,
        Basis::Source,
        Basis::User,
        Basis::Correction,
    ]
    .into_iter()
    .find(|&basis| marks.contains(&mark(field, value, basis)))
}
