//! Gives the crate the two fingerprints by which it keys stored work.

#[path = "build/fingerprint.rs"]
mod fingerprint;

use std::path::PathBuf;

use fingerprint::Package;

fn main() -> std::io::Result<()> {
    let folder = |name| PathBuf::from(std::env::var_os(name).expect("Cargo sets it"));
    let package = Package::find(&folder("CARGO_MANIFEST_DIR"), &folder("OUT_DIR"))?;
    for path in package.inputs() {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    println!("cargo::rustc-env=DAIR_BUILD={}", package.whole()?);
    println!("cargo::rustc-env=DAIR_ADAPT_BUILD={}", package.training()?);
    Ok(())
}
