//! Matrix products, and functions that the compiler can apply to many numbers at once.

use std::ops::Range;

/// As many numbers as the widest processors take at once.
pub(super) const LANES: usize = 16;

/// A matrix that is borrowed from rows of numbers.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    values: &'a [f32],
    shape: [usize; 2],
    steps: [usize; 2],
}

impl<'a> View<'a> {
    pub fn new(values: &'a [f32], width: usize) -> Self {
        Self {
            values,
            shape: [values.len() / width, width],
            steps: [width, 1],
        }
    }

    pub fn transposed(self) -> Self {
        Self {
            values: self.values,
            shape: [self.shape[1], self.shape[0]],
            steps: [self.steps[1], self.steps[0]],
        }
    }

    pub fn columns(self, range: Range<usize>) -> Self {
        assert!(range.end <= self.shape[1]);
        Self {
            values: &self.values[range.start * self.steps[1]..],
            shape: [self.shape[0], range.len()],
            ..self
        }
    }

    /// Puts `self × right` in the first columns of `out`, which has as many rows as `self`.
    pub fn times(self, right: Self, out: &mut [f32]) {
        self.multiply(right, out, false);
    }

    /// Likewise, but adds to what is there.
    pub fn add_times(self, right: Self, out: &mut [f32]) {
        self.multiply(right, out, true);
    }

    fn multiply(self, right: Self, out: &mut [f32], add: bool) {
        let ([rows, depth], columns) = (self.shape, right.shape[1]);
        let width = out.len() / rows;
        assert!(depth == right.shape[0] && columns <= width);
        let [[left_row, left_column], [right_row, right_column]] =
            [self, right].map(|view| view.steps.map(|step| step as isize));
        // SAFETY: a view's shape lies within its values, and the assertion keeps the product within `out`.
        unsafe {
            gemm::gemm(
                rows,
                columns,
                depth,
                out.as_mut_ptr(),
                1,
                width as isize,
                add,
                self.values.as_ptr(),
                left_column,
                left_row,
                right.values.as_ptr(),
                right_column,
                right_row,
                1.0,
                1.0,
                false,
                false,
                false,
                gemm::Parallelism::None,
            );
        }
    }
}

/// The exponential to about six figures. The standard one is a call, which cannot be vectorised.
/// Its range is cut short of the subnormal numbers, on which some processors crawl.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let x = x.clamp(-40.0, 40.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let rest = x - (shifted - ROUND) * std::f32::consts::LN_2;
    let high = 1.0 / 24.0 + rest * (1.0 / 120.0 + rest * (1.0 / 720.0));
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * high)));
    series * f32::from_bits((shifted.to_bits() << 23).wrapping_add(1f32.to_bits()))
}

#[inline(always)]
pub(super) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub(super) fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// Folds `values` lane by lane, starting from `first`.
#[inline(always)]
pub(super) fn reduce(values: &[f32], first: f32, combine: impl Fn(f32, f32) -> f32 + Copy) -> f32 {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [first; LANES];
    for block in blocks {
        for lane in 0..LANES {
            lanes[lane] = combine(lanes[lane], block[lane]);
        }
    }
    let eight: [f32; 8] = std::array::from_fn(|at| combine(lanes[at], lanes[at + 8]));
    let four: [f32; 4] = std::array::from_fn(|at| combine(eight[at], eight[at + 4]));
    rest.iter().copied().fold(
        combine(combine(four[0], four[2]), combine(four[1], four[3])),
        combine,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_close_to_the_standard_one() {
        for x in (-4000..4000).map(|at| at as f32 / 100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 3e-6, "{x}");
        }
        assert!(exp(f32::NAN).is_nan());
    }

    #[test]
    fn a_product_takes_part_of_a_matrix_and_fills_part_of_another() {
        let (left, mut out) = (
            View::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 3).columns(1..3),
            [9.0; 6],
        );
        left.times(left.transposed(), &mut out);
        assert_eq!(
            out,
            [4.0 + 9.0, 10.0 + 18.0, 9.0, 10.0 + 18.0, 25.0 + 36.0, 9.0]
        );
    }
}
