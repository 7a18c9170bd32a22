//! Zip files, read within limits. Nothing is ever unpacked to disk.

use std::io::{Read, Seek};

use zip::ZipArchive;

use crate::disk::{MAX_FILE_BYTES, check_size};
use crate::{Error, Result};

/// How many times its own size a large member may grow. Text grows about five times.
const MAX_RATIO: u64 = 200;

/// Up to this size a zip does no harm, however well it is packed.
const MAX_BYTES_AT_ANY_RATIO: u64 = 100_000_000;

#[derive(Clone)]
pub(crate) struct Archive<R> {
    name: String,
    zip: ZipArchive<R>,
}

/// A file in a zip.
pub(crate) struct Member {
    pub index: usize,
    pub size: u64,
    pub path: String,
}

fn broken(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(
        name,
        format!("the zip cannot be read ({cause}); download or pack it again"),
    )
}

#[cfg(feature = "network")]
impl Archive<std::io::Cursor<&[u8]>> {
    /// Whether a download is a whole zip. Checksums are tested when members are read.
    pub fn verify(bytes: &[u8]) -> zip::result::ZipResult<()> {
        let mut zip = ZipArchive::new(std::io::Cursor::new(bytes))?;
        (0..zip.len()).try_for_each(|at| zip.by_index_raw(at).map(drop))
    }
}

impl<R: Read + Seek> Archive<R> {
    /// Opens a zip whose members add up to at most `max_bytes`.
    pub fn open(name: &str, reader: R, max_bytes: u64) -> Result<Self> {
        let mut zip = ZipArchive::new(reader).map_err(|cause| broken(name, cause))?;
        let (mut packed, mut unpacked) = (0u64, 0u64);
        for at in 0..zip.len() {
            let member = zip.by_index_raw(at).map_err(|cause| broken(name, cause))?;
            packed = packed.saturating_add(member.compressed_size());
            unpacked = unpacked.saturating_add(member.size());
        }
        if unpacked > max_bytes.min(packed.saturating_mul(MAX_RATIO).max(MAX_BYTES_AT_ANY_RATIO)) {
            let limit = format!(
                "{} MB, or {MAX_RATIO} times the zip's size",
                max_bytes / 1_000_000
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

    /// The files in it. One whose path leads outside the zip is an error of its own.
    pub fn members(&mut self) -> Vec<Result<Member>> {
        let indices = 0..self.zip.len();
        indices
            .filter_map(|index| self.member(index).transpose())
            .collect()
    }

    fn member(&mut self, index: usize) -> Result<Option<Member>> {
        let member = self
            .zip
            .by_index_raw(index)
            .map_err(|cause| broken(&self.name, cause))?;
        if member.is_dir() || member.is_symlink() {
            return Ok(None);
        }
        // macOS writes names in UTF-8 without saying so.
        let path = match str::from_utf8(member.name_raw()) {
            Ok(path) => path.into(),
            Err(_) => member.name().map_err(|cause| broken(&self.name, cause))?,
        };
        let path = path.replace('\\', "/");
        if member.enclosed_name().is_none()
            || path.starts_with('/')
            || path.split('/').any(|step| step == "..")
        {
            return Err(Error::input(
                format!("{}!{path}", self.name),
                "the name leads outside the zip, so the file was not read",
            ));
        }
        Ok(Some(Member {
            index,
            size: member.size(),
            path,
        }))
    }

    pub fn read(&mut self, index: usize, name: &str) -> Result<Vec<u8>> {
        let member = self
            .zip
            .by_index(index)
            .map_err(|cause| broken(name, cause))?;
        let size = member.size();
        check_size(name, size, MAX_FILE_BYTES)?;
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
