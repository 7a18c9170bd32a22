//! Numbers, quotations and suggestions in messages.

use super::{collapse, fold, head};

/// The Jaro-Winkler similarity above which a name is suggested. Set by judgement: lower, unrelated
/// names are suggested; higher, slips in short names are missed.
const MIN_SIMILARITY: f64 = 0.84;

/// About a line of names.
const MAX_NAMED: usize = 5;

/// The opening words of `text` on one line, for quoting in a message.
pub fn excerpt(text: &str, bytes: usize) -> String {
    let text = text.trim();
    let mut excerpt = collapse(head(text, bytes));
    if text.len() > bytes {
        excerpt.push('…');
    }
    excerpt
}

/// `1250000` as `1,250,000`.
pub fn thousands(number: u64) -> String {
    let mut written = number.to_string();
    let mut group_start = written.len();
    while group_start > 3 {
        group_start -= 3;
        written.insert(group_start, ',');
    }
    written
}

/// `a.txt, b.txt, c.txt, d.txt, e.txt and 3 more`.
pub(crate) fn some_of<S: std::borrow::Borrow<str>>(names: &[S]) -> String {
    let named = names[..names.len().min(MAX_NAMED)].join(", ");
    match names.len().saturating_sub(MAX_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// `a, b and c`, or `a, b, c, d, e and 3 more`.
pub(crate) fn listed(names: &[String]) -> String {
    // Names such as `Bahr, Hermann` need a stronger mark between them.
    let separator = if names.iter().any(|name| name.contains(',')) {
        "; "
    } else {
        ", "
    };
    match names {
        [] | [_] => names.concat(),
        [before @ .., last] if before.len() <= MAX_NAMED => {
            format!("{} and {last}", before.join(separator))
        }
        _ => format!(
            "{} and {} more",
            names[..MAX_NAMED].join(separator),
            thousands((names.len() - MAX_NAMED) as u64)
        ),
    }
}

/// `1 text`, `1,200 texts`.
pub fn counted(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", thousands(number as u64))
}

/// `; did you mean …?` if one of `known` is close to `word`, otherwise nothing.
pub(crate) fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored = known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&fold(word), &fold(name)), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((similarity, name)) if similarity > MIN_SIMILARITY => {
            format!("; did you mean `{name}`?")
        }
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!(
            [0, 999, 1000, 125_000, 1_250_000].map(thousands),
            ["0", "999", "1,000", "125,000", "1,250,000"]
        );
    }
}
