//! The files in `jobs/`. A finished job is a file named by a hash of all that went into it, so a
//! killed run resumes, processes need not know of each other, and no result is ever stale.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::jobs::Job;
use super::training::Score;
use super::{Plan, Settings, Skipgram};
use crate::disk::record::{JOBS, Record};
use crate::error::refuse;
use crate::model::corpus::ByPart;
use crate::model::text::sha256;
use crate::{Error, Result, disk};

/// The fingerprint of the training code and of the numerical crates; see `build/fingerprint.rs`.
const TRAINING: &str = env!("DAIR_ADAPT_BUILD");

const PLAN_FILE: &str = "plan.json";

/// Eighty bits: too many for two jobs to share a name by chance.
const NAME_DIGITS: usize = 20;

pub(super) enum State {
    Due,
    Done,
    /// Its file is there, but holds no result.
    Damaged(Error),
}

pub(super) struct Store {
    /// The run's folder, which `jobs/` is in.
    pub folder: PathBuf,
    /// For each spelling, a hash of its texts and of the vectors that embeddings start from.
    text_hashes: Vec<String>,
    skipgram: Skipgram,
    /// The plan's settings, less those that make no difference to one model.
    model: Settings,
}

impl Store {
    pub fn new(plan: &Plan, folder: &Path) -> Self {
        let start = sha256(json!(plan.start).to_string());
        let mut text_hashes = Vec::new();
        for spelling in &plan.spellings {
            let texts = spelling.groups.iter().flat_map(ByPart::iter);
            text_hashes.push(sha256(texts.map(sha256).collect::<String>() + &start));
        }
        Self {
            folder: folder.to_owned(),
            text_hashes,
            skipgram: plan.settings.skipgram.clone(),
            model: Settings {
                tasks: Vec::new(),
                seeds: Vec::new(),
                allow_overlap: false,
                ..plan.settings.clone()
            },
        }
    }

    /// Makes the folder for the jobs, so that a failure to do so comes before any training.
    pub fn prepare(&self) -> Result<()> {
        Record::keep_jobs(&self.folder)?;
        let folder = self.folder.join(JOBS);
        std::fs::create_dir_all(&folder).map_err(Error::io(&folder))
    }

    /// The file that holds a job's result once it is finished.
    pub fn path(&self, job: &Job) -> PathBuf {
        let (settings, extension) = if job.is_embedding() {
            (json!(self.skipgram), "vec")
        } else {
            (json!(self.model), "json")
        };
        let inputs = json!([TRAINING, self.text_hashes[job.spelling], settings, job]);
        let name = &sha256(inputs.to_string())[..NAME_DIGITS];
        self.folder.join(format!("{JOBS}/{name}.{extension}"))
    }

    /// Fails if the system will not say. Embeddings are large, so only a model's file is read;
    /// theirs is checked when a model starts from it.
    pub fn state(&self, job: &Job) -> Result<State> {
        if job.is_embedding() {
            let path = self.path(job);
            let exists = path.try_exists().map_err(Error::io(&path))?;
            if exists && !path.is_file() {
                return Err(Error::io(&path)(ErrorKind::IsADirectory.into()));
            }
            return Ok(if exists { State::Done } else { State::Due });
        }
        match self.scores(job) {
            Ok(Some(_)) => Ok(State::Done),
            Ok(None) => Ok(State::Due),
            Err(fault @ Error::Input { .. }) => Ok(State::Damaged(fault)),
            Err(error) => Err(error),
        }
    }

    /// A model's score on each group that it is tested on, or nothing if it has no file yet.
    pub fn scores(&self, job: &Job) -> Result<Option<Vec<Score>>> {
        let path = self.path(job);
        let Some(bytes) = read_if_there(&path)? else {
            return Ok(None);
        };
        let is_whole = |score: &Score| (1..=score.epochs.len()).contains(&score.best_epoch);
        let cause = match serde_json::from_slice::<Vec<Score>>(&bytes) {
            Ok(scores) if scores.len() == job.tested.len() && scores.iter().all(is_whole) => {
                return Ok(Some(scores));
            }
            Ok(_) => "scores are missing".to_owned(),
            Err(cause) => cause.to_string(),
        };
        let problem = format!("this result is damaged ({cause}), so its job has to run again");
        Err(Error::input(path.display(), problem))
    }

    pub fn write(&self, job: &Job, content: &str) -> Result<()> {
        disk::write_whole(&self.path(job), content)
    }

    pub fn write_plan(&self, plan: &Plan) -> Result<()> {
        let stored = StoredPlan {
            training: TRAINING.to_owned(),
            plan,
        };
        disk::write_whole(&plan_path(&self.folder), &json!(stored).to_string())
    }
}

#[derive(Serialize, Deserialize)]
struct StoredPlan<P> {
    /// A dair that trains otherwise would look for other files.
    training: String,
    plan: P,
}

fn plan_path(folder: &Path) -> PathBuf {
    folder.join(JOBS).join(PLAN_FILE)
}

pub(super) fn read_plan(folder: &Path) -> Result<Plan> {
    let path = plan_path(folder);
    let place = path.display();
    let remedy = "`dair adapt SPLIT --list-jobs` writes one, and --out names its folder";
    let Some(bytes) = read_if_there(&path)? else {
        refuse!(
            NotFound,
            "{place}: no plan can be read, as there is no such file; {remedy}"
        );
    };
    let cause = match serde_json::from_slice::<StoredPlan<Plan>>(&bytes) {
        Ok(stored) if stored.training != TRAINING => refuse!(
            OutOfDate,
            "{place}: this is no plan of this version of dair; {remedy}"
        ),
        Ok(stored) if stored.plan.is_consistent() => return Ok(stored.plan),
        Ok(_) => "its settings and texts do not fit".to_owned(),
        Err(cause) => cause.to_string(),
    };
    let problem =
        format!("this plan is damaged, or of another version of dair ({cause}); {remedy}");
    Err(Error::input(place, problem))
}

/// Only a file that is not there counts as absent.
fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io(path)(cause)),
    }
}
