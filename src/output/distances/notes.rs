//! What a reader of the distances should know.

use serde_json::{Value, json};

use crate::distance::{Distances, Matrix};
use crate::model::metadata::author::{ANONYMOUS, MIN_AUTHORS};
use crate::output::templates;

/// A test set with a greater share of symbols that a model never saw is taken to be in another
/// script. Set by judgement: accents and rare letters stay far below it.
const MAX_UNSEEN_SHARE: f64 = 0.25;

/// Training sets that differ in size by more than this factor are pointed out. Set by judgement:
/// equal numbers of words never give quite equal numbers of symbols.
const MAX_SIZE_RATIO: f64 = 1.5;

impl Distances {
    /// What a reader of these figures should know, such as that groups differ much in size.
    pub fn notes(&self) -> Vec<String> {
        let matrix = self.matrix();
        let groups_where = |test: &dyn Fn(usize) -> bool| {
            let groups = matrix.groups().filter(|&group| test(group));
            Vec::from_iter(groups.map(|group| matrix.name(group)))
        };
        let has_few_authors = |group: usize| {
            matrix
                .splits
                .iter()
                .all(|split| split.authors[group].count() < MIN_AUTHORS)
        };
        let has_author_in_training = |group: usize| {
            matrix.groups().any(|other| {
                matrix
                    .splits
                    .iter()
                    .any(|split| split.authors[group].also_train(other))
            })
        };
        let has_one_test_set = |group: usize| {
            let names = |split: usize| {
                matrix.splits[split].authors[group]
                    .test_texts
                    .iter()
                    .map(|text| &text.name)
            };
            (1..matrix.repeats()).all(|split| names(split).eq(names(0)))
        };
        let is_too_uneven =
            |group: usize| !has_few_authors(group) && matrix.pld(group, group).low.is_none();
        let dominant = matrix
            .groups()
            .filter_map(|group| dominant_author(matrix, group));
        let are_authors = matrix
            .groups()
            .all(|group| is_named_after_its_author(matrix, group));
        let facts = json!({
            "min_authors": MIN_AUTHORS,
            "groups_are_authors": are_authors,
            "few_authors": groups_where(&has_few_authors),
            "too_uneven": groups_where(&is_too_uneven),
            "unknown_authors": groups_where(&|group| matrix.has_unknown_authors(group)),
            "on_both_sides": groups_where(&has_author_in_training),
            "dominant": Vec::from_iter(dominant),
            "other_script": other_script(matrix),
            "unequal": unequal_sizes(matrix),
            "repeats": matrix.repeats(),
            "repeats_wanted": self.repeats_wanted,
            "one_test_set": groups_where(&has_one_test_set),
        });
        templates::paragraphs("distance-limits.txt", &facts)
    }
}

fn is_named_after_its_author(matrix: &Matrix, group: usize) -> bool {
    let mut texts = matrix.splits[0].authors[group].test_texts.iter();
    texts.any(|text| {
        text.author
            .as_ref()
            .is_some_and(|author| matrix.name(group).contains(author))
    })
}

/// Whoever wrote most of a group's test set, in the first split.
fn dominant_author(matrix: &Matrix, group: usize) -> Option<Value> {
    let split = &matrix.splits[0];
    let all = matrix.score(group, group).symbols;
    let by_author = split.by_author(group, group);
    let number = by_author.iter().position(|score| 2 * score.symbols > all)?;
    let text = split.authors[group]
        .test_texts
        .iter()
        .find(|text| text.author_number == number)?;
    Some(json!({
        "group": matrix.name(group),
        "author": text.author.as_ref().filter(|&name| name != ANONYMOUS)?,
        "percent": 100 * by_author[number].symbols / all,
        "trains": text.author_trains.contains(&group),
    }))
}

fn other_script(matrix: &Matrix) -> Option<Value> {
    for train in matrix.groups() {
        for test in matrix.groups() {
            let score = matrix.score(train, test);
            if score.unseen as f64 > MAX_UNSEEN_SHARE * score.symbols as f64 {
                return Some(json!({ "test": matrix.name(test), "train": matrix.name(train) }));
            }
        }
    }
    None
}

fn unequal_sizes(matrix: &Matrix) -> Option<Value> {
    let size = |&group: &usize| matrix.trained_on(group);
    let smallest = matrix.groups().min_by_key(size)?;
    let largest = matrix.groups().max_by_key(size)?;
    let ratio = size(&largest) as f64 / size(&smallest) as f64;
    let [largest, smallest] = [largest, smallest].map(|group| matrix.name(group));
    (ratio > MAX_SIZE_RATIO)
        .then(|| json!({ "largest": largest, "smallest": smallest, "ratio": ratio }))
}
