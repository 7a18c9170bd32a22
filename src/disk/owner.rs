//! Telling one study from another, however its folder is moved or its file renamed.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::place;

/// The study to which a report, a split or a layer of metadata belongs. `F` is its file's real
/// path or, where it is stored, its place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Owner<F = PathBuf> {
    pub name: String,
    /// None for a study that is built in, or built in code.
    pub file: Option<F>,
    /// A hash of that file, by which it is known again under a new name.
    pub digest: Option<String>,
}

impl Owner {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub fn stored_in(&self, folder: &Path) -> Owner<String> {
        Owner {
            name: self.name.clone(),
            file: self.file.as_ref().map(|file| place::of(file, folder)),
            digest: self.digest.clone(),
        }
    }

    /// Whether this is the study that was stored in `folder`.
    pub fn is(&self, stored: &Owner<String>, folder: &Path) -> bool {
        match (&self.file, &stored.file) {
            (None, None) => self.name == stored.name,
            (Some(file), Some(stored_file)) => {
                let stored_file = place::path(stored_file, folder);
                let is_alike = self.name == stored.name || self.digest == stored.digest;
                *file == stored_file || (is_alike && !stored_file.exists())
            }
            _ => false,
        }
    }
}

impl Owner<String> {
    /// What messages call it.
    pub fn shown(&self) -> &str {
        let file = self.file.as_deref();
        file.map_or(&self.name, |file| file.trim_start_matches("./"))
    }
}
