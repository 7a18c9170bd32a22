//! Zip, tar and gzip files, read within limits. Nothing is ever unpacked to disk.

pub(crate) mod gzip;
pub(crate) mod tar;

use std::io::{Read, Seek};

use zip::ZipArchive;

use crate::disk::{MAX_FILE_BYTES, check_size};
use crate::{Error, Result};

/// How many times its own size a large member may grow. Text grows about five times.
const MAX_RATIO: u64 = 200;

/// Up to this size a zip does no harm, however well it is packed.
const MAX_BYTES_AT_ANY_RATIO: u64 = 100_000_000;

/// The first bytes of what is not unpacked. bzip2's are those of its usual size of block.
const OTHER_PACKERS: [(&str, &[u8]); 5] = [
    ("bzip2", b"BZh91AY"),
    ("xz", b"\xfd7zXZ\0"),
    ("zstd", b"\x28\xb5\x2f\xfd"),
    ("7-Zip", b"7z\xbc\xaf\x27\x1c"),
    ("RAR", b"Rar!\x1a\x07"),
];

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

/// How far `packed` bytes may grow.
fn max_unpacked(packed: u64, max_bytes: u64) -> u64 {
    max_bytes.min(packed.saturating_mul(MAX_RATIO).max(MAX_BYTES_AT_ANY_RATIO))
}

fn past_the_limit(name: &str, megabytes: &str, max_bytes: u64) -> Error {
    let problem = format!(
        "it unpacks to {megabytes} MB, past the limit of {} MB, or {MAX_RATIO} times its packed \
         size; unpack the texts you need",
        max_bytes / 1_000_000
    );
    Error::input(name, problem)
}

/// A member's path with forward slashes. `kind` is that of its archive.
fn checked_path(archive: &str, written: &str, kind: &str) -> Result<String> {
    let path = written.replace('\\', "/");
    if path.starts_with('/') || path.split('/').any(|step| step == "..") {
        return Err(leads_outside(archive, &path, kind));
    }
    Ok(path)
}

fn leads_outside(archive: &str, path: &str, kind: &str) -> Error {
    let problem = format!("the name leads outside the {kind}, so the file was not read");
    Error::input(format!("{archive}!{path}"), problem)
}

/// Why a packed file cannot be read as one text, if it is packed.
pub(crate) fn problem_of_packing(bytes: &[u8]) -> Option<String> {
    if tar::is_tar(bytes) {
        let problem = "this is a tar; give it by itself, with a name that ends in .tar or .tar.gz";
        return Some(problem.to_owned());
    }
    let mut packers = OTHER_PACKERS.iter();
    let (packer, _) = packers.find(|(_, signature)| bytes.starts_with(signature))?;
    Some(format!(
        "this file is compressed with {packer}; unpack it first"
    ))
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
        if unpacked > max_unpacked(packed, max_bytes) {
            let size = (unpacked / 1_000_000).to_string();
            return Err(past_the_limit(name, &size, max_bytes));
        }
        Ok(Self {
            name: name.to_owned(),
            zip,
        })
    }

    /// The paths in it, in any order.
    pub fn paths(&self) -> Vec<String> {
        self.zip.file_names().flatten().map(Into::into).collect()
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
        if member.enclosed_name().is_none() {
            return Err(leads_outside(&self.name, &path.replace('\\', "/"), "zip"));
        }
        let path = checked_path(&self.name, &path, "zip")?;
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
