//! The user's corrections, which lie above every other layer and travel with a lock file.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use rusqlite::OptionalExtension;

use super::intake::read_again;
use super::rows::{Carried, Id, Rows, Standing, TextRow};
use super::view::{ENCODING, READ_AS};
use super::{Catalogue, Entry, View};
use crate::disk::place;
use crate::disk::record::LOCK;
use crate::error::refuse;
use crate::extract::format_named;
use crate::model::metadata::{Basis, Metadata, Value, field_name};
use crate::model::text::encoding_named;
use crate::source::declaration::combined;
use crate::{Progress, Result};

/// The evidence of a correction that came from neither a listing nor a lock.
pub(super) const SET_COMMAND: &str = "dair set";

/// What counts for a text in a study, although neither the study nor the text says it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Travelling {
    pub corrections: Metadata,
    pub carried: Carried,
}

impl Catalogue {
    /// Gives these texts the values, above all that their files and sources say; an empty value
    /// means unknown. Their corrections of the `reverted` fields are first taken back. A text
    /// whose `language`, `encoding` or `read_as` changes is read again. Returns how many changed.
    pub fn correct(
        &mut self,
        texts: &[Entry],
        values: &Metadata,
        reverted: &[String],
        progress: &dyn Progress,
    ) -> Result<usize> {
        let corrections = as_corrections(values, SET_COMMAND)?;
        let reverted: Vec<String> = reverted.iter().map(|field| field_name(field)).collect();
        let ids = texts.iter().map(|entry| entry.id).collect();
        self.edit(ids, progress, |_, text| {
            for field in &reverted {
                if text.corrections.value(field).is_some() {
                    text.reverted.insert(field.clone());
                }
            }
            text.correct(&corrections, &reverted);
        })
    }

    /// Takes texts out, with their corrections, until they are added again or a study that names
    /// them runs. Their files are untouched.
    pub fn remove(&mut self, texts: &[Entry], progress: &dyn Progress) -> Result<()> {
        let presence = self.presence(&*self.rows()?);
        self.change(|_, rows| {
            let removed = texts.iter().map(|entry| entry.id).collect();
            rows.unlink_copies(rows.links(), &removed);
            let files = rows.file_of_each_text();
            let mut studies = BTreeSet::new();
            for entry in texts {
                let text = rows.text_mut(&files, entry.id)?;
                let (id, number, member) = (text.id, text.number, text.member.take());
                *text = TextRow {
                    id,
                    number,
                    member,
                    standing: Standing::Removed,
                    ..TextRow::default()
                };
                let file = files[&entry.id];
                rows.file_mut(file).gone |= presence.is_gone(file);
                let file = &rows.files[&file];
                for layer in file.layers.iter().filter(|_| !file.gone) {
                    studies.extend(rows.sources[&layer.source].study);
                }
            }
            for study in studies {
                progress.note(&format!(
                    "the study {} still names what is removed, and brings it back when it runs; \
                     `dair set TEXT use=no` keeps a text out of it",
                    rows.studies[&study].owner.shown()
                ));
            }
            rows.drop_empty_added_sources();
            Ok(())
        })
    }

    /// Changes these texts, all or none, and reads again those that are then wanted otherwise.
    /// Returns how many have other values than before.
    pub(super) fn edit(
        &mut self,
        texts: Vec<Id>,
        progress: &dyn Progress,
        mut edit: impl FnMut(Id, &mut TextRow),
    ) -> Result<usize> {
        self.change(|connection, rows| {
            let links = rows.links();
            let files = rows.file_of_each_text();
            let mut changed = HashSet::default();
            for id in texts {
                let text = rows.text_mut(&files, id)?;
                let (corrections, carried) = (text.corrections.clone(), text.carried.clone());
                edit(id, text);
                if !(text.corrections.fields().eq(corrections.fields()) && text.carried == carried)
                {
                    changed.insert(id);
                }
            }
            rows.unlink_copies(links, &changed);
            read_again(
                connection,
                rows,
                changed.iter().map(|id| files[id]).collect(),
                progress,
            )?;
            Ok(changed.len())
        })
    }

    /// The texts that have a correction here which they lack in an `other` catalogue.
    pub fn corrected_but_not_in(&self, other: &Self) -> Result<Vec<Entry>> {
        let theirs = other.entries()?;
        let theirs: HashMap<&str, &Metadata> = theirs
            .iter()
            .map(|entry| (&*entry.origin, &entry.metadata))
            .collect();
        let mut entries = self.entries()?;
        entries.retain(|entry| {
            theirs.get(&*entry.origin).is_some_and(|theirs| {
                entry.metadata.iter().any(|(field, held)| {
                    held.basis == Basis::Correction
                        && theirs.get(field) != entry.metadata.get(field)
                })
            })
        });
        Ok(entries)
    }

    /// For each text, what a reviewer needs beside the study and the files.
    pub(crate) fn travelling(&self, texts: &[Entry], view: View) -> Result<Vec<Travelling>> {
        let rows = self.rows()?;
        let mut by_id = HashMap::default();
        for file in rows.files.values() {
            let Some(stack) = rows.stack(file, view) else {
                continue;
            };
            for text in file.present_texts() {
                let corrections = text.corrections.clone();
                by_id.insert(
                    text.id,
                    Travelling {
                        corrections,
                        carried: stack.inherited(text),
                    },
                );
            }
        }
        let of_text = |entry: &Entry| {
            by_id
                .remove(&entry.id)
                .ok_or_else(|| gone_meanwhile(entry.id))
        };
        texts.iter().map(of_text).collect()
    }

    /// Puts what a lock file brings in place of what an earlier one brought, and returns how many
    /// texts that changes. The catalogue's own corrections stay.
    pub(crate) fn take_from_lock(
        &mut self,
        mut brought: HashMap<Id, Travelling>,
        progress: &dyn Progress,
    ) -> Result<usize> {
        for travelling in brought.values_mut() {
            travelling.corrections = as_corrections(&travelling.corrections, LOCK)?;
            travelling.carried.options.check()?;
        }
        let mut conflicts = Vec::new();
        let changed = self.edit(brought.keys().copied().collect(), progress, |id, text| {
            let Travelling {
                corrections,
                carried,
            } = &brought[&id];
            take_beneath(&mut text.corrections, corrections, LOCK);
            take_beneath(&mut text.carried.values, &carried.values, LOCK);
            text.carried.options = combined(&text.carried.options, &carried.options);
            for (field, theirs) in corrections.fields() {
                let ours = text.corrections.get(field).unwrap_or("");
                if ours != theirs {
                    conflicts.push((id, format!("{field} is `{theirs}` there and `{ours}` here")));
                }
            }
        })?;
        conflicts.sort();
        let rows = self.rows()?;
        let files = rows.file_of_each_text();
        for (id, conflict) in conflicts {
            progress.warn(&format!(
                "{LOCK} corrects {} otherwise than you did: {conflict}. Yours stays, unless you \
                 change it with `dair set {id}`",
                rows.files[&files[&id]].name()
            ));
        }
        Ok(changed)
    }

    /// Whether the lock file at `path`, with this hash, was written from this catalogue or has
    /// been taken in.
    pub(crate) fn knows_lock(&self, path: &Path, digest: &str) -> Result<bool> {
        let place = place::of(&place::real_path(path)?, &self.folder);
        let query = "SELECT 1 FROM locks WHERE place = ? AND digest = ?";
        Ok(self
            .connection
            .query_row(query, [&place, digest], |_| Ok(()))
            .optional()?
            .is_some())
    }

    pub(crate) fn remember_lock(&mut self, path: &Path, digest: &str) -> Result<()> {
        if !self.knows_lock(path, digest)? {
            let place = place::of(&place::real_path(path)?, &self.folder);
            self.connection.execute(
                "INSERT OR REPLACE INTO locks VALUES (?, ?)",
                [&place, digest],
            )?;
        }
        Ok(())
    }
}

impl TextRow {
    pub(super) fn correct(&mut self, corrections: &Metadata, reverted: &[String]) {
        for field in reverted {
            self.corrections.remove(field);
        }
        self.corrections.merge(corrections);
    }
}

/// Puts values beneath a text's `own`, in place of those that came by the same `evidence` before.
pub(super) fn take_beneath(own: &mut Metadata, brought: &Metadata, evidence: &str) {
    own.retain(|_, value| value.evidence != evidence);
    let mut merged = Metadata::default();
    for (field, value) in brought.iter() {
        let evidence = evidence.to_owned();
        merged.put(
            field,
            Value {
                evidence,
                ..value.clone()
            },
        );
    }
    merged.merge(own);
    *own = merged;
}

fn gone_meanwhile(id: Id) -> crate::Error {
    crate::Error::OutOfDate(format!(
        "the text {id} is not in this catalogue, or no longer"
    ))
}

pub(super) fn as_corrections(values: &Metadata, evidence: &str) -> Result<Metadata> {
    let mut corrections = Metadata::default();
    for (field, given) in values.iter() {
        let value = match field {
            ENCODING if !given.value.is_empty() => encoding_named(&given.value)?.name(),
            READ_AS if !given.value.is_empty() => format_named(&given.value)?,
            _ => &given.value,
        };
        let (value, evidence) = (value.to_owned(), evidence.to_owned());
        corrections.put(
            field,
            Value {
                value,
                basis: Basis::Correction,
                evidence,
            },
        );
    }
    Ok(corrections)
}

impl Rows {
    fn text_mut(&mut self, files: &HashMap<Id, Id>, id: Id) -> Result<&mut TextRow> {
        let Some(&file) = files.get(&id) else {
            refuse!(NotFound, "the catalogue has no text {id}");
        };
        let texts = &mut self.file_mut(file).texts;
        let at = texts.binary_search_by_key(&id, |text| text.id);
        Ok(&mut texts[at.expect("a file's texts are in order of id")])
    }
}
