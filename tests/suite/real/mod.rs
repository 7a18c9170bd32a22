//! Tests on real corpora, which are not part of the project. They are ignored by default:
//! `DAIR_TEST_DATA=… cargo test --release --lib --test suite -- --ignored`.
//! `docs/development.md` lists the data.

mod adaptation;
mod comparisons;
mod corpus_formats;
mod distances;
mod fetching;
mod formats;
mod rules;
mod screening;
mod splits;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dair::{Catalogue, Corpus, ReadOptions, Source, Text};

fn data(path: &str) -> PathBuf {
    let folder = std::env::var_os("DAIR_TEST_DATA")
        .expect("DAIR_TEST_DATA should name the folder of test data");
    let path = Path::new(&folder).join(path);
    path.canonicalize()
        .unwrap_or_else(|_| panic!("{} is missing", path.display()))
}

/// The rows of a CSV or TSV file of expected values.
fn rows(path: &str) -> Vec<BTreeMap<String, String>> {
    let tabs = path.ends_with(".tsv");
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(if tabs { b'\t' } else { b',' })
        .quoting(!tabs)
        .comment(Some(b'#'));
    builder
        .from_path(data(path))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn texts(path: &str) -> Vec<Text> {
    Source::path(data(path)).read(&()).unwrap()
}

fn raw() -> ReadOptions {
    ReadOptions {
        raw: true,
        ..ReadOptions::default()
    }
}

fn diapt(options: &ReadOptions) -> Corpus {
    let source = Source::path(data("diapt")).options(options.clone());
    source.unwrap().read_split(&()).unwrap()
}

/// A new catalogue of the texts at `path`, which lasts as long as the folder. `table` is a file of
/// the data, or built in.
fn catalogue(path: &str, table: &str, folders: &[&str]) -> (tempfile::TempDir, Catalogue) {
    let table = if table.contains('/') {
        data(table)
    } else {
        table.into()
    };
    let mut source = Source::path(data(path)).metadata(table).unwrap();
    if !folders.is_empty() {
        source = source.folders(&folders.join("/"));
    }
    let folder = tempfile::tempdir().unwrap();
    let mut catalogue = Catalogue::create(folder.path().join("dair.db")).unwrap();
    let changes = catalogue.add(&source, &()).unwrap();
    assert!(changes.faults.is_empty(), "{:?}", changes.faults);
    (folder, catalogue)
}
