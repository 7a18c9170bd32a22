//! Tables of distances.

use super::{Cell, Table};
use crate::distance::{Estimate, FEWEST_TEXTS, Matrix, Overlap};
use crate::study::Results;

/// The PLD of every pair, as the papers print it.
pub fn matrix(matrix: &Matrix) -> Table {
    let mut table = Table::new(["PLD"].into_iter().chain(matrix.labels.iter().map(|label| label.name.as_str())));
    for (a, label) in matrix.labels.iter().enumerate() {
        table.push(
            [label.name.as_str().into()]
                .into_iter()
                .chain((0..matrix.labels.len()).map(|b| Cell::Number(matrix.pld(a, b).value, 2))),
        );
    }
    table
}

fn with_interval(estimate: Estimate) -> [Cell; 3] {
    let (low, high) = estimate.interval.unzip();
    [Some(estimate.value), low, high].map(|value| value.map_or(Cell::Empty, |value| Cell::Number(value, 2)))
}

/// A row for each ordered pair of a training and a test group.
pub fn directions(matrix: &Matrix, overlap: &Overlap) -> Table {
    let mut table = Table::new([
        "train",
        "test",
        "perplexity",
        "pld",
        "pld_low",
        "pld_high",
        "excess",
        "excess_low",
        "excess_high",
        "test_texts",
        "train_symbols",
        "test_symbols",
        "unseen_rate",
        "overlap",
    ]);
    let groups = || matrix.labels.iter().map(|label| Cell::from(label.name.as_str())).enumerate();
    for ((a, train), (b, test)) in groups().flat_map(|train| groups().map(move |test| (train.clone(), test))) {
        let score = matrix.score(a, b);
        let excess = if a == b { [Cell::Empty, Cell::Empty, Cell::Empty] } else { with_interval(matrix.excess(a, b)) };
        let sizes = [matrix.by_text(a, b).len() as u64, matrix.trained_on(a), score.symbols].map(Cell::from);
        let rates =
            [score.unseen as f64 / score.symbols as f64, overlap.shares[a][b]].map(|rate| Cell::Number(rate, 4));
        let row = [train, test, Cell::Number(score.perplexity(), 3)].into_iter();
        table.push(row.chain(with_interval(matrix.pld(a, b))).chain(excess).chain(sizes).chain(rates));
    }
    table
}

/// The directions in each of a study's spellings.
pub fn by_spelling(results: &Results) -> Table {
    Table::stacked(
        "spelling",
        results
            .spellings
            .iter()
            .map(|spelling| (spelling.name.as_str(), directions(&spelling.matrix, &results.overlap))),
    )
}

/// What a reader of the matrix should know.
pub fn notes(matrix: &Matrix) -> Vec<String> {
    let groups = 0..matrix.labels.len();
    let name = |group: usize| matrix.labels[group].name.as_str();
    let mut notes = Vec::new();
    let few: Vec<&str> =
        groups.clone().filter(|&group| matrix.pld(group, group).interval.is_none()).map(name).collect();
    if !few.is_empty() {
        notes.push(format!("no intervals for {}: an interval needs {FEWEST_TEXTS} test texts or more", few.join(", ")));
    }
    let size = |group: &usize| matrix.trained_on(*group);
    if let Some((least, most)) = groups
        .clone()
        .min_by_key(size)
        .zip(groups.max_by_key(size))
        .filter(|(least, most)| size(most) * 2 > size(least) * 3)
    {
        let times = size(&most) as f64 / size(&least) as f64;
        notes.push(format!("{} has {times:.1} times the training text of {}; perplexity falls with size, so their distances do not compare", name(most), name(least)));
    }
    notes
}
