//! How much test text also stands in training text.

mod index;
mod refusal;

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use self::index::Index;
use crate::model::corpus::{Corpus, Part, Text};
use crate::model::text::shingles::{WORDS, shingles, word_hashes};
use crate::model::text::words::{bytes_of_runs, word_ranges};
use crate::model::text::{merged, nfc};
use crate::{Progress, Result};

/// The greatest share of a test set's 8-word sequences that may stand in a training set.
// Set by judgement, to allow for formulas and quotations but not for a shared book.
pub const MAX_OVERLAP: f64 = 0.02;

/// The share of each test set's 8-word sequences that stand in each training set.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Overlap {
    /// The held-out part that was checked; "test" below.
    part: Part,
    /// By training group, then by test group.
    pub shares: Vec<Vec<f64>>,
}

/// A number of sequences for each test text of each group.
type Counts = Vec<Vec<u64>>;

impl Overlap {
    /// Measures every pair of a training and a test set.
    pub fn of(corpus: &Corpus, progress: &dyn Progress) -> Result<Self> {
        Self::of_part(corpus, Part::Test, progress)
    }

    /// Likewise for another held-out part.
    pub fn of_part(corpus: &Corpus, part: Part, progress: &dyn Progress) -> Result<Self> {
        let groups = &corpus.groups;
        let training_texts = groups.iter().map(|group| group.part(Part::Train).len());
        progress.begin("Checking for overlap", training_texts.sum::<usize>() as u64);
        let held_out = HeldOut::of(corpus, part, progress)?;
        let by_training_set: Vec<Counts> = groups
            .par_iter()
            .with_max_len(1)
            .map(|group| held_out.found_in(group.part(Part::Train), progress))
            .collect::<Result<_>>()?;

        let shares = by_training_set.iter().map(|found| held_out.shares(found));
        Ok(Self {
            part,
            shares: shares.collect(),
        })
    }

    /// The greatest share of a group's test set that any one training set has.
    pub(super) fn worst_share(&self, test: usize) -> f64 {
        let shares = self.shares.iter().map(|of_train| of_train[test]);
        shares.fold(0.0, f64::max)
    }

    /// The pairs of a training and a test group that are past the limit, worst first.
    pub fn excessive(&self) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for (train, shares) in self.shares.iter().enumerate() {
            for (test, &share) in shares.iter().enumerate() {
                if share > MAX_OVERLAP {
                    pairs.push((train, test));
                }
            }
        }
        let share = |&(train, test): &(usize, usize)| self.shares[train][test];
        pairs.sort_by(|a, b| share(b).total_cmp(&share(a)));
        pairs
    }
}

/// The hashes of a text's 8-word sequences.
fn sequences(text: &Text) -> Vec<u64> {
    shingles(word_hashes(&nfc(&text.body)).into_iter()).collect()
}

/// The sequences of all training texts, sorted.
pub(super) struct TrainingSequences(Vec<u64>);

impl TrainingSequences {
    pub fn of(corpus: &Corpus) -> Self {
        let texts = corpus
            .groups
            .par_iter()
            .flat_map(|group| group.part(Part::Train));
        let mut hashes: Vec<u64> = texts.flat_map_iter(sequences).collect();
        hashes.par_sort_unstable();
        Self(hashes)
    }

    /// The bytes of the passages of `body` that a training text has.
    pub fn passages_in(&self, body: &str) -> Vec<Range<usize>> {
        // Word by word, so that each hash is known by its place in the text as it stands.
        let hash = |word: Range<usize>| word_hashes(&nfc(&body[word])).pop().unwrap_or(0);
        let mut runs = Vec::new();
        for (at, hash) in shingles(word_ranges(body).map(hash)).enumerate() {
            if self.0.binary_search(&hash).is_ok() {
                runs.push(at..at + WORDS);
            }
        }
        bytes_of_runs(body, merged(runs))
    }
}

/// The sequences of one held-out part of every group.
struct HeldOut {
    index: Index,
    lengths: Counts,
}

impl HeldOut {
    fn of(corpus: &Corpus, part: Part, progress: &dyn Progress) -> Result<Self> {
        let hash = |text: &Text| {
            progress.go_on()?;
            Ok(sequences(text))
        };
        let by_group: Vec<Vec<Vec<u64>>> = (corpus.groups.par_iter())
            .map(|group| group.part(part).par_iter().map(hash).collect())
            .collect::<Result<_>>()?;

        let mut lengths = Vec::new();
        let mut by_text = Vec::new();
        for texts in by_group {
            lengths.push(texts.iter().map(|text| text.len() as u64).collect());
            by_text.extend(texts);
        }
        Ok(Self {
            index: Index::new(by_text.concat()),
            lengths,
        })
    }

    /// How many of each held-out text's sequences stand in these training texts.
    fn found_in(&self, training: &[Text], progress: &dyn Progress) -> Result<Counts> {
        let found: Vec<AtomicBool> = (0..self.index.sequences()).map(|_| false.into()).collect();
        training.par_iter().try_for_each(|text| {
            self.index.mark(sequences(text), &found);
            progress.advance(1);
            progress.go_on()
        })?;
        let found: Vec<bool> = found.into_iter().map(AtomicBool::into_inner).collect();
        let mut counts = self.lengths.clone();
        let mut start = 0;
        for count in counts.iter_mut().flatten() {
            let end = start + *count as usize;
            *count = found[start..end].iter().copied().map(u64::from).sum();
            start = end;
        }
        Ok(counts)
    }

    /// The share of each group's held-out sequences that were `found`.
    fn shares(&self, found: &Counts) -> Vec<f64> {
        let mut shares = Vec::new();
        for (found, lengths) in found.iter().zip(&self.lengths) {
            let found: u64 = found.iter().sum();
            let all: u64 = lengths.iter().sum();
            shares.push(found as f64 / all.max(1) as f64);
        }
        shares
    }
}
