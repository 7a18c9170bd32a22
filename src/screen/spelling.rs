//! Whether a text's spelling is of its own time, judged by habits whose dates are known.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Findings;
use super::foreign::Span;
use super::profiles::Profile;
use super::vocabulary::{Tokens, Vocabulary};
use crate::model::metadata::Years;
use crate::model::metadata::language::Habit;

// The thresholds were set by judgement. They trade modernised texts missed against original ones
// accused, and `spelling_flags_agree_with_the_labels` counts both.

/// Enough to mention.
const DOUBTFUL: Threshold = Threshold {
    share: 0.6,
    pairs: 2,
    occurrences: 8,
};

/// Enough to leave no doubt.
const CLEAR: Threshold = Threshold {
    share: 0.85,
    pairs: 3,
    occurrences: 20,
};

/// A pair of forms votes only if it occurs this often, since one occurrence may be a misprint.
const MIN_PAIR_OCCURRENCES: u32 = 2;

/// As many pairs as fit on a line are quoted.
const MAX_PAIRS_QUOTED: usize = 4;

/// The words whose spelling dates a text in one language, by their numbers in the vocabulary.
pub(super) struct Markers(HashMap<u32, &'static str>);

impl Markers {
    pub fn of(language: Option<&str>, vocabulary: &Vocabulary) -> Self {
        let mut markers = HashMap::default();
        let Some(profile) = Profile::of(language) else {
            return Self(markers);
        };
        for habit in profile.habits {
            for word in habit.pairs.split([' ', '\n', ',', '/']) {
                if let Some(&number) = vocabulary.numbers.get(word) {
                    markers.insert(number, word);
                }
            }
        }
        Self(markers)
    }

    /// How often a text has each, outside its foreign stretches.
    pub fn count(&self, text: &Tokens, foreign: &[Span]) -> BTreeMap<String, u32> {
        let counts = text.counts_outside(foreign.iter().map(|span| &span.tokens));
        let mut found = BTreeMap::new();
        for (number, count) in text.types.iter().zip(counts) {
            if count > 0
                && let Some(&word) = self.0.get(number)
            {
                found.insert(word.to_owned(), count);
            }
        }
        found
    }
}

/// A spelling that does not fit a text's date.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Anachronism {
    /// Whether the evidence leaves no doubt.
    pub is_clear: bool,
    /// Whether the spelling is later than the date, not earlier.
    pub is_modernised: bool,
    /// The habit, and the telling words with their counts.
    pub evidence: String,
}

/// The strongest sign that a text of this date is not in the spelling of its time.
pub(super) fn anachronism(findings: &Findings, date: Years) -> Option<Anachronism> {
    let habits = Profile::of(findings.language.as_deref())?.habits.iter();
    habits
        .filter_map(|habit| against_habit(habit, &findings.spelling, date))
        .min_by_key(|anachronism| !anachronism.is_clear)
}

/// Whether the text's language has a habit that a text of this date should show, or should not.
pub(super) fn can_be_tested(findings: &Findings, date: Years) -> bool {
    let Some(profile) = Profile::of(findings.language.as_deref()) else {
        return false;
    };
    (profile.habits.iter()).any(|habit| expects_old_forms(habit, date).is_some())
}

/// Nothing is expected while a habit was going out, or before it came in.
fn expects_old_forms(habit: &Habit, date: Years) -> Option<bool> {
    let expects_old = date.to <= habit.until && habit.from.is_none_or(|from| from <= date.from);
    (expects_old || date.from >= habit.gone_by).then_some(expects_old)
}

fn against_habit(
    habit: &Habit,
    counts: &BTreeMap<String, u32>,
    date: Years,
) -> Option<Anachronism> {
    let expects_old = expects_old_forms(habit, date)?;

    let mut votes = Vec::new();
    for pair in habit.pairs.split_whitespace() {
        let (old, new) = pair.split_once('/').expect("a built-in pair has two sides");
        let (expected, unexpected) = if expects_old { (old, new) } else { (new, old) };
        let vote = Vote {
            expected: Usage::of(expected, counts),
            unexpected: Usage::of(unexpected, counts),
        };
        if vote.occurrences() >= MIN_PAIR_OCCURRENCES {
            votes.push(vote);
        }
    }
    if !DOUBTFUL.is_reached_by(&votes) {
        return None;
    }
    Some(Anachronism {
        is_clear: CLEAR.is_reached_by(&votes),
        is_modernised: expects_old,
        evidence: format!("dated {date}, but {} ({})", quote(votes), habit.habit),
    })
}

/// How a text uses one side of a pair, which may list several forms.
struct Usage<'a> {
    commonest_form: &'a str,
    count: u32,
}

impl<'a> Usage<'a> {
    fn of(forms: &'a str, counts: &BTreeMap<String, u32>) -> Self {
        let count = |form: &str| counts.get(form).copied().unwrap_or(0);
        let commonest = forms.split(',').min_by_key(|form| Reverse(count(form)));
        Self {
            commonest_form: commonest.expect("splitting gives at least one form"),
            count: forms.split(',').map(count).sum(),
        }
    }
}

/// Each pair of forms has one vote, so that no single frequent word decides.
struct Vote<'a> {
    expected: Usage<'a>,
    unexpected: Usage<'a>,
}

impl Vote<'_> {
    fn occurrences(&self) -> u32 {
        self.expected.count + self.unexpected.count
    }

    fn share_against_date(&self) -> f64 {
        f64::from(self.unexpected.count) / f64::from(self.occurrences())
    }
}

/// The least evidence against a date.
struct Threshold {
    /// The mean of the votes.
    share: f64,
    pairs: usize,
    occurrences: u32,
}

impl Threshold {
    fn is_reached_by(&self, votes: &[Vote]) -> bool {
        let against: f64 = votes.iter().map(Vote::share_against_date).sum();
        let occurrences: u32 = votes.iter().map(Vote::occurrences).sum();
        votes.len() >= self.pairs
            && occurrences >= self.occurrences
            && against / votes.len() as f64 >= self.share
    }
}

/// The pairs that speak most against the date, as in `ele ×9 against elle ×0`.
fn quote(mut votes: Vec<Vote>) -> String {
    votes.sort_by_key(|vote| Reverse(vote.unexpected.count));
    let show = |usage: &Usage| format!("{} ×{}", usage.commonest_form, usage.count);
    let quoted: Vec<String> = votes
        .iter()
        .take(MAX_PAIRS_QUOTED)
        .map(|vote| {
            format!(
                "{} against {}",
                show(&vote.unexpected),
                show(&vote.expected)
            )
        })
        .collect();
    quoted.join(", ")
}
