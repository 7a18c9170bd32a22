//! A split folder: `train/GROUP/*` and `test/GROUP/*`, or `train/GROUP.txt` and `test/GROUP.txt`.
//! Each file comes with the fields `part` and `group`.

use std::path::{Path, PathBuf};

use super::files::{File, is_litter};
use super::provider::register;
use super::{Context, Provider, Request, local, manifest};
use crate::model::corpus::Part;
use crate::model::metadata::{Basis, Value};
use crate::model::text::nfc;
use crate::{Error, Progress, Result};

pub(super) const NAME: &str = "split-folder";

struct SplitFolder;

register!(SplitFolder);

impl Provider for SplitFolder {
    fn name(&self) -> &'static str {
        NAME
    }

    fn about(&self) -> &'static str {
        "A folder of parts and groups"
    }

    fn is_remote(&self) -> bool {
        false
    }

    fn files(&self, request: &Request, context: &Context) -> Result<Vec<Result<File>>> {
        let mut files = Vec::new();
        for folder in &request.paths {
            let before = files.len();
            for part_folder in entries(folder)?.into_iter().filter(|path| path.is_dir()) {
                let Some(part) = Part::named(&last_step(&part_folder)) else {
                    continue;
                };
                for group in entries(&part_folder)? {
                    files.extend(group_files(&group, part, context.progress)?);
                }
            }
            if files.len() == before {
                return Err(Error::input(
                    folder.display(),
                    "this is not a split folder; it should hold train/GROUP/*.txt and \
                     test/GROUP/*.txt",
                ));
            }
        }
        manifest::apply(&mut files, &request.paths)?;
        Ok(files)
    }
}

fn group_files(group: &Path, part: Part, progress: &dyn Progress) -> Result<Vec<Result<File>>> {
    let mut files = local::list(group, progress)?;
    if files.is_empty() {
        return Err(Error::input(
            group.display(),
            "this group is empty; put texts in it, or remove it from both train and test",
        ));
    }
    let part_folder = last_step(group.parent().unwrap_or(group));
    let (group_name, folders) = if group.is_dir() {
        (
            last_step(group),
            format!("{part_folder}/{}", last_step(group)),
        )
    } else {
        (last_step(&group.with_extension("")), part_folder)
    };
    for file in files.iter_mut().flatten() {
        file.name = format!("{folders}/{}", file.name);
        for (field, value) in [("part", part.name()), ("group", &group_name)] {
            let evidence = "the split folder".to_owned();
            file.found.put(
                field,
                Value {
                    value: value.to_owned(),
                    basis: Basis::User,
                    evidence,
                },
            );
        }
    }
    Ok(files)
}

fn last_step(path: &Path) -> String {
    nfc(&path
        .file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy())
    .into_owned()
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(Error::io(folder))? {
        let path = entry.map_err(Error::io(folder))?.path();
        if !is_litter(&last_step(&path)) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}
