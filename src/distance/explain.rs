//! What a distance is made of.
//!
//! Each symbol of a group's test texts surprises the other group's model by so much more than
//! its own. Those differences add up to the excess over the self-distance, so they can be
//! shared out among the words, n-grams and texts in which they arise.

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::model::corpus::{Corpus, Group, Part};
use crate::model::text::shingles::skeleton_hash;
use crate::model::text::words::{lower_case, word_ranges};
use crate::ngram::{self, Settings, Trace};
use crate::{Progress, Result};

/// The length of the n-grams that are listed: short enough to show a spelling, not a word.
const GRAM: usize = 3;

/// Why the texts of `test` surprise a model of `train`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explanation {
    /// The group of the model.
    pub train: String,
    /// The group of the texts.
    pub test: String,
    /// The words that carry most.
    pub words: Vec<Contribution>,
    /// The same for n-grams, with `_` for the edge of a word.
    pub ngrams: Vec<Contribution>,
    /// The same for test texts, of which the count is the symbols.
    pub texts: Vec<Contribution>,
}

/// Something that carries part of a distance.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contribution {
    /// The word, n-gram or text.
    pub form: String,
    /// Its share of all the excess surprisal at the words where there is any.
    pub share: f64,
    /// How often it occurs in the test texts.
    pub count: u64,
    /// A spelling of the word that the model's group prefers.
    pub counterpart: Option<String>,
    /// An occurrence with its surroundings.
    pub example: String,
}

/// Explains both directions between two groups, with at most `most` contributions of each kind.
pub fn explain(
    corpus: &Corpus,
    pair: [usize; 2],
    settings: &Settings,
    most: usize,
    progress: &dyn Progress,
) -> Result<[Explanation; 2]> {
    corpus.check_measurable()?;
    let groups = pair.map(|group| &corpus.groups[group]);
    let traces = ngram::trace(
        &groups.map(|group| group.bodies(Part::Train)),
        &groups.map(|group| group.bodies(Part::Test)),
        settings,
        progress,
    );
    let (first, second) = traces.split_at(groups[0].part(Part::Test).len());
    let counts: Vec<_> = groups.par_iter().map(|group| word_counts(group)).collect();
    let direction = |own: usize, traces| {
        let mut explanation = share_out(traces, own, groups[own], most);
        explanation.train = groups[1 - own].label.name.clone();
        name_counterparts(&mut explanation.words, &counts[own], &counts[1 - own]);
        explanation
    };
    Ok(rayon::join(|| direction(1, second), || direction(0, first)).into())
}

/// The sum of the excess, the occurrences, and the text and symbol of the first.
type Sum = (f64, u64, (usize, usize));
type Tally<K> = HashMap<K, Sum>;

fn add<K: std::hash::Hash + Eq>(tally: &mut Tally<K>, key: K, excess: f64, place: (usize, usize)) {
    let (sum, count, _) = tally.entry(key).or_insert((0.0, 0, place));
    (*sum, *count) = (*sum + excess, *count + 1);
}

fn share_out(traces: &[Trace], own: usize, group: &Group, most: usize) -> Explanation {
    let (mut words, mut grams, mut texts) = (Tally::default(), Tally::default(), Vec::new());
    for (text, trace) in traces.iter().enumerate() {
        let excess = |at: usize| trace.surprisals[1 - own][at] - trace.surprisals[own][at];
        let (mut gram, mut start) = ([' '; GRAM], 0);
        for (at, &symbol) in trace.symbols.iter().enumerate() {
            gram.rotate_left(1);
            gram[GRAM - 1] = symbol.to_lowercase().next().unwrap_or(symbol);
            add(&mut grams, gram, excess(at), (text, at));
            // A word's end is predicted too, and counts as its own.
            if symbol == ' ' {
                let word: String = trace.symbols[start..at]
                    .iter()
                    .flat_map(|c| c.to_lowercase())
                    .collect();
                add(
                    &mut words,
                    word,
                    (start..=at).map(excess).sum(),
                    (text, (start + at) / 2),
                );
                start = at + 1;
            }
        }
        texts.push((
            group.part(Part::Test)[text].name.clone(),
            (
                (0..trace.symbols.len()).map(excess).sum(),
                trace.symbols.len() as u64,
                (text, 0),
            ),
        ));
    }
    words.remove("");
    let ranked = |mut found: Vec<(String, Sum)>| {
        found.retain(|(_, (sum, ..))| *sum > 0.0);
        found.sort_by(|a, b| b.1.0.total_cmp(&a.1.0).then_with(|| a.0.cmp(&b.0)));
        let total: f64 = found.iter().map(|(_, (sum, ..))| sum).sum();
        let contribution = |(form, (sum, count, (text, at))): (String, Sum)| Contribution {
            form,
            share: sum / total,
            count,
            counterpart: None,
            example: surroundings(&traces[text].symbols, at),
        };
        found.into_iter().take(most).map(contribution).collect()
    };
    let grams = grams
        .into_iter()
        .map(|(gram, tally)| (String::from_iter(gram).replace(' ', "_"), tally));
    Explanation {
        train: String::new(),
        test: group.label.name.clone(),
        words: ranked(words.into_iter().collect()),
        ngrams: ranked(grams.collect()),
        texts: ranked(texts),
    }
}

/// Some whole words on either side of a place.
fn surroundings(symbols: &[char], at: usize) -> String {
    let (from, to) = (at.saturating_sub(28), (at + 28).min(symbols.len()));
    let from = symbols[from..at]
        .iter()
        .position(|&c| c == ' ')
        .filter(|_| from > 0)
        .map_or(from, |space| from + space + 1);
    let to = symbols[at..to]
        .iter()
        .rposition(|&c| c == ' ')
        .map_or(to, |space| at + space);
    symbols[from..to].iter().collect()
}

fn word_counts(group: &Group) -> HashMap<String, u64> {
    let mut written: HashMap<&str, u64> = HashMap::default();
    for text in group.part(Part::Train) {
        word_ranges(&text.body).for_each(|word| *written.entry(&text.body[word]).or_default() += 1);
    }
    let (mut counts, mut lower) = (HashMap::default(), String::new());
    for (word, count) in written {
        lower_case(word, &mut lower);
        *counts.entry(lower.clone()).or_default() += count;
    }
    counts
}

/// Finds for each word a like one that the other group has instead: about as often as this
/// group has the word, while each has little of the other's.
fn name_counterparts(
    words: &mut [Contribution],
    own: &HashMap<String, u64>,
    other: &HashMap<String, u64>,
) {
    let mut alike: HashMap<u64, Vec<&str>> = words
        .iter()
        .map(|word| (skeleton_hash(&word.form), Vec::new()))
        .collect();
    other.keys().for_each(|word| {
        alike
            .get_mut(&skeleton_hash(word))
            .into_iter()
            .for_each(|list| list.push(word))
    });
    let count = |counts: &HashMap<String, u64>, word: &str| counts.get(word).copied().unwrap_or(0);
    for word in words {
        let form = word.form.as_str();
        let distance = |candidate: &str| {
            strsim::levenshtein(
                &crate::model::text::fold(form),
                &crate::model::text::fold(candidate),
            )
        };
        let replaces = |candidate: &&str| {
            let theirs = count(other, candidate);
            theirs > 4 * count(own, candidate)
                && theirs > 4 * count(other, form)
                && 5 * theirs > count(own, form).max(10)
                && 3 * distance(candidate) <= form.len().max(3)
        };
        let candidates = alike[&skeleton_hash(form)].iter().copied().filter(replaces);
        word.counterpart = candidates
            .min_by_key(|candidate| {
                (
                    distance(candidate),
                    std::cmp::Reverse(count(other, candidate)),
                    *candidate,
                )
            })
            .map(str::to_owned);
    }
}
