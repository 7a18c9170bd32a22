//! Counts keys in two steps: deals them into queues by their hash, then counts each queue
//! in a table that fits the cache. One large table would wait for memory at every key.

use super::count::Entry;
use super::key::Key;

/// The keys in a queue, and the slots of the table, as powers of two.
const QUEUE_BITS: u32 = 14;
const TABLE_BITS: u32 = 14;

#[derive(Default)]
pub(super) struct Counter<K> {
    queues: Vec<Vec<K>>,
    /// How many of the queues are in use, as a power of two.
    bits: u32,
    queued: usize,
    /// Linear probing; a count of zero marks a free slot.
    slots: Vec<Entry<K>>,
}

impl<K: Key> Counter<K> {
    const MAX_QUEUED: usize = (192 << 20) / size_of::<K>();

    /// Chooses the number of queues for text of this length.
    pub fn prepare(&mut self, bytes: usize) {
        let keys = bytes.min(Self::MAX_QUEUED);
        self.bits = (keys >> QUEUE_BITS).max(1).ilog2();
        self.queues
            .resize_with(self.queues.len().max(1 << self.bits), Vec::new);
        self.queues[..1 << self.bits]
            .iter_mut()
            .for_each(|queue| queue.reserve_exact(keys >> self.bits));
    }

    pub fn add(&mut self, keys: &[K], receive: &mut impl FnMut(Entry<K>)) {
        let (queues, shift) = (&mut self.queues[..], 32 - self.bits);
        keys.iter()
            .for_each(|&key| queues[(key.scatter() >> 32 >> shift) as usize].push(key));
        self.queued += keys.len();
        if self.queued > Self::MAX_QUEUED {
            self.flush(receive);
        }
    }

    /// Hands over the counts of all the keys that wait. A key may come in several entries.
    pub fn flush(&mut self, receive: &mut impl FnMut(Entry<K>)) {
        let (bits, spent) = ((self.queued.max(16).ilog2() + 2).min(TABLE_BITS), self.bits);
        self.slots.resize(1 << bits, Entry::default());
        let slots = &mut self.slots[..];
        for queue in &mut self.queues[..1 << spent] {
            let mut filled = 0;
            for block in queue.chunks(slots.len() / 8) {
                for &key in block {
                    let mut at = (key.scatter() << spent >> (64 - bits)) as usize;
                    // One branch, not the compiler's two: whether a key is new cannot be predicted.
                    while std::hint::black_box(({ slots[at].key } != key) & (slots[at].count != 0))
                    {
                        at = (at + 1) & ((1 << bits) - 1);
                    }
                    filled += usize::from(slots[at].count == 0);
                    slots[at].key = key;
                    slots[at].count += 1;
                }
                if filled * 2 > slots.len() {
                    drain(slots, receive);
                    filled = 0;
                }
            }
            drain(slots, receive);
            queue.clear();
        }
        self.queued = 0;
    }
}

fn drain<K: Key>(slots: &mut [Entry<K>], receive: &mut impl FnMut(Entry<K>)) {
    for block in slots.as_chunks_mut::<64>().0 {
        let mut used = block
            .iter()
            .rev()
            .fold(0u64, |used, slot| used << 1 | u64::from(slot.count != 0));
        while used != 0 {
            receive(std::mem::take(&mut block[used.trailing_zeros() as usize]));
            used &= used - 1;
        }
    }
}
