//! A file that may hold a text, wherever its bytes lie.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use crate::Result;
use crate::archive::Archive;
use crate::extract::{self, check_size};
use crate::model::metadata::Metadata;
use crate::model::text::{decode, encoding_named, natural_order, nfc};

/// The most that one zip may unpack to, in bytes: twice the whole of EEBO-TCP.
const MAX_UNPACKED: u64 = 16_000_000_000;

/// Tables, catalogues and settings lie beside texts, and are told by their names.
const NOT_TEXTS: [&str; 12] = [
    "csv",
    "tsv",
    "xlsx",
    "xls",
    "ods",
    "db",
    "db-wal",
    "db-shm",
    "db-journal",
    "toml",
    "rules",
    "lock",
];

/// What editors and people put after a name, to keep a copy.
const BACKUPS: [&str; 4] = ["~", ".bak", ".old", ".orig"];

#[derive(Clone)]
pub(crate) struct File {
    /// Its address or full path, with `!` before a zip's member.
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
            Content::Pages(pages) => {
                let encoding = encoding.map(encoding_named).transpose()?;
                let mut text = String::from('\u{feff}');
                for page in pages {
                    let page_text = decode(page.read(None)?, encoding).0;
                    extract::check_is_text(&page.shown, &page_text)?;
                    text.extend([page_text.trim_matches(['\r', '\n']), "\n"]);
                }
                text.into_bytes().into()
            }
        })
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        let own = self.name.rsplit_once('.');
        own.is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// Whether its name says that it is not a text, or is a backup of such a file.
    pub fn is_table(&self) -> bool {
        let original = BACKUPS.iter().find_map(|end| self.name.strip_suffix(end));
        let extension = original.unwrap_or(&self.name).rsplit_once('.');
        extension.is_some_and(|(_, own)| {
            NOT_TEXTS
                .iter()
                .any(|other| own.eq_ignore_ascii_case(other))
        })
    }
}

/// What systems and editors leave beside a user's files.
pub(super) fn is_litter(name: &str) -> bool {
    let systems = ["__MACOSX", "Thumbs.db", "desktop.ini"];
    name.starts_with('.')
        || name.starts_with("~$")
        || systems
            .iter()
            .any(|litter| name.eq_ignore_ascii_case(litter))
}

/// Faults first, then files in byte order of their names.
pub(super) fn sort_by_name(files: &mut [Result<File>]) {
    fn key(file: &Result<File>) -> Option<(&str, &str)> {
        let file = file.as_ref().ok()?;
        Some((&file.name, &file.origin))
    }
    files.sort_by(|a, b| key(a).cmp(&key(b)));
}

/// The files in a zip. If the zip lies `in_folder`, its own name goes before theirs.
pub(crate) fn members(zip: &File, in_folder: bool) -> Result<Vec<Result<File>>> {
    let bytes = Cursor::new(Arc::from(zip.read(None)?));
    let mut archive = Archive::open(&zip.shown, bytes, MAX_UNPACKED)?;
    let mut files = Vec::new();
    let mut bearers: HashMap<String, usize> = HashMap::default();
    for member in archive.members() {
        let member = match member {
            Ok(member) => member,
            Err(fault) => {
                files.push(Err(fault));
                continue;
            }
        };
        if member
            .path
            .split('/')
            .any(|step| step != "." && is_litter(step))
        {
            continue;
        }
        let path = nfc(member.path.trim_start_matches("./")).into_owned();
        let name = if in_folder {
            format!("{}/{path}", zip.name)
        } else {
            path.clone()
        };
        // Two members' paths may differ only in how they are written.
        let count = bearers.entry(path.clone()).or_default();
        *count += 1;
        let unique = if *count == 1 {
            path.clone()
        } else {
            format!("{path}//{count}")
        };
        let origin = format!("{}!{unique}", zip.origin);
        let content = Content::Member(archive.clone(), member.index);
        files.push(Ok(File {
            shown: format!("{}!{path}", zip.shown),
            local: zip.local.clone().map(|zip| Local {
                member: Some(unique),
                ..zip
            }),
            ..File::new(origin, name, member.size, content)
        }));
    }
    Ok(files)
}

/// Makes one text of the files in each folder, in the order of their numbers.
pub(crate) fn join_pages(files: Vec<File>) -> Vec<File> {
    let mut folders: BTreeMap<(Option<PathBuf>, String), Vec<File>> = BTreeMap::new();
    for file in files {
        let path = file.local.as_ref().map(|local| local.folder().path);
        folders
            .entry((path, parent(&file.origin)))
            .or_default()
            .push(file);
    }
    let mut joined = Vec::new();
    for ((_, origin), mut pages) in folders {
        pages.sort_by(|a, b| natural_order(&a.name, &b.name));
        let first = &pages[0];
        let mut name = parent(&first.name);
        if name.is_empty() {
            name = nfc(origin.rsplit(['/', '\\']).next().unwrap_or(&origin)).into_owned();
        }
        let size = pages.iter().map(|page| page.size).sum();
        let mut local = first.local.as_ref().map(Local::folder);
        if let Some(folder) = local.as_mut().filter(|folder| folder.member.is_none()) {
            let stamps = pages.iter().filter_map(|page| page.local.as_ref()?.stamp);
            folder.stamp = stamps.reduce(Stamp::with);
        }
        joined.push(File {
            shown: parent(&first.shown),
            found: first.found.clone(),
            local,
            ..File::new(origin, name, size, Content::Pages(pages))
        });
    }
    joined
}

fn parent(path: &str) -> String {
    let (folder, _) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    // A member at the top of a zip has the zip for its folder.
    match path[folder.len()..].to_ascii_lowercase().rfind(".zip!") {
        Some(at) => path[..folder.len() + at + ".zip".len()].to_owned(),
        None => folder.to_owned(),
    }
}

impl Local {
    /// The folder that holds it, on disk or within its zip.
    fn folder(&self) -> Self {
        let mut folder = self.clone();
        match &mut folder.member {
            Some(member) => member.truncate(member.rfind('/').map_or(0, |at| at + 1)),
            None => drop(folder.path.pop()),
        }
        folder
    }
}
