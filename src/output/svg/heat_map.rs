//! A square of shaded cells.

use super::{Anchor, LABEL_GAP, Point, SLANT, Svg, group_names, point, widest};
use crate::model::label::Label;
use crate::output::Cell;

/// With more groups than this the cells are small and hold no numbers, so that the map fits a page.
const MAX_GROUPS_WITH_NUMBERS: usize = 18;

/// The ends of the scale as red, green and blue. One hue from light to dark reads the same in grey.
const LIGHTEST: [f64; 3] = [247.0, 251.0, 255.0];
const DARKEST: [f64; 3] = [8.0, 69.0, 148.0];

/// On a cell that is darker than this, the number is white.
const MAX_DEPTH_FOR_DARK_TEXT: f64 = 0.6;

/// The shades in the key, and the room that it needs with its numbers.
const KEY_STEPS: u32 = 20;
const KEY_WIDTH: f64 = 210.0;

/// A value for each row and column, where there is one, shaded from `low` to `high`. A value may
/// come with a sign that follows it.
pub(in crate::output) fn heat_map(
    title: &str,
    labels: &[Label],
    value: impl Fn(usize, usize) -> Option<(f64, &'static str)>,
    (low, high): (f64, f64),
) -> String {
    let names = group_names(labels);
    let numbered = names.len() <= MAX_GROUPS_WITH_NUMBERS;
    let width = if numbered { 46.0 } else { 20.0 };
    let height = if numbered { 32.0 } else { 20.0 };
    let left = widest(&names) + 14.0;
    let top = widest(&names) * SLANT + 20.0;
    let right = left + width * names.len() as f64;
    let bottom = top + height * names.len() as f64;
    // The last column's label slants past the right edge.
    let full_width = (right + top * 0.8).max(left + KEY_WIDTH);
    let mut svg = Svg::new(title, full_width, bottom + 40.0);

    for (row, name) in names.iter().enumerate() {
        let middle = row as f64 + 0.5;
        svg.text(
            point(left - LABEL_GAP, top + height * middle),
            Anchor::End,
            name,
        );
        svg.slanted_text(
            point(left + width * middle - 2.0, top - 8.0),
            Anchor::Start,
            name,
        );
        for (column, other) in names.iter().enumerate() {
            let Some((value, sign)) = value(row, column) else {
                continue;
            };
            // By its root, or one far pair would leave all the others white.
            let depth = ((value - low) / (high - low).max(1e-9))
                .clamp(0.0, 1.0)
                .sqrt();
            let number = format!("{}{sign}", Cell::Number(value, decimals(value, high)));
            let corner = point(left + width * column as f64, top + height * row as f64);
            let tip = format!("{name}, {other}: {number}");
            svg.rectangle(corner, width - 1.0, height - 1.0, &shade(depth), &tip);
            if numbered {
                let centre = point(corner.x + width / 2.0, corner.y + height / 2.0);
                draw_number(&mut svg, centre, &number, depth);
            }
        }
    }
    draw_key(&mut svg, point(left, bottom), low, high);
    svg.finish()
}

/// As many as fit a cell, on a scale that reaches `high`.
fn decimals(value: f64, high: f64) -> usize {
    if high < 1.0 {
        3
    } else if value < 100.0 {
        2
    } else {
        0
    }
}

/// The colour at a depth from 0 to 1.
fn shade(depth: f64) -> String {
    let channel = |at: usize| (LIGHTEST[at] + (DARKEST[at] - LIGHTEST[at]) * depth) as u8;
    format!("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2))
}

fn draw_number(svg: &mut Svg, centre: Point, number: &str, depth: f64) {
    let is_dark = depth > MAX_DEPTH_FOR_DARK_TEXT;
    let style = if is_dark { "fill=\"#fff\"" } else { "" };
    svg.styled_text(centre, Anchor::Middle, style, number);
}

/// The scale, below the map's lower left corner.
fn draw_key(svg: &mut Svg, Point { x, y }: Point, low: f64, high: f64) {
    for step in 0..KEY_STEPS {
        let corner = point(x + 46.0 + 5.0 * f64::from(step), y + 14.0);
        let depth = f64::from(step) / f64::from(KEY_STEPS - 1);
        svg.rectangle(corner, 5.0, 12.0, &shade(depth), "Scale");
    }
    let decimals = decimals(high, high);
    svg.text(point(x + 40.0, y + 20.0), Anchor::End, &format!("{low:.2}"));
    svg.text(
        point(x + 152.0, y + 20.0),
        Anchor::Start,
        &format!("{high:.decimals$}"),
    );
}
