//! Sets up a new catalogue, or brings one of format 1 to format 2, in one transaction.
//!
//! Format 1 knew a text by its full path, and kept neither sources nor reading options. Its texts
//! keep their ids, their running text and all their values. What was given with them is carried
//! until a source gives it again, and how they were read is worked out from the result.

mod relocate;
mod studies;
mod texts;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::{Connection, TransactionBehavior};

use self::relocate::{find_beside_the_catalogue, follow_links};
pub(super) use self::studies::texts_of_old_study;
use self::studies::{old_studies, set_study_values_apart};
use self::texts::{OldFile, move_contents, old_files};
use super::places::Places;
use super::rows::{FileRow, Id, Layer, Rows, TextRow, next_id};
use super::sources::SourceRow;
use super::{FORMAT, View};
use crate::Result;
use crate::source::Source;
use crate::source::files::Stamp;

/// `folder` holds the catalogue.
pub(super) fn upgrade(connection: &mut Connection, folder: &Path) -> Result<()> {
    // A write-ahead log works neither on a network disk nor in a folder that can only be read.
    connection.execute_batch(
        "PRAGMA page_size = 16384; PRAGMA journal_mode = DELETE; PRAGMA foreign_keys = OFF",
    )?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have done it while this one waited for the lock.
    match transaction.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => transaction.execute_batch(include_str!("../format2.sql"))?,
        1 => from_format_1(&transaction, folder)?,
        _ => return Ok(()),
    }
    transaction.pragma_update(None, "user_version", FORMAT)?;
    Ok(transaction.commit()?)
}

fn from_format_1(connection: &Connection, folder: &Path) -> Result<()> {
    connection.execute_batch("ALTER TABLE texts RENAME TO old_texts")?;
    connection.execute_batch(include_str!("../format2.sql"))?;
    let mut files = old_files(connection)?;
    for file in &mut files {
        move_contents(connection, file)?;
    }
    find_beside_the_catalogue(&mut files, folder);
    let roots: Vec<_> = files.iter().map(OldFile::root).collect();
    follow_links(&mut files)?;
    let studies = old_studies(connection)?;
    set_study_values_apart(connection, &mut files)?;

    let empty = Rows {
        places: Places::new(folder),
        ..Rows::default()
    };
    let mut rows = empty.clone();
    let mut sources: BTreeMap<_, Id> = BTreeMap::new();
    for (file, root) in files.into_iter().zip(roots) {
        let source = *sources
            .entry(root)
            .or_insert_with(|| rows.new_rootless_source());
        rows.take_file(file, source);
    }
    rows.studies = studies;
    rows.save(connection, &empty)?;
    Ok(connection.execute_batch(
        "DELETE FROM sqlite_sequence WHERE name = 'texts';
         UPDATE sqlite_sequence SET name = 'texts' WHERE name = 'old_texts';
         DROP TABLE bodies; DROP TABLE originals; DROP TABLE fields; DROP TABLE findings;
         DROP TABLE results; DROP TABLE old_texts",
    )?)
}

impl Rows {
    fn new_rootless_source(&mut self) -> Id {
        let source = Source::paths(Vec::<PathBuf>::new());
        let id = next_id(&self.sources);
        self.sources.insert(
            id,
            SourceRow {
                study: None,
                position: id,
                source,
            },
        );
        id
    }

    fn take_file(&mut self, old: OldFile, source: Id) {
        let (found, given) = Default::default();
        let layer = Layer {
            source,
            name: old.name,
            depth: 0,
            format: None,
            found,
            given,
        };
        let is_plain_file =
            old.location.path().is_some_and(|path| !path.is_dir()) && !old.location.is_member();
        let mut file = FileRow {
            stamp: is_plain_file.then_some(Stamp {
                size: old.size,
                modified: None,
            }),
            location: Some(old.location),
            digest: old.digest,
            gone: false,
            layers: vec![layer],
            texts: old.texts,
        };
        for at in 0..file.texts.len() {
            file.texts[at].carried.options = old.options.clone();
            // Corrections did not have a text read again.
            let as_read = TextRow {
                carried: file.texts[at].carried.clone(),
                ..TextRow::default()
            };
            let mut options = self
                .stack(&file, View::default())
                .expect("it has a layer")
                .options(&as_read);
            let reading = &mut file.texts[at].readings[0];
            options.language.take_if(|_| !reading.depends_on_language);
            reading.options = options;
        }
        self.files.insert(next_id(&self.files), Arc::new(file));
    }
}
