//! Tokens, types and their ratio, before and after rules.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Normaliser, Rules, Uncovered, sentences};
use crate::model::corpus::Text;
use crate::model::text::{is_letter, packed, pieces};
use crate::{Progress, Result};

/// Texts are shared among threads in pieces of this size, so that one long text is shared too.
/// Set by judgement.
const PIECE_BYTES: usize = 1 << 16;

/// How often each word occurs.
type Frequencies<'a> = HashMap<&'a str, u64>;

/// The size of a vocabulary. Words are compared in lower case, and numbers are not words.
#[derive(Clone, Copy)]
pub(crate) struct Counts {
    /// Running words.
    pub tokens: u64,
    /// Distinct words that occur often enough.
    pub types: u64,
}

impl Counts {
    /// Types per thousand tokens.
    pub fn ttr(self) -> f64 {
        1000.0 * self.types as f64 / self.tokens.max(1) as f64
    }

    fn of<'a>(tokens: impl Iterator<Item = (&'a str, u64)>, min_count: u64) -> Self {
        let mut counts: HashMap<String, u64> = HashMap::default();
        for (token, count) in tokens {
            if token.contains(|c| is_letter(c) || sentences::is_word_sign(c)) {
                let word = token.to_lowercase().replace('’', "'");
                *counts.entry(word).or_default() += count;
            }
        }
        Self {
            tokens: counts.values().sum(),
            types: counts.values().filter(|&&count| count >= min_count).count() as u64,
        }
    }
}

pub(crate) struct Stats {
    /// The texts as they are.
    pub before: Counts,
    /// The texts as the rules make them, if there are rules.
    pub after: Option<Counts>,
    /// What the rules left out of the distinct words.
    pub uncovered: Uncovered,
}

impl Stats {
    pub fn of(
        texts: &[&Text],
        rules: Option<&Rules>,
        min_count: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut by_language: BTreeMap<Option<&str>, Vec<&str>> = BTreeMap::new();
        for text in texts {
            let language = text.metadata.get("language");
            by_language.entry(language).or_default().push(&text.body);
        }
        let mut words = Vec::new();
        // A line for each of `words`.
        let mut normalised = Vec::new();
        let mut uncovered = Uncovered::default();
        for (language, bodies) in by_language {
            let distinct = Vec::from_iter(frequencies(&bodies, progress)?);
            if let Some(rules) = rules {
                // Rules act within words and keep line breaks, so each word need pass only once.
                let list: String = distinct
                    .iter()
                    .flat_map(|&(word, _)| [word, "\n"])
                    .collect();
                let language = language.or_else(|| rules.guess_language(&bodies));
                let list = Normaliser::new(rules, language).apply(&list, progress)?;
                normalised.push(list.text);
                uncovered.merge(list.uncovered);
            }
            words.extend(distinct);
        }
        let count_after = || {
            let lines = normalised.iter().flat_map(|list| list.lines());
            let tokens = lines.zip(&words).flat_map(|(line, &(_, count))| {
                sentences::tokens(line).map(move |token| (token, count))
            });
            Counts::of(tokens, min_count)
        };
        let (before, after) = rayon::join(
            || Counts::of(words.iter().copied(), min_count),
            || rules.is_some().then(count_after),
        );
        Ok(Self {
            before,
            after,
            uncovered,
        })
    }
}

fn frequencies<'a>(bodies: &[&'a str], progress: &dyn Progress) -> Result<Frequencies<'a>> {
    let pieces: Vec<&str> = bodies
        .iter()
        .flat_map(|body| pieces(body, PIECE_BYTES))
        .collect();
    let pieces_per_thread = pieces.len().div_ceil(rayon::current_num_threads()).max(1);
    pieces
        .par_chunks(pieces_per_thread)
        .map(|pieces| frequencies_on_one_thread(pieces, progress))
        .try_reduce(Frequencies::default, |a, b| Ok(merged(a, b)))
}

fn frequencies_on_one_thread<'a>(
    pieces: &[&'a str],
    progress: &dyn Progress,
) -> Result<Frequencies<'a>> {
    // A short word is its own key, which spares a look at its first occurrence, far away.
    let mut short: HashMap<u128, (&str, u64)> = HashMap::default();
    let mut frequencies = Frequencies::default();
    for &piece in pieces {
        progress.go_on()?;
        for span in sentences::spans(piece) {
            match packed(piece.as_bytes(), span.start, span.end) {
                Some(key) => {
                    let (_, count) = short.entry(key).or_insert((&piece[span], 0));
                    *count += 1;
                }
                None => *frequencies.entry(&piece[span]).or_default() += 1,
            }
        }
    }
    for (word, count) in short.into_values() {
        *frequencies.entry(word).or_default() += count;
    }
    Ok(frequencies)
}

fn merged<'a>(mut larger: Frequencies<'a>, mut smaller: Frequencies<'a>) -> Frequencies<'a> {
    if larger.len() < smaller.len() {
        std::mem::swap(&mut larger, &mut smaller);
    }
    for (word, count) in smaller {
        *larger.entry(word).or_default() += count;
    }
    larger
}
