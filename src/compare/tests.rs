use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::contrast::{Contrast, Jackknifed};
use super::permutation::{holm, test};
use super::table::Symmetric;
use super::*;
use crate::distance::{Measure, Model, Variance};
use crate::model::corpus::Text;
use crate::model::metadata::Scheme;
use crate::ngram::Method;
use crate::split::Design;

fn table_of(units: usize, mut cell: impl FnMut(usize, usize) -> f64) -> Symmetric {
    let mut rows = vec![vec![0.0; units]; units];
    for (a, b) in (0..units).flat_map(|a| (0..a).map(move |b| (a, b))) {
        rows[a][b] = cell(a, b);
        rows[b][a] = rows[a][b];
    }
    Symmetric(rows)
}

fn contrast(strata: &[[std::ops::Range<usize>; 2]]) -> Contrast {
    let strata = strata.iter().map(|sides| sides.clone().map(Vec::from_iter));
    Contrast {
        strata: strata.collect(),
        fields: Vec::new(),
    }
}

fn excess(contrast: &Contrast, table: &Symmetric) -> Jackknifed<f64> {
    Jackknifed::combine(&[contrast.means(table)], |means| means[0].excess)
}

#[test]
fn hard_texts_cancel_and_strata_are_weighed_by_size() {
    // Two against two differ by 1, and three against three by 2. Each unit adds its number.
    let side = [0, 0, 1, 1, 0, 0, 0, 1, 1, 1];
    let gap = |a: usize, b: usize| {
        if side[a] == side[b] {
            0.0
        } else if a < 4 {
            1.0
        } else {
            2.0
        }
    };
    let table = table_of(10, |a, b| (a + b) as f64 + gap(a, b));
    let contrast = contrast(&[[0..2, 2..4], [4..7, 7..10]]);
    let expected = (1.0 * 1.0 + 1.5 * 2.0) / (1.0 + 1.5);
    assert!((excess(&contrast, &table).whole - expected).abs() < 1e-12);

    // Of 6 × 20 deals, only the given one and its mirror images are as large.
    let found = test(&contrast, &table, 1, &mut random_for(1, ""));
    assert_eq!([found.p, found.least_p], [4.0 / 120.0; 2]);
}

#[test]
fn holms_method_gives_the_values_worked_by_hand() {
    assert_eq!(
        holm(&[0.04, 0.01, 0.03, 0.6]),
        [3.0 * 0.03, 4.0 * 0.01, 3.0 * 0.03, 0.6]
    );
}

#[test]
fn many_pairs_get_permutations_enough_for_holms_method() {
    let table = table_of(40, |a, b| f64::from(u8::from(a / 20 != b / 20)));
    let p = |pairs| {
        test(
            &contrast(&[[0..20, 20..40]]),
            &table,
            pairs,
            &mut random_for(1, ""),
        )
        .p
    };
    assert_eq!(p(1), 1e-4);
    assert!(600.0 * p(600) <= SIGNIFICANCE);
}

#[test]
fn tests_and_intervals_are_wrong_about_one_time_in_twenty() {
    const TRIALS: u32 = 500;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let contrast = contrast(&[[0..6, 6..13]]);
    let mut rejected = 0;
    let mut covered = 0;
    for _ in 0..TRIALS {
        // Authors are points, and the table has their squared distances.
        let points: Vec<[f64; 6]> = (0..13).map(|_| random.random()).collect();
        let table = |shift: f64| {
            let along = |unit: usize, axis: usize| {
                points[unit][axis] + if unit < 6 && axis == 0 { shift } else { 0.0 }
            };
            table_of(13, |a, b| {
                (0..6)
                    .map(|axis| (along(a, axis) - along(b, axis)).powi(2))
                    .sum()
            })
        };
        rejected += u32::from(test(&contrast, &table(0.0), 1, &mut random).p <= SIGNIFICANCE);
        let found = excess(&contrast, &table(1.0));
        covered +=
            u32::from((found.whole - 1.0).abs() <= Variance::margin(&found.variances().unwrap()));
    }
    assert!((15..=35).contains(&rejected), "{rejected}");
    assert!((465..=495).contains(&covered), "{covered}");
}

#[test]
fn the_map_keeps_the_order_of_a_line() {
    let table = table_of(9, |a, b| {
        (a - b).pow(2) as f64 + (a % 3 + b % 3) as f64 * 50.0
    });
    assert!(map::places(&table).is_sorted_by(|a, b| a[0] < b[0]));
}

/// A text of random words, with fields written as `group=a author=Ana`.
fn text(seed: u64, words: usize, fields: &str) -> Text {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut syllable =
        || ["ka", "wu", "tyo", "gra", "pik", "dzu", "lok", "mé"][random.random_range(0..8)];
    let body: String = (0..words)
        .map(|_| format!("{}{} ", syllable(), syllable()))
        .collect();
    let mut text = Text::new(format!("text{seed}"), body);
    for (field, value) in fields.split(' ').filter_map(|pair| pair.split_once('=')) {
        text.metadata.insert(field, value).unwrap();
    }
    text
}

fn table(texts: Vec<Text>, sampling: &Sampling, measure: &Measure) -> AuthorTable {
    let design = Design {
        by: vec!["group".to_owned()],
        ..Design::default()
    };
    AuthorTable::of_texts(texts, &design, sampling, &Scheme::default(), measure, &()).unwrap()
}

fn sample_of(symbols: usize) -> Sampling {
    Sampling {
        sample: Some(symbols),
        ..Sampling::default()
    }
}

#[test]
fn the_table_has_the_perplexities_of_its_samples() {
    let texts = (0..4).map(|at| text(at, 200, &format!("group={} author=anonymous", at % 2)));
    for method in [Method::Interpolated, Method::KneserNey, Method::Reference] {
        let measure = Measure::new(method, None, None).unwrap();
        let table = table(texts.clone().collect(), &sample_of(500), &measure);
        let model = Model::train(&table.samples[..1], &measure, &()).unwrap();
        for other in 1..4 {
            let expected = model.perplexity(&table.samples[other].body).unwrap();
            assert!(
                (table.bits(0, other) - expected.log2()).abs() < 1e-7,
                "{method}"
            );
        }
    }
}

#[test]
fn an_author_counts_once_with_whatever_is_tied_to_them() {
    let mut quoting = text(7, 150, "group=b author=Eva");
    quoting.body += &text(6, 60, "").body;
    let texts = vec![
        text(1, 300, "group=a author=Ana"),
        text(2, 200, "group=b author=Ana"),
        text(3, 200, "group=a author=Homer translator=Rui"),
        text(4, 150, "group=a author=anonymous work=Saga"),
        text(5, 160, "group=a author=anonymous work=Saga"),
        text(6, 400, "group=b author=Gil"),
        quoting,
        text(8, 50, "group=b author=Ivo"),
        text(9, 50, "group=b author=Ivo work=Cartas"),
        text(10, 30, "group=b author=Leo"),
        text(11, 30, "group=b author=Leo"),
    ];
    let frame = table(texts, &sample_of(800), &Measure::default()).frame;
    let mut units = Vec::from_iter(
        frame
            .units
            .iter()
            .map(|unit| (unit.group, unit.texts, &*unit.name)),
    );
    units.sort();
    // Either of the two may name the pool.
    let (_, pooled_texts, pool) = units.pop().unwrap();
    assert!(pooled_texts == 4 && pool.ends_with(" and 1 more"));
    assert_eq!(
        units,
        [(0, 1, "Ana"), (0, 1, "Rui"), (0, 2, "Saga"), (1, 2, "Gil")]
    );
}

#[test]
fn the_sample_shrinks_only_where_too_few_units_would_remain() {
    let size = |words: usize| {
        let texts =
            (0..10).map(|at| text(at, words, &format!("group={} author=anonymous", at % 2)));
        table(texts.collect(), &Sampling::default(), &Measure::default())
            .frame
            .sample
    };
    assert_eq!([2000, 600, 100].map(size), [10_000, 3000, 1000]);
}

#[test]
fn blank_authors_and_unlike_genres_get_no_verdict() {
    let compared = |fields: &dyn Fn(u64) -> String, sampling: &Sampling| {
        let texts = (0..10).map(|at| text(at, 100, &format!("group={} {}", at % 2, fields(at))));
        table(texts.collect(), sampling, &Measure::default())
            .compare(&())
            .unwrap()
            .differences
            .remove(0)
    };
    let sampling = sample_of(400);
    let blank_up_to = |last: u64| {
        move |at: u64| {
            if at <= last {
                String::new()
            } else {
                "author=anonymous".to_owned()
            }
        }
    };
    assert_eq!(
        compared(&blank_up_to(0), &sampling).verdict,
        Some(Verdict::Undetermined)
    );
    let blank = compared(&blank_up_to(2), &sampling);
    assert_eq!(
        (blank.verdict, blank.p, blank.excess.unwrap().low),
        (None, None, None)
    );
    let by_text = Sampling {
        unit: Some("text".to_owned()),
        ..sample_of(400)
    };
    assert!(compared(&blank_up_to(9), &by_text).verdict.is_some());

    let apart = |at: u64| {
        format!(
            "author=anonymous genre={}",
            ["fiction", "nonfiction"][at as usize % 2]
        )
    };
    assert_eq!(
        compared(&apart, &sampling).obstacle,
        Some(Obstacle::NoSharedStratum)
    );
    let regardless = Sampling {
        within: vec!["none".to_owned()],
        ..sample_of(400)
    };
    assert!(compared(&apart, &regardless).verdict.is_some());
}
