//! `[Illustration: …]`, `[Footnote 1: …]` and their kin, which may span paragraphs.
//!
//! The lengths below, in bytes, were set by judgement. Each trades leaving part of a note in
//! against losing the author's text after a bracket that was never closed.

use super::footnotes::Labels;
use super::transcribers::{has_note_words, is_note_heading};
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::word_lists::phrases;
use crate::model::text::head;
use crate::pattern;

/// The label of a bracket ends within this.
const LABEL_BYTES: usize = 40;

/// How far a closing bracket is looked for.
const MAX_NOTE_BYTES: usize = 12_000;

/// A note as long as this ends its line. A bracket that does not is a stray one in the body.
const LONG_NOTE_BYTES: usize = 600;

/// The most that goes with a bracket that is never closed.
const MAX_UNCLOSED_BYTES: usize = 1000;

/// A note without a heading shows what it is within this.
const SPACED_NOTE_BYTES: usize = 200;

/// A note's signature begins within this of its end.
const SIGNATURE_BYTES: usize = 45;

/// The book without them.
pub(super) fn without_notes(book: &str, labels: &mut Labels, dropped: &mut Dropped) -> String {
    let mut kept = String::with_capacity(book.len());
    let mut copied = 0;
    // A transcriber may say that sidenotes stand in brackets without a label.
    let mut has_bare_sidenotes = false;
    for open in memchr::memchr2_iter(b'[', b'(', book.as_bytes()) {
        if open < copied {
            continue;
        }
        let (before, rest) = book.split_at(open);
        let is_bare_sidenote = has_bare_sidenotes
            && rest.starts_with('[')
            && before.trim_end_matches(' ').ends_with('\n');
        let labelled = reason_by_label(rest).or(is_bare_sidenote.then_some(Reason::Notes));
        let (reason, length) = match labelled {
            Some(reason) => (
                reason,
                closed_length(rest).unwrap_or_else(|| unclosed_length(rest)),
            ),
            None => match unlabelled_note(before, rest) {
                Some(length) => (Reason::Notes, length),
                None => continue,
            },
        };
        let note = &rest[..length];
        if reason == Reason::TranscribersNotes {
            has_bare_sidenotes |= phrases!("(?i)@{gutenberg.sidenotes_in_brackets}").is_match(note);
        } else if let Some(label) = pattern!(r"^\[[^ :\]]+ ([A-Za-z]{1,7}):").captures(note) {
            labels.add(&format!("[{}]", &label[1]));
        }
        dropped.add(reason, note);
        kept.push_str(&book[copied..open]);
        copied = open + length;
        copied += gap_to_close(&mut kept, &book[copied..]);
    }
    kept + &book[copied..]
}

/// Where a note was a paragraph of its own, the wider of the gaps around it stays, since the two
/// together would look like a section break. Returns how much of what follows to pass over.
fn gap_to_close(kept: &mut String, after: &str) -> usize {
    let line_start = kept.trim_end_matches(' ').len();
    let before = line_start - kept[..line_start].trim_end_matches('\n').len();
    let next_line = after.trim_start_matches(' ');
    let following = next_line.len() - next_line.trim_start_matches('\n').len();
    if before < 2 || following < 2 {
        return 0;
    }
    kept.truncate(line_start);
    after.len() - next_line.len() + before.min(following)
}

fn reason_by_label(bracket: &str) -> Option<Reason> {
    let words =
        head(bracket.strip_prefix('[')?, LABEL_BYTES).trim_start_matches(['_', '*', '[', ' ']);
    // A bare word may open a stage direction, such as `[Music within.]`.
    let picture = phrases!(concat!(
        r"(?i)^@{gutenberg.picture_labels}(?:\.? ?[0-9IVX]*[_*]?[:\]]|\.? ?[0-9])",
        r"|^@{gutenberg.illustration}|^[^ ]+ @{gutenberg.illustration}\.?\]",
    ));
    // In any language, a word and a number before a colon.
    let note = phrases!(r"(?i)^@{gutenberg.note_labels}|^(?:[^ :\]0-9]+ )?[0-9]{1,4}[a-z]?: ");
    // Transcribers set a note of their own off with a space, or a line, inside the bracket.
    let is_spaced_note = bracket[1..].starts_with(char::is_whitespace)
        && has_note_words(head(bracket, SPACED_NOTE_BYTES), 2);
    if is_note_heading(bracket) || is_spaced_note {
        Some(Reason::TranscribersNotes)
    } else if picture.is_match(words) {
        Some(Reason::Illustrations)
    } else if phrases!(r"(?i)^@{gutenberg.page_labels}\.? ?(?:[0-9]|[ivxlc]+[\].:])")
        .is_match(words)
    {
        Some(Reason::PageFurniture)
    } else if phrases!(r"(?i)^@{gutenberg.transcribers_labels}").is_match(words) {
        Some(Reason::TranscribersNotes)
    } else {
        note.is_match(words).then_some(Reason::Notes)
    }
}

/// The length of a bracket that a translator or an editor has signed, or that is set off as
/// `--[…]--`.
fn unlabelled_note(before: &str, bracket: &str) -> Option<usize> {
    let near = head(bracket, MAX_UNCLOSED_BYTES);
    let close = closing_bracket(near.as_bytes())?;
    let ending = &near[near.floor_char_boundary(close.saturating_sub(SIGNATURE_BYTES))..close];
    let is_signed = phrases!(
        r"(?:^[\[(]|[.!?\x22»”)]\s+[-—_(]*|--\s?_?|—\s?_?)@{gutenberg.signatures}[.)_\s]*$"
    )
    .is_match(ending);
    let is_set_off = bracket.starts_with('[')
        && before.ends_with("--")
        && bracket[close + 1..].starts_with("--");
    (is_signed || is_set_off).then_some(close + 1)
}

/// The length of the bracket that opens `text`, with those nested in it.
fn closed_length(text: &str) -> Option<usize> {
    let close = closing_bracket(head(text, MAX_NOTE_BYTES).as_bytes())?;
    let after = text[close + 1..].trim_start_matches([' ', '_', '.']);
    let ends_its_line = after.is_empty() || after.starts_with('\n');
    (close < LONG_NOTE_BYTES || ends_its_line).then_some(close + 1)
}

fn closing_bracket(text: &[u8]) -> Option<usize> {
    let (open, close) = if text[0] == b'(' {
        (b'(', b')')
    } else {
        (b'[', b']')
    };
    let mut depth = 0;
    for at in memchr::memchr2_iter(open, close, text) {
        depth += if text[at] == open { 1 } else { -1 };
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
