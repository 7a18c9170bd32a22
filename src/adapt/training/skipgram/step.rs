//! Gradient descent on one sentence. All of it is inlined into the processor's widest instructions.

use pulp::{Simd, WithSimd};

use super::model::{Block, Model, add_scaled, dot};
use crate::adapt::training::arithmetic::sigmoid;
use crate::memory::prefetch;

/// fastText's number of negative samples for each word of a context.
const NEGATIVES: usize = 5;

/// Beyond this, the sigmoid is within 10⁻⁵ of 0 or 1.
const MAX_SCORE: f32 = 12.0;

/// Where in [`Model::output`] a word of the context begins, and then each of its negative samples.
type Targets = [usize; NEGATIVES + 1];

/// A generator that is fast enough for a draw every few nanoseconds. It shares no code with the
/// hashes of texts, so that training's fingerprint covers it.
pub(super) struct SplitMix64(pub u64);

impl SplitMix64 {
    #[inline(always)]
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut x = self.0;
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^= x >> 31;
        ((u128::from(x) * end as u128) >> 64) as usize
    }
}

/// Room that is kept from sentence to sentence.
pub(super) struct Scratch {
    /// For three vectors.
    vectors: Vec<Block>,
    /// For one word's context.
    context: Vec<Targets>,
}

impl Scratch {
    pub fn new(blocks: usize) -> Self {
        Self {
            vectors: vec![Block::default(); 3 * blocks],
            context: Vec::new(),
        }
    }
}

/// Every piece of a word gets the same update, so their mean moves by that much too. The pieces
/// are therefore read and written once for each word, not once for each word of its context.
pub(super) struct Step<'a> {
    pub model: &'a mut Model,
    pub sentence: &'a [u32],
    pub window: usize,
    pub rate: f32,
    pub random: SplitMix64,
    pub scratch: &'a mut Scratch,
}

impl WithSimd for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        if self.sentence.len() < 2 {
            return;
        }
        for (at, &word) in self.sentence.iter().enumerate() {
            for &row in &self.model.pieces[word as usize].rows {
                for block in self.model.span(row as usize) {
                    prefetch(&self.model.input, block);
                }
            }
            self.draw_context(at);
            self.learn_word(simd, word as usize);
        }
    }
}

impl Step<'_> {
    /// Draws the width of a word's context, and negative samples for each word in it.
    #[inline(always)]
    fn draw_context(&mut self, at: usize) {
        let Model { blocks, noise, .. } = &*self.model;
        let reach = 1 + self.random.below(self.window);
        self.scratch.context.clear();
        for near in at.saturating_sub(reach)..self.sentence.len().min(at + reach + 1) {
            if near != at {
                let mut targets = [self.sentence[near] as usize * blocks; NEGATIVES + 1];
                for negative in &mut targets[1..] {
                    *negative = noise[self.random.below(noise.len())] as usize * blocks;
                }
                self.scratch.context.push(targets);
            }
        }
    }

    #[inline(always)]
    fn learn_word(&mut self, simd: impl Simd, word: usize) {
        let model = &mut *self.model;
        let blocks = model.blocks;
        let context = &self.scratch.context;
        let (hidden, rest) = self.scratch.vectors.split_at_mut(blocks);
        let (previous, original) = rest.split_at_mut(blocks);
        model.compose(simd, word, hidden);
        original.copy_from_slice(hidden);
        for (at, targets) in context.iter().enumerate() {
            if let Some(next) = context.get(at + 1) {
                for &start in next {
                    for block in start..start + blocks {
                        prefetch(&model.output, block);
                    }
                }
            }
            previous.copy_from_slice(hidden);
            learn_pair(
                simd,
                &mut model.output,
                targets,
                self.rate,
                previous,
                hidden,
            );
        }
        // What is left is how far the word has moved.
        add_scaled(simd, hidden, -1.0, original);
        for &row in &model.pieces[word].rows {
            let piece = &mut model.input[row as usize * blocks..][..blocks];
            add_scaled(simd, piece, 1.0, hidden);
        }
    }
}

/// Moves `hidden`, of which `previous` is a copy, towards the true target and away from the
/// negative ones; and likewise the targets.
#[inline(always)]
fn learn_pair(
    simd: impl Simd,
    output: &mut [Block],
    targets: &Targets,
    rate: f32,
    previous: &[Block],
    hidden: &mut [Block],
) {
    let blocks = hidden.len();
    // Padded, so that the sigmoids fill one register.
    let mut updates = [0.0; (NEGATIVES + 1).next_power_of_two()];
    for (update, &start) in updates.iter_mut().zip(targets) {
        *update = dot(simd, hidden, &output[start..][..blocks]);
    }
    for update in &mut updates {
        *update = -rate * sigmoid(update.clamp(-MAX_SCORE, MAX_SCORE));
    }
    updates[0] += rate;
    for (number, (&update, &start)) in updates.iter().zip(targets).enumerate() {
        // The true word is no example of a false one.
        if number == 0 || start != targets[0] {
            let target = &mut output[start..][..blocks];
            add_scaled(simd, hidden, update, target);
            add_scaled(simd, target, update, previous);
        }
    }
}
