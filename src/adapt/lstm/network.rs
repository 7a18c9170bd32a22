//! The layers put together, reading a text in batches.

use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::{self, Embedding, Weights};
use super::cell::Strand;
use super::softmax::Output;
use crate::adapt::vocabulary::END;
use crate::adapt::{Settings, Softmax};

/// The words of each stream in a batch; gradients reach no further back.
pub(super) const STEPS: usize = 16;

/// A batch is always divided so, whatever the threads, and so they cannot change a result.
const STRANDS: usize = 2;
const MAX_STREAMS: usize = 64;

/// The number of streams for a training text. A short one gets fewer, so that an epoch still has some steps.
pub(super) fn streams_for(tokens: usize) -> usize {
    (tokens / (32 * STEPS))
        .clamp(1, MAX_STREAMS)
        .next_multiple_of(STRANDS)
}

/// The sizes that a network's cost follows from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub words: usize,
    pub dimensions: usize,
    pub units: usize,
    pub softmax: Softmax,
}

impl Shape {
    pub fn new(words: usize, settings: &Settings) -> Self {
        let (dimensions, softmax) = (settings.skipgram.dimensions, settings.softmax);
        Self {
            words,
            dimensions,
            units: settings.hidden_for(words),
            softmax,
        }
    }

    /// The weights that every token meets, and those of the clusters.
    fn weights(self) -> [usize; 2] {
        let (head, clusters) = super::softmax::layout(self.words, self.units, self.softmax);
        let always =
            (self.dimensions + self.units) * 4 * self.units + self.units * (head + clusters.len());
        [
            always,
            clusters
                .iter()
                .map(|(words, view)| view * (self.units + words.len()))
                .sum(),
        ]
    }

    /// About how many operations training takes for a token. A cluster serves a twentieth of them.
    pub fn operations(self) -> u64 {
        let [always, clusters] = self.weights();
        (6 * always + clusters / 2) as u64
    }

    /// About how many bytes training needs. Each weight has a gradient and two moments.
    pub fn bytes(self) -> u64 {
        let weights = self.weights().iter().sum::<usize>() + self.words * self.dimensions;
        (16 * weights
            + 1024 * self.words
            + 4 * MAX_STREAMS * STEPS * (12 * self.units + 2 * self.dimensions)) as u64
    }
}

pub(super) struct Network {
    pub embedding: Embedding,
    pub cell: Weights,
    pub output: Output,
    streams: usize,
    strands: Vec<Strand>,
    /// Each row's output, with a one for the bias of the next layer, and its gradient.
    states: [Vec<f32>; 2],
}

impl Network {
    pub fn new(counts: &[u64], shape: Shape, streams: usize, random: &mut ChaCha8Rng) -> Self {
        let Shape {
            words,
            dimensions,
            units,
            softmax,
        } = shape;
        Self {
            embedding: Embedding::new(Weights::new(words, dimensions, 0.1, random)),
            cell: Weights::new(
                dimensions + 1 + units,
                4 * units,
                1.0 / (units as f32).sqrt(),
                random,
            ),
            output: Output::new(counts, units, softmax, random),
            streams,
            strands: (0..STRANDS)
                .map(|_| Strand::new(streams / STRANDS, STEPS, dimensions, units))
                .collect(),
            states: [1.0, 0.0].map(|value| vec![value; streams * STEPS * (units + 1)]),
        }
    }

    /// The surprisal of every token, in nats. With a learning rate, the network learns as it reads.
    /// It stops early if `go_on`, which is shown each batch's surprisals, says so.
    pub fn read(
        &mut self,
        tokens: &[u32],
        learning_rate: Option<f32>,
        mut go_on: impl FnMut(&[f32]) -> bool,
    ) -> Vec<f32> {
        // Streams begin where sentences do, so that a score does not depend on their number.
        let begins = |at: &usize| *at == 0 || tokens[at - 1] == END;
        let start = |stream| {
            (stream * tokens.len() / self.streams..tokens.len())
                .find(begins)
                .unwrap_or(tokens.len())
        };
        let starts: Vec<usize> = (0..=self.streams).map(start).collect();
        let longest = starts
            .array_windows()
            .map(|[start, end]| end - start)
            .max()
            .unwrap_or(0);
        let (mut surprisals, in_strand) = (vec![0.0; tokens.len()], self.streams / STRANDS);
        for first in (0..longest).step_by(STEPS) {
            let place = |row: usize| {
                let stream = row / (in_strand * STEPS) * in_strand + row % in_strand;
                Some(starts[stream] + first + row / in_strand % STEPS)
                    .filter(|&place| place < starts[stream + 1])
            };
            let places: Vec<Option<usize>> = (0..self.streams * STEPS).map(place).collect();
            let words: Vec<u32> = places
                .iter()
                .map(|place| {
                    place
                        .and_then(|at| at.checked_sub(1))
                        .map_or(END, |at| tokens[at])
                })
                .collect();
            let targets: Vec<Option<u32>> = places
                .iter()
                .map(|place| place.map(|at| tokens[at]))
                .collect();
            let losses = self.pass(&words, &targets, learning_rate.is_some());
            if let Some(learning_rate) = learning_rate {
                self.step(
                    &words,
                    adam::rate(learning_rate, self.embedding.steps() + 1),
                );
            }
            places
                .iter()
                .zip(&losses)
                .for_each(|(place, &loss)| place.iter().for_each(|&at| surprisals[at] = loss));
            if !go_on(&losses) {
                break;
            }
        }
        // Otherwise the held-out words would decide when rows catch up, and so how training rounds.
        let words = self.embedding.weights.values.len() / self.embedding.weights.width;
        (0..words as u32).for_each(|word| self.embedding.catch_up(word));
        surprisals
    }

    /// The surprisal of the target after each word, and if asked the gradients of their mean.
    pub fn pass(
        &mut self,
        words: &[u32],
        targets: &[Option<u32>],
        with_gradients: bool,
    ) -> Vec<f32> {
        let Self {
            embedding,
            cell,
            output,
            strands,
            states: [states, to_states],
            ..
        } = self;
        words.iter().for_each(|&word| embedding.catch_up(word));
        let (rows, values) = (words.len() / STRANDS, states.len() / STRANDS);
        (
            strands.par_iter_mut(),
            words.par_chunks(rows),
            states.par_chunks_mut(values),
        )
            .into_par_iter()
            .for_each(|(strand, words, states)| strand.forward(cell, embedding, words, states));
        let losses = output.losses(states, targets, with_gradients.then_some(to_states));
        if !with_gradients {
            return losses;
        }
        (
            strands.par_iter_mut(),
            words.par_chunks(rows),
            to_states.par_chunks_mut(values),
        )
            .into_par_iter()
            .for_each(|(strand, words, to_states)| strand.backward(cell, words, to_states));
        let share = (cell.values.len() / cell.width).div_ceil(STRANDS);
        cell.gradient
            .par_chunks_mut(share * cell.width)
            .enumerate()
            .for_each(|(number, gradient)| {
                strands
                    .iter()
                    .for_each(|strand| strand.add_gradient(number * share, gradient));
            });
        let dimensions = embedding.weights.width;
        for (&word, gradient) in words.iter().zip(
            strands
                .iter()
                .flat_map(|strand| strand.to_words.chunks(dimensions)),
        ) {
            let span = embedding.span(word);
            embedding.weights.gradient[span]
                .iter_mut()
                .zip(gradient)
                .for_each(|(sum, value)| *sum += value);
        }
        losses
    }

    fn step(&mut self, words: &[u32], rate: f32) {
        let dense: Vec<&mut Weights> = self.output.weights().chain([&mut self.cell]).collect();
        rayon::join(
            || self.embedding.step(words, rate),
            || dense.into_par_iter().for_each(|weights| weights.step(rate)),
        );
    }
}
