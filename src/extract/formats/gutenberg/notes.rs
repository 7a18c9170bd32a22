//! Credits, transcribers' notes, errata lists and footnotes.
//!
//! A note has a heading but no marked end, so it is taken to run only as far as its
//! paragraphs talk like a note. In doubt a paragraph is kept.
//!
//! The limits below were set by judgement. Each trades leaving part of a note in against losing
//! some of the author's text.

use foldhash::HashSet;

use super::advertisements;
use super::paragraphs::{Paragraph, paragraphs};
use crate::model::metadata::word_lists::phrases;
use crate::model::text::head;
use crate::pattern;

/// How far into a paragraph each of these is looked for, in bytes.
const HEADING_REACH: usize = 200;
const CREDIT_REACH: usize = 100;
const LIST_SIGN_REACH: usize = 300;
const NOTE_WORD_REACH: usize = 3000;

/// How many paragraphs into the book a credit or a note without a heading may stand, and how many
/// from either end one that only mentions the e-text.
const CREDIT_PARAGRAPHS: usize = 6;
const UNHEADED_PARAGRAPHS: usize = 8;
const END_PARAGRAPHS: usize = 15;

/// A credit or a note without a heading is shorter than this, and the latter has this many of the
/// words that notes use.
const MAX_UNHEADED_BYTES: usize = 1000;
const MIN_UNHEADED_WORDS: usize = 4;

/// A paragraph is taken to be about the e-text only if it is shorter than this.
const MAX_E_TEXT_BYTES: usize = 2500;

/// Within a note, a paragraph needs one such word, and another for each this many bytes, up to 3.
const BYTES_PER_NOTE_WORD: usize = 300;
const MAX_NOTE_WORDS_NEEDED: usize = 3;

/// A heading that stands alone is shorter than this. The paragraph after it is then part of the
/// note whatever it says, if it is short.
const MAX_HEADING_BYTES: usize = 45;
const SHORT_PARAGRAPH_BYTES: usize = 600;

/// A note goes on past a quotation shorter than this, if two such words soon follow.
const MAX_QUOTATION_BYTES: usize = 200;

/// A mention of the e-text, or another heading, draws this many doubtful paragraphs into a note.
const MAX_DOUBTFUL_PARAGRAPHS: usize = 12;

/// A heading over footnotes is shorter than this.
const MAX_FOOTNOTE_HEADING_BYTES: usize = 30;

/// The book without them, and without advertisements. The transcribers' notes are added to `notes`.
pub(super) fn without_notes(book: &str, notes: &mut String) -> String {
    let paragraphs = paragraphs(book);
    let first_advertisement = advertisements::start(&paragraphs);
    let mut kept = String::with_capacity(book.len());
    let mut anchors = Anchors::default();
    let mut body_indent = 0;
    let mut at = 0;
    while let Some(paragraph) = paragraphs.get(at) {
        if let Some(length) = note_at(&paragraphs, at) {
            for paragraph in &paragraphs[at..at + length] {
                notes.extend([paragraph.text, "\n\n"]);
            }
            at += length;
        } else if at >= first_advertisement {
            at += 1;
        } else if anchors.open_footnote(paragraph) {
            at += footnote_length(&paragraphs[at..], body_indent);
        } else {
            anchors.collect_from(paragraph);
            if !is_footnote_heading(paragraph) {
                body_indent = paragraph.indent;
                kept.extend([paragraph.text, "\n\n"]);
            }
            at += 1;
        }
    }
    kept
}

/// How many paragraphs long the note is that begins at this one, if one does.
fn note_at(paragraphs: &[Paragraph], at: usize) -> Option<usize> {
    let paragraph = &paragraphs[at];
    let text = paragraph.text;
    let is_short = text.len() < MAX_UNHEADED_BYTES;
    if is_note_heading(text)
        || (is_short && at < UNHEADED_PARAGRAPHS && has_note_words(text, MIN_UNHEADED_WORDS))
    {
        return Some(note_length(&paragraphs[at..]));
    }
    if is_short && at < CREDIT_PARAGRAPHS && is_credit(text) {
        return Some(1);
    }
    // In files that were joined, each book opens with its credit.
    if is_short && paragraph.opens_section() && text.starts_with("Produced by ") {
        return Some(1);
    }
    let is_near_an_end = at < END_PARAGRAPHS || at + END_PARAGRAPHS > paragraphs.len();
    if (is_near_an_end || text.contains("Gutenberg")) && mentions_the_e_text(text) {
        return Some(1);
    }
    None
}

/// How many paragraphs belong to the note whose heading opens `rest`.
fn note_length(rest: &[Paragraph]) -> usize {
    let heading = rest[0].text.trim();
    let heading_stands_alone = heading.len() < MAX_HEADING_BYTES && !heading.ends_with('.');
    let mut length = 1;
    for (at, paragraph) in rest.iter().enumerate().skip(1) {
        let previous = &rest[at - 1];
        let doubtful = at - length;
        let is_first_of_note = at == 1 && heading_stands_alone;
        let is_set_apart = paragraph.opens_section() || paragraph.is_divider();
        if (is_set_apart && !is_first_of_note) || doubtful > MAX_DOUBTFUL_PARAGRAPHS {
            break;
        }
        let belongs = match doubtful {
            0 if is_first_of_note && paragraph.text.len() < SHORT_PARAGRAPH_BYTES => true,
            0 => continues_note(paragraph, previous),
            1 => resumes_note(paragraph, previous),
            _ => false,
        };
        if belongs || mentions_the_e_text(paragraph.text) || is_note_heading(paragraph.text) {
            length = at + 1;
        }
    }
    length
}

fn continues_note(paragraph: &Paragraph, previous: &Paragraph) -> bool {
    let text = paragraph.text;
    let words_needed = MAX_NOTE_WORDS_NEEDED.min(1 + text.len() / BYTES_PER_NOTE_WORD);
    let is_indented_alike =
        paragraph.follows_directly() && paragraph.indent > 0 && paragraph.indent == previous.indent;
    is_list_item(text)
        || has_note_words(head(text, NOTE_WORD_REACH), words_needed)
        || (is_indented_alike && text.ends_with('.'))
        || is_signature(text, previous)
}

/// Those who explain an old printing quote from it, and then go on.
fn resumes_note(paragraph: &Paragraph, quotation: &Paragraph) -> bool {
    paragraph.follows_directly()
        && quotation.text.len() < MAX_QUOTATION_BYTES
        && has_note_words(head(paragraph.text, SHORT_PARAGRAPH_BYTES), 2)
}

/// Whether `text` opens with the heading of a note by someone who made the e-text.
pub(super) fn is_note_heading(text: &str) -> bool {
    phrases!(r"(?i)^[\s*_=+|\[(#-]*@{gutenberg.note_headings}").is_match(head(text, HEADING_REACH))
}

fn has_note_words(text: &str, at_least: usize) -> bool {
    let words = phrases!("(?i)@{gutenberg.note_words}").find_iter(text);
    words.take(at_least).count() == at_least
}

fn mentions_the_e_text(text: &str) -> bool {
    text.len() < MAX_E_TEXT_BYTES
        && phrases!(r"(?i-u)@{gutenberg.e_text_words}|https?://|\bwww\.").is_match(text)
}

fn is_credit(text: &str) -> bool {
    phrases!(r"(?i)^\s*@{gutenberg.credits}\b").is_match(head(text, CREDIT_REACH))
        || phrases!(r"(?i-u)\w\.(org|net|com|edu|fr|pt|es|br)\b|@{gutenberg.scan_credits}")
            .is_match(text)
}

/// It opens with a bullet or a page number, or has an arrow from a misprint to its correction.
fn is_list_item(text: &str) -> bool {
    let sign = phrases!(concat!(
        r"(?i)^\s*([*•+|#]\s*[^\s*]|-\s|@{gutenberg.page_references}\.? ?[0-9ivxl]+\b)",
        r"|-->|=>|→",
    ));
    sign.is_match(head(text, LIST_SIGN_REACH))
}

/// A name with a date after it, or with an e-mail address before it.
fn is_signature(text: &str, previous: &Paragraph) -> bool {
    (text.ends_with(')') || previous.text.contains('@'))
        && pattern!(r"^\s*(\p{Lu}[\w.]* ){1,3}\p{Lu}\w+( \(.*[0-9]{4}\))?$").is_match(text)
}

/// The labels, such as `[3]`, by which the text so far has called footnotes.
#[derive(Default)]
struct Anchors<'a>(HashSet<&'a str>);

impl<'a> Anchors<'a> {
    fn collect_from(&mut self, paragraph: &Paragraph<'a>) {
        for label in pattern!(r"\[([0-9]{1,4}|[A-Z*])\]").find_iter(paragraph.text) {
            // One that opens the paragraph calls nothing.
            if label.start() > paragraph.indent {
                self.0.insert(label.as_str());
            }
        }
    }

    /// `[3] …` is a footnote if the text has called it; otherwise it is a numbered paragraph.
    fn open_footnote(&self, paragraph: &Paragraph) -> bool {
        let words = &paragraph.text[paragraph.indent..];
        words.starts_with('[')
            && words
                .find(']')
                .is_some_and(|end| self.0.contains(&words[..=end]))
    }
}

/// A footnote that is indented further than the body goes on as long as the indentation does.
fn footnote_length(rest: &[Paragraph], body_indent: usize) -> usize {
    let indent = rest[0].indent;
    if indent <= body_indent {
        return 1;
    }
    let continues = |next: &&Paragraph| next.follows_directly() && next.indent >= indent;
    1 + rest[1..].iter().take_while(continues).count()
}

fn is_footnote_heading(paragraph: &Paragraph) -> bool {
    let words = &paragraph.text[paragraph.indent..];
    words.len() < MAX_FOOTNOTE_HEADING_BYTES
        && phrases!(r"(?i)^[\W_]*@{gutenberg.footnote_headings}[\W_]*$").is_match(words)
}
