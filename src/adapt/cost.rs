//! The time and memory that a job will take, roughly, before it begins.
//!
//! The factors here are set by judgement. They decide the estimate that is shown and how many jobs
//! run side by side, and never a result.

use std::time::Instant;

use super::training::{self, BATCH_TOKENS, Matrix, Shape};
use super::{Settings, Skipgram};

/// For each dimension of a trained word: its own two vectors, and those of eight new subwords.
const TRAINED_WORD_BYTES: usize = 40;
/// For each dimension of a word that is written: the number, and the same as text.
const WRITTEN_WORD_BYTES: usize = 16;
/// A vector's padding and its word's bookkeeping, in dimensions.
const WORD_OVERHEAD: usize = 16;
/// The text as numbers, its shuffled copy, and where its sentences are.
const EMBEDDING_TOKEN_BYTES: usize = 12;
const MODEL_TOKEN_BYTES: u64 = 16;
/// A weight, its gradient and Adam's two moments.
const WEIGHT_BYTES: usize = 16;
/// A word's column in a block of the output layer's scores.
const SCORE_BYTES: usize = 1024;
/// The numbers that a row of a batch holds for each unit and for each dimension.
const VALUES_PER_UNIT: usize = 12;
const VALUES_PER_DIMENSION: usize = 2;

/// For each dimension and word of context. Waiting for memory makes it many.
const SKIPGRAM_OPERATIONS: usize = 350;
/// A multiplication and an addition, once forwards and twice backwards.
const OPERATIONS_PER_WEIGHT: usize = 6;
/// A cluster of the output layer serves about one token in this many.
const TOKENS_PER_CLUSTER_USE: usize = 12;
/// What a token costs a language model besides the products, in part in proportion to them.
const MODEL_OVERHEAD_FACTOR: f64 = 1.5;
const MODEL_OVERHEAD_OPERATIONS: u64 = 100_000;

/// A model is at its best after some epochs, and as many more as it takes for tokens × learning
/// rate to reach a total.
const BASE_EPOCHS: f32 = 3.0;
const LEARNING_NEEDED: f32 = 1500.0;
/// A shorter text has smaller batches, and so no fewer steps.
const MIN_EPOCH_TOKENS: u64 = 32_000;

#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// The tokens that it is expected to read, over all epochs.
    pub tokens: u64,
    /// The time of a token, in operations of a matrix product.
    operations: u64,
    pub bytes: u64,
}

impl Cost {
    pub fn of_embeddings(words: usize, others: usize, tokens: u64, settings: &Skipgram) -> Self {
        let per_dimension = words * TRAINED_WORD_BYTES + (words + others) * WRITTEN_WORD_BYTES;
        let bytes = per_dimension * (settings.dimensions + WORD_OVERHEAD)
            + EMBEDDING_TOKEN_BYTES * tokens as usize;
        // A context has `window + 1` words on average, and the word itself counts as one more.
        let operations = settings.dimensions * (settings.window + 2) * SKIPGRAM_OPERATIONS;
        Self {
            tokens: tokens * training::embedding_epochs(settings, tokens),
            operations: operations as u64,
            bytes: bytes as u64,
        }
    }

    pub fn of_model(words: usize, tokens: u64, settings: &Settings) -> Self {
        let shape = Shape::new(words, settings);
        let layout = shape.layout();
        let gates = (shape.dimensions + shape.units) * 4 * shape.units;
        let always_used = gates + shape.units * (layout.head + layout.clusters.len());
        let mut in_clusters = 0;
        for cluster in &layout.clusters {
            in_clusters += cluster.width * (shape.units + cluster.words.len());
        }

        let products = OPERATIONS_PER_WEIGHT * always_used
            + OPERATIONS_PER_WEIGHT * in_clusters / TOKENS_PER_CLUSTER_USE;
        let weights = always_used + in_clusters + words * shape.dimensions;
        let row_values = VALUES_PER_UNIT * shape.units + VALUES_PER_DIMENSION * shape.dimensions;
        let bytes = WEIGHT_BYTES * weights
            + SCORE_BYTES * words
            + size_of::<f32>() * BATCH_TOKENS * row_values;
        Self {
            tokens: tokens * expected_epochs(tokens, settings) as u64,
            operations: (products as f64 * MODEL_OVERHEAD_FACTOR) as u64
                + MODEL_OVERHEAD_OPERATIONS,
            bytes: bytes as u64 + MODEL_TOKEN_BYTES * tokens,
        }
    }

    /// The progress bar's steps for so many tokens, so coarse that the sum over any plan fits.
    pub fn steps(&self, tokens: u64) -> u64 {
        tokens
            .min(self.tokens)
            .saturating_mul(self.operations / 1000)
            / 256
    }
}

fn expected_epochs(tokens: u64, settings: &Settings) -> usize {
    let learning_per_epoch = tokens.max(MIN_EPOCH_TOKENS) as f32 * settings.learning_rate;
    let best = (BASE_EPOCHS + LEARNING_NEEDED / learning_per_epoch) as usize;
    best.saturating_add(settings.patience)
        .min(settings.max_epochs)
}

/// In bytes, or nothing on a system that does not say.
pub(super) fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let mut free = system.available_memory();
    if let Some(limits) = system.cgroup_limits() {
        // A container's cache counts as used, though it would give way.
        free = free.min(limits.total_memory.saturating_sub(limits.rss));
    }
    (free > 0).then_some(free)
}

/// How long so many workers take over these jobs on this machine.
pub(super) fn duration_in_words(costs: &[Cost], workers: usize) -> String {
    let pace = seconds_per_operation();
    let mut total = 0.0;
    let mut longest = 0.0;
    for cost in costs {
        let seconds = cost.tokens as f64 * cost.operations as f64 * pace;
        total += seconds;
        longest = seconds.max(longest);
    }
    let minutes = (total / workers as f64).max(longest) / 60.0;
    let hours = minutes / 60.0;
    if minutes < 0.75 {
        "under a minute".to_owned()
    } else if minutes < 1.5 {
        "about a minute".to_owned()
    } else if hours < 2.0 {
        format!("about {minutes:.0} minutes")
    } else if hours < 72.0 {
        format!("about {hours:.0} hours")
    } else {
        format!("about {:.0} days", hours / 24.0)
    }
}

/// From the fastest of some matrix products that fit the cache and take milliseconds in all.
fn seconds_per_operation() -> f64 {
    const SIDE: usize = 192;
    const TRIALS: usize = 20;
    let values = vec![0.5; SIDE * SIDE];
    let matrix = Matrix::new(&values, SIDE);
    let mut product = vec![0.0; SIDE * SIDE];
    let mut fastest = f64::MAX;
    for _ in 0..TRIALS {
        let began = Instant::now();
        matrix.times(matrix, &mut product);
        fastest = fastest.min(began.elapsed().as_secs_f64());
    }
    fastest / (2 * SIDE.pow(3)) as f64
}
