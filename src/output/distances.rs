//! Tables of distances.

use super::{Cell, Table};
use crate::distance::Measured;
use crate::distance::{Contribution, Estimate, Explanation, Matrix};
use crate::model::corpus::MIN_TEXTS;
use crate::split::Overlap;

const PLD_AND_EXCESS: [&str; 6] = [
    "pld",
    "pld_low",
    "pld_high",
    "excess",
    "excess_low",
    "excess_high",
];

/// The PLD of every pair, as the papers print it.
pub fn matrix(matrix: &Matrix) -> Table {
    let mut table = Table::new(
        ["PLD"]
            .into_iter()
            .chain(matrix.labels.iter().map(|label| label.name.as_str())),
    );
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
    [Some(estimate.value), low, high]
        .map(|value| value.map_or(Cell::Empty, |value| Cell::Number(value, 2)))
}

/// A row for each ordered pair of a training and a test group.
pub fn directions(matrix: &Matrix, overlap: &Overlap) -> Table {
    let mut table = Table::new(
        ["train", "test", "perplexity"]
            .into_iter()
            .chain(PLD_AND_EXCESS)
            .chain([
                "test_texts",
                "train_symbols",
                "test_symbols",
                "unseen_rate",
                "overlap",
            ]),
    );
    let groups = || {
        matrix
            .labels
            .iter()
            .map(|label| Cell::from(label.name.as_str()))
            .enumerate()
    };
    for ((a, train), (b, test)) in
        groups().flat_map(|train| groups().map(move |test| (train.clone(), test)))
    {
        let score = matrix.score(a, b);
        let excess = if a == b {
            [Cell::Empty, Cell::Empty, Cell::Empty]
        } else {
            with_interval(matrix.excess(a, b))
        };
        let sizes = [
            matrix.by_text(a, b).len() as u64,
            matrix.trained_on(a),
            score.symbols,
        ]
        .map(Cell::from);
        let rates = [
            score.unseen as f64 / score.symbols as f64,
            overlap.shares[a][b],
        ]
        .map(|rate| Cell::Number(rate, 4));
        let row = [train, test, Cell::Number(matrix.perplexity(a, b).value, 3)].into_iter();
        table.push(
            row.chain(with_interval(matrix.pld(a, b)))
                .chain(excess)
                .chain(sizes)
                .chain(rates),
        );
    }
    table
}

/// The directions in each of a study's spellings.
pub fn by_spelling(results: &Measured) -> Table {
    Table::stacked(
        "spelling",
        results.spellings.iter().map(|spelling| {
            (
                spelling.name.as_str(),
                directions(&spelling.matrix, &results.overlap),
            )
        }),
    )
}

fn verdict(excess: Estimate) -> Cell {
    excess
        .differs_from_zero()
        .map(|differs| if differs { "yes" } else { "no" })
        .into()
}

/// A row for each two groups, with whether their distance can be told from their self-distances.
pub fn pairs(matrix: &Matrix) -> Table {
    let mut table = Table::new(
        ["group", "other"]
            .into_iter()
            .chain(PLD_AND_EXCESS)
            .chain(["differs_from_zero", "test_texts"]),
    );
    for (a, b) in
        (0..matrix.labels.len()).flat_map(|a| (a + 1..matrix.labels.len()).map(move |b| (a, b)))
    {
        let names = [a, b].map(|group| Cell::from(matrix.labels[group].name.as_str()));
        let texts = format!(
            "{} and {}",
            matrix.by_text(a, a).len(),
            matrix.by_text(b, b).len()
        );
        let excess = matrix.excess(a, b);
        table.push(
            names
                .into_iter()
                .chain(with_interval(matrix.pld(a, b)))
                .chain(with_interval(excess))
                .chain([verdict(excess), texts.into()]),
        );
    }
    table
}

/// A row for each group: its sizes, its self-distance, and the most of its test symbols that any model had not seen.
pub fn groups(matrix: &Matrix) -> Table {
    let mut table = Table::new([
        "group",
        "train_symbols",
        "test_symbols",
        "test_texts",
        "self_distance",
        "low",
        "high",
        "most_unseen_percent",
    ]);
    for (at, label) in matrix.labels.iter().enumerate() {
        let symbols = matrix.score(at, at).symbols;
        let unseen = (0..matrix.labels.len())
            .map(|train| matrix.score(train, at).unseen)
            .max()
            .unwrap_or(0);
        let sizes = [
            label.name.as_str().into(),
            matrix.trained_on(at).into(),
            symbols.into(),
            matrix.by_text(at, at).len().into(),
        ];
        table.push(
            sizes
                .into_iter()
                .chain(with_interval(matrix.pld(at, at)))
                .chain([Cell::Number(100.0 * unseen as f64 / symbols as f64, 3)]),
        );
    }
    table
}

/// The distance between series in each period that they share, one spelling beside the other.
pub fn cross_lingual(measured: &Measured) -> Table {
    let columns = measured
        .spellings
        .iter()
        .flat_map(|spelling| ["", "_low", "_high"].map(|end| format!("{}{end}", spelling.name)));
    let mut table = Table::new(
        ["language", "other", "period"]
            .map(String::from)
            .into_iter()
            .chain(columns),
    );
    let matrix = &measured.spellings[0].matrix;
    for [a, b] in matrix.same_period_pairs() {
        let names = [
            matrix.labels[a].series.as_str().into(),
            matrix.labels[b].series.as_str().into(),
            matrix.labels[a].period.clone().into(),
        ];
        table.push(
            names.into_iter().chain(
                measured
                    .spellings
                    .iter()
                    .flat_map(|spelling| with_interval(spelling.matrix.pld(a, b))),
            ),
        );
    }
    table
}

/// A pair's distance, and what transcription does to it, in a sentence or two.
pub fn summary(measured: &Measured, a: usize, b: usize) -> String {
    let figures = |matrix: &Matrix| {
        let interval = matrix
            .pld(a, b)
            .interval
            .map(|(low, high)| format!(" ({low:.2} to {high:.2})"))
            .unwrap_or_default();
        format!(
            "{:.2}{interval}, which is {:.2} {} the self-distances",
            matrix.pld(a, b).value,
            matrix.excess(a, b).value.abs(),
            if matrix.excess(a, b).value < 0.0 {
                "below"
            } else {
                "above"
            }
        )
    };
    let removed = measured.removed_by_transcription(a, b).map(|share| {
        format!(
            " Transcription {} {:.0}% of the excess.",
            if share < 0.0 { "adds" } else { "removes" },
            100.0 * share.abs()
        )
    });
    let spellings: Vec<String> = measured
        .spellings
        .iter()
        .map(|spelling| {
            format!(
                "In {} spelling the PLD is {}.",
                spelling.name,
                figures(&spelling.matrix)
            )
        })
        .collect();
    spellings.join(" ") + &removed.unwrap_or_default()
}

/// Words, n-grams or texts that carry a distance, under this heading.
pub fn contributions(contributions: &[Contribution], heading: &str) -> Table {
    let mut table = Table::new([heading, "percent", "count", "the_other_has", "example"]);
    for contribution in contributions {
        let Contribution {
            form,
            share,
            count,
            counterpart,
            example,
        } = contribution.clone();
        table.push([
            form.into(),
            Cell::Number(100.0 * share, 1),
            count.into(),
            counterpart.into(),
            example.into(),
        ]);
    }
    table
}

/// The n-grams and texts of an explanation, in brief.
pub(super) fn other_contributions(explanation: &Explanation) -> String {
    let listed = |contributions: &[Contribution], most| {
        contributions
            .iter()
            .take(most)
            .map(|contribution| {
                format!("{} ({:.1}%)", contribution.form, 100.0 * contribution.share)
            })
            .collect::<Vec<_>>()
            .join(", ")
    };
    if explanation.texts.is_empty() {
        return "No test text is harder for the other model than for its own.".to_owned();
    }
    format!(
        "N-grams: {}. Test texts: {}.",
        listed(&explanation.ngrams, 8),
        listed(&explanation.texts, 3)
    )
}

/// Every contribution of both directions, a row each.
pub fn explanation(directions: &[Explanation; 2]) -> Table {
    let kinds = |one: &Explanation| {
        let kinds = [
            ("word", &one.words),
            ("ngram", &one.ngrams),
            ("text", &one.texts),
        ]
        .map(|(kind, found)| (kind, contributions(found, "form")));
        Table::stacked(
            "train",
            [(one.train.as_str(), Table::stacked("kind", kinds))],
        )
    };
    Table::stacked(
        "test",
        directions.iter().map(|one| (one.test.as_str(), kinds(one))),
    )
}

/// What a reader of the matrix should know.
pub fn notes(matrix: &Matrix) -> Vec<String> {
    let groups = 0..matrix.labels.len();
    let name = |group: usize| matrix.labels[group].name.as_str();
    let mut notes = Vec::new();
    let few: Vec<&str> = groups
        .clone()
        .filter(|&group| matrix.pld(group, group).interval.is_none())
        .map(name)
        .collect();
    if !few.is_empty() {
        notes.push(format!(
            "no intervals for {}: an interval needs {MIN_TEXTS} test texts or more",
            few.join(", ")
        ));
    }
    let unseen = |&(train, test): &(usize, usize)| {
        matrix.score(train, test).unseen * 4 > matrix.score(train, test).symbols
    };
    if let Some((train, test)) = groups
        .clone()
        .flat_map(|train| groups.clone().map(move |test| (train, test)))
        .find(unseen)
    {
        notes.push(format!(
            "much of {} is in letters that {} never has; distances between scripts mean little until rules transliterate them",
            name(test),
            name(train)
        ));
    }
    if matrix.repeats() > 1 {
        notes.push(format!(
            "distances are means over {} splits; sizes and counts of texts are those of the first",
            matrix.repeats()
        ));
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
