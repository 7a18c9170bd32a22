//! Who wrote the texts of a split, as far as intervals depend on it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::corpus::{Corpus, Part, Text};
use crate::model::metadata::author::{self, Authorship, MAX_UNKNOWN_SHARE};

/// One group's texts in one split.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Authors {
    pub test_texts: Vec<TestText>,
    /// Whether too much of its training or test text has no author.
    pub are_unknown: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TestText {
    pub name: String,
    pub author: Option<String>,
    /// Counts from 0 in its test set, and is the same for texts by one person.
    pub author_number: usize,
    /// The groups whose training texts have its author.
    pub author_trains: Vec<usize>,
}

impl Authors {
    /// For each group.
    pub fn of(corpus: &Corpus) -> Vec<Self> {
        let mut authorships =
            Authorship::of_all(corpus.texts().map(|text| &text.metadata)).into_iter();
        let mut by_group = Vec::new();
        let mut trains: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (at, group) in corpus.groups.iter().enumerate() {
            let parts = group
                .parts
                .map(|texts| Vec::from_iter(authorships.by_ref().take(texts.len())));
            for person in parts
                .train
                .iter()
                .filter_map(|authorship| authorship.person())
            {
                let groups = trains.entry(person).or_default();
                if groups.last() != Some(&at) {
                    groups.push(at);
                }
            }
            by_group.push(parts);
        }

        let mut all = Vec::new();
        for (group, authorships) in corpus.groups.iter().zip(by_group) {
            let is_unknown = |part: Part| is_mostly_unknown(group.part(part), &authorships[part]);
            let numbers = numbers(&authorships.test);
            let describe = |(at, text): (usize, &Text)| TestText {
                name: text.name.clone(),
                author: author::writer(&text.metadata).map(str::to_owned),
                author_number: numbers[at],
                author_trains: authorships.test[at]
                    .person()
                    .and_then(|person| trains.get(&person))
                    .cloned()
                    .unwrap_or_default(),
            };
            all.push(Self {
                test_texts: group
                    .part(Part::Test)
                    .iter()
                    .enumerate()
                    .map(describe)
                    .collect(),
                are_unknown: is_unknown(Part::Train) || is_unknown(Part::Test),
            });
        }
        all
    }

    /// Its test authors. A text without one counts as one.
    pub fn count(&self) -> usize {
        self.test_texts
            .iter()
            .map(|text| text.author_number + 1)
            .fold(0, usize::max)
    }

    /// Whether one of its test authors is in the training texts of this group.
    pub fn also_train(&self, group: usize) -> bool {
        self.test_texts
            .iter()
            .any(|text| text.author_trains.contains(&group))
    }
}

fn is_mostly_unknown(texts: &[Text], authorships: &[Authorship]) -> bool {
    let mut all = 0;
    let mut unknown = 0;
    for (text, &authorship) in texts.iter().zip(authorships) {
        all += text.body.len();
        if authorship == Authorship::Unknown {
            unknown += text.body.len();
        }
    }
    unknown as f64 > MAX_UNKNOWN_SHARE * all as f64
}

/// A number from 0 for each text: one for each person, and one for each text that has none.
pub(super) fn numbers(authorships: &[Authorship]) -> Vec<usize> {
    let mut numbers: BTreeMap<Result<usize, usize>, usize> = BTreeMap::new();
    let number = |(text, authorship): (usize, &Authorship)| {
        let next = numbers.len();
        *numbers
            .entry(authorship.person().ok_or(text))
            .or_insert(next)
    };
    authorships.iter().enumerate().map(number).collect()
}
