//! Distances, explanations and datings as tables and sentences.

mod explanations;
mod notes;
mod texts;

pub(super) use explanations::{both_directions, contributions, other_contributions, summary};

use super::{Cell, Table};
use crate::Result;
use crate::distance::{Distances, Estimate, Matrix, Pair};
use crate::error::refuse;
use crate::split::Overlap;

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
    pub const TABLES: [&str; 7] = [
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
    /// | `cross-lingual` | period that two languages share, in each spelling, if there is any |
    /// | `explanation` | word, n-gram and text that carries a distance, if any was explained |
    pub fn table(&self, name: &str) -> Result<Table> {
        Ok(match name {
            "matrix" => matrix(self.matrix()),
            "pairs" => pairs(self.matrix()),
            "groups" => groups(self.matrix()),
            "distance" => directions(self.matrix(), &self.overlap),
            "spellings" => by_spelling(self),
            "cross-lingual" if self.matrix().same_period_pairs().is_empty() => refuse!(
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
    let cell = |value: Option<f64>| value.map(|value| Cell::Number(value, 2)).into();
    [Some(estimate.value), estimate.low, estimate.high].map(cell)
}

/// A row for each ordered pair of a training and a test group.
pub(super) fn directions(matrix: &Matrix, overlap: &Overlap) -> Table {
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
                Cell::Number(overlap.shares[train][test], 4),
            ]);
            table.push(row);
        }
    }
    table
}

fn by_spelling(distances: &Distances) -> Table {
    let named = |matrix: &Matrix| {
        (
            matrix.spelling.name(),
            directions(matrix, &distances.overlap),
        )
    };
    Table::stacked("spelling", distances.matrices.iter().map(named))
}

/// A row for each two groups, with whether their distance can be told from their self-distances.
pub(super) fn pairs(matrix: &Matrix) -> Table {
    let mut columns = vec!["group", "other"];
    columns.extend(PLD_AND_EXCESS);
    columns.extend(["differs_from_zero", "test_texts"]);
    let mut table = Table::new(columns);
    for a in matrix.groups() {
        for b in matrix.groups().skip(a + 1) {
            let excess = matrix.excess(a, b);
            let mut row = vec![matrix.name(a).into(), matrix.name(b).into()];
            row.extend(with_interval(matrix.pld(a, b)));
            row.extend(with_interval(excess));
            row.push(match excess.differs_from_zero() {
                Some(true) => "yes".into(),
                Some(false) => "no".into(),
                None => Cell::Empty,
            });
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
    for Pair { a, b } in distances.matrix().same_period_pairs() {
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
