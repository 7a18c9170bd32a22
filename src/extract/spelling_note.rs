//! What an editor's or transcriber's note says was done to the spelling.

use crate::model::metadata::word_lists::phrases;
use crate::model::metadata::{Basis, Metadata};
use crate::model::text::{collapse, excerpt, fold};

/// How much of a sentence is quoted as evidence: about three lines.
const QUOTED_BYTES: usize = 240;

/// Anything longer is a list, and no statement.
const MAX_SENTENCE_BYTES: usize = 1000;

enum Statement {
    Kept,
    Modernised,
}

/// Records what the notes say. That the spelling was "kept" refers to the edition that was copied,
/// which may itself be modern, so it does not set `spelling`, and "modernised" outweighs it.
pub(super) fn offer_spelling(notes: &str, place: &str, metadata: &mut Metadata) {
    let evidence = |sentence: &str| {
        let quoted = excerpt(sentence.trim_start_matches(['*', ' ']), QUOTED_BYTES);
        format!("{place}: {quoted}")
    };
    let sentences = notes
        .split("\n\n")
        .flat_map(|paragraph| paragraph.split_inclusive(['.', ';']));
    let mut first_kept = None;
    for sentence in sentences
        .filter(|sentence| sentence.len() <= MAX_SENTENCE_BYTES)
        .map(collapse)
    {
        match statement(&fold(&sentence)) {
            Some(Statement::Modernised) => {
                for field in ["spelling_declared", "spelling"] {
                    metadata.offer(field, "modernised", Basis::Source, evidence(&sentence));
                }
                return;
            }
            Some(Statement::Kept) if first_kept.is_none() => first_kept = Some(sentence),
            _ => {}
        }
    }
    if let Some(sentence) = first_kept {
        let evidence = evidence(&sentence);
        metadata.offer("spelling_declared", "kept", Basis::Source, evidence);
    }
}

/// What a folded sentence says about spelling, if anything.
fn statement(sentence: &str) -> Option<Statement> {
    let subject = phrases!("@{spelling_note.subject}");
    if !subject.is_match(sentence) {
        return None;
    }
    let claim = claims(sentence)
        .into_iter()
        .find(|claim| subject.is_match(claim))?;
    let Some(verb) = phrases!("@{spelling_note.modernised}").find(claim) else {
        let says_kept = phrases!("@{spelling_note.kept}|@{spelling_note.implies_kept}");
        return says_kept.is_match(claim).then_some(Statement::Kept);
    };
    let before = &claim[..verb.start()];
    let clause = before
        .rsplit_once([',', ':'])
        .map_or(before, |(_, last)| last);
    let is_denied = phrases!("@{spelling_note.negation}").is_match(clause);
    let is_in_part = phrases!("@{spelling_note.in_part}").is_match(sentence);
    if is_denied || is_in_part {
        return Some(Statement::Kept);
    }
    Some(Statement::Modernised)
}

/// The parts of a sentence that each have one verb: `spelling retained,` and `punctuation
/// modernized`.
fn claims(sentence: &str) -> Vec<&str> {
    let verb = phrases!("@{spelling_note.modernised}|@{spelling_note.kept}");
    let mut claims = Vec::new();
    let mut start = 0;
    for joint in phrases!(",| @{spelling_note.conjunctions} ").find_iter(sentence) {
        if verb.is_match(&sentence[start..joint.start()]) && verb.is_match(&sentence[joint.end()..])
        {
            claims.push(&sentence[start..joint.start()]);
            start = joint.end();
        }
    }
    claims.push(&sentence[start..]);
    claims
}
