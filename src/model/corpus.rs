//! Texts in groups, ready to be measured or written out.

use rayon::prelude::*;

use crate::Result;
use crate::error::refuse;
use crate::model::metadata::{Metadata, unnumbered};
use crate::model::text::{fold, is_letter};

/// A test set with fewer texts than this gives no interval.
pub const MIN_TEXTS: usize = 3;

/// A text in hand.
#[derive(Clone, Debug, Default)]
pub struct Text {
    /// What messages call it: a path, or its name in the catalogue.
    pub name: String,
    /// The running text.
    pub body: String,
    /// What is known about it.
    pub metadata: Metadata,
}

/// The role of a text in a split.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// Models learn from it.
    Train,
    /// It tells training when to stop.
    Valid,
    /// Models are scored on it.
    Test,
}

impl Part {
    /// Every part, in the order of its index.
    pub const ALL: [Self; 3] = [Self::Train, Self::Valid, Self::Test];

    /// The part's name, which is also its folder's.
    pub fn name(self) -> &'static str {
        ["train", "valid", "test"][self as usize]
    }

    /// The part with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|part| part.name().eq_ignore_ascii_case(name))
    }
}

/// A value for each [`Part`].
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ByPart<T> {
    /// For training.
    pub train: T,
    /// For validation.
    pub valid: T,
    /// For testing.
    pub test: T,
}

impl<T> ByPart<T> {
    /// The values, in the order of [`Part::ALL`].
    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        [&self.train, &self.valid, &self.test].into_iter()
    }

    /// The same, to be changed.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        [&mut self.train, &mut self.valid, &mut self.test].into_iter()
    }

    /// What `change` makes of each value.
    pub fn map<U>(&self, mut change: impl FnMut(&T) -> U) -> ByPart<U> {
        ByPart {
            train: change(&self.train),
            valid: change(&self.valid),
            test: change(&self.test),
        }
    }
}

impl<T> std::ops::Index<Part> for ByPart<T> {
    type Output = T;

    fn index(&self, part: Part) -> &T {
        match part {
            Part::Train => &self.train,
            Part::Valid => &self.valid,
            Part::Test => &self.test,
        }
    }
}

impl<T> std::ops::IndexMut<Part> for ByPart<T> {
    fn index_mut(&mut self, part: Part) -> &mut T {
        match part {
            Part::Train => &mut self.train,
            Part::Valid => &mut self.valid,
            Part::Test => &mut self.test,
        }
    }
}

/// What a group is called, and where it stands in a study's design.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Label {
    /// The group's name, such as `pt_XIX-1`.
    pub name: String,
    /// What it shares with groups of other periods, such as its language.
    pub series: String,
    /// Its period, if the groups are divided by period.
    pub period: Option<String>,
}

impl Label {
    /// The label of one period of a series. Either may be absent.
    pub fn new(series: String, period: Option<String>) -> Self {
        let name = match (series.as_str(), &period) {
            ("", None) => "all".to_owned(),
            ("", Some(period)) => period.clone(),
            (series, None) => series.to_owned(),
            (series, Some(period)) => format!("{series}_{period}"),
        };
        Self {
            name,
            series,
            period,
        }
    }

    /// The label of a group known only by name: `pt_XIX-1` is the period XIX-1 of the series pt.
    pub fn named(name: &str) -> Self {
        let (series, period) = name
            .rsplit_once('_')
            .filter(|(series, _)| series.contains(is_letter))
            .unwrap_or(("", name));
        Self::new(series.to_owned(), Some(period.to_owned()))
    }
}

/// The texts of one period, language or other grouping.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// What it is called.
    pub label: Label,
    /// Its texts.
    pub parts: ByPart<Vec<Text>>,
}

impl Group {
    /// The texts of one part.
    pub fn part(&self, part: Part) -> &[Text] {
        &self.parts[part]
    }

    pub(crate) fn bodies(&self, part: Part) -> Vec<&str> {
        self.part(part)
            .iter()
            .map(|text| text.body.as_str())
            .collect()
    }
}

/// Groups in order of time, as far as that is known.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    /// The groups.
    pub groups: Vec<Group>,
}

impl Corpus {
    /// Every text, group by group and part by part.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.groups
            .iter()
            .flat_map(|group| group.parts.iter().flatten())
    }

    pub(crate) fn bodies(&self, part: Part) -> Vec<Vec<&str>> {
        self.groups.iter().map(|group| group.bodies(part)).collect()
    }

    /// Replaces each text's body with what `change` makes of it.
    pub(crate) fn rewrite(&mut self, change: impl Fn(&str) -> String + Sync) {
        let groups = self.groups.iter_mut();
        let texts: Vec<&mut Text> = groups
            .flat_map(|group| group.parts.iter_mut().flatten())
            .collect();
        texts
            .into_par_iter()
            .for_each(|text| text.body = change(&text.body));
    }

    /// Only the two groups of these names. The number before a period's name may be left out.
    pub fn pair(mut self, names: [&str; 2]) -> Result<Self> {
        let listed = self
            .groups
            .iter()
            .map(|group| group.label.name.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let mut take = |name: &str| {
            let by = |same: &dyn Fn(&str) -> bool| {
                self.groups.iter().position(|group| same(&group.label.name))
            };
            match by(&|own| own == name).or_else(|| by(&|own| fold(unnumbered(own)) == fold(name)))
            {
                Some(at) => Ok(self.groups.remove(at)),
                None => refuse!(
                    TooLittleText,
                    "name two different groups, not `{name}`; the groups are: {listed}"
                ),
            }
        };
        Ok(Self {
            groups: vec![take(names[0])?, take(names[1])?],
        })
    }

    /// Makes sure that every group can be trained on and tested.
    pub(crate) fn check_measurable(&self) -> Result<()> {
        if self.groups.is_empty() {
            refuse!(TooLittleText, "there are no groups to measure");
        }
        for group in &self.groups {
            for part in [Part::Train, Part::Test] {
                if group.part(part).is_empty() {
                    let (name, part) = (&group.label.name, part.name());
                    refuse!(
                        TooLittleText,
                        "the group {name} has no texts in {part}; put some in {part}/{name}, or take the group out"
                    );
                }
            }
        }
        match self.texts().find(|text| !text.body.chars().any(is_letter)) {
            Some(text) => {
                refuse!(
                    TooLittleText,
                    "{}: no letters to measure; take the text out, or check the rules applied to it",
                    text.name
                )
            }
            None => Ok(()),
        }
    }
}
