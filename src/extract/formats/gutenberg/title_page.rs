//! The title page, and all that stands before it: up to the last line of the opening that names
//! the author, the publisher, the year or the rights.
//!
//! The limits below were set by judgement. Each trades leaving some of a title page in against
//! losing the heading of a first chapter.

use regex::Regex;

use super::imprint;
use super::paragraphs::{self, Paragraph, drop_all};
use crate::model::dropped::Reason;
use crate::model::metadata::author;
use crate::model::metadata::word_lists::phrases;
use crate::model::text::{collapse, fold};

/// How far into a book its title page is looked for.
const MAX_PAGE_BYTES: usize = 6000;

/// More running text than this is no epigraph or subtitle, but the book.
const MAX_RUNNING_BYTES: usize = 600;

/// A statement of rights is shorter than this, and a name shorter than this.
const MAX_RIGHTS_BYTES: usize = 700;
const MAX_NAME_BYTES: usize = 60;

/// The longer a paragraph, the more words of the book trade it needs: another in this many bytes.
const BYTES_PER_SIGN: usize = 300;

/// Advertisements may put the title page this far into a book, but not past this share of it in
/// per cent. They have a word of the book trade at least once in this many bytes.
const MAX_ADVERTISED_BYTES: usize = 15_000;
const MAX_ADVERTISED_PERCENT: usize = 10;
const MAX_BYTES_PER_SIGN: usize = 1200;

/// A title page names the author and the publisher within this many paragraphs of the title.
const PAGE_PARAGRAPHS: usize = 12;

/// Praise for other books is running text, so it is known only by the title page that follows it.
pub(super) fn mark_advertisements_before(paragraphs: &mut [Paragraph], title: &str) {
    let reach = paragraphs::bytes(paragraphs) * MAX_ADVERTISED_PERCENT / 100;
    let (mut bytes, mut running_bytes) = (0, 0);
    for (at, paragraph) in paragraphs.iter().enumerate() {
        if bytes > reach.min(MAX_ADVERTISED_BYTES) || is_first_heading(paragraph) {
            return;
        }
        let is_sign = |each: &&Paragraph| each.is_kept() && trade_words().is_match(each.bare());
        let signs = || paragraphs[..at].iter().filter(is_sign).count();
        if running_bytes > MAX_RUNNING_BYTES
            && opens_title_page(&paragraphs[at..], title)
            && running_bytes <= signs() * MAX_BYTES_PER_SIGN
        {
            return drop_all(&mut paragraphs[..at], Reason::Advertisements);
        }
        if paragraph.is_kept() {
            bytes += paragraph.text.len();
            if paragraph.is_running_text() {
                running_bytes += paragraph.text.len();
            }
        }
    }
}

fn opens_title_page(rest: &[Paragraph], title: &str) -> bool {
    let first_line = rest[0].bare().lines().next().unwrap_or_default();
    let page = || {
        let near = rest.iter().take(PAGE_PARAGRAPHS);
        near.take_while(|paragraph| !paragraph.is_prose())
    };
    !rest[0].follows_directly()
        && !first_line.is_empty()
        && fold(title).starts_with(&fold(first_line))
        && page().any(|paragraph| is_by(paragraph) || names_people(paragraph, None))
        && page().any(|paragraph| is_publishers(paragraph) || has_year(paragraph))
}

/// Returns the lines of the title page. Running text is part of it, as an epigraph or a subtitle,
/// only if the publisher is named further on.
pub(super) fn mark(paragraphs: &mut [Paragraph], author: Option<&str>) -> Vec<String> {
    let (mut end, mut publishers_end) = (0, 0);
    let (mut bytes, mut running_bytes) = (0, 0);
    let mut follows_by = false;
    for (at, paragraph) in paragraphs
        .iter()
        .enumerate()
        .filter(|(_, each)| each.is_kept())
    {
        bytes += paragraph.bare().len();
        if bytes > MAX_PAGE_BYTES || is_first_heading(paragraph) {
            break;
        }
        let next = paragraphs
            .get(at + 1)
            .filter(|next| !next.opens_section() && next.is_kept());
        let is_running = paragraph.is_running_text();
        // Past the imprint's own section, a name is that of a chapter's subject or author.
        let has_left_imprint = publishers_end > 0
            && paragraphs[publishers_end..=at]
                .iter()
                .any(Paragraph::opens_section);
        if paragraph.opens_section()
            && !is_running
            && next.is_some_and(|next| next.is_running_text() && !is_publishers(next))
        {
            // It is the heading of what follows, whatever it says.
        } else if is_publishers(paragraph) {
            (end, publishers_end) = (at + 1, at + 1);
        } else if is_running {
            running_bytes += paragraph.text.len();
        } else if has_year(paragraph)
            || (!has_left_imprint && (follows_by || names_people(paragraph, author)))
        {
            end = at + 1;
        }
        if running_bytes > MAX_RUNNING_BYTES {
            break;
        }
        follows_by = is_by(paragraph);
    }
    let mut lines = Vec::new();
    for (at, paragraph) in paragraphs[..end].iter_mut().enumerate() {
        if !paragraph.is_kept() || (at >= publishers_end && paragraph.is_running_text()) {
            continue;
        }
        // Centred lines stand alone; a wrapped sentence is one piece.
        if paragraph.is_prose() {
            lines.push(collapse(paragraph.text));
        } else {
            lines.extend(paragraph.text.lines().map(collapse));
        }
        paragraph.dropped_as = Some(Reason::FrontMatter);
    }
    lines
}

fn is_first_heading(paragraph: &Paragraph) -> bool {
    paragraph.is_heading(phrases!("(?i)^@{gutenberg.first_headings}(?:$|[ .:\n])"))
}

fn is_by(paragraph: &Paragraph) -> bool {
    paragraph.is_heading(phrases!(
        "(?i)^(?:@{gutenberg.by}|@{gutenberg.translated_by})$"
    ))
}

fn trade_words() -> &'static Regex {
    phrases!("(?i)@{gutenberg.book_trade}|@{gutenberg.printers}|@{gutenberg.prices}")
}

fn is_publishers(paragraph: &Paragraph) -> bool {
    let words = paragraph.bare();
    if words.len() > MAX_RIGHTS_BYTES {
        return false;
    }
    let signs = trade_words().find_iter(words).count();
    // A sentence may mention an edition or a printer.
    let is_sentence = paragraph.is_running_text()
        && (paragraph.is_prose() || words.contains(['!', '?', '"']) || !has_year(paragraph));
    signs > usize::from(is_sentence) + words.len() / BYTES_PER_SIGN
        || phrases!("(?i)@{gutenberg.rights}").is_match(words)
}

fn has_year(paragraph: &Paragraph) -> bool {
    paragraph
        .text
        .lines()
        .any(|line| imprint::year_of(line).is_some())
}

/// A line such as `By Ana Lobo`, or the author's name by itself.
fn names_people(paragraph: &Paragraph, author: Option<&str>) -> bool {
    let by = phrases!(r"^(?i:@{gutenberg.by}|@{gutenberg.translated_by})[.:]? +[_=]?\p{Lu}");
    paragraph.text.lines().map(str::trim).any(|line| {
        let is_the_author = || author.is_some_and(|author| author::are_one(line, author));
        line.len() < MAX_NAME_BYTES
            && ((by.is_match(line) && imprint::is_name(line)) || is_the_author())
    })
}
