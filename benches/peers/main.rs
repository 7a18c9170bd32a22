//! Times dair against its peers, side by side. `docs/performance.md` says how to run it.

mod adaptation;
mod comparison;
mod extraction;
mod kenlm;
mod transcription;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    benchmark: Option<Benchmark>,
    /// Passed by `cargo bench`
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Benchmark {
    /// The PLD matrix, screening and a whole study, against KenLM
    Matrix {
        /// The folder with lmplz, build_binary and query, built for order 7
        kenlm: PathBuf,
        /// A split folder
        corpus: PathBuf,
    },
    /// The author table and its tests, against KenLM
    Comparison {
        /// The folder with lmplz and query, built for order 7
        kenlm: PathBuf,
        /// A catalogue whose texts have authors
        catalogue: PathBuf,
    },
    /// Embeddings against gensim and fastText, and the language model against PyTorch
    Adaptation {
        /// A Python that has gensim and PyTorch installed
        python: PathBuf,
        /// The fastText program
        fasttext: PathBuf,
        /// A split of one group, exported `--as joined --sentences`
        corpus: PathBuf,
    },
    /// Reading TEI against lxml, and Gutenberg books against gutenbergpy
    Extraction {
        /// A Python that has both installed
        python: PathBuf,
        /// A folder of TEI files
        tei: PathBuf,
        /// A folder of Gutenberg books
        books: PathBuf,
    },
    /// Reading treebanks, OCR output, office files and the like, against their usual libraries
    Formats {
        /// A Python with conllu, lxml, mistune, nltk, odfpy and python-docx installed
        python: PathBuf,
        /// A folder with files of any of these formats, at any depth
        folder: PathBuf,
    },
    /// Transcription and demutation, against the PLD authors' script
    Transcription {
        /// Their transcript.perl
        script: PathBuf,
        /// A folder of Portuguese texts
        portuguese: PathBuf,
        /// A folder of Irish texts
        irish: PathBuf,
    },
}

fn main() -> Result<()> {
    match Arguments::parse().benchmark {
        Some(Benchmark::Matrix { kenlm, corpus }) => {
            kenlm::compare(&kenlm, &corpus.canonicalize()?)
        }
        Some(Benchmark::Comparison { kenlm, catalogue }) => comparison::compare(&kenlm, &catalogue),
        Some(Benchmark::Adaptation {
            python,
            fasttext,
            corpus,
        }) => adaptation::compare(&python, &fasttext, &corpus),
        Some(Benchmark::Extraction { python, tei, books }) => {
            extraction::compare(&python, &tei, &books)
        }
        Some(Benchmark::Formats { python, folder }) => {
            extraction::compare_formats(&python, &folder)
        }
        Some(Benchmark::Transcription {
            script,
            portuguese,
            irish,
        }) => transcription::compare(&script, &portuguese, &irish),
        None => {
            println!("Each benchmark needs its peer; see `cargo bench --bench peers -- --help`.");
            Ok(())
        }
    }
}

/// A folder in memory where the system has one, so that no one waits for a disk.
fn scratch() -> Result<tempfile::TempDir> {
    Ok(if Path::new("/dev/shm").is_dir() {
        tempfile::tempdir_in("/dev/shm")
    } else {
        tempfile::tempdir()
    }?)
}

fn dair(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dair"));
    command.args(arguments).stdout(Stdio::null());
    command
}

/// Runs a command to its end, and returns what it printed.
fn run(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("{command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The median of several runs, in seconds.
fn median<T>(runs: usize, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut seconds = Vec::new();
    for _ in 0..runs {
        let start = Instant::now();
        std::hint::black_box(work()?);
        seconds.push(start.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[runs / 2])
}

fn report(work: &str, seconds: f64, peer: f64) {
    println!("{work:<52} {seconds:>8.3} s {:>7.1}×", peer / seconds);
}
