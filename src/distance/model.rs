//! A model that is trained once and asked again.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Measure;
use crate::error::refuse;
use crate::model::corpus::{Corpus, Part, Text};
use crate::model::text::is_letter;
use crate::ngram::{Score, TrainedModel};
use crate::{Progress, Result};

/// A character n-gram model. It gives exactly the perplexities of [`Measure::distances`], and
/// asking it takes time in proportion to the text that is asked about.
///
/// If the measure has rules, they are applied to the training texts and to whatever is asked
/// about. There, a text that states no language is taken to be in that of the training texts.
#[derive(Clone)]
pub struct Model {
    trained: TrainedModel,
    measure: Measure,
}

impl Model {
    /// Trains a model on these texts.
    pub fn train(texts: &[Text], measure: &Measure, progress: &dyn Progress) -> Result<Self> {
        let transcribed = transcribe(texts, measure, progress)?;
        let bodies = bodies(&transcribed);
        let trained = TrainedModel::train(&bodies, &measure.settings, progress)?;
        if trained.trained_on() == 0 || !has_letters(&bodies) {
            refuse!(
                TooLittleText,
                "the training texts have no letters, or are shorter than one {}-gram; \
                 add text, or check the rules applied to them",
                measure.order()
            );
        }
        let mut measure = measure.clone();
        if measure.language.is_none() {
            measure.language = language_of(texts, &measure);
        }
        Ok(Self { trained, measure })
    }

    /// How many symbols it was trained on.
    pub fn trained_on(&self) -> u64 {
        self.trained.trained_on()
    }

    /// The perplexity of a text, per symbol.
    pub fn perplexity(&self, text: &str) -> Result<f64> {
        self.perplexity_of(&[Text::new("the text", text)], &())
    }

    /// The perplexity of several texts taken together, as one test set.
    pub fn perplexity_of(&self, texts: &[Text], progress: &dyn Progress) -> Result<f64> {
        let transcribed = transcribe(texts, &self.measure, progress)?;
        let bodies = bodies(&transcribed);
        let score = Score::total(&self.trained.score(&bodies, progress)?);
        if score.symbols == 0 || !has_letters(&bodies) {
            refuse!(
                TooLittleText,
                "the text has no letters to measure, or is shorter than one {}-gram",
                self.measure.order()
            );
        }
        Ok(score.perplexity())
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Model({}, {} symbols)", self.measure, self.trained_on())
    }
}

fn transcribe<'a>(
    texts: &'a [Text],
    measure: &Measure,
    progress: &dyn Progress,
) -> Result<Cow<'a, [Text]>> {
    let Some(rules) = &measure.rules else {
        return Ok(texts.into());
    };
    let mut corpus = Corpus::default();
    corpus.group_or_new("texts").parts[Part::Train] = texts.to_vec();
    if let Some(language) = &measure.language {
        corpus.assume_language(language)?;
    }
    let group = rules.apply_to(&corpus, progress)?.groups.remove(0);
    Ok(group.parts.train.into())
}

fn bodies(texts: &[Text]) -> Vec<&str> {
    texts.iter().map(|text| text.body.as_str()).collect()
}

fn has_letters(bodies: &[&str]) -> bool {
    bodies.iter().any(|body| body.contains(is_letter))
}

/// The language that most texts state, or else the one that the rules take them for.
fn language_of(texts: &[Text], measure: &Measure) -> Option<String> {
    let rules = measure.rules.as_ref()?;
    let mut stated: BTreeMap<&str, usize> = BTreeMap::new();
    for language in texts.iter().filter_map(Text::language) {
        *stated.entry(language).or_default() += 1;
    }
    match stated.into_iter().max_by_key(|&(_, texts)| texts) {
        Some((language, _)) => Some(language.to_owned()),
        None => rules.guess_language(&bodies(texts)).map(str::to_owned),
    }
}
