//! Stored splits.

use std::ops::Range;

use foldhash::HashMap;
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::rows::Id;
use super::{Catalogue, Entry, View, from_json, to_json};
use crate::error::refuse;
use crate::model::corpus::{ByPart, Corpus, Group, Part};
use crate::model::label::Label;
use crate::model::text::{sha256, some_of, without};
use crate::{Error, Result};

/// A choice of whole texts for each part of each group.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Split {
    #[serde(skip)]
    pub(crate) name: String,
    /// A hash of the settings and texts that it was made from.
    #[serde(rename = "recipe")]
    pub(crate) cache_key: String,
    /// The settings and the ids of the texts that it chose among, so that it can be made under
    /// other seeds.
    pub(crate) made_from: serde_json::Value,
    /// Whether it is from format 1, which did not say if a study made it.
    pub(crate) maker_is_guessed: bool,
    /// Whose values its texts have.
    pub(crate) view: View,
    /// The seed of the search, unless the split was ready-made.
    pub(crate) seed: Option<u64>,
    /// The words wanted in each part, if the split has a budget.
    pub(crate) budget: Option<ByPart<u64>>,
    /// The fields that it relied on.
    pub(crate) fields: Vec<String>,
    pub(crate) groups: Vec<Label>,
    /// What a reader of its results should know.
    pub(crate) notes: Vec<String>,
    pub(crate) left_out: Vec<LeftOut>,
    /// The texts that were chosen, by group, part and name.
    #[serde(skip)]
    pub(crate) members: Vec<Member>,
}

/// A text that a split could not use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LeftOut {
    pub name: String,
    pub words: u64,
    /// The kind of reason, in a few words.
    pub reason: String,
    pub detail: String,
}

/// A text in a split.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub entry: Entry,
    /// An index into the split's groups.
    pub group: usize,
    pub part: Part,
    /// Its words, less the omitted passages.
    pub words: u64,
    pub omitted: Vec<Range<usize>>,
}

impl Split {
    /// The name that it is stored under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A short hash of a text's values of the fields that the split relied on.
    fn labels(&self, entry: &Entry) -> String {
        let values: Vec<Option<&str>> = self
            .fields
            .iter()
            .map(|field| entry.metadata.get(field))
            .collect();
        sha256(to_json(&values))[..16].to_owned()
    }
}

impl Catalogue {
    /// The names of the stored splits.
    pub fn split_names(&self) -> Result<Vec<String>> {
        let mut query = self
            .connection
            .prepare("SELECT name FROM splits ORDER BY name")?;
        Ok(query
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    /// The split of this name. It is an error, which names them, if any of its texts have gone or
    /// changed since it was made.
    pub fn split(&self, name: &str) -> Result<Split> {
        let _snapshot = self.snapshot()?;
        let Some(split) = self.split_without_members(name)? else {
            let names = self.split_names()?;
            let stored = if names.is_empty() {
                "none".to_owned()
            } else {
                names.join(", ")
            };
            refuse!(
                NotFound,
                "there is no split `{name}` (stored: {stored}); `dair split {name}` makes it"
            );
        };
        let entries = self.entries_in(split.view)?;
        self.with_members(split, &entries)
    }

    /// The split of this name, if it was made from just these entries by just these settings.
    pub(crate) fn unchanged_split(
        &self,
        name: &str,
        cache_key: &str,
        entries: &[Entry],
    ) -> Result<Option<Split>> {
        let _snapshot = self.snapshot()?;
        let stored = self
            .split_without_members(name)?
            .filter(|split| split.cache_key == cache_key);
        stored
            .map(|split| self.with_members(split, entries))
            .transpose()
    }

    fn split_without_members(&self, name: &str) -> Result<Option<Split>> {
        let query = "SELECT design FROM splits WHERE name = ?";
        let split = self
            .connection
            .query_row(query, [name], |row| from_json(row, 0))
            .optional();
        let split: Option<Split> = split.map_err(|cause| unreadable(name, cause))?;
        Ok(split.map(|split| Split {
            name: name.to_owned(),
            ..split
        }))
    }

    fn with_members(&self, mut split: Split, entries: &[Entry]) -> Result<Split> {
        let by_id: HashMap<Id, &Entry> = entries.iter().map(|entry| (entry.id, entry)).collect();
        let mut query = self.connection.prepare(
            "SELECT text, name, grouping, part, words, hash, labels, omitted FROM members \
             WHERE split = ? ORDER BY position",
        )?;
        let mut rows = query.query([&split.name])?;
        let mut changes = Vec::new();
        while let Some(row) = rows.next()? {
            let name: String = row.get(1)?;
            let group = row.get(2)?;
            let part =
                Part::named(&row.get::<_, String>(3)?).filter(|_| group < split.groups.len());
            let part =
                part.ok_or_else(|| unreadable(&split.name, format!("{name} is in no part of it")))?;
            match by_id.get(&row.get(0)?) {
                None => changes.push(format!("{name} has gone or was removed")),
                Some(entry) if entry.hash != row.get::<_, String>(5)? => {
                    changes.push(format!("the text of {name} changed"));
                }
                Some(entry) if split.labels(entry) != row.get::<_, String>(6)? => {
                    changes.push(format!("the metadata of {name} changed"));
                }
                Some(&entry) => {
                    let (words, omitted) = (row.get(4)?, from_json(row, 7)?);
                    split.members.push(Member {
                        entry: entry.clone(),
                        group,
                        part,
                        words,
                        omitted,
                    });
                }
            }
        }
        if !changes.is_empty() {
            let name = &split.name;
            let is_a_studys = self
                .rows()?
                .studies
                .values()
                .any(|study| study.split.as_ref() == Some(name));
            let remedy = if is_a_studys {
                "dair run".to_owned()
            } else {
                format!("dair split {name}")
            };
            refuse!(
                OutOfDate,
                "the split {name} is out of date: {}; make it again with `{remedy}`",
                some_of(&changes)
            );
        }
        Ok(split)
    }

    /// A split that was only guessed to be a study's is not, if it has other settings.
    pub(crate) fn check_guess_of_maker(
        &mut self,
        study: Id,
        has_its_settings: impl Fn(&Split) -> bool,
    ) -> Result<()> {
        let Some(name) = self.rows()?.studies[&study].split.clone() else {
            return Ok(());
        };
        let split = self.split_without_members(&name)?;
        if split.is_some_and(|split| split.maker_is_guessed && !has_its_settings(&split)) {
            self.change(|_, rows| {
                rows.studies.get_mut(&study).expect("it has a split").split = None;
                Ok(())
            })?;
        }
        Ok(())
    }

    /// The name for a study's split: its own name, unless a split that is not the study's has it.
    pub(crate) fn split_name_for(&self, study: Id) -> Result<String> {
        let rows = self.rows()?;
        let study = &rows.studies[&study];
        let stored = self.split_names()?;
        let name = &study.owner.name;
        let mut names =
            std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
        let is_free = |name: &String| study.split.as_ref() == Some(name) || !stored.contains(name);
        Ok(names.find(is_free).expect("numbers do not run out"))
    }

    /// Stores a split in place of any other of its name, as a study's or as one made by hand.
    pub(crate) fn store_split(&mut self, split: &Split, study: Option<Id>) -> Result<()> {
        self.change(|connection, rows| {
            for (&id, row) in &mut rows.studies {
                row.split.take_if(|name| *name == split.name);
                if Some(id) == study {
                    let former = row.split.replace(split.name.clone());
                    connection.execute("DELETE FROM splits WHERE name = ?", [former])?;
                }
            }
            connection.execute("DELETE FROM splits WHERE name = ?", [&split.name])?;
            connection.execute(
                "INSERT INTO splits VALUES (?, ?)",
                [&split.name, &to_json(split)],
            )?;
            let mut insert =
                connection.prepare("INSERT INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
            for (position, member) in split.members.iter().enumerate() {
                let entry = &member.entry;
                insert.execute(params![
                    split.name,
                    position,
                    entry.id,
                    entry.name,
                    member.group,
                    member.part.name(),
                    member.words,
                    entry.hash,
                    split.labels(entry),
                    to_json(&member.omitted),
                ])?;
            }
            Ok(())
        })
    }

    /// The texts of a split, without the passages that it leaves out.
    pub fn corpus(&self, split: &Split) -> Result<Corpus> {
        let group = |label: &Label| Group {
            label: label.clone(),
            ..Group::default()
        };
        let mut groups: Vec<Group> = split.groups.iter().map(group).collect();
        let texts = self.texts(split.members.iter().map(|member| &member.entry))?;
        for (member, mut text) in split.members.iter().zip(texts) {
            text.body = without(text.body, &member.omitted);
            groups[member.group].parts[member.part].push(text);
        }
        Ok(Corpus { groups })
    }
}

pub(crate) fn unreadable(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(
        format!("the stored split {name}"),
        format!("it cannot be read ({cause}); make the split again under another name"),
    )
}
