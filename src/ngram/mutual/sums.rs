//! Adds up, for each model and text, the terms of all that the two have in common.

use multiversion::multiversion;

use crate::ngram::score::NATS_PER_UNIT;

/// Once one text in this many has something, its terms are added to whole rows, which goes several
/// numbers at a time. Set by judgement, from what the two ways cost.
const MAX_TEXTS_PER_HOLDER: usize = 14;

/// So many such additions wait to be made together, so many columns at a time. The sums then stay
/// in registers, and the counts in the nearest cache.
const BATCH: usize = 128;
const COLUMNS: usize = 32;

type Block = [f64; COLUMNS];

/// A text that has some context or n-gram.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub text: usize,
    /// How often it has it.
    pub count: f64,
    /// What its model adds to the surprisal of each occurrence in another text.
    pub term: f64,
}

pub(super) struct Sums {
    /// By model, then by text, with each row filled up to whole blocks.
    rows: Vec<f64>,
    row_length: usize,
    /// The additions that wait: their number; by block of texts, each one's counts; and by model,
    /// its terms in them.
    waiting: usize,
    counts: Vec<[Block; BATCH]>,
    terms: Vec<Vec<(usize, f64)>>,
}

impl Sums {
    pub fn new(texts: usize) -> Self {
        let blocks = texts.div_ceil(COLUMNS);
        Self {
            rows: vec![0.0; texts * blocks * COLUMNS],
            row_length: blocks * COLUMNS,
            waiting: 0,
            counts: vec![[[0.0; COLUMNS]; BATCH]; blocks],
            terms: vec![Vec::new(); texts],
        }
    }

    /// Adds each holder's term for each holder's occurrences.
    #[inline]
    pub fn add(&mut self, holders: &[Holder]) {
        if holders.len() * MAX_TEXTS_PER_HOLDER < self.terms.len() {
            for model in holders {
                let term = rounded(model.term);
                let row = &mut self.rows[model.text * self.row_length..][..self.row_length];
                for holder in holders {
                    row[holder.text] += term * holder.count;
                }
            }
            return;
        }
        for holder in holders {
            self.counts[holder.text / COLUMNS][self.waiting][holder.text % COLUMNS] = holder.count;
            self.terms[holder.text].push((self.waiting, rounded(holder.term)));
        }
        self.waiting += 1;
        if self.waiting == BATCH {
            self.add_waiting();
        }
    }

    fn add_waiting(&mut self) {
        add_batch(self.rows.as_chunks_mut().0, &self.counts, &self.terms);
        self.counts.as_flattened_mut().fill([0.0; COLUMNS]);
        self.terms.iter_mut().for_each(Vec::clear);
        self.waiting = 0;
    }

    /// By model, then by text.
    pub fn finish(mut self) -> Vec<f64> {
        self.add_waiting();
        let rows = self.rows.chunks(self.row_length);
        rows.flat_map(|row| &row[..self.terms.len()])
            .copied()
            .collect()
    }
}

#[multiversion(targets = "simd")]
fn add_batch(rows: &mut [Block], counts: &[[Block; BATCH]], terms: &[Vec<(usize, f64)>]) {
    for (block, of_block) in counts.iter().enumerate() {
        for (model, terms) in terms.iter().enumerate() {
            let in_row = &mut rows[model * counts.len() + block];
            let mut sums = *in_row;
            for &(addition, term) in terms {
                for (sum, count) in sums.iter_mut().zip(&of_block[addition % BATCH]) {
                    *sum += term * count;
                }
            }
            *in_row = sums;
        }
    }
}

/// To whole units, so that every sum is exact and no order of adding changes it.
#[inline(always)]
fn rounded(nats: f64) -> f64 {
    // A number of this size has no digits below a unit.
    const COARSE: f64 = 1.5 * NATS_PER_UNIT / f64::EPSILON;
    (nats + COARSE) - COARSE
}
