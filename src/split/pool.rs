//! The texts that a design could use, in their groups.

use super::candidate::{Candidate, Genre};
use super::grouping::Grouping;
use super::{Design, chronological, classes, constraints};
use crate::Result;
use crate::catalogue::{Entry, LeftOut};
use crate::error::refuse;
use crate::model::label::Label;
use crate::model::metadata::Scheme;
use crate::model::metadata::author::Authorship;
use crate::model::text::counted;
use crate::screen::Audit;
use crate::screen::policy::{self, Verdict};

pub(crate) struct Pool {
    /// The groups. One whose texts are all left out still exists, and is reported as empty.
    pub labels: Vec<Label>,
    /// The texts that can be used.
    pub candidates: Vec<Candidate>,
    /// The selected texts that cannot.
    pub left_out: Vec<LeftOut>,
}

impl Pool {
    pub fn of(design: &Design, audit: &Audit, scheme: &Scheme) -> Result<Self> {
        let entries = &audit.entries;
        let reads_as = |text: usize| audit.findings[text].language.as_deref();
        let placements = design.place(entries, reads_as, scheme)?;
        let mut grouping = Grouping::of(&placements, &design.grouping_fields(), scheme);

        let mut left_out = Vec::new();
        let verdicts = policy::decide(audit, &placements, design.parts.is_some(), scheme);
        for (text, verdict) in verdicts.iter().enumerate() {
            if let Verdict::LeftOut(exclusion) = verdict {
                left_out.push(exclusion.record(&entries[text]));
                grouping.of_text[text] = None;
            }
        }
        if let Some(runs) = design.parts {
            grouping = chronological::cut_into_runs(&grouping, entries, runs, scheme)?;
        }
        let mut candidates = candidates(audit, &grouping.of_text, design.authors_apart);
        for field in design.balanced_fields() {
            Entry::check_field(entries, &field)?;
            classes::add_classes(&mut candidates, entries, &field, scheme);
        }
        Ok(Self {
            candidates,
            labels: grouping.labels,
            left_out,
        })
    }

    /// Fails if no text can be used.
    pub fn check_has_texts(&self) -> Result<()> {
        if let ([], [first, ..]) = (&self.candidates[..], &self.left_out[..]) {
            refuse!(
                TooLittleText,
                "none of the {} can be used; for one, {}: {} ({})",
                counted(self.left_out.len(), "text"),
                first.name,
                first.reason,
                first.detail
            );
        }
        Ok(())
    }
}

/// The texts that are in `groups`, as the search needs them.
fn candidates(audit: &Audit, groups: &[Option<usize>], authors_apart: bool) -> Vec<Candidate> {
    let authors = Authorship::of_all(audit.entries.iter().map(|entry| &entry.metadata));
    let authors: Vec<Option<usize>> = authors.into_iter().map(Authorship::person).collect();

    let mut candidates = Vec::new();
    let constraints = constraints::find(audit, groups, &authors, authors_apart);
    for (text, constraints) in constraints.into_iter().enumerate() {
        let Some(group) = groups[text] else {
            continue;
        };
        let entry = &audit.entries[text];
        candidates.push(Candidate {
            text,
            group,
            words: policy::usable_words(entry, &audit.findings[text]),
            genre: Genre::of(&entry.metadata),
            author: authors[text],
            constraints: constraints.numbers,
            tie: constraints.widest.map(|(_, tie)| tie),
            classes: Vec::new(),
        });
    }
    candidates
}
