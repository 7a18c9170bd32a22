//! What one word says about the language of the passage that it stands in.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::native::WordCounts;
use super::{ByLanguage, LANGUAGES, OTHER_SCRIPT};
use crate::screen::letters::{self, MIN_PROBABILITY};
use crate::screen::profiles::{PROFILES, Profile};
use crate::{Progress, Result};

/// The profiles know few words, so a rare word must say little either way: names and learned
/// words belong to every language. Each rival gets this share of a word's native probability,
/// counted up to that of a [`RARE`] word.
const RARE_WORD_SHARE: f32 = 0.3;
const RARE: f32 = 3e-6;

/// The chance of a native word in a foreign passage. It limits a word's evidence to about 6 nats.
const NATIVE_IN_FOREIGN: f32 = 0.002;

/// The chance of a foreign word in a native passage, which likewise limits the evidence for it.
const FOREIGN_IN_NATIVE: f32 = 0.004;

/// The evidence for another script, in nats, of a word that is in one and of a word that is not.
const IN_OTHER_SCRIPT: f32 = 5.0;
const IN_NATIVE_SCRIPT: f32 = -8.0;

/// Evidence that no switch to a language can outweigh.
const RULED_OUT: f32 = -100.0;

/// Which of the profiles a passage may be found to be in.
#[derive(Clone, Copy)]
pub(super) struct Rivals([bool; LANGUAGES]);

impl Rivals {
    pub fn all_but(native: Option<&Profile>) -> Self {
        Self::such_that(|profile| !profile.is(native))
    }

    /// Those that the profiles alone can tell from the native language.
    pub fn unlike(native: &Profile) -> Self {
        Self::such_that(|profile| !profile.is(Some(native)) && !profile.resembles(native))
    }

    fn such_that(is_rival: impl Fn(&Profile) -> bool) -> Self {
        Self(std::array::from_fn(|language| {
            PROFILES.get(language).is_some_and(&is_rival)
        }))
    }
}

/// What is known of a word apart from its frequency in the texts.
#[derive(Clone, Copy, Default)]
pub(super) struct Prior {
    /// Its probability under each other language's profile.
    foreign: ByLanguage,
    /// Its probability under the native language's profile, if there is one.
    pub native: f32,
    in_other_script: bool,
}

impl Prior {
    /// The word's evidence for each language against the native one, in nats.
    pub fn weigh(&self, p_native: f32, rivals: Rivals) -> ByLanguage {
        let p_native = p_native.max(MIN_PROBABILITY);
        let p_unlisted = RARE_WORD_SHARE * p_native.min(RARE) + NATIVE_IN_FOREIGN * p_native;
        let mut weights: ByLanguage = std::array::from_fn(|language| {
            if !rivals.0[language] {
                return RULED_OUT;
            }
            let p_foreign = self.foreign[language];
            ((p_foreign + p_unlisted) / (p_native + FOREIGN_IN_NATIVE * p_foreign)).ln()
        });
        weights[OTHER_SCRIPT] = if self.in_other_script {
            IN_OTHER_SCRIPT
        } else {
            IN_NATIVE_SCRIPT
        };
        weights
    }

    fn add_profiles(&mut self, word: &str, native: Option<&Profile>) {
        let codes: Vec<u8> = letters::codes(word).collect();
        for (language, profile) in PROFILES.iter().enumerate() {
            let probability = profile.probability(word, &codes);
            if profile.is(native) {
                self.native = probability;
            } else {
                self.foreign[language] = probability;
            }
        }
    }
}

/// The prior of each word in the vocabulary. Words that these texts lack get no probabilities.
pub(super) fn priors(
    words: &WordCounts,
    native: Option<&Profile>,
    progress: &dyn Progress,
) -> Result<Vec<Prior>> {
    /// Asking after every word would cost more than the word does.
    const WORDS_BETWEEN_CHECKS: usize = 4096;

    // Every profile is of a language in the Latin script.
    let native_script = match native {
        Some(_) => Script::LATIN,
        None => commonest_script(words),
    };
    let mut priors = vec![Prior::default(); words.counts.len()];
    let fill = |(chunk, priors): (usize, &mut [Prior])| {
        for (number, prior) in (chunk * WORDS_BETWEEN_CHECKS..).zip(priors) {
            let word = &words.vocabulary.words[number];
            let script = Script::of(word);
            prior.in_other_script = script != native_script;
            if words.counts[number] > 0 && script == Script::LATIN {
                prior.add_profiles(word, native);
            }
        }
        progress.go_on()
    };
    let chunks = priors.par_chunks_mut(WORDS_BETWEEN_CHECKS);
    chunks.enumerate().try_for_each(fill)?;
    Ok(priors)
}

/// A script, coarsely: the block of 256 Unicode characters in which its letters begin.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Script(u32);

impl Script {
    const LATIN: Self = Self(0);
    const GREEK: Self = Self(3);
    /// Chinese and Japanese signs, and all that follows them, count as one.
    const EAST_ASIAN: Self = Self(0x2E);

    fn of(word: &str) -> Self {
        match word.chars().next().map(u32::from) {
            None | Some(..0x370 | 0x1D00..0x1F00 | 0x2000..0x2200 | 0xA720..0xA800) => Self::LATIN,
            Some(0x370..0x400 | 0x1F00..0x2000) => Self::GREEK,
            Some(0x2E80..) => Self::EAST_ASIAN,
            Some(code) => Self(code >> 8),
        }
    }
}

fn commonest_script(words: &WordCounts) -> Script {
    let mut counts: BTreeMap<Script, u64> = BTreeMap::new();
    for (word, count) in words.present() {
        *counts.entry(Script::of(word)).or_default() += u64::from(count);
    }
    let commonest = counts.into_iter().max_by_key(|&(_, count)| count);
    // Texts without words have no script to be foreign to.
    commonest.map_or(Script::LATIN, |(script, _)| script)
}
