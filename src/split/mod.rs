//! Chooses whole texts for each part. Sizes and labels go in, an assignment comes out.
//!
//! Bonds are never broken. Then, in this order: each part is at or just above its budget;
//! is half fiction; shares no author with the other side; and has no dominant author or text.

mod design;
mod grouping;
mod overlap;
mod search;
#[cfg(test)]
mod tests;

pub use design::{Design, Pool};
use foldhash::HashMap;
pub use overlap::{MAX_OVERLAP, Overlap};

use self::search::{Cost, Problem, Settled, UNUSED};
use crate::Result;
use crate::error::refuse;
use crate::model::corpus::Part;
use crate::model::text::shingles::mix;
use crate::model::text::thousands;

/// The words in each [`Part`] that the PLD papers ask for.
pub const FULL_BUDGET: [u64; 3] = [1_250_000, 0, 250_000];

/// How far above its budget a part may be, and how far from half fiction, at no cost.
pub const TOLERANCE: f64 = 0.02;

/// A group that can give less than this share of what most groups can is left out.
const THIN: f64 = 0.25;

/// A text that may be chosen.
#[derive(Clone, Debug, Default)]
pub struct Candidate {
    /// Its group.
    pub group: usize,
    /// Its length.
    pub words: u64,
    /// Whether it is fiction, if that is known.
    pub fiction: Option<bool>,
    /// Its author, unless it is anonymous.
    pub author: Option<usize>,
    /// Texts that share a bond are never put in different parts, even in different groups.
    pub bonds: Vec<usize>,
    /// Whether it may be used for training only.
    pub only_train: bool,
}

/// The outcome of a split.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The part of each candidate that was chosen.
    pub parts: Vec<Option<Part>>,
    /// The words aimed at in each part.
    pub budget: [u64; 3],
    /// The groups that were left out as too thin.
    pub thin: Vec<usize>,
    /// What limited the budget, and what was left out.
    pub notes: Vec<String>,
}

struct Splitter<'a> {
    candidates: &'a [Candidate],
    /// The candidates of each group.
    members: Vec<Vec<usize>>,
    /// Whether a candidate is bound to one in another group.
    reaches_out: Vec<bool>,
    seed: u64,
}

/// Splits every group to the same size: `budget`, or if it `may_shrink`, as much as all can give.
pub fn balanced(
    candidates: &[Candidate],
    groups: &[&str],
    budget: [u64; 3],
    may_shrink: bool,
    seed: u64,
) -> Result<Assignment> {
    let splitter = Splitter::new(candidates, groups.len(), seed);
    let capacities: Vec<f64> = (0..groups.len())
        .map(|group| splitter.capacity(group, budget))
        .collect();
    let lack = |group: usize| splitter.lack(group, groups[group], budget);
    let mut kept: Vec<usize> = (0..groups.len()).collect();
    kept.sort_by(|&a, &b| {
        capacities[a]
            .total_cmp(&capacities[b])
            .then(splitter.supply(a).cmp(&splitter.supply(b)))
    });
    let short: Vec<String> = kept
        .iter()
        .filter(|&&group| capacities[group] < 1.0)
        .map(|&group| lack(group))
        .collect();
    if !may_shrink && !short.is_empty() {
        refuse!(
            TooLittleText,
            "the budget cannot be met:\n  {}\nAdd texts, ask for fewer words, or leave a group out with --where.",
            short.join("\n  ")
        );
    }
    let splittable = &kept[kept.partition_point(|&group| capacities[group] == 0.0)..];
    let Some(&typical) = splittable.get(splittable.len() / 2) else {
        refuse!(
            TooLittleText,
            "no group can be split:\n  {}",
            short.join("\n  ")
        );
    };
    let thin: Vec<usize> = kept
        .drain(..kept.partition_point(|&group| capacities[group] < THIN * capacities[typical]))
        .collect();
    let mut notes: Vec<String> = thin
        .iter()
        .map(|&group| format!("left out as too thin: {}", lack(group)))
        .collect();

    // Whole texts fit some budgets and miss others, so a few smaller ones are tried too.
    let mut best: Option<(i64, [u64; 3])> = None;
    let (mut scale, mut limiting) = (capacities[kept[0]], kept[0]);
    for attempt in 0.. {
        let trial = if scale < 1.0 {
            scaled(budget, scale)
        } else {
            budget
        };
        let (costs, _) = splitter.assign(
            &kept,
            |_| trial,
            |cost| cost.deficit == 0 && cost.excess == 0,
        );
        let excess = costs.iter().map(|cost| cost.excess).sum();
        match costs.iter().position(|cost| cost.deficit > 0) {
            None if best.is_none_or(|(least, _)| excess < least) => best = Some((excess, trial)),
            Some(at) if best.is_none() => limiting = kept[at],
            _ => {}
        }
        if !may_shrink
            || best.is_some_and(|(excess, _)| {
                excess == 0 || attempt >= 10 || capacities[kept[0]] >= 1.0
            })
            || attempt == 40
        {
            break;
        }
        scale *= if attempt < 10 { 0.98 } else { 0.9 };
    }
    let Some((_, chosen)) = best else {
        refuse!(
            TooLittleText,
            "the budget cannot be met: {} shares too many works, passages or authors with other groups; ask for fewer words, or leave it out with --where",
            groups[limiting]
        );
    };
    if chosen != budget {
        let [train, _, test] = chosen.map(thousands);
        notes.push(format!(
            "every group has {train} training and {test} test words, because {}",
            lack(limiting)
        ));
    }
    Ok(Assignment {
        parts: splitter.best(&kept, |_| chosen),
        budget: chosen,
        thin,
        notes,
    })
}

/// Divides each group 80/10/10 by words, using every text that its bonds allow.
pub fn proportional(candidates: &[Candidate], groups: usize, seed: u64) -> Vec<Option<Part>> {
    let splitter = Splitter::new(candidates, groups, seed);
    // Training gets a looser aim here, and then whatever is left over.
    let budget =
        |group| [0.7, 0.1, 0.1].map(|share| (share * splitter.supply(group) as f64).ceil() as u64);
    let mut parts = splitter.best(&(0..groups).collect::<Vec<_>>(), budget);
    let held_out = candidates
        .iter()
        .zip(&parts)
        .filter(|(_, part)| part.is_some_and(|part| part != Part::Train));
    let barred: foldhash::HashSet<usize> = held_out
        .flat_map(|(candidate, _)| &candidate.bonds)
        .copied()
        .collect();
    for (candidate, part) in candidates.iter().zip(&mut parts) {
        *part = part
            .or((!candidate.bonds.iter().any(|bond| barred.contains(bond))).then_some(Part::Train));
    }
    parts
}

/// The sizes of `parts` runs of texts: equal, with a shorter last one as in the Irish paper,
/// unless that would be less than half the others.
pub fn equal_runs(texts: usize, parts: usize) -> Vec<usize> {
    let size = texts.div_ceil(parts);
    match texts.checked_sub(size * (parts - 1)) {
        Some(last) if last * 2 > size => (1..parts).map(|_| size).chain([last]).collect(),
        _ => (0..parts)
            .map(|part| texts / parts + usize::from(part < texts % parts))
            .collect(),
    }
}

/// A share of `budget`, rounded down to three figures.
fn scaled(budget: [u64; 3], scale: f64) -> [u64; 3] {
    budget.map(|full| {
        let words = ((full as f64 * scale) as u64).max(full.min(1));
        words - words % 10u64.pow(words.max(1).ilog10().saturating_sub(2))
    })
}

impl<'a> Splitter<'a> {
    fn new(candidates: &'a [Candidate], groups: usize, seed: u64) -> Self {
        let mut members = vec![Vec::new(); groups];
        let mut home: HashMap<usize, Option<usize>> = HashMap::default();
        for (at, candidate) in candidates.iter().enumerate() {
            members[candidate.group].push(at);
            for &bond in &candidate.bonds {
                home.entry(bond)
                    .or_insert(Some(candidate.group))
                    .take_if(|group| *group != candidate.group);
            }
        }
        let reaches_out = candidates
            .iter()
            .map(|candidate| candidate.bonds.iter().any(|bond| home[bond].is_none()))
            .collect();
        Self {
            candidates,
            members,
            reaches_out,
            seed,
        }
    }

    fn texts(&self, group: usize) -> impl Iterator<Item = &Candidate> {
        self.members[group].iter().map(|&at| &self.candidates[at])
    }

    fn supply(&self, group: usize) -> u64 {
        self.texts(group).map(|text| text.words).sum()
    }

    /// The greatest share of `budget`, up to all of it, that a group could fill by itself.
    fn capacity(&self, group: usize, budget: [u64; 3]) -> f64 {
        let fills = |budget| {
            let problem = Problem::new(
                self.texts(group).map(|text| (text, false)),
                budget,
                &Settled::default(),
            );
            problem.solve(self.seed, |cost| cost.deficit == 0).0.deficit == 0
        };
        let most =
            self.supply(group) as f64 / budget.iter().map(|&words| words as f64).sum::<f64>();
        if most >= 1.0 && fills(budget) {
            return 1.0;
        }
        let (mut low, mut high) = (0.0, (most * 0.995).min(0.995));
        if fills(scaled(budget, high)) {
            return high;
        }
        if !fills(scaled(budget, 0.0)) {
            return 0.0;
        }
        while high - low > 0.01 * high && high > 1e-9 {
            let middle = (low + high) / 2.0;
            *(if fills(scaled(budget, middle)) {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        low
    }

    /// What a group has, and what it lacks.
    fn lack(&self, group: usize, name: &str, budget: [u64; 3]) -> String {
        let (supply, wanted) = (
            self.supply(group),
            budget
                .iter()
                .fold(0u64, |sum, &words| sum.saturating_add(words)),
        );
        let has = format!(
            "{name} has {} usable words in {}",
            thousands(supply),
            crate::model::text::counted(self.members[group].len(), "text")
        );
        if supply >= wanted {
            return format!(
                "{has}, which cannot be divided into parts of that size without cutting a text or parting texts that belong together"
            );
        }
        let of = |fiction| {
            self.texts(group)
                .filter(|text| text.fiction == fiction)
                .map(|text| text.words)
                .sum::<u64>()
        };
        let [fiction, nonfiction] =
            [true, false].map(|fiction| thousands((wanted / 2).saturating_sub(of(Some(fiction)))));
        let by_genre = if of(None) == 0 {
            format!(" (for balance: {fiction} of fiction, {nonfiction} of non-fiction)")
        } else {
            String::new()
        };
        let alone = if self.members[group].len() == 1 {
            "; one text cannot be on both sides"
        } else {
            ""
        };
        format!(
            "{has} and lacks {}{by_genre}{alone}",
            thousands(wanted - supply)
        )
    }

    /// The best assignment that is found, or failing that the first that filled the budget.
    fn best(
        &self,
        groups: &[usize],
        budget: impl Fn(usize) -> [u64; 3] + Copy,
    ) -> Vec<Option<Part>> {
        let sizes = |costs: &[Cost]| {
            (
                costs.iter().map(|cost| cost.deficit).sum::<i64>(),
                costs.iter().map(|cost| cost.excess).sum::<i64>(),
            )
        };
        let thorough = self.assign(groups, budget, |cost| cost == Cost::default());
        if sizes(&thorough.0) == (0, 0) {
            return thorough.1;
        }
        // An early group's finer choice can starve a later one.
        let plain = self.assign(groups, budget, |cost| cost.deficit == 0 && cost.excess == 0);
        if sizes(&plain.0) < sizes(&thorough.0) {
            plain.1
        } else {
            thorough.1
        }
    }

    /// Splits the groups one after another, each within what the earlier ones settled.
    fn assign(
        &self,
        groups: &[usize],
        budget: impl Fn(usize) -> [u64; 3],
        good_enough: fn(Cost) -> bool,
    ) -> (Vec<Cost>, Vec<Option<Part>>) {
        let (mut costs, mut parts, mut settled) = (
            Vec::new(),
            vec![None; self.candidates.len()],
            Settled::default(),
        );
        for &group in groups {
            let members = &self.members[group];
            let solve = |considerate: bool| {
                let texts = members
                    .iter()
                    .map(|&at| (&self.candidates[at], considerate && self.reaches_out[at]));
                Problem::new(texts, budget(group), &settled)
                    .solve(mix(self.seed).wrapping_add(group as u64), good_enough)
            };
            // A test text bars its kin in other groups from training, so such texts are tested last.
            let mut found = solve(true);
            let needs = |cost: Cost| (cost.deficit, cost.excess, cost.imbalance);
            if !good_enough(found.0)
                && needs(found.0) != (0, 0, 0)
                && members.iter().any(|&at| self.reaches_out[at])
            {
                found = std::cmp::min_by_key(found, solve(false), |(cost, _)| needs(*cost));
            }
            for (&at, part) in members
                .iter()
                .zip(found.1.into_iter().map(usize::from))
                .filter(|(_, part)| *part != UNUSED)
            {
                let candidate = &self.candidates[at];
                parts[at] = Some(Part::ALL[part]);
                settled
                    .bonds
                    .extend(candidate.bonds.iter().map(|&bond| (bond, part)));
                if let Some(author) = candidate.author {
                    settled.authors.entry(author).or_default()[part] += candidate.words;
                }
            }
            costs.push(found.0);
        }
        (costs, parts)
    }
}
