use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::{Strategy, any, prop_assert, prop_assert_eq, proptest};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::assign::Splitter;
use super::balanced::Assignment;
use super::budget::Budget;
use super::candidate::Candidate;
use super::chronological::run_sizes;
use super::search::{Cost, EarlierGroups, Problem};
use super::*;
use crate::catalogue::Split;
use crate::model::corpus::{ByPart, Corpus, Group, Part, Text};
use crate::model::text::thousands;
use crate::{Error, Progress, Result};

fn text(group: usize, words: u64, is_fiction: bool) -> Candidate {
    let genre = if is_fiction {
        Genre::Fiction
    } else {
        Genre::Nonfiction
    };
    Candidate {
        group,
        words,
        genre,
        ..Candidate::default()
    }
}

/// Texts of very unequal size, some by one author and some constrained to stay together.
fn library(random: &mut ChaCha8Rng, size: usize, groups: usize) -> Vec<Candidate> {
    let mut texts = Vec::new();
    for at in 0..size {
        let author = Some(random.random_range(0..size));
        let mut constraints = Vec::new();
        if random.random_range(0..4) == 0 {
            constraints.push(random.random_range(0..size / 4));
        }
        let words = 10f64.powf(random.random_range(3.5..5.2)) as u64;
        texts.push(Candidate {
            author,
            constraints,
            ..text(at % groups, words, random.random())
        });
    }
    texts
}

fn budget(train: u64, test: u64) -> ByPart<u64> {
    ByPart {
        train,
        valid: 0,
        test,
    }
}

fn problem(texts: &[Candidate], budget: ByPart<u64>) -> Problem {
    Problem::new(texts, budget, &EarlierGroups::default())
}

/// A split to the papers' budget.
fn full_split(texts: &[Candidate], names: &[&str], may_shrink: bool) -> Result<Assignment> {
    let words = budget(1_250_000, 250_000);
    balanced::split(texts, names, Budget { words, may_shrink }, 1, &())
}

fn words_in(texts: &[Candidate], parts: &[Option<Part>], group: usize) -> ByPart<u64> {
    let mut words = ByPart::default();
    for (text, &part) in texts.iter().zip(parts) {
        if let Some(part) = part
            && text.group == group
        {
            words[part] += text.words;
        }
    }
    words
}

fn are_related(a: &Candidate, b: &Candidate) -> bool {
    a.constraints.iter().any(|own| b.constraints.contains(own))
}

fn keeps_constraints(texts: &[Candidate], parts: &[Option<Part>]) -> bool {
    for a in 0..texts.len() {
        for b in 0..a {
            let are_parted = parts[a].is_some() && parts[b].is_some() && parts[a] != parts[b];
            if are_parted && are_related(&texts[a], &texts[b]) {
                return false;
            }
        }
    }
    true
}

#[test]
fn the_search_finds_what_brute_force_finds() {
    const OPTIONS: [Option<Part>; 3] = [Some(Part::Train), Some(Part::Test), None];
    let choice = |code: usize| -> [Option<Part>; 9] {
        std::array::from_fn(|text| OPTIONS[code / 3usize.pow(text as u32) % 3])
    };
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for case in 0..12 {
        let texts = library(&mut random, 9, 1);
        let supply: u64 = texts.iter().map(|text| text.words).sum();
        let problem = problem(&texts, budget(supply / 2, supply / 10));
        let costs = (0..3usize.pow(9)).filter_map(|code| problem.cost_of(&choice(code)));
        let found = problem.solve(case, Cost::is_perfect, &()).unwrap();
        assert_eq!(Some(found.cost), costs.min(), "case {case}");
        assert_eq!(Some(found.cost), problem.cost_of(&found.parts));
    }
}

#[test]
fn a_balanced_choice_hidden_among_long_books_is_found() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for case in 0..8 {
        let mut texts: Vec<Candidate> = (0..6)
            .map(|at| text(0, random.random_range(60_000..300_000), at % 2 == 0))
            .collect();
        for (half, pieces) in [(500_000, 5), (100_000, 2)] {
            for is_fiction in [true, false] {
                let mut cuts = vec![0, half];
                cuts.extend((1..pieces).map(|_| random.random_range(1..half)));
                cuts.sort_unstable();
                for [from, to] in cuts.array_windows() {
                    texts.push(text(0, to - from, is_fiction));
                }
            }
        }
        let problem = problem(&texts, budget(1_000_000, 200_000));
        let found = problem.solve(case, Cost::is_balanced, &()).unwrap();
        assert!(found.cost.is_balanced(), "case {case}");
    }
}

#[test]
fn constraints_hold_across_groups_and_a_seed_decides_the_rest() {
    let budget = Budget {
        words: budget(200_000, 40_000),
        may_shrink: false,
    };
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for seed in 0..3 {
        let texts = library(&mut random, 90, 3);
        let split = |seed| balanced::split(&texts, &["a", "b", "c"], budget, seed, &()).unwrap();
        let parts = split(seed).parts;
        assert!(keeps_constraints(&texts, &parts));
        for group in 0..3 {
            assert!((200_000..=204_000).contains(&words_in(&texts, &parts, group).train));
        }
        assert_eq!(parts, split(seed).parts);
        assert_ne!(parts, split(seed + 1).parts);
    }
}

#[test]
fn groups_shrink_together_unless_one_is_far_too_thin() {
    let group = |group, texts| (0..texts).map(move |at| text(group, 10_000 + 37 * at, at % 2 == 0));
    let texts = Vec::from_iter(group(0, 200).chain(group(1, 90)).chain(group(2, 6)));
    let names = ["full", "short", "thin"];
    let supply: u64 = group(1, 90).map(|text| text.words).sum();

    let assignment = full_split(&texts, &names, true).unwrap();
    let budget = assignment.budget.unwrap();
    assert_eq!(Vec::from_iter(assignment.groups_left_out.keys()), [&2]);
    assert!(budget.train + budget.test > supply * 95 / 100);
    assert!(words_in(&texts, &assignment.parts, 0).train <= budget.train * 102 / 100);
    assert!(assignment.notes[0].contains("thin has"));
    assert!(assignment.notes[1].contains(&format!("short has {}", thousands(supply))));

    let Err(Error::TooLittleText(message)) = full_split(&texts, &names, false) else {
        panic!("a fixed budget should not shrink");
    };
    let lacking = format!("lacks {}", thousands(1_500_000 - supply));
    assert!(message.contains(&lacking), "{message}");
}

#[test]
fn a_few_long_books_can_be_split() {
    let texts =
        [340_000, 250_000, 66_000, 48_000, 47_000, 43_000].map(|words| text(0, words, true));
    let assignment = full_split(&texts, &["a"], true).unwrap();
    assert!(assignment.budget.unwrap().train > 500_000);
}

#[test]
fn the_irish_design_uses_every_text() {
    assert_eq!(run_sizes(988, 10), [99, 99, 99, 99, 99, 99, 99, 99, 99, 97]);
    assert_eq!(run_sizes(13, 4), [4, 3, 3, 3]);
    let texts: Vec<Candidate> = (0..40)
        .map(|at| text(0, 500 + 90 * at, at % 3 == 0))
        .collect();
    let parts = chronological::split(&texts, 1, 1, &()).unwrap();
    let percent = words_in(&texts, &parts, 0).map(|&words| words as f64 / 902.0);
    assert!(parts.iter().all(Option::is_some));
    assert!((percent.train - 80.0).abs() < 0.5 && percent.valid >= 10.0 && percent.test >= 10.0);
}

#[test]
fn stored_forms_stay_readable() {
    assert_eq!(
        serde_json::to_string(&Design::default()).unwrap(),
        concat!(
            r#"{"where":[],"by":[],"train_words":null,"test_words":null,"valid_words":null,"#,
            r#""seed":null,"authors_apart":false,"parts":null,"ready_made":false}"#
        )
    );
    let split: Split = serde_json::from_str(r#"{"budget":[50,0,10]}"#).unwrap();
    assert_eq!(split.budget, Some(budget(50, 10)));
}

/// Lets the work go on so many times, and then cancels it.
struct CancelAfter(AtomicUsize);

impl Progress for CancelAfter {
    fn is_cancelled(&self) -> bool {
        let one_less = |left: usize| left.checked_sub(1);
        let counted = self
            .0
            .try_update(Ordering::Relaxed, Ordering::Relaxed, one_less);
        counted.is_err()
    }
}

#[test]
fn a_search_can_be_cancelled_midway() {
    let texts = library(&mut ChaCha8Rng::seed_from_u64(4), 40, 1);
    let never_reached = |_| false;
    let progress = CancelAfter(3.into());
    let outcome = problem(&texts, budget(200_000, 40_000)).solve(1, never_reached, &progress);
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn the_overlap_check_can_be_cancelled_at_any_text() {
    let mut group = Group::default();
    group.parts.train = vec![Text::default(); 2];
    group.parts.test = vec![Text::default(); 2];
    let corpus = Corpus {
        groups: vec![group],
    };
    for texts_done in 0..4 {
        let outcome = Overlap::of(&corpus, &CancelAfter(texts_done.into()));
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }
}

/// Two groups of seven texts, with constraints within and between them.
fn small_library() -> impl Strategy<Value = Vec<Candidate>> {
    any::<u64>().prop_map(|seed| library(&mut ChaCha8Rng::seed_from_u64(seed), 14, 2))
}

proptest! {
    // Each case is a full search.
    #![proptest_config(crate::seeded(3))]

    #[test]
    fn in_proportion_only_relatives_of_held_out_texts_are_unused(
        texts in small_library(),
        seed: u64,
    ) {
        let parts = chronological::split(&texts, 2, seed, &()).unwrap();
        prop_assert!(keeps_constraints(&texts, &parts));
        let is_held_out = |at: usize| matches!(parts[at], Some(Part::Valid | Part::Test));
        for unused in (0..texts.len()).filter(|&at| parts[at].is_none()) {
            let bars_it = |at| is_held_out(at) && are_related(&texts[at], &texts[unused]);
            prop_assert!((0..texts.len()).any(bars_it));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn parts_are_filled_within_the_constraints(texts in small_library()) {
        let budget = ByPart { train: 20_000, valid: 1000, test: 3000 };
        let splitter = Splitter::new(&texts, 2, &());
        let outcome = splitter.assign(&[0, 1], &|_| budget, Cost::fills_budget, None).unwrap();
        prop_assert!(keeps_constraints(&texts, &outcome.parts));
        for group in 0..2 {
            let held = words_in(&texts, &outcome.parts, group);
            let is_filled = Part::ALL.iter().all(|&part| held[part] >= budget[part]);
            prop_assert_eq!(outcome.costs[group].fills_budget(), is_filled);
        }
    }

    #[test]
    fn runs_hold_every_text_and_none_is_half_another(runs in 1..30usize, more in 0..500usize) {
        let texts = 3 * runs + more;
        let sizes = run_sizes(texts, runs);
        prop_assert_eq!(sizes.len(), runs);
        prop_assert_eq!(sizes.iter().sum::<usize>(), texts);
        prop_assert!(sizes.iter().all(|size| 2 * size > sizes[0]));
    }

    #[test]
    fn a_scaled_budget_loses_at_most_a_hundredth(train in 1..1u64 << 40, share in 0.0..1.0) {
        let full = Budget { words: budget(train, 1), may_shrink: true };
        let scaled = full.scaled(share);
        let exact = ((train as f64 * share) as u64).max(1);
        prop_assert!(scaled.train <= exact && scaled.train * 100 >= exact * 99);
        prop_assert_eq!((scaled.valid, scaled.test), (0, 1));
    }
}
