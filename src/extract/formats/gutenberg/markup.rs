//! The conventions by which Gutenberg's volunteers put print into plain text.

use std::borrow::Cow;

use foldhash::HashMap;
use regex::Captures;

use crate::extract::typing::replace;
use crate::extract::{emphasis, entities};
use crate::model::dropped::{Dropped, Reason};
use crate::pattern;

/// A running head is shorter than a line of Gutenberg's, and interrupts this many sentences.
/// The count was set by judgement: fewer could be a refrain or a chapter's title.
const MAX_RUNNING_HEAD_BYTES: usize = 80;
const MIN_INTERRUPTIONS: usize = 3;

/// Takes out the SGML-like tags and entities of some early files.
pub(super) fn without_tags(book: String) -> String {
    let tag = pattern!(r"</?(?:lb|pb|tb|i|b|u|sc|em|g|f|br|p)/?>");
    let book = replace(book, tag, "");
    let resolve = |found: &Captures| match entities::resolve(&found[1]) {
        Some(text) => text,
        None => found[0].to_owned().into(),
    };
    replace(book, pattern!(r"&(#?[A-Za-z0-9]{2,10});"), resolve)
}

/// Turns bracketed diacritics into letters, and takes out anchors, emphasis and line numbers.
pub(super) fn to_plain_text(book: String, dropped: &mut Dropped) -> String {
    let bracketed_letter = pattern!(concat!(
        r#"\[(?:[~=)(:'`^v".,°][A-Za-zæ]"#,
        r"|[A-Za-z][~=:'`^.,]",
        r"|ae|oe|AE|OE|Oe|Ae)\]",
    ));
    let book = replace(book, bracketed_letter, |found: &Captures| {
        letter_for(found[0].trim_matches(['[', ']']))
    });
    // The figure in `H_{2}O` is a subscript; any other in braces is a page or a call.
    let anchor = pattern!(r"_\{([0-9]{1,4})\}|\[(?:[0-9]{1,4}|\*+)\]|\{[0-9]{1,4}\}");
    let book = replace(book, anchor, "$1");
    // `[A]` calls a footnote, but `[A]nd` restores a letter.
    let book = replace(book, pattern!(r"\[[A-Z]\]([\s.,;:!?)»”]|$)"), "$1");
    let book = without_running_heads(book, dropped);
    without_line_numbers(&without_emphasis(&book))
}

/// The letter for what stands in `[oe]`, `[~e]` or `[d.]`. A sign before the letter stands above
/// it; one after it stands below, if such a mark exists.
fn letter_for(written: &str) -> Cow<'static, str> {
    match written {
        "ae" => return "æ".into(),
        "oe" => return "œ".into(),
        "AE" | "Ae" => return "Æ".into(),
        "OE" | "Oe" => return "Œ".into(),
        _ => {}
    }
    let mut characters = written.chars();
    let first = characters.next().expect("the pattern has two characters");
    let second = characters.next().expect("the pattern has two characters");
    let is_above = second.is_alphabetic();
    let (letter, sign) = if is_above {
        (second, first)
    } else {
        (first, second)
    };
    let mark = match sign {
        '~' => '\u{303}',
        '=' if is_above => '\u{304}',
        '=' => '\u{331}',
        '.' if is_above => '\u{307}',
        '.' => '\u{323}',
        ')' | '(' => '\u{306}',
        ':' | '"' => '\u{308}',
        '\'' => '\u{301}',
        '`' => '\u{300}',
        '^' => '\u{302}',
        'v' => '\u{30c}',
        ',' => '\u{327}',
        _ => '\u{30a}',
    };
    format!("{letter}{mark}").into()
}

/// Some signs are always markup. Others are so where they stand in pairs.
fn without_emphasis(book: &str) -> String {
    let mut marks: Vec<usize> = pattern!(r"[_*^{}]")
        .find_iter(book)
        .map(|sign| sign.start())
        .collect();
    for sign in *b"=+~#$%|" {
        marks.extend(emphasis::marks(book, sign));
    }
    marks.sort_unstable();
    let mut kept = String::with_capacity(book.len());
    let mut copied = 0;
    for at in marks {
        kept.push_str(&book[copied..at]);
        copied = at + 1;
        // The space before `_Marsellesa_` may have been left out, but not that in `S^{T}`.
        if book.as_bytes()[at] == b'_'
            && kept.ends_with(char::is_lowercase)
            && book[copied..].starts_with(char::is_uppercase)
        {
            kept.push(' ');
        }
    }
    kept + &book[copied..]
}

/// Takes out numbers that stand apart at the ends of lines, and all but one of several blank lines.
fn without_line_numbers(book: &str) -> String {
    let mut kept = String::with_capacity(book.len());
    for mut line in book.lines().map(str::trim_ascii_end) {
        if line.is_empty() && (kept.is_empty() || kept.ends_with("\n\n")) {
            continue;
        }
        let unnumbered = line.trim_end_matches(|c: char| c.is_ascii_digit());
        if unnumbered.ends_with("  ") && !unnumbered.trim_ascii().is_empty() {
            line = unnumbered.trim_ascii_end();
        }
        kept.extend([line, "\n"]);
    }
    kept
}

/// A running head is a line on its own that recurs with a page number, mostly in mid-sentence.
fn without_running_heads(book: String, dropped: &mut Dropped) -> String {
    let paragraphs: Vec<&str> = book.split("\n\n").collect();
    let mut interruptions: HashMap<&str, usize> = HashMap::default();
    for [before, paragraph] in paragraphs.array_windows() {
        if let Some(title) = title_beside_number(paragraph)
            && ends_in_mid_sentence(before)
        {
            *interruptions.entry(title).or_default() += 1;
        }
    }
    interruptions.retain(|_, count| *count >= MIN_INTERRUPTIONS);
    if interruptions.is_empty() {
        return book;
    }
    let mut kept = String::with_capacity(book.len());
    for paragraph in paragraphs {
        if title_beside_number(paragraph).is_some_and(|title| interruptions.contains_key(title)) {
            // The paragraph before goes on after it.
            kept.pop();
            dropped.add(Reason::PageFurniture, paragraph);
        } else {
            kept.extend([paragraph, "\n\n"]);
        }
    }
    kept
}

/// The words of a single line that begins or ends with a number, if there are two or more.
fn title_beside_number(paragraph: &str) -> Option<&str> {
    let line = paragraph.trim_ascii();
    if line.len() >= MAX_RUNNING_HEAD_BYTES || line.contains('\n') {
        return None;
    }
    let title = line.trim_matches(|c: char| c.is_ascii_digit());
    let has_number = title.len() < line.len();
    (has_number && title.split_whitespace().count() > 1).then_some(title.trim_ascii())
}

fn ends_in_mid_sentence(paragraph: &str) -> bool {
    let is_unfinished = |c: char| c.is_lowercase() || c == ',' || c == '-';
    paragraph.trim_end().ends_with(is_unfinished)
}
