//! Places the units on a plane, by classical scaling of the table.

use rand::RngExt;

use super::random_for;
use super::table::Symmetric;

/// Steps of the power method: enough for a picture, even where two axes are nearly as strong.
const STEPS: usize = 150;

/// Two coordinates for each unit, of which there are four or more.
pub(super) fn places(table: &Symmetric) -> Vec<[f64; 2]> {
    let likeness = centred(table);
    let first = strongest_axis(&likeness, None);
    let second = strongest_axis(&likeness, Some(&first));
    first
        .into_iter()
        .zip(second)
        .map(<[f64; 2]>::from)
        .collect()
}

/// Minus half the table, less what each unit adds to all its cells by being hard to predict. This
/// is U-centring (Székely and Rizzo 2014), which needs no diagonal.
fn centred(table: &Symmetric) -> Vec<Vec<f64>> {
    let n = table.0.len() as f64;
    let sums: Vec<f64> = table.0.iter().map(|row| row.iter().sum()).collect();
    let overall = sums.iter().sum::<f64>() / ((n - 1.0) * (n - 2.0));
    let mut likeness = table.0.clone();
    for (a, row) in likeness.iter_mut().enumerate() {
        for (b, cell) in row.iter_mut().enumerate() {
            *cell = if a == b {
                0.0
            } else {
                ((sums[a] + sums[b]) / (n - 2.0) - overall - *cell) / 2.0
            };
        }
    }
    likeness
}

/// The eigenvector of the greatest eigenvalue, at right angles to an `earlier` one, and as long as
/// the root of that value.
fn strongest_axis(matrix: &[Vec<f64>], earlier: Option<&[f64]>) -> Vec<f64> {
    let mut random = random_for(0, "map");
    let mut axis: Vec<f64> = matrix
        .iter()
        .map(|_| random.random::<f64>() - 0.5)
        .collect();
    let mut value = 0.0;
    for _ in 0..STEPS {
        let image: Vec<f64> = matrix.iter().map(|row| dot(row, &axis)).collect();
        value = dot(&image, &axis);
        // Adding the axis itself keeps a negative eigenvalue from winning.
        let shift = dot(&image, &image).sqrt();
        axis = image
            .iter()
            .zip(&axis)
            .map(|(image, own)| image + shift * own)
            .collect();
        if let Some(earlier) = earlier {
            let along = dot(&axis, earlier) / dot(earlier, earlier).max(f64::MIN_POSITIVE);
            axis = axis
                .iter()
                .zip(earlier)
                .map(|(own, earlier)| own - along * earlier)
                .collect();
        }
        axis = scaled(&axis, 1.0 / dot(&axis, &axis).sqrt().max(f64::EPSILON));
    }
    // The first group, which is the earliest, tends to the left.
    let sign = if axis[..axis.len() / 2].iter().sum::<f64>() > 0.0 {
        -1.0
    } else {
        1.0
    };
    scaled(&axis, sign * value.max(0.0).sqrt())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn scaled(vector: &[f64], factor: f64) -> Vec<f64> {
    vector.iter().map(|value| value * factor).collect()
}
