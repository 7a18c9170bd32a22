//! Tokens, types and their ratio, before and after rules.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::Result;
use crate::model::corpus::Text;
use crate::model::text::{is_letter, packed, pieces};
use crate::rules::{Rules, Uncovered, sentences};

/// The size of a vocabulary. Words are compared in lower case, and numbers are not words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counts {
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

    fn of<'a>(words: impl Iterator<Item = (&'a str, u64)>, min_count: u64) -> Self {
        let mut counts: HashMap<String, u64> = HashMap::default();
        for (word, count) in
            words.filter(|(word, _)| word.contains(|c| is_letter(c) || c == '&' || c == '⁊'))
        {
            *counts
                .entry(word.to_lowercase().replace('’', "'"))
                .or_default() += count;
        }
        Self {
            tokens: counts.values().sum(),
            types: counts.values().filter(|&&count| count >= min_count).count() as u64,
        }
    }
}

/// Counts the texts as they are and, with `rules`, as those make them.
pub fn count(
    texts: &[&Text],
    rules: Option<&Rules>,
    min_count: u64,
    uncovered: &mut Uncovered,
) -> Result<(Counts, Option<Counts>)> {
    let mut by_language: BTreeMap<Option<&str>, Vec<&str>> = BTreeMap::new();
    texts.iter().for_each(|text| {
        by_language
            .entry(text.metadata.get("language"))
            .or_default()
            .push(&text.body)
    });
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for (language, bodies) in by_language {
        let words = tally(&bodies);
        if let Some(rules) = rules {
            // Rules act within words and keep line breaks, so each distinct word need pass only once.
            let listed: String = words.iter().flat_map(|(word, _)| [*word, "\n"]).collect();
            let normaliser = rules.normaliser(language.or_else(|| rules.guess_language(&bodies)));
            after.push((
                normaliser.apply(&listed, uncovered)?,
                words.iter().map(|(_, count)| *count).collect::<Vec<_>>(),
            ));
        }
        before.extend(words);
    }
    let lines = after
        .iter()
        .flat_map(|(listed, counts)| listed.lines().zip(counts));
    let after =
        lines.flat_map(|(line, &count)| sentences::tokens(line).map(move |word| (word, count)));
    Ok(rayon::join(
        || Counts::of(before.into_iter(), min_count),
        || rules.map(|_| Counts::of(after, min_count)),
    ))
}

fn tally<'a>(bodies: &[&'a str]) -> Vec<(&'a str, u64)> {
    let add = |mut counts: HashMap<&'a str, u64>, (word, count)| {
        *counts.entry(word).or_default() += count;
        counts
    };
    let count_all = |bodies: &[&'a str]| {
        // A short word is its own key, which spares a look at its first occurrence, far away.
        let (mut short, mut long) = (HashMap::<u128, (&str, u64)>::default(), HashMap::default());
        for (body, span) in bodies
            .iter()
            .flat_map(|&body| sentences::spans(body).map(move |span| (body, span)))
        {
            match packed(body.as_bytes(), span.start, span.end) {
                Some(key) => short.entry(key).or_insert((&body[span], 0)).1 += 1,
                None => *long.entry(&body[span]).or_default() += 1,
            }
        }
        short.into_values().fold(long, add)
    };
    let bodies: Vec<&str> = bodies
        .iter()
        .flat_map(|body| pieces(body, 1 << 16))
        .collect();
    let shards = bodies.par_chunks(bodies.len().div_ceil(rayon::current_num_threads()).max(1));
    shards
        .map(count_all)
        .reduce_with(|sum, more| more.into_iter().fold(sum, add))
        .into_iter()
        .flatten()
        .collect()
}
