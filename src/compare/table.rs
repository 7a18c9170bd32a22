//! The author table: a sample of each unit, under the model of every other sample.

use std::borrow::Cow;
use std::f64::consts::LN_2;

use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::sampling::{MAX_UNITS, thinned};
use super::units::{self, Stratum, Unit};
use super::{Sampling, passages, random_for};
use crate::catalogue::{Catalogue, Entry};
use crate::distance::Measure;
use crate::error::refuse;
use crate::model::corpus::{Corpus, Group, Text};
use crate::model::label::Label;
use crate::model::metadata::Scheme;
use crate::model::text::{counted, nfc, some_of, thousands, without};
use crate::ngram::{MutualScores, Settings, mutual_scores, opening};
use crate::screen::{Audit, policy};
use crate::split::{Candidate, Design, Pool, Survey};
use crate::{Progress, Result};

/// Each group then still has three units in the table.
const MAX_GROUPS: usize = MAX_UNITS / 3;

/// A sample of each author, scored under a model of each other sample.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # dair::Study::load("sample")?.run(&folder, &())?;
/// use dair::{AuthorTable, Catalogue, Design, Measure, Sampling};
///
/// let catalogue = Catalogue::read_only(folder.path().join("dair.db"))?;
/// let (design, sampling, measure) = (Design::default(), Sampling::default(), Measure::default());
/// let table = AuthorTable::of(&catalogue, &design, &sampling, &catalogue.scheme()?, &measure, &())?;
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

/// What was sampled, and how.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub labels: Vec<Label>,
    /// In order of their groups.
    pub units: Vec<SampledUnit>,
    /// The field that makes units, or `text`.
    pub unit: String,
    /// The fields that make strata, and whether the user named them.
    pub within: Vec<String>,
    pub within_is_given: bool,
    /// The symbols of a sample, and whether the user gave their number.
    pub sample: usize,
    pub sample_is_given: bool,
    pub seed: u64,
    /// The units that there were, before any were passed over for their number.
    pub all_units: usize,
    pub survey: Survey,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SampledUnit {
    pub name: String,
    pub group: usize,
    pub stratum: Stratum,
    /// The authors, or the like, that were pooled in it.
    pub members: usize,
    /// How many of them are anonymous.
    pub anonymous: usize,
    pub texts: usize,
    pub words: u64,
    /// The share of it that has no value for the field that makes units.
    pub unknown_share: f64,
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

impl Frame {
    pub(super) fn corpus(&self, samples: &[Text]) -> Corpus {
        let group = |label: &Label| Group {
            label: label.clone(),
            ..Group::default()
        };
        let mut groups: Vec<Group> = self.labels.iter().map(group).collect();
        for (unit, sample) in self.units.iter().zip(samples) {
            groups[unit.group].parts.train.push(sample.clone());
        }
        Corpus { groups }
    }
}

/// The mean of the two directions, for each two units: `X = (H + Hᵀ) / 2`, with zeros on its diagonal.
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

/// All that a table is made from, but for the texts.
pub(crate) struct Request<'a> {
    pub design: &'a Design,
    pub sampling: &'a Sampling,
    pub scheme: &'a Scheme,
    pub measure: &'a Measure,
    pub progress: &'a dyn Progress,
}

impl Request<'_> {
    /// `body` gives a text by its place in the audit. Only one unit's texts are held at a time.
    pub fn table(
        &self,
        audit: &Audit,
        body: impl Fn(usize) -> Result<String>,
    ) -> Result<AuthorTable> {
        let Self {
            design,
            sampling,
            scheme,
            measure,
            progress,
        } = *self;
        let pool = Pool::of(design, audit, scheme)?;
        pool.check_has_texts()?;
        check_groups(&pool.labels)?;

        let unit = sampling.unit_field(design, &audit.entries)?;
        let within = sampling.stratum_fields(design, &audit.entries)?;

        let usable_text = |candidate: &Candidate| {
            progress.go_on()?;
            let omitted = policy::omitted(
                &audit.entries[candidate.text],
                &audit.findings[candidate.text],
            );
            Ok(composed(without(body(candidate.text)?, &omitted)))
        };
        let enough = sampling.largest_size();
        let mut symbols = Vec::new();
        for candidate in &pool.candidates {
            // A word is two symbols at least, so a long text need not be read.
            symbols.push(if candidate.words >= enough as u64 {
                enough
            } else {
                opening(&usable_text(candidate)?, enough).1
            });
        }

        let units = units::join(&pool, audit, &symbols, &unit, &within, scheme);
        let sample = sampling.size(&units, pool.labels.len());
        let units = units::pooled(&units, sample);
        check_units(&units, sample, sampling.sample.is_some(), &unit)?;
        let all_units = units.len();
        let seed = design.search_seed();
        let units = thinned(units, pool.labels.len(), seed);

        progress.begin("Sampling", units.len() as u64);
        let mut samples = Vec::new();
        for unit in &units {
            let texts = unit
                .texts
                .iter()
                .map(|&text| usable_text(&pool.candidates[text]));
            let texts: Vec<String> = texts.collect::<Result<_>>()?;
            let first = &audit.entries[pool.candidates[unit.texts[0]].text];
            samples.push(sample_of(unit, &texts, first, sample, seed)?);
            progress.advance(1);
        }
        Ok(AuthorTable {
            scores: score_samples(&samples, &measure.settings, progress)?,
            samples,
            measure: measure.clone(),
            frame: Frame {
                units: units.iter().map(|unit| described(unit, &pool)).collect(),
                survey: Survey::of(&pool, audit, scheme),
                labels: pool.labels,
                unit,
                within,
                within_is_given: !sampling.within.is_empty(),
                sample,
                sample_is_given: sampling.sample.is_some(),
                seed,
                all_units,
            },
        })
    }
}

/// So many `symbols` of a unit's `texts`. The `first` of them gives it its language.
fn sample_of(
    unit: &Unit,
    texts: &[String],
    first: &Entry,
    symbols: usize,
    seed: u64,
) -> Result<Text> {
    let pieces: Vec<&str> = texts.iter().map(String::as_str).collect();
    // Not by the text's hash, which its wrapping would change.
    let phase = random_for(seed, &first.words.to_string()).random();
    let mut sample = Text::new(full_name(unit), passages::sample(&pieces, symbols, phase));
    if let Some(language) = first.metadata.get("language") {
        sample.metadata.insert("language", language)?;
    }
    Ok(sample)
}

fn composed(body: String) -> String {
    match nfc(&body) {
        Cow::Owned(composed) => composed,
        Cow::Borrowed(_) => body,
    }
}

fn full_name(unit: &Unit) -> String {
    match unit.members {
        1 => unit.name.clone(),
        members => format!("{} and {} more", unit.name, members - 1),
    }
}

fn described(unit: &Unit, pool: &Pool) -> SampledUnit {
    SampledUnit {
        name: full_name(unit),
        group: unit.group,
        stratum: unit.stratum.clone(),
        members: unit.members,
        anonymous: unit.anonymous,
        texts: unit.texts.len(),
        words: unit
            .texts
            .iter()
            .map(|&text| pool.candidates[text].words)
            .sum(),
        unknown_share: unit.unknown_symbols as f64 / unit.symbols as f64,
    }
}

fn check_groups(labels: &[Label]) -> Result<()> {
    let names: Vec<&str> = labels.iter().map(|label| label.name.as_str()).collect();
    if names.len() < 2 {
        refuse!(
            TooLittleText,
            "a comparison needs two groups, and all texts are in {}; choose other groups with --by or --periods",
            some_of(&names)
        );
    }
    if names.len() > MAX_GROUPS {
        refuse!(
            TooLittleText,
            "there are {}, and at most {MAX_GROUPS} can be compared; choose fewer with --by or --where",
            counted(names.len(), "group")
        );
    }
    Ok(())
}

fn check_units(units: &[Unit], sample: usize, sample_is_given: bool, field: &str) -> Result<()> {
    let groups = units.chunk_by(|a, b| a.group == b.group);
    if groups.filter(|units| units.len() >= 2).count() < 2 {
        refuse!(
            TooLittleText,
            "a comparison needs two groups with two units each, where a unit is one {field} with {} symbols, \
             together with any text that shares a passage or `work` with theirs; there {} in all. \
             Add texts, take wider groups, or choose another --unit{}",
            thousands(sample as u64),
            match units.len() {
                1 => "is 1".to_owned(),
                units => format!("are {units}"),
            },
            if sample_is_given {
                " or a smaller --sample"
            } else {
                ""
            }
        );
    }
    Ok(())
}
