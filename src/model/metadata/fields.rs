//! The names of fields, and the standard form of their values.

use super::{Date, author, genre, language, word_lists};
use crate::Result;
use crate::error::refuse;
use crate::model::text::{collapse, fold, nfc};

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

/// Beside dates, the fields in which `n/a` means unknown. A title may really be "Unknown".
const MAY_BE_UNKNOWN: [&str; 7] = [
    "author",
    "translator",
    "language",
    "genre",
    "form",
    "spelling",
    "period",
];

pub(crate) fn is_date(field: &str) -> bool {
    field == "year" || field.ends_with("_year")
}

/// The headers that can say which text a table's row is about, best first.
pub(crate) fn file_headers() -> impl Iterator<Item = &'static str> + Clone {
    word_lists::list("table.file_column")
        .iter()
        .map(String::as_str)
}

/// A field's name in standard form: `Edition Year` is `edition_year`, and `Autor` is `author`.
pub fn field_name(written: &str) -> String {
    let lower = nfc(written).to_lowercase();
    let words: Vec<&str> = lower
        .split([' ', '-', '_', '\t', '\n', '\r', '\u{a0}'])
        .filter(|word| !word.is_empty())
        .collect();
    let name = words.join("_");
    match word_lists::meaning("field", &fold(&name)) {
        Some(translated) => translated.to_owned(),
        None => name,
    }
}

/// A value in the form in which it is stored and compared. Unknown is the empty string.
pub(crate) fn standard_form(field: &str, written: &str) -> Result<String> {
    let written = collapse(&nfc(written));
    let key = fold(&written).replace([' ', '-', '_'], "");
    let says_unknown = (is_date(field) || MAY_BE_UNKNOWN.contains(&field))
        && (key.is_empty() || word_lists::contains("value.unknown", &key));
    // As R and Excel write a missing value. In a field of the user's own it may mean something.
    let is_missing = FIELDS.contains(&field) && ["NA", "#N/A"].contains(&written.as_str());
    if written.is_empty() || says_unknown || is_missing {
        return Ok(String::new());
    }
    let checked = |value: Option<&str>, expected: &str| match value {
        Some(value) => Ok(value.to_owned()),
        None => refuse!(
            Value,
            "`{written}` is not a value of {field}; write {expected}"
        ),
    };
    match field {
        _ if is_date(field) => {
            let years = Date::parse(&written).map(|years| years.to_string());
            checked(
                years.as_deref(),
                "a year (1850), a range (1190-1210, before 1500) or a century (s. XV), and no more",
            )
        }
        "language" => {
            let code = language::code(&written);
            let is_one = !language::names_several(&written);
            checked(
                is_one.then_some(&code),
                "the one language that most of the text is in",
            )
        }
        "author" => Ok(author::name(&written)),
        "genre" => {
            let genre = genre::of_label(&written).map(|kind| kind.genre);
            checked(genre, "fiction or nonfiction")
        }
        "form" => checked(form(&written, &key), "prose, verse or drama"),
        "spelling" => checked(spelling(&key), "original, modernised or unknown"),
        "use" => checked(yes_or_no(&key), "yes or no"),
        "foreign" | "formulas" => {
            let choice = ["keep", "drop"].into_iter().find(|choice| *choice == key);
            checked(choice, "keep or drop")
        }
        _ => Ok(written),
    }
}

/// As [`standard_form`], for what a source says: it may be an imprint, or a list of languages.
pub(super) fn found_form(field: &str, written: &str) -> Option<String> {
    match standard_form(field, written) {
        Ok(value) => Some(value),
        Err(_) if is_date(field) => Some(Date::find(written)?.to_string()),
        Err(_) if field == "language" => Some(language::code(written)),
        Err(_) => None,
    }
}

fn form(written: &str, key: &str) -> Option<&'static str> {
    if word_lists::contains("value.prose", key) {
        return Some("prose");
    }
    genre::of_label(written)?.form
}

fn spelling(key: &str) -> Option<&'static str> {
    if ["original", "old", "kept", "diplomatic"].contains(&key) {
        return Some("original");
    }
    let stems = ["modern", "normali", "regulari"];
    stems
        .iter()
        .any(|stem| key.starts_with(stem))
        .then_some("modernised")
}

fn yes_or_no(key: &str) -> Option<&'static str> {
    match key {
        "yes" | "y" | "true" | "1" => Some("yes"),
        "no" | "n" | "false" | "0" => Some("no"),
        _ => None,
    }
}
