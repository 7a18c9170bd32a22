use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;

fn settings(method: Method, order: usize) -> Settings {
    Settings::new(method, Some(order), None).unwrap()
}

fn perplexity(train: &[&str], test: &[&str], settings: &Settings) -> f64 {
    Score::total(&score(&[train.to_vec()], &[test.to_vec()], settings, &())[0].tests[0])
        .perplexity()
}

fn padded(text: &str, order: usize) -> Vec<Vec<char>> {
    let symbols = " ".repeat(order - 1)
        + &text
            .split_whitespace()
            .map(|word| format!("{word} "))
            .collect::<String>();
    symbols
        .chars()
        .collect::<Vec<_>>()
        .windows(order)
        .map(<[char]>::to_vec)
        .collect()
}

/// The definitions, written as plainly as possible.
fn by_definition(train: &[&str], test: &[&str], settings: &Settings) -> f64 {
    let (n, weights) = (settings.order(), settings.weights());
    let windows = |texts: &[&str]| -> Vec<Vec<char>> {
        if settings.method() != Method::Reference {
            return texts.iter().flat_map(|text| padded(text, n)).collect();
        }
        format!(" {}", texts.concat())
            .chars()
            .collect::<Vec<_>>()
            .windows(n)
            .map(<[char]>::to_vec)
            .collect()
    };
    let (train, test) = (windows(train), windows(test));
    let count = |wanted: &dyn Fn(&[char]) -> bool| {
        train.iter().filter(|window| wanted(window)).count() as f64
    };
    let shares = train
        .iter()
        .map(|window| window[n - 1])
        .collect::<BTreeSet<_>>()
        .len() as f64
        + 1.0;
    let adjusted: Vec<BTreeMap<&[char], f64>> = (1..=n)
        .map(|k| {
            let mut longer: Vec<&[char]> = train
                .iter()
                .map(|window| &window[n.saturating_sub(k + 1)..])
                .collect();
            if k < n {
                longer.sort();
                longer.dedup();
            }
            let mut counts = BTreeMap::new();
            longer
                .iter()
                .for_each(|gram| *counts.entry(&gram[gram.len() - k..]).or_default() += 1.0);
            counts
        })
        .collect();

    let interpolated = |gram: &[char]| {
        let mut sum = weights[0] * (count(&|w| w[n - 1] == gram[n - 1]) + 1.0)
            / (train.len() as f64 + shares);
        let mut weight = weights[0];
        for k in 2..=n {
            let context = count(&|w| w[n - k..n - 1] == gram[n - k..n - 1]);
            if context > 0.0 {
                sum += weights[k - 1] * count(&|w| w[n - k..] == gram[n - k..]) / context;
                weight += weights[k - 1];
            }
        }
        sum / weight
    };
    let kneser_ney = |gram: &[char]| {
        (1..=n)
            .zip(&adjusted)
            .fold(1.0 / shares, |lower, (k, counts)| {
                let t = [1.0, 2.0, 3.0, 4.0]
                    .map(|c| counts.values().filter(|&&count| count == c).count() as f64);
                let y = t[0] / (t[0] + 2.0 * t[1]);
                let mut d = [
                    0.0,
                    1.0 - 2.0 * y * t[1] / t[0],
                    2.0 - 3.0 * y * t[2] / t[1],
                    3.0 - 4.0 * y * t[3] / t[2],
                ];
                if t[..3].contains(&0.0) || d[1..].iter().any(|&d| d <= 0.0) {
                    d = [0.0, 0.5, 1.0, 1.5];
                }
                let discount = |count: f64| d[(count as usize).min(3)];
                let after = || {
                    counts
                        .iter()
                        .filter(|(g, _)| g[..k - 1] == gram[n - k..n - 1])
                        .map(|(_, &count)| count)
                };
                let (own, total) = (
                    counts.get(&gram[n - k..]).copied().unwrap_or(0.0),
                    after().sum::<f64>(),
                );
                if total == 0.0 {
                    lower
                } else {
                    (own - discount(own) + after().map(discount).sum::<f64>() * lower) / total
                }
            })
    };
    let reference = |gram: &[char]| {
        let begin = |k: usize| count(&|w| w[..k] == gram[..k]) + f64::from(k == 0);
        (1..=n)
            .filter(|&k| begin(k) > 0.0)
            .map(|k| weights[k - 1] * begin(k) / begin(k - 1))
            .sum::<f64>()
            + 1e-6
    };
    let surprisals = test.iter().map(|gram| match settings.method() {
        Method::Interpolated => -interpolated(gram).ln(),
        Method::KneserNey => -kneser_ney(gram).ln(),
        Method::Reference => -reference(gram).ln(),
    });
    (surprisals.sum::<f64>() / test.len() as f64).exp()
}

#[test]
fn the_examples_worked_by_hand_hold() {
    let seen: f64 = 0.9 + 0.1 * 3.0 / 9.0;
    let end: f64 = 0.1 * 2.0 / 9.0 + 0.1 * 0.5 + 0.1 * 0.5;
    let default = Settings::default();
    assert!(
        (perplexity(&["abab"], &["ab"], &default) - (seen * seen * end).powf(-1.0 / 3.0)).abs()
            < 1e-7
    );
    assert!((perplexity(&["abab"], &["ac"], &default) - 7.570759).abs() < 1e-6);
}

#[test]
fn layout_and_typography_do_not_count() {
    let train = ["Então o rei disse: a fé é firme & sã.", "o fim"];
    let clean = perplexity(&train, &["então a fé disse fim"], &Settings::default());
    for variant in [
        "\u{feff}enta\u{303}o a\r\nfe\u{301},  diſſe ﬁm!\r\n",
        "— en\u{ad}tão\ta fé 12 disse\0fim",
    ] {
        assert_eq!(
            perplexity(&train, &[variant], &Settings::default()),
            clean,
            "{variant}"
        );
    }
    assert_eq!(
        perplexity(
            &[train[1], train[0]],
            &["então a fé disse fim"],
            &Settings::default()
        ),
        clean
    );
}

#[test]
fn every_width_of_key_gives_the_same_result() {
    let (train, test) = (
        vec!["альфа βήτα 字典 альфа бета 字 βήτα альфа"],
        vec!["альфа βήτα 典字 бета"],
    );
    for method in [Method::Interpolated, Method::KneserNey, Method::Reference] {
        let settings = settings(method, 9);
        // A second model widens the shared alphabet and changes nothing else.
        for letters in [0, 3000, 20_000] {
            let han: String = ('一'..).take(letters).collect();
            let scores = score(
                &[train.clone(), vec![&han]],
                std::slice::from_ref(&test),
                &settings,
                &(),
            );
            let expected = by_definition(&train, &test, &settings);
            assert!(
                (Score::total(&scores[0].tests[0]).perplexity() / expected - 1.0).abs() < 1e-7,
                "{method} {letters}"
            );
        }
    }
}

#[test]
fn threads_and_the_number_of_models_do_not_change_a_result() {
    let text = |seed: u64, words: u64| -> String {
        (0..words)
            .map(|at| {
                format!(
                    "{:x} ",
                    crate::model::text::shingles::mix(seed << 32 | at) % 4000
                )
            })
            .collect()
    };
    let texts: Vec<String> = (0..13)
        .map(|seed| text(seed, if seed < 3 { 280_000 } else { 300 }))
        .collect();
    let mut train: Vec<Vec<&str>> = texts[3..].iter().map(|text| vec![&**text]).collect();
    train.push(texts[..3].iter().map(|text| &**text).collect());
    let settings = settings(Method::KneserNey, 4);
    let on = |threads, train: &[Vec<&str>]| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| score(train, &[vec![&texts[3], &texts[4]]], &settings, &()))
    };
    assert_eq!(on(5, &train)[9..], on(1, &train[9..]));
}

#[test]
fn unseen_symbols_are_counted() {
    let score = score(&[vec!["abab"]], &[vec!["ac cb"]], &Settings::default(), &())[0].tests[0][0];
    assert_eq!((score.symbols, score.unseen), (6, 2));
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn the_engine_computes_the_definitions(
        train in prop::collection::vec("[ab][abcé ]{0,90}", 1..4),
        test in prop::collection::vec("[abd][abcdé ]{11,20}", 1..3),
        order in 1..=MAX_ORDER,
    ) {
        let [train, test] = [&train, &test].map(|texts| texts.iter().map(String::as_str).collect::<Vec<_>>());
        for method in [Method::Interpolated, Method::KneserNey, Method::Reference] {
            let settings = settings(method, order);
            let ratio = perplexity(&train, &test, &settings) / by_definition(&train, &test, &settings);
            prop_assert!((ratio - 1.0).abs() < 1e-7, "{method}: {ratio}");
        }
    }

    #[test]
    fn both_proper_methods_sum_to_one(train in "[abc ]{0,200}abc", context in "([abcz] ?){0,9}[abc]", order in 1..=9usize) {
        // `z` stands for all unseen symbols.
        let texts = ['a', 'b', 'c', ' ', 'z'].map(|next| format!("{context}{next}"));
        for method in [Method::Interpolated, Method::KneserNey] {
            let traces = trace(&[vec![&train]], &[texts.iter().map(|text| &**text).collect()], &settings(method, order), &());
            let sum: f64 = traces.iter().map(|trace| (-trace.surprisals[0][context.len()]).exp()).sum();
            prop_assert!((sum - 1.0).abs() < 1e-12, "{method}: {sum}");
        }
    }
}
