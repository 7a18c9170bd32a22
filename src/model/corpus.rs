//! Texts in groups, ready to be measured or written out.

use rayon::prelude::*;

use crate::error::refuse;
use crate::model::dropped::Dropped;
use crate::model::label::Label;
use crate::model::metadata::{Basis, Metadata};
use crate::model::text::{count_words, is_letter};
use crate::{Error, Result};

/// A text, with what is known about it.
#[derive(Clone, Debug, Default)]
pub struct Text {
    /// What messages call it: a path, or its name in the catalogue.
    pub name: String,
    /// The running text.
    pub body: String,
    /// What is known about it.
    pub metadata: Metadata,
    /// The format that it was read as, if it was read from a file.
    pub format: String,
    /// What its reader doubted, such as garbled characters.
    pub warnings: Vec<String>,
    /// What its reader left out. A catalogue gives it by [`crate::Catalogue::dropped`].
    pub dropped: Dropped,
}

impl Text {
    /// A text of which nothing else is known.
    pub fn new(name: impl Into<String>, body: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            body: body.into(),
            ..Self::default()
        }
    }

    /// Its length in white-space-separated tokens.
    pub fn words(&self) -> u64 {
        count_words(&self.body)
    }

    /// The language that its metadata states.
    pub(crate) fn language(&self) -> Option<&str> {
        self.metadata.get("language")
    }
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
        match self {
            Self::Train => "train",
            Self::Valid => "valid",
            Self::Test => "test",
        }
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
pub(crate) struct ByPart<T> {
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

/// The texts of one period, language or other grouping.
#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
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

/// Texts in named groups, each divided into [`Part`]s.
/// The groups stand in order of time, as far as that is known.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    pub(crate) groups: Vec<Group>,
}

impl Corpus {
    /// Adds a text to a part of a group, which is made if it is new. Add groups in order of time.
    ///
    /// A name such as `pt_XIX-1` is the period XIX-1 of the series pt. A new group goes after
    /// the others of its series.
    pub fn add(&mut self, group: &str, part: Part, text: Text) {
        self.group_or_new(group).parts[part].push(text);
    }

    pub(crate) fn group_or_new(&mut self, name: &str) -> &mut Group {
        if let Some(at) = (self.groups.iter()).position(|group| group.label.name == name) {
            return &mut self.groups[at];
        }
        let label = Label::named(name);
        let same_series = |group: &Group| group.label.series == label.series;
        let at = match self.groups.iter().rposition(same_series) {
            Some(last) => last + 1,
            None => self.groups.len(),
        };
        let parts = ByPart::default();
        self.groups.insert(at, Group { label, parts });
        &mut self.groups[at]
    }

    /// The names of the groups, in order.
    pub fn groups(&self) -> Vec<&str> {
        let groups = self.groups.iter();
        groups.map(|group| group.label.name.as_str()).collect()
    }

    /// The texts in one part of a group.
    pub fn part(&self, group: &str, part: Part) -> Result<&[Text]> {
        Ok(self.groups[self.position(group)?].part(part))
    }

    fn position(&self, name: &str) -> Result<usize> {
        Label::find(self.groups.iter().map(|group| &group.label), name)
    }

    /// Every text, group by group and part by part.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.groups
            .iter()
            .flat_map(|group| group.parts.iter().flatten())
    }

    fn texts_mut(&mut self) -> impl Iterator<Item = &mut Text> {
        self.groups
            .iter_mut()
            .flat_map(|group| group.parts.iter_mut().flatten())
    }

    /// Gives a language to the texts that state none.
    pub fn assume_language(&mut self, language: &str) -> Result<()> {
        for text in self.texts_mut().filter(|text| text.language().is_none()) {
            let evidence = "given for the whole corpus";
            (text.metadata).set("language", language, Basis::Correction, evidence)?;
        }
        Ok(())
    }

    pub(crate) fn bodies(&self, part: Part) -> Vec<Vec<&str>> {
        self.groups.iter().map(|group| group.bodies(part)).collect()
    }

    /// Replaces each text's body with what `change` makes of it.
    pub(crate) fn rewrite(&mut self, change: impl Fn(&str) -> String + Sync) {
        let texts: Vec<&mut Text> = self.texts_mut().collect();
        texts
            .into_par_iter()
            .for_each(|text| text.body = change(&text.body));
    }

    /// Only the two groups of these names, in this order.
    pub(crate) fn into_pair(mut self, first: &str, second: &str) -> Result<Self> {
        let a = self.position(first).map_err(|_| self.not_a_pair(first))?;
        let b = self.position(second).map_err(|_| self.not_a_pair(second))?;
        if a == b {
            return Err(self.not_a_pair(second));
        }
        let groups = [a, b].map(|at| std::mem::take(&mut self.groups[at]));
        Ok(Self {
            groups: groups.into(),
        })
    }

    fn not_a_pair(&self, name: &str) -> Error {
        Error::NotFound(format!(
            "name two different groups, not `{name}`; the groups are: {}",
            self.groups().join(", ")
        ))
    }

    /// Makes sure that every group can be trained on and tested.
    pub(crate) fn check_measurable(&self) -> Result<()> {
        if self.groups.is_empty() {
            refuse!(TooLittleText, "there are no groups to measure");
        }
        for group in &self.groups {
            for part in [Part::Train, Part::Test] {
                if group.part(part).is_empty() {
                    let name = &group.label.name;
                    let part = part.name();
                    refuse!(
                        TooLittleText,
                        "the group {name} has no texts in {part}; \
                         put some in {part}/{name}, or take the group out"
                    );
                }
            }
        }
        if let Some(text) = self.texts().find(|text| !text.body.contains(is_letter)) {
            refuse!(
                TooLittleText,
                "{}: no letters to measure; take the text out, or check the rules applied to it",
                text.name
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corpus_is_built_and_read_by_name() {
        let mut corpus = Corpus::default();
        for group in ["pt_XIX-1", "es_XIX-1", "pt_XX-1", "pt_XIX-1"] {
            corpus.add(group, Part::Train, Text::new("a.txt", "abc"));
        }
        assert_eq!(corpus.groups(), ["pt_XIX-1", "pt_XX-1", "es_XIX-1"]);
        assert_eq!(corpus.part("pt_xix-1", Part::Train).unwrap().len(), 2);
        assert!(corpus.part("pt_XX-1", Part::Test).unwrap().is_empty());
        let unknown = corpus.part("en", Part::Train);
        assert!(matches!(unknown, Err(Error::NotFound(_))));

        let twice = corpus.clone().into_pair("pt_XX-1", "pt_XX-1");
        assert!(matches!(twice, Err(Error::NotFound(_))));
        let pair = corpus.into_pair("es_XIX-1", "pt_XX-1").unwrap();
        assert_eq!(pair.groups(), ["es_XIX-1", "pt_XX-1"]);
    }
}
