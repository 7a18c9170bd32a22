//! What the usable texts of a design are like, and what screening could do for them. A report says
//! from this what was done, and what weakens its findings.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Pool;
use crate::catalogue::LeftOut;
use crate::model::metadata::{Basis, Scheme, author, language};
use crate::screen::{Audit, Doubt, Flag, policy};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Survey {
    pub groups: Vec<GroupSurvey>,
    pub left_out: Vec<LeftOut>,
    /// Words that were cut from usable texts.
    pub foreign_words: u64,
    pub formula_words: u64,
    /// The opening of the formula that most texts have.
    pub formula: Option<String>,
    /// The languages in which some text's spelling could be held against its date.
    pub spelling_tested_in: BTreeSet<String>,
}

/// The counts are of usable texts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GroupSurvey {
    pub name: String,
    pub texts: usize,
    pub words: u64,
    /// Whoever wrote most of its words, and how many.
    pub top_author: Option<String>,
    pub top_author_words: u64,
    pub late_editions: usize,
    pub doubtful_spellings: usize,
    pub untested_spellings: usize,
    pub inferred_years: usize,
    /// The middle date of its texts, if any is dated.
    pub year: Option<f64>,
}

impl Survey {
    pub fn of(pool: &Pool, audit: &Audit, scheme: &Scheme) -> Self {
        let mut survey = Self {
            left_out: pool.left_out.clone(),
            ..Self::default()
        };
        for label in &pool.labels {
            survey.groups.push(GroupSurvey {
                name: label.name.clone(),
                ..GroupSurvey::default()
            });
        }
        let mut words_by_author: BTreeMap<(usize, usize), u64> = BTreeMap::new();
        let mut most_texts = 0;
        let mut years = vec![Vec::new(); pool.labels.len()];
        for text in &pool.candidates {
            let entry = &audit.entries[text.text];
            let findings = &audit.findings[text.text];
            survey.foreign_words += entry.words - policy::native_words(entry, findings);
            if let Some(formulas) = policy::formulas_cut(entry, findings) {
                survey.formula_words += formulas.words;
                if formulas.texts > most_texts {
                    most_texts = formulas.texts;
                    survey.formula = Some(formulas.commonest.clone());
                }
            }

            let group = &mut survey.groups[text.group];
            group.texts += 1;
            group.words += text.words;
            if let Some(person) = text.author {
                let words = words_by_author.entry((text.group, person)).or_default();
                *words += text.words;
                if *words > group.top_author_words {
                    group.top_author_words = *words;
                    group.top_author = author::writer(&entry.metadata).map(str::to_owned);
                }
            }
            years[text.group].extend(
                scheme
                    .date_of(&entry.metadata)
                    .map(|date| date.from + date.to),
            );
            let date = entry.metadata.value(scheme.date_by());
            let is_inferred = date.is_some_and(|date| date.basis == Basis::Inferred);
            group.inferred_years +=
                usize::from(is_inferred && entry.metadata.get("period").is_none());
            match policy::spelling_doubt(entry, findings, scheme) {
                Some(Doubt::Flags(Flag::LateEdition { .. })) => group.late_editions += 1,
                Some(_) => group.doubtful_spellings += 1,
                None => {}
            }
            match &findings.language {
                Some(code) if policy::spelling_can_be_tested(entry, findings, scheme) => {
                    survey
                        .spelling_tested_in
                        .insert(language::name(code).to_owned());
                }
                _ => group.untested_spellings += 1,
            }
        }
        for (group, mut doubled) in survey.groups.iter_mut().zip(years) {
            doubled.sort();
            group.year = doubled
                .get(doubled.len() / 2)
                .map(|&sum| f64::from(sum) / 2.0);
        }
        survey
    }

    pub fn year_of(&self, group: &str) -> Option<f64> {
        self.groups.iter().find(|own| own.name == group)?.year
    }
}
