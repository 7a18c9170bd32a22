//! Models of words in the languages that dair has descriptions of.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::model::metadata::language::{DESCRIPTIONS, Description, Habit};
use crate::model::text::base_letter;

/// The share of running text that a list of the commonest words covers.
const COMMON_SHARE: f32 = 0.55;

pub(super) struct Profile {
    pub code: &'static str,
    pub habits: &'static [Habit],
    /// Probabilities by Zipf's law.
    common: HashMap<String, f32>,
    letters: Letters,
}

pub(super) static PROFILES: LazyLock<Vec<Profile>> = LazyLock::new(|| {
    let profile = |written: &'static Description| {
        let words = written.common.split_whitespace();
        let weight = |rank: usize| 1.0 / (rank as f32 + 3.0);
        let total: f32 = (0..words.clone().count()).map(weight).sum();
        let common = words
            .clone()
            .enumerate()
            .map(|(rank, word)| (word.to_owned(), COMMON_SHARE * weight(rank) / total))
            .collect();
        let letters = Letters::of(words.chain(written.sample.split_whitespace()));
        Profile {
            code: written.code,
            habits: &written.spelling,
            common,
            letters,
        }
    };
    DESCRIPTIONS.iter().map(profile).collect()
});

impl Profile {
    pub fn of(language: Option<&str>) -> Option<&'static Self> {
        PROFILES
            .iter()
            .find(|profile| Some(profile.code) == language)
    }

    /// The probability of a word in running text, given with its [`Letters::codes`].
    pub fn probability(&self, word: &str, codes: &[u8]) -> f32 {
        let listed = if word.len() < 12 {
            self.common.get(word).copied().unwrap_or(0.0)
        } else {
            0.0
        };
        listed + (1.0 - COMMON_SHARE) * self.letters.probability(codes)
    }

    /// Whether the two share so many common words that the lists alone could confuse them.
    pub fn resembles(&self, other: &Self) -> bool {
        let shared: f64 = self
            .common
            .iter()
            .filter_map(|(word, own)| Some(f64::from(own.min(*other.common.get(word)?))))
            .sum();
        shared > 0.15 * f64::from(COMMON_SHARE)
    }
}

/// How many letters are told apart: the end of a word, a to z, and 21 classes of others.
const CODES: usize = 48;

/// A model of how words are spelt: letter trigrams, with Witten-Bell smoothing.
pub(super) struct Letters(Vec<f32>);

impl Letters {
    /// A word's letters as the model reads them, with its end.
    pub fn codes(word: &str) -> impl Iterator<Item = u8> {
        let code = |c: char| match (
            c,
            "ãõçñáéíóúàèêôü"
                .chars()
                .position(|accented| !c.is_ascii() && accented == c),
        ) {
            ('a'..='z', _) => c as u8 - b'a' + 1,
            (_, Some(at)) => 27 + at as u8,
            _ if base_letter(c).is_ascii() => 41,
            _ => 42 + (c as u32 % 6) as u8,
        };
        word.chars().take(24).map(code).chain([0])
    }

    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = vec![0.0; CODES * CODES * CODES];
        for word in words {
            Self::codes(word).fold(0, |before, code| {
                let trigram = Self::next(before, code);
                counts[trigram] += 1.0;
                trigram
            });
        }
        let shorten = |counts: &[f32]| {
            let length = counts.len() / CODES;
            (0..length)
                .map(|at| counts[at..].iter().step_by(length).sum())
                .collect::<Vec<f32>>()
        };
        let smooth = |shorter: Vec<f32>, counts: &[f32]| {
            let context = |(counts, shorter): (&[f32], &[f32])| {
                let (total, kinds) = (
                    counts.iter().sum::<f32>(),
                    counts.iter().filter(|&&count| count > 0.0).count() as f32 + 1.0,
                );
                std::array::from_fn::<f32, CODES, _>(|code| {
                    (counts[code] + kinds * shorter[code]) / (total + kinds)
                })
            };
            counts
                .chunks(CODES)
                .zip(shorter.chunks(CODES).cycle())
                .flat_map(context)
                .collect()
        };
        let bigrams = shorten(&counts);
        Self(
            [&shorten(&bigrams)[..], &bigrams, &counts]
                .into_iter()
                .fold(vec![1.0 / CODES as f32; CODES], smooth),
        )
    }

    fn next(trigram: usize, code: u8) -> usize {
        trigram % (CODES * CODES) * CODES + usize::from(code)
    }

    pub fn probability(&self, codes: &[u8]) -> f32 {
        let step = |(before, product): (usize, f32), &code: &u8| {
            (
                Self::next(before, code),
                (product * self.0[Self::next(before, code)]).max(1e-30),
            )
        };
        codes.iter().fold((0, 1.0), step).1
    }
}
