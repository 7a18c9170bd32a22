//! What is known about a text, and how it is known.

pub(crate) mod author;
mod fields;
mod filter;
pub(crate) mod genre;
pub(crate) mod language;
mod periods;
pub(crate) mod word_lists;
mod years;

use litemap::LiteMap;

pub use fields::{FIELDS, field_name};
pub(crate) use fields::{file_headers, is_date, standard_form};
pub use filter::Filter;
pub(crate) use periods::unnumbered;
pub use periods::{DateAt, Period, Scheme};
pub(crate) use years::Date;
pub use years::Years;

use crate::Result;
use crate::error::refuse;

/// What every text has apart from its metadata. No field may take these names.
const RESERVED_NAMES: [&str; 4] = ["id", "name", "origin", "words"];

/// Where a value came from. A later kind beats an earlier one.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Worked out by dair.
    Inferred,
    /// Stated by the file or its source.
    Source,
    /// Given with the text, in a table, a study or `--set`.
    User,
    /// Set afterwards with `dair set`.
    Correction,
}

impl Basis {
    /// The name by which it is shown and stored.
    pub fn name(self) -> &'static str {
        match self {
            Self::Inferred => "inferred",
            Self::Source => "source",
            Self::User => "user",
            Self::Correction => "correction",
        }
    }
}

/// A field's value. An empty one says that the field is unknown, whatever weaker evidence claims.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Value {
    /// The value in its standard form.
    pub value: String,
    /// How far it is trusted.
    pub basis: Basis,
    /// Where it was found.
    pub evidence: String,
}

/// The best value known for each field.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Metadata(
    // A sorted list takes a third of a tree's memory, and every text has several.
    LiteMap<String, Value>,
);

impl Metadata {
    /// A field's value, if it is known.
    pub fn get(&self, field: &str) -> Option<&str> {
        self.0
            .get(field)
            .map(|value| value.value.as_str())
            .filter(|value| !value.is_empty())
    }

    /// A field's value as a year or range of years.
    pub(crate) fn years(&self, field: &str) -> Option<Years> {
        Years::parse(self.get(field)?)
    }

    /// Every field with its value.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(field, value)| (field.as_str(), value))
    }

    /// Stores a value that is in standard form, unless a more trusted one is there.
    pub(crate) fn put(&mut self, field: &str, value: Value) {
        let held = self.0.get(field);
        if held.is_none_or(|held| held.basis <= value.basis) {
            self.0.insert(field.to_owned(), value);
        }
    }

    /// Sets a field, in its standard form: `c. 1460` becomes `1460`, and `Portuguese` `pt`. A value
    /// that makes no sense for its field is an error, and an empty one means unknown.
    pub fn insert(&mut self, field: &str, value: &str) -> Result<()> {
        self.remove(&field_name(field));
        self.set(field, value, Basis::User, "the user")
    }

    /// Every field with its value, in the order of their names. An empty one is declared unknown.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter()
            .map(|(field, value)| (field, value.value.as_str()))
    }

    /// A field's value with its basis and evidence, even if it is declared unknown.
    pub(crate) fn value(&self, field: &str) -> Option<&Value> {
        self.0.get(field)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&str, &Value) -> bool) {
        self.0.retain(|field, value| keep(field, value));
    }

    pub(crate) fn remove(&mut self, field: &str) {
        self.0.remove(field);
    }

    /// Takes in the values of `other`, which win among equally trusted ones.
    pub(crate) fn merge(&mut self, other: &Self) {
        for (field, value) in other.iter() {
            self.put(field, value.clone());
        }
    }

    /// Sets a value that a user gave. One that makes no sense for its field is an error.
    pub(crate) fn set(
        &mut self,
        field: &str,
        written: &str,
        basis: Basis,
        evidence: &str,
    ) -> Result<()> {
        let field = field_name(field);
        if field.is_empty() || RESERVED_NAMES.contains(&field.as_str()) {
            refuse!(
                Value,
                "`{field}` cannot be set; choose another name for the field"
            );
        }
        if fields::is_date(&field) {
            years::check_not_a_spreadsheet_date(written)?;
        }
        let value = Value {
            value: standard_form(&field, written)?,
            basis,
            evidence: evidence.to_owned(),
        };
        self.put(&field, value);
        Ok(())
    }

    /// Keeps a value found in a source if it makes sense and nothing as good was found before.
    pub(crate) fn offer(
        &mut self,
        field: &str,
        written: &str,
        basis: Basis,
        evidence: impl Into<String>,
    ) {
        // A source may call a work anonymous in one place, and name its author in another.
        let gives_way = |held: &Value| field == "author" && held.value == author::ANONYMOUS;
        if (self.0.get(field)).is_some_and(|held| held.basis >= basis && !gives_way(held)) {
            return;
        }
        if let Some(value) = fields::found_form(field, written)
            && !value.is_empty()
        {
            let value = Value {
                value,
                basis,
                evidence: evidence.into(),
            };
            self.put(field, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_stored_in_one_form() {
        for (field, written, stored) in [
            ("Genre", "Non-Fiction", "nonfiction"),
            ("Género", "Novela", "fiction"),
            ("LANGUAGE", "Portuguese", "pt"),
            ("language", "por", "pt"),
            ("language", "pt-PT", "pt"),
            ("language", "Español", "es"),
            ("language", "ger", "de"),
            ("language", "Middle English", "enm"),
            ("language", "Old Leonese", "old leonese"),
            ("language", "Old_Leonese", "old leonese"),
            ("language", "Old_Irish", "sga"),
            ("language", "old-french", "fro"),
            ("language", "French, Old (842-ca.1400)", "fro"),
            ("language", "Greek (Ancient)", "grc"),
            ("language", "Portuguese (Brazil)", "pt"),
            ("language", "san-Latn", "sa"),
            ("language", "Medieval Latin", "la"),
            ("language", "Old Church Slavonic", "cu"),
            ("year", "before 1500", "until 1500"),
            ("spelling", "Modernized", "modernised"),
            ("Edition Year", "MDCCCXLIII", "1843"),
        ] {
            let mut metadata = Metadata::default();
            metadata.set(field, written, Basis::User, "").unwrap();
            assert_eq!(metadata.get(&field_name(field)), Some(stored));
        }
    }

    #[test]
    fn a_value_that_is_understood_only_in_part_is_refused() {
        for (field, written) in [
            ("language", "pt, la"),
            ("language", "English and Latin"),
            ("year", "1850, reprinted 1870"),
        ] {
            assert!(
                Metadata::default().insert(field, written).is_err(),
                "{written}"
            );
        }
    }

    #[test]
    fn a_user_beats_a_source_which_beats_an_inference() {
        let mut metadata = Metadata::default();
        metadata.offer("year", "1700", Basis::Inferred, "");
        metadata.offer("year", "1710", Basis::Source, "");
        metadata.offer("year", "1720", Basis::Source, "");
        assert_eq!(metadata.get("year"), Some("1710"));
        metadata.set("year", "unknown", Basis::User, "").unwrap();
        metadata.offer("year", "1730", Basis::Source, "");
        assert_eq!(metadata.get("year"), None);
    }
}
