//! A book as paragraphs, with what their layout shows.
//!
//! The limits below were set by judgement, on books in ten languages.

use regex::Regex;

use crate::model::dropped::Reason;
use crate::model::text::collapse;

/// A heading is shorter than this, unless it is centred on several lines in capitals.
const MAX_HEADING_BYTES: usize = 70;
const MAX_CENTRED_BYTES: usize = 300;

/// Running text has at least this many bytes, and this share of its words in lower case. The
/// share allows for German verse.
const MIN_RUNNING_BYTES: usize = 45;
const MIN_LOWER_CASE_PERCENT: usize = 40;

/// Prose is wrapped at 65 to 75 columns, so every line but the last is at least this long.
const MIN_WRAPPED_BYTES: usize = 55;

/// A row of signs without spaces is a rule or a frame from this length on.
const MIN_RULE_BYTES: usize = 10;

pub(super) struct Paragraph<'a> {
    pub text: &'a str,
    pub blank_lines_before: usize,
    /// The white space before its first line, in bytes.
    pub indent: usize,
    /// Why it is left out, if it is.
    pub dropped_as: Option<Reason>,
}

impl<'a> Paragraph<'a> {
    /// Gutenberg puts one blank line between paragraphs, two after a heading and four before one.
    pub fn opens_section(&self) -> bool {
        self.blank_lines_before > 2
    }

    pub fn follows_directly(&self) -> bool {
        self.blank_lines_before == 1
    }

    pub fn is_kept(&self) -> bool {
        self.dropped_as.is_none()
    }

    /// A row of asterisks or other signs.
    pub fn is_divider(&self) -> bool {
        self.is_rule() || (self.text.contains("*  ") && !self.text.contains(char::is_alphanumeric))
    }

    /// A line that the transcriber drew, such as `-----` or `#####`.
    pub fn is_rule(&self) -> bool {
        let signs = &self.text[self.indent..];
        signs.len() >= MIN_RULE_BYTES
            && signs
                .chars()
                .all(|c| matches!(c, '-' | '=' | '#' | '~' | '+' | '_' | '─'..='╿'))
    }

    /// Whether it is short, and without its signs of emphasis is one of these headings.
    pub fn is_heading(&self, headings: &Regex) -> bool {
        let words = self.bare();
        if words.len() < MAX_CENTRED_BYTES
            && words.contains("\n  ")
            && !words.contains(char::is_lowercase)
        {
            return headings.is_match(&collapse(words));
        }
        words.len() < MAX_HEADING_BYTES && headings.is_match(words)
    }

    /// From its first letter or figure to its last.
    pub fn bare(&self) -> &'a str {
        self.text.trim_matches(|c: char| !c.is_alphanumeric())
    }

    /// Sentences or verses, as opposed to what is displayed in capitals or is only a few words.
    pub fn is_running_text(&self) -> bool {
        let (mut words, mut lower, mut bytes) = (0, 0, 0);
        for word in self.text.split_whitespace() {
            bytes += word.len() + 1;
            if let Some(first) = word.chars().find(|c| c.is_alphabetic()) {
                words += 1;
                lower += usize::from(!first.is_uppercase());
            }
        }
        bytes >= MIN_RUNNING_BYTES && words > 0 && lower * 100 >= words * MIN_LOWER_CASE_PERCENT
    }

    /// Running text of several full lines.
    pub fn is_prose(&self) -> bool {
        let mut full_lines = self.text.lines().rev().skip(1);
        self.text.len() > 2 * MIN_WRAPPED_BYTES
            && full_lines.all(|line| line.len() >= MIN_WRAPPED_BYTES)
            && self.is_running_text()
    }
}

pub(super) fn bytes(paragraphs: &[Paragraph]) -> usize {
    paragraphs
        .iter()
        .map(|paragraph| paragraph.text.len())
        .sum()
}

/// Leaves out those of these paragraphs that are still kept.
pub(super) fn drop_all(paragraphs: &mut [Paragraph], reason: Reason) {
    for paragraph in paragraphs {
        paragraph.dropped_as.get_or_insert(reason);
    }
}

/// How many paragraphs there are before the next section opens.
pub(super) fn section_length(rest: &[Paragraph]) -> usize {
    1 + rest[1..]
        .iter()
        .take_while(|paragraph| !paragraph.opens_section())
        .count()
}

/// The first paragraph that lies wholly within the last so many per cent of the book.
pub(super) fn start_of_last(percent: usize, paragraphs: &[Paragraph]) -> usize {
    let mut left = bytes(paragraphs) * percent / 100;
    let last = paragraphs.iter().rev().take_while(|paragraph| {
        let fits = paragraph.text.len() <= left;
        left = left.saturating_sub(paragraph.text.len());
        fits
    });
    paragraphs.len() - last.count()
}

pub(super) fn of(book: &str) -> Vec<Paragraph<'_>> {
    let mut paragraphs = Vec::new();
    let mut paragraph_start = None;
    let mut line_start = 0;
    let mut blank_lines_before = 0;
    // The book's end closes its last line, and then stands for a blank one.
    let line_ends = memchr::memchr_iter(b'\n', book.as_bytes()).chain([book.len(), book.len()]);
    for line_end in line_ends {
        if !book[line_start..line_end].trim_ascii_start().is_empty() {
            paragraph_start.get_or_insert(line_start);
        } else if let Some(start) = paragraph_start.take() {
            let text = book[start..line_start].trim_ascii_end();
            let indent = text.len() - text.trim_ascii_start().len();
            paragraphs.push(Paragraph {
                text,
                blank_lines_before,
                indent,
                dropped_as: None,
            });
            blank_lines_before = 1;
        } else {
            blank_lines_before += 1;
        }
        line_start = book.len().min(line_end + 1);
    }
    paragraphs
}
