//! Results as tables and files.

pub mod corpus;
pub mod distances;
mod table;

use std::io::Write;
use std::path::Path;

pub use table::{Cell, Format, Table};

use crate::study::{Lock, Results, Study};
use crate::{Error, Result};

/// Writes a study's lock file into `folder`, and its tables into `folder/tables`, each as CSV, JSON and LaTeX.
pub fn write(study: &Study, results: &Results, folder: &Path) -> Result<()> {
    let mut tables = vec![
        ("split".to_owned(), corpus::parts(&results.split, &results.entries)?),
        ("texts".to_owned(), corpus::members(&results.split, &results.entries)?),
        ("left-out".to_owned(), corpus::left_out(&results.split.left_out)),
    ];
    for spelling in &results.spellings {
        tables.push((format!("matrix-{}", spelling.name), distances::matrix(&spelling.matrix)));
        tables.push((format!("distance-{}", spelling.name), distances::directions(&spelling.matrix, &results.overlap)));
    }
    write_whole(&folder.join(Lock::FILE), &Lock::of(study, results).to_toml())?;
    let folder = folder.join("tables");
    std::fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
    for (extension, format) in [("csv", Format::Csv), ("json", Format::Json), ("tex", Format::Latex)] {
        // A study that no longer has rules must not leave its last transcribed results behind.
        for stale in ["matrix-transcribed", "distance-transcribed"]
            .iter()
            .filter(|stale| tables.iter().all(|(name, _)| name != *stale))
        {
            let path = folder.join(format!("{stale}.{extension}"));
            std::fs::remove_file(&path)
                .or_else(|error| if path.exists() { Err(error) } else { Ok(()) })
                .map_err(Error::io(&path))?;
        }
        for (name, table) in &tables {
            write_whole(&folder.join(format!("{name}.{extension}")), &table.render(format))?;
        }
    }
    Ok(())
}

/// Replaces a file at one stroke, so that nobody reads half of it.
fn write_whole(path: &Path, content: &str) -> Result<()> {
    let create = |path: &Path| std::fs::File::create_new(path);
    let write = || -> std::io::Result<()> {
        let mut file =
            tempfile::Builder::new().prefix(".dair-partial-").make_in(path.parent().unwrap_or(path), create)?;
        file.write_all(content.as_bytes())?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(Error::io(path))
}
