//! A study: its file, the order of its stages, and its lock.

mod file;
mod lock;
mod outcome;
mod stages;

use std::path::PathBuf;

pub(crate) use lock::{Lock, LockFile};
pub(crate) use outcome::Outcome;
pub(crate) use stages::Stages;

use crate::compare::Sampling;
use crate::disk::Owner;
use crate::distance::Measure;
use crate::model::metadata::Scheme;
use crate::source::{Network, Source};
use crate::split::Design;

/// A study: where its texts come from, how they are split, and how they are measured.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) owner: Owner,
    /// What it is called in results.
    pub title: String,
    /// What a reader of its results should know first.
    pub note: String,
    /// Its texts. With no sources, it takes all that its catalogue holds.
    pub sources: Vec<Source>,
    /// Its periods.
    pub scheme: Scheme,
    /// How its texts are split.
    pub design: Design,
    /// How they are sampled for the comparison.
    pub sampling: Sampling,
    /// How they are measured.
    pub measure: Measure,
    /// The number of splits, under consecutive seeds, that distances are means over.
    pub repeats: u64,
    /// How its sources are reached.
    pub network: Network,
    /// Its catalogue, if that is not `dair.db` in the folder of its results.
    pub catalogue: Option<PathBuf>,
    /// Whether a run must give what the folder's `dair.lock` records.
    pub locked: bool,
    /// A second study that is run with it, for comparison.
    pub beside: Option<Box<Study>>,
}

impl Study {
    /// A commented study file to start from.
    pub const TEMPLATE: &str = include_str!("../../data/study-template.toml");

    /// A study with the default settings and no sources.
    pub fn new(name: &str) -> Self {
        Self {
            owner: Owner::named(name),
            title: name.to_owned(),
            note: String::new(),
            sources: Vec::new(),
            scheme: Scheme::default(),
            design: Design::default(),
            sampling: Sampling::default(),
            measure: Measure::default(),
            repeats: 1,
            network: Network::default(),
            catalogue: None,
            locked: false,
            beside: None,
        }
    }

    /// Its file's name, under which its split is stored.
    pub fn name(&self) -> &str {
        &self.owner.name
    }

    pub(crate) fn catalogue_in(&self, folder: &std::path::Path) -> PathBuf {
        self.catalogue
            .clone()
            .unwrap_or_else(|| folder.join("dair.db"))
    }
}
