//! Groups of texts on their way through counting and scoring.

use std::borrow::Cow;
use std::cmp::Reverse;

use rayon::prelude::*;

use super::alphabet::Alphabet;
use super::count::{Buckets, Entry, OwnedText, count};
use super::estimate::Estimator;
use super::key::{Key, Layout};
use super::reference::Reference;
use super::tally::Tally;
use super::tree::{LANES, Lanes, Node, lanes};
use super::windows::TextInGroup;
use super::{Method, Settings};
use crate::{Progress, Result};

/// Fewer models are counted at once if their text could pass this many bytes. Set by judgement:
/// more models share one walk, but all their counts are in memory together.
const MAX_BYTES_AT_ONCE: usize = 256 << 20;

/// Training and test groups, with the symbols that they share.
pub(super) struct Job<'a> {
    pub train: Vec<Vec<Cow<'a, str>>>,
    pub test: Vec<Vec<Cow<'a, str>>>,
    pub alphabet: Alphabet,
    pub layout: Layout,
    pub settings: &'a Settings,
    pub progress: &'a dyn Progress,
}

/// The counts of up to [`LANES`] models.
pub(super) struct Batch<K> {
    pub entries: Buckets<K>,
    /// How often each symbol is predicted in training.
    pub symbol_counts: Vec<Lanes>,
    pub models: usize,
}

impl<K> Batch<K> {
    /// How many symbols the model in this lane was trained on.
    pub fn trained_on(&self, lane: usize) -> u64 {
        let counts = self.symbol_counts.iter();
        counts.map(|count| count[lane] as u64).sum()
    }
}

/// What turns a batch's counts into scores.
pub(super) enum Scorer<'a> {
    Probability(Estimator),
    Reference(Reference<'a>),
}

/// What one thread of a walk has gathered, and the buffers that it reuses.
struct Walker<K, T> {
    gathered: T,
    tally: Tally,
    keys: Vec<K>,
    scores: Vec<Lanes>,
}

impl<'a> Job<'a> {
    pub fn new(
        train: &[Vec<&'a str>],
        test: &[Vec<&'a str>],
        settings: &'a Settings,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        progress.go_on()?;
        let method = settings.method();
        let compose = |groups: &[Vec<&'a str>]| -> Vec<Vec<Cow<'a, str>>> {
            let groups = groups.par_iter();
            groups.map(|texts| method.compose_all(texts)).collect()
        };
        let (train, test) = rayon::join(|| compose(train), || compose(test));
        let texts: Vec<&str> = train.iter().chain(&test).flatten().map(|t| &**t).collect();
        let bytes = texts.iter().map(|text| text.len() as u64).sum();
        progress.begin("Counting n-grams", bytes);
        let alphabet = Alphabet::of(&texts, method);
        Ok(Self {
            layout: Layout::new(&alphabet, settings),
            train,
            test,
            alphabet,
            settings,
            progress,
        })
    }

    /// Every test text in order, each the owner of its own counts.
    pub fn test_texts(&self) -> Vec<OwnedText<'_>> {
        let texts = self.test.iter().flat_map(|group| TextInGroup::all(group));
        (0..)
            .zip(texts)
            .map(|(owner, text)| OwnedText { owner, text })
            .collect()
    }

    pub fn count<K: Key>(&self, texts: &[OwnedText]) -> Result<Buckets<K>> {
        count(texts, &self.alphabet, self.layout, self.progress)
    }

    /// The training groups, as many at a time as are counted together.
    pub fn batches(&self) -> impl Iterator<Item = &[Vec<Cow<'a, str>>]> {
        let bytes = |group: &Vec<Cow<str>>| group.iter().map(|text| text.len()).sum::<usize>();
        let largest = self.train.iter().map(bytes).fold(1, usize::max);
        self.train
            .chunks((MAX_BYTES_AT_ONCE / largest).clamp(1, LANES))
    }

    /// Counts each group in a lane of its own.
    pub fn count_batch<K: Key>(&self, groups: &[Vec<Cow<str>>]) -> Result<Batch<K>> {
        let mut texts = Vec::new();
        for (owner, group) in (0..).zip(groups) {
            texts.extend(TextInGroup::all(group).map(|text| OwnedText { owner, text }));
        }
        let entries = self.count(&texts)?;
        Ok(Batch {
            symbol_counts: symbol_counts(&entries, self.layout),
            entries,
            models: groups.len(),
        })
    }

    pub fn scorer<K: Key>(&self, batch: &Batch<K>) -> Result<Scorer<'a>> {
        let counts = &batch.symbol_counts;
        let weights = self.settings.weights();
        Ok(match self.settings.method() {
            Method::Interpolated => {
                Scorer::Probability(Estimator::interpolated(counts, self.layout, weights))
            }
            Method::KneserNey => Scorer::Probability(Estimator::kneser_ney(
                &batch.entries,
                counts,
                self.layout,
                self.progress,
            )?),
            Method::Reference => Scorer::Reference(Reference::new(counts, self.layout, weights)),
        })
    }

    /// Hands `receive` each distinct test n-gram's entries with its surprisals.
    /// Every thread has a `T` of its own; all are returned.
    pub fn walk<K: Key, T: Send>(
        &self,
        batch: &Batch<K>,
        test: &Buckets<K>,
        start: impl Fn() -> T + Sync,
        receive: impl Fn(&mut T, &[Entry<K>], Lanes) + Sync,
    ) -> Result<Vec<T>> {
        let scorer = self.scorer(batch)?;
        let mut buckets: Vec<_> = batch.entries.iter().zip(test).collect();
        buckets.retain(|(_, test)| !test.is_empty());
        // The largest first, so that the threads finish together.
        buckets.sort_by_key(|(train, test)| Reverse(train.len() + test.len()));

        let new_walker = || Walker {
            gathered: start(),
            tally: Tally::new(test.len()),
            keys: Vec::new(),
            scores: Vec::new(),
        };
        let walkers =
            (buckets.into_iter().par_bridge()).try_fold(new_walker, |mut walker, (train, test)| {
                self.progress.go_on()?;
                walker.score_bucket(&scorer, train, test);
                let distinct = test.chunk_by(|a, b| { a.key } == { b.key });
                for (entries, score) in distinct.zip(&walker.scores) {
                    let surprisal = |lane: usize| -score[lane].ln();
                    let surprisals = lanes(|l| if l < batch.models { surprisal(l) } else { 0.0 });
                    receive(&mut walker.gathered, entries, surprisals);
                }
                Ok(walker)
            });
        walkers
            .map(|walker: Result<_>| Ok(walker?.gathered))
            .collect()
    }
}

impl<K: Key, T> Walker<K, T> {
    /// Leaves the scores of the distinct test n-grams in `self.scores`.
    fn score_bucket(&mut self, scorer: &Scorer, train: &[Entry<K>], test: &[Entry<K>]) {
        self.keys.clear();
        self.keys.extend(test.iter().map(|entry| entry.key));
        self.keys.dedup();
        self.scores.resize(self.keys.len(), [0.0; LANES]);
        let bucket = Node {
            train,
            test: &self.keys,
            scores: &mut self.scores,
        };
        match scorer {
            Scorer::Probability(estimator) => estimator.score(bucket, &mut self.tally),
            Scorer::Reference(reference) => reference.score(bucket),
        }
    }
}

/// How often each symbol is the predicted one.
fn symbol_counts<K: Key>(buckets: &Buckets<K>, layout: Layout) -> Vec<Lanes> {
    let zeros = || vec![[0.0; LANES]; buckets.len()];
    let add_bucket = |mut counts: Vec<Lanes>, bucket: &Vec<Entry<K>>| {
        for entry in bucket {
            counts[layout.predicted(entry.key)][entry.lane()] += f64::from(entry.count);
        }
        counts
    };
    let add = |mut counts: Vec<Lanes>, more: Vec<Lanes>| {
        for (count, more) in counts.iter_mut().zip(more) {
            *count = lanes(|l| count[l] + more[l]);
        }
        counts
    };
    buckets
        .par_iter()
        .fold(zeros, add_bucket)
        .reduce(zeros, add)
}
