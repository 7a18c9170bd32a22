//! What a user or a source can say about how files are read.

use regex::Regex;

use super::{RAW, reader};
use crate::Result;
use crate::error::refuse;
use crate::model::text::{Encoding, encoding_named};

/// How a file is read.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// Take the text as it stands, with any markup and licence. This overrules `format`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub raw: bool,
    /// The encoding of files without a byte order mark, where detection gets it wrong: a label
    /// such as `utf-16le` or `macintosh`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// In TEI, take regularised and corrected readings instead of the original ones.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub regularised: bool,
    /// In TEI, leave out stage directions.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_stage: bool,
    /// In TEI, the language whose passages are kept, if not the one that the file declares:
    /// a code, tag or name, such as `pt`, `pt-PT` or `Portuguese`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The files' format, where detection gets it wrong: one of [`Self::formats`], in any case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// A regular expression. Lines of the text in which it is found are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drop_lines: Option<String>,
}

impl ReadOptions {
    /// The names of the formats that files can be read as.
    pub fn formats() -> Vec<&'static str> {
        reader::names().chain([RAW]).collect()
    }

    /// Fails if the encoding, the format or the pattern is wrong, as reading any file would.
    pub fn check(&self) -> Result<()> {
        self.checked_encoding()?;
        self.checked_pattern()?;
        if let Some(format) = &self.format {
            format_named(format)?;
        }
        Ok(())
    }

    pub(super) fn checked_pattern(&self) -> Result<Option<Regex>> {
        let Some(written) = &self.drop_lines else {
            return Ok(None);
        };
        match Regex::new(written) {
            Ok(pattern) => Ok(Some(pattern)),
            Err(error) => refuse!(
                Setting,
                "the pattern for lines to drop is not valid: {error}"
            ),
        }
    }

    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn checked_encoding(&self) -> Result<Option<&'static Encoding>> {
        self.encoding.as_deref().map(encoding_named).transpose()
    }
}

/// A format's name in standard form.
pub(crate) fn format_named(written: &str) -> Result<&'static str> {
    let formats = ReadOptions::formats();
    match formats
        .iter()
        .find(|name| name.eq_ignore_ascii_case(written))
    {
        Some(name) => Ok(name),
        None => refuse!(
            Setting,
            "unknown format `{written}`; files can be read as {}",
            formats.join(", ")
        ),
    }
}
