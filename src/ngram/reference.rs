//! The score that the PLD authors' scripts compute: `Σ λ_k · C_k / C_(k−1) + 10⁻⁶`,
//! where `C_k` counts the training windows that begin with the first k symbols.

use super::count::Entry;
use super::estimate::Follower;
use super::key::{Key, Layout};
use super::tree::{LANES, Lanes, Node, at_least_one, lanes};

/// What the scripts add to every score.
const FLOOR: f64 = 1e-6;

pub(super) struct Reference<'a> {
    layout: Layout,
    weights: &'a [f64],
    /// `C_0`: the number of training windows, plus one.
    windows: Lanes,
}

impl<'a> Reference<'a> {
    pub fn new(counts: &[Lanes], layout: Layout, weights: &'a [f64]) -> Self {
        Self {
            layout,
            weights,
            windows: lanes(|l| counts.iter().map(|count| count[l]).sum::<f64>() + 1.0),
        }
    }

    /// Sets the score of each test window in a bucket.
    pub fn score<K: Key>(&self, bucket: Node<K>) {
        self.descend(bucket, 1, &self.windows, &[FLOOR; LANES]);
    }

    /// `node` is a beginning of `length` symbols; `shorter` counts it less its last symbol.
    fn descend<K: Key>(&self, node: Node<K>, length: usize, shorter: &Lanes, so_far: &Lanes) {
        if node.train.is_empty() {
            node.scores.fill(*so_far);
            return;
        }
        let counts = total(node.train);
        let score = lanes(|l| so_far[l] + self.term(length, counts[l], shorter[l]));
        if length == self.layout.order {
            node.scores.fill(score);
        } else {
            node.children(self.layout, length, |child| {
                self.descend(child, length + 1, &counts, &score)
            });
        }
    }

    /// `λ_k · C_k / C_(k−1)`.
    #[inline(always)]
    fn term(&self, k: usize, count: f64, shorter: f64) -> f64 {
        self.weights[k - 1] * count / at_least_one(shorter)
    }

    /// The score after a window's first symbol, given that symbol's bucket, under the first model.
    pub fn unigram<K>(&self, bucket: &[Entry<K>]) -> f64 {
        FLOOR + self.term(1, total(bucket)[0], self.windows[0])
    }

    /// For a batch of one model: appends the term of each symbol that follows a beginning of
    /// `length` symbols, in order. Gives the kept share, which is all, since terms only add up.
    pub fn shares<K: Key>(
        &self,
        entries: &[Entry<K>],
        length: usize,
        followers: &mut Vec<Follower>,
    ) -> f64 {
        let shorter = total(entries)[0];
        for run in self.layout.runs(entries, length) {
            followers.push(Follower {
                symbol: self.layout.symbol(run[0].key, length),
                share: self.term(length + 1, total(run)[0], shorter),
            });
        }
        1.0
    }
}

#[inline(always)]
fn total<K>(entries: &[Entry<K>]) -> Lanes {
    let mut counts = [0.0; LANES];
    for entry in entries {
        counts[entry.lane()] += f64::from(entry.count);
    }
    counts
}
