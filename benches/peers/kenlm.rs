//! The PLD matrix with KenLM: a symbol to a token, a group on each core, scratch files in memory.
//! Turning the texts into tokens is not charged to KenLM.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use dair::{Corpus, Measure, Method, Part, ReadOptions, Source, Text};
use rayon::prelude::*;

use crate::{dair, median, report, run, scratch};

pub fn compare(kenlm: &Path, folder: &Path) -> Result<()> {
    let scratch = scratch()?;
    let scratch = scratch.path();
    let groups = write_tokens(&read(folder)?, scratch)?;
    let matrix = || {
        (0..groups)
            .par_bridge()
            .try_for_each(|train| kenlm_row(kenlm, scratch, train, groups))
    };
    let peer = median(3, matrix)?;
    report(&format!("KenLM, {} cells", groups * groups), peer, peer);
    time_distances(folder, peer)?;
    time_split(folder, scratch, peer)?;
    time_study(folder, scratch, peer)
}

fn read(folder: &Path) -> Result<Corpus> {
    let options = ReadOptions {
        raw: true,
        ..ReadOptions::default()
    };
    Ok(Source::path(folder).options(options)?.read_split(&())?)
}

fn file(scratch: &Path, group: usize, kind: &str) -> PathBuf {
    scratch.join(format!("{group}.{kind}"))
}

/// Writes each group's training and test file for KenLM, and gives the number of groups.
fn write_tokens(corpus: &Corpus, scratch: &Path) -> Result<usize> {
    let groups = corpus.groups();
    for (number, group) in groups.iter().enumerate() {
        for part in [Part::Train, Part::Test] {
            let lines: String = corpus.part(group, part)?.iter().map(line).collect();
            std::fs::write(file(scratch, number, part.name()), lines)?;
        }
    }
    Ok(groups.len())
}

/// A text as one sentence of symbols, with `#` for the boundary.
pub fn line(text: &Text) -> String {
    let mut line = String::new();
    for symbol in Method::KneserNey.symbols(&text.body).chars() {
        line.extend([if symbol == ' ' { '#' } else { symbol }, ' ']);
    }
    line + "\n"
}

/// Builds one group's model, and scores every group's test file with it.
fn kenlm_row(kenlm: &Path, scratch: &Path, train: usize, groups: usize) -> Result<()> {
    let arpa = file(scratch, train, "arpa");
    let model = file(scratch, train, "binary");
    run(Command::new(kenlm.join("lmplz"))
        .args(["-o", "7", "-S", "1G", "--discount_fallback", "-T"])
        .arg(scratch)
        .arg("--text")
        .arg(file(scratch, train, "train"))
        .arg("--arpa")
        .arg(&arpa))?;
    run(Command::new(kenlm.join("build_binary"))
        .arg(&arpa)
        .arg(&model))?;
    for test in 0..groups {
        run(Command::new(kenlm.join("query"))
            .args(["-v", "summary"])
            .arg(&model)
            .stdin(File::open(file(scratch, test, "test"))?))?;
    }
    Ok(())
}

fn time_distances(folder: &Path, peer: f64) -> Result<()> {
    for method in ["interpolated", "reference", "kneser-ney"] {
        let command = || {
            run(dair(&["distance", "--raw", "--allow-overlap"])
                .args(["--format", "csv", "--method", method, "--dir"])
                .arg(folder))
        };
        let name = format!("dair distance --method {method}");
        report(&name, median(7, command)?, peer);
    }
    let mut measure = Measure::default();
    measure.allow_overlap = true;
    let library = median(7, || Ok(measure.distances(&read(folder)?, &())?))?;
    report("the library, on the system's allocator", library, peer);
    Ok(())
}

fn time_split(folder: &Path, scratch: &Path, peer: f64) -> Result<()> {
    let added = scratch.join("added.db");
    let copy = scratch.join("copy.db");
    run(dair(&["add", "--folders", "_/period", "--catalogue"])
        .arg(&added)
        .arg(folder))?;
    let split = || {
        std::fs::copy(&added, &copy)?;
        run(dair(&["split", "clean", "--catalogue"]).arg(&copy))
    };
    report("dair split, with its screening", median(5, split)?, peer);
    Ok(())
}

fn time_study(folder: &Path, scratch: &Path, peer: f64) -> Result<()> {
    let study = scratch.join("study.toml");
    std::fs::write(
        &study,
        format!("rules = 'common'\n[[source]]\npath = {folder:?}\nfolders = '_/period'\n"),
    )?;
    let whole = || {
        let out = tempfile::tempdir()?;
        run(dair(&["run"]).arg(&study).arg("--out").arg(out.path()))
    };
    let name = "dair run from an empty catalogue to its report";
    report(name, median(5, whole)?, peer);
    Ok(())
}
