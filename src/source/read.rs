//! Reads a source's texts without storing them, by the same steps as a catalogue takes.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::describe::{Described, add_found, member_name};
use super::{Context, Network, Source, Store, local, split_folder};
use crate::error::refuse;
use crate::extract::{self, Extracted, ReadOptions};
use crate::model::corpus::{Corpus, Group, Part, Text};
use crate::model::label::Label;
use crate::model::metadata::Scheme;
use crate::screen::policy;
use crate::{Error, Progress, Result};

/// Files are read in batches of at least this size, and with this many for each core: enough to
/// keep the cores busy, and little beside the texts themselves. Both are set by judgement.
const MIN_BATCH_BYTES: u64 = 2 << 20;
const FILES_PER_THREAD: usize = 4;

/// Past this size, memory matters more than having files for each core.
const MAX_BATCH_BYTES: u64 = 128 << 20;

/// What a file costs however short it is, as if it were this much longer.
const BYTES_PER_FILE: u64 = 4096;

/// `items` in runs that can be worked on together.
pub(crate) fn batches<T>(items: &[T], size: impl Fn(&T) -> u64) -> Vec<&[T]> {
    let mut batches = Vec::new();
    let (mut start, mut bytes) = (0, 0);
    for (at, item) in items.iter().enumerate() {
        bytes += size(item) + BYTES_PER_FILE;
        let has_work_for_all = at + 1 - start >= FILES_PER_THREAD * rayon::current_num_threads();
        if (bytes > MIN_BATCH_BYTES && has_work_for_all)
            || bytes > MAX_BATCH_BYTES
            || at + 1 == items.len()
        {
            batches.push(&items[start..=at]);
            (start, bytes) = (at + 1, 0);
        }
    }
    batches
}

/// A text's number in its file, where that is needed to tell it from others.
pub(crate) fn member_number(text: &Extracted, texts_in_file: usize) -> Option<u32> {
    let member = text.member.as_ref().filter(|_| texts_in_file > 1);
    member.map(|member| member.number)
}

/// Local sources download nothing.
impl Store for () {
    fn download(&self, _: &str) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn store_download(&self, _: &str, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

impl Source {
    /// The texts. Any file that cannot be read is an error, and all are named.
    pub fn read(&self, progress: &dyn Progress) -> Result<Vec<Text>> {
        let (files, mut faults) = self.local_files(progress)?;
        let mut texts = Vec::new();
        for text in self.read_files(&files, progress)? {
            match text {
                Ok(text) => texts.push(text),
                Err(fault) => faults.push(fault),
            }
        }
        Error::if_any(faults)?;
        Ok(texts)
    }

    /// The texts that are fit to be measured without screening. Garbled ones are left out with a
    /// warning, unless they are read `raw` or have `use` set to `yes`.
    pub fn read_to_measure(&self, progress: &dyn Progress) -> Result<Vec<Text>> {
        let mut texts = Vec::new();
        let mut garbled = Vec::new();
        for text in self.read(progress)? {
            match policy::exclusion_of_file(&text) {
                None => texts.push(text),
                Some(why) => {
                    let problem = format!(
                        "left out, since it is garbled in {}; \
                         --set use=yes has it measured as it is",
                        why.detail()
                    );
                    garbled.push(Error::input(&text.name, problem));
                }
            }
        }
        if texts.is_empty() {
            return Error::if_any(garbled).map(|()| texts);
        }
        for fault in garbled {
            progress.warn(&fault.to_string());
        }
        Ok(texts)
    }

    /// Hands over each text, or why a file cannot be read, without holding them all at once.
    pub fn read_each<E: From<Error>>(
        &self,
        progress: &dyn Progress,
        mut receive: impl FnMut(Result<Text>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (files, faults) = self.local_files(progress)?;
        for fault in faults {
            receive(Err(fault))?;
        }
        for batch in batches(&files, |described| described.file.size) {
            for text in self.read_files(batch, progress)? {
                receive(text)?;
            }
        }
        Ok(())
    }

    /// The texts of a split folder, which holds `train/GROUP/*` and `test/GROUP/*`, or
    /// `train/GROUP.txt` and `test/GROUP.txt`. They are those of [`Self::read_to_measure`].
    pub fn read_split(&self, progress: &dyn Progress) -> Result<Corpus> {
        if self.provider != local::NAME {
            refuse!(Setting, "only a folder can be read as a split");
        }
        let folder = Self {
            provider: split_folder::NAME.to_owned(),
            ..self.clone()
        };
        let mut groups: BTreeMap<String, Group> = BTreeMap::new();
        for text in folder.read_to_measure(progress)? {
            let part = text.metadata.get("part").and_then(Part::named);
            let (Some(part), Some(name)) = (part, text.metadata.get("group")) else {
                let problem = "its `part` must be train, valid or test, and it needs a `group`";
                return Err(Error::input(&text.name, problem));
            };
            let new = || Group {
                label: Label::named(name),
                ..Group::default()
            };
            groups.entry(name.to_owned()).or_insert_with(new).parts[part].push(text);
        }
        let mut groups: Vec<Group> = groups.into_values().collect();
        let scheme = Scheme::default();
        groups.sort_by(|a, b| scheme.order(&a.label, &b.label));
        Ok(Corpus { groups })
    }

    /// The files of a source that needs no network, each by itself or as a fault.
    pub(crate) fn list_local(
        &self,
        progress: &dyn Progress,
    ) -> Result<Vec<Result<super::files::File>>> {
        if super::provider(&self.provider)?.is_remote() {
            refuse!(
                Setting,
                "texts from {} must be fetched into a catalogue",
                self.provider
            );
        }
        let (network, scheme) = (Network::default(), Scheme::default());
        super::files(
            &self.provider,
            &self.request,
            &Context::new(&network, &(), &scheme, progress)?,
        )
    }

    fn local_files(&self, progress: &dyn Progress) -> Result<(Vec<Described>, Vec<Error>)> {
        let mut description = self.describe(self.list_local(progress)?, progress);
        let mut faults = description.faults;
        // A table may well describe more than is being read.
        for stray in description.stray_rows.iter().filter(|stray| stray.are_all) {
            progress.warn(&stray.fault.to_string());
        }
        if description.files.is_empty() && faults.is_empty() {
            faults.push(self.no_texts());
        }
        description
            .files
            .retain(|described| described.given.is_some());
        progress.begin(
            "Reading",
            description.files.iter().map(|each| each.file.size).sum(),
        );
        Ok((description.files, faults))
    }

    pub(crate) fn no_texts(&self) -> Error {
        match self.request.paths.first() {
            Some(path) => Error::input(path.display(), "no texts were found here"),
            None => Error::NotFound(format!("no texts were found at {}", self.provider)),
        }
    }

    fn read_files(
        &self,
        files: &[Described],
        progress: &dyn Progress,
    ) -> Result<Vec<Result<Text>>> {
        let read = |described: &Described| {
            progress.go_on()?;
            let texts = self.read_file(described);
            progress.advance(described.file.size);
            Ok(texts)
        };
        let mut all = Vec::new();
        for texts in files.par_iter().map(read).collect::<Result<Vec<_>>>()? {
            match texts {
                Ok(texts) => all.extend(texts.into_iter().map(Ok)),
                Err(fault) => all.push(Err(fault)),
            }
        }
        for text in all.iter().flatten() {
            for warning in &text.warnings {
                progress.note(&format!("{}: {warning}", text.name));
            }
        }
        Ok(all)
    }

    fn read_file(&self, Described { file, given }: &Described) -> Result<Vec<Text>> {
        let language = given.as_ref().and_then(|given| given.get("language"));
        let options = ReadOptions {
            language: language.map(str::to_owned),
            format: self
                .options
                .format
                .as_deref()
                .or(file.format)
                .map(str::to_owned),
            ..self.options.clone()
        };
        let bytes = file.read(options.encoding.as_deref())?;
        let extracted = extract::extract(&file.shown, bytes, &options)?;
        let count = extracted.len();
        let mut texts = Vec::new();
        for mut text in extracted {
            add_found(&mut text.metadata, &file.found, &file.name);
            if let Some(given) = given {
                text.metadata.merge(given);
            }
            texts.push(Text {
                name: member_name(&file.shown, member_number(&text, count)),
                body: text.text,
                metadata: text.metadata,
                format: text.format.to_owned(),
                warnings: text.warnings,
                dropped: text.dropped,
            });
        }
        Ok(texts)
    }
}
