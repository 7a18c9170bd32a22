//! An export that is read back: its files get the metadata of its manifest. Plain ones are taken as
//! they stand, since they are running text already.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::files::File;
use super::table::MetadataTable;
use crate::disk::record::Record;
use crate::disk::{self, place};
use crate::model::metadata::Metadata;
use crate::model::text::nfc;
use crate::{Error, Result};

pub(crate) const MANIFEST: &str = "manifest.csv";

/// An export's texts lie at most this many steps below its manifest: `train/GROUP/TEXT.txt`.
const MAX_DEPTH: usize = 3;

/// Applies the manifests that are among `files`, or that lie above the `paths` that gave them.
/// A manifest is then no longer among the files.
pub(super) fn apply(files: &mut Vec<Result<File>>, paths: &[PathBuf]) -> Result<()> {
    // By the origin of a manifest's folder, as far as its last separator.
    let mut manifests: BTreeMap<String, MetadataTable> = BTreeMap::new();
    for folder in folders_around(paths)? {
        if let Some(table) = on_disk(&folder)? {
            manifests.insert(levelled(&folder.join("").to_string_lossy()), table);
        }
    }
    for file in files.iter().flatten() {
        if let Some(folder) = file.origin.strip_suffix(MANIFEST)
            && folder.ends_with(['/', '\\', '!'])
            && let Some(table) = parse(&file.shown, file.read(None)?.into_owned())
        {
            manifests.insert(levelled(folder), table);
        }
    }
    if manifests.is_empty() {
        return Ok(());
    }

    let mut rows: HashMap<String, Metadata> = HashMap::default();
    for (folder, table) in &manifests {
        for row in &table.rows {
            let Some(name) = table.cell(row, "file") else {
                continue;
            };
            let mut metadata = table.metadata(row)?;
            metadata.remove("sha256");
            let origin = levelled(&format!("{folder}{name}"));
            // Where texts were joined into one file, only what they all share holds for it.
            if let Some(others) = rows.get(&origin) {
                metadata.retain(|field, value| others.get(field) == Some(&value.value));
            }
            rows.insert(origin, metadata);
        }
    }
    files.retain(|file| {
        let folder = file
            .as_ref()
            .ok()
            .and_then(|file| file.origin.strip_suffix(MANIFEST));
        !folder.is_some_and(|folder| manifests.contains_key(&levelled(folder)))
    });
    for file in files.iter_mut().flatten() {
        let Some(mut metadata) = rows.remove(&levelled(&file.origin)) else {
            continue;
        };
        metadata.merge(&file.found);
        file.found = metadata;
        if file.has_extension("txt") {
            file.format = Some("raw");
        }
    }
    Ok(())
}

fn levelled(origin: &str) -> String {
    nfc(origin).replace('\\', "/")
}

fn folders_around(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let given: BTreeSet<&Path> = paths
        .iter()
        .map(|path| {
            if path.is_dir() {
                path
            } else {
                path.parent().unwrap_or(path)
            }
        })
        .collect();
    let mut folders = BTreeSet::new();
    for folder in given {
        folders.extend(
            place::real_path(folder)?
                .ancestors()
                .take(MAX_DEPTH)
                .map(Path::to_owned),
        );
    }
    Ok(folders)
}

fn on_disk(folder: &Path) -> Result<Option<MetadataTable>> {
    if Record::read(folder)?
        .export()
        .is_some_and(|export| export.cut_short)
    {
        return Err(Error::input(
            folder.display(),
            "this export was cut short; export it again",
        ));
    }
    let path = folder.join(MANIFEST);
    let bytes = disk::read_if_there(&path)?;
    Ok(bytes.and_then(|bytes| parse(&path.display().to_string(), bytes)))
}

/// None for someone else's file of the same name, whatever it holds.
fn parse(name: &str, bytes: Vec<u8>) -> Option<MetadataTable> {
    let table = MetadataTable::parse(name, bytes).ok()?;
    let columns = ["file", "part", "group", "name", "sha256"];
    columns
        .iter()
        .all(|column| table.has_column(column))
        .then_some(table)
}
