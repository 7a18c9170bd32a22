//! Builds running text out of marked-up pieces, keeping words whole.

use crate::model::text::is_letter;

/// A gap between pieces of text. Of several in a row, the widest counts.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

impl Gap {
    fn as_str(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Space => " ",
            Self::Line => "\n",
            Self::Paragraph => "\n\n",
        }
    }
}

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    pending: Gap,
    /// The last word goes on in the next piece, whatever white space comes between.
    joining: bool,
    /// The word in hand has lost letters, so the rest of it is dropped.
    damaged: bool,
}

impl Writer {
    pub fn gap(&mut self, gap: Gap) {
        if !self.joining || gap == Gap::Paragraph {
            self.joining = false;
            self.damaged = false;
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
        let after_hyphen = self.text.ends_with(['-', '¬', '\u{ad}']);
        self.gap(if after_hyphen { Gap::Line } else { Gap::Space });
    }

    /// A page break, which may fall within a word.
    pub fn page_break(&mut self) {
        if self.text.ends_with(['-', '¬']) {
            self.gap(Gap::Line);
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
            let rest = words.trim_start_matches(is_letter);
            self.damaged = rest.is_empty();
            return self.piece(rest);
        }
        let spaced = words.ends_with(|c: char| c.is_ascii_whitespace());
        words = words.trim_ascii_end();
        if !self.text.is_empty() {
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
        if !self.damaged && self.text.ends_with(['-', '¬', '\u{ad}', '‐', '=', '⸗']) {
            self.text.pop();
        }
        self.attach();
    }

    /// Drops a word that has lost letters: what is left of it is a spelling nobody wrote.
    pub fn drop_word(&mut self) {
        if self.pending == Gap::None {
            let word_start = self.text.trim_end_matches(is_letter).len();
            self.text.truncate(word_start);
            if self.text.ends_with(' ') {
                self.text.pop();
                self.pending = Gap::Space;
            }
        }
        self.damaged = true;
        self.joining = false;
    }

    pub fn finish(mut self) -> String {
        self.text.push('\n');
        self.text
    }
}
