//! Lays a file's layers over one another, to say how each of its texts is read and what is known
//! of it. Nothing here depends on the order in which commands were given.

use std::cmp::Reverse;

use super::Entry;
use super::rows::{Carried, FileRow, Id, Layer, Reading, Rows, TextRow};
use crate::extract::ReadOptions;
use crate::model::metadata::Metadata;
use crate::source::declaration::combined;
use crate::source::describe::{add_found, member_name};

/// The corrections that say how a text is read, beside its `language`.
pub(super) const ENCODING: &str = "encoding";
pub(super) const READ_AS: &str = "read_as";

/// Whose texts and values are seen.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum View {
    /// Every text. Where studies disagree, the one `on_top` counts, and then the last by name.
    Catalogue { on_top: Option<Id> },
    /// A study's own texts, of which other studies have nothing to say.
    Study(Id),
}

impl Default for View {
    fn default() -> Self {
        Self::Catalogue { on_top: None }
    }
}

/// A file's layers in one view, each list with the weakest first.
pub(super) struct Stack<'a> {
    rows: &'a Rows,
    /// From `add` and `fetch`. A source that names the file more narrowly is stronger.
    added: Vec<&'a Layer>,
    other_studies: Vec<&'a Layer>,
    /// Of the one study that has the last word, and says how the file is read.
    study: Vec<&'a Layer>,
    view: View,
}

impl Rows {
    pub fn catalogue_view(&self) -> View {
        View::Catalogue {
            on_top: self.current_study,
        }
    }

    /// A study without sources takes the whole catalogue.
    pub fn study_view(&self, study: Id) -> View {
        if self
            .sources
            .values()
            .any(|source| source.study == Some(study))
        {
            View::Study(study)
        } else {
            View::Catalogue { on_top: None }
        }
    }

    /// None if the file is not in this view.
    pub fn stack<'a>(&'a self, file: &'a FileRow, view: View) -> Option<Stack<'a>> {
        let source = |layer: &Layer| &self.sources[&layer.source];
        let (mut added, mut studies): (Vec<&Layer>, Vec<&Layer>) = file
            .layers
            .iter()
            .partition(|layer| source(layer).study.is_none());
        added.sort_by_key(|layer| {
            (
                !source(layer).is_rootless(),
                Reverse(layer.depth),
                source(layer).position,
            )
        });
        let on_top = match view {
            View::Catalogue { on_top } => on_top,
            View::Study(study) => {
                studies.retain(|layer| source(layer).study == Some(study));
                studies.first()?;
                Some(study)
            }
        };
        studies.sort_by_key(|layer| {
            let study = source(layer).study;
            let owner = study.map(|study| &self.studies[&study].owner);
            (
                study == on_top,
                owner.map(|owner| (&owner.name, &owner.file)),
                source(layer).position,
            )
        });
        let top = source(studies.last().or(added.last())?).study;
        let study = studies.split_off(studies.partition_point(|layer| source(layer).study != top));
        Some(Stack {
            rows: self,
            added,
            other_studies: studies,
            study,
            view,
        })
    }

    /// Each way in which some view has this text read.
    pub fn wanted_readings(&self, file: &FileRow, text: &TextRow) -> Vec<ReadOptions> {
        let studies = file
            .layers
            .iter()
            .filter_map(|layer| self.sources[&layer.source].study);
        let mut wanted = Vec::new();
        for view in studies.map(View::Study).chain([View::default()]) {
            if let Some(options) = self.stack(file, view).map(|stack| stack.options(text))
                && !wanted.contains(&options)
            {
                wanted.push(options);
            }
        }
        wanted
    }
}

impl Stack<'_> {
    /// The layer that names the file: the study's first, or else that of the widest source.
    fn naming_layer(&self) -> &Layer {
        let mut added = self.added.iter();
        let rooted = added.find(|layer| !self.rows.sources[&layer.source].is_rootless());
        self.study
            .first()
            .or(rooted)
            .or(self.added.first())
            .expect("a stack has a layer")
    }

    fn carried<'t>(&self, text: &'t TextRow) -> impl DoubleEndedIterator<Item = &'t Metadata> {
        let sees_all = matches!(self.view, View::Catalogue { .. });
        let study_values = sees_all.then_some(&text.carried.study_values);
        study_values.into_iter().chain([&text.carried.values])
    }

    /// All that was given with a text, the weakest first.
    fn given<'t>(&'t self, text: &'t TextRow) -> impl Iterator<Item = &'t Metadata> {
        let layers = self
            .added
            .iter()
            .chain(&self.other_studies)
            .chain(&self.study);
        self.carried(text).chain(layers.map(|layer| &layer.given))
    }

    fn options_of(&self, layers: &[&Layer]) -> ReadOptions {
        let mut options = ReadOptions::default();
        for layer in layers {
            options = combined(&options, &self.rows.sources[&layer.source].source.options);
        }
        options
    }

    /// A file's encoding, format and language are facts, whoever gave them. What to take from it
    /// is a choice, which a study makes for itself.
    fn given_options(&self, text: &TextRow) -> ReadOptions {
        let added = combined(&text.carried.options, &self.options_of(&self.added));
        if self.study.is_empty() {
            return added;
        }
        let facts = ReadOptions {
            encoding: added.encoding,
            format: added.format,
            ..ReadOptions::default()
        };
        combined(&facts, &self.options_of(&self.study))
    }

    /// How the text is read.
    pub fn options(&self, text: &TextRow) -> ReadOptions {
        let given = self.given_options(text);
        let corrected = |field, given: Option<String>| match text.corrections.value(field) {
            Some(_) => text.corrections.get(field).map(str::to_owned),
            None => given,
        };
        let layers = self.added.iter().chain(&self.study);
        let hint = layers.clone().rev().find_map(|layer| layer.format.clone());
        let values = self.carried(text).chain(layers.map(|layer| &layer.given));
        let language = values
            .rev()
            .find(|values| values.value("language").is_some());
        ReadOptions {
            encoding: corrected(ENCODING, given.encoding),
            format: corrected(READ_AS, given.format).or(hint),
            language: corrected(
                "language",
                language
                    .and_then(|values| values.get("language"))
                    .map(str::to_owned),
            ),
            ..given
        }
    }

    /// The reading that this view wants. A file whose bytes are not held has only the one.
    pub fn reading<'a>(&self, text: &'a TextRow) -> Option<&'a Reading> {
        if let [only] = &text.readings[..] {
            return Some(only);
        }
        let wanted = self.options(text);
        let fitting = text.readings.iter().find(|reading| reading.fits(&wanted));
        fitting.or(text.readings.first())
    }

    /// What its sources say of the file, which may differ with how it was asked for. A study hears
    /// only its own, as a reviewer's would.
    fn found(&self) -> Metadata {
        let others = self.added.iter().chain(&self.other_studies);
        let others = others.filter(|_| matches!(self.view, View::Catalogue { .. }));
        let mut found = Metadata::default();
        for layer in others.chain(&self.study) {
            found.merge(&layer.found);
        }
        found
    }

    /// What is known of a text, but for its corrections.
    pub fn uncorrected(&self, text: &TextRow, reading: &Reading) -> Metadata {
        let mut metadata = reading.metadata.clone();
        add_found(&mut metadata, &self.found(), &self.naming_layer().name);
        for values in self.given(text) {
            metadata.merge(values);
        }
        metadata
    }

    /// What counts for a text although the study itself does not say it.
    pub fn inherited(&self, text: &TextRow) -> Carried {
        // A study without sources says nothing itself.
        let own = if matches!(self.view, View::Study(_)) {
            &self.study[..]
        } else {
            &[]
        };
        let mut values = Metadata::default();
        for given in self.given(text) {
            values.merge(given);
        }
        values.retain(|field, _| own.iter().all(|layer| layer.given.value(field).is_none()));
        let given = self.given_options(text);
        let declared = self.options_of(own);
        let options = ReadOptions {
            raw: given.raw && !declared.raw,
            regularised: given.regularised && !declared.regularised,
            no_stage: given.no_stage && !declared.no_stage,
            encoding: given.encoding.filter(|_| declared.encoding.is_none()),
            format: given.format.filter(|_| declared.format.is_none()),
            drop_lines: given.drop_lines.filter(|_| declared.drop_lines.is_none()),
            language: None,
        };
        Carried {
            values,
            options,
            ..Carried::default()
        }
    }

    pub fn name(&self, text: &TextRow) -> String {
        member_name(&self.naming_layer().name, text.number)
    }

    /// None if the text has no reading.
    pub fn entry(&self, file: &FileRow, text: &TextRow) -> Option<Entry> {
        let reading = self.reading(text)?;
        let mut metadata = self.uncorrected(text, reading);
        metadata.merge(&text.corrections);
        let origin = file.location.as_ref().map(ToString::to_string);
        Some(Entry {
            id: text.id,
            origin: origin.map_or_else(String::new, |origin| member_name(&origin, text.number)),
            name: self.name(text),
            format: reading.format.clone(),
            words: reading.words,
            hash: reading.hash.clone(),
            warnings: reading.warnings.clone(),
            metadata,
        })
    }
}

impl Reading {
    pub fn fits(&self, wanted: &ReadOptions) -> bool {
        if self.depends_on_language {
            return self.options == *wanted;
        }
        self.options
            == ReadOptions {
                language: None,
                ..wanted.clone()
            }
    }
}
