//! Sums the excess surprisal of test texts by word, by n-gram and by text.

use std::hash::Hash;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Progress, Result};

/// The length of the n-grams that are listed: short enough to show a spelling, not a word.
const NGRAM_LENGTH: usize = 3;

/// The symbols on either side of an example. Set by judgement, so that a row fits a terminal.
const EXAMPLE_RADIUS: usize = 28;

/// Some tens of milliseconds of work.
const SYMBOLS_BETWEEN_CHECKS: usize = 1 << 20;

/// Something that carries part of a distance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Contribution {
    /// The word, n-gram or text.
    pub form: String,
    /// Its share of all the excess surprisal at the items of its kind where there is any.
    pub share: f64,
    /// How often it occurs in the test texts.
    pub count: u64,
    /// A spelling of the word that the model's group prefers.
    pub counterpart: Option<String>,
    /// An occurrence with its surroundings.
    pub example: String,
}

/// A test text, with each symbol's surprisal under its own group's model and under the other's.
pub(super) struct TracedText<'a> {
    pub name: &'a str,
    pub symbols: &'a [char],
    pub own: &'a [f64],
    pub other: &'a [f64],
}

/// A symbol in a text.
#[derive(Clone, Copy)]
struct Place<'a> {
    symbols: &'a [char],
    at: usize,
}

/// The occurrences of one word, n-gram or text.
#[derive(Clone, Copy)]
struct Occurrences<'a> {
    excess: f64,
    count: u64,
    first: Place<'a>,
}

#[derive(Default)]
pub(super) struct Contributions<'a> {
    words: HashMap<String, Occurrences<'a>>,
    ngrams: HashMap<[char; NGRAM_LENGTH], Occurrences<'a>>,
    texts: Vec<(&'a str, Occurrences<'a>)>,
}

impl<'a> Contributions<'a> {
    pub fn add(&mut self, text: &TracedText<'a>, progress: &dyn Progress) -> Result<()> {
        let symbols = text.symbols;
        let excess = |at: usize| text.other[at] - text.own[at];
        let place = |at: usize| Place { symbols, at };
        let mut ngram = [' '; NGRAM_LENGTH];
        let mut word_start = 0;
        for (at, &symbol) in symbols.iter().enumerate() {
            if at.is_multiple_of(SYMBOLS_BETWEEN_CHECKS) {
                progress.go_on()?;
            }
            ngram.rotate_left(1);
            ngram[NGRAM_LENGTH - 1] = symbol.to_lowercase().next().unwrap_or(symbol);
            add_occurrence(&mut self.ngrams, ngram, excess(at), place(at));
            if symbol != ' ' {
                continue;
            }
            if word_start < at {
                let letters = symbols[word_start..at].iter();
                let word: String = letters.flat_map(|c| c.to_lowercase()).collect();
                // A word's end is predicted too, and counts as its own.
                let in_word = (word_start..=at).map(excess).sum();
                add_occurrence(&mut self.words, word, in_word, place((word_start + at) / 2));
            }
            word_start = at + 1;
        }
        let whole = Occurrences {
            excess: (0..symbols.len()).map(excess).sum(),
            count: symbols.len() as u64,
            first: place(0),
        };
        self.texts.push((text.name, whole));
        Ok(())
    }

    pub fn words(&self, top: usize) -> Vec<Contribution> {
        let words = self.words.iter();
        ranked(words.map(|(word, found)| (word.as_str(), *found)), top)
    }

    pub fn ngrams(&self, top: usize) -> Vec<Contribution> {
        let spelt = |ngram| String::from_iter(ngram).replace(' ', "_");
        let ngrams = self.ngrams.iter();
        ranked(ngrams.map(|(ngram, found)| (spelt(ngram), *found)), top)
    }

    pub fn texts(&self, top: usize) -> Vec<Contribution> {
        ranked(self.texts.iter().copied(), top)
    }
}

fn add_occurrence<'a, K: Hash + Eq>(
    found: &mut HashMap<K, Occurrences<'a>>,
    form: K,
    excess: f64,
    place: Place<'a>,
) {
    let occurrences = found.entry(form).or_insert(Occurrences {
        excess: 0.0,
        count: 0,
        first: place,
    });
    occurrences.excess += excess;
    occurrences.count += 1;
}

/// The `top` forms with most excess.
fn ranked<'a, F: Ord + Into<String>>(
    forms: impl Iterator<Item = (F, Occurrences<'a>)>,
    top: usize,
) -> Vec<Contribution> {
    let mut forms: Vec<_> = forms.filter(|(_, found)| found.excess > 0.0).collect();
    forms.sort_by(|(form_a, a), (form_b, b)| {
        (b.excess.total_cmp(&a.excess)).then_with(|| form_a.cmp(form_b))
    });
    let total: f64 = forms.iter().map(|(_, found)| found.excess).sum();
    let mut contributions = Vec::new();
    for (form, found) in forms.into_iter().take(top) {
        contributions.push(Contribution {
            form: form.into(),
            share: found.excess / total,
            count: found.count,
            counterpart: None,
            example: found.first.surroundings(),
        });
    }
    contributions
}

impl Place<'_> {
    /// Some whole words on either side.
    fn surroundings(self) -> String {
        let Self { symbols, at } = self;
        let mut from = at.saturating_sub(EXAMPLE_RADIUS);
        if from > 0
            && let Some(space) = symbols[from..at].iter().position(|&c| c == ' ')
        {
            from += space + 1;
        }
        let mut to = (at + EXAMPLE_RADIUS).min(symbols.len());
        if let Some(space) = symbols[at..to].iter().rposition(|&c| c == ' ') {
            to = at + space;
        }
        symbols[from..to].iter().collect()
    }
}
