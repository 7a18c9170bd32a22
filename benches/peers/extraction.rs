//! Extraction against lxml and gutenbergpy, on one thread each.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use dair::extract::{ReadOptions, extract};

use crate::{dair, median, report, run};

pub fn compare(python: &Path, tei: &Path, books: &Path) -> Result<()> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/extraction.py");
    for (peer_name, folder, extension) in [("lxml", tei, "xml"), ("gutenbergpy", books, "txt")] {
        let mut paths: Vec<PathBuf> = walkdir::WalkDir::new(folder)
            .into_iter()
            .flatten()
            .map(|entry| entry.into_path())
            .collect();
        paths.retain(|path| path.extension().is_some_and(|found| found == extension));
        let files = paths
            .iter()
            .map(std::fs::read)
            .collect::<Result<Vec<_>, _>>()?;
        // The script times itself, with its imports done and its files in memory.
        let peer: f64 = run(Command::new(python)
            .arg(&script)
            .arg(peer_name)
            .args(&paths))?
        .trim()
        .parse()?;
        report(
            &format!(
                "{peer_name}, {} files, {} MB",
                files.len(),
                files.iter().map(Vec::len).sum::<usize>() / 1_000_000
            ),
            peer,
            peer,
        );
        let library = || {
            files.iter().try_for_each(|bytes| {
                Ok(extract("", bytes.into(), &ReadOptions::default()).map(drop)?)
            })
        };
        report("  the library, files in memory", median(7, library)?, peer);
        report(
            "  dair extract, start-up and reading included",
            median(7, || run(dair(&["extract", "--threads", "1"]).args(&paths)))?,
            peer,
        );
    }
    Ok(())
}
