//! Makes a split and verifies it. Nothing here reads or writes the catalogue.

use super::balanced::{self, Assignment};
use super::grouping::Grouping;
use super::{Design, MAX_OVERLAP, Overlap, Pool, chronological};
use crate::catalogue::{Entry, Member, Split};
use crate::error::refuse;
use crate::model::corpus::{Corpus, Part};
use crate::model::metadata::Scheme;
use crate::model::text::counted;
use crate::screen::Audit;
use crate::screen::policy::{self, Placement};
use crate::{Progress, Result};

// Formulas too short to link two texts can still add up. Texts that are full of them are then
// kept for training, and the search runs again. These figures were set by judgement: they keep a
// margin below the limit, at the price of more rounds and fewer texts to test on.

/// A held-out set with this much overlap makes the search run again.
const RETRY_OVERLAP: f64 = MAX_OVERLAP / 2.0;

/// In such a set, the texts whose overlap is past the limit divided by this are kept for training.
const FORMULAIC_TEXT_DIVISOR: f64 = 3.0;

const MAX_ROUNDS: usize = 6;

/// How to give the fields of a ready-made split.
const FOLDERS_HINT: &str = "say which folder gives it, as in folders = \"part/period\"";

/// Fills a `blank` split with texts in the parts that their field `part` names.
pub(super) fn ready_made(
    blank: Split,
    design: &Design,
    entries: &[Entry],
    scheme: &Scheme,
) -> Result<Split> {
    let fields = design.grouping_fields();
    let placements = design.place(entries, |_| None, scheme)?;
    let grouping = Grouping::of(&placements, &fields, scheme);

    let mut split = blank;
    for (group, texts) in grouping.members().into_iter().enumerate() {
        for entry in texts.into_iter().map(|text| &entries[text]) {
            let Some(part) = entry.metadata.get("part").and_then(Part::named) else {
                refuse!(
                    Value,
                    "{} needs a field `part` that is train, valid or test; {FOLDERS_HINT}",
                    entry.name
                );
            };
            if let Some(exclusion) = policy::exclusion_without_screening(entry) {
                split.left_out.push(exclusion.record(entry));
            } else {
                let member = Member {
                    entry: entry.clone(),
                    group,
                    part,
                    words: entry.words,
                    omitted: Vec::new(),
                };
                split.members.push(member);
            }
        }
    }
    for (entry, placement) in entries.iter().zip(&placements) {
        if let Placement::Lacks(_) = placement {
            refuse!(
                Value,
                "{} belongs to no group, for want of its {}; {FOLDERS_HINT}",
                entry.name,
                fields.join(" or ")
            );
        }
    }
    split.groups = grouping.labels;
    split.members.sort_by_key(|text| (text.group, text.part));
    Ok(split)
}

/// Fills a `blank` split with texts that the search chooses. `read` gives the texts of a split, so
/// that it can be checked for overlap.
pub(super) fn by_search(
    blank: Split,
    design: &Design,
    audit: &Audit,
    scheme: &Scheme,
    read: &dyn Fn(&Split) -> Result<Corpus>,
    progress: &dyn Progress,
) -> Result<Split> {
    let mut pool = Pool::of(design, audit, scheme)?;
    if pool.candidates.is_empty() {
        let first = &pool.left_out[0];
        refuse!(
            TooLittleText,
            "none of the {} can be used; for one, {}: {} ({})",
            counted(pool.left_out.len(), "text"),
            first.name,
            first.reason,
            first.detail
        );
    }

    let mut split = blank;
    split.seed = Some(design.search_seed());
    for round in 1..=MAX_ROUNDS {
        let assignment = assign(design, &pool, progress)?;
        let chosen = fill(&mut split, assignment, &pool, audit);
        let corpus = read(&split)?;

        let mut is_clean = true;
        for part in [Part::Valid, Part::Test] {
            let held_out: Vec<&Chosen> = chosen.iter().filter(|text| text.part == part).collect();
            if held_out.is_empty() {
                continue;
            }
            let overlap = Overlap::of_part(&corpus, part, progress)?;
            if round == MAX_ROUNDS && !overlap.excessive().is_empty() {
                refuse!(
                    Overlap,
                    "these texts repeat so many formulas that no test set could be kept apart:{}\n\
                     `dair audit` shows what they share.",
                    overlap.describe(&corpus)
                );
            }
            for (text, &shared) in held_out.into_iter().zip(overlap.by_text.iter().flatten()) {
                if overlap.worst_share(text.group) >= RETRY_OVERLAP {
                    is_clean = false;
                    let candidate = &mut pool.candidates[text.candidate];
                    let limit = candidate.words as f64 * MAX_OVERLAP / FORMULAIC_TEXT_DIVISOR;
                    candidate.only_train |= shared as f64 >= limit;
                }
            }
        }
        if is_clean {
            break;
        }
    }
    Ok(split)
}

fn assign(design: &Design, pool: &Pool, progress: &dyn Progress) -> Result<Assignment> {
    progress.begin("Splitting", 1);
    let seed = design.search_seed();
    if design.parts.is_some() {
        return Ok(Assignment {
            parts: chronological::split(&pool.candidates, pool.labels.len(), seed, progress)?,
            ..Assignment::default()
        });
    }
    let names: Vec<&str> = pool.labels.iter().map(|label| &*label.name).collect();
    balanced::split(&pool.candidates, &names, design.budget()?, seed, progress)
}

/// A candidate that is in a split.
struct Chosen {
    candidate: usize,
    /// Among the split's groups, which are those of the pool that were not left out.
    group: usize,
    part: Part,
}

/// Replaces a split's contents with an assignment. Returns the candidate for each of its members.
fn fill(split: &mut Split, assignment: Assignment, pool: &Pool, audit: &Audit) -> Vec<Chosen> {
    split.budget = assignment.budget;
    split.notes = assignment.notes;

    split.groups.clear();
    let mut renumbered = Vec::new();
    for (group, label) in pool.labels.iter().enumerate() {
        renumbered.push(split.groups.len());
        if !assignment.groups_left_out.contains_key(&group) {
            split.groups.push(label.clone());
        }
    }

    split.left_out = pool.left_out.clone();
    let mut chosen = Vec::new();
    for (at, candidate) in pool.candidates.iter().enumerate() {
        if let Some(exclusion) = assignment.groups_left_out.get(&candidate.group) {
            let entry = &audit.entries[candidate.text];
            split.left_out.push(exclusion.record(entry));
        } else if let Some(part) = assignment.parts[at] {
            chosen.push(Chosen {
                candidate: at,
                group: renumbered[candidate.group],
                part,
            });
        }
    }
    chosen.sort_by_key(|text| (text.group, text.part));

    split.members.clear();
    for text in &chosen {
        let candidate = &pool.candidates[text.candidate];
        let entry = &audit.entries[candidate.text];
        let passages = policy::omitted(entry, &audit.findings[candidate.text]).iter();
        let omitted = passages.map(|passage| passage.range.clone()).collect();
        let member = Member {
            entry: entry.clone(),
            group: text.group,
            part: text.part,
            words: candidate.words,
            omitted,
        };
        split.members.push(member);
    }
    chosen
}
