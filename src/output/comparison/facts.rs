//! What the templates are told of a comparison.

use std::collections::BTreeSet;
use std::ops::Range;

use serde_json::{Value, json};

use crate::compare::{
    CONTROLS, Comparison, DEFAULT_SAMPLE, Difference, ENOUGH_UNITS, Obstacle, PERMUTATIONS,
    SIGNIFICANCE, Verdict,
};
use crate::distance::Estimate;
use crate::model::label::series;

/// So many pairs are described in one sentence.
const MAX_DESCRIBED: usize = 3;

/// Adjusted p this near the limit often cross it when other passages are drawn. Set by judgement.
const BORDERLINE: Range<f64> = 0.02..0.125;

/// Rules that mean nothing get a net share of up to about so many per cent (`docs/results.md`).
const SHARE_OF_NONSENSE: u8 = 5;

impl Comparison {
    pub(in crate::output) fn facts(&self) -> Value {
        let parts = [
            self.how_it_was_done(),
            self.what_was_found(),
            self.doubtful_pairs(),
            self.doubtful_groups(),
        ];
        let mut facts = serde_json::Map::new();
        for part in parts {
            if let Value::Object(more) = part {
                facts.extend(more);
            }
        }
        facts.into()
    }

    fn how_it_was_done(&self) -> Value {
        let frame = &self.frame;
        let tested = self.pairs_where(is_tested);
        let pools = frame.units.iter().filter(|unit| unit.members > 1);
        let mut strata = Vec::new();
        for (at, field) in frame.within.iter().enumerate() {
            if frame.units.iter().any(|unit| unit.stratum[at].is_some()) {
                strata.push(field);
            }
        }
        json!({
            "unit": frame.unit,
            "groups_are_authors": frame.groups_are_authors,
            "units": frame.units.len(),
            "all_units": frame.all_units,
            "pools": pools.clone().count(),
            "pooled": pools.map(|pool| pool.members).sum::<usize>(),
            "sample": frame.sample,
            "sample_shrank": !frame.sample_is_given && frame.sample < DEFAULT_SAMPLE,
            "default_sample": DEFAULT_SAMPLE,
            "seed": frame.seed,
            "permutations": PERMUTATIONS,
            "controls": CONTROLS,
            "has_strata": !frame.within.is_empty(),
            "strata": strata,
            "within": BTreeSet::from_iter(tested.iter().flat_map(|pair| &pair.within)),
            "within_varies": tested.iter().any(|pair| pair.within != tested[0].within),
        })
    }

    fn what_was_found(&self) -> Value {
        let tested = self.pairs_where(is_tested);
        let differing = self.pairs_where(differs);
        let headline = if tested.len() == 1 {
            &tested
        } else {
            &differing
        };
        let steps = self.steps().into_iter().filter(|step| is_tested(step));
        let (differing_steps, other_steps): (Vec<_>, Vec<_>) =
            steps.partition(|step| differs(step));
        let clear_shares = self.pairs_where(|pair| {
            pair.spelling_share
                .is_some_and(|share| share.low > Some(f64::from(SHARE_OF_NONSENSE)))
        });
        json!({
            "pairs": self.differences.len(),
            "tested": tested.len(),
            "differing": differing.len(),
            "largest": self.described(headline, |pair| pair.excess),
            "steps": differing_steps.len() + other_steps.len(),
            "differing_steps": differing_steps.len(),
            "largest_steps": self.described(&differing_steps, |pair| pair.excess),
            "undetermined_steps": Vec::from_iter(other_steps.iter().map(|step| self.name(step))),
            "share_of_nonsense": SHARE_OF_NONSENSE,
            "shares": self.pairs_where(|pair| pair.spelling_share.is_some()).len(),
            "clear_shares": clear_shares.len(),
            "largest_shares": self.described(&clear_shares, |pair| pair.spelling_share),
        })
    }

    fn doubtful_pairs(&self) -> Value {
        let frame = &self.frame;
        let undetermined = self.pairs_where(|pair| is_tested(pair) && !differs(pair));
        let cannot_pass = |pair: &Difference| {
            let least_adjusted = pair.least_p.map(|p| p * undetermined.len() as f64);
            !differs(pair) && least_adjusted > Some(SIGNIFICANCE)
        };
        let is_borderline = |pair: &Difference| {
            !cannot_pass(pair) && pair.p_adjusted.is_some_and(|p| BORDERLINE.contains(&p))
        };
        let lacks_units = |pair: &Difference| {
            let mut sides = [pair.pair.a, pair.pair.b].into_iter().zip(pair.units);
            is_tested(pair) && sides.any(|(group, used)| 2 * used < frame.units_of(group).len())
        };
        let seeks_genres = !frame.within_is_given && !frame.within.is_empty();
        let lacks_genres =
            |pair: &Difference| is_tested(pair) && seeks_genres && pair.within.is_empty();
        let lacks_interval = |pair: &Difference| {
            is_tested(pair) && pair.excess.is_some_and(|excess| excess.low.is_none())
        };
        let stopped_by = |obstacle| self.names_where(|pair| pair.obstacle == Some(obstacle));
        json!({
            "cannot_pass": self.names_where(cannot_pass),
            "borderline": self.names_where(is_borderline),
            "lacking_units": self.names_where(lacks_units),
            "without_genre": self.names_where(lacks_genres),
            "no_interval": self.names_where(lacks_interval),
            "no_shared_stratum": stopped_by(Obstacle::NoSharedStratum),
            "unknown_pairs": stopped_by(Obstacle::UnknownUnits).len(),
        })
    }

    fn doubtful_groups(&self) -> Value {
        let frame = &self.frame;
        let is_mostly_anonymous = |units: Range<usize>| {
            let units = &frame.units[units];
            let anonymous = units
                .iter()
                .filter(|unit| 2 * unit.anonymous > unit.members);
            units.len() >= 2 && 2 * anonymous.count() > units.len()
        };
        json!({
            "anonymous_groups": self.groups_where(is_mostly_anonymous),
            "unknown_groups": self.groups_where(|units| frame.are_unknown(units)),
            "empty_groups": self.groups_where(|units| units.len() < 2),
            "thin_groups": self.groups_where(|units| (2..ENOUGH_UNITS).contains(&units.len())),
            "enough_units": ENOUGH_UNITS,
        })
    }

    fn pairs_where(&self, test: impl Fn(&Difference) -> bool) -> Vec<&Difference> {
        self.differences.iter().filter(|pair| test(pair)).collect()
    }

    fn names_where(&self, test: impl Fn(&Difference) -> bool) -> Vec<String> {
        let pairs = self.pairs_where(test).into_iter();
        pairs.map(|pair| self.name(pair)).collect()
    }

    /// The names of the groups whose units pass a test.
    fn groups_where(&self, test: impl Fn(Range<usize>) -> bool) -> Vec<&str> {
        let names = self.groups().into_iter().enumerate();
        names
            .filter(|&(group, _)| test(self.frame.units_of(group)))
            .map(|(_, name)| name)
            .collect()
    }

    /// From each period to the next.
    fn steps(&self) -> Vec<&Difference> {
        let series = series(&self.frame.labels);
        let steps = series.iter().flat_map(|groups| groups.array_windows());
        steps.filter_map(|&[a, b]| self.between(a, b)).collect()
    }

    fn name(&self, difference: &Difference) -> String {
        let labels = &self.frame.labels;
        format!(
            "{} against {}",
            labels[difference.pair.a].name, labels[difference.pair.b].name
        )
    }

    /// The few pairs with the largest figure.
    fn described(
        &self,
        pairs: &[&Difference],
        figure: fn(&Difference) -> Option<Estimate>,
    ) -> Vec<Value> {
        let size = |pair: &Difference| figure(pair).map_or(0.0, |figure| figure.value);
        let mut pairs = pairs.to_vec();
        pairs.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let describe = |pair: &Difference| {
            let name = self.name(pair);
            json!({ "name": name, "figure": figure(pair), "p": pair.p_adjusted })
        };
        pairs
            .into_iter()
            .take(MAX_DESCRIBED)
            .map(describe)
            .collect()
    }
}

fn is_tested(pair: &Difference) -> bool {
    pair.verdict.is_some()
}

fn differs(pair: &Difference) -> bool {
    pair.verdict == Some(Verdict::Differs)
}
