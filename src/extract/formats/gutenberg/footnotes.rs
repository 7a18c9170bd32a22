//! Footnotes and endnotes: paragraphs that open with a label by which the text has called them.
//!
//! The limits below were set by judgement. Each trades leaving part of a note in against losing
//! some of the author's text.

use foldhash::{HashMap, HashSet};
use regex::Captures;

use super::paragraphs::{self, Paragraph, drop_all, section_length};
use crate::model::dropped::Reason;
use crate::model::metadata::word_lists::phrases;
use crate::pattern;

/// `(1)` also numbers the points of an argument. It calls notes in a book where at least this many
/// are answered, and this share of both calls and paragraphs pair off.
const MIN_ROUND_NOTES: usize = 3;
const MIN_PAIRED_PERCENT: usize = 80;

/// The most that is taken to go on from the last note under a heading, or to one without a call.
const MAX_CONTINUATION_BYTES: usize = 3000;

/// The most that stands between the first two notes of a block that has no heading.
const MAX_PARAGRAPHS_BETWEEN: usize = 2;

/// The body's indentation is the least in this many paragraphs, of which some may be a quotation.
const INDENTED_QUOTATION: usize = 5;

/// Notes that nothing calls are looked for in this last share of a book, in per cent.
const ENDNOTES_PERCENT: usize = 50;

/// The labels of the notes that were found.
#[derive(Default)]
pub(super) struct Labels(HashSet<String>);

impl Labels {
    pub fn add(&mut self, label: &str) {
        self.0.insert(label.to_owned());
    }

    pub fn without_calls(&self, book: String) -> String {
        if self.0.is_empty() {
            return book;
        }
        let without = label().replace_all(&book, |found: &Captures| {
            let call = found.get_match();
            // `[A]` calls a footnote, but `[A]nd` restores a letter.
            let is_part_of_word = book[call.end()..].starts_with(char::is_alphabetic)
                && !call.as_str().contains(char::is_numeric);
            let is_call = self.0.contains(call.as_str()) && !is_part_of_word;
            if is_call { "" } else { &book[call.range()] }
        });
        without.into_owned()
    }
}

fn label() -> &'static regex::Regex {
    pattern!(concat!(
        r"\[(?:[0-9]{1,4}(?:[a-z]|[-.][0-9]{1,3})?|[A-Za-z]{1,2}|[IVXLC]{1,7}|[*†‡]{1,3})\]",
        r"|\((?:[0-9]{1,4}|\*{1,3})\)",
        r"|\{[0-9]{1,4}[a-z]?\}",
    ))
}

/// A paragraph that opens with a label.
struct Note<'a> {
    at: usize,
    label: &'a str,
    /// The paragraph that last called it, if no other note has answered since.
    called_at: Option<usize>,
}

fn notes<'a>(paragraphs: &[Paragraph<'a>]) -> Vec<Note<'a>> {
    let mut calls: HashMap<&str, usize> = HashMap::default();
    let mut round_calls = 0;
    let mut notes = Vec::new();
    for (at, paragraph) in paragraphs.iter().enumerate() {
        let mut is_note = false;
        for found in label().find_iter(paragraph.text) {
            let label = found.as_str();
            let before = paragraph.text[..found.start()].trim_end_matches([' ', '_']);
            // Notes may follow one another without a blank line.
            if before.is_empty() || (is_note && before.ends_with('\n') && calls.contains_key(label))
            {
                is_note = true;
                notes.push(Note {
                    at,
                    label,
                    called_at: calls.remove(label),
                });
            } else {
                round_calls += usize::from(label.starts_with('(') && !is_note);
                calls.insert(label, at);
            }
        }
    }
    let round = || notes.iter().filter(|note| note.label.starts_with('('));
    let paired = round().filter(|note| note.called_at.is_some()).count();
    if paired < MIN_ROUND_NOTES
        || paired * 100 < round().count().max(round_calls) * MIN_PAIRED_PERCENT
    {
        notes.retain(|note| !note.label.starts_with('('));
    }
    notes
}

pub(super) fn mark(paragraphs: &mut [Paragraph], labels: &mut Labels) {
    let notes = notes(paragraphs);
    // Where the notes that stand together began, and the paragraph after the last of them.
    let mut block: Option<(usize, usize)> = None;
    for (number, note) in notes.iter().enumerate() {
        let at = note.at;
        let is_headed = at > 0 && is_notes_heading(&paragraphs[at - 1]);
        let joins = block.is_some_and(|(_, end)| end >= at);
        let stands_alone = paragraphs[at].bare().len() < note.label.len();
        // A call may have been lost, which shows only among other notes.
        let is_among_notes =
            is_headed || block.is_some_and(|(start, end)| end >= at && at > start + 1);
        if note.called_at.is_none() && (stands_alone || !is_among_notes) {
            continue;
        }
        labels.add(note.label);
        let start = match block {
            Some((start, _)) if joins => start,
            _ => at - usize::from(is_headed),
        };
        let is_under_heading = is_notes_heading(&paragraphs[start]);
        // What stands between two notes that were both called before the first is part of it.
        let next = notes.get(number + 1).filter(|next| {
            next.called_at.is_some_and(|call| call < start)
                || (is_under_heading && next.called_at.is_none())
        });
        let goes_on_to = |next: &&Note| {
            let between = &paragraphs[at + 1..next.at.max(at + 1)];
            // Where calls are missing, the next chapter may lie between two blocks of notes.
            let ends_block = |each: &Paragraph| each.opens_section() || is_notes_heading(each);
            (is_under_heading || joins || between.len() <= MAX_PARAGRAPHS_BETWEEN)
                && !between.iter().any(ends_block)
                && (next.called_at.is_some()
                    || paragraphs::bytes(between) <= MAX_CONTINUATION_BYTES)
        };
        let end = match next.filter(goes_on_to) {
            Some(next) => next.at.max(at + 1),
            None => at + last_note_length(paragraphs, at, start),
        };
        drop_all(
            &mut paragraphs[start.max(at.saturating_sub(1))..end],
            Reason::Notes,
        );
        block = Some((start, end));
    }
    mark_uncalled_notes(paragraphs);
    mark_named_notes(paragraphs);
    // A heading by itself is that of notes in brackets, which have gone.
    for at in 0..paragraphs.len() {
        let is_alone = paragraphs
            .get(at + 1)
            .is_none_or(|next| next.opens_section() || next.is_divider() || !next.is_kept());
        if is_alone && is_notes_heading(&paragraphs[at]) {
            drop_all(&mut paragraphs[at..=at], Reason::Notes);
        }
    }
}

/// How long a note is that no other follows. Its block of notes begins at `start`.
fn last_note_length(paragraphs: &[Paragraph], at: usize, start: usize) -> usize {
    let rest = &paragraphs[at..];
    let is_next = |next: &Paragraph| {
        next.follows_directly() && next.is_kept() && !next.is_divider() && !opens_with_label(next)
    };
    let run = || rest[1..].iter().take_while(|next| is_next(next));
    if is_notes_heading(&paragraphs[start]) {
        let mut bytes = 0;
        let is_near = |next: &&Paragraph| {
            bytes += next.text.len();
            bytes <= MAX_CONTINUATION_BYTES
        };
        let length = 1 + run().take_while(is_near).count();
        if rest
            .get(length)
            .is_none_or(|next| !is_next(next) && !opens_with_label(next))
        {
            return length;
        }
    }
    // A note that is indented further than the body goes on as long as the indentation does.
    let body = paragraphs[..start].iter().rev().take(INDENTED_QUOTATION);
    if body
        .map(|paragraph| paragraph.indent)
        .min()
        .is_some_and(|indent| indent >= rest[0].indent)
        || rest[0].indent == 0
    {
        return 1;
    }
    1 + run()
        .take_while(|next| next.indent >= rest[0].indent)
        .count()
}

fn opens_with_label(paragraph: &Paragraph) -> bool {
    paragraph.text[paragraph.indent..].starts_with(['[', '(', '{'])
        && label()
            .find(paragraph.text)
            .is_some_and(|found| found.start() == paragraph.indent)
}

fn is_notes_heading(paragraph: &Paragraph) -> bool {
    paragraph.is_heading(phrases!("(?i)^@{gutenberg.footnote_headings}$"))
}

/// `Footnote 1:` on a line of its own, and the indented paragraphs under it.
fn mark_named_notes(paragraphs: &mut [Paragraph]) {
    let name = phrases!("(?i)^@{gutenberg.note_labels} [0-9A-Z]{1,4}$");
    for at in 0..paragraphs.len() {
        let first = &paragraphs[at];
        if first.text.ends_with(':') && first.is_heading(name) {
            let indented = paragraphs[at + 1..]
                .iter()
                .take_while(|next| next.follows_directly() && next.indent > first.indent);
            let end = at + 1 + indented.count();
            drop_all(&mut paragraphs[at..end], Reason::Notes);
        }
    }
}

/// A section under a heading such as "Notes", whose paragraphs open with a number or a page.
fn mark_uncalled_notes(paragraphs: &mut [Paragraph]) {
    let refers =
        phrases!(r"(?i)^(?:@{gutenberg.page_references}\.? *[0-9ivxl]|[0-9]{1,4}[.):\]] )");
    let mut at = paragraphs::start_of_last(ENDNOTES_PERCENT, paragraphs);
    while at < paragraphs.len() {
        // A heading that has gone stood over notes that were called, whose end is known.
        let first = &paragraphs[at];
        if !first.is_kept() || !is_notes_heading(first) || first.follows_directly() {
            at += 1;
            continue;
        }
        let heading = at;
        at += 1;
        while at < paragraphs.len() {
            let section = &paragraphs[at..at + section_length(&paragraphs[at..])];
            let is_note = |each: &&Paragraph| {
                each.dropped_as == Some(Reason::Notes) || refers.is_match(each.bare())
            };
            // The next chapter may have many notes too, but it opens with its text.
            let mut opening = section.iter().take_while(|each| !is_note(each));
            let opens_with_text = opening.any(Paragraph::is_running_text) && at > heading + 1;
            // Chapters that are not set apart show by the headings of their own notes.
            let holds_chapters = section[1..].iter().any(is_notes_heading);
            if opens_with_text
                || holds_chapters
                || section.iter().filter(is_note).count() * 3 < section.len()
            {
                break;
            }
            at += section.len();
        }
        if at > heading + 1 {
            drop_all(&mut paragraphs[heading..at], Reason::Notes);
        }
    }
}
