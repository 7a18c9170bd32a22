use std::collections::BTreeMap;
use std::ops::Range;

use dair::extract::{ReadOptions, extract};
use dair::model::corpus::Text;
use dair::model::metadata::{Basis, Scheme};
use dair::model::text::count_words;
use dair::screen::Audit;
use dair::screen::screen;

use super::{catalogue, data, raw, rows, texts};

/// Paragraphs of about 25 to 150 words, each on one line.
fn paragraphs(text: &str) -> Vec<String> {
    let joined = text
        .split("\n\n")
        .map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>());
    joined
        .filter(|words| (25..150).contains(&words.len()))
        .map(|words| words.join(" "))
        .collect()
}

/// The stretches that OSTA's editors marked as Latin.
fn latin() -> Vec<String> {
    let files = dair::source::files::read_texts(&data("periods/texts.zip"), &raw(), &()).unwrap();
    let marked = files
        .iter()
        .flat_map(|file| file.body.split("{LAT.").skip(1))
        .filter_map(|rest| rest.split_once('}'));
    let read = |(span, _): (&str, &str)| {
        extract(
            "",
            format!("{{RMK: .}}{span}").as_bytes().into(),
            &ReadOptions::default(),
        )
        .ok()
    };
    marked
        .filter_map(read)
        .flat_map(|texts| paragraphs(&texts[0].text))
        .collect()
}

/// `text` without empty lines, with a foreign paragraph after a sentence every 6,000 bytes or so.
fn planted<'a>(
    text: &str,
    foreign: &mut impl Iterator<Item = &'a String>,
) -> (String, Vec<Range<usize>>) {
    let (mut mixed, mut ranges, mut since) = (String::new(), Vec::new(), 3000);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        mixed.extend([line, "\n"]);
        since += line.len();
        if since > 6000 && line.trim_end().ends_with('.') && ranges.len() < 6 {
            let paragraph = foreign.next().unwrap();
            ranges.push(mixed.len()..mixed.len() + paragraph.len());
            mixed.extend([paragraph, "\n"]);
            since = 0;
        }
    }
    (mixed, ranges)
}

/// The shares of the planted words and of all other words that are found foreign.
/// The second includes the texts' own quotations, so it overstates the loss.
fn found_and_lost(hosts: &[&Text], language: &str, foreign: &[String]) -> (f64, f64) {
    let mut foreign = foreign.iter().cycle();
    let mixed: Vec<_> = hosts
        .iter()
        .map(|host| planted(&host.body, &mut foreign))
        .collect();
    let findings = screen(
        &mixed
            .iter()
            .map(|(text, _)| (text.as_str(), Some(language)))
            .collect::<Vec<_>>(),
        &(),
    );
    let (mut all, mut planted, mut flagged, mut found) = (0, 0, 0, 0);
    for ((text, ranges), findings) in mixed.iter().zip(findings) {
        all += count_words(text);
        flagged += findings
            .foreign
            .iter()
            .map(|passage| passage.words)
            .sum::<u64>();
        for range in ranges {
            planted += count_words(&text[range.clone()]);
            let common = findings.foreign.iter().map(|passage| {
                passage.range.start.max(range.start)..passage.range.end.min(range.end)
            });
            found += common
                .filter(|common| !common.is_empty())
                .map(|common| count_words(&text[common]))
                .sum::<u64>();
        }
    }
    (
        found as f64 / planted as f64,
        flagged.saturating_sub(found) as f64 / (all - planted) as f64,
    )
}

#[test]
#[ignore = "needs real data"]
fn planted_paragraphs_go_and_native_words_stay() {
    let (portuguese, periods) = (texts("diapt/test"), texts("periods/texts.zip"));
    let cantigas = texts("diapt/train/1.XII-XV");
    let pages = dair::source::files::join_pages(
        dair::source::files::list(&data("irish/gaelic-type-pages/seadna"))
            .into_iter()
            .flatten()
            .collect(),
    );
    let seadna = Text {
        body: pages[0]
            .extract(&ReadOptions::default())
            .unwrap()
            .remove(0)
            .text,
        ..Text::default()
    };
    let irish: Vec<Text> = texts("irish/gutenberg/50913-0.txt")
        .into_iter()
        .chain(texts("irish/gutenberg/16122-0.txt"))
        .chain([seadna])
        .collect();
    let from = |folder: &str| {
        periods
            .iter()
            .filter(|text| text.name.contains(folder))
            .collect::<Vec<_>>()
    };
    let english = from("eltec-eng")
        .into_iter()
        .chain(from("eebo"))
        .flat_map(|text| paragraphs(&text.body).into_iter().skip(20).take(3))
        .collect();
    let guests = [
        ("Latin", latin()),
        (
            "French",
            paragraphs(&texts("gutenberg/books/4688-8.txt")[0].body),
        ),
        ("English", english),
    ];
    let hosts = [
        ("Portuguese", "pt", portuguese.iter().collect()),
        (
            "cantigas",
            "pt",
            cantigas
                .iter()
                .filter(|text| text.body.len() < 30_000 && !text.name.contains("_X"))
                .collect(),
        ),
        ("Spanish", "es", from("eltec-spa")),
        ("medieval Spanish", "es", from("osta")),
        ("Irish", "ga", irish.iter().collect()),
        (
            "Irish, as a language without a profile",
            "gv",
            irish.iter().collect::<Vec<_>>(),
        ),
    ];
    for (guest, paragraphs) in &guests {
        let mut mean = 0.0;
        for (host, language, texts) in &hosts {
            let (found, lost) = found_and_lost(texts, language, paragraphs);
            println!(
                "{guest} in {host}: {:.1}% found, {:.2}% of other words lost",
                100.0 * found,
                100.0 * lost
            );
            assert!(found >= 0.93 && lost < 0.005);
            mean += found / hosts.len() as f64;
        }
        assert!(mean >= 0.95);
    }
}

#[test]
#[ignore = "needs real data"]
fn a_book_that_is_mostly_english_yields_its_irish() {
    let book = &texts("irish/gutenberg/60782-0.txt")[0].body;
    let mut kept = book.clone();
    screen(&[(book, Some("ga"))], &())[0]
        .foreign
        .iter()
        .rev()
        .for_each(|passage| kept.replace_range(passage.range.clone(), " "));
    let count = |text: &str, word| {
        text.split_whitespace()
            .filter(|token| *token == word)
            .count()
    };
    println!(
        "{} of {} words kept; the: {} of {}; agus: {} of {}",
        count_words(&kept),
        count_words(book),
        count(&kept, "the"),
        count(book, "the"),
        count(&kept, "agus"),
        count(book, "agus")
    );
    assert!(
        count(&kept, "the") * 100 < count(book, "the")
            && count(&kept, "agus") * 100 > 98 * count(book, "agus")
    );
}

#[test]
#[ignore = "needs real data"]
fn spelling_flags_agree_with_the_labels() {
    let mut outcomes: BTreeMap<_, Vec<String>> = BTreeMap::new();
    let mut tally =
        |set, audit: &Audit, is_modernised: &dyn Fn(&dair::catalogue::Entry) -> Option<bool>| {
            for (at, entry) in audit.entries.iter().enumerate() {
                let verdict = audit
                    .spelling(at, &Scheme::default())
                    .map_or("passed", |doubt| {
                        if doubt.excludes {
                            "left out"
                        } else {
                            "flagged"
                        }
                    });
                is_modernised(entry).into_iter().for_each(|label| {
                    outcomes
                        .entry((set, label, verdict))
                        .or_default()
                        .push(entry.name.rsplit('/').next().unwrap().to_owned())
                });
            }
        };
    let (_folder, mut periods) = catalogue("periods/texts.zip", "periods/metadata.csv", &[]);
    let entries = periods.entries().unwrap();
    tally(
        "periods",
        &Audit::of(&mut periods, entries, &()).unwrap(),
        &|entry| {
            let before_the_reforms = entry.metadata.years("year")?.to <= 1900;
            entry
                .metadata
                .get("spelling_probe")
                .filter(|_| before_the_reforms)
                .map(|probe| !probe.starts_with("old"))
        },
    );
    let book = |row: BTreeMap<String, String>| {
        let mut text = texts(&format!("gutenberg/{}", row["file"])).remove(0);
        for (field, column) in [
            ("language", "language"),
            ("year", "original_year"),
            ("label", "spelling"),
        ] {
            text.metadata
                .set(field, &row[column], Basis::User, "")
                .unwrap();
        }
        text
    };
    let books: Vec<Text> = rows("gutenberg/expected.tsv")
        .into_iter()
        .map(book)
        .collect();
    tally("gutenberg", &Audit::of_texts(&books, &()), &|entry| {
        entry
            .metadata
            .get("label")
            .filter(|label| *label != "unknown")
            .map(|label| label == "modernised")
    });
    for ((set, label, verdict), names) in &outcomes {
        println!(
            "{set}, labelled modernised: {label}, {verdict}: {} {:?}",
            names.len(),
            &names[..names.len().min(8)]
        );
    }
    let count = |label, verdict| {
        ["periods", "gutenberg"]
            .iter()
            .map(|set| outcomes.get(&(*set, label, verdict)).map_or(0, Vec::len))
            .sum::<usize>()
    };
    assert!(
        count(true, "left out") >= 6 * count(false, "left out")
            && count(true, "left out") > count(true, "passed")
    );
}
