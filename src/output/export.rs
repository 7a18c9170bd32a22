//! Writes a split for other tools.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use quick_xml::escape::escape;
use rayon::prelude::*;

use crate::model::corpus::{Corpus, Part, Text};
use crate::model::text::{count_words, fold, head, sha256};
use crate::output::{Cell, Format, Table};
use crate::rules::{Rules, sentences};
use crate::{Error, Progress, Result, pattern};

/// Lists what an export wrote, with hashes, so that only its own files are ever replaced.
const RECEIPT: &str = ".dair-export";

const MANIFEST: [&str; 9] = [
    "title",
    "author",
    "year",
    "genre",
    "source",
    "licence",
    "language",
    "edition_year",
    "work",
];

/// The shape of an export. Each comes with `manifest.csv`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::Display,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Layout {
    /// PART/GROUP/TEXT.txt, which `dair distance --dir` reads
    #[default]
    Folders,
    /// PART/GROUP.txt, which the PLD authors' scripts read
    Joined,
    /// PART.jsonl, with an object for each text
    Jsonl,
    /// corpus.vrt, a token to a line, for CWB and Sketch Engine
    Vertical,
    /// The manifest alone, for texts that may not be passed on
    Manifest,
}

/// `corpus` in the spelling of `rules`, and if asked in lower case with a sentence to a line.
pub fn prepare(
    mut corpus: Corpus,
    rules: Option<&Rules>,
    in_sentences: bool,
    progress: &dyn Progress,
) -> Result<Corpus> {
    // Rules may drop the full stops, and may need the capitals.
    if in_sentences {
        corpus.rewrite(sentences::cut);
    }
    let mut corpus = match rules {
        Some(rules) => rules.apply_to(&corpus, progress)?,
        None => corpus,
    };
    if in_sentences {
        corpus.rewrite(str::to_lowercase);
    }
    Ok(corpus)
}

/// Writes `corpus` to `folder`, whole or not at all. A folder that holds anything
/// but an untouched earlier export is refused.
pub fn write(corpus: &Corpus, folder: &Path, layout: Layout) -> Result<()> {
    check_replaceable(folder)?;
    let target = std::path::absolute(folder).map_err(Error::io(folder))?;
    let target = target.canonicalize().unwrap_or(target);
    let parent = target.parent().unwrap_or(&target);
    std::fs::create_dir_all(parent).map_err(Error::io(parent))?;
    let scratch = tempfile::Builder::new()
        .prefix(".dair-partial-")
        .tempdir_in(parent)
        .map_err(Error::io(parent))?;
    let fresh = scratch.path().join("new");
    let write = |(name, content): &(String, String)| {
        let path = fresh.join(name);
        let written = std::fs::create_dir_all(path.parent().unwrap_or(&fresh))
            .and_then(|()| std::fs::write(&path, content));
        written
            .map_err(Error::io(&folder.join(name)))
            .map(|()| format!("{} {name}\n", sha256(content)))
    };
    let receipt: String = files(corpus, layout)
        .par_iter()
        .map(write)
        .collect::<Result<_>>()?;
    write(&(RECEIPT.to_owned(), receipt))?;
    let old = scratch.path().join("old");
    if target.exists() {
        std::fs::rename(&target, &old).map_err(Error::io(folder))?;
    }
    std::fs::rename(&fresh, &target)
        .inspect_err(|_| drop(std::fs::rename(&old, &target)))
        .map_err(Error::io(folder))
}

fn check_replaceable(folder: &Path) -> Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    let receipt = std::fs::read_to_string(folder.join(RECEIPT)).unwrap_or_default();
    let written: foldhash::HashMap<PathBuf, &str> = receipt
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(hash, name)| (folder.join(name), hash))
        .collect();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry.map_err(|error| Error::input(folder.display(), error))?;
        let path = entry.path();
        let ours = || {
            written
                .get(path)
                .is_some_and(|&hash| std::fs::read(path).is_ok_and(|bytes| sha256(bytes) == hash))
        };
        if !(entry.file_type().is_dir()
            || (entry.depth() == 0 && path.is_dir())
            || [RECEIPT, ".DS_Store"]
                .iter()
                .any(|name| entry.file_name() == *name)
            || ours())
        {
            return Err(Error::input(
                path.display(),
                "dair did not write this, or it has been edited since, so nothing was replaced; export to a new folder",
            ));
        }
    }
    Ok(())
}

/// A name that is one harmless step of a path on every system.
fn file_name(name: &str) -> String {
    let safe = pattern!(r"[^\p{L}\p{M}\p{N}._-]+").replace_all(head(name, 120), "_");
    let safe = safe.trim_matches(['.', '-']);
    if safe.is_empty() {
        "_".to_owned()
    } else {
        safe.to_owned()
    }
}

/// Each file's path and content.
fn files(corpus: &Corpus, layout: Layout) -> Vec<(String, String)> {
    let mut manifest = Table::new(
        ["file", "part", "group"]
            .into_iter()
            .chain(MANIFEST)
            .chain(["words", "name", "sha256"]),
    );
    let mut files = std::collections::BTreeMap::<String, String>::new();
    let mut taken = foldhash::HashSet::default();
    for group in &corpus.groups {
        let mut folder = file_name(&group.label.name);
        while !taken.insert(fold(&folder)) {
            folder.push('_');
        }
        for part in Part::ALL {
            let digits = group.part(part).len().to_string().len();
            for (number, text) in (1..).zip(group.part(part)) {
                let (part, group) = (part.name(), group.label.name.as_str());
                let stem = || {
                    file_name(
                        &Path::new(&text.name)
                            .file_stem()
                            .unwrap_or_default()
                            .to_string_lossy(),
                    )
                };
                let (file, content) = match layout {
                    // The number keeps names apart, and in the order on which `reference` depends.
                    Layout::Folders => (
                        format!("{part}/{folder}/{number:0digits$}-{}.txt", stem()),
                        text.body.clone(),
                    ),
                    Layout::Joined => (
                        format!("{part}/{folder}.txt"),
                        format!("{}\n", text.body.trim_end_matches('\n')),
                    ),
                    Layout::Jsonl => (format!("{part}.jsonl"), json_line(text, part, group)),
                    Layout::Vertical => ("corpus.vrt".to_owned(), vertical(text, part, group)),
                    Layout::Manifest => Default::default(),
                };
                let fields = MANIFEST.map(|field| Cell::from(text.metadata.get(field)));
                let measures = [
                    count_words(&text.body).into(),
                    text.name.as_str().into(),
                    sha256(&text.body).into(),
                ];
                manifest.push(
                    [file.as_str(), part, group]
                        .map(Cell::from)
                        .into_iter()
                        .chain(fields)
                        .chain(measures),
                );
                if !file.is_empty() {
                    files.entry(file).or_default().push_str(&content);
                }
            }
        }
    }
    files
        .into_iter()
        .chain([("manifest.csv".to_owned(), manifest.render(Format::Csv))])
        .collect()
}

fn json_line(text: &Text, part: &str, group: &str) -> String {
    let mut object = serde_json::json!({ "name": text.name, "part": part, "group": group });
    MANIFEST
        .iter()
        .for_each(|field| object[field] = text.metadata.get(field).into());
    object["text"] = text.body.as_str().into();
    format!("{object}\n")
}

fn vertical(text: &Text, part: &str, group: &str) -> String {
    let mut lines = format!(
        "<text name=\"{}\" part=\"{part}\" group=\"{}\"",
        escape(crate::model::text::collapse(&text.name)),
        escape(group)
    );
    for field in MANIFEST {
        let _ = write!(
            lines,
            " {field}=\"{}\"",
            escape(text.metadata.get(field).unwrap_or_default())
        );
    }
    lines.push_str(">\n");
    for paragraph in text
        .body
        .split("\n\n")
        .filter(|paragraph| !paragraph.trim().is_empty())
    {
        lines.push_str("<p>\n");
        for token in pattern!(r"\w+(?:[-'’]\w+)*|[^\s\p{C}]").find_iter(paragraph) {
            lines.extend([&*quick_xml::escape::partial_escape(token.as_str()), "\n"]);
        }
        lines.push_str("</p>\n");
    }
    lines + "</text>\n"
}
