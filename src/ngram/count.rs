//! Counts n-grams and sorts the distinct ones.

use rayon::prelude::*;

use super::alphabet::Alphabet;
use super::key::{Key, Layout};
use super::windows::Member;
use crate::Progress;
use crate::memory::prefetch;

/// How often an n-gram occurs in one owner: a model's training texts, or one test text.
/// The same n-gram and owner may have several entries, which add up.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry<K> {
    pub key: K,
    pub count: u32,
    pub owner: u32,
}

/// Sorted entries, in a bucket for each value of the highest symbol.
pub(super) type Buckets<K> = Vec<Vec<Entry<K>>>;

pub(super) fn count<K: Key>(
    texts: &[(u32, Member)],
    alphabet: &Alphabet,
    layout: Layout,
    progress: &dyn Progress,
) -> Buckets<K> {
    let count_shard = |shard: &[(u32, Member)]| {
        let mut buckets = vec![Vec::new(); alphabet.letters.len()];
        let mut table = Table::default();
        for owned in shard.chunk_by(|a, b| a.0 == b.0) {
            table.reset(owned.iter().map(|(_, member)| member.text.len()).sum());
            for (_, member) in owned {
                member.windows(alphabet, layout, |keys| table.add(keys));
                progress.advance(member.text.len() as u64);
            }
            table.drain(|entry| buckets[layout.symbol(entry.key, 0)].push(Entry { owner: owned[0].0, ..entry }));
        }
        buckets
    };
    let counted: Vec<Buckets<K>> = shards(texts).into_par_iter().with_max_len(1).map(count_shard).collect();

    let mut pieces: Vec<Buckets<K>> = vec![Vec::new(); alphabet.letters.len()];
    for buckets in counted {
        pieces.iter_mut().zip(buckets).for_each(|(pieces, piece)| pieces.push(piece));
    }
    pieces.into_par_iter().with_max_len(1).map(|pieces| sorted(pieces, layout)).collect()
}

/// Cuts the work so that every thread has some, but an owner's texts stay together where
/// they can: each cut through an owner repeats entries.
fn shards<'a, 'b>(texts: &'a [(u32, Member<'b>)]) -> Vec<&'a [(u32, Member<'b>)]> {
    let total: usize = texts.iter().map(|(_, member)| member.text.len()).sum();
    let most = (total / rayon::current_num_threads()).clamp(1 << 20, 1 << 28);
    let mut bytes = 0;
    let together = |a: &(u32, Member), b: &(u32, Member)| {
        bytes += a.1.text.len();
        let stay = bytes < if a.0 == b.0 { most } else { most / 8 };
        bytes *= usize::from(stay);
        stay
    };
    texts.chunk_by(together).collect()
}

/// A counting sort on the leading bits leaves pieces that can be sorted within the cache.
fn sorted<K: Key>(pieces: Buckets<K>, layout: Layout) -> Vec<Entry<K>> {
    let total: usize = pieces.iter().map(Vec::len).sum();
    let bits = layout.shift(0).min(14).min(total.max(1).ilog2());
    let digit = |entry: &Entry<K>| ((entry.key >> (layout.shift(0) - bits)).low_bits() & ((1 << bits) - 1)) as usize;
    let mut ends = vec![0; 1 << bits];
    pieces.iter().flatten().for_each(|entry| ends[digit(entry)] += 1);
    let mut start = 0;
    for end in &mut ends {
        start += std::mem::replace(end, start);
    }
    let mut entries = vec![Entry::default(); total];
    pieces.iter().flatten().for_each(|entry| {
        let end = &mut ends[digit(entry)];
        entries[*end] = *entry;
        *end += 1;
    });
    let mut start = 0;
    for end in ends {
        entries[start..end].sort_unstable_by_key(|entry| entry.key);
        start = end;
    }
    entries
}

/// A hash table of counts with linear probing. A count of zero marks a free slot.
/// Unlike a general map it takes keys in blocks, and so can load their slots ahead of need.
#[derive(Default)]
struct Table<K> {
    slots: Vec<Entry<K>>,
    used: usize,
}

impl<K: Key> Table<K> {
    /// Empties the table and sizes it for text of this length.
    fn reset(&mut self, bytes: usize) {
        // Distinct n-grams grow with about the 0.7th power of a text's length.
        let expected = bytes.min((22.0 * (bytes as f64).powf(0.7)) as usize);
        self.slots.clear();
        self.slots.resize(2 * expected + 16, Entry::default());
        self.used = 0;
    }

    #[inline]
    fn home(key: K, slots: usize) -> usize {
        ((u128::from(key.scatter()) * slots as u128) >> 64) as usize
    }

    fn add(&mut self, keys: &[K]) {
        const AHEAD: usize = 32;
        if (self.used + keys.len()) * 4 > self.slots.len() * 3 {
            self.grow(keys.len());
        }
        let (slots, mut used) = (&mut self.slots[..], self.used);
        for (at, &key) in keys.iter().enumerate() {
            if let Some(&later) = keys.get(at + AHEAD) {
                prefetch(&slots[Self::home(later, slots.len())]);
            }
            let slot = Self::slot(slots, key);
            used += usize::from(slot.count == 0);
            slot.key = key;
            slot.count += 1;
        }
        self.used = used;
    }

    /// The slot that holds `key`, or the free one where it belongs.
    #[inline]
    fn slot(slots: &mut [Entry<K>], key: K) -> &mut Entry<K> {
        let mut at = Self::home(key, slots.len());
        // One comparison for both cases, since whether a key is new cannot be predicted.
        while std::hint::select_unpredictable(slots[at].count == 0, key, slots[at].key) != key {
            at = if at + 1 == slots.len() { 0 } else { at + 1 };
        }
        &mut slots[at]
    }

    #[cold]
    fn grow(&mut self, incoming: usize) {
        let mut larger = vec![Entry::default(); 3 * (self.used + incoming)];
        self.drain(|entry| *Self::slot(&mut larger, entry.key) = entry);
        self.slots = larger;
    }

    fn drain(&mut self, mut receive: impl FnMut(Entry<K>)) {
        for block in self.slots.chunks_mut(1024) {
            let mut kept = 0;
            for at in 0..block.len() {
                let entry = block[at];
                block[kept] = entry;
                kept += usize::from(entry.count != 0);
            }
            block[..kept].iter().copied().for_each(&mut receive);
        }
    }
}
