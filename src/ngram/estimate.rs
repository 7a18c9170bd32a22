//! The two proper estimators. Both give, for a context that occurred in training,
//! `P(c | context) = own share of c + kept share × P(c | context less its oldest symbol)`.

use rayon::prelude::*;

use super::count::{Buckets, Entry};
use super::key::{Key, Layout};
use super::tree::{LANES, Lanes, Node, lanes};
use super::{Method, Settings};

/// What is taken from counts of 1, 2, and 3 or more.
type Discounts = [Lanes; 3];

/// For each count from 1 to 4, how many n-grams have it.
type CountsOfCounts = [[u64; LANES]; 4];

/// How each length of context is mixed with the shorter ones.
enum Smoothing {
    /// `λ_k / (λ_1 + … + λ_k)`. Applied order by order, this is `Σ λ_k p_k / Σ λ_k`.
    Interpolated(Vec<f64>),
    KneserNey(Vec<Discounts>),
}

pub(super) struct Estimator {
    layout: Layout,
    smoothing: Smoothing,
    unigram: Vec<Lanes>,
}

impl Estimator {
    /// `counts` holds how often each symbol is predicted in training.
    pub fn new<K: Key>(
        train: &Buckets<K>,
        counts: &[Lanes],
        layout: Layout,
        settings: &Settings,
    ) -> Self {
        let tokens = lanes(|l| counts.iter().map(|count| count[l]).sum());
        // The vocabulary, and one share for all unseen symbols.
        let shares = lanes(|l| counts.iter().filter(|count| count[l] > 0.0).count() as f64 + 1.0);
        if settings.method() == Method::Interpolated {
            let weights = settings.weights();
            let mixes = (0..layout.order)
                .map(|k| weights[k] / weights[..=k].iter().sum::<f64>())
                .collect();
            let unigram = counts
                .iter()
                .map(|count| lanes(|l| (count[l] + 1.0) / (tokens[l] + shares[l])))
                .collect();
            return Self {
                layout,
                smoothing: Smoothing::Interpolated(mixes),
                unigram,
            };
        }

        let mut root = Tally::new(counts.len());
        train
            .iter()
            .for_each(|bucket| root.continuations(bucket, layout, 0));
        let mut census = train
            .par_iter()
            .with_max_len(1)
            .map_init(
                || Tally::new(counts.len()),
                |tally, bucket| {
                    let mut census = vec![CountsOfCounts::default(); layout.order];
                    tally.census(bucket, layout, 1, &mut census);
                    census
                },
            )
            .reduce_with(|mut sum, more| {
                let cells = sum.iter_mut().flatten().flatten();
                cells
                    .zip(more.iter().flatten().flatten())
                    .for_each(|(sum, more)| *sum += more);
                sum
            })
            .unwrap_or_default();
        root.counts
            .iter()
            .flatten()
            .enumerate()
            .for_each(|(at, &count)| register(&mut census[0], at % LANES, count));
        let discounts: Vec<Discounts> = census.iter().map(discounts).collect();
        let (scale, kept) = root.discount(&discounts[0]);
        let unigram = root
            .counts
            .iter()
            .map(|count| lanes(|l| count[l] * scale[l] + kept[l] / shares[l]))
            .collect();
        Self {
            layout,
            smoothing: Smoothing::KneserNey(discounts),
            unigram,
        }
    }

    /// Sets the probability of each test n-gram in a bucket.
    pub fn score<K: Key>(&self, bucket: Node<K>, tally: &mut Tally) {
        for (score, &key) in bucket.scores.iter_mut().zip(bucket.test) {
            *score = self.unigram[self.layout.predicted(key)];
        }
        if self.layout.order > 1 {
            self.descend(bucket, 1, tally);
        }
    }

    /// `node` is a context of `length` symbols.
    fn descend<K: Key>(&self, node: Node<K>, length: usize, tally: &mut Tally) {
        let layout = self.layout;
        let (scale, kept) = match &self.smoothing {
            Smoothing::Interpolated(mixes) => {
                let (total, mix) = (tally.occurrences(node.train, layout), mixes[length]);
                (
                    lanes(|l| mix / at_least_one(total[l])),
                    lanes(|l| if total[l] > 0.0 { 1.0 - mix } else { 1.0 }),
                )
            }
            Smoothing::KneserNey(discounts) => {
                tally.continuations(node.train, layout, length);
                tally.discount(&discounts[length])
            }
        };
        for (score, &key) in node.scores.iter_mut().zip(node.test) {
            let count = &tally.counts[layout.predicted(key)];
            *score = lanes(|l| count[l] * scale[l] + score[l] * kept[l]);
        }
        tally.clear(node.train, layout);
        if length + 1 < layout.order {
            node.children(layout, length, |child| {
                if !child.train.is_empty() {
                    self.descend(child, length + 1, tally);
                }
            });
        }
    }
}

/// Makes a total of zero safe to divide by. Unlike `f64::max` it is one instruction.
#[inline(always)]
pub(super) fn at_least_one(total: f64) -> f64 {
    if total > 1.0 { total } else { 1.0 }
}

/// The counts of the symbols that follow one context.
pub(super) struct Tally {
    counts: Vec<Lanes>,
    /// For Kneser-Ney: the last longer context in which each symbol was seen, plus one.
    last_seen: Vec<[u32; LANES]>,
    /// For Kneser-Ney: the symbols and lanes whose count is not zero.
    touched: Vec<(usize, usize)>,
}

impl Tally {
    pub fn new(symbols: usize) -> Self {
        Self {
            counts: vec![[0.0; LANES]; symbols],
            last_seen: vec![[0; LANES]; symbols],
            touched: Vec::new(),
        }
    }

    #[inline]
    fn occurrences<K: Key>(&mut self, entries: &[Entry<K>], layout: Layout) -> Lanes {
        let mut total = [0.0; LANES];
        for entry in entries {
            let lane = entry.owner as usize % LANES;
            self.counts[layout.predicted(entry.key)][lane] += f64::from(entry.count);
            total[lane] += f64::from(entry.count);
        }
        total
    }

    /// Below the highest order, a count is the number of distinct symbols seen before the n-gram.
    fn continuations<K: Key>(&mut self, entries: &[Entry<K>], layout: Layout, length: usize) {
        let highest = length + 1 == layout.order;
        for entry in entries {
            let (symbol, lane) = (layout.predicted(entry.key), entry.owner as usize % LANES);
            let count = &mut self.counts[symbol][lane];
            let before = layout.symbol(entry.key, length) as u32 + 1;
            let last = std::mem::replace(&mut self.last_seen[symbol][lane], before);
            if *count == 0.0 {
                self.touched.push((symbol, lane));
            }
            *count += f64::from(if highest {
                entry.count
            } else {
                u32::from((last != before) | (*count == 0.0))
            });
        }
    }

    /// Discounts the counts. Returns what turns them into shares, and the share that was taken.
    fn discount(&mut self, discounts: &Discounts) -> (Lanes, Lanes) {
        let (mut total, mut taken) = ([0.0; LANES], [0.0; LANES]);
        // Summed by class, so that the result does not depend on the order of the entries.
        let mut classes = [[0.0; LANES]; 3];
        for (symbol, lane) in self.touched.drain(..) {
            let count = &mut self.counts[symbol][lane];
            let class = (*count as usize).min(3) - 1;
            total[lane] += *count;
            classes[class][lane] += 1.0;
            *count -= discounts[class][lane];
        }
        for (class, discount) in classes.iter().zip(discounts) {
            taken = lanes(|l| taken[l] + class[l] * discount[l]);
        }
        let scale = lanes(|l| 1.0 / at_least_one(total[l]));
        (
            scale,
            lanes(|l| {
                if total[l] > 0.0 {
                    taken[l] * scale[l]
                } else {
                    1.0
                }
            }),
        )
    }

    #[inline]
    fn clear<K: Key>(&mut self, entries: &[Entry<K>], layout: Layout) {
        if entries.len() > 2 * self.counts.len() {
            self.counts.fill([0.0; LANES]);
        } else {
            entries.iter().for_each(|entry| {
                self.counts[layout.predicted(entry.key)][entry.owner as usize % LANES] = 0.0
            });
        }
    }

    /// Adds the counts of counts of a context and of all longer ones.
    fn census<K: Key>(
        &mut self,
        entries: &[Entry<K>],
        layout: Layout,
        length: usize,
        census: &mut [CountsOfCounts],
    ) {
        if length == layout.order {
            return;
        }
        if let [only] = entries {
            let (highest, lower) = census[length..]
                .split_last_mut()
                .expect("length is below the order");
            lower
                .iter_mut()
                .for_each(|order| register(order, only.owner as usize, 1.0));
            return register(highest, only.owner as usize, f64::from(only.count));
        }
        self.continuations(entries, layout, length);
        for (symbol, lane) in self.touched.drain(..) {
            register(
                &mut census[length],
                lane,
                std::mem::take(&mut self.counts[symbol][lane]),
            );
        }
        if length + 1 < layout.order {
            let shift = layout.shift(length);
            for longer in entries.chunk_by(|a, b| a.key >> shift == b.key >> shift) {
                self.census(longer, layout, length + 1, census);
            }
        }
    }
}

#[inline]
fn register(census: &mut CountsOfCounts, lane: usize, count: f64) {
    let class = (count as usize).wrapping_sub(1);
    census[class % 4][lane] += u64::from(class < 4);
}

/// Chen and Goodman (1998), equation 26.
fn discounts(census: &CountsOfCounts) -> Discounts {
    let of_lane = |lane: usize| {
        let n = census.map(|counts| counts[lane] as f64);
        let y = n[0] / (n[0] + 2.0 * n[1]);
        let estimated = [1, 2, 3].map(|k| k as f64 - (k + 1) as f64 * y * n[k] / n[k - 1]);
        let usable = (0..3).all(|k| n[k] > 0.0 && estimated[k] > 0.0);
        if usable { estimated } else { [0.5, 1.0, 1.5] }
    };
    [0, 1, 2].map(|class| lanes(|lane| of_lane(lane)[class]))
}
