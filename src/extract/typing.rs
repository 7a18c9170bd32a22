//! Words that the conventions of typed transcriptions have broken up.

use std::borrow::Cow;
use std::ops::Range;

use regex::{Regex, Replacer};

use super::emphasis;
use crate::model::dropped::{Dropped, Reason};
use crate::model::text::{base_letter, is_letter};
use crate::pattern;

/// The most that an editor's brackets supply within a word. Set by judgement: more is an aside.
const MAX_SUPPLIED_BYTES: usize = 16;

/// `replace_all`, without a copy when nothing matches.
pub(super) fn replace(text: String, pattern: &Regex, replacement: impl Replacer) -> String {
    match pattern.replace_all(&text, replacement) {
        Cow::Owned(replaced) => replaced,
        Cow::Borrowed(_) => text,
    }
}

/// `text` without what the pattern finds, which is dropped for this reason.
pub(super) fn drop_matches(
    text: String,
    pattern: &Regex,
    reason: Reason,
    dropped: &mut Dropped,
) -> String {
    replace(text, pattern, |found: &regex::Captures| {
        dropped.add(reason, &found[0]);
        ""
    })
}

/// Makes the words whole.
pub(super) fn mend(text: String) -> String {
    let text = without_brackets_in_words(text, "([<");
    with_tildes_on_letters(text)
}

/// `q(ue)`, `pres[s]aga` and `gra<n>de`: an editor's brackets around part of a word.
pub(super) fn without_brackets_in_words(text: String, openings: &str) -> String {
    let mut kept = String::new();
    let mut copied = 0;
    for open in memchr::memchr3_iter(b'(', b'[', b'<', text.as_bytes()) {
        let is_editors = openings.as_bytes().contains(&text.as_bytes()[open]);
        let Some(letters) = bracketed_letters(&text[open..]).filter(|_| is_editors) else {
            continue;
        };
        let end = open + letters.len() + 2;
        let follows_another = copied > 0 && copied == open;
        // Capitals after a small letter are a reference, as in `Rose[XVII]`.
        if text[..open].ends_with(char::is_lowercase) && letters.starts_with(char::is_uppercase) {
            continue;
        }
        if text[..open].ends_with(is_letter)
            || follows_another
            || text[end..].starts_with(is_letter)
        {
            kept.extend([&text[copied..open], letters]);
            copied = end;
        }
    }
    if copied == 0 {
        return text;
    }
    kept + &text[copied..]
}

/// What stands in the bracket that opens `text`, if that is a few letters and nothing else.
fn bracketed_letters(text: &str) -> Option<&str> {
    let close = match text.as_bytes()[0] {
        b'(' => ')',
        b'[' => ']',
        _ => '>',
    };
    let inside = &text[1..];
    let after = inside.trim_start_matches(|c| is_letter(c) || c == '~');
    let letters = &inside[..inside.len() - after.len()];
    let is_short = (1..=MAX_SUPPLIED_BYTES).contains(&letters.len());
    (is_short && after.starts_with(close)).then_some(letters)
}

/// A tilde that was typed beside its letter, with those of its neighbours that could bear it.
struct Tilde {
    place: Range<usize>,
    before: Option<char>,
    after: Option<char>,
}

impl Tilde {
    /// The next letter, if the tilde is that one's. `habit` is above 0 if the text's tildes mostly
    /// come before their letters, and below if after.
    fn following_bearer(&self, habit: isize) -> Option<char> {
        let after = self.after?;
        let Some(before) = self.before else {
            return Some(after);
        };
        let is_typed_first = habit > 0 || (habit == 0 && !matches!(before, 'n' | 'N' | 'a' | 'o'));
        (is_typed_first && after != 'n').then_some(after)
    }
}

/// `h~ua` and `hu~a`. Where both neighbours could bear the tilde, the text's habit decides.
pub(super) fn with_tildes_on_letters(text: String) -> String {
    let can_bear = |c: &char| "aeiouynqAEIOUYNQ".contains(base_letter(*c));
    let mut tildes = Vec::new();
    let mut habit = 0;
    let marks_of_emphasis = emphasis::marks(&text, b'~');
    for found in pattern!("[~˜]").find_iter(&text) {
        if marks_of_emphasis.binary_search(&found.start()).is_ok() {
            continue;
        }
        let before = text[..found.start()].chars().next_back().filter(can_bear);
        let after = text[found.end()..].chars().next().filter(can_bear);
        if before.is_some() || after.is_some() {
            habit += isize::from(after.is_some()) - isize::from(before.is_some());
            let place = found.range();
            tildes.push(Tilde {
                place,
                before,
                after,
            });
        }
    }
    if tildes.is_empty() {
        return text;
    }
    let mut kept = String::with_capacity(text.len());
    let mut copied = 0;
    for tilde in tildes {
        kept.push_str(&text[copied..tilde.place.start]);
        copied = tilde.place.end;
        if let Some(letter) = tilde.following_bearer(habit) {
            kept.push(letter);
            copied += letter.len_utf8();
        }
        kept.push('\u{303}');
    }
    kept + &text[copied..]
}
