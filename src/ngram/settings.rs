//! The choice of estimator, order and weights.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::refuse;

/// The highest n-gram order.
pub const MAX_ORDER: usize = 12;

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
pub struct Settings {
    method: Method,
    order: usize,
    weights: Vec<f64>,
}

impl Settings {
    /// The order is the number of weights, or 7. By default the two highest orders
    /// weigh 3 and 2 and the others 1, which at order 7 gives the papers' weights.
    pub fn new(method: Method, order: Option<usize>, weights: Option<Vec<f64>>) -> Result<Self> {
        let order = order.or(weights.as_ref().map(Vec::len)).unwrap_or(7);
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
                if weights.len() != order {
                    refuse!(
                        Setting,
                        "order {order} needs {order} weights, lowest order first, not {}",
                        weights.len()
                    );
                }
                let usable = |w: &f64| *w == 0.0 || (1e-9..=1e9).contains(w);
                if !weights.iter().all(usable) || weights.iter().all(|&w| w == 0.0) {
                    refuse!(
                        Setting,
                        "each weight must be 0 or lie between 1e-9 and 1e9, and one must be above 0"
                    );
                }
                if method == Method::Interpolated && weights[0] == 0.0 {
                    refuse!(
                        Setting,
                        "the first weight must be above 0, or an unseen symbol would have no probability"
                    );
                }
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
            order: 7,
            weights: default_weights(Method::Interpolated, 7),
        }
    }
}

fn default_weights(method: Method, order: usize) -> Vec<f64> {
    let shares: Vec<f64> = (0..order)
        .rev()
        .map(|below_top| 3usize.saturating_sub(below_top).max(1) as f64)
        .collect();
    let sum: f64 = shares.iter().sum();
    let mut weights: Vec<f64> = shares.iter().map(|share| share / sum).collect();
    if method == Method::Reference && order > 1 {
        // The published tables were computed without the unigram term.
        weights[0] = 0.0;
    }
    weights
}
