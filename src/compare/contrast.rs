//! Two groups set against each other, like with like: their excess, and its jackknife.

use std::collections::BTreeMap;

use super::frame::Frame;
use super::table::Symmetric;
use crate::distance::Variance;

/// The units of two groups, in strata that have two or more of each.
pub(super) struct Contrast {
    pub strata: Vec<Sides>,
    /// The places, among the frame's fields, of those that divide the strata.
    pub fields: Vec<usize>,
}

/// The units of each of the two groups.
pub(super) type Sides = [Vec<usize>; 2];

impl Contrast {
    /// A field that was not asked for counts only if both groups have it for most units. A unit
    /// without it is like the others without it.
    pub fn like_with_like(frame: &Frame, sides: &Sides) -> Self {
        let is_known = |field: usize, side: &Vec<usize>| {
            let with_value = side
                .iter()
                .filter(|&&unit| frame.units[unit].stratum[field].is_some());
            2 * with_value.count() >= side.len()
        };
        let mut fields: Vec<usize> = (0..frame.within.len()).collect();
        fields.retain(|&field| {
            frame.within_is_given || sides.iter().all(|side| is_known(field, side))
        });
        Self::within(fields, frame, sides)
    }

    pub fn within(fields: Vec<usize>, frame: &Frame, sides: &Sides) -> Self {
        let mut strata: BTreeMap<Vec<&Option<String>>, Sides> = BTreeMap::new();
        for (side, units) in sides.iter().enumerate() {
            for &unit in units {
                let values = fields
                    .iter()
                    .map(|&field| &frame.units[unit].stratum[field]);
                strata.entry(values.collect()).or_default()[side].push(unit);
            }
        }
        let mut strata: Vec<Sides> = strata.into_values().collect();
        strata.retain(|sides| sides.iter().all(|units| units.len() >= 2));
        Self { strata, fields }
    }

    /// The units of one side that take part.
    pub fn units(&self, side: usize) -> impl Iterator<Item = usize> {
        self.strata
            .iter()
            .flat_map(move |sides| sides[side].iter().copied())
    }

    /// Its means in a table, with all units and without each.
    pub fn means(&self, table: &Symmetric) -> Jackknifed<Means> {
        let sums: Vec<Sums> = self
            .strata
            .iter()
            .map(|sides| Sums::of(sides, table))
            .collect();
        let mut without = [Vec::new(), Vec::new()];
        for (stratum, sides) in self.strata.iter().enumerate() {
            for side in 0..2 {
                for &unit in &sides[side] {
                    let mut fewer = sums.clone();
                    fewer[stratum].sizes[side] -= 1;
                    fewer[stratum].within[side] -= sum_with(unit, &sides[side], table);
                    fewer[stratum].between -= sum_with(unit, &sides[1 - side], table);
                    without[side].push(Means::over(&fewer));
                }
            }
        }
        Jackknifed {
            whole: Means::over(&sums),
            without,
            strata: sums.len(),
        }
    }
}

fn sum_with(unit: usize, others: &[usize], table: &Symmetric) -> f64 {
    others.iter().map(|&other| table.0[unit][other]).sum()
}

/// The sums of one stratum's part of a table, over pairs of units.
#[derive(Clone, Copy)]
pub(super) struct Sums {
    pub sizes: [usize; 2],
    pub within: [f64; 2],
    pub between: f64,
}

impl Sums {
    pub fn of(sides: &Sides, table: &Symmetric) -> Self {
        let sum = |a: usize, b: usize| {
            sides[a]
                .iter()
                .map(|&unit| sum_with(unit, &sides[b], table))
                .sum::<f64>()
        };
        Self {
            sizes: [sides[0].len(), sides[1].len()],
            within: [sum(0, 0) / 2.0, sum(1, 1) / 2.0],
            between: sum(0, 1),
        }
    }

    /// `n_A·n_B / (n_A + n_B)`.
    pub fn weight(&self) -> f64 {
        let [a, b] = self.sizes.map(|size| size as f64);
        a * b / (a + b)
    }

    pub fn means(&self) -> Means {
        let [a, b] = self.sizes.map(|size| size as f64);
        let within = self.within[0] / (a * (a - 1.0)) + self.within[1] / (b * (b - 1.0));
        Means {
            excess: self.between / (a * b) - within,
            within,
        }
    }
}

/// In bits per symbol.
#[derive(Clone, Copy, Debug)]
pub(super) struct Means {
    /// The mean between the groups, less `within`.
    pub excess: f64,
    /// The average of the means within each.
    pub within: f64,
}

impl Means {
    /// They are not numbers if no stratum has two units on each side.
    fn over(strata: &[Sums]) -> Self {
        let strata = strata
            .iter()
            .filter(|sums| sums.sizes.iter().all(|&size| size >= 2));
        let weights: f64 = strata.clone().map(Sums::weight).sum();
        let mean = |of: fn(Means) -> f64| {
            strata
                .clone()
                .map(|sums| sums.weight() * of(sums.means()))
                .sum::<f64>()
                / weights
        };
        Self {
            excess: mean(|means| means.excess),
            within: mean(|means| means.within),
        }
    }
}

/// A figure from all units, and from all but one.
pub(super) struct Jackknifed<T> {
    pub whole: T,
    /// By side, then by the unit that is left out.
    pub without: [Vec<T>; 2],
    strata: usize,
}

impl<T> Jackknifed<T> {
    /// What `figure` makes of the corresponding values of several, which are of one contrast.
    pub fn combine(all: &[Self], figure: impl Fn(&[&T]) -> f64) -> Jackknifed<f64> {
        let without = |side: usize, unit: usize| {
            figure(&Vec::from_iter(
                all.iter().map(|one| &one.without[side][unit]),
            ))
        };
        Jackknifed {
            strata: all[0].strata,
            whole: figure(&Vec::from_iter(all.iter().map(|one| &one.whole))),
            without: [0, 1].map(|side| {
                (0..all[0].without[side].len())
                    .map(|unit| without(side, unit))
                    .collect()
            }),
        }
    }
}

impl Jackknifed<f64> {
    /// What the choice of each side's units adds, unless the figure cannot do without some unit.
    pub fn variances(&self) -> Option<Vec<Variance>> {
        self.without
            .iter()
            .map(|figures| Variance::of_jackknife(figures, self.strata))
            .collect()
    }
}
