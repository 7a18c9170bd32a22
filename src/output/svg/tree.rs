//! The groups joined by average linkage (UPGMA) on their excess distances.

use super::{Anchor, Axis, LABEL_GAP, Svg, group_names, point, widest};
use crate::distance::Matrix;

const PLOT_WIDTH: f64 = 380.0;
const ROW_HEIGHT: f64 = 22.0;
const BRANCH_STYLE: &str = "fill=\"none\" stroke=\"#0072b2\" stroke-width=\"1.6\"";

/// Two clusters that become one, each known by its first group.
struct Join {
    a: usize,
    b: usize,
    distance: f64,
}

struct Dendrogram {
    /// The closest first.
    joins: Vec<Join>,
    /// The groups in an order in which no branches cross.
    leaves: Vec<usize>,
}

/// The excess at which the last two clusters join.
pub(in crate::output) fn tree_height(matrix: &Matrix) -> f64 {
    average_linkage(matrix)
        .joins
        .last()
        .map_or(0.0, |root| root.distance)
}

/// Its axis reaches `height` at least.
pub(in crate::output) fn tree(title: &str, matrix: &Matrix, height: f64) -> String {
    let names = group_names(&matrix.labels);
    let Dendrogram { joins, leaves } = average_linkage(matrix);
    let axis = Axis::spanning(0.0, height);
    let left = widest(&names).max(40.0) + 14.0;
    let bottom = 12.0 + ROW_HEIGHT * names.len() as f64;
    let x = |distance: f64| left + PLOT_WIDTH * distance / axis.high();

    let mut svg = Svg::new(title, left + (PLOT_WIDTH + 30.0), bottom + 46.0);
    for &tick in &axis.ticks {
        let x = x(tick);
        svg.polyline(&[point(x, 6.0), point(x, bottom)], "stroke=\"#e4e4e4\"");
        svg.text(point(x, bottom + 12.0), Anchor::Middle, &axis.label(tick));
    }
    let below_axis = point(left + PLOT_WIDTH / 2.0, bottom + 32.0);
    svg.text(below_axis, Anchor::Middle, "PLD above the self-distances");

    // Where each cluster's branch has got to, by its first group.
    let mut tips = vec![point(left, 0.0); names.len()];
    for (row, group) in leaves.into_iter().enumerate() {
        let y = 20.0 + ROW_HEIGHT * row as f64;
        tips[group].y = y;
        svg.text(point(left - LABEL_GAP, y), Anchor::End, &names[group]);
    }
    for join in joins {
        let a = tips[join.a];
        let b = tips[join.b];
        let x = x(join.distance);
        svg.polyline(&[a, point(x, a.y), point(x, b.y), b], BRANCH_STYLE);
        tips[join.a] = point(x, (a.y + b.y) / 2.0);
    }
    svg.finish()
}

fn average_linkage(matrix: &Matrix) -> Dendrogram {
    let mut excess: Vec<Vec<f64>> = Vec::new();
    for a in matrix.groups() {
        let row = matrix.groups().map(|b| matrix.excess(a, b).value.max(0.0));
        excess.push(row.collect());
    }
    let mut clusters: Vec<Vec<usize>> = matrix.groups().map(|group| vec![group]).collect();
    let mut joins = Vec::new();
    while clusters.len() > 1 {
        let (a, b, distance) = closest(&clusters, &excess);
        joins.push(Join {
            a: clusters[a][0],
            b: clusters[b][0],
            distance,
        });
        let joined = clusters.remove(b);
        clusters[a].extend(joined);
    }
    Dendrogram {
        joins,
        leaves: clusters.concat(),
    }
}

/// The positions of the two closest clusters, the lower first, and their distance.
fn closest(clusters: &[Vec<usize>], excess: &[Vec<f64>]) -> (usize, usize, f64) {
    let mut closest = (0, 1);
    let mut least = f64::INFINITY;
    for b in 0..clusters.len() {
        for a in 0..b {
            let distance = mean_between(&clusters[a], &clusters[b], excess);
            if distance < least {
                closest = (a, b);
                least = distance;
            }
        }
    }
    (closest.0, closest.1, least)
}

fn mean_between(first: &[usize], second: &[usize], excess: &[Vec<f64>]) -> f64 {
    let mut sum = 0.0;
    for &a in first {
        for &b in second {
            sum += excess[a][b];
        }
    }
    sum / (first.len() * second.len()) as f64
}
