//! Tables about texts: those of a catalogue, those that a site has, and those just read.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::{Cell, Table};
use crate::catalogue::{Catalogue, Entry, marks_of};
use crate::model::corpus::Text;
use crate::model::dropped::Dropped;
use crate::model::metadata::{FIELDS, Metadata, Scheme};
use crate::source::table::{AS_LISTED, DERIVED_PERIOD};
use crate::source::{self, Context, Network, Query};
use crate::{Progress, Result};

impl Entry {
    /// The texts with all their fields, fit to be edited and given to
    /// [`Catalogue::correct_from`].
    pub fn listing(entries: &[Self], scheme: &Scheme) -> Table {
        let known = entries.iter().flat_map(|entry| entry.metadata.fields());
        let mut invented: BTreeSet<&str> = known.map(|(field, _)| field).collect();
        invented.retain(|field| {
            !FIELDS.contains(field) && ![DERIVED_PERIOD, AS_LISTED, "file"].contains(field)
        });
        let fields: Vec<&str> = FIELDS.into_iter().chain(invented).collect();
        let mut table = Table::new(
            [
                &["id", "file"],
                &fields[..],
                &["words", DERIVED_PERIOD, AS_LISTED],
            ]
            .concat(),
        );
        for entry in entries {
            let mut row = vec![Cell::Count(entry.id as u64), entry.name.as_str().into()];
            row.extend(
                fields
                    .iter()
                    .map(|field| Cell::from(entry.field(field, scheme))),
            );
            row.extend([
                entry.words.into(),
                entry.derived_period(scheme).into(),
                marks_of(entry).into(),
            ]);
            table.push(row);
        }
        table
    }

    /// The texts with their main fields, narrow enough for a terminal.
    pub fn overview(entries: &[Self], scheme: &Scheme) -> Table {
        let fields = ["title", "author", "language", "year", "period", "genre"];
        let mut table = Table::new([&["id", "file"], &fields[..], &["words"]].concat());
        for entry in entries {
            let mut row = vec![entry.id.to_string().into(), entry.name.as_str().into()];
            row.extend(fields.map(|field| Cell::from(entry.field(field, scheme))));
            row.push(entry.words.into());
            table.push(row);
        }
        table.shortened(&fields, 28)
    }

    /// Its fields, each with where it came from.
    pub fn fields(&self, scheme: &Scheme) -> Table {
        let mut table = Table::new(["field", "value", "basis", "evidence"]);
        let mut push = |row: [&str; 4]| table.push(row.map(Cell::from));
        push(["id", &self.id.to_string(), "", ""]);
        push(["file", &self.name, "", ""]);
        push(["origin", &self.origin, "", ""]);
        push(["format", &self.format, "", ""]);
        push(["words", &self.words.to_string(), "", ""]);
        let mut fields: Vec<_> = self.metadata.iter().collect();
        fields.sort_by_key(|(field, _)| {
            FIELDS
                .iter()
                .position(|known| known == field)
                .unwrap_or(FIELDS.len())
        });
        for (field, value) in fields {
            push([field, &value.value, value.basis.name(), &value.evidence]);
        }
        if let Some(period) = self.derived_period(scheme) {
            push([
                "period",
                period,
                "inferred",
                &format!("its {}", scheme.date_by()),
            ]);
        }
        table
    }

    fn derived_period<'a>(&self, scheme: &'a Scheme) -> Option<&'a str> {
        let is_given = self.metadata.get("period").is_some();
        scheme.period_by_date(&self.metadata).filter(|_| !is_given)
    }
}

impl Metadata {
    /// Every usual field, null where it is unknown, then the others, then the `evidence` for each.
    pub fn json(&self) -> Map<String, Value> {
        let usual = FIELDS
            .into_iter()
            .filter(|field| !["period", "use", "foreign"].contains(field));
        let mut object = Map::new();
        for field in usual.chain(self.fields().map(|(field, _)| field)) {
            let value = match self.get(field) {
                Some(year) if field.ends_with("year") => {
                    year.parse::<i32>().map_or(year.into(), Value::from)
                }
                other => other.into(),
            };
            object.insert(field.to_owned(), value);
        }
        object.insert("evidence".to_owned(), json!(self));
        object
    }
}

impl Dropped {
    /// A row for each reason, with the words that went for it.
    pub fn account(&self) -> Table {
        let mut table = Table::new(["dropped_as", "words"]);
        for (reason, words) in self.words() {
            table.push([reason.name().into(), words.into()]);
        }
        table
    }

    /// The words that went, by reason.
    pub fn json(&self) -> Value {
        self.words()
            .map(|(reason, words)| (reason.name(), words))
            .collect()
    }

    /// A row for each reason, with all that went for it.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["dropped_as", "words", "text"]);
        for ((reason, words), (_, text)) in self.words().zip(self.passages()) {
            table.push([reason.name().into(), words.into(), text.into()]);
        }
        table
    }
}

impl Text {
    /// Its metadata, its doubts and its running text.
    pub fn into_json(self) -> Value {
        let mut object = Value::Object(self.metadata.json());
        object["file"] = self.name.as_str().into();
        object["format"] = self.format.as_str().into();
        object["words"] = self.words().into();
        object["dropped"] = self.dropped.json();
        object["warnings"] = self.warnings.into();
        object["text"] = self.body.into();
        object
    }

    /// A row for each text, with its main fields and its running text.
    pub fn table(texts: Vec<Self>) -> Table {
        let fields = [
            "title",
            "author",
            "year",
            "edition_year",
            "language",
            "genre",
        ];
        let mut table = Table::new([&["file"], &fields[..], &["words", "text"]].concat());
        for text in texts {
            let mut row: Vec<Cell> = vec![text.name.as_str().into()];
            row.extend(fields.map(|field| Cell::from(text.metadata.get(field))));
            row.extend([text.words().into(), text.body.into()]);
            table.push(row);
        }
        table
    }
}

impl Catalogue {
    /// What a site has that holds these words and fits the query, with the ids to fetch it by.
    /// The site's replies are kept.
    pub fn find(
        &self,
        site: &str,
        words: &str,
        query: &Query,
        network: &Network,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<Table> {
        let site = source::remote_provider(site)?.name();
        let context = Context::new(network, self, scheme, progress)?;
        let fields = ["title", "author", "language", "year", "genre"];
        let mut table = Table::new([&["id"], &fields[..], &["likely_period"]].concat());
        for found in source::find(site, words, query, &context)? {
            let mut row: Vec<Cell> = vec![found.id.into()];
            row.extend(fields.map(|field| Cell::from(found.metadata.get(field))));
            row.push(found.period.into());
            table.push(row);
        }
        Ok(table)
    }
}
