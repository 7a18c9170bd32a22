//! Tests on real corpora, which are not part of the project. They are ignored by default:
//! `DAIR_TEST_DATA=… cargo test --release --test suite -- --ignored`. `docs/development.md` lists the data.

mod adaptation;
mod distances;
mod fetching;
mod formats;
mod rules;
mod screening;
mod splits;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dair::catalogue::Catalogue;
use dair::extract::ReadOptions;
use dair::import::Import;
use dair::model::corpus::{Corpus, Text};
use dair::source::table::Table;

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
    dair::source::files::read_texts(&data(path), &ReadOptions::default(), &()).unwrap()
}

fn raw() -> ReadOptions {
    ReadOptions {
        raw: true,
        ..ReadOptions::default()
    }
}

fn diapt(options: &ReadOptions) -> Corpus {
    dair::source::files::read_split(&data("diapt"), options, &()).unwrap()
}

/// A new catalogue of the texts at `path`, which lasts as long as the folder.
fn catalogue(path: &str, table: &str, folders: &[&str]) -> (tempfile::TempDir, Catalogue) {
    let folder = tempfile::tempdir().unwrap();
    let mut catalogue = Catalogue::create(&folder.path().join("dair.db")).unwrap();
    let table = Some(Table::load(table, &data(""), &[]).unwrap());
    let import = Import {
        table,
        folders: folders.iter().map(|field| field.to_string()).collect(),
        ..Import::default()
    };
    let imported = import
        .run(&mut catalogue, dair::source::files::list(&data(path)), &())
        .unwrap();
    assert!(imported.faults.is_empty(), "{:?}", imported.faults);
    (folder, catalogue)
}
