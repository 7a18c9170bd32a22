//! `distance` and `perplexity`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use dair::Progress;
use dair::corpus::{Corpus, Group, Label};
use dair::distance::{Matrix, Overlap};
use dair::files::read_texts;
use dair::report::{Cell, Format, Table, distances};
use dair::study::checked_overlap;

use super::Context;
use super::arguments::{Measuring, Reading, SplitOrFolder, load_rules};

/// Loads the rules before the texts, so that a wrong call fails at once.
fn measure(
    context: &Context,
    measuring: &Measuring,
    allow_overlap: bool,
    load: impl FnOnce() -> Result<Corpus>,
) -> Result<(Matrix, Overlap)> {
    let (settings, rules, console) = (measuring.settings()?, load_rules(measuring.rules.as_deref())?, context.console);
    let mut corpus = load()?;
    let overlap = checked_overlap(&corpus, allow_overlap, console)?;
    if let Some(rules) = rules {
        corpus = rules.apply_to(&corpus, console)?;
    }
    Ok((Matrix::measure(&corpus, &settings, console)?, overlap))
}

#[derive(Args)]
pub struct Distance {
    #[command(flatten)]
    texts: SplitOrFolder,
    /// Go on although test text stands in training text, to reproduce published work
    #[arg(long)]
    allow_overlap: bool,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reading: Reading,
}

impl Distance {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let load = || self.reading.corpus(context, self.texts.name.as_deref(), self.texts.dir.as_deref());
        let ((matrix, overlap), console) =
            (measure(context, &self.measuring, self.allow_overlap, load)?, context.console);
        console.notes(distances::notes(&matrix));
        match console.format {
            Format::Table | Format::Latex => console.table(&distances::matrix(&matrix)),
            Format::Csv | Format::Json => console.table(&distances::directions(&matrix, &overlap)),
        }
    }
}

#[derive(Args)]
pub struct Perplexity {
    /// The file, folder or zip to learn from
    #[arg(long, value_name = "PATH")]
    train: PathBuf,
    /// The file, folder or zip to predict
    #[arg(long, value_name = "PATH")]
    test: PathBuf,
    /// Accepted for scripts that also call `distance`; overlap is only ever a note here
    #[arg(long, hide = true)]
    allow_overlap: bool,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reading: Reading,
}

impl Perplexity {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console: &dyn Progress = context.console;
        let load = || {
            let [train, test] =
                [&self.train, &self.test].map(|path| read_texts(path, &self.reading.options(), console));
            Ok(Corpus { groups: vec![Group { label: Label::named("set"), parts: [train?, Vec::new(), test?] }] })
        };
        // The user has named both sides, and may well mean them to be the same.
        let (matrix, overlap) = measure(context, &self.measuring, true, load)?;
        let score = matrix.score(0, 0);
        let mut table =
            Table::new(["train", "test", "perplexity", "train_symbols", "test_symbols", "unseen_symbols", "overlap"]);
        let paths = [self.train, self.test].map(|path| Cell::from(path.display().to_string()));
        let counts = [matrix.trained_on(0), score.symbols, score.unseen].map(Cell::from);
        table.push(
            paths
                .into_iter()
                .chain([Cell::Number(score.perplexity(), 6)])
                .chain(counts)
                .chain([Cell::Number(overlap.shares[0][0], 4)]),
        );
        context.console.table(&table)
    }
}
