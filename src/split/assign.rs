//! Splits groups one after another, each within what the earlier ones have settled.

use foldhash::{HashMap, HashSet};

use super::candidate::{Candidate, WordsByGenre};
use super::search::{Cost, EarlierGroups, Goal, Problem, Solution};
use crate::model::corpus::{ByPart, Part};
use crate::model::text::shingles::mix;
use crate::{Progress, Result};

/// The seed of every search that decides whether a corpus can be split, and at what size. The
/// user's seed only chooses among splits of that size, so that no seed fails where another works.
const FIXED_SEED: u64 = 1;

/// A split that minds nothing but its sizes is taken if it has less excess by this much, which is
/// ten points. Set by judgement.
const MIN_EXCESS_SAVED: i64 = 100_000_000;

pub(super) struct Splitter<'a> {
    candidates: &'a [Candidate],
    /// The candidates of each group.
    members: Vec<Vec<usize>>,
    /// For each candidate, whether it shares a constraint with one of another group.
    is_cross_linked: Vec<bool>,
    progress: &'a dyn Progress,
}

/// The outcome of splitting some groups.
pub(super) struct Outcome {
    /// The part of each candidate that was chosen.
    pub parts: Vec<Option<Part>>,
    /// The least cost that was found for each of those groups.
    pub costs: Vec<Cost>,
}

impl Outcome {
    fn deficit(&self) -> i64 {
        self.costs.iter().map(|cost| cost.deficit).sum()
    }

    pub fn excess(&self) -> i64 {
        self.costs.iter().map(|cost| cost.excess).sum()
    }
}

impl<'a> Splitter<'a> {
    pub fn new(candidates: &'a [Candidate], groups: usize, progress: &'a dyn Progress) -> Self {
        let mut members = vec![Vec::new(); groups];
        for (at, candidate) in candidates.iter().enumerate() {
            members[candidate.group].push(at);
        }
        Self {
            candidates,
            members,
            is_cross_linked: cross_linked(candidates),
            progress,
        }
    }

    pub fn texts(&self, group: usize) -> impl ExactSizeIterator<Item = &Candidate> {
        self.members[group].iter().map(|&at| &self.candidates[at])
    }

    /// All the words that a group has.
    pub fn supply(&self, group: usize) -> WordsByGenre {
        WordsByGenre::of(self.texts(group))
    }

    /// Whether a group could fill this budget if there were no other groups.
    pub fn can_fill(&self, group: usize, budget: ByPart<u64>) -> Result<bool> {
        let problem = Problem::new(self.texts(group), budget, &EarlierGroups::default());
        let solution = problem.solve(FIXED_SEED, Cost::fills_budget, self.progress)?;
        Ok(solution.cost.fills_budget())
    }

    /// The part of each candidate in a split of these groups that is about as good as any found.
    pub fn best(
        &self,
        groups: &[usize],
        budget_of: &dyn Fn(usize) -> ByPart<u64>,
        seed: u64,
    ) -> Result<Vec<Option<Part>>> {
        let thorough = self.assign(groups, budget_of, Cost::is_perfect, Some(seed))?;
        if thorough.costs.iter().all(|cost| cost.fits_budget()) {
            return Ok(thorough.parts);
        }
        // An early group's finer choice can starve a later one.
        let plain = self.assign(groups, budget_of, Cost::fits_budget, None)?;
        if (plain.deficit(), plain.excess() + MIN_EXCESS_SAVED)
            < (thorough.deficit(), thorough.excess())
        {
            return Ok(plain.parts);
        }
        Ok(thorough.parts)
    }

    /// Splits these groups in turn, searching in each until it reaches the goal. With a seed, each
    /// group then takes the choice that the seed picks among those as good.
    pub fn assign(
        &self,
        groups: &[usize],
        budget_of: &dyn Fn(usize) -> ByPart<u64>,
        goal: Goal,
        seed: Option<u64>,
    ) -> Result<Outcome> {
        let mut parts = vec![None; self.candidates.len()];
        let mut costs = Vec::new();
        let mut earlier = EarlierGroups::default();
        for &group in groups {
            let (problem, mut best) = self.solve(group, budget_of(group), &earlier, goal)?;
            if seed.is_some() {
                best = problem.improve(best, FIXED_SEED, self.progress)?;
            }
            costs.push(best.cost);
            let chosen = match seed {
                Some(seed) => problem.vary(best, seed_of_group(mix(seed), group), self.progress)?,
                None => best.parts,
            };
            for (&at, part) in self.members[group].iter().zip(chosen) {
                parts[at] = part;
                if let Some(part) = part {
                    earlier.add(&self.candidates[at], part);
                }
            }
        }
        Ok(Outcome { parts, costs })
    }

    /// A held-out text bars its relatives in other groups from training. So such texts are held
    /// out only if that gives this group a better size or balance.
    fn solve(
        &self,
        group: usize,
        budget: ByPart<u64>,
        earlier: &EarlierGroups,
        goal: Goal,
    ) -> Result<(Problem, Solution)> {
        let seed = seed_of_group(FIXED_SEED, group);
        let mut problem = Problem::new(self.texts(group), budget, earlier);
        let mut has_cross_links = false;
        for (text, &at) in self.members[group].iter().enumerate() {
            if self.is_cross_linked[at] {
                problem.keep_for_training(text);
                has_cross_links = true;
            }
        }
        let restricted = problem.solve(seed, goal, self.progress)?;
        if !has_cross_links || goal(restricted.cost) || restricted.cost.is_balanced() {
            return Ok((problem, restricted));
        }
        let free_problem = Problem::new(self.texts(group), budget, earlier);
        let free = free_problem.solve(seed, goal, self.progress)?;
        if free.cost.of_size_and_balance() < restricted.cost.of_size_and_balance() {
            return Ok((free_problem, free));
        }
        Ok((problem, restricted))
    }
}

fn seed_of_group(seed: u64, group: usize) -> u64 {
    mix(seed).wrapping_add(group as u64)
}

fn cross_linked(candidates: &[Candidate]) -> Vec<bool> {
    let mut first_group: HashMap<usize, usize> = HashMap::default();
    let mut spanning: HashSet<usize> = HashSet::default();
    for candidate in candidates {
        for &constraint in &candidate.constraints {
            if *first_group.entry(constraint).or_insert(candidate.group) != candidate.group {
                spanning.insert(constraint);
            }
        }
    }
    let spans_groups = |constraint| spanning.contains(constraint);
    candidates
        .iter()
        .map(|candidate| candidate.constraints.iter().any(spans_groups))
        .collect()
}
