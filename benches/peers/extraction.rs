//! Extraction against each format's usual Python library, on one thread each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use dair::{ReadOptions, Text};

use crate::{dair, median, report, run};

/// Each of dair's times is the median of this many runs.
const RUNS: usize = 7;

/// The formats that `extraction.py` has a peer for, beside TEI and Gutenberg.
const FORMATS: [&str; 11] = [
    "alto", "conllu", "docx", "hocr", "jsonl", "markdown", "odt", "page", "penn", "tagged",
    "vertical",
];

pub fn compare(python: &Path, tei: &Path, books: &Path) -> Result<()> {
    compare_with("lxml", python, &files_in(tei, "xml")?)?;
    compare_with("gutenbergpy", python, &files_in(books, "txt")?)
}

/// Compares each format of which there are files under `folder`.
pub fn compare_formats(python: &Path, folder: &Path) -> Result<()> {
    let mut by_format: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file()
            && let Ok(texts) = read(&path, &std::fs::read(&path)?)
            && FORMATS.contains(&texts[0].format.as_str())
        {
            by_format
                .entry(texts[0].format.clone())
                .or_default()
                .push(path);
        }
    }
    for (format, paths) in by_format {
        compare_with(&format, python, &paths)?;
    }
    Ok(())
}

/// Markdown is told by its name.
fn read(path: &Path, bytes: &[u8]) -> dair::Result<Vec<Text>> {
    ReadOptions::default().read(&path.to_string_lossy(), bytes, &())
}

fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|found| found == extension) {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn compare_with(peer: &str, python: &Path, paths: &[PathBuf]) -> Result<()> {
    // The script times itself, with its imports done and its files in memory.
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/extraction.py");
    let printed = run(Command::new(python).arg(script).arg(peer).args(paths))?;
    let mut lines = printed.lines();
    let library = lines.next().context("the peer's name is missing")?;
    let peer_time: f64 = lines.next().context("its time is missing")?.parse()?;

    // Both sides are timed on the files that the peer can read.
    let paths: Vec<&Path> = lines.map(Path::new).collect();
    let files = paths
        .iter()
        .map(std::fs::read)
        .collect::<Result<Vec<_>, _>>()?;
    let megabytes = files.iter().map(Vec::len).sum::<usize>() as f64 / 1e6;
    let title = format!("{library}, {} files, {megabytes:.1} MB", files.len());
    report(&title, peer_time, peer_time);

    let library_time = median(RUNS, || {
        for (path, bytes) in paths.iter().zip(&files) {
            read(path, bytes)?;
        }
        Ok(())
    })?;
    report("  the library, files in memory", library_time, peer_time);

    let command_time = median(RUNS, || {
        run(dair(&["extract", "--threads", "1"]).args(&paths))
    })?;
    report(
        "  dair extract, start-up and reading included",
        command_time,
        peer_time,
    );
    Ok(())
}
