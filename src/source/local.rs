//! Files, folders and archives on disk.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::files::{
    File, Local, Stamp, is_litter, join_pages, join_recognised_pages, members, sort_by_name,
};
use super::provider::register;
use super::{Context, Provider, Request, manifest};
use crate::disk::record::{Record, is_report};
use crate::disk::{self, place};
use crate::model::text::{nfc, sha256};
use crate::{Error, Progress, Result, extract};

pub(crate) const NAME: &str = "path";

struct Paths;

register!(Paths);

impl Provider for Paths {
    fn name(&self) -> &'static str {
        NAME
    }

    fn about(&self) -> &'static str {
        "Files, folders and zips"
    }

    fn is_remote(&self) -> bool {
        false
    }

    fn files(&self, request: &Request, context: &Context) -> Result<Vec<Result<File>>> {
        let mut files = Vec::new();
        for path in &request.paths {
            context.progress.go_on()?;
            files.extend(list(path, context.progress).unwrap_or_else(|fault| vec![Err(fault)]));
        }
        manifest::apply(&mut files, &request.paths)?;
        Ok(files)
    }
}

/// The files at `path`, in byte order of their names. One that cannot be listed is an error of
/// its own.
pub(super) fn list(path: &Path, progress: &dyn Progress) -> Result<Vec<Result<File>>> {
    let mut listed = list_unjoined(path, progress)?;
    let files = listed
        .extract_if(.., |file| file.is_ok())
        .flatten()
        .collect();
    listed.extend(join_recognised_pages(files, progress).into_iter().map(Ok));
    sort_by_name(&mut listed);
    Ok(listed)
}

fn list_unjoined(path: &Path, progress: &dyn Progress) -> Result<Vec<Result<File>>> {
    let kind = std::fs::metadata(path).map_err(Error::io(path))?;
    if !kind.is_file() && !kind.is_dir() {
        return Ok(vec![stream(path)]);
    }
    let root = place::file_path(path)?;
    let Walked {
        mut entries,
        faults,
        written_into,
        has_links,
    } = walk(path);
    let mut output_names = HashSet::default();
    for folder in written_into {
        let record = Record::read(&folder)?;
        output_names.extend(record.names_of_results().map(OsString::from));
        let own = own_output(&record, &folder, folder == path, progress);
        entries.retain(|entry| !own.iter().any(|own| entry.path().starts_with(own)));
    }

    entries.retain(|entry| entry.depth() == 0 || !is_copy_of_output(entry.path(), &output_names));

    let mut files: Vec<Result<File>> = faults.into_iter().map(Err).collect();
    let in_folder = kind.is_dir();
    let found = entries
        .into_par_iter()
        .with_min_len(256)
        .map(|entry| file(entry, path, &root, has_links));
    for file in found.collect::<Vec<_>>() {
        match file {
            Ok(archive) if archive.is_archive() => {
                files.extend(members(&archive, in_folder).unwrap_or_else(|fault| vec![Err(fault)]));
            }
            file => files.push(file),
        }
    }
    sort_by_name(&mut files);
    Ok(files)
}

/// The one text that the files directly in a folder make.
pub(crate) fn pages(folder: &Path) -> Result<File> {
    let mut pages: Vec<File> = list_unjoined(folder, &())?
        .into_iter()
        .collect::<Result<_>>()?;
    pages.retain(|page| !page.is_no_text() && !page.name.contains('/'));
    join_pages(join_recognised_pages(pages, &()))
        .pop()
        .ok_or_else(|| Error::input(folder.display(), "there are no pages here"))
}

#[derive(Default)]
struct Walked {
    entries: Vec<walkdir::DirEntry>,
    faults: Vec<Error>,
    /// The folders that hold output of dair's.
    written_into: std::collections::BTreeSet<PathBuf>,
    has_links: bool,
}

fn walk(path: &Path) -> Walked {
    let mut walked = Walked::default();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        walked.has_links |= entry.depth() > 0 && entry.path_is_symlink();
        if entry.depth() > 0 && Record::is_sign(&name) {
            walked
                .written_into
                .extend(entry.path().parent().map(Path::to_owned));
        }
        entry.depth() == 0 || !is_litter(&name)
    };
    let entries = walkdir::WalkDir::new(path).follow_links(true).into_iter();
    for entry in entries.filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => walked.entries.push(entry),
            Ok(_) => {}
            Err(error) => walked.faults.push(unreadable(&error, path)),
        }
    }
    walked
}

fn unreadable(error: &walkdir::Error, within: &Path) -> Error {
    Error::input(
        error.path().unwrap_or(within).display(),
        format!("cannot be read ({error})"),
    )
}

/// What dair wrote into `folder`. An export is read only where it is itself asked for.
fn own_output(
    record: &Record,
    folder: &Path,
    is_asked_for: bool,
    progress: &dyn Progress,
) -> Vec<PathBuf> {
    if record.export().is_some() && !is_asked_for {
        progress.note(&format!(
            "{}: passed over, since dair exported it; name it to have it read",
            folder.display()
        ));
        return vec![folder.to_owned()];
    }
    record
        .results(folder)
        .into_iter()
        .map(|name| folder.join(name))
        .collect()
}

/// A report under any name, or a table or figure that has one of the `output_names` in another
/// folder.
fn is_copy_of_output(path: &Path, output_names: &HashSet<OsString>) -> bool {
    if path.extension().is_none_or(|extension| extension != "html") {
        return path
            .file_name()
            .is_some_and(|name| output_names.contains(name));
    }
    is_report(path)
}

/// `root` is where the `given` path leads. Only links below it have to be looked up.
fn file(entry: walkdir::DirEntry, given: &Path, root: &Path, has_links: bool) -> Result<File> {
    let kind = std::fs::metadata(entry.path()).map_err(Error::io(entry.path()))?;
    let (path, name) = match entry.path().strip_prefix(given) {
        Ok(steps) if has_links => (place::file_path(entry.path())?, steps.as_os_str()),
        Ok(steps) if entry.depth() > 0 => (root.join(steps), steps.as_os_str()),
        _ => (root.to_owned(), entry.file_name()),
    };
    let name = nfc(&name.to_string_lossy()).replace(std::path::MAIN_SEPARATOR, "/");
    let local = Local {
        path,
        member: None,
        depth: entry.depth(),
        stamp: Some(Stamp::from(&kind)),
    };
    Ok(File::on_disk(entry.into_path(), name, kind.len(), local))
}

/// A pipe can be read only once and has no lasting path, so it is known by what it held.
fn stream(path: &Path) -> Result<File> {
    let bytes = disk::read(path, extract::MAX_BYTES)?;
    let name = path
        .file_name()
        .unwrap_or(path.as_os_str())
        .display()
        .to_string();
    let mut file = File::in_memory(format!("stream:{}", sha256(&bytes)), name, bytes.into());
    file.shown = path.display().to_string();
    Ok(file)
}
