//! What is known about a text, and how it is known.

pub(crate) mod author;
pub(crate) mod genre;
pub(crate) mod language;
mod periods;
mod years;

use std::collections::BTreeMap;

pub(crate) use periods::unnumbered;
pub use periods::{Period, Scheme};
pub use years::Years;

use crate::error::refuse;
use crate::model::text::{collapse, fold, nfc};
use crate::{Error, Result};

/// The fields that dair itself gives a meaning to, in the order in which they are shown.
pub const FIELDS: [&str; 14] = [
    "title",
    "author",
    "language",
    "year",
    "edition_year",
    "period",
    "genre",
    "form",
    "spelling",
    "work",
    "use",
    "foreign",
    "licence",
    "source",
];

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
    pub(crate) const ALL: [Self; 4] = [Self::Inferred, Self::Source, Self::User, Self::Correction];

    /// The name by which it is shown and stored.
    pub fn name(self) -> &'static str {
        ["inferred", "source", "user", "correction"][self as usize]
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
pub struct Metadata(BTreeMap<String, Value>);

impl Metadata {
    /// A field's value, if it is known.
    pub fn get(&self, field: &str) -> Option<&str> {
        self.0
            .get(field)
            .map(|value| value.value.as_str())
            .filter(|value| !value.is_empty())
    }

    /// A field's value as a year or range of years.
    pub fn years(&self, field: &str) -> Option<Years> {
        Years::parse(self.get(field)?)
    }

    /// Every field with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(field, value)| (field.as_str(), value))
    }

    /// Stores a value that is in standard form, unless a more trusted one is there.
    pub(crate) fn put(&mut self, field: &str, value: Value) {
        if self
            .0
            .get(field)
            .is_none_or(|held| held.basis <= value.basis)
        {
            self.0.insert(field.to_owned(), value);
        }
    }

    pub(crate) fn remove(&mut self, field: &str) {
        self.0.remove(field);
    }

    /// Takes in the values of `other`, which win among equally trusted ones.
    pub fn merge(&mut self, other: &Self) {
        other
            .iter()
            .for_each(|(field, value)| self.put(field, value.clone()));
    }

    /// Sets a value that a user gave. One that makes no sense for its field is an error.
    pub fn set(&mut self, field: &str, written: &str, basis: Basis, evidence: &str) -> Result<()> {
        let field = field_name(field);
        if field.is_empty() || ["id", "name", "origin", "words"].contains(&field.as_str()) {
            refuse!(
                Value,
                "`{field}` cannot be set; choose another name for the field"
            );
        }
        if is_date_field(&field) {
            years::check_not_a_spreadsheet_date(written)?;
        }
        let value = standard_form(&field, written)?;
        self.put(
            &field,
            Value {
                value,
                basis,
                evidence: evidence.to_owned(),
            },
        );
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
        if self.0.get(field).is_none_or(|held| held.basis < basis)
            && let Ok(value) = standard_form(field, written)
            && !value.is_empty()
        {
            self.put(
                field,
                Value {
                    value,
                    basis,
                    evidence: evidence.into(),
                },
            );
        }
    }
}

fn is_date_field(field: &str) -> bool {
    field == "year" || field.ends_with("_year")
}

/// A field's name in standard form: `Edition Year` is `edition_year`.
pub fn field_name(written: &str) -> String {
    let lower = nfc(written).to_lowercase();
    let name = lower
        .split([' ', '-', '_', '\t', '\n', '\r', '\u{a0}'])
        .filter(|word| !word.is_empty());
    let name = name.collect::<Vec<_>>().join("_");
    match fold(&name).as_str() {
        "license" => "licence",
        "lang" | "lingua" | "idioma" | "lengua" | "langue" | "sprache" | "teanga" => "language",
        "autor" | "autore" | "auteur" | "udar" => "author",
        "titulo" | "titolo" | "titre" | "titel" | "teideal" => "title",
        "ano" | "anno" | "annee" | "jahr" | "bliain" => "year",
        "genero" | "genere" | "gattung" => "genre",
        "periodo" | "periode" => "period",
        _ => return name,
    }
    .to_owned()
}

/// A value in the form in which it is stored and compared. Unknown is the empty string.
pub(crate) fn standard_form(field: &str, written: &str) -> Result<String> {
    let written = collapse(&nfc(written));
    let key = fold(&written).replace([' ', '-', '_'], "");
    let unknown = [
        "", "?", "unknown", "n/a", "#n/a", "na", "n.d.", "s.d.", "s/d", "undated", "–", "—",
    ];
    let controlled = is_date_field(field)
        || ["author", "language", "genre", "form", "spelling", "period"].contains(&field);
    if written.is_empty() || (controlled && unknown.contains(&key.as_str())) {
        return Ok(String::new());
    }
    let (value, expected) = match field {
        _ if is_date_field(field) => (
            Years::parse(&written).map(|years| years.to_string()),
            "a year (1850), a range (1190-1210) or a century (s. XV)",
        ),
        "language" => return Ok(language::code(&written)),
        "author" => return Ok(author::name(&written)),
        "genre" => (
            genre::of_label(&written).map(|kind| kind.genre.to_owned()),
            "fiction or nonfiction",
        ),
        "form" if key == "prose" || key == "prosa" => return Ok("prose".to_owned()),
        "form" => (
            genre::of_label(&written)
                .and_then(|kind| kind.form)
                .map(str::to_owned),
            "prose, verse or drama",
        ),
        "spelling" => {
            let spelling = match key.as_str() {
                "original" | "old" | "kept" | "diplomatic" => Some("original"),
                _ if key.starts_with("modern")
                    || key.starts_with("normali")
                    || key.starts_with("regulari") =>
                {
                    Some("modernised")
                }
                _ => None,
            };
            (
                spelling.map(str::to_owned),
                "original, modernised or unknown",
            )
        }
        "use" => {
            let choice = match key.as_str() {
                "yes" | "y" | "true" | "1" => Some("yes"),
                "no" | "n" | "false" | "0" => Some("no"),
                _ => None,
            };
            (choice.map(str::to_owned), "yes or no")
        }
        "foreign" => (
            ["keep", "drop"].contains(&key.as_str()).then_some(key),
            "keep or drop",
        ),
        _ => return Ok(written),
    };
    value.ok_or_else(|| {
        Error::Value(format!(
            "`{written}` is not a value of {field}; write {expected}"
        ))
    })
}

/// A test on a field, as in `--where language=pt`, `genre!=fiction` or `year=1800-1850`.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Filter {
    field: String,
    /// Any one of them will do.
    values: Vec<String>,
    negated: bool,
}

impl From<Filter> for String {
    fn from(filter: Filter) -> Self {
        format!(
            "{}{}={}",
            filter.field,
            if filter.negated { "!" } else { "" },
            filter.values.join("|")
        )
    }
}

impl TryFrom<String> for Filter {
    type Error = Error;

    fn try_from(written: String) -> Result<Self> {
        written.parse()
    }
}

impl std::str::FromStr for Filter {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let Some((field, values)) = written.split_once('=') else {
            refuse!(
                Value,
                "`{written}` is not a filter; write FIELD=VALUE or FIELD!=VALUE"
            );
        };
        let negated = field.ends_with('!');
        let field = field_name(field.trim_end_matches('!'));
        let listed = ["language", "period", "genre", "form", "id"].contains(&field.as_str());
        let values = values.split(|c| c == '|' || (listed && c == ','));
        let values = values
            .map(|value| standard_form(&field, value))
            .collect::<Result<_>>()?;
        Ok(Self {
            field,
            values,
            negated,
        })
    }
}

impl Filter {
    /// The field that is tested.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// Whether a text with this value of the field passes.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        let matches = |wanted: &String| match value {
            None => wanted.is_empty(),
            Some(value) if is_date_field(&self.field) => Years::parse(wanted)
                .zip(Years::parse(value))
                .is_some_and(|(wanted, years)| wanted.contains(years)),
            Some(value) => match self.field.as_str() {
                "author" => author::identities(&[Some(wanted), Some(value)]) == [Some(0), Some(0)],
                "language" => value == wanted || language::modern(value) == wanted,
                "period" if fold(unnumbered(value)) == fold(wanted) => true,
                _ => fold(value) == fold(wanted),
            },
        };
        self.values.iter().any(matches) != self.negated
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
            ("spelling", "Modernized", "modernised"),
            ("Edition Year", "MDCCCXLIII", "1843"),
        ] {
            let mut metadata = Metadata::default();
            metadata.set(field, written, Basis::User, "").unwrap();
            assert_eq!(metadata.get(&field_name(field)), Some(stored));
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

    #[test]
    fn filters_compare_meanings() {
        let accepts = |filter: &str, value| filter.parse::<Filter>().unwrap().accepts(value);
        assert!(accepts("Language=Portuguese,es", Some("pt")));
        assert!(
            accepts("year=1800-1850", Some("1843"))
                && !accepts("year=1800-1850", Some("1840-1860"))
        );
        assert!(accepts("author=Eça de Queirós", Some("Queiroz, Eça de")));
        assert!(accepts("genre=", None) && accepts("genre!=fiction", None));
    }
}
