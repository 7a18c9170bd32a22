use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use strum::VariantArray;

use super::authors::{Authors, TestText};
use super::matrix::Scored;
use super::*;
use crate::model::corpus::{Corpus, Part, Text};
use crate::ngram::{Method, ModelScores, Score, Settings};
use crate::rules::Rules;
use crate::split::Overlap;
use crate::{Error, Progress};

/// Groups `g0`, `g1` and so on, each of one training text and some test texts.
fn corpus(groups: &[(&str, &[&str])]) -> Corpus {
    let mut corpus = Corpus::default();
    for (number, (train, tests)) in groups.iter().enumerate() {
        let group = format!("g{number}");
        corpus.add(&group, Part::Train, Text::new("text9", *train));
        for (at, test) in tests.iter().enumerate() {
            corpus.add(&group, Part::Test, Text::new(format!("text{at}"), *test));
        }
    }
    corpus
}

fn portuguese() -> Corpus {
    corpus(&[
        (
            "Elle não vinha com ella, e o filho della não tinha uma pharmacia em que elle estava",
            &["não vinha o filho", "elle tinha uma pharmacia"],
        ),
        (
            "Ele não estava com ela, mas ele é o filho que ele não tinha em uma farmácia",
            &["ele é uma ilha", "o ñandu não vinha à farmácia"],
        ),
    ])
}

fn with_common_rules(mut measure: Measure) -> Measure {
    measure.rules = Some(Rules::load("common", Path::new("")).unwrap());
    measure.language = Some("pt".to_owned());
    measure
}

#[test]
fn pld_is_the_mean_of_both_directions() -> crate::Result<()> {
    let corpus = corpus(&[("abab", &["ab"]), ("acac ab", &["ac", "acac", "acac ac"])]);
    let distances = Measure::default().distances(&corpus, &())?;
    let pld = distances.pld("g0", "g1")?;
    let forward = distances.perplexity("g0", "g1")?.value;
    let backward = distances.perplexity("g1", "g0")?.value;
    assert_eq!(pld.value, (forward + backward) / 2.0);

    let floor = (distances.pld("g0", "g0")?.value + distances.pld("g1", "g1")?.value) / 2.0;
    assert!((distances.excess("g0", "g1")?.value - (pld.value - floor)).abs() < 1e-12);
    assert_eq!((pld.low, pld.high), (None, None));
    // Three so unlike texts would give an interval that says nothing.
    assert_eq!(distances.pld("g1", "g1")?.low, None);
    Ok(())
}

#[test]
fn distances_are_looked_up_by_name() -> crate::Result<()> {
    let mut measure = with_common_rules(Measure::default());
    let both = measure.distances(&portuguese(), &())?;
    assert_eq!(both.groups(), ["g0", "g1"]);
    assert_eq!(both.spellings(), ["original", "transcribed"]);
    let pld = |distances: &Distances| distances.pld("g0", "G1").unwrap();
    assert_eq!(pld(&both), pld(&both.in_spelling("original")?));

    measure.only_transcribed = true;
    let transcribed = measure.distances(&portuguese(), &())?;
    assert_eq!(pld(&transcribed), pld(&both.in_spelling("transcribed")?));
    assert_ne!(pld(&transcribed), pld(&both));

    let unknown = both.pld("g0", "g2").unwrap_err();
    assert!(matches!(&unknown, Error::NotFound(message) if message.contains("g0, g1")));
    let missing = transcribed.in_spelling("original");
    assert!(matches!(missing, Err(Error::NotFound(_))));
    Ok(())
}

#[test]
fn a_model_gives_the_values_worked_by_hand() -> crate::Result<()> {
    let model = Model::train(&[Text::new("a", "abab")], &Measure::default(), &())?;
    assert_eq!(model.trained_on(), 5);
    assert!((model.perplexity("ab")? - 2.109885).abs() < 1e-6);
    assert!((model.perplexity("ac")? - 7.570759).abs() < 1e-6);
    assert_eq!(model.perplexity("a字")?, model.perplexity("ac")?);

    assert!(matches!(
        model.perplexity("12"),
        Err(Error::TooLittleText(_))
    ));
    let untrained = Model::train(&[], &Measure::default(), &());
    assert!(matches!(untrained, Err(Error::TooLittleText(_))));
    Ok(())
}

#[test]
fn a_model_gives_the_perplexities_of_the_matrix() -> crate::Result<()> {
    let corpus = portuguese();
    for &method in Method::VARIANTS {
        let original = Measure::new(method, None, None)?;
        let mut transcribed = with_common_rules(original.clone());
        transcribed.only_transcribed = true;
        for measure in [original, transcribed] {
            let distances = measure.distances(&corpus, &())?;
            let model = Model::train(corpus.part("g0", Part::Train)?, &measure, &())?;
            for test in corpus.groups() {
                assert_eq!(
                    model.perplexity_of(corpus.part(test, Part::Test)?, &())?,
                    distances.perplexity("g0", test)?.value,
                    "{measure}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn a_model_transcribes_a_short_text_in_the_language_of_its_training() -> crate::Result<()> {
    let corpus = portuguese();
    let texts = corpus.part("g1", Part::Train)?;
    let mut measure = with_common_rules(Measure::default());
    let told = Model::train(texts, &measure, &())?;
    measure.language = None;
    let guessed = Model::train(texts, &measure, &())?;
    assert_eq!(guessed.perplexity("filho")?, told.perplexity("filyo")?);
    Ok(())
}

#[test]
fn overlap_counts_eight_word_sequences_and_names_the_files() -> crate::Result<()> {
    let corpus = corpus(&[
        ("a b c d e f g h i", &["A, b c d\ne f g h x y z"]),
        ("k l m", &["a b c d e f g"]),
    ]);
    let mut measure = Measure::default();
    let refusal = measure.distances(&corpus, &()).unwrap_err().to_string();
    assert!(
        refusal.contains("25.0% of text0\n         is in text9"),
        "{refusal}"
    );
    assert!(refusal.contains("--allow-overlap"), "{refusal}");

    measure.allow_overlap = true;
    let distances = measure.distances(&corpus, &())?;
    assert_eq!(distances.matrix().overlap.shares, [[0.25, 0.0], [0.0, 0.0]]);
    assert_eq!(distances.overlap("g0", "g0")?, 0.25);
    Ok(())
}

#[test]
fn what_cannot_be_measured_is_named() {
    let refusal = |tests: &[&str], method| {
        let measure = Measure::new(method, None, None).unwrap();
        match measure.distances(&corpus(&[("abc", tests)]), &()) {
            Err(Error::TooLittleText(message)) => message,
            other => panic!("{other:?}"),
        }
    };
    assert!(refusal(&[], Method::Interpolated).contains("g0 has no texts in test"));
    assert!(refusal(&["12"], Method::Interpolated).starts_with("text0: no letters"));
    assert!(refusal(&["ab"], Method::Reference).contains("shorter than one 7-gram"));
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

#[test]
fn explaining_can_be_cancelled_to_the_last() {
    let explain = |allowed| {
        let asked = AtomicUsize::new(0);
        let progress = CancelAfter { allowed, asked };
        let result = Measure::default().explain(portuguese(), "g0", "g1", 5, &progress);
        (result, progress.asked.into_inner())
    };
    let (whole, checks) = explain(usize::MAX);
    assert_eq!(whole.unwrap().explained.len(), 1);
    // The last six are for the words of two training texts and the symbols of four test texts.
    for allowed in [0, checks / 2, checks - 6, checks - 1] {
        assert!(matches!(explain(allowed).0, Err(Error::Cancelled)));
    }
}

/// The true mean surprisal, by model and then by test group.
const SURPRISALS: [[f64; 2]; 2] = [[1.5, 1.9], [2.0, 1.6]];

/// Lengths vary up to tenfold either way, and difficulty is skewed, as in real test sets.
fn simulated_matrix(texts: usize, unevenness: f64, random: &mut ChaCha8Rng) -> Matrix {
    let mut normal = || (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
    let untested = ModelScores {
        trained_on: 1,
        tests: vec![Vec::new(); 2],
    };
    let mut models = vec![untested; 2];
    let by_own_author = |author_number| TestText {
        author_number,
        ..TestText::default()
    };
    let authors = Authors {
        test_texts: (0..texts).map(by_own_author).collect(),
        are_unknown: false,
    };
    for test in 0..2 {
        for _ in 0..texts {
            let symbols = (1e5 * (unevenness * normal()).exp()) as u64;
            let difficulty = 0.06 * normal() + 0.015 * (normal().powi(2) - 1.0);
            for (model, truth) in models.iter_mut().zip(SURPRISALS) {
                model.tests[test].push(Score {
                    surprisal: symbols as f64 * (truth[test] + difficulty + 0.03 * normal()),
                    symbols,
                    unseen: 0,
                });
            }
        }
    }
    Matrix {
        spelling: Spelling::Original,
        labels: Vec::new(),
        settings: Settings::default(),
        overlap: Overlap::of(&Corpus::default(), &()).unwrap(),
        splits: vec![Scored {
            models,
            authors: vec![authors; 2],
        }],
    }
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    const TRIALS: u32 = 1500;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let [[aa, ab], [ba, bb]] = SURPRISALS.map(|row| row.map(f64::exp));
    let covers = |estimate: Estimate, truth| {
        // One that is withheld for its width claims nothing.
        u32::from(
            estimate
                .low
                .zip(estimate.high)
                .is_none_or(|(low, high)| (low..high).contains(&truth)),
        )
    };
    for (texts, unevenness) in [
        (5, 0.3),
        (5, 1.0),
        (8, 1.0),
        (12, 0.6),
        (20, 0.3),
        (20, 1.0),
    ] {
        let mut pld = 0;
        let mut excess = 0;
        for _ in 0..TRIALS {
            let matrix = simulated_matrix(texts, unevenness, &mut random);
            pld += covers(matrix.pld(0, 1), (ab + ba) / 2.0);
            excess += covers(matrix.excess(0, 1), (ab + ba - aa - bb) / 2.0);
        }
        for covered in [pld, excess] {
            let percent = 100.0 * f64::from(covered) / f64::from(TRIALS);
            println!("{texts} texts, unevenness {unevenness}: {percent:.1}");
            assert!((90.0..=98.0).contains(&percent), "{texts} texts: {percent}");
        }
    }
}

/// Two groups whose training and test texts are by these authors; an empty name is none.
fn by_authors(train: [&str; 2], test: [[&str; 3]; 2]) -> Distances {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut text = |author: &str| {
        let letters = (0..3000).map(|_| ['a', 'b', 'c', 'd', 'e', ' '][random.random_range(0..6)]);
        let mut text = Text::new("text", String::from_iter(letters));
        text.metadata.insert("author", author).unwrap();
        text
    };
    let mut corpus = Corpus::default();
    for (group, (train, test)) in ["g0", "g1"].into_iter().zip(train.into_iter().zip(test)) {
        corpus.add(group, Part::Train, text(train));
        for author in test {
            corpus.add(group, Part::Test, text(author));
        }
    }
    Measure::default().distances(&corpus, &()).unwrap()
}

#[test]
fn the_excess_has_an_interval_only_for_authors_that_are_known_and_new() {
    let has_intervals = |distances: &Distances| {
        [distances.pld("g0", "g1"), distances.excess("g0", "g1")]
            .map(|found| found.unwrap().low.is_some())
    };
    let new = [["Ana", "Rui", "Eva"], ["Leo", "anonymous", "anonymous"]];
    let apart = by_authors(["Gil", "Ivo"], new);
    assert_eq!(has_intervals(&apart), [true, true]);
    let Estimate { value, low, high } = apart.pld("g0", "g1").unwrap();
    assert!((low.unwrap() * high.unwrap() - value * value).abs() < 1e-9);

    assert_eq!(
        has_intervals(&by_authors(["Gil", "Ana"], new)),
        [true, false]
    );
    assert_eq!(
        has_intervals(&by_authors(["", ""], [[""; 3]; 2])),
        [true, false]
    );
    let one_author = by_authors(["Gil", "Ivo"], [["Gil"; 3], new[1]]);
    assert_eq!(has_intervals(&one_author), [false, false]);
    assert!(
        one_author.notes()[0].ends_with("100% of g0 by Gil, who is also in its training texts")
    );
}

#[test]
fn overlap_is_that_of_the_spelling_that_is_measured() -> crate::Result<()> {
    let editions = corpus(&[(
        "a pharmacia do philosopho tem um phosphoro e uma photographia",
        &["a farmacia do filosofo tem um fosforo e uma fotografia"],
    )]);
    assert_eq!(
        Measure::default()
            .distances(&editions, &())?
            .overlap("g0", "g0")?,
        0.0
    );
    let refusal = with_common_rules(Measure::default()).distances(&editions, &());
    assert!(
        matches!(refusal, Err(Error::Overlap(message)) if message.starts_with("after the rules"))
    );
    Ok(())
}

#[test]
fn one_books_names_do_not_explain_a_distance() -> crate::Result<()> {
    let named = format!("{} ele vinha", "Xyzzy ".repeat(30));
    let corpus = corpus(&[
        ("elle vinha e elle tinha", &["elle tinha", "vinha elle"]),
        (
            "Xyzzy ele vinha e ele tinha",
            &[&named, "ele tinha", "tinha ele", "e ele"],
        ),
    ]);
    let explained = Measure::default().explain(corpus, "g0", "g1", 9, &())?;
    let words = explained.contributions("g0", "g1", "word")?;
    let words: Vec<_> = words
        .column("word")?
        .iter()
        .filter_map(|cell| cell.text())
        .collect();
    assert!(words[0] == "ele" && !words.contains(&"xyzzy"), "{words:?}");
    Ok(())
}
