use rand::RngExt;

use super::adam::Weights;
use super::batch::STEPS;
use super::vocabulary::{END, UNKNOWN};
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
    for weights in [&mut network.embedding.weights, &mut network.cell] {
        for value in &mut weights.values {
            *value *= 4.0;
        }
    }
    network
}

fn weights(network: &mut Network) -> Vec<&mut Weights> {
    let mut all = vec![&mut network.embedding.weights, &mut network.cell];
    all.extend(network.output.weights());
    all
}

fn tokens(count: usize, random: &mut ChaCha8Rng) -> Vec<u32> {
    let mut tokens = Vec::new();
    for at in 1..=count {
        if at == count || random.random_bool(0.1) {
            tokens.push(END);
        } else {
            tokens.push(random.random_range(0..WORDS));
        }
    }
    tokens
}

fn go_on(_: u64) -> Result<(), Stop> {
    Ok(())
}

#[test]
fn gradients_agree_with_finite_differences() {
    for softmax in [Softmax::Factored, Softmax::Full] {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        let words = tokens(4 * STEPS, &mut random);
        let targets = tokens(4 * STEPS, &mut random);
        let mut targets: Vec<Option<u32>> = targets.into_iter().map(Some).collect();
        targets[9] = None;
        let loss_after_moving = |matrix: usize, direction: &[f32], distance: f32| {
            let mut moved = network(softmax, 4);
            let values = &mut weights(&mut moved).swap_remove(matrix).values;
            for (value, sign) in values.iter_mut().zip(direction) {
                *value += sign * distance;
            }
            perplexity(&moved.losses(&words, &targets)).ln()
        };
        let mut exact = network(softmax, 4);
        exact.losses_and_gradients(&words, &targets);
        for (matrix, exact) in weights(&mut exact).into_iter().enumerate() {
            // Along the gradient's signs no error can cancel out; along random ones, none can hide
            // in a zero.
            let signs: Vec<f32> = exact.gradient.iter().map(|value| value.signum()).collect();
            let toss = |_| if random.random() { 1.0 } else { -1.0 };
            let any: Vec<f32> = signs.iter().map(toss).collect();
            for direction in [signs, any] {
                let ahead = loss_after_moving(matrix, &direction, 0.003);
                let behind = loss_after_moving(matrix, &direction, -0.003);
                let measured = (ahead - behind) / 0.006;
                let terms = exact.gradient.iter().zip(&direction).map(|(a, b)| a * b);
                let derived = f64::from(terms.sum::<f32>());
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
        let targets: Vec<_> = (0..WORDS).map(Some).collect();
        let losses = network(softmax, 2).output.losses(&states, &targets, None);
        let sum: f64 = losses.iter().map(|loss| f64::from(-loss).exp()).sum();
        assert!((sum - 1.0).abs() < 1e-5);
    }
}

#[test]
fn a_sentence_scores_the_same_wherever_it_stands() {
    let tokens = tokens(200, &mut ChaCha8Rng::seed_from_u64(3));
    let mut wide = network(Softmax::Factored, 6);
    let together = wide.surprisals(&tokens, &go_on).unwrap();
    let mut narrow = network(Softmax::Factored, 2);
    let mut apart = Vec::new();
    for sentence in vocabulary::sentences(&tokens) {
        apart.extend(narrow.surprisals(sentence, &go_on).unwrap());
    }
    for (together, apart) in together.into_iter().zip(apart) {
        assert!(together > 0.0 && (together - apart).abs() < 1e-4);
    }
}

#[test]
fn the_three_perplexities_by_hand() {
    let mut score = Score::default();
    let surprisals = [2f32, 4.0, 1.0, 8.0, 2.0].map(f32::ln);
    score.measure(&[5, UNKNOWN, END, 7, END], &surprisals, 32);
    let token = 128f64.powf(0.2);
    for (found, expected) in [
        (score.token, token),
        (score.sentence, (2.0 + 4.0) / 2.0),
        (score.adjusted, 2.0 * token),
        (score.unknown_rate, 1.0 / 3.0),
    ] {
        assert!((found - expected).abs() < 1e-5, "{score:?}");
    }
}

#[test]
fn it_learns_what_only_memory_can_tell() {
    // The first word of a sentence decides its last.
    let sentences = "a x x b\nc x x d\n";
    let parts = ByPart {
        train: sentences.repeat(60),
        valid: sentences.to_owned(),
        test: sentences.to_owned(),
    };
    let data = Data {
        texts: &[&parts.train],
        vocabulary: &Vocabulary::of(&parts.train, 2),
        tested: vec![&parts],
        types: 5,
    };
    let settings = |learning_rate| Settings {
        hidden: Some(8),
        learning_rate,
        max_epochs: 12,
        ..Settings::new(Preset::Paper)
    };
    let score = &train(&data, None, &settings(0.02), 1, &go_on).unwrap()[0];
    // One coin is tossed in five tokens; without memory there would be two.
    assert!(
        score.token > 2f64.powf(0.2) && score.token < 2f64.powf(0.3),
        "{score:?}"
    );
    let stop = train(&data, None, &settings(1e4), 1, &go_on).unwrap_err();
    assert!(matches!(stop, Stop::LossDiverged { .. }));
}
