//! Each of many short texts under the model of each other one.
//!
//! Under linear interpolation a symbol's surprisal is a sum over the lengths of its context:
//!
//! `−ln P_k = −ln P_(k−1) − ln kept − ln(1 + share / (kept × P_(k−1)))`
//!
//! The second term arises only where the model has the context, and the third only where it has
//! the n-gram. So one walk through all texts' n-grams gives every score, and two texts cost only
//! as much as they have in common.

mod sums;

use std::cmp::Reverse;

use rayon::prelude::*;

use self::sums::{Holder, Sums};
use super::count::{Buckets, Entry};
use super::estimate::relative_weights;
use super::job::Job;
use super::key::{Key, Layout, with_key};
use super::{Method, Settings, score};
use crate::{Progress, Result};

/// A context that keeps less than this for shorter ones would lose its terms to rounding.
const MIN_KEPT: f64 = 1e-6;

/// The scores of texts under each other's models.
pub(crate) struct MutualScores {
    /// The predicted symbols of each text.
    pub symbols: Vec<u64>,
    /// By model, then by text. The diagonal means nothing.
    surprisals: Vec<f64>,
}

impl MutualScores {
    /// The sum of `−ln P` over a text, under the model of another.
    pub fn surprisal(&self, model: usize, text: usize) -> f64 {
        self.surprisals[model * self.symbols.len() + text]
    }
}

pub(crate) fn mutual_scores(
    texts: &[&str],
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<MutualScores> {
    let groups: Vec<Vec<&str>> = texts.iter().map(|&text| vec![text]).collect();
    let keeps_enough = |weight: &f64| 1.0 - weight >= MIN_KEPT;
    if settings.method() == Method::Interpolated
        && relative_weights(settings.weights())[1..]
            .iter()
            .all(keeps_enough)
    {
        let job = Job::new(&[], &groups, settings, progress)?;
        return with_key!(job.layout, in_one_walk(&job));
    }
    let models = score(&groups, &groups, settings, progress)?;
    let scores = models.iter().flat_map(|model| model.tests.iter().flatten());
    Ok(MutualScores {
        symbols: scores
            .clone()
            .take(texts.len())
            .map(|score| score.symbols)
            .collect(),
        surprisals: scores.map(|score| score.surprisal).collect(),
    })
}

fn in_one_walk<K: Key>(job: &Job) -> Result<MutualScores> {
    let texts = job.test.len();
    let buckets = job.count::<K>(&job.test_texts())?;
    let unigrams = Unigrams::of(&buckets, job.layout, texts);

    let mut buckets: Vec<&Vec<Entry<K>>> = buckets.iter().collect();
    // The largest first, so that the threads finish together.
    buckets.sort_by_key(|bucket| Reverse(bucket.len()));
    let new_walker = || Walker::new(job, texts);
    let walkers = buckets
        .into_iter()
        .par_bridge()
        .try_fold(new_walker, |mut walker, bucket| {
            let unigram = |entry: &Entry<K>| {
                unigrams.probability(job.layout.predicted(entry.key), entry.owner as usize)
            };
            let mut probabilities: Vec<f64> = bucket.iter().map(unigram).collect();
            walker.descend(bucket, &mut probabilities, 1)?;
            Ok(walker)
        });
    let by_thread: Vec<Vec<f64>> = walkers
        .map(|walker: Result<Walker>| Ok(walker?.sums.finish()))
        .collect::<Result<_>>()?;

    let mut surprisals = unigrams.surprisals().finish();
    for sums in by_thread {
        for (sum, more) in surprisals.iter_mut().zip(sums) {
            *sum += more;
        }
    }
    Ok(MutualScores {
        symbols: unigrams.totals,
        surprisals,
    })
}

/// The models without any context: `(C(c) + 1) / (N + V + 1)`.
struct Unigrams {
    /// By symbol, then by text.
    counts: Vec<Vec<u32>>,
    /// By text: N, and then N + V + 1.
    totals: Vec<u64>,
    divisors: Vec<f64>,
}

impl Unigrams {
    fn of<K: Key>(buckets: &Buckets<K>, layout: Layout, texts: usize) -> Self {
        let mut counts = vec![vec![0; texts]; buckets.len()];
        for entry in buckets.iter().flatten() {
            counts[layout.predicted(entry.key)][entry.owner as usize] += entry.count;
        }
        let mut totals = vec![0; texts];
        let mut divisors = vec![1.0; texts];
        for of_symbol in &counts {
            for (text, &count) in of_symbol.iter().enumerate() {
                totals[text] += u64::from(count);
                divisors[text] += f64::from(count + u32::from(count > 0));
            }
        }
        Self {
            counts,
            totals,
            divisors,
        }
    }

    fn probability(&self, symbol: usize, text: usize) -> f64 {
        f64::from(self.counts[symbol][text] + 1) / self.divisors[text]
    }

    fn surprisals(&self) -> Sums {
        let texts = 0..self.totals.len();
        let mut sums = Sums::new(texts.len());
        let as_if_unseen = |text: usize| Holder {
            text,
            count: self.totals[text] as f64,
            term: self.divisors[text].ln(),
        };
        sums.add(&Vec::from_iter(texts.clone().map(as_if_unseen)));
        for counts in &self.counts {
            let holder = |text: usize| {
                let count = f64::from(counts[text]);
                (count > 0.0).then(|| Holder {
                    text,
                    count,
                    term: -count.ln_1p(),
                })
            };
            sums.add(&Vec::from_iter(texts.clone().filter_map(holder)));
        }
        sums
    }
}

/// One thread's sums, and its tallies of the context in hand.
struct Walker<'a> {
    layout: Layout,
    weights: Vec<f64>,
    progress: &'a dyn Progress,
    sums: Sums,
    context: Holders,
    /// By symbol.
    ngrams: Vec<Holders>,
    /// The symbols that follow the context.
    followers: Vec<usize>,
}

/// The holders of one context or n-gram.
#[derive(Clone, Default)]
struct Holders {
    list: Vec<Holder>,
    /// By text: its place in the list, counted from 1.
    places: Vec<u32>,
}

impl Holders {
    #[inline(always)]
    fn add(&mut self, text: usize, count: u32, term: f64) {
        if self.places[text] == 0 {
            self.list.push(Holder {
                text,
                count: 0.0,
                term,
            });
            self.places[text] = self.list.len() as u32;
        }
        self.list[self.places[text] as usize - 1].count += f64::from(count);
    }

    #[inline]
    fn count(&self, text: usize) -> f64 {
        self.list[self.places[text] as usize - 1].count
    }

    #[inline(always)]
    fn clear(&mut self) {
        for holder in &self.list {
            self.places[holder.text] = 0;
        }
        self.list.clear();
    }
}

impl<'a> Walker<'a> {
    fn new(job: &Job<'a>, texts: usize) -> Self {
        let empty = Holders {
            list: Vec::new(),
            places: vec![0; texts],
        };
        Self {
            layout: job.layout,
            weights: relative_weights(job.settings.weights()),
            progress: job.progress,
            sums: Sums::new(texts),
            ngrams: vec![empty.clone(); job.alphabet.letters.len()],
            context: empty,
            followers: Vec::new(),
        }
    }

    /// `entries` share a context of `length` symbols. Each has its probability under its own
    /// text's model, given one symbol less.
    fn descend<K: Key>(
        &mut self,
        entries: &[Entry<K>],
        probabilities: &mut [f64],
        length: usize,
    ) -> Result<()> {
        let is_shared = entries.iter().any(|entry| entry.owner != entries[0].owner);
        if length == self.layout.order || !is_shared {
            return Ok(());
        }
        if length <= 2 {
            self.progress.go_on()?;
        }
        self.add_context(entries, probabilities, self.weights[length]);
        if length + 1 < self.layout.order {
            let mut start = 0;
            for longer in self.layout.runs(entries, length) {
                self.descend(
                    longer,
                    &mut probabilities[start..][..longer.len()],
                    length + 1,
                )?;
                start += longer.len();
            }
        }
        Ok(())
    }

    /// Adds the terms of a context and its n-grams, and brings the probabilities up to it.
    fn add_context<K: Key>(
        &mut self,
        entries: &[Entry<K>],
        probabilities: &mut [f64],
        weight: f64,
    ) {
        let kept = 1.0 - weight;
        let context_term = -kept.ln();
        for (entry, &probability) in entries.iter().zip(&*probabilities) {
            let symbol = self.layout.predicted(entry.key);
            if self.ngrams[symbol].list.is_empty() {
                self.followers.push(symbol);
            }
            self.context
                .add(entry.owner as usize, entry.count, context_term);
            // Until the counts are complete, the term holds the shorter context's probability.
            self.ngrams[symbol].add(entry.owner as usize, entry.count, probability);
        }
        self.sums.add(&self.context.list);

        for (entry, probability) in entries.iter().zip(probabilities) {
            let text = entry.owner as usize;
            let count = self.ngrams[self.layout.predicted(entry.key)].count(text);
            *probability = weight * count / self.context.count(text) + kept * *probability;
        }
        for symbol in self.followers.drain(..) {
            let holders = &mut self.ngrams[symbol];
            if holders.list.len() > 1 {
                for holder in &mut holders.list {
                    let share = weight * holder.count / self.context.count(holder.text);
                    holder.term = -(1.0 + share / (kept * holder.term)).ln();
                }
                self.sums.add(&holders.list);
            }
            holders.clear();
        }
        self.context.clear();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ngram::opening;

    proptest! {
        #![proptest_config(crate::seeded(24))]

        #[test]
        fn one_walk_gives_the_scores_of_a_model_for_each_text(
            texts in proptest::collection::vec("[abc字 ]{0,60}[a-h]", 2..45),
            weights in proptest::collection::vec(0.01..1.0f64, 1..9),
        ) {
            let settings = Settings::new(Method::Interpolated, None, Some(weights)).unwrap();
            let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
            let groups: Vec<Vec<&str>> = texts.iter().map(|&text| vec![text]).collect();
            let found = mutual_scores(&texts, &settings, &()).unwrap();
            let models = score(&groups, &groups, &settings, &()).unwrap();
            for (model, scores) in models.iter().enumerate() {
                for text in (0..texts.len()).filter(|&text| text != model) {
                    let expected = scores.tests[text][0];
                    prop_assert_eq!(found.symbols[text], expected.symbols);
                    prop_assert_eq!(opening(texts[text], 99).1 as u64, expected.symbols);
                    prop_assert!((found.surprisal(model, text) - expected.surprisal).abs() < 1e-5);
                }
            }
        }
    }
}
