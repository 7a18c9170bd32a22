use dair::extract::ReadOptions;

use super::{catalogue, data, diapt, rows};

fn collapsed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs real data"]
fn the_expected_phrases_are_kept_and_dropped() {
    let (mut faults, mut read) = (Vec::new(), 0);
    for (table, folder) in [
        ("gutenberg", "gutenberg"),
        ("tei", "tei/samples"),
        ("wikisource", "wikisource"),
    ] {
        for row in rows(&format!("{table}/expected.tsv")) {
            // Some rows are about files that may not be copied.
            let Ok(file) = dair::source::files::list(&data(folder).join(&row["file"])).remove(0)
            else {
                continue;
            };
            let phrases = |columns: &[&str]| -> Vec<String> {
                let cells = columns.iter().filter_map(|column| row.get(*column));
                cells
                    .flat_map(|cell| cell.split(" || "))
                    .map(collapsed)
                    .filter(|phrase| !phrase.is_empty())
                    .collect()
            };
            let wanted = phrases(&["keep_start", "keep_end", "must_contain"]);
            let texts = file.extract(&ReadOptions::default());
            assert_eq!(
                texts.is_err(),
                wanted.is_empty(),
                "{}: {:?}",
                file.name,
                texts.err()
            );
            let text = collapsed(
                &texts
                    .iter()
                    .flatten()
                    .map(|text| text.text.as_str())
                    .collect::<String>(),
            );
            faults.extend(
                wanted
                    .into_iter()
                    .filter(|phrase| !text.contains(phrase))
                    .map(|phrase| format!("{} lacks {phrase}", file.name)),
            );
            faults.extend(
                phrases(&["must_not"])
                    .into_iter()
                    .filter(|phrase| text.contains(phrase))
                    .map(|phrase| format!("{} has {phrase}", file.name)),
            );
            // A year may be unknown, but where the file has one it must not be wrong.
            let year = texts
                .iter()
                .flatten()
                .find_map(|text| text.metadata.years("year"));
            if let Some((year, expected)) =
                year.zip(row.get("original_year").and_then(|year| year.parse().ok()))
            {
                assert!(
                    (year.from..=year.to).contains(&expected),
                    "{}: {year}",
                    file.name
                );
            }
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
        let ratio = entry.words as f64
            / entry
                .metadata
                .get("approximate_words")
                .unwrap()
                .parse::<f64>()
                .unwrap();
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
