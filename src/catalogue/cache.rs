//! Work that is kept so that it need not be done again. Later stages give it its shape.

use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Catalogue, Entry, from_json, to_json};
use crate::Result;

impl Catalogue {
    /// A study's stored result, if it was made by this recipe.
    pub(crate) fn result<T: DeserializeOwned>(
        &self,
        study: &str,
        recipe: &str,
    ) -> Result<Option<T>> {
        let query = "SELECT result FROM results WHERE study = ? AND recipe = ?";
        Ok(self
            .connection
            .query_row(query, [study, recipe], |row| from_json(row, 0))
            .optional()?)
    }

    pub(crate) fn store_result(
        &mut self,
        study: &str,
        recipe: &str,
        result: &impl Serialize,
    ) -> Result<()> {
        self.connection.execute(
            "INSERT OR REPLACE INTO results VALUES (?, ?, ?)",
            [study, recipe, &to_json(result)?],
        )?;
        Ok(())
    }

    /// The findings for each of `entries`, if all were made in this screening.
    pub(crate) fn findings<T: DeserializeOwned>(
        &self,
        screening: &str,
        entries: &[Entry],
    ) -> Result<Option<Vec<T>>> {
        let mut query = self
            .connection
            .prepare("SELECT text, found FROM findings WHERE screening = ?")?;
        let rows = query.query_map([screening], |row| Ok((row.get(0)?, from_json(row, 1)?)))?;
        let mut found: foldhash::HashMap<i64, T> = rows.collect::<Result<_, _>>()?;
        Ok(entries
            .iter()
            .map(|entry| found.remove(&entry.id))
            .collect())
    }

    pub(crate) fn store_findings(
        &mut self,
        screening: &str,
        entries: &[Entry],
        findings: &[impl Serialize],
    ) -> Result<()> {
        let transaction = self.write()?;
        for (entry, found) in entries.iter().zip(findings) {
            let mut insert = transaction.prepare_cached(
                "INSERT OR REPLACE INTO findings SELECT id, ?, ? FROM texts WHERE id = ?",
            )?;
            insert.execute(params![screening, to_json(found)?, entry.id])?;
        }
        Ok(transaction.commit()?)
    }
}

impl crate::source::remote::Store for Catalogue {
    fn download(&self, address: &str) -> Result<Option<Vec<u8>>> {
        Ok(self
            .connection
            .query_row(
                "SELECT bytes FROM downloads WHERE address = ?",
                [address],
                |row| row.get(0),
            )
            .optional()?)
    }

    fn store_download(&self, address: &str, bytes: &[u8]) -> Result<()> {
        self.connection.execute(
            "INSERT OR REPLACE INTO downloads VALUES (?, ?)",
            params![address, bytes],
        )?;
        Ok(())
    }
}
