//! Models of words in the languages that dair has descriptions of.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::letters::LetterModel;
use crate::model::metadata::language::{DESCRIPTIONS, Description, Habit};

// These were set by judgement, since the descriptions give ranks and no frequencies.

/// The share of running text that a list of the commonest words is taken to cover.
const COMMON_SHARE: f32 = 0.55;

/// Mandelbrot's offset to the ranks in Zipf's law, which keeps the first words from taking all.
const RANK_OFFSET: f32 = 3.0;

/// Two lists that have this share of their probability in common may be confused.
const RESEMBLANCE: f64 = 0.15;

/// Common words are short, so a word of more bytes than this is not looked up.
const MAX_COMMON_BYTES: usize = 11;

pub(super) static PROFILES: LazyLock<Vec<Profile>> =
    LazyLock::new(|| DESCRIPTIONS.iter().map(Profile::new).collect());

pub(super) struct Profile {
    pub code: &'static str,
    pub habits: &'static [Habit],
    /// The probabilities of the commonest words.
    common: HashMap<&'static str, f32>,
    letters: LetterModel,
}

impl Profile {
    fn new(description: &'static Description) -> Self {
        let ranked: Vec<&str> = description.common.split_whitespace().collect();
        let zipf = |rank: usize| 1.0 / (rank as f32 + RANK_OFFSET);
        let total: f32 = (0..ranked.len()).map(zipf).sum();
        let mut common = HashMap::default();
        for (rank, &word) in ranked.iter().enumerate() {
            common.insert(word, COMMON_SHARE * zipf(rank) / total);
        }
        let others = description.sample.split_whitespace();
        Self {
            code: description.code,
            habits: &description.spelling,
            common,
            letters: LetterModel::of(ranked.into_iter().chain(others)),
        }
    }

    pub fn of(language: Option<&str>) -> Option<&'static Self> {
        let language = language?;
        PROFILES.iter().find(|profile| profile.code == language)
    }

    pub fn is(&self, other: Option<&Self>) -> bool {
        other.is_some_and(|other| std::ptr::eq(self, other))
    }

    /// The probability of a word in running text, given with its [`super::letters::codes`].
    pub fn probability(&self, word: &str, codes: &[u8]) -> f32 {
        let by_letters = (1.0 - COMMON_SHARE) * self.letters.probability(codes);
        if word.len() <= MAX_COMMON_BYTES
            && let Some(listed) = self.common.get(word)
        {
            return listed + by_letters;
        }
        by_letters
    }

    /// Whether the two share so many common words that the lists alone could confuse them.
    pub fn resembles(&self, other: &Self) -> bool {
        let mut shared = 0.0;
        for (word, own) in &self.common {
            if let Some(&theirs) = other.common.get(word) {
                shared += f64::from(own.min(theirs));
            }
        }
        shared > RESEMBLANCE * f64::from(COMMON_SHARE)
    }
}
