//! A choice of texts, with running totals from which its cost follows at once.

use std::ops::{Index, IndexMut};

use super::cost::{self, Cost, MAX_AUTHOR_SHARE, MAX_TEXT_SHARE, Misses, SCALE};
use super::resemblance::Holding;
use super::{Problem, Solution};
use crate::model::corpus::{ByPart, Part};
use crate::model::metadata::author::MIN_AUTHORS;
use crate::split::WordsByGenre;

/// Where the balance is missed anyway, six more points of it are worth giving for a test set with
/// enough texts for an interval.
const FEW_TEST_TEXTS_PENALTY: f64 = 0.06;

/// A total for each part, and one for the texts in none. Unlike [`ByPart`], it lets a text be
/// moved without a branch.
#[derive(Clone, Copy, Default)]
struct Totals<T>([T; 4]);

impl<T: Copy + std::ops::Add<Output = T>> Totals<T> {
    #[inline]
    fn in_any_part(&self) -> T {
        self[Some(Part::Train)] + self[Some(Part::Valid)] + self[Some(Part::Test)]
    }
}

#[inline]
fn slot(part: Option<Part>) -> usize {
    match part {
        Some(part) => part as usize,
        None => Part::ALL.len(),
    }
}

impl<T> Index<Option<Part>> for Totals<T> {
    type Output = T;

    #[inline]
    fn index(&self, part: Option<Part>) -> &T {
        &self.0[slot(part)]
    }
}

impl<T> IndexMut<Option<Part>> for Totals<T> {
    #[inline]
    fn index_mut(&mut self, part: Option<Part>) -> &mut T {
        &mut self.0[slot(part)]
    }
}

/// What one author adds to the cost.
struct AuthorCost {
    on_both_sides: i64,
    dominance: i64,
}

/// Where a text was before it was moved.
pub(super) struct Undo {
    text: usize,
    part: Option<Part>,
}

pub(super) struct State<'a> {
    pub problem: &'a Problem,
    /// The part of each text.
    parts: Vec<Option<Part>>,
    /// The share of each part's budget that one word is. A word that is in no part is no share.
    share_per_word: Totals<f64>,
    words: Totals<WordsByGenre>,
    words_by_author: Vec<Totals<u64>>,
    texts_by_constraint: Vec<Totals<u32>>,
    holdings: ByPart<Holding>,
    authors_on_both_sides: i64,
    dominance: i64,
}

impl<'a> State<'a> {
    /// No text is in any part.
    pub fn empty(problem: &'a Problem) -> Self {
        let mut state = Self {
            problem,
            parts: vec![None; problem.texts.len()],
            share_per_word: Totals::default(),
            words: Totals::default(),
            words_by_author: vec![Totals::default(); problem.words_elsewhere.len()],
            texts_by_constraint: vec![Totals::default(); problem.constraints.len()],
            holdings: problem.budget.map(|_| problem.profile.empty_part()),
            authors_on_both_sides: 0,
            dominance: 0,
        };
        for part in Part::ALL {
            state.share_per_word[Some(part)] = 1.0 / problem.budget[part].max(1) as f64;
        }
        for text in &problem.texts {
            state.words[None][text.genre] += text.words;
            state.words_by_author[text.author][None] += text.words;
            for &constraint in &text.constraints {
                state.texts_by_constraint[constraint][None] += 1;
            }
        }
        state
    }

    #[inline]
    pub fn part_of(&self, text: usize) -> Option<Part> {
        self.parts[text]
    }

    #[inline]
    pub fn words_in(&self, part: Part) -> &WordsByGenre {
        &self.words[Some(part)]
    }

    /// An author's words in this part, unless some are in another.
    pub fn words_only_in(&self, author: usize, part: Part) -> Option<u64> {
        let words = &self.words_by_author[author];
        (words[Some(part)] == words.in_any_part()).then_some(words[Some(part)])
    }

    pub fn solution(&self) -> Solution {
        Solution {
            cost: self.cost(),
            misses: self.misses(),
            parts: self.parts.clone(),
        }
    }

    /// Whether a text can go to this part without displacing another.
    pub fn is_free_to_enter(&self, text: usize, part: Part) -> bool {
        let mut constraints = self.problem.texts[text].constraints.iter();
        self.problem.admits(text, part)
            && !constraints.any(|&constraint| self.has_texts_outside(constraint, part))
    }

    /// Whether some of a constraint's texts are in another part than this.
    #[inline]
    fn has_texts_outside(&self, constraint: usize, part: Part) -> bool {
        let texts = &self.texts_by_constraint[constraint];
        texts.in_any_part() > texts[Some(part)]
    }

    /// Moves a text, whatever its constraints say.
    pub fn place(&mut self, at: usize, to: Option<Part>) {
        let text = &self.problem.texts[at];
        let from = std::mem::replace(&mut self.parts[at], to);
        let before = self.author_cost(text.author);

        if let Some(part) = from {
            self.problem.profile.count(at, -1, &mut self.holdings[part]);
        }
        if let Some(part) = to {
            self.problem.profile.count(at, 1, &mut self.holdings[part]);
        }
        self.words[from][text.genre] -= text.words;
        self.words[to][text.genre] += text.words;
        self.words_by_author[text.author][from] -= text.words;
        self.words_by_author[text.author][to] += text.words;
        for &constraint in &text.constraints {
            self.texts_by_constraint[constraint][from] -= 1;
            self.texts_by_constraint[constraint][to] += 1;
        }

        let after = self.author_cost(text.author);
        self.authors_on_both_sides += after.on_both_sides - before.on_both_sides;
        self.dominance += after.dominance - before.dominance;
        self.dominance += cost::dominance(self.share(text.words, to), MAX_TEXT_SHARE);
        self.dominance -= cost::dominance(self.share(text.words, from), MAX_TEXT_SHARE);
    }

    /// Moves a text if the problem admits it, and takes the texts that it must not be parted from
    /// out of any other part.
    pub fn reassign(&mut self, text: usize, to: Option<Part>, log: &mut Vec<Undo>) {
        let problem = self.problem;
        let Some(part) = to else {
            return self.place_and_log(text, None, log);
        };
        if !problem.admits(text, part) {
            return;
        }
        self.place_and_log(text, to, log);
        for &constraint in &problem.texts[text].constraints {
            if !self.has_texts_outside(constraint, part) {
                continue;
            }
            for &other in &problem.constraints[constraint].texts {
                if self.parts[other].is_some_and(|theirs| theirs != part) {
                    self.place_and_log(other, None, log);
                }
            }
        }
    }

    #[inline]
    fn place_and_log(&mut self, text: usize, to: Option<Part>, log: &mut Vec<Undo>) {
        let part = self.parts[text];
        log.push(Undo { text, part });
        self.place(text, to);
    }

    pub fn undo(&mut self, log: &[Undo]) {
        for undo in log.iter().rev() {
            self.place(undo.text, undo.part);
        }
    }

    /// So many words as a share of a part's budget.
    #[inline]
    fn share(&self, words: u64, part: Option<Part>) -> f64 {
        words as f64 * self.share_per_word[part]
    }

    #[inline]
    fn author_cost(&self, author: usize) -> AuthorCost {
        let here = &self.words_by_author[author];
        let elsewhere = &self.problem.words_elsewhere[author];
        let mut shares = ByPart::<f64>::default();
        let mut dominance = 0;
        for part in Part::ALL {
            let words = here[Some(part)];
            shares[part] = self.share(words + elsewhere[part], Some(part));
            dominance += cost::dominance(self.share(words, Some(part)), MAX_AUTHOR_SHARE);
        }
        // The smaller side counts, since that is the one to take the author out of.
        let on_both_sides = match here.in_any_part() {
            0 => 0,
            _ => cost::scaled(shares.train.min(shares.valid + shares.test)),
        };
        AuthorCost {
            on_both_sides,
            dominance,
        }
    }

    pub fn cost(&self) -> Cost {
        let mut deficit = 0.0;
        for part in Part::ALL {
            let lacking = self.problem.budget[part].saturating_sub(self.words_in(part).total());
            deficit += self.share(lacking, Some(part));
        }
        self.misses().cost(deficit, &self.problem.allowed)
    }

    #[inline]
    fn misses(&self) -> Misses {
        let mut misses = Misses {
            authors_on_both_sides: self.authors_on_both_sides as f64 / SCALE,
            length_bias: self.holdings.test.length_bias(),
            dominance: self.dominance as f64 / SCALE,
            ..Misses::default()
        };
        for part in Part::ALL {
            if self.problem.budget[part] == 0 {
                continue;
            }
            let words = self.words_in(part);
            misses.excess[part] = cost::excess(self.share(words.total(), Some(part)));
            misses.mismatch += self.problem.profile.mismatch(&self.holdings[part]);
            misses.imbalance += cost::imbalance(words);
        }
        if misses.imbalance > 0.0 && self.holdings.test.texts() < MIN_AUTHORS {
            misses.imbalance += FEW_TEST_TEXTS_PENALTY;
        }
        misses
    }
}
