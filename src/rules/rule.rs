//! One rewrite rule, and how it acts on a word.

use std::sync::Arc;

use foldhash::HashSet;

use crate::model::text::{is_letter, is_mark};

/// A summary of the characters in a word, by which most rules are passed over unread.
pub(super) type Mask = u128;

pub(super) fn mask(c: char) -> Mask {
    // ASCII letters have a bit each; all else shares the lower half.
    1 << if ('@'..='\x7f').contains(&c) {
        c as u32
    } else {
        c as u32 % 61
    }
}

pub(super) fn mask_of(word: &[char]) -> Mask {
    word.iter().fold(0, |all, &c| all | mask(c))
}

/// What may stand at one place in a pattern.
#[derive(Clone, Debug)]
pub(super) enum Set {
    One(char),
    /// Sorted.
    Listed(Arc<[char]>),
    BuiltIn(fn(char) -> bool),
    Not(Box<Set>),
}

impl Set {
    pub const BUILT_IN: [(&str, Set); 4] = [
        ("letter", Set::BuiltIn(is_letter)),
        ("upper", Set::BuiltIn(char::is_uppercase)),
        ("lower", Set::BuiltIn(char::is_lowercase)),
        ("mark", Set::BuiltIn(is_mark)),
    ];

    #[inline]
    pub fn holds(&self, c: char) -> bool {
        match self {
            Self::One(only) => *only == c,
            Self::Listed(listed) => listed.binary_search(&c).is_ok(),
            Self::BuiltIn(test) => test(c),
            Self::Not(set) => !set.holds(c),
        }
    }

    /// A word that holds a member has one of these bits.
    fn mask(&self) -> Mask {
        match self {
            Self::One(only) => mask(*only),
            Self::Listed(listed) => mask_of(listed),
            Self::BuiltIn(test) if !('@'..='\x7f').any(test) => u64::MAX.into(),
            _ => Mask::MAX,
        }
    }
}

#[inline]
fn fits(pattern: &[Set], letters: &[char]) -> bool {
    pattern.len() <= letters.len() && pattern.iter().zip(letters).all(|(set, &c)| set.holds(c))
}

/// One side of a context.
#[derive(Clone, Debug, Default)]
pub(super) struct Side {
    pub pattern: Vec<Set>,
    /// Whether the pattern must reach the end of the word.
    pub at_edge: bool,
}

impl Side {
    fn room(&self, letters: usize) -> bool {
        if self.at_edge {
            letters == self.pattern.len()
        } else {
            letters >= self.pattern.len()
        }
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
        let (set, word) = word
            .strip_suffix('*')
            .map_or((&mut self.whole, word), |beginning| {
                (&mut self.beginnings, beginning)
            });
        let letters: Vec<char> = word.chars().flat_map(char::to_lowercase).collect();
        self.initials |= letters.first().map_or(Mask::MAX, |&c| mask(c));
        self.longest = self.longest.max(letters.len());
        set.insert(letters);
    }

    pub fn holds(&self, word: &[char]) -> bool {
        let mut lower = word.iter().flat_map(|c| c.to_lowercase()).peekable();
        if lower.peek().is_none_or(|&c| self.initials & mask(c) == 0) {
            return false;
        }
        let lower: Vec<char> = lower.take(self.longest + 1).collect();
        self.whole.contains(&lower)
            || (!self.beginnings.is_empty()
                && (0..=lower.len()).any(|end| self.beginnings.contains(&lower[..end])))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rule {
    /// Inputs with their outputs, longest input first.
    rewrites: Vec<(Vec<Set>, Vec<char>)>,
    /// Left and right contexts, of which any one will do.
    contexts: Vec<[Side; 2]>,
    pub exceptions: Words,
    /// What an input can begin with.
    first: Mask,
    /// What an input can end with.
    last: Mask,
    only_initial: bool,
}

impl Rule {
    pub fn new(mut rewrites: Vec<(Vec<Set>, Vec<char>)>, contexts: Vec<[Side; 2]>) -> Self {
        rewrites.sort_by_key(|(input, _)| std::cmp::Reverse(input.len()));
        let ends = |end: fn(&[Set]) -> Option<&Set>| {
            rewrites
                .iter()
                .filter_map(|(input, _)| end(input))
                .fold(0, |all, set| all | set.mask())
        };
        let (first, last) = (ends(<[Set]>::first), ends(<[Set]>::last));
        let only_initial = contexts
            .iter()
            .all(|[left, _]| left.at_edge && left.pattern.is_empty());
        Self {
            rewrites,
            contexts,
            exceptions: Words::default(),
            first,
            last,
            only_initial,
        }
    }

    /// False if a word with these characters is sure to be left alone.
    #[inline]
    pub fn may_apply(&self, characters: Mask) -> bool {
        self.first & characters != 0 && self.last & characters != 0
    }

    fn in_context(&self, before: &[char], after: &[char]) -> bool {
        self.contexts.iter().any(|[left, right]| {
            left.room(before.len())
                && right.room(after.len())
                && fits(&left.pattern, &before[before.len() - left.pattern.len()..])
                && fits(&right.pattern, after)
        })
    }

    /// Writes the changed word to `out` and returns true, unless the rule does not apply.
    /// It reads the word once and never its own output, so it always ends.
    pub fn apply(&self, word: &[char], out: &mut Vec<char>) -> bool {
        out.clear();
        let (mut at, mut copied) = (0, 0);
        while at
            < if self.only_initial {
                word.len().min(1)
            } else {
                word.len()
            }
        {
            let applies = |(input, _): &&(Vec<Set>, _)| {
                fits(input, &word[at..]) && self.in_context(&word[..at], &word[at + input.len()..])
            };
            match (self.first & mask(word[at]) != 0)
                .then(|| self.rewrites.iter().find(applies))
                .flatten()
            {
                Some((input, output)) => {
                    out.extend(&word[copied..at]);
                    out.extend(output);
                    at += input.len();
                    copied = at;
                }
                None => at += 1,
            }
        }
        if copied == 0 || self.exceptions.holds(word) {
            return false;
        }
        out.extend(&word[copied..]);
        true
    }
}
