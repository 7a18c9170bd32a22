//! Passages in another language.
//!
//! The native language is learnt from the texts themselves, so it may be any language in any
//! spelling. Each word is weighed under it and under the built-in profiles, and the Viterbi
//! algorithm finds the stretches where another language explains the words so much better that
//! it pays to switch. A switch is cheapest where the punctuation makes a pause.
//!
//! The constants of this module were set by judgement. They trade foreign words found against
//! native words lost, and `planted_paragraphs_go_and_native_words_stay` measures both.

mod evidence;
mod native;
mod viterbi;

use std::ops::Range;

use rayon::prelude::*;

use self::evidence::{Prior, Rivals};
use self::native::{NativeModel, WordCounts};
use super::Passage;
use super::profiles::{PROFILES, Profile};
use super::vocabulary::{Tokens, Vocabulary};
use crate::model::text::count_words;
use crate::model::text::words::bytes_of_runs;
use crate::{Progress, Result};

/// One for each profile, and the last for words in another script. A fixed number lets the
/// compiler score them all at once.
const LANGUAGES: usize = 12;
const OTHER_SCRIPT: usize = LANGUAGES - 1;
type ByLanguage = [f32; LANGUAGES];

/// A foreign stretch of a text's tokens.
pub(super) struct Span {
    pub tokens: Range<usize>,
    /// The place of a profile, or [`OTHER_SCRIPT`].
    language: usize,
}

/// The foreign stretches in each of the texts of one language.
pub(super) fn find(
    vocabulary: &Vocabulary,
    members: &[usize],
    language: Option<&str>,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Span>>> {
    let texts: Vec<&Tokens> = members.iter().map(|&at| &vocabulary.texts[at]).collect();
    let profile = Profile::of(language);
    let nothing_foreign: Vec<Vec<Span>> = texts.iter().map(|_| Vec::new()).collect();
    let all_words = WordCounts::outside(vocabulary, &texts, &nothing_foreign);
    let priors = evidence::priors(&all_words, profile, progress)?;

    let rivals = Rivals::all_but(profile);
    let refine = |spans: &[Vec<Span>]| -> Result<Vec<Vec<Span>>> {
        progress.go_on()?;
        let native_words = WordCounts::outside(vocabulary, &texts, spans);
        let model = NativeModel::new(native_words, &all_words);
        let segment = |(text, spans): (&&Tokens, &Vec<Span>)| {
            progress.go_on()?;
            let weights = model.weights(text, spans, &priors, rivals);
            Ok(viterbi::segment(text, &weights))
        };
        texts.par_iter().zip(spans).map(segment).collect()
    };

    // Most of a book may be a translation. Counting its words would take that for native,
    // so where the native language has a profile, the profiles alone make the first cut.
    let first_cut = match profile {
        Some(profile) => find_by_profiles(&texts, &priors, profile, progress)?,
        None => refine(&nothing_foreign)?,
    };
    refine(&first_cut)
}

/// The stretches that the profiles alone show to be foreign.
fn find_by_profiles(
    texts: &[&Tokens],
    priors: &[Prior],
    native: &Profile,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Span>>> {
    let rivals = Rivals::unlike(native);
    let by_word: Vec<ByLanguage> = priors
        .par_iter()
        .map(|prior| prior.weigh(prior.native, rivals))
        .collect();
    let segment = |text: &&Tokens| {
        progress.go_on()?;
        let types = text.types.iter();
        let weights: Vec<ByLanguage> = types.map(|&word| by_word[word as usize]).collect();
        Ok(viterbi::segment(text, &weights))
    };
    texts.par_iter().map(segment).collect()
}

/// The stretches as ranges of bytes, with the punctuation that clings to them.
pub(super) fn passages(text: &str, spans: &[Span]) -> Vec<Passage> {
    let ranges = bytes_of_runs(text, spans.iter().map(|span| span.tokens.clone()));
    let mut passages = Vec::new();
    for (span, range) in spans.iter().zip(ranges) {
        let language = match span.language {
            OTHER_SCRIPT => "another script",
            profile => PROFILES[profile].code,
        };
        passages.push(Passage {
            words: count_words(&text[range.clone()]),
            language: language.to_owned(),
            range,
        });
    }
    passages
}
