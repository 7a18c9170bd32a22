//! The n-grams of a text, as packed keys.

use std::borrow::Cow;

use super::alphabet::{Alphabet, BOUNDARY};
use super::key::{Key, Layout};
use crate::{Progress, Result};

/// A text, with the texts of its group that come before it.
#[derive(Clone, Copy)]
pub(super) struct TextInGroup<'a> {
    pub body: &'a str,
    earlier: &'a [Cow<'a, str>],
}

impl<'a> TextInGroup<'a> {
    pub fn all(group: &'a [Cow<'a, str>]) -> impl Iterator<Item = Self> {
        group.iter().enumerate().map(|(at, body)| Self {
            body,
            earlier: &group[..at],
        })
    }

    /// Hands over the n-gram at each predicted position, a block at a time.
    pub fn windows<K: Key>(
        self,
        alphabet: &Alphabet,
        layout: Layout,
        progress: &dyn Progress,
        mut receive: impl FnMut(&[K]),
    ) -> Result<()> {
        // Boundaries are zeros, so an empty context is the padding before a text.
        let mut context = K::default();
        let mut keys = Vec::new();
        let mut incomplete = 0;
        if layout.reading_order {
            let before = self.symbols_before(alphabet, layout.order - 1);
            incomplete = layout.order - 1 - before.len();
            layout.roll(&mut context, &before, &mut keys);
            if layout.order == 1 && self.earlier.is_empty() {
                receive(&[K::from(BOUNDARY)]);
            }
        }
        alphabet.read(self.body, progress, |symbols| {
            layout.roll(&mut context, symbols, &mut keys);
            let skipped = incomplete.min(keys.len());
            incomplete -= skipped;
            receive(&keys[skipped..]);
        })
    }

    /// The last symbols before the text, under the reference method. It joins a group's texts,
    /// behind one boundary and no padding.
    fn symbols_before(self, alphabet: &Alphabet, wanted: usize) -> Vec<u32> {
        let texts = self.earlier.iter().rev();
        let mut symbols: Vec<u32> = texts
            .flat_map(|text| text.chars().rev())
            .filter_map(|c| alphabet.symbol(c))
            .chain([BOUNDARY])
            .take(wanted)
            .collect();
        symbols.reverse();
        symbols
    }
}
