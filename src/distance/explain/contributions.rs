//! Sums the excess surprisal of test texts by word, by n-gram and by text.
//!
//! A word or n-gram counts as far as many authors share it: at the rate that it has without the
//! few authors in whom it carries most. One book's names then count for nothing.

use std::hash::Hash;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Progress, Result};

/// The length of the n-grams that are listed: short enough to show a spelling, not a word.
const NGRAM_LENGTH: usize = 3;

/// One author in this many is left out of each rate, up to the maximum. Set by judgement: with
/// more, short texts would share almost nothing.
const AUTHORS_PER_LEFT_OUT: usize = 3;
const MAX_LEFT_OUT: usize = 3;

/// The symbols on either side of an example. Set by judgement, so that a row fits a terminal.
const EXAMPLE_RADIUS: usize = 28;

/// Some tens of milliseconds of work.
const SYMBOLS_BETWEEN_CHECKS: usize = 1 << 20;

/// Something that carries part of a distance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Contribution {
    /// The word, n-gram or text.
    pub form: String,
    /// What it counts for, as a share of the excess surprisal of all items of its kind that have
    /// any.
    pub share: f64,
    /// How often it occurs in the test texts.
    pub count: u64,
    /// How many of the test texts have it.
    pub texts: usize,
    /// A spelling of the word that the model's group prefers.
    pub counterpart: Option<String>,
    /// An occurrence with its surroundings.
    pub example: String,
}

/// A test text, with each symbol's surprisal under its own group's model and under the other's.
pub(super) struct TracedText<'a> {
    pub name: &'a str,
    /// Counts from 0. An author's texts are added one after another.
    pub author: usize,
    pub symbols: &'a [char],
    pub own: &'a [f64],
    pub other: &'a [f64],
}

/// A symbol in a text.
#[derive(Clone, Copy)]
struct Place<'a> {
    symbols: &'a [char],
    at: usize,
    text: usize,
    author: usize,
}

/// The occurrences of one word, n-gram or text.
struct Occurrences<'a> {
    /// Each author that has it, with its excess there.
    by_author: Vec<(usize, f64)>,
    count: u64,
    texts: usize,
    last_text: Option<usize>,
    first: Place<'a>,
}

#[derive(Default)]
pub(super) struct Contributions<'a> {
    words: HashMap<String, Occurrences<'a>>,
    ngrams: HashMap<[char; NGRAM_LENGTH], Occurrences<'a>>,
    texts: Vec<(&'a str, Occurrences<'a>)>,
    symbols_by_author: Vec<usize>,
}

impl<'a> Contributions<'a> {
    pub fn add(&mut self, text: &TracedText<'a>, progress: &dyn Progress) -> Result<()> {
        let symbols = text.symbols;
        let excess = |at: usize| text.other[at] - text.own[at];
        let number = self.texts.len();
        let place = |at: usize| Place {
            symbols,
            at,
            text: number,
            author: text.author,
        };
        let mut ngram = [' '; NGRAM_LENGTH];
        let mut word_start = 0;
        for (at, &symbol) in symbols.iter().enumerate() {
            if at.is_multiple_of(SYMBOLS_BETWEEN_CHECKS) {
                progress.go_on()?;
            }
            ngram.rotate_left(1);
            ngram[NGRAM_LENGTH - 1] = symbol.to_lowercase().next().unwrap_or(symbol);
            // One that spans two words shows no spelling.
            if !ngram[1..NGRAM_LENGTH - 1].contains(&' ') {
                add_occurrence(&mut self.ngrams, ngram, excess(at), place(at));
            }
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
            by_author: vec![(text.author, (0..symbols.len()).map(excess).sum())],
            texts: 1,
            last_text: None,
            count: symbols.len() as u64,
            first: place(0),
        };
        self.texts.push((text.name, whole));
        self.symbols_by_author.resize(text.author + 1, 0);
        self.symbols_by_author[text.author] += symbols.len();
        Ok(())
    }

    /// Only words that the group's other texts have too can be its habit.
    pub fn words(&self, top: usize, is_in_training: impl Fn(&str) -> bool) -> Vec<Contribution> {
        let shared = |word: &str, found| {
            if is_in_training(word) {
                self.shared_excess(found)
            } else {
                0.0
            }
        };
        let words = self.words.iter();
        ranked(
            words.map(|(word, found)| (word.as_str(), shared(word, found), found)),
            top,
        )
    }

    pub fn ngrams(&self, top: usize) -> Vec<Contribution> {
        let spelt = |ngram| String::from_iter(ngram).replace(' ', "_");
        let ngrams = self.ngrams.iter();
        ranked(
            ngrams.map(|(ngram, found)| (spelt(ngram), self.shared_excess(found), found)),
            top,
        )
    }

    pub fn texts(&self, top: usize) -> Vec<Contribution> {
        ranked(
            self.texts
                .iter()
                .map(|(name, found)| (*name, found.excess(), found)),
            top,
        )
    }

    fn shared_excess(&self, found: &Occurrences) -> f64 {
        let authors = self.symbols_by_author.len();
        let left_out = authors
            .div_ceil(AUTHORS_PER_LEFT_OUT)
            .min(MAX_LEFT_OUT)
            .min(authors - 1);
        let mut by_author = found.by_author.clone();
        by_author.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let (most, rest) = by_author.split_at(left_out.min(by_author.len()));
        let all_symbols: usize = self.symbols_by_author.iter().sum();
        let symbols = all_symbols
            - most
                .iter()
                .map(|&(author, _)| self.symbols_by_author[author])
                .sum::<usize>();
        let rate = rest.iter().map(|(_, excess)| excess).sum::<f64>() / symbols.max(1) as f64;
        found.excess().min(rate * all_symbols as f64)
    }
}

impl Occurrences<'_> {
    fn excess(&self) -> f64 {
        self.by_author.iter().map(|(_, excess)| excess).sum()
    }
}

fn add_occurrence<'a, K: Hash + Eq>(
    found: &mut HashMap<K, Occurrences<'a>>,
    form: K,
    excess: f64,
    place: Place<'a>,
) {
    let occurrences = found.entry(form).or_insert(Occurrences {
        by_author: Vec::new(),
        count: 0,
        texts: 0,
        last_text: None,
        first: place,
    });
    match occurrences.by_author.last_mut() {
        Some((author, sum)) if *author == place.author => *sum += excess,
        _ => occurrences.by_author.push((place.author, excess)),
    }
    occurrences.texts += usize::from(occurrences.last_text.replace(place.text) != Some(place.text));
    occurrences.count += 1;
}

/// The `top` forms by the excess that they count for, which stands after each.
fn ranked<'a, F: Ord + Into<String>>(
    forms: impl Iterator<Item = (F, f64, &'a Occurrences<'a>)>,
    top: usize,
) -> Vec<Contribution> {
    let mut forms: Vec<_> = forms.filter(|(_, _, found)| found.excess() > 0.0).collect();
    forms.sort_by(|(form_a, a, _), (form_b, b, _)| b.total_cmp(a).then_with(|| form_a.cmp(form_b)));
    let total: f64 = forms.iter().map(|(_, _, found)| found.excess()).sum();
    forms.retain(|&(_, counted, _)| counted > 0.0);
    let mut contributions = Vec::new();
    for (form, excess, found) in forms.into_iter().take(top) {
        contributions.push(Contribution {
            form: form.into(),
            share: excess / total,
            count: found.count,
            texts: found.texts,
            counterpart: None,
            example: found.first.surroundings(),
        });
    }
    contributions
}

impl Place<'_> {
    /// Some whole words on either side.
    fn surroundings(self) -> String {
        let Self { symbols, at, .. } = self;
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
