//! The PLD matrix with KenLM: a symbol to a token, a group on each core, scratch files in memory.
//! Turning the texts into tokens is not charged to KenLM.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use dair::distance::Measure;
use dair::extract::ReadOptions;
use dair::model::corpus::Part;
use dair::ngram::{self, Settings};
use rayon::prelude::*;

use crate::{dair, median, report, run, scratch};

pub fn compare(kenlm: &Path, folder: &Path) -> Result<()> {
    let scratch = scratch()?;
    let read = || {
        dair::source::files::read_split(
            folder,
            &ReadOptions {
                raw: true,
                ..ReadOptions::default()
            },
            &(),
        )
    };
    let corpus = read()?;
    let file = |kind: &str, group: usize| scratch.path().join(format!("{group}.{kind}"));
    let unigrams = Settings::new(ngram::Method::Interpolated, Some(1), None)?;
    for (at, group) in corpus.groups.iter().enumerate() {
        for part in [Part::Train, Part::Test] {
            let texts = group
                .part(part)
                .iter()
                .map(|text| text.body.as_str())
                .collect();
            let traces = ngram::trace(&[vec!["a"]], &[texts], &unigrams, &());
            let line = |symbols: &[char]| {
                symbols
                    .iter()
                    .flat_map(|&c| [if c == ' ' { '#' } else { c }, ' '])
                    .chain(['\n'])
                    .collect::<String>()
            };
            std::fs::write(
                file(part.name(), at),
                traces
                    .iter()
                    .map(|trace| line(&trace.symbols))
                    .collect::<String>(),
            )?;
        }
    }
    let groups = corpus.groups.len();
    drop(corpus);

    let row = |train: usize| {
        let (arpa, model) = (file("arpa", train), file("binary", train));
        let mut estimate = Command::new(kenlm.join("lmplz"));
        estimate
            .args(["-o", "7", "-S", "1G", "--discount_fallback", "-T"])
            .arg(scratch.path());
        run(estimate
            .arg("--text")
            .arg(file("train", train))
            .arg("--arpa")
            .arg(&arpa))?;
        run(Command::new(kenlm.join("build_binary"))
            .arg(&arpa)
            .arg(&model))?;
        let query = |test| {
            run(Command::new(kenlm.join("query"))
                .args(["-v", "summary"])
                .arg(&model)
                .stdin(File::open(file("test", test))?))
        };
        (0..groups).map(query).collect::<Result<Vec<_>>>()
    };
    let peer = median(3, || {
        (0..groups)
            .par_bridge()
            .map(row)
            .collect::<Result<Vec<_>>>()
    })?;
    report(&format!("KenLM, {} cells", groups * groups), peer, peer);

    for method in ["interpolated", "reference", "kneser-ney"] {
        let arguments = [
            "distance",
            "--raw",
            "--allow-overlap",
            "--format",
            "csv",
            "--method",
            method,
            "--dir",
        ];
        report(
            &format!("dair distance --method {method}"),
            median(7, || run(dair(&arguments).arg(folder)))?,
            peer,
        );
    }
    let library = || {
        Ok(Measure {
            allow_overlap: true,
            ..Measure::default()
        }
        .run(&read()?, &())?)
    };
    report(
        "the library, on the system's allocator",
        median(7, library)?,
        peer,
    );

    let study = scratch.path().join("study.toml");
    std::fs::write(
        &study,
        format!("rules = 'common'\n[[source]]\npath = {folder:?}\nfolders = '_/period'\n"),
    )?;
    let (added, copy) = (
        scratch.path().join("added.db"),
        scratch.path().join("copy.db"),
    );
    run(dair(&["add", "--folders", "_/period", "--catalogue"])
        .arg(&added)
        .arg(folder))?;
    let split = || {
        std::fs::copy(&added, &copy)?;
        run(dair(&["split", "clean", "--catalogue"]).arg(&copy))
    };
    report("dair split, with its screening", median(5, split)?, peer);
    let whole = || {
        run(dair(&["run"])
            .arg(&study)
            .arg("--out")
            .arg(tempfile::tempdir()?.path()))
    };
    report(
        "dair run from an empty catalogue to its report",
        median(5, whole)?,
        peer,
    );
    Ok(())
}
