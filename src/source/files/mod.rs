//! A file that may hold a text, wherever its bytes lie.

mod members;
mod names;
mod pages;
mod recognised;

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use members::members;
pub(super) use names::is_litter;
pub(crate) use pages::join_pages;
pub(super) use recognised::join_recognised_pages;

use crate::Result;
use crate::archive::Archive;
use crate::extract::{self, check_size};
use crate::model::metadata::Metadata;

#[derive(Clone)]
pub(crate) struct File {
    /// Its address or full path, with `!` before an archive's member.
    pub origin: String,
    /// Its path from the folder or zip that was given.
    pub name: String,
    /// Its path as the user would type it.
    pub shown: String,
    pub size: u64,
    /// What its source says of it, apart from the file itself.
    pub found: Metadata,
    /// The name of its format, if its source knows it.
    pub format: Option<&'static str>,
    /// Where it lies, unless it was fetched or is built in.
    pub local: Option<Local>,
    content: Content,
}

/// Where a file lies on disk.
#[derive(Clone)]
pub(crate) struct Local {
    /// The real path of the file, of its zip, or of the folder of its pages.
    pub path: PathBuf,
    /// Its path within that zip.
    pub member: Option<String>,
    /// How many steps lead to `path` from the path that was given.
    pub depth: usize,
    /// That of the file or zip.
    pub stamp: Option<Stamp>,
}

/// What shows, without reading it, that a file may have changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stamp {
    pub size: u64,
    /// Nanoseconds since 1970, if the system tells.
    pub modified: Option<i64>,
}

impl Stamp {
    /// None if nothing is there. A folder's is that of the pages in it, taken together.
    pub fn of(path: &Path) -> Option<Self> {
        let file = std::fs::metadata(path).ok()?;
        if !file.is_dir() {
            return Some(Self::from(&file));
        }
        let pages = super::local::pages(path).ok()?;
        pages.local?.stamp
    }

    fn with(self, other: Self) -> Self {
        Self {
            size: self.size + other.size,
            modified: self.modified.max(other.modified),
        }
    }
}

impl From<&std::fs::Metadata> for Stamp {
    fn from(file: &std::fs::Metadata) -> Self {
        let age = || {
            file.modified()
                .ok()?
                .duration_since(std::time::UNIX_EPOCH)
                .ok()
        };
        Self {
            size: file.len(),
            modified: age().map(|age| age.as_nanos() as i64),
        }
    }
}

#[derive(Clone)]
enum Content {
    /// By its path as it was given, for messages.
    Disk(PathBuf),
    Member(Archive<Cursor<Arc<[u8]>>>, usize),
    /// A member of a tar.
    Part(Arc<Vec<u8>>, Range<usize>),
    Memory(Cow<'static, [u8]>),
    Pages(Vec<File>),
}

impl File {
    fn new(origin: String, name: String, size: u64, content: Content) -> Self {
        let shown = name.clone();
        let found = Metadata::default();
        Self {
            origin,
            name,
            shown,
            size,
            found,
            format: None,
            local: None,
            content,
        }
    }

    pub fn on_disk(given: PathBuf, name: String, size: u64, local: Local) -> Self {
        let origin = local.path.display().to_string();
        Self {
            shown: given.display().to_string(),
            local: Some(local),
            ..Self::new(origin, name, size, Content::Disk(given))
        }
    }

    pub fn in_memory(origin: String, name: String, bytes: Cow<'static, [u8]>) -> Self {
        Self::new(origin, name, bytes.len() as u64, Content::Memory(bytes))
    }

    #[cfg(feature = "network")]
    pub fn fetched(address: String, name: String, bytes: Vec<u8>) -> Self {
        let mut file = Self::in_memory(address, name, bytes.into());
        file.found.offer(
            "source",
            &file.origin,
            crate::model::metadata::Basis::Source,
            "where it was fetched",
        );
        file
    }

    /// The bytes as they stand. Pages that were joined are first decoded, each by itself.
    pub fn read(&self, encoding: Option<&str>) -> Result<Cow<'_, [u8]>> {
        check_size(&self.shown, self.size)?;
        Ok(match &self.content {
            Content::Disk(path) => crate::disk::read(path, extract::MAX_BYTES)?.into(),
            Content::Member(archive, index) => archive.clone().read(*index, &self.shown)?.into(),
            Content::Memory(bytes) => Cow::Borrowed(bytes),
            Content::Part(bytes, range) => Cow::Borrowed(&bytes[range.clone()]),
            Content::Pages(pages) => pages::read(pages, encoding)?.into(),
        })
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        let own = self.name.rsplit_once('.');
        own.is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// Whether its name says that it is not a text, or is a backup of such a file.
    pub fn is_no_text(&self) -> bool {
        names::is_beside_texts(&self.name)
    }

    /// Whether its name says that it is a zip or a tar.
    pub fn is_archive(&self) -> bool {
        names::is_archive(&self.name)
    }
}

/// Faults first, then files in byte order of their names.
pub(super) fn sort_by_name(files: &mut [Result<File>]) {
    fn key(file: &Result<File>) -> Option<(&str, &str)> {
        let file = file.as_ref().ok()?;
        Some((&file.name, &file.origin))
    }
    files.sort_by(|a, b| key(a).cmp(&key(b)));
}
