//! The best way to divide a text into native and foreign stretches.

use super::{ByLanguage, LANGUAGES, Span};
use crate::screen::vocabulary::{Pause, Tokens};

/// Anything shorter is a borrowed phrase or a name, and part of the native text.
const MIN_WORDS: usize = 5;

/// The cost, in nats, of entering or leaving a foreign stretch after each kind of [`Pause`].
const SWITCH_COST: [f32; Pause::KINDS] = {
    let mut costs = [0.0; Pause::KINDS];
    costs[Pause::None as usize] = 13.0;
    costs[Pause::Line as usize] = 10.0;
    costs[Pause::Clause as usize] = 9.0;
    costs[Pause::Sentence as usize] = 6.5;
    costs[Pause::Paragraph as usize] = 5.0;
    costs
};

/// The foreign stretches of a text, given the evidence of each of its types.
pub(super) fn segment(text: &Tokens, weights: &[ByLanguage]) -> Vec<Span> {
    let at_either_end = SWITCH_COST[Pause::Paragraph as usize];
    let mut paths = Paths {
        scores: [f32::NEG_INFINITY; LANGUAGES],
        starts: [0; LANGUAGES],
    };
    // The stretches that end a best native path, in order of their ends.
    let mut exits = Vec::new();
    for (at, (&token, &pause)) in text.tokens.iter().zip(&text.pauses).enumerate() {
        let cost = match at {
            0 => at_either_end,
            _ => SWITCH_COST[pause as usize],
        };
        if paths.any_repays(cost) {
            exits.push(paths.return_to_native(at, cost));
        }
        paths.advance(at, cost, &weights[token as usize]);
    }
    if paths.any_repays(at_either_end) {
        exits.push(paths.return_to_native(text.tokens.len(), at_either_end));
    }
    trace_back(exits)
}

/// For each language, the best path that is in that language at the word in hand.
struct Paths {
    /// Relative to the best path that is native at this word.
    scores: ByLanguage,
    /// Where the path entered the language.
    starts: [u32; LANGUAGES],
}

impl Paths {
    /// Whether a foreign path is ahead by more than a switch costs. It does not stop early, so
    /// that it compiles to vector instructions.
    #[inline]
    fn any_repays(&self, cost: f32) -> bool {
        let mut repays = false;
        for score in self.scores {
            repays |= score > cost;
        }
        repays
    }

    /// Makes the best foreign path, with a switch before the token `at`, the best native one.
    #[inline]
    fn return_to_native(&mut self, at: usize, cost: f32) -> Span {
        let language = (0..LANGUAGES)
            .max_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b]))
            .expect("there are languages");
        let gain = self.scores[language] - cost;
        for score in &mut self.scores {
            *score -= gain;
        }
        Span {
            tokens: self.starts[language] as usize..at,
            language,
        }
    }

    /// Takes in the token `at`. A path that is further behind than a switch costs starts afresh.
    #[inline]
    fn advance(&mut self, at: usize, cost: f32, weights: &ByLanguage) {
        let paths = self.scores.iter_mut().zip(&mut self.starts);
        for ((score, start), weight) in paths.zip(weights) {
            let enters = *score < -cost;
            *start = if enters { at as u32 } else { *start };
            *score = if enters { -cost } else { *score } + weight;
        }
    }
}

/// The stretches of the best path: the last exit, the last that ends before its start, and so on.
fn trace_back(exits: Vec<Span>) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut next_start = usize::MAX;
    for exit in exits.into_iter().rev() {
        if exit.tokens.end <= next_start {
            next_start = exit.tokens.start;
            spans.push(exit);
        }
    }
    spans.retain(|span| span.tokens.len() >= MIN_WORDS);
    spans.reverse();
    spans
}
