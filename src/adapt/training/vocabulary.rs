//! The words that a model knows, and sentences as their numbers.

use std::cmp::Reverse;

use foldhash::HashMap;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// The number of the end of a sentence.
pub(super) const END: u32 = 0;
/// The number that stands for every word that is not in the vocabulary.
pub(super) const UNKNOWN: u32 = 1;
/// The number of the commonest real word.
pub(super) const FIRST_WORD: usize = 2;

pub(super) type Counts<'a> = HashMap<&'a str, u64>;

/// How often each word, and the end of a sentence, stands in a text of one sentence to a line.
pub(super) fn count(text: &str) -> Counts<'_> {
    let mut counts = Counts::default();
    for word in text.split_ascii_whitespace() {
        *counts.entry(word).or_default() += 1;
    }
    counts.insert(Vocabulary::END_WORD, text.lines().count() as u64);
    counts
}

pub struct Vocabulary<'a> {
    /// [`END`] and [`UNKNOWN`], then the words, commonest first.
    pub words: Vec<&'a str>,
    pub counts: Vec<u64>,
}

impl<'a> Vocabulary<'a> {
    /// The name of [`END`], as fastText writes it.
    pub const END_WORD: &'static str = "</s>";

    /// The words that stand at least `min_count` times in a text of one sentence to a line.
    pub fn of(text: &'a str, min_count: u64) -> Self {
        Self::new(&[&count(text)], min_count)
    }

    /// The same for several texts together.
    pub(super) fn new(texts: &[&Counts<'a>], min_count: u64) -> Self {
        let mut totals = Counts::default();
        for (&word, count) in texts.iter().copied().flatten() {
            *totals.entry(word).or_default() += count;
        }
        let mut vocabulary = Self {
            words: vec![Self::END_WORD, "<unk>"],
            counts: vec![0; FIRST_WORD],
        };
        let mut known = Vec::new();
        for (word, count) in totals {
            if word == Self::END_WORD {
                vocabulary.counts[END as usize] = count;
            } else if count < min_count {
                vocabulary.counts[UNKNOWN as usize] += count;
            } else {
                known.push((word, count));
            }
        }
        known.sort_unstable_by_key(|&(word, count)| (Reverse(count), word));
        for (word, count) in known {
            vocabulary.words.push(word);
            vocabulary.counts.push(count);
        }
        vocabulary
    }

    /// The words without [`END`] and [`UNKNOWN`].
    pub fn real_words(&self) -> &[&'a str] {
        &self.words[FIRST_WORD..]
    }

    /// The words and ends of sentences that it was counted on.
    pub fn tokens(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The sentences of `texts`, each followed by [`END`].
    pub(super) fn encode(&self, texts: &[&str]) -> Vec<u32> {
        let numbers: HashMap<&str, u32> = self.words.iter().copied().zip(0..).collect();
        let mut tokens = Vec::new();
        for line in texts.iter().flat_map(|text| text.lines()) {
            for word in line.split_ascii_whitespace() {
                tokens.push(numbers.get(word).copied().unwrap_or(UNKNOWN));
            }
            tokens.push(END);
        }
        tokens
    }
}

pub(super) fn sentences(tokens: &[u32]) -> impl Iterator<Item = &[u32]> {
    tokens.split_inclusive(|&token| token == END)
}

/// The same sentences in another order, so that no text or period always comes last.
pub(super) fn shuffled(tokens: &[u32], random: &mut ChaCha8Rng) -> Vec<u32> {
    let mut sentences: Vec<&[u32]> = sentences(tokens).collect();
    sentences.shuffle(random);
    sentences.concat()
}
