//! `adapt` and `embed`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};
use dair::Progress;
use dair::adapt::{self, Plan, Preset, Runner, Settings, Skipgram, Softmax, Task};
use dair::output::adaptation::Adaptation;
use dair::output::{self, Format, Table};
use dair::source::remote::Network;
use dair::study::Study;

use super::arguments::{Reading, load_rules, load_study};
use super::{Context, WrongCall};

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
    #[arg(long, conflicts_with_all = ["job", "collect"], help_heading = "On a cluster")]
    list_jobs: bool,
    /// Run this one job of the stored plan
    #[arg(long, value_name = "N", conflicts_with_all = ["Training", "Skipgram", "Reading"], help_heading = "On a cluster")]
    job: Option<usize>,
    /// Write the report from the stored plan's finished jobs
    #[arg(long, conflicts_with_all = ["Training", "Skipgram", "Reading"], help_heading = "On a cluster")]
    collect: bool,
    #[command(flatten)]
    training: Training,
    #[command(flatten, next_help_heading = "Embeddings")]
    skipgram: Skipgram,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    network: Network,
}

#[derive(Args)]
#[command(next_help_heading = "Training")]
struct Training {
    /// The settings that the other options change
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    preset: Preset,
    /// The tasks to run [default: all]
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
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
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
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

impl Adapt {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let console = context.console;
        let plan = if self.job.is_some() || self.collect {
            Plan::stored(&self.out)?
        } else {
            self.plan(context)?
        };
        let workshop = Runner::new(&plan, &self.out);
        if let Some(number) = self.job {
            return Ok(workshop.run_job(number, console)?);
        }
        console.notes(plan.notes.clone());
        if self.list_jobs {
            plan.store(&self.out)?;
            console.note(&workshop.estimate());
            return console.table(&list(&plan, &workshop));
        }
        let results = if self.collect {
            workshop.collect()?
        } else {
            workshop.run(console)?
        };
        let adaptation = Adaptation(&plan, &results);
        output::write("adapt", &adaptation.files(), &self.out)?;
        console.notes(adaptation.cut_short_note());
        context.point_to_report(&self.out);
        if console.format != Format::Table {
            return console.table(&adaptation.scores());
        }
        let tables = adaptation
            .summary()
            .into_iter()
            .map(|(caption, table)| format!("{caption}:\n{}", table.render(Format::Table)));
        console.print(&tables.collect::<Vec<_>>().join("\n"))
    }

    fn plan(&self, context: &Context) -> Result<Plan> {
        let (training, preset) = (&self.training, Settings::new(self.training.preset));
        let settings = Settings {
            tasks: if training.tasks.is_empty() {
                preset.tasks
            } else {
                training.tasks.clone()
            },
            seeds: (0..training.seeds)
                .map(|later| training.seed.wrapping_add(later.into()))
                .collect(),
            most_words: training.words.or(preset.most_words),
            skipgram: self.skipgram.clone(),
            hidden: training.hidden.or(preset.hidden),
            softmax: training.softmax,
            learning_rate: training.learning_rate.unwrap_or(preset.learning_rate),
            patience: training.patience.unwrap_or(preset.patience),
            most_epochs: training.epochs.unwrap_or(preset.most_epochs),
        };
        settings.check().map_err(WrongCall::from)?;
        let rules = load_rules(training.rules.as_deref())?;
        let new = |corpus, rules| {
            Plan::new(
                corpus,
                rules,
                settings,
                training.allow_overlap,
                context.console,
            )
        };
        let is_stored = |name: &&String| {
            context
                .open()
                .is_ok_and(|catalogue| catalogue.split(name).is_ok())
        };
        let mut plan = match self
            .name
            .as_ref()
            .filter(|name| !is_stored(name) && Study::exists(name))
        {
            None => new(
                self.reading
                    .corpus(context, self.name.as_deref(), self.dir.as_deref())?,
                rules,
            )?,
            Some(name) => {
                let study = load_study(name, &self.network)?;
                let catalogue = context.catalogue_in(&self.out);
                let mut plan = new(
                    study.corpus(&catalogue, context.console)?,
                    rules.or(study.measure.rules),
                )?;
                plan.title = study.title;
                plan.notes
                    .extend(Some(study.note).filter(|note| !note.is_empty()));
                plan
            }
        };
        training
            .vectors
            .iter()
            .try_for_each(|path| plan.start_from(path))?;
        Ok(plan)
    }
}

fn list(plan: &Plan, workshop: &Runner) -> Table {
    let mut table = Table::new(["job", "kind", "state", "memory_mb", "work", "file"]);
    for ((number, job), bytes) in (1usize..).zip(plan.jobs()).zip(workshop.memory()) {
        table.push([
            number.into(),
            if job.is_embedding() {
                "embeddings"
            } else {
                "model"
            }
            .into(),
            if workshop.is_done(&job) {
                "done"
            } else {
                "due"
            }
            .into(),
            bytes.div_ceil(1 << 20).into(),
            plan.describe(&job).into(),
            workshop.path(&job).display().to_string().into(),
        ]);
    }
    table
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
    skipgram: Skipgram,
    #[command(flatten)]
    reading: Reading,
}

impl Embed {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        self.skipgram.check().map_err(WrongCall::from)?;
        let (rules, console) = (load_rules(self.rules.as_deref())?, context.console);
        let texts = self.reading.texts(context, &self.paths)?;
        console.print(
            &adapt::embed(
                texts,
                rules.as_ref(),
                &self.skipgram,
                self.vectors.as_deref(),
                self.seed,
                console,
            )?
            .render(),
        )
    }
}
