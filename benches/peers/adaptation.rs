//! Embeddings on one thread each, and the language model on two.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use dair::adapt::{Adaptation, Preset, Settings, Skipgram, Softmax, Task};
use dair::{Corpus, Format, Part, Source, Text};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{dair, median, report, run, scratch};

/// Only so many steps of PyTorch's full softmax are timed; a whole epoch would take minutes.
const TIMED_STEPS: u32 = 40;
const TOKENS_PER_STEP: u32 = 1024;

/// The full softmaxes are compared on this many sentences.
const SENTENCES: usize = 8000;

#[derive(Debug, Deserialize)]
struct Epoch {
    seconds: f64,
    valid_perplexity: f64,
}

#[derive(Deserialize)]
struct Score {
    token_perplexity: f64,
    valid_perplexity: f64,
    train_tokens: f64,
}

struct Bench<'a> {
    python: &'a Path,
    scratch: &'a Path,
    corpus: Corpus,
}

pub fn compare(python: &Path, fasttext: &Path, folder: &Path) -> Result<()> {
    let scratch = scratch()?;
    let mut bench = Bench {
        python,
        scratch: scratch.path(),
        corpus: Source::path(folder).read_split(&())?,
    };
    let fasttext_vectors = bench.time_embeddings(fasttext)?;
    let baseline = bench.time_language_model()?;
    bench.compare_embeddings(&baseline, &fasttext_vectors)?;
    bench.compare_full_softmax()
}

fn settings(task: Task) -> Settings {
    Settings {
        tasks: vec![task],
        ..Settings::new(Preset::Paper)
    }
}

fn rows<T: DeserializeOwned>(adaptation: &Adaptation, table: &str) -> Result<Vec<T>> {
    let json = adaptation.table(table)?.render(Format::Json);
    Ok(serde_json::from_str(&json)?)
}

/// The score of the last task, which comes after the baseline.
fn score(adaptation: &Adaptation) -> Result<Score> {
    rows(adaptation, "scores")?.pop().context("no task")
}

impl Bench<'_> {
    /// The split has one group, with one text in each part.
    fn text(&self, part: Part) -> &Text {
        let texts = self.corpus.part(self.corpus.groups()[0], part);
        &texts.expect("it is the corpus's own group")[0]
    }

    /// The numbers that `adaptation.py` prints.
    fn peer(&self, arguments: &[&str]) -> Result<Vec<f64>> {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/adaptation.py");
        let printed = run(Command::new(self.python).arg(script).args(arguments))?;
        let numbers = printed.split_whitespace().map(str::parse);
        Ok(numbers.collect::<Result<_, _>>()?)
    }

    fn pytorch(&self, train: &str, options: &[&str]) -> Result<Vec<f64>> {
        let valid = &self.text(Part::Valid).name;
        self.peer(&[&["lstm", train, valid], options].concat())
    }

    fn pytorchs_best_epoch(&self, train: &str, softmax: &str) -> Result<Epoch> {
        let numbers = self.pytorch(train, &[softmax, "2", "100"])?;
        let (pairs, _) = numbers.as_chunks();
        pairs
            .iter()
            .map(|&[seconds, valid_perplexity]| Epoch {
                seconds,
                valid_perplexity,
            })
            .min_by(|a, b| a.valid_perplexity.total_cmp(&b.valid_perplexity))
            .context("no epochs")
    }

    fn train(&self, settings: Settings, vectors: Option<&Path>) -> Result<Adaptation> {
        let corpus = self.corpus.clone();
        let mut adaptation = Adaptation::new(corpus, None, settings, self.scratch, &())?;
        if let Some(path) = vectors {
            adaptation.start_from(path, &())?;
        }
        adaptation.run(&())?;
        Ok(adaptation)
    }

    /// Returns the file of fastText's vectors.
    fn time_embeddings(&self, fasttext: &Path) -> Result<PathBuf> {
        let text = self.text(Part::Train);
        let gensim = self.peer(&["gensim", &text.name])?[0];
        report("gensim, training alone", gensim, gensim);

        let output = self.scratch.join("theirs");
        let theirs = || {
            run(Command::new(fasttext)
                .args(["skipgram", "-input", &text.name])
                .args(["-ws", "10", "-minCount", "2", "-thread", "1", "-output"])
                .arg(&output))
        };
        report("  fastText", median(1, theirs)?, gensim);

        let skipgram = Skipgram {
            epochs: Some(5),
            ..Skipgram::default()
        };
        let library = || Ok(skipgram.embed(vec![text.clone()], None, None, 1, &())?);
        report("  the library", median(3, library)?, gensim);

        let options = ["--threads", "1", "--embedding-epochs", "5"];
        let command = || run(dair(&["embed", &text.name]).args(options));
        let label = "  dair embed, reading and writing included";
        report(label, median(3, command)?, gensim);
        Ok(output.with_extension("vec"))
    }

    /// Returns the baseline's score.
    fn time_language_model(&self) -> Result<Score> {
        let train = &self.text(Part::Train).name;
        let best = self.pytorchs_best_epoch(train, "adaptive")?;
        let target = best.valid_perplexity;
        let label = format!("PyTorch, adaptive softmax, to its best, {target:.1}");
        report(&label, best.seconds, best.seconds);

        let baseline = self.train(settings(Task::Baseline), None)?;
        let epochs: Vec<Epoch> = rows(&baseline, "epochs")?;
        match epochs.iter().find(|epoch| epoch.valid_perplexity <= target) {
            Some(epoch) => {
                let label = format!("  dair, to {:.1}", epoch.valid_perplexity);
                report(&label, epoch.seconds, best.seconds);
            }
            None => println!("  dair does not reach it: {epochs:?}"),
        }

        let seconds = self.pytorch(train, &["full", "2", "1", &TIMED_STEPS.to_string()])?[0];
        let theirs = 1e6 / f64::from(TIMED_STEPS * TOKENS_PER_STEP) * seconds;
        report("PyTorch, full softmax, a million tokens", theirs, theirs);
        let score = score(&baseline)?;
        let ours = 1e6 / score.train_tokens * epochs[0].seconds;
        report("  dair, validation included", ours, theirs);
        Ok(score)
    }

    fn compare_embeddings(&self, baseline: &Score, fasttext_vectors: &Path) -> Result<()> {
        let ours = score(&self.train(settings(Task::OwnEmbeddings), None)?)?;
        let mut unchanged = settings(Task::OwnEmbeddings);
        unchanged.skipgram.epochs = Some(0);
        let theirs = score(&self.train(unchanged, Some(fasttext_vectors))?)?;
        println!(
            "Test perplexity: {:.1} alone, {:.1} with dair's embeddings, {:.1} with fastText's",
            baseline.token_perplexity, ours.token_perplexity, theirs.token_perplexity
        );
        Ok(())
    }

    /// Shortens the training text.
    fn compare_full_softmax(&mut self) -> Result<()> {
        let mut short = Corpus::default();
        for part in Part::ALL {
            let mut text = self.text(part).clone();
            if part == Part::Train {
                text.body = text.body.split_inclusive('\n').take(SENTENCES).collect();
            }
            short.add("short", part, text);
        }
        self.corpus = short;
        let path = self.scratch.join("short");
        std::fs::write(&path, &self.text(Part::Train).body)?;
        let full = Settings {
            softmax: Softmax::Full,
            ..settings(Task::Baseline)
        };
        let ours = score(&self.train(full, None)?)?;
        let theirs = self.pytorchs_best_epoch(&path.to_string_lossy(), "same")?;
        println!(
            "Full softmax, best validation perplexity: {:.1} in dair, {:.1} in PyTorch",
            ours.valid_perplexity, theirs.valid_perplexity
        );
        Ok(())
    }
}
