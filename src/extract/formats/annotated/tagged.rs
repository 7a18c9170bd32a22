//! Running text with a tag on each word: `rei/N`, `rei_N` or `rei|N`, and perhaps a lemma too.

use super::drafts::Drafts;
use super::penn::{Dialect, Leaves, offer_year_of_name, write_token};
use super::{SAMPLE, TOKENS_PER_MISFIT, lines, nearly_all};
use crate::Result;
use crate::extract::Extracted;
use crate::extract::formats::stated::Stated;
use crate::extract::formats::tags::Tag;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::Gap;

const SEPARATORS: [u8; 3] = *b"/_|";

/// Set by judgement: fewer, such as `and/or`, may have a separator by chance.
const MIN_TOKENS: usize = 3;

register!(Tagged);

struct Tagged;

impl Reader for Tagged {
    fn name(&self) -> &'static str {
        "tagged"
    }

    fn clue(&self) -> Clue {
        Clue::Tokens
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        // Prose is given up before it is looked at closely.
        let max_untagged = SAMPLE / TOKENS_PER_MISFIT;
        let mut untagged = sample(file.opening()?)
            .filter(|token| !token.bytes().any(|byte| SEPARATORS.contains(&byte)));
        if untagged.nth(max_untagged).is_some() {
            return Ok(false);
        }
        let sample: Vec<&str> = sample(file.opening()?).collect();
        // In XML, a few addresses may be all the words among the first tags.
        let first = tokens(file.opening()?).take(SAMPLE);
        let elements = first.filter(|token| is_element(token)).count();
        Ok(sample.len() >= MIN_TOKENS.max(elements)
            && nearly_all(Notation::of(&sample).fitting(&sample), sample.len()))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.unix_text()?;
        let opening = file.opening()?;
        let notation = Notation::of(&sample(opening).collect::<Vec<_>>());
        let mut penn = notation.penn_dialect(opening).map(Leaves::new);
        let mut drafts = Drafts::new();
        let draft = drafts.current();
        let mut after_blank_line = Gap::Paragraph;
        for (_, line) in lines(source) {
            let mut count = 0;
            for token in tokens(line).filter(|token| !is_element(token)) {
                count += 1;
                match (notation.split(token), &mut penn) {
                    (Some((word, tag)), Some(leaves)) => leaves.write(tag, word, draft),
                    (Some((word, tag)), None) => write_token(tag, word, draft),
                    (None, _) if is_word(token) => draft.write_spaced(token),
                    // The brackets of chunks, and rules between paragraphs.
                    (None, _) => {}
                }
            }
            // Where each token has a line, a blank one ends only a sentence.
            match count {
                0 if line.is_empty() => draft.writer.gap(after_blank_line),
                0 => draft.writer.gap(Gap::Line),
                1 => after_blank_line = Gap::Line,
                _ => {
                    draft.writer.gap(Gap::Line);
                    after_blank_line = Gap::Paragraph;
                }
            }
        }
        let mut texts = drafts.finish(Stated::new("the tag"));
        if let Some(leaves) = penn {
            offer_year_of_name(&leaves, file.name, &mut texts);
        }
        Ok(texts)
    }
}

/// The first words, with whatever annotation they have.
fn sample(opening: &str) -> impl Iterator<Item = &str> {
    let first = tokens(opening).take(SAMPLE);
    first.filter(|token| is_word(token) && !token.starts_with('<'))
}

fn is_word(token: &str) -> bool {
    token.contains(char::is_alphanumeric)
}

fn is_element(token: &str) -> bool {
    Tag::whole(token).is_some()
}

/// What stands between spaces. A tag such as `<s n="1">` is one piece, but `<P_2>/CODE` is a token.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        let bytes = text.as_bytes();
        let is_annotated = |tag: &Tag| text[tag.length..].starts_with(SEPARATORS.map(char::from));
        let ends_token = |&at: &usize| {
            bytes[at].is_ascii_whitespace() || (bytes[at] == b'<' && bytes[at..].starts_with(b"</"))
        };
        let end = match Tag::opening(text).filter(|tag| !is_annotated(tag)) {
            Some(tag) => Some(tag.length),
            None => (1..bytes.len()).find(ends_token),
        };
        let token;
        (token, text) = text.split_at(end.unwrap_or(text.len()));
        (!token.is_empty()).then_some(token)
    })
}

#[derive(Clone, Copy)]
struct Notation {
    separator: u8,
    /// How many follow each word. Words may hold the separator too, as in `1/2/CD`.
    labels: usize,
}

impl Notation {
    /// The one that fits most of these tokens.
    fn of(sample: &[&str]) -> Self {
        let with = |separator: u8| {
            let count = |token: &&str| token.bytes().filter(|&byte| byte == separator).count();
            let mut counts: Vec<usize> = sample.iter().map(count).collect();
            counts.sort_unstable();
            let usual = counts.get(counts.len() / TOKENS_PER_MISFIT).copied();
            Self {
                separator,
                labels: usual.unwrap_or(1).max(1),
            }
        };
        let [first, others @ ..] = SEPARATORS.map(with);
        others.into_iter().fold(first, |best, other| {
            if other.fitting(sample) > best.fitting(sample) {
                other
            } else {
                best
            }
        })
    }

    /// Dates and addresses have slashes too, but no tags.
    fn fitting(self, sample: &[&str]) -> usize {
        let is_tag = |label: &str| {
            label.is_ascii()
                && !label.contains('>')
                && (label.contains(char::is_alphabetic) || !is_word(label))
        };
        let has_tag = |labels: &str| {
            let mut labels = labels.split(char::from(self.separator));
            !labels.clone().any(str::is_empty) && labels.any(is_tag)
        };
        let labelled = sample.iter().filter_map(|token| self.split(token));
        labelled
            .filter(|(word, labels)| !word.is_empty() && has_tag(labels))
            .count()
    }

    /// A token's word, which an empty category lacks, and its labels.
    fn split(self, token: &str) -> Option<(&str, &str)> {
        let from_the_end = token.bytes().enumerate().rev();
        let mut separators = from_the_end.filter(|&(_, byte)| byte == self.separator);
        let (mut at, _) = separators.nth(self.labels - 1)?;
        // The separator may be its own tag, as in `///`.
        if at + 1 == token.len() {
            at = separators.next()?.0;
        }
        Some((&token[..at], &token[at + 1..]))
    }

    /// The Penn historical corpora have tagged files too, which their ids and codes give away.
    fn penn_dialect(self, opening: &str) -> Option<Dialect> {
        let leaves = || {
            let labelled = tokens(opening).filter_map(|token| self.split(token));
            labelled.map(|(word, tag)| (tag, word))
        };
        let is_penn = leaves()
            .take(SAMPLE)
            .any(|(tag, _)| tag == "ID" || tag == "CODE");
        is_penn.then(|| Dialect::of(leaves()))
    }
}
