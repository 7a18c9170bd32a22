//! Sorts each group's texts into a few classes by a field, so that parts can be given like shares
//! of each.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::candidate::Candidate;
use super::{Design, Pool};
use crate::catalogue::Entry;
use crate::model::corpus::Part;
use crate::model::metadata::{Scheme, Years, is_date};
use crate::model::text::fold;

/// A field's commonest values are a class each, and all the others one more. Set by judgement: a
/// test set has too few texts to follow more.
pub(super) const MAX_CLASSES: usize = 12;

/// Dates fall into so many runs, of equal numbers of texts.
const DATE_CLASSES: usize = 4;

/// A part is said to be unlike its group if this share of its words would have to change class.
const NOTED_MISMATCH: f64 = 0.05;

/// Gives each candidate its class by this field.
pub(super) fn add_classes(
    candidates: &mut [Candidate],
    entries: &[Entry],
    field: &str,
    scheme: &Scheme,
) {
    let mut groups: BTreeMap<usize, Vec<&mut Candidate>> = BTreeMap::new();
    for candidate in candidates {
        groups.entry(candidate.group).or_default().push(candidate);
    }
    for texts in groups.into_values() {
        let value = |text: &&mut Candidate| entries[text.text].field(field, scheme);
        let values: Vec<Option<String>> = texts.iter().map(value).collect();
        let classes = if is_date(field) {
            by_date(&values)
        } else {
            by_value(&values, texts.iter().map(|text| text.words))
        };
        for (text, class) in texts.into_iter().zip(classes) {
            text.classes.push(class);
        }
    }
}

/// Undated texts are a class of their own.
fn by_date(values: &[Option<String>]) -> Vec<usize> {
    let date = |value: &Option<String>| Years::parse(value.as_deref()?);
    let mut dates: Vec<Years> = values.iter().filter_map(date).collect();
    dates.sort();
    let class = |own| dates.partition_point(|&other| other < own) * DATE_CLASSES / dates.len();
    let dates = values.iter().map(date);
    dates.map(|own| own.map_or(DATE_CLASSES, class)).collect()
}

/// No value counts as one more value.
fn by_value(values: &[Option<String>], words: impl Iterator<Item = u64>) -> Vec<usize> {
    let values = values.iter().map(|value| value.as_deref().map(fold));
    let values: Vec<Option<String>> = values.collect();
    let mut words_of: BTreeMap<&Option<String>, u64> = BTreeMap::new();
    for (value, words) in values.iter().zip(words) {
        *words_of.entry(value).or_default() += words;
    }
    let mut commonest = Vec::from_iter(words_of);
    commonest.sort_by_key(|&(_, words)| Reverse(words));
    commonest.truncate(MAX_CLASSES - 1);
    let class = |value| commonest.iter().position(|&(common, _)| common == value);
    let classes = values.iter().map(class);
    classes.map(|own| own.unwrap_or(MAX_CLASSES - 1)).collect()
}

/// The share of a part's words that would have to change class for it to have these `shares`.
#[inline]
pub(super) fn mismatch(shares: &[f64], words_by_class: &[i64]) -> f64 {
    let all = words_by_class.iter().sum::<i64>().max(1) as f64;
    let lacking = |(share, &words): (&f64, &i64)| (share - words as f64 / all).max(0.0);
    shares.iter().zip(words_by_class).map(lacking).sum()
}

/// A note for each field in which some of these `parts` are unlike their groups.
pub(super) fn missed_balance(design: &Design, pool: &Pool, parts: &[Option<Part>]) -> Vec<String> {
    let mut notes = Vec::new();
    for (at, field) in design.balanced_fields().iter().enumerate() {
        let mut in_group = vec![[0; MAX_CLASSES]; pool.labels.len()];
        let mut in_part: BTreeMap<(usize, Part), [i64; MAX_CLASSES]> = BTreeMap::new();
        for (text, part) in pool.candidates.iter().zip(parts) {
            let class = text.classes[at];
            in_group[text.group][class] += text.words;
            if let Some(part) = *part {
                in_part.entry((text.group, part)).or_default()[class] += text.words as i64;
            }
        }
        let mut places = Vec::new();
        for ((group, part), words) in in_part {
            let all: u64 = in_group[group].iter().sum();
            let missed = mismatch(&in_group[group].map(|own| own as f64 / all as f64), &words);
            if missed >= NOTED_MISMATCH {
                let name = &pool.labels[group].name;
                places.push(format!(
                    "{name} {} ({:.0} points off)",
                    part.name(),
                    100.0 * missed
                ));
            }
        }
        if !places.is_empty() {
            let places = places.join(", ");
            notes.push(format!("the balance of {field} is missed in {places}"));
        }
    }
    notes
}
