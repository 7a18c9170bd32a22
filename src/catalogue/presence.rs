//! Whether catalogued files are still on disk, and still as they were read.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::rows::{FileRow, Id, Location, Rows, Standing};
use super::{Catalogue, Entry, View};
use crate::disk;
use crate::model::text::{counted, sha256, some_of};
use crate::source::files::Stamp;
use crate::source::local;
use crate::{Progress, Result};

/// Fewer files than this are looked at sooner than threads are started.
pub(super) const MIN_FILES_FOR_THREADS: usize = 1000;

/// A missing file has *gone* if other files of its source are there: it was deleted or renamed,
/// and is not used. If none is, the source is *away*, as when a disk is unplugged or a catalogue
/// is sent alone, and the catalogue's copies are used.
#[derive(Default)]
pub(super) struct Presence {
    gone: HashSet<Id>,
    away: HashSet<Id>,
    /// Files whose size or time is not what it was.
    touched: Vec<Id>,
}

impl Presence {
    fn of(rows: &Rows) -> Self {
        let mut presence = Self::default();
        let mut on_disk = Vec::new();
        for (&id, file) in rows
            .files
            .iter()
            .filter(|(_, file)| !file.layers.is_empty())
        {
            if file.gone {
                presence.gone.insert(id);
            } else if let Some(path) = file.path() {
                on_disk.push((id, &**file, path));
            }
        }
        let stamp = |&(id, file, path)| (id, file, Stamp::of(path));
        let stamps: Vec<(Id, &FileRow, Option<Stamp>)> = if on_disk.len() < MIN_FILES_FOR_THREADS {
            on_disk.iter().map(stamp).collect()
        } else {
            on_disk.par_iter().map(stamp).collect()
        };

        let mut reachable: HashSet<Id> = HashSet::default();
        for (_, file, _) in stamps.iter().filter(|(.., stamp)| stamp.is_some()) {
            reachable.extend(file.layers.iter().map(|layer| layer.source));
        }
        for (id, file, stamp) in stamps {
            match stamp {
                None if file
                    .layers
                    .iter()
                    .any(|layer| reachable.contains(&layer.source)) =>
                {
                    presence.gone.insert(id);
                }
                None => drop(presence.away.insert(id)),
                Some(stamp) if file.stamp.is_some_and(|was| was != stamp) => {
                    presence.touched.push(id);
                }
                Some(_) => {}
            }
        }
        presence
    }

    pub fn is_gone(&self, file: Id) -> bool {
        self.gone.contains(&file)
    }
}

/// Copying a file changes its time, so that alone is not enough.
fn has_changed(rows: &Rows, file: &FileRow) -> bool {
    let (Some(location), Some(path)) = (&file.location, file.path()) else {
        return false;
    };
    let size = |stamp: Option<Stamp>| stamp.map(|stamp| stamp.size);
    if size(Stamp::of(path)) != size(file.stamp) {
        return true;
    }
    let digest = || {
        if !path.is_dir() {
            return disk::read(path, disk::MAX_FILE_BYTES).map(sha256);
        }
        let mut sources = file
            .layers
            .iter()
            .map(|layer| &rows.sources[&layer.source].source);
        let encoding = sources.find_map(|source| source.options.encoding.as_deref());
        local::pages(path)?.read(encoding).map(sha256)
    };
    !location.is_member() && !digest().is_ok_and(|now| now == file.digest)
}

/// A zip is named for its members, since it is not known which of them it is.
fn name_on_disk(file: &FileRow) -> String {
    let zip = file
        .location
        .as_ref()
        .filter(|location| location.is_member())
        .and_then(Location::path);
    zip.and_then(Path::file_name)
        .map_or_else(|| file.name(), |name| name.display().to_string())
}

impl Catalogue {
    /// The files are looked at once, and again after a change or when they are checked.
    pub(super) fn presence(&self, rows: &Rows) -> Arc<Presence> {
        let mut presence = self.presence.borrow_mut();
        presence
            .get_or_insert_with(|| Arc::new(Presence::of(rows)))
            .clone()
    }

    /// The texts that are no longer used, since their files, or their places in them, have gone.
    pub fn gone(&self) -> Result<Vec<Entry>> {
        let rows = self.rows()?;
        Ok(gone(&rows, &self.presence(&rows), rows.catalogue_view()))
    }

    /// Looks at the files again, and warns of those that have gone, cannot be reached, or have
    /// changed since they were read.
    pub fn check_files(&self, progress: &dyn Progress) -> Result<()> {
        self.presence.take();
        self.check_files_in(self.view()?, progress)
    }

    pub(crate) fn check_files_in(&self, view: View, progress: &dyn Progress) -> Result<()> {
        let rows = self.rows()?;
        let presence = self.presence(&rows);
        let names = |ids: Vec<&Id>| {
            let files = ids.into_iter().map(|id| &rows.files[id]);
            let used = files.filter(|file| {
                file.present_texts().next().is_some() && rows.stack(file, view).is_some()
            });
            let mut names: Vec<String> = used.map(|file| name_on_disk(file)).collect();
            names.sort();
            names.dedup();
            names
        };
        let gone: Vec<String> = gone(&rows, &presence, view)
            .into_iter()
            .map(|entry| entry.name)
            .collect();
        if !gone.is_empty() {
            progress.warn(&format!(
                "left out, as no longer there: {} ({}). `dair add` or `dair run` finds what was \
                 renamed or put back, and `dair remove --gone` forgets the rest",
                counted(gone.len(), "text"),
                some_of(&gone)
            ));
        }
        let away = names(presence.away.iter().collect());
        if !away.is_empty() {
            progress.warn(&format!(
                "{} cannot be found ({}), so the catalogue's own copies are used until you \
                 `dair remove` them",
                counted(away.len(), "file"),
                some_of(&away)
            ));
        }
        let changed = names(
            presence
                .touched
                .iter()
                .filter(|id| has_changed(&rows, &rows.files[id]))
                .collect(),
        );
        if !changed.is_empty() {
            progress.warn(&format!(
                "{} changed on disk ({}); the catalogue has the earlier text until `dair add` or \
                 `dair run` reads it again",
                counted(changed.len(), "file"),
                some_of(&changed)
            ));
        }
        Ok(())
    }
}

fn gone(rows: &Rows, presence: &Presence, view: View) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (&id, file) in &rows.files {
        for text in &file.texts {
            let is_gone = match text.standing {
                Standing::Present => presence.is_gone(id),
                Standing::Gone => true,
                Standing::Removed => false,
            };
            if is_gone && let Some(stack) = rows.stack(file, view) {
                let entry = stack.entry(file, text);
                if text.standing == Standing::Gone || file.location.is_none() {
                    entries.extend(entry.map(as_former));
                } else {
                    entries.extend(entry);
                }
            }
        }
    }
    entries
}

/// Another text may have its name by now.
fn as_former(entry: Entry) -> Entry {
    let title = entry.metadata.get("title").unwrap_or("untitled");
    Entry {
        name: format!("the former {} “{title}”", entry.name),
        ..entry
    }
}
