//! Metadata that a file states as names and values: attributes, comments, keys or front matter.

use foldhash::HashMap;

use crate::model::metadata::{Basis, FIELDS, Metadata, field_name};

/// Names that dair keeps for itself, or that would tell it how to treat a text. A corpus's own
/// periods are not those of the user's scheme.
const NOT_TAKEN: [&str; 12] = [
    "id", "name", "origin", "words", "file", "period", "use", "foreign", "formulas", "read_as",
    "encoding", "download",
];

/// Set by judgement: a longer value is a summary or a translation, by which nobody chooses texts.
const MAX_OWN_VALUE_BYTES: usize = 200;

/// Set by judgement, past the richest headers, so that endless names cost neither time nor columns.
pub(super) const MAX_FIELDS: usize = 100;

/// Takes in what the texts of one file state. They repeat their names and often their values, so
/// the standard forms are remembered.
pub(super) struct Stated {
    /// What the file's format calls a name, such as "the attribute".
    kind: &'static str,
    fields: HashMap<String, Field>,
}

struct Field {
    name: String,
    basis: Basis,
    last_written: String,
    /// The standard form of that, if it has one.
    last: Metadata,
}

impl Stated {
    pub fn new(kind: &'static str) -> Self {
        Self {
            kind,
            fields: HashMap::default(),
        }
    }

    /// Offers a value of one of dair's fields or of the corpus's own.
    pub fn offer(&mut self, key: &str, written: &str, metadata: &mut Metadata) {
        if !self.fields.contains_key(key) && self.fields.len() < MAX_FIELDS {
            self.fields.insert(key.to_owned(), Field::called(key));
        }
        let Some(field) = self.fields.get_mut(key) else {
            return;
        };
        let name = field.name.as_str();
        let is_too_long = written.len() > MAX_OWN_VALUE_BYTES && !FIELDS.contains(&name);
        let is_settled = (metadata.value(name)).is_some_and(|held| held.basis >= field.basis);
        if name.is_empty() || is_too_long || is_settled {
            return;
        }
        if field.last_written != written {
            written.clone_into(&mut field.last_written);
            field.last.remove(name);
            let value = match name {
                "year" => year_of_day(written),
                _ => written,
            };
            let evidence = [self.kind, key].join(" ");
            field.last.offer(name, value, field.basis, evidence);
        }
        metadata.merge(&field.last);
    }
}

impl Field {
    /// Its name is empty if it is not taken.
    fn called(key: &str) -> Self {
        let (name, basis) = match field_name(key) {
            // It may be the day on which the file was made.
            name if ["date", "date_created", "date_written"].contains(&name.as_str()) => {
                ("year".to_owned(), Basis::Inferred)
            }
            name if NOT_TAKEN.contains(&name.as_str()) => (String::new(), Basis::Source),
            name => (name, Basis::Source),
        };
        Self {
            name,
            basis,
            last_written: String::new(),
            last: Metadata::default(),
        }
    }
}

/// Whether a name means one of dair's own fields.
pub(super) fn is_known(key: &str) -> bool {
    FIELDS.contains(&Field::called(key).name.as_str())
}

/// `1850` of `1850-03-21`. Any other date is left whole.
fn year_of_day(written: &str) -> &str {
    match written.as_bytes() {
        [_, _, _, _, b'-', _, _, b'-', _, _, ..] => &written[..4],
        _ => written,
    }
}
