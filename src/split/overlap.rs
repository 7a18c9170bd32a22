//! How much test text also stands in training text.

use std::cmp::Reverse;
use std::fmt::Write;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::memory::prefetch;
use crate::model::corpus::{Corpus, Part, Text};
use crate::model::text::nfc;
use crate::model::text::shingles::{home, shingles, word_hashes};
use crate::{Error, Progress, Result};

/// The greatest share of a test set's 8-word sequences that may stand in a training set.
pub const MAX_OVERLAP: f64 = 0.02;

/// The share of each test set's 8-word sequences that stand in each training set.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Overlap {
    /// The held-out part that was checked; "test" below.
    part: Part,
    /// By training group, then by test group.
    pub shares: Vec<Vec<f64>>,
    /// By test group and text: the most of its sequences that any one training set has.
    pub(crate) by_text: Vec<Vec<u64>>,
}

fn sequences(text: &Text) -> Vec<u64> {
    shingles(word_hashes(&nfc(&text.body)).into_iter()).collect()
}

/// The test sets' sequences, numbered in order, and a way to find them from a hash.
struct Index {
    hashes: Vec<u64>,
    /// For each place, one more than the number of the last sequence that belongs there, or zero.
    last: Vec<u32>,
    /// For each sequence, likewise the one before it in its place.
    earlier: Vec<u32>,
    /// Two bits for each sequence. Small enough for the cache, it turns most training sequences away.
    filter: Vec<u64>,
}

impl Index {
    fn new(hashes: Vec<u64>) -> Self {
        let mut last = vec![0; hashes.len() + 1];
        let mut filter = vec![0; hashes.len() / 6 + 1];
        let (places, words) = (last.len(), filter.len());
        let link = || {
            hashes
                .iter()
                .zip(1..)
                .map(|(&hash, number)| std::mem::replace(&mut last[home(hash, places)], number))
                .collect()
        };
        let (earlier, ()) = rayon::join(link, || {
            hashes
                .iter()
                .for_each(|&hash| filter[home(hash, words)] |= Self::bits(hash))
        });
        Self {
            hashes,
            last,
            earlier,
            filter,
        }
    }

    #[inline]
    fn bits(hash: u64) -> u64 {
        1 << (hash & 63) | 1 << (hash >> 6 & 63)
    }

    /// Marks the test sequences that are among these.
    fn mark(&self, mut hashes: Vec<u64>, found: &mut [bool]) {
        let mut kept = 0;
        for at in 0..hashes.len() {
            let hash = hashes[at];
            hashes[kept] = hash;
            kept +=
                usize::from(Self::bits(hash) & !self.filter[home(hash, self.filter.len())] == 0);
        }
        // Looked up in a pass of their own, so that the loads overlap.
        let firsts: Vec<u32> = hashes[..kept]
            .iter()
            .map(|&hash| self.last[home(hash, self.last.len())])
            .collect();
        for (at, (&hash, &first)) in hashes.iter().zip(&firsts).enumerate() {
            let later = firsts.get(at + 8).map_or(0, |&number| number as usize);
            prefetch(&self.hashes, later);
            prefetch(&self.earlier, later);
            let mut number = first as usize;
            while let Some(test) = number.checked_sub(1) {
                if self.hashes[test] == hash && std::mem::replace(&mut found[test], true) {
                    // Its repeats were marked with it.
                    break;
                }
                number = self.earlier[test] as usize;
            }
        }
    }
}

impl Overlap {
    /// Measures every pair of a training and a test set.
    pub fn of(corpus: &Corpus, progress: &dyn Progress) -> Result<Self> {
        Self::of_part(corpus, Part::Test, progress)
    }

    /// Likewise for another held-out part.
    pub fn of_part(corpus: &Corpus, part: Part, progress: &dyn Progress) -> Result<Self> {
        let groups = &corpus.groups;
        progress.begin(
            "Checking for overlap",
            groups
                .iter()
                .map(|group| group.part(Part::Train).len() as u64)
                .sum(),
        );
        let tests: Vec<Vec<Vec<u64>>> = groups
            .par_iter()
            .map(|group| group.part(part).par_iter().map(sequences).collect())
            .collect();
        let lengths: Vec<Vec<usize>> = tests
            .iter()
            .map(|texts| texts.iter().map(Vec::len).collect())
            .collect();
        let index = Index::new(tests.into_iter().flatten().collect::<Vec<_>>().concat());

        let shared = groups.par_iter().with_max_len(1).map(|group| {
            let mut found = vec![false; index.hashes.len()];
            for text in group.part(Part::Train) {
                index.mark(sequences(text), &mut found);
                progress.advance(1);
            }
            let mut found = found.into_iter();
            let mut shared =
                |&length: &usize| found.by_ref().take(length).map(u64::from).sum::<u64>();
            lengths
                .iter()
                .map(|texts| texts.iter().map(&mut shared).collect())
                .collect()
        });
        let shared: Vec<Vec<Vec<u64>>> = shared.collect();
        let share = |(shared, lengths): (&Vec<u64>, &Vec<usize>)| {
            shared.iter().sum::<u64>() as f64 / lengths.iter().sum::<usize>().max(1) as f64
        };
        let most = |group: usize, text: usize| {
            shared
                .iter()
                .map(|train| train[group][text])
                .max()
                .unwrap_or(0)
        };
        Ok(Self {
            part,
            shares: shared
                .iter()
                .map(|train| train.iter().zip(&lengths).map(share).collect())
                .collect(),
            by_text: (0..groups.len())
                .map(|group| {
                    (0..lengths[group].len())
                        .map(|text| most(group, text))
                        .collect()
                })
                .collect(),
        })
    }

    /// The pairs of a training and a test group that are past the limit, worst first.
    pub fn excessive(&self) -> Vec<(usize, usize)> {
        let groups = 0..self.shares.len();
        let mut pairs: Vec<_> = groups
            .clone()
            .flat_map(|a| groups.clone().map(move |b| (a, b)))
            .collect();
        pairs.retain(|&(a, b)| self.shares[a][b] > MAX_OVERLAP);
        pairs.sort_by(|a, b| self.shares[b.0][b.1].total_cmp(&self.shares[a.0][a.1]));
        pairs
    }

    /// A line for each pair of groups that is past the limit.
    pub fn describe(&self, corpus: &Corpus) -> String {
        let line = |(train, test): (usize, usize)| {
            let (share, train, test) = (
                100.0 * self.shares[train][test],
                &corpus.groups[train].label.name,
                &corpus.groups[test].label.name,
            );
            format!(
                "\n  {share:5.1}% of {} {test} stands in train {train}",
                self.part.name()
            )
        };
        self.excessive().into_iter().map(line).collect()
    }

    /// Like [`Self::check`], but if overlap is `allowed`, gives a warning instead of failing.
    pub(crate) fn permit(&self, corpus: &Corpus, allowed: bool) -> Result<Option<String>> {
        if !allowed || self.excessive().is_empty() {
            return self.check(corpus).map(|()| None);
        }
        Ok(Some(format!(
            "test text also stands in training text, which makes these figures too low:{}",
            self.describe(corpus)
        )))
    }

    /// Fails, naming the worst pairs of files, if any pair of groups is past the limit.
    pub fn check(&self, corpus: &Corpus) -> Result<()> {
        let worst = self.excessive();
        if worst.is_empty() {
            return Ok(());
        }
        let of_pair = |&(train, test): &(usize, usize)| {
            shared_by_text(
                corpus.groups[train].part(Part::Train),
                corpus.groups[test].part(self.part),
            )
        };
        let files: Vec<_> = worst.par_iter().take(10).map(of_pair).collect();
        let mut message = format!(
            "test text also stands in training text, so the figures would be too low \
             (the limit is {}% of a test set's 8-word sequences):{}\nThe worst pairs of files:",
            100.0 * MAX_OVERLAP,
            self.describe(corpus)
        );
        for (share, test, train) in files.into_iter().flatten() {
            let _ = write!(
                message,
                "\n  {:5.1}% of {}\n         is in {}",
                100.0 * share,
                test.name,
                train.name
            );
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
    let mut holder: HashMap<u64, Option<usize>> =
        tests.iter().flatten().map(|&hash| (hash, None)).collect();
    for (at, text) in train.iter().enumerate() {
        for hash in sequences(text) {
            if let Some(holder) = holder.get_mut(&hash) {
                holder.get_or_insert(at);
            }
        }
    }
    let mut shared: HashMap<(usize, usize), usize> = HashMap::default();
    for (at, hashes) in tests.iter().enumerate() {
        hashes
            .iter()
            .filter_map(|hash| holder[hash])
            .for_each(|train| *shared.entry((at, train)).or_default() += 1);
    }
    let mut pairs: Vec<_> = shared.into_iter().collect();
    pairs.sort_by_key(|&(pair, count)| (Reverse(count), pair));
    let most = pairs.first().map_or(0, |pair| pair.1);
    let worst = pairs.into_iter().take(2).filter(|pair| pair.1 * 10 >= most);
    worst
        .map(|((a, b), count)| (count as f64 / tests[a].len() as f64, &test[a], &train[b]))
        .collect()
}
