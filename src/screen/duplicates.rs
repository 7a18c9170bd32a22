//! Finds copies, collections and parts of other texts, so that nothing counts twice.

use std::cmp::Reverse;

use super::{Findings, connected_components};

// These were set by judgement. Lower shares lose more text that is not repeated; higher ones count
// more text twice. Linked texts stay on one side either way.

/// A text is contained in another that has this share of it. Copies contain each other.
const MIN_CONTAINED_SHARE: f64 = 0.5;

/// The shorter of two copies has at least this many tenths of the longer one's words.
const MIN_COPY_TENTHS: u64 = 9;

/// A collection, or a part of another text, is left out if this share of it is used elsewhere.
const MIN_REPEATED_SHARE: f64 = 1.0 / 3.0;

/// Among copies, the one that comes first in this order is kept, and then the longest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Preference {
    pub may_be_left_out: bool,
    pub year: i32,
    pub has_reading_faults: bool,
}

/// How a text repeats others.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Duplicate {
    /// It is a copy or another edition of this text.
    Copy(usize),
    /// It is a collection of these texts.
    Collection(Vec<usize>),
    /// Much of it stands in this text.
    Part(usize),
}

/// For each text, which others it repeats, if it does. A text without a preference is not used in
/// any case, so it neither is a duplicate nor makes one of another.
pub(super) fn find(
    texts: &[Findings],
    preferences: &[Option<Preference>],
) -> Vec<Option<Duplicate>> {
    let mut order: Vec<usize> = (0..texts.len()).collect();
    order.retain(|&text| preferences[text].is_some());
    order.sort_by_key(|&text| (preferences[text], Reverse(texts[text].words)));

    let mut found = Duplicates {
        texts,
        preferences,
        of_text: vec![None; texts.len()],
    };
    found.mark_copies(&order);

    order.retain(|&text| found.may_be_left_out(text));
    order.sort_by_key(|&text| Reverse(texts[text].words));
    for &text in &order {
        found.mark_if_collection(text);
    }
    for &text in order.iter().rev() {
        found.mark_if_part(text);
    }
    found.of_text
}

struct Duplicates<'a> {
    texts: &'a [Findings],
    preferences: &'a [Option<Preference>],
    of_text: Vec<Option<Duplicate>>,
}

impl Duplicates<'_> {
    fn is_kept(&self, text: usize) -> bool {
        self.preferences[text].is_some() && self.of_text[text].is_none()
    }

    fn may_be_left_out(&self, text: usize) -> bool {
        self.preferences[text].is_some_and(|preference| preference.may_be_left_out)
    }

    fn contains(&self, whole: usize, part: usize) -> bool {
        self.texts[part].share_in(whole) >= MIN_CONTAINED_SHARE
    }

    fn are_copies(&self, a: usize, b: usize) -> bool {
        let shorter = self.texts[a].words.min(self.texts[b].words);
        let longer = self.texts[a].words.max(self.texts[b].words);
        self.contains(a, b) && self.contains(b, a) && shorter * 10 >= longer * MIN_COPY_TENTHS
    }

    /// Of each set of copies, keeps the one that comes first in `order`.
    fn mark_copies(&mut self, order: &[usize]) {
        let mut pairs = Vec::new();
        for (text, findings) in self.texts.iter().enumerate() {
            for other in findings.linked() {
                if self.are_copies(text, other) {
                    pairs.push((text, other));
                }
            }
        }
        let set_of = connected_components(self.texts.len(), &pairs);
        let mut kept_of_set = vec![None; self.texts.len()];
        for &text in order {
            let kept = *kept_of_set[set_of[text]].get_or_insert(text);
            if kept != text && self.may_be_left_out(text) {
                self.of_text[text] = Some(Duplicate::Copy(kept));
            }
        }
    }

    /// Parts can go to different sides and keep their own dates, so a collection yields to them,
    /// unless that would lose most of it.
    fn mark_if_collection(&mut self, text: usize) {
        if !self.is_kept(text) {
            return;
        }
        let findings = &self.texts[text];
        let mut parts: Vec<usize> = findings.linked().collect();
        parts.retain(|&part| {
            let is_shorter = self.texts[part].words < findings.words;
            self.is_kept(part) && is_shorter && self.contains(text, part)
        });
        let repeated: f64 = parts.iter().map(|&part| findings.share_in(part)).sum();
        if parts.len() > 1 && repeated >= MIN_REPEATED_SHARE {
            self.of_text[text] = Some(Duplicate::Collection(parts));
        }
    }

    fn mark_if_part(&mut self, text: usize) {
        if !self.is_kept(text) {
            return;
        }
        let findings = &self.texts[text];
        let whole = findings
            .linked()
            .filter(|&other| self.is_kept(other) && findings.share_in(other) >= MIN_REPEATED_SHARE)
            .max_by_key(|&other| self.texts[other].words);
        self.of_text[text] = whole.map(Duplicate::Part);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Shared;

    fn text(words: u64, shared: &[(usize, u64)]) -> Findings {
        let link = |&(other, words): &(usize, u64)| Shared {
            other,
            words,
            is_common: false,
        };
        Findings {
            words,
            shared: shared.iter().map(link).collect(),
            ..Findings::default()
        }
    }

    #[test]
    fn copies_and_collections_give_way() {
        let texts = [
            text(1000, &[(1, 400), (2, 500)]),
            text(400, &[(0, 400)]),
            text(500, &[(0, 500), (3, 490)]),
            text(495, &[(2, 490)]),
            text(9000, &[(5, 100)]),
            text(100, &[(4, 100)]),
        ];
        let preference = Preference {
            may_be_left_out: true,
            year: 1900,
            has_reading_faults: false,
        };
        assert_eq!(
            find(&texts, &[Some(preference); 6]),
            [
                Some(Duplicate::Collection(vec![1, 2])),
                None,
                None,
                Some(Duplicate::Copy(2)),
                None,
                Some(Duplicate::Part(4))
            ]
        );
    }
}
