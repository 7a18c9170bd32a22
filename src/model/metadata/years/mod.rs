//! Dates as catalogues and title pages write them.

mod grammar;
mod numeric;
mod tokens;

use self::tokens::Token;
use crate::error::refuse;
use crate::model::text::fold;
use crate::{Result, pattern};

/// A smaller number is a day or a page, unless its era is written.
const MIN_BARE_YEAR: i32 = 100;

/// Among other words, a smaller number is a year only beside a month.
const MIN_PRINTED_YEAR: i32 = 1000;

/// The end of this century. A larger number is something else, such as a shelf mark.
const MAX_YEAR: i32 = 2100;

/// Set by judgement: anything longer is a description, whose numbers need not be its date.
const MAX_DATE_BYTES: usize = 200;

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
    /// All that is written must be understood.
    pub fn parse(written: &str) -> Option<Self> {
        match Date::parse(written)? {
            Date::Within(years) => Some(years),
            Date::From(_) | Date::Until(_) => None,
        }
    }

    fn is_possible(self) -> bool {
        self.from <= self.to && self.to <= MAX_YEAR
    }
}

/// When something was written, as far as that is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Date {
    Within(Years),
    /// In this year or any later one.
    From(i32),
    /// In this year or any earlier one.
    Until(i32),
}

impl Date {
    /// All that is written must be understood.
    pub fn parse(written: &str) -> Option<Self> {
        // The forms in which dates are stored.
        let bare = |digits: &str| {
            let year = digits.parse().ok()?;
            (MIN_BARE_YEAR..=MAX_YEAR).contains(&year).then_some(year)
        };
        let (first, last) = written.split_once('-').unwrap_or((written, written));
        if let (Some(from), Some(to)) = (bare(first), bare(last))
            && from <= to
        {
            return Some(Self::Within(Years { from, to }));
        }
        let written = levelled(written)?;
        grammar::date(&tokens::of(&numeric::plain(&written)))
    }

    /// As [`Self::parse`], or else the years that stand among other words, as in an imprint.
    pub fn find(written: &str) -> Option<Self> {
        if let Some(date) = Self::parse(written) {
            return Some(date);
        }
        let tokens = tokens::of(&numeric::plain(&levelled(written)?));
        // Beside these, a year does not mean itself.
        let qualifies = |token: &Token| {
            use Token::{After, Before, BeforeChrist, Century};
            matches!(token, Before | After | BeforeChrist | Century)
        };
        let mut years = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let Token::Number(year @ MIN_BARE_YEAR..=MAX_YEAR) = *token else {
                continue;
            };
            let neighbours = &tokens[at.saturating_sub(2)..tokens.len().min(at + 3)];
            if year < MIN_PRINTED_YEAR && !neighbours.contains(&Token::Month) {
                continue;
            }
            if neighbours.iter().any(qualifies) {
                return None;
            }
            years.push(year);
        }
        Some(Self::Within(Years {
            from: *years.iter().min()?,
            to: *years.iter().max()?,
        }))
    }
}

/// In lower case, without accents, and with one kind of dash.
fn levelled(written: &str) -> Option<String> {
    let written = written.trim();
    (written.len() <= MAX_DATE_BYTES).then(|| fold(written).replace(['–', '—', '‐', '−'], "-"))
}

impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Within(years) => years.fmt(f),
            Self::From(year) => write!(f, "from {}", Years::single(year)),
            Self::Until(year) => write!(f, "until {}", Years::single(year)),
        }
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
            ("5th century BC", "500 BC-401 BC"),
            ("s. V-IV a.C.", "500 BC-301 BC"),
            ("1st c. BC - 1st c. AD", "100 BC-100"),
            ("15th century, 2nd half", "1451-1500"),
            ("2. Hälfte 13. Jh.", "1251-1300"),
            ("premier tiers du XIIIe siècle", "1201-1233"),
            ("last quarter of the fourteenth century", "1376-1400"),
            ("late 14th - early 15th c.", "1351-1450"),
            ("s. XV ex.", "1451-1500"),
            ("AD 50", "50 AD"),
            ("184?", "1840-1849"),
            ("s. XIII²", "1251-1300"),
            ("1150x1175", "1150-1175"),
            ("C15", "1401-1500"),
            ("4 BC-165", "4 BC-165"),
            ("between 1450 and 1460", "1450-1460"),
            ("from 1450 to 1460", "1450-1460"),
            ("4 de março de 1850", "1850"),
            ("March 4, 1850", "1850"),
            ("1850-03-04T00:00:00", "1850"),
            ("18500304", "1850"),
            ("1850-03-04/1851-01-02", "1850-1851"),
            ("-44", "44 BC"),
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
        for written in [
            "soon",
            "before 1500",
            "43831",
            "9999",
            "12",
            "mix",
            "1850 (2nd ed. 1870)",
            "not 1850",
            "1850 AH",
            "1900-1850",
            "MS 1234",
            "15th century or so they say",
        ] {
            assert_eq!(Years::parse(written), None, "{written}");
        }
    }

    #[test]
    fn a_range_may_be_open_and_a_source_may_have_a_year_among_words() {
        let parsed = |written| Date::parse(written).unwrap().to_string();
        assert_eq!(parsed("before 1500"), "until 1500");
        assert_eq!(parsed("until 44 BC"), "until 44 BC");
        assert_eq!(parsed("depois de 1385"), "from 1385");
        assert_eq!(parsed("not before 1385"), "from 1385");
        let found = |written| Date::find(written).map(|years| years.to_string());
        assert_eq!(found("London: 192, Strand, 1859.").unwrap(), "1859");
        assert_eq!(found("Paris, chez Didot, M.DCC.XLIX.").unwrap(), "1749");
        assert_eq!(
            found("[996, 24 octobre-1016, 12 septembre]").unwrap(),
            "996-1016"
        );
        assert_eq!(found("copied at Evora before 1500"), None);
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
