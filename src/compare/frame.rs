//! What was sampled for a table, and how.

use serde::{Deserialize, Serialize};

use super::units::Stratum;
use crate::model::corpus::{Corpus, Group, Text};
use crate::model::label::Label;
use crate::model::metadata::author::MAX_UNKNOWN_SHARE;
use crate::split::Survey;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub labels: Vec<Label>,
    /// In order of their groups.
    pub units: Vec<SampledUnit>,
    /// The field that makes units, or `text`.
    pub unit: String,
    pub groups_are_authors: bool,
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

    pub fn units_of(&self, group: usize) -> std::ops::Range<usize> {
        let first_of = |group: usize| self.units.partition_point(|unit| unit.group < group);
        first_of(group)..first_of(group + 1)
    }

    /// Whether too many of these units may be by one author for them to count as independent.
    pub fn are_unknown(&self, units: impl Iterator<Item = usize>) -> bool {
        let shares: Vec<f64> = units.map(|unit| self.units[unit].unknown_share).collect();
        shares.iter().sum::<f64>() > MAX_UNKNOWN_SHARE * shares.len() as f64 + f64::EPSILON
    }
}
