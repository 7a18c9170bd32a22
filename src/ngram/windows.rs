//! The n-grams of a text, as packed keys.

use super::alphabet::{Alphabet, BOUNDARY};
use super::key::{Key, Layout};

/// A text, with the texts of its group that come before it.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub text: &'a str,
    pub earlier: &'a [&'a str],
}

impl<'a> Member<'a> {
    pub fn all(group: &'a [&'a str]) -> impl Iterator<Item = Self> {
        group.iter().enumerate().map(|(at, text)| Self {
            text,
            earlier: &group[..at],
        })
    }

    /// Hands over the n-gram at each predicted position, a block at a time.
    pub fn windows<K: Key>(
        self,
        alphabet: &Alphabet,
        layout: Layout,
        mut receive: impl FnMut(&[K]),
    ) {
        // Boundaries are zeros, so an empty context is the padding before a text.
        let (mut context, mut keys) = (K::default(), Vec::new());
        let mut incomplete = 0;
        if layout.reading_order {
            // The reference method joins a group's texts, behind one boundary and no padding.
            let backwards = self
                .earlier
                .iter()
                .rev()
                .flat_map(|text| text.chars().rev());
            let before = backwards
                .filter_map(|c| alphabet.symbol(c))
                .chain([BOUNDARY]);
            let mut before: Vec<u32> = before.take(layout.order - 1).collect();
            before.reverse();
            incomplete = layout.order - 1 - before.len();
            layout.roll(&mut context, &before, &mut keys);
            if layout.order == 1 && self.earlier.is_empty() {
                receive(&[K::from(BOUNDARY)]);
            }
        }
        alphabet.read(self.text, |symbols| {
            layout.roll(&mut context, symbols, &mut keys);
            let skipped = incomplete.min(keys.len());
            incomplete -= skipped;
            receive(&keys[skipped..]);
        });
    }
}
