//! A word language model: one LSTM layer, trained with Adam until validation text stops gaining.

mod adam;
mod batch;
mod cell;
mod network;
mod score;
mod softmax;
#[cfg(test)]
mod tests;

use std::time::Instant;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use self::batch::BATCH_TOKENS;
use self::network::Network;
pub use self::network::Shape;
pub use self::score::Score;
use self::score::{Epoch, perplexity};
use super::vocabulary::{self, Vocabulary};
use super::{Stop, Tick, Vectors};
use crate::adapt::Settings;
use crate::model::corpus::ByPart;

/// Training begins at the words' frequencies, so it has diverged if a batch does this many nats
/// worse than blind guessing. Set by judgement, to leave room for a batch of rare words.
const DIVERGENCE_MARGIN: f32 = 2.0;

pub(super) struct Data<'a> {
    /// The training texts, a sentence to a line.
    pub texts: &'a [&'a str],
    pub vocabulary: &'a Vocabulary<'a>,
    /// The groups that the model is validated and tested on.
    pub tested: Vec<&'a ByPart<String>>,
    /// The number of different words in the whole corpus.
    pub types: usize,
}

/// One group's held-out tokens, and how the model has done on them so far.
struct HeldOut {
    valid: Vec<u32>,
    test: Vec<u32>,
    score: Score,
}

impl HeldOut {
    fn needs_more_epochs(&self, settings: &Settings) -> bool {
        let last = (self.score.best_epoch + settings.patience).min(settings.max_epochs);
        self.score.epochs.len() < last
    }
}

/// Trains one model, which stops for each tested group where it would have for that group alone.
pub(super) fn train(
    data: &Data,
    start: Option<&Vectors>,
    settings: &Settings,
    seed: u64,
    tick: Tick,
) -> Result<Vec<Score>, Stop> {
    let began = Instant::now();
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let vocabulary = data.vocabulary;
    let tokens = vocabulary.encode(data.texts);
    let shape = Shape::new(vocabulary.words.len(), settings);
    let streams = batch::streams_for(tokens.len());
    let mut network = Network::new(&vocabulary.counts, shape, streams, &mut random);
    if let Some(start) = start {
        network.start_from(&vocabulary.words, start);
    }
    let mut groups = Vec::new();
    for parts in &data.tested {
        groups.push(HeldOut {
            valid: vocabulary.encode(&[&parts.valid]),
            test: vocabulary.encode(&[&parts.test]),
            score: Score {
                vocabulary: shape.words,
                hidden: shape.units,
                train_tokens: tokens.len(),
                ..Score::default()
            },
        });
    }
    let lacking = data.types - vocabulary.real_words().len();
    let max_loss = (shape.words as f32).ln() + DIVERGENCE_MARGIN;

    let mut epoch = 0;
    while groups.iter().any(|group| group.needs_more_epochs(settings)) {
        epoch += 1;
        let shuffled = vocabulary::shuffled(&tokens, &mut random);
        network.learn(&shuffled, settings.learning_rate, |losses| {
            tick(losses.len() as u64)?;
            let loss = losses.iter().sum::<f32>();
            if loss.is_nan() || loss >= max_loss * losses.len() as f32 {
                return Err(Stop::LossDiverged { epoch });
            }
            Ok(())
        })?;
        for group in &mut groups {
            if !group.needs_more_epochs(settings) {
                continue;
            }
            let valid = perplexity(&network.surprisals(&group.valid, tick)?);
            if !valid.is_finite() {
                return Err(Stop::LossDiverged { epoch });
            }
            let score = &mut group.score;
            let is_best = score.epochs.iter().all(|earlier| valid < earlier.valid);
            let seconds = began.elapsed().as_secs_f64();
            score.epochs.push(Epoch { valid, seconds });
            if is_best {
                // Scoring now saves keeping a copy of the weights.
                let surprisals = network.surprisals(&group.test, tick)?;
                score.best_epoch = epoch;
                score.measure(&group.test, &surprisals, lacking);
            }
        }
    }
    Ok(groups.into_iter().map(|group| group.score).collect())
}
