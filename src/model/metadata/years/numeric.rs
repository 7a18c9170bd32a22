//! Dates that are written in figures and signs, rewritten as years and ranges of years.

use std::borrow::Cow;

use regex::Captures;

use crate::pattern;

/// `written`, which is in lower case, with `1850-1859` for `1850s`, `1850` for `4/3/1850`, and
/// so on.
pub(super) fn plain(written: &str) -> String {
    // Spreadsheets write `1850.0` and `1,850`.
    let whole = written.strip_suffix(".0").or(written.strip_suffix(",0"));
    let written = whole.unwrap_or(written);
    let one_year = pattern!(concat!(
        // A cataloguer's bracket corrects the year that was printed.
        r"(?-u)[0-9]{4}[ .,]*\[(?:i\. ?e\.,? ?)?([0-9]{4})\??\]",
        r"|\b([0-9]{4})[-/.][01]?[0-9][-/.][0-3]?[0-9](?:[t ][0-9]+:[0-9:.+z-]*)?\b",
        r"|\b[0-3]?[0-9][-/.] ?[0-3]?[0-9][-/.] ?([0-9]{4})(?: [0-9]+:[0-9:]*)?\b",
        r"|^[01]?[0-9][/.]([0-9]{4})$",
        r"|^([12][0-9]{3})[01][0-9][0-3][0-9]$",
    ));
    let written = one_year.replace_all(written, "$1$2$3$4$5");
    let written = written.replace(['[', ']'], "");
    let written = pattern!(r"(?-u)\b([12])[., ]([0-9]{3})\b").replace_all(&written, "$1$2");
    let written = with_shorthand_in_full(&written);
    let written = with_roman_year_joined(&written);
    let written = with_decades_as_ranges(&written);
    if let Some(negative) = written.strip_prefix('-') {
        // A minus before a late year is the dash of an open range.
        let is_early = negative.parse().is_ok_and(|year: i32| year < 1000);
        return if is_early {
            format!("{negative} bc")
        } else {
            format!("until {negative}")
        };
    }
    with_shortened_range_in_full(&written).into_owned()
}

/// What palaeographers and lexicographers write: `s. xiv2`, `1150x1175`, `c15`.
fn with_shorthand_in_full(written: &str) -> String {
    let written = written.replace('¹', "1").replace('²', "2");
    let written = pattern!(r"(?-u)\b([xvi]+) ?([12])(?:/2)?$").replace(&written, "$1, $2 half");
    let written = pattern!("([0-9]) ?[x×] ?([0-9])").replace(&written, "$1-$2");
    pattern!("^c([0-9]{1,2})$")
        .replace(&written, "$1 century")
        .into_owned()
}

/// `m.dcc.xlix`, as title pages write it.
fn with_roman_year_joined(written: &str) -> Cow<'_, str> {
    pattern!(r"(?-u)\bm(?:[. ]+[mdclxvij]+\b)+")
        .replace_all(written, |found: &Captures| found[0].replace(['.', ' '], ""))
}

/// `1850s`, `185-`, `18--`.
fn with_decades_as_ranges(written: &str) -> Cow<'_, str> {
    let partial = pattern!(
        r"(?-u)\b([0-9]{2})(?:00'?s\b|--|\?\?|xx\b|uu\b)|\b([0-9]{3})(?:0'?s\b|0er\b|[-_ux?]\??$)"
    );
    // `1800s` may be a decade or a century; the wider reading claims less.
    partial.replace_all(written, |found: &Captures| match found.get(1) {
        Some(_) => format!("{0}00-{0}99", &found[1]),
        None => format!("{0}0-{0}9", &found[2]),
    })
}

/// `1437/38`, `1699/00`.
fn with_shortened_range_in_full(written: &str) -> Cow<'_, str> {
    let shortened = pattern!(r"(?-u)\b([0-9]{4}) ?[-/] ?([0-9]{1,2})([ .?)]*)$");
    shortened.replace(written, |found: &Captures| {
        let number = |at: usize| found[at].parse::<i32>().expect("these are a few digits");
        let (from, ending) = (number(1), number(2));
        let unit = 10i32.pow(found[2].len() as u32);
        let mut to = from - from % unit + ending;
        if to < from {
            // An ending that would go back in time runs into the next century, or else is a month.
            let is_next_year = (from + 1) % unit == ending;
            to = if is_next_year { from + 1 } else { from };
        }
        format!("{from}-{to}")
    })
}
