//! The counts of the symbols that follow one context, for each model of a batch.

use super::count::Entry;
use super::key::{Key, Layout};
use super::kneser_ney::Discounts;
use super::tree::{LANES, Lanes, at_least_one, lanes};

/// How a context's counts are mixed with the probabilities of the next shorter context.
pub(super) struct Mixture {
    /// Turns a count into the symbol's own share.
    pub scale: Lanes,
    /// The share that is left to the shorter context.
    pub kept: Lanes,
}

/// Filled for one context after another, and empty in between.
pub(super) struct Tally {
    /// By symbol.
    pub counts: Vec<Lanes>,
    /// For Kneser-Ney: the last longer context in which each symbol was seen, plus one.
    last_seen: Vec<[u32; LANES]>,
    /// For Kneser-Ney: the symbols and lanes whose count is not zero.
    touched: Vec<(usize, usize)>,
}

impl Tally {
    pub fn new(symbols: usize) -> Self {
        Self {
            counts: vec![[0.0; LANES]; symbols],
            last_seen: vec![[0; LANES]; symbols],
            touched: Vec::new(),
        }
    }

    /// Counts how often each symbol follows the context, and returns the total.
    #[inline]
    pub fn add_occurrences<K: Key>(&mut self, entries: &[Entry<K>], layout: Layout) -> Lanes {
        let mut total = [0.0; LANES];
        for entry in entries {
            let lane = entry.lane();
            self.counts[layout.predicted(entry.key)][lane] += f64::from(entry.count);
            total[lane] += f64::from(entry.count);
        }
        total
    }

    /// Kneser-Ney's counts for a context of `length` symbols. Below the highest order, a count is
    /// the number of distinct symbols seen before the n-gram.
    pub fn add_continuations<K: Key>(
        &mut self,
        entries: &[Entry<K>],
        layout: Layout,
        length: usize,
    ) {
        let is_highest = length + 1 == layout.order;
        for entry in entries {
            let symbol = layout.predicted(entry.key);
            let lane = entry.lane();
            let count = &mut self.counts[symbol][lane];
            let before = layout.symbol(entry.key, length) as u32 + 1;
            let last = std::mem::replace(&mut self.last_seen[symbol][lane], before);
            if *count == 0.0 {
                self.touched.push((symbol, lane));
            }
            *count += f64::from(if is_highest {
                entry.count
            } else {
                u32::from((last != before) | (*count == 0.0))
            });
        }
    }

    /// Hands over the lane and value of each continuation count, and leaves the tally empty.
    #[inline]
    pub fn drain_continuations(&mut self, mut receive: impl FnMut(usize, f64)) {
        for (symbol, lane) in self.touched.drain(..) {
            receive(lane, std::mem::take(&mut self.counts[symbol][lane]));
        }
    }

    /// Discounts the continuation counts. What is taken from them is the kept share.
    pub fn discount(&mut self, discounts: &Discounts) -> Mixture {
        let mut total = [0.0; LANES];
        // Summed by class, so that the result does not depend on the order of the entries.
        let mut classes = [[0.0; LANES]; 3];
        for (symbol, lane) in self.touched.drain(..) {
            let count = &mut self.counts[symbol][lane];
            let class = (*count as usize).min(3) - 1;
            total[lane] += *count;
            classes[class][lane] += 1.0;
            *count -= discounts[class][lane];
        }
        let mut taken = [0.0; LANES];
        for (class, discount) in classes.iter().zip(discounts) {
            taken = lanes(|l| taken[l] + class[l] * discount[l]);
        }
        let scale = lanes(|l| 1.0 / at_least_one(total[l]));
        let kept = lanes(|l| {
            if total[l] > 0.0 {
                taken[l] * scale[l]
            } else {
                1.0
            }
        });
        Mixture { scale, kept }
    }

    /// Empties the tally of these entries: all at once if they are many, else one by one.
    #[inline]
    pub fn clear<K: Key>(&mut self, entries: &[Entry<K>], layout: Layout) {
        if entries.len() > 2 * self.counts.len() {
            self.counts.fill([0.0; LANES]);
            return;
        }
        for entry in entries {
            self.counts[layout.predicted(entry.key)][entry.lane()] = 0.0;
        }
    }
}
