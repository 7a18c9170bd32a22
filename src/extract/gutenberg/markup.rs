//! The conventions by which Gutenberg's volunteers put print into plain text.

use std::borrow::Cow;

use foldhash::HashMap;
use regex::Captures;

use super::notes::is_note_heading;
use crate::extract::entities;
use crate::extract::plain::replace;
use crate::model::text::head;
use crate::pattern;

/// Takes out the SGML-like tags, entities and `//` margins of some early files.
pub(super) fn without_tags(book: String) -> String {
    let book = replace(
        book,
        pattern!(r"</?(?:lb|pb|tb|i|b|u|sc|em|g|f|br|p)/?>"),
        "",
    );
    let entity = |found: &Captures| {
        entities::resolve(&found[1]).unwrap_or_else(|| found[0].to_owned().into())
    };
    let book = replace(book, pattern!(r"&(#?[A-Za-z0-9]{2,10});"), entity);
    if memchr::memmem::find_iter(book.as_bytes(), " // ")
        .nth(20)
        .is_none()
    {
        return book;
    }
    // The margin lies on either side, and is the narrower.
    let main = |line: &'_ str| {
        line.split("//")
            .max_by_key(|side| side.trim().len())
            .unwrap_or_default()
            .trim()
            .to_owned()
            + "\n"
    };
    book.lines().map(main).collect()
}

/// Takes out `[Illustration: …]`, `[Footnote 1: …]` and their kin, which may span paragraphs.
pub(super) fn without_bracketed_notes(book: &str, notes: &mut String) -> String {
    let label = pattern!(
        r"(?i)^\[[_*]?(illustrat|ilustra|illustraç|figura|figure|fig\.|imagem|imagen|gravura|picture|plate\b|frontispiece|decora|capa\]|cover\]|music|footnote|sidenote|side ?note|marginal note|nota\b|note\b|pg\.? ?[0-9ivxl]|page [0-9ivxl]|p[aá]g(\.|ina) ?[0-9]|fol(\.|io)|greek:|grego:|griego:|hebrew:|blank page|unclear\]|unreadable\]|illegible\]|sic\.?\])"
    );
    let (mut kept, mut copied) = (String::with_capacity(book.len()), 0);
    let mut bare_sidenotes = false;
    for open in memchr::memchr_iter(b'[', book.as_bytes()) {
        let rest = &book[open..];
        if open < copied {
            continue;
        }
        let opens_line = || book[..open].trim_end_matches(' ').ends_with('\n');
        let by_transcriber = is_note_heading(rest);
        if !(by_transcriber || label.is_match(head(rest, 40)) || (bare_sidenotes && opens_line())) {
            continue;
        }
        // Where the bracket is never closed, only its own paragraph can safely go.
        let paragraph = || {
            head(rest, 1000)
                .find("\n\n")
                .or(head(rest, 1000).find('\n'))
                .unwrap_or(1)
        };
        let length = closed_length(rest).unwrap_or_else(paragraph);
        if by_transcriber {
            notes.extend([&rest[..length], "\n\n"]);
            bare_sidenotes |= pattern!(r"(?i)bracket[^.]*side-?notes|side-?notes[^.]*bracket")
                .is_match(&rest[..length]);
        }
        kept.push_str(&book[copied..open]);
        copied = open + length;
    }
    kept + &book[copied..]
}

/// The length of the bracket that opens `text`, with those nested in it.
fn closed_length(text: &str) -> Option<usize> {
    let near = head(text, 12_000);
    let mut depth = 0;
    let close = memchr::memchr2_iter(b'[', b']', near.as_bytes()).find(|&at| {
        depth += if near.as_bytes()[at] == b'[' { 1 } else { -1 };
        depth == 0
    })?;
    // A long note ends its line. A bracket that does not is a stray one in the body.
    (close < 600
        || text[close + 1..]
            .trim_start_matches([' ', '_', '.'])
            .chars()
            .next()
            .is_none_or(|c| c == '\n'))
    .then_some(close + 1)
}

/// Turns bracketed diacritics into letters, and takes out emphasis, anchors and line numbers.
pub(super) fn plain(book: String) -> String {
    let book = replace(
        book,
        pattern!(
            r#"\[(?:([~=)(:'`^v".,°])([A-Za-zæ])|([A-Za-z])([~=:'`^.,])|(ae|oe|AE|OE|Oe|Ae))\]"#
        ),
        diacritic,
    );
    let book = replace(book, pattern!(r"\[(?:[0-9]{1,4}|\*+)\]"), "");
    // `[A]` calls a footnote, but `[A]nd` restores a letter.
    let book = replace(book, pattern!(r"\[[A-Z]\]([\s.,;:!?)»”]|$)"), "$1");
    let book = replace(
        book,
        pattern!(r"~(\w[^~\n]{2,70}[\w.])~"),
        |found: &Captures| {
            // Paired tildes mark bold type when they enclose whole words.
            let paired = found[1].starts_with(char::is_uppercase);
            found[usize::from(paired)].to_owned()
        },
    );
    let book = without_running_heads(book);
    let mut kept = String::with_capacity(book.len());
    let mut copied = 0;
    for found in pattern!(r"[_*^{}=+]").find_iter(&book) {
        let beside_a_word = || {
            book[..found.start()].ends_with(|c: char| !c.is_whitespace())
                || book[found.end()..].starts_with(char::is_alphabetic)
        };
        if !matches!(found.as_str(), "=" | "+") || beside_a_word() {
            kept.push_str(&book[copied..found.start()]);
            copied = found.end();
        }
    }
    kept.push_str(&book[copied..]);
    let mut book = String::with_capacity(kept.len());
    for line in kept.lines().map(str::trim_ascii_end) {
        let unnumbered = line.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_line_number = unnumbered.ends_with("  ") && !unnumbered.trim_ascii().is_empty();
        if !line.is_empty() || !(book.is_empty() || book.ends_with("\n\n")) {
            book.extend([
                if is_line_number {
                    unnumbered.trim_ascii_end()
                } else {
                    line
                },
                "\n",
            ]);
        }
    }
    book
}

/// A sign before the letter stands above it; one after it stands below, if such a mark exists.
fn diacritic(found: &Captures) -> Cow<'static, str> {
    if let Some(ligature) = found.get(5) {
        return match ligature.as_str() {
            "ae" => "æ",
            "oe" => "œ",
            "AE" | "Ae" => "Æ",
            _ => "Œ",
        }
        .into();
    }
    let (letter, sign, after) = if found.get(1).is_some() {
        (&found[2], &found[1], false)
    } else {
        (&found[3], &found[4], true)
    };
    let mark = match (sign, after) {
        ("~", _) => '\u{303}',
        ("=", false) => '\u{304}',
        ("=", true) => '\u{331}',
        (".", false) => '\u{307}',
        (".", true) => '\u{323}',
        (")" | "(", _) => '\u{306}',
        (":" | "\"", _) => '\u{308}',
        ("'", _) => '\u{301}',
        ("`", _) => '\u{300}',
        ("^", _) => '\u{302}',
        ("v", _) => '\u{30c}',
        (",", _) => '\u{327}',
        _ => '\u{30a}',
    };
    format!("{letter}{mark}").into()
}

/// A running head is a line on its own that recurs with a page number, mostly in mid-sentence.
fn without_running_heads(book: String) -> String {
    fn title(paragraph: &str) -> Option<&str> {
        let line =
            Some(paragraph.trim_ascii()).filter(|line| line.len() < 80 && !line.contains('\n'))?;
        let title = line.trim_matches(|c: char| c.is_ascii_digit());
        (title.len() < line.len() && title.split_whitespace().count() > 1)
            .then_some(title.trim_ascii())
    }
    let paragraphs: Vec<&str> = book.split("\n\n").collect();
    let mut interruptions: HashMap<&str, usize> = HashMap::default();
    for [before, paragraph] in paragraphs.array_windows() {
        if let Some(title) = title(paragraph).filter(|_| {
            before
                .trim_end()
                .ends_with(|c: char| c.is_lowercase() || c == ',' || c == '-')
        }) {
            *interruptions.entry(title).or_default() += 1;
        }
    }
    interruptions.retain(|_, count| *count >= 3);
    if interruptions.is_empty() {
        return book;
    }
    let mut kept = String::with_capacity(book.len());
    for paragraph in paragraphs {
        if title(paragraph).is_some_and(|title| interruptions.contains_key(title)) {
            kept.pop();
        } else {
            kept.extend([paragraph, "\n\n"]);
        }
    }
    kept
}
