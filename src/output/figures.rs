//! Which figures a study gets.

use super::svg;
use crate::distance::Matrix;
use crate::distance::Measured;
use crate::model::metadata::language;
use crate::ngram::{Method, Settings};

/// More line figures than this of one kind would bury the rest of a report.
const MAX_OF_A_KIND: usize = 12;

pub(super) struct Figure {
    /// Its file's name, less the extension.
    pub name: String,
    pub caption: String,
    pub svg: String,
}

pub(super) fn figure(name: String, caption: String, draw: impl FnOnce(&str) -> String) -> Figure {
    Figure {
        svg: draw(&caption),
        name,
        caption,
    }
}

/// A published distance, for results that share its scale: the authors' method, in transcribed spelling.
pub(super) fn landmark(measured: &Measured) -> Option<(&'static str, f64)> {
    #[derive(serde::Deserialize)]
    struct Landmark {
        pair: String,
        pld: f64,
    }
    static PUBLISHED: std::sync::LazyLock<Landmark> = std::sync::LazyLock::new(|| {
        toml::from_str(include_str!("../../data/landmark.toml")).expect("it is valid")
    });
    let published = Settings::new(Method::Reference, None, None).ok()?;
    let on_scale = measured
        .spellings
        .iter()
        .any(|spelling| spelling.name == "transcribed" && spelling.matrix.settings == published);
    on_scale.then(|| (PUBLISHED.pair.as_str(), PUBLISHED.pld))
}

/// A heat map for each spelling, on one scale.
pub(super) fn heat_maps(measured: &Measured) -> Vec<Figure> {
    let cells = |matrix: &Matrix| {
        (0..matrix.labels.len())
            .flat_map(|a| (0..=a).map(move |b| (a, b)))
            .map(|(a, b)| matrix.pld(a, b).value)
            .collect::<Vec<_>>()
    };
    let values = measured
        .spellings
        .iter()
        .flat_map(|spelling| cells(&spelling.matrix));
    let range = values.fold((f64::MAX, f64::MIN), |(low, high), value| {
        (low.min(value), high.max(value))
    });
    let draw = |spelling: &crate::distance::Spelling| {
        figure(
            format!("heat-map-{}", spelling.name),
            format!("PLD in {} spelling", spelling.name),
            |title| {
                svg::heat_map(
                    title,
                    &spelling.matrix.labels,
                    |a, b| spelling.matrix.pld(a, b).value,
                    range,
                )
            },
        )
    };
    measured.spellings.iter().map(draw).collect()
}

fn over_time(measured: &Measured, name: String, caption: String, pairs: &[[usize; 2]]) -> Figure {
    let labels = &measured.spellings[0].matrix.labels;
    let periods: Vec<&str> = pairs
        .iter()
        .map(|&[_, group]| labels[group].period.as_deref().unwrap_or_default())
        .collect();
    let lines = measured.spellings.iter().map(|spelling| {
        (
            format!("{} spelling", spelling.name),
            pairs
                .iter()
                .map(|&[a, b]| spelling.matrix.pld(a, b))
                .collect(),
        )
    });
    figure(name, caption, |title| {
        svg::lines(
            [title, "PLD"],
            &periods,
            &lines.collect::<Vec<_>>(),
            landmark(measured),
        )
    })
}

/// For each series, every period against the first and against the last.
pub(super) fn diachronic(measured: &Measured) -> Vec<Figure> {
    let matrix = &measured.spellings[0].matrix;
    let mut figures = Vec::new();
    for (number, groups) in (1..).zip(
        matrix
            .series()
            .into_iter()
            .filter(|groups| groups.len() > 1)
            .take(MAX_OF_A_KIND),
    ) {
        for (end, anchor) in [("first", groups[0]), ("last", groups[groups.len() - 1])] {
            let label = &matrix.labels[anchor];
            let series = if label.series.is_empty() {
                "Each period".to_owned()
            } else {
                format!("{}: each period", language::name(&label.series))
            };
            let pairs: Vec<_> = groups.iter().map(|&group| [anchor, group]).collect();
            figures.push(over_time(
                measured,
                format!("series-{number}-against-{end}"),
                format!(
                    "{series} against the {end}, {}",
                    label.period.as_deref().unwrap_or_default()
                ),
                &pairs,
            ));
        }
    }
    figures
}

/// For each two series, their distance period by period.
pub(super) fn cross_lingual(measured: &Measured) -> Vec<Figure> {
    let matrix = &measured.spellings[0].matrix;
    let series = |pair: &[usize; 2]| pair.map(|group| language::name(&matrix.labels[group].series));
    let draw = |(number, pairs): (usize, &[[usize; 2]])| {
        over_time(
            measured,
            format!("cross-lingual-{number}"),
            format!("{}, period by period", series(&pairs[0]).join(" and ")),
            pairs,
        )
    };
    (1..)
        .zip(
            matrix
                .same_period_pairs()
                .chunk_by(|a, b| series(a) == series(b))
                .take(MAX_OF_A_KIND),
        )
        .map(draw)
        .collect()
}

/// A tree for each spelling, where there are groups enough for one to say anything.
pub(super) fn trees(measured: &Measured) -> Vec<Figure> {
    let draw = |spelling: &crate::distance::Spelling| {
        figure(
            format!("tree-{}", spelling.name),
            format!("The groups by likeness, in {} spelling", spelling.name),
            |title| svg::tree(title, &spelling.matrix),
        )
    };
    measured
        .spellings
        .iter()
        .filter(|spelling| spelling.matrix.labels.len() > 2)
        .map(draw)
        .collect()
}
