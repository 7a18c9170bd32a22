//! Which group each text belongs to.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalogue::Entry;
use crate::error::refuse;
use crate::model::corpus::Label;
use crate::model::metadata::{Scheme, Years, language};
use crate::model::text::fold;
use crate::screen::Exclusion;
use crate::{Result, split};

/// Groups in order, and each text's index among them.
pub(super) struct Grouping {
    pub labels: Vec<Label>,
    pub of_text: Vec<Option<usize>>,
}

/// A text's value of each field, or the reason why it belongs to no group.
pub(super) type Values = Result<Vec<String>, Exclusion>;

/// Each text comes with the language that it reads as, if screening could tell.
pub(super) fn values(
    texts: &[(&Entry, Option<&str>)],
    by: &[String],
    scheme: &Scheme,
) -> Vec<Values> {
    let stated = |entry: &Entry| {
        entry
            .metadata
            .get("language")
            .map(|code| language::modern(code).to_owned())
    };
    let mut languages: BTreeSet<String> = texts
        .iter()
        .filter_map(|(entry, _)| stated(entry))
        .collect();
    if languages.is_empty() {
        let mut words: BTreeMap<&str, u64> = BTreeMap::new();
        texts.iter().for_each(|(entry, guess)| {
            *words.entry(guess.unwrap_or_default()).or_default() += entry.words
        });
        languages.extend(
            words
                .into_iter()
                .max_by_key(|(_, words)| *words)
                .map(|(code, _)| code.to_owned()),
        );
    }
    // A guess can put a text with a language that is there anyway, but never makes a group.
    let language_of = |entry: &Entry, guess: Option<&str>| {
        let guessed = guess.map_or_else(
            || languages.first().filter(|_| languages.len() == 1),
            |guess| languages.get(guess),
        );
        stated(entry).or(guessed.cloned())
    };
    let of_text = |&(entry, guess): &(&Entry, Option<&str>)| {
        let missing = |field: &str| match (field, scheme.date_of(&entry.metadata), guess) {
            ("period", Some(date), _) => Exclusion::excluding(
                "in no one period",
                format!("its date, {date}, lies outside the periods or straddles two"),
            ),
            ("period", None, _) => {
                Exclusion::excluding("no date", "give it a year or a period with `dair set`")
            }
            ("language", _, Some(guess)) => Exclusion::excluding(
                "no language",
                format!(
                    "it reads as {}; give it a language with `dair set`",
                    language::name(guess)
                ),
            ),
            _ => Exclusion::excluding(
                "in no group",
                format!("it has no {field}; give it one with `dair set`"),
            ),
        };
        let value = |field: &str| {
            if field == "language" {
                language_of(entry, guess)
            } else {
                entry.field(field, scheme)
            }
        };
        by.iter()
            .map(|field| value(field).ok_or_else(|| missing(field)))
            .collect()
    };
    texts.iter().map(of_text).collect()
}

impl Grouping {
    /// Groups by the values of the fields `by`. A value that all share is left out of the names.
    pub fn by_values(values: &[Option<&[String]>], by: &[String], scheme: &Scheme) -> Self {
        // `xix-1` is `XIX-1`, and `3.XIX-1` too.
        let key = |values: &[String]| -> Vec<String> {
            let period = |field: &String, value: &str| {
                scheme
                    .named(value)
                    .filter(|_| field == "period")
                    .map(|period| fold(&period.name))
            };
            by.iter()
                .zip(values)
                .map(|(field, value)| period(field, value).unwrap_or_else(|| fold(value)))
                .collect()
        };
        let mut written: BTreeMap<Vec<String>, &[String]> = BTreeMap::new();
        let keys: Vec<Option<Vec<String>>> =
            values.iter().map(|values| Some(key((*values)?))).collect();
        for (key, values) in keys
            .iter()
            .zip(values)
            .filter_map(|(key, values)| key.as_ref().zip(*values))
        {
            written.entry(key.clone()).or_insert(values);
        }
        let varies: Vec<bool> = (0..by.len())
            .map(|at| {
                written
                    .keys()
                    .any(|key| Some(&key[at]) != written.keys().next().map(|first| &first[at]))
            })
            .collect();
        // Folders' own names are kept, unless other texts have the scheme's.
        let period_at = by.iter().position(|field| field == "period");
        let mixed = period_at.is_some_and(|at| {
            values.iter().flatten().any(|values| {
                scheme
                    .periods()
                    .iter()
                    .any(|period| period.name == values[at])
            })
        });
        let label = |values: &[String]| {
            let period = period_at.map(|at| {
                scheme
                    .named(&values[at])
                    .filter(|_| mixed)
                    .map_or(&values[at], |period| &period.name)
                    .clone()
            });
            let shown = |at: &usize| {
                by[*at] != "period"
                    && !values[*at].is_empty()
                    && (varies[*at] || (period.is_none() && !varies.contains(&true)))
            };
            let series = (0..by.len())
                .filter(shown)
                .map(|at| values[at].as_str())
                .collect::<Vec<_>>()
                .join("_");
            Label::new(series, period)
        };
        let mut groups: Vec<(&Vec<String>, Label)> = written
            .iter()
            .map(|(key, values)| (key, label(values)))
            .collect();
        groups.sort_by(|a, b| scheme.order(&a.1, &b.1));
        let places: BTreeMap<&Vec<String>, usize> =
            groups.iter().map(|(key, _)| *key).zip(0..).collect();
        let of_text = keys.iter().map(|key| Some(places[key.as_ref()?])).collect();
        Self {
            labels: groups.into_iter().map(|(_, label)| label).collect(),
            of_text,
        }
    }

    /// Cuts each group, in order of date, into runs of equal numbers of texts.
    pub fn into_runs(self, dates: &[Option<Years>], parts: usize) -> Result<Self> {
        let mut cut = Self {
            labels: Vec::new(),
            of_text: vec![None; dates.len()],
        };
        for (group, label) in self.labels.iter().enumerate() {
            let dated = |text: usize| {
                Some((
                    dates[text].filter(|_| self.of_text[text] == Some(group))?,
                    text,
                ))
            };
            let mut texts: Vec<(Years, usize)> = (0..dates.len()).filter_map(dated).collect();
            if parts == 0 || texts.len() / 3 < parts {
                refuse!(
                    TooLittleText,
                    "{} usable dated texts cannot make {parts} parts that each have training, validation and test texts; ask for fewer parts",
                    texts.len()
                );
            }
            texts.sort_by_key(|&(date, text)| (date.from + date.to, text));
            let series = if self.labels.len() > 1 {
                label.name.clone()
            } else {
                String::new()
            };
            let mut rest = &texts[..];
            for (number, size) in split::equal_runs(texts.len(), parts)
                .into_iter()
                .enumerate()
            {
                let run;
                (run, rest) = rest.split_at(size);
                run.iter()
                    .for_each(|&(_, text)| cut.of_text[text] = Some(cut.labels.len()));
                let period = format!(
                    "{number}.{}",
                    Years {
                        from: run[0].0.from,
                        to: run[size - 1].0.to
                    }
                );
                cut.labels.push(Label::new(series.clone(), Some(period)));
            }
        }
        Ok(cut)
    }
}
