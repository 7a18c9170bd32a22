//! The settings of the embeddings and the language model.

use serde::{Deserialize, Serialize};

use super::Task;
use crate::Result;
use crate::error::refuse;

/// A set of settings to start from.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Preset {
    /// A sample of each part and a small model, for minutes on a laptop
    #[default]
    Quick,
    /// All the text, with the settings of Dereza, Fransen and McCrae
    Paper,
}

/// How the language model turns its state into probabilities. Both sum to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Softmax {
    /// Common words directly, and the others through clusters
    #[default]
    Factored,
    /// Every word directly, as in the paper; many times slower
    Full,
}

/// How embeddings are trained. The defaults are the paper's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Skipgram {
    /// The width of a word's vector
    #[arg(long, value_name = "N", default_value_t = Self::default().dimensions)]
    pub dimensions: usize,
    /// How far a word's context reaches on either side
    #[arg(long, value_name = "N", default_value_t = Self::default().window)]
    pub window: usize,
    /// Rarer words than this are unknown
    #[arg(long, value_name = "N", default_value_t = Self::default().min_count)]
    pub min_count: u64,
    /// Passes of the embeddings over the text [default: 5; under half a million words, up to 25]
    #[arg(id = "embedding_epochs", long = "embedding-epochs", value_name = "N")]
    pub epochs: Option<u64>,
}

impl Default for Skipgram {
    fn default() -> Self {
        Self {
            dimensions: 100,
            window: 10,
            min_count: 2,
            epochs: None,
        }
    }
}

fn within(name: &str, value: u64, least: u64, most: u64) -> Result<()> {
    if !(least..=most).contains(&value) {
        refuse!(
            Setting,
            "{name} must be from {least} to {most}, not {value}"
        );
    }
    Ok(())
}

impl Skipgram {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<()> {
        within("the dimensions", self.dimensions as u64, 2, 2000)?;
        within("the window", self.window as u64, 1, 100)?;
        within("the minimum count", self.min_count, 1, 1_000_000)?;
        within("the embeddings' epochs", self.epochs.unwrap_or(0), 0, 1000)
    }

    /// In fastText's five epochs, the vectors of a short text hardly leave their start.
    pub(super) fn epochs_for(&self, tokens: u64) -> u64 {
        self.epochs
            .unwrap_or((2_500_000 / tokens.max(1)).clamp(5, 25))
    }
}

/// What is trained, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The tasks to run. Those of Experiment I bring the baseline with them.
    pub tasks: Vec<Task>,
    /// Every job is run once with each of these.
    pub seeds: Vec<u64>,
    /// A longer training set is sampled down to this; validation and test sets to a fifth of it.
    pub most_words: Option<u64>,
    /// The embeddings. Their width and minimum count are the language model's too.
    pub skipgram: Skipgram,
    /// The LSTM's units, if they are not to be a hundredth of its vocabulary.
    pub hidden: Option<usize>,
    /// The output layer.
    pub softmax: Softmax,
    /// Adam's learning rate.
    pub learning_rate: f32,
    /// Training stops after this many epochs without a better validation perplexity.
    pub patience: usize,
    /// It stops after this many at the latest.
    pub most_epochs: usize,
}

impl Settings {
    /// Both experiments, once, with a preset's settings.
    pub fn new(preset: Preset) -> Self {
        let paper = Self {
            tasks: Task::ALL.to_vec(),
            seeds: vec![1],
            most_words: None,
            skipgram: Skipgram::default(),
            hidden: None,
            softmax: Softmax::default(),
            learning_rate: 0.001,
            patience: 2,
            most_epochs: 100,
        };
        match preset {
            Preset::Paper => paper,
            Preset::Quick => Self {
                most_words: Some(100_000),
                hidden: Some(64),
                learning_rate: 0.004,
                ..paper
            },
        }
    }

    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<()> {
        self.skipgram.check()?;
        within("the number of tasks", self.tasks.len() as u64, 1, 100)?;
        within("the number of seeds", self.seeds.len() as u64, 1, 100)?;
        within(
            "the hidden units",
            self.hidden.unwrap_or(1) as u64,
            1,
            100_000,
        )?;
        within("the patience", self.patience as u64, 1, 1000)?;
        within("the most epochs", self.most_epochs as u64, 1, 10_000)?;
        if !(self.learning_rate > 0.0 && self.learning_rate.is_finite()) {
            refuse!(
                Setting,
                "the learning rate must be above zero, such as 0.001"
            );
        }
        Ok(())
    }

    /// The paper's rule would leave a tiny vocabulary with hardly any units.
    pub(super) fn hidden_for(&self, vocabulary: usize) -> usize {
        self.hidden.unwrap_or((vocabulary / 100).max(16))
    }
}
