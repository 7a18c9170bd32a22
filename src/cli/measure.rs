//! `distance`, `explain`, `date` and `perplexity`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use dair::{Catalogue, Cell, Distances, Format, Progress};

use super::arguments::{Measuring, Reading, SplitOrFolder};
use super::console::Console;
use super::{Context, WrongCall};

/// Set by judgement: with more groups than this, a row for each pair would drown the matrix.
const MAX_GROUPS_IN_FULL: usize = 12;

#[derive(Args)]
pub struct Distance {
    #[command(flatten)]
    texts: SplitOrFolder,
    /// Go on although test text stands in training text, to reproduce published work
    #[arg(long)]
    allow_overlap: bool,
    /// Split again under this many seeds in all, so that the choice of training texts counts too
    #[arg(long, value_name = "N", conflicts_with = "dir")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    repeats: Option<u64>,
    /// Print the distance between languages period by period; with --rules, in both spellings
    #[arg(long)]
    cross_lingual: bool,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reading: Reading,
}

impl Distance {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let mut measure = self.measuring.measure(self.allow_overlap)?;
        measure.only_transcribed = !self.cross_lingual;
        let name = self.texts.name.as_deref();
        let corpus = (self.reading).corpus(context, name, self.texts.dir.as_deref())?;
        let mut distances = measure.distances(&corpus, console)?;
        drop(corpus);
        if let (Some(repeats), Some(name)) = (self.repeats, name) {
            let catalogue = Catalogue::read_only(context.catalogue_path())?;
            let split = catalogue.split(name)?;
            measure.language = self.reading.language;
            measure.repeat(&mut distances, repeats, &catalogue, &split, console)?;
        }
        console.notes(distances.notes());
        if self.cross_lingual {
            return console.table(&distances.table("cross-lingual")?);
        }
        match console.format {
            Format::Table => print_overview(console, &distances),
            Format::Csv | Format::Json => console.table(&distances.table("distance")?),
            Format::Latex | Format::Html => console.table(&distances.table("matrix")?),
        }
    }
}

fn print_overview(console: &Console, distances: &Distances) -> Result<()> {
    let mut tables = vec![distances.table("matrix")?, distances.table("groups")?];
    if distances.groups().len() <= MAX_GROUPS_IN_FULL {
        tables.push(distances.table("pairs")?);
    } else {
        console.note("--format csv gives every pair with its interval");
    }
    console.tables(&tables)
}

#[derive(Args)]
pub struct Explain {
    /// A stored split, unless --dir is given or there is only one; then the two groups
    #[arg(required = true, num_args = 2..=3, value_name = "[SPLIT] GROUP GROUP")]
    names: Vec<String>,
    /// A split folder
    #[arg(long)]
    dir: Option<PathBuf>,
    /// How many words, n-grams and texts to list
    #[arg(long, value_name = "N", default_value_t = 12)]
    top: usize,
    /// Go on although test text stands in training text
    #[arg(long)]
    allow_overlap: bool,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reading: Reading,
}

impl Explain {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let measure = self.measuring.measure(self.allow_overlap)?;
        let (split, group, other) = match &self.names[..] {
            [group, other] => (None, group, other),
            [split, group, other] if self.dir.is_none() => (Some(split.as_str()), group, other),
            _ => bail!(WrongCall("with --dir, name only the two groups".to_owned())),
        };
        let corpus = self.reading.corpus(context, split, self.dir.as_deref())?;
        let distances = measure.explain(corpus, group, other, self.top, console)?;
        let summary = distances.summary(group, other)?;
        let test_texts = distances.table("groups")?;
        if test_texts.column("test_texts")?.contains(&&Cell::Count(1)) {
            console
                .note("a group has one test text, so its subject may pass for the group's habits");
        }
        if console.format != Format::Table {
            console.note(&summary);
            return console.table(&distances.table("explanation")?);
        }
        console.print(&format!("{}\n", summary.replace(". ", ".\n")))?;
        // As the corpus spells them, whatever was typed.
        let names = distances.groups();
        print_contributions(console, &distances, names[0], names[1])?;
        print_contributions(console, &distances, names[1], names[0])
    }
}

fn print_contributions(
    console: &Console,
    distances: &Distances,
    train: &str,
    test: &str,
) -> Result<()> {
    console.print("\n")?;
    console.line(&format!("What in {test} surprises the model of {train}"))?;
    console.print("\n")?;
    let mut tables = Vec::new();
    for kind in Distances::KINDS {
        let table = distances.contributions(train, test, kind)?;
        tables.push(table.without_empty_columns());
    }
    console.tables(&tables)
}

#[derive(Args)]
pub struct Date {
    /// The undated texts: files, folders or zips
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// The stored split whose training texts are the models [default: the only one]
    #[arg(long, value_name = "NAME", conflicts_with = "dir")]
    split: Option<String>,
    /// A split folder instead
    #[arg(long)]
    dir: Option<PathBuf>,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reading: Reading,
}

impl Date {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let measure = self.measuring.measure(true)?;
        let texts = self.reading.texts_to_measure(context, &self.paths)?;
        // The options for reading are the undated texts' too, so they go with a stored split.
        let corpus = match &self.dir {
            Some(folder) => self.reading.corpus(context, None, Some(folder))?,
            None => self.reading.stored(context, self.split.as_deref())?,
        };
        console.table(&measure.date(corpus, texts, console)?)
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
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    reading: Reading,
}

impl Perplexity {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let measure = self.measuring.measure(true)?;
        let read = |path| {
            self.reading
                .texts_to_measure(context, std::slice::from_ref(path))
        };
        let table = measure
            .perplexity(read(&self.train)?, read(&self.test)?, console)?
            .with_first_column("test", self.test.display().to_string())
            .with_first_column("train", self.train.display().to_string());
        console.table(&table)
    }
}
