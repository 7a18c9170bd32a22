//! The SQLite catalogue of texts, metadata, findings and splits. No other module speaks SQL.

mod cache;
mod splits;
mod texts;

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};
pub use splits::{LeftOut, Member, Split};
pub use texts::{Entry, Outcome};
pub(crate) use texts::{Given, Reading};

use crate::model::metadata::Scheme;
use crate::{Error, Result};

/// One for each format version, in order.
const MIGRATIONS: &[M] = &[M::up(include_str!("schema.sql"))];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"dair");

/// An open catalogue. Each change is one transaction, so a failure leaves it as it was.
pub struct Catalogue {
    connection: Connection,
}

impl Catalogue {
    /// Opens a catalogue that exists.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Err(Error::input(
                path.display(),
                "there is no catalogue here; `dair add` or `dair run` makes one, and --catalogue names another",
            ));
        }
        Self::create(path)
    }

    /// Opens a catalogue, making it and its folder if there is none.
    pub fn create(path: &Path) -> Result<Self> {
        let fault = |problem: String| Error::input(path.display(), problem);
        let foreign =
            || fault("this is not a dair catalogue; name another file with --catalogue".to_owned());
        let failed = |error: rusqlite::Error| match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => foreign(),
            _ => fault(format!("the catalogue cannot be opened: {error}")),
        };
        path.parent()
            .iter()
            .try_for_each(|folder| std::fs::create_dir_all(folder).map_err(Error::io(folder)))?;
        let mut connection = Connection::open(path).map_err(failed)?;
        // Another dair may be in the middle of storing a long text.
        connection.busy_timeout(Duration::from_secs(120))?;
        let state = |connection: &Connection| {
            let query = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id";
            connection
                .query_row(query, [], |row| <(usize, i32, usize)>::try_from(row))
                .map_err(failed)
        };
        let (version, application, tables) = state(&connection)?;
        if application != APPLICATION_ID && (tables > 0 || version > 0) {
            return Err(foreign());
        }
        if version > MIGRATIONS.len() {
            return Err(fault(format!(
                "a newer dair wrote this catalogue (format {version}; this one reads up to {}); upgrade dair",
                MIGRATIONS.len()
            )));
        }
        if version < MIGRATIONS.len() {
            // With a write-ahead log a commit need not wait for the disk, and readers do not block writers.
            let migrate = |connection: &mut Connection| -> Result<(), Box<dyn std::error::Error>> {
                connection.execute_batch("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL")?;
                connection.set_transaction_behavior(TransactionBehavior::Immediate);
                Ok(Migrations::from_slice(MIGRATIONS).to_latest(connection)?)
            };
            // Another process may be doing the same at this moment, and then only one succeeds.
            let mut tries = 0;
            while let Err(error) = migrate(&mut connection) {
                tries += 1;
                if tries == 5 {
                    return Err(fault(format!("the catalogue cannot be set up: {error}")));
                }
                std::thread::sleep(Duration::from_millis(50));
            }
        }
        connection
            .execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000")?;
        Ok(Self { connection })
    }

    /// The periods of the last study that ran here, or else the PLD papers'.
    pub fn scheme(&self) -> Result<Scheme> {
        let stored = self.connection.query_row(
            "SELECT value FROM settings WHERE name = 'periods'",
            [],
            |row| from_json(row, 0),
        );
        Ok(stored.optional()?.unwrap_or_default())
    }

    pub(crate) fn store_scheme(&mut self, scheme: &Scheme) -> Result<()> {
        self.connection.execute(
            "INSERT OR REPLACE INTO settings VALUES ('periods', ?)",
            [to_json(scheme)?],
        )?;
        Ok(())
    }

    /// A transaction that takes the write lock at once, so that it can wait for another writer.
    fn write(&mut self) -> Result<Transaction<'_>> {
        Ok(self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)?)
    }
}

fn to_json(value: &impl serde::Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

fn from_json<T: serde::de::DeserializeOwned>(
    row: &rusqlite::Row,
    column: usize,
) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, error.into())
    })
}
