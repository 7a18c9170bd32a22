//! Hashes of words and of 8-word sequences (shingles), for finding shared text.

use super::words::{lower_case, word_ranges};
use super::{base_letter, is_mark, packed, pieces, run_edges};

/// The number of words in a shingle, as in the definition of overlap in `docs/splits.md`. Fewer
/// would match set phrases, and more would miss passages that two editions word differently.
pub(crate) const WORDS: usize = 8;

/// 2^64 divided by the golden ratio, as in SplitMix64.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// Text is scanned in pieces of this size, and this many hashes of accented words are remembered.
/// Both were set by judgement, to stay in the processor's cache; neither changes a hash.
const PIECE_BYTES: usize = 4096;
const MAX_REMEMBERED: usize = 4096;

/// A 1 in each of the 16 bytes of a packed word.
const EACH_BYTE: u128 = u128::from_le_bytes([1; 16]);

/// The finaliser of SplitMix64. Stored findings depend on these hashes, so they never vary.
#[inline]
pub(crate) const fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// A place among `places` for a hash, from its high bits.
#[inline]
pub(crate) fn home(hash: u64, places: usize) -> usize {
    ((u128::from(hash) * places as u128) >> 64) as usize
}

#[inline]
fn hash_packed(word: u128) -> u64 {
    (word as u64).wrapping_add(((word >> 64) as u64).wrapping_mul(GOLDEN_GAMMA))
}

/// The same as [`hash_packed`] for a word of up to 16 bytes.
pub(crate) fn hash_bytes(word: &[u8]) -> u64 {
    let mut hash = 0;
    for chunk in word.chunks(16) {
        let mut packed = 0;
        for &byte in chunk.iter().rev() {
            packed = packed << 8 | u128::from(byte);
        }
        hash = mix(hash) ^ hash_packed(packed);
    }
    hash
}

/// The hash of a recent word that is not plain ASCII, which takes much longer to work out.
#[derive(Clone, Copy, Default)]
struct Remembered {
    word: u128,
    hash: u64,
}

/// A hash for each run of letters in `text`, which should be in NFC. Case does not count.
pub(crate) fn word_hashes(text: &str) -> Vec<u64> {
    let mut hashes = Vec::with_capacity(text.len() / 5);
    let mut edges = Vec::new();
    let mut lower = String::new();
    let slots = (text.len() / 64).next_power_of_two().min(MAX_REMEMBERED);
    let mut remembered = vec![Remembered::default(); slots];
    for piece in pieces(text, PIECE_BYTES) {
        edges.clear();
        let may_be_letter = |byte: u8| !byte.is_ascii() | byte.is_ascii_alphabetic();
        run_edges(piece.as_bytes(), may_be_letter, &mut edges);
        for &[start, end] in edges.as_chunks().0 {
            let bytes = packed(piece.as_bytes(), start, end);
            if let Some(word) = bytes
                && word & (0x80 * EACH_BYTE) == 0
            {
                // Every ASCII letter has the bit 0x40, and a small one has 0x20 too.
                hashes.push(hash_packed(word | (word >> 1 & (0x20 * EACH_BYTE))));
                continue;
            }
            let slot = mix(hash_packed(bytes.unwrap_or(0))) as usize & (slots - 1);
            if bytes == Some(remembered[slot].word) {
                hashes.push(remembered[slot].hash);
                continue;
            }
            let run = &piece[start..end];
            let before = hashes.len();
            for word in word_ranges(run) {
                lower_case(&run[word], &mut lower);
                hashes.push(hash_bytes(lower.as_bytes()));
            }
            if let (Some(word), &[hash]) = (bytes, &hashes[before..]) {
                remembered[slot] = Remembered { word, hash };
            }
        }
    }
    hashes
}

/// A hash of what a word keeps through changes of spelling: its first letter and its
/// consonants, with those that scribes interchange made one and doubled ones made single.
pub(crate) fn skeleton_hash(word: &str) -> u64 {
    let mut letters = word
        .chars()
        .filter(|&c| !is_mark(c))
        .flat_map(char::to_lowercase)
        .peekable();
    let mut hash = 0u64;
    let mut last = ' ';
    while let Some(c) = letters.next() {
        let letter = if c == 'ç' { 's' } else { base_letter(c) };
        let sound = match letter {
            'h' => continue,
            'p' if letters.peek() == Some(&'h') => 'f',
            'c' | 'z' | 'ſ' | 'x' | 'k' | 'q' | 's' => 's',
            'm' | 'n' => 'n',
            'a' | 'e' | 'i' | 'o' | 'u' | 'y' | 'j' | 'v' | 'b' if last != ' ' => continue,
            'i' | 'y' | 'j' => 'i',
            'u' | 'v' | 'b' => 'u',
            'þ' | 'ð' => 't',
            other => other,
        };
        if sound != last {
            hash = mix(hash ^ sound as u64);
        }
        last = sound;
    }
    hash
}

/// A hash for each run of [`WORDS`] consecutive words.
pub(crate) fn shingles(words: impl Iterator<Item = u64>) -> impl Iterator<Item = u64> {
    let mut window = [0u64; WORDS];
    let mut hash = 0u64;
    let rolled = words.enumerate().map(move |(at, word)| {
        let word = mix(word);
        let leaving = std::mem::replace(&mut window[at % WORDS], word);
        hash = hash.rotate_left(1) ^ leaving.rotate_left(WORDS as u32) ^ word;
        hash
    });
    rolled.skip(WORDS - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_punctuation_and_typography_do_not_change_a_word() {
        assert_eq!(
            word_hashes("A ﬁrſt, co\u{ad}ração!"),
            word_hashes("a\nfirst CORAÇÃO")
        );
        assert_ne!(word_hashes("ab"), word_hashes("ba"));
    }

    #[test]
    fn a_shingle_depends_on_its_own_words_only() {
        let of = |text| shingles(word_hashes(text).into_iter()).collect::<Vec<_>>();
        assert_eq!(of("x y a b c d e f g h")[2..], of("a b c d e f g h"));
        assert!(of("a b c d e f g").is_empty());
    }

    #[test]
    fn spellings_of_a_word_share_a_skeleton() {
        for (old, new) in [
            ("pharmacia", "farmácia"),
            ("elle", "ele"),
            ("vpon", "upon"),
            ("quando", "cuando"),
        ] {
            assert_eq!(skeleton_hash(old), skeleton_hash(new), "{old}");
        }
        assert_ne!(skeleton_hash("terra"), skeleton_hash("tempo"));
    }
}
