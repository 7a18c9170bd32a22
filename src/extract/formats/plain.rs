//! Plain text as philologists type it.

use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::typing::{self, replace};
use crate::model::metadata::word_lists::{self, phrases};
use crate::model::metadata::{Basis, Metadata};
use crate::model::text::head;
use crate::{Result, pattern};

/// How far into a file field lines are looked for. Set by judgement, to take in the heads of two
/// short poems, but not a backslash somewhere in a book.
const OPENING_BYTES: usize = 2000;

register!(Plain);

struct Plain;

impl Reader for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    fn clue(&self) -> Clue {
        Clue::Syntax
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        file.is_plain_text()
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.unix_text()?;
        let opening = head(source.trim_start(), OPENING_BYTES);
        let mut metadata = Metadata::default();
        let text = without_field_lines(source.to_owned(), opening, &mut metadata);
        let text = without_record_lines(text, opening);
        let folio = phrases!(r"(?i-u)\[(?:@{plain.folio}\.? ?)?[0-9]{1,4} ?[rvabcd]{0,2}\]");
        let text = typing::mend(replace(text, folio, ""));
        Ok(vec![Extracted::new(text, metadata)])
    }
}

/// Lines such as `\nome Denis` and `\loc CV 80`, if the text opens with one or has two.
fn without_field_lines(text: String, opening: &str, metadata: &mut Metadata) -> String {
    let field_line = pattern!(r"(?m)^[ \t]*\\\[?([a-z]+)[ \t]*(.*)\n?");
    let mut found = field_line.find_iter(opening);
    let has_fields = found.next().is_some_and(|first| first.start() == 0) || found.next().is_some();
    if !has_fields {
        // Some files have the slash the other way round.
        if opening.starts_with("/txt") {
            return replace(text, pattern!(r"^\s*(/[a-z]+.*\n)+"), "");
        }
        return text;
    }
    replace(text, field_line, |line: &regex::Captures| {
        let (_, [name, value]) = line.extract();
        match word_lists::meaning("field_line", name) {
            Some("text") => return format!("{value}\n"),
            Some(field) => {
                let evidence = format!("the field line \\{name}");
                metadata.offer(field, &value.replace('_', " "), Basis::Source, evidence);
            }
            None => {}
        }
        String::new()
    })
}

/// The tab-separated lines (title, century, date, place) of the Corpus Informatizado do Português
/// Medieval, if the text opens with one.
fn without_record_lines(text: String, opening: &str) -> String {
    let record = pattern!(r"(?m)^[^\t\n]{1,100}\t1[0-9](?:/1[0-9])?\t[^\n]{0,100}\n");
    if record.find(opening).is_some_and(|first| first.start() == 0) {
        return replace(text, record, "");
    }
    text
}
