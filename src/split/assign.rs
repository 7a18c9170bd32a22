//! Splits groups one after another, each within what the earlier ones have settled.

use foldhash::{HashMap, HashSet};

use super::candidate::{Candidate, WordsByGenre};
use super::search::{Cost, EarlierGroups, Goal, Problem, Solution};
use crate::model::corpus::{ByPart, Part};
use crate::model::text::shingles::mix;
use crate::{Progress, Result};

pub(super) struct Splitter<'a> {
    candidates: &'a [Candidate],
    /// The candidates of each group.
    members: Vec<Vec<usize>>,
    /// For each candidate, whether it shares a constraint with one of another group.
    is_cross_linked: Vec<bool>,
    seed: u64,
    progress: &'a dyn Progress,
}

/// The outcome of splitting some groups.
pub(super) struct Outcome {
    /// The part of each candidate that was chosen.
    pub parts: Vec<Option<Part>>,
    /// The cost for each of those groups.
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
    pub fn new(
        candidates: &'a [Candidate],
        groups: usize,
        seed: u64,
        progress: &'a dyn Progress,
    ) -> Self {
        let mut members = vec![Vec::new(); groups];
        for (at, candidate) in candidates.iter().enumerate() {
            members[candidate.group].push(at);
        }
        Self {
            candidates,
            members,
            is_cross_linked: cross_linked(candidates),
            seed,
            progress,
        }
    }

    pub fn texts(&self, group: usize) -> impl ExactSizeIterator<Item = &Candidate> {
        self.members[group].iter().map(|&at| &self.candidates[at])
    }

    /// All the words that a group has.
    pub fn supply(&self, group: usize) -> WordsByGenre {
        let mut words = WordsByGenre::default();
        for text in self.texts(group) {
            words[text.genre] += text.words;
        }
        words
    }

    /// Whether a group could fill this budget if there were no other groups.
    pub fn can_fill(&self, group: usize, budget: ByPart<u64>) -> Result<bool> {
        let problem = Problem::new(self.texts(group), budget, &EarlierGroups::default());
        let solution = problem.solve(self.seed, Cost::fills_budget, self.progress)?;
        Ok(solution.cost.fills_budget())
    }

    /// The part of each candidate in the best split of these groups that is found.
    pub fn best(
        &self,
        groups: &[usize],
        budget_of: &dyn Fn(usize) -> ByPart<u64>,
    ) -> Result<Vec<Option<Part>>> {
        let thorough = self.assign(groups, budget_of, Cost::is_perfect)?;
        if thorough.costs.iter().all(|cost| cost.fits_budget()) {
            return Ok(thorough.parts);
        }
        // An early group's finer choice can starve a later one.
        let plain = self.assign(groups, budget_of, Cost::fits_budget)?;
        if (plain.deficit(), plain.excess()) < (thorough.deficit(), thorough.excess()) {
            return Ok(plain.parts);
        }
        Ok(thorough.parts)
    }

    /// Splits these groups in turn, searching in each until it reaches the goal.
    pub fn assign(
        &self,
        groups: &[usize],
        budget_of: &dyn Fn(usize) -> ByPart<u64>,
        goal: Goal,
    ) -> Result<Outcome> {
        let mut parts = vec![None; self.candidates.len()];
        let mut costs = Vec::new();
        let mut earlier = EarlierGroups::default();
        for &group in groups {
            let solution = self.solve(group, budget_of(group), &earlier, goal)?;
            costs.push(solution.cost);
            for (&at, part) in self.members[group].iter().zip(solution.parts) {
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
    ) -> Result<Solution> {
        let seed = mix(self.seed).wrapping_add(group as u64);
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
            return Ok(restricted);
        }

        let problem = Problem::new(self.texts(group), budget, earlier);
        let free = problem.solve(seed, goal, self.progress)?;
        if free.cost.of_size_and_balance() < restricted.cost.of_size_and_balance() {
            return Ok(free);
        }
        Ok(restricted)
    }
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
