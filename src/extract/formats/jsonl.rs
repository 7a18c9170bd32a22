//! JSON Lines with a text to a line, or one array of such objects.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::stated::Stated;
use crate::archive::gzip::has_extension_among;
use crate::extract::Extracted;
use crate::extract::input::{Input, Syntax};
use crate::extract::members::Members;
use crate::extract::reader::{Clue, Reader, register};
use crate::model::metadata::Metadata;
use crate::model::text::with_unix_line_ends;
use crate::{Error, Result};

/// The keys that may hold the text, best first.
const TEXT_KEYS: [&str; 3] = ["text", "content", "body"];

/// The keys of objects whose own keys are fields of the text.
const METADATA_KEYS: [&str; 2] = ["meta", "metadata"];

register!(JsonLines);

struct JsonLines;

impl Reader for JsonLines {
    fn name(&self) -> &'static str {
        "jsonl"
    }

    fn clue(&self) -> Clue {
        Clue::Syntax
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        // By its name too, so that a stray first line is an error and the keys are not measured.
        let is_named = has_extension_among(file.name, &["jsonl", "ndjson"]);
        Ok(is_named || *file.syntax()? == Syntax::Json)
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.text()?;
        let malformed = |error: serde_json::Error| {
            file.error(format!("the JSON is not well formed ({error}); mend it"))
        };
        let mut collection = Collection {
            name: file.name,
            stated: Stated::new("the key"),
            members: Members::default(),
            texts: Vec::new(),
        };
        if source.trim_ascii_start().starts_with('[') {
            for record in serde_json::from_str::<Vec<Json>>(source).map_err(malformed)? {
                collection.add(record)?;
            }
        } else {
            for record in serde_json::Deserializer::from_str(source).into_iter() {
                collection.add(record.map_err(malformed)?)?;
            }
        }
        Ok(collection.texts)
    }
}

struct Collection<'a> {
    name: &'a str,
    stated: Stated,
    members: Members,
    texts: Vec<Extracted>,
}

impl Collection<'_> {
    fn add(&mut self, record: Json) -> Result<()> {
        let mut entries = match record {
            Json::Object(entries) => entries,
            _ => Vec::new(),
        };
        let holds_text = |wanted: &&str| {
            let is_text = |value: &Json| matches!(value, Json::Scalar(_) | Json::Null);
            (entries.iter()).position(|(key, value)| key == wanted && is_text(value))
        };
        let Some(at) = TEXT_KEYS.iter().find_map(holds_text) else {
            return Err(self.no_text());
        };
        let text = match entries.remove(at).1 {
            Json::Scalar(text) => as_lines(text),
            _ => String::new(),
        };
        let mut metadata = Metadata::default();
        let mut id = None;
        for (key, value) in &entries {
            match value {
                Json::Scalar(value) if key == "id" => id = Some(&**value),
                Json::Object(fields) if METADATA_KEYS.contains(&&**key) => {
                    for (key, value) in fields {
                        self.offer(key, value, &mut metadata);
                    }
                }
                _ => self.offer(key, value, &mut metadata),
            }
        }
        self.texts.push(Extracted {
            member: Some(self.members.next(id, &text)),
            ..Extracted::new(text, metadata)
        });
        Ok(())
    }

    /// Tools keep their own books under keys such as `_input_hash`.
    fn offer(&mut self, key: &str, value: &Json, metadata: &mut Metadata) {
        if let Json::Scalar(value) = value
            && !key.starts_with('_')
        {
            self.stated.offer(key, value, metadata);
        }
    }

    fn no_text(&self) -> Error {
        let problem = match self.texts.len() {
            0 => "this is JSON, not a text; \
                  put each text under the key `text` of an object, or take the file out"
                .to_owned(),
            before => format!(
                "record {} has no key `text`; add one, or take it out",
                before + 1
            ),
        };
        Error::input(self.name, problem)
    }
}

/// With the line ends that other formats give.
fn as_lines(text: Cow<str>) -> String {
    let text = with_unix_line_ends(&text);
    let end = if text.ends_with('\n') { "" } else { "\n" };
    [&text, end].concat()
}

/// As much of a value as is wanted. Lists of tokens may be most of a file, and are passed over.
enum Json<'a> {
    Null,
    Scalar(Cow<'a, str>),
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
    Array,
}

impl<'a> Deserialize<'a> for Json<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $scalar:ty),*) => {$(
        fn $method<E>(self, value: $scalar) -> Result<Json<'a>, E> {
            Ok(Json::Scalar(value.to_string().into()))
        }
    )*};
}

impl<'a> Visitor<'a> for JsonVisitor {
    type Value = Json<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    visit_scalars!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64);
    visit_scalars!(visit_f64: f64);

    fn visit_borrowed_str<E>(self, value: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::Scalar(value.into()))
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_seq<S: SeqAccess<'a>>(self, items: S) -> Result<Json<'a>, S::Error> {
        IgnoredAny.visit_seq(items).map(|_| Json::Array)
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Json<'a>, M::Error> {
        let mut entries = Vec::new();
        while let Some((Json::Scalar(key), value)) = map.next_entry()? {
            entries.push((key, value));
        }
        Ok(Json::Object(entries))
    }
}
