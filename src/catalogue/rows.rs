//! The catalogue's rows as values: loaded whole, changed in memory, and stored where they differ.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use serde::{Deserialize, Serialize};

use super::places::Places;
use super::sources::{SourceRow, StudyRow};
use crate::extract::ReadOptions;
use crate::model::metadata::Metadata;
use crate::source::files::{File, Stamp};

pub(super) type Id = i64;

#[derive(Clone, Default)]
pub(super) struct Rows {
    pub places: Places,
    pub studies: BTreeMap<Id, StudyRow>,
    /// The study that ran last.
    pub current_study: Option<Id>,
    pub sources: BTreeMap<Id, SourceRow>,
    /// Shared with the rows as they were loaded, until one is changed.
    pub files: BTreeMap<Id, Arc<FileRow>>,
    /// The highest id that a text has ever had.
    pub last_text: Id,
}

/// Where a file is, and so what it is known by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Location {
    Disk {
        path: PathBuf,
        member: Option<String>,
    },
    Address(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct FileRow {
    /// None if another file took its place.
    pub location: Option<Location>,
    pub digest: String,
    pub stamp: Option<Stamp>,
    /// Whether it was missing when its source was last looked through.
    pub gone: bool,
    pub layers: Vec<Layer>,
    pub texts: Vec<TextRow>,
}

/// What one source makes of one file.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layer {
    pub source: Id,
    pub name: String,
    pub depth: usize,
    pub format: Option<String>,
    pub found: Metadata,
    pub given: Metadata,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TextRow {
    pub id: Id,
    pub number: Option<u32>,
    pub member: Option<String>,
    pub standing: Standing,
    pub corrections: Metadata,
    /// The fields that `dair set` reverted, so that no old listing corrects them again.
    pub reverted: BTreeSet<String>,
    pub carried: Carried,
    /// The text that it came as a copy of, and succeeds if that goes.
    pub copy_of: Option<Id>,
    pub readings: Vec<Reading>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Standing {
    #[default]
    Present,
    /// Its file no longer has it.
    Gone,
    /// The user took it out.
    Removed,
}

/// What was given with a text by a source that the catalogue does not have: one of format 1, or
/// one of a lock file's author.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Carried {
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub values: Metadata,
    /// Format 1 did not say whose a value was, and a study there replaced all those of its texts.
    /// These are of such a text, so a study that has sources does not see them.
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub study_values: Metadata,
    #[serde(skip_serializing_if = "ReadOptions::is_default")]
    pub options: ReadOptions,
}

/// A text as it is read with certain options.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Reading {
    pub options: ReadOptions,
    pub depends_on_language: bool,
    pub build: String,
    pub format: String,
    pub words: u64,
    pub hash: String,
    pub warnings: Vec<String>,
    pub metadata: Metadata,
}

impl Location {
    pub fn of(file: &File) -> Self {
        match &file.local {
            Some(local) => Self::Disk {
                path: local.path.clone(),
                member: local.member.clone(),
            },
            None => Self::Address(file.origin.clone()),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Disk { path, .. } => Some(path),
            Self::Address(_) => None,
        }
    }

    pub fn is_member(&self) -> bool {
        matches!(
            self,
            Self::Disk {
                member: Some(_),
                ..
            }
        )
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Disk { path, member: None } => write!(f, "{}", path.display()),
            Self::Disk {
                path,
                member: Some(member),
            } => write!(f, "{}!{member}", path.display()),
            Self::Address(address) => f.write_str(address),
        }
    }
}

impl FileRow {
    /// The path of the file or of its zip, if it is on disk.
    pub fn path(&self) -> Option<&Path> {
        self.location.as_ref()?.path()
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        match (self.layers.first(), &self.location) {
            (Some(layer), _) => layer.name.clone(),
            (None, Some(location)) => location.to_string(),
            (None, None) => "a file that was replaced".to_owned(),
        }
    }

    pub fn present_texts(&self) -> impl Iterator<Item = &TextRow> {
        self.texts
            .iter()
            .filter(|text| text.standing == Standing::Present)
    }

    /// The hashes of what is held of it.
    pub fn contents(&self) -> impl Iterator<Item = &str> {
        let is_wanted = self
            .texts
            .iter()
            .any(|text| text.standing != Standing::Removed);
        let readings = self.texts.iter().flat_map(|text| &text.readings);
        let bodies = readings.map(|reading| reading.hash.as_str());
        bodies.chain(is_wanted.then_some(self.digest.as_str()))
    }
}

impl TextRow {
    /// Whether it has values that no source would give it again.
    pub fn has_values(&self) -> bool {
        !self.corrections.is_empty() || self.carried != Carried::default()
    }
}

impl Rows {
    /// Whether no source has named this file on disk since its catalogue was upgraded.
    pub fn is_only_from_format_1(&self, file: &FileRow) -> bool {
        let is_rootless = |layer: &Layer| self.sources[&layer.source].is_rootless();
        file.path().is_some() && !file.layers.is_empty() && file.layers.iter().all(is_rootless)
    }

    pub fn file_mut(&mut self, id: Id) -> &mut FileRow {
        Arc::make_mut(self.files.entry(id).or_default())
    }

    pub fn new_text_id(&mut self) -> Id {
        self.last_text += 1;
        self.last_text
    }

    /// The file that each text belongs to.
    pub fn file_of_each_text(&self) -> HashMap<Id, Id> {
        let mut files = HashMap::with_capacity(self.files.len());
        for (&id, file) in &self.files {
            files.extend(file.texts.iter().map(|text| (text.id, id)));
        }
        files
    }
}

/// The id after the highest in use.
pub(super) fn next_id<T>(rows: &BTreeMap<Id, T>) -> Id {
    rows.keys().next_back().map_or(1, |last| last + 1)
}
