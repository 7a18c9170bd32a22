//! What a unit is, what it is compared with, and how large a sample it gives.

use std::ops::RangeInclusive;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::random_for;
use super::units::{Unit, pooled};
use crate::Result;
use crate::catalogue::Entry;
use crate::error::refuse;
use crate::model::metadata::field_name;
use crate::model::text::thousands;
use crate::split::Design;

/// It is fixed, so that figures compare between studies.
pub(crate) const DEFAULT_SAMPLE: usize = 10_000;

/// The samples that may be asked for. A smaller one is a sentence or two, and the sums of a larger
/// one would no longer be exact.
const SAMPLE_RANGE: RangeInclusive<usize> = 200..=1_000_000;

/// The sizes that a sample shrinks through: to the first list's end for the sake of any one group,
/// and further only if no two groups could otherwise be compared.
const SIZES: [usize; 7] = [DEFAULT_SAMPLE, 7000, 5000, 3000, 2000, 1500, 1000];
const LAST_RESORTS: [usize; 4] = [700, 500, 300, 200];

/// The sample shrinks until each group has this many units, or two thirds of all that it could
/// have. Five against five is the fewest for which a test reaches p < 0.01.
pub(crate) const ENOUGH_UNITS: usize = 5;

/// Time and memory grow with the square of the units. With this many, intervals are already
/// narrower than any difference of interest.
pub(super) const MAX_UNITS: usize = 1500;

const DEFAULT_STRATA: [&str; 2] = ["genre", "form"];

/// How texts become samples. These are also the keys of a study's `[compare]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sampling {
    /// The fields within whose values groups are compared, or `none`. By default, genre and form
    /// where they are known.
    pub within: Vec<String>,
    /// The field whose values are the units, or `text`. By default the author, and the work if the
    /// groups are authors.
    pub unit: Option<String>,
    /// The symbols taken from each unit. By default 10,000, or fewer if too few units would remain.
    pub sample: Option<usize>,
}

impl Sampling {
    /// Fails on a sample size that is out of range.
    pub fn check(&self) -> Result<()> {
        if let Some(sample) = self.sample.filter(|sample| !SAMPLE_RANGE.contains(sample)) {
            refuse!(
                Setting,
                "the sample is {sample} symbols, but must be from {} to {}",
                SAMPLE_RANGE.start(),
                thousands(*SAMPLE_RANGE.end() as u64)
            );
        }
        Ok(())
    }

    /// The field that makes units, under a design.
    pub(super) fn unit_field(&self, design: &Design, entries: &[Entry]) -> Result<String> {
        let Some(written) = &self.unit else {
            return Ok(if design.groups_are_authors() {
                "work"
            } else {
                "author"
            }
            .to_owned());
        };
        let field = field_name(written);
        if design.grouping_fields().contains(&field) {
            refuse!(
                Setting,
                "`{field}` makes the groups, so each would be one unit; choose another unit, \
                 such as work"
            );
        }
        if ["text", "file", "name", "id"].contains(&field.as_str()) {
            return Ok("text".to_owned());
        }
        Entry::check_field(entries, &field)?;
        Ok(field)
    }

    /// The fields that make strata, under a design.
    pub(super) fn stratum_fields(&self, design: &Design, entries: &[Entry]) -> Result<Vec<String>> {
        let by = design.grouping_fields();
        let mut fields: Vec<String> = self.within.iter().map(|field| field_name(field)).collect();
        if fields.is_empty() {
            fields.extend(DEFAULT_STRATA.map(str::to_owned));
            // Genre and form go together, so neither can be held still while the other varies.
            if by.iter().any(|field| fields.contains(field)) {
                fields.clear();
            }
            return Ok(fields);
        }
        fields.retain(|field| field != "none");
        for field in &fields {
            Entry::check_field(entries, field)?;
            if by.contains(field) {
                refuse!(
                    Setting,
                    "`{field}` makes the groups, so they cannot be compared within it; take it \
                     out of one or the other"
                );
            }
        }
        Ok(fields)
    }

    /// The most symbols that a unit may be asked for.
    pub(super) fn largest_size(&self) -> usize {
        self.sample.unwrap_or(DEFAULT_SAMPLE)
    }

    /// The size of the samples of these units, which are in so many groups.
    pub(super) fn size(&self, units: &[Unit], groups: usize) -> usize {
        if let Some(size) = self.sample {
            return size;
        }
        let counts = |size: usize| units_by_group(&pooled(units, size), groups);
        let is_comparable =
            |size: &usize| counts(*size).iter().filter(|&&units| units >= 2).count() >= 2;
        let mut floors = SIZES.last().into_iter().chain(&LAST_RESORTS).copied();
        let Some(floor) = floors.find(is_comparable) else {
            return *SAMPLE_RANGE.start();
        };
        let wanted = |most: usize| {
            if most < 2 {
                0
            } else {
                (2 * most).div_ceil(3).min(ENOUGH_UNITS)
            }
        };
        let wanted: Vec<usize> = counts(floor).into_iter().map(wanted).collect();
        let is_enough = |size: &usize| {
            counts(*size)
                .iter()
                .zip(&wanted)
                .all(|(units, wanted)| units >= wanted)
        };
        SIZES.into_iter().find(is_enough).unwrap_or(floor)
    }
}

fn units_by_group(units: &[Unit], groups: usize) -> Vec<usize> {
    let mut counts = vec![0; groups];
    for unit in units {
        counts[unit.group] += 1;
    }
    counts
}

/// At most [`MAX_UNITS`] of these units: all of the small groups', and equal numbers drawn from the
/// others. The units are in order of their groups.
pub(super) fn thinned(units: Vec<Unit>, groups: usize, seed: u64) -> Vec<Unit> {
    let counts = units_by_group(&units, groups);
    let total = |cap: usize| counts.iter().map(|&count| count.min(cap)).sum::<usize>();
    let cap = (1..=MAX_UNITS)
        .take_while(|&cap| total(cap) <= MAX_UNITS)
        .last()
        .unwrap_or(1);
    let mut random = random_for(seed, "units");
    let mut kept = Vec::new();
    for of_group in units.chunk_by(|a, b| a.group == b.group) {
        let mut of_group = of_group.to_vec();
        if of_group.len() > cap {
            of_group.shuffle(&mut random);
            of_group.truncate(cap);
        }
        kept.extend(of_group);
    }
    kept
}
