//! Passages that stand in more than one text, found by sorting 8-word sequences.
//! Words are compared by their skeletons, so that another edition's spelling still matches.

use foldhash::HashMap;
use rayon::prelude::*;

use super::Shared;
use super::vocabulary::Vocabulary;
use crate::model::text::shingles::{WORDS, mix, shingles, skeleton_hash};

/// A sequence that more texts than this have links each of them to the first only,
/// which keeps the work in proportion to the words.
const CROWD: usize = 32;

/// More sequences than this are sorted in passes; but in four at most, since each reads all the words.
const MAX_AT_ONCE: usize = 1 << 24;

/// A passage of this many words is substantial: longer than a formula or a proverb.
const PASSAGE: u64 = 50;

#[derive(Clone, Copy, Default)]
struct Occurrence {
    hash: u64,
    text: u32,
    word: u32,
}

/// For each text, the others with which it shares a substantial passage.
pub(super) fn find(vocabulary: &Vocabulary) -> Vec<Vec<Shared>> {
    let (holders, held_by) = holders(vocabulary);
    let scan = |(text, held_by): (usize, &Vec<u32>)| {
        let mut covers: HashMap<u32, Cover> = HashMap::default();
        let mut start = 0;
        for run in held_by.chunk_by(|a, b| a == b) {
            let (holders, end) = (
                &holders[run[0] as usize],
                (start + run.len() + WORDS - 1).min(held_by.len()),
            );
            let crowded = holders.len() > CROWD;
            let named = if crowded && holders[0] as usize != text {
                &holders[..1]
            } else {
                holders
            };
            for &other in named.iter().filter(|&&other| other as usize != text) {
                covers
                    .entry(other)
                    .or_default()
                    .add(start as u64, end as u64, crowded);
            }
            start += run.len();
        }
        covers
            .into_iter()
            .filter(|(_, cover)| {
                cover.words > WORDS as u64 || cover.is_substantial(held_by.len() as u64)
            })
            .collect::<HashMap<_, _>>()
    };
    let covers: Vec<HashMap<u32, Cover>> = held_by.par_iter().enumerate().map(scan).collect();

    // What is substantial to either text is recorded for both.
    let mut shared = vec![Vec::new(); covers.len()];
    for (text, own) in covers.iter().enumerate() {
        for (&other, cover) in own
            .iter()
            .filter(|(_, cover)| cover.is_substantial(held_by[text].len() as u64))
        {
            let (other, crowded) = (other as usize, cover.crowded * 2 > cover.words);
            let theirs = covers[other]
                .get(&(text as u32))
                .map_or(cover.words.min(WORDS as u64), |cover| cover.words);
            shared[text].push(Shared {
                other,
                words: cover.words,
                crowded,
            });
            shared[other].push(Shared {
                other: text,
                words: theirs,
                crowded,
            });
        }
    }
    for links in &mut shared {
        links.sort_by_key(|link| (link.other, !link.crowded));
        links.dedup_by_key(|link| link.other);
    }
    shared
}

/// The distinct sets of texts that have a sequence in common, the empty set first; and for
/// each word of each text, the set that has the sequence beginning there.
fn holders(vocabulary: &Vocabulary) -> (Vec<Vec<u32>>, Vec<Vec<u32>>) {
    const BUCKET_BITS: u32 = 8;
    let skeletons: Vec<u64> = vocabulary
        .words
        .par_iter()
        .map(|word| skeleton_hash(word))
        .collect();
    let words: usize = vocabulary.texts.iter().map(|text| text.tokens.len()).sum();
    let passes = words.div_ceil(MAX_AT_ONCE).next_power_of_two().min(4) as u64;
    let mut held_by: Vec<Vec<u32>> = vocabulary
        .texts
        .iter()
        .map(|text| vec![0; text.tokens.len()])
        .collect();
    let mut sets: HashMap<Vec<u32>, u32> = [(Vec::new(), 0)].into_iter().collect();
    let shards = rayon::current_num_threads() * 2;
    for pass in 0..passes {
        let gather = |shard: usize| {
            let own = || (0u32..).zip(&vocabulary.texts).skip(shard).step_by(shards);
            let expected = own().map(|(_, text)| text.tokens.len()).sum::<usize>()
                / ((passes as usize) << BUCKET_BITS);
            let mut buckets: Vec<Vec<Occurrence>> = (0..1 << BUCKET_BITS)
                .map(|_| Vec::with_capacity(expected + expected / 8))
                .collect();
            for (text, tokens) in own() {
                let types: Vec<u64> = tokens
                    .types
                    .iter()
                    .map(|&number| skeletons[number as usize])
                    .collect();
                let words = || tokens.tokens.iter().map(|&token| types[token as usize]);
                // A text shorter than a sequence can still be a copy.
                let whole = (1..WORDS)
                    .contains(&tokens.tokens.len())
                    .then(|| words().fold(0, |hash, word| mix(hash ^ word)));
                for (hash, word) in shingles(words())
                    .chain(whole)
                    .zip(0..)
                    .filter(|(hash, _)| hash & (passes - 1) == pass)
                {
                    buckets[(hash >> (64 - BUCKET_BITS)) as usize].push(Occurrence {
                        hash,
                        text,
                        word,
                    });
                }
            }
            buckets
        };
        let gathered: Vec<_> = (0..shards).into_par_iter().map(gather).collect();
        let repeated: Vec<Vec<Occurrence>> = (0..1 << BUCKET_BITS)
            .into_par_iter()
            .map(|bucket| repeats(gathered.iter().map(|buckets| &buckets[bucket][..])))
            .collect();
        drop(gathered);
        let mut texts = Vec::new();
        for run in repeated
            .iter()
            .flat_map(|bucket| bucket.chunk_by(|a, b| a.hash == b.hash))
        {
            texts.clear();
            texts.extend(run.iter().map(|occurrence| occurrence.text));
            texts.sort_unstable();
            texts.dedup();
            if texts.len() > 1 {
                let next = sets.len() as u32;
                let set = sets
                    .get(&texts)
                    .copied()
                    .unwrap_or_else(|| *sets.entry(texts.clone()).or_insert(next));
                run.iter().for_each(|occurrence| {
                    held_by[occurrence.text as usize][occurrence.word as usize] = set
                });
            }
        }
    }
    let mut holders = vec![Vec::new(); sets.len()];
    sets.into_iter()
        .for_each(|(texts, set)| holders[set as usize] = texts);
    (holders, held_by)
}

/// The occurrences whose hash may occur twice, sorted. Most are unique, and need no sorting.
fn repeats<'a>(pieces: impl Iterator<Item = &'a [Occurrence]> + Clone) -> Vec<Occurrence> {
    let mut seen =
        vec![0u8; (8 * pieces.clone().map(<[_]>::len).sum::<usize>()).next_power_of_two()];
    let last = seen.len() - 1;
    let slot = |occurrence: &Occurrence| (occurrence.hash >> 16) as usize & last;
    pieces
        .clone()
        .flatten()
        .for_each(|occurrence| seen[slot(occurrence)] = seen[slot(occurrence)].saturating_add(1));
    let mut repeats: Vec<Occurrence> = pieces
        .flatten()
        .filter(|occurrence| seen[slot(occurrence)] > 1)
        .copied()
        .collect();
    repeats.sort_unstable_by_key(|occurrence| occurrence.hash);
    repeats
}

/// The words of one text that another has too.
#[derive(Default)]
struct Cover {
    words: u64,
    /// Those of them that a crowd has.
    crowded: u64,
    end: u64,
    /// The words of the passage in hand, and of the longest so far.
    passage: u64,
    longest: u64,
}

impl Cover {
    fn add(&mut self, start: u64, end: u64, crowded: bool) {
        let new = end - start.max(self.end);
        // A passage goes on past a few words that differ.
        self.passage = new
            + if start <= self.end + WORDS as u64 {
                self.passage
            } else {
                0
            };
        self.longest = self.longest.max(self.passage);
        self.words += new;
        self.crowded += new * u64::from(crowded);
        self.end = end;
    }

    /// A whole passage, a third of the text, or scattered pieces that add up to a twentieth of it.
    fn is_substantial(&self, length: u64) -> bool {
        self.longest >= PASSAGE
            || self.words * 3 >= length
            || (self.words >= 2 * PASSAGE && self.words * 20 >= length)
    }
}
