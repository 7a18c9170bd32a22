//! What one rule file says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::program::Program;
use super::rule::{Rule, Words};
use super::{Uncovered, parse};
use crate::model::metadata::language;
use crate::model::text::{head, is_letter};
use crate::resource::{self, Kind};
use crate::{Progress, Result};

// A language is guessed from a sample. Its size was set by judgement: more is surer but slower.
const SAMPLE_TEXTS: usize = 256;
const SAMPLE_BYTES: usize = 1 << 16;

/// At least one word in this many must be a cue of the language that is guessed. Set by
/// judgement: a higher number guesses more often, also for languages that have no section.
const MAX_WORDS_PER_CUE: usize = 30;

/// One rule file, with the files that it includes.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleSet {
    /// Its built-in name or its path.
    pub name: String,
    /// What it says that it does.
    pub title: String,
    /// What it asks to be cited.
    pub citations: Vec<String>,
    /// The text of its own file, then of those that it includes.
    pub(super) sources: Vec<String>,
    pub(super) steps: Vec<Step>,
    /// Sorted.
    pub(super) alphabet: Option<Vec<char>>,
    /// Signs that are words, such as `&`.
    pub(super) word_signs: Vec<char>,
    /// Signs that belong to a word when they stand between its letters.
    pub(super) joiners: Vec<char>,
    pub(super) drops_punctuation: bool,
    /// Common words, each with the language that it points to.
    pub(super) cues: BTreeMap<String, String>,
    /// One for each language that an example is to be tried in.
    pub(super) examples: Vec<Example>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(super) action: Action,
    /// The languages of its section; none outside sections.
    pub(super) languages: Vec<String>,
    /// Its file and line.
    pub place: String,
    /// The line itself.
    pub written: String,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Rewrite(Rule),
    /// These words skip all later steps.
    Keep(Words),
    Lowercase,
    Unaccent,
}

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub input: String,
    pub expected: String,
    pub language: Option<String>,
    /// Its file and line.
    pub place: String,
}

/// An example that the rules do not bear out.
#[derive(Debug)]
pub(crate) struct Failure<'a> {
    pub example: &'a Example,
    pub found: String,
}

impl Step {
    /// An earlier stage of a language takes the sections of the modern one, too.
    pub(super) fn is_for(&self, language: Option<&str>) -> bool {
        if self.languages.is_empty() {
            return true;
        }
        let Some(code) = language else {
            return false;
        };
        self.languages
            .iter()
            .any(|section| section == code || section == language::modern(code))
    }
}

impl RuleSet {
    /// A built-in rule set, or the file at this path from `base`.
    pub fn load(name: &str, base: &Path) -> Result<Self> {
        parse::parse(&resource::load(Kind::Rules, name, base)?)
    }

    /// The languages that have a section.
    pub fn languages(&self) -> BTreeSet<&str> {
        self.steps
            .iter()
            .flat_map(|step| &step.languages)
            .map(String::as_str)
            .collect()
    }

    pub fn example_count(&self) -> usize {
        self.examples.len()
    }

    pub fn failed_examples(&self, progress: &dyn Progress) -> Result<Vec<Failure<'_>>> {
        let mut programs = BTreeMap::new();
        let mut failures = Vec::new();
        for example in &self.examples {
            progress.go_on()?;
            let language = example.language.as_deref();
            let program = programs
                .entry(language)
                .or_insert_with(|| Program::new(self, language));
            let found = program
                .apply(&example.input, &mut Uncovered::default())?
                .text;
            if found != example.expected {
                failures.push(Failure { example, found });
            }
        }
        Ok(failures)
    }

    #[inline]
    pub(super) fn in_alphabet(&self, c: char) -> bool {
        self.alphabet
            .as_ref()
            .is_some_and(|alphabet| alphabet.binary_search(&c).is_ok())
    }

    /// The language that has most of the cue words in the openings of these texts.
    pub(super) fn guess_language(&self, texts: &[&str]) -> Option<&str> {
        let sample = &texts[..texts.len().min(SAMPLE_TEXTS)];
        let mut cues_by_language: BTreeMap<&str, usize> = BTreeMap::new();
        let mut words = 0;
        for text in sample {
            let opening = head(text, SAMPLE_BYTES / sample.len());
            for word in opening
                .split(|c| !is_letter(c))
                .filter(|word| !word.is_empty())
            {
                words += 1;
                if let Some(language) = self.cues.get(&word.to_lowercase()) {
                    *cues_by_language.entry(language).or_default() += 1;
                }
            }
        }
        let all_cues: usize = cues_by_language.values().sum();
        for (language, cues) in cues_by_language {
            if cues * 2 > all_cues && cues * MAX_WORDS_PER_CUE > words {
                return Some(language);
            }
        }
        None
    }
}
