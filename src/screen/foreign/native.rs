//! A model of the native language, learnt from the words that are not yet found foreign.

use rayon::prelude::*;

use super::evidence::{Prior, Rivals};
use super::{ByLanguage, Span};
use crate::screen::letters::{self, LetterModel};
use crate::screen::vocabulary::{Tokens, Vocabulary};

/// A cache model: a word is likely if its own text, the other texts or the profile have it.
const MIXTURE: Mixture = Mixture {
    text: 0.4,
    corpus: 0.4,
    profile: 0.2,
};

/// Added to every total, so that a word's share of a very short text does not look large.
const PSEUDO_WORDS: f32 = 200.0;

/// Limits to the chance of a new word, whose estimate is extreme in very small or large corpora.
const MIN_NEW_WORD: f32 = 0.1;
const MAX_NEW_WORD: f32 = 0.6;

struct Mixture {
    text: f32,
    corpus: f32,
    profile: f32,
}

impl Mixture {
    fn probability(&self, p_text: f32, p_corpus: f32, p_profile: f32) -> f32 {
        self.text * p_text + self.corpus * p_corpus + self.profile * p_profile
    }
}

/// How often each word of the vocabulary occurs in some texts.
pub(super) struct WordCounts<'a> {
    pub vocabulary: &'a Vocabulary,
    pub counts: Vec<u32>,
}

impl<'a> WordCounts<'a> {
    /// Counts the words of each text outside its `spans`.
    pub fn outside(vocabulary: &'a Vocabulary, texts: &[&Tokens], spans: &[Vec<Span>]) -> Self {
        let by_text: Vec<Vec<u32>> = texts
            .par_iter()
            .zip(spans)
            .map(|(text, spans)| text.counts_outside(spans.iter().map(|span| &span.tokens)))
            .collect();
        let mut counts = vec![0; vocabulary.words.len()];
        for (text, own) in texts.iter().zip(by_text) {
            for (&word, count) in text.types.iter().zip(own) {
                counts[word as usize] += count;
            }
        }
        Self { vocabulary, counts }
    }

    /// The words that occur, with their counts.
    pub fn present(&self) -> impl Iterator<Item = (&str, u32)> {
        let words = self.vocabulary.words.iter().map(String::as_str);
        words
            .zip(self.counts.iter().copied())
            .filter(|&(_, count)| count > 0)
    }
}

pub(super) struct NativeModel {
    counts: Vec<u32>,
    total: f32,
    /// The chance that the next word is a new one (Good-Turing).
    p_new_word: f32,
    /// The probability of each word as a string of native letters.
    p_spelling: Vec<f32>,
}

impl NativeModel {
    /// Learns from the `native` words, to be asked about any of `all`.
    pub fn new(native: WordCounts, all: &WordCounts) -> Self {
        let letters = LetterModel::of(native.present().map(|(word, _)| word));
        let spell = |(word, &count): (&String, &u32)| {
            if count == 0 {
                return 0.0;
            }
            letters.probability(&letters::codes(word).collect::<Vec<_>>())
        };
        let words = all.vocabulary.words.par_iter();
        let p_spelling = words.zip(&all.counts).map(spell).collect();

        let counts = native.counts;
        let total = counts.iter().copied().map(u64::from).sum::<u64>() as f32;
        let seen_once = counts.iter().filter(|&&count| count == 1).count() as f32;
        Self {
            counts,
            total,
            p_new_word: (seen_once / (total + 1.0)).clamp(MIN_NEW_WORD, MAX_NEW_WORD),
            p_spelling,
        }
    }

    /// The evidence of each of a text's types, given the `spans` that were foreign so far.
    pub fn weights(
        &self,
        text: &Tokens,
        spans: &[Span],
        priors: &[Prior],
        rivals: Rivals,
    ) -> Vec<ByLanguage> {
        let counts = text.counts_outside(spans.iter().map(|span| &span.tokens));
        let length = counts.iter().sum::<u32>() as f32;
        let mut weights = Vec::with_capacity(counts.len());
        for (&word, count) in text.types.iter().zip(counts) {
            let word = word as usize;
            let prior = &priors[word];
            // A word does not vouch for itself: one occurrence is taken off each count.
            let itself = count.min(1);
            let p_text = (count - itself) as f32 / (length + PSEUDO_WORDS);
            let p_corpus = (self.counts[word] - itself) as f32 / (self.total + PSEUDO_WORDS);
            let p_native = MIXTURE.probability(p_text, p_corpus, prior.native)
                + self.p_new_word * self.p_spelling[word];
            weights.push(prior.weigh(p_native, rivals));
        }
        weights
    }
}
