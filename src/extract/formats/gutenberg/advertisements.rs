//! The publisher's advertisements: a closing section in which prices keep coming.
//!
//! The limits below were set by judgement. Each trades leaving advertisements in against losing
//! the end of a book that talks of money.

use super::paragraphs::Paragraph;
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

/// The paragraph at which they begin, or the number of paragraphs if there are none.
pub(super) fn start(paragraphs: &[Paragraph]) -> usize {
    let price = phrases!("(?i)@{gutenberg.prices}");
    let book_bytes: usize = paragraphs.iter().map(|each| each.text.len()).sum();
    let max_bytes = MAX_BYTES.min(book_bytes * MAX_PERCENT / 100);

    let mut start = paragraphs.len();
    // These count from the paragraph in hand to the end of the book.
    let mut prices = 0;
    let mut bytes = 0;
    let mut bytes_to_price = 0;
    for (at, paragraph) in paragraphs.iter().enumerate().rev() {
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
        if paragraph.opens_section() && is_full_of_prices && opens_with_price {
            start = at;
            // Only another price can carry the start further back.
            bytes_to_price = MAX_BYTES_BEFORE_PRICE;
        }
    }
    start
}
