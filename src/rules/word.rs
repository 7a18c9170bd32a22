//! A rule set's steps, applied to one word at a time.

use super::rule::mask_of;
use super::set::{Action, RuleSet, Step};
use crate::model::text::{base_letter, excerpt, is_format, is_letter, is_mark, nfc};
use crate::{Error, Result};

/// Rules that feed each other can double a word at every step. They are stopped when it is this
/// many times as long, and [`GROWTH_ALLOWANCE`] letters more. Both were set by judgement, far
/// above what transcription needs.
const MAX_GROWTH: usize = 20;
/// Lets a single sign stand for a whole phrase.
const GROWTH_ALLOWANCE: usize = 200;

/// How much of an overgrown word a message quotes.
const QUOTED_BYTES: usize = 20;

/// The most letters that rules may make of so many letters in so many words.
pub(super) const fn growth_limit(letters: usize, words: usize) -> usize {
    MAX_GROWTH * letters + GROWTH_ALLOWANCE * words
}

/// Why a word has changed.
#[derive(Clone, Copy)]
pub(crate) enum Cause<'a> {
    Step(&'a Step),
    /// Letters outside the alphabet were left out.
    Alphabet,
}

/// Rewrites tokens, and keeps its buffers from one to the next.
pub(super) struct Rewriter<'a, 'steps> {
    set: &'a RuleSet,
    steps: &'steps [&'a Step],
    word: Vec<char>,
    /// Where a step writes the changed word.
    spare: Vec<char>,
    /// How many more letters may be written, over all the words to come.
    pub letters_left: usize,
    /// What the last token became.
    pub output: String,
    /// The letters that were left out of the last token.
    pub uncovered: Vec<char>,
    /// The length of the longest word that any step has made.
    pub longest_word: usize,
}

impl<'a, 'steps> Rewriter<'a, 'steps> {
    pub fn new(set: &'a RuleSet, steps: &'steps [&'a Step]) -> Self {
        Self {
            set,
            steps,
            word: Vec::new(),
            spare: Vec::new(),
            letters_left: usize::MAX,
            output: String::new(),
            uncovered: Vec::new(),
            longest_word: 0,
        }
    }

    /// Rewrites the words of a token into `output`, and shows `watch` each change.
    pub fn rewrite(
        &mut self,
        token: &str,
        watch: &mut impl FnMut(Cause<'a>, &[char]),
    ) -> Result<()> {
        let set = self.set;
        self.output.clear();
        self.uncovered.clear();
        let token = nfc(token);
        // A soft hyphen or the like must not split a word when it is dropped.
        let is_invisible = |c: char| c >= '\u{ad}' && !is_letter(c) && is_format(c);
        let mut characters = token
            .chars()
            .filter(|&c| !(set.drops_punctuation && is_invisible(c)))
            .peekable();
        while let Some(c) = characters.next() {
            let is_in_word = is_letter(c)
                || (!self.word.is_empty()
                    && set.joiners.contains(&c)
                    && characters.peek().is_some_and(|&next| is_letter(next)));
            if is_in_word {
                self.word.push(c);
                continue;
            }
            self.finish_word(watch)?;
            if set.word_signs.contains(&c) {
                self.word.push(c);
                self.finish_word(watch)?;
            } else if !set.drops_punctuation {
                self.output.push(c);
            }
        }
        self.finish_word(watch)
    }

    /// Applies the rules to the word in hand, if any, and moves it to the output.
    fn finish_word(&mut self, watch: &mut impl FnMut(Cause<'a>, &[char])) -> Result<()> {
        if self.word.is_empty() {
            return Ok(());
        }
        self.apply_steps(watch)?;
        self.drop_uncovered();
        if !self.uncovered.is_empty() {
            watch(Cause::Alphabet, &self.word);
        }
        if self.set.drops_punctuation && !self.output.is_empty() && !self.word.is_empty() {
            self.output.push(' ');
        }
        self.letters_left = self.letters_left.saturating_sub(self.word.len());
        self.output.extend(self.word.drain(..));
        Ok(())
    }

    fn apply_steps(&mut self, watch: &mut impl FnMut(Cause<'a>, &[char])) -> Result<()> {
        let Self { word, spare, .. } = self;
        let limit = growth_limit(word.len(), 1).min(self.letters_left);
        let mut characters = mask_of(word);
        for &step in self.steps {
            let changed = match &step.action {
                Action::Rewrite(rule) => rule.may_apply(characters) && rule.apply(word, spare),
                Action::Keep(words) if words.contains(word) => {
                    watch(Cause::Step(step), word);
                    break;
                }
                Action::Keep(_) => false,
                Action::Lowercase => lowercase(word, spare),
                Action::Unaccent => unaccent(self.set, word, spare),
            };
            if changed {
                std::mem::swap(word, spare);
                characters = mask_of(word);
                watch(Cause::Step(step), word);
                if word.len() > limit {
                    return Err(overgrown(step, word));
                }
                self.longest_word = self.longest_word.max(word.len());
            }
        }
        Ok(())
    }

    fn drop_uncovered(&mut self) {
        let set = self.set;
        if set.alphabet.is_none() {
            return;
        }
        let is_uncovered = |c: &mut char| !set.in_alphabet(*c) && !set.joiners.contains(c);
        self.uncovered
            .extend(self.word.extract_if(.., is_uncovered));
    }
}

#[cold]
fn overgrown(step: &Step, word: &[char]) -> Error {
    let word = excerpt(&String::from_iter(word), QUOTED_BYTES);
    let problem = format!(
        "the rules make a word over {MAX_GROWTH} times as long (“{word}”); \
         look for rules that feed each other"
    );
    Error::input(&step.place, problem)
}

/// Like [`super::rule::Rule::apply`], this writes to `out` and says whether the word changed.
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

fn unaccent(set: &RuleSet, word: &[char], out: &mut Vec<char>) -> bool {
    let stays = |c: char| c.is_ascii() || set.in_alphabet(c);
    if word.iter().all(|&c| stays(c)) {
        return false;
    }
    out.clear();
    for &c in word {
        if stays(c) {
            out.push(c);
        } else if !is_mark(c) {
            out.push(base_letter(c));
        }
    }
    word != out
}
