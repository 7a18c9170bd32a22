//! `distance`, `explain`, `date` and `perplexity`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use dair::Progress;
use dair::distance;
use dair::distance::Measure;
use dair::model::corpus::{ByPart, Corpus, Group, Label};
use dair::output::{Cell, Format, Table, distances};
use dair::rules::Rules;
use dair::source::files::read_texts;
use dair::split::{Design, Overlap};

use super::arguments::{Measuring, Reading, SplitOrFolder};
use super::{Context, WrongCall};

/// With more groups than this, a row for each pair would drown the matrix.
const MAX_GROUPS_IN_FULL: usize = 12;

#[derive(Args)]
pub struct Distance {
    #[command(flatten)]
    texts: SplitOrFolder,
    /// Go on although test text stands in training text, to reproduce published work
    #[arg(long)]
    allow_overlap: bool,
    /// Split again under this many seeds in all, so that the choice of training texts counts too
    #[arg(long, value_name = "N", conflicts_with = "dir", value_parser = clap::value_parser!(u64).range(1..))]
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
        let (measure, console) = (
            Measure {
                only_transcribed: !self.cross_lingual,
                ..self.measuring.measure(self.allow_overlap)?
            },
            context.console,
        );
        let mut measured = measure.run(
            &self.reading.corpus(
                context,
                self.texts.name.as_deref(),
                self.texts.dir.as_deref(),
            )?,
            console,
        )?;
        if let Some((repeats, name)) = self.repeats.zip(self.texts.name) {
            let mut catalogue = context.open()?;
            let split = catalogue.split(&name)?;
            let again = |repeat| {
                self.reading
                    .with_language(Design::again(&mut catalogue, &split, repeat, console)?)
            };
            measure.repeat(&mut measured, repeats, again, &())?;
        }
        let matrix = &measured.spellings[0].matrix;
        console.notes(distances::notes(matrix));
        match console.format {
            _ if self.cross_lingual && matrix.same_period_pairs().is_empty() => {
                bail!(
                    "no two languages share a period; split by language and period, or name the folders as in pt_XIX-1"
                )
            }
            _ if self.cross_lingual => console.table(&distances::cross_lingual(&measured)),
            Format::Csv | Format::Json => {
                console.table(&distances::directions(matrix, &measured.overlap))
            }
            Format::Table => {
                let pairs =
                    (matrix.labels.len() <= MAX_GROUPS_IN_FULL).then(|| distances::pairs(matrix));
                console.notes(
                    pairs
                        .is_none()
                        .then(|| "--format csv gives every pair with its interval".to_owned()),
                );
                console.tables(
                    [distances::matrix(matrix), distances::groups(matrix)]
                        .iter()
                        .chain(&pairs),
                )
            }
            Format::Latex | Format::Html => console.table(&distances::matrix(matrix)),
        }
    }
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
        let (mut measure, console) = (
            Measure {
                only_transcribed: false,
                ..self.measuring.measure(self.allow_overlap)?
            },
            context.console,
        );
        let (split, names) = self.names.split_at(self.names.len() - 2);
        if self.dir.is_some() && !split.is_empty() {
            bail!(WrongCall("with --dir, name only the two groups".to_owned()));
        }
        let corpus = self
            .reading
            .corpus(
                context,
                split.first().map(String::as_str),
                self.dir.as_deref(),
            )?
            .pair([&names[0], &names[1]])?;
        if measure.rules.is_none() {
            let common = Rules::load("common", Path::new(""))?;
            let suits = |group: &Group| {
                common
                    .guess_language(
                        &group
                            .parts
                            .iter()
                            .flatten()
                            .map(|text| &*text.body)
                            .collect::<Vec<_>>(),
                    )
                    .is_some()
            };
            measure.rules = corpus.groups.iter().all(suits).then_some(common);
            console.notes(measure.rules.is_none().then(|| {
                "give --rules to see how much of the distance transcription removes".to_owned()
            }));
        }
        let measured = measure.run(&corpus, console)?;
        let directions = distance::explain(&corpus, [0, 1], &measure.settings, self.top, console)?;
        let summary = distances::summary(&measured, 0, 1);
        if console.format != Format::Table {
            console.note(&summary);
            return console.table(&distances::explanation(&directions));
        }
        console.print(&format!("{}\n", summary.replace(". ", ".\n")))?;
        for one in &directions {
            console.print(&format!(
                "\nWhat in {} surprises the model of {}\n\n",
                one.test, one.train
            ))?;
            let kinds = [
                (&one.words, "word"),
                (&one.ngrams, "ngram"),
                (&one.texts, "text"),
            ];
            console.tables(&kinds.map(|(contributions, kind)| {
                distances::contributions(contributions, kind).without_empty_columns()
            }))?;
        }
        Ok(())
    }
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
        let (measure, console) = (self.measuring.measure(true)?, context.console);
        let texts = self.reading.texts(context, &self.paths)?;
        let mut corpus = match &self.dir {
            Some(_) => self.reading.corpus(context, None, self.dir.as_deref())?,
            None => self.reading.stored(context, self.split.as_deref())?,
        };
        corpus.groups.iter_mut().for_each(|group| {
            group.parts = ByPart {
                train: std::mem::take(&mut group.parts.train),
                ..ByPart::default()
            }
        });
        corpus.groups.push(Group {
            label: Label::named("undated"),
            parts: ByPart {
                test: texts,
                ..ByPart::default()
            },
        });
        let overlap = Overlap::of(&corpus, console)?;
        if !overlap.excessive().is_empty() {
            console.note(&format!(
                "a model that has seen a text ranks first whatever its date:{}",
                overlap.describe(&corpus)
            ));
        }
        if let Some(rules) = &measure.rules {
            corpus = rules.apply_to(&corpus, console)?;
        }
        let texts = corpus.groups.pop().unwrap_or_default().parts.test;
        let mut table = Table::new(["file", "rank", "group", "perplexity", "percent_above_best"]);
        for (text, ranking) in texts.iter().zip(distance::rank_groups(
            &corpus,
            &texts,
            &measure.settings,
            console,
        )?) {
            for (rank, &(group, perplexity)) in (1usize..).zip(&ranking) {
                let figures = [
                    Cell::Number(perplexity, 3),
                    Cell::Number(100.0 * (perplexity / ranking[0].1 - 1.0), 1),
                ];
                table.push(
                    [
                        text.name.as_str().into(),
                        rank.into(),
                        corpus.groups[group].label.name.as_str().into(),
                    ]
                    .into_iter()
                    .chain(figures),
                );
            }
        }
        console.table(&table)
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
        // The user has named both sides, and may well mean them to be the same.
        let (measure, console) = (self.measuring.measure(true)?, context.console);
        let [train, test] = [&self.train, &self.test]
            .map(|path| read_texts(path, &self.reading.options(), console));
        let corpus = Corpus {
            groups: vec![Group {
                label: Label::named("set"),
                parts: ByPart {
                    train: train?,
                    valid: Vec::new(),
                    test: test?,
                },
            }],
        };
        let measured = measure.run(&corpus, console)?;
        let matrix = &measured.spellings[0].matrix;
        let score = matrix.score(0, 0);
        let mut table = Table::new([
            "train",
            "test",
            "perplexity",
            "train_symbols",
            "test_symbols",
            "unseen_symbols",
            "overlap",
        ]);
        let paths = [self.train, self.test].map(|path| Cell::from(path.display().to_string()));
        let counts = [matrix.trained_on(0), score.symbols, score.unseen].map(Cell::from);
        table.push(
            paths
                .into_iter()
                .chain([Cell::Number(score.perplexity(), 6)])
                .chain(counts)
                .chain([Cell::Number(measured.overlap.shares[0][0], 4)]),
        );
        console.table(&table)
    }
}
