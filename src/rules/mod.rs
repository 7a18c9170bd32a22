//! Spelling rules as data: transcription, demutation, or whatever a rule file says.
//! The engine knows no language. The format is described in `docs/rules.md`.

mod chain;
mod parse;
mod program;
mod rule;
#[doc(hidden)]
pub mod sentences;
pub mod stats;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use chain::{Change, Normaliser, Rules, Stream};
pub use program::Uncovered;

use self::program::Program;
use self::rule::{Rule, Words};
use crate::Result;
use crate::model::metadata::language;
use crate::model::text::{head, is_letter};
use crate::resource::{self, Kind};

/// One rule file, with the files that it includes.
#[derive(Clone, Debug, Default)]
pub struct RuleSet {
    /// Its built-in name or its path.
    pub name: String,
    /// What it says that it does.
    pub title: String,
    /// What it asks to be cited.
    pub citations: Vec<String>,
    /// The text of its own file, then of those that it includes.
    sources: Vec<String>,
    steps: Vec<Step>,
    /// Sorted.
    alphabet: Option<Vec<char>>,
    /// Signs that are words, such as `&`.
    words: Vec<char>,
    /// Signs that belong to a word when they stand between its letters.
    joiners: Vec<char>,
    drops_punctuation: bool,
    /// Words that point to a section's language.
    cues: BTreeMap<String, String>,
    examples: Vec<Example>,
}

#[derive(Clone, Debug)]
struct Step {
    action: Action,
    /// The languages of its section; none outside sections.
    languages: Vec<String>,
    place: String,
    written: String,
}

#[derive(Clone, Debug)]
enum Action {
    Rewrite(Rule),
    /// These words skip all later steps.
    Keep(Words),
    Lowercase,
    Unaccent,
}

#[derive(Clone, Debug)]
struct Example {
    input: String,
    output: String,
    languages: Vec<String>,
    place: String,
}

/// What came of one of a rule file's examples.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The file and line of the example.
    pub place: String,
    /// The language that it was tried in.
    pub language: Option<String>,
    /// The text before the rules.
    pub input: String,
    /// What the file says should come out.
    pub expected: String,
    /// What came out.
    pub found: String,
}

impl RuleSet {
    /// A built-in rule set, or the file at this path from `base`.
    pub fn load(name: &str, base: &Path) -> Result<Self> {
        parse::parse(&resource::load(Kind::Rules, name, base)?)
    }

    /// The names of the built-in rule sets.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        resource::built_in(Kind::Rules).map(|(name, _)| name)
    }

    /// The file as it is written.
    pub fn text(&self) -> &str {
        self.sources.first().map_or("", String::as_str)
    }

    /// The languages that have a section.
    pub fn languages(&self) -> BTreeSet<&str> {
        self.steps
            .iter()
            .flat_map(|step| &step.languages)
            .map(String::as_str)
            .collect()
    }

    /// Runs every example, once for each language of its section.
    pub fn test(&self) -> Result<Vec<Outcome>> {
        let mut programs = BTreeMap::new();
        let mut outcomes = Vec::new();
        for example in &self.examples {
            let general = example.languages.is_empty().then_some(None);
            for language in example
                .languages
                .iter()
                .map(|language| Some(language.as_str()))
                .chain(general)
            {
                let program = programs
                    .entry(language)
                    .or_insert_with(|| Program::new(self, language));
                let Example {
                    input,
                    output: expected,
                    place,
                    ..
                } = example.clone();
                let found = program.apply(&input, &mut Uncovered::new())?;
                outcomes.push(Outcome {
                    place,
                    language: language.map(str::to_owned),
                    input,
                    expected,
                    found,
                });
            }
        }
        Ok(outcomes)
    }

    /// An earlier stage of a language takes the sections of the modern one, too.
    fn is_for(&self, step: &Step, language: Option<&str>) -> bool {
        let named = |language: &str| {
            step.languages
                .iter()
                .any(|section| section == language || section == language::modern(language))
        };
        step.languages.is_empty() || language.is_some_and(named)
    }

    #[inline]
    fn in_alphabet(&self, c: char) -> bool {
        self.alphabet
            .as_ref()
            .is_some_and(|alphabet| alphabet.binary_search(&c).is_ok())
    }

    /// The language whose cue words clearly lead in the openings of these texts.
    fn guess_language(&self, texts: &[&str]) -> Option<&str> {
        let mut hits: BTreeMap<&str, usize> = BTreeMap::new();
        let mut words = 0;
        let openings = texts
            .iter()
            .take(256)
            .map(|text| head(text, (1 << 16) / texts.len().min(256)));
        for word in openings
            .flat_map(|text| text.split(|c| !is_letter(c)))
            .filter(|word| !word.is_empty())
        {
            words += 1;
            if let Some(language) = self.cues.get(&word.to_lowercase()) {
                *hits.entry(language).or_default() += 1;
            }
        }
        let all: usize = hits.values().sum();
        hits.into_iter()
            .find(|&(_, count)| count * 2 > all && count * 30 > words)
            .map(|(language, _)| language)
    }
}
