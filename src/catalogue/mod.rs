//! The SQLite catalogue. No other module speaks SQL.
//!
//! It stores what the user declared (sources, studies, corrections) and derives the rest. `update`
//! brings each source's files and layers up to date, and `view` lays those over one another to
//! give the entries that later stages see.

mod cache;
mod changes;
mod connect;
mod copies;
mod corrections;
mod declare;
mod entry;
mod identity;
mod intake;
mod listing;
mod migrate;
mod moves;
mod places;
mod presence;
mod readings;
mod rows;
mod scan;
mod sources;
mod splits;
mod store;
mod update;
mod view;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use cache::Cached;
pub use changes::Changes;
pub(crate) use corrections::Travelling;
pub(crate) use declare::DeclaredStudy;
pub use entry::Entry;
pub(crate) use listing::marks_of;
pub(crate) use rows::Carried;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use splits::Split;
pub(crate) use splits::{LeftOut, Member, unreadable};
pub(crate) use view::View;

use self::connect::{can_hold_journal, connect, temporary_copy};
use self::presence::Presence;
use self::rows::Rows;
use crate::disk::place;
use crate::model::metadata::Scheme;
use crate::{Error, Result};

const FORMAT: u32 = 2;

/// An open catalogue. Each change is one transaction, so a failure leaves it as it was.
pub struct Catalogue {
    connection: Connection,
    /// The real path of its file, unless it is in memory.
    path: Option<PathBuf>,
    /// The folder from which its places count.
    folder: PathBuf,
    is_writable: bool,
    /// Its rows as last read, with SQLite's count of other processes' changes by then.
    loaded: RefCell<Option<(i64, Arc<Rows>)>>,
    presence: RefCell<Option<Arc<Presence>>>,
}

impl Catalogue {
    /// Opens a catalogue to read it. Nothing is written, not even to keep findings for later.
    pub fn read_only(path: impl AsRef<Path>) -> Result<Self> {
        let path = existing(path.as_ref())?;
        let (mut connection, format) = connect(path)?;
        let real_path = place::real_path(path)?;
        if format < FORMAT {
            connection = temporary_copy(&connection)?;
            migrate::upgrade(&mut connection, folder_of(&real_path))?;
        }
        connection.pragma_update(None, "query_only", true)?;
        Self::new(connection, Some(real_path), false)
    }

    /// Opens a catalogue that exists. Where it cannot be written, it is opened to be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = existing(path.as_ref())?;
        let (mut connection, format) = connect(path)?;
        let real_path = place::real_path(path)?;
        if connection.is_readonly(rusqlite::MAIN_DB)? || !can_hold_journal(folder_of(&real_path)) {
            return Self::read_only(path);
        }
        if format < FORMAT {
            migrate::upgrade(&mut connection, folder_of(&real_path))?;
        }
        Self::new(connection, Some(real_path), true)
    }

    /// Opens a catalogue to read it and to keep findings in it. One of an earlier format is only
    /// read, and so stays as it is.
    pub fn for_screening(path: impl AsRef<Path>) -> Result<Self> {
        let (_, format) = connect(existing(path.as_ref())?)?;
        if format < FORMAT {
            Self::read_only(path)
        } else {
            Self::open(path)
        }
    }

    /// Opens a catalogue, making it and its folder if there is none.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.exists() {
            let folder = folder_of(path);
            std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
            let created = std::fs::File::options()
                .append(true)
                .create(true)
                .open(path);
            created.map_err(Error::io(path))?;
        }
        Self::open(path)
    }

    /// An empty catalogue that is never stored.
    pub fn in_memory() -> Result<Self> {
        let mut connection = Connection::open_in_memory()?;
        migrate::upgrade(&mut connection, Path::new(""))?;
        Self::new(connection, None, true)
    }

    fn new(connection: Connection, path: Option<PathBuf>, is_writable: bool) -> Result<Self> {
        connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")?;
        connection.set_prepared_statement_cache_capacity(32);
        let folder = match &path {
            Some(path) => folder_of(path).to_owned(),
            None => place::real_path(Path::new(""))?,
        };
        Ok(Self {
            connection,
            path,
            folder,
            is_writable,
            loaded: RefCell::new(None),
            presence: RefCell::new(None),
        })
    }

    /// The periods of the last study that ran here, or else the PLD papers'.
    pub fn scheme(&self) -> Result<Scheme> {
        Ok(setting(&self.connection, "periods")?.unwrap_or_default())
    }

    /// Holds the catalogue still, and spares SQLite a lock for each query.
    fn snapshot(&self) -> Result<Option<Transaction<'_>>> {
        let is_needed = self.connection.is_autocommit();
        Ok(is_needed
            .then(|| self.connection.unchecked_transaction())
            .transpose()?)
    }

    fn rows(&self) -> Result<Arc<Rows>> {
        let _snapshot = self.snapshot()?;
        let version = self
            .connection
            .pragma_query_value(None, "data_version", |row| row.get(0))?;
        if let Some((loaded_at, rows)) = &*self.loaded.borrow()
            && *loaded_at == version
        {
            return Ok(rows.clone());
        }
        let rows = Arc::new(Rows::load(&self.connection, &self.folder)?);
        self.presence.take();
        self.loaded.replace(Some((version, rows.clone())));
        Ok(rows)
    }

    /// A transaction that takes the write lock at once, so that it can wait for another writer.
    fn write(&self) -> Result<Transaction<'_>> {
        self.check_writable()?;
        Ok(Transaction::new_unchecked(
            &self.connection,
            TransactionBehavior::Immediate,
        )?)
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.is_writable
    }

    fn check_writable(&self) -> Result<()> {
        match &self.path {
            Some(path) if !self.is_writable => Err(Error::input(
                path.display(),
                "the catalogue can only be read; copy it to a folder that you may write in",
            )),
            _ => Ok(()),
        }
    }

    /// Changes the rows in one transaction, and stores those that then differ.
    fn change<T>(&mut self, work: impl FnOnce(&Connection, &mut Rows) -> Result<T>) -> Result<T> {
        let transaction = self.write()?;
        let before = self.rows()?;
        let mut rows = Rows::clone(&before);
        let outcome = work(&transaction, &mut rows)?;
        rows.save(&transaction, &before)?;
        transaction.commit()?;
        self.presence.take();
        if let Some((_, loaded)) = self.loaded.borrow_mut().as_mut() {
            *loaded = Arc::new(rows);
        }
        Ok(outcome)
    }
}

fn existing(path: &Path) -> Result<&Path> {
    if !path.exists() {
        return Err(Error::NotFound(format!(
            "{}: there is no catalogue here; `dair add` or `dair run` makes one, and --catalogue \
             names another",
            path.display()
        )));
    }
    Ok(path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn setting<T: DeserializeOwned>(connection: &Connection, name: &str) -> Result<Option<T>> {
    let query = "SELECT value FROM settings WHERE name = ?";
    Ok(connection
        .query_row(query, [name], |row| from_json(row, 0))
        .optional()?)
}

/// Writes nothing if the setting is so already.
fn store_setting(connection: &Connection, name: &str, value: &impl Serialize) -> Result<()> {
    let upsert = "INSERT INTO settings VALUES (?1, ?2) \
                  ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2";
    connection.execute(upsert, [name, &to_json(value)])?;
    Ok(())
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("all keys are strings")
}

fn from_json<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, error.into())
    })
}
