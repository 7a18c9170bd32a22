//! Rule sets applied one after another, on all cores.

use std::borrow::Cow;

use rayon::prelude::*;

use super::program::Program;
use super::word::{Cause, growth_limit};
use super::{Rules, Uncovered};
use crate::model::metadata::language;
use crate::model::text::{is_letter, pieces};
use crate::{Progress, Result};

/// A thread's share of text at a time. Set by judgement: small enough for one book to keep
/// several cores busy, large enough for the handing out to cost nothing.
const PIECE_BYTES: usize = 128 << 10;

/// A stream that has gone this far without a space or a stop is cut anyway, to bound memory.
const MAX_HELD_BYTES: usize = 64 << 20;

/// Where text that is written without spaces can be cut between words.
const STOPS: [char; 4] = ['。', '，', '.', ','];

/// A chain of rule sets made ready for one language.
pub(crate) struct Normaliser<'a> {
    programs: Vec<Program<'a>>,
}

/// Text in the rules' spelling.
pub(super) struct Normalised {
    pub text: String,
    pub uncovered: Uncovered,
}

impl<'a> Normaliser<'a> {
    /// With no language, sections are passed over.
    pub fn new(rules: &'a Rules, language: Option<&str>) -> Self {
        let code = language.map(language::code);
        let programs = rules
            .sets
            .iter()
            .map(|set| Program::new(set, code.as_deref()));
        Self {
            programs: programs.collect(),
        }
    }

    pub(super) fn apply(&self, text: &str, progress: &dyn Progress) -> Result<Normalised> {
        let mut stream = Stream::new(self);
        let mut pieces = stream.rewrite(text, progress)?.into_iter();
        // Most texts are one piece, which then need not be copied.
        let mut text = pieces.next().unwrap_or_default();
        text.extend(pieces);
        Ok(Normalised {
            text,
            uncovered: stream.uncovered,
        })
    }

    /// Takes one token through the whole chain, and shows `watch` each change. The limit on growth
    /// is measured from the token as it came, whatever each file is handed.
    pub fn trace(&self, token: &str, watch: &mut impl FnMut(Cause<'a>, &[char])) -> Result<String> {
        let words = token.split(|c| !is_letter(c)).count();
        let limit = growth_limit(token.chars().count(), words);
        let mut token = token.to_owned();
        for program in &self.programs {
            let mut rewriter = program.rewriter();
            rewriter.letters_left = limit;
            rewriter.rewrite(&token, watch)?;
            token = rewriter.output;
        }
        Ok(token)
    }

    /// Each file rewrites the whole piece in turn, so a later one cannot know how long a word was
    /// at first. Only at a sign of great growth is each token followed through the chain.
    fn apply_to_piece(&self, piece: &str) -> Result<Normalised> {
        let mut text = Cow::Borrowed(piece);
        let mut uncovered = Uncovered::default();
        let mut is_within_limit = self.programs.len() == 1;
        for program in &self.programs {
            let rewritten = program.apply(&text, &mut uncovered)?;
            // A word may also grow by being cut into many short ones.
            let has_grown = rewritten.longest_word > growth_limit(1, 1)
                || rewritten.text.len() > 2 * piece.len();
            if has_grown && !is_within_limit {
                for token in piece.split_ascii_whitespace() {
                    self.trace(token, &mut |_, _| ())?;
                }
                is_within_limit = true;
            }
            text = Cow::Owned(rewritten.text);
        }
        Ok(Normalised {
            text: text.into_owned(),
            uncovered,
        })
    }
}

/// Applies rules to text of any length in bounded memory.
pub(super) struct Stream<'a> {
    normaliser: &'a Normaliser<'a>,
    /// The last word so far, which the next text may continue.
    held: String,
    at_line_start: bool,
    pub uncovered: Uncovered,
}

impl<'a> Stream<'a> {
    pub fn new(normaliser: &'a Normaliser<'a>) -> Self {
        Self {
            normaliser,
            held: String::new(),
            at_line_start: true,
            uncovered: Uncovered::default(),
        }
    }

    /// Takes more text, and returns the output that is certain by now.
    pub fn push(&mut self, text: &str, progress: &dyn Progress) -> Result<Vec<String>> {
        let last_space = text.rfind(|c: char| c.is_ascii_whitespace());
        let cut = match last_space.or_else(|| text.rfind(STOPS)) {
            Some(cut) => cut,
            None if self.held.len() > MAX_HELD_BYTES => text.len(),
            None => {
                self.held.push_str(text);
                return Ok(Vec::new());
            }
        };
        self.held.push_str(&text[..cut]);
        let output = self.flush(progress)?;
        self.held.push_str(&text[cut..]);
        Ok(output)
    }

    /// The output for all that is held.
    pub fn flush(&mut self, progress: &dyn Progress) -> Result<Vec<String>> {
        let mut held = std::mem::take(&mut self.held);
        let output = self.rewrite(&held, progress)?;
        // The buffer is large, and is used again.
        held.clear();
        self.held = held;
        Ok(output)
    }

    /// Cuts `text` between words and gives the pieces to all cores.
    fn rewrite(&mut self, text: &str, progress: &dyn Progress) -> Result<Vec<String>> {
        let normaliser = self.normaliser;
        let pieces: Vec<&str> = pieces(text, PIECE_BYTES).collect();
        let pieces = pieces.into_par_iter().map(|piece| {
            progress.go_on()?;
            normaliser.apply_to_piece(piece)
        });
        let drops_punctuation = normaliser.programs.iter().any(Program::drops_punctuation);
        let mut output = Vec::new();
        for Normalised { text, uncovered } in pieces.collect::<Result<Vec<_>>>()? {
            self.uncovered.merge(uncovered);
            if text.is_empty() {
                continue;
            }
            // Where punctuation is dropped, so was the space at the cut.
            if drops_punctuation && !self.at_line_start && !text.starts_with(['\n', '\r']) {
                output.push(" ".to_owned());
            }
            self.at_line_start = text.ends_with(['\n', '\r']);
            output.push(text);
        }
        Ok(output)
    }
}
