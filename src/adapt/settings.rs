//! The settings of the embeddings and the language model.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::Task;
use crate::Result;
use crate::error::refuse;

/// A set of settings to start from.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::Display,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Preset {
    /// A sample of each part and a small model, for minutes on a laptop
    #[default]
    Quick,
    /// All the text, with the settings of Dereza, Fransen and McCrae
    Paper,
}

/// How the language model turns its state into probabilities. Both sum to one.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Softmax {
    /// Common words directly, and the others through clusters
    #[default]
    Factored,
    /// Every word directly, as in the paper; many times slower
    Full,
}

/// How embeddings are trained. The defaults are the paper's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skipgram {
    /// The width of a word's vector.
    pub dimensions: usize,
    /// How far a word's context reaches on either side.
    pub window: usize,
    /// Rarer words than this are unknown.
    pub min_count: u64,
    /// Passes over the text. If not given: 5, and up to 25 under half a million words.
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

impl Skipgram {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<()> {
        check_range("the dimensions", self.dimensions, 2..=2000)?;
        check_range("the window", self.window, 1..=100)?;
        check_range("the minimum count", self.min_count, 1..=1_000_000)?;
        if let Some(epochs) = self.epochs {
            check_range("the embeddings' epochs", epochs, 0..=1000)?;
        }
        Ok(())
    }
}

/// What is trained, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The tasks to run. Those of Experiment I bring the baseline with them.
    pub tasks: Vec<Task>,
    /// Every job is run once with each of these.
    pub seeds: Vec<u64>,
    /// A longer training set is sampled down to this; validation and test sets to a fifth of it.
    pub max_words: Option<u64>,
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
    pub max_epochs: usize,
    /// Whether held-out text that stands in training text is only noted, and no error.
    pub allow_overlap: bool,
}

impl Settings {
    /// Both experiments, once, with a preset's settings.
    pub fn new(preset: Preset) -> Self {
        let paper = Self {
            tasks: Task::VARIANTS.to_vec(),
            seeds: vec![1],
            max_words: None,
            skipgram: Skipgram::default(),
            hidden: None,
            softmax: Softmax::default(),
            learning_rate: 0.001,
            patience: 2,
            max_epochs: 100,
            allow_overlap: false,
        };
        match preset {
            Preset::Paper => paper,
            // Set by judgement, so that both experiments on six periods take minutes on two cores.
            Preset::Quick => Self {
                max_words: Some(100_000),
                hidden: Some(64),
                learning_rate: 0.004,
                ..paper
            },
        }
    }

    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<()> {
        self.skipgram.check()?;
        check_range("the number of tasks", self.tasks.len(), 1..=100)?;
        check_range("the number of seeds", self.seeds.len(), 1..=100)?;
        if let Some(hidden) = self.hidden {
            check_range("the hidden units", hidden, 1..=100_000)?;
        }
        check_range("the patience", self.patience, 1..=1000)?;
        check_range("the most epochs", self.max_epochs, 1..=10_000)?;
        if !(self.learning_rate > 0.0 && self.learning_rate.is_finite()) {
            refuse!(
                Setting,
                "the learning rate must be above zero, such as 0.001"
            );
        }
        Ok(())
    }
}

/// The upper ends lie far beyond any use. They catch slips, and keep sizes from overflowing.
fn check_range<T>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()>
where
    T: PartialOrd + Display,
{
    if !range.contains(&value) {
        let (min, max) = range.into_inner();
        refuse!(Setting, "{name} must be from {min} to {max}, not {value}");
    }
    Ok(())
}
