//! Finds the files of a catalogue in format 1, which knew them by their full paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::texts::OldFile;
use crate::Result;
use crate::catalogue::rows::{Id, Location};
use crate::disk::{self, place};
use crate::model::text::sha256;

impl OldFile {
    /// The folder or zip that was added, or the folder of a file that was added alone.
    pub fn root(&self) -> Option<PathBuf> {
        let path = self.location.path()?;
        let steps = match &self.location {
            Location::Disk {
                member: Some(member),
                ..
            } => self
                .name
                .strip_suffix(member)
                .map_or(1, |zip| zip.matches('/').count().max(1)),
            _ => self.name.split('/').count(),
        };
        path.ancestors().nth(steps).map(Path::to_owned)
    }

    /// Whether the file at `path` could be this one.
    fn could_be(&self, path: &Path) -> bool {
        if self.location.is_member() || path.is_dir() {
            return path.exists();
        }
        disk::read(path, self.size).is_ok_and(|bytes| sha256(bytes) == self.digest)
    }
}

/// A project that was moved or copied has its files beside its catalogue, and not at the full
/// paths that format 1 stored.
pub(super) fn find_beside_the_catalogue(files: &mut [OldFile], folder: &Path) {
    let locations = files.iter().map(|file| file.location.clone());
    let taken: HashMap<Location, usize> = locations.zip(0..).collect();
    let mut twins = Vec::new();
    let mut by_root: BTreeMap<PathBuf, Vec<(usize, &mut OldFile)>> = BTreeMap::new();
    for (at, file) in files.iter_mut().enumerate() {
        if let Some(root) = file.root().filter(|root| !root.starts_with(folder)) {
            by_root.entry(root).or_default().push((at, file));
        }
    }
    for (root, files) in by_root {
        let moved = |file: &OldFile, new_root: &Path| {
            Some(new_root.join(file.location.path()?.strip_prefix(&root).ok()?))
        };
        let is_there = |new_root: &PathBuf| {
            files
                .iter()
                .any(|(_, file)| moved(file, new_root).is_some_and(|path| file.could_be(&path)))
        };
        let Some(new_root) = likely_roots(&root, folder).find(is_there) else {
            continue;
        };
        for (at, file) in files {
            if let (Some(path), Location::Disk { member, .. }) =
                (moved(file, &new_root), &file.location)
            {
                let location = Location::Disk {
                    path,
                    member: member.clone(),
                };
                // A study that was run again after a move has its files in there twice.
                match taken.get(&location) {
                    None => file.location = location,
                    Some(&twin) => twins.push((twin, at)),
                }
            }
        }
    }
    for (twin, original) in twins {
        let originals: Vec<Id> = files[original].texts.iter().map(|text| text.id).collect();
        if files[twin].digest == files[original].digest {
            for (text, original) in files[twin].texts.iter_mut().zip(originals) {
                text.copy_of = Some(original);
            }
        }
    }
}

/// Format 1 followed no link below the folder that was added.
pub(super) fn follow_links(files: &mut [OldFile]) -> Result<()> {
    let mut taken: HashSet<Location> = files.iter().map(|file| file.location.clone()).collect();
    for file in files {
        if let Location::Disk { path, member } = &file.location {
            let location = Location::Disk {
                path: place::file_path(path)?,
                member: member.clone(),
            };
            if taken.insert(location.clone()) {
                file.location = location;
            }
        }
    }
    Ok(())
}

/// Where `root` would be had it moved with the catalogue: each end of its path, below the
/// catalogue's folder or, since results may have a folder of their own, one of the two above.
fn likely_roots(root: &Path, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let ends = || {
        root.ancestors()
            .filter_map(|above| root.strip_prefix(above).ok())
    };
    folder
        .ancestors()
        .take(3)
        .flat_map(move |base| ends().map(move |end| base.join(end)))
}
