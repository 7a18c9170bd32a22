//! The words that a model knows, and sentences as their numbers.

use foldhash::HashMap;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// The number of the end of a sentence.
pub(super) const END: u32 = 0;
/// The number that stands for every word that is not in the vocabulary.
pub(super) const UNKNOWN: u32 = 1;

pub(super) type Counts<'a> = HashMap<&'a str, u64>;

/// The name of [`END`], as fastText writes it.
const END_WORD: &str = "</s>";

/// How often each word, and the end of a sentence, stands in a text of one sentence to a line.
pub(super) fn count(text: &str) -> Counts<'_> {
    let mut counts = Counts::default();
    text.split_ascii_whitespace()
        .for_each(|word| *counts.entry(word).or_default() += 1);
    counts.insert(END_WORD, text.lines().count() as u64);
    counts
}

pub(super) struct Vocabulary<'a> {
    /// [`END`] and [`UNKNOWN`], then the words, commonest first.
    pub words: Vec<&'a str>,
    pub counts: Vec<u64>,
}

impl<'a> Vocabulary<'a> {
    pub fn new<'b>(sets: impl IntoIterator<Item = &'b Counts<'a>>, min_count: u64) -> Self
    where
        'a: 'b,
    {
        let mut all = Counts::default();
        sets.into_iter()
            .flatten()
            .for_each(|(word, count)| *all.entry(word).or_default() += count);
        let ends = all.remove(END_WORD).unwrap_or(0);
        let (mut known, rare): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|&(_, count)| count >= min_count);
        known.sort_unstable_by_key(|&(word, count)| (std::cmp::Reverse(count), word));
        let unknown = rare.iter().map(|(_, count)| count).sum();
        let (words, counts) = [(END_WORD, ends), ("<unk>", unknown)]
            .into_iter()
            .chain(known)
            .unzip();
        Self { words, counts }
    }

    /// The words that are no stand-ins.
    pub fn real_words(&self) -> &[&'a str] {
        &self.words[2..]
    }

    pub fn tokens(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The sentences of `texts`, each followed by [`END`].
    pub fn encode(&self, texts: &[&str]) -> Vec<u32> {
        let numbers: HashMap<&str, u32> = self.words.iter().copied().zip(0..).collect();
        let number = |word| numbers.get(word).copied().unwrap_or(UNKNOWN);
        let lines = texts.iter().flat_map(|text| text.lines());
        lines
            .flat_map(|line| line.split_ascii_whitespace().map(number).chain([END]))
            .collect()
    }
}

pub(super) fn sentences(tokens: &[u32]) -> impl Iterator<Item = &[u32]> {
    tokens.split_inclusive(|&token| token == END)
}

/// The same sentences in another order, so that no text or period has the last word.
pub(super) fn shuffled(tokens: &[u32], random: &mut ChaCha8Rng) -> Vec<u32> {
    let mut sentences: Vec<&[u32]> = sentences(tokens).collect();
    sentences.shuffle(random);
    sentences.concat()
}
