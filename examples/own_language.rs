//! A study of a language that dair has no rules for, from a folder of texts and a spreadsheet to a
//! report.
//!
//! `cargo run --example own_language -- TEXTS TABLE RULES OUT`

use std::path::Path;

use dair::{Result, Rules, Source, Study};

/// Writes the report into `out`, and returns the distance between the first and the last period.
fn study(texts: &Path, table: &str, rules: &str, out: &Path) -> Result<f64> {
    let mut study = Study::new("own-language");
    study.sources.push(Source::path(texts).metadata(table)?);
    study.measure.rules = Some(Rules::load(rules, Path::new(""))?);
    study.design.seed = Some(7);

    let results = study.run(out, &())?;
    let periods = results.distances()?.groups();
    let (first, last) = (periods[0], periods[periods.len() - 1]);
    Ok(results.distances()?.pld(first, last)?.value)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, texts, table, rules, out] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err(
            "give the folder of texts, their table, a rule file, and a folder for the results"
                .into(),
        );
    };
    println!(
        "From the first period to the last: {:.2}",
        study(texts.as_ref(), table, rules, out.as_ref())?
    );
    Ok(())
}

#[test]
fn it_goes_from_files_to_a_report() {
    let (folder, root) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")),
    );
    let (rules, out) = (
        folder.path().join("mine.rules"),
        folder.path().join("results"),
    );
    std::fs::write(&rules, "step: lowercase\nph -> f\n").unwrap();
    let table = root.join("sources/sample-texts.csv");
    let distance = study(
        &root.join("data/sample"),
        table.to_str().unwrap(),
        rules.to_str().unwrap(),
        &out,
    )
    .unwrap();
    assert!(distance > 1.0);
    assert!(
        std::fs::read_to_string(out.join("report.html"))
            .unwrap()
            .contains("mine.rules")
    );
}
