//! Counts n-grams and sorts the distinct ones.

use rayon::prelude::*;

use super::alphabet::Alphabet;
use super::counter::Counter;
use super::key::{Key, Layout};
use super::tree::LANES;
use super::windows::TextInGroup;
use crate::{Progress, Result};

/// The bounds on a thread's piece of work, in bytes. Set by judgement: smaller shards repeat more
/// entries, and larger ones take more memory and leave threads idle.
const MIN_SHARD_BYTES: usize = 1 << 20;
const MAX_SHARD_BYTES: usize = 1 << 28;

/// A cut between owners repeats no entries, so it is made in a shard this many times smaller.
const EARLIER_BETWEEN_OWNERS: usize = 8;

/// The most bits that a counting sort goes by. Its table then fits the second-level cache.
const MAX_RADIX_BITS: u32 = 14;

/// How often an n-gram occurs in one owner: a model's training texts, or one test text.
/// The same n-gram and owner may have several entries, which add up.
#[derive(Clone, Copy, Default)]
// Padding would add a third to the entries of wide keys.
#[repr(C, packed(8))]
pub(super) struct Entry<K> {
    pub key: K,
    pub count: u32,
    pub owner: u32,
}

impl<K> Entry<K> {
    /// The model of a training entry. The remainder spares a check of bounds.
    #[inline(always)]
    pub fn lane(&self) -> usize {
        self.owner as usize % LANES
    }
}

/// Sorted entries, in a bucket for each value of the highest symbol.
pub(super) type Buckets<K> = Vec<Vec<Entry<K>>>;

/// A text, and whose counts it adds to.
pub(super) struct OwnedText<'a> {
    pub owner: u32,
    pub text: TextInGroup<'a>,
}

pub(super) fn count<K: Key>(
    texts: &[OwnedText],
    alphabet: &Alphabet,
    layout: Layout,
    progress: &dyn Progress,
) -> Result<Buckets<K>> {
    let count_shard = |counter: &mut Counter<K>, shard: &[OwnedText]| {
        let mut buckets = vec![Vec::new(); alphabet.letters.len()];
        for texts in shard.chunk_by(|a, b| a.owner == b.owner) {
            let owner = texts[0].owner;
            let mut receive = |entry: Entry<K>| {
                buckets[layout.symbol(entry.key, 0)].push(Entry { owner, ..entry })
            };
            counter.prepare(bytes(texts));
            for OwnedText { text, .. } in texts {
                text.windows(alphabet, layout, progress, |keys| {
                    counter.add(keys, &mut receive)
                })?;
                progress.advance(text.body.len() as u64);
            }
            counter.flush(&mut receive);
        }
        Ok(buckets)
    };
    let by_shard: Vec<Buckets<K>> = (shards(texts).into_iter().par_bridge())
        .map_init(Counter::default, count_shard)
        .collect::<Result<_>>()?;

    let mut by_symbol: Vec<Vec<Vec<Entry<K>>>> = vec![Vec::new(); alphabet.letters.len()];
    for buckets in by_shard {
        for (pieces, piece) in by_symbol.iter_mut().zip(buckets) {
            pieces.push(piece);
        }
    }
    (by_symbol.into_par_iter().with_max_len(1))
        .map(|pieces| {
            progress.go_on()?;
            Ok(sorted(pieces, layout))
        })
        .collect()
}

fn bytes(texts: &[OwnedText]) -> usize {
    texts.iter().map(|owned| owned.text.body.len()).sum()
}

/// Cuts the work so that every thread has some, but an owner's texts stay together where
/// they can: each cut through an owner repeats entries.
fn shards<'a, 'b>(texts: &'a [OwnedText<'b>]) -> Vec<&'a [OwnedText<'b>]> {
    let per_thread = bytes(texts) / rayon::current_num_threads();
    let shard_bytes = per_thread.clamp(MIN_SHARD_BYTES, MAX_SHARD_BYTES);
    let mut shards = Vec::new();
    let mut start = 0;
    let mut filled = 0;
    for (at, owned) in texts.iter().enumerate() {
        filled += owned.text.body.len();
        let limit = match texts.get(at + 1) {
            Some(next) if next.owner == owned.owner => shard_bytes,
            Some(_) => shard_bytes / EARLIER_BETWEEN_OWNERS,
            None => 0,
        };
        if filled >= limit {
            shards.push(&texts[start..=at]);
            start = at + 1;
            filled = 0;
        }
    }
    shards
}

/// A counting sort on the leading bits leaves runs that can be sorted within the cache.
fn sorted<K: Key>(pieces: Vec<Vec<Entry<K>>>, layout: Layout) -> Vec<Entry<K>> {
    let total: usize = pieces.iter().map(Vec::len).sum();
    let bits = (layout.shift(0).min(MAX_RADIX_BITS)).min(total.max(1).ilog2());
    let digit = |entry: &Entry<K>| {
        ((entry.key >> (layout.shift(0) - bits)).low_bits() & ((1 << bits) - 1)) as usize
    };
    // For each digit: first its count, then where its next entry goes, and at last its end.
    let mut ends = vec![0; 1 << bits];
    for piece in &pieces {
        for entry in piece {
            ends[digit(entry)] += 1;
        }
    }
    let mut start = 0;
    for end in &mut ends {
        start += std::mem::replace(end, start);
    }
    let mut entries = vec![Entry::default(); total];
    for piece in &pieces {
        for entry in piece {
            let end = &mut ends[digit(entry)];
            entries[*end] = *entry;
            *end += 1;
        }
    }
    let mut start = 0;
    for end in ends {
        entries[start..end].sort_unstable_by_key(|entry| entry.key);
        start = end;
    }
    entries
}
