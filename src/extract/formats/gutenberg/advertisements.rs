//! What the publisher put after the book: advertisements, in which prices keep coming, and the
//! printer's name.
//!
//! The limits below were set by judgement. Each trades leaving advertisements in against losing
//! the end of a book that talks of money.

use std::sync::LazyLock;

use regex::Regex;

use super::paragraphs::{self, Paragraph, drop_all, section_length};
use crate::model::dropped::Reason;
use crate::model::metadata::word_lists::phrases;

/// Advertisements take at most a fifth of a book, and at most this many bytes.
const MAX_PERCENT: usize = 20;
const MAX_BYTES: usize = 60_000;

/// They hold at least this many prices, and on average one in this many bytes.
const MIN_PRICES: usize = 3;
const MAX_BYTES_PER_PRICE: usize = 1000;

/// The longest stretch of them without a price, and the longest before their first.
const MAX_BYTES_BETWEEN_PRICES: usize = 2500;
const MAX_BYTES_BEFORE_PRICE: usize = 400;

/// "The End" is looked for in this last share of a book, in per cent. What follows it needs a sign
/// of the book trade only once in this many bytes.
const ENDING_PERCENT: usize = 30;
const MAX_BYTES_PER_SIGN: usize = 1500;

/// Without an ending or prices, it takes this many lines of the book trade.
const MIN_DISPLAYED_SIGNS: usize = 2;

/// A printer's name is among this many last paragraphs, and is shorter than this.
const COLOPHON_PARAGRAPHS: usize = 6;
const MAX_COLOPHON_BYTES: usize = 250;

/// A sentence that names the printer comes to the point within this.
const MAX_BYTES_BEFORE_PRINTER: usize = 20;

pub(super) fn mark(paragraphs: &mut [Paragraph]) {
    let start = start_by_prices(paragraphs);
    drop_all(&mut paragraphs[start..], Reason::Advertisements);
    mark_after_the_end(paragraphs);
    mark_colophon(paragraphs);
    mark_displayed(paragraphs);
}

/// An appendix may follow "The End" too, so each section is judged by itself.
fn mark_after_the_end(paragraphs: &mut [Paragraph]) {
    let ending = paragraphs::start_of_last(ENDING_PERCENT, paragraphs);
    let says_end = |paragraph: &Paragraph| {
        paragraph.is_kept() && paragraph.is_heading(phrases!("(?i)^@{gutenberg.the_end}$"))
    };
    let names_printer = |paragraph: &Paragraph| {
        paragraph.is_heading(phrases!("(?i)^@{gutenberg.printers}"))
            && !paragraph.follows_directly()
    };
    let last_part = &paragraphs[ending..];
    let after_the_end = last_part.iter().rposition(says_end).map(|end| end + 1);
    // A table of contents at the back closes the book as well.
    let is_closing_list = |paragraph: &Paragraph| paragraph.dropped_as == Some(Reason::BackMatter);
    let after = after_the_end
        .or_else(|| last_part.iter().position(names_printer))
        .or_else(|| Some(last_part.iter().rposition(is_closing_list)? + 1));
    let Some(after) = after else {
        return;
    };
    let mut at = ending + after;
    // The sections since this one have had too little prose to be the author's.
    let mut doubtful = at;
    let mut has_advertised = false;
    while at < paragraphs.len() {
        let section = &paragraphs[at..at + section_length(&paragraphs[at..])];
        at += section.len();
        let kept = || section.iter().filter(|paragraph| paragraph.is_kept());
        let signs = kept()
            .filter(|paragraph| has_trade_sign(paragraph.text))
            .count();
        let all_bytes: usize = kept().map(|paragraph| paragraph.text.len()).sum();
        let running = kept().filter(|paragraph| paragraph.is_running_text());
        let bytes: usize = running.map(|paragraph| paragraph.text.len()).sum();
        let allowance = (signs + usize::from(has_advertised)) * MAX_BYTES_PER_SIGN;
        if allowance > 0 && bytes <= allowance && all_bytes <= 2 * allowance {
            has_advertised = true;
            drop_all(&mut paragraphs[doubtful..at], Reason::Advertisements);
        }
        if bytes > MAX_BYTES_BEFORE_PRICE || all_bytes > MAX_BYTES_PER_SIGN {
            doubtful = at;
        }
    }
}

/// Closing sections that display the book trade's words on lines of their own, as no chapter does.
fn mark_displayed(paragraphs: &mut [Paragraph]) {
    let first = paragraphs::start_of_last(MAX_PERCENT, paragraphs);
    let mut start = paragraphs.len();
    let (mut signs, mut bytes, mut all_signs) = (0, 0, 0);
    for (at, paragraph) in paragraphs.iter().enumerate().skip(first).rev() {
        if paragraph.is_kept() {
            bytes += paragraph.text.len();
            signs += usize::from(!paragraph.is_running_text() && has_trade_sign(paragraph.text));
        }
        if bytes > (signs + 1) * MAX_BYTES_BETWEEN_PRICES {
            break;
        }
        let is_set_apart = paragraph.opens_section() || paragraph.is_divider();
        if is_set_apart && signs == 0 && bytes > MAX_BYTES_BEFORE_PRICE {
            break;
        }
        if is_set_apart && bytes <= signs * MAX_BYTES_BETWEEN_PRICES {
            all_signs += signs;
            (signs, bytes) = (0, 0);
            start = at;
        }
    }
    if all_signs >= MIN_DISPLAYED_SIGNS {
        drop_all(&mut paragraphs[start..], Reason::Advertisements);
    }
}

fn has_trade_sign(text: &str) -> bool {
    // Word boundaries make the search many times slower in text with accents, so it is first made
    // without them.
    static UNBOUNDED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&trade_sign().as_str().replace(r"\b", "")).expect("it is valid without them")
    });
    UNBOUNDED.is_match(text) && trade_sign().is_match(text)
}

fn trade_sign() -> &'static Regex {
    phrases!("(?i)@{gutenberg.prices}|@{gutenberg.book_trade}|@{gutenberg.other_books}")
}

fn mark_colophon(paragraphs: &mut [Paragraph]) {
    let printer = phrases!("(?i)@{gutenberg.printers}");
    let kept = paragraphs
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, each)| each.is_kept() && !each.is_divider());
    let mut start = paragraphs.len();
    for (at, paragraph) in kept.take(COLOPHON_PARAGRAPHS) {
        let words = paragraph.bare().replace('_', "");
        let names_printer = printer.find(&words);
        let is_colophon = names_printer.is_some_and(|word| {
            !paragraph.is_running_text() || word.start() < MAX_BYTES_BEFORE_PRINTER
        });
        if is_colophon
            && paragraph.bare().len() < MAX_COLOPHON_BYTES
            && !paragraph.text.contains(['!', '?'])
        {
            start = at;
        } else if paragraph.is_running_text() && paragraph.text.contains('\n') {
            break;
        }
    }
    drop_all(&mut paragraphs[start..], Reason::BackMatter);
}

/// The paragraph at which advertisements begin, or the number of paragraphs if there are none.
fn start_by_prices(paragraphs: &[Paragraph]) -> usize {
    let price = phrases!("(?i)@{gutenberg.prices}");
    let book_bytes = paragraphs::bytes(paragraphs);
    let max_bytes = MAX_BYTES.min(book_bytes * MAX_PERCENT / 100);

    let mut start = paragraphs.len();
    // These count from the paragraph in hand to the end of the book.
    let mut prices = 0;
    let mut bytes = 0;
    let mut bytes_to_price = 0;
    for (at, paragraph) in paragraphs.iter().enumerate().rev() {
        if !paragraph.is_kept() {
            continue;
        }
        bytes += paragraph.text.len();
        if price.is_match(paragraph.text) {
            prices += 1;
            bytes_to_price = 0;
        } else {
            bytes_to_price += paragraph.text.len();
        }
        if bytes > max_bytes || bytes_to_price > MAX_BYTES_BETWEEN_PRICES {
            break;
        }
        let is_full_of_prices = prices >= MIN_PRICES && bytes < prices * MAX_BYTES_PER_PRICE;
        let opens_with_price = bytes_to_price < MAX_BYTES_BEFORE_PRICE;
        let is_set_apart =
            paragraph.opens_section() || paragraphs[..at].last().is_some_and(Paragraph::is_divider);
        if is_set_apart && is_full_of_prices && opens_with_price {
            start = at;
            // Only another price can carry the start further back.
            bytes_to_price = MAX_BYTES_BEFORE_PRICE;
        }
    }
    start
}
