//! The adaptation experiments' report, tables and figures.

mod report;
mod tables;

use std::path::Path;

use super::Table;
use super::folder::OutputFolder;
use crate::adapt::results::Results;
use crate::adapt::{Adaptation, Plan, Settings, Task};
use crate::disk::record::{JOBS, Job};
use crate::error::refuse;
use crate::study::{Stages, Study};
use crate::{Progress, Result, disk};

impl Study {
    /// Plans the adaptation experiments on the study's split, in the spelling of its rules too.
    pub fn adapt(
        &self,
        settings: Settings,
        folder: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<Adaptation> {
        let folder = folder.as_ref();
        // Another study's folder is refused before anything is fetched into it.
        OutputFolder::open(folder, Job::Adapt, Some(&self.owner))?;
        let mut stages = Stages::begin(self, &self.catalogue_in(folder), None, None, progress)?;
        let split = stages.split()?;
        let corpus = stages.catalogue.corpus(&split)?;
        let mut adaptation = Adaptation::new(
            corpus,
            self.measure.rules.clone(),
            settings,
            folder,
            progress,
        )?;
        adaptation.describe(&self.title, &self.note);
        adaptation.owner = Some(self.owner.clone());
        Ok(adaptation)
    }
}

/// The tables of results fail if some jobs are not finished, and give their numbers.
impl Adaptation {
    /// A row for each job. Notes how long the unfinished ones will take.
    pub fn jobs(&self, progress: &dyn Progress) -> Result<Table> {
        let mut table = Table::new(["job", "kind", "state", "memory_mb", "work", "file"]);
        for (number, job) in (1usize..).zip(self.statuses(progress)?) {
            table.push([
                number.into(),
                job.kind.into(),
                if job.is_done { "done" } else { "due" }.into(),
                job.bytes.div_ceil(1 << 20).into(),
                job.description.into(),
                job.file.display().to_string().into(),
            ]);
        }
        Ok(table)
    }

    /// Leaves the plan, with its texts, in the folder, for [`Self::open`].
    pub fn store(&self) -> Result<()> {
        self.output_folder()?.save()?;
        self.write_plan()
    }

    /// Runs every job that is not finished, and writes the report. If it fails or is cancelled,
    /// finished jobs are kept.
    pub fn run(&self, progress: &dyn Progress) -> Result<()> {
        self.output_folder()?;
        self.run_all_jobs(progress)?;
        self.collect(progress)
    }

    /// Writes the report, with its tables and figures, from the finished jobs.
    pub fn collect(&self, progress: &dyn Progress) -> Result<()> {
        let report = self.report()?;
        if let Some(note) = report.cut_short_note() {
            progress.note(&note);
        }
        // All jobs are finished, so nobody is still writing these.
        disk::remove_partial(&self.folder().join(JOBS))?;
        self.output_folder()?.write(&report.files(), progress)
    }

    /// Fails if the folder is another study's, or holds another report.
    fn output_folder(&self) -> Result<OutputFolder> {
        OutputFolder::open(self.folder(), Job::Adapt, self.owner.as_ref())
    }

    /// The table that has this name in the report's `tables/`, such as `scores`; or `epochs`,
    /// which has each model's validation perplexity and time after every epoch.
    pub fn table(&self, name: &str) -> Result<Table> {
        let report = self.report()?;
        let mut names = Vec::new();
        for kind in report.kinds() {
            let own = report.name(kind);
            if own == name {
                return Ok(report.table(kind));
            }
            names.push(own);
        }
        refuse!(
            NotFound,
            "there is no table `{name}`; the tables are: {}",
            names.join(", ")
        )
    }

    /// The main tables, each with its caption.
    pub fn summary(&self) -> Result<Vec<(String, Table)>> {
        Ok(self.report()?.summary())
    }

    fn report(&self) -> Result<Report<'_>> {
        let mut tasks = self.plan.settings.tasks.clone();
        tasks.retain(|&task| task != Task::Pairs);
        Ok(Report {
            plan: &self.plan,
            results: self.results()?,
            tasks,
        })
    }
}

/// A plan with its results.
struct Report<'a> {
    plan: &'a Plan,
    results: Results,
    /// Those of Experiment I that were run, the baseline first.
    tasks: Vec<Task>,
}

impl Report<'_> {
    fn has_baseline(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// Whether any task can be compared with the baseline.
    fn has_gains(&self) -> bool {
        self.tasks.len() > 1
    }

    fn has_savings(&self) -> bool {
        self.has_baseline() && self.plan.spellings.len() > 1
    }

    fn has_pairs(&self) -> bool {
        self.plan.settings.tasks.contains(&Task::Pairs)
    }

    fn spellings(&self) -> std::ops::Range<usize> {
        0..self.plan.spellings.len()
    }

    fn spelling_name(&self, spelling: usize) -> &str {
        &self.plan.spellings[spelling].name
    }

    fn groups(&self) -> std::ops::Range<usize> {
        0..self.plan.labels.len()
    }

    fn group_name(&self, group: usize) -> &str {
        &self.plan.labels[group].name
    }
}
