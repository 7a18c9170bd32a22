//! Which figures a study gets. They show the excess: a raw distance mixes it with how hard the
//! texts are to predict.

use super::svg::{self, Chart, Line, Mark, range_of};
use crate::compare::{Comparison, Verdict};
use crate::distance::{Distances, Estimate};
use crate::model::label::{Label, Pair, same_period_pairs, series};
use crate::model::metadata::language;
use crate::split::Survey;

/// Set by judgement: more line figures than this of one kind would bury the rest of a report.
const MAX_OF_A_KIND: usize = 12;

/// Two groups can be joined in only one way, so their tree would say nothing.
const MIN_GROUPS_IN_TREE: usize = 3;

/// A heat map of more groups could not be read on any page.
const MAX_GROUPS_IN_HEAT_MAP: usize = 100;

#[derive(serde::Serialize)]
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

/// The excess between any two groups, by the comparison or by the PLD.
pub(super) struct Excesses<'a> {
    /// What the names of its figures begin with.
    prefix: &'static str,
    unit: &'static str,
    labels: &'a [Label],
    survey: &'a Survey,
    spellings: Vec<InSpelling<'a>>,
}

struct InSpelling<'a> {
    name: &'static str,
    /// Of two different groups, with a sign if they differ.
    excess: Box<dyn Fn(Pair) -> Option<(Estimate, &'static str)> + 'a>,
}

impl<'a> Excesses<'a> {
    pub fn of_comparison(comparison: &'a Comparison) -> Self {
        let excess = |Pair { a, b }| {
            let difference = comparison.between(a, b)?;
            let differs = difference.verdict == Some(Verdict::Differs);
            Some((difference.excess?, if differs { "*" } else { "" }))
        };
        Self {
            prefix: "comparison-",
            unit: "Excess bits",
            labels: &comparison.frame.labels,
            survey: &comparison.frame.survey,
            spellings: vec![InSpelling {
                name: "original",
                excess: Box::new(excess),
            }],
        }
    }

    pub fn of_distances(distances: &'a Distances, survey: &'a Survey) -> Self {
        let mut spellings = Vec::new();
        for matrix in &distances.matrices {
            let excess = |Pair { a, b }| Some((matrix.excess(a, b), ""));
            spellings.push(InSpelling {
                name: matrix.spelling.name(),
                excess: Box::new(excess),
            });
        }
        Self {
            prefix: "",
            unit: "Excess PLD",
            labels: &distances.matrix().labels,
            survey,
            spellings,
        }
    }

    /// One for each spelling, on one scale.
    pub fn heat_maps(&self) -> Vec<Figure> {
        let groups = self.labels.len();
        if groups > MAX_GROUPS_IN_HEAT_MAP {
            return Vec::new();
        }

        let all = Pair::all(groups).flat_map(|pair| {
            self.spellings
                .iter()
                .filter_map(move |spelling| (spelling.excess)(pair))
        });
        let Some(highest) = all
            .map(|(excess, _)| excess.value.max(0.0))
            .reduce(f64::max)
        else {
            return Vec::new();
        };
        let draw = |spelling: &InSpelling| {
            let cell = |a: usize, b: usize| {
                let (excess, sign) = (a != b).then(|| (spelling.excess)(Pair { a, b }))??;
                Some((excess.value, sign))
            };
            figure(
                format!("{}heat-map-{}", self.prefix, spelling.name),
                format!("{}, in {} spelling", self.unit, spelling.name),
                |title| svg::heat_map(title, self.labels, cell, (0.0, highest)),
            )
        };
        self.spellings.iter().map(draw).collect()
    }

    /// For each series, every period against the first and against the last, all on one scale.
    pub fn diachronic(&self) -> Vec<Figure> {
        let mut all_series = series(self.labels);
        for groups in &mut all_series {
            let all = groups.clone();
            groups.retain(|&a| all.iter().any(|&b| self.has_excess(Pair { a, b })));
        }
        all_series.retain(|groups| groups.len() > 1);
        let mut charts = Vec::new();
        for (number, groups) in (1..=MAX_OF_A_KIND).zip(all_series) {
            for (end, a) in [("first", groups[0]), ("last", groups[groups.len() - 1])] {
                let label = &self.labels[a];
                let subject = match label.series.as_str() {
                    "" => "Excess".to_owned(),
                    series => format!("{}: excess", language::name(series)),
                };
                let caption = format!("{subject} of each period over the {end}, {}", period(label));
                let pairs: Vec<Pair> = groups.iter().map(|&b| Pair { a, b }).collect();
                charts.push((
                    format!("series-{number}-against-{end}"),
                    caption,
                    self.chart(&pairs),
                ));
            }
        }
        self.on_one_scale(charts)
    }

    /// For each two series, their excess period by period, all on one scale.
    pub fn cross_lingual(&self) -> Vec<Figure> {
        let languages =
            |pair: &Pair| [pair.a, pair.b].map(|group| language::name(&self.labels[group].series));
        let mut pairs = same_period_pairs(self.labels);
        pairs.retain(|&pair| self.has_excess(pair));
        let by_languages = pairs.chunk_by(|x, y| languages(x) == languages(y));
        let mut charts = Vec::new();
        for (number, pairs) in (1..=MAX_OF_A_KIND).zip(by_languages) {
            let caption = format!(
                "{}: excess, period by period",
                languages(&pairs[0]).join(" and ")
            );
            charts.push((
                format!("cross-lingual-{number}"),
                caption,
                self.chart(pairs),
            ));
        }
        self.on_one_scale(charts)
    }

    fn has_excess(&self, pair: Pair) -> bool {
        pair.a != pair.b && (self.spellings[0].excess)(pair).is_some()
    }

    /// A line for each spelling through these pairs, each at the period of its `b`.
    fn chart(&self, pairs: &[Pair]) -> Chart<'a> {
        let line = |spelling: &InSpelling| {
            let estimate = |&pair: &Pair| {
                if pair.a == pair.b {
                    return Some(Estimate::within(0.0, None));
                }
                Some((spelling.excess)(pair)?.0)
            };
            Line {
                name: format!("{} spelling", spelling.name),
                estimates: pairs.iter().map(estimate).collect(),
            }
        };
        let labels = pairs.iter().map(|pair| &self.labels[pair.b]);
        Chart {
            unit: self.unit,
            periods: labels.clone().map(period).collect(),
            years: labels
                .map(|label| self.survey.year_of(&label.name))
                .collect(),
            lines: self.spellings.iter().map(line).collect(),
        }
    }

    /// Each chart comes after its name and caption.
    fn on_one_scale(&self, charts: Vec<(String, String, Chart)>) -> Vec<Figure> {
        let range = range_of(charts.iter().flat_map(|(_, _, chart)| &chart.lines));
        let draw = |(name, caption, chart): (String, String, Chart)| {
            figure(format!("{}{name}", self.prefix), caption, |title| {
                chart.draw(title, range)
            })
        };
        charts.into_iter().map(draw).collect()
    }
}

/// A tree for each spelling, on one scale.
pub(super) fn trees(distances: &Distances) -> Vec<Figure> {
    if distances.matrix().labels.len() < MIN_GROUPS_IN_TREE {
        return Vec::new();
    }
    let height = distances
        .matrices
        .iter()
        .map(svg::tree_height)
        .fold(0.0, f64::max);
    let mut figures = Vec::new();
    for matrix in &distances.matrices {
        let spelling = matrix.spelling.name();
        figures.push(figure(
            format!("tree-{spelling}"),
            format!("The groups by likeness, in {spelling} spelling"),
            |title| svg::tree(title, matrix, height),
        ));
    }
    figures
}

pub(super) fn author_map(comparison: &Comparison) -> Figure {
    let frame = &comparison.frame;
    let units = frame.units.iter().zip(&comparison.places);
    let marks: Vec<Mark> = units
        .map(|(unit, &place)| Mark {
            name: &unit.name,
            group: unit.group,
            place,
        })
        .collect();
    let pools = if frame.units.iter().any(|unit| unit.members > 1) {
        " or pool"
    } else {
        ""
    };
    let caption = format!(
        "Each {}{pools}, placed near those that it predicts well",
        frame.unit
    );
    figure("author-map".to_owned(), caption, |title| {
        svg::map(title, &frame.labels, &marks)
    })
}

fn period(label: &Label) -> &str {
    let period = label.period.as_deref();
    period.expect("a series holds only groups with a period")
}
