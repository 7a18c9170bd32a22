//! Extraction against lxml and gutenbergpy, on one thread each.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use dair::ReadOptions;

use crate::{dair, median, report, run};

/// Each of dair's times is the median of this many runs.
const RUNS: usize = 7;

pub fn compare(python: &Path, tei: &Path, books: &Path) -> Result<()> {
    compare_with("lxml", python, &files_in(tei, "xml")?)?;
    compare_with("gutenbergpy", python, &files_in(books, "txt")?)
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
    let files = paths
        .iter()
        .map(std::fs::read)
        .collect::<Result<Vec<_>, _>>()?;
    let megabytes = files.iter().map(Vec::len).sum::<usize>() / 1_000_000;

    // The script times itself, with its imports done and its files in memory.
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/extraction.py");
    let printed = run(Command::new(python).arg(script).arg(peer).args(paths))?;
    let peer_time: f64 = printed.trim().parse()?;
    let title = format!("{peer}, {} files, {megabytes} MB", files.len());
    report(&title, peer_time, peer_time);

    let library_time = median(RUNS, || {
        for bytes in &files {
            ReadOptions::default().read("", bytes, &())?;
        }
        Ok(())
    })?;
    report("  the library, files in memory", library_time, peer_time);

    let command_time = median(RUNS, || {
        run(dair(&["extract", "--threads", "1"]).args(paths))
    })?;
    report(
        "  dair extract, start-up and reading included",
        command_time,
        peer_time,
    );
    Ok(())
}
