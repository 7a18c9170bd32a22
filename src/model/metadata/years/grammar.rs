//! What a date's tokens mean together. One that has no place makes the date unreadable.

use super::tokens::Token::{self, *};
use super::{Date, MAX_YEAR, MIN_BARE_YEAR, Years};

const MAX_DAY: i32 = 31;

pub(super) fn date(tokens: &[Token]) -> Option<Date> {
    match tokens {
        [Before | To, rest @ ..] => Some(Date::Until(range(rest)?.to)),
        // The "from" of `from 1450 to 1460`.
        [After, rest @ ..] if rest.contains(&To) => Some(Date::Within(range(rest)?)),
        [After, rest @ ..] | [rest @ .., To] => Some(Date::From(range(rest)?.from)),
        _ => Some(Date::Within(range(tokens)?)),
    }
}

/// One end of a range, or all of a date that is none.
#[derive(Default)]
struct End {
    /// What is left once the era and the word for "century" are taken out.
    tokens: Vec<Token>,
    is_century: bool,
    is_before_christ: Option<bool>,
}

fn range(tokens: &[Token]) -> Option<Years> {
    let mut ends = vec![End::default()];
    for (at, &token) in tokens.iter().enumerate() {
        let end = ends.last_mut()?;
        match token {
            // The hyphens of `15th-century` and `4-Mar-1850`.
            To if matches!(tokens.get(at + 1), Some(Century | Part(_))) => {}
            To if end.tokens.last() == Some(&Month) => {}
            To if matches!(tokens[..at], [.., Number(..=MAX_DAY)])
                && tokens.get(at + 1) == Some(&Month) => {}
            // The "until" of `1450 until 1460`.
            To | Before => ends.push(End::default()),
            Century => end.is_century = true,
            BeforeChrist | AnnoDomini => end.is_before_christ = Some(token == BeforeChrist),
            _ => end.tokens.push(token),
        }
    }
    let (first, last) = match &ends[..] {
        [only] => (only, only),
        [first, last] => (first, last),
        _ => return None,
    };
    // In `s. V-IV BC`, what is written once holds for both ends.
    let is_century = first.is_century || last.is_century;
    let first_era = first.is_before_christ.or(last.is_before_christ);
    // In `4 BC-165` the second year is ours.
    let last_era = last
        .is_before_christ
        .or(first.is_before_christ.map(|_| false));
    let years = Years {
        from: years(&first.tokens, is_century, first_era)?.from,
        to: years(&last.tokens, is_century, last_era)?.to,
    };
    years.is_possible().then_some(years)
}

fn years(tokens: &[Token], is_century: bool, is_before_christ: Option<bool>) -> Option<Years> {
    let has_roman_century = tokens.iter().any(|token| matches!(token, Roman(_)));
    if is_century || has_roman_century {
        return part_of_century(tokens, is_before_christ == Some(true));
    }
    let year = match *tokens {
        [Number(year)] | [Early | Middle | Late | Month, Number(year)] => year,
        [Number(..=MAX_DAY) | Ordinal(_), Month, Number(year)]
        | [Month, Number(..=MAX_DAY) | Ordinal(_), Number(year)]
        | [Number(year), Month]
        | [Number(year), Month, Number(..=MAX_DAY)] => year,
        _ => return None,
    };
    match is_before_christ {
        Some(true) => Some(Years::single(-year)),
        Some(false) => Some(Years::single(year)),
        None => (year >= MIN_BARE_YEAR).then_some(Years::single(year)),
    }
}

fn part_of_century(tokens: &[Token], is_before_christ: bool) -> Option<Years> {
    let (century, part) = match tokens {
        [
            part @ ..,
            Number(century) | Ordinal(century) | Roman(century),
        ]
        | [
            Number(century) | Ordinal(century) | Roman(century),
            part @ ..,
        ] => (*century, part),
        _ => return None,
    };
    if !(1..=MAX_YEAR / 100).contains(&century) {
        return None;
    }
    // Scholars differ on "early" and "late", so each is given a whole half.
    let (skipped, last) = match *part {
        [] => (0, 100),
        [Early] => (0, 50),
        [Middle] | [Part(2)] => (25, 75),
        [Late] => (50, 100),
        [Last, Part(parts)] => nth_part(parts, parts)?,
        [Number(nth) | Ordinal(nth), Part(parts)] => nth_part(nth, parts)?,
        // In English, "third" is both.
        [Last, Ordinal(3)] => nth_part(3, 3)?,
        [Ordinal(nth), Ordinal(3)] => nth_part(nth, 3)?,
        _ => return None,
    };
    let year_before = if is_before_christ {
        -century * 100 - 1
    } else {
        century * 100 - 100
    };
    Some(Years {
        from: year_before + skipped + 1,
        to: year_before + last,
    })
}

/// How many years of a century come before a part of it, and how many up to its end.
fn nth_part(nth: i32, parts: i32) -> Option<(i32, i32)> {
    (1..=parts)
        .contains(&nth)
        .then(|| ((nth - 1) * 100 / parts, nth * 100 / parts))
}
