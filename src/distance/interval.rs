//! Confidence intervals from resampling whole test texts.
//!
//! Test sets have few texts of very unequal length, where a percentile bootstrap is too
//! narrow. This is the jackknife (leave out each text in turn) with Student's t, on as many
//! degrees of freedom as the texts' lengths leave (Satterthwaite's approximation).

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::model::corpus::MIN_TEXTS;
use crate::ngram::Score;

/// A figure, with its 95% interval where there are texts enough for one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure itself.
    pub value: f64,
    /// The lower and upper end.
    pub interval: Option<(f64, f64)>,
}

/// A sample's mean, and its variance if it has more than one value.
pub(crate) fn mean_and_variance(values: &[f64]) -> (f64, Option<f64>) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (
        mean,
        (values.len() > 1).then(|| squares / (values.len() - 1) as f64),
    )
}

/// One independent source of error: its variance and degrees of freedom.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    pub variance: f64,
    pub freedom: f64,
}

impl Spread {
    /// Splits draw on the same texts, so repeating them does not make this error smaller.
    pub fn mean(spreads: &[Self]) -> Option<Self> {
        let mean =
            |of: fn(&Self) -> f64| spreads.iter().map(of).sum::<f64>() / spreads.len() as f64;
        (!spreads.is_empty()).then(|| Self {
            variance: mean(|spread| spread.variance),
            freedom: mean(|spread| spread.freedom),
        })
    }

    /// The spread of a figure from one split to another.
    pub fn between(values: &[f64]) -> Option<Self> {
        mean_and_variance(values).1.map(|variance| Self {
            variance,
            freedom: values.len() as f64 - 1.0,
        })
    }

    /// The spread of `Σ weight × perplexity` over models that scored the same test texts.
    pub fn over_texts(terms: &[(f64, &[Score])]) -> Option<Self> {
        let lengths: Vec<f64> = terms[0]
            .1
            .iter()
            .map(|score| score.symbols as f64)
            .collect();
        let texts = lengths.iter().filter(|&&length| length > 0.0).count();
        if texts < MIN_TEXTS {
            return None;
        }
        let totals: Vec<Score> = terms
            .iter()
            .map(|(_, scores)| Score::total(scores))
            .collect();
        let shift_without = |text: usize| -> f64 {
            let shift = |((weight, scores), total): (&(f64, &[Score]), &Score)| {
                let rest = (total.surprisal - scores[text].surprisal)
                    / (total.symbols - scores[text].symbols) as f64;
                weight * (rest.exp() - total.perplexity())
            };
            terms.iter().zip(&totals).map(shift).sum()
        };
        let shares: Vec<f64> = lengths
            .iter()
            .map(|length| length / totals[0].symbols as f64)
            .collect();
        // With equal lengths the factor is the jackknife's usual (n − 1) / n.
        let variance = (0..lengths.len())
            .map(|text| (1.0 - shares[text]) * shift_without(text).powi(2))
            .sum();
        let effective_texts = 1.0 / shares.iter().map(|share| share * share).sum::<f64>();
        Some(Self {
            variance,
            freedom: (effective_texts - 1.0).max(1.0),
        })
    }
}

impl Estimate {
    /// `value` with the interval that its sources of error give, unless one of them is unknown.
    pub(super) fn new(value: f64, spreads: impl IntoIterator<Item = Option<Spread>>) -> Self {
        let interval = spreads
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .map(|spreads| {
                let variance: f64 = spreads.iter().map(|spread| spread.variance).sum();
                let freedom = variance.powi(2)
                    / spreads
                        .iter()
                        .map(|s| s.variance.powi(2) / s.freedom)
                        .sum::<f64>();
                // Without any variance the degrees of freedom are 0/0, and the interval is a point.
                let reach = StudentsT::new(0.0, 1.0, freedom)
                    .map_or(0.0, |t| t.inverse_cdf(0.975) * variance.sqrt());
                (value - reach, value + reach)
            });
        Self { value, interval }
    }

    /// Whether the interval leaves out zero.
    pub fn differs_from_zero(self) -> Option<bool> {
        self.interval.map(|(low, high)| low > 0.0 || high < 0.0)
    }
}
