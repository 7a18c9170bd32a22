//! Word vectors.

use std::fmt::Write;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// Values are written to four decimals: set by judgement, between a file's size and precision.
const ROUNDING: f32 = 1e4;

/// A vector for each of some words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vectors {
    pub dimensions: usize,
    pub words: Vec<String>,
    /// The words' vectors, one after another.
    pub values: Vec<f32>,
}

impl Vectors {
    pub fn new(dimensions: usize) -> Self {
        Self {
            dimensions,
            words: Vec::new(),
            values: Vec::new(),
        }
    }

    pub fn push(&mut self, word: &str, vector: &[f32]) {
        self.words.push(word.to_owned());
        self.values.extend_from_slice(vector);
    }

    fn iter(&self) -> impl Iterator<Item = (&str, &[f32])> {
        let words = self.words.iter().map(String::as_str);
        words.zip(self.values.chunks(self.dimensions))
    }

    pub fn by_word(&self) -> HashMap<&str, &[f32]> {
        self.iter().collect()
    }

    /// The `.vec` file: a line with the numbers of words and dimensions, then a line for each word.
    /// Language models start from these rounded values.
    pub fn render(&self) -> String {
        let mut text = format!("{} {}\n", self.words.len(), self.dimensions);
        for (word, vector) in self.iter() {
            text += word;
            for value in vector {
                let rounded = (value * ROUNDING).round() / ROUNDING;
                write!(text, " {rounded}").expect("a string takes any text");
            }
            text.push('\n');
        }
        text
    }
}
