//! What the user is told of a reading that may have missed the text.

use super::Extracted;
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::language;
use crate::model::text::{count_words, counted, thousands};

pub(super) fn of(text: &Extracted) -> impl Iterator<Item = String> + use<> {
    [most_went(text), wrong_language(text)]
        .into_iter()
        .flatten()
}

fn most_went(text: &Extracted) -> Option<String> {
    let reason = text
        .dropped
        .outweighing(text.text.len(), text.outside_body)?;
    let (_, words) = text.dropped.words().find(|&(own, _)| own == reason)?;
    Some(format!(
        "most of the body was left out: {} kept, and {} went as {}; --dropped shows what went",
        counted(count_words(&text.text) as usize, "word"),
        thousands(words),
        reason.name().replace('_', " "),
    ))
}

fn wrong_language(text: &Extracted) -> Option<String> {
    let code = text.metadata.get("language")?;
    language::rules_out(&text.text, code).then(|| {
        format!(
            "what was kept does not read as {}, which the file says it is; \
             look at it, and give --language if the file is wrong",
            language::name(code)
        )
    })
}

/// What is said of a file that gave no letters.
pub(super) fn nothing_left(dropped: &Dropped) -> String {
    let account = |(reason, words): (Reason, u64)| {
        format!(
            "{} as {}",
            thousands(words),
            reason.name().replace('_', " ")
        )
    };
    let account: Vec<String> = dropped.words().map(account).collect();
    if account.is_empty() {
        return "the text has no letters; take the file out".to_owned();
    }
    let remedy = match dropped.of(Reason::OtherLanguage) {
        "" => "take the file out",
        _ => "check the language that was given, or take the file out",
    };
    format!(
        "the text has no letters but for the words that were left out ({}); {remedy}",
        account.join(", ")
    )
}
