use std::path::Path;

use dair::distance::Matrix;
use dair::ngram::{Method, Settings};
use dair::rules::{Rules, Uncovered, sentences};

use super::{data, diapt, raw, rows, texts};

fn load(name: &str) -> Rules {
    Rules::load(name, Path::new("")).unwrap()
}

#[test]
#[ignore = "needs real data"]
fn common_keeps_to_its_alphabet() {
    let rules = load("common");
    let (mut uncovered, mut letters) = (Uncovered::new(), 0);
    for text in texts("diapt").into_iter().chain(texts("periods/texts.zip")) {
        let written = rules
            .normaliser(text.metadata.get("language"))
            .apply(&text.body, &mut uncovered)
            .unwrap();
        assert_eq!(
            written
                .chars()
                .find(|&c| !c.is_ascii_lowercase() && !"äëïöüĉšž \n".contains(c)),
            None,
            "{}",
            text.name
        );
        letters += written.len() as u64;
    }
    println!("{}", Rules::uncovered_note(&uncovered).unwrap_or_default());
    assert!(uncovered.values().sum::<u64>() * 10_000 < letters);
}

#[test]
#[ignore = "needs real data"]
fn transcribed_distances_are_near_the_published_ones() {
    // Table 11 of Pichel, Gamallo and Alegria, "Measuring diachronic language distance using perplexity", above the diagonal.
    let published = [
        4.51, 5.40, 5.68, 6.08, 6.09, 4.42, 4.57, 4.71, 4.80, 3.77, 3.80, 4.21, 3.61, 4.03, 3.99,
    ];
    let corpus = load("common").apply_to(&diapt(&raw()), &()).unwrap();
    let matrix = Matrix::measure(
        &corpus,
        &Settings::new(Method::Reference, None, None).unwrap(),
        &(),
    )
    .unwrap();
    let pairs = (0..6).flat_map(|a| (a + 1..6).map(move |b| (a, b)));
    let error = pairs
        .zip(published)
        .map(|((a, b), published)| (matrix.pld(a, b).value / published - 1.0).abs())
        .sum::<f64>()
        / 15.0;
    println!("mean difference from Table 11: {:.2}%", 100.0 * error);
    assert!(error < 0.04);
}

#[test]
#[ignore = "needs real data"]
fn the_demutation_cases_hold() {
    let rules = load("ga-demutate");
    for row in rows("irish/demutation-cases.tsv") {
        let found = rules
            .normaliser(None)
            .apply(&row["input"], &mut Uncovered::new())
            .unwrap();
        let spared = row["why"].starts_with("known-loss") && found == row["input"].to_lowercase();
        assert!(found == row["expected"] || spared, "{found} for {row:?}");
    }
}

#[test]
#[ignore = "needs real data"]
fn words_that_the_treebank_tags_as_mutated_lose_their_mutation() {
    let treebank = std::fs::read_to_string(data("irish/ud/ga_idt-ud-dev.conllu")).unwrap();
    let tokens = treebank
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>())
        .filter(|columns| columns.len() == 10);
    let is_mutated = |features: &str| {
        features.split('|').any(|feature| {
            feature.starts_with("Form=")
                && ["Len", "Ecl", "HPref"]
                    .iter()
                    .any(|kind| feature.contains(kind))
        })
    };
    let mutated: Vec<&str> = tokens
        .filter(|columns| is_mutated(columns[5]))
        .map(|columns| columns[1])
        .collect();
    let demutated = load("ga-demutate")
        .normaliser(None)
        .apply(&mutated.join("\n"), &mut Uncovered::new())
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

#[test]
#[ignore = "needs real data"]
fn dots_and_h_demutate_alike() {
    let words = |file| {
        let text = load("ga-demutate")
            .normaliser(None)
            .apply(&texts(file)[0].body, &mut Uncovered::new())
            .unwrap();
        sentences::tokens(&text)
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let (dotted, with_h) = (
        words("irish/gutenberg/16122-0.txt"),
        words("irish/gutenberg/16122-8.txt"),
    );
    assert!(dotted.len() > 4000);
    assert_eq!(dotted.iter().zip(&with_h).find(|(a, b)| a != b), None);
    assert_eq!(dotted.len(), with_h.len());
}
