//! A word language model: one LSTM layer, trained with Adam until validation text stops gaining.

mod adam;
mod cell;
mod network;
mod softmax;
#[cfg(test)]
mod tests;

use std::time::Instant;

use foldhash::HashMap;
pub(super) use network::Shape;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use self::network::Network;
use super::vocabulary::{self, END, UNKNOWN, Vocabulary};
use super::{Settings, Vectors};
use crate::Result;
use crate::error::refuse;

/// How well a model predicts one part's test text, at the epoch that was best for its validation text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Score {
    /// The perplexity over all words and ends of sentences. All unknown words are one word.
    pub token: f64,
    /// The mean of the sentences' own perplexities.
    pub sentence: f64,
    /// The token perplexity when unknown words share their probability among all the corpus's
    /// words that the model lacks. Unlike the others, it compares across vocabularies.
    pub adjusted: f64,
    /// The share of test words that the model does not know.
    pub unknown_rate: f64,
    /// The model's words, with the end of a sentence and the unknown word.
    pub vocabulary: usize,
    /// The LSTM's units.
    pub hidden: usize,
    /// The words and ends of sentences that it was trained on.
    pub train_tokens: usize,
    /// The best epoch, counted from one.
    pub best_epoch: usize,
    /// Every epoch until training stopped for this part.
    pub epochs: Vec<Epoch>,
}

/// One pass over the training text.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Epoch {
    /// The validation text's token perplexity after it.
    pub valid: f64,
    /// The time since training began.
    pub seconds: f64,
}

/// Texts of one sentence to a line.
pub(super) struct Data<'a> {
    pub train: Vec<&'a str>,
    /// The validation and the test text of each part that the model is for.
    pub held_out: Vec<[&'a str; 2]>,
    /// The number of different words in the whole corpus.
    pub types: usize,
}

fn perplexity(surprisals: &[f32]) -> f64 {
    (surprisals.iter().copied().map(f64::from).sum::<f64>() / surprisals.len() as f64).exp()
}

/// Trains one model, which stops for each part of `held_out` where it would have for that part alone.
pub(super) fn train(
    data: &Data,
    vocabulary: &Vocabulary,
    vectors: Option<&Vectors>,
    settings: &Settings,
    seed: u64,
    tick: &dyn Fn(u64),
) -> Result<Vec<Score>> {
    let (began, mut random) = (Instant::now(), ChaCha8Rng::seed_from_u64(seed));
    let (tokens, shape) = (
        vocabulary.encode(&data.train),
        Shape::new(vocabulary.words.len(), settings),
    );
    let mut network = Network::new(
        &vocabulary.counts,
        shape,
        network::streams_for(tokens.len()),
        &mut random,
    );
    let given: HashMap<&str, &[f32]> = vectors.iter().flat_map(|vectors| vectors.iter()).collect();
    for (row, word) in network
        .embedding
        .weights
        .values
        .chunks_mut(shape.dimensions)
        .zip(&vocabulary.words)
    {
        given
            .get(word)
            .into_iter()
            .for_each(|vector| row.copy_from_slice(vector));
    }
    let held_out: Vec<[Vec<u32>; 2]> = data
        .held_out
        .iter()
        .map(|texts| texts.map(|text| vocabulary.encode(&[text])))
        .collect();
    let blank = Score {
        vocabulary: shape.words,
        hidden: shape.units,
        train_tokens: tokens.len(),
        ..Score::default()
    };
    let mut scores = vec![blank; held_out.len()];
    let goes_on = |score: &Score| {
        score.epochs.len() < (score.best_epoch + settings.patience).min(settings.most_epochs)
    };
    // Training begins at the words' frequencies, so it has gone astray if it does far worse than blind guessing.
    let astray = (shape.words as f32).ln() + 2.0;
    while scores.iter().any(goes_on) {
        let mut sound = true;
        network.read(
            &vocabulary::shuffled(&tokens, &mut random),
            Some(settings.learning_rate),
            |losses| {
                tick(losses.len() as u64);
                sound = losses.iter().sum::<f32>() < astray * losses.len() as f32;
                sound
            },
        );
        for (score, [valid, test]) in scores
            .iter_mut()
            .zip(&held_out)
            .filter(|(score, _)| goes_on(score))
        {
            let valid = perplexity(&network.read(valid, None, |_| true));
            if !(sound && valid.is_finite()) {
                refuse!(
                    Setting,
                    "the loss diverged in epoch {}; give a --learning-rate below {}",
                    score.epochs.len() + 1,
                    settings.learning_rate
                );
            }
            let is_best = score.epochs.iter().all(|epoch| valid < epoch.valid);
            score.epochs.push(Epoch {
                valid,
                seconds: began.elapsed().as_secs_f64(),
            });
            if is_best {
                // Scoring now saves keeping a copy of the weights.
                score.best_epoch = score.epochs.len();
                score.measure(
                    test,
                    &network.read(test, None, |_| true),
                    data.types - vocabulary.real_words().len(),
                );
            }
        }
    }
    Ok(scores)
}

impl Score {
    fn measure(&mut self, tokens: &[u32], surprisals: &[f32], lacking: usize) {
        let count = |wanted| tokens.iter().filter(|&&token| token == wanted).count() as f64;
        self.token = perplexity(surprisals);
        self.unknown_rate = count(UNKNOWN) / (tokens.len() as f64 - count(END));
        self.adjusted =
            self.token * (lacking.max(1) as f64).powf(count(UNKNOWN) / tokens.len() as f64);
        let mut rest = surprisals;
        let own =
            vocabulary::sentences(tokens).filter_map(|sentence| rest.split_off(..sentence.len()));
        self.sentence = own.map(perplexity).sum::<f64>() / count(END);
    }
}
