//! Reading and writing whole files safely, and naming them so that a folder can be moved.

mod owner;
pub(crate) mod place;
pub(crate) mod record;

use std::io::{Read, Write};
use std::path::Path;

pub(crate) use owner::Owner;

use crate::{Error, Result};

/// The largest file that is read: a catalogue holds each in one value, and SQLite's limit is 1 GB.
pub(crate) const MAX_FILE_BYTES: u64 = 900_000_000;

/// How the names of files and folders that are still being written begin.
pub(crate) const PARTIAL: &str = ".dair-partial-";

pub(crate) fn check_size(name: &str, bytes: u64, max_bytes: u64) -> Result<()> {
    if bytes > max_bytes {
        let problem = format!(
            "the file is larger than the limit of {} MB; divide it, or check that it is the \
             right file",
            max_bytes / 1_000_000
        );
        return Err(Error::input(name, problem));
    }
    Ok(())
}

/// A file of at most `max_bytes`. A pipe has no size beforehand, so it is read that far.
pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let file = std::fs::File::open(path).map_err(Error::io(path))?;
    let size = file.metadata().map_err(Error::io(path))?.len();
    check_size(&name, size, max_bytes)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(max_bytes + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::io(path))?;
    check_size(&name, bytes.len() as u64, max_bytes)?;
    Ok(bytes)
}

/// A file's bytes, or none if there is no such file.
pub(crate) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    use std::io::ErrorKind::{NotADirectory, NotFound};
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(Error::io(path)(error)),
    }
}

/// Replaces a file at one stroke, so that nobody reads half of it.
pub(crate) fn write_whole(path: &Path, content: &str) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(PARTIAL)
            .make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(content.as_bytes())?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(Error::io(path))
}

/// Clears what a command that was killed left half written in `folder`.
pub(crate) fn remove_partial(folder: &Path) -> Result<()> {
    if !folder.is_dir() {
        return Ok(());
    }
    for entry in folder.read_dir().map_err(Error::io(folder))? {
        let entry = entry.map_err(Error::io(folder))?;
        if entry.file_name().to_string_lossy().starts_with(PARTIAL) {
            let path = entry.path();
            let removed = if path.is_dir() {
                std::fs::remove_dir_all(&path)
            } else {
                std::fs::remove_file(&path)
            };
            removed.map_err(Error::io(&path))?;
        }
    }
    Ok(())
}
