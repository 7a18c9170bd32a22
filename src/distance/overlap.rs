//! How much test text also stands in training text.

use std::cmp::Reverse;
use std::fmt::Write;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::corpus::{Corpus, Part, Text};
use crate::memory::prefetch;
use crate::text::nfc;
use crate::text::shingles::{shingles, word_hashes};
use crate::{Error, Progress, Result};

/// The greatest share of a test set's 8-word sequences that may stand in a training set.
pub const MOST_OVERLAP: f64 = 0.02;

/// The share of each test set's 8-word sequences that stand in each training set.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Overlap {
    /// By training group, then by test group.
    pub shares: Vec<Vec<f64>>,
    /// By test group and text: the most of its sequences that any one training set has.
    pub(crate) by_text: Vec<Vec<u64>>,
}

fn sequences(text: &Text) -> Vec<u64> {
    // Zero marks a free slot.
    shingles(word_hashes(&nfc(&text.body)).into_iter()).map(|hash| hash | 1).collect()
}

/// A set of hashes in which each has a slot of its own, looked up many at a time.
struct Slots(Vec<u64>);

impl Slots {
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.0.len() as u128) >> 64) as usize
    }

    /// The slot of `hashes[at]`, or the free one where it belongs.
    #[inline]
    fn find(&self, hashes: &[u64], at: usize) -> usize {
        if let Some(&later) = hashes.get(at + 16) {
            prefetch(&self.0[self.home(later)]);
        }
        let mut slot = self.home(hashes[at]);
        while std::hint::select_unpredictable(self.0[slot] == 0, hashes[at], self.0[slot]) != hashes[at] {
            slot = if slot + 1 == self.0.len() { 0 } else { slot + 1 };
        }
        slot
    }
}

impl Overlap {
    /// Measures every pair of a training and a test set.
    pub fn of(corpus: &Corpus, progress: &dyn Progress) -> Self {
        let groups = &corpus.groups;
        progress.begin("Checking for overlap", groups.iter().map(|group| group.part(Part::Train).len() as u64).sum());
        let tests: Vec<Vec<Vec<u64>>> =
            groups.par_iter().map(|group| group.part(Part::Test).par_iter().map(sequences).collect()).collect();
        let mut slots = Slots(vec![0; 3 * tests.iter().flatten().map(Vec::len).sum::<usize>() + 1]);
        let mut insert = |hashes: &[u64], at: usize| {
            let slot = slots.find(hashes, at);
            slots.0[slot] = hashes[at];
            slot
        };
        let mut slots_of = |hashes: Vec<u64>| (0..hashes.len()).map(|at| insert(&hashes, at)).collect::<Vec<usize>>();
        let tests: Vec<Vec<Vec<usize>>> =
            tests.into_iter().map(|texts| texts.into_iter().map(&mut slots_of).collect()).collect();

        let shared = groups.par_iter().with_max_len(1).map(|group| {
            let mut found = vec![0u64; slots.0.len().div_ceil(64)];
            for text in group.part(Part::Train) {
                let hashes = sequences(text);
                for at in 0..hashes.len() {
                    let slot = slots.find(&hashes, at);
                    if slots.0[slot] != 0 {
                        found[slot / 64] |= 1 << (slot % 64);
                    }
                }
                progress.advance(1);
            }
            let shared = |text: &Vec<usize>| text.iter().map(|slot| found[slot / 64] >> (slot % 64) & 1).sum::<u64>();
            tests.iter().map(|texts| texts.iter().map(shared).collect()).collect()
        });
        let shared: Vec<Vec<Vec<u64>>> = shared.collect();
        let share = |(shared, texts): (&Vec<u64>, &Vec<Vec<usize>>)| {
            shared.iter().sum::<u64>() as f64 / texts.iter().map(Vec::len).sum::<usize>().max(1) as f64
        };
        let most = |group: usize, text: usize| shared.iter().map(|train| train[group][text]).max().unwrap_or(0);
        Self {
            shares: shared.iter().map(|train| train.iter().zip(&tests).map(share).collect()).collect(),
            by_text: (0..tests.len())
                .map(|group| (0..tests[group].len()).map(|text| most(group, text)).collect())
                .collect(),
        }
    }

    /// The pairs of a training and a test group that are past the limit, worst first.
    pub fn excessive(&self) -> Vec<(usize, usize)> {
        let groups = 0..self.shares.len();
        let mut pairs: Vec<_> = groups.clone().flat_map(|a| groups.clone().map(move |b| (a, b))).collect();
        pairs.retain(|&(a, b)| self.shares[a][b] > MOST_OVERLAP);
        pairs.sort_by(|a, b| self.shares[b.0][b.1].total_cmp(&self.shares[a.0][a.1]));
        pairs
    }

    /// A line for each pair of groups that is past the limit.
    pub fn describe(&self, corpus: &Corpus) -> String {
        let line = |(train, test): (usize, usize)| {
            let (share, train, test) =
                (100.0 * self.shares[train][test], &corpus.groups[train].label.name, &corpus.groups[test].label.name);
            format!("\n  {share:5.1}% of test {test} stands in train {train}")
        };
        self.excessive().into_iter().map(line).collect()
    }

    /// Fails, naming the worst pairs of files, if any pair of groups is past the limit.
    pub fn check(&self, corpus: &Corpus) -> Result<()> {
        let worst = self.excessive();
        if worst.is_empty() {
            return Ok(());
        }
        let of_pair = |&(train, test): &(usize, usize)| {
            shared_by_text(corpus.groups[train].part(Part::Train), corpus.groups[test].part(Part::Test))
        };
        let files: Vec<_> = worst.par_iter().take(10).map(of_pair).collect();
        let mut message = format!(
            "test text also stands in training text, so the distances would be too low \
             (the limit is {}% of a test set's 8-word sequences):{}\nThe worst pairs of files:",
            100.0 * MOST_OVERLAP,
            self.describe(corpus)
        );
        for (share, test, train) in files.into_iter().flatten() {
            let _ = write!(message, "\n  {:5.1}% of {}\n         is in {}", 100.0 * share, test.name, train.name);
        }
        message.push_str(
            "\nTake one file of each pair out, or let dair keep them apart: `dair add` the texts, then `dair split`.\n\
             To reproduce published work as it stands, use --allow-overlap (in a study: allow_overlap = true).",
        );
        Err(Error::Overlap(message))
    }
}

/// The two pairs of texts that share most: the share of the test text, and the texts.
fn shared_by_text<'a>(train: &'a [Text], test: &'a [Text]) -> Vec<(f64, &'a Text, &'a Text)> {
    let tests: Vec<Vec<u64>> = test.iter().map(sequences).collect();
    let mut holder: HashMap<u64, Option<usize>> = tests.iter().flatten().map(|&hash| (hash, None)).collect();
    for (at, text) in train.iter().enumerate() {
        for hash in sequences(text) {
            if let Some(holder) = holder.get_mut(&hash) {
                holder.get_or_insert(at);
            }
        }
    }
    let mut shared: HashMap<(usize, usize), usize> = HashMap::default();
    for (at, hashes) in tests.iter().enumerate() {
        hashes.iter().filter_map(|hash| holder[hash]).for_each(|train| *shared.entry((at, train)).or_default() += 1);
    }
    let mut pairs: Vec<_> = shared.into_iter().collect();
    pairs.sort_by_key(|&(pair, count)| (Reverse(count), pair));
    let most = pairs.first().map_or(0, |pair| pair.1);
    let worst = pairs.into_iter().take(2).filter(|pair| pair.1 * 10 >= most);
    worst.map(|((a, b), count)| (count as f64 / tests[a].len() as f64, &test[a], &train[b])).collect()
}
