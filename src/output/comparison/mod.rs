//! A comparison and its author table as tables.

mod facts;

use super::{Cell, Table, templates};
use crate::Result;
use crate::compare::{AuthorTable, Comparison};
use crate::distance::Estimate;
use crate::error::refuse;

impl Comparison {
    /// The names that [`Self::table`] knows.
    pub const TABLES: [&str; 3] = ["comparison", "units", "left-out"];

    /// A table by its name.
    ///
    /// | Name | A row for each |
    /// |---|---|
    /// | `comparison` | two groups, with their excess, test and verdict |
    /// | `units` | author or other unit that gave a sample, with its place on the map |
    /// | `left-out` | text that screening left out |
    pub fn table(&self, name: &str) -> Result<Table> {
        Ok(match name {
            "comparison" => self.pairs(),
            "units" => self.units(),
            "left-out" => super::split::left_out(&self.frame.survey.left_out),
            _ => refuse!(
                NotFound,
                "there is no table `{name}`; the tables are: {}",
                Self::TABLES.join(", ")
            ),
        })
    }

    /// What was found, in a few sentences.
    pub fn findings(&self) -> Vec<String> {
        templates::paragraphs("findings.txt", &self.facts())
    }

    /// What weakens the findings, and how to mend it.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.limits();
        notes.extend(templates::paragraphs("doubts.txt", &self.frame.survey));
        notes
    }

    /// The notes that are about the comparison itself, not about its texts.
    pub(super) fn limits(&self) -> Vec<String> {
        templates::paragraphs("comparison-limits.txt", &self.facts())
    }

    pub(super) fn pairs(&self) -> Table {
        let mut columns = vec![
            "group",
            "other",
            "units",
            "other_units",
            "excess_bits",
            "low",
            "high",
            "p",
            "p_adjusted",
            "verdict",
        ];
        if self.has_rules {
            columns.extend(["spelling_share", "spelling_low", "spelling_high"]);
        }
        let mut table = Table::new(columns);
        for difference in &self.differences {
            let name = |group: usize| Cell::from(self.frame.labels[group].name.as_str());
            let mut row = vec![name(difference.pair.a), name(difference.pair.b)];
            row.extend(difference.units.map(Cell::from));
            row.extend(with_interval(difference.excess, 3));
            row.extend([difference.p, difference.p_adjusted].map(|p| p.map(probability).into()));
            row.push(difference.verdict.map(|verdict| verdict.to_string()).into());
            if self.has_rules {
                row.extend(with_interval(difference.spelling_share, 0));
            }
            table.push(row);
        }
        table
    }

    pub(super) fn units(&self) -> Table {
        let mut table = Table::new([
            "number", "unit", "group", "stratum", "pooled", "texts", "words", "map_x", "map_y",
        ]);
        for (number, (unit, place)) in (1usize..).zip(self.frame.units.iter().zip(&self.places)) {
            let stratum: Vec<&str> = unit.stratum.iter().flatten().map(String::as_str).collect();
            table.push([
                number.into(),
                unit.name.as_str().into(),
                self.frame.labels[unit.group].name.as_str().into(),
                stratum.join(", ").into(),
                unit.members.into(),
                unit.texts.into(),
                unit.words.into(),
                Cell::Number(place[0], 3),
                Cell::Number(place[1], 3),
            ]);
        }
        table
    }
}

impl AuthorTable {
    /// A row for each sample under each other one's model. Units are numbered as in the table
    /// `units` of its comparison.
    pub fn table(&self) -> Table {
        let mut table = Table::new([
            "train",
            "test",
            "train_unit",
            "test_unit",
            "bits",
            "perplexity",
        ]);
        let units = &self.frame.units;
        for train in 0..units.len() {
            for test in (0..units.len()).filter(|&test| test != train) {
                let bits = self.bits(train, test);
                table.push([
                    (train + 1).into(),
                    (test + 1).into(),
                    units[train].name.as_str().into(),
                    units[test].name.as_str().into(),
                    Cell::Number(bits, 4),
                    Cell::Number(bits.exp2(), 4),
                ]);
            }
        }
        table
    }
}

pub(super) fn with_interval(estimate: Option<Estimate>, decimals: usize) -> [Cell; 3] {
    let values = estimate.map_or([None; 3], |estimate| {
        [Some(estimate.value), estimate.low, estimate.high]
    });
    values.map(|value| value.map(|value| Cell::Number(value, decimals)).into())
}

/// With four decimals, or as many as keep it from reading as zero.
fn probability(p: f64) -> Cell {
    Cell::Number(p, ((-p.log10()).round() as usize).max(4))
}
