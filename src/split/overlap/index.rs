//! The held-out sequences, numbered in order, and a way to find them from a hash.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::memory::prefetch;
use crate::model::text::shingles::home;

// These affect only the speed, and were set by judgement.

/// With two bits set for each sequence, a filter this full passes a few per cent in vain.
const SEQUENCES_PER_FILTER_WORD: usize = 6;

/// Memory is asked for this many look-ups ahead.
const PREFETCH_DISTANCE: usize = 8;

/// A hash table with chaining, behind a Bloom filter. Links are one more than the number of a
/// sequence, and zero ends a chain.
pub(super) struct Index {
    hashes: Vec<u64>,
    /// For each slot, the link to the first sequence of its chain.
    heads: Vec<u32>,
    /// For each sequence, the link to the next of its chain.
    next: Vec<u32>,
    /// Small enough for the cache, it turns most training sequences away.
    filter: Vec<u64>,
}

impl Index {
    pub fn new(hashes: Vec<u64>) -> Self {
        let ((heads, next), filter) = rayon::join(|| chains(&hashes), || filter(&hashes));
        Self {
            hashes,
            heads,
            next,
            filter,
        }
    }

    pub fn sequences(&self) -> usize {
        self.hashes.len()
    }

    /// Marks as `found` the held-out sequences that are among these.
    pub fn mark(&self, mut hashes: Vec<u64>, found: &[AtomicBool]) {
        self.keep_likely(&mut hashes);
        // Looked up in a pass of their own, so that the loads overlap.
        let heads: Vec<u32> = hashes
            .iter()
            .map(|&hash| self.heads[home(hash, self.heads.len())])
            .collect();
        for (at, (&hash, &head)) in hashes.iter().zip(&heads).enumerate() {
            if let Some(&later) = heads.get(at + PREFETCH_DISTANCE) {
                prefetch(&self.hashes, later as usize);
                prefetch(&self.next, later as usize);
            }
            let mut link = head as usize;
            while let Some(sequence) = link.checked_sub(1) {
                if self.hashes[sequence] == hash {
                    if found[sequence].load(Relaxed) {
                        // Whoever marked it marks its repeats too.
                        break;
                    }
                    found[sequence].store(true, Relaxed);
                }
                link = self.next[sequence] as usize;
            }
        }
    }

    /// Keeps the hashes that pass the filter. Unlike `retain`, it has no branch to mispredict.
    fn keep_likely(&self, hashes: &mut Vec<u64>) {
        let slice = hashes.as_mut_slice();
        let mut kept = 0;
        for at in 0..slice.len() {
            let hash = slice[at];
            slice[kept] = hash;
            let missing = filter_bits(hash) & !self.filter[home(hash, self.filter.len())];
            kept += usize::from(missing == 0);
        }
        hashes.truncate(kept);
    }
}

/// The heads of the chains, and each sequence's link to the next.
fn chains(hashes: &[u64]) -> (Vec<u32>, Vec<u32>) {
    let slots = hashes.len() + 1;
    let mut heads = vec![0; slots];
    let mut next = vec![0; hashes.len()];
    for ((&hash, next), link) in hashes.iter().zip(&mut next).zip(1..) {
        *next = std::mem::replace(&mut heads[home(hash, slots)], link);
    }
    (heads, next)
}

fn filter(hashes: &[u64]) -> Vec<u64> {
    let words = hashes.len() / SEQUENCES_PER_FILTER_WORD + 1;
    let mut filter = vec![0; words];
    for &hash in hashes {
        filter[home(hash, words)] |= filter_bits(hash);
    }
    filter
}

#[inline]
fn filter_bits(hash: u64) -> u64 {
    1 << (hash & 63) | 1 << (hash >> 6 & 63)
}
