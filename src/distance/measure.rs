//! How texts are measured, and the distances of a split under as many seeds as are asked for.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use super::{Distances, Matrix, Spelling};
use crate::catalogue::{Catalogue, Split};
use crate::error::refuse;
use crate::model::corpus::{Corpus, Part, Text};
use crate::model::text::{is_letter, some_of};
use crate::ngram::{Method, Settings};
use crate::rules::Rules;
use crate::split::{Design, Overlap};
use crate::{Progress, Result};

/// The most splits that a measurement is repeated on. Set by judgement, to catch a slip of the
/// keys before it runs for days.
const MAX_REPEATS: u64 = 1000;

/// After so many seeds in a row that give no new split, there is taken to be none.
const MAX_SEEDS_IN_VAIN: usize = 10;

/// How texts are measured. The default is the papers' method, in the original spelling.
///
/// It is displayed as its method and order: `interpolated, character 7-grams`.
#[derive(Clone, Debug, Default)]
pub struct Measure {
    pub(crate) settings: Settings,
    /// The rules of the transcribed spelling, if there is to be one.
    pub rules: Option<Rules>,
    /// The language whose rules apply to texts that state none. Without it, it is guessed.
    pub language: Option<String>,
    /// Whether the original spelling is passed over when there are rules.
    pub only_transcribed: bool,
    /// Whether test text may stand in training text.
    pub allow_overlap: bool,
}

impl Measure {
    /// A method with its order and weights, lowest order first.
    ///
    /// The order is by default the number of weights, or 7. By default the two highest orders
    /// weigh 3 and 2 and the others 1, which at order 7 gives the papers' weights.
    pub fn new(method: Method, order: Option<usize>, weights: Option<Vec<f64>>) -> Result<Self> {
        Ok(Self {
            settings: Settings::new(method, order, weights)?,
            ..Self::default()
        })
    }

    /// How counts become probabilities.
    pub fn method(&self) -> Method {
        self.settings.method()
    }

    /// The n of the n-grams.
    pub fn order(&self) -> usize {
        self.settings.order()
    }

    /// The weight of each order, lowest first. Kneser-Ney has none.
    pub fn weights(&self) -> &[f64] {
        self.settings.weights()
    }

    /// Scores every group's test texts under every group's model.
    /// Too much overlap between them, in any spelling that is measured, is an error or, if it is
    /// allowed, a note.
    pub fn distances(&self, corpus: &Corpus, progress: &dyn Progress) -> Result<Distances> {
        corpus.check_measurable()?;
        let measure = |corpus: &Corpus, spelling| {
            let overlap = Overlap::of(corpus, progress)?;
            let is_rewritten = spelling == Spelling::Transcribed;
            if let Some(warning) = overlap.permit(corpus, is_rewritten, self.allow_overlap)? {
                progress.note(&warning);
            }
            Matrix::measure(corpus, spelling, overlap, &self.settings, progress)
        };
        let mut matrices = Vec::new();
        if self.rules.is_none() || !self.only_transcribed {
            matrices.push(measure(corpus, Spelling::Original)?);
        }
        if let Some(transcribed) = self.transcribe(corpus, progress)? {
            matrices.push(measure(&transcribed, Spelling::Transcribed)?);
        }
        Ok(Distances {
            repeats_wanted: 1,
            matrices,
            explained: Vec::new(),
        })
    }

    /// Makes the `distances` of a stored split into means over `repeats` splits in all, by
    /// splitting its texts again under the next seeds. Only splits that differ count, so there may
    /// be fewer. Nothing is stored of them.
    pub fn repeat(
        &self,
        distances: &mut Distances,
        repeats: u64,
        catalogue: &Catalogue,
        split: &Split,
        progress: &dyn Progress,
    ) -> Result<()> {
        if !(1..=MAX_REPEATS).contains(&repeats) {
            refuse!(
                Setting,
                "the number of repeats must be from 1 to {MAX_REPEATS}"
            );
        }
        let progress = &WithoutNotes(progress);
        distances.repeats_wanted = distances.repeats_wanted.max(repeats as usize);
        let mut seen = HashSet::from([choice(split)]);
        let mut in_vain = 0;
        for later in 1.. {
            if seen.len() >= repeats as usize || in_vain == MAX_SEEDS_IN_VAIN {
                break;
            }
            let other = Design::again(catalogue, split, later, progress)?;
            if !seen.insert(choice(&other)) {
                in_vain += 1;
                continue;
            }
            in_vain = 0;
            if seen.len() <= distances.repeats() {
                continue;
            }
            let mut corpus = catalogue.corpus(&other)?;
            if let Some(language) = &self.language {
                corpus.assume_language(language)?;
            }
            distances.add_split(self.distances(&corpus, progress)?)?;
        }
        Ok(())
    }

    /// All that its results depend on, beside the texts.
    pub(crate) fn cache_key(&self) -> String {
        let Self {
            settings,
            rules,
            language,
            only_transcribed,
            allow_overlap,
        } = self;
        let rules = rules.as_ref().map(Rules::fingerprint);
        format!("{settings:?} {rules:?} {language:?} {only_transcribed} {allow_overlap}")
    }

    /// The corpus in the rules' spelling, if there are rules.
    pub(crate) fn transcribe(
        &self,
        corpus: &Corpus,
        progress: &dyn Progress,
    ) -> Result<Option<Corpus>> {
        let Some(rules) = &self.rules else {
            return Ok(None);
        };
        let mut labelled = Cow::Borrowed(corpus);
        if let Some(language) = &self.language
            && corpus.texts().any(|text| text.language().is_none())
        {
            labelled.to_mut().assume_language(language)?;
        }
        let transcribed = rules.apply_to(&labelled, progress)?;
        let has_letters = |text: &Text| text.body.contains(is_letter);
        let pairs = corpus.texts().zip(transcribed.texts());
        let emptied = pairs.filter(|(before, after)| has_letters(before) && !has_letters(after));
        let emptied: Vec<&str> = emptied.map(|(text, _)| text.name.as_str()).collect();
        if !emptied.is_empty() {
            refuse!(
                Setting,
                "the rules leave no letters of {}, so they are not for this script; \
                 give other rules, or none",
                some_of(&emptied)
            );
        }
        Ok(Some(transcribed))
    }
}

/// Which text a split has in which part.
fn choice(split: &Split) -> BTreeSet<(i64, Part)> {
    split
        .members
        .iter()
        .map(|member| (member.entry.id, member.part))
        .collect()
}

impl std::fmt::Display for Measure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.settings.fmt(f)
    }
}

/// For later splits, whose notes would only repeat the first's.
struct WithoutNotes<'a>(&'a dyn Progress);

impl Progress for WithoutNotes<'_> {
    fn begin(&self, stage: &str, steps: u64) {
        self.0.begin(stage, steps);
    }

    fn advance(&self, steps: u64) {
        self.0.advance(steps);
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
