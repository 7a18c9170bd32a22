//! Writing files safely.

use std::io::Write;
use std::path::Path;

use crate::{Error, Result};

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
