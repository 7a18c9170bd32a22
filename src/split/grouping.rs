//! Which group each text belongs to.

use std::collections::{BTreeMap, BTreeSet};

use super::Design;
use crate::Result;
use crate::catalogue::Entry;
use crate::error::refuse;
use crate::model::label::Label;
use crate::model::metadata::{Filter, Scheme, author, language};
use crate::model::text::fold;
use crate::screen::in_stable_order;
use crate::screen::policy::Placement;

impl Design {
    /// The name of each group, with its selected texts. Nothing is screened or left out: texts
    /// that belong to no group come last, under `(no group)`.
    pub fn group(&self, entries: Vec<Entry>, scheme: &Scheme) -> Result<Vec<(String, Vec<Entry>)>> {
        let entries = in_stable_order(entries);
        let placements = self.place(&entries, |_| None, scheme)?;
        let grouping = Grouping::of(&placements, &self.grouping_fields(), scheme);

        let labels = grouping.labels.into_iter();
        let mut groups: Vec<_> = labels.map(|label| (label.name, Vec::new())).collect();
        let mut ungrouped = Vec::new();
        for (text, entry) in entries.into_iter().enumerate() {
            if let Some(group) = grouping.of_text[text] {
                groups[group].1.push(entry);
            } else if let Placement::Lacks(_) = placements[text] {
                ungrouped.push(entry);
            }
        }
        if !ungrouped.is_empty() {
            groups.push(("(no group)".to_owned(), ungrouped));
        }
        Ok(groups)
    }

    /// Where each text belongs. `reads_as` gives a text's language, if screening could tell it.
    pub(super) fn place<'a>(
        &self,
        entries: &[Entry],
        reads_as: impl Fn(usize) -> Option<&'a str>,
        scheme: &Scheme,
    ) -> Result<Vec<Placement>> {
        let fields = self.grouping_fields();
        let filtered = self.filters.iter().map(Filter::field);
        for field in fields.iter().map(String::as_str).chain(filtered) {
            Entry::check_field(entries, field)?;
        }
        let mut selected: Vec<usize> = (0..entries.len()).collect();
        selected.retain(|&text| entries[text].passes(&self.filters, scheme));
        if selected.is_empty() {
            refuse!(
                TooLittleText,
                "no text is selected; `dair list` shows what the catalogue holds, and a filter \
                 takes several values as in region=north|south"
            );
        }

        let languages = Languages::of(entries, &selected, &reads_as);
        let mut authors = vec![None; entries.len()];
        if fields.iter().any(|field| field == "author") {
            authors = author_names(entries);
        }
        let mut placements = vec![Placement::NotSelected; entries.len()];
        for text in selected {
            let language = languages.of_text(&entries[text], reads_as(text));
            placements[text] = place_one(&entries[text], language, authors[text], &fields, scheme);
        }
        Ok(placements)
    }
}

/// Each text's author, under one name for each person. An anonymous text has none.
fn author_names(entries: &[Entry]) -> Vec<Option<&str>> {
    let names = entries.iter().map(|entry| entry.metadata.get("author"));
    let names: Vec<Option<&str>> = names.collect();
    let mut first_names = BTreeMap::new();
    let mut of_text = Vec::new();
    for (&name, person) in names.iter().zip(author::identities(&names)) {
        of_text.push(person.and_then(|person| *first_names.entry(person).or_insert(name)));
    }
    of_text
}

fn place_one(
    entry: &Entry,
    language: Option<&str>,
    author: Option<&str>,
    fields: &[String],
    scheme: &Scheme,
) -> Placement {
    let mut values = Vec::new();
    for field in fields {
        let value = match field.as_str() {
            "language" => language.map(str::to_owned),
            "author" => author.map(str::to_owned),
            _ => entry.field(field, scheme),
        };
        match value {
            Some(value) => values.push(value),
            None => return Placement::Lacks(field.clone()),
        }
    }
    Placement::Grouped(values)
}

/// The languages that have groups. A guess can put a text with a language that is there anyway,
/// but makes a group only if no text states a language.
struct Languages<'a>(BTreeSet<&'a str>);

impl<'a> Languages<'a> {
    /// Stands for a language that has no description, and is left out of group names.
    const UNNAMED: &'static str = "";

    fn of<'b: 'a>(
        entries: &'a [Entry],
        selected: &[usize],
        reads_as: impl Fn(usize) -> Option<&'b str>,
    ) -> Self {
        let stated: BTreeSet<&str> = selected
            .iter()
            .filter_map(|&text| stated_language(&entries[text]))
            .collect();
        if !stated.is_empty() {
            return Self(stated);
        }
        let mut words: BTreeMap<&str, u64> = BTreeMap::new();
        for &text in selected {
            let guess = reads_as(text).unwrap_or(Self::UNNAMED);
            *words.entry(guess).or_default() += entries[text].words;
        }
        let commonest = words.into_iter().max_by_key(|&(_, words)| words);
        Self(commonest.into_iter().map(|(code, _)| code).collect())
    }

    fn of_text(&self, entry: &'a Entry, reads_as: Option<&str>) -> Option<&'a str> {
        if let Some(stated) = stated_language(entry) {
            return Some(stated);
        }
        match reads_as {
            Some(guess) => self.0.get(guess).copied(),
            None if self.0.len() == 1 => self.0.first().copied(),
            None => None,
        }
    }
}

fn stated_language(entry: &Entry) -> Option<&str> {
    entry.metadata.get("language").map(language::modern)
}

/// Groups in order, and each text's index among them.
pub(super) struct Grouping {
    pub labels: Vec<Label>,
    pub of_text: Vec<Option<usize>>,
}

/// Values in the form in which they are compared.
type Key = Vec<String>;

impl Grouping {
    /// A group for each combination of values of the `fields`.
    pub fn of(placements: &[Placement], fields: &[String], scheme: &Scheme) -> Self {
        let mut texts: BTreeMap<Key, Vec<usize>> = BTreeMap::new();
        let mut values_of: Vec<&[String]> = vec![&[]; placements.len()];
        for (text, placement) in placements.iter().enumerate() {
            if let Placement::Grouped(values) = placement {
                let key = key(fields, values, scheme);
                texts.entry(key).or_default().push(text);
                values_of[text] = values;
            }
        }

        let keys: Vec<&Key> = texts.keys().collect();
        let naming = Naming::new(fields, &keys, &values_of, scheme);
        // A group is named as its first text writes the values.
        let mut groups: Vec<(Label, Vec<usize>)> = texts
            .into_values()
            .map(|texts| (naming.label(values_of[texts[0]]), texts))
            .collect();
        groups.sort_by(|(a, _), (b, _)| scheme.order(a, b));

        let mut labels = Vec::new();
        let mut of_text = vec![None; placements.len()];
        for (group, (label, texts)) in groups.into_iter().enumerate() {
            labels.push(label);
            for text in texts {
                of_text[text] = Some(group);
            }
        }
        Self { labels, of_text }
    }

    /// The texts of each group.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.labels.len()];
        for (text, &group) in self.of_text.iter().enumerate() {
            if let Some(group) = group {
                members[group].push(text);
            }
        }
        members
    }
}

/// `xix-1` is `XIX-1`, and `3.XIX-1` too.
fn key(fields: &[String], values: &[String], scheme: &Scheme) -> Key {
    let mut key = Vec::new();
    for (field, value) in fields.iter().zip(values) {
        if field == "period"
            && let Some(period) = scheme.named(value)
        {
            key.push(fold(&period.name));
        } else {
            key.push(fold(value));
        }
    }
    key
}

/// How values become the name of a group.
struct Naming<'a> {
    /// The places of the fields, other than the period, that are shown.
    series_fields: Vec<usize>,
    period_field: Option<usize>,
    /// Folders' own names for periods are kept, unless some text has one of the scheme's.
    renaming_scheme: Option<&'a Scheme>,
}

impl<'a> Naming<'a> {
    fn new(fields: &[String], keys: &[&Key], values_of: &[&[String]], scheme: &'a Scheme) -> Self {
        let period_field = fields.iter().position(|field| field == "period");
        let mut series_fields: Vec<usize> = (0..fields.len()).collect();
        series_fields.retain(|&at| fields[at] != "period");
        // A value that all groups share is left out, unless there would be no name.
        if keys.len() > 1 || period_field.is_some() {
            series_fields.retain(|&at| keys.iter().any(|key| key[at] != keys[0][at]));
        }

        let is_in_scheme = |name: &String| scheme.periods().iter().any(|own| own.name == *name);
        let mut periods = values_of.iter().filter_map(|own| own.get(period_field?));
        Self {
            series_fields,
            period_field,
            renaming_scheme: periods.any(is_in_scheme).then_some(scheme),
        }
    }

    fn label(&self, values: &[String]) -> Label {
        let mut series: Vec<&str> = self.series_fields.iter().map(|&at| &*values[at]).collect();
        series.retain(|value| !value.is_empty());
        let period = self.period_field.map(|at| self.period_name(&values[at]));
        Label::new(series.join("_"), period)
    }

    fn period_name(&self, written: &str) -> String {
        if let Some(scheme) = self.renaming_scheme
            && let Some(period) = scheme.named(written)
        {
            return period.name.clone();
        }
        written.to_owned()
    }
}
