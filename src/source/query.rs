//! What is looked for in a source.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::refuse;

/// What is looked for in a source. A source refuses the fields that it cannot search by.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Query {
    /// The language; for Wikisource, which wiki.
    pub language: Option<String>,
    /// Words of the author's name; for Wikisource, the name on the author's page.
    pub author: Option<String>,
    /// Words of a subject heading.
    pub subject: Option<String>,
    /// The likely period, from the author's life, such as `XIX-2` or `1800-1850`.
    pub period: Option<String>,
    /// Fiction or nonfiction.
    pub genre: Option<String>,
    /// In a zip, only the files whose paths fit one of these patterns, such as `level1/*.xml`.
    pub include: Vec<String>,
    /// At most this many results.
    pub limit: Option<usize>,
}

impl Query {
    /// A key that the source would ignore must not seem to have been obeyed.
    pub(super) fn check(&self, accepted: &[&str]) -> Result<()> {
        let keys = [
            ("language", self.language.is_some()),
            ("author", self.author.is_some()),
            ("subject", self.subject.is_some()),
            ("period", self.period.is_some()),
            ("genre", self.genre.is_some()),
            ("include", !self.include.is_empty()),
            ("limit", self.limit.is_some()),
        ];
        for (key, is_given) in keys {
            if is_given && !accepted.contains(&key) {
                refuse!(
                    Setting,
                    "this source cannot be searched by {key}; leave it out, \
                     and choose among the texts afterwards with --where"
                );
            }
        }
        Ok(())
    }

    pub(super) fn apply_limit<T>(&self, results: &mut Vec<T>) {
        if let Some(limit) = self.limit {
            results.truncate(limit);
        }
    }
}
