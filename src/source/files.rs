//! Finds the files in paths, folders and zips, and reads them without a catalogue.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::archive::Archive;
use crate::error::refuse;
use crate::extract::{self, Extracted, ReadOptions, check_size};
use crate::model::corpus::{Corpus, Group, Label, Part, Text};
use crate::model::metadata::{Basis, Metadata, Scheme};
use crate::model::text::{Encoding, decode, natural_order, nfc};
use crate::{Error, Progress, Result};

/// The most that one zip may unpack to, in bytes.
const MAX_UNPACKED: u64 = 16_000_000_000;

/// A file that may hold a text.
#[derive(Clone)]
pub struct File {
    /// What identifies it in a catalogue: its address or full path, with `!` before a zip's member.
    pub origin: String,
    /// Its path from the folder or zip that was given.
    pub name: String,
    /// Its path as the user would type it.
    pub shown: String,
    /// Its size in bytes.
    pub size: u64,
    /// What its source says of it, apart from the file itself.
    pub(crate) found: Metadata,
    /// The name of its format, if its source knows it.
    pub(crate) format: Option<&'static str>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    Member(Archive<Cursor<Arc<[u8]>>>, usize),
    BuiltIn(&'static [u8]),
    Fetched(Vec<u8>),
    Pages(Vec<File>),
}

impl File {
    fn new(origin: String, name: String, shown: String, size: u64, place: Place) -> Self {
        Self {
            origin,
            name,
            shown,
            size,
            found: Metadata::default(),
            format: None,
            place,
        }
    }

    pub(crate) fn fetched(address: String, name: String, bytes: Vec<u8>) -> Self {
        let mut file = Self::new(
            address,
            name.clone(),
            name,
            bytes.len() as u64,
            Place::Fetched(bytes),
        );
        file.found.offer(
            "source",
            &file.origin,
            Basis::Source,
            "where it was fetched",
        );
        file
    }

    /// The bytes as they stand. Pages that were joined are first decoded, each by itself.
    pub fn read(&self, encoding: Option<&'static Encoding>) -> Result<Cow<'_, [u8]>> {
        check_size(&self.shown, self.size)?;
        Ok(match &self.place {
            Place::Disk(path) => crate::disk::read(path, extract::MAX_BYTES)?.into(),
            Place::Member(archive, index) => archive.clone().read(*index, &self.shown)?.into(),
            Place::BuiltIn(bytes) => Cow::Borrowed(bytes),
            Place::Fetched(bytes) => Cow::Borrowed(bytes),
            Place::Pages(pages) => {
                let mut text = String::from('\u{feff}');
                for page in pages {
                    let page_text = decode(page.read(encoding)?, encoding).0;
                    extract::check_is_text(&page.shown, &page_text)?;
                    text.extend([page_text.trim_matches(['\r', '\n']), "\n"]);
                }
                text.into_bytes().into()
            }
        })
    }

    /// The texts in it.
    pub fn extract(&self, options: &ReadOptions) -> Result<Vec<Extracted>> {
        let format = options.format.clone().or(self.format.map(str::to_owned));
        extract::extract(
            &self.shown,
            self.read(options.encoding)?,
            &ReadOptions {
                format,
                ..options.clone()
            },
        )
    }

    /// Whether its name says that it is a table or a catalogue, which lie beside texts.
    pub fn is_table(&self) -> bool {
        has_extension(
            &self.name,
            &[
                "csv", "tsv", "xlsx", "xls", "ods", "db", "db-wal", "db-shm", "toml", "rules",
                "lock",
            ],
        )
    }
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, found)| {
        extensions
            .iter()
            .any(|extension| found.eq_ignore_ascii_case(extension))
    })
}

/// What systems and editors leave beside a user's files.
fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || ["__MACOSX", "Thumbs.db", "desktop.ini"]
            .iter()
            .any(|litter| name.eq_ignore_ascii_case(litter))
}

/// The files at `path`, in byte order of their names. One that cannot be listed is an error of its own.
pub fn list(path: &Path) -> Vec<Result<File>> {
    let root = match std::fs::metadata(path) {
        // A pipe has no lasting path.
        Ok(_) => path.canonicalize().unwrap_or_else(|_| path.to_owned()),
        Err(cause) => return vec![Err(Error::io(path)(cause))],
    };
    let mut files = Vec::new();
    let walk = walkdir::WalkDir::new(path).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy())
    }) {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
            Err(error) => files.push(Err(Error::input(
                error.path().unwrap_or(path).display(),
                format!("cannot be read ({error})"),
            ))),
            Ok((kind, entry)) if kind.is_file() || (entry.depth() == 0 && !kind.is_dir()) => {
                let relative = entry.path().strip_prefix(path).unwrap_or(entry.path());
                let (origin, name) = if entry.depth() == 0 {
                    (root.clone(), Path::new(entry.file_name()))
                } else {
                    (root.join(relative), relative)
                };
                let name = nfc(&name.to_string_lossy()).replace(std::path::MAIN_SEPARATOR, "/");
                let [origin, shown] =
                    [&origin, entry.path()].map(|path| path.display().to_string());
                let file = File::new(
                    origin,
                    name,
                    shown,
                    kind.len(),
                    Place::Disk(entry.path().to_owned()),
                );
                if has_extension(&file.name, &["zip"]) {
                    files.extend(
                        members(&file, entry.depth() > 0).unwrap_or_else(|error| vec![Err(error)]),
                    );
                } else {
                    files.push(Ok(file));
                }
            }
            Ok(_) => {}
        }
    }
    files.sort_by(|a, b| {
        a.as_ref()
            .ok()
            .map(|file| &file.name)
            .cmp(&b.as_ref().ok().map(|file| &file.name))
    });
    files
}

pub(crate) fn members(zip: &File, in_folder: bool) -> Result<Vec<Result<File>>> {
    let mut archive = Archive::open(
        &zip.shown,
        Cursor::new(Arc::from(zip.read(None)?)),
        MAX_UNPACKED,
    )?;
    let mut listed = archive.files();
    listed.retain(|(_, _, path)| {
        !path
            .as_ref()
            .is_ok_and(|path| path.split('/').any(|step| step != "." && is_litter(step)))
    });
    let file = |(index, size, path): (usize, u64, Result<String>)| {
        let path = nfc(path?.trim_start_matches("./")).into_owned();
        let name = if in_folder {
            format!("{}/{path}", zip.name)
        } else {
            path.clone()
        };
        let [origin, shown] = [&zip.origin, &zip.shown].map(|zip| format!("{zip}!{path}"));
        Ok(File::new(
            origin,
            name,
            shown,
            size,
            Place::Member(archive.clone(), index),
        ))
    };
    Ok(listed.into_iter().map(file).collect())
}

/// The files of a folder that is built into the program.
pub(crate) fn built_in(folder: &'static include_dir::Dir) -> Vec<File> {
    let file = |file: &'static include_dir::File| {
        let name = file
            .path()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let origin = format!("built-in:{}", file.path().display());
        File::new(
            origin.clone(),
            name,
            origin,
            file.contents().len() as u64,
            Place::BuiltIn(file.contents()),
        )
    };
    folder.files().map(file).collect()
}

/// Makes one text of the files in each folder, in the order of their numbers.
pub fn join_pages(files: Vec<File>) -> Vec<File> {
    let parent = |path: &str| {
        path.rsplit_once(['/', '\\', '!'])
            .map_or("", |(folder, _)| folder)
            .to_owned()
    };
    let mut folders: BTreeMap<String, Vec<File>> = BTreeMap::new();
    files
        .into_iter()
        .for_each(|file| folders.entry(parent(&file.origin)).or_default().push(file));
    let joined = |(origin, mut pages): (String, Vec<File>)| {
        pages.sort_by(|a, b| natural_order(&a.name, &b.name));
        let own_name = || nfc(origin.rsplit(['/', '\\']).next().unwrap_or_default()).into_owned();
        let name = Some(parent(&pages[0].name))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(own_name);
        File::new(
            origin,
            name,
            parent(&pages[0].shown),
            pages.iter().map(|page| page.size).sum(),
            Place::Pages(pages),
        )
    };
    folders.into_iter().map(joined).collect()
}

/// The texts of some files. Any file that cannot be read is an error, and all are named.
fn read_files(
    files: &[File],
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Text>>> {
    progress.begin("Reading", files.iter().map(|file| file.size).sum());
    let read = |file: &File| {
        file.extract(options)
            .inspect(|_| progress.advance(file.size))
    };
    let (mut texts, mut faults) = (Vec::new(), Vec::new());
    for (file, read) in files
        .iter()
        .zip(files.par_iter().map(read).collect::<Vec<_>>())
    {
        let text = |Extracted {
                        text,
                        mut metadata,
                        warnings,
                        ..
                    }| {
            warnings
                .iter()
                .for_each(|warning| progress.note(&format!("{}: {warning}", file.shown)));
            let mut given = Metadata::default();
            given.offer(
                "language",
                options.language.as_deref().unwrap_or_default(),
                Basis::User,
                "--language",
            );
            metadata.merge(&given);
            Text {
                name: file.shown.clone(),
                body: text,
                metadata,
            }
        };
        match read {
            Ok(read) => texts.push(read.into_iter().map(text).collect()),
            Err(error) => faults.push(error),
        }
    }
    match faults.len() {
        0 => Ok(texts),
        1 => Err(faults.remove(0)),
        _ => refuse!(
            Setting,
            "{}",
            faults
                .iter()
                .map(Error::to_string)
                .collect::<Vec<_>>()
                .join("\n")
        ),
    }
}

/// The texts in a file, folder or zip.
pub fn read_texts(
    path: &Path,
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Vec<Text>> {
    let mut files = list(path).into_iter().collect::<Result<Vec<_>>>()?;
    if files.len() > 1 {
        files.retain(|file| !file.is_table());
    }
    if files.is_empty() {
        return Err(Error::input(path.display(), "there are no texts here"));
    }
    Ok(read_files(&files, options, progress)?
        .into_iter()
        .flatten()
        .collect())
}

/// A split folder: `train/GROUP/*` and `test/GROUP/*`, or `train/GROUP.txt` and `test/GROUP.txt`.
pub fn read_split(folder: &Path, options: &ReadOptions, progress: &dyn Progress) -> Result<Corpus> {
    let entries = |folder: &Path| -> Result<Vec<PathBuf>> {
        let paths = std::fs::read_dir(folder).and_then(|entries| {
            entries
                .map(|entry| Ok(entry?.path()))
                .collect::<Result<Vec<_>, _>>()
        });
        let mut paths = paths.map_err(Error::io(folder))?;
        paths.retain(|path| !is_litter(&path.file_name().unwrap_or_default().to_string_lossy()));
        paths.sort();
        Ok(paths)
    };
    let (mut files, mut owners) = (Vec::new(), Vec::new());
    for part_folder in entries(folder)?.into_iter().filter(|path| path.is_dir()) {
        let Some(part) = Part::named(
            &part_folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
        ) else {
            continue;
        };
        for group in entries(&part_folder)? {
            let name = if group.is_dir() {
                group.file_name()
            } else {
                group.file_stem()
            };
            let found = list(&group).into_iter().collect::<Result<Vec<_>>>()?;
            if found.is_empty() {
                return Err(Error::input(
                    group.display(),
                    "this group is empty; put texts in it, or remove it from both train and test",
                ));
            }
            owners.resize(
                owners.len() + found.len(),
                (
                    nfc(&name.unwrap_or_default().to_string_lossy()).into_owned(),
                    part,
                ),
            );
            files.extend(found);
        }
    }
    if files.is_empty() {
        return Err(Error::input(
            folder.display(),
            "this is not a split folder; it should hold train/GROUP/*.txt and test/GROUP/*.txt",
        ));
    }
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    for ((name, part), texts) in owners
        .into_iter()
        .zip(read_files(&files, options, progress)?)
    {
        let group = groups.entry(name).or_insert_with_key(|name| Group {
            label: Label::named(name),
            ..Group::default()
        });
        group.parts[part].extend(texts);
    }
    let mut groups: Vec<Group> = groups.into_values().collect();
    let scheme = Scheme::default();
    groups.sort_by(|a, b| scheme.order(&a.label, &b.label));
    Ok(Corpus { groups })
}
