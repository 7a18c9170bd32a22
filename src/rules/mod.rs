//! Spelling rules as data: transcription, demutation, or whatever a rule file says.
//! The engine knows no language. The format is described in `docs/rules.md`.

mod apply;
mod normaliser;
mod parse;
mod program;
mod rule;
pub(crate) mod sentences;
mod set;
pub(crate) mod stats;
#[cfg(test)]
mod tests;
mod uncovered;
mod word;

use std::collections::BTreeSet;
use std::path::Path;

pub(crate) use self::normaliser::Normaliser;
pub(crate) use self::set::RuleSet;
pub(crate) use self::uncovered::Uncovered;
pub(crate) use self::word::Cause;
use crate::Result;
use crate::model::metadata::language;
use crate::model::text::sha256;
use crate::resource::{self, Kind};

/// One or more rule files, which apply in turn.
///
/// ```
/// # use dair::Rules;
/// let rules = Rules::load("common", std::path::Path::new(""))?;
/// assert_eq!(rules.apply("Philosophia", Some("pt"), &())?, "filosofia");
/// # Ok::<(), dair::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rules {
    sets: Vec<RuleSet>,
}

impl Rules {
    /// Loads built-in names or paths from `base`, separated by commas.
    pub fn load(names: &str, base: &Path) -> Result<Self> {
        let mut sets = Vec::new();
        for name in names.split(',') {
            sets.push(RuleSet::load(name.trim(), base)?);
        }
        Ok(Self { sets })
    }

    /// The names of the built-in rule files.
    pub fn built_in_names() -> Vec<&'static str> {
        resource::built_in(Kind::Rules)
            .map(|(name, _)| name)
            .collect()
    }

    /// One rule file as it is written, by its built-in name or its path from `base`.
    pub fn file_text(name: &str, base: &Path) -> Result<String> {
        let mut set = RuleSet::load(name, base)?;
        Ok(set.sources.swap_remove(0))
    }

    /// The sets, in order.
    pub(crate) fn sets(&self) -> &[RuleSet] {
        &self.sets
    }

    /// A hash of every file in the chain. Lock files hold it, so its definition must not change.
    pub fn fingerprint(&self) -> String {
        let hashes = self.sets.iter().map(|set| sha256(set.sources.concat()));
        sha256(hashes.collect::<String>())
    }

    /// The language that the rule files' cue words find in these texts.
    pub fn guess_language(&self, texts: &[&str]) -> Option<&str> {
        self.sets.iter().find_map(|set| set.guess_language(texts))
    }

    /// What the user should know about the section that was chosen, if anything.
    pub(crate) fn section_note(&self, language: Option<&str>, guessed: bool) -> Option<String> {
        let sections: BTreeSet<&str> = self.sets.iter().flat_map(RuleSet::languages).collect();
        if sections.is_empty() {
            return None;
        }
        let listed = Vec::from_iter(sections.iter().copied()).join(", ");
        let Some(code) = language.map(language::code) else {
            return Some(format!(
                "the language is not known, so only the general rules apply; \
                 --language chooses a section ({listed})"
            ));
        };
        if guessed {
            return Some(format!(
                "the text reads as {}, so the rules' [{code}] section applies; \
                 --language overrules",
                language::name(&code)
            ));
        }
        if sections.contains(code.as_str()) || sections.contains(language::modern(&code)) {
            return None;
        }
        Some(format!(
            "the rules have no section for `{code}` (only {listed}), \
             so only the general rules apply"
        ))
    }
}
