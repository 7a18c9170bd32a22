//! Units as marks on a plane, with a colour and shape for each group.

use super::{Anchor, LABEL_GAP, Point, Svg, group_names, point, shortened, widest};
use crate::model::label::Label;

const SIDE: f64 = 520.0;
const MARGIN: f64 = 16.0;
const ROW_HEIGHT: f64 = 18.0;

/// Okabe and Ito's colours. With the shapes they tell 21 groups apart; more get no key.
const COLOURS: [&str; 7] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#222222", "#e69f00", "#56b4e9",
];
const SHAPES: [&[(f64, f64)]; 3] = [
    &[(-3.5, -3.5), (3.5, -3.5), (3.5, 3.5), (-3.5, 3.5)],
    &[(0.0, -5.0), (4.5, 3.5), (-4.5, 3.5)],
    &[(0.0, -5.0), (5.0, 0.0), (0.0, 5.0), (-5.0, 0.0)],
];

/// Names are written smaller than other text.
const NAME_SCALE: f64 = 0.75;

pub(in crate::output) struct Mark<'a> {
    pub name: &'a str,
    pub group: usize,
    pub place: [f64; 2],
}

/// Both axes have one scale. A mark is named where there is room.
pub(in crate::output) fn map(title: &str, labels: &[Label], marks: &[Mark]) -> String {
    let mut groups = group_names(labels);
    if groups.len() > COLOURS.len() * SHAPES.len() {
        groups.clear();
    }
    let points = fitted(marks);
    let bottom = points
        .iter()
        .map(|point| point.y + MARGIN)
        .fold(MARGIN + ROW_HEIGHT * groups.len() as f64, f64::max);
    let right = SIDE + 2.0 * MARGIN;
    let mut svg = Svg::new(title, right + widest(&groups) + 34.0, bottom + 1.0);
    let corners = [
        (0.5, 0.5),
        (right, 0.5),
        (right, bottom),
        (0.5, bottom),
        (0.5, 0.5),
    ];
    svg.polyline(
        &corners.map(|(x, y)| point(x, y)),
        "fill=\"none\" stroke=\"#ccc\"",
    );

    for (group, name) in groups.iter().enumerate() {
        let at = point(right + 16.0, MARGIN + ROW_HEIGHT * group as f64);
        draw_mark(&mut svg, at, group, name);
        svg.text(point(at.x + 2.0 * LABEL_GAP, at.y), Anchor::Start, name);
    }
    let mut taken: Vec<Room> = points
        .iter()
        .map(|at| Room {
            left: at.x - 4.0,
            right: at.x + 4.0,
            y: at.y,
        })
        .collect();
    for (mark, &at) in marks.iter().zip(&points) {
        draw_mark(
            &mut svg,
            at,
            mark.group,
            &format!("{} ({})", mark.name, labels[mark.group].name),
        );
        let name = shortened(mark.name.rsplit('/').next().unwrap_or(mark.name));
        let width = NAME_SCALE * widest(std::slice::from_ref(&name));
        let sides = [
            (Anchor::Start, at.x + LABEL_GAP, at.x + LABEL_GAP),
            (Anchor::End, at.x - LABEL_GAP, at.x - LABEL_GAP - width),
        ];
        for (anchor, x, left) in sides {
            let room = Room {
                left,
                right: left + width,
                y: at.y,
            };
            if room.left > 0.0
                && room.right < right
                && !taken.iter().any(|other| room.overlaps(other))
            {
                svg.styled_text(
                    point(x, at.y - 1.0),
                    anchor,
                    "font-size=\"9\" fill=\"#555\"",
                    &name,
                );
                taken.push(room);
                break;
            }
        }
    }
    svg.finish()
}

/// What a mark or name takes up of a line.
struct Room {
    left: f64,
    right: f64,
    y: f64,
}

impl Room {
    fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right && (self.y - other.y).abs() < 10.0
    }
}

fn fitted(marks: &[Mark]) -> Vec<Point> {
    let values = |axis: usize| marks.iter().map(move |mark| mark.place[axis]);
    let low = [0, 1].map(|axis| values(axis).fold(f64::MAX, f64::min));
    let high = [0, 1].map(|axis| values(axis).fold(f64::MIN, f64::max));
    let range = (high[0] - low[0]).max(high[1] - low[1]).max(f64::EPSILON);
    let fit = |mark: &Mark, axis: usize| MARGIN + SIDE * (mark.place[axis] - low[axis]) / range;
    marks
        .iter()
        .map(|mark| point(fit(mark, 0), fit(mark, 1)))
        .collect()
}

fn draw_mark(svg: &mut Svg, at: Point, group: usize, tip: &str) {
    let corners = SHAPES[group % SHAPES.len()]
        .iter()
        .map(|(x, y)| point(at.x + x, at.y + y));
    svg.polygon(
        &Vec::from_iter(corners),
        COLOURS[group % COLOURS.len()],
        tip,
    );
}
