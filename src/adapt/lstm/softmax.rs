//! The output layer, as an adaptive softmax (Grave and others 2017).
//!
//! The head chooses among the commonest words and the clusters. A cluster chooses among its own words, from a
//! narrower view of the state. A rare word's probability is the product of the two, so all sum to one.
//! The full softmax is a head that has every word.

use std::ops::Range;

use multiversion::multiversion;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::Weights;
use crate::adapt::Softmax;
use crate::adapt::arithmetic::{View, exp, reduce};

const HEAD: usize = 500;
const LARGEST_CLUSTER: usize = 4096;

/// Rows are scored this many at a time, so that their scores stay in the cache.
const BLOCK: usize = 256;

/// The words of the head, then of each cluster with the width of its view.
/// Words get rarer as clusters double in size, so each cluster is about as often wanted.
pub(super) fn layout(
    words: usize,
    units: usize,
    softmax: Softmax,
) -> (usize, Vec<(Range<usize>, usize)>) {
    let head = if softmax == Softmax::Full {
        words
    } else {
        words.min(HEAD)
    };
    let (mut clusters, mut start) = (Vec::new(), head);
    while start < words {
        let end = words.min(start + start.min(LARGEST_CLUSTER));
        let narrowing = if start < 4 * HEAD { 4 } else { 8 };
        // With the bias, a whole number of the processor's lanes.
        clusters.push((start..end, (units / narrowing).max(32) / 16 * 16 - 1));
        start = end;
    }
    (head, clusters)
}

/// One choice: the head or a cluster. The last row of its weights is the bias.
struct Choice {
    projection: Option<Weights>,
    weights: Weights,
    /// The rows of the batch that come here, each with its right answer.
    asked: Vec<(usize, usize)>,
    losses: Vec<f32>,
    /// The states of those rows; afterwards, their gradients.
    states: Vec<f32>,
    scores: Vec<f32>,
}

pub(super) struct Output {
    /// The head, then the clusters.
    choices: Vec<Choice>,
    /// Each cluster's first word.
    starts: Vec<usize>,
    /// Of a state, which ends in a one for the bias.
    width: usize,
}

impl Output {
    /// The biases begin as the words' frequencies, which would otherwise take the first epoch to learn.
    pub fn new(counts: &[u64], units: usize, softmax: Softmax, random: &mut ChaCha8Rng) -> Self {
        let (head, clusters) = layout(counts.len(), units, softmax);
        let mut choice = |counts: &[u64], view: Option<usize>| {
            let reach = |width: usize| 1.0 / (width as f32).sqrt();
            let projection = view.map(|view| Weights::new(units + 1, view, reach(units), random));
            let width = view.unwrap_or(units);
            let mut weights = Weights::new(width + 1, counts.len(), reach(width), random);
            let biases = weights.values[width * counts.len()..].iter_mut();
            biases
                .zip(counts)
                .for_each(|(bias, &count)| *bias = (count.max(1) as f32).ln());
            Choice {
                projection,
                weights,
                asked: Vec::new(),
                losses: Vec::new(),
                states: Vec::new(),
                scores: Vec::new(),
            }
        };
        let totals = clusters
            .iter()
            .map(|(words, _)| counts[words.clone()].iter().sum());
        let mut choices = vec![choice(
            &counts[..head]
                .iter()
                .copied()
                .chain(totals)
                .collect::<Vec<_>>(),
            None,
        )];
        choices.extend(
            clusters
                .iter()
                .map(|(words, view)| choice(&counts[words.clone()], Some(*view))),
        );
        Self {
            choices,
            starts: clusters.iter().map(|(words, _)| words.start).collect(),
            width: units + 1,
        }
    }

    pub fn weights(&mut self) -> impl Iterator<Item = &mut Weights> {
        self.choices
            .iter_mut()
            .flat_map(|choice| choice.projection.iter_mut().chain([&mut choice.weights]))
    }

    /// The surprisal of each row's target, in nats. With `to_states`, also the gradients of the mean over rows.
    pub fn losses(
        &mut self,
        states: &[f32],
        targets: &[Option<u32>],
        to_states: Option<&mut [f32]>,
    ) -> Vec<f32> {
        self.choices
            .iter_mut()
            .for_each(|choice| choice.asked.clear());
        for (row, word) in targets
            .iter()
            .enumerate()
            .filter_map(|(row, word)| Some((row, (*word)? as usize)))
        {
            match self
                .starts
                .partition_point(|&start| start <= word)
                .checked_sub(1)
            {
                None => self.choices[0].asked.push((row, word)),
                Some(cluster) => {
                    self.choices[0].asked.push((row, self.starts[0] + cluster));
                    self.choices[cluster + 1]
                        .asked
                        .push((row, word - self.starts[cluster]));
                }
            }
        }
        let (width, scale) = (
            self.width,
            to_states.is_some().then(|| 1.0 / targets.len() as f32),
        );
        self.choices
            .par_iter_mut()
            .with_max_len(1)
            .for_each(|choice| choice.score(states, width, scale));
        let mut losses = vec![0.0; targets.len()];
        for choice in &self.choices {
            choice
                .asked
                .iter()
                .zip(&choice.losses)
                .for_each(|(&(row, _), loss)| losses[row] += loss);
        }
        if let Some(to_states) = to_states {
            to_states.fill(0.0);
            for choice in &self.choices {
                for (&(row, _), gradient) in choice.asked.iter().zip(choice.states.chunks(width)) {
                    to_states[row * width..]
                        .iter_mut()
                        .zip(gradient)
                        .for_each(|(sum, value)| *sum += value);
                }
            }
        }
        losses
    }
}

impl Choice {
    fn score(&mut self, all_states: &[f32], width: usize, scale: Option<f32>) {
        let Self {
            projection,
            weights,
            asked,
            losses,
            states,
            scores,
        } = self;
        losses.clear();
        states.clear();
        asked
            .iter()
            .for_each(|&(row, _)| states.extend_from_slice(&all_states[row * width..][..width]));
        let (answers, depth) = (weights.width, weights.values.len() / weights.width);
        for (asked, states) in asked.chunks(BLOCK).zip(states.chunks_mut(BLOCK * width)) {
            let mut narrow = Vec::new();
            if let Some(projection) = projection {
                narrow.resize(asked.len() * depth, 1.0);
                View::new(states, width).times(projection.view(), &mut narrow);
            }
            let seen = if projection.is_some() {
                &mut narrow[..]
            } else {
                &mut *states
            };
            scores.resize(scores.len().max(asked.len() * answers), 0.0);
            let scores = &mut scores[..asked.len() * answers];
            View::new(seen, depth).times(weights.view(), scores);
            let rows = scores.chunks_mut(answers).zip(asked);
            losses.extend(rows.map(|(scores, &(_, answer))| cross_entropy(scores, answer, scale)));
            if scale.is_none() {
                continue;
            }
            let to_scores = View::new(scores, answers);
            View::new(seen, depth)
                .transposed()
                .add_times(to_scores, &mut weights.gradient);
            to_scores.times(weights.view().transposed(), seen);
            if let Some(projection) = projection {
                let to_narrow = View::new(&narrow, depth).columns(0..depth - 1);
                View::new(states, width)
                    .transposed()
                    .add_times(to_narrow, &mut projection.gradient);
                to_narrow.times(projection.view().transposed(), states);
            }
        }
    }
}

/// The surprisal of `answer`. With a `scale`, the scores become that multiple of its gradient.
#[multiversion(targets = "simd")]
fn cross_entropy(scores: &mut [f32], answer: usize, scale: Option<f32>) -> f32 {
    let highest = reduce(scores, f32::MIN, |a, b| if b > a { b } else { a });
    let own = scores[answer] - highest;
    scores
        .iter_mut()
        .for_each(|score| *score = exp(*score - highest));
    let sum = reduce(scores, 0.0, |a, b| a + b);
    if let Some(scale) = scale {
        let factor = scale / sum;
        scores.iter_mut().for_each(|score| *score *= factor);
        scores[answer] -= scale;
    }
    sum.ln() - own
}
