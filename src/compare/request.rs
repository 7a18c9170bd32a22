//! From screened texts to the samples of a table.

use std::borrow::Cow;

use rand::RngExt;

use super::frame::{Frame, SampledUnit};
use super::sampling::{MAX_UNITS, thinned};
use super::table::score_samples;
use super::units::{self, Unit};
use super::{AuthorTable, Sampling, passages, random_for};
use crate::catalogue::Entry;
use crate::distance::Measure;
use crate::error::refuse;
use crate::model::corpus::Text;
use crate::model::label::Label;
use crate::model::metadata::Scheme;
use crate::model::text::{counted, nfc, some_of, thousands, without};
use crate::ngram::opening;
use crate::screen::{Audit, policy};
use crate::split::{Candidate, Design, Pool, Survey};
use crate::{Progress, Result};

/// Each group then still has three units in the table.
const MAX_GROUPS: usize = MAX_UNITS / 3;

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
                groups_are_authors: design.groups_are_authors(),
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
            "a comparison needs two groups, and all texts are in {}; choose other groups with \
             --by or --periods",
            some_of(&names)
        );
    }
    if names.len() > MAX_GROUPS {
        refuse!(
            TooLittleText,
            "there are {}, and at most {MAX_GROUPS} can be compared; choose fewer with --by or \
             --where",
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
            "a comparison needs two groups with two units each, where a unit is one {field} with \
             {} symbols, together with any text that shares a passage or `work` with theirs; \
             there {} in all. Add texts, take wider groups, or choose another --unit{}",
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
