//! The record of the files that dair wrote into a folder. By it dair knows what it may replace,
//! and what is not a text.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::{Owner, read_if_there, write_whole};
use crate::{Error, Result};

/// The name of a run's lock file.
pub(crate) const LOCK: &str = "dair.lock";

/// The folder of an adaptation's plan and trained models.
pub(crate) const JOBS: &str = "jobs";

/// The name of a run's or an adaptation's report.
pub(crate) const REPORT: &str = "report.html";

/// What a report has near its top, so that it is known under any name.
pub(crate) const REPORT_MARK: &str = "<meta name=\"generator\" content=\"dair\">";

const FILE: &str = ".dair-written";

/// The lists that dair 0.1.0 left in its folders.
const RECEIPTS: [(Job, &str); 3] = [
    (Job::Run, ".dair-run"),
    (Job::Adapt, ".dair-adapt"),
    (Job::Export, ".dair-export"),
];

/// The commands that write files.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Job {
    Run,
    Adapt,
    Export,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record(pub BTreeMap<Job, Written>);

/// What one job wrote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Written {
    pub owner: Option<Owner<String>>,
    /// Each file's path, with the SHA-256 that it has unless it was edited: two while it is
    /// being replaced, and none if that is not known.
    pub files: BTreeMap<String, Vec<String>>,
    /// Files and folders that are dair's too, but that no later job replaces.
    pub kept: BTreeSet<String>,
    /// Whether the job stopped before all its files were in place.
    pub cut_short: bool,
}

impl Record {
    /// Whether a file of this name shows that dair has written into its folder.
    pub fn is_sign(name: &str) -> bool {
        name == FILE || name == LOCK || RECEIPTS.iter().any(|(_, receipt)| name == *receipt)
    }

    /// The record of a folder, which is empty if dair never wrote there.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let mut record = match read_if_there(&path)? {
            Some(bytes) => serde_json::from_slice(&bytes).map_err(|error| {
                let problem = format!(
                    "dair's record of the files that it wrote here is damaged ({error}); delete \
                     it, with those of the results that you do not need"
                );
                Error::input(path.display(), problem)
            })?,
            None => Self::from_receipts(folder)?,
        };
        // A record comes with a folder that someone else sent, and must not reach outside it.
        for written in record.0.values_mut() {
            written.files.retain(|name, _| stays_inside(name));
            written.kept.retain(|name| stays_inside(name));
        }
        Ok(record)
    }

    fn from_receipts(folder: &Path) -> Result<Self> {
        let mut record = Self::default();
        for (job, name) in RECEIPTS {
            let Some(receipt) = read_if_there(&folder.join(name))? else {
                continue;
            };
            let Written { files, kept, .. } = record.0.entry(job).or_default();
            kept.extend((job == Job::Adapt).then(|| JOBS.to_owned()));
            for line in String::from_utf8_lossy(&receipt).lines() {
                match line.split_once(' ').filter(|_| job == Job::Export) {
                    Some((hash, name)) => files.insert(name.to_owned(), vec![hash.to_owned()]),
                    None => files.insert(line.to_owned(), Vec::new()),
                };
            }
        }
        Ok(record)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string(self).expect("its keys are strings");
        write_whole(&folder.join(FILE), &json)?;
        for (_, receipt) in RECEIPTS {
            let receipt = folder.join(receipt);
            if receipt.exists() {
                std::fs::remove_file(&receipt).map_err(Error::io(&receipt))?;
            }
        }
        Ok(())
    }

    /// Records the folder of an adaptation's jobs, unless that is done.
    #[cfg(feature = "adapt")]
    pub fn keep_jobs(folder: &Path) -> Result<()> {
        let mut record = Self::read(folder)?;
        if record
            .0
            .entry(Job::Adapt)
            .or_default()
            .kept
            .insert(JOBS.to_owned())
        {
            record.write(folder)?;
        }
        Ok(())
    }

    pub fn export(&self) -> Option<&Written> {
        self.0.get(&Job::Export)
    }

    /// The names, without their folders, of the files of reports and their like.
    pub fn names_of_results(&self) -> impl Iterator<Item = &str> {
        let jobs = self.0.iter().filter(|(job, _)| **job != Job::Export);
        jobs.flat_map(|(_, written)| written.files.keys())
            .filter_map(|path| path.rsplit('/').next())
    }

    /// The files and folders, directly in `folder`, that hold reports and their like.
    pub fn results(&self, folder: &Path) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for (_, written) in self.0.iter().filter(|(job, _)| **job != Job::Export) {
            let paths = written.files.keys().chain(&written.kept);
            names.extend(paths.filter_map(|path| path.split('/').next()));
        }
        // Hidden files are often lost when a folder is passed on.
        if folder.join(LOCK).is_file() {
            names.extend([LOCK, REPORT, "tables", "figures"]);
        }
        names
    }
}

/// False if the file cannot be read.
pub(crate) fn is_report(path: &Path) -> bool {
    let mut opening = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut opening));
    read.is_ok() && String::from_utf8_lossy(&opening).contains(REPORT_MARK)
}

fn stays_inside(name: &str) -> bool {
    let mut steps = Path::new(name).components();
    !name.is_empty() && steps.all(|step| matches!(step, Component::Normal(_)))
}
