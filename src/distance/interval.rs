//! Confidence intervals from resampling whole test texts.
//!
//! Test sets have few texts of very unequal length, where a percentile bootstrap is too
//! narrow. This is the jackknife (leave out each text in turn) with Student's t, on as many
//! degrees of freedom as the texts' lengths leave (Satterthwaite's approximation).

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::model::corpus::MIN_TEXTS;
use crate::ngram::Score;

/// The upper end of a two-sided 95% interval.
const UPPER_QUANTILE: f64 = 0.975;

/// A figure, with its 95% interval where there are texts enough for one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure itself.
    pub value: f64,
    /// The lower end of the interval.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
}

impl Estimate {
    /// `value`, give or take `margin`.
    pub(crate) fn within(value: f64, margin: Option<f64>) -> Self {
        Self {
            value,
            low: margin.map(|margin| value - margin),
            high: margin.map(|margin| value + margin),
        }
    }

    /// Whether the interval leaves out zero, if there is one.
    pub fn differs_from_zero(self) -> Option<bool> {
        Some(self.low? > 0.0 || self.high? < 0.0)
    }
}

/// A sample's mean, and its variance if it has more than one value.
pub(crate) fn mean_and_variance(values: &[f64]) -> (f64, Option<f64>) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let variance = (values.len() > 1).then(|| squares / (values.len() - 1) as f64);
    (mean, variance)
}

/// One model's scores on the texts of a test set, as a term `weight × perplexity`.
pub(super) struct WeightedScores<'a> {
    weight: f64,
    by_text: &'a [Score],
    total: Score,
}

impl<'a> WeightedScores<'a> {
    pub fn new(weight: f64, by_text: &'a [Score]) -> Self {
        Self {
            weight,
            by_text,
            total: Score::total(by_text),
        }
    }

    pub fn value(&self) -> f64 {
        self.weight * self.total.perplexity()
    }

    /// How the term changes when one text is left out.
    fn shift_without(&self, text: usize) -> f64 {
        let surprisal = self.total.surprisal - self.by_text[text].surprisal;
        let symbols = self.total.symbols - self.by_text[text].symbols;
        self.weight * ((surprisal / symbols as f64).exp() - self.total.perplexity())
    }
}

/// One independent source of error.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variance {
    value: f64,
    degrees_of_freedom: f64,
}

impl Variance {
    /// The variance of a sum of terms whose models scored the same test texts.
    pub fn over_texts(terms: &[WeightedScores]) -> Option<Self> {
        let WeightedScores { by_text, total, .. } = terms[0];
        if by_text.iter().filter(|text| text.symbols > 0).count() < MIN_TEXTS {
            return None;
        }
        let mut value = 0.0;
        let mut squared_shares = 0.0;
        for (text, score) in by_text.iter().enumerate() {
            let share = score.symbols as f64 / total.symbols as f64;
            let shift: f64 = terms.iter().map(|term| term.shift_without(text)).sum();
            // With equal lengths the factor is the jackknife's usual (n − 1) / n.
            value += (1.0 - share) * shift.powi(2);
            squared_shares += share * share;
        }
        let effective_texts = 1.0 / squared_shares;
        Some(Self {
            value,
            degrees_of_freedom: (effective_texts - 1.0).max(1.0),
        })
    }

    /// The variance of a figure from one split to another, if there are several.
    pub fn between_splits(figures: &[f64]) -> Option<Self> {
        let (_, variance) = mean_and_variance(figures);
        Some(Self {
            value: variance?,
            degrees_of_freedom: figures.len() as f64 - 1.0,
        })
    }

    /// Splits draw on the same texts, so repeating them does not make this error smaller.
    pub fn mean(by_split: &[Self]) -> Option<Self> {
        if by_split.is_empty() {
            return None;
        }
        let mean =
            |of: fn(&Self) -> f64| by_split.iter().map(of).sum::<f64>() / by_split.len() as f64;
        Some(Self {
            value: mean(|variance| variance.value),
            degrees_of_freedom: mean(|variance| variance.degrees_of_freedom),
        })
    }

    /// Half the width of the interval that these sources of error give together.
    pub fn margin(sources: &[Self]) -> f64 {
        let variance: f64 = sources.iter().map(|source| source.value).sum();
        let term = |source: &Self| source.value.powi(2) / source.degrees_of_freedom;
        let degrees_of_freedom = variance.powi(2) / sources.iter().map(term).sum::<f64>();
        match StudentsT::new(0.0, 1.0, degrees_of_freedom) {
            Ok(t) => t.inverse_cdf(UPPER_QUANTILE) * variance.sqrt(),
            // Without any variance the degrees of freedom are 0/0, and the interval is a point.
            Err(_) => 0.0,
        }
    }
}
