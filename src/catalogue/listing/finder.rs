//! Finds the text that a listing's row is about, though names and ids may have changed, or be
//! another catalogue's.

use foldhash::HashMap;

use super::marks::{Mark, Marks, text_mark};
use crate::catalogue::Entry;
use crate::catalogue::rows::Id;
use crate::model::metadata::Basis;
use crate::model::text::nfc;
use crate::source::name_index::{NameIndex, Named};
use crate::source::table::{MetadataTable, Row};
use crate::{Error, Result};

pub(super) struct Finder<'a> {
    table: &'a MetadataTable,
    entries: &'a [Entry],
    index: NameIndex<'a>,
    by_mark: HashMap<Mark, Vec<&'a Entry>>,
}

impl<'a> Finder<'a> {
    pub fn new(table: &'a MetadataTable, entries: &'a [Entry]) -> Self {
        let named = entries.iter().map(|entry| Named {
            name: &entry.name,
            origin: &entry.origin,
        });
        let mut by_mark: HashMap<Mark, Vec<&Entry>> = HashMap::default();
        for entry in entries {
            by_mark.entry(text_mark(entry)).or_default().push(entry);
        }
        Self {
            table,
            entries,
            index: NameIndex::new(named),
            by_mark,
        }
    }

    pub fn text_of(&self, row: &Row, marks: Option<Marks>) -> Result<&'a Entry> {
        let named = self.named_by(row);
        let Some(marks) = marks else {
            return named;
        };
        if named
            .as_ref()
            .is_ok_and(|entry| text_mark(entry) == *marks.text)
        {
            return named;
        }
        let marked = self.by_mark.get(marks.text).into_iter().flatten();
        let fits =
            |entry: &&&Entry| !self.table.has_column("words") || self.has_length_of(row, entry);
        if let [only] = marked.filter(fits).collect::<Vec<_>>()[..] {
            return Ok(only);
        }
        // Its text has been edited since, or it is another.
        let entry = named?;
        let stated = entry
            .metadata
            .value("title")
            .filter(|title| title.basis == Basis::Source);
        if let (Some(listed), Some(stated)) = (self.table.cell(row, "title"), stated)
            && marks.basis("title", listed) == Some(Basis::Source)
            && listed != stated.value
        {
            return Err(Error::NotFound(format!(
                "the row is about “{listed}”, but {} is “{}”; delete the row, or list the \
                 texts again",
                entry.name, stated.value
            )));
        }
        Ok(entry)
    }

    fn named_by(&self, row: &Row) -> Result<&'a Entry> {
        let by_id = self.table.cell(row, "id").and_then(|id| {
            // A spreadsheet may give a whole number a decimal point.
            let id: Id = id.trim_end_matches(".0").parse().ok()?;
            let at = self
                .entries
                .binary_search_by_key(&id, |entry| entry.id)
                .ok()?;
            Some(&self.entries[at])
        });
        let Some(name) = self
            .table
            .cell(row, "file")
            .or(self.table.cell(row, "name"))
        else {
            let problem = "the row has no id or file of a catalogued text";
            return by_id.ok_or_else(|| Error::NotFound(problem.to_owned()));
        };
        // Where files in different folders have one name, the id may be another catalogue's.
        let namesakes = self.index.named(name).iter().map(|&at| &self.entries[at]);
        if let Some(by_id) = by_id.filter(|entry| entry.name == nfc(name)) {
            let best =
                namesakes.max_by_key(|entry| (self.agreement(row, entry), entry.id == by_id.id));
            return Ok(best.unwrap_or(by_id));
        }
        let mut of_its_length = namesakes.filter(|entry| self.has_length_of(row, entry));
        if let (Some(only), None, None) = (
            of_its_length.next(),
            of_its_length.next(),
            by_id.filter(|entry| self.has_length_of(row, entry)),
        ) {
            return Ok(only);
        }
        // The id may be another catalogue's, or the name may have passed to another text since.
        match (by_id, self.index.find(name).map(|at| &self.entries[at])) {
            (Some(by_id), Ok(by_name))
                if self.agreement(row, by_id) > self.agreement(row, by_name) =>
            {
                Ok(by_id)
            }
            (_, Ok(by_name)) => Ok(by_name),
            (Some(renamed), Err(_)) if self.has_length_of(row, renamed) => Ok(renamed),
            (_, Err(problem)) => Err(Error::NotFound(problem)),
        }
    }

    fn has_length_of(&self, row: &Row, entry: &Entry) -> bool {
        self.table.cell(row, "words") == Some(&entry.words.to_string())
    }

    /// How well a row fits a text. Nobody edits the length, so that counts first. A row without it
    /// is too short to tell.
    fn agreement(&self, row: &Row, entry: &Entry) -> Option<usize> {
        let fields = self
            .table
            .fields(row)
            .filter(|(field, _)| *field != "source");
        let same = fields.filter(|(field, cell)| entry.metadata.get(field).unwrap_or("") == *cell);
        self.has_length_of(row, entry).then(|| same.count())
    }
}
