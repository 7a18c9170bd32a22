//! `[Illustration: …]`, `[Footnote 1: …]` and their kin, which may span paragraphs.
//!
//! The lengths below, in bytes, were set by judgement. Each trades leaving part of a note in
//! against losing the author's text after a bracket that was never closed.

use super::notes::is_note_heading;
use crate::model::metadata::word_lists::phrases;
use crate::model::text::head;

/// The label of a bracket ends within this.
const LABEL_BYTES: usize = 40;

/// How far a closing bracket is looked for.
const MAX_NOTE_BYTES: usize = 12_000;

/// A note as long as this ends its line. A bracket that does not is a stray one in the body.
const LONG_NOTE_BYTES: usize = 600;

/// The most that goes with a bracket that is never closed.
const MAX_UNCLOSED_BYTES: usize = 1000;

/// The book without them. What the transcribers wrote is added to `notes`.
pub(super) fn without_bracketed_notes(book: &str, notes: &mut String) -> String {
    let label = phrases!(r"(?i)^\[[_*]?@{gutenberg.bracket_labels}");
    let mut kept = String::with_capacity(book.len());
    let mut copied = 0;
    // A transcriber may say that sidenotes stand in brackets without a label.
    let mut has_bare_sidenotes = false;
    for open in memchr::memchr_iter(b'[', book.as_bytes()) {
        if open < copied {
            continue;
        }
        let rest = &book[open..];
        let is_transcribers = is_note_heading(rest);
        let is_note = is_transcribers
            || label.is_match(head(rest, LABEL_BYTES))
            || (has_bare_sidenotes && book[..open].trim_end_matches(' ').ends_with('\n'));
        if !is_note {
            continue;
        }
        let length = closed_length(rest).unwrap_or_else(|| unclosed_length(rest));
        let note = &rest[..length];
        if is_transcribers {
            notes.extend([note, "\n\n"]);
            let says_so = phrases!("(?i)@{gutenberg.sidenotes_in_brackets}");
            has_bare_sidenotes |= says_so.is_match(note);
        }
        kept.push_str(&book[copied..open]);
        copied = open + length;
    }
    kept + &book[copied..]
}

/// The length of the bracket that opens `text`, with those nested in it.
fn closed_length(text: &str) -> Option<usize> {
    let close = closing_bracket(head(text, MAX_NOTE_BYTES).as_bytes())?;
    let after = text[close + 1..].trim_start_matches([' ', '_', '.']);
    let ends_its_line = after.is_empty() || after.starts_with('\n');
    (close < LONG_NOTE_BYTES || ends_its_line).then_some(close + 1)
}

fn closing_bracket(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    for at in memchr::memchr2_iter(b'[', b']', text) {
        depth += if text[at] == b'[' { 1 } else { -1 };
        if depth == 0 {
            return Some(at);
        }
    }
    None
}

/// Where a bracket is never closed, only its own paragraph or line can safely go.
fn unclosed_length(text: &str) -> usize {
    let near = head(text, MAX_UNCLOSED_BYTES);
    near.find("\n\n").or(near.find('\n')).unwrap_or("[".len())
}
