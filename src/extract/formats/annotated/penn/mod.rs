//! Bracketed trees of the Penn historical corpora and their relatives (`.psd`).

mod brackets;
mod leaves;
mod spelling;

pub(super) use leaves::{Leaves, write_token};
pub(super) use spelling::Dialect;

use self::brackets::{Brackets, Step};
use super::drafts::Drafts;
use super::{SAMPLE, file_name, nearly_all};
use crate::Result;
use crate::extract::Extracted;
use crate::extract::formats::stated::Stated;
use crate::extract::input::{Fault, Input};
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::Gap;
use crate::model::dropped::Reason;
use crate::model::metadata::Basis;

/// Subtrees that are about the text and hold none of it.
const ABOUT_THE_TEXT: [&str; 2] = ["METADATA", "VERSION"];

register!(Penn);

struct Penn;

impl Reader for Penn {
    fn name(&self) -> &'static str {
        "penn"
    }

    fn clue(&self) -> Clue {
        Clue::Tokens
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        let (mut leaves, mut labelled, mut is_nested) = (0, 0, false);
        for step in Brackets::new(file.opening()?).take(SAMPLE) {
            match step {
                Step::Open(_) => is_nested = true,
                Step::Leaf(label, word) if is_nested => {
                    leaves += 1;
                    let is_label = !label.starts_with(char::is_lowercase);
                    labelled += usize::from(is_label && !word.contains(' '));
                }
                Step::Close | Step::Comment(_) => {}
                // Prose may open with a bracket, but not with a tree.
                Step::Leaf(..) | Step::Stray(_) if leaves == 0 => return Ok(false),
                Step::Leaf(..) | Step::Stray(_) => leaves += 1,
            }
        }
        Ok(labelled > 1 && nearly_all(labelled, leaves))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.text()?;
        let first_leaves = Brackets::new(file.opening()?).filter_map(|step| match step {
            Step::Leaf(label, word) => Some((label, word)),
            _ => None,
        });
        let mut leaves = Leaves::new(Dialect::of(first_leaves));
        let drafts =
            read_trees(source, &mut leaves).map_err(|fault| file.error_at(source, fault))?;
        let mut texts = drafts.finish(Stated::new("the trees'"));
        offer_year_of_name(&leaves, file.name, &mut texts);
        Ok(texts)
    }
}

fn read_trees<'a>(source: &'a str, leaves: &mut Leaves<'a>) -> Result<Drafts<'a>, Fault> {
    let unbalanced = |offset, what: &str| Fault {
        offset,
        problem: format!("{what}; mend the tree's brackets"),
    };
    let mut drafts = Drafts::new();
    let mut brackets = Brackets::new(source);
    let (mut depth, mut tree_start) = (0usize, 0);
    // The depth outside a subtree that is about the text, and its leaves so far.
    let mut about = None;
    let mut fields = Vec::new();
    while let Some(step) = brackets.next() {
        match step {
            Step::Open(label) => {
                if depth == 0 {
                    tree_start = brackets.step_start;
                }
                if about.is_none() && ABOUT_THE_TEXT.contains(&label) {
                    about = Some(depth);
                }
                depth += 1;
            }
            Step::Leaf(label, value) if about.is_some() => fields.push((label, value)),
            Step::Leaf(label, word) => leaves.write(label, word, drafts.current()),
            Step::Stray(text) if depth > 0 => leaves.write("", text, drafts.current()),
            Step::Stray(text) => drafts.current().dropped.add(Reason::Annotation, text),
            Step::Comment(text) => drafts.current().dropped.add(Reason::Notes, text),
            Step::Close if depth == 0 => {
                return Err(unbalanced(brackets.step_start, "this `)` closes nothing"));
            }
            Step::Close => {
                depth -= 1;
                if about.take_if(|outside| *outside == depth).is_some() {
                    read_metadata(&fields, &mut drafts);
                    fields.clear();
                }
                if depth == 0 {
                    drafts.current().writer.gap(Gap::Line);
                }
            }
        }
    }
    if depth > 0 {
        return Err(unbalanced(tree_start, "this tree is never closed"));
    }
    Ok(drafts)
}

/// In the corpora of correspondence each sentence names its letter, as in
/// `(LETTER id:period:year:…)`, and its writer, as in `(AUTHOR name:sex:…)`.
fn read_metadata<'a>(fields: &[(&'a str, &'a str)], drafts: &mut Drafts<'a>) {
    let first_part = |value: &'a str| value.split_once(':').map_or(value, |(first, _)| first);
    if let Some(&(_, letter)) = fields.iter().find(|(label, _)| *label == "LETTER") {
        drafts.turn_to(first_part(letter));
    }
    let draft = drafts.current();
    for &(label, value) in fields {
        let (key, value) = match label {
            "LETTER" => ("year", value.split(':').nth(2).unwrap_or("")),
            "AUTHOR" | "RECIPIENT" => (label, first_part(value)),
            "TITLE" | "YEAR" | "DATE" | "GENRE" | "LANGUAGE" => (label, value),
            _ => continue,
        };
        draft.state(key, value.replace('_', " "));
    }
}

/// The corpora name a text by its year, in its ids and its file: `1150.firstgrammar`,
/// `127X-cassidorus` or `BURTON-1762`.
pub(super) fn offer_year_of_name(leaves: &Leaves, path: &str, texts: &mut [Extracted]) {
    let (year, evidence) = match leaves.names[..] {
        [] => (leading_year(file_name(path)), "the file's name"),
        [name] => (
            name.split('-').find_map(leading_year),
            "the name in its ids",
        ),
        _ => return,
    };
    if let (Some(year), [text]) = (year, texts) {
        (text.metadata).offer("year", &year, Basis::Inferred, evidence);
    }
}

fn leading_year(name: &str) -> Option<String> {
    let (year, rest) = name.split_at_checked(4)?;
    let known = year.trim_end_matches(['x', 'X']);
    let is_year = known.len() >= 2
        && known.bytes().all(|byte| byte.is_ascii_digit())
        && !rest.starts_with(|c: char| c.is_ascii_digit());
    if !is_year {
        return None;
    }
    let first: u32 = format!("{known:0<4}").parse().ok()?;
    let last: u32 = format!("{known:9<4}").parse().ok()?;
    Some(if first == last {
        first.to_string()
    } else {
        format!("{first}-{last}")
    })
}
