//! The discounts of modified Kneser-Ney, estimated from counts of counts.

use rayon::prelude::*;

use super::count::{Buckets, Entry};
use super::key::{Key, Layout};
use super::tally::Tally;
use super::tree::{LANES, Lanes, lanes};
use crate::{Progress, Result};

/// What is taken from counts of 1, 2, and 3 or more.
pub(super) type Discounts = [Lanes; 3];

/// For an order whose estimates are unusable. They are those of KenLM's `--discount_fallback`.
const FALLBACK_DISCOUNTS: [f64; 3] = [0.5, 1.0, 1.5];

/// For each count from 1 to 4, how many n-grams of one order have it.
#[derive(Clone, Copy, Default)]
struct CountsOfCounts([[u64; LANES]; 4]);

/// The discounts of each order, lowest first. `unigrams` holds the lowest order's counts.
pub(super) fn discounts<K: Key>(
    train: &Buckets<K>,
    unigrams: &Tally,
    layout: Layout,
    progress: &dyn Progress,
) -> Result<Vec<Discounts>> {
    let zeros = || vec![CountsOfCounts::default(); layout.order];
    let of_bucket = |tally: &mut Tally, bucket: &Vec<Entry<K>>| -> Result<_> {
        progress.go_on()?;
        let mut by_order = zeros();
        count_counts(bucket, layout, 1, tally, &mut by_order);
        Ok(by_order)
    };
    let mut by_order = (train.par_iter().with_max_len(1))
        .map_init(|| Tally::new(train.len()), of_bucket)
        .try_reduce(zeros, |mut sums, more| {
            for (sum, more) in sums.iter_mut().zip(&more) {
                sum.merge(more);
            }
            Ok(sums)
        })?;
    for counts in &unigrams.counts {
        for (lane, &count) in counts.iter().enumerate() {
            by_order[0].add(lane, count);
        }
    }
    Ok(by_order.iter().map(CountsOfCounts::discounts).collect())
}

/// Adds the counts of a context of `length` symbols, and of all longer ones.
fn count_counts<K: Key>(
    entries: &[Entry<K>],
    layout: Layout,
    length: usize,
    tally: &mut Tally,
    by_order: &mut [CountsOfCounts],
) {
    let Some((highest, lower)) = by_order[length..].split_last_mut() else {
        return;
    };
    // Most long contexts have one n-gram, whose continuation counts are all one.
    if let [only] = entries {
        for order in lower {
            order.add(only.lane(), 1.0);
        }
        highest.add(only.lane(), f64::from(only.count));
        return;
    }
    tally.add_continuations(entries, layout, length);
    tally.drain_continuations(|lane, count| by_order[length].add(lane, count));
    if length + 1 < layout.order {
        for longer in layout.runs(entries, length) {
            count_counts(longer, layout, length + 1, tally, by_order);
        }
    }
}

impl CountsOfCounts {
    /// Counts outside 1 to 4 add nothing, without a branch.
    #[inline]
    fn add(&mut self, lane: usize, count: f64) {
        let class = (count as usize).wrapping_sub(1);
        self.0[class % 4][lane] += u64::from(class < 4);
    }

    fn merge(&mut self, other: &Self) {
        let sums = self.0.as_flattened_mut().iter_mut();
        for (sum, more) in sums.zip(other.0.as_flattened()) {
            *sum += more;
        }
    }

    fn discounts(&self) -> Discounts {
        [0, 1, 2].map(|class| lanes(|lane| self.discounts_of_lane(lane)[class]))
    }

    /// Chen and Goodman (1998), equation 26.
    fn discounts_of_lane(&self, lane: usize) -> [f64; 3] {
        let n = self.0.map(|counts| counts[lane] as f64);
        let y = n[0] / (n[0] + 2.0 * n[1]);
        let estimated = [1, 2, 3].map(|k| k as f64 - (k + 1) as f64 * y * n[k] / n[k - 1]);
        if (0..3).all(|k| n[k] > 0.0 && estimated[k] > 0.0) {
            estimated
        } else {
            FALLBACK_DISCOUNTS
        }
    }
}
