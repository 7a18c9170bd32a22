//! A model of how words are spelt: letter trigrams, with Witten-Bell smoothing.

use crate::model::text::base_letter;

/// Probabilities stop here, safely above the smallest `f32`.
pub(super) const MIN_PROBABILITY: f32 = 1e-30;

/// The rest of a longer word adds no evidence, since its probability is near the floor by then.
const MAX_LETTERS: usize = 24;

// Letters are coded in few classes, so that a table of all trigrams fits the processor's cache.
// The code 0 ends a word, and 1 to 26 are a to z.
const END_OF_WORD: u8 = 0;
/// These have a code each, from [`FIRST_ACCENTED`] on.
const ACCENTED: &str = "ãõçñáéíóúàèêôü";
const FIRST_ACCENTED: u8 = 27;
const OTHER_ACCENTED: u8 = 41;
/// All other letters are spread over the remaining codes.
const FIRST_OTHER: u8 = 42;
const CODES: usize = 48;

/// A word's letters as the model reads them, with its end.
pub(super) fn codes(word: &str) -> impl Iterator<Item = u8> {
    let letters = word.chars().take(MAX_LETTERS);
    letters.map(code).chain([END_OF_WORD])
}

fn code(letter: char) -> u8 {
    if letter.is_ascii_lowercase() {
        return letter as u8 - b'a' + 1;
    }
    if let Some(at) = ACCENTED.chars().position(|accented| accented == letter) {
        return FIRST_ACCENTED + at as u8;
    }
    if base_letter(letter).is_ascii() {
        return OTHER_ACCENTED;
    }
    let other_codes = CODES as u32 - u32::from(FIRST_OTHER);
    FIRST_OTHER + (u32::from(letter) % other_codes) as u8
}

/// The probability of the last letter of each trigram. A trigram is a number in base [`CODES`].
pub(super) struct LetterModel(Vec<f32>);

impl LetterModel {
    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut trigrams = vec![0.0; CODES * CODES * CODES];
        for word in words {
            let mut trigram = 0;
            for code in codes(word) {
                trigram = next_trigram(trigram, code);
                trigrams[trigram] += 1.0;
            }
        }
        let bigrams = without_first_letter(&trigrams);
        let unigrams = without_first_letter(&bigrams);

        let mut probabilities = vec![1.0 / CODES as f32; CODES];
        for counts in [unigrams, bigrams, trigrams] {
            probabilities = witten_bell(&counts, &probabilities);
        }
        Self(probabilities)
    }

    /// The probability of a word, given as its [`codes`].
    pub fn probability(&self, codes: &[u8]) -> f32 {
        let mut trigram = 0;
        let mut product = 1.0;
        for &code in codes {
            trigram = next_trigram(trigram, code);
            product = (product * self.0[trigram]).max(MIN_PROBABILITY);
        }
        product
    }
}

fn next_trigram(trigram: usize, code: u8) -> usize {
    trigram % (CODES * CODES) * CODES + usize::from(code)
}

/// The counts of the n-grams that are one letter shorter.
fn without_first_letter(counts: &[f32]) -> Vec<f32> {
    let mut shorter = vec![0.0; counts.len() / CODES];
    for with_one_first_letter in counts.chunks(shorter.len()) {
        for (sum, count) in shorter.iter_mut().zip(with_one_first_letter) {
            *sum += count;
        }
    }
    shorter
}

/// P(c | h) = (C(hc) + T(h) P(c | h')) / (C(h) + T(h)), where h' is h without its first letter.
/// T(h) is one more than the kinds of letter seen after h, so that an unseen h has a value too.
fn witten_bell(counts: &[f32], shorter: &[f32]) -> Vec<f32> {
    let mut probabilities = Vec::with_capacity(counts.len());
    for (counts, shorter) in counts.chunks(CODES).zip(shorter.chunks(CODES).cycle()) {
        let total: f32 = counts.iter().sum();
        let kinds = counts.iter().filter(|&&count| count > 0.0).count() as f32 + 1.0;
        let smooth = |(count, p_shorter)| (count + kinds * p_shorter) / (total + kinds);
        probabilities.extend(counts.iter().zip(shorter).map(smooth));
    }
    probabilities
}
