//! Texts as sequences of word numbers, so that each distinct word is examined once.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::Progress;
use crate::model::text::words::{lower_case, word_ranges};

/// What stands before a word, weakest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Pause {
    None,
    Line,
    Clause,
    Sentence,
    Paragraph,
}

pub(super) struct Vocabulary {
    /// The distinct words, in lower case.
    pub words: Vec<String>,
    pub numbers: HashMap<String, u32>,
    pub texts: Vec<Tokens>,
}

#[derive(Default)]
pub(super) struct Tokens {
    /// The number in the vocabulary of each of this text's own words.
    pub types: Vec<u32>,
    /// Indices into `types`.
    pub tokens: Vec<u32>,
    pub pauses: Vec<Pause>,
}

fn pause(gap: &str) -> Pause {
    if gap == " " {
        return Pause::None;
    }
    let lines = gap.bytes().filter(|&byte| byte == b'\n').count();
    let ends_sentence = gap.contains(['.', '!', '?', ':', '«', '»', '"', '“', '”', '…']);
    match lines {
        2.. => Pause::Paragraph,
        1 if ends_sentence => Pause::Paragraph,
        _ if ends_sentence => Pause::Sentence,
        _ if gap.contains([',', ';', '(', ')', '[', ']', '—']) => Pause::Clause,
        1 => Pause::Line,
        _ => Pause::None,
    }
}

/// A text's tokens, and its words one after another with a space after each.
fn read(text: &str) -> (Tokens, String) {
    let mut as_written: HashMap<&str, u32> =
        HashMap::with_capacity_and_hasher((text.len() / 24).min(1 << 16), Default::default());
    let (mut read, mut words, mut lower, mut end) =
        (Tokens::default(), String::new(), String::new(), 0);
    for range in word_ranges(text) {
        read.pauses.push(pause(&text[end..range.start]));
        end = range.end;
        let next = as_written.len() as u32;
        read.tokens
            .push(*as_written.entry(&text[range]).or_insert_with_key(|word| {
                lower_case(word, &mut lower);
                words.extend([&lower, " "]);
                next
            }));
    }
    (read, words)
}

impl Vocabulary {
    pub fn of(texts: Vec<&str>, progress: &dyn Progress) -> Self {
        let read: Vec<(Tokens, String)> = texts
            .into_par_iter()
            .map(read)
            .inspect(|_| progress.advance(1))
            .collect();
        let mut vocabulary = Self {
            words: Vec::new(),
            numbers: HashMap::default(),
            texts: Vec::new(),
        };
        for (mut text, words) in read {
            text.types = words
                .split_terminator(' ')
                .map(|word| vocabulary.number(word))
                .collect();
            vocabulary.texts.push(text);
        }
        // `Rei` and `rei` were told apart so far; now they become one of the text's words.
        vocabulary.texts.par_iter_mut().for_each(|text| {
            let mut own: HashMap<u32, u32> =
                HashMap::with_capacity_and_hasher(text.types.len(), Default::default());
            let written = std::mem::take(&mut text.types).into_iter().map(|number| {
                *own.entry(number).or_insert_with(|| {
                    text.types.push(number);
                    text.types.len() as u32 - 1
                })
            });
            let merged: Vec<u32> = written.collect();
            text.tokens
                .iter_mut()
                .for_each(|token| *token = merged[*token as usize]);
        });
        vocabulary
    }

    fn number(&mut self, word: &str) -> u32 {
        self.numbers.get(word).copied().unwrap_or_else(|| {
            self.numbers.insert(word.into(), self.words.len() as u32);
            self.words.push(word.into());
            self.words.len() as u32 - 1
        })
    }
}

impl Tokens {
    /// How often each of the text's words occurs outside these ranges of tokens.
    pub fn counts(&self, outside: impl Iterator<Item = Range<usize>>) -> Vec<u32> {
        let mut counts = vec![0; self.types.len()];
        self.tokens
            .iter()
            .for_each(|&token| counts[token as usize] += 1);
        outside
            .flat_map(|range| &self.tokens[range])
            .for_each(|&token| counts[token as usize] -= 1);
        counts
    }
}
