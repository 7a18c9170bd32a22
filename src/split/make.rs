//! Makes a split and verifies it.

use super::balanced::{self, Assignment};
use super::grouping::Grouping;
use super::overlap::TrainingSequences;
use super::{Design, MAX_OVERLAP, Overlap, Pool, chronological, classes};
use crate::catalogue::{Catalogue, Entry, Member, Split};
use crate::error::refuse;
use crate::model::corpus::Part;
use crate::model::metadata::Scheme;
use crate::model::text::{count_words, counted, is_letter, merged, thousands, without};
use crate::screen::Audit;
use crate::screen::policy::{self, Placement};
use crate::{Progress, Result};

/// From a held-out set with this much overlap, what training has is cut. Set by judgement, to keep
/// a margin below the limit.
const CUT_OVERLAP: f64 = MAX_OVERLAP / 2.0;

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

/// Fills a `blank` split with texts that the search chooses.
pub(super) fn by_search(
    blank: Split,
    design: &Design,
    audit: &Audit,
    scheme: &Scheme,
    catalogue: &Catalogue,
    progress: &dyn Progress,
) -> Result<Split> {
    let pool = Pool::of(design, audit, scheme)?;
    pool.check_has_texts()?;
    let mut split = blank;
    split.seed = Some(design.search_seed());
    let assignment = assign(design, &pool, progress)?;
    let missed = classes::missed_balance(design, &pool, &assignment.parts);
    fill(&mut split, assignment, &pool, audit);
    split.notes.extend(missed);
    cut_overlap(&mut split, catalogue, progress)?;
    Ok(split)
}

/// Passages too short to link texts and too rare to be formulas can still add up. Where they do,
/// they are cut from the held-out texts.
fn cut_overlap(split: &mut Split, catalogue: &Catalogue, progress: &dyn Progress) -> Result<()> {
    let corpus = catalogue.corpus(split)?;
    let mut overlapping = Vec::new();
    for part in [Part::Valid, Part::Test] {
        if split.members.iter().any(|member| member.part == part) {
            let overlap = Overlap::of_part(&corpus, part, progress)?;
            let groups = 0..split.groups.len();
            let groups = groups.filter(|&group| overlap.worst_share(group) >= CUT_OVERLAP);
            overlapping.extend(groups.map(|group| (group, part)));
        }
    }
    if overlapping.is_empty() {
        return Ok(());
    }

    let training = TrainingSequences::of(&corpus);
    let mut words_cut = 0;
    let mut texts_cut = 0;
    for member in &mut split.members {
        if !overlapping.contains(&(member.group, member.part)) {
            continue;
        }
        progress.go_on()?;
        let body = catalogue.body(&member.entry)?;
        let passages = training.passages_in(&body);
        member.omitted = merged(member.omitted.drain(..).chain(passages));
        let rest = without(body, &member.omitted);
        let words = if rest.contains(is_letter) {
            count_words(&rest).min(member.words)
        } else {
            0
        };
        words_cut += member.words - words;
        texts_cut += usize::from(words < member.words);
        member.words = words;
    }
    split.members.retain(|member| member.words > 0);
    split.notes.push(format!(
        "{} words of {} also stand in training texts, and are not scored",
        thousands(words_cut),
        counted(texts_cut, "held-out text")
    ));
    Ok(())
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

/// Puts the chosen texts into a split.
fn fill(split: &mut Split, assignment: Assignment, pool: &Pool, audit: &Audit) {
    split.budget = assignment.budget;
    split.notes = assignment.notes;

    let mut renumbered = Vec::new();
    for (group, label) in pool.labels.iter().enumerate() {
        renumbered.push(split.groups.len());
        if !assignment.groups_left_out.contains_key(&group) {
            split.groups.push(label.clone());
        }
    }

    split.left_out = pool.left_out.clone();

    for (at, candidate) in pool.candidates.iter().enumerate() {
        let entry = &audit.entries[candidate.text];
        if let Some(exclusion) = assignment.groups_left_out.get(&candidate.group) {
            split.left_out.push(exclusion.record(entry));
        } else if let Some(part) = assignment.parts[at] {
            split.members.push(Member {
                entry: entry.clone(),
                group: renumbered[candidate.group],
                part,
                words: candidate.words,
                omitted: policy::omitted(entry, &audit.findings[candidate.text]),
            });
        }
    }
    split.members.sort_by_key(|text| (text.group, text.part));
}
