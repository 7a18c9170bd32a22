//! Temporal domain adaptation: how much text of other periods helps a language model of one period.
//!
//! [`Adaptation`] runs the two experiments of Dereza, Fransen and McCrae (2023), and
//! [`Skipgram::embed`] trains word embeddings by themselves. `docs/adaptation.md` describes both.

mod cost;
mod embed;
mod jobs;
mod plan;
pub(crate) mod results;
mod runner;
mod sentences;
mod settings;
mod store;
#[cfg(test)]
mod tests;
mod training;
mod vec_file;

use std::path::{Path, PathBuf};

use self::jobs::Job;
pub use self::jobs::Task;
pub(crate) use self::plan::Plan;
use self::results::Results;
use self::runner::Runner;
pub use self::settings::{Preset, Settings, Skipgram, Softmax};
use self::store::{State, Store};
pub(crate) use self::training::Score;
use crate::disk::Owner;
use crate::error::refuse;
use crate::model::corpus::Corpus;
use crate::rules::Rules;
use crate::{Progress, Result};

/// The experiments on one corpus, and the folder where their finished jobs are kept.
///
/// A job trains one set of embeddings or one language model. [`run`](Self::run) does all that are
/// not finished. On a cluster, [`store`](Self::store) the plan, and let each process
/// [`open`](Self::open) it and [`run_job`](Self::run_job). Results are always read from the folder.
///
/// ```no_run
/// # use dair::adapt::{Adaptation, Preset, Settings};
/// # let corpus = Default::default();
/// let settings = Settings::new(Preset::Quick);
/// let adaptation = Adaptation::new(corpus, None, settings, "adaptation".as_ref(), &())?;
/// adaptation.run(&())?;
/// let gains = adaptation.table("gain-original-adjusted")?;
/// # Ok::<(), dair::Error>(())
/// ```
pub struct Adaptation {
    /// Whose results go into the folder; none for a plan that was found there.
    pub(crate) owner: Option<Owner>,
    pub(crate) plan: Plan,
    jobs: Vec<Job>,
    store: Store,
}

/// A job, as it is listed.
pub(crate) struct JobStatus {
    pub kind: &'static str,
    pub is_done: bool,
    /// About how much memory it needs.
    pub bytes: u64,
    pub description: String,
    /// Where its result is kept.
    pub file: PathBuf,
}

impl Adaptation {
    /// Plans the experiments on a split that has a validation part. Nothing is written yet.
    /// With `rules` there is a second spelling, which for Irish is by default the demutated one.
    pub fn new(
        corpus: Corpus,
        rules: Option<Rules>,
        settings: Settings,
        folder: &Path,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let plan = Plan::new(corpus, rules, settings, progress)?;
        Ok(Self {
            owner: Some(Owner::named("split")),
            ..Self::with_plan(plan, folder)
        })
    }

    /// The experiments whose plan was last stored in `folder`.
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self::with_plan(store::read_plan(folder)?, folder))
    }

    fn with_plan(plan: Plan, folder: &Path) -> Self {
        Self {
            owner: None,
            jobs: plan.jobs(),
            store: Store::new(&plan, folder),
            plan,
        }
    }

    /// Has all embeddings start from those in a `.vec` file.
    pub fn start_from(&mut self, vectors: &Path, progress: &dyn Progress) -> Result<()> {
        self.plan.start_from(vectors, progress)?;
        self.store = Store::new(&self.plan, &self.store.folder);
        Ok(())
    }

    /// Gives the report a title, and a note unless that is empty.
    pub fn describe(&mut self, title: &str, note: &str) {
        self.plan.title = title.to_owned();
        if !note.is_empty() {
            self.plan.notes.push(note.to_owned());
        }
    }

    /// What a reader of the results should know first.
    pub fn notes(&self) -> &[String] {
        &self.plan.notes
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.store.folder
    }

    pub(crate) fn write_plan(&self) -> Result<()> {
        self.store.prepare()?;
        self.store.write_plan(&self.plan)
    }

    pub(crate) fn run_all_jobs(&self, progress: &dyn Progress) -> Result<()> {
        // Embeddings are wanted only for the sake of a model that is not finished.
        let first_model = self.jobs.partition_point(Job::is_embedding);
        self.run_jobs(&self.jobs[first_model..], progress)
    }

    /// Runs the job of this number, counted from one, and first its embeddings if they are missing.
    pub fn run_job(&self, number: usize, progress: &dyn Progress) -> Result<()> {
        let count = self.jobs.len();
        if !(1..=count).contains(&number) {
            refuse!(
                NotFound,
                "there is no job {number}; they are numbered from 1 to {count}"
            );
        }
        self.run_jobs(&self.jobs[number - 1..number], progress)
    }

    fn run_jobs(&self, wanted: &[Job], progress: &dyn Progress) -> Result<()> {
        let mut needed = std::collections::BTreeSet::new();
        for job in wanted {
            if !self.is_done(job, progress)? {
                needed.insert(job.clone());
                if let Some(embeddings) = job.needs()
                    && !self.is_done(&embeddings, progress)?
                {
                    needed.insert(embeddings);
                }
            }
        }
        if needed.is_empty() {
            progress.note("nothing is left to train");
            return Ok(());
        }
        let mut due = self.jobs.clone();
        due.retain(|job| needed.contains(job));
        Runner::new(self).run(&due, wanted.len(), progress)
    }

    /// Whether a job's result is there. A damaged one is made again, but never in silence.
    fn is_done(&self, job: &Job, progress: &dyn Progress) -> Result<bool> {
        let state = self.store.state(job)?;
        if let State::Damaged(fault) = &state {
            progress.warn(&fault.to_string());
        }
        Ok(matches!(state, State::Done))
    }

    /// Every job, in the order of their numbers. Notes how long the unfinished ones will take.
    pub(crate) fn statuses(&self, progress: &dyn Progress) -> Result<Vec<JobStatus>> {
        let mut statuses = Vec::new();
        let mut due = Vec::new();
        for (job, cost) in self.jobs.iter().zip(Runner::new(self).costs(&self.jobs)) {
            let is_done = self.is_done(job, progress)?;
            if !is_done {
                due.push(cost);
            }
            statuses.push(JobStatus {
                kind: job.kind(),
                is_done,
                bytes: cost.bytes,
                description: self.plan.describe(job),
                file: self.store.path(job),
            });
        }
        progress.note(&format!(
            "{}, of which {} are to run: {} of one core",
            crate::model::text::counted(self.jobs.len(), "job"),
            due.len(),
            cost::duration_in_words(&due, 1)
        ));
        Ok(statuses)
    }

    /// The results of all jobs. Fails, with their numbers, if some are not finished.
    pub(crate) fn results(&self) -> Result<Results> {
        Results::read(&self.plan, &self.jobs, &self.store)
    }
}
