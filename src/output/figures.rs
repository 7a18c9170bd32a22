//! Which figures a study gets.

use std::sync::LazyLock;

use super::svg;
use crate::distance::{Distances, Matrix, Pair, Spelling};
use crate::model::corpus::Label;
use crate::model::metadata::language;
use crate::ngram::{Method, Settings};

/// Set by judgement: more line figures than this of one kind would bury the rest of a report.
const MAX_OF_A_KIND: usize = 12;

/// Two groups can be joined in only one way, so their tree would say nothing.
const MIN_GROUPS_IN_TREE: usize = 3;

pub(super) struct Figure {
    /// Its file's name, less the extension.
    pub name: String,
    pub caption: String,
    pub svg: String,
}

/// A figure that `draw` makes, given the caption as its title.
pub(super) fn figure(name: String, caption: String, draw: impl FnOnce(&str) -> String) -> Figure {
    Figure {
        svg: draw(&caption),
        name,
        caption,
    }
}

/// A published distance between two languages.
#[derive(serde::Deserialize)]
pub(super) struct Landmark {
    pub pair: String,
    pld: f64,
}

/// The landmark, for results that share its scale: the authors' method, in transcribed spelling.
pub(super) fn landmark(distances: &Distances) -> Option<&'static Landmark> {
    static LANDMARK: LazyLock<Landmark> = LazyLock::new(|| {
        toml::from_str(include_str!("../../data/landmark.toml")).expect("it is valid")
    });
    let published = Settings::new(Method::Reference, None, None).expect("defaults are valid");
    let is_on_scale =
        |matrix: &Matrix| matrix.spelling == Spelling::Transcribed && matrix.settings == published;
    distances
        .matrices
        .iter()
        .any(is_on_scale)
        .then(|| &*LANDMARK)
}

/// A heat map for each spelling, on one scale.
pub(super) fn heat_maps(distances: &Distances) -> Vec<Figure> {
    let mut low = f64::MAX;
    let mut high = f64::MIN;
    for matrix in &distances.matrices {
        for a in matrix.groups() {
            for b in 0..=a {
                let pld = matrix.pld(a, b).value;
                low = low.min(pld);
                high = high.max(pld);
            }
        }
    }
    let mut figures = Vec::new();
    for matrix in &distances.matrices {
        let spelling = matrix.spelling.name();
        let pld = |a, b| matrix.pld(a, b).value;
        figures.push(figure(
            format!("heat-map-{spelling}"),
            format!("PLD in {spelling} spelling"),
            |title| svg::heat_map(title, &matrix.labels, pld, (low, high)),
        ));
    }
    figures
}

/// For each series, every period against the first and against the last.
pub(super) fn diachronic(distances: &Distances) -> Vec<Figure> {
    let matrix = distances.matrix();
    let mut all_series = matrix.series();
    all_series.retain(|groups| groups.len() > 1);
    let mut figures = Vec::new();
    for (number, groups) in (1..=MAX_OF_A_KIND).zip(all_series) {
        for (end, a) in [("first", groups[0]), ("last", groups[groups.len() - 1])] {
            let label = &matrix.labels[a];
            let subject = match label.series.as_str() {
                "" => "Each period".to_owned(),
                series => format!("{}: each period", language::name(series)),
            };
            let name = format!("series-{number}-against-{end}");
            let caption = format!("{subject} against the {end}, {}", period(label));
            let pairs: Vec<Pair> = groups.iter().map(|&b| Pair { a, b }).collect();
            figures.push(over_time(distances, name, caption, &pairs));
        }
    }
    figures
}

/// For each two series, their distance period by period.
pub(super) fn cross_lingual(distances: &Distances) -> Vec<Figure> {
    let matrix = distances.matrix();
    let languages =
        |pair: &Pair| [pair.a, pair.b].map(|group| language::name(&matrix.labels[group].series));
    let pairs = matrix.same_period_pairs();
    let by_languages = pairs.chunk_by(|x, y| languages(x) == languages(y));
    let mut figures = Vec::new();
    for (number, pairs) in (1..=MAX_OF_A_KIND).zip(by_languages) {
        let name = format!("cross-lingual-{number}");
        let caption = format!("{}, period by period", languages(&pairs[0]).join(" and "));
        figures.push(over_time(distances, name, caption, pairs));
    }
    figures
}

/// A tree for each spelling.
pub(super) fn trees(distances: &Distances) -> Vec<Figure> {
    if distances.matrix().labels.len() < MIN_GROUPS_IN_TREE {
        return Vec::new();
    }
    let mut figures = Vec::new();
    for matrix in &distances.matrices {
        let spelling = matrix.spelling.name();
        figures.push(figure(
            format!("tree-{spelling}"),
            format!("The groups by likeness, in {spelling} spelling"),
            |title| svg::tree(title, matrix),
        ));
    }
    figures
}

/// A line for each spelling through the PLD of these pairs, each at the period of its `b`.
fn over_time(distances: &Distances, name: String, caption: String, pairs: &[Pair]) -> Figure {
    let labels = &distances.matrix().labels;
    let periods: Vec<&str> = pairs.iter().map(|pair| period(&labels[pair.b])).collect();
    let mut lines = Vec::new();
    for matrix in &distances.matrices {
        let name = format!("{} spelling", matrix.spelling.name());
        let estimates = pairs.iter().map(|pair| matrix.pld(pair.a, pair.b));
        lines.push((name, estimates.collect()));
    }
    let landmark = landmark(distances).map(|landmark| (landmark.pair.as_str(), landmark.pld));
    figure(name, caption, |title| {
        svg::lines([title, "PLD"], &periods, &lines, landmark)
    })
}

fn period(label: &Label) -> &str {
    let period = label.period.as_deref();
    period.expect("a series holds only groups with a period")
}
