//! Runs a study into a folder: its report, tables, figures and lock.

use std::collections::BTreeMap;
use std::path::Path;

use super::folder::{OutputFile, OutputFolder, in_the_way};
use super::{Table, study};
use crate::catalogue::Split;
use crate::compare::Comparison;
use crate::disk::record::{Job, LOCK};
use crate::distance::Distances;
use crate::error::refuse;
use crate::model::text::sha256;
use crate::study::{Lock, LockFile, Outcome, Stages, Study};
use crate::{Error, Progress, Result};

/// What a study found.
#[derive(Clone, Debug)]
pub struct Results {
    outcome: Outcome,
    tables: BTreeMap<String, Table>,
    beside: Option<Box<Results>>,
}

impl Results {
    /// Whether the groups differ, unless the texts were too few to say.
    pub fn comparison(&self) -> Result<&Comparison> {
        possible(&self.outcome.comparison)
    }

    /// The distances in each spelling, unless the texts could not be split.
    pub fn distances(&self) -> Result<&Distances> {
        possible(&self.outcome.distances)
    }

    /// How the texts were split under the study's own seed, if they could be.
    pub fn split(&self) -> Result<&Split> {
        possible(&self.outcome.split)
    }

    /// The table that has this name in `tables/`, such as `distance-original`.
    pub fn table(&self, name: &str) -> Result<&Table> {
        let Some(table) = self.tables.get(name) else {
            let names = self.table_names().collect::<Vec<_>>().join(", ");
            refuse!(
                NotFound,
                "there is no table `{name}`; the tables are: {names}"
            );
        };
        Ok(table)
    }

    /// The names of its tables.
    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }

    /// The results of the study that ran beside this one, in a folder of that study's name.
    pub fn beside(&self) -> Option<&Self> {
        self.beside.as_deref()
    }
}

fn possible<T>(attempt: &Result<T, String>) -> Result<&T> {
    attempt
        .as_ref()
        .map_err(|reason| Error::TooLittleText(reason.clone()))
}

impl Study {
    /// Runs every stage, and writes the report, its tables and figures, and the lock into `folder`.
    /// Work that is already there is done again only if something that it depends on has changed.
    pub fn run(&self, folder: impl AsRef<Path>, progress: &dyn Progress) -> Result<Results> {
        let folder = folder.as_ref();
        let mut results = self.run_alone(folder, None, progress)?;
        if let Some(beside) = &self.beside {
            let mut beside = Study::clone(beside);
            beside.network = self.network.clone();
            beside.network.refresh = false;
            beside.locked = self.locked;
            let downloads = self.catalogue_in(folder);
            let found =
                beside.run_alone(&folder.join(beside.name()), Some(&downloads), progress)?;
            results.beside = Some(Box::new(found));
        }
        Ok(results)
    }

    fn run_alone(
        &self,
        path: &Path,
        downloads: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Results> {
        let mut folder = OutputFolder::open(path, Job::Run, Some(&self.owner))?;
        let lock_file = LockFile::find(path)?;
        if self.locked && lock_file.is_none() {
            refuse!(
                NotFound,
                "{}: there is no lock file; run the study once without --locked, or put its \
                 author's lock file here",
                path.join(LOCK).display()
            );
        }
        let locked_by = lock_file.as_ref().filter(|_| self.locked);
        let catalogue = self.catalogue_in(path);
        let mut stages = Stages::begin(self, &catalogue, downloads, locked_by, progress)?;
        let held_to = match &lock_file {
            Some(file) => self.meet_lock(file, &mut stages, &mut folder)?,
            None => None,
        };
        let mut lock = stages.lock()?;
        if let Some(held_to) = &held_to {
            held_to.check(self, &lock)?;
        }

        let outcome = stages.outcome()?;
        lock.record_results(&outcome);
        let mut report = study::report(self, &outcome);
        if let Some(held_to) = &held_to {
            held_to.check(self, &lock)?;
            folder.leave(LOCK);
            folder.write(&report.files, progress)?;
        } else {
            let content = lock.to_toml();
            let digest = sha256(&content);
            report.files.push(OutputFile {
                path: LOCK.to_owned(),
                content: content.into(),
            });
            folder.write(&report.files, progress)?;
            stages.catalogue.remember_lock(&path.join(LOCK), &digest)?;
        }
        Ok(Results {
            outcome,
            tables: report.tables,
            beside: None,
        })
    }

    /// Takes in what a lock that lies in the folder brings. Returns it if the run is held to it.
    fn meet_lock(
        &self,
        file: &LockFile,
        stages: &mut Stages,
        folder: &mut OutputFolder,
    ) -> Result<Option<Lock>> {
        let is_own = folder.wrote(LOCK, &file.bytes);
        if is_own
            && !self.locked
            && stages
                .catalogue
                .knows_lock(&file.path, &sha256(&file.bytes))?
        {
            return Ok(None);
        }
        let lock = file.parse()?;
        if !(is_own || self.locked || lock.belongs_to(self.name(), &stages.entries)) {
            return Err(in_the_way(
                &file.path,
                "this is the lock of another study, and is not replaced; move it, or give another \
                 folder with --out",
            ));
        }
        stages.take_in(file, &lock)?;
        if !lock.names_its_study() {
            folder.set_aside(LOCK);
        } else if !file.is_edited() {
            folder.adopt(LOCK, &file.bytes);
        }
        Ok(self.locked.then_some(lock))
    }
}
