//! The title page, and all that stands before it: up to the last line of the opening that names
//! the author, the publisher, the year or the rights.
//!
//! The limits below were set by judgement. Each trades leaving some of a title page in against
//! losing the heading of a first chapter.

use super::imprint;
use super::paragraphs::Paragraph;
use crate::model::dropped::Reason;
use crate::model::metadata::author;
use crate::model::metadata::word_lists::phrases;
use crate::model::text::collapse;

/// How far into a book its title page is looked for.
const MAX_PAGE_BYTES: usize = 6000;

/// More running text than this is no epigraph or subtitle, but the book.
const MAX_RUNNING_BYTES: usize = 600;

/// A statement of rights is shorter than this, and a name shorter than this.
const MAX_RIGHTS_BYTES: usize = 700;
const MAX_NAME_BYTES: usize = 60;

/// The longer a paragraph, the more words of the book trade it needs: another in this many bytes.
const BYTES_PER_SIGN: usize = 300;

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
        if bytes > MAX_PAGE_BYTES
            || paragraph.is_heading(phrases!("(?i)^@{gutenberg.first_headings}(?:$|[ .:\n])"))
        {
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
        follows_by = paragraph.is_heading(phrases!(
            "(?i)^(?:@{gutenberg.by}|@{gutenberg.translated_by})$"
        ));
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

fn is_publishers(paragraph: &Paragraph) -> bool {
    let words = paragraph.bare();
    if words.len() > MAX_RIGHTS_BYTES {
        return false;
    }
    let trade = phrases!("(?i)@{gutenberg.book_trade}|@{gutenberg.printers}|@{gutenberg.prices}");
    let signs = trade.find_iter(words).count();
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
