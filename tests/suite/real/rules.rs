use std::path::Path;

use dair::{Measure, Method, Rules};

use super::{data, diapt, raw, rows};

fn load(name: &str) -> Rules {
    Rules::load(name, Path::new("")).unwrap()
}

#[test]
#[ignore = "needs real data"]
fn transcribed_distances_are_near_the_published_ones() {
    // Table 11 of Pichel, Gamallo and Alegria, "Measuring diachronic language distance using
    // perplexity", above the diagonal.
    let published = [
        4.51, 5.40, 5.68, 6.08, 6.09, 4.42, 4.57, 4.71, 4.80, 3.77, 3.80, 4.21, 3.61, 4.03, 3.99,
    ];
    let corpus = load("common").apply_to(&diapt(&raw()), &()).unwrap();
    let mut measure = Measure::new(Method::Reference, None, None).unwrap();
    measure.allow_overlap = true;
    let distances = measure.distances(&corpus, &()).unwrap();
    let groups = distances.groups();
    let pairs = (0..6).flat_map(|a| (a + 1..6).map(move |b| (a, b)));
    let mut error = 0.0;
    for ((a, b), expected) in pairs.zip(published) {
        let pld = distances.pld(groups[a], groups[b]).unwrap();
        error += (pld.value / expected - 1.0).abs() / published.len() as f64;
    }
    println!("mean difference from Table 11: {:.2}%", 100.0 * error);
    assert!(error < 0.04);
}

#[test]
#[ignore = "needs real data"]
fn the_demutation_cases_hold() {
    let rules = load("ga-demutate");
    for row in rows("irish/demutation-cases.tsv") {
        let found = rules.apply(&row["input"], None, &()).unwrap();
        let spared = row["why"].starts_with("known-loss") && found == row["input"].to_lowercase();
        assert!(found == row["expected"] || spared, "{found} for {row:?}");
    }
}

fn marks_mutation(feature: &str) -> bool {
    feature.starts_with("Form=")
        && ["Len", "Ecl", "HPref"]
            .iter()
            .any(|kind| feature.contains(kind))
}

#[test]
#[ignore = "needs real data"]
fn words_that_the_treebank_tags_as_mutated_lose_their_mutation() {
    let treebank = std::fs::read_to_string(data("irish/ud/ga_idt-ud-dev.conllu")).unwrap();
    let mut mutated = Vec::new();
    for line in treebank.lines() {
        let columns: Vec<&str> = line.split('\t').collect();
        if let [_, word, _, _, _, features, _, _, _, _] = columns[..]
            && features.split('|').any(marks_mutation)
        {
            mutated.push(word);
        }
    }
    let demutated = load("ga-demutate")
        .apply(&mutated.join("\n"), None, &())
        .unwrap();
    // The word must change at its beginning, not just lose an h further in.
    let opening = |word: &str| word.to_lowercase().chars().take(2).collect::<String>();
    let kept: Vec<_> = mutated
        .iter()
        .zip(demutated.lines())
        .filter(|(before, after)| opening(before) == opening(after))
        .collect();
    println!(
        "{} of {} keep their beginning: {kept:?}",
        kept.len(),
        mutated.len()
    );
    assert!(mutated.len() > 1000 && kept.len() * 200 <= mutated.len());
}
