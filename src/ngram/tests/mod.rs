mod definitions;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use proptest::prelude::*;
use strum::VariantArray;

use self::definitions::by_definition;
use super::settings::MAX_ORDER;
use super::*;
use crate::model::text::shingles::mix;
use crate::{Error, Progress, Result};

fn settings(method: Method, order: usize) -> Settings {
    Settings::new(method, Some(order), None).unwrap()
}

/// The matrix's scores for one model and one test set. The kept model must give the very same.
fn scores(train: &[&str], test: &[&str], settings: &Settings) -> Vec<Score> {
    let mut matrix = score(&[train.to_vec()], &[test.to_vec()], settings, &()).unwrap();
    let model = TrainedModel::train(train, settings, &()).unwrap();
    assert_eq!(model.trained_on(), matrix[0].trained_on);
    let scores = matrix[0].tests.remove(0);
    assert_eq!(model.score(test, &()).unwrap(), scores, "{settings}");
    scores
}

fn perplexity(train: &[&str], test: &[&str], settings: &Settings) -> f64 {
    Score::total(&scores(train, test, settings)).perplexity()
}

fn invented(seed: u64, words: u64) -> String {
    let word = |at| format!("{:x} ", mix(seed << 32 | at) % 4000);
    (0..words).map(word).collect()
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

#[test]
fn the_examples_worked_by_hand_hold() {
    let seen: f64 = 0.9 + 0.1 * 3.0 / 9.0;
    let end: f64 = 0.1 * 2.0 / 9.0 + 0.1 * 0.5 + 0.1 * 0.5;
    let after_abab = |test| perplexity(&["abab"], &[test], &Settings::default());
    assert!((after_abab("ab") - (seen * seen * end).powf(-1.0 / 3.0)).abs() < 1e-7);
    assert!((after_abab("ac") - 7.570759).abs() < 1e-6);
}

#[test]
fn layout_and_typography_do_not_count() {
    let default = Settings::default();
    let train = ["Então o rei disse: a fé é firme & sã.", "o fim"];
    let plain = "então a fé disse fim";
    let clean = perplexity(&train, &[plain], &default);
    for variant in [
        "\u{feff}enta\u{303}o a\r\nfe\u{301},  diſſe ﬁm!\r\n",
        "— en\u{ad}tão\ta fé 12 disse\0fim",
    ] {
        assert_eq!(perplexity(&train, &[variant], &default), clean, "{variant}");
        assert_eq!(Method::KneserNey.symbols(variant), format!("{plain} "));
    }
    assert_eq!(perplexity(&[train[1], train[0]], &[plain], &default), clean);
}

#[test]
fn every_width_of_key_gives_the_same_result() {
    let train = vec!["альфа βήτα 字典 альфа бета 字 βήτα альфа"];
    let tests = [vec!["альфа βήτα 典字 бета"]];
    for &method in Method::VARIANTS {
        let settings = settings(method, 9);
        let expected = by_definition(&train, &tests[0], &settings);
        // A second model widens the shared alphabet and changes nothing else.
        for letters in [0, 3000, 20_000] {
            let han: String = ('一'..).take(letters).collect();
            let scores = score(&[train.clone(), vec![&han]], &tests, &settings, &()).unwrap();
            let found = Score::total(&scores[0].tests[0]).perplexity();
            assert!((found / expected - 1.0).abs() < 1e-7, "{method} {letters}");
        }
    }
}

#[test]
fn a_kept_model_equals_the_matrix_whatever_its_alphabet() {
    // With the boundary and ASCII's symbols, 10 letters more fill six bits to the last symbol.
    for letters in [0, 10, 3000, 17_000] {
        let han: String = ('一'..).take(letters).collect();
        let train = ["альфа альфа", &han];
        for &method in Method::VARIANTS {
            let test = ["一丁七 альфа βήτα", "𐌰𐌱 丁七 zz"];
            let scores = scores(
                &train[usize::from(letters == 10)..],
                &test,
                &settings(method, 9),
            );
            assert!(scores[1].unseen >= 4, "{method} {letters}");
        }
    }
}

#[test]
fn asking_a_kept_model_does_not_go_through_its_counts() {
    let text = invented(1, 60_000);
    let started = Instant::now();
    let model = TrainedModel::train(&[&text], &Settings::default(), &()).unwrap();
    let training = started.elapsed();
    let ask = |_| {
        let started = Instant::now();
        assert_eq!(model.score(&["abc fed"], &()).unwrap()[0].symbols, 8);
        started.elapsed()
    };
    // The quickest, so that a busy machine does not decide.
    let asking = (0..50).map(ask).min().unwrap();
    assert!(asking * 100 < training, "{asking:?} after {training:?}");
}

#[test]
fn threads_and_the_number_of_models_do_not_change_a_result() {
    let long: Vec<String> = (0..3).map(|seed| invented(seed, 280_000)).collect();
    let short: Vec<String> = (3..13).map(|seed| invented(seed, 300)).collect();
    let mut train: Vec<Vec<&str>> = short.iter().map(|text| vec![text.as_str()]).collect();
    train.push(borrowed(&long));
    let tests = [borrowed(&short[..2])];
    let settings = settings(Method::KneserNey, 4);
    let on = |threads, train: &[Vec<&str>]| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let work = || score(train, &tests, &settings, &()).unwrap();
        pool.build().unwrap().install(work)
    };
    assert_eq!(on(5, &train)[9..], on(1, &train[9..]));
}

#[test]
fn unseen_symbols_are_counted() {
    let score = scores(&["abab"], &["ac cb"], &Settings::default())[0];
    assert_eq!((score.symbols, score.unseen), (6, 2));
}

/// Cancels once it has been asked `allowed` times.
struct CancelAfter {
    allowed: usize,
    asked: AtomicUsize,
}

impl Progress for CancelAfter {
    fn is_cancelled(&self) -> bool {
        self.asked.fetch_add(1, Ordering::Relaxed) >= self.allowed
    }
}

/// Cancels the work at each point where it asks, and gives the number of those.
fn cancellation_points(work: impl Fn(&dyn Progress) -> Result<()>) -> usize {
    let mut allowed = 0;
    loop {
        let asked = AtomicUsize::new(0);
        let progress = CancelAfter { allowed, asked };
        match work(&progress) {
            Ok(()) => {
                assert_eq!(progress.asked.into_inner(), allowed, "it went on");
                return allowed;
            }
            Err(error) => assert!(matches!(error, Error::Cancelled), "{error}"),
        }
        allowed += 1;
    }
}

#[test]
fn every_stage_can_be_cancelled() {
    let texts = [vec!["abab cab"]];
    let settings = settings(Method::KneserNey, 3);
    let symbols = 54;
    // Sorting twice and estimating ask for each symbol, and the walk for each that the text has.
    let scoring = cancellation_points(|p| score(&texts, &texts, &settings, p).map(drop));
    assert!(scoring > 3 * symbols + 4, "{scoring}");
    let tracing = cancellation_points(|p| trace(&texts, &texts, &settings, p).map(drop));
    assert!(tracing > scoring);
    let training = cancellation_points(|p| TrainedModel::train(&texts[0], &settings, p).map(drop));
    assert!(training > 2 * symbols + 4, "{training}");

    let model = TrainedModel::train(&texts[0], &settings, &()).unwrap();
    let long = format!("a{}", " ".repeat(2 << 20));
    assert!(cancellation_points(|p| model.score(&[&long], p).map(drop)) >= 4);
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn the_engine_computes_the_definitions(
        train in prop::collection::vec("[ab][abcé ]{0,90}", 1..4),
        test in prop::collection::vec("[abd][abcdéñø ]{11,20}", 1..3),
        order in 1..=MAX_ORDER,
    ) {
        let train = borrowed(&train);
        let test = borrowed(&test);
        for &method in Method::VARIANTS {
            let settings = settings(method, order);
            let found = perplexity(&train, &test, &settings);
            let ratio = found / by_definition(&train, &test, &settings);
            prop_assert!((ratio - 1.0).abs() < 1e-7, "{method}: {ratio}");
        }
    }

    #[test]
    fn both_proper_methods_sum_to_one(
        train in "[abc ]{0,200}abc",
        context in "([abcz] ?){0,9}[abc]",
        order in 1..=9usize,
    ) {
        // `z` stands for all unseen symbols.
        let texts = ['a', 'b', 'c', ' ', 'z'].map(|next| format!("{context}{next}"));
        for method in [Method::Interpolated, Method::KneserNey] {
            let settings = settings(method, order);
            let traces = trace(&[vec![&train]], &[borrowed(&texts)], &settings, &()).unwrap();
            let last = |trace: &Trace| (-trace.surprisals[0][context.len()]).exp();
            let sum: f64 = traces.iter().map(last).sum();
            prop_assert!((sum - 1.0).abs() < 1e-12, "{method}: {sum}");
        }
    }
}
