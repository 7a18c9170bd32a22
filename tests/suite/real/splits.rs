use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use dair::{Audit, Catalogue, Design, Format, Scheme, Split, Table};
use serde_json::Value;

use super::catalogue;

fn rows_of(table: &Table) -> Vec<Value> {
    table.json().as_array().unwrap().clone()
}

/// The hashes of a text's 8-word sequences, worked out apart from the library's own check.
fn sequences(body: &str) -> Vec<u64> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let lower = body.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphabetic());
    let words = words.filter(|word| !word.is_empty());
    let words: Vec<u64> = words.map(|word| hasher.hash_one(word)).collect();
    words.windows(8).map(|run| hasher.hash_one(run)).collect()
}

/// The greatest share of any test set's sequences that stand in one training set.
fn worst_overlap(catalogue: &Catalogue, split: &Split) -> f64 {
    let corpus = catalogue.corpus(split).unwrap();
    let mut train: BTreeMap<String, Vec<u64>> = BTreeMap::new();
    let mut test: BTreeMap<String, Vec<u64>> = BTreeMap::new();
    let listed = rows_of(&split.texts());
    for (row, text) in listed.iter().zip(corpus.texts()) {
        assert_eq!(row["file"], text.name);
        let sets = if row["part"] == "train" {
            &mut train
        } else {
            &mut test
        };
        let set = sets.entry(row["group"].to_string()).or_default();
        set.extend(sequences(&text.body));
    }

    let mut worst: f64 = 0.0;
    for trained in train.values() {
        let mut is_trained: HashMap<u64, bool> =
            test.values().flatten().map(|&hash| (hash, false)).collect();
        for &hash in trained {
            is_trained.entry(hash).and_modify(|found| *found = true);
        }
        for tested in test.values() {
            let shared = tested.iter().filter(|hash| is_trained[hash]).count();
            worst = worst.max(shared as f64 / tested.len() as f64);
        }
    }
    worst
}

/// Splits, checks that the parts have their sizes and do not overlap, and returns their rows.
fn checked_parts(catalogue: &mut Catalogue, design: &Design) -> Vec<Value> {
    let split = design
        .split(catalogue, "test", &Scheme::default(), &())
        .unwrap();
    let parts = split.parts();
    let overlap = worst_overlap(catalogue, &split);
    println!(
        "seed {:?}: overlap {:.3}%\n{}",
        design.seed,
        100.0 * overlap,
        parts.render(Format::Table)
    );
    assert!(overlap < 0.01);
    let parts = rows_of(&parts);
    for part in &parts {
        let percent = part["percent_of_budget"].as_f64().unwrap();
        assert!((100.0..=102.0).contains(&percent), "{part}");
    }
    parts
}

fn groups(parts: &[Value]) -> usize {
    parts.chunk_by(|a, b| a["group"] == b["group"]).count()
}

/// The findings about the text whose name ends so.
fn findings_of(audit: &Audit, name: &str) -> Vec<Value> {
    let mut entries = audit.entries().iter();
    let entry = entries.find(|entry| entry.name.ends_with(name)).unwrap();
    rows_of(&audit.findings_of(entry, &Scheme::default()).unwrap())
}

#[test]
#[ignore = "needs real data"]
fn diapt_pooled_and_split_again_does_not_leak() {
    let (_folder, mut catalogue) = catalogue("diapt", "diapt-texts", &["", "period"]);
    for seed in 1..=10 {
        let design = Design {
            seed: Some(seed),
            ..Design::default()
        };
        assert_eq!(groups(&checked_parts(&mut catalogue, &design)), 6);
    }

    let entries = catalogue.entries().unwrap();
    let audit = Audit::of(&catalogue, entries, &()).unwrap();
    for (text, other, percent) in [
        (
            "pt_arevoluzaoportugueza_abreu.txt",
            "pt_ARevoluçao Portugueza.txt",
            99.0,
        ),
        ("pt_Denis.txt", "pt_DomDinisCantigas.txt", 90.0),
        (
            "pt_Abobada_Alexandreherculano.txt",
            "Alexandreherculano_TOMOI.txt",
            95.0,
        ),
        (
            "pt_Peregrinaçao_FernaoMendesPinto.txt",
            "IlhadosAçores.txt",
            95.0,
        ),
    ] {
        let is_with_other = |row: &Value| {
            let name = row["other"].as_str();
            name.is_some_and(|name| name.ends_with(other))
        };
        let findings = findings_of(&audit, text);
        let shared = findings.into_iter().find(is_with_other).expect(text);
        assert!(shared["percent"].as_f64().unwrap() > percent, "{shared}");
    }
    let findings = findings_of(&audit, "IlhadosAçores.txt");
    assert!(findings.iter().any(|row| row["finding"] == "collection"));
}

#[test]
#[ignore = "needs real data"]
fn spanish_is_split_in_balance() {
    let (_folder, mut catalogue) = catalogue("periods/texts.zip", "periods/metadata.csv", &[]);
    let mut design = Design::default();
    design.filters.push("language=es".parse().unwrap());
    assert_eq!(groups(&checked_parts(&mut catalogue, &design)), 5);

    // The other periods have enough of both genres; most of the fiction of XIX-1 is modernised.
    design.filters.push("period!=XIX-1".parse().unwrap());
    design.train_words = Some(1_000_000);
    for part in checked_parts(&mut catalogue, &design) {
        let fiction = part["percent_fiction"].as_f64();
        let fiction = fiction.unwrap_or_else(|| panic!("the balance is unknown: {part}"));
        assert!((48.0..=52.0).contains(&fiction), "{part}");
    }
}
