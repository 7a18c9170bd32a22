//! The account of letters that rules leave out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::text::{counted, thousands};

/// How many letters a note names: enough for a whole foreign alphabet in one case.
const LETTERS_NAMED: usize = 40;

/// How often each letter was left out because it is not in the alphabet and no rule covers it.
#[derive(Debug, Default)]
pub(crate) struct Uncovered(BTreeMap<char, u64>);

impl Uncovered {
    pub fn add(&mut self, letter: char, count: u64) {
        *self.0.entry(letter).or_default() += count;
    }

    pub fn merge(&mut self, other: Self) {
        for (letter, count) in other.0 {
            self.add(letter, count);
        }
    }

    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    /// Each letter once, in Unicode's order.
    pub fn letters(&self) -> String {
        self.0.keys().collect()
    }

    /// Names the letters, commonest first, if there are any.
    pub fn note(&self) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        let mut letters: Vec<(&char, &u64)> = self.0.iter().collect();
        letters.sort_by_key(|&(_, count)| Reverse(count));
        let mut named = Vec::new();
        for &(&letter, &count) in letters.iter().take(LETTERS_NAMED) {
            named.push(format!(
                "{letter} U+{:04X} ×{}",
                u32::from(letter),
                thousands(count)
            ));
        }
        if letters.len() > LETTERS_NAMED {
            named.push(format!("and {} rarer ones", letters.len() - LETTERS_NAMED));
        }
        let total = counted(self.total() as usize, "letter");
        Some(format!(
            "left out {total} that no rule covers: {}",
            named.join(", ")
        ))
    }
}
