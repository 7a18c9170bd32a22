//! Tables of contents, indexes, and lists of pictures or of the author's other books.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::paragraphs::{Paragraph, drop_all};
use crate::model::dropped::Reason;
use crate::model::metadata::word_lists::phrases;
use crate::pattern;

/// An entry that opens with its chapter's number is shorter than this, or is cut up by dashes at
/// least this often. Both were set by judgement, to stay short of a numbered paragraph of text.
const MAX_NUMBERED_BYTES: usize = 200;
const BYTES_PER_DASH: usize = 70;

/// A book has a list under one heading at most this often.
const MAX_REPEATS: usize = 2;

/// A list goes on past this many paragraphs without pages, if a short entry with one follows.
const MAX_DOUBTFUL: usize = 3;
const MAX_ENTRY_LINES: usize = 3;

/// After a section break, a list goes on if one of this many paragraphs has page numbers.
const LOOKAHEAD: usize = 3;

pub(super) fn mark(paragraphs: &mut [Paragraph]) {
    let mut headings: BTreeMap<&str, Vec<(usize, Reason)>> = BTreeMap::new();
    for (at, paragraph) in paragraphs
        .iter()
        .enumerate()
        .filter(|(_, each)| each.is_kept())
    {
        let reason = if paragraph.is_heading(phrases!("(?i)^@{gutenberg.other_books}")) {
            Reason::Advertisements
        } else if !paragraph.is_heading(phrases!("(?i)^@{gutenberg.list_headings}$")) {
            continue;
        } else if at * 2 < paragraphs.len() {
            Reason::FrontMatter
        } else {
            Reason::BackMatter
        };
        headings
            .entry(paragraph.bare())
            .or_default()
            .push((at, reason));
    }
    // A heading that keeps coming is that of each chapter's own summary, or of a poem.
    let mut headings: Vec<_> = headings
        .into_values()
        .filter(|places| places.len() <= MAX_REPEATS)
        .flatten()
        .collect();
    headings.sort_unstable();
    let is_title = |each: &&Paragraph| {
        !headings.is_empty() && each.text.len() < MAX_NUMBERED_BYTES && !each.text.contains('\n')
    };
    let titles: HashSet<String> = paragraphs
        .iter()
        .filter(is_title)
        .map(|each| each.bare().to_lowercase())
        .collect();
    for (at, reason) in headings.into_iter().rev() {
        let length = list_length(&paragraphs[at..], &titles);
        if length > 1 {
            drop_all(&mut paragraphs[at..at + length], reason);
        }
    }
}

/// How many paragraphs belong to the list whose heading opens `rest`. The book's `titles` are in
/// lower case.
fn list_length(rest: &[Paragraph], titles: &HashSet<String>) -> usize {
    // Up to here it is surely the list. Short lines after that may be the book's own beginning.
    let mut sure = 1;
    // The paragraphs of running text since then.
    let mut doubtful = 0;
    for (at, paragraph) in rest.iter().enumerate().skip(1) {
        let goes_on = || rest[at..].iter().take(LOOKAHEAD).any(has_pages_throughout);
        let repeats_first_entry = at > 2 && paragraph.bare().eq_ignore_ascii_case(rest[1].bare());
        if (!paragraph.is_kept() || (at > 1 && paragraph.opens_section()) || repeats_first_entry)
            && !goes_on()
        {
            return if doubtful == 0 { at } else { sure };
        }
        let is_first = at == 1 && !paragraph.is_prose() && !paragraph.opens_section();
        // A stanza may end in the number of its line.
        let is_paged = ends_in_page(paragraph.text)
            && (doubtful == 0 || paragraph.text.lines().count() <= MAX_ENTRY_LINES);
        let is_title = |line: &str| {
            titles.contains(
                &line
                    .trim_matches(|c: char| !c.is_alphanumeric())
                    .to_lowercase(),
            )
        };
        let lists_titles =
            paragraph.text.lines().count() > MAX_ENTRY_LINES && most_lines(paragraph, is_title);
        if is_first
            || is_paged
            || lists_titles
            || has_pages_throughout(paragraph)
            || (doubtful == 0 && is_numbered(paragraph))
        {
            (sure, doubtful) = (at + 1, 0);
        } else if paragraph.is_running_text()
            && paragraph.text.contains('\n')
            && !is_summary(paragraph)
        {
            doubtful += 1;
            if doubtful > MAX_DOUBTFUL || (sure == 1 && paragraph.is_prose()) {
                return sure;
            }
        }
    }
    if doubtful == 0 { rest.len() } else { sure }
}

fn ends_in_page(line: &str) -> bool {
    let tail = &line[line.ceil_char_boundary(line.len().saturating_sub(30))..];
    let leader_and_page = pattern!(concat!(
        r"(?-u)(?:  |\. ?\.|, |\t|[Pp](?:a?g|l)?\.)[ .]*",
        r"(?:[0-9]{1,4}(?:-+[0-9]+)?|[ivxl]{1,6})(?: ?(?:ff?|n))?[.,;]?$",
    ));
    leader_and_page.is_match(tail.trim_end())
}

fn most_lines(paragraph: &Paragraph, test: impl Fn(&str) -> bool) -> bool {
    paragraph.text.lines().filter(|line| test(line)).count() * 2 >= paragraph.text.lines().count()
}

fn has_pages_throughout(paragraph: &Paragraph) -> bool {
    // An index also has pages within its lines.
    let references = pattern!(", [0-9]{1,4}(?:[,;]|$)")
        .find_iter(paragraph.text)
        .count();
    most_lines(paragraph, ends_in_page) || references > paragraph.text.lines().count()
}

/// Entries that open with the numbers of their chapters. A number alone is the chapter itself.
fn is_numbered(paragraph: &Paragraph) -> bool {
    let numbered = phrases!(concat!(
        r"^[\s_=]*(?:(?i:@{gutenberg.chapters})\.? +)?",
        r"(?:[IVXLC]+|[0-9]+)(?:[.:)]|  |--)[-—. ]*[^\s.]",
    ));
    let is_short = paragraph.text.len() < MAX_NUMBERED_BYTES
        || paragraph.text.ends_with(|c: char| c.is_ascii_digit());
    (is_short && numbered.is_match(paragraph.text))
        || (!paragraph.is_prose() && most_lines(paragraph, |line| numbered.is_match(line)))
}

/// A chapter's topics, with dashes between them.
fn is_summary(paragraph: &Paragraph) -> bool {
    let dashes = ["--", "—", " – "].map(|dash| paragraph.bare().matches(dash).count());
    dashes.iter().sum::<usize>() * BYTES_PER_DASH >= paragraph.text.len()
}
