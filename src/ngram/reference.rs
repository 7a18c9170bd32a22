//! The score that the PLD authors' scripts compute: `Σ λ_k · C_k / C_(k−1) + 10⁻⁶`,
//! where `C_k` counts the training windows that begin with the first k symbols.

use super::estimate::at_least_one;
use super::key::{Key, Layout};
use super::tree::{LANES, Lanes, Node, lanes};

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
            return node.scores.fill(*so_far);
        }
        let mut counts = [0.0; LANES];
        node.train
            .iter()
            .for_each(|entry| counts[entry.owner as usize % LANES] += f64::from(entry.count));
        let score =
            lanes(|l| so_far[l] + self.weights[length - 1] * counts[l] / at_least_one(shorter[l]));
        if length == self.layout.order {
            node.scores.fill(score);
        } else {
            node.children(self.layout, length, |child| {
                self.descend(child, length + 1, &counts, &score)
            });
        }
    }
}
