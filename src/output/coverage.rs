//! How far the texts at hand go towards a split.

use super::split::left_out_note;
use super::{Cell, Table};
use crate::model::label::Label;
use crate::model::metadata::{Period, Scheme};
use crate::screen::Audit;
use crate::split::{Design, Genre, Pool, WordsByGenre};
use crate::{Progress, Result};

/// The usable texts of one group.
struct Supply {
    label: Label,
    texts: usize,
    words: WordsByGenre,
}

impl Supply {
    fn none(label: Label) -> Self {
        Self {
            label,
            texts: 0,
            words: WordsByGenre::default(),
        }
    }
}

impl Design {
    /// Usable words by group and genre, against the budget. A note to `progress` says how many
    /// texts were left out, and why.
    pub fn coverage(
        &self,
        audit: &Audit,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<Table> {
        let pool = Pool::of(self, audit, scheme)?;
        if let Some(note) = left_out_note(&pool.left_out) {
            progress.note(&note);
        }
        let wanted = self.budget()?.total();

        let mut groups: Vec<Supply> = pool.labels.into_iter().map(Supply::none).collect();
        for text in &pool.candidates {
            groups[text.group].texts += 1;
            groups[text.group].words[text.genre] += text.words;
        }
        add_missing_periods(&mut groups, scheme);
        groups.sort_by(|a, b| scheme.order(&a.label, &b.label));

        let mut table = Table::new([
            "group",
            "texts",
            "fiction",
            "nonfiction",
            "no_genre",
            "words",
            "percent_of_budget",
            "fiction_lacking",
            "nonfiction_lacking",
        ]);
        for group in groups {
            let words = group.words;
            table.push([
                group.label.name.into(),
                group.texts.into(),
                words[Genre::Fiction].into(),
                words[Genre::Nonfiction].into(),
                words[Genre::Unknown].into(),
                words.total().into(),
                Cell::percent(words.total(), wanted),
                words.lacking(Genre::Fiction, wanted).into(),
                words.lacking(Genre::Nonfiction, wanted).into(),
            ]);
        }
        Ok(table)
    }
}

/// The periods that a series lacks altogether are the first thing to collect.
fn add_missing_periods(groups: &mut Vec<Supply>, scheme: &Scheme) {
    let mut present: Vec<(String, &Period)> = Vec::new();
    for Supply { label, .. } in groups.iter() {
        if let Some(name) = &label.period
            && let Some(period) = scheme.named(name)
        {
            present.push((label.series.clone(), period));
        }
    }
    let mut all_series: Vec<&String> = present.iter().map(|(series, _)| series).collect();
    all_series.sort();
    all_series.dedup();
    for series in all_series {
        for period in scheme.periods() {
            if !present.contains(&(series.clone(), period)) {
                let label = Label::new(series.clone(), Some(period.name.clone()));
                groups.push(Supply::none(label));
            }
        }
    }
}
