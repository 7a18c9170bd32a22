use std::collections::BTreeMap;
use std::path::Path;

use dair::{
    AuthorTable, Catalogue, Comparison, Design, Measure, Metadata, Rules, Sampling, Scheme, Text,
    Verdict,
};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::catalogue;

fn table(catalogue: &Catalogue, design: &Design, measure: &Measure) -> AuthorTable {
    AuthorTable::of(
        catalogue,
        design,
        &Sampling::default(),
        &Scheme::default(),
        measure,
        &(),
    )
    .unwrap()
}

fn diapt() -> (tempfile::TempDir, Catalogue) {
    catalogue("diapt", "diapt-texts", &["_", "period"])
}

fn compare(catalogue: &Catalogue, seed: u64, rules: Option<Rules>) -> Comparison {
    let design = Design {
        seed: Some(seed),
        by: vec!["period".to_owned()],
        ..Design::default()
    };
    let mut measure = Measure::default();
    measure.rules = rules;
    measure.language = Some("pt".to_owned());
    table(catalogue, &design, &measure).compare(&()).unwrap()
}

#[test]
#[ignore = "needs real data"]
fn classical_and_modern_portuguese_differ_under_every_seed() {
    let (_folder, catalogue) = diapt();
    let mut excesses = Vec::new();
    for seed in 1..=20 {
        let comparison = compare(&catalogue, seed, None);
        let difference = comparison.difference("XVI-XVIII", "XX-1").unwrap();
        assert_eq!(difference.verdict, Some(Verdict::Differs));
        excesses.push(difference.excess.unwrap().value);
    }
    let mean = excesses.iter().sum::<f64>() / 20.0;
    let deviation = (excesses
        .iter()
        .map(|excess| (excess - mean).powi(2))
        .sum::<f64>()
        / 19.0)
        .sqrt();
    println!("{mean:.4} ± {deviation:.4}");
    assert!(deviation < 0.005);
}

#[test]
#[ignore = "needs real data"]
fn a_real_transcription_has_a_share_and_a_nonsense_one_has_none() {
    let (folder, mut catalogue) = diapt();
    // Without its garbled newspapers, XX-2 has too few units to be shown to differ.
    let mut newspapers = catalogue.entries().unwrap();
    newspapers.retain(|entry| entry.name.ends_with("pt_imprensa.txt"));
    let mut values = Metadata::default();
    values.insert("use", "yes").unwrap();
    catalogue.correct(&newspapers, &values, &[], &()).unwrap();

    let common = compare(&catalogue, 1, Rules::load("common", Path::new("")).ok());
    let share = common.difference("XIX-2", "XX-2").unwrap().spelling_share;
    assert!(share.unwrap().value > 20.0, "{share:?}");

    std::fs::write(
        folder.path().join("n.rules"),
        "d -> t\nb -> p\ng -> f\nr -> v\n",
    )
    .unwrap();
    let nonsense = compare(&catalogue, 1, Rules::load("n.rules", folder.path()).ok());
    let table = nonsense.table("comparison").unwrap();
    let shares = table.column("spelling_share").unwrap();
    let shares: Vec<f64> = shares.iter().filter_map(|share| share.number()).collect();
    assert!(
        shares.len() >= 10 && shares.iter().all(|&share| share < 5.0),
        "{shares:?}"
    );
}

/// The samples of one group's units, by their strata.
fn samples(catalogue: &Catalogue, by: &[&str], group: &str) -> Vec<Vec<Text>> {
    let design = Design {
        by: by.iter().map(|&field| field.to_owned()).collect(),
        ..Design::default()
    };
    let table = table(catalogue, &design, &Measure::default());
    let units = table.compare(&()).unwrap().table("units").unwrap();
    let mut strata: BTreeMap<String, Vec<Text>> = BTreeMap::new();
    for (row, sample) in table.samples().texts().enumerate() {
        let cell = |column| units.cell(row, column).unwrap().to_string();
        if cell("group").ends_with(group) {
            strata
                .entry(cell("stratum"))
                .or_default()
                .push(sample.clone());
        }
    }
    strata.into_values().collect()
}

#[test]
#[ignore = "needs real data"]
fn random_deals_of_authors_seldom_differ_even_where_genre_is_skewed() {
    const DEALS: usize = 600;
    let (_diapt_folder, diapt) = diapt();
    let (_folder, periods) = catalogue("periods/texts.zip", "periods/metadata.csv", &[]);
    let groups = [
        samples(&diapt, &["period"], "XVI-XVIII"),
        samples(&periods, &["language", "period"], "es_XX-1"),
        samples(&periods, &["language", "period"], "en_XX-1"),
    ];
    let design = Design {
        by: vec!["side".to_owned()],
        ..Design::default()
    };
    let sampling = Sampling {
        within: vec!["kind".to_owned()],
        unit: Some("text".to_owned()),
        sample: Some(9000),
    };
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for shares in [[0.5, 0.5], [0.8, 0.2]] {
        let mut differing = 0;
        let mut uncovered = 0;
        for deal in 0..DEALS {
            let mut texts = Vec::new();
            for (kind, mut stratum) in groups[deal % groups.len()].clone().into_iter().enumerate() {
                stratum.shuffle(&mut random);
                let on_first_side = (shares[kind % 2] * stratum.len() as f64).round() as usize;
                for (at, mut text) in stratum.into_iter().enumerate() {
                    text.metadata
                        .insert("side", if at < on_first_side { "a" } else { "b" })
                        .unwrap();
                    text.metadata.insert("kind", &kind.to_string()).unwrap();
                    texts.push(text);
                }
            }
            let table = AuthorTable::of_texts(
                texts,
                &design,
                &sampling,
                &Scheme::default(),
                &Measure::default(),
                &(),
            );
            let comparison = table.unwrap().compare(&()).unwrap();
            let difference = comparison.difference("a", "b").unwrap();
            differing += usize::from(difference.verdict.unwrap() == Verdict::Differs);
            let excess = difference.excess.unwrap();
            uncovered += usize::from(
                excess.low.is_some_and(|low| low > 0.0)
                    || excess.high.is_some_and(|high| high < 0.0),
            );
        }
        println!("{shares:?}: {differing} differ, {uncovered} intervals miss");
        assert!((18..=42).contains(&differing) && uncovered <= 42);
    }
}
