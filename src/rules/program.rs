//! A rule set made ready for one language, and its application to running text.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use super::Uncovered;
use super::set::{RuleSet, Step};
use super::word::Rewriter;
use crate::Result;
use crate::memory::prefetch;
use crate::model::text::{Encoding, decode, packed, pieces, run_edges};

/// Tokens are found about a hundred at a time, so that their places in the cache can be
/// prefetched before the first is needed. Set by judgement.
const BLOCK_BYTES: usize = 512;

/// A cache has 2¹⁸ slots, which is 8 MB. Set by judgement: a larger one holds more of a corpus's
/// vocabulary, but each thread has its own.
const CACHE_BITS: u32 = 18;

pub(super) struct Program<'a> {
    set: &'a RuleSet,
    steps: Vec<&'a Step>,
    /// The ASCII signs that may be part of a word, padded to four. All others separate tokens.
    signs: Vec<u8>,
    /// The caches that no thread is using.
    idle_caches: Mutex<Vec<Cache>>,
}

/// What a program made of a text.
pub(super) struct Rewritten {
    pub text: String,
    /// The length of the longest word that a step made. Short words may have been passed over.
    pub longest_word: usize,
}

/// A run of bytes that may hold words.
struct Token {
    start: usize,
    end: usize,
    /// Its bytes as one number, or [`NOT_CACHED`] if they cannot be had so.
    key: u128,
}

const NOT_CACHED: u128 = 0;

impl<'a> Program<'a> {
    pub fn new(set: &'a RuleSet, language: Option<&str>) -> Self {
        let mut signs: Vec<u8> = set
            .word_signs
            .iter()
            .chain(&set.joiners)
            .filter(|c| c.is_ascii())
            .map(|&c| c as u8)
            .collect();
        signs.resize(signs.len().max(4), b'a');
        Self {
            set,
            steps: set
                .steps
                .iter()
                .filter(|step| step.is_for(language))
                .collect(),
            signs,
            idle_caches: Mutex::default(),
        }
    }

    pub fn drops_punctuation(&self) -> bool {
        self.set.drops_punctuation
    }

    pub fn rewriter(&self) -> Rewriter<'a, '_> {
        Rewriter::new(self.set, &self.steps)
    }

    /// Applies the rules to text that begins and ends between words.
    pub fn apply(&self, text: &str, uncovered: &mut Uncovered) -> Result<Rewritten> {
        let idle_cache = self.idle_caches().pop();
        let mut cache = idle_cache.unwrap_or_else(Cache::new);
        let mut rewriter = self.rewriter();
        let bytes = text.as_bytes();
        let drops_punctuation = self.set.drops_punctuation;
        // Room for some growth, and for the cache's writing of 16 bytes at a time.
        let mut out = Vec::with_capacity(bytes.len() + bytes.len() / 8 + 32);
        let mut edges = Vec::new();
        let mut tokens = Vec::new();
        let mut block_start = 0;
        let mut gap_start = 0;
        let mut line_has_word = false;
        for block in pieces(text, BLOCK_BYTES) {
            self.find_tokens(
                bytes,
                block_start..block_start + block.len(),
                &mut edges,
                &mut tokens,
            );
            block_start += block.len();
            for token in &tokens {
                cache.prefetch(token.key);
            }
            for &Token { start, end, key } in &tokens {
                if start != gap_start + 1 || bytes[gap_start] != b' ' {
                    let wrote = write_gap(&bytes[gap_start..start], drops_punctuation, &mut out);
                    line_has_word &= !wrote;
                } else if !drops_punctuation {
                    out.push(b' ');
                }
                gap_start = end;
                let before_space = out.len();
                if drops_punctuation && line_has_word {
                    out.push(b' ');
                }
                let word_start = out.len();
                if !cache.write(key, &mut out) {
                    rewriter.rewrite(&text[start..end], &mut |_, _| ())?;
                    out.extend_from_slice(rewriter.output.as_bytes());
                    // A token with an uncovered letter has to be counted every time.
                    if rewriter.uncovered.is_empty() {
                        cache.insert(key, &rewriter.output);
                    }
                    for &letter in &rewriter.uncovered {
                        uncovered.add(letter, 1);
                    }
                }
                if out.len() == word_start {
                    out.truncate(before_space);
                } else {
                    line_has_word = true;
                }
            }
        }
        write_gap(&bytes[gap_start..], drops_punctuation, &mut out);
        self.idle_caches().push(cache);
        Ok(Rewritten {
            // The decoder checks UTF-8 faster than the standard library does.
            text: decode(out, Some(Encoding::utf8())).0.into_owned(),
            longest_word: rewriter.longest_word,
        })
    }

    fn idle_caches(&self) -> MutexGuard<'_, Vec<Cache>> {
        self.idle_caches
            .lock()
            .expect("no thread panics while it holds the lock")
    }

    /// Replaces `tokens` with those of a block. `edges` is only a buffer.
    fn find_tokens(
        &self,
        bytes: &[u8],
        block: Range<usize>,
        edges: &mut Vec<usize>,
        tokens: &mut Vec<Token>,
    ) {
        edges.clear();
        // Signs that may belong to words are few, and comparing with each is quicker than a table.
        let may_be_letter = |byte: u8| !byte.is_ascii() | byte.is_ascii_alphabetic();
        match self.signs[..] {
            [a, b, c, d] => run_edges(
                &bytes[block.clone()],
                |byte| may_be_letter(byte) | (byte == a) | (byte == b) | (byte == c) | (byte == d),
                edges,
            ),
            _ => run_edges(
                &bytes[block.clone()],
                |byte| may_be_letter(byte) || self.signs.contains(&byte),
                edges,
            ),
        }
        tokens.clear();
        tokens.extend(edges.as_chunks().0.iter().map(|&[start, end]| {
            let start = block.start + start;
            let end = block.start + end;
            let key = packed(bytes, start, end).unwrap_or(NOT_CACHED);
            Token { start, end, key }
        }));
    }
}

/// Writes what lies between tokens, or only its line breaks. Returns whether it wrote anything.
fn write_gap(gap: &[u8], drops_punctuation: bool, out: &mut Vec<u8>) -> bool {
    let before = out.len();
    out.extend(
        gap.iter()
            .filter(|&&byte| !drops_punctuation || byte == b'\n' || byte == b'\r'),
    );
    out.len() > before
}

/// What recent short tokens became, since most tokens are repeats.
///
/// A slot holds a token's key, then its output's bytes with their number in the last one. It is an
/// array and not a struct, so that the system can supply zeroed pages as they are first used.
struct Cache(Vec<[u128; 2]>);

impl Cache {
    fn new() -> Self {
        Self(vec![[0; 2]; 1 << CACHE_BITS])
    }

    /// Fibonacci hashing: the multiplier is 2⁶⁴ over the golden ratio.
    #[inline]
    fn slot(key: u128) -> usize {
        let folded = (key >> 64) as u64 ^ (key as u64).rotate_right(29);
        ((folded ^ folded >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize
    }

    #[inline]
    fn prefetch(&self, key: u128) {
        prefetch(&self.0, Self::slot(key));
    }

    /// Appends the token's output and returns true, if it is held.
    #[inline(always)]
    fn write(&self, key: u128, out: &mut Vec<u8>) -> bool {
        let [held_key, output] = &self.0[Self::slot(key)];
        if *held_key != key || key == NOT_CACHED {
            return false;
        }
        // A copy of fixed length is quicker than one of the right length.
        let output = output.to_le_bytes();
        let end = out.len() + usize::from(output[15]);
        out.extend_from_slice(&output);
        out.truncate(end);
        true
    }

    #[inline]
    fn insert(&mut self, key: u128, output: &str) {
        if output.len() < 16 {
            let mut bytes = [output.len() as u8; 16];
            bytes[..output.len()].copy_from_slice(output.as_bytes());
            self.0[Self::slot(key)] = [key, u128::from_le_bytes(bytes)];
        }
    }
}
