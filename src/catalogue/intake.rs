//! Reads the files that the catalogue does not hold as they are now wanted.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rusqlite::Connection;

use super::readings::{Fresh, Original, content};
use super::rows::{Id, Rows, TextRow};
use super::update::Placed;
use crate::extract::ReadOptions;
use crate::model::text::{sha256, some_of};
use crate::source::read::batches;
use crate::{BUILD, Error, Progress, Result};

/// A file that is due to be read, and how its texts are first taken out of it.
struct Due<'a> {
    /// Its index among the placed files.
    at: usize,
    placed: &'a Placed<'a>,
    options: ReadOptions,
}

type Read<'a> = Result<(Original<'a>, Vec<Fresh>)>;

/// Reads the files that are new, have changed, or are wanted in a new way. Returns the faults, by
/// the files' indices.
pub(super) fn read(
    connection: &Connection,
    rows: &mut Rows,
    placed: &[Placed],
    progress: &dyn Progress,
) -> Result<Vec<(usize, Error)>> {
    let mut due = Vec::new();
    for (at, placed) in placed.iter().enumerate() {
        let file = &rows.files[&placed.id];
        let readings = || file.present_texts().flat_map(|text| &text.readings);
        if placed.listing.digest.as_ref() == Some(&file.digest)
            && readings().all(|reading| reading.build == BUILD)
            && rows.lacking(file).is_empty()
        {
            rows.keep_readings(connection, placed.id, Vec::new())?;
            continue;
        }
        let stack = rows
            .stack(file, placed.view)
            .expect("it has just been given a layer");
        // A member's own corrections count once it is known which member it is.
        let options = match &file.texts[..] {
            [only] if only.member.is_none() => stack.options(only),
            texts => {
                let carried = texts
                    .first()
                    .map(|text| text.carried.clone())
                    .unwrap_or_default();
                stack.options(&TextRow {
                    carried,
                    ..TextRow::default()
                })
            }
        };
        due.push(Due {
            at,
            placed,
            options,
        });
    }
    let size = |due: &Due| due.placed.listing.file.size;
    progress.begin("Adding", due.iter().map(size).sum());

    // One batch is stored while the next is read. Ids follow the files' order.
    let mut faults = Vec::new();
    let mut waiting: Vec<(&Due, Read)> = Vec::new();
    let mut store = |batch: Vec<(&Due, Read)>| -> Result<()> {
        for (due, read) in batch {
            progress.go_on()?;
            match read.and_then(|read| store_file(connection, rows, due.placed, read, progress)) {
                Ok(()) => {}
                Err(error @ Error::Catalogue(_)) => return Err(error),
                Err(fault) => faults.push((due.at, fault)),
            }
            progress.advance(size(due));
        }
        Ok(())
    };
    for batch in batches(&due, size) {
        let mut next = Vec::new();
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = batch.par_iter().map(|due| (due, read_file(due))).collect());
            store(std::mem::take(&mut waiting))
        })?;
        waiting = next;
    }
    store(waiting)?;
    Ok(faults)
}

fn read_file<'a>(due: &Due<'a>) -> Read<'a> {
    let listing = due.placed.listing;
    let bytes = listing.file.read(listing.encoding.as_deref())?;
    let original = Original {
        shown: listing.file.shown.clone(),
        digest: sha256(&bytes),
        bytes,
    };
    let texts = original.read(&due.options)?;
    Ok((original, texts))
}

fn store_file(
    connection: &Connection,
    rows: &mut Rows,
    placed: &Placed,
    (original, texts): (Original, Vec<Fresh>),
    progress: &dyn Progress,
) -> Result<()> {
    rows.replace_texts(connection, placed.id, &original, texts)?;
    let reread = rows.reread(&rows.files[&placed.id], &original)?;
    rows.keep_readings(connection, placed.id, reread)?;
    let file = &rows.files[&placed.id];
    let stack = rows
        .stack(file, placed.view)
        .expect("it has just been given a layer");
    for reading in file.present_texts().filter_map(|text| stack.reading(text)) {
        for warning in &reading.warnings {
            progress.note(&format!("{}: {warning}", original.shown));
        }
    }
    Ok(())
}

/// Makes the readings that these files lack, from the bytes that the catalogue holds.
pub(super) fn read_again(
    connection: &Connection,
    rows: &mut Rows,
    files: BTreeSet<Id>,
    progress: &dyn Progress,
) -> Result<()> {
    let due: Vec<Id> = files
        .into_iter()
        .filter(|id| !rows.lacking(&rows.files[id]).is_empty())
        .collect();
    if due.is_empty() {
        return Ok(());
    }
    progress.begin("Reading again", due.len() as u64);
    let mut not_held = Vec::new();
    for batch in due.chunks(4 * rayon::current_num_threads()) {
        progress.go_on()?;
        let mut originals = Vec::new();
        for &id in batch {
            let file = &rows.files[&id];
            match content(connection, &file.digest)? {
                Some(bytes) => {
                    let (shown, digest) = (file.name(), file.digest.clone());
                    originals.push((
                        id,
                        Original {
                            shown,
                            bytes: bytes.into(),
                            digest,
                        },
                    ));
                }
                None => not_held.push(file.name()),
            }
        }
        let read = originals
            .par_iter()
            .map(|(id, original)| Ok((*id, rows.reread(&rows.files[id], original)?)));
        for (id, reread) in read.collect::<Result<Vec<_>>>()? {
            rows.keep_readings(connection, id, reread)?;
        }
        progress.advance(batch.len() as u64);
    }
    if !not_held.is_empty() {
        progress.warn(&format!(
            "to have {} read again, fetch it again or run its study; --offline will do",
            some_of(&not_held)
        ));
    }
    Ok(())
}
