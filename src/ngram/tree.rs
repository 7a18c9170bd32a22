//! Sorted keys read as a tree: the keys that agree in their highest symbols are one node.

use super::count::Entry;
use super::key::{Key, Layout};

/// How many models are scored in one walk. They share the cost of finding the way, and their
/// numbers fill one cache line.
pub(super) const LANES: usize = 8;

/// A run longer than this is measured by binary search. Set by judgement: a scan is quicker for
/// short runs, which most are.
const MAX_SCANNED: usize = 24;

/// A number for each model.
pub(super) type Lanes = [f64; LANES];

#[inline(always)]
pub(super) fn lanes(value: impl FnMut(usize) -> f64) -> Lanes {
    std::array::from_fn(value)
}

/// Makes a total of zero safe to divide by. Unlike `f64::max` it is one instruction.
#[inline(always)]
pub(super) fn at_least_one(total: f64) -> f64 {
    if total > 1.0 { total } else { 1.0 }
}

/// The training entries and distinct test n-grams under a node, with the latter's scores so far.
pub(super) struct Node<'a, K> {
    pub train: &'a [Entry<K>],
    pub test: &'a [K],
    pub scores: &'a mut [Lanes],
}

impl<K: Key> Node<'_, K> {
    /// Splits by the symbol at `place`, and visits the children that hold test n-grams.
    #[inline]
    pub fn children(self, layout: Layout, place: usize, mut visit: impl FnMut(Node<K>)) {
        let shift = layout.shift(place);
        let Self {
            mut train,
            mut test,
            mut scores,
        } = self;
        while let Some(&first) = test.first() {
            let prefix = first >> shift;
            train = &train[leading(train, |entry| entry.key >> shift < prefix)..];
            let train_len = leading(train, |entry| entry.key >> shift == prefix);
            let test_len = leading(test, |&key| key >> shift == prefix);
            let (own_scores, later_scores) = scores.split_at_mut(test_len);
            visit(Node {
                train: &train[..train_len],
                test: &test[..test_len],
                scores: own_scores,
            });
            train = &train[train_len..];
            test = &test[test_len..];
            scores = later_scores;
        }
    }
}

/// How many leading items pass the test.
#[inline(always)]
fn leading<T>(items: &[T], passes: impl Fn(&T) -> bool) -> usize {
    match items.get(MAX_SCANNED) {
        Some(item) if passes(item) => items.partition_point(passes),
        _ => items.iter().take_while(|item| passes(item)).count(),
    }
}
