//! Lines over periods, with bands for their intervals.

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
const PLOT_BOTTOM: f64 = 280.0;

/// Room for the axis's numbers.
const MIN_LEFT: f64 = 58.0;

/// The lines' names share a row of this width; the landmark's has a second row.
const LEGEND_WIDTH: f64 = 370.0;
const LEGEND_Y: f64 = 12.0;
const LANDMARK_LEGEND_Y: f64 = 30.0;

/// Named lines, each with an estimate for each period. A landmark is a named level.
pub(in crate::output) fn lines(
    [title, unit]: [&str; 2],
    periods: &[&str],
    lines: &[(String, Vec<Estimate>)],
    landmark: Option<(&str, f64)>,
) -> String {
    let plot = Plot::new(periods, lines, landmark.map(|(_, level)| level));
    let mut svg = Svg::new(
        title,
        plot.right + 12.0,
        PLOT_BOTTOM + 28.0 + plot.slant_room,
    );
    plot.draw_axes(&mut svg, unit);
    let legend_left = plot.left + 10.0;
    if let Some((name, level)) = landmark {
        let style = "stroke=\"#555\" stroke-dasharray=\"2 3\"";
        plot.draw_level(&mut svg, level, style);
        let at = point(legend_left, LANDMARK_LEGEND_Y);
        draw_legend(&mut svg, at, style, &format!("{name}, {level:.2}"));
    }
    let legend_step = LEGEND_WIDTH / lines.len().max(2) as f64;
    for (number, ((name, estimates), (colour, dashes))) in lines.iter().zip(STROKES).enumerate() {
        let style = format!(
            "fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\""
        );
        plot.draw_bands(&mut svg, estimates, colour);
        plot.draw_line(&mut svg, estimates, colour, &style);
        let at = point(legend_left + legend_step * number as f64, LEGEND_Y);
        draw_legend(&mut svg, at, &style, name);
    }
    svg.finish()
}

/// Where periods and values lie.
struct Plot {
    periods: Vec<String>,
    axis: Axis,
    period_width: f64,
    /// What slanted names of periods need; nothing if they fit side by side.
    slant_room: f64,
    left: f64,
    right: f64,
    top: f64,
}

impl Plot {
    fn new(periods: &[&str], lines: &[(String, Vec<Estimate>)], landmark: Option<f64>) -> Self {
        let periods: Vec<String> = periods.iter().map(|period| shortened(period)).collect();
        let mut values = Vec::from_iter(landmark);
        for estimate in lines.iter().flat_map(|(_, estimates)| estimates) {
            values.push(estimate.value);
            values.extend(estimate.low);
            values.extend(estimate.high);
        }
        let low = values.iter().copied().fold(f64::MAX, f64::min);
        let high = values.iter().copied().fold(f64::MIN, f64::max);

        let period_width = (PLOT_WIDTH / periods.len() as f64).max(MIN_PERIOD_WIDTH);
        let slanted = widest(&periods) > period_width - 2.0;
        let slant_room = if slanted {
            widest(&periods) * SLANT
        } else {
            0.0
        };
        let left = slant_room.max(MIN_LEFT);
        Self {
            axis: Axis::spanning(low, high),
            period_width,
            slant_room,
            left,
            right: left + period_width * periods.len() as f64,
            top: if landmark.is_some() { 52.0 } else { 34.0 },
            periods,
        }
    }

    fn x(&self, period: usize) -> f64 {
        self.left + self.period_width * (period as f64 + 0.5)
    }

    fn y(&self, value: f64) -> f64 {
        let range = self.axis.high() - self.axis.low();
        PLOT_BOTTOM - (PLOT_BOTTOM - self.top) * (value - self.axis.low()) / range
    }

    fn draw_level(&self, svg: &mut Svg, value: f64, style: &str) {
        let y = self.y(value);
        svg.polyline(&[point(self.left, y), point(self.right, y)], style);
    }

    fn draw_axes(&self, svg: &mut Svg, unit: &str) {
        let x = self.left - LABEL_GAP;
        for &tick in &self.axis.ticks {
            self.draw_level(svg, tick, "stroke=\"#ddd\"");
            svg.text(point(x, self.y(tick)), Anchor::End, &self.axis.label(tick));
        }
        svg.styled_text(
            point(x, LEGEND_Y),
            Anchor::End,
            "font-weight=\"bold\"",
            unit,
        );
        for (period, name) in self.periods.iter().enumerate() {
            let x = self.x(period);
            if self.slant_room > 0.0 {
                svg.slanted_text(point(x + 3.0, PLOT_BOTTOM + 10.0), Anchor::End, name);
            } else {
                svg.text(point(x, PLOT_BOTTOM + 14.0), Anchor::Middle, name);
            }
        }
    }

    /// A period without an interval breaks the band.
    fn draw_bands(&self, svg: &mut Svg, estimates: &[Estimate], colour: &str) {
        let mut lower = Vec::new();
        let mut upper = Vec::new();
        for (period, estimate) in estimates.iter().enumerate() {
            if let (Some(low), Some(high)) = (estimate.low, estimate.high) {
                lower.push(point(self.x(period), self.y(low)));
                upper.push(point(self.x(period), self.y(high)));
            } else {
                draw_band(svg, &lower, &upper, colour);
                lower.clear();
                upper.clear();
            }
        }
        draw_band(svg, &lower, &upper, colour);
    }

    fn draw_line(&self, svg: &mut Svg, estimates: &[Estimate], colour: &str, style: &str) {
        let points: Vec<Point> = (estimates.iter().enumerate())
            .map(|(period, estimate)| point(self.x(period), self.y(estimate.value)))
            .collect();
        svg.polyline(&points, style);
        for point in points {
            svg.dot(point, colour);
        }
    }
}

fn draw_band(svg: &mut Svg, lower: &[Point], upper: &[Point], colour: &str) {
    let outline: Vec<Point> = lower.iter().chain(upper.iter().rev()).copied().collect();
    // The band of a single period has no area, so its stroke shows it.
    let stroke = if lower.len() == 1 { 8 } else { 0 };
    let style =
        format!("fill=\"{colour}\" stroke=\"{colour}\" stroke-width=\"{stroke}\" opacity=\"0.16\"");
    svg.polyline(&outline, &style);
}

fn draw_legend(svg: &mut Svg, at: Point, style: &str, name: &str) {
    svg.polyline(&[at, point(at.x + 26.0, at.y)], style);
    svg.text(point(at.x + 32.0, at.y), Anchor::Start, name);
}
