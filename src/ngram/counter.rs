//! Counts keys in two steps: deals them into queues by their hash, then counts each queue
//! in a table that fits the cache. One large table would wait for memory at every key.

use super::count::Entry;
use super::key::Key;

/// The keys in a queue, and the slots of the table, as powers of two. With 64-bit keys the table
/// takes 256 kB, which a second-level cache holds.
const QUEUE_BITS: u32 = 14;
const TABLE_BITS: u32 = 14;

/// The memory for one thread's waiting keys. Set by judgement: with less, a long text is counted
/// in more rounds, each of which repeats entries.
const MAX_QUEUED_BYTES: usize = 192 << 20;

/// The table is emptied once it is half full, which is looked at after keys for an eighth of it.
const BLOCKS_PER_TABLE: usize = 8;

#[derive(Default)]
pub(super) struct Counter<K> {
    queues: Vec<Vec<K>>,
    /// How many of the queues are in use, as a power of two.
    queue_bits: u32,
    queued: usize,
    /// Linear probing; a count of zero marks a free slot.
    slots: Vec<Entry<K>>,
}

impl<K: Key> Counter<K> {
    const MAX_QUEUED: usize = MAX_QUEUED_BYTES / size_of::<K>();

    /// Chooses the number of queues for text of this length.
    pub fn prepare(&mut self, bytes: usize) {
        let keys = bytes.min(Self::MAX_QUEUED);
        self.queue_bits = (keys >> QUEUE_BITS).max(1).ilog2();
        let in_use = 1 << self.queue_bits;
        if self.queues.len() < in_use {
            self.queues.resize_with(in_use, Vec::new);
        }
        for queue in &mut self.queues[..in_use] {
            queue.reserve_exact(keys >> self.queue_bits);
        }
    }

    pub fn add(&mut self, keys: &[K], receive: &mut impl FnMut(Entry<K>)) {
        let queues = &mut self.queues[..];
        // In two steps, since one queue would need a shift by all 64 bits.
        let shift = 32 - self.queue_bits;
        for &key in keys {
            queues[(key.scatter() >> 32 >> shift) as usize].push(key);
        }
        self.queued += keys.len();
        if self.queued > Self::MAX_QUEUED {
            self.flush(receive);
        }
    }

    /// Hands over the counts of all the keys that wait. A key may come in several entries.
    pub fn flush(&mut self, receive: &mut impl FnMut(Entry<K>)) {
        // Four slots a key, and 64 at least, which `drain` takes at a time.
        let bits = (self.queued.max(16).ilog2() + 2).min(TABLE_BITS);
        // The hash's highest bits chose the queue, so the next ones choose the slot.
        let queue_bits = self.queue_bits;
        self.slots.resize(1 << bits, Entry::default());
        let slots = &mut self.slots[..];
        for queue in &mut self.queues[..1 << queue_bits] {
            let mut filled = 0;
            for block in queue.chunks(slots.len() / BLOCKS_PER_TABLE) {
                for &key in block {
                    let mut at = (key.scatter() << queue_bits >> (64 - bits)) as usize;
                    // One branch, not two: whether a key is new cannot be predicted.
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

/// Empties the table. A bit for each used slot spares a branch for each free one.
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
