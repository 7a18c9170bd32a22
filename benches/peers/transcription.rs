//! `dair normalise` against the PLD authors' Perl, which gets a share of the text for each core.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use dair::{ReadOptions, Rules, Source};
use rayon::prelude::*;

use crate::{dair, median, report, run, scratch};

fn joined(folder: &Path) -> Result<String> {
    let raw = ReadOptions {
        raw: true,
        ..ReadOptions::default()
    };
    let texts = Source::path(folder).options(raw)?.read(&())?;
    Ok(texts.into_iter().map(|text| text.body + "\n").collect())
}

/// The seconds that the Perl script takes, in a process for each core.
fn time_perl(script: &Path, text: &str, scratch: &Path) -> Result<f64> {
    let cores = rayon::current_num_threads();
    let mut shares = vec![String::new(); cores];
    let mut written = 0;
    for line in text.split_inclusive('\n') {
        shares[written * cores / text.len()].push_str(line);
        written += line.len();
    }
    let mut files = Vec::new();
    for (core, share) in shares.iter().enumerate() {
        let file = scratch.join(core.to_string());
        std::fs::write(&file, share)?;
        files.push(file);
    }
    let transcribe = |file| {
        run(Command::new("perl")
            .arg(script)
            .stdin(File::open(file)?)
            .stdout(Stdio::null()))
    };
    median(3, || {
        files.par_iter().map(transcribe).collect::<Result<Vec<_>>>()
    })
}

pub fn compare(script: &Path, portuguese: &Path, irish: &Path) -> Result<()> {
    let scratch = scratch()?;
    let portuguese = joined(portuguese)?;
    let irish = joined(irish)?;
    let perl = time_perl(script, &portuguese, scratch.path())?;
    report(
        &format!("Perl, {} MB", portuguese.len() / 1_000_000),
        perl,
        perl,
    );

    // Little Irish is at hand, so it is also compared, once through, with as much Portuguese.
    let start = portuguese.ceil_char_boundary(portuguese.len().saturating_sub(irish.len()));
    let repeated_irish = irish.repeat(portuguese.len().div_ceil(irish.len()));
    for (rules, language, text) in [
        ("common", "pt", &*portuguese),
        ("ga-demutate", "ga", &repeated_irish),
        ("common", "pt", &portuguese[start..]),
        ("ga-demutate", "ga", &irish),
    ] {
        let file = scratch.path().join("text");
        std::fs::write(&file, text)?;
        let perl = perl * text.len() as f64 / portuguese.len() as f64;
        let megabytes = text.len() as f64 / 1e6;
        let command =
            || run(dair(&["normalise", "--rules", rules, "--language", language]).arg(&file));
        let label = format!("dair normalise --rules {rules}, {megabytes:.1} MB");
        report(&label, median(7, command)?, perl);
        let library = || Ok(Rules::load(rules, Path::new(""))?.apply(text, Some(language), &())?);
        report("  through the library", median(7, library)?, perl);
    }
    Ok(())
}
