//! Distances, explanations and datings as tables and sentences.

mod explanations;
mod notes;
mod texts;

pub(super) use explanations::{both_directions, contributions, other_contributions, summary};

use super::{Cell, Table};
use crate::Result;
use crate::distance::{Distances, Estimate, Matrix};
use crate::error::refuse;
use crate::model::label::{Pair, same_period_pairs};

const PLD_AND_EXCESS: [&str; 6] = [
    "pld",
    "pld_low",
    "pld_high",
    "excess",
    "excess_low",
    "excess_high",
];

impl Distances {
    /// The names that [`Self::table`] knows.
    pub const TABLES: [&str; 8] = [
        "scores",
        "matrix",
        "pairs",
        "groups",
        "distance",
        "spellings",
        "cross-lingual",
        "explanation",
    ];

    /// A table by its name.
    ///
    /// | Name | A row for each |
    /// |---|---|
    /// | `matrix` | group, with its PLD from every group, as the papers print it |
    /// | `pairs` | two groups, with their PLD, its excess and the intervals |
    /// | `groups` | group, with its sizes and self-distance |
    /// | `distance` | training group and test group |
    /// | `spellings` | row of `distance` in each spelling |
    /// | `scores` | test text under each model, in each spelling and split |
    /// | `cross-lingual` | period that two languages share, in each spelling, if there is any |
    /// | `explanation` | word, n-gram and text that carries a distance, if any was explained |
    pub fn table(&self, name: &str) -> Result<Table> {
        Ok(match name {
            "matrix" => matrix(self.matrix()),
            "pairs" => pairs(self.matrix()),
            "groups" => groups(self.matrix()),
            "distance" => directions(self.matrix()),
            "scores" => scores(self),
            "spellings" => by_spelling(self),
            "cross-lingual" if same_period_pairs(&self.matrix().labels).is_empty() => refuse!(
                NotFound,
                "no two languages share a period; \
                 split by language and period, or name the folders as in pt_XIX-1"
            ),
            "cross-lingual" => cross_lingual(self),
            "explanation" if self.explained.is_empty() => refuse!(
                NotFound,
                "no pair of groups was explained in this spelling; explain one first"
            ),
            "explanation" => both_directions(&self.explained),
            _ => refuse!(
                NotFound,
                "there is no table `{name}`; the tables are: {}",
                Self::TABLES.join(", ")
            ),
        })
    }
}

/// The PLD of every pair, as the papers print it.
pub(super) fn matrix(matrix: &Matrix) -> Table {
    let mut columns = vec!["PLD"];
    columns.extend(matrix.groups().map(|group| matrix.name(group)));
    let mut table = Table::new(columns);
    for a in matrix.groups() {
        let mut row = vec![matrix.name(a).into()];
        for b in matrix.groups() {
            row.push(Cell::Number(matrix.pld(a, b).value, 2));
        }
        table.push(row);
    }
    table
}

fn with_interval(estimate: Estimate) -> [Cell; 3] {
    super::comparison::with_interval(Some(estimate), 2)
}

/// A row for each ordered pair of a training and a test group.
pub(super) fn directions(matrix: &Matrix) -> Table {
    let mut columns = vec!["train", "test", "perplexity"];
    columns.extend(PLD_AND_EXCESS);
    columns.extend(["test_texts", "train_symbols", "test_symbols"]);
    columns.extend(["unseen_rate", "overlap"]);
    let mut table = Table::new(columns);
    for train in matrix.groups() {
        for test in matrix.groups() {
            let mut row = vec![
                matrix.name(train).into(),
                matrix.name(test).into(),
                Cell::Number(matrix.perplexity(train, test).value, 3),
            ];
            row.extend(with_interval(matrix.pld(train, test)));
            if train == test {
                row.extend([Cell::Empty, Cell::Empty, Cell::Empty]);
            } else {
                row.extend(with_interval(matrix.excess(train, test)));
            }
            let score = matrix.score(train, test);
            row.extend([
                matrix.test_texts(test).into(),
                matrix.trained_on(train).into(),
                score.symbols.into(),
                Cell::Number(score.unseen as f64 / score.symbols as f64, 4),
                Cell::Number(matrix.overlap.shares[train][test], 4),
            ]);
            table.push(row);
        }
    }
    table
}

fn by_spelling(distances: &Distances) -> Table {
    let named = |matrix: &Matrix| (matrix.spelling.name(), directions(matrix));
    Table::stacked("spelling", distances.matrices.iter().map(named))
}

/// A row for each test text under each model, in each spelling and split.
pub(super) fn scores(distances: &Distances) -> Table {
    let mut table = Table::new([
        "file",
        "author",
        "test",
        "train",
        "spelling",
        "split",
        "symbols",
        "bits",
        "perplexity",
    ]);
    for matrix in &distances.matrices {
        for (number, split) in (1usize..).zip(&matrix.splits) {
            for (train, test) in matrix
                .groups()
                .flat_map(|test| matrix.groups().map(move |train| (train, test)))
            {
                for (text, score) in split.authors[test]
                    .test_texts
                    .iter()
                    .zip(&split.models[train].tests[test])
                {
                    let perplexity = (score.symbols > 0).then(|| score.perplexity());
                    table.push([
                        text.name.as_str().into(),
                        text.author.as_deref().into(),
                        matrix.name(test).into(),
                        matrix.name(train).into(),
                        matrix.spelling.name().into(),
                        number.into(),
                        score.symbols.into(),
                        perplexity
                            .map(|perplexity| Cell::Number(perplexity.log2(), 4))
                            .into(),
                        perplexity
                            .map(|perplexity| Cell::Number(perplexity, 3))
                            .into(),
                    ]);
                }
            }
        }
    }
    table
}

/// A row for each two groups.
pub(super) fn pairs(matrix: &Matrix) -> Table {
    let mut columns = vec!["group", "other"];
    columns.extend(PLD_AND_EXCESS);
    columns.push("test_texts");
    let mut table = Table::new(columns);
    for a in matrix.groups() {
        for b in matrix.groups().skip(a + 1) {
            let excess = matrix.excess(a, b);
            let mut row = vec![matrix.name(a).into(), matrix.name(b).into()];
            row.extend(with_interval(matrix.pld(a, b)));
            row.extend(with_interval(excess));

            row.push(format!("{} and {}", matrix.test_texts(a), matrix.test_texts(b)).into());
            table.push(row);
        }
    }
    table
}

/// A row for each group: its sizes, its self-distance, and the most of its test symbols that any
/// model had not seen.
pub(super) fn groups(matrix: &Matrix) -> Table {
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
    for group in matrix.groups() {
        let symbols = matrix.score(group, group).symbols;
        let unseen_by = |train| matrix.score(train, group).unseen;
        let most_unseen = matrix.groups().map(unseen_by).fold(0, u64::max);
        let mut row = vec![
            matrix.name(group).into(),
            matrix.trained_on(group).into(),
            symbols.into(),
            matrix.test_texts(group).into(),
        ];
        row.extend(with_interval(matrix.pld(group, group)));
        row.push(Cell::Number(100.0 * most_unseen as f64 / symbols as f64, 3));
        table.push(row);
    }
    table
}

/// The distance between series in each period that they share, one spelling beside the other.
pub(super) fn cross_lingual(distances: &Distances) -> Table {
    let mut columns = Vec::from(["language", "other", "period"].map(String::from));
    for spelling in distances.spellings() {
        columns.extend(["", "_low", "_high"].map(|end| format!("{spelling}{end}")));
    }
    let mut table = Table::new(columns);
    let labels = &distances.matrix().labels;
    for Pair { a, b } in same_period_pairs(labels) {
        let mut row = vec![
            labels[a].series.as_str().into(),
            labels[b].series.as_str().into(),
            labels[a].period.as_deref().into(),
        ];
        for matrix in &distances.matrices {
            row.extend(with_interval(matrix.pld(a, b)));
        }
        table.push(row);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;
    use crate::distance::Measure;
    use crate::model::corpus::{Corpus, Part, Text};

    #[test]
    fn tables_are_found_by_name() -> Result<()> {
        let mut corpus = Corpus::default();
        for (group, body) in [("xx_XX-1", "abab abba"), ("yy_XX-1", "acac acca")] {
            corpus.add(group, Part::Train, Text::new("train", body));
            corpus.add(group, Part::Test, Text::new("test", &body[..4]));
        }
        let measure = Measure::default();
        let plain = measure.distances(&corpus, &())?;
        let explained = measure.explain(corpus, "xx_XX-1", "yy_XX-1", 3, &())?;
        for name in Distances::TABLES {
            assert!(!explained.table(name)?.is_empty(), "{name}");
        }
        assert_eq!(
            plain.table("matrix")?.cell(0, "yy_XX-1")?.number(),
            Some(plain.pld("xx_XX-1", "yy_XX-1")?.value)
        );
        let words = explained.contributions("xx_XX-1", "yy_XX-1", "word")?;
        assert_eq!(words.cell(0, "word")?.text(), Some("acac"));
        for missing in [
            plain.table("comparison"),
            plain.table("explanation"),
            plain.contributions("xx_XX-1", "yy_XX-1", "word"),
            explained.contributions("xx_XX-1", "yy_XX-1", "letter"),
        ] {
            assert!(matches!(missing, Err(Error::NotFound(_))));
        }
        Ok(())
    }
}
