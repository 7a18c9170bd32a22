//! What the user is told about too much overlap.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{MAX_OVERLAP, Overlap, sequences};
use crate::Result;
use crate::error::refuse;
use crate::model::corpus::{Corpus, Part, Text};

// These keep the message to one screen.
const MAX_PAIRS_OF_GROUPS: usize = 10;
const MAX_PAIRS_OF_TEXTS: usize = 2;

/// A pair of texts is not named if the worst pair shares more than so many times as much.
const MAX_RATIO_TO_WORST: usize = 10;

impl Overlap {
    /// A line for each pair of groups that is past the limit.
    pub fn describe(&self, corpus: &Corpus) -> String {
        let mut lines = String::new();
        for (train, test) in self.excessive() {
            lines += &format!(
                "\n  {:5.1}% of {} {} stands in train {}",
                100.0 * self.shares[train][test],
                self.part.name(),
                corpus.groups[test].label.name,
                corpus.groups[train].label.name
            );
        }
        lines
    }

    /// Like [`Self::check`], but if overlap is `allowed`, gives a warning instead of failing.
    /// `is_rewritten` says whether rules were applied to the corpus.
    pub(crate) fn permit(
        &self,
        corpus: &Corpus,
        is_rewritten: bool,
        allowed: bool,
    ) -> Result<Option<String>> {
        if allowed && !self.excessive().is_empty() {
            return Ok(Some(format!(
                "{}, which makes these figures too low:{}",
                fault(is_rewritten),
                self.describe(corpus)
            )));
        }
        self.check(corpus, is_rewritten)?;
        Ok(None)
    }

    /// Fails, naming the worst pairs of files, if any pair of groups is past the limit.
    fn check(&self, corpus: &Corpus, is_rewritten: bool) -> Result<()> {
        let excessive = self.excessive();
        if excessive.is_empty() {
            return Ok(());
        }
        let files: String = excessive
            .par_iter()
            .take(MAX_PAIRS_OF_GROUPS)
            .map(|&(train, test)| {
                let train = corpus.groups[train].part(Part::Train);
                describe_worst_texts(train, corpus.groups[test].part(self.part))
            })
            .collect();
        let cure = if is_rewritten {
            "give both the same `work`, and `dair split` keeps them on one side"
        } else {
            "let dair keep them apart: `dair add` the texts, then `dair split`"
        };
        refuse!(
            Overlap,
            "{}, so the figures would be too low \
             (the limit is {}% of a test set's 8-word sequences):{}\n\
             The worst pairs of files:{files}\n\
             Take one file of each pair out, or {cure}.\n\
             To reproduce published work as it stands, use --allow-overlap \
             (in a study: allow_overlap = true).",
            fault(is_rewritten),
            100.0 * MAX_OVERLAP,
            self.describe(corpus)
        )
    }
}

fn fault(is_rewritten: bool) -> &'static str {
    if is_rewritten {
        "after the rules, test text also stands in training text"
    } else {
        "test text also stands in training text"
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct TextPair {
    test: usize,
    train: usize,
}

/// Two lines for each of the pairs of texts that share most.
fn describe_worst_texts(train: &[Text], test: &[Text]) -> String {
    let test_sequences: Vec<Vec<u64>> = test.iter().map(sequences).collect();
    let mut pairs = Vec::from_iter(shared_sequences(train, &test_sequences));
    pairs.sort_by_key(|&(pair, count)| (Reverse(count), pair));

    let mut lines = String::new();
    for &(pair, count) in pairs.iter().take(MAX_PAIRS_OF_TEXTS) {
        let (_, worst) = pairs[0];
        if count * MAX_RATIO_TO_WORST >= worst {
            lines += &format!(
                "\n  {:5.1}% of {}\n         is in {}",
                100.0 * (count as f64 / test_sequences[pair.test].len() as f64),
                test[pair.test].name,
                train[pair.train].name
            );
        }
    }
    lines
}

/// How many sequences each pair shares. Each is put down to the first training text that has it.
fn shared_sequences(train: &[Text], test: &[Vec<u64>]) -> HashMap<TextPair, usize> {
    let mut first_with: HashMap<u64, Option<usize>> =
        test.iter().flatten().map(|&hash| (hash, None)).collect();
    for (at, text) in train.iter().enumerate() {
        for hash in sequences(text) {
            if let Some(first) = first_with.get_mut(&hash) {
                first.get_or_insert(at);
            }
        }
    }
    let mut shared = HashMap::default();
    for (test, hashes) in test.iter().enumerate() {
        for train in hashes.iter().filter_map(|hash| first_with[hash]) {
            *shared.entry(TextPair { test, train }).or_default() += 1;
        }
    }
    shared
}
