//! Confidence intervals from leaving out one author at a time.
//!
//! Test sets have few authors with very unequal shares, where a percentile bootstrap is too
//! narrow. This is the jackknife with Student's t, on as many degrees of freedom as the shares
//! leave (Satterthwaite's approximation).

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::model::metadata::author::MIN_AUTHORS;
use crate::ngram::Score;

/// The upper end of a two-sided 95% interval.
const UPPER_QUANTILE: f64 = 0.975;

/// A figure, with its 95% interval where the texts allow one.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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
}

/// A sample's mean, and its variance if it has more than one value.
pub(crate) fn mean_and_variance(values: &[f64]) -> (f64, Option<f64>) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let variance = (values.len() > 1).then(|| squares / (values.len() - 1) as f64);
    (mean, variance)
}

/// One model's scores on the authors of a test set, as a term `weight × perplexity`.
pub(super) struct WeightedScores {
    weight: f64,
    by_author: Vec<Score>,
    total: Score,
}

impl WeightedScores {
    pub fn new(weight: f64, by_author: Vec<Score>) -> Self {
        Self {
            weight,
            total: Score::total(&by_author),
            by_author,
        }
    }

    pub fn value(&self) -> f64 {
        self.weight * self.total.perplexity()
    }

    /// How the term changes when one author is left out.
    fn shift_without(&self, author: usize) -> f64 {
        let surprisal = self.total.surprisal - self.by_author[author].surprisal;
        let symbols = self.total.symbols - self.by_author[author].symbols;
        self.weight * ((surprisal / symbols as f64).exp() - self.total.perplexity())
    }
}

/// One independent source of error.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variance {
    value: f64,
    degrees_of_freedom: f64,
}

impl Variance {
    /// The variance of a sum of terms whose models scored the same test texts.
    pub(super) fn over_authors(terms: &[WeightedScores]) -> Option<Self> {
        let WeightedScores {
            by_author, total, ..
        } = &terms[0];
        if by_author.iter().filter(|score| score.symbols > 0).count() < MIN_AUTHORS {
            return None;
        }
        let mut value = 0.0;
        let mut squared_shares = 0.0;
        for (author, score) in by_author.iter().enumerate() {
            let share = score.symbols as f64 / total.symbols as f64;
            let shift: f64 = terms.iter().map(|term| term.shift_without(author)).sum();
            // With equal lengths the factor is the jackknife's usual (n − 1) / n.
            value += (1.0 - share) * shift.powi(2);
            squared_shares += share * share;
        }
        let effective_authors = 1.0 / squared_shares;
        Some(Self {
            value,
            degrees_of_freedom: (effective_authors - 1.0).max(1.0),
        })
    }

    /// From the figures that leaving out each of some equal units gives, if all are numbers. The
    /// units are in so many `strata`.
    pub fn of_jackknife(figures: &[f64], strata: usize) -> Option<Self> {
        let n = figures.len() as f64;
        let (_, variance) = mean_and_variance(figures);
        Some(Self {
            value: variance.filter(|variance| variance.is_finite())? * (n - 1.0).powi(2) / n,
            degrees_of_freedom: n - strata as f64,
        })
    }

    pub fn times(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            ..self
        }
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
