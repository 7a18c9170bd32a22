//! Weights, and the Adam optimiser (Kingma and Ba 2015).

use multiversion::multiversion;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::adapt::arithmetic::View;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// After this many steps without a gradient, what is left of a weight's momentum is lost in rounding.
const COASTING: usize = 160;

/// A matrix that is learnt.
pub(super) struct Weights {
    pub width: usize,
    pub values: Vec<f32>,
    pub gradient: Vec<f32>,
    /// The running means of the gradient and of its square.
    moments: [Vec<f32>; 2],
}

impl Weights {
    /// Values drawn evenly from within `reach` of zero.
    pub fn new(rows: usize, width: usize, reach: f32, random: &mut ChaCha8Rng) -> Self {
        let values = (0..rows * width)
            .map(|_| (2.0 * random.random::<f32>() - 1.0) * reach)
            .collect();
        let zeros = || vec![0.0; rows * width];
        Self {
            width,
            values,
            gradient: zeros(),
            moments: [zeros(), zeros()],
        }
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.values, self.width)
    }

    /// Takes a step, and clears the gradient.
    pub fn step(&mut self, rate: f32) {
        const PIECE: usize = 1 << 15;
        let [means, squares] = self
            .moments
            .each_mut()
            .map(|moment| moment.par_chunks_mut(PIECE));
        (
            self.values.par_chunks_mut(PIECE),
            self.gradient.par_chunks_mut(PIECE),
            means,
            squares,
        )
            .into_par_iter()
            .for_each(|(values, gradient, means, squares)| {
                step(values, gradient, means, squares, rate)
            });
    }
}

#[multiversion(targets = "simd")]
fn step(
    values: &mut [f32],
    gradient: &mut [f32],
    means: &mut [f32],
    squares: &mut [f32],
    rate: f32,
) {
    for (((value, gradient), mean), square) in
        values.iter_mut().zip(gradient).zip(means).zip(squares)
    {
        *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * *gradient;
        *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * *gradient * *gradient;
        *value -= rate * *mean / (square.sqrt() + EPSILON);
        *gradient = 0.0;
    }
}

#[multiversion(targets = "simd")]
fn coast(
    values: &mut [f32],
    means: &mut [f32],
    squares: &mut [f32],
    distance: f32,
    decays: [f32; 2],
) {
    for ((value, mean), square) in values.iter_mut().zip(means).zip(squares) {
        *value -= distance * *mean / (square.sqrt() + EPSILON);
        (*mean, *square) = (*mean * decays[0], *square * decays[1]);
    }
}

/// The size of a step, counted from one, with Adam's correction for moments that began at zero.
pub(super) fn rate(learning_rate: f32, step: usize) -> f32 {
    let grown = |decay: f32| 1.0 - f64::from(decay).powf(step as f64);
    learning_rate * (grown(SQUARE_DECAY).sqrt() / grown(MEAN_DECAY)) as f32
}

/// A row of weights for each word. Adam moves every row at every step, though few have a gradient;
/// here a row makes up the steps that it missed when it is next needed, which comes to the same.
pub(super) struct Embedding {
    pub weights: Weights,
    /// The size of each step so far.
    rates: Vec<f32>,
    /// The number of steps that each row has taken.
    taken: Vec<usize>,
}

impl Embedding {
    pub fn new(weights: Weights) -> Self {
        Self {
            taken: vec![0; weights.values.len() / weights.width],
            weights,
            rates: Vec::new(),
        }
    }

    pub fn steps(&self) -> usize {
        self.rates.len()
    }

    pub fn span(&self, word: u32) -> std::ops::Range<usize> {
        word as usize * self.weights.width..(word as usize + 1) * self.weights.width
    }

    /// Brings a word's row up to date, before it is read.
    pub fn catch_up(&mut self, word: u32) {
        let missed =
            &self.rates[std::mem::replace(&mut self.taken[word as usize], self.rates.len())..];
        if missed.is_empty() {
            return;
        }
        let shrink = MEAN_DECAY / SQUARE_DECAY.sqrt();
        let distance = missed
            .iter()
            .take(COASTING)
            .rev()
            .fold(0.0, |later, rate| shrink * (rate + later));
        let steps = missed.len().min(1 << 15) as i32;
        let decays = [
            if missed.len() < COASTING {
                MEAN_DECAY.powi(steps)
            } else {
                0.0
            },
            SQUARE_DECAY.powi(steps),
        ];
        let span = self.span(word);
        let [means, squares] = self
            .weights
            .moments
            .each_mut()
            .map(|moment| &mut moment[span.clone()]);
        coast(
            &mut self.weights.values[span],
            means,
            squares,
            distance,
            decays,
        );
    }

    /// Takes a step in which only these words, which are up to date, have a gradient.
    pub fn step(&mut self, words: &[u32], rate: f32) {
        self.rates.push(rate);
        for &word in words {
            if std::mem::replace(&mut self.taken[word as usize], self.rates.len())
                < self.rates.len()
            {
                let (
                    span,
                    Weights {
                        values,
                        gradient,
                        moments,
                        ..
                    },
                ) = (self.span(word), &mut self.weights);
                let [means, squares] = moments.each_mut().map(|moment| &mut moment[span.clone()]);
                step(
                    &mut values[span.clone()],
                    &mut gradient[span],
                    means,
                    squares,
                    rate,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn making_up_missed_steps_equals_taking_them() {
        let new = || Weights::new(6, 3, 1.0, &mut ChaCha8Rng::seed_from_u64(1));
        let (mut dense, mut lazy, mut random) =
            (new(), Embedding::new(new()), ChaCha8Rng::seed_from_u64(2));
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
            dense.step(rate(0.01, number));
            lazy.step(&words, rate(0.01, number));
        }
        (0..6).for_each(|word| lazy.catch_up(word));
        assert!(dense.values != new().values);
        assert!(
            dense
                .values
                .iter()
                .zip(&lazy.weights.values)
                .all(|(a, b)| (a - b).abs() < 1e-4)
        );
    }
}
