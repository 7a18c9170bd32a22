//! Runs the stages in order: a whole study from its file, or screening and splitting alone.

mod file;
mod lock;

use std::collections::BTreeSet;
use std::path::Path;

pub use file::{Study, TEMPLATE};
pub use lock::Lock;

use crate::catalogue::{Catalogue, Entry, Split};
use crate::distance::{Explanation, Measure, Measured};
use crate::error::refuse;
use crate::model::corpus::Corpus;
use crate::model::text::{counted, sha256};
use crate::source::remote::Fetcher;
use crate::split::Design;
use crate::{Progress, Result};

/// What a study found.
#[derive(Clone, Debug)]
pub struct Results {
    /// The study's texts.
    pub entries: Vec<Entry>,
    /// How they were split, under the study's own seed.
    pub split: Split,
    /// The distances.
    pub measured: Measured,
    /// Some notable pairs of groups, each explained in both directions.
    pub explanations: Vec<([usize; 2], [Explanation; 2])>,
    /// What came up while measuring.
    pub notes: Vec<String>,
}

/// Passes notes on and keeps them, so that cached results can repeat them.
struct Recorder<'a>(&'a dyn Progress, std::sync::Mutex<Vec<String>>);

impl Progress for Recorder<'_> {
    fn begin(&self, stage: &str, steps: u64) {
        self.0.begin(stage, steps);
    }

    fn advance(&self, steps: u64) {
        self.0.advance(steps);
    }

    fn note(&self, message: &str) {
        self.1
            .lock()
            .into_iter()
            .for_each(|mut notes| notes.push(message.to_owned()));
    }
}

impl Study {
    /// Runs every stage, keeping texts and results in the catalogue at `path`.
    /// Work that is already there is done again only if something that it depends on has changed.
    pub fn run(&self, path: &Path, progress: &dyn Progress) -> Result<Results> {
        self.run_with(path, path, None, progress)
    }

    /// Like [`Self::run`], but with downloads kept in another catalogue, which studies can
    /// share, and failing if anything differs from what `lock` records.
    pub fn run_with(
        &self,
        path: &Path,
        downloads: &Path,
        lock: Option<&Lock>,
        progress: &dyn Progress,
    ) -> Result<Results> {
        let (mut catalogue, entries, split) = self.split(path, downloads, lock, progress)?;
        let Measure {
            settings,
            rules,
            allow_overlap,
            only_transcribed,
        } = &self.measure;
        let rules = rules.as_ref().map(|rules| rules.fingerprint());
        let cache_key = sha256(format!(
            "{} {settings:?} {rules:?} {allow_overlap} {only_transcribed} {}",
            split.recipe, self.repeats
        ));
        let (measured, explanations, notes) = match catalogue.result(&self.name, &cache_key)? {
            Some(stored) => stored,
            None => {
                let (corpus, recorder) = (
                    catalogue.corpus(&split)?,
                    Recorder(progress, Default::default()),
                );
                let mut measured = self.measure.run(&corpus, &recorder)?;
                self.measure.repeat(
                    &mut measured,
                    self.repeats,
                    |repeat| Design::again(&mut catalogue, &split, repeat, &()),
                    &(),
                )?;
                let explanations = measured.explain(&corpus, progress)?;
                let result = (
                    measured,
                    explanations,
                    recorder.1.into_inner().unwrap_or_default(),
                );
                catalogue.store_result(&self.name, &cache_key, &result)?;
                result
            }
        };
        let results = Results {
            entries,
            split,
            measured,
            explanations,
            notes,
        };
        results.notes.iter().for_each(|note| progress.note(note));
        lock.iter()
            .try_for_each(|lock| lock.check(&Lock::of(self, &results)))?;
        Ok(results)
    }

    /// Runs the stages as far as the split, and gives its texts.
    pub fn corpus(&self, path: &Path, progress: &dyn Progress) -> Result<Corpus> {
        let (catalogue, _, split) = self.split(path, path, None, progress)?;
        catalogue.corpus(&split)
    }

    fn split(
        &self,
        path: &Path,
        downloads: &Path,
        lock: Option<&Lock>,
        progress: &dyn Progress,
    ) -> Result<(Catalogue, Vec<Entry>, Split)> {
        if self.sources.is_empty() && !path.exists() {
            refuse!(
                Setting,
                "the study has no [[source]], and there is no catalogue {}; `dair init` shows how to name texts",
                path.display()
            );
        }
        let mut catalogue = Catalogue::create(path)?;
        let entries = self.import(&mut catalogue, &Catalogue::create(downloads)?, progress)?;
        lock.iter()
            .try_for_each(|lock| lock.check(&Lock::of_inputs(self, &entries)))?;
        catalogue.store_scheme(&self.scheme)?;
        let split = self.design.split(
            &mut catalogue,
            &self.name,
            entries.clone(),
            &self.scheme,
            progress,
        )?;
        Ok((catalogue, entries, split))
    }

    /// The texts of the study's sources; with no sources, all that the catalogue holds.
    fn import(
        &self,
        catalogue: &mut Catalogue,
        downloads: &Catalogue,
        progress: &dyn Progress,
    ) -> Result<Vec<Entry>> {
        let (mut ids, mut faults) = (BTreeSet::new(), Vec::new());
        let fetcher = Fetcher::new(&self.network, downloads, &self.scheme, progress)?;
        for (location, import) in &self.sources {
            let imported = import.run(catalogue, location.files(&fetcher)?, progress)?;
            progress.note(&imported.summary());
            ids.extend(imported.texts.iter().map(|(id, _)| *id));
            faults.extend(imported.faults.iter().map(|fault| format!("\n  {fault}")));
        }
        if !faults.is_empty() {
            // Results from part of the corpus would look like the study's.
            refuse!(
                Setting,
                "the study stopped at {}; the other texts are in the catalogue:{}",
                counted(faults.len(), "fault"),
                faults.concat()
            );
        }
        let mut entries = catalogue.entries()?;
        entries.retain(|entry| self.sources.is_empty() || ids.contains(&entry.id));
        Ok(entries)
    }
}
