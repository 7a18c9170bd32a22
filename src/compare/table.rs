//! The author table: a sample of each unit, under the model of every other sample.

use std::f64::consts::LN_2;

use rayon::prelude::*;

use super::frame::Frame;
use super::{Request, Sampling};
use crate::catalogue::Catalogue;
use crate::distance::Measure;
use crate::error::refuse;
use crate::model::corpus::{Corpus, Text};
use crate::model::metadata::Scheme;
use crate::ngram::{MutualScores, Settings, mutual_scores};
use crate::screen::Audit;
use crate::split::Design;
use crate::{Progress, Result};

/// A sample of each author, scored under a model of each other sample.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # dair::Study::load("sample")?.run(&folder, &())?;
/// use dair::{AuthorTable, Catalogue, Design, Measure, Sampling};
///
/// let catalogue = Catalogue::read_only(folder.path().join("dair.db"))?;
/// let (design, sampling, measure) = (Design::default(), Sampling::default(), Measure::default());
/// let scheme = catalogue.scheme()?;
/// let table = AuthorTable::of(&catalogue, &design, &sampling, &scheme, &measure, &())?;
/// let comparison = table.compare(&())?;
/// println!("{:?}", comparison.difference("pt_XIX-2", "es_XIX-2")?.verdict);
/// # Ok::<(), dair::Error>(())
/// ```
pub struct AuthorTable {
    pub(crate) frame: Frame,
    /// One for each unit.
    pub(crate) samples: Vec<Text>,
    pub(super) scores: MutualScores,
    pub(super) measure: Measure,
}

impl AuthorTable {
    /// The table of the catalogue's texts, screened as for a split. Of the design, only the
    /// filters, the groups and the seed count.
    pub fn of(
        catalogue: &Catalogue,
        design: &Design,
        sampling: &Sampling,
        scheme: &Scheme,
        measure: &Measure,
        progress: &dyn Progress,
    ) -> Result<Self> {
        sampling.check()?;
        let audit = Audit::of(catalogue, catalogue.entries()?, progress)?;
        let request = Request {
            design,
            sampling,
            scheme,
            measure,
            progress,
        };
        request.table(&audit, |text| catalogue.body(&audit.entries[text]))
    }

    /// The same for texts that are in no catalogue.
    pub fn of_texts(
        mut texts: Vec<Text>,
        design: &Design,
        sampling: &Sampling,
        scheme: &Scheme,
        measure: &Measure,
        progress: &dyn Progress,
    ) -> Result<Self> {
        sampling.check()?;
        texts.sort_by(|a, b| a.name.cmp(&b.name));
        let audit = Audit::of_texts(&texts, progress)?;
        let request = Request {
            design,
            sampling,
            scheme,
            measure,
            progress,
        };
        request.table(&audit, |text| Ok(texts[text].body.clone()))
    }

    /// The samples in their groups, as the part `train`. Each is named after its unit.
    pub fn samples(&self) -> Corpus {
        self.frame.corpus(&self.samples)
    }

    /// The bits per symbol of one sample under the model of another. Both are counted from 0.
    pub(crate) fn bits(&self, model: usize, sample: usize) -> f64 {
        bits(&self.scores, &self.scores.symbols, model, sample)
    }
}

/// Bits under the `scores`, for each of so many `symbols`.
fn bits(scores: &MutualScores, symbols: &[u64], model: usize, sample: usize) -> f64 {
    scores.surprisal(model, sample) / LN_2 / symbols[sample] as f64
}

/// The mean of the two directions, `X = (H + Hᵀ) / 2`, with zeros on its diagonal.
pub(super) struct Symmetric(pub Vec<Vec<f64>>);

impl Symmetric {
    /// In bits for each of so many `symbols`.
    pub fn of(scores: &MutualScores, symbols: &[u64]) -> Self {
        let mean = |a: usize, b: usize| {
            if a == b {
                0.0
            } else {
                (bits(scores, symbols, a, b) + bits(scores, symbols, b, a)) / 2.0
            }
        };
        let row = |a| (0..symbols.len()).map(|b| mean(a, b)).collect();
        Self((0..symbols.len()).into_par_iter().map(row).collect())
    }
}

pub(super) fn score_samples(
    samples: &[Text],
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<MutualScores> {
    let bodies: Vec<&str> = samples.iter().map(|sample| sample.body.as_str()).collect();
    let scores = mutual_scores(&bodies, settings, progress)?;
    if let Some(empty) = scores.symbols.iter().position(|&symbols| symbols == 0) {
        refuse!(
            TooLittleText,
            "the sample of {} has no letters; set its texts aside",
            samples[empty].name
        );
    }
    Ok(scores)
}
