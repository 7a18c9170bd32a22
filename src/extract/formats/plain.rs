//! Plain text as philologists type it.

use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::typing::{self, drop_matches};
use crate::extract::{Extracted, field_lines};
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::Metadata;
use crate::model::metadata::word_lists::phrases;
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
        let mut dropped = Dropped::default();
        let text = field_lines::resolve(source.to_owned(), opening, &mut metadata, &mut dropped);
        let text = without_record_lines(text, opening, &mut dropped);
        let folio = phrases!(r"(?i-u)\[(?:@{plain.folio}\.? ?)?[0-9]{1,4} ?[rvabcd]{0,2}\]");
        let text = drop_matches(text, folio, Reason::PageFurniture, &mut dropped);
        Ok(vec![Extracted::of_lines(
            typing::mend(text),
            metadata,
            dropped,
        )])
    }
}

/// The tab-separated lines (title, century, date, place) of the Corpus Informatizado do Português
/// Medieval, if the text opens with one.
fn without_record_lines(text: String, opening: &str, dropped: &mut Dropped) -> String {
    let record = pattern!(r"(?m)^[^\t\n]{1,100}\t1[0-9](?:/1[0-9])?\t[^\n]{0,100}\n");
    if record.find(opening).is_some_and(|first| first.start() == 0) {
        return drop_matches(text, record, Reason::Header, dropped);
    }
    text
}
