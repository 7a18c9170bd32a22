//! Tables about rule files, and about the vocabulary that they shrink.

use std::borrow::Borrow;
use std::path::Path;

use super::{Cell, Table};
use crate::model::corpus::{Corpus, Text};
use crate::rules::stats::{Counts, Stats};
use crate::rules::{Cause, Normaliser, RuleSet, Rules, Uncovered};
use crate::{Progress, Result};

impl Rules {
    /// The built-in rule files: `name`, `sections` and `title`.
    pub fn built_in() -> Result<Table> {
        let mut table = Table::new(["name", "sections", "title"]);
        for name in Self::built_in_names() {
            let set = RuleSet::load(name, Path::new(""))?;
            let sections = Vec::from_iter(set.languages()).join(" ");
            table.push([name, &sections, &set.title].map(Cell::from));
        }
        Ok(table)
    }

    /// How many examples the files hold. One in a section counts once for each of its languages.
    pub fn example_count(&self) -> usize {
        self.sets().iter().map(RuleSet::example_count).sum()
    }

    /// Tries each file's examples on that file alone, and returns those that fail:
    /// `place`, `language`, `input`, `expected` and `found`.
    pub fn failed_examples(&self, progress: &dyn Progress) -> Result<Table> {
        let mut table = Table::new(["place", "language", "input", "expected", "found"]);
        for set in self.sets() {
            if set.example_count() == 0 {
                progress.note(&format!(
                    "{} has no examples; add lines such as `example: input => output`",
                    set.name
                ));
            }
            for failure in set.failed_examples(progress)? {
                let example = failure.example.clone();
                table.push([
                    example.place.into(),
                    example.language.into(),
                    example.input.into(),
                    example.expected.into(),
                    failure.found.into(),
                ]);
            }
        }
        Ok(table)
    }

    /// Each step that changes one of these words, and then its result: `word`, `becomes`, `rule`
    /// and `place`. With no language, only the general rules apply.
    pub fn trace(
        &self,
        words: &str,
        language: Option<&str>,
        progress: &dyn Progress,
    ) -> Result<Table> {
        if let Some(note) = self.section_note(language, false) {
            progress.note(&note);
        }
        let normaliser = Normaliser::new(self, language);
        let mut table = Table::new(["word", "becomes", "rule", "place"]);
        for word in words.split_whitespace() {
            progress.go_on()?;
            let result = normaliser.trace(word, &mut |cause, changed| {
                let (rule, place) = match cause {
                    Cause::Step(step) => (step.written.as_str(), step.place.as_str()),
                    Cause::Alphabet => ("letters outside the alphabet are left out", ""),
                };
                table.push([word, &String::from_iter(changed), rule, place].map(Cell::from));
            })?;
            table.push([word, &result, "(result)", ""].map(Cell::from));
        }
        Ok(table)
    }
}

impl Corpus {
    /// [`Text::stats`] for each group, over all its parts.
    pub fn stats(
        &self,
        rules: Option<&Rules>,
        min_count: u64,
        progress: &dyn Progress,
    ) -> Result<Table> {
        let groups = self.groups.iter().map(|group| {
            let texts: Vec<&Text> = group.parts.iter().flatten().collect();
            Ok((group.label.name.clone(), texts))
        });
        Text::stats(groups, rules, min_count, progress)
    }
}

impl Text {
    /// A row for each named group of texts: `group`, `texts`, `tokens`, `types`, and `ttr`, which
    /// is types per thousand tokens. Rules add `tokens_after`, `types_after`, `ttr_after` and
    /// `reduction_percent`. A type counts if it occurs at least `min_count` times.
    ///
    /// Groups are taken one at a time, so each can be read when its turn comes.
    pub fn stats<T: Borrow<Self>>(
        groups: impl IntoIterator<Item = Result<(String, Vec<T>)>>,
        rules: Option<&Rules>,
        min_count: u64,
        progress: &dyn Progress,
    ) -> Result<Table> {
        let mut columns = vec!["group", "texts", "tokens", "types", "ttr"];
        if rules.is_some() {
            columns.extend([
                "tokens_after",
                "types_after",
                "ttr_after",
                "reduction_percent",
            ]);
        }
        let mut table = Table::new(columns);
        let mut uncovered = Uncovered::default();
        for group in groups {
            let (name, texts) = group?;
            let texts: Vec<&Self> = texts.iter().map(T::borrow).collect();
            let stats = Stats::of(&texts, rules, min_count, progress)?;
            let mut row = vec![name.into(), texts.len().into()];
            row.extend(count_cells(stats.before));
            if let Some(after) = stats.after {
                row.extend(count_cells(after));
                row.push(reduction(stats.before, after));
            }
            table.push(row);
            uncovered.merge(stats.uncovered);
        }
        if uncovered.total() > 0 {
            let letters = uncovered.letters();
            progress.note(&format!(
                "letters that no rule covers were left out: {letters}"
            ));
        }
        Ok(table)
    }
}

fn count_cells(counts: Counts) -> [Cell; 3] {
    [
        counts.tokens.into(),
        counts.types.into(),
        Cell::Number(counts.ttr(), 2),
    ]
}

/// The percentage of types that rules take away.
fn reduction(before: Counts, after: Counts) -> Cell {
    if before.types == 0 {
        return Cell::Empty;
    }
    Cell::Number(100.0 * (1.0 - after.types as f64 / before.types as f64), 2)
}
