//! A move can take two steps: a text is copied, and later its original goes. The copy is a text of
//! its own meanwhile, and then gets the original's corrections.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use rusqlite::Connection;

use super::View;
use super::corrections::take_beneath;
use super::rows::{Carried, FileRow, Id, Rows, Standing, TextRow};
use super::sources::SourceRow;
use crate::model::metadata::Metadata;
use crate::model::text::{counted, some_of};
use crate::{Progress, Result};

/// The evidence of a correction that a copy has from its original.
pub(super) const ORIGINAL: &str = "the text that it is a copy of";

/// A running text's hash, or a file's with the text's number in it. A correction of its encoding
/// or language changes the first, and a move to another file the second.
type Content<'a> = (&'a str, Option<u32>);

fn contents<'a>(file: &'a FileRow, text: &'a TextRow) -> impl Iterator<Item = Content<'a>> {
    let read = text.readings.iter().map(|reading| (&*reading.hash, None));
    read.chain([(&*file.digest, text.number)])
}

impl Rows {
    /// Notes which of the texts that are new since `before` are copies of earlier ones.
    pub(super) fn link_copies(&mut self, before: &Self) {
        if self.last_text == before.last_text {
            return;
        }
        let mut originals: HashMap<Content, Id> = HashMap::default();
        for file in before.files.values() {
            for text in file
                .texts
                .iter()
                .filter(|text| text.standing != Standing::Removed)
            {
                for content in contents(file, text) {
                    let original = originals.entry(content).or_insert(text.id);
                    if !text.corrections.is_empty() {
                        *original = text.id;
                    }
                }
            }
        }
        let mut links = Vec::new();
        for (&id, file) in &self.files {
            for (at, text) in file.texts.iter().enumerate() {
                if text.id > before.last_text
                    && let Some(&original) =
                        contents(file, text).find_map(|content| originals.get(&content))
                {
                    links.push((id, at, original));
                }
            }
        }
        for (file, at, original) in links {
            self.file_mut(file).texts[at].copy_of = Some(original);
        }
    }

    /// Whoever corrects or removes an original means that text alone. Whoever corrects a copy that
    /// stands in for its original takes its corrections as they are. `links` are from before that.
    pub(super) fn unlink_copies(&mut self, links: Vec<Link>, edited: &HashSet<Id>) {
        for link in links {
            let copy = self.files[&link.file].texts[link.at].id;
            if edited.contains(&link.original) || (link.has_inherited && edited.contains(&copy)) {
                self.file_mut(link.file).texts[link.at].copy_of = None;
            }
        }
    }

    /// Gives copies the corrections of originals that have gone, and takes back those of originals
    /// that have returned. Returns the files of the copies that this changes.
    pub(super) fn succeed_originals(
        &mut self,
        connection: &Connection,
        progress: &dyn Progress,
    ) -> Result<BTreeSet<Id>> {
        let (mut changed, mut corrected) = (BTreeSet::new(), Vec::new());
        let links = self.links();
        if links.is_empty() {
            return Ok(changed);
        }
        let files = self.file_of_each_text();
        let in_splits = texts_in_splits(connection)?;
        for link in links {
            let (file, former) = (
                self.files[&link.file].clone(),
                self.files[&files[&link.original]].clone(),
            );
            let original = former.texts.iter().find(|text| text.id == link.original);
            let original = original.expect("it is the file's");
            let was = &file.texts[link.at];
            let stands_in = !is_there(&former, original) && is_there(&file, was);
            let mut copy = was.clone();
            let inherited = if stands_in {
                &original.corrections
            } else {
                &Metadata::default()
            };
            take_beneath(&mut copy.corrections, inherited, ORIGINAL);
            if stands_in && copy.corrections != was.corrections {
                corrected.push(file.name());
            }
            if stands_in && former.digest == file.digest && self.is_out_of_reach(&former) {
                copy.copy_of = None;
                if copy.carried == Carried::default() {
                    copy.carried = self.added_with(&former, original);
                }
                // Its stored text would count beside the copy. A split may still need it.
                self.file_mut(files[&original.id]).gone |= !in_splits.contains(&original.id);
            }
            if copy != *was {
                self.file_mut(link.file).texts[link.at] = copy;
                changed.insert(link.file);
            }
        }
        if !corrected.is_empty() {
            progress.note(&format!(
                "corrections passed from originals that have gone to {}: {}",
                counted(corrected.len(), "text"),
                some_of(&corrected)
            ));
        }
        Ok(changed)
    }

    /// Whether all that the file was added or run with has gone from the disk.
    fn is_out_of_reach(&self, file: &FileRow) -> bool {
        let mut sources = file.layers.iter().map(|layer| &self.sources[&layer.source]);
        file.path().is_some_and(|path| !path.exists()) && !sources.any(SourceRow::can_be_reached)
    }

    /// What a text was given, apart from studies.
    fn added_with(&self, file: &FileRow, text: &TextRow) -> Carried {
        let mut file = file.clone();
        file.layers
            .retain(|layer| self.sources[&layer.source].study.is_none());
        let mut text = text.clone();
        let study_values = std::mem::take(&mut text.carried.study_values);
        let stack = self.stack(&file, View::default());
        let added = stack.map(|stack| stack.inherited(&text));
        Carried {
            study_values,
            ..added.unwrap_or(text.carried)
        }
    }

    pub(super) fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for (&id, file) in &self.files {
            for (at, text) in file.texts.iter().enumerate() {
                links.extend(text.copy_of.map(|original| {
                    Link {
                        file: id,
                        at,
                        original,
                        has_inherited: text
                            .corrections
                            .iter()
                            .any(|(_, value)| value.evidence == ORIGINAL),
                    }
                }));
            }
        }
        links
    }
}

/// The text `at` this place in a file is a copy of the `original`.
pub(super) struct Link {
    file: Id,
    at: usize,
    original: Id,
    has_inherited: bool,
}

fn is_there(file: &FileRow, text: &TextRow) -> bool {
    text.standing == Standing::Present
        && !file.gone
        && !file.layers.is_empty()
        && file.path().is_none_or(std::path::Path::exists)
}

fn texts_in_splits(connection: &Connection) -> Result<HashSet<Id>> {
    let mut query = connection.prepare("SELECT text FROM members")?;
    let texts = query.query_map([], |row| row.get(0))?;
    Ok(texts.collect::<Result<_, _>>()?)
}
