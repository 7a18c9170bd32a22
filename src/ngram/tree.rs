//! Sorted keys read as a tree: the keys that agree in their highest symbols are one node.

use super::count::Entry;
use super::key::{Key, Layout};

/// How many models are scored in one walk. They share the cost of finding the way.
pub(super) const LANES: usize = 8;

/// A number for each model.
pub(super) type Lanes = [f64; LANES];

#[inline(always)]
pub(super) fn lanes(value: impl FnMut(usize) -> f64) -> Lanes {
    std::array::from_fn(value)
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
            let (own_train, own_test, own_scores);
            (own_train, train) =
                train.split_at(leading(train, |entry| entry.key >> shift == prefix));
            (own_test, test) = test.split_at(leading(test, |&key| key >> shift == prefix));
            (own_scores, scores) = scores.split_at_mut(own_test.len());
            visit(Node {
                train: own_train,
                test: own_test,
                scores: own_scores,
            });
        }
    }
}

/// How many leading items pass the test. Most runs are short, and a few are very long.
#[inline(always)]
fn leading<T>(items: &[T], passes: impl Fn(&T) -> bool) -> usize {
    match items.get(24) {
        Some(item) if passes(item) => items.partition_point(passes),
        _ => items.iter().take_while(|item| passes(item)).count(),
    }
}
