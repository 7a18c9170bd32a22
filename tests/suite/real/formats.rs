use std::collections::BTreeMap;

use dair::{ReadOptions, Source};

use super::{catalogue, data, diapt, rows};

type Row = BTreeMap<String, String>;

fn collapsed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The phrases in those of `columns` that the table has.
fn phrases(row: &Row, columns: &[&str]) -> Vec<String> {
    let cells = columns.iter().filter_map(|column| row.get(*column));
    cells
        .flat_map(|cell| cell.split(" || "))
        .map(collapsed)
        .filter(|phrase| !phrase.is_empty())
        .collect()
}

/// The files of a set that its manifest marks as not included, since they may not be copied.
fn not_included(set: &str) -> Vec<String> {
    rows(&format!("{set}/MANIFEST.tsv"))
        .into_iter()
        .filter(|row| row.get("included").is_some_and(|included| included == "no"))
        .map(|row| format!("{set}/{}", row["file"]))
        .collect()
}

/// Where the reading of a file departs from its row of `expected.tsv`.
fn faults_in(path: &str, row: &Row) -> Vec<String> {
    let wanted = phrases(row, &["keep_start", "keep_end", "must_contain"]);
    // A row without phrases is about a file that must be refused.
    let texts = match Source::path(data(path)).read(&()) {
        Ok(_) if wanted.is_empty() => return vec![format!("{path} is not refused")],
        Ok(texts) => texts,
        Err(_) if wanted.is_empty() => return Vec::new(),
        Err(error) => return vec![error.to_string()],
    };
    let whole: String = texts.iter().map(|text| text.body.as_str()).collect();
    let whole = collapsed(&whole);
    let mut faults = Vec::new();
    for phrase in wanted {
        if !whole.contains(&phrase) {
            faults.push(format!("{path} lacks {phrase}"));
        }
    }
    for phrase in phrases(row, &["must_not"]) {
        if whole.contains(&phrase) {
            faults.push(format!("{path} has {phrase}"));
        }
    }
    // A year may be unknown, but where the file has one it must not be wrong.
    if let Some(years) = texts.iter().find_map(|text| text.metadata.get("year"))
        && let Some(Ok(expected)) = row.get("original_year").map(|year| year.parse())
        && !holds_year(years, expected)
    {
        faults.push(format!("{path} is of {expected}, not of {years}"));
    }
    faults
}

/// `years` is `1850` or `1801-1850`.
fn holds_year(years: &str, year: i32) -> bool {
    let (from, to) = years.split_once('-').unwrap_or((years, years));
    (from.parse().unwrap()..=to.parse().unwrap()).contains(&year)
}

#[test]
#[ignore = "needs real data"]
fn the_expected_phrases_are_kept_and_dropped() {
    let mut faults = Vec::new();
    let mut read = 0;
    for (set, folder) in [
        ("gutenberg", "gutenberg"),
        ("tei", "tei/samples"),
        ("wikisource", "wikisource"),
    ] {
        let not_included = not_included(set);
        for row in rows(&format!("{set}/expected.tsv")) {
            let path = format!("{folder}/{}", row["file"]);
            if not_included.contains(&path) && !data("").join(&path).exists() {
                continue;
            }
            faults.extend(faults_in(&path, &row));
            read += 1;
        }
    }
    assert!(faults.is_empty() && read > 60, "{read} files: {faults:#?}");
}

#[test]
#[ignore = "needs real data"]
fn every_text_in_the_zip_is_catalogued_at_about_its_length() {
    let (_folder, catalogue) = catalogue("periods/texts.zip", "periods/metadata.csv", &[]);
    let entries = catalogue.entries().unwrap();
    assert_eq!(entries.len(), rows("periods/metadata.csv").len());
    for entry in entries {
        let expected = entry.metadata.get("approximate_words").unwrap();
        let ratio = entry.words as f64 / expected.parse::<f64>().unwrap();
        assert!((0.6..1.2).contains(&ratio), "{}: {ratio}", entry.name);
    }
}

#[test]
#[ignore = "needs real data"]
fn no_licence_is_left_in_diapt() {
    for text in diapt(&ReadOptions::default()).texts() {
        for phrase in [
            "Project Gutenberg",
            "PROJECT GUTENBERG",
            "electronic work",
            "Proofreading",
            "gutenberg.",
            "\\nome",
        ] {
            assert!(!text.body.contains(phrase), "{} has {phrase}", text.name);
        }
    }
}
