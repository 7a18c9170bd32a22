//! Passages in another language.
//!
//! The native language is learnt from the texts themselves, so it may be any language in any
//! spelling. Each word is weighed under it and under the built-in profiles, and the Viterbi
//! algorithm finds the stretches where another language explains the words so much better that
//! it pays to switch. A switch is cheapest where the punctuation makes a pause.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Passage;
use super::profiles::{Letters, PROFILES, Profile};
use super::vocabulary::{Pause, Tokens, Vocabulary};
use crate::model::text::count_words;
use crate::model::text::words::word_ranges;

/// One for each profile, and the last for words in another script.
const LANES: usize = 12;
const OTHER_SCRIPT: usize = LANES - 1;
type Lanes = [f32; LANES];

/// The cost of a switch at each kind of [`Pause`], in nats.
const SWITCH: [f32; 5] = [13.0, 10.0, 9.0, 6.5, 5.0];

/// Anything shorter is a borrowed phrase or a name, and part of the native text.
const SHORTEST: usize = 5;

/// A stretch of a text's tokens, and the language that it reads most like.
pub(super) struct Span {
    pub tokens: Range<usize>,
    lane: usize,
}

/// What is known of a word apart from its frequency in the texts.
#[derive(Clone, Copy)]
struct Prior {
    foreign: Lanes,
    /// Its probability under the native language's profile, if there is one.
    native: f32,
    in_other_script: bool,
}

/// Latin, Greek, Cyrillic and so on, coarsely. Chinese and Japanese signs count as one.
fn script(word: &str) -> u32 {
    match word.chars().next().unwrap_or_default() as u32 {
        ..0x370 | 0x1D00..0x1F00 | 0x2000..0x2200 | 0xA720..0xA800 => 0,
        0x370..0x400 | 0x1F00..0x2000 => 3,
        0x2E80.. => 0x2E,
        code => code >> 8,
    }
}

/// The foreign stretches in each of the texts of one language.
pub(super) fn find(
    vocabulary: &Vocabulary,
    members: &[usize],
    language: Option<&str>,
) -> Vec<Vec<Span>> {
    let texts: Vec<&Tokens> = members.iter().map(|&at| &vocabulary.texts[at]).collect();
    let own = Profile::of(language);
    let mut spans: Vec<Vec<Span>> = texts.iter().map(|_| Vec::new()).collect();
    let everything = Native::of(vocabulary, &texts, &spans);

    let mut scripts: HashMap<u32, u64> = HashMap::default();
    everything
        .words()
        .for_each(|(word, count)| *scripts.entry(script(word)).or_default() += u64::from(count));
    let native_script = if own.is_some() {
        0
    } else {
        scripts
            .into_iter()
            .max_by_key(|&(script, count)| (count, script))
            .map_or(0, |(script, _)| script)
    };
    let prior = |(word, &count): (&String, &u32)| {
        let mut prior = Prior {
            foreign: [0.0; LANES],
            native: 0.0,
            in_other_script: script(word) != native_script,
        };
        if count > 0 && script(word) == 0 {
            let codes: Vec<u8> = Letters::codes(word).collect();
            for (lane, profile) in PROFILES.iter().enumerate() {
                *(if Some(profile.code) == language {
                    &mut prior.native
                } else {
                    &mut prior.foreign[lane]
                }) = profile.probability(word, &codes);
            }
        }
        prior
    };
    let priors: Vec<Prior> = vocabulary
        .words
        .par_iter()
        .zip(&everything.counts)
        .map(prior)
        .collect();
    let open = |allowed: &dyn Fn(&Profile) -> bool| -> [bool; LANES] {
        std::array::from_fn(|lane| {
            lane == OTHER_SCRIPT
                || PROFILES
                    .get(lane)
                    .is_some_and(|profile| Some(profile.code) != language && allowed(profile))
        })
    };

    // Most of a book may be a translation. Counting its words would take that for native,
    // so where the native language has a profile, the profiles alone make the first cut.
    if let Some(own) = own {
        let open = open(&|profile| !profile.resembles(own));
        let weights: Vec<Lanes> = priors
            .par_iter()
            .map(|prior| weigh(prior, prior.native, open))
            .collect();
        spans = texts
            .par_iter()
            .map(|text| {
                segment(
                    text,
                    &text
                        .types
                        .iter()
                        .map(|&word| weights[word as usize])
                        .collect::<Vec<_>>(),
                )
            })
            .collect();
    }
    let open = open(&|_| true);
    for _ in 0..if own.is_some() { 1 } else { 2 } {
        let native = Native::of(vocabulary, &texts, &spans);
        let spelt = native.by_spelling(&everything);
        let refine = |(text, spans): (&&Tokens, &Vec<Span>)| {
            let counts = text.counts(spans.iter().map(|span| span.tokens.clone()));
            let length = counts.iter().sum::<u32>() as f32;
            let weight = |(&word, &count): (&u32, &u32)| {
                let (word, prior) = (word as usize, &priors[word as usize]);
                // A word does not vouch for itself: one occurrence is taken off each count.
                let in_text = count.saturating_sub(1) as f32 / (length + 200.0);
                let in_all = native.counts[word].saturating_sub(count.min(1)) as f32
                    / (native.total + 200.0);
                weigh(
                    prior,
                    0.4 * in_text
                        + 0.4 * in_all
                        + 0.2 * prior.native
                        + native.novelty * spelt[word],
                    open,
                )
            };
            segment(
                text,
                &text
                    .types
                    .iter()
                    .zip(&counts)
                    .map(weight)
                    .collect::<Vec<_>>(),
            )
        };
        spans = texts.par_iter().zip(&spans).map(refine).collect();
    }
    spans
}

/// The words of the texts outside the stretches found so far.
struct Native<'a> {
    vocabulary: &'a Vocabulary,
    counts: Vec<u32>,
    total: f32,
    /// The chance that the next word is a new one (Good-Turing).
    novelty: f32,
}

impl<'a> Native<'a> {
    fn of(vocabulary: &'a Vocabulary, texts: &[&Tokens], spans: &[Vec<Span>]) -> Self {
        let mut counts = vec![0; vocabulary.words.len()];
        let own = texts
            .par_iter()
            .zip(spans)
            .map(|(text, spans)| text.counts(spans.iter().map(|span| span.tokens.clone())));
        for (text, own) in texts.iter().zip(own.collect::<Vec<_>>()) {
            text.types
                .iter()
                .zip(own)
                .for_each(|(&word, count)| counts[word as usize] += count);
        }
        let total = counts.iter().map(|&count| u64::from(count)).sum::<u64>() as f32;
        let once = counts.iter().filter(|&&count| count == 1).count() as f32;
        Self {
            vocabulary,
            counts,
            total,
            novelty: (once / (total + 1.0)).clamp(0.1, 0.6),
        }
    }

    fn words(&self) -> impl Iterator<Item = (&str, u32)> {
        self.vocabulary
            .words
            .iter()
            .map(|word| &**word)
            .zip(self.counts.iter().copied())
            .filter(|(_, count)| *count > 0)
    }

    /// How well each word of `all` fits the native way of spelling.
    fn by_spelling(&self, all: &Self) -> Vec<f32> {
        let letters = Letters::of(self.words().map(|(word, _)| word));
        let fit = |(word, &count): (&String, &u32)| {
            if count > 0 {
                letters.probability(&Letters::codes(word).collect::<Vec<_>>())
            } else {
                0.0
            }
        };
        self.vocabulary
            .words
            .par_iter()
            .zip(&all.counts)
            .map(fit)
            .collect()
    }
}

/// The evidence of one word for each language against the native one, in nats.
fn weigh(prior: &Prior, native: f32, open: [bool; LANES]) -> Lanes {
    let native = native.max(1e-30);
    // The profiles know few words, so a rare word must say little either way: names and
    // learned words belong to every language.
    let unlisted = 0.3 * native.min(3e-6) + 0.002 * native;
    let mut weights: Lanes = std::array::from_fn(|lane| match open[lane] {
        true => ((prior.foreign[lane] + unlisted) / (native + 0.004 * prior.foreign[lane])).ln(),
        false => -100.0,
    });
    weights[OTHER_SCRIPT] = if prior.in_other_script { 5.0 } else { -8.0 };
    weights
}

/// The best way to divide a text, given the weights of its words.
fn segment(text: &Tokens, weights: &[Lanes]) -> Vec<Span> {
    // Scores are relative to the best path that is native at this point.
    let (mut scores, mut starts) = ([f32::NEG_INFINITY; LANES], [0u32; LANES]);
    // The stretches that end a best native path, in order of their ends.
    let mut exits: Vec<Span> = Vec::new();
    let mut leave = |scores: &mut Lanes, starts: &[u32; LANES], at: usize, cost: f32| {
        if scores
            .iter()
            .fold(false, |any, &score| any | (score > cost))
        {
            let lane = (0..LANES)
                .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
                .unwrap_or(0);
            let gain = scores[lane] - cost;
            exits.push(Span {
                tokens: starts[lane] as usize..at,
                lane,
            });
            scores.iter_mut().for_each(|score| *score -= gain);
        }
    };
    for (at, (&token, &pause)) in text.tokens.iter().zip(&text.pauses).enumerate() {
        let cost = SWITCH[if at == 0 { Pause::Paragraph } else { pause } as usize];
        leave(&mut scores, &starts, at, cost);
        let weight = &weights[token as usize];
        for lane in 0..LANES {
            let enters = scores[lane] < -cost;
            starts[lane] = if enters { at as u32 } else { starts[lane] };
            scores[lane] = if enters { -cost } else { scores[lane] } + weight[lane];
        }
    }
    leave(
        &mut scores,
        &starts,
        text.tokens.len(),
        SWITCH[Pause::Paragraph as usize],
    );

    let mut spans: Vec<Span> = Vec::new();
    for exit in exits.into_iter().rev() {
        if spans
            .last()
            .is_none_or(|later| exit.tokens.end <= later.tokens.start)
        {
            spans.push(exit);
        }
    }
    spans.retain(|span| span.tokens.len() >= SHORTEST);
    spans.reverse();
    spans
}

/// The stretches as ranges of bytes, with the punctuation that clings to them.
pub(super) fn passages(text: &str, spans: &[Span]) -> Vec<Passage> {
    let (mut words, mut next, mut floor) = (word_ranges(text), 0, 0);
    let clings = |c: char| !c.is_whitespace() && !c.is_alphanumeric();
    let passage = |span: &Span| {
        let (first, last) = (
            words.nth(span.tokens.start - next)?,
            words.nth(span.tokens.len() - 2)?,
        );
        next = span.tokens.end;
        let start = text[..first.start]
            .trim_end_matches(clings)
            .len()
            .max(floor);
        floor = text.len() - text[last.end..].trim_start_matches(clings).len();
        let language = PROFILES
            .get(span.lane)
            .map_or("another script", |profile| profile.code)
            .to_owned();
        Some(Passage {
            range: start..floor,
            language,
            words: count_words(&text[start..floor]),
        })
    };
    spans.iter().filter_map(passage).collect()
}
