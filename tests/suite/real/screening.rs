use std::collections::BTreeMap;

use dair::{Audit, Entry, Scheme, Text};

use super::{catalogue, rows, texts};

const SPELLING_FINDINGS: [&str; 4] = [
    "modernised spelling",
    "spelling older than its date",
    "doubtful spelling",
    "late edition",
];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Outcome {
    labelled_modernised: bool,
    /// What its spelling did to a text, in the audit's words, or `passed`.
    effect: String,
}

/// Counts the outcomes for the texts that have a label, and prints them.
fn tally(
    set: &str,
    audit: &Audit,
    is_modernised: impl Fn(&Entry) -> Option<bool>,
) -> BTreeMap<Outcome, Vec<String>> {
    let findings = audit.findings(&[], &Scheme::default()).json();
    let mut effects = BTreeMap::new();
    for row in findings.as_array().unwrap() {
        let cell = |column: &str| row[column].as_str().unwrap();
        if SPELLING_FINDINGS.contains(&cell("finding")) {
            effects.insert(cell("text"), cell("effect"));
        }
    }

    let mut outcomes: BTreeMap<Outcome, Vec<String>> = BTreeMap::new();
    for entry in audit.entries() {
        let Some(labelled_modernised) = is_modernised(entry) else {
            continue;
        };
        let outcome = Outcome {
            labelled_modernised,
            effect: effects.get(&*entry.name).unwrap_or(&"passed").to_string(),
        };
        let file = entry.name.rsplit('/').next().unwrap();
        outcomes.entry(outcome).or_default().push(file.to_owned());
    }
    for (outcome, files) in &outcomes {
        let some = &files[..files.len().min(8)];
        println!("{set}, {outcome:?}: {} {some:?}", files.len());
    }
    outcomes
}

fn labelled_gutenberg_books() -> Vec<Text> {
    let mut books = Vec::new();
    for row in rows("gutenberg/expected.tsv") {
        let mut book = texts(&format!("gutenberg/{}", row["file"])).remove(0);
        for (field, column) in [
            ("language", "language"),
            ("year", "original_year"),
            ("label", "spelling"),
        ] {
            let value = &row[column];
            book.metadata.insert(field, value).unwrap();
        }
        books.push(book);
    }
    books
}

#[test]
#[ignore = "needs real data"]
fn spelling_flags_agree_with_the_labels() {
    let (_folder, periods) = catalogue("periods/texts.zip", "periods/metadata.csv", &[]);
    let entries = periods.entries().unwrap();
    let audit = Audit::of(&periods, entries, &()).unwrap();
    let periods = tally("periods", &audit, |entry| {
        let last_year: i32 = entry
            .metadata
            .get("year")?
            .rsplit('-')
            .next()?
            .parse()
            .unwrap();
        let is_before_the_reforms = last_year <= 1900;
        let probe = entry.metadata.get("spelling_probe")?;
        is_before_the_reforms.then(|| !probe.starts_with("old"))
    });

    let audit = Audit::of_texts(&labelled_gutenberg_books(), &()).unwrap();
    let gutenberg = tally("gutenberg", &audit, |entry| {
        let label = entry.metadata.get("label")?;
        (label != "unknown").then(|| label == "modernised")
    });

    let count = |labelled_modernised, effect: &str| {
        let outcome = Outcome {
            labelled_modernised,
            effect: effect.to_owned(),
        };
        let files = [&periods, &gutenberg].map(|set| set.get(&outcome).map_or(0, Vec::len));
        files.iter().sum::<usize>()
    };
    let caught = count(true, "text left out");
    assert!(caught >= 6 * count(false, "text left out"));
    assert!(caught > count(true, "passed"));
}

#[test]
#[ignore = "needs real data"]
fn the_garbled_texts_of_diapt_are_found_and_no_others() {
    let mut garbled = Vec::new();
    for set in [
        "diapt",
        "gutenberg/books",
        "periods/texts.zip",
        "tei/samples",
    ] {
        for text in texts(set) {
            if text
                .warnings
                .iter()
                .any(|said| said.starts_with("garbled text"))
            {
                garbled.push(text.name.rsplit(['/', '\\']).next().unwrap().to_owned());
            }
        }
    }
    let expected = "Denis JoamGuilhade JoamSoaresCoelho JoaoBriteiros MartimMoxa \
                    PedroCondeBarcelos PeroMeogo VascoPragaSandim \
                    AutoGilVicente_AlmeidaGarrett imprensa";
    let expected = expected.split(' ').map(|name| format!("pt_{name}.txt"));
    assert_eq!(garbled, Vec::from_iter(expected));
}
