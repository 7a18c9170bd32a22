//! Splits every group to one size: the budget, or if that may shrink, as much as all can give.

use std::collections::BTreeMap;

use super::assign::Splitter;
use super::budget::Budget;
use super::candidate::Candidate;
use super::search::Cost;
use super::shortfall;
use crate::error::refuse;
use crate::model::corpus::{ByPart, Part};
use crate::model::text::thousands;
use crate::screen::{Exclusion, policy};
use crate::{Progress, Result};

// These were set by judgement. They trade the time of a split against words left unused.

/// Whole texts cannot fill parts with every last word, so a group is asked for this share at most.
const MAX_USABLE_SHARE: f64 = 0.995;

/// A group's capacity is found to within this share of itself, and is nothing below the minimum.
const CAPACITY_PRECISION: f64 = 0.01;
const MIN_CAPACITY: f64 = 1e-9;

/// A budget that the groups cannot meet together shrinks in so many small steps, then in large
/// ones, down to a thirtieth or so.
const SMALL_STEPS: usize = 10;
const SMALL_STEP: f64 = 0.98;
const LARGE_STEP: f64 = 0.9;
const MAX_STEPS: usize = 40;

/// The texts that were chosen, and what a reader should know of the choice.
#[derive(Clone, Debug, Default)]
pub(super) struct Assignment {
    /// The part of each candidate that was chosen.
    pub parts: Vec<Option<Part>>,
    /// The words aimed at in each part, if that is the same for all groups.
    pub budget: Option<ByPart<u64>>,
    pub groups_left_out: BTreeMap<usize, Exclusion>,
    /// What limited the budget, and what was left out.
    pub notes: Vec<String>,
}

/// Splits the groups of these names.
pub(super) fn split(
    candidates: &[Candidate],
    names: &[&str],
    budget: Budget,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Assignment> {
    let groups = Groups {
        splitter: Splitter::new(candidates, names.len(), progress),
        names,
        budget,
    };
    let capacities = groups.capacities()?;
    let usual = groups.usual_capacity(&capacities)?;

    let mut assignment = Assignment::default();
    let mut kept = Vec::new();
    let mut least_share: f64 = 1.0;
    for Capacity { group, share } in capacities {
        if let Some(exclusion) = policy::exclusion_of_group(names[group], share, usual) {
            assignment.groups_left_out.insert(group, exclusion);
            let note = format!("left out as too thin: {}", groups.shortfall(group));
            assignment.notes.push(note);
        } else {
            kept.push(group);
            least_share = least_share.min(share);
        }
    }

    let fit = groups.fit_budget(&kept, least_share)?;
    if fit.words != budget.words {
        assignment.notes.push(format!(
            "the budget is {} training and {} test words a group, because {}",
            thousands(fit.words.train),
            thousands(fit.words.test),
            groups.shortfall(fit.limiting_group)
        ));
    }
    assignment.parts = groups.splitter.best(&kept, &|_| fit.words, seed)?;
    assignment.budget = Some(fit.words);
    Ok(assignment)
}

/// The greatest share of the budget, up to all of it, that a group could fill by itself.
struct Capacity {
    group: usize,
    share: f64,
}

/// A budget that all groups can meet together.
struct Fit {
    words: ByPart<u64>,
    limiting_group: usize,
}

struct Groups<'a> {
    splitter: Splitter<'a>,
    names: &'a [&'a str],
    budget: Budget,
}

impl Groups<'_> {
    /// Smallest first, which is the order in which groups choose: they have the least choice.
    fn capacities(&self) -> Result<Vec<Capacity>> {
        let mut capacities = Vec::new();
        for group in 0..self.names.len() {
            let share = self.capacity(group)?;
            capacities.push(Capacity { group, share });
        }
        let supply = |capacity: &Capacity| self.splitter.supply(capacity.group).total();
        capacities.sort_by(|a, b| a.share.total_cmp(&b.share).then(supply(a).cmp(&supply(b))));
        Ok(capacities)
    }

    /// Found by bisection.
    fn capacity(&self, group: usize) -> Result<f64> {
        let supply = self.splitter.supply(group).total() as f64 / self.budget.total() as f64;
        if supply >= 1.0 && self.splitter.can_fill(group, self.budget.words)? {
            return Ok(1.0);
        }
        let can_fill = |share| self.splitter.can_fill(group, self.budget.scaled(share));
        let mut low = 0.0;
        let mut high = supply.min(1.0) * MAX_USABLE_SHARE;
        if can_fill(high)? {
            return Ok(high);
        }
        if !can_fill(low)? {
            return Ok(low);
        }
        while high - low > CAPACITY_PRECISION * high && high > MIN_CAPACITY {
            let middle = (low + high) / 2.0;
            if can_fill(middle)? {
                low = middle;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    /// The median among the groups that can be split at all, but never the greatest of several,
    /// so that two groups at least are kept. Fails if there are not two to keep, or if a group
    /// falls short of a budget that may not shrink.
    fn usual_capacity(&self, sorted: &[Capacity]) -> Result<f64> {
        let short = &sorted[..sorted.partition_point(|capacity| capacity.share < 1.0)];
        if !self.budget.may_shrink && !short.is_empty() {
            let shortfalls = self.shortfalls(short);
            refuse!(
                TooLittleText,
                "the budget cannot be met:{shortfalls}\n\
                 Add texts, ask for fewer words, or leave a group out with a `where` filter."
            );
        }
        let splittable = &sorted[sorted.partition_point(|capacity| capacity.share == 0.0)..];
        match splittable {
            [] => refuse!(
                TooLittleText,
                "no group can be split:{}",
                self.shortfalls(sorted)
            ),
            [only] if sorted.len() > 1 => refuse!(
                TooLittleText,
                "only {} can be split, and a distance needs two groups:{}\n\
                 To split it alone, choose its texts with a `where` filter.",
                self.names[only.group],
                self.shortfalls(&sorted[..sorted.len() - 1])
            ),
            [only] => Ok(only.share),
            _ => Ok(splittable[(splittable.len() / 2).min(splittable.len() - 2)].share),
        }
    }

    /// Starts from the `capacity` of the first of the `groups`, which is the least. Whole texts
    /// fit some budgets and overshoot others, so a few smaller ones are tried too.
    fn fit_budget(&self, groups: &[usize], capacity: f64) -> Result<Fit> {
        let mut best = None;
        let mut least_excess = i64::MAX;
        let mut limiting_group = groups[0];
        let mut share = capacity;
        for step in 0..=MAX_STEPS {
            let words = if share < 1.0 {
                self.budget.scaled(share)
            } else {
                self.budget.words
            };
            let outcome = self
                .splitter
                .assign(groups, &|_| words, Cost::fits_budget, None)?;
            if let Some(unfilled) = outcome.costs.iter().position(|cost| !cost.fills_budget()) {
                if best.is_none() {
                    limiting_group = groups[unfilled];
                }
            } else if outcome.excess() < least_excess {
                least_excess = outcome.excess();
                best = Some(words);
            }

            let is_small_step = step < SMALL_STEPS;
            let seeks_closer_fit = least_excess > 0 && is_small_step && capacity < 1.0;
            if !self.budget.may_shrink || (best.is_some() && !seeks_closer_fit) {
                break;
            }
            share *= if is_small_step {
                SMALL_STEP
            } else {
                LARGE_STEP
            };
        }
        let Some(words) = best else {
            refuse!(
                TooLittleText,
                "the budget cannot be met: {} shares too many works, passages or authors with \
                 other groups; ask for fewer words, or leave it out with a `where` filter",
                self.names[limiting_group]
            );
        };
        Ok(Fit {
            words,
            limiting_group,
        })
    }

    /// A line for each of these groups.
    fn shortfalls(&self, groups: &[Capacity]) -> String {
        let line = |capacity: &Capacity| format!("\n  {}", self.shortfall(capacity.group));
        groups.iter().map(line).collect()
    }

    fn shortfall(&self, group: usize) -> String {
        let texts: Vec<&Candidate> = self.splitter.texts(group).collect();
        shortfall::describe(self.names[group], &texts, &self.budget)
    }
}
