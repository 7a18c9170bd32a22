//! Lines that open with a marker, such as `\nome Denis`: philologists' own, Toolbox's and USFM's.

use regex::Captures;

use super::typing::{drop_matches, replace};
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::{Basis, Metadata, word_lists};
use crate::pattern;

/// The text of a file that opens with such a line, or has two in its `opening`. A line whose
/// marker is not known is kept, since it may be the text.
pub(super) fn resolve(
    text: String,
    opening: &str,
    metadata: &mut Metadata,
    dropped: &mut Dropped,
) -> String {
    let field_line = pattern!(r"(?m)^[ \t]*\\[\[_]?([a-z]+)[0-9]?[ \t]*(.*)\n?");
    let mut found = field_line.find_iter(opening);
    let has_fields = found.next().is_some_and(|first| first.start() == 0) || found.next().is_some();
    if !has_fields {
        // Some files have the slash the other way round.
        if opening.starts_with("/txt") {
            return drop_matches(
                text,
                pattern!(r"^\s*(/[a-z]+.*\n)+"),
                Reason::Header,
                dropped,
            );
        }
        return text;
    }
    let is_usfm = opening.starts_with("\\id ");
    let text = if is_usfm {
        without_inline_markers(text, dropped)
    } else {
        text
    };
    replace(text, field_line, |line: &Captures| {
        let (_, [name, value]) = line.extract();
        match word_lists::meaning("field_line", name) {
            None => return format!("{value}\n"),
            Some("other") => dropped.add(Reason::Header, value),
            Some("gloss") => dropped.add(Reason::Annotation, value),
            Some("translation") => dropped.add(Reason::Translation, value),
            Some(field) => {
                let evidence = format!("the field line \\{name}");
                metadata.offer(field, &value.replace('_', " "), Basis::Source, evidence);
                dropped.add(Reason::Header, value);
            }
        }
        String::new()
    })
}

/// USFM also marks notes, verses and words within a line.
fn without_inline_markers(text: String, dropped: &mut Dropped) -> String {
    let note = pattern!(r"(?s)\\(?:f|fe|x|fig) .*?\\(?:f|fe|x|fig)\*");
    let text = drop_matches(text, note, Reason::Notes, dropped);
    let marker = pattern!(r"(?m)\\v [0-9][0-9a-z-]* ?|(?:\|[^\\\n]*)?\\\+?[a-z]+\*");
    let text = replace(text, marker, "");
    replace(
        text,
        pattern!(r"\\\+?(?:w|wj|nd|add|bk|pn|qt|qs|sc|it|bd|em|tl|k) "),
        "",
    )
}
