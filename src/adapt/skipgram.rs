//! Skip-gram embeddings with subwords and negative sampling (Bojanowski and others 2017).
//! What has no setting here is as fastText has it by default.

use std::path::Path;

use bytemuck::{cast_slice, cast_slice_mut};
use foldhash::{HashMap, HashSet};
use pulp::{Arch, Simd, WithSimd};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::arithmetic::{LANES, sigmoid};
use super::vocabulary::{self, UNKNOWN, Vocabulary};
use super::{Skipgram, Vectors, plan};
use crate::error::refuse;
use crate::memory::prefetch;
use crate::model::corpus::{Corpus, Group, Part, Text};
use crate::model::text::shingles::{home, mix};
use crate::rules::Rules;
use crate::{Progress, Result};

const NEGATIVES: usize = 5;
const FIRST_RATE: f32 = 0.05;
/// Words that make up more of the text than this are often skipped.
const COMMON: f64 = 1e-4;
const SUBWORD_LENGTHS: std::ops::RangeInclusive<usize> = 3..=6;

/// Trains embeddings on texts, cut into lower-case sentences after any `rules`, from nothing or from a `.vec` file.
pub fn embed(
    texts: Vec<Text>,
    rules: Option<&Rules>,
    settings: &Skipgram,
    start: Option<&Path>,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vectors> {
    settings.check()?;
    let corpus = Corpus {
        groups: vec![Group {
            parts: crate::model::corpus::ByPart {
                train: texts,
                ..Default::default()
            },
            ..Group::default()
        }],
    };
    let text =
        &plan::in_spelling(&plan::in_sentences(corpus), rules, progress)?[0][Part::Train as usize];
    let vocabulary = Vocabulary::new([&vocabulary::count(text)], settings.min_count);
    if vocabulary.real_words().len() < 2 {
        refuse!(
            Setting,
            "fewer than two words occur {} times; add text, or lower --min-count",
            settings.min_count
        );
    }
    let wanted = vocabulary.words.iter().copied().collect();
    let start = start
        .map(|path| Vectors::read(path, settings.dimensions, &wanted))
        .transpose()?;
    progress.begin(
        "Training embeddings",
        vocabulary.tokens() * settings.epochs_for(vocabulary.tokens()),
    );
    train(
        &[text],
        &vocabulary,
        &[],
        start.as_ref(),
        settings,
        seed,
        &|tokens| progress.advance(tokens),
    )
}

/// One cache line of a vector.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Block([f32; LANES]);

struct Model {
    /// The blocks in a vector.
    width: usize,
    /// A vector for each word and subword. Unlike fastText's, no two subwords share one.
    input: Vec<Block>,
    output: Vec<Block>,
    /// For each word, the rows of `input` that make it up, and the number that they are divided by.
    pieces: Vec<(Vec<u32>, f32)>,
    /// For each word, what is added to the mean of its pieces so that it begins as the user's vector.
    offsets: Vec<Block>,
    /// Words in proportion to the square roots of their counts.
    noise: Vec<u32>,
}

/// Vectors for the vocabulary, then for those `others` that share a subword with it.
pub(super) fn train(
    texts: &[&str],
    vocabulary: &Vocabulary,
    others: &[&str],
    start: Option<&Vectors>,
    settings: &Skipgram,
    seed: u64,
    tick: &dyn Fn(u64),
) -> Result<Vectors> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let known: HashSet<&str> = vocabulary.words.iter().copied().collect();
    let words: Vec<&str> = vocabulary
        .words
        .iter()
        .chain(others.iter().filter(|word| !known.contains(*word)))
        .copied()
        .collect();
    let mut model = Model::new(vocabulary, &words, settings.dimensions, &mut random);
    let given: HashMap<&str, &[f32]> = start.iter().flat_map(|start| start.iter()).collect();
    if start.is_some() {
        model.start_from(words.iter().map(|word| given.get(word).copied()));
    }

    let tokens = vocabulary.encode(texts);
    let chance_of_keeping = |(word, &count): (u32, &u64)| {
        let rarity = COMMON * tokens.len() as f64 / count as f64;
        if word == UNKNOWN {
            0
        } else {
            ((rarity.sqrt() + rarity) * f64::from(u32::MAX)) as u32
        }
    };
    let chances: Vec<u32> = (0..)
        .zip(&vocabulary.counts)
        .map(chance_of_keeping)
        .collect();
    let epochs = settings.epochs_for(tokens.len() as u64);
    let (total, mut done) = (tokens.len() as u64 * epochs, 0);
    let (mut hidden, mut targets, mut kept) = (
        vec![Block::default(); 3 * model.width],
        Vec::new(),
        Vec::new(),
    );
    for _ in 0..epochs {
        for sentence in vocabulary::sentences(&vocabulary::shuffled(&tokens, &mut random)) {
            kept.clear();
            kept.extend(
                sentence
                    .iter()
                    .filter(|&&word| random.next_u32() < chances[word as usize]),
            );
            let rate = FIRST_RATE * (1.0 - done as f64 / total as f64) as f32;
            let (model, hidden, targets, draws) =
                (&mut model, &mut hidden[..], &mut targets, random.next_u64());
            Arch::new().dispatch(Lesson {
                model,
                sentence: &kept,
                window: settings.window,
                rate,
                draws,
                hidden,
                targets,
            });
            done += sentence.len() as u64;
        }
        tick(tokens.len() as u64);
    }

    let mut vectors = Vectors {
        width: settings.dimensions,
        words: Vec::new(),
        values: Vec::new(),
    };
    let vector = &mut hidden[..model.width];
    for (number, word) in words
        .into_iter()
        .enumerate()
        .filter(|&(number, _)| number != UNKNOWN as usize)
    {
        if !model.pieces[number].0.is_empty() || given.contains_key(word) {
            model.compose(pulp::Scalar, number, vector);
            vectors.words.push(word.to_owned());
            vectors.values.extend(
                vector
                    .iter()
                    .flat_map(|block| block.0)
                    .take(settings.dimensions),
            );
        }
    }
    if !vectors.values.iter().all(|value| value.abs() < 1e6) {
        refuse!(
            Setting,
            "the embeddings diverged; start from vectors with smaller values, or from none"
        );
    }
    Ok(vectors)
}

/// The runs of three to six characters in a word that is marked at both ends.
fn subwords(marked: &str) -> impl Iterator<Item = &str> {
    marked.char_indices().flat_map(move |(start, _)| {
        let rest = &marked[start..];
        let ends = rest.char_indices().map(|(at, c)| at + c.len_utf8());
        ends.take(*SUBWORD_LENGTHS.end())
            .skip(SUBWORD_LENGTHS.start() - 1)
            .map(move |end| &rest[..end])
    })
}

impl Model {
    fn new(
        vocabulary: &Vocabulary,
        words: &[&str],
        dimensions: usize,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let (trained, width) = (vocabulary.words.len(), dimensions.div_ceil(LANES));
        let marked: Vec<String> = words.iter().map(|word| format!("<{word}>")).collect();
        let mut rows: HashMap<&str, u32> = HashMap::default();
        let mut pieces = Vec::new();
        for (number, word) in marked.iter().enumerate() {
            let mut own: Vec<u32> = (number < trained)
                .then_some(number as u32)
                .into_iter()
                .collect();
            let mut count = own.len();
            for subword in subwords(word).filter(|_| number > UNKNOWN as usize) {
                let next = (trained + rows.len()) as u32;
                // A subword that training never meets counts as a vector of zeros.
                own.extend(if number < trained {
                    Some(*rows.entry(subword).or_insert(next))
                } else {
                    rows.get(subword).copied()
                });
                count += 1;
            }
            pieces.push((own, count as f32));
        }
        let mut input = vec![Block::default(); (trained + rows.len()) * width];
        for row in input.chunks_mut(width) {
            let values = row
                .iter_mut()
                .flat_map(|block| &mut block.0)
                .take(dimensions);
            values.for_each(|value| {
                *value = (2.0 * random.random::<f32>() - 1.0) / dimensions as f32
            });
        }
        let share = |(word, &count): (u32, &u64)| {
            std::iter::repeat_n(
                word,
                if word == UNKNOWN {
                    0
                } else {
                    (3.0 * (count as f64).sqrt()).round() as usize
                },
            )
        };
        let noise = (0..).zip(&vocabulary.counts).flat_map(share).collect();
        Self {
            width,
            input,
            output: vec![Block::default(); trained * width],
            pieces,
            offsets: Vec::new(),
            noise,
        }
    }

    fn start_from<'a>(&mut self, vectors: impl Iterator<Item = Option<&'a [f32]>>) {
        let mut offsets = vec![Block::default(); self.pieces.len() * self.width];
        for (word, (offset, vector)) in offsets.chunks_mut(self.width).zip(vectors).enumerate() {
            let Some(vector) = vector else { continue };
            self.compose(pulp::Scalar, word, offset);
            offset
                .iter_mut()
                .flat_map(|block| &mut block.0)
                .zip(vector)
                .for_each(|(own, given)| *own = given - *own);
        }
        self.offsets = offsets;
    }

    #[inline(always)]
    fn compose(&self, simd: impl Simd, word: usize, vector: &mut [Block]) {
        match self.offsets.get(word * self.width..(word + 1) * self.width) {
            Some(offset) => vector.copy_from_slice(offset),
            None => vector.fill(Block::default()),
        }
        let (rows, count) = &self.pieces[word];
        for &row in rows {
            add(
                simd,
                vector,
                1.0 / count,
                &self.input[row as usize * self.width..][..self.width],
            );
        }
    }
}

/// A number below `end`, from a generator that is fast enough for a draw every few nanoseconds (SplitMix64).
#[inline(always)]
fn below(draws: &mut u64, end: usize) -> usize {
    *draws = draws.wrapping_add(0x9e37_79b9_7f4a_7c15);
    home(mix(*draws), end)
}

#[inline(always)]
fn add<S: Simd>(simd: S, sum: &mut [Block], scale: f32, vector: &[Block]) {
    for (sum, &value) in cast_slice_mut::<_, S::f32s>(sum)
        .iter_mut()
        .zip(cast_slice(vector))
    {
        *sum = simd.mul_add_e_f32s(simd.splat_f32s(scale), value, *sum);
    }
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[Block], b: &[Block]) -> f32 {
    let mut sum = simd.splat_f32s(0.0);
    for (&a, &b) in cast_slice(a).iter().zip(cast_slice(b)) {
        sum = simd.mul_add_e_f32s(a, b, sum);
    }
    simd.reduce_sum_f32s(sum)
}

/// Learning from one sentence. Every piece of a word gets the same step, so their mean moves by that
/// step too: the pieces are read and written once for each word, not once for each word of its context.
struct Lesson<'a> {
    model: &'a mut Model,
    sentence: &'a [u32],
    window: usize,
    rate: f32,
    draws: u64,
    /// Room for three vectors.
    hidden: &'a mut [Block],
    /// Room for the places in `output` of each word of a context and of its false words.
    targets: &'a mut Vec<[usize; NEGATIVES + 1]>,
}

impl WithSimd for Lesson<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self {
            model,
            sentence,
            window,
            rate,
            mut draws,
            hidden,
            targets,
        } = self;
        let width = model.width;
        let (hidden, rest) = hidden.split_at_mut(width);
        let (before, first) = rest.split_at_mut(width);
        for (at, &word) in sentence.iter().enumerate().filter(|_| sentence.len() > 1) {
            let reach = 1 + below(&mut draws, window);
            model.pieces[word as usize].0.iter().for_each(|&row| {
                (0..width).for_each(|block| prefetch(&model.input, row as usize * width + block))
            });
            targets.clear();
            for near in (at.saturating_sub(reach)..sentence.len().min(at + reach + 1))
                .filter(|&near| near != at)
            {
                let mut rows = [sentence[near] as usize * width; NEGATIVES + 1];
                for row in &mut rows[1..] {
                    *row = model.noise[below(&mut draws, model.noise.len())] as usize * width;
                }
                targets.push(rows);
            }
            model.compose(simd, word as usize, hidden);
            first.copy_from_slice(hidden);
            for (pair, rows) in targets.iter().enumerate() {
                for &row in targets.get(pair + 1).into_iter().flatten() {
                    (row..row + width).for_each(|block| prefetch(&model.output, block));
                }
                let mut steps = [0.0; 8];
                for (step, &row) in steps.iter_mut().zip(rows) {
                    *step = dot(simd, hidden, &model.output[row..][..width]);
                }
                steps
                    .iter_mut()
                    .for_each(|step| *step = -rate * sigmoid(step.clamp(-12.0, 12.0)));
                steps[0] += rate;
                before.copy_from_slice(hidden);
                for (number, (&step, &row)) in steps.iter().zip(rows).enumerate() {
                    // The true word is no example of a false one.
                    if number == 0 || row != rows[0] {
                        let output = &mut model.output[row..][..width];
                        add(simd, hidden, step, output);
                        add(simd, output, step, before);
                    }
                }
            }
            add(simd, hidden, -1.0, first);
            for &row in &model.pieces[word as usize].0 {
                add(
                    simd,
                    &mut model.input[row as usize * width..][..width],
                    1.0,
                    hidden,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two topics that never meet in a sentence.
    fn trained(seed: u64, start: Option<&Vectors>, epochs: u64) -> Vectors {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut word = |letters: &[u8]| {
            (0..3)
                .map(|_| letters[random.random_range(0..5)] as char)
                .collect::<String>()
        };
        let sentence = |at: usize| {
            (0..20)
                .map(|_| word([b"abcde", b"fghij"][at % 2]) + " ")
                .collect::<String>()
                + "\n"
        };
        let text: String = (0..400).map(sentence).collect();
        let vocabulary = Vocabulary::new([&vocabulary::count(&text)], 2);
        let settings = Skipgram {
            dimensions: 8,
            epochs: Some(epochs),
            ..Skipgram::default()
        };
        train(
            &[&text],
            &vocabulary,
            &["abcde", "fghij", "xyz"],
            start,
            &settings,
            seed,
            &|_| (),
        )
        .unwrap()
    }

    #[test]
    fn subwords_are_counted_in_characters() {
        assert_eq!(
            subwords("<mór>").collect::<Vec<_>>(),
            ["<mó", "<mór", "<mór>", "mór", "mór>", "ór>"]
        );
    }

    #[test]
    fn words_of_one_topic_come_together_even_if_never_seen() {
        let vectors = trained(1, None, 40);
        let of: HashMap<&str, &[f32]> = vectors.iter().collect();
        let product = |a: &str, b: &str| of[a].iter().zip(of[b]).map(|(a, b)| a * b).sum::<f32>();
        let cosine = |a, b| product(a, b) / (product(a, a) * product(b, b)).sqrt();
        assert!(cosine("aaa", "eee") > cosine("aaa", "jjj") + 0.3);
        assert!(cosine("abcde", "eee") > cosine("abcde", "jjj") + 0.3);
        assert!(!of.contains_key("xyz"));
    }

    #[test]
    fn the_seed_decides_the_vectors_and_a_start_is_kept() {
        let start = trained(1, None, 1);
        assert!(start == trained(1, None, 1) && start != trained(2, None, 1));
        let kept = trained(2, Some(&start), 0);
        assert!(
            kept.words == start.words
                && kept
                    .values
                    .iter()
                    .zip(&start.values)
                    .all(|(a, b)| (a - b).abs() < 1e-6)
        );
    }
}
