//! The test of an excess: how often dealing the units at random gives one as large.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::contrast::{Contrast, Sides, Sums};
use super::table::Symmetric;

/// If there are no more deals than this, all are tried.
pub(crate) const PERMUTATIONS: u64 = 9999;

/// With very many pairs, Holm's method needs smaller p than one round of permutations can give.
/// Further rounds are then dealt, until this many deals were as large or there were so many for
/// each pair.
const ENOUGH_AS_LARGE: u64 = 5;
const MAX_PERMUTATIONS_PER_PAIR: u64 = 40;

/// Sums of the same numbers in another order differ by less than this.
const ROUNDING: f64 = 1e-9;

pub(super) struct Test {
    /// One-sided.
    pub p: f64,
    /// The least that these units could have given.
    pub least_p: f64,
}

/// Tests a contrast that is one of so many `pairs`.
pub(super) fn test(
    contrast: &Contrast,
    table: &Symmetric,
    pairs: usize,
    random: &mut ChaCha8Rng,
) -> Test {
    let mut strata: Vec<Deck> = contrast
        .strata
        .iter()
        .map(|sides| Deck::new(sides, table))
        .collect();
    let observed = strata
        .iter()
        .map(|deck| deck.statistic(&deck.order[..deck.hand]))
        .sum::<f64>()
        - ROUNDING;
    let deals: f64 = strata.iter().map(Deck::deals).product();
    // Where both sides are of one size, changing them over gives the same excess.
    let ties: f64 = strata
        .iter()
        .map(|deck| {
            if 2 * deck.hand == deck.order.len() {
                2.0
            } else {
                1.0
            }
        })
        .product();
    let least_p = ties / deals;

    if deals <= (PERMUTATIONS + 1) as f64 {
        let mut totals = vec![0.0];
        for deck in &strata {
            let statistics = deck.every_statistic();
            totals = totals
                .iter()
                .flat_map(|total| statistics.iter().map(move |more| total + more))
                .collect();
        }
        let as_large = totals.iter().filter(|&&total| total >= observed).count();
        return Test {
            p: as_large as f64 / totals.len() as f64,
            least_p,
        };
    }

    let mut dealt = 0;
    let mut as_large = 0;
    while dealt == 0
        || (as_large < ENOUGH_AS_LARGE && dealt < MAX_PERMUTATIONS_PER_PAIR * pairs as u64)
    {
        for _ in 0..PERMUTATIONS {
            let total: f64 = strata.iter_mut().map(|deck| deck.deal(random)).sum();
            as_large += u64::from(total >= observed);
        }
        dealt += PERMUTATIONS;
    }
    Test {
        p: (1 + as_large) as f64 / (1 + dealt) as f64,
        least_p,
    }
}

/// The units of one stratum. A deal is known by the hand of its smaller side.
struct Deck {
    /// Their part of the table.
    rows: Vec<Vec<f64>>,
    row_sums: Vec<f64>,
    /// The sum over all pairs.
    total: f64,
    hand: usize,
    /// At first, the smaller side comes first.
    order: Vec<usize>,
}

impl Deck {
    fn new([a, b]: &Sides, table: &Symmetric) -> Self {
        let (smaller, larger) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let units = [&smaller[..], larger].concat();
        let row = |&unit: &usize| Vec::from_iter(units.iter().map(|&other| table.0[unit][other]));
        let rows: Vec<Vec<f64>> = units.iter().map(row).collect();
        let row_sums: Vec<f64> = rows.iter().map(|row| row.iter().sum()).collect();
        Self {
            total: row_sums.iter().sum::<f64>() / 2.0,
            rows,
            row_sums,
            hand: smaller.len(),
            order: (0..units.len()).collect(),
        }
    }

    /// The number of ways to choose the hand.
    fn deals(&self) -> f64 {
        let units = self.order.len();
        (0..self.hand).fold(1.0, |ways, at| ways * (units - at) as f64 / (at + 1) as f64)
    }

    /// The stratum's weighted excess, if one side is this hand.
    fn statistic(&self, hand: &[usize]) -> f64 {
        let mut within = 0.0;
        let mut with_all = 0.0;
        for (at, &unit) in hand.iter().enumerate() {
            let row = &self.rows[unit];
            within += hand[..at].iter().map(|&other| row[other]).sum::<f64>();
            with_all += self.row_sums[unit];
        }
        let between = with_all - 2.0 * within;
        let sums = Sums {
            sizes: [hand.len(), self.order.len() - hand.len()],
            within: [within, self.total - within - between],
            between,
        };
        sums.weight() * sums.means().excess
    }

    fn deal(&mut self, random: &mut ChaCha8Rng) -> f64 {
        for at in 0..self.hand {
            let other = random.random_range(at..self.order.len());
            self.order.swap(at, other);
        }
        self.statistic(&self.order[..self.hand])
    }

    fn every_statistic(&self) -> Vec<f64> {
        let mut statistics = Vec::new();
        let mut hand: Vec<usize> = (0..self.hand).collect();
        let spare = self.order.len() - self.hand;
        loop {
            statistics.push(self.statistic(&hand));
            let Some(last_movable) = (0..self.hand).rfind(|&at| hand[at] < spare + at) else {
                return statistics;
            };
            hand[last_movable] += 1;
            for at in last_movable + 1..self.hand {
                hand[at] = hand[at - 1] + 1;
            }
        }
    }
}

/// Holm's (1979) adjustment: the k-th smallest of m is multiplied by m − k + 1, and none falls
/// below a smaller one's.
pub(super) fn holm(p: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p.len()).collect();
    order.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    let mut adjusted = vec![0.0; p.len()];
    let mut highest = 0.0f64;
    for (rank, at) in order.into_iter().enumerate() {
        highest = highest.max(p[at] * (p.len() - rank) as f64);
        adjusted[at] = highest.min(1.0);
    }
    adjusted
}
