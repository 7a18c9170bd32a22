use dair::{Distances, Error, Measure, Method, Model, Part, Result, Study};

use super::{data, diapt, raw, rows};

/// DiaPT as published has test text in its training text.
fn allowing_overlap(method: Method, weights: Option<Vec<f64>>) -> Measure {
    let mut measure = Measure::new(method, None, weights).unwrap();
    measure.allow_overlap = true;
    measure
}

fn assert_matches(distances: &Distances, column: &str, tolerance: f64) {
    let expected = rows("diapt/expected.csv");
    assert_eq!(expected.len(), 36);
    for row in expected {
        let found = distances.perplexity(&row["train"], &row["test"]).unwrap();
        let error = (found.value / row[column].parse::<f64>().unwrap() - 1.0).abs();
        assert!(error < tolerance, "{column}: {found:?} for {row:?}");
    }
}

#[test]
#[ignore = "needs real data"]
fn every_method_gives_the_independent_values() -> Result<()> {
    let corpus = diapt(&raw());
    let later_weights = Some(vec![0.1, 0.1, 0.1, 0.1, 0.1, 0.2, 0.3]);
    for (column, method, weights, tolerance) in [
        ("interpolated", Method::Interpolated, None, 1e-6),
        ("reference", Method::Reference, None, 1e-6),
        (
            "reference_2018_weights",
            Method::Reference,
            later_weights,
            1e-6,
        ),
        ("kneser_ney", Method::KneserNey, None, 1e-3),
    ] {
        let distances = allowing_overlap(method, weights).distances(&corpus, &())?;
        assert_matches(&distances, column, tolerance);
    }
    Ok(())
}

#[test]
#[ignore = "needs real data"]
fn a_kept_model_gives_a_row_of_the_matrix() -> Result<()> {
    let corpus = diapt(&raw());
    let train = corpus.groups()[0];
    for method in [Method::Interpolated, Method::KneserNey, Method::Reference] {
        let measure = allowing_overlap(method, None);
        let distances = measure.distances(&corpus, &())?;
        let model = Model::train(corpus.part(train, Part::Train)?, &measure, &())?;
        for test in corpus.groups() {
            let found = model.perplexity_of(corpus.part(test, Part::Test)?, &())?;
            assert_eq!(found, distances.perplexity(train, test)?.value, "{method}");
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs real data"]
fn the_published_split_is_refused() -> Result<()> {
    let corpus = diapt(&raw());
    let Err(Error::Overlap(refusal)) = Measure::default().distances(&corpus, &()) else {
        panic!("it was not refused for its overlap");
    };
    assert!(refusal.contains("pt_OsLusiadas_Camoens.txt"));

    let distances = allowing_overlap(Method::Interpolated, None).distances(&corpus, &())?;
    for row in rows("diapt/expected.csv") {
        let share = distances.overlap(&row["train"], &row["test"])?;
        let expected: f64 = row["overlap"].parse().unwrap();
        assert!((share - expected).abs() < 1e-3, "{share} for {row:?}");
    }
    Ok(())
}

#[test]
#[ignore = "needs real data"]
fn a_study_on_the_ready_made_split_gives_them_too() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("published.toml");
    for method in ["interpolated", "reference"] {
        let study = format!(
            "method = '{method}'\nrules = 'common'\nraw = true\nallow_overlap = true\n\
             [[source]]\npath = {:?}\nfolders = 'part/period'\n\
             [split]\nready_made = true",
            data("diapt")
        );
        std::fs::write(&file, study).unwrap();
        let study = Study::load(file.to_str().unwrap())?;
        let distances = study.run(&folder, &())?.distances()?.clone();
        assert_matches(&distances, method, 1e-6);

        let groups = distances.groups();
        let first_to_last = |spelling| distances.in_spelling(spelling)?.pld(groups[0], groups[5]);
        assert!(first_to_last("transcribed")?.value < first_to_last("original")?.value);
    }
    Ok(())
}
