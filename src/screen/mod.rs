//! Measures texts against each other: shared passages, foreign passages and signs of modernised
//! spelling. The [`Findings`] are only measurements; [`policy`] decides what follows from them.

mod audit;
mod components;
mod duplicates;
mod exclusion;
mod foreign;
mod letters;
pub(crate) mod policy;
mod profiles;
#[cfg(test)]
mod real_tests;
mod shared;
mod spelling;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::audit::Audit;
pub(crate) use self::audit::in_stable_order;
pub(crate) use self::components::connected_components;
pub(crate) use self::exclusion::{Doubt, Exclusion, Flag};
use self::shared::Formulas;
use self::spelling::Markers;
use self::vocabulary::Vocabulary;
use crate::model::metadata::language;
use crate::{Progress, Result};

/// What screening found in one text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Findings {
    /// The runs of letters in it, which are the words that `shared` counts.
    pub words: u64,
    /// The language that it was screened as, stated or guessed.
    pub language: Option<String>,
    /// The texts with which it shares a substantial passage, in order.
    pub shared: Vec<Shared>,
    /// Its passages in other languages.
    pub foreign: Vec<Passage>,
    /// Its passages that many other texts have.
    pub formulas: Option<Formulas>,
    /// How often it has each word that dates a spelling.
    pub spelling: BTreeMap<String, u32>,
}

impl Findings {
    /// The share of this text's words that also stand in the `other`.
    pub fn share_in(&self, other: usize) -> f64 {
        match self.shared.binary_search_by_key(&other, |link| link.other) {
            Ok(at) => self.shared[at].words as f64 / self.words.max(1) as f64,
            Err(_) => 0.0,
        }
    }

    /// The texts with which it shares a substantial passage.
    pub fn linked(&self) -> impl Iterator<Item = usize> {
        self.shared.iter().map(|link| link.other)
    }
}

/// Words of this text that also stand in another, in whatever spelling.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shared {
    /// The other text's place among those screened.
    pub other: usize,
    /// How many of this text's words.
    pub words: u64,
    /// Whether they are a common passage: one that so many texts have that only one is named.
    pub is_common: bool,
}

/// A stretch of text in another language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Passage {
    /// Its bytes in the running text.
    pub range: Range<usize>,
    /// The language that it reads most like, or `another script`.
    pub language: String,
    /// White-space-separated tokens.
    pub words: u64,
}

/// A text to be screened.
#[derive(Clone, Copy)]
struct Input<'a> {
    body: &'a str,
    /// Its language, if that is stated.
    language: Option<&'a str>,
}

impl<'a> Input<'a> {
    fn stated_or_guessed_language(&self) -> Option<&'a str> {
        match self.language {
            Some(stated) => Some(language::modern(stated)),
            None => language::guess(self.body),
        }
    }
}

/// The findings for each text.
fn screen(texts: &[Input], progress: &dyn Progress) -> Result<Vec<Findings>> {
    // A text is read, compared with the others, and searched for foreign passages.
    progress.begin("Screening", 3 * texts.len() as u64);
    let bodies: Vec<&str> = texts.iter().map(|text| text.body).collect();
    let vocabulary = Vocabulary::of(&bodies, progress)?;
    let languages: Vec<Option<&str>> = texts
        .par_iter()
        .map(Input::stated_or_guessed_language)
        .collect();

    let mut findings = Vec::new();
    let mut by_language: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
    let mut formulas = Vec::new();
    for (text, found) in shared::find(&vocabulary, progress)?.into_iter().enumerate() {
        formulas.push(found.formulas);
        by_language.entry(languages[text]).or_default().push(text);
        findings.push(Findings {
            words: vocabulary.texts[text].tokens.len() as u64,
            language: languages[text].map(str::to_owned),
            shared: found.links,
            ..Findings::default()
        });
    }
    progress.advance(texts.len() as u64);

    for (language, members) in by_language {
        let spans = foreign::find(&vocabulary, &members, language, progress)?;
        let markers = Markers::of(language, &vocabulary);
        let found: Vec<_> = members
            .par_iter()
            .zip(&spans)
            .map(|(&text, spans)| {
                progress.go_on()?;
                let spelling = markers.count(&vocabulary.texts[text], spans);
                let foreign = foreign::passages(bodies[text], spans);
                let formulas = formulas[text]
                    .as_ref()
                    .map(|runs| runs.in_text(bodies[text], &foreign));
                Ok((spelling, foreign, formulas))
            })
            .collect::<Result<_>>()?;
        for (&text, (spelling, foreign, formulas)) in members.iter().zip(found) {
            findings[text].spelling = spelling;
            findings[text].foreign = foreign;
            findings[text].formulas = formulas;
        }
        progress.advance(members.len() as u64);
    }
    Ok(findings)
}
