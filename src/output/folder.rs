//! Writes a job's files into a folder, in place of those that it wrote there before. No file is
//! left stale, and none that is someone else's or was edited is replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::disk::record::{Job, REPORT, Record, Written, is_report};
use crate::disk::{self, Owner, PARTIAL, place};
use crate::model::text::{counted, sha256, some_of};
use crate::{Error, Progress, Result};

/// Where files go that dair wrote without noting their hashes, so that they may hold edits.
const EARLIER: &str = "earlier-results";

const REMEDY: &str = "Nothing was written; rename or delete it, or give another folder with --out";

/// A file to be written.
pub(crate) struct OutputFile {
    /// Its path within the folder, with `/` between the steps.
    pub path: String,
    pub content: Vec<u8>,
}

/// A folder that a job may write into.
pub(crate) struct OutputFolder {
    /// As the user named it.
    shown: PathBuf,
    path: PathBuf,
    job: Job,
    record: Record,
    written: Written,
}

/// What stands where a file is to go, or where one went before.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    Nothing,
    /// Just what is to be written.
    Same,
    /// What the job wrote before.
    Untouched,
    /// What the job wrote, edited since; and the job has nothing new for it.
    EditedAndCurrent,
    Edited,
    /// What the job wrote, and perhaps edited since.
    Unverified,
    Foreign,
}

impl OutputFolder {
    /// Fails if the folder holds another study's results, or a report that is in the job's way.
    /// With no `owner`, results are taken to be the same study's.
    pub fn open(folder: &Path, job: Job, owner: Option<&Owner>) -> Result<Self> {
        let path = place::real_path(folder)?;
        let record = Record::read(&path)?;
        let mut written = record.0.get(&job).cloned().unwrap_or_default();
        if let Some(owner) = owner {
            if let Some(other) = written
                .owner
                .as_ref()
                .filter(|other| !owner.is(other, &path))
            {
                check_results_are_gone(folder, &written, other, owner)?;
            }
            written.owner = Some(owner.stored_in(&path));
        }
        let shown = folder.to_owned();
        let folder = Self {
            shown,
            path,
            job,
            record,
            written,
        };
        if job != Job::Export {
            folder.check_report_is_free()?;
        }
        Ok(folder)
    }

    /// Whether the job wrote this file here, with just these bytes.
    pub fn wrote(&self, name: &str, bytes: &[u8]) -> bool {
        let hashes = self.written.files.get(name);
        hashes.is_some_and(|hashes| hashes.contains(&sha256(bytes)))
    }

    /// Takes a file that came from elsewhere as the job's own, so that it may be replaced.
    pub fn adopt(&mut self, name: &str, bytes: &[u8]) {
        self.written
            .files
            .insert(name.to_owned(), vec![sha256(bytes)]);
    }

    /// Has a file kept among the earlier results, if it is replaced.
    pub fn set_aside(&mut self, name: &str) {
        self.written.files.insert(name.to_owned(), Vec::new());
    }

    /// Fails if the report's name is taken, so that no work is begun that cannot be written.
    fn check_report_is_free(&self) -> Result<()> {
        let path = self.path.join(REPORT);
        if self.written.files.contains_key(REPORT) || !path.exists() {
            return Ok(());
        }
        let mut jobs = self.record.0.iter();
        let cause = match jobs.find(|(_, written)| written.files.contains_key(REPORT)) {
            Some((job, _)) => format!("this is the report of `dair {job}`"),
            // It may turn out to be just what is written.
            None if is_report(&path) => return Ok(()),
            None => "dair did not write this file".to_owned(),
        };
        Err(in_the_way(
            &self.shown.join(REPORT),
            &format!("{cause}. {REMEDY}"),
        ))
    }

    /// Has a file neither replaced nor removed.
    pub fn leave(&mut self, name: &str) {
        self.written.files.remove(name);
    }

    /// Fails unless the folder holds only what the job wrote there, unedited.
    pub fn check_holds_nothing_else(&self) -> Result<()> {
        if !self.path.exists() {
            return Ok(());
        }
        let is_dairs_or_the_systems = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            name.starts_with(".dair-") || name == ".DS_Store"
        };
        let walk = walkdir::WalkDir::new(&self.path)
            .sort_by_file_name()
            .into_iter();
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || !is_dairs_or_the_systems(entry))
        {
            let entry = entry.map_err(|error| Error::input(self.shown.display(), error))?;
            if entry.file_type().is_dir() {
                continue;
            }
            let name = entry
                .path()
                .strip_prefix(&self.path)
                .unwrap_or(entry.path());
            let name = name
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/");
            if self.find(&name, None)? != Found::Untouched {
                return Err(in_the_way(
                    &self.shown.join(name),
                    "dair did not write this, or it has been edited since, so nothing was \
                     replaced; export to a new folder",
                ));
            }
        }
        Ok(())
    }

    /// Writes all of the files, or none if one is in the way or the disk is full.
    pub fn write(mut self, files: &[OutputFile], progress: &dyn Progress) -> Result<()> {
        let hashed = files
            .par_iter()
            .map(|file| (file.path.clone(), sha256(&file.content)));
        let hashes: BTreeMap<String, String> = hashed.collect();
        let names: BTreeSet<&String> = hashes.keys().chain(self.written.files.keys()).collect();
        let is_new = !self.path.exists();
        let look = |name: &String| {
            let found = if is_new {
                Found::Nothing
            } else {
                self.find(name, hashes.get(name))?
            };
            Ok((name.clone(), found))
        };
        let found: BTreeMap<String, Found> =
            names.into_par_iter().map(look).collect::<Result<_>>()?;
        self.check_nothing_is_in_the_way(files, &found)?;

        let is_kept = |name: &str| matches!(found[name], Found::Same | Found::EditedAndCurrent);
        let due: Vec<&OutputFile> = files.iter().filter(|file| !is_kept(&file.path)).collect();
        let draft = self.draft(&due, progress)?;

        // Recorded first, so that a job that is cut short still owns what it wrote.
        self.set_aside_unverified(&found, progress)?;
        self.written.cut_short = true;
        for (name, hash) in &hashes {
            self.written
                .files
                .entry(name.clone())
                .or_default()
                .push(hash.clone());
        }
        self.save()?;
        for (name, &found) in &found {
            match found {
                Found::Edited | Found::EditedAndCurrent => progress.note(&format!(
                    "{} was edited, and is left as it is",
                    self.shown.join(name).display()
                )),
                _ if hashes.contains_key(name) => {}
                Found::Untouched => self.remove(name)?,
                _ => {}
            }
        }
        move_contents(draft.path(), &self.path)?;

        self.written
            .files
            .retain(|name, _| found[name] == Found::Edited);
        self.written
            .files
            .extend(hashes.into_iter().map(|(name, hash)| (name, vec![hash])));
        self.written.cut_short = false;
        self.save()
    }

    fn find(&self, name: &str, new_hash: Option<&String>) -> Result<Found> {
        let Some(bytes) = disk::read_if_there(&self.path.join(name))? else {
            return Ok(Found::Nothing);
        };
        let hash = sha256(bytes);
        Ok(match self.written.files.get(name) {
            _ if new_hash == Some(&hash) => Found::Same,
            None => Found::Foreign,
            Some(hashes) if hashes.is_empty() => Found::Unverified,
            Some(hashes) if hashes.contains(&hash) => Found::Untouched,
            Some(hashes) if new_hash == hashes.first() => Found::EditedAndCurrent,
            Some(_) => Found::Edited,
        })
    }

    fn check_nothing_is_in_the_way(
        &self,
        files: &[OutputFile],
        found: &BTreeMap<String, Found>,
    ) -> Result<()> {
        let names = files.iter().map(|file| file.path.as_str());
        let obstacles: Vec<&str> = names
            .filter(|name| matches!(found[*name], Found::Edited | Found::Foreign))
            .collect();
        let Some((first, others)) = obstacles.split_first() else {
            return Ok(());
        };
        let cause = match found[*first] {
            Found::Edited => "this file was edited, and the results have changed since",
            _ => "dair did not write this file, or its record of that is lost",
        };
        let mut problem = format!("{cause}. {REMEDY}");
        if !others.is_empty() {
            problem += &format!(". Also in the way: {}", some_of(others));
        }
        Err(in_the_way(&self.shown.join(first), &problem))
    }

    /// Writes the files into a hidden folder, which goes when it is dropped.
    fn draft(&self, files: &[&OutputFile], progress: &dyn Progress) -> Result<tempfile::TempDir> {
        std::fs::create_dir_all(&self.path).map_err(Error::io(&self.shown))?;
        disk::remove_partial(&self.path)?;
        let draft = tempfile::Builder::new()
            .prefix(PARTIAL)
            .tempdir_in(&self.path);
        let draft = draft.map_err(Error::io(&self.shown))?;
        let folders: BTreeSet<&Path> = files
            .iter()
            .filter_map(|file| Path::new(&file.path).parent())
            .collect();
        for folder in folders {
            std::fs::create_dir_all(draft.path().join(folder))
                .map_err(Error::io(&self.shown.join(folder)))?;
        }
        files.par_iter().try_for_each(|file| {
            progress.go_on()?;
            std::fs::write(draft.path().join(&file.path), &file.content)
                .map_err(Error::io(&self.shown.join(&file.path)))
        })?;
        Ok(draft)
    }

    fn set_aside_unverified(
        &mut self,
        found: &BTreeMap<String, Found>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let mut moved = 0;
        for (name, _) in found
            .iter()
            .filter(|(_, found)| **found == Found::Unverified)
        {
            let target = self.path.join(EARLIER).join(name);
            if target.exists() {
                return Err(in_the_way(&target, "move this file, or delete it"));
            }
            std::fs::create_dir_all(target.parent().unwrap_or(&self.path))
                .and_then(|()| std::fs::rename(self.path.join(name), &target))
                .map_err(Error::io(&target))?;
            moved += 1;
        }
        if moved > 0 {
            self.written.kept.insert(EARLIER.to_owned());
            progress.warn(&format!(
                "{} from an earlier dair may hold your edits or other results, and went to {}",
                counted(moved, "file"),
                self.shown.join(EARLIER).display()
            ));
        }
        Ok(())
    }

    /// Removes a file, and the folders that this leaves empty.
    fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        std::fs::remove_file(&path).map_err(Error::io(&path))?;
        for folder in path
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.path)
        {
            if std::fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Records the folder as its owner's.
    pub fn save(&mut self) -> Result<()> {
        if self.record.0.get(&self.job) != Some(&self.written) {
            self.record.0.insert(self.job, self.written.clone());
            self.record.write(&self.path)?;
        }
        Ok(())
    }
}

fn check_results_are_gone(
    folder: &Path,
    written: &Written,
    other: &Owner<String>,
    owner: &Owner,
) -> Result<()> {
    let mut names = written
        .files
        .keys()
        .chain(&written.kept)
        .filter(|name| *name != EARLIER);
    let Some(name) = names.find(|name| folder.join(name).exists()) else {
        return Ok(());
    };
    let mut problem = format!(
        "this is among the results of another study, {}, which are not replaced; give each study \
         a folder of its own, as with --out {}",
        other.shown(),
        owner.name
    );
    if other
        .file
        .as_ref()
        .is_some_and(|file| !place::path(file, folder).exists())
    {
        problem += ". If that study was renamed and edited, delete its report, tables, figures and \
                    lock; the catalogue keeps your corrections";
    }
    Err(in_the_way(&folder.join(name), &problem))
}

pub(super) fn in_the_way(path: &Path, problem: &str) -> Error {
    Error::InTheWay {
        path: path.display().to_string(),
        problem: problem.to_owned(),
    }
}

/// Moves all that is in `from` into `to`, which stays the folder that it is.
fn move_contents(from: &Path, to: &Path) -> Result<()> {
    for entry in from.read_dir().map_err(Error::io(from))? {
        let entry = entry.map_err(Error::io(from))?;
        let target = to.join(entry.file_name());
        if target.is_dir() {
            move_contents(&entry.path(), &target)?;
        } else {
            std::fs::rename(entry.path(), &target).map_err(Error::io(&target))?;
        }
    }
    Ok(())
}
