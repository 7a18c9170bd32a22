use rand::RngExt;

use super::adam::Weights;
use super::network::STEPS;
use super::*;
use crate::adapt::{Preset, Softmax};

/// Words enough for a head and two clusters.
const WORDS: u32 = 1100;

fn network(softmax: Softmax, streams: usize) -> Network {
    let counts: Vec<u64> = (1..=u64::from(WORDS)).map(|rank| 5000 / rank).collect();
    let shape = Shape {
        words: counts.len(),
        dimensions: 5,
        units: 7,
        softmax,
    };
    let mut network = Network::new(&counts, shape, streams, &mut ChaCha8Rng::seed_from_u64(1));
    // Large weights make every path matter to the loss.
    (0..2).for_each(|at| {
        weights(&mut network)
            .swap_remove(at)
            .values
            .iter_mut()
            .for_each(|value| *value *= 4.0)
    });
    network
}

fn weights(network: &mut Network) -> Vec<&mut Weights> {
    [&mut network.embedding.weights, &mut network.cell]
        .into_iter()
        .chain(network.output.weights())
        .collect()
}

fn tokens(count: usize, random: &mut ChaCha8Rng) -> Vec<u32> {
    (1..=count)
        .map(|at| {
            if at == count || random.random_bool(0.1) {
                END
            } else {
                random.random_range(0..WORDS)
            }
        })
        .collect()
}

#[test]
fn gradients_agree_with_finite_differences() {
    for softmax in [Softmax::Factored, Softmax::Full] {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        let words = tokens(4 * STEPS, &mut random);
        let mut targets: Vec<Option<u32>> = tokens(4 * STEPS, &mut random)
            .into_iter()
            .map(Some)
            .collect();
        targets[9] = None;
        let mut exact = network(softmax, 4);
        exact.pass(&words, &targets, true);
        for (matrix, exact) in weights(&mut exact).into_iter().enumerate() {
            // Along the gradient's signs no error can cancel out; along random ones, none can hide in a zero.
            let signs: Vec<f32> = exact.gradient.iter().map(|value| value.signum()).collect();
            let any: Vec<f32> = signs
                .iter()
                .map(|_| if random.random() { 1.0 } else { -1.0 })
                .collect();
            for direction in [signs, any] {
                let loss = |distance: f32| {
                    let mut moved = network(softmax, 4);
                    let values = &mut weights(&mut moved).swap_remove(matrix).values;
                    values
                        .iter_mut()
                        .zip(&direction)
                        .for_each(|(value, sign)| *value += sign * distance);
                    perplexity(&moved.pass(&words, &targets, false)).ln()
                };
                let measured = (loss(0.003) - loss(-0.003)) / 0.006;
                let derived = f64::from(
                    exact
                        .gradient
                        .iter()
                        .zip(&direction)
                        .map(|(a, b)| a * b)
                        .sum::<f32>(),
                );
                assert!(
                    (measured - derived).abs() < 5e-5 + 0.003 * derived.abs(),
                    "{softmax:?} {matrix}: {measured} {derived}"
                );
            }
        }
    }
}

#[test]
fn the_probabilities_of_all_words_sum_to_one() {
    for softmax in [Softmax::Factored, Softmax::Full] {
        let states = [0.9, -0.7, 0.2, 0.8, -1.0, 0.4, 0.6, 1.0].repeat(WORDS as usize);
        let losses = network(softmax, 2).output.losses(
            &states,
            &(0..WORDS).map(Some).collect::<Vec<_>>(),
            None,
        );
        assert!(
            (losses
                .iter()
                .map(|loss| f64::from(-loss).exp())
                .sum::<f64>()
                - 1.0)
                .abs()
                < 1e-5
        );
    }
}

#[test]
fn a_sentence_scores_the_same_wherever_it_stands() {
    let tokens = tokens(200, &mut ChaCha8Rng::seed_from_u64(3));
    let together = network(Softmax::Factored, 6).read(&tokens, None, |_| true);
    let mut alone = network(Softmax::Factored, 2);
    let apart: Vec<f32> = vocabulary::sentences(&tokens)
        .flat_map(|sentence| alone.read(sentence, None, |_| true))
        .collect();
    assert!(
        together
            .iter()
            .zip(&apart)
            .all(|(a, b)| *a > 0.0 && (a - b).abs() < 1e-4)
    );
}

#[test]
fn the_three_perplexities_by_hand() {
    let mut score = Score::default();
    score.measure(
        &[5, UNKNOWN, END, 7, END],
        &[2f32, 4.0, 1.0, 8.0, 2.0].map(f32::ln),
        32,
    );
    let token = 128f64.powf(0.2);
    let expected = [token, (2.0 + 4.0) / 2.0, 2.0 * token, 1.0 / 3.0];
    let found = [
        score.token,
        score.sentence,
        score.adjusted,
        score.unknown_rate,
    ];
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-5),
        "{score:?}"
    );
}

#[test]
fn it_learns_what_only_memory_can_tell() {
    // The first word of a sentence decides its last.
    let text = "a x x b\nc x x d\n".repeat(60);
    let data = Data {
        train: vec![&text],
        held_out: vec![["a x x b\nc x x d\n"; 2]],
        types: 5,
    };
    let vocabulary = Vocabulary::new([&vocabulary::count(&text)], 2);
    let settings = |learning_rate| Settings {
        hidden: Some(8),
        learning_rate,
        most_epochs: 12,
        ..Settings::new(Preset::Paper)
    };
    let score = &train(&data, &vocabulary, None, &settings(0.02), 1, &|_| ()).unwrap()[0];
    // One coin is tossed in five tokens; without memory there would be two.
    assert!(
        score.token > 2f64.powf(0.2) && score.token < 2f64.powf(0.3),
        "{score:?}"
    );
    let error = train(&data, &vocabulary, None, &settings(1e4), 1, &|_| ()).unwrap_err();
    assert!(error.to_string().contains("diverged"));
}
