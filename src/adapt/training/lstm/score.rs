//! What is recorded of a language model.

use serde::{Deserialize, Serialize};

use crate::adapt::training::vocabulary::{self, END, UNKNOWN};

/// How well a model predicts one group's test text, at the epoch that was best for validation.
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
    /// Every epoch until training stopped for this group.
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

/// From surprisals in nats.
pub(super) fn perplexity(surprisals: &[f32]) -> f64 {
    let sum: f64 = surprisals.iter().copied().map(f64::from).sum();
    (sum / surprisals.len() as f64).exp()
}

impl Score {
    /// Records the perplexities of a test text, under a model that is `lacking` so many words.
    pub(super) fn measure(&mut self, tokens: &[u32], surprisals: &[f32], lacking: usize) {
        let count = |wanted| tokens.iter().filter(|&&token| token == wanted).count() as f64;
        let unknown = count(UNKNOWN);
        let sentences = count(END);
        self.token = perplexity(surprisals);
        self.unknown_rate = unknown / (tokens.len() as f64 - sentences);
        self.adjusted = self.token * (lacking.max(1) as f64).powf(unknown / tokens.len() as f64);
        let mut sum = 0.0;
        let mut start = 0;
        for sentence in vocabulary::sentences(tokens) {
            sum += perplexity(&surprisals[start..][..sentence.len()]);
            start += sentence.len();
        }
        self.sentence = sum / sentences;
    }
}
