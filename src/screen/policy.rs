//! The one place that decides whether a text is used, and how much of it.
//!
//! A text is left out for the first of these reasons that applies:
//!
//! 1. The design has no group for it.
//! 2. The user set it aside.
//! 3. It is garbled.
//! 4. Nearly all of it is in another language, or is formulas.
//! 5. Its spelling is not of its date.
//! 6. It duplicates another text that is used.
//! 7. Its group has far less text than the others, which only the search can measure.

use std::ops::Range;

use super::duplicates::{self, Duplicate, Preference};
use super::exclusion::{Doubt, Exclusion, Flag};
use super::{Audit, Findings, Formulas, Passage, spelling};
use crate::catalogue::Entry;
use crate::extract::RAW;
use crate::model::corpus::Text;
use crate::model::metadata::{Basis, Metadata, Scheme};
use crate::model::text::garbling::grave_garbling;
use crate::model::text::merged;

// These three were set by judgement.

/// An edition this many years later than its work is likely to have changed the spelling. A
/// shorter gap would flag most scholarly editions.
const LATE_EDITION_YEARS: i32 = 150;

/// With under one native word in this many, a text's language is more likely wrong than mixed.
const MAX_WORDS_PER_NATIVE_WORD: u64 = 20;

/// All groups shrink to the size of the smallest. One that can give less than this share of what
/// the median group can would cost the others too much.
const MIN_GROUP_SHARE: f64 = 0.25;

/// Where a design puts a text.
#[derive(Clone, Debug)]
pub(crate) enum Placement {
    /// It does not pass the filters.
    NotSelected,
    /// It has no value for this one of the fields that make a group.
    Lacks(String),
    /// Its value for each of those fields.
    Grouped(Vec<String>),
}

/// What becomes of a text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    NotSelected,
    Used,
    LeftOut(Exclusion),
}

/// The verdict on each text of an audit, under a design that places them so. A design that puts
/// texts in order of date `needs_dates`.
pub(crate) fn decide(
    audit: &Audit,
    placements: &[Placement],
    needs_dates: bool,
    scheme: &Scheme,
) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for (text, placement) in placements.iter().enumerate() {
        let entry = &audit.entries[text];
        let findings = &audit.findings[text];
        verdicts.push(match placement {
            Placement::NotSelected => Verdict::NotSelected,
            Placement::Lacks(field) => Verdict::LeftOut(lacking(field, entry, findings, scheme)),
            Placement::Grouped(_) if needs_dates && scheme.date_of(&entry.metadata).is_none() => {
                Verdict::LeftOut(Exclusion::NoDate)
            }
            Placement::Grouped(_) => on_its_own(entry, findings, scheme),
        });
    }
    leave_out_duplicates(&mut verdicts, audit, scheme);
    verdicts
}

/// The verdict on each text of an audit, apart from any design.
pub(crate) fn decide_without_design(audit: &Audit, scheme: &Scheme) -> Vec<Verdict> {
    let in_one_group = vec![Placement::Grouped(Vec::new()); audit.entries.len()];
    decide(audit, &in_one_group, false, scheme)
}

/// Why a text of a ready-made split, which is not screened, is left out.
pub(crate) fn exclusion_without_screening(entry: &Entry) -> Option<Exclusion> {
    set_aside(entry)
        .or_else(|| garbled_without_screening(&entry.format, &entry.warnings, &entry.metadata))
}

/// Why a text that is measured straight from its file is left out.
pub(crate) fn exclusion_of_file(text: &Text) -> Option<Exclusion> {
    garbled_without_screening(&text.format, &text.warnings, &text.metadata)
}

/// Whoever takes unscreened files as they stand means to repeat what others measured.
fn garbled_without_screening(
    format: &str,
    warnings: &[String],
    metadata: &Metadata,
) -> Option<Exclusion> {
    garbled(warnings, metadata).filter(|_| format != RAW)
}

fn garbled(warnings: &[String], metadata: &Metadata) -> Option<Exclusion> {
    let evidence = grave_garbling(warnings)?.to_owned();
    (!is_forced(metadata)).then_some(Exclusion::Garbled { evidence })
}

fn set_aside(entry: &Entry) -> Option<Exclusion> {
    (entry.metadata.get("use") == Some("no")).then_some(Exclusion::SetAside)
}

/// Why a group's texts are left out, given the share of the budget that it can fill and the share
/// that the median group can.
pub(crate) fn exclusion_of_group(name: &str, capacity: f64, median: f64) -> Option<Exclusion> {
    (capacity < MIN_GROUP_SHARE * median).then(|| Exclusion::ThinGroup {
        group: name.to_owned(),
    })
}

/// The foreign passages that are cut from a text: all, unless the user keeps them.
pub(crate) fn foreign_cut<'a>(entry: &Entry, findings: &'a Findings) -> &'a [Passage] {
    if entry.metadata.get("foreign") == Some("keep") {
        return &[];
    }
    &findings.foreign
}

/// Likewise its formulas.
pub(crate) fn formulas_cut<'a>(entry: &Entry, findings: &'a Findings) -> Option<&'a Formulas> {
    let are_kept = entry.metadata.get("formulas") == Some("keep");
    findings.formulas.as_ref().filter(|_| !are_kept)
}

/// The bytes of a text that are never measured.
pub(crate) fn omitted(entry: &Entry, findings: &Findings) -> Vec<Range<usize>> {
    let foreign = foreign_cut(entry, findings).iter();
    let formulas = formulas_cut(entry, findings).into_iter();
    let foreign = foreign.map(|passage| &passage.range);
    merged(foreign.chain(formulas.flat_map(|cut| &cut.ranges)).cloned())
}

/// A text's words, less the foreign passages that are cut.
pub(crate) fn native_words(entry: &Entry, findings: &Findings) -> u64 {
    let passages = foreign_cut(entry, findings).iter();
    (entry.words).saturating_sub(passages.map(|passage| passage.words).sum())
}

/// A text's words, less the omitted passages.
pub(crate) fn usable_words(entry: &Entry, findings: &Findings) -> u64 {
    let formulaic = formulas_cut(entry, findings).map_or(0, |formulas| formulas.words);
    native_words(entry, findings).saturating_sub(formulaic)
}

/// Whether any known habit of spelling applies to a text's language and date.
pub(crate) fn spelling_can_be_tested(entry: &Entry, findings: &Findings, scheme: &Scheme) -> bool {
    let date = scheme.date_of(&entry.metadata);
    date.is_some_and(|date| spelling::can_be_tested(findings, date))
}

/// What speaks against a text's spelling, if anything.
pub(crate) fn spelling_doubt(entry: &Entry, findings: &Findings, scheme: &Scheme) -> Option<Doubt> {
    let metadata = &entry.metadata;
    if let Some((_, declared)) = metadata.iter().find(|(field, _)| *field == "spelling") {
        if declared.value == "modernised" {
            // A lock file brings the user's values, but not where they were first written.
            let by = if declared.basis >= Basis::User {
                "the user"
            } else {
                &declared.evidence
            };
            let evidence = format!("declared so by {by}");
            return Some(unless_forced(Exclusion::Modernised { evidence }, entry));
        }
        // A source's claim to be original is still tested; the user's is not.
        if declared.value == "original" && declared.basis >= Basis::User {
            return None;
        }
    }

    let work = scheme.date_of(metadata)?;
    if let Some(anachronism) = spelling::anachronism(findings, work) {
        let evidence = anachronism.evidence;
        return Some(if !anachronism.is_clear {
            Doubt::Flags(Flag::DoubtfulSpelling { evidence })
        } else if anachronism.is_modernised {
            unless_forced(Exclusion::Modernised { evidence }, entry)
        } else {
            unless_forced(Exclusion::OlderThanItsDate { evidence }, entry)
        });
    }

    let edition = metadata.years("edition_year")?;
    let is_late = edition.from - work.to >= LATE_EDITION_YEARS;
    is_late.then_some(Doubt::Flags(Flag::LateEdition { work, edition }))
}

/// Whether the user said `use = yes`.
fn is_forced(metadata: &Metadata) -> bool {
    metadata.get("use") == Some("yes")
}

fn unless_forced(exclusion: Exclusion, entry: &Entry) -> Doubt {
    if is_forced(&entry.metadata) {
        Doubt::Flags(Flag::Overruled(exclusion))
    } else {
        Doubt::Excludes(exclusion)
    }
}

/// Why a text has no value for a field that makes groups.
fn lacking(field: &str, entry: &Entry, findings: &Findings, scheme: &Scheme) -> Exclusion {
    if field == "period" {
        return match scheme.date_of(&entry.metadata) {
            Some(date) => Exclusion::OutsidePeriods(date),
            None => Exclusion::NoPeriod,
        };
    }
    match &findings.language {
        Some(guess) if field == "language" => Exclusion::NoLanguage {
            reads_as: guess.clone(),
        },
        _ => Exclusion::NoValue {
            field: field.to_owned(),
        },
    }
}

/// The verdict on a text if there were no others.
fn on_its_own(entry: &Entry, findings: &Findings, scheme: &Scheme) -> Verdict {
    if let Some(exclusion) = set_aside(entry).or_else(|| garbled(&entry.warnings, &entry.metadata))
    {
        return Verdict::LeftOut(exclusion);
    }
    let native = native_words(entry, findings);
    let is_mostly_foreign = native * MAX_WORDS_PER_NATIVE_WORD < entry.words;
    if native == 0 || (is_mostly_foreign && !is_forced(&entry.metadata)) {
        return Verdict::LeftOut(Exclusion::MostlyForeign);
    }
    if usable_words(entry, findings) * MAX_WORDS_PER_NATIVE_WORD < native {
        return Verdict::LeftOut(Exclusion::MostlyFormulas);
    }
    match spelling_doubt(entry, findings, scheme) {
        Some(Doubt::Excludes(exclusion)) => Verdict::LeftOut(exclusion),
        Some(Doubt::Flags(_)) | None => Verdict::Used,
    }
}

/// Among the texts that are used so far, leaves out those that would count twice.
fn leave_out_duplicates(verdicts: &mut [Verdict], audit: &Audit, scheme: &Scheme) {
    let mut preferences = Vec::new();
    for (entry, verdict) in audit.entries.iter().zip(&*verdicts) {
        preferences.push((*verdict == Verdict::Used).then(|| preference(entry, scheme)));
    }
    let name = |text: usize| audit.entries[text].name.clone();
    let found = duplicates::find(&audit.findings, &preferences);
    for (text, duplicate) in found.into_iter().enumerate() {
        verdicts[text] = Verdict::LeftOut(match duplicate {
            None => continue,
            Some(Duplicate::Copy(other)) => Exclusion::Copy { of: name(other) },
            Some(Duplicate::Part(whole)) => Exclusion::PartOf {
                whole: name(whole),
                share: audit.findings[text].share_in(whole),
            },
            Some(Duplicate::Collection(parts)) => Exclusion::Collection {
                parts: parts.len(),
                example: name(parts[0]),
            },
        });
    }
}

/// A work belongs to the time when it first appeared; after that, the cleaner copy wins.
fn preference(entry: &Entry, scheme: &Scheme) -> Preference {
    let date = scheme.date_of(&entry.metadata);
    Preference {
        may_be_left_out: !is_forced(&entry.metadata),
        // An undated copy comes after every dated one.
        year: date.map_or(i32::MAX, |date| date.to),
        has_reading_faults: !entry.warnings.is_empty(),
    }
}
