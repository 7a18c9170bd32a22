//! Zip files, read within limits. Nothing is ever unpacked to disk.

use std::io::{Cursor, Read, Seek};

use zip::ZipArchive;

use crate::extract::check_size;
use crate::{Error, Result};

/// How many times its own size a large member may grow. Text grows about five times.
const MAX_RATIO: u64 = 200;

#[derive(Clone)]
pub(crate) struct Archive<R> {
    name: String,
    zip: ZipArchive<R>,
}

fn broken(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(
        name,
        format!("the zip cannot be read ({cause}); download or pack it again"),
    )
}

impl Archive<Cursor<&[u8]>> {
    /// Whether a download is a whole zip. Checksums are tested when members are read.
    pub fn verify(bytes: &[u8]) -> zip::result::ZipResult<()> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))?;
        (0..zip.len()).try_for_each(|at| zip.by_index_raw(at).map(drop))
    }
}

impl<R: Read + Seek> Archive<R> {
    /// Opens a zip whose members add up to at most `most_bytes`.
    pub fn open(name: &str, reader: R, most_bytes: u64) -> Result<Self> {
        let mut zip = ZipArchive::new(reader).map_err(|cause| broken(name, cause))?;
        let (mut packed, mut unpacked) = (0u64, 0u64);
        for at in 0..zip.len() {
            let member = zip.by_index_raw(at).map_err(|cause| broken(name, cause))?;
            packed = packed.saturating_add(member.compressed_size());
            unpacked = unpacked.saturating_add(member.size());
        }
        if unpacked > most_bytes.min(packed.saturating_mul(MAX_RATIO).max(100_000_000)) {
            let limit = format!(
                "{} MB, or {MAX_RATIO} times the zip's size",
                most_bytes / 1_000_000
            );
            return Err(Error::input(
                name,
                format!(
                    "it unpacks to {} MB, past the limit of {limit}; unpack the texts you need",
                    unpacked / 1_000_000
                ),
            ));
        }
        Ok(Self {
            name: name.to_owned(),
            zip,
        })
    }

    /// Each file's index, size and path; the path is an error if it leads outside the zip.
    pub fn files(&mut self) -> Vec<(usize, u64, Result<String>)> {
        let members = 0..self.zip.len();
        let file = |at| {
            let member = self
                .zip
                .by_index_raw(at)
                .ok()
                .filter(|member| !member.is_dir() && !member.is_symlink())?;
            // macOS writes names in UTF-8 without saying so.
            let path = str::from_utf8(member.name_raw())
                .map(Into::into)
                .or(member.name())
                .ok()?
                .replace('\\', "/");
            let outside = member.enclosed_name().is_none()
                || path.starts_with('/')
                || path.split('/').any(|step| step == "..");
            let refusal = || {
                Error::input(
                    format!("{}!{path}", self.name),
                    "the name leads outside the zip, so the file was not read",
                )
            };
            Some((
                at,
                member.size(),
                if outside {
                    Err(refusal())
                } else {
                    Ok(path.clone())
                },
            ))
        };
        members.filter_map(file).collect()
    }

    pub fn read(&mut self, index: usize, name: &str) -> Result<Vec<u8>> {
        let member = self
            .zip
            .by_index(index)
            .map_err(|cause| broken(name, cause))?;
        let size = member.size();
        check_size(name, size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        // One byte more than declared shows a lie, and lets the checksum be tested.
        member
            .take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| broken(name, cause))?;
        if bytes.len() as u64 > size {
            Err(broken(name, "a file is larger than declared"))
        } else {
            Ok(bytes)
        }
    }

    pub fn read_named(&mut self, path: &str) -> Result<Vec<u8>> {
        let name = format!("{}!{path}", self.name);
        let index = self
            .zip
            .index_for_name(path)
            .or(self.zip.index_for_name_raw(path.as_bytes()));
        self.read(
            index.ok_or_else(|| broken(&name, "this file is missing"))?,
            &name,
        )
    }
}
