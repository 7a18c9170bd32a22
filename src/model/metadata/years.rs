//! Dates as catalogues and title pages write them.

use super::word_lists::phrases;
use crate::error::refuse;
use crate::model::text::fold;
use crate::{Result, pattern};

/// A smaller number is a day or a page, unless its era is written.
const MIN_BARE_YEAR: i32 = 100;

/// The end of this century. A larger number is something else, such as a shelf mark.
const MAX_YEAR: i32 = 2100;

/// Set by judgement: anything longer is a description, whose numbers need not be its date.
const MAX_DATE_BYTES: usize = 200;

/// Set by judgement, to keep words and initials such as `mix` and `M. C.` from being years.
const MIN_ROMAN_YEAR: i32 = 1101;

/// A year, or a range within which something falls. Years before the common era are negative.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Years {
    /// The first year.
    pub from: i32,
    /// The last year.
    pub to: i32,
}

impl Years {
    pub(crate) fn single(year: i32) -> Self {
        Self {
            from: year,
            to: year,
        }
    }

    /// Whether all of `other` lies within this range.
    pub fn contains(self, other: Self) -> bool {
        self.from <= other.from && other.to <= self.to
    }

    /// Reads `1850`, `c. 1460`, `1706 [1705]`, `MDCCCXLIII`, `s. XV`, `1850s`, `1437/38` and so on.
    pub fn parse(written: &str) -> Option<Self> {
        if let Ok(year @ MIN_BARE_YEAR..=MAX_YEAR) = written.parse() {
            return Some(Self::single(year));
        }
        let written = fold(written.trim()).replace(['–', '—', '‐', '−'], "-");
        if written.len() > MAX_DATE_BYTES
            || phrases!(r"\b@{date.open_ended}\b|[0-9]{5}").is_match(&written)
        {
            return None;
        }
        // A cataloguer's bracket corrects the year that was printed.
        let corrected = pattern!(r"[0-9]{4}\W*\[(?:i\. ?e\.,? ?)?([0-9]{4})\??\]");
        if let Some(found) = corrected.captures(&written) {
            return Self::parse(&found[1]);
        }
        let written = written.replace(['[', ']'], "");
        let years = with_eras(&written)
            .or_else(|| centuries(&written))
            .or_else(|| decade_or_hundred(&written))
            .or_else(|| shortened_range(&written))
            .or_else(|| numerals(&written))?;
        (years.from <= years.to && years.to <= MAX_YEAR).then_some(years)
    }
}

impl std::fmt::Display for Years {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let year = |year: i32| {
            if year < 0 {
                format!("{} BC", -year)
            } else if year < MIN_BARE_YEAR {
                format!("{year} AD")
            } else {
                year.to_string()
            }
        };
        if self.from == self.to {
            write!(f, "{}", year(self.from))
        } else {
            write!(f, "{}-{}", year(self.from), year(self.to))
        }
    }
}

/// From the least of some numbers to the greatest.
fn span(numbers: &[i32]) -> Option<Years> {
    Some(Years {
        from: *numbers.iter().min()?,
        to: *numbers.iter().max()?,
    })
}

/// A number that a pattern has matched.
fn number(digits: &str) -> i32 {
    digits
        .parse()
        .expect("the pattern allows only a few digits")
}

/// `100-44 BC`, `30 AD`.
fn with_eras(written: &str) -> Option<Years> {
    if !pattern!(r"[0-9]\?? ?(b\.? ?c|a\.? ?c\b)|\b[0-9]{1,2} ad\b").is_match(written) {
        return None;
    }
    let dated = pattern!(r"([0-9]{1,4})\?? ?(b\.? ?c|a\.? ?c|a\.? ?d|ce)?");
    let dates: Vec<_> = dated.captures_iter(written).collect();
    // In `100-44 BC` the era is written once; in `4 BC-165` the second year is ours.
    let last_era = dates.last()?.get(2);
    let mut years = Vec::new();
    for date in &dates {
        let era = date.get(2).or(last_era);
        let is_before_christ = era.is_some_and(|era| era.as_str().ends_with('c'));
        let year = number(&date[1]);
        years.push(if is_before_christ { -year } else { year });
    }
    span(&years)
}

/// `s. XV`, `XIV-XV`, `2nd half of the 19th century`.
fn centuries(written: &str) -> Option<Years> {
    let names_a_century = phrases!(concat!(
        r"\b@{date.century}",
        r"|[0-9]@{date.ordinal_endings}?[- ]?c\.?$",
        r"|^[xvi]+(\s*[-/]\s*[xvi]+)?$",
    ));
    if !names_a_century.is_match(written) || pattern!("[0-9]{3}").is_match(written) {
        return None;
    }
    let mut numbers = Vec::new();
    for found in pattern!(r"\b(?:([xvi]+)e?\b|([0-9]{1,2}))").captures_iter(written) {
        numbers.push(match found.get(1) {
            Some(numeral) => roman(numeral.as_str())?,
            None => number(&found[2]),
        });
    }
    let half =
        phrases!("(?:(?<first>@{date.first})|@{date.second}) @{date.half}").captures(written);
    // The 2 of `2nd half` is no century.
    let half_is_numbered = half
        .as_ref()
        .is_some_and(|half| half[0].starts_with(char::is_numeric));
    let centuries = span(numbers.get(usize::from(half_is_numbered)..)?)?;
    if centuries.from <= 0 {
        return None;
    }
    let mut years = Years {
        from: centuries.from * 100 - 99,
        to: centuries.to * 100,
    };
    match half {
        Some(half) if half.name("first").is_some() => years.to -= 50,
        Some(_) => years.from += 50,
        None => {}
    }
    Some(years)
}

/// `1850s`, `185-`, `18--`.
fn decade_or_hundred(written: &str) -> Option<Years> {
    let found = pattern!(r"\b([0-9]{3})(?:0'?s\b|[-_ux]\??$)|\b([0-9]{2})(?:--|\?\?|xx|uu)")
        .captures(written)?;
    let decade = found.get(1);
    let from = match decade {
        Some(decade) => number(decade.as_str()) * 10,
        None => number(&found[2]) * 100,
    };
    // `1800s` may be a decade or a century; the wider reading claims less.
    let is_decade = decade.is_some() && !written.contains("00s");
    let to = from + if is_decade { 9 } else { 99 };
    Some(Years { from, to })
}

/// `1437/38`, `1699/00`.
fn shortened_range(written: &str) -> Option<Years> {
    let found = pattern!(r"^\D*([0-9]{4}) ?[-/] ?([0-9]{1,2})\D*$").captures(written)?;
    let from = number(&found[1]);
    let ending = number(&found[2]);
    let unit = 10i32.pow(found[2].len() as u32);
    let mut to = from - from % unit + ending;
    if to < from {
        // An ending that would go back in time runs into the next century, or else is a month.
        let is_next_year = (from + 1) % unit == ending;
        to = if is_next_year { from + 1 } else { from };
    }
    Some(Years { from, to })
}

/// All the years that are written out, in Arabic numerals or else in Roman ones.
fn numerals(written: &str) -> Option<Years> {
    // Spreadsheets write `1850.0` and `1,850`.
    let whole = written
        .strip_suffix(".0")
        .or(written.strip_suffix(",0"))
        .unwrap_or(written);
    let ungrouped = pattern!(r"\b([12])[., ]([0-9]{3})\b").replace_all(whole, "$1$2");
    let mut years: Vec<i32> = pattern!("[0-9]{3,4}")
        .find_iter(&ungrouped)
        .map(|year| number(year.as_str()))
        .collect();
    if years.is_empty() {
        let numeral = pattern!(r"\bm[mdclxvij. ]*[mdclxvij]\b").find(written)?;
        let year = roman(&numeral.as_str().replace(['.', ' '], ""))?;
        return (year >= MIN_ROMAN_YEAR).then(|| Years::single(year));
    }
    years.retain(|&year| year >= MIN_BARE_YEAR);
    span(&years)
}

fn roman(numeral: &str) -> Option<i32> {
    let mut total = 0;
    let mut following = 0;
    for letter in numeral.chars().rev() {
        let value = match letter {
            'i' | 'j' => 1,
            'v' => 5,
            'x' => 10,
            'l' => 50,
            'c' => 100,
            'd' => 500,
            'm' => 1000,
            _ => return None,
        };
        total += if value < following { -value } else { value };
        following = value;
    }
    Some(total)
}

/// A spreadsheet that takes a year for a date counts that many days from 1900.
pub(super) fn check_not_a_spreadsheet_date(written: &str) -> Result<()> {
    let date = pattern!(concat!(
        r"^\s*(190[0-5][-/.]\d\d?[-/.]\d\d?",
        r"|\d\d?[-/. ](\d\d?|\w{3,9})[-/. ](190[0-5]|\d\d)",
        r"|\w{3,9} \d\d?, 190[0-5])\b",
    ));
    if date.is_match(written) {
        refuse!(
            Value,
            "`{written}` looks like a year that a spreadsheet turned into a date; \
             format the column as a number or text, and type the year alone"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn dates_are_read_as_people_write_them() {
        for (written, meant) in [
            ("1706 [1705]", "1705"),
            ("1481]", "1481"),
            ("Anno. 1551.", "1551"),
            ("c. 1460", "1460"),
            ("1541 [?]", "1541"),
            ("1850.0", "1850"),
            ("1,850", "1850"),
            ("MDCCCXLIII", "1843"),
            ("M.DCC.XLIX.", "1749"),
            ("s. XV", "1401-1500"),
            ("Século XIV-XV", "1301-1500"),
            ("15th century", "1401-1500"),
            ("2nd half of the 19th century", "1851-1900"),
            ("XVI", "1501-1600"),
            ("1850s", "1850-1859"),
            ("18--", "1800-1899"),
            ("1190–1210", "1190-1210"),
            ("1437/38", "1437-1438"),
            ("1699/00", "1699-1700"),
            ("1850-03-04", "1850"),
            ("4/3/1850", "1850"),
            ("2004-01", "2004"),
            ("c.700-1100?", "700-1100"),
            ("100-44 BC", "100 BC-44 BC"),
        ] {
            assert_eq!(
                Years::parse(written)
                    .map(|years| years.to_string())
                    .as_deref(),
                Some(meant),
                "{written}"
            );
        }
        for written in ["soon", "before 1500", "43831", "9999", "12", "mix"] {
            assert_eq!(Years::parse(written), None, "{written}");
        }
    }

    #[test]
    fn a_year_that_became_a_date_is_refused() {
        for written in ["1905-02-11", "11/02/1905", "2/11/05", "11-Feb-05"] {
            assert!(check_not_a_spreadsheet_date(written).is_err(), "{written}");
        }
        for written in [
            "1905",
            "1901-1905",
            "1850-03-04",
            "10 AD-20 AD",
            "50 BC-20 BC",
        ] {
            assert!(check_not_a_spreadsheet_date(written).is_ok(), "{written}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn what_is_written_reads_back(from in -900..2000, length in prop_oneof![Just(0), 0..100]) {
            let years = Years { from, to: from + length };
            prop_assert_eq!(Years::parse(&years.to_string()), Some(years));
        }

        #[test]
        fn any_date_that_is_read_is_in_order(written in concat!(
            r"([0-9]{1,5}|[mdclxvi]{1,6}|[-/\[\]?., ٣]",
            r"|s\. |bc| century|1st half |th){0,7}",
        )) {
            prop_assert!(Years::parse(&written).is_none_or(|years| years.from <= years.to));
        }
    }
}
