//! Markup in a file that no reader of markup has claimed. Taken for plain text, its tags would be
//! measured as language.

use foldhash::HashSet;
use memchr::{memchr_iter, memmem};

use super::tags::{Tag, is_html_element};
use crate::model::text::count_words;

/// A text is marked up if it has this many marks, and one for so many words. Both are set by
/// judgement, to let through the odd tag of a transcriber's.
const MIN_MARKS: usize = 2;
const WORDS_PER_MARK: usize = 100;

/// A table has this many rows among its first lines, and at most one other line for so many of
/// them. Set by judgement: no verse keeps one shape so long, and a table may have a heading.
const SAMPLE_LINES: usize = 50;
const MIN_ROWS: usize = 5;
const ROWS_PER_OTHER_LINE: usize = 5;

/// Tags are at most half as various as their words, and one in so many may be spelt like a word.
/// Set by judgement: in prose, the common words stand in odd and even places alike.
const TAGS_PER_HOMOGRAPH: usize = 10;

/// Set by judgement: a tagged text has a label for nearly every word, and prose for next to none.
const WORDS_PER_LABEL: u64 = 3;

/// Tags in a text that does not open as HTML or XML does.
pub(in crate::extract) enum Tags<'a> {
    Html,
    Unknown { example: &'a str },
}

pub(in crate::extract) fn tags(opening: &str) -> Option<Tags<'_>> {
    let names: Vec<&str> = memchr_iter(b'<', opening.as_bytes())
        .filter_map(|at| Tag::opening(&opening[at..]))
        .filter(|tag| tag.is_surely_markup())
        .map(|tag| tag.name)
        .collect();
    if !are_many(names.len(), opening) {
        return None;
    }
    Some(
        match names.into_iter().find(|name| !is_html_element(name)) {
            Some(example) => Tags::Unknown { example },
            None => Tags::Html,
        },
    )
}

/// What other markup the text has, and what to do about it.
pub(in crate::extract) fn other_markup(opening: &str) -> Option<&'static str> {
    if is_latex(opening) {
        Some("this is LaTeX, which dair does not read; convert it to plain text")
    } else if are_many(templates(opening), opening) {
        Some("this is wiki markup, which dair does not read; save the page as HTML")
    } else if has_attributes_on_words(opening) || alternates_words_and_tags(opening) {
        Some("the words carry annotation that dair does not know; convert it to CoNLL-U")
    } else if is_mostly_labels(opening, *b"(((") {
        Some("this has labelled trees among other text; give --read-as penn")
    } else if is_mostly_labels(opening, *b"/_|") {
        Some("this has tagged words among other text; give --read-as tagged")
    } else if is_table(opening) {
        Some(
            "this is a table with a token to a line; \
             if its first column holds the words, give --read-as vertical",
        )
    } else {
        None
    }
}

fn are_many(marks: usize, opening: &str) -> bool {
    marks >= MIN_MARKS && (marks * WORDS_PER_MARK) as u64 >= count_words(opening)
}

/// `\emph{…}` is a command, but `\nome Denis` is a field line.
fn is_latex(opening: &str) -> bool {
    let mut commands = 0;
    for at in memchr_iter(b'\\', opening.as_bytes()) {
        let name = &opening[at + 1..];
        if name.starts_with("documentclass") || name.starts_with("begin{document}") {
            return true;
        }
        let rest = name.trim_start_matches(|c: char| c.is_ascii_lowercase());
        commands += usize::from(rest.len() < name.len() && rest.starts_with('{'));
    }
    are_many(commands, opening)
}

/// Those with arguments, as in `{{header|…}}`: editors too double their braces.
fn templates(opening: &str) -> usize {
    let has_argument = |&at: &usize| {
        let name = &opening.as_bytes()[at + 2..];
        memchr::memchr3(b'|', b'{', b'}', name).is_some_and(|end| name[end] == b'|')
    };
    memmem::find_iter(opening.as_bytes(), "{{")
        .filter(has_argument)
        .count()
}

/// As in `rei*pos="N"`, outside any tag.
fn has_attributes_on_words(opening: &str) -> bool {
    let attributes = memmem::find_iter(opening.as_bytes(), "=\"").count();
    attributes >= MIN_MARKS
        && attributes as u64 * 2 > count_words(opening)
        && memchr_iter(b'<', opening.as_bytes()).count() < attributes / 2
}

/// Whether the text is full of labels in capitals that follow one of these signs, as in `(NP` or
/// `rei/NN`. Such a corpus goes unrecognised if it opens with a long header.
fn is_mostly_labels(opening: &str, [first, second, third]: [u8; 3]) -> bool {
    let bytes = opening.as_bytes();
    let is_label = |&at: &usize| {
        let following = &bytes[at + 1..];
        let capitals = following
            .iter()
            .take_while(|byte| byte.is_ascii_uppercase());
        let length = capitals.count();
        length > 0
            && following
                .get(length)
                .is_some_and(|&next| next == b'-' || next <= b' ')
    };
    let signs = memchr::memchr3_iter(first, second, third, bytes);
    let labels = signs.filter(is_label).count();
    labels >= MIN_ROWS && labels as u64 * WORDS_PER_LABEL > count_words(opening)
}

/// As in `o DET rei N`, with a whole number of pairs on every line.
fn alternates_words_and_tags(opening: &str) -> bool {
    let (mut words, mut tags) = (HashSet::default(), HashSet::default());
    let mut rows = 0;
    for line in opening
        .lines()
        .filter(|line| !line.is_empty())
        .take(SAMPLE_LINES)
    {
        if !line.split_ascii_whitespace().count().is_multiple_of(2) {
            return false;
        }
        let mut tokens = line.split_ascii_whitespace();
        while let (Some(word), Some(tag)) = (tokens.next(), tokens.next()) {
            if word.contains(char::is_alphabetic) {
                words.insert(word);
                tags.insert(tag);
            }
        }
        rows += 1;
    }
    rows >= MIN_ROWS
        && tags.len() >= TAGS_PER_HOMOGRAPH
        && tags.len() * 2 <= words.len()
        && tags.intersection(&words).count() * TAGS_PER_HOMOGRAPH <= tags.len()
}

fn is_table(opening: &str) -> bool {
    let lines = opening.lines().map(str::trim_ascii);
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let (mut rows, mut others) = (0, 0);
    for line in lines.take(SAMPLE_LINES) {
        if is_row(line) {
            rows += 1;
        } else {
            others += 1;
        }
        if others * ROWS_PER_OTHER_LINE > SAMPLE_LINES {
            return false;
        }
    }
    rows >= MIN_ROWS && others * ROWS_PER_OTHER_LINE <= rows
}

/// A numbered verse has a tab too, but then a cell of several words.
fn is_row(line: &str) -> bool {
    if line.contains('\t') {
        let mut cells = line.split('\t').take(2);
        return cells.all(|cell| !cell.is_empty() && !cell.trim_ascii().contains(' '));
    }
    // Between spaces, only their shape tells labels from words: `rei NN B-NP`, or `2 rei _ _`.
    let Some((token, labels)) = line.split_once(' ') else {
        return false;
    };
    let is_in_capitals = |text: &str| text.is_ascii() && !text.contains(char::is_lowercase);
    let is_labelled = is_in_capitals(labels)
        && labels.contains(|c: char| c.is_ascii_uppercase())
        && token.contains(char::is_lowercase);
    is_labelled || (token.bytes().all(|byte| byte.is_ascii_digit()) && labels.contains(" _ "))
}
