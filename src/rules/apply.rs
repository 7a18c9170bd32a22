//! Applies rules to a string, a stream or a corpus, and tells the user what that involved.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;

use super::normaliser::{Normalised, Stream};
use super::{Normaliser, Rules, Uncovered};
use crate::extract::{ReadOptions, check_is_text};
use crate::model::corpus::{Corpus, Group, Part, Text};
use crate::model::text::decode_stream;
use crate::{Error, Progress, Result};

impl Rules {
    /// `text` in the rules' spelling. With no language, the section is told from the text.
    /// The choice of section, and any letters that no rule covers, are noted to `progress`.
    pub fn apply(
        &self,
        text: &str,
        language: Option<&str>,
        progress: &dyn Progress,
    ) -> Result<String> {
        let normaliser = self.normaliser_for(text, language, progress);
        let normalised = normaliser.apply(text, progress)?;
        note_uncovered(&normalised.uncovered, progress);
        Ok(normalised.text)
    }

    /// Like [`Self::apply`], for bytes of any length, of which a few megabytes are held at a time.
    /// They are taken as they stand, so of `options` only the encoding and the language count.
    /// `name` is for messages, and `write` gets the result piece by piece.
    pub fn apply_to_stream<E: From<Error>>(
        &self,
        name: &str,
        input: impl Read,
        options: &ReadOptions,
        progress: &dyn Progress,
        mut write: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut blocks = decode_stream(input, options.checked_encoding()?)
            .map(|block| block.map_err(Error::io(Path::new(name))));
        let Some(first) = blocks.next().transpose()? else {
            return Ok(());
        };
        check_is_text(name, &first)?;
        let normaliser = self.normaliser_for(&first, options.language.as_deref(), progress);
        let mut stream = Stream::new(&normaliser);
        for block in std::iter::once(Ok(first)).chain(blocks) {
            progress.go_on()?;
            for piece in stream.push(&block?, progress)? {
                write(&piece)?;
            }
        }
        for piece in stream.flush(progress)? {
            write(&piece)?;
        }
        note_uncovered(&stream.uncovered, progress);
        Ok(())
    }

    /// A copy of `corpus` in the rules' spelling. Each text takes the section of its own
    /// language, or else of the language that its group reads as.
    pub fn apply_to(&self, corpus: &Corpus, progress: &dyn Progress) -> Result<Corpus> {
        let bytes = corpus.texts().map(|text| text.body.len() as u64).sum();
        progress.begin("Applying rules", bytes);
        let mut normalisers = BTreeMap::new();
        let mut section_notes = BTreeSet::new();
        let mut uncovered = Uncovered::default();
        let mut groups = Vec::new();
        for group in &corpus.groups {
            let guess = self.guess_for_unlabelled(group);
            let texts = group.parts.iter().flatten();
            for stated in texts.map(stated_language).collect::<BTreeSet<_>>() {
                let language = stated.or(guess);
                section_notes.extend(self.section_note(language, stated.is_none()));
                normalisers
                    .entry(language)
                    .or_insert_with(|| Normaliser::new(self, language));
            }
            let normalise = |text: &Text| {
                let normaliser = &normalisers[&stated_language(text).or(guess)];
                let normalised = normaliser.apply(&text.body, progress)?;
                progress.advance(text.body.len() as u64);
                Ok(normalised)
            };
            groups.push(rewrite_group(group, normalise, &mut uncovered)?);
        }
        for note in section_notes {
            progress.note(&note);
        }
        note_uncovered(&uncovered, progress);
        Ok(Corpus { groups })
    }

    fn normaliser_for(
        &self,
        text: &str,
        stated: Option<&str>,
        progress: &dyn Progress,
    ) -> Normaliser<'_> {
        let language = stated.or_else(|| self.guess_language(&[text]));
        if let Some(note) = self.section_note(language, stated.is_none()) {
            progress.note(&note);
        }
        Normaliser::new(self, language)
    }

    fn guess_for_unlabelled(&self, group: &Group) -> Option<&str> {
        let texts = group.parts.iter().flatten();
        let unlabelled = texts.filter(|text| stated_language(text).is_none());
        let bodies: Vec<&str> = unlabelled.map(|text| text.body.as_str()).collect();
        self.guess_language(&bodies)
    }
}

fn stated_language(text: &Text) -> Option<&str> {
    text.metadata.get("language")
}

fn rewrite_group(
    group: &Group,
    normalise: impl Fn(&Text) -> Result<Normalised> + Sync,
    uncovered: &mut Uncovered,
) -> Result<Group> {
    let mut rewritten = Group {
        label: group.label.clone(),
        ..Group::default()
    };
    for part in Part::ALL {
        let texts = &group.parts[part];
        let bodies: Vec<Normalised> = texts.par_iter().map(&normalise).collect::<Result<_>>()?;
        for (text, body) in texts.iter().zip(bodies) {
            uncovered.merge(body.uncovered);
            rewritten.parts[part].push(Text {
                name: text.name.clone(),
                body: body.text,
                metadata: text.metadata.clone(),
                format: text.format.clone(),
                warnings: text.warnings.clone(),
                ..Text::default()
            });
        }
    }
    Ok(rewritten)
}

fn note_uncovered(uncovered: &Uncovered, progress: &dyn Progress) {
    if let Some(note) = uncovered.note() {
        progress.note(&note);
    }
}
