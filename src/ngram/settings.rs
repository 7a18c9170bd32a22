//! The choice of estimator, order and weights.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::refuse;

/// The highest n-gram order: twelve symbols of Unicode's 21 bits fill the widest key.
pub(super) const MAX_ORDER: usize = 12;

/// The papers' order.
const DEFAULT_ORDER: usize = 7;

/// The weights above zero that are taken. Set by judgement, to keep their ratios clear of overflow.
const WEIGHT_RANGE: RangeInclusive<f64> = 1e-9..=1e9;

/// How counts become probabilities.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Deserialize,
    Serialize,
    strum::Display,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Linear interpolation, as the papers define it
    #[default]
    Interpolated,
    /// Interpolated modified Kneser-Ney
    KneserNey,
    /// What the authors' scripts compute; the scale of every published PLD
    Reference,
}

/// A method with its order and weights, checked.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Settings {
    method: Method,
    order: usize,
    weights: Vec<f64>,
}

impl Settings {
    /// The order is the number of weights, or 7. By default the two highest orders
    /// weigh 3 and 2 and the others 1, which at order 7 gives the papers' weights.
    pub fn new(method: Method, order: Option<usize>, weights: Option<Vec<f64>>) -> Result<Self> {
        let order = match (order, &weights) {
            (Some(order), _) => order,
            (None, Some(weights)) => weights.len(),
            (None, None) => DEFAULT_ORDER,
        };
        if !(1..=MAX_ORDER).contains(&order) {
            refuse!(
                Setting,
                "the order is {order}, but must be from 1 to {MAX_ORDER}"
            );
        }
        let weights = match (method, weights) {
            (Method::KneserNey, None) => Vec::new(),
            (Method::KneserNey, Some(_)) => refuse!(
                Setting,
                "kneser-ney estimates its own weights; leave the weights out"
            ),
            (_, None) => default_weights(method, order),
            (_, Some(weights)) => {
                check_weights(method, order, &weights)?;
                weights
            }
        };
        Ok(Self {
            method,
            order,
            weights,
        })
    }

    /// The estimator.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The n of the n-grams.
    pub fn order(&self) -> usize {
        self.order
    }

    /// The weight of each order, lowest first. Kneser-Ney has none.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }
}

impl std::fmt::Display for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, character {}-grams", self.method, self.order)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::Interpolated,
            order: DEFAULT_ORDER,
            weights: default_weights(Method::Interpolated, DEFAULT_ORDER),
        }
    }
}

fn check_weights(method: Method, order: usize, weights: &[f64]) -> Result<()> {
    if weights.len() != order {
        refuse!(
            Setting,
            "order {order} needs {order} weights, lowest order first, not {}",
            weights.len()
        );
    }
    let usable = |weight: &f64| *weight == 0.0 || WEIGHT_RANGE.contains(weight);
    if !weights.iter().all(usable) || weights.iter().all(|&weight| weight == 0.0) {
        refuse!(
            Setting,
            "each weight must be 0 or lie between {:e} and {:e}, and one must be above 0",
            WEIGHT_RANGE.start(),
            WEIGHT_RANGE.end()
        );
    }
    if method == Method::Interpolated && weights[0] == 0.0 {
        refuse!(
            Setting,
            "the first weight must be above 0, or an unseen symbol would have no probability"
        );
    }
    Ok(())
}

fn default_weights(method: Method, order: usize) -> Vec<f64> {
    let share = |k: usize| match order - k {
        0 => 3.0,
        1 => 2.0,
        _ => 1.0,
    };
    let shares: Vec<f64> = (1..=order).map(share).collect();
    let sum: f64 = shares.iter().sum();
    let mut weights: Vec<f64> = shares.iter().map(|share| share / sum).collect();
    if method == Method::Reference && order > 1 {
        // The published tables were computed without the unigram term.
        weights[0] = 0.0;
    }
    weights
}
