//! Foreign passages in real corpora, which are not part of the project and which `DAIR_TEST_DATA`
//! names. These tests need the passages' exact bytes, which the library does not give out.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::tests::found;
use crate::extract::{ReadOptions, extract};
use crate::model::corpus::Text;
use crate::model::text::{count_words, without};
use crate::source::Source;

fn data(path: &str) -> PathBuf {
    let folder = std::env::var_os("DAIR_TEST_DATA")
        .expect("DAIR_TEST_DATA should name the folder of test data");
    let path = Path::new(&folder).join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

fn texts(path: &str) -> Vec<Text> {
    Source::path(data(path)).read(&()).unwrap()
}

fn bodies<'a>(texts: impl IntoIterator<Item = &'a Text>) -> Vec<&'a str> {
    texts.into_iter().map(|text| text.body.as_str()).collect()
}

/// Paragraphs of about 25 to 150 words, each on one line.
fn paragraphs(text: &str) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for paragraph in text.split("\n\n") {
        let words: Vec<&str> = paragraph.split_whitespace().collect();
        if (25..150).contains(&words.len()) {
            paragraphs.push(words.join(" "));
        }
    }
    paragraphs
}

/// The stretches that OSTA's editors marked as Latin.
fn latin() -> Vec<String> {
    let raw = ReadOptions {
        raw: true,
        ..ReadOptions::default()
    };
    let mut latin = Vec::new();
    let files = Source::path(data("periods/texts.zip"))
        .options(raw)
        .unwrap();
    for file in files.read(&()).unwrap() {
        for rest in file.body.split("{LAT.").skip(1) {
            let Some((marked, _)) = rest.split_once('}') else {
                continue;
            };
            let as_file = format!("{{RMK: .}}{marked}");
            // A stretch that holds nothing but markup gives no text.
            if let Ok(texts) = extract("", as_file.as_bytes().into(), &ReadOptions::default()) {
                latin.extend(paragraphs(&texts[0].text));
            }
        }
    }
    latin
}

/// Two books from Gutenberg, and the pages of Séadna in Gaelic type.
fn irish() -> Vec<Text> {
    let book = Source::path(data("irish/gaelic-type-pages/seadna")).join_pages();
    let mut irish = texts("irish/gutenberg/50913-0.txt");
    irish.extend(texts("irish/gutenberg/16122-0.txt"));
    irish.push(book.read(&()).unwrap().remove(0));
    irish
}

/// A text with foreign paragraphs in it.
struct Planted {
    text: String,
    paragraphs: Vec<Range<usize>>,
}

/// `host` without empty lines, with a foreign paragraph after a sentence every 6,000 bytes or so.
fn plant<'a>(host: &str, foreign: &mut impl Iterator<Item = &'a String>) -> Planted {
    let mut text = String::new();
    let mut paragraphs = Vec::new();
    let mut bytes_since = 3000;
    for line in host.lines().filter(|line| !line.trim().is_empty()) {
        text.extend([line, "\n"]);
        bytes_since += line.len();
        if bytes_since > 6000 && line.trim_end().ends_with('.') && paragraphs.len() < 6 {
            let paragraph = foreign.next().unwrap();
            paragraphs.push(text.len()..text.len() + paragraph.len());
            text.extend([paragraph, "\n"]);
            bytes_since = 0;
        }
    }
    Planted { text, paragraphs }
}

/// The shares of words that are found foreign.
struct Shares {
    planted: f64,
    /// This includes the texts' own quotations, so it overstates the loss.
    others: f64,
}

fn shares_found(hosts: &[&str], language: &str, foreign: &[String]) -> Shares {
    let mut foreign = foreign.iter().cycle();
    let mixed: Vec<Planted> = hosts.iter().map(|host| plant(host, &mut foreign)).collect();
    let bodies: Vec<&str> = mixed.iter().map(|mixed| mixed.text.as_str()).collect();

    let mut all = 0;
    let mut all_found = 0;
    let mut planted = 0;
    let mut planted_found = 0;
    for (Planted { text, paragraphs }, findings) in mixed.iter().zip(found(&bodies, language)) {
        all += count_words(text);
        for paragraph in paragraphs {
            planted += count_words(&text[paragraph.clone()]);
        }
        for passage in findings.foreign {
            all_found += passage.words;
            for paragraph in paragraphs {
                let start = passage.range.start.max(paragraph.start);
                let end = passage.range.end.min(paragraph.end);
                if start < end {
                    planted_found += count_words(&text[start..end]);
                }
            }
        }
    }
    Shares {
        planted: planted_found as f64 / planted as f64,
        others: all_found.saturating_sub(planted_found) as f64 / (all - planted) as f64,
    }
}

#[test]
#[ignore = "needs real data"]
fn planted_paragraphs_go_and_native_words_stay() {
    let periods = texts("periods/texts.zip");
    let from = |folder: &str| bodies(periods.iter().filter(|text| text.name.contains(folder)));
    let mut english = Vec::new();
    for body in [from("eltec-eng"), from("eebo")].concat() {
        english.extend(paragraphs(body).into_iter().skip(20).take(3));
    }
    let french = paragraphs(&texts("gutenberg/books/4688-8.txt")[0].body);
    let guests = [("Latin", latin()), ("French", french), ("English", english)];

    let portuguese = texts("diapt/test");
    let mut cantigas = texts("diapt/train/1.XII-XV");
    cantigas.retain(|text| text.body.len() < 30_000 && !text.name.contains("_X"));
    let irish = irish();
    let hosts = [
        ("Portuguese", "pt", bodies(&portuguese)),
        ("cantigas", "pt", bodies(&cantigas)),
        ("Spanish", "es", from("eltec-spa")),
        ("medieval Spanish", "es", from("osta")),
        ("Irish", "ga", bodies(&irish)),
        ("Irish without its profile", "gv", bodies(&irish)),
    ];

    for (guest, paragraphs) in &guests {
        let mut mean = 0.0;
        for (host, language, texts) in &hosts {
            let shares = shares_found(texts, language, paragraphs);
            println!(
                "{guest} in {host}: {:.1}% found, {:.2}% of other words lost",
                100.0 * shares.planted,
                100.0 * shares.others
            );
            assert!(shares.planted >= 0.93 && shares.others < 0.005);
            mean += shares.planted / hosts.len() as f64;
        }
        assert!(mean >= 0.95);
    }
}

#[test]
#[ignore = "needs real data"]
fn a_book_that_is_mostly_english_yields_its_irish() {
    let book = texts("irish/gutenberg/60782-0.txt").remove(0).body;
    let passages = found(&[&book], "ga").remove(0).foreign;
    let ranges: Vec<_> = passages.into_iter().map(|passage| passage.range).collect();
    let kept = without(book.clone(), &ranges);
    println!(
        "{} of {} words kept",
        count_words(&kept),
        count_words(&book)
    );

    let share_kept = |word: &str| {
        let count = |text: &str| text.split_whitespace().filter(|own| *own == word).count();
        println!("{word}: {} of {}", count(&kept), count(&book));
        count(&kept) as f64 / count(&book) as f64
    };
    assert!(share_kept("the") < 0.01);
    assert!(share_kept("agus") > 0.98);
}
