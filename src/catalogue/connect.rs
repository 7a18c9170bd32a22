//! Opens a catalogue's file, whatever its format and wherever it lies.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::FORMAT;
use crate::disk::place;
use crate::{Error, Result};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"dair");

/// How long to wait for another dair, which may be in the middle of adding a large corpus.
const PATIENCE: Duration = Duration::from_secs(600);

/// SQLite writes a journal beside the catalogue.
pub(super) fn can_hold_journal(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}

/// A connection to a catalogue or an empty file, with its format. SQLite itself falls back to
/// reading where it may not write.
pub(super) fn connect(path: &Path) -> Result<(Connection, u32)> {
    let fault = |problem: &str| Error::input(path.display(), problem);
    let foreign = || fault("this is not a dair catalogue; name another file with --catalogue");
    let opened = match inspect(path, OpenFlags::SQLITE_OPEN_READ_WRITE) {
        Err(error) if cannot_lock(&error) && !has_unfinished_change(path) => inspect(
            unlocked(path)?,
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
        ),
        opened => opened,
    };
    let (connection, header) = opened.map_err(|error| match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => foreign(),
        _ => fault(&format!("the catalogue cannot be opened: {error}")),
    })?;
    if header.application != APPLICATION_ID && (header.tables > 0 || header.format > 0) {
        return Err(foreign());
    }
    if header.format > FORMAT {
        return Err(fault(&format!(
            "a newer dair wrote this catalogue (format {}; this one reads up to {FORMAT}); upgrade \
             dair",
            header.format
        )));
    }
    Ok((connection, header.format))
}

struct Header {
    format: u32,
    application: i32,
    tables: u32,
}

fn inspect(path: impl AsRef<Path>, flags: OpenFlags) -> rusqlite::Result<(Connection, Header)> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(PATIENCE)?;
    let query = "SELECT *, (SELECT count(*) FROM sqlite_schema) \
                 FROM pragma_user_version, pragma_application_id";
    let header = connection.query_row(query, [], |row| {
        Ok(Header {
            format: row.get(0)?,
            application: row.get(1)?,
            tables: row.get(2)?,
        })
    })?;
    Ok((connection, header))
}

/// Format 1 needs a file beside it even to be read, and some network disks have no locks.
fn cannot_lock(error: &rusqlite::Error) -> bool {
    use ErrorCode::{CannotOpen, ReadOnly, SystemIoFailure};
    matches!(
        error.sqlite_error_code(),
        Some(CannotOpen | ReadOnly | SystemIoFailure)
    )
}

/// Without its log or journal, such a catalogue would be read wrongly.
fn has_unfinished_change(path: &Path) -> bool {
    ["-wal", "-journal"].iter().any(|suffix| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        std::fs::metadata(name).is_ok_and(|file| file.len() > 0)
    })
}

/// The address by which SQLite reads a file without locking it.
fn unlocked(path: &Path) -> Result<String> {
    let path = place::real_path(path)?;
    let bytes = path.as_os_str().as_encoded_bytes();
    let encoded = percent_encoding::percent_encode(bytes, percent_encoding::NON_ALPHANUMERIC);
    Ok(format!("file:{encoded}?immutable=1"))
}

/// SQLite keeps it in memory or among the system's temporary files, and deletes it afterwards.
pub(super) fn temporary_copy(original: &Connection) -> Result<Connection> {
    let mut copy = Connection::open("")?;
    rusqlite::backup::Backup::new(original, &mut copy)?.run_to_completion(
        i32::MAX,
        Duration::ZERO,
        None,
    )?;
    Ok(copy)
}
