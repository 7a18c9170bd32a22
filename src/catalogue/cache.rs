//! Work that is kept so that it need not be done again, and downloads.

use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Catalogue, from_json, to_json};
use crate::Result;
use crate::source::Store;

/// Of each kind, one is kept for every study and this many more, for the catalogue as a whole and
/// for a change that is taken back.
const SPARE: usize = 2;

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Cached {
    Findings,
    Results,
    Comparison,
}

impl Catalogue {
    /// `key` is a hash of all that the work depends on, dair's own build included.
    pub(crate) fn cached<T: DeserializeOwned>(&self, kind: Cached, key: &str) -> Result<Option<T>> {
        let query = "SELECT value FROM cache WHERE kind = ? AND key = ?";
        let value = self
            .connection
            .query_row(query, [kind.into(), key], |row| from_json(row, 0));
        Ok(value.optional()?)
    }

    /// Keeps work for later, unless the catalogue is only being read.
    pub(crate) fn cache(&self, kind: Cached, key: &str, value: &impl Serialize) -> Result<()> {
        if !self.is_writable {
            return Ok(());
        }
        let kind: &str = kind.into();
        let transaction = self.write()?;
        transaction.execute(
            "INSERT OR REPLACE INTO cache (kind, key, value) VALUES (?, ?, ?)",
            [kind, key, &to_json(value)],
        )?;
        transaction.execute(
            "DELETE FROM cache WHERE id IN (SELECT id FROM cache WHERE kind = ? ORDER BY id DESC \
             LIMIT -1 OFFSET ? + (SELECT count(*) FROM studies))",
            params![kind, SPARE],
        )?;
        Ok(transaction.commit()?)
    }
}

impl Store for Catalogue {
    fn download(&self, address: &str) -> Result<Option<Vec<u8>>> {
        let query = "SELECT bytes FROM downloads WHERE address = ?";
        Ok(self
            .connection
            .query_row(query, [address], |row| row.get(0))
            .optional()?)
    }

    fn store_download(&self, address: &str, bytes: &[u8]) -> Result<()> {
        self.check_writable()?;
        let insert = "INSERT OR REPLACE INTO downloads VALUES (?, ?)";
        self.connection.execute(insert, params![address, bytes])?;
        Ok(())
    }
}
