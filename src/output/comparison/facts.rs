//! What the templates are told of a comparison.

use std::collections::BTreeSet;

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
const BORDERLINE: std::ops::Range<f64> = 0.02..0.125;

/// Rules that mean nothing get a net share of up to about so many per cent, as `docs/results.md` shows.
const SHARE_OF_NONSENSE: u8 = 5;

impl Comparison {
    pub(in crate::output) fn facts(&self) -> Value {
        let frame = &self.frame;
        let tested = self.pairs_where(|pair| pair.verdict.is_some());
        let differing = self.pairs_where(differs);
        let cannot_pass = |pair: &Difference| {
            !differs(pair)
                && pair
                    .least_p
                    .is_some_and(|p| p * (tested.len() - differing.len()) as f64 > SIGNIFICANCE)
        };
        let steps = self.steps();
        let steps_where = |verdict| {
            Vec::from_iter(
                steps
                    .iter()
                    .copied()
                    .filter(|step| step.verdict == Some(verdict)),
            )
        };
        let with_share = self.pairs_where(|pair| pair.spelling_share.is_some());
        let mut clear_shares = with_share.clone();
        clear_shares.retain(|pair| {
            pair.spelling_share
                .is_some_and(|share| share.low > Some(f64::from(SHARE_OF_NONSENSE)))
        });
        let lacks_units = |pair: &Difference| {
            let mut sides = [pair.pair.a, pair.pair.b].into_iter().zip(pair.units);
            pair.verdict.is_some()
                && sides.any(|(group, used)| 2 * used < frame.units_of(group).len())
        };
        let pools = frame.units.iter().filter(|unit| unit.members > 1);
        let is_mostly_anonymous = |units: std::ops::Range<usize>| {
            let anonymous = frame.units[units.clone()]
                .iter()
                .filter(|unit| 2 * unit.anonymous > unit.members);
            units.len() >= 2 && 2 * anonymous.count() > units.len()
        };
        let unheld = |pair: &Difference| {
            pair.verdict.is_some()
                && !frame.within_is_given
                && !frame.within.is_empty()
                && pair.within.is_empty()
        };
        json!({
            "unit": frame.unit,
            "units": frame.units.len(),
            "all_units": frame.all_units,
            "pools": pools.clone().count(),
        "pooled": pools.map(|pool| pool.members).sum::<usize>(),
        "anonymous_groups": self.groups_where(is_mostly_anonymous),
        "borderline": self.names(&self.pairs_where(|pair| !cannot_pass(pair) && pair.p_adjusted.is_some_and(|p| BORDERLINE.contains(&p)))),
            "sample": frame.sample,
            "sample_shrank": !frame.sample_is_given && frame.sample < DEFAULT_SAMPLE,
            "default_sample": DEFAULT_SAMPLE,
            "seed": frame.seed,
            "permutations": PERMUTATIONS,
            "controls": CONTROLS,
            "has_rules": self.has_rules,
            "within": BTreeSet::from_iter(tested.iter().flat_map(|pair| &pair.within)),
            "within_varies": tested.iter().any(|pair| pair.within != tested[0].within),
        "strata": self.known_strata(),
        "has_strata": !frame.within.is_empty(),
            "pairs": self.differences.len(),
            "tested": tested.len(),
            "differing": differing.len(),
            "largest": self.described(if tested.len() == 1 { tested.clone() } else { differing.clone() }, |pair| pair.excess),
            "steps": steps.iter().filter(|step| step.verdict.is_some()).count(),
            "differing_steps": steps_where(Verdict::Differs).len(),
            "largest_steps": self.described(steps_where(Verdict::Differs), |pair| pair.excess),
            "undetermined_steps": self.names(&steps_where(Verdict::Undetermined)),
            "share_of_nonsense": SHARE_OF_NONSENSE,
        "shares": with_share.len(),
            "clear_shares": clear_shares.len(),
            "largest_shares": self.described(clear_shares, |pair| pair.spelling_share),
            "cannot_pass": self.names(&self.pairs_where(cannot_pass)),
            "lacking_units": self.names(&self.pairs_where(lacks_units)),
            "without_genre": self.names(&self.pairs_where(unheld)),
            "no_shared_stratum": self.names(&self.pairs_where(|pair| pair.obstacle == Some(Obstacle::NoSharedStratum))),
            "no_interval": self.names(&self.pairs_where(|pair| pair.p.is_some() && pair.excess.is_some_and(|excess| excess.low.is_none()))),
            "unknown_pairs": self.pairs_where(|pair| pair.obstacle == Some(Obstacle::UnknownUnits)).len(),
            "unknown_groups": self.groups_where(|units| frame.are_unknown(units)),
            "empty_groups": self.groups_where(|units| units.len() < 2),
            "thin_groups": self.groups_where(|units| (2..ENOUGH_UNITS).contains(&units.len())),
            "enough_units": ENOUGH_UNITS,
        })
    }

    fn pairs_where(&self, test: impl Fn(&Difference) -> bool) -> Vec<&Difference> {
        self.differences.iter().filter(|pair| test(pair)).collect()
    }

    /// The names of the groups whose units pass a test.
    fn groups_where(&self, test: impl Fn(std::ops::Range<usize>) -> bool) -> Vec<&str> {
        let names = self.groups().into_iter().enumerate();
        names
            .filter(|&(group, _)| test(self.frame.units_of(group)))
            .map(|(_, name)| name)
            .collect()
    }

    /// The fields that make strata, as far as any unit has them.
    fn known_strata(&self) -> Vec<&String> {
        let is_known = |field: usize| {
            self.frame
                .units
                .iter()
                .any(|unit| unit.stratum[field].is_some())
        };
        let fields = self.frame.within.iter().enumerate();
        fields
            .filter(|&(field, _)| is_known(field))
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

    fn names(&self, pairs: &[&Difference]) -> Vec<String> {
        pairs.iter().map(|pair| self.name(pair)).collect()
    }

    /// The few pairs with the largest figure.
    fn described(
        &self,
        mut pairs: Vec<&Difference>,
        figure: fn(&Difference) -> Option<Estimate>,
    ) -> Vec<Value> {
        let size = |pair: &Difference| figure(pair).map_or(0.0, |figure| figure.value);
        pairs.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let describe = |pair: &Difference| json!({ "name": self.name(pair), "figure": figure(pair), "p": pair.p_adjusted });
        pairs
            .into_iter()
            .take(MAX_DESCRIBED)
            .map(describe)
            .collect()
    }
}

fn differs(pair: &Difference) -> bool {
    pair.verdict == Some(Verdict::Differs)
}
