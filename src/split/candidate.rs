//! What the search knows of a text.

use std::ops::{Index, IndexMut};

use super::constraints::Tie;
use crate::model::metadata::Metadata;

/// A text that may be chosen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    /// Its place in the audit.
    pub text: usize,
    pub group: usize,
    /// Its length, less the omitted passages.
    pub words: u64,
    pub genre: Genre,
    /// Its author, if that is known.
    pub author: Option<usize>,
    /// Texts that share a constraint are never put in different parts, even in different groups.
    pub constraints: Vec<usize>,
    /// The kind of its constraint that binds most texts.
    pub tie: Option<Tie>,
    /// For each field that is to be balanced, its class within its group.
    pub classes: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Genre {
    Fiction,
    Nonfiction,
    #[default]
    Unknown,
}

impl Genre {
    pub fn of(metadata: &Metadata) -> Self {
        match metadata.get("genre") {
            Some("fiction") => Self::Fiction,
            Some(_) => Self::Nonfiction,
            None => Self::Unknown,
        }
    }
}

/// A number of words for each [`Genre`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WordsByGenre([u64; 3]);

impl WordsByGenre {
    pub fn of<'a>(texts: impl Iterator<Item = &'a Candidate>) -> Self {
        let mut words = Self::default();
        for text in texts {
            words[text.genre] += text.words;
        }
        words
    }

    #[inline]
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The words of a genre that are lacking if half of `wanted` should be of it.
    pub fn lacking(&self, genre: Genre, wanted: u64) -> u64 {
        (wanted / 2).saturating_sub(self[genre])
    }
}

impl Index<Genre> for WordsByGenre {
    type Output = u64;

    #[inline]
    fn index(&self, genre: Genre) -> &u64 {
        &self.0[genre as usize]
    }
}

impl IndexMut<Genre> for WordsByGenre {
    #[inline]
    fn index_mut(&mut self, genre: Genre) -> &mut u64 {
        &mut self.0[genre as usize]
    }
}
