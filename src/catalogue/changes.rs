//! Tells the user what a command did to the catalogue's texts.

use std::sync::Arc;

use foldhash::HashMap;

use super::Entry;
use super::rows::{Id, Rows, TextRow};
use super::update::Placed;
use crate::model::text::{counted, some_of};
use crate::{Error, Progress};

/// What came of adding texts. It prints as `3 texts added, 1 updated, 0 unchanged`.
#[derive(Debug, Default)]
pub struct Changes {
    /// How many texts are new.
    pub added: usize,
    /// How many have other words, fields or names than before.
    pub updated: usize,
    /// How many were there already, just so.
    pub unchanged: usize,
    /// The files and rows that could not be used. The others went in.
    pub faults: Vec<Error>,
}

impl std::fmt::Display for Changes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let added = counted(self.added, "text");
        write!(
            f,
            "{added} added, {} updated, {} unchanged",
            self.updated, self.unchanged
        )
    }
}

/// Counts what happened to the texts, and tells of those that were found under new names.
pub(super) fn report(
    rows: &Rows,
    before: &Rows,
    placed: &[Placed],
    progress: &dyn Progress,
) -> Changes {
    let mut changes = Changes::default();
    let mut renamed = Vec::new();
    let none_is_named = placed.iter().all(|placed| !placed.is_named);
    for placed in placed {
        let Some(file) = rows.files.get(&placed.id) else {
            continue;
        };
        let Some(stack) = rows.stack(file, placed.view) else {
            continue;
        };
        let is_counted = placed.is_named || none_is_named;
        let was = before.files.get(&placed.id);
        if was.is_some_and(|was| Arc::ptr_eq(was, file)) && file.layers.len() == 1 {
            changes.unchanged += if is_counted {
                file.present_texts().count()
            } else {
                0
            };
            continue;
        }
        let old_file = before.files.get(&placed.id).filter(|old| !old.gone);
        let old_stack = old_file.and_then(|old| {
            before
                .stack(old, placed.view)
                .or_else(|| before.stack(old, before.catalogue_view()))
        });
        if let Some(old) = before.files.get(&placed.id).filter(|_| placed.has_moved) {
            renamed.push(format!(
                "{} is now {}",
                old.name(),
                placed.listing.file.shown
            ));
        }
        let old_texts: HashMap<Id, &TextRow> = old_file
            .iter()
            .flat_map(|old| old.present_texts())
            .map(|text| (text.id, text))
            .collect();
        for text in file.present_texts() {
            match (old_file, &old_stack, old_texts.get(&text.id)) {
                (Some(old_file), Some(old_stack), Some(old)) => {
                    if !is_same(old_stack.entry(old_file, old), stack.entry(file, text)) {
                        changes.updated += 1;
                    } else if is_counted {
                        changes.unchanged += 1;
                    }
                }
                _ => changes.added += 1,
            }
        }
    }
    if !renamed.is_empty() {
        progress.note(&format!(
            "{} found again by content, with any corrections: {}",
            counted(renamed.len(), "file"),
            some_of(&renamed)
        ));
    }
    changes
}

/// Where a text lies, and what its values' evidence is, are not part of it.
fn is_same(a: Option<Entry>, b: Option<Entry>) -> bool {
    a.zip(b).is_some_and(|(a, b)| {
        (&a.name, &a.hash) == (&b.name, &b.hash) && a.metadata.fields().eq(b.metadata.fields())
    })
}
