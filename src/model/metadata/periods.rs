//! Period schemes: named ranges of years.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::{Date, Metadata, Years};
use crate::error::refuse;
use crate::model::label::Label;
use crate::model::text::{fold, natural_order};
use crate::{Result, pattern};

/// A named range of years.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Period {
    /// Its name, such as `XIX-1`.
    pub name: String,
    /// Its first and last year.
    pub years: Years,
}

/// Periods in order of time, and the field by which a text is dated.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Scheme {
    periods: Vec<Period>,
    date_by: String,
    #[serde(default, skip_serializing_if = "DateAt::is_whole")]
    date_at: DateAt,
}

/// Where a range of years places a text.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Deserialize,
    serde::Serialize,
    strum::Display,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum DateAt {
    /// In the period that holds all of it, or else in none
    #[default]
    Whole,
    /// At its middle year, or the earlier of two
    Middle,
    /// At its last year
    End,
}

impl DateAt {
    pub(crate) fn is_whole(&self) -> bool {
        *self == Self::Whole
    }

    fn place(self, years: Years) -> Years {
        match self {
            Self::Whole => years,
            Self::Middle => Years::single((years.from + years.to).div_euclid(2)),
            Self::End => Years::single(years.to),
        }
    }
}

/// A period's name less the number that makes folders sort: `XIX-1` for `3.XIX-1`.
pub(crate) fn unnumbered(name: &str) -> &str {
    pattern!(r"^[0-9]{1,2}[._ ]\s*")
        .find(name)
        .map_or(name, |number| &name[number.end()..])
}

impl Scheme {
    /// Periods from their first and last years. They may leave gaps, but may not overlap.
    pub fn new(periods: BTreeMap<String, [i32; 2]>) -> Result<Self> {
        let mut periods: Vec<Period> = periods
            .into_iter()
            .map(|(name, [from, to])| Period {
                name,
                years: Years { from, to },
            })
            .collect();
        periods.sort_by_key(|period| period.years);
        for Period { name, years } in &periods {
            if years.from > years.to {
                refuse!(
                    Setting,
                    "the period {name} ends before it begins; write [first year, last year]"
                );
            }
        }
        for [earlier, later] in periods.array_windows() {
            if earlier.years.to >= later.years.from {
                refuse!(
                    Setting,
                    "the periods {} and {} share the year {}; give each year to one period",
                    earlier.name,
                    later.name,
                    later.years.from
                );
            }
        }
        Ok(Self {
            periods,
            date_by: "year".to_owned(),
            date_at: DateAt::Whole,
        })
    }

    /// Dates texts by this field instead of `year`.
    pub fn dated_by(self, field: &str) -> Self {
        Self {
            date_by: super::field_name(field),
            ..self
        }
    }

    /// Places a text whose date is a range of years at this point of it.
    pub fn dated_at(self, date_at: DateAt) -> Self {
        Self { date_at, ..self }
    }

    /// Where a range of years places a text.
    pub fn date_at(&self) -> DateAt {
        self.date_at
    }

    fn own_date(&self, metadata: &Metadata) -> Option<Years> {
        match Date::parse(metadata.get(&self.date_by)?)? {
            Date::Within(years) => Some(self.date_at.place(years)),
            Date::Until(year) if self.date_at == DateAt::End => Some(Years::single(year)),
            Date::Until(_) | Date::From(_) => None,
        }
    }

    /// The field by which texts are dated.
    pub fn date_by(&self) -> &str {
        &self.date_by
    }

    /// The periods, earliest first.
    pub(crate) fn periods(&self) -> &[Period] {
        &self.periods
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Period> {
        let name = fold(unnumbered(name));
        self.periods
            .iter()
            .find(|period| fold(unnumbered(&period.name)) == name)
    }

    /// Orders groups by series, then in time as far as their periods' names show it.
    pub(crate) fn order(&self, a: &Label, b: &Label) -> Ordering {
        natural_order(&a.series, &b.series)
            .then_with(|| self.first_year(a).cmp(&self.first_year(b)))
            .then_with(|| natural_order(&a.name, &b.name))
    }

    fn first_year(&self, label: &Label) -> Option<i32> {
        let name = label.period.as_deref()?;
        // A leading number is the user's own order.
        if unnumbered(name) != name {
            return None;
        }
        if let Some(period) = self.named(name) {
            return Some(period.years.from);
        }
        // In `XIX-1`, the first word is the century.
        let first_word = name.split(|c: char| !c.is_alphanumeric()).next()?;
        let years = Years::parse(name).or_else(|| Years::parse(first_word))?;
        Some(years.from)
    }

    /// The period that a text was given, or the one that holds its whole date.
    pub fn period_of<'a>(&'a self, metadata: &'a Metadata) -> Option<&'a str> {
        if let Some(given) = metadata.get("period") {
            return Some(given);
        }
        self.period_by_date(metadata)
    }

    pub(crate) fn period_by_date(&self, metadata: &Metadata) -> Option<&str> {
        let years = self.own_date(metadata)?;
        self.periods
            .iter()
            .find(|period| period.years.contains(years))
            .map(|period| period.name.as_str())
    }

    /// A text's date, or failing that the years of the period that it was given.
    pub(crate) fn date_of(&self, metadata: &Metadata) -> Option<Years> {
        let dated = self.own_date(metadata);
        let Some(period) = metadata.get("period").and_then(|name| self.named(name)) else {
            return dated;
        };
        match dated {
            Some(years) if period.years.contains(years) => Some(years),
            // A period given directly overrules a date that lies outside it.
            _ => Some(period.years),
        }
    }
}

impl Default for Scheme {
    /// The six periods of the PLD papers.
    fn default() -> Self {
        let periods = toml::from_str(include_str!("../../../data/periods/carvalho.toml"));
        Self::new(periods.expect("it is valid TOML")).expect("the built-in scheme is valid")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::metadata::Basis;

    #[test]
    fn a_range_that_straddles_two_periods_belongs_to_neither() {
        let period = |year| {
            let mut metadata = Metadata::default();
            metadata.set("year", year, Basis::User, "").unwrap();
            Scheme::default().period_of(&metadata).map(str::to_owned)
        };
        assert_eq!(period("1850").as_deref(), Some("XIX-1"));
        assert_eq!(period("s. XV").as_deref(), Some("XII-XV"));
        assert_eq!(period("1845-1855"), None);
    }

    #[test]
    fn on_request_a_range_is_placed_by_its_middle_or_its_end() {
        let mut metadata = Metadata::default();
        metadata.set("year", "1840-1861", Basis::User, "").unwrap();
        for (point, year, period) in [
            (DateAt::Middle, 1850, "XIX-1"),
            (DateAt::End, 1861, "XIX-2"),
        ] {
            let scheme = Scheme::default().dated_at(point);
            assert_eq!(scheme.date_of(&metadata), Some(Years::single(year)));
            assert_eq!(scheme.period_of(&metadata), Some(period));
        }
    }

    #[test]
    fn an_open_range_is_placed_only_by_the_end_that_it_has() {
        let mut metadata = Metadata::default();
        metadata.insert("year", "before 1400").unwrap();
        let date = |point| Scheme::default().dated_at(point).date_of(&metadata);
        assert_eq!(
            [DateAt::Whole, DateAt::Middle, DateAt::End].map(date),
            [None, None, Some(Years::single(1400))]
        );
    }

    #[test]
    fn overlapping_periods_are_refused() {
        let error = Scheme::new([("a".into(), [1800, 1850]), ("b".into(), [1850, 1900])].into())
            .unwrap_err();
        assert!(error.to_string().contains("share the year 1850"));
    }
}
