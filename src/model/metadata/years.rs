//! Dates as catalogues and title pages write them.

use crate::Result;
use crate::error::refuse;
use crate::model::text::fold;
use crate::pattern;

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

    /// Reads `1850`, `c. 1460`, `1706 [1705]`, `MDCCCXLIII`, `s. XV`, `1850s`, `1437/38` and the like.
    pub fn parse(written: &str) -> Option<Self> {
        if let Ok(year @ 100..=2100) = written.parse() {
            return Some(Self::single(year));
        }
        let written = fold(written.trim()).replace(['–', '—', '‐', '−'], "-");
        if written.len() > 200
            || pattern!(r"\b(before|after|antes|depois|despues|ante|post)\b|[0-9]{5}")
                .is_match(&written)
        {
            return None;
        }
        // A cataloguer's bracket corrects the year that was printed.
        if let Some(found) =
            pattern!(r"[0-9]{4}\W*\[(?:i\. ?e\.,? ?)?([0-9]{4})\??\]").captures(&written)
        {
            return Self::parse(&found[1]);
        }
        let written = written.replace(['[', ']'], "");
        let years = before_christ(&written)
            .or_else(|| centuries(&written))
            .or_else(|| numerals(&written))?;
        (years.from <= years.to && years.to <= 2100).then_some(years)
    }
}

impl std::fmt::Display for Years {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let year = |year: i32| {
            if year < 0 {
                format!("{} BC", -year)
            } else if year < 100 {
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

fn span(years: impl IntoIterator<Item = i32> + Clone) -> Option<Years> {
    Some(Years {
        from: years.clone().into_iter().min()?,
        to: years.into_iter().max()?,
    })
}

fn before_christ(written: &str) -> Option<Years> {
    if !pattern!(r"[0-9]\?? ?(b\.? ?c|a\.? ?c\b)|\b[0-9]{1,2} ad\b").is_match(written) {
        return None;
    }
    let dated = pattern!(r"([0-9]{1,4})\?? ?(b\.? ?c|a\.? ?c|a\.? ?d|ce)?").captures_iter(written);
    let dated: Vec<(i32, Option<bool>)> = dated
        .filter_map(|found| {
            Some((
                found[1].parse().ok()?,
                found.get(2).map(|era| era.as_str().ends_with('c')),
            ))
        })
        .collect();
    // In `100-44 BC` the era is written once; in `4 BC-165` the second year is ours.
    let last_era = dated.last()?.1;
    span(dated.iter().map(|&(year, era)| {
        if era.or(last_era) == Some(true) {
            -year
        } else {
            year
        }
    }))
}

fn centuries(written: &str) -> Option<Years> {
    let named = pattern!(
        r"\b(ss?\.|s |secs?\b|saec\b|seculos?|siglos?|cent\b|centur|siecle)|[0-9](st|nd|rd|th)?[- ]?c\.?$|^[xvi]+(\s*[-/]\s*[xvi]+)?$"
    );
    if !named.is_match(written) || pattern!("[0-9]{3}").is_match(written) {
        return None;
    }
    let numbers = pattern!(r"\b(?:([xvi]+)e?\b|([0-9]{1,2}))").captures_iter(written);
    let numbers: Vec<i32> = numbers
        .filter_map(|found| {
            found
                .get(1)
                .map_or_else(|| found[2].parse().ok(), |numeral| roman(numeral.as_str()))
        })
        .collect();
    let half = pattern!(r"(first|1st|primeira|primera|second|2nd|segunda) (half|metade|mitad)")
        .captures(written);
    let centuries = span(numbers.into_iter().skip(usize::from(
        half.as_ref().is_some_and(|half| half[1].len() == 3),
    )))?;
    let Years { from, to } = Years {
        from: centuries.from * 100 - 99,
        to: centuries.to * 100,
    };
    (centuries.from > 0).then_some(match half {
        Some(half) if half[1].starts_with(['s', '2']) => Years {
            from: from + 50,
            to,
        },
        Some(_) => Years { from, to: to - 50 },
        None => Years { from, to },
    })
}

fn numerals(written: &str) -> Option<Years> {
    if let Some(found) =
        pattern!(r"\b([0-9]{3})(?:0'?s\b|[-_ux]\??$)|\b([0-9]{2})(?:--|\?\?|xx|uu)")
            .captures(written)
    {
        let (digits, length) = found
            .get(1)
            .map_or_else(|| (&found[2], 100), |decade| (decade.as_str(), 10));
        let from = digits.parse::<i32>().ok()? * length;
        // `1800s` may be a decade or a century; the wider reading claims less.
        return Some(Years {
            from,
            to: from + if written.contains("00s") { 100 } else { length } - 1,
        });
    }
    if let Some(found) = pattern!(r"^\D*([0-9]{4}) ?[-/] ?([0-9]{1,2})\D*$").captures(written) {
        let (from, ending): (i32, i32) = (found[1].parse().ok()?, found[2].parse().ok()?);
        let unit = 10i32.pow(found[2].len() as u32);
        // An ending that would go back in time is a month, or runs into the next century.
        let to = from - from % unit + ending;
        return Some(Years {
            from,
            to: if to >= from {
                to
            } else if (from + 1) % unit == ending {
                from + 1
            } else {
                from
            },
        });
    }
    let whole = written
        .strip_suffix(".0")
        .or(written.strip_suffix(",0"))
        .unwrap_or(written);
    let digits = pattern!(r"\b([12])[., ]([0-9]{3})\b").replace_all(whole, "$1$2");
    let years: Vec<i32> = pattern!("[0-9]{3,4}")
        .find_iter(&digits)
        .filter_map(|year| year.as_str().parse().ok())
        .collect();
    if years.is_empty() {
        let numeral = pattern!(r"\bm[mdclxvij. ]*[mdclxvij]\b").find(written)?;
        return roman(&numeral.as_str().replace(['.', ' '], ""))
            .filter(|&year| year > 1100)
            .map(Years::single);
    }
    span(years.into_iter().filter(|&year| year >= 100))
}

fn roman(numeral: &str) -> Option<i32> {
    let value = |c| {
        "ivxlcdm"
            .find(if c == 'j' { 'i' } else { c })
            .map(|at| [1, 5, 10, 50, 100, 500, 1000][at])
    };
    let values: Vec<i32> = numeral.chars().map(value).collect::<Option<_>>()?;
    let signed = values.iter().enumerate().map(|(at, &v)| {
        if values.get(at + 1).is_some_and(|&next| next > v) {
            -v
        } else {
            v
        }
    });
    Some(signed.sum())
}

/// A spreadsheet that takes a year for a date counts that many days from 1900.
pub(super) fn check_not_a_spreadsheet_date(written: &str) -> Result<()> {
    let date = pattern!(
        r"^\s*(190[0-5][-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|\w{3,9})[-/. ](190[0-5]|\d\d)|\w{3,9} \d\d?, 190[0-5])\b"
    );
    if date.is_match(written) {
        refuse!(
            Value,
            "`{written}` looks like a year that a spreadsheet turned into a date; format the column as a number or text, and type the year alone"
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
        fn any_date_that_is_read_is_in_order(written in r"([0-9]{1,5}|[mdclxvi]{1,6}|[-/\[\]?., ٣]|s\. |bc| century|1st half |th){0,7}") {
            prop_assert!(Years::parse(&written).is_none_or(|years| years.from <= years.to));
        }
    }
}
