//! The weights of a skip-gram model, and how a word's vector is made from them.

use std::ops::{Range, RangeInclusive};

use bytemuck::{cast_slice, cast_slice_mut};
use foldhash::HashMap;
use pulp::Simd;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::adapt::training::arithmetic::LANES;
use crate::adapt::training::vocabulary::{FIRST_WORD, UNKNOWN, Vocabulary};

/// fastText's, in characters.
const SUBWORD_LENGTHS: RangeInclusive<usize> = 3..=6;

/// The places in the noise table of a word that occurs once. Set by judgement: more would round
/// less, and fewer would keep more of the table in the cache.
const NOISE_RESOLUTION: f64 = 3.0;

/// One cache line of a vector.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block([f32; LANES]);

/// What a word's vector is the mean of: the word itself and its subwords.
#[derive(Default)]
pub(super) struct Pieces {
    /// Their rows in [`Model::input`].
    pub rows: Vec<u32>,
    /// With those that training never meets, which count as vectors of zeros.
    count: f32,
}

pub(super) struct Model {
    /// The blocks in a vector.
    pub blocks: usize,
    /// A vector for each word and subword. Unlike fastText's, no two subwords share one.
    pub input: Vec<Block>,
    /// A vector for each word as context.
    pub output: Vec<Block>,
    /// By word.
    pub pieces: Vec<Pieces>,
    /// For each word, what is added to the mean of its pieces so that it begins as the user's
    /// vector. Empty if the user gave none.
    offsets: Vec<Block>,
    /// What negative samples are drawn from: words in proportion to the roots of their counts.
    pub noise: Vec<u32>,
}

impl Model {
    /// `words` begin with the vocabulary's; the rest are not trained.
    pub fn new(
        vocabulary: &Vocabulary,
        words: &[&str],
        dimensions: usize,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let trained = vocabulary.words.len();
        let blocks = dimensions.div_ceil(LANES);
        let (pieces, subwords) = divide_into_pieces(words, trained);
        let mut input = vec![Block::default(); (trained + subwords) * blocks];
        for row in input.chunks_mut(blocks) {
            for value in &mut cast_slice_mut::<_, f32>(row)[..dimensions] {
                *value = (2.0 * random.random::<f32>() - 1.0) / dimensions as f32;
            }
        }
        Self {
            blocks,
            input,
            output: vec![Block::default(); trained * blocks],
            pieces,
            offsets: Vec::new(),
            noise: noise_table(vocabulary),
        }
    }

    /// Has each of `words` that is `given` begin as that vector.
    pub fn start_from(&mut self, words: &[&str], given: &HashMap<&str, &[f32]>) {
        let mut offsets = vec![Block::default(); words.len() * self.blocks];
        for (number, offset) in offsets.chunks_mut(self.blocks).enumerate() {
            if let Some(&vector) = given.get(words[number]) {
                self.compose(pulp::Scalar, number, offset);
                for (own, wanted) in cast_slice_mut::<_, f32>(offset).iter_mut().zip(vector) {
                    *own = wanted - *own;
                }
            }
        }
        self.offsets = offsets;
    }

    /// Where a row's blocks are.
    #[inline(always)]
    pub fn span(&self, row: usize) -> Range<usize> {
        row * self.blocks..(row + 1) * self.blocks
    }

    /// A word's vector, rounded alike on every processor.
    pub fn vector(&self, word: usize) -> Vec<Block> {
        let mut vector = vec![Block::default(); self.blocks];
        self.compose(pulp::Scalar, word, &mut vector);
        vector
    }

    /// Puts a word's vector in `vector`.
    #[inline(always)]
    pub fn compose(&self, simd: impl Simd, word: usize, vector: &mut [Block]) {
        match self.offsets.get(self.span(word)) {
            Some(offset) => vector.copy_from_slice(offset),
            None => vector.fill(Block::default()),
        }
        let pieces = &self.pieces[word];
        for &row in &pieces.rows {
            let piece = &self.input[row as usize * self.blocks..][..self.blocks];
            add_scaled(simd, vector, 1.0 / pieces.count, piece);
        }
    }
}

/// Each word's pieces, and the number of different subwords in the first `trained` words.
/// Those words have the first rows, and their subwords the rows after them.
fn divide_into_pieces(words: &[&str], trained: usize) -> (Vec<Pieces>, usize) {
    let marked: Vec<String> = words.iter().map(|word| format!("<{word}>")).collect();
    let mut subword_rows: HashMap<&str, u32> = HashMap::default();
    let mut all = Vec::new();
    for (number, word) in marked.iter().enumerate() {
        let is_trained = number < trained;
        let mut pieces = Pieces::default();
        if is_trained {
            pieces.rows.push(number as u32);
            pieces.count += 1.0;
        }
        if number >= FIRST_WORD {
            for subword in subwords(word) {
                if is_trained {
                    let next = (trained + subword_rows.len()) as u32;
                    let row = *subword_rows.entry(subword).or_insert(next);
                    pieces.rows.push(row);
                } else if let Some(&row) = subword_rows.get(subword) {
                    pieces.rows.push(row);
                }
                pieces.count += 1.0;
            }
        }
        all.push(pieces);
    }
    (all, subword_rows.len())
}

/// The subwords of a word that is marked at both ends.
pub(super) fn subwords(marked: &str) -> impl Iterator<Item = &str> {
    marked.char_indices().flat_map(move |(start, _)| {
        let rest = &marked[start..];
        let ends = rest.char_indices().map(|(at, c)| at + c.len_utf8());
        ends.take(*SUBWORD_LENGTHS.end())
            .skip(SUBWORD_LENGTHS.start() - 1)
            .map(move |end| &rest[..end])
    })
}

fn noise_table(vocabulary: &Vocabulary) -> Vec<u32> {
    let mut table = Vec::new();
    for (word, &count) in (0..).zip(&vocabulary.counts) {
        if word != UNKNOWN {
            let places = (NOISE_RESOLUTION * (count as f64).sqrt()).round();
            table.extend(std::iter::repeat_n(word, places as usize));
        }
    }
    table
}

/// `sum += scale × vector`
#[inline(always)]
pub(super) fn add_scaled<S: Simd>(simd: S, sum: &mut [Block], scale: f32, vector: &[Block]) {
    let sum = cast_slice_mut::<_, S::f32s>(sum);
    for (sum, &value) in sum.iter_mut().zip(cast_slice(vector)) {
        *sum = simd.mul_add_e_f32s(simd.splat_f32s(scale), value, *sum);
    }
}

#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, a: &[Block], b: &[Block]) -> f32 {
    let mut sum = simd.splat_f32s(0.0);
    for (&a, &b) in cast_slice(a).iter().zip(cast_slice(b)) {
        sum = simd.mul_add_e_f32s(a, b, sum);
    }
    simd.reduce_sum_f32s(sum)
}
