//! Whether a text's spelling is of its own time, judged by habits whose dates are known.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Findings;
use super::foreign::Span;
use super::profiles::Profile;
use super::vocabulary::{Tokens, Vocabulary};
use crate::model::metadata::Years;
use crate::model::metadata::language::Habit;

/// A spelling that does not fit a text's date.
#[derive(Clone, Debug, PartialEq)]
pub struct Anachronism {
    /// Whether the evidence leaves no doubt.
    pub clear: bool,
    /// Whether the spelling is later than the date, not earlier.
    pub modernised: bool,
    /// The habit, and the telling words with their counts.
    pub evidence: String,
}

/// Counts the telling words of a language in a text, outside its foreign stretches.
pub(super) fn counter(
    language: Option<&str>,
    vocabulary: &Vocabulary,
) -> impl Fn(&Tokens, &[Span]) -> BTreeMap<String, u32> + Sync + use<> {
    let habits = Profile::of(language)
        .into_iter()
        .flat_map(|profile| profile.habits);
    let words = habits.flat_map(|habit| habit.pairs.split([' ', '\n', ',', '/']));
    let telling: HashMap<u32, &str> = words
        .filter_map(|word| Some((*vocabulary.numbers.get(word)?, word)))
        .collect();
    move |text, foreign| {
        let counts = text
            .types
            .iter()
            .zip(text.counts(foreign.iter().map(|span| span.tokens.clone())));
        counts
            .filter_map(|(number, count)| {
                Some((
                    (*telling.get(number).filter(|_| count > 0)?).to_owned(),
                    count,
                ))
            })
            .collect()
    }
}

/// The strongest sign that a text of this date is not in the spelling of its time.
pub fn judge(findings: &Findings, date: Years) -> Option<Anachronism> {
    let judge_by = |habit: &Habit| {
        let expects_old = date.to <= habit.until && habit.from.is_none_or(|from| from <= date.from);
        if !expects_old && date.from < habit.gone_by {
            return None;
        }
        let count = |form: &str| findings.spelling.get(form).copied().unwrap_or(0);
        let (mut shares, mut occurrences, mut telling) = (Vec::new(), 0, Vec::new());
        for (old, new) in habit
            .pairs
            .split_whitespace()
            .filter_map(|pair| pair.split_once('/'))
        {
            let (expected, unexpected) = if expects_old { (old, new) } else { (new, old) };
            let [fitting, misfitting] =
                [expected, unexpected].map(|forms| forms.split(',').map(count).sum::<u32>());
            // Each pair has one vote, so that no single frequent word decides.
            if fitting + misfitting >= 2 {
                shares.push(f64::from(misfitting) / f64::from(fitting + misfitting));
                occurrences += fitting + misfitting;
                let [fits, misfits] = [expected, unexpected].map(|forms| {
                    forms
                        .split(',')
                        .rev()
                        .max_by_key(|form| count(form))
                        .unwrap_or(forms)
                });
                telling.push((
                    misfitting,
                    format!("{misfits} ×{misfitting} against {fits} ×{fitting}"),
                ));
            }
        }
        let share = shares.iter().sum::<f64>() / shares.len().max(1) as f64;
        telling.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        let words: Vec<String> = telling
            .into_iter()
            .take(4)
            .map(|(_, words)| words)
            .collect();
        (share >= 0.6 && shares.len() >= 2 && occurrences >= 8).then(|| Anachronism {
            clear: share >= 0.85 && shares.len() >= 3 && occurrences >= 20,
            modernised: expects_old,
            evidence: format!("dated {date}, but {} ({})", words.join(", "), habit.habit),
        })
    };
    Profile::of(findings.language.as_deref())?
        .habits
        .iter()
        .filter_map(judge_by)
        .min_by_key(|sign| !sign.clear)
}
