//! Reading and writing whole files safely.

use std::io::{Read, Write};
use std::path::Path;

use crate::{Error, Result};

pub(crate) fn check_size(name: &str, bytes: u64, most: u64) -> Result<()> {
    if bytes > most {
        return Err(Error::input(
            name,
            format!(
                "the file is larger than the limit of {} MB; divide it, or check that it is the right file",
                most / 1_000_000
            ),
        ));
    }
    Ok(())
}

/// A file of at most `most` bytes. A pipe has no size beforehand, so it is read that far.
pub(crate) fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let (name, file) = (
        path.display().to_string(),
        std::fs::File::open(path).map_err(Error::io(path))?,
    );
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    check_size(&name, size, most)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(most + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::io(path))?;
    check_size(&name, bytes.len() as u64, most).map(|()| bytes)
}

/// Replaces a file at one stroke, so that nobody reads half of it.
pub(crate) fn write_whole(path: &Path, content: &str) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(".dair-partial-")
            .make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(content.as_bytes())?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(Error::io(path))
}
