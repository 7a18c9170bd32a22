//! All that turns sentences and settings into vectors and scores, and nothing else.
//!
//! The build script takes this folder's fingerprint, and finished jobs are keyed by it. So any
//! change to the code here discards trained models, and messages, estimates and file handling
//! belong elsewhere. From the rest of the crate it takes only plain values and a prefetch hint.

mod arithmetic;
mod lstm;
mod skipgram;
#[cfg(test)]
mod tests;
mod vectors;
mod vocabulary;

use foldhash::HashSet;
use rayon::prelude::*;

pub(super) use self::arithmetic::Matrix;
pub(crate) use self::lstm::Score;
pub(super) use self::lstm::{BATCH_TOKENS, Shape};
pub(super) use self::skipgram::epochs as embedding_epochs;
pub(super) use self::vectors::Vectors;
pub(super) use self::vocabulary::Vocabulary;
use self::vocabulary::{Counts, count};
use crate::adapt::{Settings, Skipgram};
use crate::model::corpus::ByPart;

/// Why training ended without a result.
#[derive(Debug, PartialEq)]
pub(super) enum Stop {
    Cancelled,
    EmbeddingsDiverged,
    LossDiverged { epoch: usize },
}

/// Is told of the training tokens read since its last call, and may stop the training.
pub(super) type Tick<'a> = &'a dyn Fn(u64) -> Result<(), Stop>;

/// The groups of one spelling, with the counts that all their jobs share.
pub(super) struct Trainer<'a> {
    /// Lower-case words, a sentence to a line.
    groups: &'a [ByPart<String>],
    /// Of each group's training text.
    counts: Vec<Counts<'a>>,
    min_count: u64,
    /// The words that some group's own model knows, and may want a vector for.
    pub known_words: Vec<&'a str>,
    /// The number of different words in all parts.
    types: usize,
}

impl<'a> Trainer<'a> {
    pub fn new(groups: &'a [ByPart<String>], min_count: u64) -> Self {
        let counts: Vec<Counts> = groups.par_iter().map(|parts| count(&parts.train)).collect();
        let mut known_words = Vec::new();
        for (&word, &count) in counts.iter().flatten() {
            if count >= min_count {
                known_words.push(word);
            }
        }
        known_words.sort_unstable();
        known_words.dedup();
        let mut types = HashSet::default();
        for text in groups.iter().flat_map(ByPart::iter) {
            types.extend(text.split_ascii_whitespace());
        }
        Self {
            groups,
            counts,
            min_count,
            known_words,
            types: types.len(),
        }
    }

    /// The vocabulary of some groups' training text.
    pub fn vocabulary(&self, trained: &[usize]) -> Vocabulary<'a> {
        let counts: Vec<&Counts> = trained.iter().map(|&group| &self.counts[group]).collect();
        Vocabulary::new(&counts, self.min_count)
    }

    fn training_texts(&self, trained: &[usize]) -> Vec<&'a str> {
        let text = |&group: &usize| self.groups[group].train.as_str();
        trained.iter().map(text).collect()
    }

    /// Embeddings of some groups, with vectors for the other groups' words too.
    pub fn embeddings(
        &self,
        trained: &[usize],
        start: Option<&Vectors>,
        settings: &Skipgram,
        seed: u64,
        tick: Tick,
    ) -> Result<Vectors, Stop> {
        let data = skipgram::Data {
            texts: &self.training_texts(trained),
            vocabulary: &self.vocabulary(trained),
            other_words: &self.known_words,
        };
        skipgram::train(&data, start, settings, seed, tick)
    }

    /// Trains a language model of some groups, and scores it on each of the `tested` ones.
    pub fn language_model(
        &self,
        trained: &[usize],
        tested: &[usize],
        start: Option<&Vectors>,
        settings: &Settings,
        seed: u64,
        tick: Tick,
    ) -> Result<Vec<Score>, Stop> {
        let data = lstm::Data {
            texts: &self.training_texts(trained),
            vocabulary: &self.vocabulary(trained),
            tested: tested.iter().map(|&group| &self.groups[group]).collect(),
            types: self.types,
        };
        lstm::train(&data, start, settings, seed, tick)
    }
}

/// Embeddings of one text, for its own vocabulary alone.
pub(super) fn embed(
    text: &str,
    vocabulary: &Vocabulary,
    start: Option<&Vectors>,
    settings: &Skipgram,
    seed: u64,
    tick: Tick,
) -> Result<Vectors, Stop> {
    let data = skipgram::Data {
        texts: &[text],
        vocabulary,
        other_words: &[],
    };
    skipgram::train(&data, start, settings, seed, tick)
}
