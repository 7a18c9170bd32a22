//! Sentences and tokens as Dereza, Fransen and McCrae (2023) cut them.

use std::ops::Range;

use crate::model::text::is_letter;

/// Runs of letters and digits, with any hyphens and apostrophes inside them; also `&` and `⁊`.
pub(crate) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let in_word = |c: char| is_letter(c) || c.is_ascii_digit();
    let mut end = 0;
    std::iter::from_fn(move || {
        let (skipped, first) = text[end..]
            .char_indices()
            .find(|&(_, c)| in_word(c) || c == '&' || c == '⁊')?;
        let start = end + skipped;
        end = start + first.len_utf8();
        while in_word(first) {
            end += text[end..]
                .find(|c| !in_word(c))
                .unwrap_or(text.len() - end);
            match text[end..]
                .strip_prefix(['-', '\'', '’'])
                .filter(|rest| rest.starts_with(in_word))
            {
                Some(rest) => end = text.len() - rest.len(),
                None => break,
            }
        }
        Some(start..end)
    })
}

/// The tokens of `text`, in their own case.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    spans(text).map(|span| &text[span])
}

/// `text` as one sentence to a line, without punctuation. A sentence ends at `.`, `!`, `?`,
/// `…` or an empty line; in a text without those marks, at every line. Case is kept, since rules may still need it.
pub fn cut(text: &str) -> String {
    const STOPS: [char; 7] = ['.', '!', '?', '…', '。', '！', '？'];
    let breaks_within = usize::from(text.contains(STOPS));
    let (mut lines, mut end) = (String::with_capacity(text.len()), 0);
    for span in spans(text) {
        if end > 0 {
            let gap = &text[end..span.start];
            let ends_sentence =
                gap != " " && (gap.contains(STOPS) || gap.matches('\n').count() > breaks_within);
            lines.push(if ends_sentence { '\n' } else { ' ' });
        }
        end = span.end;
        lines.push_str(&text[span]);
    }
    lines + "\n"
}
