//! Turns paths into the places that are stored, and back.

use std::path::{Path, PathBuf};

use super::rows::Location;
use crate::disk::place;

#[derive(Clone, Default)]
pub(super) struct Places {
    pub folder: PathBuf,
    /// Where the catalogue lay when it was last written, if that was elsewhere.
    pub former_folder: Option<PathBuf>,
}

impl Places {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            former_folder: None,
        }
    }

    pub fn of_path(&self, path: &Path) -> String {
        place::of(path, &self.folder)
    }

    /// What lies outside the catalogue's folder may have moved with it, or stayed behind.
    pub fn path(&self, place: &str) -> PathBuf {
        let path = place::path(place, &self.folder);
        if let Some(former_folder) = &self.former_folder
            && place::is_outside(place)
            && !path.exists()
        {
            let left_behind = place::path(place, former_folder);
            if left_behind.exists() {
                return left_behind;
            }
        }
        path
    }

    pub fn of_location(&self, location: &Location) -> String {
        match location {
            Location::Disk { path, member: None } => self.of_path(path),
            Location::Disk {
                path,
                member: Some(member),
            } => {
                format!("{}!{member}", self.of_path(path))
            }
            Location::Address(address) => address.clone(),
        }
    }

    pub fn location(&self, place: String) -> Location {
        if !place.starts_with("./") {
            return Location::Address(place);
        }
        match place.split_once('!') {
            Some((zip, member)) => Location::Disk {
                path: self.path(zip),
                member: Some(member.to_owned()),
            },
            None => Location::Disk {
                path: self.path(&place),
                member: None,
            },
        }
    }
}
