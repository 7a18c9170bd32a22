//! Which texts give way to others, so that no copy counts twice.

use std::cmp::Reverse;

/// A text, and what it has in common with others.
#[derive(Clone, Debug, Default)]
pub struct Overlapping {
    /// Its length.
    pub words: u64,
    /// Other texts, each with how many of this one's words it has.
    pub shared: Vec<(usize, u64)>,
    /// Whether it could be used at all. Nothing gives way to a text that could not.
    pub usable: bool,
    /// Whether the user insists on it.
    pub insisted: bool,
    /// Among copies the lowest rank is kept, and then the longest.
    pub rank: i64,
}

/// Why a text gives way.
#[derive(Clone, Debug, PartialEq)]
pub enum Repeat {
    /// It is a copy or another edition of this text.
    CopyOf(usize),
    /// It is a collection of these texts.
    Collects(Vec<usize>),
    /// A third of it or more stands in this text.
    Within(usize),
}

/// For each of `count` items, the first item that a chain of links joins it to.
pub(crate) fn classes(count: usize, links: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    fn root(parents: &mut [usize], mut item: usize) -> usize {
        while parents[item] != item {
            parents[item] = parents[parents[item]];
            item = parents[item];
        }
        item
    }
    let mut parents: Vec<usize> = (0..count).collect();
    for (a, b) in links {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a.max(b)] = a.min(b);
    }
    (0..count).map(|item| root(&mut parents, item)).collect()
}

/// The reason for which each usable text gives way, if it does. `shared` must be sorted.
pub fn repeats(texts: &[Overlapping]) -> Vec<Option<Repeat>> {
    let share = |of: usize, within: usize| {
        let found = texts[of]
            .shared
            .binary_search_by_key(&within, |(other, _)| *other);
        found.map_or(0.0, |at| {
            texts[of].shared[at].1 as f64 / texts[of].words.max(1) as f64
        })
    };
    let others = |text: usize| texts[text].shared.iter().map(|(other, _)| *other);
    let alike = |&(a, b): &(usize, usize)| {
        share(a, b).min(share(b, a)) >= 0.5
            && texts[a].words.min(texts[b].words) * 10 >= texts[a].words.max(texts[b].words) * 9
    };
    let classes = classes(
        texts.len(),
        (0..texts.len())
            .flat_map(|a| others(a).map(move |b| (a, b)))
            .filter(alike),
    );

    let mut order: Vec<usize> = (0..texts.len())
        .filter(|&text| texts[text].usable)
        .collect();
    order.sort_by_key(|&text| {
        (
            !texts[text].insisted,
            texts[text].rank,
            Reverse(texts[text].words),
        )
    });
    let (mut verdicts, mut keepers) = (vec![None; texts.len()], vec![None; texts.len()]);
    for &text in &order {
        let keeper = *keepers[classes[text]].get_or_insert(text);
        verdicts[text] =
            (keeper != text && !texts[text].insisted).then_some(Repeat::CopyOf(keeper));
    }
    let stands =
        |verdicts: &[Option<Repeat>], text: usize| texts[text].usable && verdicts[text].is_none();

    // Parts can go to different sides and keep their own dates, so a collection yields to them,
    // unless that would lose most of it.
    order.retain(|&text| !texts[text].insisted);
    order.sort_by_key(|&text| Reverse(texts[text].words));
    for &text in &order {
        let parts: Vec<usize> = others(text)
            .filter(|&part| {
                stands(&verdicts, part)
                    && texts[part].words < texts[text].words
                    && share(part, text) >= 0.5
            })
            .collect();
        if verdicts[text].is_none()
            && parts.len() > 1
            && parts.iter().map(|&part| share(text, part)).sum::<f64>() >= 1.0 / 3.0
        {
            verdicts[text] = Some(Repeat::Collects(parts));
        }
    }
    for &text in order.iter().rev() {
        let holder = others(text)
            .filter(|&other| stands(&verdicts, other) && share(text, other) >= 1.0 / 3.0)
            .max_by_key(|&other| texts[other].words);
        verdicts[text] = verdicts[text].take().or(holder.map(Repeat::Within));
    }
    verdicts
}
