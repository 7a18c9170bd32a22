//! The layers put together.

use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::{self, Embedding, Weights, initial_bound};
use super::batch::{SHARDS, STEPS, batches};
use super::cell::{GATES, Shard};
use super::softmax::{Layout, Output};
use crate::adapt::training::arithmetic::add_to;
use crate::adapt::training::{Stop, Tick, Vectors};
use crate::adapt::{Settings, Softmax};

/// The paper's rule: a unit for every hundred words of the vocabulary.
const WORDS_PER_UNIT: usize = 100;

/// That rule would leave a tiny vocabulary with hardly any units. Set by judgement.
const MIN_UNITS: usize = 16;

/// Embeddings begin within this of zero. The paper leaves it open; set by judgement.
const EMBEDDING_BOUND: f32 = 0.1;

/// The sizes of a network.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub words: usize,
    pub dimensions: usize,
    pub units: usize,
    pub softmax: Softmax,
}

impl Shape {
    pub fn new(words: usize, settings: &Settings) -> Self {
        let by_rule = (words / WORDS_PER_UNIT).max(MIN_UNITS);
        Self {
            words,
            dimensions: settings.skipgram.dimensions,
            units: settings.hidden.unwrap_or(by_rule),
            softmax: settings.softmax,
        }
    }

    /// How the output layer divides the words.
    pub fn layout(self) -> Layout {
        Layout::new(self.words, self.units, self.softmax)
    }
}

pub(super) struct Network {
    pub embedding: Embedding,
    pub cell: Weights,
    pub output: Output,
    streams: usize,
    shards: Vec<Shard>,
    /// The LSTM's output for each row, with a one for the bias of the next layer.
    states: Vec<f32>,
    d_states: Vec<f32>,
}

impl Network {
    pub fn new(counts: &[u64], shape: Shape, streams: usize, random: &mut ChaCha8Rng) -> Self {
        let embedding = Weights::new(shape.words, shape.dimensions, EMBEDDING_BOUND, random);
        let cell = Weights::new(
            shape.dimensions + 1 + shape.units,
            GATES * shape.units,
            initial_bound(shape.units),
            random,
        );
        let shard = |_| Shard::new(streams / SHARDS, shape.dimensions, shape.units);
        let state_values = streams * STEPS * (shape.units + 1);
        Self {
            embedding: Embedding::new(embedding),
            cell,
            output: Output::new(counts, &shape.layout(), shape.units, random),
            streams,
            shards: (0..SHARDS).map(shard).collect(),
            states: vec![1.0; state_values],
            d_states: vec![0.0; state_values],
        }
    }

    /// Gives each of `words` its vector from `start`, if it has one there.
    pub fn start_from(&mut self, words: &[&str], start: &Vectors) {
        let given = start.by_word();
        let weights = &mut self.embedding.weights;
        for (row, word) in weights.values.chunks_mut(weights.columns).zip(words) {
            if let Some(vector) = given.get(word) {
                row.copy_from_slice(vector);
            }
        }
    }

    /// One epoch. `after_batch` is shown each batch's losses, and may stop it.
    pub fn learn(
        &mut self,
        tokens: &[u32],
        learning_rate: f32,
        after_batch: impl Fn(&[f32]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        for batch in batches(tokens, self.streams) {
            let losses = self.losses_and_gradients(&batch.words, &batch.targets);
            self.update(&batch.words, learning_rate);
            after_batch(&losses)?;
        }
        // Otherwise the held-out words would decide when rows catch up, and so how training rounds.
        self.embedding.catch_up_all();
        Ok(())
    }

    /// The surprisal of every token, in nats.
    pub fn surprisals(&mut self, tokens: &[u32], tick: Tick) -> Result<Vec<f32>, Stop> {
        let mut surprisals = vec![0.0; tokens.len()];
        for batch in batches(tokens, self.streams) {
            tick(0)?;
            let losses = self.losses(&batch.words, &batch.targets);
            for (place, loss) in batch.places.into_iter().zip(losses) {
                if let Some(at) = place {
                    surprisals[at] = loss;
                }
            }
        }
        Ok(surprisals)
    }

    /// The surprisal of the target after each word.
    pub fn losses(&mut self, words: &[u32], targets: &[Option<u32>]) -> Vec<f32> {
        self.forward(words);
        self.output.losses(&self.states, targets, None)
    }

    /// The same, and leaves the gradient of their mean with each layer's weights.
    pub fn losses_and_gradients(&mut self, words: &[u32], targets: &[Option<u32>]) -> Vec<f32> {
        self.forward(words);
        let d_states = Some(&mut self.d_states[..]);
        let losses = self.output.losses(&self.states, targets, d_states);
        self.backward(words);
        losses
    }

    fn forward(&mut self, words: &[u32]) {
        for &word in words {
            self.embedding.catch_up(word);
        }
        let shard_values = self.states.len() / SHARDS;
        self.shards
            .par_iter_mut()
            .zip(words.par_chunks(words.len() / SHARDS))
            .zip(self.states.par_chunks_mut(shard_values))
            .for_each(|((shard, words), states)| {
                shard.forward(&self.cell, &self.embedding, words, states);
            });
    }

    fn backward(&mut self, words: &[u32]) {
        let shard_values = self.d_states.len() / SHARDS;
        self.shards
            .par_iter_mut()
            .zip(words.par_chunks(words.len() / SHARDS))
            .zip(self.d_states.par_chunks_mut(shard_values))
            .for_each(|((shard, words), d_states)| shard.backward(&self.cell, words, d_states));

        // Threads divide the weights' rows here, so that shards are always added in one order.
        let rows = self.cell.rows().div_ceil(SHARDS);
        let pieces = self.cell.gradient.par_chunks_mut(rows * self.cell.columns);
        pieces.enumerate().for_each(|(number, gradient)| {
            for shard in &self.shards {
                shard.add_gradient(number * rows, gradient);
            }
        });

        let dimensions = self.embedding.weights.columns;
        let shards = self.shards.iter();
        let d_words = shards.flat_map(|shard| shard.d_words.chunks(dimensions));
        for (&word, d_word) in words.iter().zip(d_words) {
            let span = self.embedding.span(word);
            add_to(&mut self.embedding.weights.gradient[span], d_word);
        }
    }

    fn update(&mut self, words: &[u32], learning_rate: f32) {
        let size = adam::step_size(learning_rate, self.embedding.steps() + 1);
        let mut dense = self.output.weights();
        dense.push(&mut self.cell);
        rayon::join(
            || self.embedding.step(words, size),
            || dense.into_par_iter().for_each(|weights| weights.step(size)),
        );
    }
}
