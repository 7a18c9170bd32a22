//! `adapt` and `embed`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};
use dair::adapt::{Adaptation, Preset, Settings, Skipgram, Softmax, Task};
use dair::{Catalogue, Format, Study};

use super::arguments::{Reading, choice, load_rules, load_study};
use super::fetch::NetworkArgs;
use super::{Context, WrongCall};

const CLUSTER: &str = "On a cluster";

/// The groups of options that a stored plan has already settled.
const PLANNING: [&str; 3] = ["Training", "Embeddings", "Reading"];

#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true).args(["name", "dir", "job", "collect"]))]
pub struct Adapt {
    /// A stored split with a validation part, or a study that makes one, such as `sample-ga`
    name: Option<String>,
    /// A split folder with train/, valid/ and test/
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The folder for the jobs and the report
    #[arg(long, value_name = "DIR", default_value = "adaptation")]
    out: PathBuf,
    /// Train nothing: store the plan in the folder, and list its jobs
    #[arg(long, conflicts_with_all = ["job", "collect"], help_heading = CLUSTER)]
    list_jobs: bool,
    /// Run this one job of the stored plan
    #[arg(long, value_name = "N", conflicts_with_all = PLANNING, help_heading = CLUSTER)]
    job: Option<usize>,
    /// Write the report from the stored plan's finished jobs
    #[arg(long, conflicts_with_all = PLANNING, help_heading = CLUSTER)]
    collect: bool,
    #[command(flatten)]
    training: Training,
    #[command(flatten, next_help_heading = "Embeddings")]
    embeddings: Embeddings,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    network: NetworkArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Training")]
struct Training {
    /// The settings that the other options change
    #[arg(long, value_parser = choice::<Preset>(), default_value_t, ignore_case = true)]
    preset: Preset,
    /// The tasks to run [default: all]
    #[arg(long, value_parser = choice::<Task>(), value_delimiter = ',', ignore_case = true)]
    tasks: Vec<Task>,
    /// Rule files for a second spelling [default: the study's; for Irish, ga-demutate]
    #[arg(long)]
    rules: Option<String>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Run every job under this many seeds, and give the spread
    #[arg(long, alias = "repeats", value_name = "N", default_value_t = 1)]
    seeds: u16,
    /// Sample each part's training text down to this many words [quick: 100000; paper: all]
    #[arg(long, value_name = "N")]
    words: Option<u64>,
    /// The LSTM's units [quick: 64; paper: a hundredth of the vocabulary]
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// The output layer
    #[arg(long, value_parser = choice::<Softmax>(), default_value_t, ignore_case = true)]
    softmax: Softmax,
    /// Adam's learning rate [quick: 0.004; paper: 0.001]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f32>,
    /// Stop after this many epochs without a better validation perplexity [default: 2]
    #[arg(long, value_name = "N")]
    patience: Option<usize>,
    /// Stop after this many epochs at the latest [default: 100]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// A .vec file that all embeddings start from
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,
    /// Go on although held-out text stands in training text
    #[arg(long)]
    allow_overlap: bool,
}

impl Training {
    fn settings(&self, skipgram: Skipgram) -> Result<Settings, WrongCall> {
        let preset = Settings::new(self.preset);
        let seed = |offset: u16| self.seed.wrapping_add(offset.into());
        let settings = Settings {
            tasks: if self.tasks.is_empty() {
                preset.tasks
            } else {
                self.tasks.clone()
            },
            seeds: (0..self.seeds).map(seed).collect(),
            max_words: self.words.or(preset.max_words),
            skipgram,
            hidden: self.hidden.or(preset.hidden),
            softmax: self.softmax,
            learning_rate: self.learning_rate.unwrap_or(preset.learning_rate),
            patience: self.patience.unwrap_or(preset.patience),
            max_epochs: self.epochs.unwrap_or(preset.max_epochs),
            allow_overlap: self.allow_overlap,
        };
        settings.check()?;
        Ok(settings)
    }
}

#[derive(Args)]
struct Embeddings {
    /// The width of a word's vector
    #[arg(long, value_name = "N", default_value_t = Skipgram::default().dimensions)]
    dimensions: usize,
    /// How far a word's context reaches on either side
    #[arg(long, value_name = "N", default_value_t = Skipgram::default().window)]
    window: usize,
    /// Rarer words than this are unknown
    #[arg(long, value_name = "N", default_value_t = Skipgram::default().min_count)]
    min_count: u64,
    /// Passes of the embeddings over the text [default: 5; under half a million words, up to 25]
    #[arg(long, value_name = "N")]
    embedding_epochs: Option<u64>,
}

impl Embeddings {
    fn skipgram(&self) -> Result<Skipgram, WrongCall> {
        let skipgram = Skipgram {
            dimensions: self.dimensions,
            window: self.window,
            min_count: self.min_count,
            epochs: self.embedding_epochs,
        };
        skipgram.check()?;
        Ok(skipgram)
    }
}

impl Adapt {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        if let Some(number) = self.job {
            return Ok(Adaptation::open(&self.out)?.run_job(number, console)?);
        }
        let adaptation = if self.collect {
            Adaptation::open(&self.out)?
        } else {
            self.plan(context)?
        };
        console.notes(adaptation.notes().to_vec());
        if self.list_jobs {
            adaptation.store()?;
            return console.table(&adaptation.jobs(console)?);
        }
        if self.collect {
            adaptation.collect(console)?;
        } else {
            adaptation.run(console)?;
        }
        context.point_to_report(&self.out);
        if console.format != Format::Table {
            return console.table(&adaptation.table("scores")?);
        }
        let mut sections = Vec::new();
        for (caption, table) in adaptation.summary()? {
            sections.push(format!("{caption}:\n{}", table.render(Format::Table)));
        }
        console.print(&sections.join("\n"))
    }

    fn plan(&self, context: &Context) -> Result<Adaptation> {
        let console = context.console;
        let settings = self.training.settings(self.embeddings.skipgram()?)?;
        let rules = load_rules(self.training.rules.as_deref())?;
        let mut adaptation = if let Some(mut study) = self.study(context)? {
            study.measure.rules = rules.or(study.measure.rules);
            study.adapt(settings, &self.out, console)?
        } else {
            let name = self.name.as_deref();
            let corpus = self.reading.corpus(context, name, self.dir.as_deref())?;
            Adaptation::new(corpus, rules, settings, &self.out, console)?
        };
        if let Some(path) = &self.training.vectors {
            adaptation.start_from(path, console)?;
        }
        Ok(adaptation)
    }

    /// The study that was named, unless a stored split has that name.
    fn study(&self, context: &Context) -> Result<Option<Study>> {
        let Some(name) = &self.name else {
            return Ok(None);
        };
        let path = context.catalogue_path();
        let is_stored = path.exists() && Catalogue::read_only(path)?.split_names()?.contains(name);
        if is_stored || !Study::exists(name) {
            return Ok(None);
        }
        Ok(Some(load_study(name, &self.network, context)?))
    }
}

#[derive(Args)]
pub struct Embed {
    /// The files, folders or zips to learn from
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Rule files to apply first; several are separated by commas
    #[arg(long)]
    rules: Option<String>,
    /// A .vec file to start from
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,
    /// The same seed and texts give the same vectors
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    embeddings: Embeddings,
    #[command(flatten)]
    reading: Reading,
}

impl Embed {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let skipgram = self.embeddings.skipgram()?;
        let rules = load_rules(self.rules.as_deref())?;
        let texts = self.reading.texts_to_measure(context, &self.paths)?;
        let start = self.vectors.as_deref();
        console.print(&skipgram.embed(texts, rules.as_ref(), start, self.seed, console)?)
    }
}
