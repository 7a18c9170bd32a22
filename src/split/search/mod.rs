//! Chooses the part of each text of one group, by simulated annealing.
//!
//! Books differ in size a thousandfold, so filling parts greedily misses the budget or the
//! balance. The search wanders on a smooth blend of all aims, and keeps the best choice that
//! it meets under their strict order. It never enters a state that breaks a constraint.
//!
//! The constants of this module were set by judgement, and mostly trade time against the chance
//! of missing the best choice; `the_search_finds_what_brute_force_finds` checks them together.
//! To change one, or the order of the random draws, changes the split that a seed gives.

mod anneal;
mod cost;
mod resemblance;
mod start;
mod state;

use foldhash::HashMap;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use self::cost::Misses;
pub(super) use self::cost::{Cost, Goal};
use self::resemblance::Profile;
use super::candidate::{Candidate, Genre};
use crate::model::corpus::{ByPart, Part};
use crate::{Progress, Result};

/// If the first search misses its goal, so many more are made, each from another start.
const RESTARTS: u64 = 8;

/// How often all that is done again, before a miss of the first aims is accepted.
const FURTHER_SEARCHES: u64 = 4;

/// What the groups that are already split demand of the next.
#[derive(Default)]
pub(super) struct EarlierGroups {
    part_of_constraint: HashMap<usize, Part>,
    words_of_author: HashMap<usize, ByPart<u64>>,
}

impl EarlierGroups {
    pub fn add(&mut self, candidate: &Candidate, part: Part) {
        for &constraint in &candidate.constraints {
            self.part_of_constraint.insert(constraint, part);
        }
        if let Some(author) = candidate.author {
            self.words_of_author.entry(author).or_default()[part] += candidate.words;
        }
    }
}

/// One group, with its authors and constraints numbered afresh.
pub(super) struct Problem {
    texts: Vec<Text>,
    budget: ByPart<u64>,
    constraints: Vec<Constraint>,
    /// Each author's words in earlier groups.
    words_elsewhere: Vec<ByPart<u64>>,
    profile: Profile,
    /// What may be missed at no cost.
    allowed: Misses,
}

struct Text {
    words: u64,
    genre: Genre,
    author: usize,
    constraints: Vec<usize>,
    only_train: bool,
}

/// Texts of which no two may be in different parts.
struct Constraint {
    texts: Vec<usize>,
    /// The part that an earlier group has tied them to.
    fixed_part: Option<Part>,
}

pub(super) struct Solution {
    pub cost: Cost,
    misses: Misses,
    /// The part of each text that is chosen.
    pub parts: Vec<Option<Part>>,
}

impl Problem {
    pub fn new<'a>(
        candidates: impl IntoIterator<Item = &'a Candidate>,
        budget: ByPart<u64>,
        earlier: &EarlierGroups,
    ) -> Self {
        let candidates: Vec<&Candidate> = candidates.into_iter().collect();
        let mut problem = Self {
            profile: Profile::of(&candidates, budget.test),
            allowed: Misses::default(),
            texts: Vec::new(),
            budget,
            constraints: Vec::new(),
            words_elsewhere: Vec::new(),
        };
        let mut author_numbers = HashMap::default();
        let mut constraint_numbers = HashMap::default();
        for (text, candidate) in candidates.into_iter().enumerate() {
            let author = match candidate.author {
                Some(author) => *author_numbers
                    .entry(author)
                    .or_insert_with(|| problem.add_author(earlier.words_of_author.get(&author))),
                // A text of unknown authorship is an author to itself.
                None => problem.add_author(None),
            };
            let mut constraints = Vec::new();
            for constraint in &candidate.constraints {
                let number = *constraint_numbers.entry(*constraint).or_insert_with(|| {
                    problem.add_constraint(earlier.part_of_constraint.get(constraint).copied())
                });
                problem.constraints[number].texts.push(text);
                constraints.push(number);
            }
            problem.texts.push(Text {
                words: candidate.words,
                genre: candidate.genre,
                author,
                constraints,
                only_train: false,
            });
        }
        problem
    }

    fn add_author(&mut self, words_elsewhere: Option<&ByPart<u64>>) -> usize {
        let words = words_elsewhere.copied().unwrap_or_default();
        self.words_elsewhere.push(words);
        self.words_elsewhere.len() - 1
    }

    fn add_constraint(&mut self, fixed_part: Option<Part>) -> usize {
        let texts = Vec::new();
        self.constraints.push(Constraint { texts, fixed_part });
        self.constraints.len() - 1
    }

    pub fn keep_for_training(&mut self, text: usize) {
        self.texts[text].only_train = true;
    }

    /// The best choice of several searches, each of which ends once it reaches the goal.
    pub fn solve(&self, seed: u64, goal: Goal, progress: &dyn Progress) -> Result<Solution> {
        let search = |round: u64| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(round);
            let start = start::random_start(self, &mut random);
            anneal::anneal(start, round as usize, &mut random, goal, progress)
        };
        let mut best = search(0)?;
        if goal(best.cost) {
            return Ok(best);
        }
        let others: Vec<Solution> = (1..RESTARTS + 1)
            .into_par_iter()
            .map(search)
            .collect::<Result<_>>()?;
        for other in others {
            if other.cost < best.cost {
                best = other;
            }
        }
        Ok(best)
    }

    /// Searches on where the `best` so far misses its size or a balance that was asked for, since
    /// every seed's choice is measured against it.
    pub fn improve(
        &self,
        mut best: Solution,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Solution> {
        for further in 1..=FURTHER_SEARCHES {
            if best.cost.fits_budget() && best.cost.mismatch == 0 {
                break;
            }
            let other = self.solve(seed.wrapping_add(further), Cost::is_perfect, progress)?;
            if other.cost < best.cost {
                best = other;
            }
        }
        Ok(best)
    }

    /// A choice that the seed picks among those that are about as good as the `best`. The best
    /// itself is often the only one of its cost, and would give every seed the same test texts.
    pub fn vary(
        mut self,
        best: Solution,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Part>>> {
        self.allowed = best.misses.with_margins();
        let other = self.solve(seed, Cost::is_perfect, progress)?;
        let is_as_good = other.cost.is_balanced() && other.cost.authors_on_both_sides == 0;
        Ok(if is_as_good { other.parts } else { best.parts })
    }

    /// Whether a text could be in this part if others of this group made way.
    #[inline]
    fn admits(&self, text: usize, part: Part) -> bool {
        let text = &self.texts[text];
        let allows = |&constraint: &usize| {
            let fixed_part = self.constraints[constraint].fixed_part;
            fixed_part.is_none_or(|fixed| fixed == part)
        };
        self.budget[part] > 0
            && (!text.only_train || part == Part::Train)
            && text.constraints.iter().all(allows)
    }

    /// The cost of a given choice, unless it breaks a constraint.
    #[cfg(test)]
    pub fn cost_of(&self, parts: &[Option<Part>]) -> Option<Cost> {
        let mut state = state::State::empty(self);
        for (text, &part) in parts.iter().enumerate() {
            if part.is_some_and(|part| !state.is_free_to_enter(text, part)) {
                return None;
            }
            state.place(text, part);
        }
        Some(state.cost())
    }
}
