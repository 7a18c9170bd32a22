//! Builds running text out of marked-up pieces, keeping words whole.

use super::hyphens::{is_hyphen, is_seam};
use crate::model::dropped::{Dropped, Reason};
use crate::model::text::is_letter;

/// A gap between pieces of text. Of several in a row, the widest counts.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Gap {
    #[default]
    None,
    /// Markup that may or may not part two words, such as a note.
    Seam(char),
    Space,
    Line,
    Paragraph,
}

impl Gap {
    fn as_str(self) -> &'static str {
        match self {
            Self::None | Self::Seam(_) => "",
            Self::Space => " ",
            Self::Line => "\n",
            Self::Paragraph => "\n\n",
        }
    }
}

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    /// What was left out so far.
    pub dropped: Dropped,
    pending: Gap,
    /// The last word goes on in the next piece, whatever white space comes between.
    joining: bool,
    /// The word in hand has lost letters, so the rest of it is dropped.
    damaged: bool,
    /// What is left of it.
    damaged_word: String,
}

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self {
            text: String::with_capacity(bytes),
            ..Self::default()
        }
    }

    /// As [`Self::flow`], for what is known to be only white space.
    #[inline]
    pub fn white_space(&mut self, space: &str) {
        if self.pending >= Gap::Line && !self.damaged {
            return;
        }
        if space.bytes().any(|byte| byte == b'\n') {
            self.soft_break()
        } else {
            self.gap(Gap::Space)
        }
    }

    #[inline]
    pub fn gap(&mut self, gap: Gap) {
        if gap > Gap::None && (!self.joining || gap == Gap::Paragraph) {
            self.joining = false;
            if self.damaged {
                self.end_damaged_word();
            }
            if gap > self.pending {
                self.pending = gap;
            }
        }
    }

    /// Writes text in which a line break is only white space.
    pub fn flow(&mut self, text: &str) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            self.piece(&text[start..end]);
            self.soft_break();
            start = end + 1;
        }
        self.piece(&text[start..]);
    }

    /// A line break that matters only after a hyphen, which may be dividing a word.
    fn soft_break(&mut self) {
        let after_hyphen = self
            .text
            .ends_with(|c: char| !c.is_ascii_alphabetic() && is_hyphen(c));
        self.gap(if after_hyphen { Gap::Line } else { Gap::Space });
    }

    /// A page break, which may fall within a word.
    pub fn page_break(&mut self) {
        if self.text.ends_with(is_hyphen) {
            self.gap(Gap::Line);
        }
    }

    /// As [`Self::page_break`], in a format whose encoders may have left out the space around it.
    pub fn seam(&mut self, seam: char) {
        self.page_break();
        if self.pending == Gap::None && !self.joining && !self.damaged {
            self.pending = Gap::Seam(seam);
        }
    }

    /// Writes what stands for a seam before these words.
    fn close_seam(&mut self, seam: char, words: &str) {
        if !words.starts_with(is_spaced_letter) {
            return;
        }
        if self.text.ends_with(is_spaced_letter) {
            self.text.extend([seam, '\n']);
        } else if self.text.ends_with(['.', ',', ';', ':', '!', '?']) {
            self.text.push(' ');
        }
    }

    /// Writes text that holds no line break.
    pub fn piece(&mut self, piece: &str) {
        let mut words = piece.trim_ascii_start();
        if words.len() < piece.len() {
            self.gap(Gap::Space);
        }
        if words.is_empty() {
            return;
        }
        self.joining = false;
        if self.damaged {
            let rest = words.trim_start_matches(is_spaced_letter);
            self.damaged_word
                .push_str(&words[..words.len() - rest.len()]);
            if !rest.is_empty() {
                self.end_damaged_word();
            }
            return self.piece(rest);
        }
        let spaced = words.ends_with(|c: char| c.is_ascii_whitespace());
        words = words.trim_ascii_end();
        if let Gap::Seam(seam) = self.pending {
            self.close_seam(seam, words);
        } else if !self.text.is_empty() {
            self.text.push_str(self.pending.as_str());
        }
        self.text.push_str(words);
        self.pending = if spaced { Gap::Space } else { Gap::None };
    }

    /// The next piece follows with no space.
    pub fn attach(&mut self) {
        if self.pending < Gap::Paragraph {
            self.pending = Gap::None;
            self.joining = true;
        }
    }

    /// The word goes on after a break; a hyphen before the break is the printer's.
    pub fn join(&mut self) {
        if !self.damaged && self.text.ends_with(is_hyphen) {
            self.text.pop();
        }
        self.attach();
    }

    /// Drops a word that has lost letters: what is left of it is a spelling nobody wrote.
    pub fn drop_word(&mut self) {
        if self.pending < Gap::Space {
            let word_start = self.text.trim_end_matches(is_spaced_letter).len();
            self.damaged_word.push_str(&self.text[word_start..]);
            self.text.truncate(word_start);
            // The word may go back past a seam.
            if let Some(before) = self
                .text
                .strip_suffix('\n')
                .and_then(|line| line.strip_suffix(is_seam))
            {
                self.text.truncate(before.len());
                self.pending = Gap::Space;
            }
            if self.text.ends_with(' ') {
                self.text.pop();
                self.pending = Gap::Space;
            }
        }
        self.damaged_word.push('…');
        self.damaged = true;
        self.joining = false;
    }

    fn end_damaged_word(&mut self) {
        if self.damaged_word.contains(is_letter) {
            self.dropped.add(Reason::DamagedWords, &self.damaged_word);
        }
        self.damaged_word.clear();
        self.damaged = false;
    }

    pub fn so_far(&self) -> &str {
        &self.text
    }

    /// The text, and what was left out of it.
    pub fn into_parts(mut self) -> (String, Dropped) {
        self.end_damaged_word();
        let dropped = std::mem::take(&mut self.dropped);
        (self.finish(), dropped)
    }

    pub fn finish(mut self) -> String {
        self.text.push('\n');
        self.text.shrink_to_fit();
        self.text
    }
}

/// A letter of a script that puts spaces between its words. Chinese and Japanese do not.
fn is_spaced_letter(c: char) -> bool {
    let is_unspaced = matches!(u32::from(c), 0x2e80..=0x9fff | 0xf900..=0xfaff | 0x20000..=0x3ffff);
    is_letter(c) && !is_unspaced
}
