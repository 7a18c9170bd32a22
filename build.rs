//! Hashes the sources, so that a catalogue's cached work is redone by a dair that may do it differently.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn hash(path: &Path, hasher: &mut DefaultHasher) -> std::io::Result<()> {
    if path.is_file() {
        std::fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut paths = path
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash(path, hasher))
}

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "data", "rules", "sources"] {
        println!("cargo::rerun-if-changed={folder}");
        hash(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=DAIR_BUILD={:016x}", hasher.finish());
    // Trained models take days, so only a change to the training itself discards them.
    let mut hasher = DefaultHasher::new();
    hash(Path::new("src/adapt"), &mut hasher)?;
    println!("cargo::rustc-env=DAIR_ADAPT_BUILD={:016x}", hasher.finish());
    Ok(())
}
