//! What groups are called, and how they line up in series and periods.

use crate::Result;
use crate::error::refuse;
use crate::model::metadata::unnumbered;
use crate::model::text::{fold, is_letter};

/// What a group is called, and where it stands in a study's design.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Label {
    /// The group's name, such as `pt_XIX-1`.
    pub name: String,
    /// What it shares with groups of other periods, such as its language.
    pub series: String,
    /// Its period, if the groups are divided by period.
    pub period: Option<String>,
}

impl Label {
    /// The label of one period of a series. Either may be absent.
    pub fn new(series: String, period: Option<String>) -> Self {
        let name = match (series.as_str(), &period) {
            ("", None) => "all".to_owned(),
            ("", Some(period)) => period.clone(),
            (series, None) => series.to_owned(),
            (series, Some(period)) => format!("{series}_{period}"),
        };
        Self {
            name,
            series,
            period,
        }
    }

    /// The label of a group known only by name: `pt_XIX-1` is the period XIX-1 of the series pt.
    pub fn named(name: &str) -> Self {
        match name.rsplit_once('_') {
            Some((series, period)) if series.contains(is_letter) => {
                Self::new(series.to_owned(), Some(period.to_owned()))
            }
            _ => Self::new(String::new(), Some(name.to_owned())),
        }
    }

    /// The position of the label with this name. Letter case, accents and the number before a
    /// period's name may be left out.
    pub(crate) fn find<'a>(labels: impl Iterator<Item = &'a Self>, name: &str) -> Result<usize> {
        let names: Vec<&str> = labels.map(|label| label.name.as_str()).collect();
        let exact = names.iter().position(|own| *own == name);
        let loosely = |own: &&str| fold(unnumbered(own)) == fold(name);
        match exact.or_else(|| names.iter().position(loosely)) {
            Some(at) => Ok(at),
            None => refuse!(
                NotFound,
                "there is no group `{name}`; the groups are: {}",
                names.join(", ")
            ),
        }
    }
}

/// Two groups, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Pair {
    pub a: usize,
    pub b: usize,
}

impl Pair {
    /// Every two of so many groups, by the first and then by the second.
    pub fn all(groups: usize) -> impl Iterator<Item = Self> {
        (0..groups).flat_map(move |a| (a + 1..groups).map(move |b| Self { a, b }))
    }
}

/// The groups of each language or variety that is divided into periods, in order of time.
pub(crate) fn series(labels: &[Label]) -> Vec<Vec<usize>> {
    let has_period = |&group: &usize| labels[group].period.is_some();
    let dated: Vec<usize> = (0..labels.len()).filter(has_period).collect();
    dated
        .chunk_by(|&a, &b| labels[a].series == labels[b].series)
        .map(<[usize]>::to_vec)
        .collect()
}

/// The pairs of groups that are the same period of two series.
pub(crate) fn same_period_pairs(labels: &[Label]) -> Vec<Pair> {
    let series = series(labels);
    let mut pairs = Vec::new();
    for (at, first) in series.iter().enumerate() {
        for second in &series[at + 1..] {
            for &a in first {
                let same_period = |&&b: &&usize| labels[a].period == labels[b].period;
                if let Some(&b) = second.iter().find(same_period) {
                    pairs.push(Pair { a, b });
                }
            }
        }
    }
    pairs
}
