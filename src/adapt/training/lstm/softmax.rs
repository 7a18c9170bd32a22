//! The output layer, as an adaptive softmax (Grave and others 2017).
//!
//! The head chooses among the commonest words and the clusters. A cluster chooses among its own
//! words, from a narrower projection of the state. A rare word's probability is the product of the
//! two, so all sum to one. The full softmax is a head that has every word.

use std::ops::Range;

use multiversion::multiversion;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::{Weights, initial_bound};
use crate::adapt::Softmax;
use crate::adapt::training::arithmetic::{LANES, Matrix, add_to, exp, reduce};

// These sizes are set by judgement. Larger ones come closer to the full softmax, and are slower.
const HEAD_WORDS: usize = 500;
const MAX_CLUSTER_WORDS: usize = 4096;
/// The clusters of words commoner than this rank get the wider projection.
const COMMON_WORDS: usize = 2000;
/// How many times narrower than the state a projection is.
const COMMON_NARROWING: usize = 4;
const RARE_NARROWING: usize = 8;
const MIN_PROJECTION: usize = 32;

/// Rows are scored this many at a time, so that their scores stay in the cache.
const BLOCK_ROWS: usize = 256;

/// Which words the head and each cluster choose among.
pub struct Layout {
    /// The number of words in the head.
    pub head: usize,
    pub clusters: Vec<Cluster>,
}

pub struct Cluster {
    pub words: Range<usize>,
    /// The width of its projection of the state.
    pub width: usize,
}

impl Layout {
    /// Words get rarer as clusters double in size, so each cluster is about as often wanted.
    pub(super) fn new(words: usize, units: usize, softmax: Softmax) -> Self {
        let head = match softmax {
            Softmax::Full => words,
            Softmax::Factored => words.min(HEAD_WORDS),
        };
        let mut clusters = Vec::new();
        let mut start = head;
        while start < words {
            let end = words.min(start + start.min(MAX_CLUSTER_WORDS));
            let narrowing = if start < COMMON_WORDS {
                COMMON_NARROWING
            } else {
                RARE_NARROWING
            };
            clusters.push(Cluster {
                words: start..end,
                // With the bias, a whole number of the processor's lanes.
                width: (units / narrowing).max(MIN_PROJECTION) / LANES * LANES - 1,
            });
            start = end;
        }
        Self { head, clusters }
    }
}

pub(super) struct Output {
    /// The head, then the clusters.
    classifiers: Vec<Classifier>,
    /// Each cluster's first word.
    starts: Vec<usize>,
    /// Of a state, which ends in a one for the bias.
    width: usize,
}

impl Output {
    pub fn new(counts: &[u64], layout: &Layout, units: usize, random: &mut ChaCha8Rng) -> Self {
        let mut head_counts = counts[..layout.head].to_vec();
        for cluster in &layout.clusters {
            head_counts.push(counts[cluster.words.clone()].iter().sum());
        }
        let mut classifiers = vec![Classifier::new(&head_counts, units, None, random)];
        let mut starts = Vec::new();
        for cluster in &layout.clusters {
            let counts = &counts[cluster.words.clone()];
            classifiers.push(Classifier::new(counts, units, Some(cluster.width), random));
            starts.push(cluster.words.start);
        }
        Self {
            classifiers,
            starts,
            width: units + 1,
        }
    }

    pub fn weights(&mut self) -> Vec<&mut Weights> {
        let mut all = Vec::new();
        for classifier in &mut self.classifiers {
            all.extend(&mut classifier.projection);
            all.push(&mut classifier.weights);
        }
        all
    }

    /// The surprisal of each row's target, in nats.
    /// With `d_states`, also the gradients of the mean over rows.
    pub fn losses(
        &mut self,
        states: &[f32],
        targets: &[Option<u32>],
        d_states: Option<&mut [f32]>,
    ) -> Vec<f32> {
        self.route(targets);
        let width = self.width;
        let scale = d_states.is_some().then(|| 1.0 / targets.len() as f32);
        self.classifiers
            .par_iter_mut()
            .with_max_len(1)
            .for_each(|classifier| classifier.score(states, width, scale));

        let mut losses = vec![0.0; targets.len()];
        for classifier in &self.classifiers {
            for (example, loss) in classifier.examples.iter().zip(&classifier.losses) {
                losses[example.row] += loss;
            }
        }
        if let Some(d_states) = d_states {
            d_states.fill(0.0);
            for classifier in &self.classifiers {
                let gradients = classifier.states.chunks(width);
                for (example, gradient) in classifier.examples.iter().zip(gradients) {
                    add_to(&mut d_states[example.row * width..], gradient);
                }
            }
        }
        losses
    }

    /// Hands each target to the head, and a rare one to its cluster as well.
    fn route(&mut self, targets: &[Option<u32>]) {
        for classifier in &mut self.classifiers {
            classifier.examples.clear();
        }
        for (row, &target) in targets.iter().enumerate() {
            let Some(word) = target else { continue };
            let word = word as usize;
            let mut add = |classifier: usize, class: usize| {
                let example = Example { row, class };
                self.classifiers[classifier].examples.push(example);
            };
            let clusters_begun = self.starts.partition_point(|&start| start <= word);
            match clusters_begun.checked_sub(1) {
                None => add(0, word),
                Some(cluster) => {
                    add(0, self.starts[0] + cluster);
                    add(cluster + 1, word - self.starts[cluster]);
                }
            }
        }
    }
}

/// A row of the batch, with the class that is right for it.
struct Example {
    row: usize,
    class: usize,
}

/// The head or a cluster.
struct Classifier {
    projection: Option<Weights>,
    /// A column for each class. The last row is the bias.
    weights: Weights,
    examples: Vec<Example>,
    losses: Vec<f32>,
    /// The examples' states; after scoring, their gradients.
    states: Vec<f32>,
    scores: Vec<f32>,
}

impl Classifier {
    fn new(counts: &[u64], units: usize, narrowed: Option<usize>, random: &mut ChaCha8Rng) -> Self {
        let projection =
            narrowed.map(|width| Weights::new(units + 1, width, initial_bound(units), random));
        let inputs = narrowed.unwrap_or(units);
        let mut weights = Weights::new(inputs + 1, counts.len(), initial_bound(inputs), random);
        // The classes' frequencies would otherwise take the first epoch to learn.
        let biases = &mut weights.values[inputs * counts.len()..];
        for (bias, &count) in biases.iter_mut().zip(counts) {
            *bias = (count.max(1) as f32).ln();
        }
        Self {
            projection,
            weights,
            examples: Vec::new(),
            losses: Vec::new(),
            states: Vec::new(),
            scores: Vec::new(),
        }
    }

    /// Finds each example's loss and, with a `scale`, that multiple of the gradients.
    fn score(&mut self, all_states: &[f32], width: usize, scale: Option<f32>) {
        self.losses.clear();
        self.states.clear();
        for example in &self.examples {
            let state = &all_states[example.row * width..][..width];
            self.states.extend_from_slice(state);
        }
        for first in (0..self.examples.len()).step_by(BLOCK_ROWS) {
            let end = self.examples.len().min(first + BLOCK_ROWS);
            self.score_block(first..end, width, scale);
        }
    }

    fn score_block(&mut self, block: Range<usize>, width: usize, scale: Option<f32>) {
        let states = &mut self.states[block.start * width..block.end * width];
        let examples = &self.examples[block];
        let classes = self.weights.columns;
        let depth = self.weights.rows();

        let mut projected = Vec::new();
        let inputs = match &self.projection {
            None => &mut *states,
            Some(projection) => {
                // The last column stays one, for the bias.
                projected.resize(examples.len() * depth, 1.0);
                Matrix::new(states, width).times(projection.matrix(), &mut projected);
                &mut projected[..]
            }
        };
        let needed = examples.len() * classes;
        self.scores.resize(self.scores.len().max(needed), 0.0);
        let scores = &mut self.scores[..needed];
        Matrix::new(inputs, depth).times(self.weights.matrix(), scores);
        for (scores, example) in scores.chunks_mut(classes).zip(examples) {
            let loss = cross_entropy(scores, example.class, scale);
            self.losses.push(loss);
        }
        if scale.is_none() {
            return;
        }

        // From here on, scores, inputs and states give way to their gradients in turn.
        let d_scores = Matrix::new(scores, classes);
        let transposed = Matrix::new(inputs, depth).transposed();
        transposed.add_times(d_scores, &mut self.weights.gradient);
        d_scores.times(self.weights.matrix().transposed(), inputs);
        if let Some(projection) = &mut self.projection {
            let d_projected = Matrix::new(&projected, depth).columns(0..depth - 1);
            let transposed = Matrix::new(states, width).transposed();
            transposed.add_times(d_projected, &mut projection.gradient);
            d_projected.times(projection.matrix().transposed(), states);
        }
    }
}

/// The surprisal of `class`. With a `scale`, the scores become that multiple of its gradient.
#[multiversion(targets = "simd")]
fn cross_entropy(scores: &mut [f32], class: usize, scale: Option<f32>) -> f32 {
    let highest = reduce(scores, f32::MIN, |a, b| if b > a { b } else { a });
    let own = scores[class] - highest;
    for score in scores.iter_mut() {
        *score = exp(*score - highest);
    }
    let sum = reduce(scores, 0.0, |a, b| a + b);
    if let Some(scale) = scale {
        let factor = scale / sum;
        for score in scores.iter_mut() {
            *score *= factor;
        }
        scores[class] -= scale;
    }
    sum.ln() - own
}
