//! The design of Dereza, Fransen and McCrae: texts in order of date, cut into runs of equal
//! numbers of texts, each divided 80/10/10 by words.

use foldhash::HashSet;

use super::assign::Splitter;
use super::candidate::Candidate;
use super::grouping::Grouping;
use crate::catalogue::Entry;
use crate::error::refuse;
use crate::model::corpus::{ByPart, Part};
use crate::model::label::Label;
use crate::model::metadata::{Scheme, Years};
use crate::{Progress, Result};

/// The shares that the search aims at. The paper's 80% for training would leave it no slack, so
/// training gets a looser aim, and afterwards whatever is left over.
const SHARES: ByPart<f64> = ByPart {
    train: 0.7,
    valid: 0.1,
    test: 0.1,
};

/// Cuts each group, in order of date, into so many `runs`, which become the groups.
pub(super) fn cut_into_runs(
    grouping: &Grouping,
    entries: &[Entry],
    runs: usize,
    scheme: &Scheme,
) -> Result<Grouping> {
    if runs == 0 {
        refuse!(Setting, "ask for at least one chronological part, not 0");
    }
    let mut labels = Vec::new();
    let mut of_text = vec![None; entries.len()];
    for (label, members) in grouping.labels.iter().zip(grouping.members()) {
        let texts = in_order_of_date(&members, entries, scheme);
        if texts.len() / Part::ALL.len() < runs {
            refuse!(
                TooLittleText,
                "{} usable dated texts cannot make {runs} parts that each have training, \
                 validation and test texts; ask for fewer parts",
                texts.len()
            );
        }
        let series = match grouping.labels.len() {
            1 => "",
            _ => &label.name,
        };
        let mut start = 0;
        for (number, size) in run_sizes(texts.len(), runs).into_iter().enumerate() {
            let run = &texts[start..start + size];
            start += size;
            for dated in run {
                of_text[dated.text] = Some(labels.len());
            }
            let years = Years {
                from: run[0].date.from,
                to: run[size - 1].date.to,
            };
            let period = format!("{number}.{years}");
            labels.push(Label::new(series.to_owned(), Some(period)));
        }
    }
    Ok(Grouping { labels, of_text })
}

struct Dated {
    text: usize,
    date: Years,
}

/// By the middle of each text's range of years.
fn in_order_of_date(members: &[usize], entries: &[Entry], scheme: &Scheme) -> Vec<Dated> {
    let mut texts = Vec::new();
    for &text in members {
        let date = scheme.date_of(&entries[text].metadata);
        let date = date.expect("the policy leaves undated texts out");
        texts.push(Dated { text, date });
    }
    texts.sort_by_key(|dated| dated.date.from + dated.date.to);
    texts
}

/// Equal sizes, with a shorter last one as in the paper. If that would be half the others or
/// less, the shortfall is spread instead.
pub(super) fn run_sizes(texts: usize, runs: usize) -> Vec<usize> {
    let size = texts.div_ceil(runs);
    let last = texts.saturating_sub(size * (runs - 1));
    if last * 2 > size {
        let mut sizes = vec![size; runs - 1];
        sizes.push(last);
        return sizes;
    }
    let longer_runs = texts % runs;
    (0..runs)
        .map(|run| texts / runs + usize::from(run < longer_runs))
        .collect()
}

/// Divides each group 80/10/10 by words, using every text that its constraints allow.
pub(super) fn split(
    candidates: &[Candidate],
    groups: usize,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Option<Part>>> {
    let splitter = Splitter::new(candidates, groups, progress);
    let budget_of = |group: usize| {
        let supply = splitter.supply(group).total() as f64;
        SHARES.map(|share| (share * supply).ceil() as u64)
    };
    let groups: Vec<usize> = (0..groups).collect();
    let mut parts = splitter.best(&groups, &budget_of, seed)?;

    let mut held_out: HashSet<usize> = HashSet::default();
    for (candidate, part) in candidates.iter().zip(&parts) {
        if matches!(part, Some(Part::Valid | Part::Test)) {
            held_out.extend(&candidate.constraints);
        }
    }
    for (candidate, part) in candidates.iter().zip(&mut parts) {
        let mut constraints = candidate.constraints.iter();
        if part.is_none() && !constraints.any(|constraint| held_out.contains(constraint)) {
            *part = Some(Part::Train);
        }
    }
    Ok(parts)
}
