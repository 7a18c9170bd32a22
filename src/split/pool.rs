//! The texts that a design could use, in their groups.

use super::candidate::{Candidate, Genre};
use super::grouping::Grouping;
use super::{Design, chronological, constraints};
use crate::Result;
use crate::catalogue::LeftOut;
use crate::model::corpus::Label;
use crate::model::metadata::{Scheme, author};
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
        Ok(Self {
            candidates: candidates(audit, &grouping.of_text, design.authors_apart),
            labels: grouping.labels,
            left_out,
        })
    }
}

/// The texts that are in `groups`, as the search needs them.
fn candidates(audit: &Audit, groups: &[Option<usize>], authors_apart: bool) -> Vec<Candidate> {
    let entries = audit.entries.iter();
    let names: Vec<Option<&str>> = entries.map(|entry| entry.metadata.get("author")).collect();
    let authors = author::identities(&names);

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
            constraints,
            only_train: false,
        });
    }
    candidates
}
