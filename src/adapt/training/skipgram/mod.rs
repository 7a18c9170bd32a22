//! Skip-gram embeddings with subwords and negative sampling (Bojanowski and others 2017).
//! What has no setting here is as fastText has it by default.

mod model;
mod step;
#[cfg(test)]
mod tests;

use foldhash::HashSet;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::model::Model;
use self::step::{Scratch, SplitMix64, Step};
use super::vocabulary::{self, UNKNOWN, Vocabulary};
use super::{Stop, Tick, Vectors};
use crate::adapt::Skipgram;

/// fastText's learning rate. It falls evenly to zero.
const INITIAL_RATE: f32 = 0.05;

/// fastText's threshold: words that make up more of the text than this are often skipped.
const SUBSAMPLING: f64 = 1e-4;

/// fastText's epochs.
const MIN_EPOCHS: u64 = 5;

/// In five epochs the vectors of a short text hardly leave their start, so it is read until this
/// many tokens have been seen, or [`MAX_EPOCHS`] times. Both are set by judgement, against time.
const MIN_TOKENS_SEEN: u64 = 2_500_000;
const MAX_EPOCHS: u64 = 25;

/// Far beyond any value that sound training reaches.
const MAX_VALUE: f32 = 1e6;

/// Few enough to take under a second with the widest vectors and window.
const TOKENS_PER_TICK: u64 = 1000;

pub(super) struct Data<'a> {
    /// A sentence to a line.
    pub texts: &'a [&'a str],
    pub vocabulary: &'a Vocabulary<'a>,
    /// They get vectors too, if they share a subword with the vocabulary.
    pub other_words: &'a [&'a str],
}

/// How often a text of so many tokens is read.
pub fn epochs(settings: &Skipgram, tokens: u64) -> u64 {
    match settings.epochs {
        Some(epochs) => epochs,
        None => (MIN_TOKENS_SEEN / tokens.max(1)).clamp(MIN_EPOCHS, MAX_EPOCHS),
    }
}

/// Vectors for the vocabulary, then for the other words.
pub(super) fn train(
    data: &Data,
    start: Option<&Vectors>,
    settings: &Skipgram,
    seed: u64,
    tick: Tick,
) -> Result<Vectors, Stop> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let known: HashSet<&str> = data.vocabulary.words.iter().copied().collect();
    let mut words = data.vocabulary.words.clone();
    words.extend(data.other_words.iter().filter(|w| !known.contains(*w)));

    let mut model = Model::new(data.vocabulary, &words, settings.dimensions, &mut random);
    let given = start.map(Vectors::by_word).unwrap_or_default();
    if start.is_some() {
        model.start_from(&words, &given);
    }
    learn(&mut model, data, settings, &mut random, tick)?;

    let mut vectors = Vectors::new(settings.dimensions);
    for (number, word) in words.into_iter().enumerate() {
        let has_vector = !model.pieces[number].rows.is_empty() || given.contains_key(word);
        if has_vector && number != UNKNOWN as usize {
            let vector = model.vector(number);
            vectors.push(word, &bytemuck::cast_slice(&vector)[..settings.dimensions]);
        }
    }
    if !vectors.values.iter().all(|value| value.abs() < MAX_VALUE) {
        return Err(Stop::EmbeddingsDiverged);
    }
    Ok(vectors)
}

/// Reads the texts, epoch by epoch.
fn learn(
    model: &mut Model,
    data: &Data,
    settings: &Skipgram,
    random: &mut ChaCha8Rng,
    tick: Tick,
) -> Result<(), Stop> {
    let tokens = data.vocabulary.encode(data.texts);
    let chances = chances_of_keeping(data.vocabulary, tokens.len());
    let epochs = epochs(settings, tokens.len() as u64);
    let total = tokens.len() as u64 * epochs;
    let mut scratch = Scratch::new(model.blocks);
    let mut kept = Vec::new();
    let mut done = 0;
    let mut reported = 0;
    for _ in 0..epochs {
        for sentence in vocabulary::sentences(&vocabulary::shuffled(&tokens, random)) {
            kept.clear();
            for &word in sentence {
                if random.next_u32() < chances[word as usize] {
                    kept.push(word);
                }
            }
            pulp::Arch::new().dispatch(Step {
                model,
                sentence: &kept,
                window: settings.window,
                rate: INITIAL_RATE * (1.0 - done as f64 / total as f64) as f32,
                random: SplitMix64(random.next_u64()),
                scratch: &mut scratch,
            });
            done += sentence.len() as u64;
            if done - reported >= TOKENS_PER_TICK {
                tick(done - reported)?;
                reported = done;
            }
        }
    }
    tick(done - reported)
}

/// Each word's chance of surviving subsampling, out of `u32::MAX`, by fastText's formula.
fn chances_of_keeping(vocabulary: &Vocabulary, tokens: usize) -> Vec<u32> {
    let mut chances = Vec::new();
    for &count in &vocabulary.counts {
        let rarity = SUBSAMPLING * tokens as f64 / count as f64;
        chances.push(((rarity.sqrt() + rarity) * f64::from(u32::MAX)) as u32);
    }
    chances[UNKNOWN as usize] = 0;
    chances
}
