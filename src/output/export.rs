//! Writes a corpus for other tools.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use quick_xml::escape::{escape, partial_escape};

use super::folder::{OutputFile, OutputFolder};
use super::{Cell, Format, Table};
use crate::disk::record::Job;
use crate::model::corpus::{Corpus, Part, Text};
use crate::model::text::{collapse, count_words, fold, head, sha256};
use crate::rules::{Rules, sentences};
use crate::source::manifest::MANIFEST;
use crate::{Progress, Result, pattern};

/// The fields that every export has.
const FIELDS: [&str; 9] = [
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

/// Fields that are not true of an exported file, or whose names the manifest needs itself.
const NOT_EXPORTED: [&str; 7] = [
    "encoding", "read_as", "download", "file", "part", "group", "sha256",
];

/// Leaves room for a number and an extension within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 120;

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

impl Corpus {
    /// The corpus in lower case and without punctuation, a sentence to a line, in the spelling of
    /// any `rules`.
    pub fn in_sentences(mut self, rules: Option<&Rules>, progress: &dyn Progress) -> Result<Self> {
        // Rules may drop the full stops, and may need the capitals.
        self.rewrite(sentences::cut);
        if let Some(rules) = rules {
            self = rules.apply_to(&self, progress)?;
        }
        self.rewrite(str::to_lowercase);
        Ok(self)
    }

    /// Writes the corpus into `folder`, which must be new, empty, or an unedited export.
    pub fn export(
        &self,
        folder: impl AsRef<Path>,
        layout: Layout,
        progress: &dyn Progress,
    ) -> Result<()> {
        let folder = OutputFolder::open(folder.as_ref(), Job::Export, None)?;
        folder.check_holds_nothing_else()?;
        folder.write(&files(self, layout), progress)
    }
}

/// A text with its place in the corpus.
struct Exported<'a> {
    text: &'a Text,
    part: &'static str,
    group: &'a str,
    /// The file that it goes into, if any.
    path: Option<String>,
}

fn files(corpus: &Corpus, layout: Layout) -> Vec<OutputFile> {
    let exported = lay_out(corpus, layout);
    let mut contents: BTreeMap<&String, String> = BTreeMap::new();
    for each in &exported {
        let Some(path) = &each.path else { continue };
        let content = contents.entry(path).or_default();
        match layout {
            Layout::Joined => content.extend([each.text.body.trim_end_matches('\n'), "\n"]),
            Layout::Jsonl => content.push_str(&json_line(each)),
            Layout::Vertical => content.push_str(&vertical(each)),
            Layout::Folders | Layout::Manifest => content.push_str(&each.text.body),
        }
    }
    let manifest = OutputFile {
        path: MANIFEST.to_owned(),
        content: manifest(&exported).render(Format::Csv).into(),
    };
    let texts = contents.into_iter().map(|(path, content)| OutputFile {
        path: path.clone(),
        content: content.into(),
    });
    texts.chain([manifest]).collect()
}

fn lay_out(corpus: &Corpus, layout: Layout) -> Vec<Exported<'_>> {
    let mut exported = Vec::new();
    let mut taken = BTreeSet::new();
    for group in &corpus.groups {
        let mut folder = file_name(&group.label.name);
        while !taken.insert(fold(&folder)) {
            folder.push('_');
        }
        for part in Part::ALL {
            let texts = &group.parts[part];
            let digits = texts.len().to_string().len();
            let part = part.name();
            for (number, text) in (1..).zip(texts) {
                let path = match layout {
                    // The number keeps names apart, and in the order on which `reference` depends.
                    Layout::Folders => Some(format!(
                        "{part}/{folder}/{number:0digits$}-{}.txt",
                        stem(text)
                    )),
                    Layout::Joined => Some(format!("{part}/{folder}.txt")),
                    Layout::Jsonl => Some(format!("{part}.jsonl")),
                    Layout::Vertical => Some("corpus.vrt".to_owned()),
                    Layout::Manifest => None,
                };
                exported.push(Exported {
                    text,
                    part,
                    group: &group.label.name,
                    path,
                });
            }
        }
    }
    exported
}

fn stem(text: &Text) -> String {
    let stem = Path::new(&text.name).file_stem();
    file_name(&stem.map_or("".into(), |stem| stem.to_string_lossy()))
}

/// A name that is one harmless step of a path on every system.
fn file_name(name: &str) -> String {
    let safe = pattern!(r"[^\p{L}\p{M}\p{N}._-]+").replace_all(head(name, MAX_NAME_BYTES), "_");
    match safe.trim_matches(['.', '-']) {
        "" => "_".to_owned(),
        safe => safe.to_owned(),
    }
}

/// Any further fields stand last, so that an export that is read back has them too.
fn manifest(exported: &[Exported]) -> Table {
    let known = exported.iter().flat_map(|each| each.text.metadata.fields());
    let mut further: BTreeSet<&str> = known.map(|(field, _)| field).collect();
    further.retain(|field| !FIELDS.contains(field) && !NOT_EXPORTED.contains(field));
    let columns = ["file", "part", "group"]
        .into_iter()
        .chain(FIELDS)
        .chain(["words", "name", "sha256"]);
    let mut table = Table::new(columns.chain(further.iter().copied()));
    for Exported {
        text,
        part,
        group,
        path,
    } in exported
    {
        let value = |field: &str| Cell::from(text.metadata.get(field));
        let mut row = vec![path.clone().into(), (*part).into(), (*group).into()];
        row.extend(FIELDS.map(value));
        row.extend([
            count_words(&text.body).into(),
            text.name.as_str().into(),
            sha256(&text.body).into(),
        ]);
        row.extend(further.iter().map(|field| value(field)));
        table.push(row);
    }
    table
}

fn json_line(
    Exported {
        text, part, group, ..
    }: &Exported,
) -> String {
    let mut object = serde_json::json!({ "name": text.name, "part": part, "group": group });
    for field in FIELDS {
        object[field] = text.metadata.get(field).into();
    }
    object["text"] = text.body.as_str().into();
    format!("{object}\n")
}

fn vertical(
    Exported {
        text, part, group, ..
    }: &Exported,
) -> String {
    let mut lines = "<text".to_owned();
    let fields = FIELDS.map(|field| (field, text.metadata.get(field).unwrap_or("")));
    for (name, value) in [("name", &*text.name), ("part", part), ("group", group)]
        .into_iter()
        .chain(fields)
    {
        // XML has no way to write a control character.
        let value = collapse(&value.replace(char::is_control, " "));
        lines += &format!(" {name}=\"{}\"", escape(value));
    }
    lines.push_str(">\n");
    for paragraph in text
        .body
        .split("\n\n")
        .filter(|paragraph| !paragraph.trim().is_empty())
    {
        lines.push_str("<p>\n");
        let mut last_end = None;
        for token in pattern!(r"\w+(?:[-'’]\w+)*|[^\s\p{C}]").find_iter(paragraph) {
            // Sketch Engine's glue, by which the text can be put together again.
            if let Some(end) = last_end.replace(token.end())
                && !paragraph[end..token.start()].contains(char::is_whitespace)
            {
                lines.push_str("<g/>\n");
            }
            lines.extend([&*partial_escape(token.as_str()), "\n"]);
        }
        lines.push_str("</p>\n");
    }
    lines + "</text>\n"
}
