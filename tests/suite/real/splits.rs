use dair::catalogue::{Catalogue, Split};
use dair::model::metadata::Scheme;
use dair::output::{Format, corpus};
use dair::screen::Audit;
use dair::split::Design;
use dair::split::Overlap;

use super::catalogue;

/// Splits, checks that the parts have their sizes and do not overlap, and returns the worst lean to a genre.
fn checked(catalogue: &mut Catalogue, design: Design) -> (Split, f64) {
    let entries = catalogue.entries().unwrap();
    let split = design
        .split(catalogue, "test", entries.clone(), &Scheme::default(), &())
        .unwrap();
    let overlap = Overlap::of(&catalogue.corpus(&split).unwrap(), &())
        .unwrap()
        .shares
        .concat()
        .into_iter()
        .fold(0.0, f64::max);
    let parts = corpus::parts(&split, &entries).unwrap();
    let column = |name: &str| {
        parts
            .json()
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row[name].as_f64().unwrap_or(50.0))
            .collect::<Vec<_>>()
    };
    let lean = column("percent_fiction")
        .iter()
        .map(|percent| (percent - 50.0).abs())
        .fold(0.0, f64::max);
    println!(
        "seed {:?}: budget {:?}, overlap {:.3}%, lean {lean:.1}",
        design.seed,
        split.budget,
        100.0 * overlap
    );
    assert!(overlap < 0.01);
    assert!(
        column("percent_of_budget")
            .iter()
            .all(|percent| (100.0..=102.0).contains(percent)),
        "{}",
        parts.render(Format::Table)
    );
    (split, lean)
}

#[test]
#[ignore = "needs real data"]
fn diapt_pooled_and_split_again_does_not_leak() {
    let (_folder, mut catalogue) = catalogue("diapt", "diapt-texts", &["", "period"]);
    for seed in 1..=10 {
        assert_eq!(
            checked(
                &mut catalogue,
                Design {
                    seed: Some(seed),
                    ..Design::default()
                }
            )
            .0
            .groups
            .len(),
            6
        );
    }
    let entries = catalogue.entries().unwrap();
    let audit = Audit::of(&mut catalogue, entries, &()).unwrap();
    let at = |name: &str| {
        audit
            .entries
            .iter()
            .position(|entry| entry.name.ends_with(name))
            .unwrap()
    };
    for (text, holder, share) in [
        (
            "pt_arevoluzaoportugueza_abreu.txt",
            "pt_ARevoluçao Portugueza.txt",
            0.99,
        ),
        ("pt_Denis.txt", "pt_DomDinisCantigas.txt", 0.9),
        (
            "pt_Abobada_Alexandreherculano.txt",
            "Alexandreherculano_TOMOI.txt",
            0.95,
        ),
        (
            "pt_Peregrinaçao_FernaoMendesPinto.txt",
            "IlhadosAçores.txt",
            0.95,
        ),
    ] {
        assert!(
            audit.share(at(text), at(holder)) > share,
            "{text}: {}",
            audit.share(at(text), at(holder))
        );
    }
    let exclusions = audit.exclusions(vec![None; audit.entries.len()], &Scheme::default());
    assert_eq!(
        exclusions[at("IlhadosAçores.txt")].as_ref().unwrap().reason,
        "collection"
    );
}

#[test]
#[ignore = "needs real data"]
fn spanish_is_split_in_balance() {
    let (_folder, mut catalogue) = catalogue("periods/texts.zip", "periods/metadata.csv", &[]);
    let design = |filters: &[&str]| Design {
        filters: filters
            .iter()
            .map(|filter| filter.parse().unwrap())
            .collect(),
        ..Design::default()
    };
    assert_eq!(
        checked(&mut catalogue, design(&["language=es"]))
            .0
            .groups
            .len(),
        5
    );
    // These periods have enough of both genres; most of the fiction of XIX-1 is modernised.
    assert!(
        checked(
            &mut catalogue,
            Design {
                train_words: Some(1_000_000),
                ..design(&["language=es", "period!=XIX-1"])
            }
        )
        .1 <= 2.0
    );
}
