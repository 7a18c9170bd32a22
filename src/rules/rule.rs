//! One rewrite rule, and how it acts on a word.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashSet;

use crate::model::text::{is_letter, is_mark};

/// A summary of the characters in a word, by which most rules are passed over unread.
pub(super) type Mask = u128;

/// The upper half of ASCII, which holds its letters, has a bit for each character.
const OWN_BIT: RangeInclusive<char> = '@'..='\x7f';
/// All others share the lower half of a mask. This is the largest prime that fits there.
const SHARED_BITS: u32 = 61;

fn mask(c: char) -> Mask {
    if OWN_BIT.contains(&c) {
        1 << c as u32
    } else {
        1 << (c as u32 % SHARED_BITS)
    }
}

pub(super) fn mask_of(word: &[char]) -> Mask {
    word.iter().fold(0, |all, &c| all | mask(c))
}

/// What may stand at one place in a pattern.
#[derive(Clone, Debug)]
pub(super) enum Class {
    One(char),
    /// Sorted.
    Listed(Arc<[char]>),
    BuiltIn(fn(char) -> bool),
    Not(Box<Class>),
}

impl Class {
    pub const BUILT_IN: [(&str, Class); 4] = [
        ("letter", Class::BuiltIn(is_letter)),
        ("upper", Class::BuiltIn(char::is_uppercase)),
        ("lower", Class::BuiltIn(char::is_lowercase)),
        ("mark", Class::BuiltIn(is_mark)),
    ];

    #[inline]
    pub fn contains(&self, c: char) -> bool {
        match self {
            Self::One(only) => *only == c,
            Self::Listed(listed) => listed.binary_search(&c).is_ok(),
            Self::BuiltIn(test) => test(c),
            Self::Not(class) => !class.contains(c),
        }
    }

    /// A word that holds a member has one of these bits.
    fn mask(&self) -> Mask {
        match self {
            Self::One(only) => mask(*only),
            Self::Listed(listed) => mask_of(listed),
            Self::BuiltIn(test) if !OWN_BIT.into_iter().any(test) => u64::MAX.into(),
            _ => Mask::MAX,
        }
    }
}

#[inline]
fn begins_with(letters: &[char], pattern: &[Class]) -> bool {
    pattern.len() <= letters.len()
        && pattern
            .iter()
            .zip(letters)
            .all(|(class, &c)| class.contains(c))
}

/// One side of a context.
#[derive(Clone, Debug, Default)]
pub(super) struct Side {
    pub pattern: Vec<Class>,
    /// Whether the pattern must reach the end of the word.
    pub at_edge: bool,
}

impl Side {
    fn has_room(&self, letters: usize) -> bool {
        if self.at_edge {
            letters == self.pattern.len()
        } else {
            letters >= self.pattern.len()
        }
    }
}

/// What must stand around a rule's input.
#[derive(Clone, Debug)]
pub(super) struct Context {
    pub left: Side,
    pub right: Side,
}

impl Context {
    #[inline]
    fn fits(&self, before: &[char], after: &[char]) -> bool {
        let Self { left, right } = self;
        left.has_room(before.len())
            && right.has_room(after.len())
            && begins_with(&before[before.len() - left.pattern.len()..], &left.pattern)
            && begins_with(after, &right.pattern)
    }

    fn is_word_initial(&self) -> bool {
        self.left.at_edge && self.left.pattern.is_empty()
    }
}

/// Whole words, and beginnings of words, in lower case.
#[derive(Clone, Debug, Default)]
pub(super) struct Words {
    whole: HashSet<Vec<char>>,
    beginnings: HashSet<Vec<char>>,
    /// The first letters of all of them, to spare most words the look-up.
    initials: Mask,
    longest: usize,
}

impl Words {
    /// `halla*` stands for every word that begins so.
    pub fn add(&mut self, word: &str) {
        let (list, word) = match word.strip_suffix('*') {
            Some(beginning) => (&mut self.beginnings, beginning),
            None => (&mut self.whole, word),
        };
        let letters: Vec<char> = word.chars().flat_map(char::to_lowercase).collect();
        self.initials |= letters.first().map_or(Mask::MAX, |&c| mask(c));
        self.longest = self.longest.max(letters.len());
        list.insert(letters);
    }

    pub fn contains(&self, word: &[char]) -> bool {
        let mut lower = word.iter().flat_map(|c| c.to_lowercase()).peekable();
        if lower.peek().is_none_or(|&c| self.initials & mask(c) == 0) {
            return false;
        }
        let lower: Vec<char> = lower.take(self.longest + 1).collect();
        if self.whole.contains(&lower) {
            return true;
        }
        !self.beginnings.is_empty()
            && (0..=lower.len()).any(|end| self.beginnings.contains(&lower[..end]))
    }
}

/// One of a rule's inputs, which is never empty, with its output.
#[derive(Clone, Debug)]
pub(super) struct Rewrite {
    pub input: Vec<Class>,
    pub output: Vec<char>,
}

#[derive(Clone, Debug)]
pub(super) struct Rule {
    /// Longest input first.
    rewrites: Vec<Rewrite>,
    /// Any one of them will do.
    contexts: Vec<Context>,
    pub exceptions: Words,
    /// What an input can begin with.
    first: Mask,
    /// What an input can end with.
    last: Mask,
    only_word_initial: bool,
}

impl Rule {
    pub fn new(mut rewrites: Vec<Rewrite>, contexts: Vec<Context>) -> Self {
        rewrites.sort_by_key(|rewrite| Reverse(rewrite.input.len()));
        let mut first = 0;
        let mut last = 0;
        for Rewrite { input, .. } in &rewrites {
            first |= input[0].mask();
            last |= input[input.len() - 1].mask();
        }
        Self {
            rewrites,
            only_word_initial: contexts.iter().all(Context::is_word_initial),
            contexts,
            exceptions: Words::default(),
            first,
            last,
        }
    }

    /// False if a word with these characters is sure to be left alone.
    #[inline]
    pub fn may_apply(&self, characters: Mask) -> bool {
        self.first & characters != 0 && self.last & characters != 0
    }

    /// Writes the changed word to `out` and returns true, unless the rule does not apply.
    /// It reads the word once and never its own output, so it always ends.
    pub fn apply(&self, word: &[char], out: &mut Vec<char>) -> bool {
        out.clear();
        let places = if self.only_word_initial {
            word.len().min(1)
        } else {
            word.len()
        };
        let mut at = 0;
        let mut copied = 0;
        while at < places {
            let Some(rewrite) = self.rewrite_at(word, at) else {
                at += 1;
                continue;
            };
            out.extend(&word[copied..at]);
            out.extend(&rewrite.output);
            at += rewrite.input.len();
            copied = at;
        }
        if copied == 0 || self.exceptions.contains(word) {
            return false;
        }
        out.extend(&word[copied..]);
        true
    }

    /// The rewrite with the longest input that fits at this place.
    #[inline]
    fn rewrite_at(&self, word: &[char], at: usize) -> Option<&Rewrite> {
        if self.first & mask(word[at]) == 0 {
            return None;
        }
        let (before, rest) = word.split_at(at);
        self.rewrites.iter().find(|Rewrite { input, .. }| {
            begins_with(rest, input)
                && self
                    .contexts
                    .iter()
                    .any(|context| context.fits(before, &rest[input.len()..]))
        })
    }
}
