//! Hashes of words and of 8-word sequences (shingles), for finding shared text.

use std::sync::LazyLock;

use super::{base_letter, is_format, is_letter, is_mark, plain_letters};

/// The number of words in a shingle.
pub(crate) const WORDS: usize = 8;

/// The finaliser of SplitMix64. Stored findings depend on these hashes, so they never vary.
#[inline]
pub(crate) const fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// What a character does to the word that it stands in.
#[derive(Clone, Copy)]
enum Role {
    Separator,
    Invisible,
    Letter(u64),
    Ligature(&'static str),
}

fn role(c: char) -> Role {
    match plain_letters(c) {
        Some(letters) => Role::Ligature(letters),
        None if is_letter(c) => Role::Letter(mix(c.to_lowercase().next().unwrap_or(c) as u64)),
        None if is_format(c) => Role::Invisible,
        None => Role::Separator,
    }
}

/// The alphabetic scripts, looked up once.
static ROLES: LazyLock<Vec<Role>> = LazyLock::new(|| ('\0'..'\u{2100}').map(role).collect());

/// A hash for each run of letters in `text`, which should be in NFC. Case does not count.
pub(crate) fn word_hashes(text: &str) -> Vec<u64> {
    const BLOCK: usize = 2048;
    let roles = &ROLES[..];
    let ascii: [u64; 128] = std::array::from_fn(|b| if let Role::Letter(hash) = roles[b] { hash } else { 0 });
    let extend = |word: u64, letter: u64| word.rotate_left(7).wrapping_add(letter);
    let mut hashes = Vec::with_capacity(text.len() / 5);
    let mut block = [0; BLOCK];
    let (bytes, mut at, mut word) = (text.as_bytes(), 0, 0);
    while at < bytes.len() {
        let (end, mut filled) = (bytes.len().min(at + BLOCK), 0);
        while at < end {
            let letter = if let Some(&letter) = ascii.get(bytes[at] as usize) {
                at += 1;
                letter
            } else {
                let c = text[at..].chars().next().unwrap_or_default();
                at += c.len_utf8();
                match roles.get(c as usize).copied().unwrap_or_else(|| role(c)) {
                    Role::Separator => 0,
                    Role::Invisible => continue,
                    Role::Letter(hash) => hash,
                    Role::Ligature(letters) => {
                        word = letters.bytes().fold(word, |word, b| extend(word, ascii[b as usize]));
                        continue;
                    }
                }
            };
            // No branch at a word's end: the processor could not predict it.
            block[filled % BLOCK] = word;
            filled += usize::from((letter == 0) & (word != 0));
            word = std::hint::select_unpredictable(letter == 0, 0, extend(word, letter));
        }
        hashes.extend_from_slice(&block[..filled]);
    }
    hashes.extend((word != 0).then_some(word));
    hashes
}

/// A hash of what a word keeps through changes of spelling: its first letter and its
/// consonants, with those that scribes interchange made one and doubled ones made single.
pub(crate) fn skeleton_hash(word: &str) -> u64 {
    let mut letters = word.chars().filter(|&c| !is_mark(c)).flat_map(char::to_lowercase).peekable();
    let (mut hash, mut last) = (0u64, ' ');
    while let Some(c) = letters.next() {
        let sound = match if c == 'ç' { 's' } else { base_letter(c) } {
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
    let (mut window, mut hash) = ([0u64; WORDS], 0u64);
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
        assert_eq!(word_hashes("A ﬁrſt, co\u{ad}ração!"), word_hashes("a\nfirst CORAÇÃO"));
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
        for (old, new) in [("pharmacia", "farmácia"), ("elle", "ele"), ("vpon", "upon"), ("quando", "cuando")] {
            assert_eq!(skeleton_hash(old), skeleton_hash(new), "{old}");
        }
        assert_ne!(skeleton_hash("terra"), skeleton_hash("tempo"));
    }
}
