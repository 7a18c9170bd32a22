//! Fields from the names of files, by a pattern such as `{author}_{year}_{title}`.

use regex::Regex;

use crate::error::refuse;
use crate::model::metadata::{Basis, Metadata, field_name, is_date};
use crate::model::text::nfc;
use crate::{Result, pattern};

/// Stands for the name by which tables know the file.
const KEY: &str = "file";

/// As little of one step of a path as will do.
const ANY_VALUE: &str = "([^/]+?)";

/// A date's digits end it, even where more follow. Other dates have no separator within them.
const DATE_VALUE: &str = "([0-9]{3,4}(?:-[0-9]{4})?|[^/_ -]+?)";

#[derive(Clone, Debug)]
pub(crate) struct NamePattern {
    pub written: String,
    expression: Regex,
    /// One for each of the expression's groups. An empty one is passed over.
    fields: Vec<String>,
}

impl NamePattern {
    pub fn new(written: &str) -> Result<Self> {
        let composed = nfc(written);
        let mut expression = "(?i)(?:^|/)".to_owned();
        let mut fields = Vec::new();
        for piece in pattern!(r"\{([^{}]*)\}|[^{}]+|[{}]").captures_iter(&composed) {
            let Some(field) = piece.get(1).map(|field| field_name(field.as_str())) else {
                if piece[0].starts_with(['{', '}']) {
                    refuse!(Setting, "a brace is unpaired in the pattern `{written}`");
                }
                expression += &regex::escape(&piece[0]);
                continue;
            };
            if !field.is_empty() {
                Metadata::default().set(&field, "", Basis::User, "")?;
                if fields.contains(&field) {
                    refuse!(
                        Setting,
                        "the pattern `{written}` has `{field}` twice; keep one"
                    );
                }
            }
            expression += if is_date(&field) {
                DATE_VALUE
            } else {
                ANY_VALUE
            };
            fields.push(field);
        }
        match Regex::new(&(expression + "$")) {
            Ok(expression) if !fields.is_empty() => Ok(Self {
                written: written.to_owned(),
                expression,
                fields,
            }),
            _ => refuse!(
                Setting,
                "`{written}` is no pattern for names; write fields in braces, \
                 as in {{author}}_{{year}}_{{title}}"
            ),
        }
    }

    /// Each field with its part of a file's name, if that fits with its extension or without.
    fn parts<'a>(&'a self, name: &'a str) -> Option<impl Iterator<Item = (&'a str, &'a str)>> {
        let extension = pattern!(r"\.[A-Za-z][A-Za-z0-9]*$").find(name);
        let stem = &name[..extension.map_or(name.len(), |found| found.start())];
        let found = (self.expression.captures(stem)).or_else(|| self.expression.captures(name))?;
        let part = move |(at, field): (usize, &'a String)| {
            Some((field.as_str(), found.get(at + 1)?.as_str()))
        };
        Some(self.fields.iter().enumerate().filter_map(part))
    }

    /// The part of a file's name by which tables know it.
    pub fn key<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        Some(self.parts(name)?.find(|(field, _)| *field == KEY)?.1)
    }

    pub fn metadata(&self, name: &str, evidence: &str) -> Result<Metadata> {
        let Some(parts) = self.parts(name) else {
            refuse!(
                Value,
                "the name does not fit `{}`; rename the file, or add it by itself",
                self.written
            );
        };
        let mut metadata = Metadata::default();
        for (field, part) in parts.filter(|(field, _)| !["", KEY].contains(field)) {
            metadata.set(field, part, Basis::User, evidence)?;
        }
        Ok(metadata)
    }
}

impl serde::Serialize for NamePattern {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.written)
    }
}

impl<'de> serde::Deserialize<'de> for NamePattern {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn values(pattern: &str, name: &str) -> String {
        let metadata = NamePattern::new(pattern)
            .unwrap()
            .metadata(name, "")
            .unwrap();
        let pairs = metadata
            .fields()
            .map(|(field, value)| format!("{field}={value}"));
        pairs.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn fields_are_taken_from_the_end_of_the_path() {
        for (pattern, name, expected) in [
            (
                "{author}_{year}_{title}",
                "a/Lima_1850_O_rio.txt",
                "author=Lima title=O_rio year=1850",
            ),
            (
                "{title}_{year}",
                "O_rio_1850-1860.xml",
                "title=O_rio year=1850-1860",
            ),
            (
                "POR{year}{_}_{author}",
                "POR18502_Lima.xml",
                "author=Lima year=1850",
            ),
            (
                "{genre}/{Título}.txt",
                "x/novel/Vol. 1.txt",
                "genre=fiction title=Vol. 1",
            ),
            ("{title}", "Vol.1", "title=Vol.1"),
        ] {
            assert_eq!(values(pattern, name), expected);
        }
        let keyed = NamePattern::new("TEXT.{file}.txt").unwrap();
        assert_eq!(keyed.key("a/TEXT.ABC.txt"), Some("ABC"));
        assert!(keyed.metadata("other.txt", "").is_err());
    }

    #[test]
    fn a_faulty_pattern_is_refused() {
        for pattern in ["year", "{year", "{year}_{Year}", "{id}", "{a}}"] {
            assert!(NamePattern::new(pattern).is_err(), "{pattern}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn a_name_gives_back_its_parts(
            a in "[a-zé.(+]{1,6}", year in 1000..2000, b in "[a-z_]{1,6}"
        ) {
            let found = values("{a}_{year}_{b}", &format!("{a}_{year}_{b}.txt"));
            prop_assert_eq!(found, format!("a={a} b={b} year={year}"));
        }

        #[test]
        fn no_pattern_panics(pattern in r"[{}a_/.(\\é]{0,9}", name in "[a_/.é]{0,9}") {
            let _ = NamePattern::new(&pattern).map(|pattern| pattern.metadata(&name, ""));
        }
    }
}
