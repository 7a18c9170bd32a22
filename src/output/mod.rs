//! Results as tables, figures and files.

pub mod adaptation;
pub mod corpus;
pub mod distances;
pub mod export;
mod figures;
mod html;
pub mod study;
mod svg;
mod table;

use std::collections::BTreeSet;
use std::path::{Component, Path};

pub use table::{Cell, Format, Table};

use crate::disk::write_whole;
use crate::study::Lock;
use crate::{Error, Result};

/// Writes `files` into `folder`, in place of those that the same `job` wrote there before:
/// none of those is left stale, and no file of anyone else's is replaced.
pub fn write(job: &str, files: &[(String, String)], folder: &Path) -> Result<()> {
    let receipt = folder.join(format!(".dair-{job}"));
    let listed = std::fs::read_to_string(&receipt).unwrap_or_default();
    let stays_inside = |name: &&str| {
        !name.is_empty()
            && Path::new(name)
                .components()
                .all(|step| matches!(step, Component::Normal(_)))
    };
    let before: BTreeSet<&str> = listed.lines().filter(stays_inside).collect();
    let now: BTreeSet<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    // A lock file is passed from hand to hand.
    let is_in_the_way = |(name, content): &&(String, String)| {
        name != Lock::FILE
            && !before.contains(name.as_str())
            && std::fs::read(folder.join(name)).is_ok_and(|found| found != content.as_bytes())
    };
    if let Some((name, _)) = files.iter().find(is_in_the_way) {
        return Err(Error::input(
            folder.join(name).display(),
            "dair did not write this file, and will not replace it; move it, or give another folder with --out",
        ));
    }
    let list = |names: &BTreeSet<&str>| {
        names
            .iter()
            .flat_map(|name| [name, "\n"])
            .collect::<String>()
    };
    // Listed first, so that a run that is cut short still owns what it wrote.
    write_whole(&receipt, &list(&(&before | &now)))?;
    files
        .iter()
        .try_for_each(|(name, content)| write_whole(&folder.join(name), content))?;
    for stale in before
        .difference(&now)
        .map(|name| folder.join(name))
        .filter(|path| path.is_file())
    {
        std::fs::remove_file(&stale).map_err(Error::io(&stale))?;
    }
    write_whole(&receipt, &list(&now))
}
