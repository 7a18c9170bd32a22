//! Credits, transcribers' notes and their lists of corrections.
//!
//! A note has a heading but no marked end, so it is taken to run only as far as its
//! paragraphs talk like a note. In doubt a paragraph is kept.
//!
//! The limits below were set by judgement. Each trades leaving part of a note in against losing
//! some of the author's text.

use super::paragraphs::{self, Paragraph, drop_all, section_length};
use crate::model::dropped::Reason;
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

/// A short paragraph at either end of a book is a note if it has two such words, and one in this
/// many bytes.
const DENSE_NOTE_BYTES: usize = 110;

/// A note in this last share of a book, in per cent, may run to the end of its section. It does
/// if that is the book's end and no longer than this, or if one paragraph in three reads as a note.
const CLOSING_PERCENT: usize = 40;
const SHORT_CLOSING_BYTES: usize = 1500;

/// A list without a heading has at least this many corrections, one in this many lines, and at
/// most this many other paragraphs between two of them.
const MIN_CORRECTIONS: usize = 3;
const LINES_PER_CORRECTION: usize = 4;
const MAX_BETWEEN_CORRECTIONS: usize = 2;

pub(super) fn mark(paragraphs: &mut [Paragraph]) {
    let closing_part = paragraphs::start_of_last(CLOSING_PERCENT, paragraphs);
    let mut at = 0;
    while at < paragraphs.len() {
        let Some(mut length) = note_at(paragraphs, at) else {
            at += 1;
            continue;
        };
        if is_note_heading(paragraphs[at].text) {
            length = length.max(framed_length(paragraphs, at));
            if at >= closing_part {
                length = length.max(closing_note_length(&paragraphs[at..]));
            }
        }
        drop_all(&mut paragraphs[at..at + length], Reason::TranscribersNotes);
        at += length;
    }
    mark_corrections(paragraphs);
}

/// A list of corrections may end the book under any heading, or none.
fn mark_corrections(paragraphs: &mut [Paragraph]) {
    let mut start = paragraphs.len();
    let (mut corrections, mut others) = (0, 0);
    for (at, paragraph) in paragraphs
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, each)| each.is_kept())
    {
        let found = paragraph
            .text
            .lines()
            .filter(|line| is_correction(line))
            .count();
        if found * LINES_PER_CORRECTION >= paragraph.text.lines().count() {
            (start, others) = (at, 0);
            corrections += found;
        } else if paragraph.is_prose() || others == MAX_BETWEEN_CORRECTIONS {
            break;
        } else {
            others += 1;
        }
    }
    if corrections < MIN_CORRECTIONS {
        return;
    }
    // What introduces it.
    let introduces = |paragraph: &&Paragraph| {
        has_note_words(paragraph.text, 1 + usize::from(paragraph.is_prose()))
    };
    start -= paragraphs[..start]
        .iter()
        .rev()
        .take_while(introduces)
        .count();
    drop_all(&mut paragraphs[start..], Reason::TranscribersNotes);
}

/// It opens with a page number, or has an arrow from a misprint to its correction.
fn is_correction(line: &str) -> bool {
    phrases!(r"(?i)^[\s*•-]*[\[(]?@{gutenberg.page_references}\.? *[0-9ivxl]+(?-u:\b)|->|=>|→")
        .is_match(head(line, LIST_SIGN_REACH))
}

/// A note that follows a rule goes on to the same rule, if that soon comes.
fn framed_length(paragraphs: &[Paragraph], at: usize) -> usize {
    let Some(frame) = paragraphs[..at].last().filter(|before| before.is_rule()) else {
        return 0;
    };
    let near = paragraphs[at..].iter().take(MAX_DOUBTFUL_PARAGRAPHS);
    let mut inside = near.take_while(|paragraph| !paragraph.is_prose() || reads_as_note(paragraph));
    inside
        .position(|paragraph| paragraph.text == frame.text)
        .unwrap_or(0)
}

/// Lists of corrections quote the book, so they cannot be told from it paragraph by paragraph.
fn closing_note_length(rest: &[Paragraph]) -> usize {
    let mut length = 0;
    while length < rest.len() {
        let section = &rest[length..length + section_length(&rest[length..])];
        let is_short_end = length <= 1
            && length + section.len() == rest.len()
            && paragraphs::bytes(section) < SHORT_CLOSING_BYTES;
        // In another section, a dash may open a speech.
        let is_surely_note = |text: &str| is_correction(text) || has_note_words(text, 2);
        let is_like_note = |paragraph: &&Paragraph| {
            reads_as_note(paragraph) && (length <= 1 || is_surely_note(paragraph.text))
        };
        let like_notes = section.iter().filter(is_like_note).count();
        let is_plain_prose =
            |paragraph: &Paragraph| paragraph.is_prose() && !reads_as_note(paragraph);
        let prose = section
            .iter()
            .filter(|paragraph| is_plain_prose(paragraph))
            .count();
        let is_note = like_notes * 3 >= section.len() && prose * 3 <= like_notes;
        if !(is_note || (is_short_end && prose == 0 && !rest[0].follows_directly())) {
            break;
        }
        length += section.len();
    }
    length
}

fn reads_as_note(paragraph: &Paragraph) -> bool {
    let text = paragraph.text;
    let words_needed = MAX_NOTE_WORDS_NEEDED.min(1 + text.len() / BYTES_PER_NOTE_WORD);
    is_list_item(text)
        || is_note_heading(text)
        || has_note_words(head(text, NOTE_WORD_REACH), words_needed)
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
    let is_labelled_note =
        || phrases!("(?i)^@{gutenberg.note_labels}").is_match(text) && has_note_words(text, 2);
    if is_short
        && at < CREDIT_PARAGRAPHS
        && (is_credit(text) || credits_scans(text) || is_labelled_note())
    {
        return Some(1);
    }
    // In files that were joined, each book opens with its credit.
    if is_short && paragraph.opens_section() && text.starts_with("Produced by ") && is_credit(text)
    {
        return Some(1);
    }
    let is_at_an_end = at < UNHEADED_PARAGRAPHS || at + UNHEADED_PARAGRAPHS > paragraphs.len();
    if is_short && is_at_an_end && has_note_words(text, 2.max(text.len() / DENSE_NOTE_BYTES)) {
        return Some(1);
    }
    let is_near_an_end = at < END_PARAGRAPHS || at + END_PARAGRAPHS > paragraphs.len();
    // Transcribers draw a box round their notes, whatever they call them.
    if is_near_an_end && text.trim_start().starts_with("+--") && has_note_words(text, 2) {
        return Some(1);
    }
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
    let is_indented_alike =
        paragraph.follows_directly() && paragraph.indent > 0 && paragraph.indent == previous.indent;
    reads_as_note(paragraph)
        || follows_in_number(paragraph, previous)
        || (is_indented_alike && text.ends_with('.'))
        || is_signature(text, previous)
}

/// `3. …` after a paragraph that has `2. …`.
fn follows_in_number(paragraph: &Paragraph, previous: &Paragraph) -> bool {
    let number = paragraph
        .bare()
        .split_once(". ")
        .and_then(|(number, _)| number.parse::<u32>().ok());
    number.is_some_and(|number| {
        let earlier = format!("{}. ", number.wrapping_sub(1));
        previous
            .text
            .lines()
            .any(|line| line.trim_start().starts_with(&earlier))
    })
}

/// Those who explain an old printing quote from it, and then go on.
fn resumes_note(paragraph: &Paragraph, quotation: &Paragraph) -> bool {
    paragraph.follows_directly()
        && quotation.text.len() < MAX_QUOTATION_BYTES
        && has_note_words(head(paragraph.text, SHORT_PARAGRAPH_BYTES), 2)
}

/// Whether `text` opens with the heading of a note by someone who made the e-text.
pub(super) fn is_note_heading(text: &str) -> bool {
    // It may stand in a frame, but not in quotation marks.
    let words = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"\"'«»“„‘".contains(c));
    phrases!(r"(?i)^@{gutenberg.note_headings}").is_match(head(words, HEADING_REACH))
}

pub(super) fn has_note_words(text: &str, at_least: usize) -> bool {
    let words = phrases!("(?i)@{gutenberg.note_words}").find_iter(text);
    words.take(at_least).count() == at_least
}

fn mentions_the_e_text(text: &str) -> bool {
    text.len() < MAX_E_TEXT_BYTES
        && phrases!(r"(?i-u)@{gutenberg.e_text_words}|https?://|\bwww\.").is_match(text)
}

/// `Produced by Ana Lobo`, but not `Produced by the sun`: a credit is mostly names.
pub(super) fn is_credit(text: &str) -> bool {
    let Some(verb) = phrases!(r"(?i)^\s*@{gutenberg.credits}").find(head(text, CREDIT_REACH))
    else {
        return false;
    };
    let words = || text[verb.end()..].split_whitespace();
    let names = words()
        .filter(|word| !word.starts_with(char::is_lowercase))
        .count();
    let opens_with_name = words()
        .take(2)
        .all(|word| word.starts_with(char::is_uppercase));
    opens_with_name
        || names * 2 >= words().count()
        || credits_scans(text)
        || mentions_the_e_text(text)
        || phrases!("(?i)@{gutenberg.credit_words}").is_match(text)
}

fn credits_scans(text: &str) -> bool {
    phrases!(r"(?i-u)\w\.(org|net|com|edu|fr|pt|es|br)\b|@{gutenberg.scan_credits}").is_match(text)
}

fn is_list_item(text: &str) -> bool {
    is_correction(text) || pattern!(r"^\s*([*•+|#│]\s*[^\s*]|[-:]\s)").is_match(text)
}

/// A name with a date after it, or with an e-mail address before it.
fn is_signature(text: &str, previous: &Paragraph) -> bool {
    (text.ends_with(')') || previous.text.contains('@'))
        && pattern!(r"^\s*(\p{Lu}[\w.]* ){1,3}\p{Lu}\w+( \(.*[0-9]{4}\))?$").is_match(text)
}
