//! Texts as sequences of word numbers, so that each distinct word is examined once.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use crate::model::text::words::{lower_case, word_ranges};
use crate::{Progress, Result};

/// Room is reserved for a distinct word in every so many bytes of a text, up to a limit. Both are
/// rough guesses, which affect only the speed.
const BYTES_PER_TYPE: usize = 24;
const MAX_TYPES_RESERVED: usize = 1 << 16;

/// What stands before a word, weakest first.
#[derive(Clone, Copy)]
pub(super) enum Pause {
    None,
    Line,
    Clause,
    Sentence,
    Paragraph,
}

impl Pause {
    pub const KINDS: usize = 5;

    /// The pause that the characters between two words make.
    fn of(gap: &str) -> Self {
        if gap == " " {
            return Self::None;
        }
        let lines = gap.bytes().filter(|&byte| byte == b'\n').count();
        let ends_sentence = gap.contains(['.', '!', '?', ':', '«', '»', '"', '“', '”', '…']);
        match lines {
            2.. => Self::Paragraph,
            1 if ends_sentence => Self::Paragraph,
            _ if ends_sentence => Self::Sentence,
            _ if gap.contains([',', ';', '(', ')', '[', ']', '—']) => Self::Clause,
            1 => Self::Line,
            _ => Self::None,
        }
    }
}

#[derive(Default)]
pub(super) struct Vocabulary {
    /// The distinct words, in lower case.
    pub words: Vec<String>,
    /// Each word's place in `words`.
    pub numbers: HashMap<String, u32>,
    pub texts: Vec<Tokens>,
}

impl Vocabulary {
    pub fn of(texts: &[&str], progress: &dyn Progress) -> Result<Self> {
        let tokenised: Vec<Tokenised> = texts
            .par_iter()
            .map(|text| {
                progress.go_on()?;
                let tokenised = Tokenised::of(text);
                progress.advance(1);
                Ok(tokenised)
            })
            .collect::<Result<_>>()?;

        let mut vocabulary = Self::default();
        for Tokenised { mut text, types } in tokenised {
            progress.go_on()?;
            let types = types.split_terminator(' ');
            text.types = types.map(|word| vocabulary.number(word)).collect();
            vocabulary.texts.push(text);
        }
        vocabulary
            .texts
            .par_iter_mut()
            .for_each(Tokens::merge_cases);
        Ok(vocabulary)
    }

    fn number(&mut self, word: &str) -> u32 {
        if let Some(&number) = self.numbers.get(word) {
            return number;
        }
        let number = self.words.len() as u32;
        self.numbers.insert(word.to_owned(), number);
        self.words.push(word.to_owned());
        number
    }
}

/// One text.
#[derive(Default)]
pub(super) struct Tokens {
    /// The number in the vocabulary of each of the text's distinct words.
    pub types: Vec<u32>,
    /// The running words, as indices into `types`.
    pub tokens: Vec<u32>,
    /// What stands before each token.
    pub pauses: Vec<Pause>,
}

impl Tokens {
    /// How often each of the text's types occurs outside these ranges of tokens.
    pub fn counts_outside<'a>(&self, ranges: impl Iterator<Item = &'a Range<usize>>) -> Vec<u32> {
        let mut counts = vec![0; self.types.len()];
        for &token in &self.tokens {
            counts[token as usize] += 1;
        }
        for range in ranges {
            for &token in &self.tokens[range.clone()] {
                counts[token as usize] -= 1;
            }
        }
        counts
    }

    /// Makes one type of `Rei` and `rei`, which have the same number in the vocabulary.
    fn merge_cases(&mut self) {
        let as_written = std::mem::take(&mut self.types);
        let mut type_of: HashMap<u32, u32> = HashMap::with_capacity(as_written.len());
        let mut merged = Vec::with_capacity(as_written.len());
        for number in as_written {
            let next = self.types.len() as u32;
            let own = *type_of.entry(number).or_insert(next);
            if own == next {
                self.types.push(number);
            }
            merged.push(own);
        }
        for token in &mut self.tokens {
            *token = merged[*token as usize];
        }
    }
}

/// A text whose types, told apart as they are written, are not yet in the vocabulary.
struct Tokenised {
    text: Tokens,
    /// The types in lower case, with a space after each. One string is cheaper than thousands.
    types: String,
}

impl Tokenised {
    fn of(body: &str) -> Self {
        let expected = (body.len() / BYTES_PER_TYPE).min(MAX_TYPES_RESERVED);
        let mut as_written: HashMap<&str, u32> = HashMap::with_capacity(expected);
        let mut text = Tokens::default();
        let mut types = String::new();
        let mut lower = String::new();
        let mut previous_end = 0;
        for range in word_ranges(body) {
            text.pauses
                .push(Pause::of(&body[previous_end..range.start]));
            previous_end = range.end;

            let word = &body[range];
            let next = as_written.len() as u32;
            let token = *as_written.entry(word).or_insert(next);
            if token == next {
                lower_case(word, &mut lower);
                types.push_str(&lower);
                types.push(' ');
            }
            text.tokens.push(token);
        }
        Self { text, types }
    }
}
