//! Chooses the part of each text of one group, by simulated annealing.
//!
//! Books differ in size a thousandfold, so filling parts greedily misses the budget or the
//! balance. The search wanders on a smooth blend of all aims, and keeps the best choice that
//! it meets under their strict order. It never enters a state that breaks a bond.

use foldhash::HashMap;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Candidate, TOLERANCE};
use crate::model::corpus::{MIN_TEXTS, Part};

/// The index of a [`Part`], or this.
pub(super) const UNUSED: usize = 3;

/// Costs are whole multiples of one part in this many, so that equal choices compare equal.
const SCALE: f64 = 1e9;

/// The share of a part above which an author, or a text, dominates it.
const AUTHOR_SHARE: f64 = 0.25;
const TEXT_SHARE: f64 = 0.2;

/// How far a choice is from each aim, most important first. Zero is as good as it need be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    pub deficit: i64,
    pub excess: i64,
    pub imbalance: i64,
    pub authors_on_both_sides: i64,
    pub dominance: i64,
}

/// One group, with authors and bonds numbered afresh.
#[derive(Clone)]
pub(super) struct Problem {
    texts: Vec<Text>,
    pub budget: [u64; 3],
    /// The texts in each bond, and the part that other groups have tied it to.
    bonds: Vec<(Vec<usize>, Option<usize>)>,
    /// Each author's words in each part of other groups.
    elsewhere: Vec<[u64; 3]>,
}

#[derive(Clone)]
struct Text {
    words: u64,
    /// Fiction, non-fiction, unknown.
    genre: usize,
    author: usize,
    bonds: Vec<usize>,
    only_train: bool,
}

/// What the groups that are already split demand of the next.
#[derive(Default)]
pub(super) struct Settled {
    pub bonds: HashMap<usize, usize>,
    pub authors: HashMap<usize, [u64; 3]>,
}

impl Problem {
    pub fn new<'a>(
        candidates: impl Iterator<Item = (&'a Candidate, bool)>,
        budget: [u64; 3],
        settled: &Settled,
    ) -> Self {
        let mut problem = Self {
            texts: Vec::new(),
            budget,
            bonds: Vec::new(),
            elsewhere: Vec::new(),
        };
        let (mut authors, mut bonds) = (HashMap::default(), HashMap::default());
        for (at, (candidate, only_train)) in candidates.enumerate() {
            // An anonymous text is an author to itself.
            let author = *authors
                .entry(candidate.author.ok_or(at))
                .or_insert_with(|| {
                    problem.elsewhere.push(
                        candidate
                            .author
                            .and_then(|author| settled.authors.get(&author))
                            .copied()
                            .unwrap_or_default(),
                    );
                    problem.elsewhere.len() - 1
                });
            let bond = |bond: &usize| {
                let own = *bonds.entry(*bond).or_insert_with(|| {
                    problem
                        .bonds
                        .push((Vec::new(), settled.bonds.get(bond).copied()));
                    problem.bonds.len() - 1
                });
                problem.bonds[own].0.push(at);
                own
            };
            let bonds = candidate.bonds.iter().map(bond).collect();
            let genre = candidate.fiction.map_or(2, |fiction| usize::from(!fiction));
            problem.texts.push(Text {
                words: candidate.words,
                genre,
                author,
                bonds,
                only_train: only_train || candidate.only_train,
            });
        }
        problem
    }

    /// The best choice of several searches, each ending once a choice is `good_enough`.
    pub fn solve(&self, seed: u64, good_enough: impl Fn(Cost) -> bool + Sync) -> (Cost, Vec<u8>) {
        use rayon::prelude::*;
        let search = |round: u64| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(round);
            State::filled(self, &mut random).anneal(round, &mut random, &good_enough)
        };
        let first = search(0);
        if good_enough(first.0) {
            return first;
        }
        let others: Vec<_> = (1..9u64).into_par_iter().map(search).collect();
        others.into_iter().fold(
            first,
            |best, other| if other.0 < best.0 { other } else { best },
        )
    }

    /// The cost of a given choice, unless it breaks a bond.
    #[cfg(test)]
    pub fn cost_of(&self, parts: &[u8]) -> Option<Cost> {
        let mut state = State::empty(self);
        for (text, &part) in parts.iter().enumerate() {
            state
                .is_free(text, part.into())
                .then(|| state.place(text, part.into()))?;
        }
        Some(state.cost())
    }
}

struct State<'a> {
    problem: &'a Problem,
    /// One over each part's budget.
    unit: [f64; 3],
    parts: Vec<u8>,
    /// By part and genre.
    words: [[u64; 3]; 4],
    by_author: Vec<[u64; 4]>,
    /// How many texts of each bond are in each part.
    bonded: Vec<[u32; 4]>,
    test_texts: usize,
    both_sides: i64,
    dominance: i64,
}

impl<'a> State<'a> {
    fn empty(problem: &'a Problem) -> Self {
        let mut state = Self {
            problem,
            unit: problem.budget.map(|words| 1.0 / words.max(1) as f64),
            parts: vec![UNUSED as u8; problem.texts.len()],
            words: Default::default(),
            by_author: vec![[0; 4]; problem.elsewhere.len()],
            bonded: vec![[0; 4]; problem.bonds.len()],
            test_texts: 0,
            both_sides: 0,
            dominance: 0,
        };
        for text in &problem.texts {
            state.words[UNUSED][text.genre] += text.words;
            state.by_author[text.author][UNUSED] += text.words;
            text.bonds
                .iter()
                .for_each(|&bond| state.bonded[bond][UNUSED] += 1);
        }
        state
    }

    /// A random start that is near the budget, taking authors one by one.
    fn filled(problem: &'a Problem, random: &mut ChaCha8Rng) -> Self {
        let mut state = Self::empty(problem);
        let ranks: Vec<u32> = problem.elsewhere.iter().map(|_| random.random()).collect();
        let mut order: Vec<usize> = (0..problem.texts.len()).collect();
        order.shuffle(random);
        order.sort_by_key(|&text| ranks[problem.texts[text].author]);
        for (share, by_author) in [(0.5, true), (0.5, false), (1.0, false)] {
            for (&at, part) in order.iter().flat_map(|at| {
                [Part::Test, Part::Valid, Part::Train].map(|part| (at, part as usize))
            }) {
                let (text, words, budget) = (
                    &problem.texts[at],
                    state.words[part],
                    problem.budget[part] as f64,
                );
                let (total, own) = (
                    words.iter().sum::<u64>() as f64,
                    state.by_author[text.author],
                );
                let room = total < budget
                    && (words[text.genre] + text.words) as f64
                        <= budget * share * (1.0 + TOLERANCE)
                    && total + text.words as f64 <= budget * (1.0 + TOLERANCE);
                let modest = own[part] == own[..UNUSED].iter().sum::<u64>()
                    && (own[part] + text.words) as f64 <= budget * AUTHOR_SHARE;
                if usize::from(state.parts[at]) == UNUSED
                    && room
                    && (modest || !by_author)
                    && state.is_free(at, part)
                {
                    state.place(at, part);
                }
            }
        }
        state
    }

    /// Whether the text could be in this part if others of this group made way.
    fn may_enter(&self, text: usize, part: usize) -> bool {
        let text = &self.problem.texts[text];
        part == UNUSED
            || (self.problem.budget[part] > 0
                && (!text.only_train || part == Part::Train as usize)
                && text
                    .bonds
                    .iter()
                    .all(|&bond| self.problem.bonds[bond].1.is_none_or(|tied| tied == part)))
    }

    fn is_opposed(&self, bond: usize, part: usize) -> bool {
        part != UNUSED && self.bonded[bond][..UNUSED].iter().sum::<u32>() > self.bonded[bond][part]
    }

    fn is_free(&self, text: usize, part: usize) -> bool {
        self.may_enter(text, part)
            && !self.problem.texts[text]
                .bonds
                .iter()
                .any(|&bond| self.is_opposed(bond, part))
    }

    #[inline]
    fn above(&self, words: u64, part: usize, share: f64) -> i64 {
        let above = self
            .unit
            .get(part)
            .map_or(0.0, |unit| (words as f64 * unit).min(100.0) - share);
        if above > 0.0 {
            (above * above * SCALE) as i64
        } else {
            0
        }
    }

    /// An author's share of the smaller side, and how far they dominate any part.
    #[inline]
    fn author_costs(&self, author: usize) -> (i64, i64) {
        let (own, elsewhere) = (self.by_author[author], self.problem.elsewhere[author]);
        let share = |part: usize| (own[part] + elsewhere[part]) as f64 * self.unit[part];
        let both = if own[..UNUSED] == [0; 3] {
            0.0
        } else {
            share(0).min(share(1) + share(2))
        };
        (
            (both * SCALE) as i64,
            (0..UNUSED)
                .map(|part| self.above(own[part], part, AUTHOR_SHARE))
                .sum(),
        )
    }

    fn place(&mut self, at: usize, part: usize) {
        let (text, from) = (&self.problem.texts[at], usize::from(self.parts[at]));
        let before = self.author_costs(text.author);
        self.parts[at] = part as u8;
        self.test_texts = self.test_texts + usize::from(part == Part::Test as usize)
            - usize::from(from == Part::Test as usize);
        self.words[from][text.genre] -= text.words;
        self.words[part][text.genre] += text.words;
        self.by_author[text.author][from] -= text.words;
        self.by_author[text.author][part] += text.words;
        for &bond in &text.bonds {
            self.bonded[bond][from] -= 1;
            self.bonded[bond][part] += 1;
        }
        let after = self.author_costs(text.author);
        self.both_sides += after.0 - before.0;
        self.dominance += after.1 - before.1 + self.above(text.words, part, TEXT_SHARE)
            - self.above(text.words, from, TEXT_SHARE);
    }

    /// Moves a text, putting aside any that are bound to it in another part.
    fn force(&mut self, text: usize, part: usize, undo: &mut Vec<(usize, u8)>) {
        if !self.may_enter(text, part) {
            return;
        }
        undo.push((text, self.parts[text]));
        self.place(text, part);
        let problem = self.problem;
        for &bond in &problem.texts[text].bonds {
            for &other in if self.is_opposed(bond, part) {
                &problem.bonds[bond].0[..]
            } else {
                &[]
            } {
                if ![part, UNUSED].contains(&self.parts[other].into()) {
                    undo.push((other, self.parts[other]));
                    self.place(other, UNUSED);
                }
            }
        }
    }

    fn cost(&self) -> Cost {
        let (mut deficit, mut excess, mut imbalance) = (0.0, 0.0, 0.0);
        for part in (0..UNUSED).filter(|&part| self.problem.budget[part] > 0) {
            let [fiction, nonfiction, unknown] = self.words[part];
            let total = fiction + nonfiction + unknown;
            deficit += self.problem.budget[part].saturating_sub(total) as f64 * self.unit[part];
            excess += (total as f64 * self.unit[part] - 1.0 - TOLERANCE).clamp(0.0, 1e6);
            // Words of unknown genre count as if they made things worse.
            let lean = if total == 0 {
                1.0
            } else {
                (fiction.abs_diff(nonfiction) + unknown) as f64 / total as f64
            };
            imbalance += (lean / 2.0 - TOLERANCE).max(0.0);
        }
        // Where the balance is missed anyway, a few more points are worth giving for an interval.
        if imbalance > 0.0 && self.test_texts < MIN_TEXTS {
            imbalance += 0.06;
        }
        // Rounded up in steps of half a point, so that a trifle in one aim does not override the next.
        let stepped = |cost: f64| ((cost * SCALE) as i64 + 4_999_999) / 5_000_000 * 5_000_000;
        Cost {
            deficit: (deficit * SCALE) as i64 + i64::from(deficit > 0.0),
            excess: stepped(excess),
            imbalance: stepped(imbalance),
            authors_on_both_sides: stepped(self.both_sides as f64 / SCALE),
            dominance: self.dominance,
        }
    }

    fn anneal(
        mut self,
        round: u64,
        random: &mut ChaCha8Rng,
        good_enough: impl Fn(Cost) -> bool,
    ) -> (Cost, Vec<u8>) {
        let texts = self.parts.len();
        // Rounds differ in how much the lesser aims weigh, since no one blend suits every group.
        let (falloff, authors) = (
            [0.4, 0.15, 0.7][round as usize % 3],
            [1.0, 0.1][round as usize % 2],
        );
        let energy = |cost: Cost| {
            let lesser = cost.imbalance as f64
                + authors
                    * falloff
                    * (cost.authors_on_both_sides as f64 + falloff * cost.dominance as f64);
            // However large a text is, a part that it overfills is better than an empty one.
            let excess = cost.excess as f64 / SCALE;
            (1.5 * cost.deficit as f64 + falloff * lesser) / SCALE + excess / (1.0 + excess)
        };
        let steps = (texts * 1000).clamp(2_000, 40_000.max(30 * texts));
        let typical = self.words.iter().flatten().sum::<u64>() as f64
            / texts.max(1) as f64
            / self.problem.budget.iter().sum::<u64>().max(1) as f64;
        let hottest = (typical * 0.3).clamp(0.002, 1.0);
        let (mut best, mut now) = ((self.cost(), self.parts.clone()), energy(self.cost()));
        let mut undo = Vec::new();
        for step in 0..steps {
            if texts == 0 || good_enough(best.0) {
                break;
            }
            let [a, b, c] = [(); 3].map(|()| random.random_range(0..texts as u32) as usize);
            let (kind, was) = (random.random::<u32>(), usize::from(self.parts[a]));
            let any_part = |bits: u32| {
                [
                    Part::Train as usize,
                    Part::Test as usize,
                    UNUSED,
                    if self.problem.budget[1] > 0 {
                        1
                    } else {
                        (was + 2) % 4
                    },
                ][bits as usize % 4]
            };
            let (first, third) = (
                if kind % 4 == 0 {
                    any_part(kind >> 2)
                } else {
                    usize::from(self.parts[b])
                },
                any_part(kind >> 4),
            );
            if first == was {
                continue;
            }
            // A move, an exchange, or an exchange and a move.
            undo.clear();
            self.force(a, first, &mut undo);
            if kind % 4 > 0 {
                self.force(b, was, &mut undo);
            }
            if kind % 4 == 3 {
                self.force(c, third, &mut undo);
            }
            let cost = self.cost();
            if cost < best.0 {
                best = (cost, self.parts.clone());
            }
            // Only arithmetic that is exact on every machine: the same seed gives the same split anywhere.
            let (left, chance) = (1.0 - step as f64 / steps as f64, random.random::<f64>());
            if (energy(cost) - now) * chance.sqrt()
                <= hottest * (0.2 + left * left * left) * (1.0 - chance)
            {
                now = energy(cost);
            } else {
                undo.iter()
                    .rev()
                    .for_each(|&(text, part)| self.place(text, part.into()));
            }
        }
        best
    }
}
