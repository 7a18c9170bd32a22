//! Matrix products, and functions that the compiler can apply to many numbers at once.

use std::ops::Range;

/// As many numbers as the widest processors take at once.
pub(super) const LANES: usize = 16;

/// A matrix that is borrowed from a slice of numbers.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
    /// How far apart in `values` two neighbouring rows are.
    row_stride: usize,
    column_stride: usize,
}

impl<'a> Matrix<'a> {
    /// From rows that lie one after another.
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self {
            values,
            rows: values.len() / columns,
            columns,
            row_stride: columns,
            column_stride: 1,
        }
    }

    pub fn transposed(self) -> Self {
        Self {
            values: self.values,
            rows: self.columns,
            columns: self.rows,
            row_stride: self.column_stride,
            column_stride: self.row_stride,
        }
    }

    pub fn columns(self, range: Range<usize>) -> Self {
        assert!(range.end <= self.columns);
        Self {
            values: &self.values[range.start * self.column_stride..],
            columns: range.len(),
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
        let out_columns = out.len() / self.rows;
        assert!(self.columns == right.rows && right.columns <= out_columns);
        // SAFETY: a matrix lies within its values, and the assertion keeps the product in `out`.
        unsafe {
            gemm::gemm(
                self.rows,
                right.columns,
                self.columns,
                out.as_mut_ptr(),
                1,
                out_columns as isize,
                add,
                self.values.as_ptr(),
                self.column_stride as isize,
                self.row_stride as isize,
                right.values.as_ptr(),
                right.column_stride as isize,
                right.row_stride as isize,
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

/// `sum += values`, as far as the shorter goes.
#[inline]
pub(super) fn add_to(sum: &mut [f32], values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += value;
    }
}

/// The exponential to about six figures. The standard one is a call, which cannot be vectorised.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    /// Keeps results and their products from the subnormal numbers, on which some processors crawl.
    const LIMIT: f32 = 40.0;
    /// 1.5 × 2²³: adding it leaves the nearest integer in the low bits.
    const ROUND: f32 = 12_582_912.0;
    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

    // With x = n ln 2 + rest, the result is 2ⁿ times the Taylor series of the rest.
    let x = x.clamp(-LIMIT, LIMIT);
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let rest = x - (shifted - ROUND) * std::f32::consts::LN_2;
    let high = 1.0 / 24.0 + rest * (1.0 / 120.0 + rest * (1.0 / 720.0));
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * high)));
    series * f32::from_bits((shifted.to_bits() << MANTISSA_BITS).wrapping_add(1f32.to_bits()))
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
    let one = combine(combine(four[0], four[2]), combine(four[1], four[3]));
    rest.iter().copied().fold(one, combine)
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
        let left = Matrix::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 3).columns(1..3);
        let mut out = [9.0; 6];
        left.times(left.transposed(), &mut out);
        assert_eq!(
            out,
            [4.0 + 9.0, 10.0 + 18.0, 9.0, 10.0 + 18.0, 25.0 + 36.0, 9.0]
        );
    }
}
