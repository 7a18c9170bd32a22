//! Headers and licences, wherever they stand: files are cut, joined and rewrapped.
//!
//! A marker gives one end of such a stretch. The other is found by following the
//! mentions of Project Gutenberg, which a licence makes every few lines and a book never does.

use std::ops::Range;

use crate::pattern;

/// The longest stretch of a licence without a mention, in bytes, with room to spare.
const REACH: usize = 4500;

fn mention() -> &'static regex::Regex {
    pattern!(r"(?i-u)project\s+gutenberg|gutenberg\.(org|net)")
}

pub(in crate::extract) fn is_gutenberg(text: &str) -> bool {
    // The quick search comes first, since most texts have no mention at all.
    pattern!("utenberg|UTENBERG").is_match(text)
        && (start_marker().is_match(text) || end_marker().is_match(text) || opens_with_header(text))
}

fn start_marker() -> &'static regex::Regex {
    pattern!(
        r"(?-u)\*\*\* ?START OF (?:THE|THIS)\s+(?:COPYRIGHTED )?PROJECT\s+GUTENBERG(?u:[^*]{0,400}\*\*\*+|.*)|\*END\*? ?THE\s+SMALL\s+PRINT(?u:.*)|\*SMALL PRINT! Ver(?u:.*)"
    )
}

fn end_marker() -> &'static regex::Regex {
    pattern!(
        r"(?-u)(?:\*\*\* ?)?(?:End|END) (?:of|OF)\s+(?i:(?:the|this)\s+)?(?i:(?:is\s+)?copyrighted\s+)?(?:Project\s+Gutenberg|PROJECT\s+GUTENBERG)|(?:Fin de|Ende dieses) (?:Proje[ck]t Gutenberg|Etextes)|START: FULL LICENSE|THE FULL PROJECT GUTENBERG LICENSE"
    )
}

fn opens_with_header(text: &str) -> bool {
    pattern!(r"(?i)^[\s*]*(the |this is a )?project gutenberg('s|’s| e-?(book|text))")
        .is_match(crate::model::text::head(text, 400))
}

/// The headers and the book.
pub(super) fn separate(text: &str) -> (String, String) {
    let mentions: Vec<usize> = mention()
        .find_iter(text)
        .map(|found| found.start())
        .collect();
    let starts: Vec<Range<usize>> = start_marker()
        .find_iter(text)
        .map(|found| found.range())
        .collect();
    let mut dropped: Vec<Range<usize>> = Vec::new();
    let mut header = String::new();

    let mut floor = 0;
    for start in &starts {
        let earlier = mentions[..mentions.partition_point(|&at| at < start.start)]
            .iter()
            .rev()
            .copied();
        let from = follow(start.start, earlier.take_while(|&at| at >= floor), REACH);
        // Whatever precedes the first header is its title.
        let from = if from < 500 && floor == 0 {
            0
        } else {
            line_start(text, from)
        };
        header.push_str(&text[from..start.end]);
        dropped.push(from..start.end);
        floor = start.end;
    }
    let forwards = |from: usize, reach: usize, limit: usize| {
        let next_start = starts
            .get(starts.partition_point(|start| start.start < from))
            .map_or(limit, |start| start.start.min(limit));
        let later = mentions[mentions.partition_point(|&at| at < from)..]
            .iter()
            .copied();
        through_small_print(
            text,
            follow(from, later.take_while(|&at| at < next_start), reach),
        )
        .min(next_start)
    };
    let mut done = 0;
    for end in end_marker().find_iter(text) {
        if end.start() >= done {
            done = forwards(end.start(), REACH, text.len());
            dropped.push(text[..end.start()].trim_end_matches(['*', ' ', '[']).len()..done);
        }
    }
    if opens_with_header(text) && dropped.iter().all(|range| range.start > 0) {
        let end = forwards(
            0,
            REACH / 4,
            dropped
                .iter()
                .map(|range| range.start)
                .min()
                .unwrap_or(text.len()),
        );
        header.insert_str(0, &text[..end]);
        dropped.push(0..end);
    }
    dropped.extend(
        pattern!(r"<<THIS ELECTRONIC VERSION[^>]{0,1000}>>")
            .find_iter(text)
            .map(|found| found.range()),
    );

    dropped.sort_by_key(|range| range.start);
    let (mut book, mut copied) = (String::with_capacity(text.len()), 0);
    for range in dropped {
        if range.start > copied {
            book.push_str(&text[copied..range.start]);
            book.push_str("\n\n\n\n\n");
        }
        copied = copied.max(range.end);
    }
    (header, book + &text[copied..])
}

/// The last of `places` that can be reached from `from` in steps of at most `reach`.
fn follow(mut from: usize, places: impl Iterator<Item = usize>, reach: usize) -> usize {
    for place in places {
        if place.abs_diff(from) > reach {
            break;
        }
        from = place;
    }
    from
}

fn line_start(text: &str, at: usize) -> usize {
    let near = text.floor_char_boundary(at.saturating_sub(100));
    text[near..at].rfind('\n').map_or(at, |end| near + end + 1)
}

/// The end of the paragraph at `at`, and of any header fields and small print after it.
fn through_small_print(text: &str, at: usize) -> usize {
    let small_print = pattern!(
        r"(?i-u)\be-?(text|book)s?\b|small print|copyright|donation|https?:|\.(zip|txt)\b|^\s*(title|author|translator|editor|illustrator|release date|edition|language|character set encoding):"
    );
    let paragraph_end = |from: usize| {
        let near = crate::model::text::head(&text[from..], 1500);
        let last_words = pattern!(r"\n[ \t]*\n\s*|about\s+new\s+eBooks\.");
        from + last_words.find(near).map_or(
            if from + near.len() == text.len() {
                near.len()
            } else {
                near.find('\n').unwrap_or(0)
            },
            |found| found.end(),
        )
    };
    let mut end = paragraph_end(at);
    loop {
        let next = paragraph_end(end);
        if next == end
            || !(text[end..next].trim().is_empty() || small_print.is_match(&text[end..next]))
        {
            return end;
        }
        end = next;
    }
}
