//! The tables of an audit.

use std::collections::BTreeMap;

use super::{Cell, Table};
use crate::Result;
use crate::catalogue::{Catalogue, Entry};
use crate::model::metadata::{Filter, Scheme, language};
use crate::model::text::{counted, thousands};
use crate::screen::policy::{self, Verdict};
use crate::screen::{Audit, Doubt, Exclusion};

/// A long passage is quoted by so many of its first and last words, which fit on a line.
const FIRST_WORDS_QUOTED: usize = 9;
const LAST_WORDS_QUOTED: usize = 4;

const LEFT_OUT: &str = "text left out";
const FLAGGED: &str = "flagged";

impl Audit {
    /// Every finding about the texts that pass the filters, a row each. The columns are `finding`,
    /// `text`, `percent`, `effect`, `other`, `other_percent` and `detail`.
    pub fn findings(&self, filters: &[Filter], scheme: &Scheme) -> Table {
        let entries = self.entries.iter();
        let is_wanted: Vec<bool> = entries.map(|entry| entry.passes(filters, scheme)).collect();
        self.findings_table(&is_wanted, scheme)
    }

    /// The same for one text.
    pub fn findings_of(&self, entry: &Entry, scheme: &Scheme) -> Result<Table> {
        let mut is_wanted = vec![false; self.entries.len()];
        is_wanted[self.place_of(entry)?] = true;
        Ok(self.findings_table(&is_wanted, scheme))
    }

    /// The foreign passages of a catalogued text, with their first and last words. The columns are
    /// `line`, `words`, `reads_as` and `foreign_passage`.
    pub fn foreign_passages(&self, entry: &Entry, catalogue: &Catalogue) -> Result<Table> {
        let text = self.place_of(entry)?;
        // This fails if the text has changed since it was screened.
        let body = catalogue.body(&self.entries[text])?;

        let mut table = Table::new(["line", "words", "reads_as", "foreign_passage"]);
        let mut line = 1;
        let mut counted_to = 0;
        for passage in &self.findings[text].foreign {
            line += body[counted_to..passage.range.start].matches('\n').count();
            counted_to = passage.range.start;
            table.push([
                line.into(),
                passage.words.into(),
                language::name(&passage.language).into(),
                abridged(&body[passage.range.clone()]).into(),
            ]);
        }
        Ok(table)
    }

    fn findings_table(&self, is_wanted: &[bool], scheme: &Scheme) -> Table {
        let mut table = Table::new([
            "finding",
            "text",
            "percent",
            "effect",
            "other",
            "other_percent",
            "detail",
        ]);
        let verdicts = policy::decide_without_design(self, scheme);
        for (text, entry) in self.entries.iter().enumerate() {
            if !is_wanted[text] {
                continue;
            }
            let mut rows = self.shared_rows(text, is_wanted);
            rows.extend(self.foreign_rows(text));
            rows.extend(self.formula_row(text));
            rows.extend(self.verdict_rows(text, &verdicts[text], scheme));
            for row in rows {
                table.push([
                    row.finding.into(),
                    entry.name.as_str().into(),
                    row.percent.into(),
                    row.effect.into(),
                    row.other.into(),
                    row.other_percent.into(),
                    row.detail.into(),
                ]);
            }
        }
        table
    }

    fn shared_rows(&self, text: usize, is_wanted: &[bool]) -> Vec<Row> {
        let mut rows = Vec::new();
        for other in self.findings[text].linked() {
            let share = self.findings[text].share_in(other);
            let other_share = self.findings[other].share_in(text);
            // Each pair is listed once, under the text that it takes the greater share of.
            if is_wanted[other] && (share, text) < (other_share, other) {
                continue;
            }
            rows.push(Row {
                finding: "shared text",
                percent: Some(Cell::Number(100.0 * share, 1)),
                effect: "kept on one side",
                other: Some(self.entries[other].name.clone()),
                other_percent: Some(Cell::Number(100.0 * other_share, 1)),
                detail: None,
            });
        }
        rows
    }

    /// A row for each foreign language in a text.
    fn foreign_rows(&self, text: usize) -> Vec<Row> {
        let entry = &self.entries[text];
        let findings = &self.findings[text];
        let effect = match policy::foreign_cut(entry, findings) {
            [] => "passages kept",
            _ => "passages left out",
        };
        let mut lengths: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
        for passage in &findings.foreign {
            let of_language = lengths.entry(&passage.language).or_default();
            of_language.push(passage.words);
        }

        let mut rows = Vec::new();
        for (code, lengths) in lengths {
            let words = lengths.iter().sum();
            let detail = format!(
                "{}: {} words in {}",
                language::name(code),
                thousands(words),
                counted(lengths.len(), "passage")
            );
            rows.push(Row {
                percent: Some(Cell::percent(words, entry.words)),
                ..Row::new("foreign", effect, detail)
            });
        }
        rows
    }

    fn formula_row(&self, text: usize) -> Option<Row> {
        let entry = &self.entries[text];
        let formulas = self.findings[text].formulas.as_ref()?;
        let effect = match policy::formulas_cut(entry, &self.findings[text]) {
            None => "passages kept",
            Some(_) => "passages left out",
        };
        let texts = counted(formulas.texts, "text");
        let detail = format!("in {texts}: {}", formulas.commonest);
        Some(Row {
            percent: Some(Cell::percent(formulas.words, entry.words)),
            ..Row::new("formula", effect, detail)
        })
    }

    /// Why a text is left out, and whatever else speaks against it.
    fn verdict_rows(&self, text: usize, verdict: &Verdict, scheme: &Scheme) -> Vec<Row> {
        let entry = &self.entries[text];
        let mut doubts = Vec::new();
        if let Verdict::LeftOut(exclusion) = verdict {
            doubts.push(Doubt::Excludes(exclusion.clone()));
        }
        doubts.extend(policy::spelling_doubt(entry, &self.findings[text], scheme));
        doubts.dedup();

        let mut rows = Vec::new();
        for doubt in doubts {
            rows.push(match doubt {
                Doubt::Excludes(why) => Row::new(why.reason(), LEFT_OUT, why.detail()),
                Doubt::Flags(flag) => Row::new(flag.reason(), FLAGGED, flag.detail()),
            });
        }
        for warning in &entry.warnings {
            if let Verdict::LeftOut(Exclusion::Garbled { evidence }) = verdict
                && warning.ends_with(evidence)
            {
                continue;
            }
            rows.push(Row::new("reading", FLAGGED, warning.clone()));
        }
        rows
    }
}

/// One finding about a text.
struct Row {
    finding: &'static str,
    percent: Option<Cell>,
    effect: &'static str,
    other: Option<String>,
    other_percent: Option<Cell>,
    detail: Option<String>,
}

impl Row {
    fn new(finding: &'static str, effect: &'static str, detail: String) -> Self {
        Self {
            finding,
            percent: None,
            effect,
            other: None,
            other_percent: None,
            detail: Some(detail),
        }
    }
}

/// A passage on one line, without its middle if it is long.
fn abridged(passage: &str) -> String {
    let words: Vec<&str> = passage.split_whitespace().collect();
    if words.len() <= FIRST_WORDS_QUOTED + 1 + LAST_WORDS_QUOTED {
        return words.join(" ");
    }
    let first = words[..FIRST_WORDS_QUOTED].join(" ");
    let last = words[words.len() - LAST_WORDS_QUOTED..].join(" ");
    format!("{first} … {last}")
}
