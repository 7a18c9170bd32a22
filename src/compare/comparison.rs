//! Every pair of groups: its excess, interval, test and verdict.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::contrast::{Contrast, Jackknifed, Sides};
use super::frame::Frame;
use super::permutation::{self, holm};
use super::table::Symmetric;
use super::{AuthorTable, map, random_for};
use crate::distance::{Estimate, Variance};
use crate::error::refuse;
use crate::model::label::{Label, Pair};
use crate::{Progress, Result};

/// The chance that any pair is wrongly said to differ.
pub(crate) const SIGNIFICANCE: f64 = 0.05;

/// Whether the groups of a corpus differ, pair by pair.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub(crate) frame: Frame,
    /// By their first group, then by their second.
    pub(crate) differences: Vec<Difference>,
    /// Each unit's place on a map.
    pub(crate) places: Vec<[f64; 2]>,
    pub(crate) has_rules: bool,
}

/// What can be said of two groups.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub(crate) pair: Pair,
    /// How many units of each group were compared, the earlier group first.
    pub units: [usize; 2],
    /// In bits per symbol. There is none unless each group has two units.
    pub excess: Option<Estimate>,
    /// The share of random deals of the units that give an excess as large.
    pub p: Option<f64>,
    /// The same, adjusted for the number of pairs that were tested.
    pub p_adjusted: Option<f64>,
    /// There is none if no test was possible.
    pub verdict: Option<Verdict>,
    /// The per cent of the excess that the rules remove, beyond what random mergers of letters do.
    pub spelling_share: Option<Estimate>,
    /// The fields within whose values the groups were compared.
    pub within: Vec<String>,
    pub(crate) obstacle: Option<Obstacle>,
    /// The least p that its units could have given.
    pub(crate) least_p: Option<f64>,
}

/// The outcome of a test. No test can show that two groups are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The adjusted p is 0.05 or less.
    Differs,
    /// These texts do not show a difference. More might.
    Undetermined,
}

/// Why a pair has no test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Obstacle {
    TooFewUnits,
    UnknownUnits,
    NoSharedStratum,
}

impl Comparison {
    /// The names of the groups, in order.
    pub fn groups(&self) -> Vec<&str> {
        self.frame
            .labels
            .iter()
            .map(|label| label.name.as_str())
            .collect()
    }

    /// What can be said of two groups, named in either order.
    pub fn difference(&self, group: &str, other: &str) -> Result<&Difference> {
        let find = |name| Label::find(self.frame.labels.iter(), name);
        match self.between(find(group)?, find(other)?) {
            Some(difference) => Ok(difference),
            None => refuse!(NotFound, "name two different groups, not `{group}` twice"),
        }
    }

    /// Every excess, p and share.
    pub(crate) fn figures(&self) -> Vec<f64> {
        let value = |estimate: Option<Estimate>| Some(estimate?.value);
        let figures = self
            .differences
            .iter()
            .flat_map(|pair| [value(pair.excess), pair.p, value(pair.spelling_share)]);
        figures.flatten().collect()
    }

    /// There is none between a group and itself.
    pub(crate) fn between(&self, a: usize, b: usize) -> Option<&Difference> {
        let key = |difference: &Difference| (difference.pair.a, difference.pair.b);
        let at = self
            .differences
            .binary_search_by_key(&(a.min(b), a.max(b)), key);
        Some(&self.differences[at.ok()?])
    }
}

impl AuthorTable {
    /// Compares every two groups. If the measure has rules, those that differ get spelling's share.
    pub fn compare(&self, progress: &dyn Progress) -> Result<Comparison> {
        let table = Symmetric::of(&self.scores, &self.scores.symbols);
        let pairs: Vec<Pair> = Pair::all(self.frame.labels.len()).collect();
        let has_two_units = |group: usize| self.frame.units_of(group).len() >= 2;
        let testable = pairs
            .iter()
            .filter(|pair| has_two_units(pair.a) && has_two_units(pair.b))
            .count();
        progress.begin("Testing", pairs.len() as u64);
        let compared = pairs.par_iter().with_max_len(1).map(|&pair| {
            progress.go_on()?;
            progress.advance(1);
            Ok(compare_pair(&self.frame, &table, pair, testable))
        });
        let (compared, places) = rayon::join(
            || compared.collect::<Result<(Vec<_>, Vec<_>)>>(),
            || map::places(&table),
        );
        let (mut differences, contrasts): (Vec<Difference>, Vec<Contrast>) = compared?;

        let p: Vec<f64> = differences.iter().filter_map(|pair| pair.p).collect();
        let tested = differences.iter_mut().filter(|pair| pair.p.is_some());
        for (difference, adjusted) in tested.zip(holm(&p)) {
            difference.p_adjusted = Some(adjusted);
            let differs = adjusted <= SIGNIFICANCE
                && difference.excess.is_some_and(|excess| excess.value > 0.0);
            difference.verdict = Some(if differs {
                Verdict::Differs
            } else {
                Verdict::Undetermined
            });
        }

        let mut differing = Vec::new();
        let mut to_share = Vec::new();
        for (difference, contrast) in differences.iter_mut().zip(&contrasts) {
            if let (Some(Verdict::Differs), Some(excess)) = (difference.verdict, difference.excess)
            {
                differing.push(difference);
                to_share.push((contrast, excess.value));
            }
        }
        for (difference, share) in differing
            .into_iter()
            .zip(self.spelling_shares(&to_share, progress)?)
        {
            difference.spelling_share = share;
        }
        Ok(Comparison {
            frame: self.frame.clone(),
            differences,
            places,
            has_rules: self.measure.rules.is_some(),
        })
    }
}

/// All that can be said of a pair apart from the others, of which there are so many.
fn compare_pair(
    frame: &Frame,
    table: &Symmetric,
    pair: Pair,
    pairs: usize,
) -> (Difference, Contrast) {
    let sides: Sides = [pair.a, pair.b].map(|group| frame.units_of(group).collect());
    let mut contrast = Contrast::like_with_like(frame, &sides);
    let mut difference = Difference {
        pair,
        units: [sides[0].len(), sides[1].len()],
        excess: None,
        p: None,
        p_adjusted: None,
        verdict: None,
        spelling_share: None,
        within: Vec::new(),
        obstacle: None,
        least_p: None,
    };
    if sides.iter().any(|units| units.len() < 2) {
        difference.obstacle = Some(Obstacle::TooFewUnits);
        return (difference, contrast);
    }
    if contrast.strata.is_empty() {
        difference.obstacle = Some(Obstacle::NoSharedStratum);
        contrast = Contrast::within(Vec::new(), frame, &sides);
    }
    let is_unknown = |side: usize| {
        frame.are_unknown(sides[side].iter().copied()) || frame.are_unknown(contrast.units(side))
    };
    if is_unknown(0) || is_unknown(1) {
        difference.obstacle = Some(Obstacle::UnknownUnits);
    }
    difference.units = [0, 1].map(|side| contrast.units(side).count());
    difference.within = contrast
        .fields
        .iter()
        .map(|&field| frame.within[field].clone())
        .collect();

    let excess = Jackknifed::combine(&[contrast.means(table)], |means| means[0].excess);
    let mut margin = None;
    if difference.obstacle.is_none() {
        margin = excess.variances().as_deref().map(Variance::margin);
        let names = format!(
            "{} {}",
            frame.labels[pair.a].name, frame.labels[pair.b].name
        );
        let test = permutation::test(&contrast, table, pairs, &mut random_for(frame.seed, &names));
        difference.p = Some(test.p);
        difference.least_p = Some(test.least_p);
    }
    difference.excess = Some(Estimate::within(excess.whole, margin));
    (difference, contrast)
}
