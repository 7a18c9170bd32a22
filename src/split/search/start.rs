//! A random choice that is near the budget, from which the search starts.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::Problem;
use super::cost::MAX_AUTHOR_SHARE;
use super::state::State;
use crate::model::corpus::Part;
use crate::split::TOLERANCE;

/// What a pass over the texts asks of those that it takes.
struct Pass {
    /// The share of a part that one genre may fill.
    genre_share: f64,
    /// Whether each author must stay in one part, and not dominate it.
    minds_authors: bool,
}

/// Each pass gives up one aim, the least important first.
const PASSES: [Pass; 3] = [
    Pass {
        genre_share: 0.5,
        minds_authors: true,
    },
    Pass {
        genre_share: 0.5,
        minds_authors: false,
    },
    Pass {
        genre_share: 1.0,
        minds_authors: false,
    },
];

/// Fills the parts greedily, taking the authors one by one in random order.
pub(super) fn random_start<'a>(problem: &'a Problem, random: &mut ChaCha8Rng) -> State<'a> {
    let authors = 0..problem.words_elsewhere.len();
    let author_ranks: Vec<u32> = authors.map(|_| random.random()).collect();
    let mut order: Vec<usize> = (0..problem.texts.len()).collect();
    order.shuffle(random);
    order.sort_by_key(|&text| author_ranks[problem.texts[text].author]);

    let mut state = State::empty(problem);
    for pass in PASSES {
        for &text in &order {
            // The small parts are the hardest to fill, so they choose first.
            for part in [Part::Test, Part::Valid, Part::Train] {
                if state.part_of(text).is_none() && pass.takes(&state, text, part) {
                    state.place(text, Some(part));
                }
            }
        }
    }
    state
}

impl Pass {
    fn takes(&self, state: &State, at: usize, part: Part) -> bool {
        let text = &state.problem.texts[at];
        let budget = state.problem.budget[part] as f64;
        let held = state.words_in(part);
        let fits = |words: u64, limit: f64| (words + text.words) as f64 <= limit;

        let has_room = (held.total() as f64) < budget
            && fits(held.total(), budget * (1.0 + TOLERANCE))
            && fits(
                held[text.genre],
                budget * self.genre_share * (1.0 + TOLERANCE),
            );
        let suits_author = state
            .words_only_in(text.author, part)
            .is_some_and(|words| fits(words, budget * MAX_AUTHOR_SHARE));
        has_room && (suits_author || !self.minds_authors) && state.is_free_to_enter(at, part)
    }
}
