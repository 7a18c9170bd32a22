//! Figures as SVG. Sizes follow from the labels, so that none overlap.
//!
//! Lengths are in pixels. They and the other limits of layout were set by judgement.

mod heat_map;
mod lines;
mod map;
mod pdf;
mod tree;

pub(super) use heat_map::heat_map;
pub(super) use lines::{Chart, Line, range_of};
pub(super) use map::{Mark, map};
pub(super) use pdf::to_pdf;
pub(super) use tree::{tree, tree_height};
use unicode_width::UnicodeWidthStr;

use super::html::escape;
use crate::model::label::Label;

/// A generous width for a letter at the figures' font size.
const LETTER_WIDTH: f64 = 7.6;

/// From the middle of a line of text down to its baseline.
const BASELINE: f64 = 4.0;

/// The room that a label at 45° takes along either axis, for its length: a little over √½.
const SLANT: f64 = 0.72;

/// Between a label and what it names.
const LABEL_GAP: f64 = 6.0;

/// A longer label loses its middle.
const MAX_LABEL_CHARS: usize = 30;

#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// Which part of a text stands at its point.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Anchor {
    Start,
    Middle,
    End,
}

struct Svg(String);

impl Svg {
    fn new(title: &str, width: f64, height: f64) -> Self {
        Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
             viewBox=\"0 0 {width:.0} {height:.0}\" role=\"img\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#222\">\
             <title>{}</title><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
            escape(title)
        ))
    }

    fn text(&mut self, at: Point, anchor: Anchor, text: &str) {
        self.styled_text(at, anchor, "", text);
    }

    fn styled_text(&mut self, at: Point, anchor: Anchor, style: &str, text: &str) {
        self.0 += &format!(
            "<text x=\"{:.1}\" y=\"{:.1}\" text-anchor=\"{anchor}\" {style}>{}</text>\n",
            at.x,
            at.y + BASELINE,
            escape(text)
        );
    }

    fn slanted_text(&mut self, at: Point, anchor: Anchor, text: &str) {
        let style = format!("transform=\"rotate(-45 {:.1} {:.1})\"", at.x, at.y);
        self.styled_text(at, anchor, &style, text);
    }

    fn polyline(&mut self, points: &[Point], style: &str) {
        self.0 += &format!("<polyline points=\"{}\" {style}/>\n", written(points));
    }

    fn polygon(&mut self, points: &[Point], colour: &str, tip: &str) {
        let (points, tip) = (written(points), escape(tip));
        self.0 += &format!(
            "<polygon points=\"{points}\" fill=\"{colour}\"><title>{tip}</title></polygon>\n"
        );
    }

    fn dot(&mut self, Point { x, y }: Point, colour: &str) {
        self.0 += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.2\" fill=\"{colour}\"/>\n");
    }

    fn rectangle(&mut self, corner: Point, width: f64, height: f64, colour: &str, tip: &str) {
        self.0 += &format!(
            "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{width}\" height=\"{height}\" \
             fill=\"{colour}\"><title>{}</title></rect>\n",
            corner.x,
            corner.y,
            escape(tip)
        );
    }

    fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

fn written(points: &[Point]) -> String {
    let points = points.iter().map(|Point { x, y }| format!("{x:.1},{y:.1}"));
    Vec::from_iter(points).join(" ")
}

fn shortened(label: &str) -> String {
    let chars: Vec<char> = label.chars().collect();
    if chars.len() <= MAX_LABEL_CHARS {
        return label.to_owned();
    }
    let start = String::from_iter(&chars[..MAX_LABEL_CHARS / 2 - 1]);
    let end = String::from_iter(&chars[chars.len() - MAX_LABEL_CHARS / 2..]);
    format!("{start}…{end}")
}

fn widest(labels: &[String]) -> f64 {
    let letters = labels.iter().map(|label| label.width()).fold(0, usize::max);
    letters as f64 * LETTER_WIDTH
}

fn group_names(labels: &[Label]) -> Vec<String> {
    labels.iter().map(|label| shortened(&label.name)).collect()
}

/// Two or more round values that span a range.
struct Axis {
    ticks: Vec<f64>,
    decimals: usize,
}

impl Axis {
    /// About how many steps there are between the ticks.
    const STEPS: f64 = 5.0;
    /// A narrower range is widened, so that its ticks need at most two decimals.
    const MIN_RANGE: f64 = 0.05;

    fn spanning(low: f64, high: f64) -> Self {
        let step = round_up((high - low).max(Self::MIN_RANGE) / Self::STEPS);
        let first = (low / step).floor() as i64;
        let last = ((high / step).ceil() as i64).max(first + 1);
        Self {
            ticks: (first..=last).map(|at| at as f64 * step).collect(),
            decimals: (-step.log10().floor()).max(0.0) as usize,
        }
    }

    fn low(&self) -> f64 {
        self.ticks[0]
    }

    fn high(&self) -> f64 {
        self.ticks[self.ticks.len() - 1]
    }

    /// From 0 at its low end to 1 at its high end.
    fn place(&self, value: f64) -> f64 {
        (value - self.low()) / (self.high() - self.low())
    }

    fn label(&self, tick: f64) -> String {
        format!("{tick:.*}", self.decimals)
    }
}

/// The least of 1, 2 or 5 times a power of ten that is no smaller than `value`.
fn round_up(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    for digit in [1.0, 2.0, 5.0] {
        if digit * power >= value {
            return digit * power;
        }
    }
    10.0 * power
}
