use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::model::corpus::{Group, Text};
use crate::split::Overlap;

fn corpus(groups: &[(&str, &[&str])]) -> Corpus {
    let text = |(at, body): (usize, &&str)| Text {
        name: format!("text{at}"),
        body: body.to_string(),
        ..Text::default()
    };
    let group = |(at, (train, tests)): (usize, &(&str, &[&str]))| Group {
        label: Label::named(&format!("g{at}")),
        parts: crate::model::corpus::ByPart {
            train: vec![text((9, train))],
            valid: Vec::new(),
            test: tests.iter().enumerate().map(text).collect(),
        },
    };
    Corpus {
        groups: groups.iter().enumerate().map(group).collect(),
    }
}

#[test]
fn pld_is_the_mean_of_both_directions() {
    let matrix = Matrix::measure(
        &corpus(&[("abab", &["ab"]), ("acac ab", &["ac", "ca", "a"])]),
        &Settings::default(),
        &(),
    )
    .unwrap();
    let pld = matrix.pld(0, 1);
    assert_eq!(
        pld.value,
        (matrix.score(0, 1).perplexity() + matrix.score(1, 0).perplexity()) / 2.0
    );
    assert!(
        (matrix.excess(0, 1).value
            - (pld.value - (matrix.pld(0, 0).value + matrix.pld(1, 1).value) / 2.0))
            .abs()
            < 1e-12
    );
    assert!(pld.interval.is_none() && matrix.pld(1, 1).interval.is_some());
}

#[test]
fn overlap_counts_eight_word_sequences_and_names_the_files() {
    let corpus = corpus(&[
        ("a b c d e f g h i", &["A, b c d\ne f g h x y z"]),
        ("k l m", &["a b c d e f g"]),
    ]);
    let overlap = Overlap::of(&corpus, &()).unwrap();
    assert_eq!(overlap.shares, [[0.25, 0.0], [0.0, 0.0]]);
    let refusal = overlap.check(&corpus).unwrap_err().to_string();
    assert!(
        refusal.contains("25.0% of text0\n         is in text9")
            && refusal.contains("--allow-overlap"),
        "{refusal}"
    );
}

#[test]
fn what_cannot_be_measured_is_named() {
    let refusal = |groups, method| {
        Matrix::measure(
            &corpus(groups),
            &Settings::new(method, None, None).unwrap(),
            &(),
        )
        .unwrap_err()
        .to_string()
    };
    assert!(
        refusal(&[("abc", &[])], ngram::Method::Interpolated).contains("g0 has no texts in test")
    );
    assert!(
        refusal(&[("abc", &["12"])], ngram::Method::Interpolated).starts_with("text0: no letters")
    );
    assert!(
        refusal(&[("abc", &["ab"])], ngram::Method::Reference).contains("shorter than one 7-gram")
    );
}

/// Texts are drawn from a population whose mean surprisal is known. Lengths vary tenfold
/// either way, and difficulty is skewed, as they are in real test sets.
#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (means, trials) = ([[1.5, 1.9], [2.0, 1.6]], 1500);
    for (texts, unevenness) in [
        (5, 0.3),
        (5, 1.0),
        (8, 1.0),
        (12, 0.6),
        (20, 0.3),
        (20, 1.0),
    ] {
        let (mut pld, mut excess) = (0, 0);
        for _ in 0..trials {
            let mut bell = || (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
            let mut scores = [(); 2].map(|()| Scores {
                trained_on: 1,
                tests: vec![Vec::new(); 2],
            });
            for (test, _) in (0..2).flat_map(|test| (0..texts).map(move |text| (test, text))) {
                let (symbols, difficulty) = (
                    (1e5 * (unevenness * bell()).exp()) as u64,
                    0.06 * bell() + 0.015 * (bell().powi(2) - 1.0),
                );
                for train in 0..2 {
                    let surprisal =
                        symbols as f64 * (means[train][test] + difficulty + 0.03 * bell());
                    scores[train].tests[test].push(Score {
                        surprisal,
                        symbols,
                        unseen: 0,
                    });
                }
            }
            let matrix = Matrix {
                labels: Vec::new(),
                settings: Settings::default(),
                splits: vec![scores.to_vec()],
            };
            let [[aa, ab], [ba, bb]] = means.map(|row| row.map(f64::exp));
            let covers = |estimate: Estimate, truth| {
                usize::from(
                    estimate
                        .interval
                        .is_some_and(|(low, high)| (low..high).contains(&truth)),
                )
            };
            pld += covers(matrix.pld(0, 1), (ab + ba) / 2.0);
            excess += covers(matrix.excess(0, 1), (ab + ba - aa - bb) / 2.0);
        }
        let coverage = [pld, excess].map(|covered| 100.0 * covered as f64 / f64::from(trials));
        println!("{texts} texts, unevenness {unevenness}: {coverage:.1?}");
        assert!(
            coverage
                .iter()
                .all(|percent| (90.0..=98.0).contains(percent)),
            "{texts} texts: {coverage:?}"
        );
    }
}
