//! Stored splits.

use std::ops::Range;

use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::{Catalogue, Entry, from_json, to_json};
use crate::Result;
use crate::error::refuse;
use crate::model::corpus::{Corpus, Group, Label, Part, Text};
use crate::model::text::{sha256, without};

/// A choice of whole texts for each part of each group.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Split {
    /// The name that it is stored under.
    #[serde(skip)]
    pub name: String,
    /// A hash of the settings and texts that it was made from.
    pub recipe: String,
    /// The settings and the ids of the texts that it chose among, so that it can be made under other seeds.
    pub(crate) made_from: serde_json::Value,
    /// The seed of the search, unless the split was ready-made.
    pub seed: Option<u64>,
    /// The words wanted in each [`Part`], if the split has a budget.
    pub budget: Option<[u64; 3]>,
    /// The fields that it relied on.
    pub fields: Vec<String>,
    /// The groups, in order.
    pub groups: Vec<Label>,
    /// What a reader of its results should know.
    pub notes: Vec<String>,
    /// The texts that could not be used.
    pub left_out: Vec<LeftOut>,
    /// The texts that were chosen, by group, part and name.
    #[serde(skip)]
    pub members: Vec<Member>,
}

/// A text that a split could not use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeftOut {
    /// Its name in the catalogue.
    pub name: String,
    /// Its length.
    pub words: u64,
    /// The kind of reason, in a few words.
    pub reason: String,
    /// The particulars.
    pub detail: String,
}

/// A text in a split.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its id in the catalogue.
    pub text: i64,
    /// Its name in the catalogue.
    pub name: String,
    /// An index into [`Split::groups`].
    pub group: usize,
    /// The part that it is in.
    pub part: Part,
    /// Its words, less the omitted passages.
    pub words: u64,
    /// The hash of its running text when the split was made.
    pub hash: String,
    labels: String,
    omitted: Vec<Range<usize>>,
}

impl Split {
    fn labels(&self, entry: &Entry) -> String {
        let values: Vec<Option<&str>> = self
            .fields
            .iter()
            .map(|field| entry.metadata.get(field))
            .collect();
        sha256(serde_json::json!(values).to_string())[..16].to_owned()
    }

    pub(crate) fn member(
        &self,
        entry: &Entry,
        group: usize,
        part: Part,
        words: u64,
        omitted: Vec<Range<usize>>,
    ) -> Member {
        Member {
            text: entry.id,
            name: entry.name.clone(),
            group,
            part,
            words,
            hash: entry.hash.clone(),
            labels: self.labels(entry),
            omitted,
        }
    }

    /// The entry of each member. Fails, naming them, if any have changed since the split was made.
    pub fn entries<'a>(&self, entries: &'a [Entry]) -> Result<Vec<&'a Entry>> {
        let by_id: foldhash::HashMap<i64, &Entry> =
            entries.iter().map(|entry| (entry.id, entry)).collect();
        let (mut found, mut changes) = (Vec::new(), Vec::new());
        for member in &self.members {
            match by_id.get(&member.text) {
                None => changes.push(format!("{} was removed", member.name)),
                Some(entry) if entry.hash != member.hash => {
                    changes.push(format!("the text of {} changed", member.name))
                }
                Some(entry) if self.labels(entry) != member.labels => {
                    changes.push(format!("the metadata of {} changed", member.name))
                }
                Some(entry) => found.push(*entry),
            }
        }
        if !changes.is_empty() {
            let more = if changes.len() > 5 {
                format!(", and {} more", changes.len() - 5)
            } else {
                String::new()
            };
            refuse!(
                NotFound,
                "the split {0} is out of date: {1}{more}; make it again with `dair split {0}` or `dair run`",
                self.name,
                changes[..changes.len().min(5)].join(", ")
            );
        }
        Ok(found)
    }
}

impl Catalogue {
    /// The names of the stored splits.
    pub fn split_names(&self) -> Result<Vec<String>> {
        Ok(self
            .connection
            .prepare("SELECT name FROM splits ORDER BY name")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    /// The split of this name.
    pub fn split(&self, name: &str) -> Result<Split> {
        let snapshot = self.connection.unchecked_transaction()?;
        let design: Option<Split> = snapshot
            .query_row("SELECT design FROM splits WHERE name = ?", [name], |row| {
                from_json(row, 0)
            })
            .optional()?;
        let Some(design) = design else {
            let names = self.split_names()?.join(", ");
            refuse!(
                NotFound,
                "there is no split `{name}` (stored: {}); `dair split {name}` makes it",
                if names.is_empty() { "none" } else { &names }
            );
        };
        let mut query = snapshot.prepare("SELECT text, name, grouping, part, words, hash, labels, omitted FROM members WHERE split = ? ORDER BY position")?;
        let members = query.query_map([name], |row| {
            let (text, name, group, part, words, hash, labels): (_, _, usize, String, _, _, _) =
                row.try_into()?;
            let part = Part::named(&part)
                .filter(|_| group < design.groups.len())
                .ok_or(rusqlite::Error::InvalidColumnName(part))?;
            Ok(Member {
                text,
                name,
                group,
                part,
                words,
                hash,
                labels,
                omitted: from_json(row, 7)?,
            })
        });
        let members = members?.collect::<Result<_, _>>()?;
        Ok(Split {
            name: name.to_owned(),
            members,
            ..design
        })
    }

    /// Stores a split in place of any other of its name.
    pub(crate) fn store_split(&mut self, split: &Split) -> Result<()> {
        let transaction = self.write()?;
        transaction.execute("DELETE FROM splits WHERE name = ?", [&split.name])?;
        transaction.execute(
            "INSERT INTO splits VALUES (?, ?)",
            [&split.name, &to_json(split)?],
        )?;
        for (
            position,
            Member {
                text,
                name,
                group,
                part,
                words,
                hash,
                labels,
                omitted,
            },
        ) in split.members.iter().enumerate()
        {
            let mut insert = transaction
                .prepare_cached("INSERT INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
            insert.execute(params![
                split.name,
                position,
                text,
                name,
                group,
                part.name(),
                words,
                hash,
                labels,
                to_json(omitted)?
            ])?;
        }
        Ok(transaction.commit()?)
    }

    /// The texts of a split, without the passages that it leaves out.
    pub fn corpus(&self, split: &Split) -> Result<Corpus> {
        let entries = self.entries()?;
        let mut groups: Vec<Group> = split
            .groups
            .iter()
            .map(|label| Group {
                label: label.clone(),
                ..Group::default()
            })
            .collect();
        for (member, entry) in split.members.iter().zip(split.entries(&entries)?) {
            let text = self.text(entry)?;
            groups[member.group].parts[member.part].push(Text {
                body: without(text.body, &member.omitted),
                ..text
            });
        }
        Ok(Corpus { groups })
    }
}
