//! Which group each text belongs to.

use std::collections::BTreeMap;

use super::audit::Objection;
use crate::catalogue::Entry;
use crate::corpus::Label;
use crate::error::refuse;
use crate::metadata::{Scheme, Years, language};
use crate::text::fold;
use crate::{Result, split};

/// Groups in order, and each text's index among them.
pub(super) struct Grouping {
    pub labels: Vec<Label>,
    pub of_text: Vec<Option<usize>>,
}

/// A text's value of each field, or the reason why it belongs to no group.
pub(super) type Values = Result<Vec<String>, Objection>;

/// A field that no text has is passed over if it is `optional`.
pub(super) fn values(entries: &[&Entry], by: &[String], optional: bool, scheme: &Scheme) -> Vec<Values> {
    let value = |entry: &Entry, field: &str| {
        let value = entry.field(field, scheme)?;
        Some(if field == "language" { language::modern(&value).to_owned() } else { value })
    };
    let ignored: Vec<bool> = by
        .iter()
        .map(|field| optional && field != "period" && entries.iter().all(|entry| value(entry, field).is_none()))
        .collect();
    let of_entry = |entry: &&Entry| {
        let missing = |field: &String| match scheme.date_of(&entry.metadata) {
            Some(date) if field == "period" => Objection::excluding(
                "in no one period",
                format!("its date, {date}, lies outside the periods or straddles two"),
            ),
            None if field == "period" => Objection::excluding("no date", "give it a year or a period with `dair set`"),
            _ => Objection::excluding("in no group", format!("it has no {field}; give it one with `dair set`")),
        };
        by.iter()
            .zip(&ignored)
            .map(
                |(field, &ignored)| {
                    if ignored { Ok(String::new()) } else { value(entry, field).ok_or_else(|| missing(field)) }
                },
            )
            .collect()
    };
    entries.iter().map(of_entry).collect()
}

impl Grouping {
    /// Groups by the values of the fields `by`. A value that all share is left out of the names.
    pub fn by_values(values: &[Option<&[String]>], by: &[String], scheme: &Scheme) -> Self {
        // `xix-1` is `XIX-1`, and `3.XIX-1` too.
        let key = |values: &[String]| -> Vec<String> {
            let period = |field: &String, value: &str| {
                scheme.named(value).filter(|_| field == "period").map(|period| fold(&period.name))
            };
            by.iter().zip(values).map(|(field, value)| period(field, value).unwrap_or_else(|| fold(value))).collect()
        };
        let mut written: BTreeMap<Vec<String>, &[String]> = BTreeMap::new();
        let keys: Vec<Option<Vec<String>>> = values.iter().map(|values| Some(key((*values)?))).collect();
        for (key, values) in keys.iter().zip(values).filter_map(|(key, values)| key.as_ref().zip(*values)) {
            written.entry(key.clone()).or_insert(values);
        }
        let varies: Vec<bool> = (0..by.len())
            .map(|at| written.keys().any(|key| Some(&key[at]) != written.keys().next().map(|first| &first[at])))
            .collect();
        let label = |values: &[String]| {
            let period = by.iter().position(|field| field == "period").map(|at| values[at].clone());
            let shown = |at: &usize| {
                by[*at] != "period"
                    && !values[*at].is_empty()
                    && (varies[*at] || (period.is_none() && !varies.contains(&true)))
            };
            let series = (0..by.len()).filter(shown).map(|at| values[at].as_str()).collect::<Vec<_>>().join("_");
            Label::new(series, period)
        };
        let mut groups: Vec<(&Vec<String>, Label)> = written.iter().map(|(key, values)| (key, label(values))).collect();
        groups.sort_by(|a, b| scheme.order(&a.1, &b.1));
        let places: BTreeMap<&Vec<String>, usize> = groups.iter().map(|(key, _)| *key).zip(0..).collect();
        let of_text = keys.iter().map(|key| Some(places[key.as_ref()?])).collect();
        Self { labels: groups.into_iter().map(|(_, label)| label).collect(), of_text }
    }

    /// Cuts each group, in order of date, into runs of equal numbers of texts.
    pub fn into_runs(self, dates: &[Option<Years>], parts: usize) -> Result<Self> {
        let mut cut = Self { labels: Vec::new(), of_text: vec![None; dates.len()] };
        for (group, label) in self.labels.iter().enumerate() {
            let dated = |text: usize| Some((dates[text].filter(|_| self.of_text[text] == Some(group))?, text));
            let mut texts: Vec<(Years, usize)> = (0..dates.len()).filter_map(dated).collect();
            if parts == 0 || texts.len() / 3 < parts {
                refuse!(
                    "{} usable dated texts cannot make {parts} parts that each have training, validation and test texts; ask for fewer parts",
                    texts.len()
                );
            }
            texts.sort_by_key(|&(date, text)| (date.from + date.to, text));
            let series = if self.labels.len() > 1 { label.name.clone() } else { String::new() };
            let mut rest = &texts[..];
            for (number, size) in split::equal_runs(texts.len(), parts).into_iter().enumerate() {
                let run;
                (run, rest) = rest.split_at(size);
                run.iter().for_each(|&(_, text)| cut.of_text[text] = Some(cut.labels.len()));
                let period = format!("{number}.{}", Years { from: run[0].0.from, to: run[size - 1].0.to });
                cut.labels.push(Label::new(series.clone(), Some(period)));
            }
        }
        Ok(cut)
    }
}
