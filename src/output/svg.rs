//! Figures as SVG. Sizes follow from the labels, so that none overlap.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::html::escape;
use crate::distance::{Estimate, Matrix};
use crate::model::corpus::Label;

/// Okabe and Ito's colours, which stay distinct for colour-blind readers; the dashes do so in print.
const STROKES: [(&str, &str); 5] = [
    ("#0072b2", "none"),
    ("#d55e00", "7 4"),
    ("#009e73", "2 3"),
    ("#cc79a7", "10 3 2 3"),
    ("#222222", "4 6"),
];

/// A generous width for a letter at the figures' font size.
const LETTER: f64 = 7.6;

struct Svg(String);

impl Svg {
    fn new(title: &str, width: f64, height: f64) -> Self {
        Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\" role=\"img\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#222\"><title>{}</title><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
            escape(title)
        ))
    }

    fn text(&mut self, (x, y): (f64, f64), anchor: &str, style: &str, text: &str) {
        let _ = writeln!(
            self.0,
            "<text x=\"{x:.1}\" y=\"{:.1}\" text-anchor=\"{anchor}\" {style}>{}</text>",
            y + 4.0,
            escape(text)
        );
    }

    fn slanted(&mut self, (x, y): (f64, f64), anchor: &str, text: &str) {
        self.text(
            (x, y),
            anchor,
            &format!("transform=\"rotate(-45 {x:.1} {y:.1})\""),
            text,
        );
    }

    fn path(&mut self, points: &[(f64, f64)], style: &str) {
        let points: Vec<String> = points
            .iter()
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect();
        let _ = writeln!(
            self.0,
            "<polyline points=\"{}\" {style}/>",
            points.join(" ")
        );
    }

    fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

fn shortened(label: &str) -> String {
    if label.chars().count() > 30 {
        label
            .chars()
            .take(14)
            .chain(['…'])
            .chain(label.chars().skip(label.chars().count() - 15))
            .collect()
    } else {
        label.to_owned()
    }
}

fn widest(labels: &[String]) -> f64 {
    labels.iter().map(|label| label.width()).max().unwrap_or(0) as f64 * LETTER
}

fn group_names(labels: &[Label]) -> Vec<String> {
    labels.iter().map(|label| shortened(&label.name)).collect()
}

/// Round values that span a range, and the decimals that they need.
fn ticks(low: f64, high: f64) -> (Vec<f64>, usize) {
    let rough = (high - low).max(0.05) / 5.0;
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|step| *step >= rough)
        .unwrap_or(10.0 * power);
    let first = (low / step).floor() as i64;
    (
        (first..=((high / step).ceil() as i64).max(first + 1))
            .map(|at| at as f64 * step)
            .collect(),
        (-step.log10().floor()).max(0.0) as usize,
    )
}

/// A value for each row and column, shaded from `low` to `high`.
pub(super) fn heat_map(
    title: &str,
    labels: &[Label],
    value: impl Fn(usize, usize) -> f64,
    (low, high): (f64, f64),
) -> String {
    let names = group_names(labels);
    let numbered = names.len() <= 18;
    let (width, height) = if numbered { (46.0, 32.0) } else { (20.0, 20.0) };
    let (left, top) = (widest(&names) + 14.0, widest(&names) * 0.72 + 20.0);
    let (right, bottom) = (
        left + width * names.len() as f64,
        top + height * names.len() as f64,
    );
    let mut svg = Svg::new(title, (right + top * 0.8).max(left + 210.0), bottom + 40.0);
    // One hue from light to dark reads the same in grey.
    let cell = |svg: &mut Svg,
                (x, y): (f64, f64),
                (width, height): (f64, f64),
                depth: f64,
                tip: &str| {
        let [red, green, blue] = [(247.0, 8.0), (251.0, 69.0), (255.0, 148.0)]
            .map(|(light, dark): (f64, f64)| (light + (dark - light) * depth) as u8);
        let _ = writeln!(
            svg.0,
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width}\" height=\"{height}\" fill=\"#{red:02x}{green:02x}{blue:02x}\"><title>{}</title></rect>",
            escape(tip)
        );
    };
    for (a, name) in names.iter().enumerate() {
        svg.text(
            (left - 6.0, top + height * (a as f64 + 0.5)),
            "end",
            "",
            name,
        );
        svg.slanted(
            (left + width * (a as f64 + 0.5) - 2.0, top - 8.0),
            "start",
            name,
        );
        for (b, other) in names.iter().enumerate() {
            let (x, y, value) = (
                left + width * b as f64,
                top + height * a as f64,
                value(a, b),
            );
            // By ratio, or one far pair would leave all the others white.
            let depth = (value / low).ln() / (high / low).ln().max(1e-9);
            cell(
                &mut svg,
                (x, y),
                (width - 1.0, height - 1.0),
                depth,
                &format!("{name}, {other}: {value:.2}"),
            );
            if numbered {
                let decimals = if value < 100.0 { 2 } else { 0 };
                svg.text(
                    (x + width / 2.0, y + height / 2.0),
                    "middle",
                    if depth > 0.6 { "fill=\"#fff\"" } else { "" },
                    &format!("{value:.decimals$}"),
                );
            }
        }
    }
    (0..20).for_each(|step| {
        cell(
            &mut svg,
            (left + 46.0 + 5.0 * f64::from(step), bottom + 14.0),
            (5.0, 12.0),
            f64::from(step) / 19.0,
            "Scale",
        )
    });
    svg.text(
        (left + 40.0, bottom + 20.0),
        "end",
        "",
        &format!("{low:.2}"),
    );
    svg.text(
        (left + 152.0, bottom + 20.0),
        "start",
        "",
        &format!("{high:.*}", if high < 1000.0 { 2 } else { 0 }),
    );
    svg.finish()
}

/// Named lines over periods, with bands for the intervals.
pub(super) fn lines(
    [title, unit]: [&str; 2],
    periods: &[&str],
    lines: &[(String, Vec<Estimate>)],
    landmark: Option<(&str, f64)>,
) -> String {
    let periods: Vec<String> = periods.iter().map(|period| shortened(period)).collect();
    let estimates = lines.iter().flat_map(|(_, estimates)| estimates);
    let ends = |estimate: &Estimate| {
        estimate
            .interval
            .unwrap_or((estimate.value, estimate.value))
    };
    let values = estimates
        .flat_map(|estimate| <[f64; 2]>::from(ends(estimate)))
        .chain(landmark.map(|(_, value)| value));
    let (ticks, decimals) = ticks(
        values.clone().fold(f64::MAX, f64::min),
        values.fold(f64::MIN, f64::max),
    );
    let step = (380.0 / periods.len() as f64).max(20.0);
    let slant = widest(&periods) > step - 2.0;
    let (left, top, bottom) = (
        if slant {
            (widest(&periods) * 0.72).max(58.0)
        } else {
            58.0
        },
        if landmark.is_some() { 52.0 } else { 34.0 },
        280.0,
    );
    let right = left + step * periods.len() as f64;
    let mut svg = Svg::new(
        title,
        right + 12.0,
        bottom + 28.0 + if slant { widest(&periods) * 0.72 } else { 0.0 },
    );
    let x = |at: usize| left + step * (at as f64 + 0.5);
    let y = |value: f64| {
        bottom - (bottom - top) * (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0])
    };
    for &tick in &ticks {
        svg.path(&[(left, y(tick)), (right, y(tick))], "stroke=\"#ddd\"");
        svg.text(
            (left - 6.0, y(tick)),
            "end",
            "",
            &format!("{tick:.decimals$}"),
        );
    }
    svg.text((left - 6.0, 12.0), "end", "font-weight=\"bold\"", unit);
    for (at, period) in periods.iter().enumerate() {
        if slant {
            svg.slanted((x(at) + 3.0, bottom + 10.0), "end", period)
        } else {
            svg.text((x(at), bottom + 14.0), "middle", "", period)
        }
    }
    let legend = |svg: &mut Svg, (x, y): (f64, f64), style: &str, name: &str| {
        svg.path(&[(x, y), (x + 26.0, y)], style);
        svg.text((x + 32.0, y), "start", "", name);
    };
    if let Some((name, value)) = landmark {
        let style = "stroke=\"#555\" stroke-dasharray=\"2 3\"";
        svg.path(&[(left, y(value)), (right, y(value))], style);
        legend(
            &mut svg,
            (left + 10.0, 30.0),
            style,
            &format!("{name}, {value:.2}"),
        );
    }
    for (line, ((name, estimates), (colour, dashes))) in lines.iter().zip(STROKES).enumerate() {
        let points: Vec<(usize, &Estimate)> = estimates.iter().enumerate().collect();
        // A period without an interval breaks the band.
        for run in points.split(|(_, estimate)| estimate.interval.is_none()) {
            let edge = |pick: fn((f64, f64)) -> f64| {
                run.iter()
                    .map(move |&(at, estimate)| (x(at), y(pick(ends(estimate)))))
            };
            let outline: Vec<_> = edge(|ends| ends.0)
                .chain(edge(|ends| ends.1).rev())
                .collect();
            svg.path(
                &outline,
                &format!(
                    "fill=\"{colour}\" stroke=\"{colour}\" stroke-width=\"{}\" opacity=\"0.16\"",
                    if run.len() == 1 { 8 } else { 0 }
                ),
            );
        }
        let style = format!(
            "fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\""
        );
        let points: Vec<_> = points
            .iter()
            .map(|&(at, estimate)| (x(at), y(estimate.value)))
            .collect();
        svg.path(&points, &style);
        points.iter().for_each(|(x, y)| {
            svg.0.push_str(&format!(
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.2\" fill=\"{colour}\"/>\n"
            ))
        });
        legend(
            &mut svg,
            (
                left + 10.0 + (370.0 / lines.len().max(2) as f64) * line as f64,
                12.0,
            ),
            &style,
            name,
        );
    }
    svg.finish()
}

/// The groups joined by average linkage (UPGMA) on their excess distances.
pub(super) fn tree(title: &str, matrix: &Matrix) -> String {
    let names = group_names(&matrix.labels);
    let groups = 0..names.len();
    let excess: Vec<Vec<f64>> = groups
        .clone()
        .map(|a| {
            groups
                .clone()
                .map(|b| matrix.excess(a, b).value.max(0.0))
                .collect()
        })
        .collect();
    let mut clusters: Vec<Vec<usize>> = groups.map(|group| vec![group]).collect();
    // Each join: a member of either side, and the distance between the sides.
    let mut joins = Vec::new();
    let between = |a: &[usize], b: &[usize]| {
        a.iter()
            .flat_map(|&a| b.iter().map(move |&b| (a, b)))
            .map(|(a, b)| excess[a][b])
            .sum::<f64>()
            / (a.len() * b.len()) as f64
    };
    while let Some((distance, a, b)) = (0..clusters.len())
        .flat_map(|b| (0..b).map(move |a| (a, b)))
        .map(|(a, b)| (between(&clusters[a], &clusters[b]), a, b))
        .min_by(|x, y| x.0.total_cmp(&y.0))
    {
        joins.push((clusters[a][0], clusters[b][0], distance));
        let joined = clusters.remove(b);
        clusters[a].extend(joined);
    }

    let (ticks, decimals) = ticks(0.0, joins.last().map_or(0.0, |join| join.2));
    let (left, bottom) = (
        widest(&names).max(40.0) + 14.0,
        12.0 + 22.0 * names.len() as f64,
    );
    let mut svg = Svg::new(title, left + 410.0, bottom + 46.0);
    let x = |distance: f64| left + 380.0 * distance / ticks[ticks.len() - 1];
    for &tick in &ticks {
        svg.path(&[(x(tick), 6.0), (x(tick), bottom)], "stroke=\"#e4e4e4\"");
        svg.text(
            (x(tick), bottom + 12.0),
            "middle",
            "",
            &format!("{tick:.decimals$}"),
        );
    }
    svg.text(
        (left + 190.0, bottom + 32.0),
        "middle",
        "",
        "PLD above the self-distances",
    );
    let mut tips = vec![(left, 0.0); names.len()];
    for (row, &group) in clusters.iter().flatten().enumerate() {
        tips[group].1 = 20.0 + 22.0 * row as f64;
        svg.text((left - 6.0, tips[group].1), "end", "", &names[group]);
    }
    for (a, b, distance) in joins {
        svg.path(
            &[
                tips[a],
                (x(distance), tips[a].1),
                (x(distance), tips[b].1),
                tips[b],
            ],
            "fill=\"none\" stroke=\"#0072b2\" stroke-width=\"1.6\"",
        );
        tips[a] = (x(distance), (tips[a].1 + tips[b].1) / 2.0);
    }
    svg.finish()
}
