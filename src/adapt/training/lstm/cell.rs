//! The recurrent layer (Hochreiter and Schmidhuber 1997), forwards and backwards through time.
//!
//! Its weights have a row for each dimension of the word, one for the bias, and one for each unit.
//! Their columns are the input, forget and output gates, then the candidate.
//! `d_x` is the gradient of the loss with respect to `x`.

use std::ops::Range;

use multiversion::multiversion;

use super::adam::{Embedding, Weights};
use super::batch::STEPS;
use crate::adapt::training::arithmetic::{Matrix, sigmoid, tanh};
use crate::adapt::training::vocabulary::END;

/// The candidate counts as one.
pub(super) const GATES: usize = 4;

/// Rows of equal width.
struct Rows {
    values: Vec<f32>,
    width: usize,
}

impl Rows {
    fn filled(value: f32, rows: usize, width: usize) -> Self {
        Self {
            values: vec![value; rows * width],
            width,
        }
    }

    fn row(&mut self, row: usize) -> &mut [f32] {
        self.rows(row..row + 1)
    }

    fn rows(&mut self, rows: Range<usize>) -> &mut [f32] {
        &mut self.values[rows.start * self.width..rows.end * self.width]
    }

    fn matrix(&self) -> Matrix<'_> {
        Matrix::new(&self.values, self.width)
    }

    fn matrix_of(&self, rows: Range<usize>) -> Matrix<'_> {
        let values = &self.values[rows.start * self.width..rows.end * self.width];
        Matrix::new(values, self.width)
    }
}

/// The streams of a batch that one thread works on. Rows are in order of time, then of stream.
pub(super) struct Shard {
    streams: usize,
    dimensions: usize,
    units: usize,
    /// Each row's word, a one, and the output before it.
    inputs: Rows,
    /// Each row's gates; after the backward pass, their gradients.
    gates: Rows,
    /// Each row's cell before it, and the tanh of the cell after it.
    cells: Rows,
    /// Each stream's last output and cell, which the next batch goes on from.
    state: Rows,
    pub d_words: Vec<f32>,
}

impl Shard {
    pub fn new(streams: usize, dimensions: usize, units: usize) -> Self {
        let rows = streams * STEPS;
        Self {
            streams,
            dimensions,
            units,
            inputs: Rows::filled(1.0, rows, dimensions + 1 + units),
            gates: Rows::filled(0.0, rows, GATES * units),
            cells: Rows::filled(0.0, rows, 2 * units),
            state: Rows::filled(0.0, streams, 2 * units),
            d_words: vec![0.0; rows * dimensions],
        }
    }

    /// The rows of the weights for the word and the bias.
    fn input_weights<'a>(&self, weights: &'a Weights) -> Matrix<'a> {
        let end = (self.dimensions + 1) * weights.columns;
        Matrix::new(&weights.values[..end], weights.columns)
    }

    /// The rows of the weights for the output before.
    fn recurrent_weights<'a>(&self, weights: &'a Weights) -> Matrix<'a> {
        let start = (self.dimensions + 1) * weights.columns;
        Matrix::new(&weights.values[start..], weights.columns)
    }

    fn rows_at(&self, step: usize) -> Range<usize> {
        step * self.streams..(step + 1) * self.streams
    }

    /// Reads `words`, and writes a row of `outputs` for each. A sentence begins from zeros.
    pub fn forward(
        &mut self,
        weights: &Weights,
        embedding: &Embedding,
        words: &[u32],
        outputs: &mut [f32],
    ) {
        let units = self.units;
        let recurrent = self.dimensions + 1..self.inputs.width;
        for (row, &word) in words.iter().enumerate() {
            let vector = &embedding.weights.values[embedding.span(word)];
            self.inputs.row(row)[..self.dimensions].copy_from_slice(vector);
        }
        // The words' share of the gates is one product for all steps.
        let word_inputs = self.inputs.matrix().columns(0..recurrent.start);
        word_inputs.times(self.input_weights(weights), &mut self.gates.values);

        for step in 0..STEPS {
            let rows = self.rows_at(step);
            for (stream, row) in rows.clone().enumerate() {
                let state = self.state.row(stream);
                if words[row] == END {
                    state.fill(0.0);
                }
                self.inputs.row(row)[recurrent.clone()].copy_from_slice(&state[..units]);
            }
            let inputs = self.inputs.matrix_of(rows.clone());
            inputs.columns(recurrent.clone()).add_times(
                self.recurrent_weights(weights),
                self.gates.rows(rows.clone()),
            );
            for (stream, row) in rows.enumerate() {
                let (output, cell) = self.state.row(stream).split_at_mut(units);
                forward_gates(self.gates.row(row), self.cells.row(row), cell, output);
                outputs[row * (units + 1)..][..units].copy_from_slice(output);
            }
        }
    }

    /// From the gradient of the outputs to those of the gates and the words.
    /// None passes to an earlier sentence or batch.
    pub fn backward(&mut self, weights: &Weights, words: &[u32], d_outputs: &mut [f32]) {
        let units = self.units;
        let mut d_cells = Rows::filled(0.0, self.streams, units);
        // What the next step asks of this one's outputs: a row for each unit.
        let mut d_recurrent = vec![0.0; units * self.streams];
        for step in (0..STEPS).rev() {
            for (stream, row) in self.rows_at(step).enumerate() {
                let d_cell = d_cells.row(stream);
                let d_output = &mut d_outputs[row * (units + 1)..][..units];
                if matches!(words.get(row + self.streams), None | Some(&END)) {
                    d_cell.fill(0.0);
                } else {
                    let by_unit = d_recurrent.chunks_exact(self.streams);
                    for (sum, by_stream) in d_output.iter_mut().zip(by_unit) {
                        *sum += by_stream[stream];
                    }
                }
                backward_gates(self.gates.row(row), self.cells.row(row), d_output, d_cell);
            }
            if step > 0 {
                // Transposed, so that the product repacks the few gates and not the many weights.
                let d_gates = self.gates.matrix_of(self.rows_at(step)).transposed();
                let recurrent_weights = self.recurrent_weights(weights);
                recurrent_weights.times(d_gates, &mut d_recurrent);
            }
        }
        let transposed = self.input_weights(weights).transposed();
        let word_weights = transposed.columns(0..self.dimensions);
        self.gates.matrix().times(word_weights, &mut self.d_words);
    }

    /// Adds to the gradient of the weights' rows from `first` on.
    pub fn add_gradient(&self, first: usize, gradient: &mut [f32]) {
        let rows = first..first + gradient.len() / self.gates.width;
        let inputs = self.inputs.matrix().columns(rows).transposed();
        inputs.add_times(self.gates.matrix(), gradient);
    }
}

/// The input, forget and output gates, and the candidate.
#[inline(always)]
fn split_gates(gates: &mut [f32], units: usize) -> [&mut [f32]; GATES] {
    let (input, rest) = gates.split_at_mut(units);
    let (forget, rest) = rest.split_at_mut(units);
    let (output, candidate) = rest.split_at_mut(units);
    [input, forget, output, &mut candidate[..units]]
}

/// One step of one stream: activates the gates, and renews `cell` and `out`.
/// What the backward pass needs of the cell goes to `saved`.
#[multiversion(targets = "simd")]
fn forward_gates(gates: &mut [f32], saved: &mut [f32], cell: &mut [f32], out: &mut [f32]) {
    let units = cell.len();
    for gate in &mut gates[..(GATES - 1) * units] {
        *gate = sigmoid(*gate);
    }
    let [input, forget, output, candidate] = split_gates(gates, units);
    for value in candidate.iter_mut() {
        *value = tanh(*value);
    }
    let (previous_cell, tanh_cell) = saved.split_at_mut(units);
    previous_cell.copy_from_slice(cell);
    let gates = input.iter().zip(&*forget).zip(&*candidate);
    for (cell, ((input, forget), candidate)) in cell.iter_mut().zip(gates) {
        *cell = forget * *cell + input * candidate;
    }
    let results = tanh_cell.iter_mut().zip(out);
    for ((tanh_cell, out), (cell, output)) in results.zip(cell.iter().zip(&*output)) {
        *tanh_cell = tanh(*cell);
        *out = output * *tanh_cell;
    }
}

/// Replaces each gate by the gradient before its activation, and takes `d_cell` one step back.
#[multiversion(targets = "simd")]
fn backward_gates(gates: &mut [f32], saved: &[f32], d_out: &[f32], d_cell: &mut [f32]) {
    let units = d_cell.len();
    let [input, forget, output, candidate] = split_gates(gates, units);
    let (previous_cell, tanh_cell) = saved.split_at(units);
    let results = d_cell.iter_mut().zip(output);
    for ((d_cell, output), (d_out, tanh_cell)) in results.zip(d_out.iter().zip(tanh_cell)) {
        *d_cell += d_out * *output * (1.0 - tanh_cell * tanh_cell);
        *output *= d_out * tanh_cell * (1.0 - *output);
    }
    for ((input, candidate), d_cell) in input.iter_mut().zip(candidate).zip(&*d_cell) {
        let d_input = d_cell * *candidate * *input * (1.0 - *input);
        *candidate = d_cell * *input * (1.0 - *candidate * *candidate);
        *input = d_input;
    }
    for ((forget, d_cell), previous_cell) in forget.iter_mut().zip(d_cell).zip(previous_cell) {
        *d_cell *= *forget;
        *forget = *d_cell * previous_cell * (1.0 - *forget);
    }
}
