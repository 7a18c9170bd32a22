//! One value in a table, and how each format writes it.

use crate::model::text::thousands;

/// The decimals of a number in CSV and JSON: about as many as a perplexity is computed to.
const DATA_DECIMALS: usize = 8;

/// One value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Unknown, or not applicable.
    Empty,
    /// Text.
    Text(String),
    /// A count.
    Count(u64),
    /// A measure, and the decimals that a reader needs. CSV and JSON always get eight.
    Number(f64, usize),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        if text.is_empty() {
            Self::Empty
        } else {
            Self::Text(text)
        }
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Cell {
    /// A share as a percentage; empty if there is nothing to divide by.
    pub fn percent(part: u64, whole: u64) -> Self {
        if whole == 0 {
            Self::Empty
        } else {
            Self::Number(100.0 * part as f64 / whole as f64, 1)
        }
    }

    /// Its text, if it is text.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Empty | Self::Count(_) | Self::Number(..) => None,
        }
    }

    /// Its value, unrounded, if it is a count or a measure.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Count(count) => Some(count as f64),
            Self::Number(number, _) => Some(number),
            Self::Empty | Self::Text(_) => None,
        }
    }

    pub(super) fn csv(&self) -> String {
        match self {
            Self::Empty => String::new(),
            // A spreadsheet would run it as a formula.
            Self::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
                format!("'{text}")
            }
            Self::Text(text) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::Number(number, _) => format!("{number:.DATA_DECIMALS$}"),
        }
    }

    pub(super) fn json(&self) -> serde_json::Value {
        const SCALE: f64 = 10u64.pow(DATA_DECIMALS as u32) as f64;
        match self {
            Self::Empty => serde_json::Value::Null,
            Self::Text(text) => text.as_str().into(),
            Self::Count(count) => (*count).into(),
            Self::Number(number, _) => ((number * SCALE).round() / SCALE).into(),
        }
    }
}

/// As a person reads it. Control characters could command a terminal, so each becomes a space.
impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Empty => Ok(()),
            Self::Text(ref text) => f.write_str(&text.replace(char::is_control, " ")),
            Self::Count(count) => f.write_str(&thousands(count)),
            Self::Number(number, decimals) => {
                // No minus sign before what rounds to zero.
                let rounds_to_zero = number.abs() < 0.5 / 10f64.powi(decimals as i32);
                let number = if rounds_to_zero { 0.0 } else { number };
                write!(f, "{number:.decimals$}")
            }
        }
    }
}
