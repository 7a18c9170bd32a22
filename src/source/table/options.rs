//! What a user can say about how a metadata table is read.

use std::collections::BTreeMap;

use crate::Result;
use crate::model::text::{Encoding, encoding_named};

/// How a metadata table is read.
///
/// ```no_run
/// let options = dair::TableOptions::default()
///     .column("first-edition", "year")
///     .column("genre", "_");
/// let source = dair::Source::path("texts").metadata_with("metadata.tsv", options)?;
/// # Ok::<(), dair::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct TableOptions {
    /// The field that each of these headers stands for. The field `_` passes over a column, and
    /// the header `*` with it passes over all that are not named here.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: BTreeMap<String, String>,
    /// The sheet of a workbook. By default, the visible one with the widest header.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The encoding of a CSV file, where detection gets it wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// Whether the table describes more files than are there.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub extra_rows: bool,
}

impl TableOptions {
    /// Takes the column with this header for a field, or with `_` passes over it.
    pub fn column(mut self, header: &str, field: &str) -> Self {
        self.columns.insert(header.to_owned(), field.to_owned());
        self
    }

    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn checked_encoding(&self) -> Result<Option<&'static Encoding>> {
        self.encoding.as_deref().map(encoding_named).transpose()
    }

    /// These options, and the `earlier` ones that they do not give again.
    pub(super) fn over(&self, earlier: &Self) -> Self {
        let with_columns = if self.columns.is_empty() {
            earlier
        } else {
            self
        };
        Self {
            columns: with_columns.columns.clone(),
            sheet: self.sheet.clone().or(earlier.sheet.clone()),
            encoding: self.encoding.clone().or(earlier.encoding.clone()),
            extra_rows: self.extra_rows || earlier.extra_rows,
        }
    }
}
