//! A *place* is a path as dair stores it: from a base folder, with `/` between its steps on every
//! system. Different paths never have the same place, even if their names are not Unicode.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use crate::{Error, Result};

/// The full path without links. Its end need not exist yet.
pub(crate) fn real_path(path: &Path) -> Result<PathBuf> {
    let full = std::path::absolute(Path::new(".").join(path)).map_err(Error::io(path))?;
    for folder in full.ancestors() {
        if let (Ok(real), Ok(rest)) = (folder.canonicalize(), full.strip_prefix(folder)) {
            return Ok(follow(real, rest.components()));
        }
    }
    Ok(full)
}

/// The real path, but for a link at its end, which may lead elsewhere another day.
pub(crate) fn link_path(path: &Path) -> Result<PathBuf> {
    if let (Some(folder), Some(name)) = (path.parent(), path.file_name())
        && folder.join(name).is_symlink()
    {
        let own = real_path(folder)?.join(name);
        // Standard input leads to another file each time.
        if !own.starts_with("/dev") && !own.starts_with("/proc") {
            return Ok(own);
        }
    }
    real_path(path)
}

/// The path by which a text's file is known. A link to a file is a file of its own, which can be
/// deleted or be one of several; links to folders and zips are followed.
pub(crate) fn file_path(path: &Path) -> Result<PathBuf> {
    let is_zip = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    if path.is_symlink() && path.is_file() && !is_zip {
        return link_path(path);
    }
    real_path(path)
}

/// The place of `path` from `base`, both being real paths: `./texts/a.txt` or `./../a.txt`.
/// On another drive, it is the full path.
pub(crate) fn of(path: &Path, base: &Path) -> String {
    let steps = path.components().zip(base.components());
    let shared = steps.take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return format!("./{}", escaped(path.as_os_str().as_encoded_bytes()));
    }
    let mut place = ".".to_owned() + &"/..".repeat(base.components().count() - shared);
    for step in path.components().skip(shared) {
        place.push('/');
        place.push_str(&escaped(step.as_os_str().as_encoded_bytes()));
    }
    place
}

/// The path of a place.
pub(crate) fn path(place: &str, base: &Path) -> PathBuf {
    let steps = place.strip_prefix("./").unwrap_or(place);
    let steps = os_string(percent_encoding::percent_decode_str(steps).collect());
    follow(base.to_owned(), Path::new(&steps).components())
}

/// Whether a place lies outside its base folder.
pub(crate) fn is_outside(place: &str) -> bool {
    place == "./.." || place.starts_with("./../")
}

fn follow(mut path: PathBuf, steps: std::path::Components) -> PathBuf {
    for step in steps {
        match step {
            Component::CurDir => {}
            Component::ParentDir => drop(path.pop()),
            _ => path.push(step),
        }
    }
    path
}

/// `!` is escaped too, since it stands between a zip and its member.
fn escaped(name: &[u8]) -> String {
    let mut escaped = String::with_capacity(name.len());
    for chunk in name.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '%' => escaped.push_str("%25"),
                '!' => escaped.push_str("%21"),
                _ => escaped.push(c),
            }
        }
        for byte in chunk.invalid() {
            write!(escaped, "%{byte:02X}").expect("a string can always grow");
        }
    }
    escaped
}

#[cfg(unix)]
fn os_string(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

#[cfg(not(unix))]
fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

#[cfg(all(test, unix))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn any_path() -> impl Strategy<Value = PathBuf> {
        let bytes = prop::sample::select(b"a%!21\\ \xc3\xa9\xff".to_vec());
        let step = prop::collection::vec(bytes, 1..4).prop_map(os_string);
        let steps = prop::collection::vec(prop_oneof![Just("texts".into()), step], 0..4);
        steps.prop_map(|steps| Path::new("/").join(PathBuf::from_iter(steps)))
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn a_place_leads_back_to_its_path(file in any_path(), base in any_path()) {
            let place = of(&file, &base);
            prop_assert!(!place.contains('!'));
            prop_assert_eq!(is_outside(&place), !file.starts_with(&base));
            prop_assert_eq!(path(&place, &base), file);
        }
    }
}
