//! Runs the stages in order: a whole study from its file, or screening and splitting alone.

mod audit;
mod design;
mod file;
mod grouping;
mod lock;

use std::collections::BTreeSet;
use std::path::Path;

pub use audit::{Audit, Objection};
pub use design::{Design, Pool};
pub use file::{Study, TEMPLATE};
pub use lock::Lock;
use serde::{Deserialize, Serialize};

use crate::catalogue::{Catalogue, Entry, Split};
use crate::corpus::Corpus;
use crate::distance::{Matrix, Overlap};
use crate::error::refuse;
use crate::fetch::Fetcher;
use crate::text::{counted, sha256};
use crate::{Progress, Result};

/// The distances in one spelling.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spelling {
    /// `original` or `transcribed`.
    pub name: String,
    /// The distances.
    pub matrix: Matrix,
}

/// What a study found.
#[derive(Clone, Debug)]
pub struct Results {
    /// The study's texts.
    pub entries: Vec<Entry>,
    /// How they were split.
    pub split: Split,
    /// How much test text stands in training text.
    pub overlap: Overlap,
    /// The original spelling, then the transcribed one if the study has rules.
    pub spellings: Vec<Spelling>,
}

/// Measures the overlap in a corpus. Too much is an error, or if it is allowed, a note.
pub fn checked_overlap(corpus: &Corpus, allowed: bool, progress: &dyn Progress) -> Result<Overlap> {
    corpus.check_measurable()?;
    let overlap = Overlap::of(corpus, progress);
    if !allowed {
        overlap.check(corpus)?;
    } else if !overlap.excessive().is_empty() {
        progress.note(&format!(
            "test text also stands in training text, which makes these distances too low:{}",
            overlap.describe(corpus)
        ));
    }
    Ok(overlap)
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
        self.1.lock().into_iter().for_each(|mut notes| notes.push(message.to_owned()));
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
        let mut catalogue = if self.sources.is_empty() { Catalogue::open(path)? } else { Catalogue::create(path)? };
        let entries = self.import(&mut catalogue, &Catalogue::create(downloads)?, progress)?;
        lock.iter().try_for_each(|lock| lock.check(&Lock::of_inputs(self, &entries)))?;
        catalogue.store_scheme(&self.scheme)?;
        let split = self.design.split(&mut catalogue, &self.name, entries.clone(), &self.scheme, progress)?;

        let rules = self.rules.as_ref().map(|rules| rules.fingerprint());
        let recipe = sha256(format!("{} {:?} {rules:?} {}", split.recipe, self.settings, self.allow_overlap));
        let measured = match catalogue.result(&self.name, &recipe)? {
            Some(measured) => measured,
            None => {
                let measured = self.measure(catalogue.corpus(&split)?, progress)?;
                catalogue.store_result(&self.name, &recipe, &measured)?;
                measured
            }
        };
        let (overlap, spellings, notes) = measured;
        notes.iter().for_each(|note| progress.note(note));
        let results = Results { entries, split, overlap, spellings };
        lock.iter().try_for_each(|lock| lock.check(&Lock::of(self, &results)))?;
        Ok(results)
    }

    /// The texts of the study's sources; with no sources, all that the catalogue holds.
    fn import(&self, catalogue: &mut Catalogue, downloads: &Catalogue, progress: &dyn Progress) -> Result<Vec<Entry>> {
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
                "the study stopped at {}; the other texts are in the catalogue:{}",
                counted(faults.len(), "fault"),
                faults.concat()
            );
        }
        let mut entries = catalogue.entries()?;
        entries.retain(|entry| self.sources.is_empty() || ids.contains(&entry.id));
        Ok(entries)
    }

    fn measure(&self, corpus: Corpus, progress: &dyn Progress) -> Result<(Overlap, Vec<Spelling>, Vec<String>)> {
        let progress = &Recorder(progress, Default::default());
        let overlap = checked_overlap(&corpus, self.allow_overlap, progress)?;
        let measure = |name: &str, corpus: &Corpus| {
            Matrix::measure(corpus, &self.settings, progress).map(|matrix| Spelling { name: name.to_owned(), matrix })
        };
        let mut spellings = vec![measure("original", &corpus)?];
        if let Some(rules) = &self.rules {
            let transcribed = rules.apply_to(&corpus, progress)?;
            drop(corpus);
            spellings.push(measure("transcribed", &transcribed)?);
        }
        Ok((overlap, spellings, progress.1.lock().map(|notes| notes.clone()).unwrap_or_default()))
    }
}
