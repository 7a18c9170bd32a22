//! Which texts have each 8-word sequence.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::model::text::shingles::{WORDS, mix, shingles, skeleton_hash};
use crate::screen::vocabulary::{Tokens, Vocabulary};
use crate::{Progress, Result};

// These affect only time and memory, and were set by judgement.

/// More sequences than this (256 MB) are sorted in several passes.
const MAX_SEQUENCES_PER_PASS: usize = 1 << 24;

/// Each pass reads all the words, so there are few.
const MAX_PASSES: usize = 4;

/// Sequences are dealt into buckets by the first bits of their hashes, and each is sorted alone.
const BUCKET_BITS: u32 = 8;
const BUCKETS: usize = 1 << BUCKET_BITS;

/// With this many counters for each sequence, about one unique sequence in nine is sorted in vain.
const COUNTERS_PER_SEQUENCE: usize = 8;

/// Two shards of texts for each thread even out the work.
const SHARDS_PER_THREAD: usize = 2;

pub(super) struct SequenceIndex {
    /// The distinct sets of texts that share a sequence, each in order. The first is empty.
    pub sets: Vec<Vec<u32>>,
    /// For each word of each text, the set that has the sequence beginning there.
    pub set_at: Vec<Vec<u32>>,
}

impl SequenceIndex {
    pub fn of(vocabulary: &Vocabulary, progress: &dyn Progress) -> Result<Self> {
        let sequences = Sequences::of(vocabulary);
        let texts = vocabulary.texts.iter();
        let mut set_at: Vec<Vec<u32>> = texts.map(|text| vec![0; text.tokens.len()]).collect();
        let mut numbers: HashMap<Vec<u32>, u32> = HashMap::default();
        numbers.insert(Vec::new(), 0);
        for pass in 0..sequences.passes {
            for bucket in sequences.repeated(pass, progress)? {
                progress.go_on()?;
                record_sets(&bucket, &mut numbers, &mut set_at);
            }
        }
        let mut sets = vec![Vec::new(); numbers.len()];
        for (texts, number) in numbers {
            sets[number as usize] = texts;
        }
        Ok(Self { sets, set_at })
    }
}

/// Numbers the set of texts that has each of the `sorted` sequences, and notes it at each place.
fn record_sets(
    sorted: &[Occurrence],
    numbers: &mut HashMap<Vec<u32>, u32>,
    set_at: &mut [Vec<u32>],
) {
    let mut texts = Vec::new();
    for occurrences in sorted.chunk_by(|a, b| a.hash == b.hash) {
        texts.clear();
        texts.extend(occurrences.iter().map(|occurrence| occurrence.text));
        texts.sort_unstable();
        texts.dedup();
        if texts.len() == 1 {
            continue;
        }
        let set = match numbers.get(&texts) {
            Some(&known) => known,
            None => {
                let new = numbers.len() as u32;
                numbers.insert(texts.clone(), new);
                new
            }
        };
        for occurrence in occurrences {
            set_at[occurrence.text as usize][occurrence.word as usize] = set;
        }
    }
}

#[derive(Clone, Copy)]
struct Occurrence {
    hash: u64,
    text: u32,
    word: u32,
}

type Bucket = Vec<Occurrence>;

/// The sequences of all texts, to be read in passes.
struct Sequences<'a> {
    texts: &'a [Tokens],
    /// The hash of the skeleton of each word in the vocabulary.
    skeletons: Vec<u64>,
    /// A power of two. The last bits of a sequence's hash say which pass takes it.
    passes: u64,
    shards: usize,
}

impl<'a> Sequences<'a> {
    fn of(vocabulary: &'a Vocabulary) -> Self {
        let tokens: usize = vocabulary.texts.iter().map(|text| text.tokens.len()).sum();
        let passes = tokens.div_ceil(MAX_SEQUENCES_PER_PASS).next_power_of_two();
        let words = vocabulary.words.par_iter();
        Self {
            texts: &vocabulary.texts,
            skeletons: words.map(|word| skeleton_hash(word)).collect(),
            passes: passes.min(MAX_PASSES) as u64,
            shards: rayon::current_num_threads() * SHARDS_PER_THREAD,
        }
    }

    /// The sequences of one pass that may occur twice, in sorted buckets.
    fn repeated(&self, pass: u64, progress: &dyn Progress) -> Result<Vec<Bucket>> {
        let by_shard: Vec<Vec<Bucket>> = (0..self.shards)
            .into_par_iter()
            .map(|shard| self.deal(shard, pass, progress))
            .collect::<Result<_>>()?;
        let sort = |bucket: usize| {
            progress.go_on()?;
            let pieces: Vec<&Bucket> = by_shard.iter().map(|shard| &shard[bucket]).collect();
            Ok(sort_repeated(&pieces))
        };
        (0..BUCKETS).into_par_iter().map(sort).collect()
    }

    /// Deals the sequences of one pass over one shard of the texts into buckets.
    fn deal(&self, shard: usize, pass: u64, progress: &dyn Progress) -> Result<Vec<Bucket>> {
        let texts = (0..).zip(self.texts).skip(shard).step_by(self.shards);
        let tokens: usize = texts.clone().map(|(_, text)| text.tokens.len()).sum();
        let expected = tokens / (self.passes as usize * BUCKETS);
        let mut buckets: Vec<Bucket> = (0..BUCKETS)
            .map(|_| Vec::with_capacity(expected + expected / 8))
            .collect();
        for (text, tokens) in texts {
            progress.go_on()?;
            let types = tokens.types.iter();
            let skeletons: Vec<u64> = types.map(|&word| self.skeletons[word as usize]).collect();
            let words = tokens.tokens.iter().map(|&token| skeletons[token as usize]);
            let mut add = |hash: u64, word: u32| {
                if hash & (self.passes - 1) == pass {
                    let bucket = (hash >> (u64::BITS - BUCKET_BITS)) as usize;
                    buckets[bucket].push(Occurrence { hash, text, word });
                }
            };
            // A text shorter than a sequence can still be a copy.
            if (1..WORDS).contains(&tokens.tokens.len()) {
                add(words.fold(0, |hash, word| mix(hash ^ word)), 0);
                continue;
            }
            for (hash, word) in shingles(words).zip(0..) {
                add(hash, word);
            }
        }
        Ok(buckets)
    }
}

/// The occurrences whose hash may occur twice, sorted. Most are unique, and need no sorting.
fn sort_repeated(pieces: &[&Bucket]) -> Bucket {
    let occurrences: usize = pieces.iter().map(|piece| piece.len()).sum();
    let mut counters = vec![0u8; (COUNTERS_PER_SEQUENCE * occurrences).next_power_of_two()];
    let mask = counters.len() - 1;
    // The first and last bits of the hashes are the same throughout a bucket.
    let counter_of = |occurrence: &Occurrence| (occurrence.hash >> 16) as usize & mask;
    for &piece in pieces {
        for occurrence in piece {
            let counter = &mut counters[counter_of(occurrence)];
            *counter = counter.saturating_add(1);
        }
    }
    let mut repeated = Vec::new();
    for &piece in pieces {
        for occurrence in piece {
            if counters[counter_of(occurrence)] > 1 {
                repeated.push(*occurrence);
            }
        }
    }
    repeated.sort_unstable_by_key(|occurrence| occurrence.hash);
    repeated
}
