//! What a study finds: the comparison of its groups and the PLD of its split, or one of them.

use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Stages;
use crate::catalogue::{Cached, Split};
use crate::compare::{Comparison, Request};
use crate::distance::Distances;
use crate::error::refuse;
use crate::model::text::sha256;
use crate::screen::Audit;
use crate::split::{Pool, Survey};
use crate::{Error, Progress, Result};

/// A result, or why the texts do not allow it.
type Attempt<T> = std::result::Result<T, String>;

/// A result with the notes that came up on the way.
type Noted<T> = (T, Vec<String>);

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub survey: Survey,
    pub comparison: Attempt<Comparison>,
    /// Under the study's own seed.
    pub split: Attempt<Split>,
    pub distances: Attempt<Distances>,
    /// What came up while measuring.
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Compared {
    survey: Survey,
    comparison: Attempt<Comparison>,
}

impl Stages<'_> {
    /// Fails only if the texts allow neither a comparison nor distances.
    pub fn outcome(&mut self) -> Result<Outcome> {
        let split = self.split();
        let split = self.attempt(split)?;
        let measured = match &split {
            Ok(split) => self.attempt(self.distances(split))?,
            Err(reason) => Err(reason.clone()),
        };
        let (Compared { survey, comparison }, notes) = self.compared()?;
        // Both have notes on the same rules, and those of the distances are on more text.
        let (distances, notes) = match measured {
            Ok((distances, notes)) => (Ok(distances), notes),
            Err(reason) => (Err(reason), notes),
        };
        for note in &notes {
            self.progress.note(note);
        }
        match (&distances, &comparison) {
            (Err(first), Err(second)) if first == second => refuse!(TooLittleText, "{first}"),
            (Err(first), Err(second)) => refuse!(
                TooLittleText,
                "{first}\nNor can the groups be compared: {second}"
            ),
            (Err(reason), Ok(_)) => self.progress.warn(&format!(
                "the report has the comparison, but no PLD: {reason}"
            )),
            (Ok(_), Err(reason)) => self.progress.warn(&format!(
                "the report has the PLD, but no comparison: {reason}"
            )),
            (Ok(_), Ok(_)) => {}
        }
        Ok(Outcome {
            survey,
            comparison,
            split,
            distances,
            notes,
        })
    }

    /// Tells what the texts do not allow from what went wrong. Overlap in a split that the user
    /// made is theirs to mend or allow.
    fn attempt<T>(&self, result: Result<T>) -> Result<Attempt<T>> {
        match result {
            Err(Error::TooLittleText(reason)) => Ok(Err(reason)),
            Err(Error::Overlap(reason)) if !self.study.design.ready_made => Ok(Err(reason)),
            result => result.map(Ok),
        }
    }

    fn distances(&self, split: &Split) -> Result<Noted<Distances>> {
        let measure = &self.study.measure;
        let repeats = self.study.repeats;
        let key = sha256(format!(
            "{} {} {repeats}",
            split.cache_key,
            measure.cache_key()
        ));
        self.cached(Cached::Results, &key, |progress| {
            let corpus = self.catalogue.corpus(split)?;
            let mut distances = measure.distances(&corpus, progress)?;
            measure.repeat(&mut distances, repeats, &self.catalogue, split, progress)?;
            measure.explain_notable_pairs(&mut distances, &corpus, progress)?;
            Ok(distances)
        })
    }

    fn compared(&self) -> Result<Noted<Compared>> {
        let study = self.study;
        let settings = format!("{:?} {}", study.sampling, study.measure.cache_key());
        let key = study
            .design
            .cache_key(&settings, &self.entries, &study.scheme);
        self.cached(Cached::Comparison, &key, |progress| {
            let audit = Audit::of(&self.catalogue, self.entries.clone(), progress)?;
            let request = Request {
                design: &study.design,
                sampling: &study.sampling,
                scheme: &study.scheme,
                measure: &study.measure,
                progress,
            };
            let table = request.table(&audit, |text| self.catalogue.body(&audit.entries[text]));
            let comparison = self.attempt(table.and_then(|table| table.compare(progress)))?;
            let survey = match &comparison {
                Ok(comparison) => comparison.frame.survey.clone(),
                Err(_) => {
                    let pool = self.attempt(Pool::of(&study.design, &audit, &study.scheme))?;
                    pool.map_or_else(
                        |_| Survey::default(),
                        |pool| Survey::of(&pool, &audit, &study.scheme),
                    )
                }
            };
            Ok(Compared { survey, comparison })
        })
    }

    /// Does some work, unless it is stored.
    fn cached<T: Serialize + DeserializeOwned>(
        &self,
        kind: Cached,
        key: &str,
        work: impl FnOnce(&dyn Progress) -> Result<T>,
    ) -> Result<Noted<T>> {
        if let Some(stored) = self.catalogue.cached(kind, key)? {
            return Ok(stored);
        }
        let recorder = Recorder {
            progress: self.progress,
            notes: Mutex::default(),
        };
        let value = work(&recorder)?;
        let noted = (
            value,
            recorder
                .notes
                .into_inner()
                .expect("taking a note does not panic"),
        );
        self.catalogue.cache(kind, key, &noted)?;
        Ok(noted)
    }
}

/// Keeps notes, so that stored results can repeat them.
struct Recorder<'a> {
    progress: &'a dyn Progress,
    notes: Mutex<Vec<String>>,
}

impl Progress for Recorder<'_> {
    fn begin(&self, stage: &str, steps: u64) {
        self.progress.begin(stage, steps);
    }

    fn advance(&self, steps: u64) {
        self.progress.advance(steps);
    }

    fn note(&self, message: &str) {
        self.notes
            .lock()
            .expect("taking a note does not panic")
            .push(message.to_owned());
    }

    fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }
}
