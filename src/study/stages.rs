//! Takes a study through its stages. Each is done again only if something that it depends on has
//! changed.

use std::path::Path;

use super::{Lock, LockFile, Study};
use crate::catalogue::{Catalogue, DeclaredStudy, Entry, Split};
use crate::disk::record::LOCK;
use crate::error::refuse;
use crate::model::text::{counted, sha256, some_of};
use crate::split::Destination;
use crate::{Error, Progress, Result};

/// A study whose texts are in its catalogue.
pub(crate) struct Stages<'a> {
    pub(super) study: &'a Study,
    pub catalogue: Catalogue,
    declared: DeclaredStudy,
    pub entries: Vec<Entry>,
    pub(super) progress: &'a dyn Progress,
}

impl<'a> Stages<'a> {
    /// Brings the study's texts into the catalogue at `path`. Downloads are kept there too, or in
    /// another catalogue that studies share. If texts are faulty, the error also has what differs
    /// from a lock that the run is `held_to`.
    pub fn begin(
        study: &'a Study,
        path: &Path,
        downloads: Option<&Path>,
        held_to: Option<&LockFile>,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        if study.sources.is_empty() && !path.exists() {
            refuse!(
                NotFound,
                "the study has no [[source]], and there is no catalogue {}; `dair init` shows how \
                 to name texts",
                path.display()
            );
        }
        let mut catalogue = Catalogue::create(path)?;
        let shared = downloads.map(Catalogue::create).transpose()?;
        let store = shared.as_ref().unwrap_or(&catalogue);
        let listed = store.list(&study.sources, &study.network, &study.scheme, progress)?;
        let declared = catalogue.declare_study(&study.owner, listed, &study.scheme, progress)?;
        progress.note(&declared.changes.to_string());
        if declared.changes.faults.is_empty() {
            catalogue.check_files_in(declared.view, progress)?;
        }
        let entries = catalogue.entries_in(declared.view)?;
        let mut stages = Self {
            study,
            catalogue,
            declared,
            entries,
            progress,
        };
        let faults = std::mem::take(&mut stages.declared.changes.faults);
        if faults.is_empty() {
            return Ok(stages);
        }
        // Results from part of the corpus would look like the study's.
        let stopped = Error::StudyStopped(faults);
        match held_to.and_then(|file| stages.compare_with(file).err()) {
            Some(differences) => Err(Error::Several(vec![stopped, differences])),
            None => Err(stopped),
        }
    }

    /// A lock says what a missing file was, and what else has changed.
    fn compare_with(&mut self, file: &LockFile) -> Result<()> {
        let lock = file.parse()?;
        self.take_in(file, &lock)?;
        lock.check(self.study, &self.lock()?)
    }

    /// Takes in the corrections of a lock that came from elsewhere.
    pub fn take_in(&mut self, file: &LockFile, lock: &Lock) -> Result<()> {
        let digest = sha256(&file.bytes);
        if self.catalogue.knows_lock(&file.path, &digest)? {
            return Ok(());
        }
        let brought = lock.brought(&self.entries)?;
        let changed = self
            .catalogue
            .take_from_lock(brought.by_id, self.progress)?;
        self.entries = self.catalogue.entries_in(self.declared.view)?;
        if changed > 0 {
            self.progress.note(&format!(
                "{LOCK} brought corrections or other values for {}; `dair show` names them",
                counted(changed, "text")
            ));
        }
        let others = lock.other_texts_under_its_names(&self.entries);
        if !others.is_empty() && !self.study.locked {
            self.progress.warn(&format!(
                "{LOCK} has values for other texts than stand here under these names: {}. \
                 They were taken in; `dair show` names them, and `dair set` changes them",
                some_of(&others)
            ));
        }
        if brought.unclaimed.is_empty() {
            self.catalogue.remember_lock(&file.path, &digest)?;
        } else if !self.study.locked {
            return Err(Error::InTheWay {
                path: file.path.display().to_string(),
                problem: format!(
                    "it has corrections for texts that are not here ({}), which a new lock would \
                     lose; put the texts in, or delete the lock to go on without them",
                    some_of(&brought.unclaimed)
                ),
            });
        }
        Ok(())
    }

    /// The lock of this run, but for its results.
    pub fn lock(&self) -> Result<Lock> {
        let travelling = self
            .catalogue
            .travelling(&self.entries, self.declared.view)?;
        Ok(Lock::of(self.study, &self.entries, &travelling))
    }

    pub fn split(&mut self) -> Result<Split> {
        let Self {
            study,
            catalogue,
            declared,
            entries,
            progress,
        } = self;
        catalogue
            .check_guess_of_maker(declared.id, |split| study.design.made(split, &study.scheme))?;
        let name = catalogue.split_name_for(declared.id)?;
        if name != study.name() {
            progress.warn(&format!(
                "the split {} is not this study's, and is left as it is; the study's is {name}",
                study.name()
            ));
        }
        let destination = Destination {
            name: &name,
            study: Some(declared.id),
            view: declared.view,
        };
        study.design.split_entries(
            catalogue,
            destination,
            entries.clone(),
            &study.scheme,
            *progress,
        )
    }
}
