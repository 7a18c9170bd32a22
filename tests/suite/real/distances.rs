use dair::distance::Matrix;
use dair::ngram::{Method, Settings};
use dair::split::Overlap;
use dair::study::Study;

use super::{data, diapt, raw, rows};

fn assert_matches(matrix: &Matrix, column: &str, tolerance: f64) {
    let expected = rows("diapt/expected.csv");
    assert_eq!(expected.len(), 36);
    for row in expected {
        let group = |side: &str| {
            matrix
                .labels
                .iter()
                .position(|label| label.name == row[side])
                .unwrap()
        };
        let found = matrix.score(group("train"), group("test")).perplexity();
        let error = (found / row[column].parse::<f64>().unwrap() - 1.0).abs();
        assert!(error < tolerance, "{column}: {found} for {row:?}");
    }
}

#[test]
#[ignore = "needs real data"]
fn every_method_gives_the_independent_values() {
    let corpus = diapt(&raw());
    for (column, method, weights, tolerance) in [
        ("interpolated", Method::Interpolated, None, 1e-6),
        ("reference", Method::Reference, None, 1e-6),
        (
            "reference_2018_weights",
            Method::Reference,
            Some(vec![0.1, 0.1, 0.1, 0.1, 0.1, 0.2, 0.3]),
            1e-6,
        ),
        ("kneser_ney", Method::KneserNey, None, 1e-3),
    ] {
        assert_matches(
            &Matrix::measure(&corpus, &Settings::new(method, None, weights).unwrap(), &()).unwrap(),
            column,
            tolerance,
        );
    }
}

#[test]
#[ignore = "needs real data"]
fn the_published_split_is_refused() {
    let corpus = diapt(&raw());
    let overlap = Overlap::of(&corpus, &()).unwrap();
    for (row, share) in rows("diapt/expected.csv")
        .iter()
        .zip(overlap.shares.iter().flatten())
    {
        assert!(
            (share - row["overlap"].parse::<f64>().unwrap()).abs() < 1e-3,
            "{share} for {row:?}"
        );
    }
    assert!(
        overlap
            .check(&corpus)
            .unwrap_err()
            .to_string()
            .contains("pt_OsLusiadas_Camoens.txt")
    );
}

#[test]
#[ignore = "needs real data"]
fn a_study_on_the_ready_made_split_gives_them_too() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("published.toml");
    for method in ["interpolated", "reference"] {
        let source = format!(
            "[[source]]\npath = {:?}\nfolders = 'part/period'",
            data("diapt")
        );
        std::fs::write(&file, format!("method = '{method}'\nrules = 'common'\nraw = true\nallow_overlap = true\n{source}\n[split]\nready_made = true")).unwrap();
        let results = Study::load(file.to_str().unwrap())
            .unwrap()
            .run(&folder.path().join("dair.db"), &())
            .unwrap();
        assert_matches(&results.measured.spellings[0].matrix, method, 1e-6);
        assert!(
            results.measured.spellings[1].matrix.pld(0, 5).value
                < results.measured.spellings[0].matrix.pld(0, 5).value
        );
    }
}
