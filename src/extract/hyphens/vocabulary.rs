//! How often a text has certain forms within its lines.

use foldhash::HashMap;

use super::HYPHENS;
use crate::model::text::is_letter;

/// The size of the table that rules words out. Set by judgement, to stay in the processor's cache.
const TAGS: usize = 1 << 15;

/// The counts of words (`coração`, `disse-lhe`), of endings (`-lhe`), and of words that follow a
/// suspended hyphen (`- und`). Every hyphen is written `-`.
pub(super) struct Vocabulary {
    counts: HashMap<String, usize>,
    /// By [`tag`], whether a form may be among them.
    wanted: Vec<bool>,
}

impl Vocabulary {
    pub fn of(text: &str, forms: impl Iterator<Item = String>) -> Self {
        let mut vocabulary = Self {
            counts: HashMap::default(),
            wanted: vec![false; TAGS],
        };
        for form in forms {
            vocabulary.wanted[tag(&form)] = true;
            vocabulary.counts.insert(form, 0);
        }
        let mut follows_suspension = false;
        for token in text.split_ascii_whitespace() {
            let bytes = token.as_bytes();
            if !follows_suspension && bytes.iter().all(u8::is_ascii_alphabetic) {
                vocabulary.meet(token);
                continue;
            }
            let word = token.trim_matches(|c| !is_letter(c));
            if follows_suspension {
                vocabulary.meet(&format!("- {word}"));
            }
            vocabulary.meet_word(word);
            let end = token.as_ptr().addr() - text.as_ptr().addr() + token.len();
            follows_suspension = !word.is_empty()
                && token
                    .strip_suffix(HYPHENS)
                    .is_some_and(|rest| rest.ends_with(is_letter))
                && text[end..].starts_with(' ')
                && text[end + 1..].starts_with(is_letter);
        }
        vocabulary
    }

    pub fn count(&self, form: &str) -> usize {
        self.counts[form]
    }

    fn meet_word(&mut self, word: &str) {
        let Some((start, ending)) = word.rsplit_once(HYPHENS) else {
            return self.meet(word);
        };
        self.meet(&format!("{start}-{ending}"));
        self.meet(&format!("-{ending}"));
    }

    fn meet(&mut self, form: &str) {
        if self.wanted[tag(form)]
            && let Some(count) = self.counts.get_mut(form)
        {
            *count += 1;
        }
    }
}

/// A number from a word's length and last bytes, which rules out most words without hashing them.
fn tag(word: &str) -> usize {
    let mut tag = word.len();
    for byte in word.bytes().rev().take(3) {
        tag = tag * 31 + usize::from(byte);
    }
    tag % TAGS
}
