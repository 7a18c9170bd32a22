//! Files that are built into the program. Wherever one may be named, so may a path.

use std::path::{Path, PathBuf};

use include_dir::Dir;

use crate::built_in::{DATA, RULES, SOURCES};
use crate::error::refuse;
use crate::model::metadata::Scheme;
use crate::model::text::{self, line_at};
use crate::{Error, Result, disk};

/// The largest study, rule or period file.
const MAX_BYTES: u64 = 10_000_000;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Periods,
    Rules,
    Study,
    Table,
}

impl Kind {
    /// The folder, the files' extension, and what users call them.
    fn home(self) -> (&'static Dir<'static>, &'static str, &'static str) {
        match self {
            Self::Periods => (
                DATA.get_dir("periods").expect("it is built in"),
                "toml",
                "period scheme",
            ),
            Self::Rules => (&RULES, "rules", "rule file"),
            Self::Table => (&SOURCES, "csv", "table"),
            Self::Study => (&SOURCES, "toml", "study"),
        }
    }
}

pub(crate) struct Resource {
    /// The built-in name, or the path.
    pub name: String,
    pub text: String,
    /// The folder that holds it, unless it is built in.
    pub folder: Option<PathBuf>,
}

impl Resource {
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Self {
        Self {
            name: path.display().to_string(),
            text: text::with_unix_line_ends(&text::decode(bytes, None).0).into_owned(),
            folder: path.parent().map(Path::to_owned),
        }
    }

    pub fn toml<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let line = error
                .span()
                .map_or(1, |span| line_at(&self.text, span.start));
            let written = self.text.lines().nth(line - 1).unwrap_or_default();
            let remedy = match written {
                _ if written.contains(['“', '”', '‘', '’']) => {
                    "; use straight quotation marks"
                }
                _ if written.contains('\u{a0}') => {
                    "; the line has a no-break space, so type its spaces again"
                }
                _ if written.contains('\\') => "; write paths with / instead of \\",
                _ => "",
            };
            Error::input(
                format!("{}, line {line}", self.name),
                format!(
                    "{}{remedy}",
                    crate::pattern!("expected u(64|size)").replace(
                        error.message().trim_end(),
                        "expected a whole number, without quotation marks"
                    )
                ),
            )
        })
    }
}

/// The built-in files of a kind, by name.
pub(crate) fn built_in(kind: Kind) -> impl Iterator<Item = (&'static str, &'static str)> {
    let (folder, extension, _) = kind.home();
    let files = folder.files().filter(move |file| {
        file.path()
            .extension()
            .is_some_and(|found| found == extension)
    });
    files.filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}

/// The built-in file of this name, or else the file at this path from `base`.
/// A built-in name means the same on every machine, whatever files lie about.
pub(crate) fn load(kind: Kind, name: &str, base: &Path) -> Result<Resource> {
    if let Some((name, text)) =
        built_in(kind).find(|(built_in, _)| built_in.eq_ignore_ascii_case(name))
    {
        return Ok(Resource {
            name: name.to_owned(),
            text: text.to_owned(),
            folder: None,
        });
    }
    let (_, extension, noun) = kind.home();
    let candidates = [base.join(name), base.join(format!("{name}.{extension}"))];
    let Some(path) = candidates
        .iter()
        .find(|path| path.exists() && !path.is_dir())
    else {
        let names: Vec<&str> = built_in(kind).map(|(name, _)| name).collect();
        refuse!(
            NotFound,
            "{}: no such {noun}; give a path, or one of: {}",
            base.join(name).display(),
            names.join(", ")
        );
    };
    Ok(Resource::from_bytes(path, &disk::read(path, MAX_BYTES)?))
}

impl Scheme {
    /// A built-in scheme, or a file of lines such as `"XIX-1" = [1801, 1850]` relative to `base`.
    pub fn load(name: &str, base: &Path) -> Result<Self> {
        let file = load(Kind::Periods, name, base)?;
        Self::new(file.toml()?).map_err(|error| Error::input(&file.name, error))
    }
}
