//! `dair normalise` against the PLD authors' Perl, which is given a share of the text for each core.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use dair::extract::ReadOptions;
use dair::rules::{Rules, Uncovered};
use rayon::prelude::*;

use crate::{dair, median, report, run, scratch};

fn joined(folder: &Path) -> Result<String> {
    let texts = dair::source::files::read_texts(
        folder,
        &ReadOptions {
            raw: true,
            ..ReadOptions::default()
        },
        &(),
    )?;
    Ok(texts.into_iter().map(|text| text.body + "\n").collect())
}

pub fn compare(script: &Path, portuguese: &Path, irish: &Path) -> Result<()> {
    let (scratch, portuguese, irish) = (scratch()?, joined(portuguese)?, joined(irish)?);
    let cores = rayon::current_num_threads();
    let mut shares = vec![String::new(); cores];
    let mut written = 0;
    for line in portuguese.split_inclusive('\n') {
        shares[written * cores / portuguese.len()].push_str(line);
        written += line.len();
    }
    let share = |core: usize| scratch.path().join(core.to_string());
    shares
        .iter()
        .enumerate()
        .try_for_each(|(core, text)| std::fs::write(share(core), text))?;
    let transcribe = |core| {
        run(Command::new("perl")
            .arg(script)
            .stdin(File::open(share(core))?)
            .stdout(Stdio::null()))
    };
    let peer = median(3, || {
        (0..cores)
            .into_par_iter()
            .map(transcribe)
            .collect::<Result<Vec<_>>>()
    })?;
    report(
        &format!("Perl, {} MB", portuguese.len() / 1_000_000),
        peer,
        peer,
    );

    // Little Irish is at hand, so it is also compared, once through, with as much Portuguese.
    let as_little =
        &portuguese[portuguese.ceil_char_boundary(portuguese.len().saturating_sub(irish.len()))..];
    let repeated = irish.repeat(portuguese.len().div_ceil(irish.len()));
    let jobs = [
        ("common", "pt", &*portuguese),
        ("ga-demutate", "ga", &repeated),
        ("common", "pt", as_little),
        ("ga-demutate", "ga", &irish),
    ];
    for (rules, language, text) in jobs {
        let (file, megabytes) = (scratch.path().join("text"), text.len() as f64 / 1e6);
        std::fs::write(&file, text)?;
        let peer = peer * text.len() as f64 / portuguese.len() as f64;
        let command =
            || run(dair(&["normalise", "--rules", rules, "--language", language]).arg(&file));
        report(
            &format!("dair normalise --rules {rules}, {megabytes:.1} MB"),
            median(7, command)?,
            peer,
        );
        let library = || {
            Ok(Rules::load(rules, Path::new(""))?
                .normaliser(Some(language))
                .apply(text, &mut Uncovered::new())?)
        };
        report("  through the library", median(7, library)?, peer);
    }
    Ok(())
}
