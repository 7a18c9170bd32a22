//! Embeddings on one thread each, and the language model on two.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use dair::adapt::{self, Plan, Preset, Runner, Score, Settings, Skipgram, Softmax, Task};
use dair::extract::ReadOptions;
use dair::model::corpus::{Corpus, Part};

use crate::{dair, median, report, run, scratch};

/// The tokens in the steps of PyTorch's full softmax that are timed; a whole epoch would take minutes.
const TIMED: (&str, f64) = ("40", 40.0 * 1024.0);

/// The full softmaxes are compared on this many sentences.
const SENTENCES: usize = 8000;

pub fn compare(python: &Path, fasttext: &Path, folder: &Path) -> Result<()> {
    let (scratch, script) = (
        scratch()?,
        Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/adaptation.py"),
    );
    let mut corpus = dair::source::files::read_split(folder, &ReadOptions::default(), &())?;
    let [train, valid] =
        [Part::Train, Part::Valid].map(|part| corpus.groups[0].part(part)[0].clone());
    let peer = |arguments: &[&str]| -> Result<Vec<f64>> {
        let printed = run(Command::new(python).arg(&script).args(arguments))?;
        Ok(printed
            .split_whitespace()
            .map(str::parse)
            .collect::<Result<_, _>>()?)
    };
    let model = |corpus: &Corpus, settings: Settings, vectors: Option<&Path>| -> Result<Score> {
        let mut plan = Plan::new(corpus.clone(), None, settings, false, &())?;
        vectors.iter().try_for_each(|path| plan.start_from(path))?;
        Ok(Runner::new(&plan, scratch.path())
            .run(&())?
            .outcomes
            .pop()
            .context("no task")?
            .scores
            .remove(0))
    };
    let of = |task| Settings {
        tasks: vec![task],
        ..Settings::new(Preset::Paper)
    };

    let gensim = peer(&["gensim", &train.name])?[0];
    report("gensim, training alone", gensim, gensim);
    let (five, theirs) = (
        Skipgram {
            epochs: Some(5),
            ..Skipgram::default()
        },
        scratch.path().join("theirs"),
    );
    let arguments = [
        "skipgram",
        "-input",
        &train.name,
        "-ws",
        "10",
        "-minCount",
        "2",
        "-thread",
        "1",
        "-output",
    ];
    report(
        "  fastText",
        median(1, || {
            run(Command::new(fasttext).args(arguments).arg(&theirs))
        })?,
        gensim,
    );
    let library = || {
        Ok(adapt::embed(
            vec![train.clone()],
            None,
            &five,
            None,
            1,
            &(),
        )?)
    };
    report("  the library", median(3, library)?, gensim);
    let command = || {
        run(&mut dair(&[
            "embed",
            &train.name,
            "--threads",
            "1",
            "--embedding-epochs",
            "5",
        ]))
    };
    report(
        "  dair embed, reading and writing included",
        median(3, command)?,
        gensim,
    );

    let epochs = peer(&["lstm", &train.name, &valid.name, "adaptive", "2", "100"])?;
    let &[seconds, best] = epochs
        .as_chunks()
        .0
        .iter()
        .min_by(|a, b| a[1].total_cmp(&b[1]))
        .context("no epochs")?;
    report(
        &format!("PyTorch, adaptive softmax, to its best, {best:.1}"),
        seconds,
        seconds,
    );
    let baseline = model(&corpus, of(Task::Baseline), None)?;
    match baseline.epochs.iter().find(|epoch| epoch.valid <= best) {
        Some(epoch) => report(
            &format!("  dair, to {:.1}", epoch.valid),
            epoch.seconds,
            seconds,
        ),
        None => println!("  dair does not reach it: {:?}", baseline.epochs),
    }
    let full =
        1e6 / TIMED.1 * peer(&["lstm", &train.name, &valid.name, "full", "2", "1", TIMED.0])?[0];
    report("PyTorch, full softmax, a million tokens", full, full);
    report(
        "  dair, validation included",
        1e6 / baseline.train_tokens as f64 * baseline.epochs[0].seconds,
        full,
    );

    let unchanged = Settings {
        skipgram: Skipgram {
            epochs: Some(0),
            ..five
        },
        ..of(Task::OwnEmbeddings)
    };
    let own = model(&corpus, of(Task::OwnEmbeddings), None)?.token;
    let other = model(&corpus, unchanged, Some(&theirs.with_extension("vec")))?.token;
    println!(
        "Test perplexity: {:.1} alone, {own:.1} with dair's embeddings, {other:.1} with fastText's",
        baseline.token
    );

    let (short, path) = (
        train
            .body
            .split_inclusive('\n')
            .take(SENTENCES)
            .collect::<String>(),
        scratch.path().join("short"),
    );
    std::fs::write(&path, &short)?;
    corpus.groups[0].parts.train[0].body = short;
    let ours = model(
        &corpus,
        Settings {
            softmax: Softmax::Full,
            ..of(Task::Baseline)
        },
        None,
    )?;
    let epochs = peer(&[
        "lstm",
        &path.to_string_lossy(),
        &valid.name,
        "same",
        "2",
        "100",
    ])?;
    let best = epochs
        .into_iter()
        .skip(1)
        .step_by(2)
        .fold(f64::MAX, f64::min);
    println!(
        "Full softmax, best validation perplexity: {:.1} in dair, {best:.1} in PyTorch",
        ours.epochs[ours.best_epoch - 1].valid
    );
    Ok(())
}
