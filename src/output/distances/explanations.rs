//! What carries a distance, as tables and sentences.

use crate::Result;
use crate::distance::{Contribution, Distances, ExplainedPair, Explanation, Matrix};
use crate::error::refuse;
use crate::model::label::Pair;
use crate::output::{Cell, Table};

/// How many n-grams and texts a report names. Set by judgement, to fill about two lines.
const NGRAMS_IN_BRIEF: usize = 8;
const TEXTS_IN_BRIEF: usize = 3;

impl Distances {
    /// The kinds of thing that [`Self::contributions`] lists.
    pub const KINDS: [&str; 3] = ["word", "ngram", "text"];

    /// The distance between two groups, in a sentence for each spelling.
    pub fn summary(&self, group: &str, other: &str) -> Result<String> {
        Ok(summary(self, self.pair(group, other)?))
    }

    /// What in the test texts of `test` surprises the model of `train` most, by one of
    /// [`Self::KINDS`]. The two groups must have been explained.
    pub fn contributions(&self, train: &str, test: &str, kind: &str) -> Result<Table> {
        let Pair { a, b } = self.pair(train, test)?;
        let train = self.matrix().name(a);
        let test = self.matrix().name(b);
        let mut directions = self.explained.iter().flat_map(ExplainedPair::directions);
        let Some(explanation) = directions.find(|one| one.train == train && one.test == test)
        else {
            refuse!(
                NotFound,
                "{train} and {test} were not explained in this spelling; explain them first"
            );
        };
        match by_kind(explanation).find(|(name, _)| *name == kind) {
            Some((_, found)) => Ok(contributions(found, kind)),
            None => refuse!(
                NotFound,
                "there is no kind `{kind}`; the kinds are: {}",
                Self::KINDS.join(", ")
            ),
        }
    }
}

fn by_kind(explanation: &Explanation) -> impl Iterator<Item = (&'static str, &Vec<Contribution>)> {
    let lists = [&explanation.words, &explanation.ngrams, &explanation.texts];
    Distances::KINDS.into_iter().zip(lists)
}

pub(in crate::output) fn summary(distances: &Distances, pair: Pair) -> String {
    let mut sentences = Vec::new();
    for matrix in &distances.matrices {
        sentences.push(pld_sentence(matrix, pair));
    }

    sentences.join(" ")
}

fn pld_sentence(matrix: &Matrix, Pair { a, b }: Pair) -> String {
    let pld = matrix.pld(a, b);
    let interval = match (pld.low, pld.high) {
        (Some(low), Some(high)) => format!(" ({low:.2} to {high:.2})"),
        _ => String::new(),
    };
    let excess = matrix.excess(a, b).value;
    let side = if excess < 0.0 { "below" } else { "above" };
    format!(
        "In {} spelling the PLD is {:.2}{interval}, which is {:.2} {side} the self-distances.",
        matrix.spelling.name(),
        pld.value,
        excess.abs()
    )
}

/// Words, n-grams or texts that carry a distance, under this heading.
pub(in crate::output) fn contributions(contributions: &[Contribution], heading: &str) -> Table {
    let mut table = Table::new([
        heading,
        "percent",
        "count",
        "texts",
        "the_other_has",
        "example",
    ]);
    for contribution in contributions {
        table.push([
            contribution.form.as_str().into(),
            Cell::Number(100.0 * contribution.share, 1),
            contribution.count.into(),
            contribution.texts.into(),
            contribution.counterpart.as_deref().into(),
            contribution.example.as_str().into(),
        ]);
    }
    table
}

/// The n-grams and texts of an explanation, in brief.
pub(in crate::output) fn other_contributions(explanation: &Explanation) -> String {
    if explanation.texts.is_empty() {
        return "No test text is harder for the other model than for its own.".to_owned();
    }
    let texts = format!(
        "Test texts: {}.",
        in_brief(&explanation.texts, TEXTS_IN_BRIEF)
    );
    if explanation.ngrams.is_empty() {
        return texts;
    }
    format!(
        "N-grams: {}. {texts}",
        in_brief(&explanation.ngrams, NGRAMS_IN_BRIEF)
    )
}

fn in_brief(contributions: &[Contribution], top: usize) -> String {
    let mut listed = Vec::new();
    for Contribution { form, share, .. } in contributions.iter().take(top) {
        listed.push(format!("{form} ({:.1}%)", 100.0 * share));
    }
    listed.join(", ")
}

/// Every contribution of both directions of each pair, a row each.
pub(in crate::output) fn both_directions(pairs: &[ExplainedPair]) -> Table {
    let mut tables = Vec::new();
    for explanation in pairs.iter().flat_map(ExplainedPair::directions) {
        let kinds = by_kind(explanation).map(|(kind, found)| (kind, contributions(found, "form")));
        let table = Table::stacked("kind", kinds);
        let table = Table::stacked("train", [(explanation.train.as_str(), table)]);
        tables.push((explanation.test.as_str(), table));
    }
    Table::stacked("test", tables)
}
