//! The files in a tar.

use std::io::Cursor;
use std::ops::Range;

use tar::EntryType;

use super::checked_path;
use crate::{Error, Result};

/// What POSIX and GNU write in a member's header, and where.
const SIGNATURE: &[u8] = b"ustar";
const SIGNATURE_OFFSET: usize = 257;

/// A file in a tar.
pub(crate) struct Member {
    pub path: String,
    /// Where its bytes lie.
    pub range: Range<usize>,
}

pub(crate) fn is_tar(bytes: &[u8]) -> bool {
    let signed = bytes.get(SIGNATURE_OFFSET..);
    // A text may have "mustard" there, but no NUL before it.
    signed.is_some_and(|rest| rest.starts_with(SIGNATURE)) && bytes[..SIGNATURE_OFFSET].contains(&0)
}

/// The files in it, without links. One whose path leads outside the tar is an error of its own.
pub(crate) fn members(name: &str, bytes: &[u8]) -> Result<Vec<Result<Member>>> {
    // The library's own messages quote the bytes of broken headers.
    let broken = || {
        let problem = "the tar cannot be read, or is cut short; download or pack it again";
        Error::input(name, problem)
    };
    let mut archive = tar::Archive::new(Cursor::new(bytes));
    let mut members = Vec::new();
    for entry in archive.entries_with_seek().map_err(|_| broken())? {
        let entry = entry.map_err(|_| broken())?;
        let start = entry.raw_file_position();
        let end = start.saturating_add(entry.size());
        let path = checked_path(name, &String::from_utf8_lossy(&entry.path_bytes()), "tar");
        match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous if end > bytes.len() as u64 => {
                return Err(broken());
            }
            EntryType::Regular | EntryType::Continuous => {
                let range = start as usize..end as usize;
                members.push(path.map(|path| Member { path, range }));
            }
            EntryType::GNUSparse => members.push(path.and_then(|path| {
                let problem = "the file is stored as sparse; pack it again without --sparse";
                Err(Error::input(format!("{name}!{path}"), problem))
            })),
            _ => {}
        }
    }
    Ok(members)
}
