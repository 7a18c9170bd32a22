//! Character n-gram models: counting, estimation and scoring.
//!
//! No model is ever built as such. Training and test n-grams are counted once, sorted by
//! context, and walked together, so each distinct test n-gram is scored once for eight
//! models at a time and memory is read in order.

mod alphabet;
mod count;
mod counter;
mod estimate;
mod key;
mod reference;
mod settings;
#[cfg(test)]
mod tests;
mod tree;
mod windows;

use std::borrow::Cow;
use std::cell::LazyCell;

use foldhash::HashMap;
use rayon::prelude::*;
pub use settings::{MAX_ORDER, Method, Settings};

use self::alphabet::Alphabet;
use self::count::{Buckets, Entry};
use self::estimate::{Estimator, Tally};
use self::key::{Key, Layout};
use self::reference::Reference;
use self::tree::{LANES, Lanes, Node, lanes};
use self::windows::Member;
use crate::Progress;
use crate::model::text::nfc;

/// How well one model predicts one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Score {
    /// The sum of `−ln P` over the predicted symbols.
    pub surprisal: f64,
    /// How many symbols were predicted.
    pub symbols: u64,
    /// How many of them the model never saw in training.
    pub unseen: u64,
}

impl Score {
    /// The score of several texts taken together.
    pub fn total(scores: &[Self]) -> Self {
        scores.iter().fold(Self::default(), |sum, score| Self {
            surprisal: sum.surprisal + score.surprisal,
            symbols: sum.symbols + score.symbols,
            unseen: sum.unseen + score.unseen,
        })
    }

    /// Perplexity per symbol.
    pub fn perplexity(self) -> f64 {
        (self.surprisal / self.symbols as f64).exp()
    }
}

/// One model's results.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Scores {
    /// How many symbols it was trained on.
    pub trained_on: u64,
    /// By test group, then by text.
    pub tests: Vec<Vec<Score>>,
}

/// A text's predicted symbols, and `−ln P` of each under each model.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The symbols, with a space for the boundary.
    pub symbols: Vec<char>,
    /// By model, then by symbol.
    pub surprisals: Vec<Vec<f64>>,
}

/// Calls a method of [`Job`] with the narrowest key that holds an n-gram.
macro_rules! with_key {
    ($job:expr, $method:ident) => {
        match $job.layout.width() {
            0..=64 => $job.$method::<u64>(),
            65..=128 => $job.$method::<u128>(),
            _ => $job.$method::<ethnum::U256>(),
        }
    };
}

/// Trains a model on each group of `train`, and scores every text of `test` with each.
pub fn score(
    train: &[Vec<&str>],
    test: &[Vec<&str>],
    settings: &Settings,
    progress: &dyn Progress,
) -> Vec<Scores> {
    Job::run(train, test, settings, progress, |job| {
        with_key!(job, scores)
    })
}

/// Like [`score`], but symbol by symbol, with one trace for each test text in order.
pub fn trace(
    train: &[Vec<&str>],
    test: &[Vec<&str>],
    settings: &Settings,
    progress: &dyn Progress,
) -> Vec<Trace> {
    Job::run(train, test, settings, progress, |job| {
        with_key!(job, traces)
    })
}

/// Surprisals are summed as whole multiples of this, so that no order of adding changes a sum.
const UNIT: f64 = 1.0 / (1u64 << 28) as f64;

/// Fewer models are counted at once if their text could pass this many bytes.
const MAX_AT_ONCE: usize = 256 << 20;

struct Job<'a> {
    train: &'a [Vec<&'a str>],
    test: &'a [Vec<&'a str>],
    alphabet: Alphabet,
    layout: Layout,
    settings: &'a Settings,
    progress: &'a dyn Progress,
}

/// Up to [`LANES`] models, counted.
struct Models<K> {
    entries: Buckets<K>,
    /// How often each symbol is predicted in training.
    symbols: Vec<Lanes>,
    len: usize,
}

impl Job<'_> {
    fn run<R>(
        train: &[Vec<&str>],
        test: &[Vec<&str>],
        settings: &Settings,
        progress: &dyn Progress,
        work: impl FnOnce(Job) -> R,
    ) -> R {
        let reference = settings.method() == Method::Reference;
        let composed: Vec<Vec<Cow<str>>> = (train.par_iter().chain(test))
            .map(|group| {
                group
                    .par_iter()
                    .map(|&text| if reference { text.into() } else { nfc(text) })
                    .collect()
            })
            .collect();
        let groups: Vec<Vec<&str>> = composed
            .iter()
            .map(|group| group.iter().map(|text| &**text).collect())
            .collect();
        let texts = groups.concat();
        progress.begin(
            "Counting n-grams",
            texts.iter().map(|text| text.len() as u64).sum(),
        );
        let alphabet = Alphabet::of(&texts, settings.method());
        let layout = Layout {
            bits: alphabet.bits(),
            order: settings.order(),
            reading_order: reference,
        };
        let (train, test) = groups.split_at(train.len());
        work(Job {
            train,
            test,
            alphabet,
            layout,
            settings,
            progress,
        })
    }

    fn test_texts(&self) -> Vec<(u32, Member<'_>)> {
        (0..)
            .zip(self.test.iter().flat_map(|group| Member::all(group)))
            .collect()
    }

    fn models<K: Key>(&self) -> impl Iterator<Item = Models<K>> {
        let size = |group: &Vec<&str>| group.iter().map(|text| text.len()).sum::<usize>();
        let largest = self.train.iter().map(size).max().unwrap_or(0).max(1);
        self.train
            .chunks((MAX_AT_ONCE / largest).clamp(1, LANES))
            .map(|groups| {
                let texts = (0..)
                    .zip(groups)
                    .flat_map(|(lane, group)| Member::all(group).map(move |text| (lane, text)));
                let entries = count::count::<K>(
                    &texts.collect::<Vec<_>>(),
                    &self.alphabet,
                    self.layout,
                    self.progress,
                );
                let none = || vec![[0.0; LANES]; entries.len()];
                let add_bucket = |mut counts: Vec<Lanes>, bucket: &Vec<Entry<K>>| {
                    for entry in bucket {
                        counts[self.layout.predicted(entry.key)][entry.owner as usize % LANES] +=
                            f64::from(entry.count);
                    }
                    counts
                };
                let add = |a: Vec<Lanes>, b: Vec<Lanes>| {
                    a.iter()
                        .zip(b)
                        .map(|(a, b)| lanes(|l| a[l] + b[l]))
                        .collect()
                };
                let symbols = entries.par_iter().fold(none, add_bucket).reduce(none, add);
                Models {
                    entries,
                    symbols,
                    len: groups.len(),
                }
            })
    }

    /// Hands `receive` each distinct test n-gram's entries with its surprisals.
    /// Every thread has a `T` of its own; all are returned.
    fn walk<K: Key, T: Send>(
        &self,
        models: &Models<K>,
        test: &Buckets<K>,
        start: impl Fn() -> T + Sync,
        receive: impl Fn(&mut T, &[Entry<K>], Lanes) + Sync,
    ) -> Vec<T> {
        let reference = Reference::new(&models.symbols, self.layout, self.settings.weights());
        let estimator = (self.settings.method() != Method::Reference)
            .then(|| Estimator::new(&models.entries, &models.symbols, self.layout, self.settings));
        let mut buckets: Vec<_> = models
            .entries
            .iter()
            .zip(test)
            .filter(|(_, test)| !test.is_empty())
            .collect();
        buckets.sort_by_key(|(train, test)| std::cmp::Reverse(train.len() + test.len()));
        let scratch = || (start(), Tally::new(test.len()), Vec::new(), Vec::new());
        let walked = buckets
            .into_iter()
            .par_bridge()
            .fold(scratch, |mut state, (train, test)| {
                let (received, tally, keys, scores) = &mut state;
                let distinct = || test.chunk_by(|a, b| { a.key } == { b.key });
                keys.clear();
                keys.extend(test.iter().map(|entry| entry.key));
                keys.dedup();
                scores.resize(keys.len(), [0.0; LANES]);
                let node = Node {
                    train,
                    test: keys,
                    scores,
                };
                match &estimator {
                    Some(estimator) => estimator.score(node, tally),
                    None => reference.score(node),
                }
                for (entries, score) in distinct().zip(scores.iter()) {
                    receive(
                        received,
                        entries,
                        lanes(|l| if l < models.len { -score[l].ln() } else { 0.0 }),
                    );
                }
                state
            });
        walked.map(|state| state.0).collect()
    }

    fn scores<K: Key>(&self) -> Vec<Scores> {
        #[derive(Clone, Default)]
        struct Sums {
            units: [i64; LANES],
            unseen: [u64; LANES],
            symbols: u64,
        }
        let texts = self.test_texts();
        // Counted after the first models, whose counting takes most memory.
        let test =
            LazyCell::new(|| count::count::<K>(&texts, &self.alphabet, self.layout, self.progress));
        let mut results = Vec::new();
        for models in self.models::<K>() {
            let rare: Vec<bool> = models
                .symbols
                .iter()
                .map(|count| count[..models.len].contains(&0.0))
                .collect();
            let add = |sums: &mut Vec<Sums>, entries: &[Entry<K>], surprisal: Lanes| {
                let units = surprisal.map(|nats| (nats / UNIT + 0.5) as i64);
                let symbol = self.layout.predicted(entries[0].key);
                for entry in entries {
                    let (sums, count) = (&mut sums[entry.owner as usize], u64::from(entry.count));
                    sums.symbols += count;
                    (0..LANES).for_each(|l| sums.units[l] += units[l] * count as i64);
                    if rare[symbol] {
                        (0..LANES).for_each(|l| {
                            sums.unseen[l] += count * u64::from(models.symbols[symbol][l] == 0.0)
                        });
                    }
                }
            };
            let parts = self.walk(&models, &test, || vec![Sums::default(); texts.len()], add);
            for lane in 0..models.len {
                let mut scores = (0..texts.len()).map(|text| Score {
                    surprisal: parts.iter().map(|sums| sums[text].units[lane]).sum::<i64>() as f64
                        * UNIT,
                    symbols: parts.iter().map(|sums| sums[text].symbols).sum(),
                    unseen: parts.iter().map(|sums| sums[text].unseen[lane]).sum(),
                });
                results.push(Scores {
                    trained_on: models.symbols.iter().map(|count| count[lane] as u64).sum(),
                    tests: self
                        .test
                        .iter()
                        .map(|group| scores.by_ref().take(group.len()).collect())
                        .collect(),
                });
            }
        }
        results
    }

    fn traces<K: Key>(&self) -> Vec<Trace> {
        let texts = self.test_texts();
        let test = count::count::<K>(&texts, &self.alphabet, self.layout, self.progress);
        let mut traces = vec![Trace::default(); texts.len()];
        for models in self.models::<K>() {
            let note = |found: &mut Vec<_>, entries: &[Entry<K>], surprisal| {
                found.push((entries[0].key, surprisal))
            };
            let found: Vec<(K, Lanes)> = self.walk(&models, &test, Vec::new, note).concat();
            let place: HashMap<K, u32> = found.iter().map(|(key, _)| *key).zip(0..).collect();
            traces
                .par_iter_mut()
                .zip(&texts)
                .for_each(|(trace, (_, text))| {
                    let mut places = Vec::new();
                    text.windows(&self.alphabet, self.layout, |keys: &[K]| {
                        places.extend(keys.iter().map(|key| place[key]))
                    });
                    let ngrams = || places.iter().map(|&place| &found[place as usize]);
                    trace.symbols = ngrams()
                        .map(|&(key, _)| self.alphabet.letters[self.layout.predicted(key)])
                        .collect();
                    trace.surprisals.extend(
                        (0..models.len)
                            .map(|l| ngrams().map(|(_, surprisal)| surprisal[l]).collect()),
                    );
                });
        }
        traces
    }
}
