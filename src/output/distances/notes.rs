//! What a reader of the distances should know.

use crate::distance::{Distances, Matrix};
use crate::model::corpus::MIN_TEXTS;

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
        let notes = [
            missing_intervals(matrix),
            other_script(matrix),
            means_over_splits(matrix),
            unequal_sizes(matrix),
        ];
        notes.into_iter().flatten().collect()
    }
}

fn missing_intervals(matrix: &Matrix) -> Option<String> {
    let names: Vec<&str> = (matrix.groups())
        .filter(|&group| matrix.pld(group, group).low.is_none())
        .map(|group| matrix.name(group))
        .collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "no intervals for {}: an interval needs {MIN_TEXTS} test texts or more",
        names.join(", ")
    ))
}

fn other_script(matrix: &Matrix) -> Option<String> {
    for train in matrix.groups() {
        for test in matrix.groups() {
            let score = matrix.score(train, test);
            if score.unseen as f64 > MAX_UNSEEN_SHARE * score.symbols as f64 {
                return Some(format!(
                    "much of {} is in letters that {} never has; \
                     distances between scripts mean little until rules transliterate them",
                    matrix.name(test),
                    matrix.name(train)
                ));
            }
        }
    }
    None
}

fn means_over_splits(matrix: &Matrix) -> Option<String> {
    let repeats = matrix.repeats();
    if repeats == 1 {
        return None;
    }
    Some(format!(
        "distances are means over {repeats} splits; \
         sizes and counts of texts are those of the first"
    ))
}

fn unequal_sizes(matrix: &Matrix) -> Option<String> {
    let size = |&group: &usize| matrix.trained_on(group);
    let smallest = matrix.groups().min_by_key(size)?;
    let largest = matrix.groups().max_by_key(size)?;
    let ratio = size(&largest) as f64 / size(&smallest) as f64;
    if ratio <= MAX_SIZE_RATIO {
        return None;
    }
    Some(format!(
        "{} has {ratio:.1} times the training text of {}; \
         perplexity falls with size, so their distances do not compare",
        matrix.name(largest),
        matrix.name(smallest)
    ))
}
