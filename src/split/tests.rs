use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::screen::repeats::{Overlapping, Repeat, repeats};

fn text(group: usize, words: u64, fiction: bool) -> Candidate {
    Candidate {
        group,
        words,
        fiction: Some(fiction),
        ..Candidate::default()
    }
}

/// Texts of very unequal size, some by one author and some bound together.
fn library(random: &mut ChaCha8Rng, texts: usize, groups: usize) -> Vec<Candidate> {
    let mut book = |at: usize| Candidate {
        author: Some(random.random_range(0..texts)),
        bonds: (random.random_range(0..4) == 0)
            .then(|| random.random_range(0..texts / 4))
            .into_iter()
            .collect(),
        ..text(
            at % groups,
            (10f64.powf(random.random_range(3.5..5.2))) as u64,
            random.random(),
        )
    };
    (0..texts).map(&mut book).collect()
}

fn problem(texts: &[Candidate], budget: [u64; 3]) -> Problem {
    Problem::new(
        texts.iter().map(|text| (text, false)),
        budget,
        &Settled::default(),
    )
}

fn words(texts: &[Candidate], parts: &[Option<Part>], group: usize, part: Part) -> u64 {
    texts
        .iter()
        .zip(parts)
        .filter(|(text, chosen)| text.group == group && **chosen == Some(part))
        .map(|(text, _)| text.words)
        .sum()
}

#[test]
fn the_search_finds_what_brute_force_finds() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for case in 0..12 {
        let texts = library(&mut random, 9, 1);
        let supply: u64 = texts.iter().map(|text| text.words).sum();
        let problem = problem(&texts, [supply / 2, 0, supply / 10]);
        let choice = |code: u32| {
            (0..9)
                .map(|at| [0, 2, 3][(code / 3u32.pow(at) % 3) as usize])
                .collect::<Vec<u8>>()
        };
        let best = (0..3u32.pow(9))
            .filter_map(|code| problem.cost_of(&choice(code)))
            .min();
        let (cost, parts) = problem.solve(case, |cost| cost == Cost::default());
        assert_eq!(
            (Some(cost), Some(cost)),
            (best, problem.cost_of(&parts)),
            "case {case}"
        );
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
            for fiction in [true, false] {
                let mut cuts: Vec<u64> = (1..pieces)
                    .map(|_| random.random_range(1..half))
                    .chain([0, half])
                    .collect();
                cuts.sort_unstable();
                texts.extend(
                    cuts.array_windows()
                        .map(|[from, to]| text(0, to - from, fiction)),
                );
            }
        }
        let balanced = |cost: Cost| (cost.deficit, cost.excess, cost.imbalance) == (0, 0, 0);
        assert!(
            balanced(
                problem(&texts, [1_000_000, 0, 200_000])
                    .solve(case, balanced)
                    .0
            ),
            "case {case}"
        );
    }
}

#[test]
fn bonds_hold_across_groups_and_a_seed_decides_the_rest() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for seed in 0..3 {
        let texts = library(&mut random, 90, 3);
        let split = |seed| {
            balanced(&texts, &["a", "b", "c"], [200_000, 0, 40_000], false, seed)
                .unwrap()
                .parts
        };
        let parts = split(seed);
        for (a, b) in (0..90).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let bound = texts[a]
                .bonds
                .iter()
                .any(|bond| texts[b].bonds.contains(bond));
            assert!(!bound || parts[a].zip(parts[b]).is_none_or(|(a, b)| a == b));
        }
        assert!((0..3).all(|group| (200_000..=204_000).contains(&words(
            &texts,
            &parts,
            group,
            Part::Train
        ))));
        assert!(parts == split(seed) && parts != split(seed + 1));
    }
}

#[test]
fn groups_shrink_together_unless_one_is_far_too_thin() {
    let group = |group, texts| (0..texts).map(move |at| text(group, 10_000 + 37 * at, at % 2 == 0));
    let texts: Vec<Candidate> = group(0, 200)
        .chain(group(1, 90))
        .chain(group(2, 6))
        .collect();
    let names = ["full", "short", "thin"];
    let assignment = balanced(&texts, &names, FULL_BUDGET, true, 1).unwrap();
    let supply: u64 = group(1, 90).map(|text| text.words).sum();
    assert_eq!(assignment.thin, [2]);
    assert!(assignment.budget.iter().sum::<u64>() > supply * 95 / 100);
    assert!(words(&texts, &assignment.parts, 0, Part::Train) <= assignment.budget[0] * 102 / 100);
    assert!(
        assignment.notes[0].contains("thin has")
            && assignment.notes[1].contains(&format!("short has {}", thousands(supply)))
    );

    let error = balanced(&texts, &names, FULL_BUDGET, false, 1)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains(&format!("lacks {}", thousands(1_500_000 - supply))),
        "{error}"
    );
}

#[test]
fn the_irish_design_uses_every_text() {
    assert_eq!(
        equal_runs(988, 10),
        [99, 99, 99, 99, 99, 99, 99, 99, 99, 97]
    );
    assert_eq!(equal_runs(13, 4), [4, 3, 3, 3]);
    let texts: Vec<Candidate> = (0..40)
        .map(|at| text(0, 500 + 90 * at, at % 3 == 0))
        .collect();
    let parts = proportional(&texts, 1, 1);
    let [train, valid, test] = Part::ALL.map(|part| words(&texts, &parts, 0, part) as f64 / 902.0);
    assert!(
        parts.iter().all(Option::is_some)
            && (train - 80.0).abs() < 0.5
            && valid >= 10.0
            && test >= 10.0
    );
}

#[test]
fn copies_and_collections_give_way() {
    let text = |words, shared: &[(usize, u64)]| Overlapping {
        words,
        shared: shared.to_vec(),
        usable: true,
        ..Overlapping::default()
    };
    let texts = [
        text(1000, &[(1, 400), (2, 500)]),
        text(400, &[(0, 400)]),
        text(500, &[(0, 500), (3, 490)]),
        text(495, &[(2, 490)]),
        text(9000, &[(5, 100)]),
        text(100, &[(4, 100)]),
    ];
    assert_eq!(
        repeats(&texts),
        [
            Some(Repeat::Collects(vec![1, 2])),
            None,
            None,
            Some(Repeat::CopyOf(2)),
            None,
            Some(Repeat::Within(4))
        ]
    );
}

#[test]
fn a_few_long_books_can_be_split() {
    let texts =
        [340_000, 250_000, 66_000, 48_000, 47_000, 43_000].map(|words| text(0, words, true));
    assert!(
        balanced(&texts, &["a"], FULL_BUDGET, true, 1)
            .unwrap()
            .budget[0]
            > 500_000
    );
}
