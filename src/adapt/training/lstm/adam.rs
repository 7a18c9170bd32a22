//! Weights, and the Adam optimiser (Kingma and Ba 2015).

use std::ops::Range;

use multiversion::multiversion;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::adapt::training::arithmetic::Matrix;

/// Adam's usual β₁, β₂ and ε.
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// After this many steps without a gradient, what is left of a weight's momentum is lost in
/// rounding: 0.9¹⁶⁰ is 5 × 10⁻⁸.
const MOMENTUM_STEPS: usize = 160;

/// The mean square decays for at most this many missed steps, which keeps it from underflowing.
const MAX_DECAY_STEPS: usize = 1 << 15;

/// The weights that a thread updates at a time: enough to be worth handing over, by judgement.
const WEIGHTS_PER_TASK: usize = 1 << 15;

/// How far from zero the weights of a layer with so many inputs begin.
pub(super) fn initial_bound(inputs: usize) -> f32 {
    1.0 / (inputs as f32).sqrt()
}

/// A matrix that is learnt.
pub(super) struct Weights {
    pub columns: usize,
    pub values: Vec<f32>,
    pub gradient: Vec<f32>,
    /// The running mean of the gradient.
    means: Vec<f32>,
    /// The running mean of its square.
    squares: Vec<f32>,
}

impl Weights {
    /// Values drawn evenly from within `bound` of zero.
    pub fn new(rows: usize, columns: usize, bound: f32, random: &mut ChaCha8Rng) -> Self {
        let count = rows * columns;
        let draw = |_| (2.0 * random.random::<f32>() - 1.0) * bound;
        Self {
            columns,
            values: (0..count).map(draw).collect(),
            gradient: vec![0.0; count],
            means: vec![0.0; count],
            squares: vec![0.0; count],
        }
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn matrix(&self) -> Matrix<'_> {
        Matrix::new(&self.values, self.columns)
    }

    /// Takes a step, and clears the gradient.
    pub fn step(&mut self, size: f32) {
        let tasks = (
            self.values.par_chunks_mut(WEIGHTS_PER_TASK),
            self.gradient.par_chunks_mut(WEIGHTS_PER_TASK),
            self.means.par_chunks_mut(WEIGHTS_PER_TASK),
            self.squares.par_chunks_mut(WEIGHTS_PER_TASK),
        );
        tasks
            .into_par_iter()
            .for_each(|(values, gradient, means, squares)| {
                step(values, gradient, means, squares, size);
            });
    }
}

#[multiversion(targets = "simd")]
fn step(
    values: &mut [f32],
    gradient: &mut [f32],
    means: &mut [f32],
    squares: &mut [f32],
    size: f32,
) {
    for (((value, gradient), mean), square) in
        values.iter_mut().zip(gradient).zip(means).zip(squares)
    {
        *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * *gradient;
        *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * *gradient * *gradient;
        *value -= size * *mean / (square.sqrt() + EPSILON);
        *gradient = 0.0;
    }
}

/// The size of a step, counted from one, with Adam's correction for moments that began at zero.
pub(super) fn step_size(learning_rate: f32, step: usize) -> f32 {
    let correction = |decay: f32| 1.0 - f64::from(decay).powf(step as f64);
    learning_rate * (correction(SQUARE_DECAY).sqrt() / correction(MEAN_DECAY)) as f32
}

/// What some steps without a gradient come to.
#[derive(Clone, Copy)]
struct LazyUpdate {
    size: f32,
    mean_decay: f32,
    square_decay: f32,
}

impl LazyUpdate {
    fn new(missed_sizes: &[f32]) -> Self {
        // Each step moves a weight by this share of what the step before did.
        let shrink = MEAN_DECAY / SQUARE_DECAY.sqrt();
        let mut size = 0.0;
        for missed in missed_sizes.iter().take(MOMENTUM_STEPS).rev() {
            size = shrink * (missed + size);
        }
        let steps = missed_sizes.len().min(MAX_DECAY_STEPS);
        Self {
            size,
            mean_decay: if steps < MOMENTUM_STEPS {
                MEAN_DECAY.powi(steps as i32)
            } else {
                0.0
            },
            square_decay: SQUARE_DECAY.powi(steps as i32),
        }
    }
}

#[multiversion(targets = "simd")]
fn lazy_step(values: &mut [f32], means: &mut [f32], squares: &mut [f32], update: LazyUpdate) {
    for ((value, mean), square) in values.iter_mut().zip(means).zip(squares) {
        *value -= update.size * *mean / (square.sqrt() + EPSILON);
        *mean *= update.mean_decay;
        *square *= update.square_decay;
    }
}

/// A row of weights for each word. Adam moves every row at every step, though few have a gradient.
/// Here a row makes up the steps that it missed when it is next needed, which comes to the same.
pub(super) struct Embedding {
    pub weights: Weights,
    /// The size of each step so far.
    sizes: Vec<f32>,
    /// The number of steps that each row has taken.
    taken: Vec<usize>,
}

impl Embedding {
    pub fn new(weights: Weights) -> Self {
        Self {
            taken: vec![0; weights.rows()],
            weights,
            sizes: Vec::new(),
        }
    }

    pub fn steps(&self) -> usize {
        self.sizes.len()
    }

    /// Where a word's row is among the weights.
    pub fn span(&self, word: u32) -> Range<usize> {
        let start = word as usize * self.weights.columns;
        start..start + self.weights.columns
    }

    /// Brings a word's row up to date, before it is read.
    pub fn catch_up(&mut self, word: u32) {
        let missed = &self.sizes[self.taken[word as usize]..];
        if missed.is_empty() {
            return;
        }
        let span = self.span(word);
        lazy_step(
            &mut self.weights.values[span.clone()],
            &mut self.weights.means[span.clone()],
            &mut self.weights.squares[span],
            LazyUpdate::new(missed),
        );
        self.taken[word as usize] = self.steps();
    }

    pub fn catch_up_all(&mut self) {
        for word in 0..self.taken.len() {
            self.catch_up(word as u32);
        }
    }

    /// Takes a step in which only these words, which are up to date, have a gradient.
    pub fn step(&mut self, words: &[u32], size: f32) {
        self.sizes.push(size);
        for &word in words {
            // A word may stand in a batch many times.
            if self.taken[word as usize] == self.steps() {
                continue;
            }
            self.taken[word as usize] = self.steps();
            let span = self.span(word);
            step(
                &mut self.weights.values[span.clone()],
                &mut self.weights.gradient[span.clone()],
                &mut self.weights.means[span.clone()],
                &mut self.weights.squares[span],
                size,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn making_up_missed_steps_equals_taking_them() {
        let initial = || Weights::new(6, 3, 1.0, &mut ChaCha8Rng::seed_from_u64(1));
        let mut dense = initial();
        let mut lazy = Embedding::new(initial());
        let mut random = ChaCha8Rng::seed_from_u64(2);
        for number in 1..600 {
            let words: Vec<u32> = (0..6)
                .filter(|word| random.random_range(0..3u32.pow(*word)) == 0)
                .collect();
            for &word in &words {
                lazy.catch_up(word);
                for at in lazy.span(word) {
                    dense.gradient[at] = random.random::<f32>() - 0.5;
                    lazy.weights.gradient[at] = dense.gradient[at];
                }
            }
            dense.step(step_size(0.01, number));
            lazy.step(&words, step_size(0.01, number));
        }
        lazy.catch_up_all();
        assert!(dense.values != initial().values);
        for (dense, lazy) in dense.values.iter().zip(&lazy.weights.values) {
            assert!((dense - lazy).abs() < 1e-4);
        }
    }
}
