//! Words divided at the end of a line.
//!
//! `cora-⏎ção` is one word but `disse-⏎lhe` keeps its hyphen, and only the text's own
//! vocabulary can tell them apart in any language.

use std::ops::Range;

use foldhash::HashMap;

use crate::model::text::is_letter;
use crate::pattern;

struct Division<'a> {
    first: &'a str,
    second: &'a str,
    /// The hyphen and the white space after it.
    gap: Range<usize>,
    /// `¬` and the soft hyphen are never spelling; a hyphen repeated on the next line always is.
    certain: Option<bool>,
}

pub(super) fn rejoin(text: String) -> String {
    let division = |gap: regex::Match| {
        let (before, after) = (&text[..gap.start()], &text[gap.end()..]);
        let first = &before[before.trim_end_matches(is_letter).len()..];
        let second = &after[..after.len() - after.trim_start_matches(is_letter).len()];
        let capitals = |part: &str| !part.chars().any(char::is_lowercase);
        let continues = second.chars().next().is_some_and(|c| !c.is_uppercase())
            || (second.len() > 1 && capitals(first) && capitals(second));
        let certain = match gap.as_str() {
            gap if gap.starts_with(['¬', '\u{ad}']) => Some(true),
            gap if gap.ends_with('-') => Some(false),
            _ => None,
        };
        (!first.is_empty() && continues).then_some(Division {
            first,
            second,
            gap: gap.range(),
            certain,
        })
    };
    let divisions: Vec<Division> = pattern!("[-‐¬\u{ad}][ \t]*\n[ \t\n\x0c]{0,80}-?")
        .find_iter(&text)
        .filter_map(division)
        .collect();
    if divisions.is_empty() {
        return text;
    }

    // How often each reading occurs within a line.
    let readings = |d: &Division| {
        [
            format!("{}{}", d.first, d.second),
            format!("{}-{}", d.first, d.second),
            format!("-{}", d.second),
        ]
    };
    let mut counts: HashMap<String, usize> = divisions
        .iter()
        .flat_map(readings)
        .map(|reading| (reading, 0))
        .collect();
    count_readings(&text, &mut counts);
    let verdict = |division: &Division| {
        let [solid, hyphenated, ending] = readings(division).map(|reading| counts[&reading]);
        if solid + hyphenated > 0 {
            Some(solid > hyphenated)
        } else {
            (ending > 1).then_some(false)
        }
    };
    let verdicts: Vec<Option<bool>> = divisions.iter().map(verdict).collect();
    let votes = |solid| {
        verdicts
            .iter()
            .filter(|&&verdict| verdict == Some(solid))
            .count()
    };
    // In a text that was only wrapped, lines break at the hyphens that words have anyway.
    let divides_words = votes(true) >= votes(false);

    let (mut joined, mut copied) = (String::with_capacity(text.len()), 0);
    for (division, verdict) in divisions.iter().zip(&verdicts) {
        joined.push_str(&text[copied.min(division.gap.start)..division.gap.start]);
        let solid = if divides_words {
            verdict.unwrap_or(true)
        } else {
            false
        };
        if !division.certain.unwrap_or(solid) {
            joined.push('-');
        }
        // The line now ends after the word.
        let rest = &text[division.gap.end..];
        copied = division.gap.end;
        if let Some(end) = crate::model::text::head(rest, 60)
            .find([' ', '\n'])
            .filter(|&end| !rest[..end].contains(['-', '‐', '¬', '\u{ad}']))
        {
            joined.push_str(&rest[..end]);
            joined.push('\n');
            copied += end + 1;
        }
    }
    joined + &text[copied..]
}

fn count_readings(text: &str, counts: &mut HashMap<String, usize>) {
    // Most words are ruled out by their length and last bytes, without hashing them.
    let tag = |word: &[u8]| {
        word.iter()
            .rev()
            .take(3)
            .fold(word.len(), |tag, &byte| tag * 31 + byte as usize)
            % (1 << 15)
    };
    let mut wanted = vec![false; 1 << 15];
    counts
        .keys()
        .for_each(|reading| wanted[tag(reading.as_bytes())] = true);
    let mut count = |word: &str| {
        if wanted[tag(word.as_bytes())]
            && let Some(count) = counts.get_mut(word)
        {
            *count += 1;
        }
    };
    for token in text.split_ascii_whitespace() {
        let word = if token.as_bytes()[0].is_ascii_alphabetic()
            && token.as_bytes()[token.len() - 1].is_ascii_alphabetic()
        {
            token
        } else {
            token.trim_matches(|c| !is_letter(c))
        };
        count(word);
        if let Some(hyphen) = word.bytes().rposition(|byte| byte == b'-') {
            count(&word[hyphen..]);
        }
    }
}
