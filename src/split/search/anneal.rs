//! One run of simulated annealing. It uses only arithmetic that is exact on every machine, so
//! that a seed gives the same split anywhere.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::cost::{Cost, Goal, SCALE};
use super::state::{State, Undo};
use super::{Problem, Solution};
use crate::model::corpus::Part;
use crate::{Progress, Result};

/// The length of a run. A large group is easy to fit, so it gets only a few steps for each text.
const STEPS_PER_TEXT: usize = 1000;
const MIN_STEPS: usize = 2000;
const MAX_STEPS: usize = 40_000;
const STEPS_PER_TEXT_OF_LARGE_GROUP: usize = 30;

/// The temperature follows the share of the budget that a text of mean length is, since that is
/// what a move changes.
const TEMPERATURE_PER_TEXT_SHARE: f64 = 0.3;
const MIN_TEMPERATURE: f64 = 0.002;
const MAX_TEMPERATURE: f64 = 1.0;

/// The share of that temperature that is left at the end, so that the search never freezes.
const FINAL_TEMPERATURE_SHARE: f64 = 0.2;

/// A word that is lacking weighs more than a word too many.
const DEFICIT_WEIGHT: f64 = 1.5;

/// Rounds take these in turn, since no one [`Blend`] suits every group.
const FALLOFFS: [f64; 3] = [0.4, 0.15, 0.7];
const AUTHOR_WEIGHTS: [f64; 2] = [1.0, 0.1];

/// A fraction of a millisecond's work.
const STEPS_BETWEEN_CHECKS: usize = 4096;

/// The best choice that is met on a walk from `state`.
pub(super) fn anneal(
    mut state: State,
    round: usize,
    random: &mut ChaCha8Rng,
    goal: Goal,
    progress: &dyn Progress,
) -> Result<Solution> {
    let mut best = state.solution();
    if state.problem.texts.is_empty() {
        return Ok(best);
    }
    let blend = Blend::of_round(round);
    let schedule = Schedule::of(state.problem);
    let mut energy = blend.energy(best.cost);
    let mut log = Vec::new();
    for step in 0..schedule.steps {
        if step % STEPS_BETWEEN_CHECKS == 0 {
            progress.go_on()?;
        }
        if goal(best.cost) {
            break;
        }
        let Some(proposal) = Move::random(&state, random) else {
            continue;
        };
        log.clear();
        proposal.apply(&mut state, &mut log);

        let cost = state.cost();
        if cost < best.cost {
            best = state.solution();
        }
        let new_energy = blend.energy(cost);
        if accepts(new_energy - energy, schedule.temperature(step), random) {
            energy = new_energy;
        } else {
            state.undo(&log);
        }
    }
    Ok(best)
}

/// Takes every fall in energy, and a rise the less often the greater it is. The usual
/// exponential is avoided, since machines differ in how they round it.
#[inline]
fn accepts(rise: f64, temperature: f64, random: &mut ChaCha8Rng) -> bool {
    let chance: f64 = random.random();
    rise * chance.sqrt() <= temperature * (1.0 - chance)
}

struct Schedule {
    steps: usize,
    base_temperature: f64,
}

impl Schedule {
    fn of(problem: &Problem) -> Self {
        let texts = problem.texts.len();
        let max_steps = MAX_STEPS.max(STEPS_PER_TEXT_OF_LARGE_GROUP * texts);
        let words: u64 = problem.texts.iter().map(|text| text.words).sum();
        let budget: u64 = problem.budget.iter().sum();
        let text_share = words as f64 / texts as f64 / budget.max(1) as f64;
        Self {
            steps: (STEPS_PER_TEXT * texts).clamp(MIN_STEPS, max_steps),
            base_temperature: (text_share * TEMPERATURE_PER_TEXT_SHARE)
                .clamp(MIN_TEMPERATURE, MAX_TEMPERATURE),
        }
    }

    #[inline]
    fn temperature(&self, step: usize) -> f64 {
        let left = 1.0 - step as f64 / self.steps as f64;
        self.base_temperature * (FINAL_TEMPERATURE_SHARE + left * left * left)
    }
}

/// How the aims are weighed against each other.
struct Blend {
    /// The weight of each aim against the one before it.
    falloff: f64,
    /// A further weight for the aims that concern authors.
    authors: f64,
}

impl Blend {
    fn of_round(round: usize) -> Self {
        Self {
            falloff: FALLOFFS[round % FALLOFFS.len()],
            authors: AUTHOR_WEIGHTS[round % AUTHOR_WEIGHTS.len()],
        }
    }

    #[inline]
    fn energy(&self, cost: Cost) -> f64 {
        let of_authors = cost.authors_on_both_sides as f64 + self.falloff * cost.dominance as f64;
        let of_texts = self.authors * of_authors + self.falloff * cost.length_bias as f64;
        let lesser_aims = (cost.mismatch + cost.imbalance) as f64 + self.falloff * of_texts;
        let unbounded = (DEFICIT_WEIGHT * cost.deficit as f64 + self.falloff * lesser_aims) / SCALE;
        // However large a text is, a part that it overfills is better than an empty one.
        let excess = cost.excess as f64 / SCALE;
        unbounded + excess / (1.0 + excess)
    }
}

/// A change to the choice. To reassign a text to no part is to take it out.
enum Move {
    Reassign(usize, Option<Part>),
    Swap(usize, usize),
    /// Reassigning a third text can make up for the difference in length between two.
    SwapAndReassign(usize, usize, usize, Option<Part>),
}

impl Move {
    /// Half of all moves are plain swaps. There is none if the first text would stay where it is.
    #[inline]
    fn random(state: &State, random: &mut ChaCha8Rng) -> Option<Self> {
        let texts = state.problem.texts.len() as u32;
        let first = random.random_range(0..texts) as usize;
        let second = random.random_range(0..texts) as usize;
        let third = random.random_range(0..texts) as usize;
        // One draw gives three choices, each of one in four.
        let bits: u32 = random.random();
        let [kind, for_first, for_third] = [0, 2, 4].map(|shift| (bits >> shift) as usize % 4);

        let from = state.part_of(first);
        let destinations = destinations(state.problem, from);
        if kind == 0 {
            let to = destinations[for_first];
            return (to != from).then_some(Self::Reassign(first, to));
        }
        if state.part_of(second) == from {
            return None;
        }
        Some(match kind {
            3 => Self::SwapAndReassign(first, second, third, destinations[for_third]),
            _ => Self::Swap(first, second),
        })
    }

    #[inline]
    fn apply(self, state: &mut State, log: &mut Vec<Undo>) {
        match self {
            Self::Reassign(text, to) => state.reassign(text, to, log),
            Self::Swap(a, b) => swap(state, a, b, log),
            Self::SwapAndReassign(a, b, text, to) => {
                swap(state, a, b, log);
                state.reassign(text, to, log);
            }
        }
    }
}

#[inline]
fn swap(state: &mut State, a: usize, b: usize, log: &mut Vec<Undo>) {
    let part_of_a = state.part_of(a);
    let part_of_b = state.part_of(b);
    state.reassign(a, part_of_b, log);
    state.reassign(b, part_of_a, log);
}

/// Where a move may send a text. Without a validation part, its chance goes to a change of sides.
#[inline]
fn destinations(problem: &Problem, from: Option<Part>) -> [Option<Part>; 4] {
    let fourth = match from {
        Some(Part::Train) if problem.budget.valid == 0 => Part::Test,
        Some(Part::Test) if problem.budget.valid == 0 => Part::Train,
        _ => Part::Valid,
    };
    [Some(Part::Train), Some(Part::Test), None, Some(fourth)]
}
