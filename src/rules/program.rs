//! A rule set made ready for one language, and its application to running text.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use super::rule::mask_of;
use super::{Action, RuleSet, Step};
use crate::memory::prefetch;
use crate::model::text::{
    base_letter, decode, excerpt, is_format, is_letter, is_mark, nfc, packed, pieces, run_edges,
};
use crate::{Error, Result};

/// How often each letter was left out because it is not in the alphabet and no rule covers it.
pub type Uncovered = BTreeMap<char, u64>;

/// A remembered token: its bytes, then its output's bytes with their number in the last one.
type Memo = [u128; 2];
const MEMO_BITS: u32 = 18;

pub(super) struct Program<'a> {
    set: &'a RuleSet,
    steps: Vec<&'a Step>,
    /// The ASCII signs that may be part of a word, padded to four. All others separate tokens.
    signs: Vec<u8>,
    /// Most tokens are repeats, so each thread remembers recent ones in a table from this pool.
    memos: Mutex<Vec<Vec<Memo>>>,
}

#[derive(Default)]
struct Scratch {
    word: Vec<char>,
    spare: Vec<char>,
    out: String,
    uncovered: Vec<char>,
}

impl<'a> Program<'a> {
    pub fn new(set: &'a RuleSet, language: Option<&str>) -> Self {
        let mut signs: Vec<u8> = set
            .words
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
                .filter(|step| set.is_for(step, language))
                .collect(),
            signs,
            memos: Mutex::default(),
        }
    }

    pub fn drops_punctuation(&self) -> bool {
        self.set.drops_punctuation
    }

    /// Applies the rules to text that begins and ends between words.
    pub fn apply(&self, text: &str, uncovered: &mut Uncovered) -> Result<String> {
        let taken = self.memos.lock().ok().and_then(|mut pool| pool.pop());
        let mut memos = taken.unwrap_or_else(|| vec![[0; 2]; 1 << MEMO_BITS]);
        let (bytes, drops) = (text.as_bytes(), self.set.drops_punctuation);
        let mut out = Vec::with_capacity(bytes.len() + bytes.len() / 8 + 32);
        let (mut scratch, mut edges, mut tokens) = (Scratch::default(), Vec::new(), Vec::new());
        let (mut copied, mut line_has_word) = (0, false);
        let mut next = 0;
        for piece in pieces(text, 512) {
            self.tokens(bytes, next..next + piece.len(), &mut edges, &mut tokens);
            next += piece.len();
            tokens
                .iter()
                .for_each(|&(_, _, key)| prefetch(&memos, home(key)));
            for &(start, end, key) in &tokens {
                if start != copied + 1 || bytes[copied] != b' ' {
                    line_has_word &= !write_gap(&bytes[copied..start], drops, &mut out);
                } else if !drops {
                    out.push(b' ');
                }
                copied = end;
                let before = out.len();
                if drops && line_has_word {
                    out.push(b' ');
                }
                let word_start = out.len();
                let memo = &mut memos[home(key)];
                if memo[0] == key && key != 0 {
                    let output = memo[1].to_le_bytes();
                    out.extend_from_slice(&output);
                    out.truncate(word_start + usize::from(output[15]));
                } else {
                    self.token(&text[start..end], &mut scratch, &mut |_, _| ())?;
                    out.extend_from_slice(scratch.out.as_bytes());
                    // A token with an uncovered letter has to be counted every time.
                    if scratch.out.len() < 16 && scratch.uncovered.is_empty() {
                        let mut output = [scratch.out.len() as u8; 16];
                        output[..scratch.out.len()].copy_from_slice(scratch.out.as_bytes());
                        *memo = [key, u128::from_le_bytes(output)];
                    }
                    scratch
                        .uncovered
                        .drain(..)
                        .for_each(|c| *uncovered.entry(c).or_default() += 1);
                }
                if out.len() == word_start {
                    out.truncate(before)
                } else {
                    line_has_word = true
                }
            }
        }
        write_gap(&bytes[copied..], drops, &mut out);
        if let Ok(mut pool) = self.memos.lock() {
            pool.push(memos);
        }
        Ok(decode(out, Some(encoding_rs::UTF_8)).0.into_owned())
    }

    /// Finds the tokens of a piece: start, end, and the bytes of one that is short enough to be remembered.
    fn tokens(
        &self,
        bytes: &[u8],
        piece: Range<usize>,
        edges: &mut Vec<usize>,
        tokens: &mut Vec<(usize, usize, u128)>,
    ) {
        edges.clear();
        // Signs that may belong to words are few, and comparing with each is quicker than a table.
        let always = |byte: u8| !byte.is_ascii() | byte.is_ascii_alphabetic();
        match self.signs[..] {
            [a, b, c, d] => run_edges(
                &bytes[piece.clone()],
                |byte| always(byte) | (byte == a) | (byte == b) | (byte == c) | (byte == d),
                edges,
            ),
            _ => run_edges(
                &bytes[piece.clone()],
                |byte| always(byte) || self.signs.contains(&byte),
                edges,
            ),
        }
        tokens.clear();
        tokens.extend(edges.as_chunks().0.iter().map(|&[start, end]| {
            let (start, end) = (piece.start + start, piece.start + end);
            (start, end, packed(bytes, start, end).unwrap_or(0))
        }));
    }

    /// Shows `watch` each step that changes a word of `text`, with the result.
    pub fn trace(
        &self,
        text: &str,
        watch: &mut impl FnMut(Option<&Step>, &[char]),
    ) -> Result<String> {
        let mut scratch = Scratch::default();
        self.token(text, &mut scratch, watch)?;
        Ok(scratch.out)
    }

    /// Rewrites the words in a token into `scratch.out`.
    fn token(
        &self,
        token: &str,
        scratch: &mut Scratch,
        watch: &mut impl FnMut(Option<&Step>, &[char]),
    ) -> Result<()> {
        let (set, token) = (self.set, nfc(token));
        scratch.out.clear();
        let mut characters = token
            .chars()
            .filter(|&c| !(set.drops_punctuation && c >= '\u{ad}' && !is_letter(c) && is_format(c)))
            .peekable();
        while let Some(c) = characters.next() {
            if is_letter(c)
                || (!scratch.word.is_empty()
                    && set.joiners.contains(&c)
                    && characters.peek().is_some_and(|&next| is_letter(next)))
            {
                scratch.word.push(c);
                continue;
            }
            self.flush(scratch, watch)?;
            if set.words.contains(&c) {
                scratch.word.push(c);
                self.flush(scratch, watch)?;
            } else if !set.drops_punctuation {
                scratch.out.push(c);
            }
        }
        self.flush(scratch, watch)
    }

    fn flush(
        &self,
        scratch: &mut Scratch,
        watch: &mut impl FnMut(Option<&Step>, &[char]),
    ) -> Result<()> {
        let Scratch {
            word,
            spare,
            out,
            uncovered,
        } = scratch;
        if word.is_empty() {
            return Ok(());
        }
        let longest = 20 * word.len() + 200;
        let mut characters = mask_of(word);
        for step in &self.steps {
            let changed = match &step.action {
                Action::Rewrite(rule) => rule.may_apply(characters) && rule.apply(word, spare),
                Action::Keep(words) if words.holds(word) => {
                    watch(Some(step), word);
                    break;
                }
                Action::Keep(_) => false,
                Action::Lowercase => lowercase(word, spare),
                Action::Unaccent => self.unaccent(word, spare),
            };
            if changed {
                std::mem::swap(word, spare);
                characters = mask_of(word);
                watch(Some(step), word);
                if word.len() > longest {
                    let word = excerpt(&String::from_iter(&*word), 20);
                    let problem = format!(
                        "the rules make a word over 20 times as long (“{word}”); look for rules that feed each other"
                    );
                    return Err(Error::input(&step.place, problem));
                }
            }
        }
        word.retain(|&c| {
            let covered = self.set.alphabet.is_none()
                || self.set.in_alphabet(c)
                || self.set.joiners.contains(&c);
            uncovered.extend((!covered).then_some(c));
            covered
        });
        if !uncovered.is_empty() {
            watch(None, word);
        }
        if self.set.drops_punctuation && !out.is_empty() && !word.is_empty() {
            out.push(' ');
        }
        out.extend(word.drain(..));
        Ok(())
    }

    fn unaccent(&self, word: &[char], out: &mut Vec<char>) -> bool {
        let stays = |c: char| c.is_ascii() || self.set.in_alphabet(c);
        if word.iter().all(|&c| stays(c)) {
            return false;
        }
        out.clear();
        out.extend(word.iter().filter_map(|&c| {
            if stays(c) {
                Some(c)
            } else {
                (!is_mark(c)).then(|| base_letter(c))
            }
        }));
        word != out
    }
}

fn lowercase(word: &[char], out: &mut Vec<char>) -> bool {
    if word.iter().all(|c| c.is_lowercase()) {
        return false;
    }
    out.clear();
    if word.contains(&'Σ') {
        // Only the word as a whole shows whether a sigma is final.
        out.extend(String::from_iter(word).to_lowercase().chars());
    } else {
        out.extend(word.iter().flat_map(|c| c.to_lowercase()));
    }
    word != out
}

#[inline]
fn home(key: u128) -> usize {
    let folded = (key >> 64) as u64 ^ (key as u64).rotate_right(29);
    ((folded ^ folded >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - MEMO_BITS)) as usize
}

/// Writes what lies between tokens, or only its line breaks. Returns whether it held one.
fn write_gap(gap: &[u8], drops_punctuation: bool, out: &mut Vec<u8>) -> bool {
    let before = out.len();
    out.extend(
        gap.iter()
            .filter(|&&byte| !drops_punctuation || byte == b'\n' || byte == b'\r'),
    );
    out.len() > before
}
