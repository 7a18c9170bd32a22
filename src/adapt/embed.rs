//! Embeddings by themselves.

use std::path::Path;

use super::training::{self, Stop, Vocabulary};
use super::{Skipgram, sentences, vec_file};
use crate::error::refuse;
use crate::model::corpus::{Corpus, Group, Text};
use crate::rules::Rules;
use crate::{Error, Progress, Result};

pub(super) const DIVERGED: &str =
    "the embeddings diverged; start from vectors with smaller values, or from none";

impl Skipgram {
    /// Trains embeddings on texts, cut into lower-case sentences after any `rules`, from nothing
    /// or from the `.vec` file `start`. Returns the content of a `.vec` file.
    pub fn embed(
        &self,
        texts: Vec<Text>,
        rules: Option<&Rules>,
        start: Option<&Path>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<String> {
        self.check()?;
        let text = in_sentences(texts, rules, progress)?;
        let vocabulary = Vocabulary::of(&text, self.min_count);
        if vocabulary.real_words().len() < 2 {
            refuse!(
                TooLittleText,
                "fewer than two words occur {} times; add text, or lower the minimum count",
                self.min_count
            );
        }
        let mut vectors = None;
        if let Some(path) = start {
            let wanted = vocabulary.words.iter().copied().collect();
            vectors = Some(vec_file::read(path, self.dimensions, &wanted, progress)?);
        }

        let epochs = training::embedding_epochs(self, vocabulary.tokens());
        progress.begin("Training embeddings", vocabulary.tokens() * epochs);
        let tick = |tokens| {
            progress.advance(tokens);
            progress.go_on().map_err(|_| Stop::Cancelled)
        };
        match training::embed(&text, &vocabulary, vectors.as_ref(), self, seed, &tick) {
            Ok(vectors) => Ok(vectors.render()),
            Err(Stop::Cancelled) => Err(Error::Cancelled),
            Err(_) => refuse!(Training, "{DIVERGED}"),
        }
    }
}

fn in_sentences(
    texts: Vec<Text>,
    rules: Option<&Rules>,
    progress: &dyn Progress,
) -> Result<String> {
    let mut group = Group::default();
    group.parts.train = texts;
    let mut corpus = Corpus {
        groups: vec![group],
    };
    sentences::cut(&mut corpus);
    if let Some(rules) = rules {
        corpus = rules.apply_to(&corpus, progress)?;
    }
    Ok(sentences::in_lower_case(&corpus).remove(0).train)
}
