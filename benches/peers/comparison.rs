//! The author table with KenLM: a model of each sample, which scores all samples in one call.
//! KenLM is handed the samples as tokens, and makes no tests.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use dair::{AuthorTable, Catalogue, Design, Measure, Sampling};
use rayon::prelude::*;

use crate::kenlm::line;
use crate::{dair, median, report, run, scratch};

pub fn compare(kenlm: &Path, catalogue: &Path) -> Result<()> {
    let scratch = scratch()?;
    let scratch = scratch.path();
    let samples: Vec<String> = table(catalogue)?.samples().texts().map(line).collect();
    std::fs::write(scratch.join("all"), samples.concat())?;
    for (number, sample) in samples.iter().enumerate() {
        std::fs::write(scratch.join(number.to_string()), sample)?;
    }
    let rows = || {
        (0..samples.len())
            .into_par_iter()
            .try_for_each(|sample| kenlm_row(kenlm, scratch, sample))
    };
    let peer = median(3, rows)?;
    report(&format!("KenLM, {} samples", samples.len()), peer, peer);

    for method in ["interpolated", "kneser-ney"] {
        let command = || run(dair(&["compare", "--method", method, "--catalogue"]).arg(catalogue));
        report(
            &format!("dair compare --method {method}"),
            median(9, command)?,
            peer,
        );
    }
    let library = median(9, || Ok(table(catalogue)?.compare(&())?))?;
    report("the library, on the system's allocator", library, peer);
    Ok(())
}

fn table(catalogue: &Path) -> Result<AuthorTable> {
    let catalogue = Catalogue::for_screening(catalogue)?;
    let (design, sampling, measure) = (Design::default(), Sampling::default(), Measure::default());
    Ok(AuthorTable::of(
        &catalogue,
        &design,
        &sampling,
        &catalogue.scheme()?,
        &measure,
        &(),
    )?)
}

fn kenlm_row(kenlm: &Path, scratch: &Path, sample: usize) -> Result<()> {
    let arpa = scratch.join(format!("{sample}.arpa"));
    run(Command::new(kenlm.join("lmplz"))
        .args([
            "-o",
            "7",
            "-S",
            "20M",
            "--vocab_estimate",
            "1000",
            "--discount_fallback",
            "-T",
        ])
        .arg(scratch)
        .arg("--text")
        .arg(scratch.join(sample.to_string()))
        .arg("--arpa")
        .arg(&arpa))?;
    run(Command::new(kenlm.join("query"))
        .args(["-v", "sentence"])
        .arg(&arpa)
        .stdin(File::open(scratch.join("all"))?))?;
    Ok(())
}
