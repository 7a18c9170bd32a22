//! Measures texts against each other: shared passages, foreign passages and signs of modernised
//! spelling. It only measures; `study::audit` decides what follows.

mod audit;
mod foreign;
mod profiles;
pub(crate) mod repeats;
mod shared;
pub(crate) mod spelling;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::audit::in_stable_order;
pub use self::audit::{Audit, Exclusion};
use self::vocabulary::Vocabulary;
use crate::Progress;
use crate::model::metadata::language;

/// What screening found in one text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The runs of letters in it, which are the words that `shared` counts.
    pub words: u64,
    /// The language that it was screened as, stated or guessed.
    pub language: Option<String>,
    /// The texts with which it shares a substantial passage.
    pub shared: Vec<Shared>,
    /// Its passages in other languages.
    pub foreign: Vec<Passage>,
    /// How often it has each word that dates a spelling.
    pub spelling: BTreeMap<String, u32>,
}

/// Words of this text that also stand in another, in whatever spelling.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    /// The other text's place among those screened.
    pub other: usize,
    /// How many of this text's words.
    pub words: u64,
    /// Whether they are in a passage that so many texts have that only one of those is named.
    pub crowded: bool,
}

/// A stretch of text in another language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// Its bytes in the running text.
    pub range: Range<usize>,
    /// The language that it reads most like, or `another script`.
    pub language: String,
    /// White-space-separated tokens.
    pub words: u64,
}

/// Screens texts, each given with its language if that is known.
pub fn screen(texts: &[(&str, Option<&str>)], progress: &dyn Progress) -> Vec<Findings> {
    progress.begin("Screening", 3 * texts.len() as u64);
    let vocabulary = Vocabulary::of(texts.iter().map(|(text, _)| *text).collect(), progress);
    let languages: Vec<Option<&str>> = texts
        .par_iter()
        .map(|(text, stated)| {
            stated
                .map(language::modern)
                .or_else(|| language::guess(text))
        })
        .collect();
    let mut findings: Vec<Findings> = (vocabulary
        .texts
        .iter()
        .zip(&languages)
        .zip(shared::find(&vocabulary)))
    .map(|((text, language), shared)| Findings {
        words: text.tokens.len() as u64,
        language: language.map(str::to_owned),
        shared,
        ..Findings::default()
    })
    .collect();
    progress.advance(texts.len() as u64);

    let mut by_language: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
    languages
        .iter()
        .enumerate()
        .for_each(|(at, language)| by_language.entry(*language).or_default().push(at));
    for (language, members) in by_language {
        let count_signs = spelling::counter(language, &vocabulary);
        let found = members
            .par_iter()
            .zip(foreign::find(&vocabulary, &members, language))
            .map(|(&at, spans)| {
                (
                    count_signs(&vocabulary.texts[at], &spans),
                    foreign::passages(texts[at].0, &spans),
                )
            });
        for (&at, found) in members.iter().zip(found.collect::<Vec<_>>()) {
            (findings[at].spelling, findings[at].foreign) = found;
        }
        progress.advance(members.len() as u64);
    }
    findings
}
