//! Headers and licences, wherever they stand: files are cut, joined and rewrapped.
//!
//! A marker gives one end of such a stretch. The other is found by following the
//! mentions of Project Gutenberg, which a licence makes every few lines and a book never does.
//!
//! The lengths below, in bytes, were set by judgement. Each trades leaving some of a licence in
//! against cutting into the book.

use std::ops::Range;

use regex::Regex;

use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::word_lists::phrases;
use crate::model::text::head;
use crate::pattern;

/// The longest stretch of a licence without a mention, with room to spare.
const REACH: usize = 4500;

/// The same for a header that has no marker, where nothing else shows that the book has begun.
const UNMARKED_REACH: usize = REACH / 4;

/// A file that opens with a header names Project Gutenberg within this.
const OPENING_BYTES: usize = 400;

/// What precedes the first header is its title, if it is shorter than this.
const MAX_TITLE_BYTES: usize = 500;

/// The longest line and paragraph of a licence. Where they are longer, the file has lost its
/// line ends.
const MAX_LINE_BYTES: usize = 100;
const MAX_PARAGRAPH_BYTES: usize = 1500;

/// Stands in for what is cut out. It is wide enough to end any transcriber's note.
const SECTION_BREAK: &str = "\n\n\n\n\n";

pub(super) struct Parts {
    /// All the headers, one after another.
    pub header: String,
    pub book: String,
}

pub(in crate::extract::formats) fn has_boilerplate(text: &str) -> bool {
    // The quick search comes first, since most texts have no mention at all.
    pattern!("utenberg|UTENBERG").is_match(text)
        && (start_marker().is_match(text) || end_marker().is_match(text) || opens_with_header(text))
}

fn start_marker() -> &'static Regex {
    pattern!(concat!(
        r"(?-u)\*\*\* ?START OF (?:THE|THIS)\s+(?:COPYRIGHTED )?PROJECT\s+GUTENBERG",
        r"(?u:[^*]{0,400}\*\*\*+|.*)",
        r"|\*END\*? ?THE\s+SMALL\s+PRINT(?u:.*)",
        r"|\*SMALL PRINT! Ver(?u:.*)",
        r#"|\["Small Print" V(?u:.*)"#,
    ))
}

fn end_marker() -> &'static Regex {
    phrases!(concat!(
        r"(?-u)(?:\*\*\* ?)?(?:End|END) (?:of|OF)\s+(?i:(?:the|this)\s+)?",
        r"(?i:(?:is\s+)?copyrighted\s+)?(?:Project\s+Gutenberg|PROJECT\s+GUTENBERG)",
        r"|(?u:@{gutenberg.end_of}) (?:Proje[ck]t Gutenberg|Etextes)",
        r"|End of this E-?(?:text|book) of ",
        r"|(?:START|END): FULL LICENSE|THE FULL PROJECT GUTENBERG LICENSE",
    ))
}

fn opens_with_header(text: &str) -> bool {
    pattern!(r"(?i)^[\s*]*(the |this is a )?project gutenberg('s|’s| e-?(book|text))")
        .is_match(head(text, OPENING_BYTES))
}

pub(super) fn separate(text: &str, account: &mut Dropped) -> Parts {
    let landmarks = Landmarks::of(text);
    let headers = landmarks.marked_headers();
    let mut header: String = headers.iter().map(|range| &text[range.clone()]).collect();
    let mut dropped = headers;
    dropped.extend(landmarks.licences());

    let first_dropped = dropped.iter().map(|range| range.start).min();
    if first_dropped != Some(0) && opens_with_header(text) {
        let limit = first_dropped.unwrap_or(text.len());
        let end = landmarks.end_of_stretch(0, UNMARKED_REACH, limit);
        header.insert_str(0, &text[..end]);
        dropped.push(0..end);
    }
    // The World Library repeats this notice between scenes.
    for notice in pattern!(r"<<THIS ELECTRONIC VERSION[^>]*>>").find_iter(text) {
        if notice.len() < MAX_PARAGRAPH_BYTES {
            dropped.push(notice.range());
        }
    }
    Parts {
        header,
        book: without(text, dropped, account),
    }
}

fn without(text: &str, mut dropped: Vec<Range<usize>>, account: &mut Dropped) -> String {
    dropped.sort_by_key(|range| range.start);
    let mut book = String::with_capacity(text.len());
    let mut copied = 0;
    for range in dropped {
        if range.start > copied {
            book.extend([&text[copied..range.start], SECTION_BREAK]);
        }
        if let Some(new) = text.get(copied.max(range.start)..range.end) {
            account.add(Reason::Header, new);
        }
        copied = copied.max(range.end);
    }
    book + &text[copied..]
}

/// The places by which headers and licences are found.
struct Landmarks<'a> {
    text: &'a str,
    mentions: Vec<usize>,
    start_markers: Vec<Range<usize>>,
}

impl<'a> Landmarks<'a> {
    fn of(text: &'a str) -> Self {
        let mentions =
            pattern!(r#"(?i-u)project\s+gutenberg|gutenberg\.(org|net)|small print[!"]"#)
                .find_iter(text);
        let start_markers = start_marker().find_iter(text);
        Self {
            text,
            mentions: mentions.map(|found| found.start()).collect(),
            start_markers: start_markers.map(|found| found.range()).collect(),
        }
    }

    fn mentions_within(&self, range: Range<usize>) -> &[usize] {
        let from = self.mentions.partition_point(|&at| at < range.start);
        let later = &self.mentions[from..];
        &later[..later.partition_point(|&at| at < range.end)]
    }

    /// The stretches that end in a start marker.
    fn marked_headers(&self) -> Vec<Range<usize>> {
        let mut headers: Vec<Range<usize>> = Vec::new();
        for marker in &self.start_markers {
            let previous_end = headers.last().map_or(0, |previous| previous.end);
            let earlier = self.mentions_within(previous_end..marker.start);
            let first_mention = follow(marker.start, earlier.iter().rev(), REACH);
            if headers.is_empty() && first_mention < MAX_TITLE_BYTES {
                headers.push(0..marker.end);
            } else {
                headers.push(line_start(self.text, first_mention)..marker.end);
            }
        }
        headers
    }

    /// The stretches that begin with an end marker.
    fn licences(&self) -> Vec<Range<usize>> {
        let mut licences = Vec::new();
        let mut end = 0;
        for marker in end_marker().find_iter(self.text) {
            if marker.start() >= end {
                let before = self.text[..marker.start()].trim_end_matches(['*', ' ', '[']);
                end = self.end_of_stretch(marker.start(), REACH, self.text.len());
                licences.push(before.len()..end);
            }
        }
        licences
    }

    /// Where the boilerplate that begins at `start` ends: at the latest at `limit`, or at the next
    /// start marker.
    fn end_of_stretch(&self, start: usize, reach: usize, mut limit: usize) -> usize {
        let passed = self
            .start_markers
            .partition_point(|marker| marker.start < start);
        if let Some(next) = self.start_markers.get(passed) {
            limit = limit.min(next.start);
        }
        let last_mention = follow(start, self.mentions_within(start..limit).iter(), reach);
        through_small_print(self.text, last_mention).min(limit)
    }
}

/// The last of `places` that can be reached from `from` in steps of at most `reach`.
fn follow<'a>(mut from: usize, places: impl Iterator<Item = &'a usize>, reach: usize) -> usize {
    for &place in places {
        if place.abs_diff(from) > reach {
            break;
        }
        from = place;
    }
    from
}

fn line_start(text: &str, at: usize) -> usize {
    let near = text.floor_char_boundary(at.saturating_sub(MAX_LINE_BYTES));
    text[near..at].rfind('\n').map_or(at, |end| near + end + 1)
}

/// The end of the paragraph at `at`, and of any header fields and small print after it.
fn through_small_print(text: &str, at: usize) -> usize {
    let small_print = pattern!(concat!(
        r"(?i-u)\be-?(text|book)s?\b|small print|copyright|donation|https?:|\.(zip|txt)\b",
        r"|^\s*(title|author|translator|editor|illustrator|release date|edition|language",
        r"|character set encoding):",
    ));
    let mut end = at + paragraph_length(&text[at..]);
    loop {
        let next = &text[end..end + paragraph_length(&text[end..])];
        if next.is_empty() || !(next.trim().is_empty() || small_print.is_match(next)) {
            return end;
        }
        end += next.len();
    }
}

/// The length of the paragraph that opens `text`. Of one too long for a licence, only the first
/// line counts, if it has lines.
fn paragraph_length(text: &str) -> usize {
    let near = head(text, MAX_PARAGRAPH_BYTES);
    // The licence's last words end it even where there is no blank line.
    if let Some(end) = pattern!(r"\n[ \t]*\n\s*|about\s+new\s+eBooks\.").find(near) {
        return end.end();
    }
    if near.len() == text.len() {
        return text.len();
    }
    near.find('\n').unwrap_or(0)
}
