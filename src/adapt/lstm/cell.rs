//! The recurrent layer (Hochreiter and Schmidhuber 1997), forwards and backwards through time.
//!
//! Its weights have a row for each dimension of the word, one for the bias, and one for each unit.
//! Their columns are the input, forget and output gates, then the candidate.

use multiversion::multiversion;

use super::adam::{Embedding, Weights};
use crate::adapt::arithmetic::{View, sigmoid, tanh};
use crate::adapt::vocabulary::END;

/// Some streams of text that are read side by side. Rows are in order of time, then of stream.
pub(super) struct Strand {
    streams: usize,
    dimensions: usize,
    units: usize,
    /// Each row's word, a one, and the output before it.
    inputs: Vec<f32>,
    /// Each row's gates; after the backward pass, their gradients.
    gates: Vec<f32>,
    /// Each row's cell before it, and the tanh of the cell after it.
    cells: Vec<f32>,
    /// Each stream's last output and cell, which the next batch goes on from.
    state: Vec<f32>,
    /// The gradient of each row's word.
    pub to_words: Vec<f32>,
}

impl Strand {
    pub fn new(streams: usize, steps: usize, dimensions: usize, units: usize) -> Self {
        let rows = |width: usize| vec![0.0; streams * steps * width];
        Self {
            streams,
            dimensions,
            units,
            inputs: vec![1.0; streams * steps * (dimensions + 1 + units)],
            gates: rows(4 * units),
            cells: rows(2 * units),
            state: vec![0.0; streams * 2 * units],
            to_words: rows(dimensions),
        }
    }

    /// The rows of the weights for the word and the bias, and those for the output before.
    fn halves<'a>(&self, weights: &'a Weights) -> [View<'a>; 2] {
        <[_; 2]>::from(
            weights
                .values
                .split_at((self.dimensions + 1) * weights.width),
        )
        .map(|values| View::new(values, weights.width))
    }

    /// Reads `words`, and writes a row of `outputs` for each. A sentence begins from a state of zeros.
    pub fn forward(
        &mut self,
        weights: &Weights,
        embedding: &Embedding,
        words: &[u32],
        outputs: &mut [f32],
    ) {
        let Self {
            streams,
            dimensions,
            units,
            ..
        } = *self;
        let [from_word, from_before] = self.halves(weights);
        let (past, width) = (dimensions + 1, dimensions + 1 + units);
        for (input, &word) in self.inputs.chunks_mut(width).zip(words) {
            input[..dimensions].copy_from_slice(&embedding.weights.values[embedding.span(word)]);
        }
        View::new(&self.inputs, width)
            .columns(0..past)
            .times(from_word, &mut self.gates);
        for (step, words) in words.chunks(streams).enumerate() {
            let [inputs, gates, cells, outputs] = [
                (&mut self.inputs[..], width),
                (&mut self.gates[..], 4 * units),
                (&mut self.cells[..], 2 * units),
                (&mut *outputs, units + 1),
            ]
            .map(|(rows, width)| &mut rows[step * streams * width..][..streams * width]);
            for ((input, state), &word) in inputs
                .chunks_mut(width)
                .zip(self.state.chunks_mut(2 * units))
                .zip(words)
            {
                if word == END {
                    state.fill(0.0);
                }
                input[past..].copy_from_slice(&state[..units]);
            }
            View::new(inputs, width)
                .columns(past..width)
                .add_times(from_before, gates);
            let rows = gates.chunks_mut(4 * units).zip(cells.chunks_mut(2 * units));
            for (((gates, cells), state), output) in rows
                .zip(self.state.chunks_mut(2 * units))
                .zip(outputs.chunks_mut(units + 1))
            {
                let (last, cell) = state.split_at_mut(units);
                open_gates(gates, cells, cell, last);
                output[..units].copy_from_slice(last);
            }
        }
    }

    /// From the gradient of the outputs to those of the gates and the words. None passes to an earlier batch.
    pub fn backward(&mut self, weights: &Weights, words: &[u32], to_outputs: &mut [f32]) {
        let Self {
            streams,
            dimensions,
            units,
            ..
        } = *self;
        let [from_word, from_before] = self.halves(weights);
        let (mut to_cells, mut to_before) =
            (vec![0.0; streams * units], vec![0.0; units * streams]);
        for step in (0..words.len() / streams).rev() {
            for (stream, to_cell) in to_cells.chunks_mut(units).enumerate() {
                let row = step * streams + stream;
                let to_output = &mut to_outputs[row * (units + 1)..][..units];
                match words.get(row + streams) {
                    Some(&END) | None => to_cell.fill(0.0),
                    Some(_) => {
                        let column = to_before.chunks_exact(streams).map(|unit| unit[stream]);
                        to_output
                            .iter_mut()
                            .zip(column)
                            .for_each(|(sum, later)| *sum += later);
                    }
                }
                let cells = &self.cells[row * 2 * units..][..2 * units];
                blame_gates(
                    &mut self.gates[row * 4 * units..][..4 * units],
                    cells,
                    to_output,
                    to_cell,
                );
            }
            if step > 0 {
                // Transposed, so that the product repacks the few gates and not the many weights.
                let gates = View::new(
                    &self.gates[step * streams * 4 * units..][..streams * 4 * units],
                    4 * units,
                );
                from_before.times(gates.transposed(), &mut to_before);
            }
        }
        View::new(&self.gates, 4 * units).times(
            from_word.transposed().columns(0..dimensions),
            &mut self.to_words,
        );
    }

    /// Adds to the gradient of the weights' rows from `first` on.
    pub fn add_gradient(&self, first: usize, gradient: &mut [f32]) {
        let inputs = View::new(&self.inputs, self.dimensions + 1 + self.units);
        let rows = first..first + gradient.len() / (4 * self.units);
        inputs
            .columns(rows)
            .transposed()
            .add_times(View::new(&self.gates, 4 * self.units), gradient);
    }
}

#[inline(always)]
fn quarters(gates: &mut [f32], units: usize) -> [&mut [f32]; 4] {
    let (input, rest) = gates.split_at_mut(units);
    let (forget, rest) = rest.split_at_mut(units);
    let (output, candidate) = rest.split_at_mut(units);
    [input, forget, output, &mut candidate[..units]]
}

#[multiversion(targets = "simd")]
fn open_gates(gates: &mut [f32], kept: &mut [f32], cell: &mut [f32], out: &mut [f32]) {
    let units = cell.len();
    gates[..3 * units]
        .iter_mut()
        .for_each(|gate| *gate = sigmoid(*gate));
    let [input, forget, output, candidate] = quarters(gates, units);
    candidate.iter_mut().for_each(|value| *value = tanh(*value));
    let (before, squashed) = kept.split_at_mut(units);
    before.copy_from_slice(cell);
    for (cell, ((input, forget), candidate)) in cell
        .iter_mut()
        .zip(input.iter().zip(&*forget).zip(&*candidate))
    {
        *cell = forget * *cell + input * candidate;
    }
    for ((squashed, out), (cell, output)) in
        squashed.iter_mut().zip(out).zip(cell.iter().zip(&*output))
    {
        *squashed = tanh(*cell);
        *out = output * *squashed;
    }
}

#[multiversion(targets = "simd")]
fn blame_gates(gates: &mut [f32], kept: &[f32], to_output: &[f32], to_cell: &mut [f32]) {
    let units = to_cell.len();
    let ([input, forget, output, candidate], (before, squashed)) =
        (quarters(gates, units), kept.split_at(units));
    for ((to_cell, output), (to_output, squashed)) in to_cell
        .iter_mut()
        .zip(output)
        .zip(to_output.iter().zip(squashed))
    {
        *to_cell += to_output * *output * (1.0 - squashed * squashed);
        *output *= to_output * squashed * (1.0 - *output);
    }
    for ((input, candidate), to_cell) in input.iter_mut().zip(candidate).zip(&*to_cell) {
        (*input, *candidate) = (
            to_cell * *candidate * *input * (1.0 - *input),
            to_cell * *input * (1.0 - *candidate * *candidate),
        );
    }
    for ((forget, to_cell), before) in forget.iter_mut().zip(to_cell).zip(before) {
        *to_cell *= *forget;
        *forget = *to_cell * before * (1.0 - *forget);
    }
}
