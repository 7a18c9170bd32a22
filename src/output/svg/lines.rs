//! Lines over time, with bands for their intervals.

use super::{Anchor, Axis, LABEL_GAP, Point, SLANT, Svg, point, shortened, widest};
use crate::distance::Estimate;

/// Okabe and Ito's colours, which stay distinct for colour-blind readers, each with dashes that
/// do so in print.
const STROKES: [(&str, &str); 5] = [
    ("#0072b2", "none"),
    ("#d55e00", "7 4"),
    ("#009e73", "2 3"),
    ("#cc79a7", "10 3 2 3"),
    ("#222222", "4 6"),
];

/// The plot is this wide, unless that would leave a period less than its least width.
const PLOT_WIDTH: f64 = 380.0;
const MIN_PERIOD_WIDTH: f64 = 20.0;
const PLOT_TOP: f64 = 34.0;
const PLOT_BOTTOM: f64 = 280.0;

/// Room for the axis's numbers, and for a row of years.
const MIN_LEFT: f64 = 58.0;
const YEARS_HEIGHT: f64 = 20.0;

/// Slanted names that are closer than this would touch.
const MIN_NAME_GAP: f64 = 15.0;

/// The lines' names share a row of this width.
const LEGEND_WIDTH: f64 = 340.0;
const LEGEND_Y: f64 = 12.0;

pub(in crate::output) struct Line {
    pub name: String,
    /// For each period.
    pub estimates: Vec<Option<Estimate>>,
}

/// The lowest and highest values that these lines and their bands reach, zero included.
pub(in crate::output) fn range_of<'a>(lines: impl IntoIterator<Item = &'a Line>) -> (f64, f64) {
    let estimates = lines
        .into_iter()
        .flat_map(|line| line.estimates.iter().flatten());
    let values = estimates.flat_map(|estimate| [Some(estimate.value), estimate.low, estimate.high]);
    values.flatten().fold((0.0, 0.0), |(low, high), value| {
        (value.min(low), value.max(high))
    })
}

pub(in crate::output) struct Chart<'a> {
    pub unit: &'a str,
    pub periods: Vec<&'a str>,
    /// A year for each period. Without them, periods are evenly spaced.
    pub years: Option<Vec<f64>>,
    pub lines: Vec<Line>,
}

impl Chart<'_> {
    /// On a scale that spans this `range`.
    pub fn draw(&self, title: &str, range: (f64, f64)) -> String {
        let plot = Plot::new(self, range);
        let mut svg = Svg::new(
            title,
            plot.right + 22.0,
            plot.names_top + 28.0 + plot.slant_room,
        );
        for (line, (colour, _)) in self.lines.iter().zip(STROKES) {
            plot.draw_bands(
                &mut svg,
                &line.estimates,
                &format!("fill=\"{}\"", tint(colour, 0.14)),
            );
        }
        plot.draw_axes(&mut svg, self.unit);
        plot.draw_periods(&mut svg);
        let legend_step = LEGEND_WIDTH / self.lines.len().max(2) as f64;
        for (number, (line, (colour, dashes))) in self.lines.iter().zip(STROKES).enumerate() {
            let style = format!(
                "fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\""
            );
            // Its edge shows a band that another covers, or that has a single period.
            let edge = format!("fill=\"none\" stroke=\"{}\"", tint(colour, 0.5));
            plot.draw_bands(&mut svg, &line.estimates, &edge);
            plot.draw_line(&mut svg, &line.estimates, colour, &style);
            let at = point(plot.left + 44.0 + legend_step * number as f64, LEGEND_Y);
            svg.polyline(&[at, point(at.x + 26.0, at.y)], &style);
            svg.text(point(at.x + 32.0, at.y), Anchor::Start, &line.name);
        }
        svg.finish()
    }
}

/// A colour such as `#0072b2` at so much of its strength, on white.
fn tint(colour: &str, strength: f64) -> String {
    let channels = u32::from_str_radix(&colour[1..], 16)
        .expect("the colours are in hexadecimal")
        .to_be_bytes();
    let [_, red, green, blue] =
        channels.map(|channel| 255 - (f64::from(255 - channel) * strength) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Where periods and values lie.
struct Plot {
    periods: Vec<String>,
    /// Each period's place, from 0 at the left to 1 at the right.
    places: Vec<f64>,
    years: Option<Axis>,
    values: Axis,
    /// What slanted names of periods need; nothing if they fit side by side.
    slant_room: f64,
    names_top: f64,
    left: f64,
    right: f64,
}

impl Plot {
    fn new(chart: &Chart, (low, high): (f64, f64)) -> Self {
        let periods: Vec<String> = chart
            .periods
            .iter()
            .map(|period| shortened(period))
            .collect();
        let count = periods.len() as f64;
        let mut places: Vec<f64> = (0..periods.len())
            .map(|at| (at as f64 + 0.5) / count)
            .collect();
        let mut years_axis = None;
        if let Some(years) = chart
            .years
            .as_ref()
            .filter(|years| years.is_sorted_by(|a, b| a < b))
        {
            // Five years to spare keep the ticks whole.
            let axis = Axis::spanning(years[0] - 5.0, years[years.len() - 1] + 5.0);
            places = years.iter().map(|&year| axis.place(year)).collect();
            years_axis = Some(axis);
        }
        let width = PLOT_WIDTH.max(MIN_PERIOD_WIDTH * count);
        let least_gap = places
            .array_windows()
            .map(|[a, b]| b - a)
            .fold(1.0, f64::min);
        let is_slanted = widest(&periods) > width * least_gap - 2.0 || years_axis.is_some();
        let slant_room = if is_slanted {
            widest(&periods) * SLANT
        } else {
            0.0
        };
        let left = slant_room.max(MIN_LEFT);
        Self {
            names_top: PLOT_BOTTOM
                + if years_axis.is_some() {
                    YEARS_HEIGHT
                } else {
                    0.0
                },
            years: years_axis,
            values: Axis::spanning(low, high),
            periods,
            places,
            slant_room,
            left,
            right: left + width,
        }
    }

    fn x(&self, place: f64) -> f64 {
        self.left + (self.right - self.left) * place
    }

    fn at(&self, period: usize, value: f64) -> Point {
        let y = PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * self.values.place(value);
        point(self.x(self.places[period]), y)
    }

    fn draw_axes(&self, svg: &mut Svg, unit: &str) {
        let x = self.left - LABEL_GAP;
        for &tick in &self.values.ticks {
            let y = self.at(0, tick).y;
            let style = if tick == 0.0 {
                "stroke=\"#777\""
            } else {
                "stroke=\"#ddd\""
            };
            svg.polyline(&[point(self.left, y), point(self.right, y)], style);
            svg.text(point(x, y), Anchor::End, &self.values.label(tick));
        }
        svg.styled_text(
            point(LABEL_GAP, LEGEND_Y),
            Anchor::Start,
            "font-weight=\"bold\"",
            unit,
        );
        let Some(years) = &self.years else {
            return;
        };
        for &year in &years.ticks {
            let x = self.x(years.place(year));
            svg.polyline(
                &[point(x, PLOT_BOTTOM), point(x, PLOT_BOTTOM + 4.0)],
                "stroke=\"#777\"",
            );
            svg.text(
                point(x, PLOT_BOTTOM + 13.0),
                Anchor::Middle,
                &years.label(year),
            );
        }
    }

    fn draw_periods(&self, svg: &mut Svg) {
        let mut last_named = f64::MIN;
        for (name, &place) in self.periods.iter().zip(&self.places) {
            let x = self.x(place);
            if self.slant_room == 0.0 {
                svg.text(point(x, self.names_top + 14.0), Anchor::Middle, name);
            } else if x - last_named >= MIN_NAME_GAP {
                svg.slanted_text(point(x + 3.0, self.names_top + 10.0), Anchor::End, name);
                last_named = x;
            }
        }
    }

    /// A period without an interval breaks the band.
    fn draw_bands(&self, svg: &mut Svg, estimates: &[Option<Estimate>], style: &str) {
        let ends = |(period, estimate): (usize, &Option<Estimate>)| {
            let Estimate { low, high, .. } = (*estimate)?;
            Some((self.at(period, low?), self.at(period, high?)))
        };
        let ends: Vec<_> = estimates.iter().enumerate().map(ends).collect();
        for run in ends.split(Option::is_none).filter(|run| !run.is_empty()) {
            let (mut outline, upper): (Vec<Point>, Vec<Point>) =
                run.iter().flatten().copied().unzip();
            outline.extend(upper.iter().rev());
            outline.push(outline[0]);
            svg.polyline(&outline, style);
        }
    }

    fn draw_line(&self, svg: &mut Svg, estimates: &[Option<Estimate>], colour: &str, style: &str) {
        let place = |(period, estimate): (usize, &Option<Estimate>)| {
            Some(self.at(period, (*estimate)?.value))
        };
        let points: Vec<Point> = estimates.iter().enumerate().filter_map(place).collect();
        svg.polyline(&points, style);
        for point in points {
            svg.dot(point, colour);
        }
    }
}
