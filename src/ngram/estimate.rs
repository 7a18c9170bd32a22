//! The two estimators that give probabilities. For a context that occurred in training, both give
//! `P(c | context) = own share of c + kept share × P(c | context less its oldest symbol)`.

use super::count::{Buckets, Entry};
use super::key::{Key, Layout};
use super::kneser_ney::{self, Discounts};
use super::tally::{Mixture, Tally};
use super::tree::{Lanes, Node, at_least_one, lanes};
use crate::{Progress, Result};

/// How each length of context is mixed with the shorter ones.
enum Smoothing {
    /// By [`relative_weights`].
    Interpolated(Vec<f64>),
    KneserNey(Vec<Discounts>),
}

pub(super) struct Estimator {
    layout: Layout,
    smoothing: Smoothing,
    unigram: Vec<Lanes>,
}

/// A symbol that followed a context in training, and its own share there.
#[derive(Clone, Copy)]
pub(super) struct Follower {
    pub symbol: usize,
    pub share: f64,
}

impl Estimator {
    /// The papers' equations 1 and 2. `counts` holds how often each symbol is predicted.
    pub fn interpolated(counts: &[Lanes], layout: Layout, weights: &[f64]) -> Self {
        let tokens = lanes(|l| counts.iter().map(|count| count[l]).sum());
        let vocabulary = vocabulary_with_unseen(counts);
        let add_one = |count: &Lanes| lanes(|l| (count[l] + 1.0) / (tokens[l] + vocabulary[l]));

        Self {
            layout,
            smoothing: Smoothing::Interpolated(relative_weights(weights)),
            unigram: counts.iter().map(add_one).collect(),
        }
    }

    /// Interpolated modified Kneser-Ney (Chen and Goodman 1998), down to a uniform distribution.
    pub fn kneser_ney<K: Key>(
        train: &Buckets<K>,
        counts: &[Lanes],
        layout: Layout,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut root = Tally::new(counts.len());
        for bucket in train {
            root.add_continuations(bucket, layout, 0);
        }
        let discounts = kneser_ney::discounts(train, &root, layout, progress)?;
        let Mixture { scale, kept } = root.discount(&discounts[0]);
        let vocabulary = vocabulary_with_unseen(counts);
        let smooth = |count: &Lanes| lanes(|l| count[l] * scale[l] + kept[l] / vocabulary[l]);
        Ok(Self {
            layout,
            smoothing: Smoothing::KneserNey(discounts),
            unigram: root.counts.iter().map(smooth).collect(),
        })
    }

    /// Sets the probability of each test n-gram in a bucket.
    pub fn score<K: Key>(&self, bucket: Node<K>, tally: &mut Tally) {
        for (score, &key) in bucket.scores.iter_mut().zip(bucket.test) {
            *score = self.unigram[self.layout.predicted(key)];
        }
        if self.layout.order > 1 {
            self.descend(bucket, 1, tally);
        }
    }

    /// `node` is a context of `length` symbols.
    fn descend<K: Key>(&self, node: Node<K>, length: usize, tally: &mut Tally) {
        let layout = self.layout;
        let Mixture { scale, kept } = self.tally_context(node.train, length, tally);
        for (score, &key) in node.scores.iter_mut().zip(node.test) {
            let count = &tally.counts[layout.predicted(key)];
            *score = lanes(|l| count[l] * scale[l] + score[l] * kept[l]);
        }
        tally.clear(node.train, layout);
        if length + 1 < layout.order {
            node.children(layout, length, |child| {
                if !child.train.is_empty() {
                    self.descend(child, length + 1, tally);
                }
            });
        }
    }

    /// Fills an empty tally with what follows a context of `length` symbols.
    #[inline(always)]
    fn tally_context<K: Key>(
        &self,
        entries: &[Entry<K>],
        length: usize,
        tally: &mut Tally,
    ) -> Mixture {
        match &self.smoothing {
            Smoothing::Interpolated(weights) => {
                let total = tally.add_occurrences(entries, self.layout);
                let weight = weights[length];
                Mixture {
                    scale: lanes(|l| weight / at_least_one(total[l])),
                    kept: lanes(|l| if total[l] > 0.0 { 1.0 - weight } else { 1.0 }),
                }
            }
            Smoothing::KneserNey(discounts) => {
                tally.add_continuations(entries, self.layout, length);
                tally.discount(&discounts[length])
            }
        }
    }

    /// A symbol's probability without context, under the first model.
    pub fn unigram(&self, symbol: usize) -> f64 {
        self.unigram[symbol][0]
    }

    /// For a batch of one model: appends a context's followers in order, and gives its kept share.
    pub fn shares<K: Key>(
        &self,
        entries: &[Entry<K>],
        length: usize,
        tally: &mut Tally,
        followers: &mut Vec<Follower>,
    ) -> f64 {
        let Mixture { scale, kept } = self.tally_context(entries, length, tally);
        let first = followers.len();
        for entry in entries {
            let symbol = self.layout.predicted(entry.key);
            let count = std::mem::take(&mut tally.counts[symbol][0]);
            if count != 0.0 {
                let share = count * scale[0];
                followers.push(Follower { symbol, share });
            }
        }
        followers[first..].sort_unstable_by_key(|follower| follower.symbol);
        kept[0]
    }
}

/// `λ_k / (λ_1 + … + λ_k)`. Applied order by order, this is `Σ λ_k p_k / Σ λ_k`.
pub(super) fn relative_weights(weights: &[f64]) -> Vec<f64> {
    let relative = |k: usize| weights[k] / weights[..=k].iter().sum::<f64>();
    (0..weights.len()).map(relative).collect()
}

/// The number of distinct symbols in training, and one more that all unseen symbols share.
fn vocabulary_with_unseen(counts: &[Lanes]) -> Lanes {
    lanes(|l| counts.iter().filter(|count| count[l] > 0.0).count() as f64 + 1.0)
}
