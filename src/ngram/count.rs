//! Counts n-grams and sorts the distinct ones.

use rayon::prelude::*;

use super::alphabet::Alphabet;
use super::counter::Counter;
use super::key::{Key, Layout};
use super::windows::Member;
use crate::Progress;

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

/// Sorted entries, in a bucket for each value of the highest symbol.
pub(super) type Buckets<K> = Vec<Vec<Entry<K>>>;

pub(super) fn count<K: Key>(
    texts: &[(u32, Member)],
    alphabet: &Alphabet,
    layout: Layout,
    progress: &dyn Progress,
) -> Buckets<K> {
    let count_shard = |counter: &mut Counter<K>, shard: &[(u32, Member)]| {
        let mut buckets = vec![Vec::new(); alphabet.letters.len()];
        for owned in shard.chunk_by(|a, b| a.0 == b.0) {
            let mut receive = |entry: Entry<K>| {
                buckets[layout.symbol(entry.key, 0)].push(Entry {
                    owner: owned[0].0,
                    ..entry
                })
            };
            counter.prepare(owned.iter().map(|(_, member)| member.text.len()).sum());
            for (_, member) in owned {
                member.windows(alphabet, layout, |keys| counter.add(keys, &mut receive));
                progress.advance(member.text.len() as u64);
            }
            counter.flush(&mut receive);
        }
        buckets
    };
    let counted: Vec<Buckets<K>> = shards(texts)
        .into_iter()
        .par_bridge()
        .map_init(Counter::default, count_shard)
        .collect();

    let mut pieces: Vec<Buckets<K>> = vec![Vec::new(); alphabet.letters.len()];
    for buckets in counted {
        pieces
            .iter_mut()
            .zip(buckets)
            .for_each(|(pieces, piece)| pieces.push(piece));
    }
    pieces
        .into_par_iter()
        .with_max_len(1)
        .map(|pieces| sorted(pieces, layout))
        .collect()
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
    let digit = |entry: &Entry<K>| {
        ((entry.key >> (layout.shift(0) - bits)).low_bits() & ((1 << bits) - 1)) as usize
    };
    let mut ends = vec![0; 1 << bits];
    pieces
        .iter()
        .flatten()
        .for_each(|entry| ends[digit(entry)] += 1);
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
