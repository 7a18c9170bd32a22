//! Which group an undated text is most like.

use super::Measure;
use crate::error::refuse;
use crate::model::corpus::{ByPart, Corpus, Group, Part, Text};
use crate::model::label::Label;
use crate::ngram;
use crate::split::Overlap;
use crate::{Progress, Result};

/// The groups by how well their models predict one text, best first.
pub(crate) struct Ranking {
    pub text: String,
    pub fits: Vec<Fit>,
}

/// A text's perplexity under one group's model.
pub(crate) struct Fit {
    pub group: String,
    pub perplexity: f64,
}

impl Measure {
    /// A ranking for each text, by the models of the corpus's training texts.
    pub(crate) fn rank_groups(
        &self,
        corpus: Corpus,
        texts: Vec<Text>,
        progress: &dyn Progress,
    ) -> Result<Vec<Ranking>> {
        if corpus.groups.is_empty() {
            refuse!(TooLittleText, "there are no groups to rank");
        }
        let mut corpus = with_only_test_set(corpus, texts);
        if let Some(transcribed) = self.transcribe(&corpus, progress)? {
            corpus = transcribed;
        }
        let overlap = Overlap::of(&corpus, progress)?;
        if !overlap.excessive().is_empty() {
            progress.note(&format!(
                "a model that has seen a text ranks first whatever its date:{}",
                overlap.describe(&corpus)
            ));
        }

        let undated = corpus.groups.pop().expect("the texts are the last group");
        self.rank(&corpus, undated.part(Part::Test), progress)
    }

    fn rank(
        &self,
        corpus: &Corpus,
        texts: &[Text],
        progress: &dyn Progress,
    ) -> Result<Vec<Ranking>> {
        // Each text is a test set of its own, since `reference` joins the texts of a set.
        let tests: Vec<Vec<&str>> = texts.iter().map(|text| vec![text.body.as_str()]).collect();
        let train = corpus.bodies(Part::Train);
        let models = ngram::score(&train, &tests, &self.settings, progress)?;
        for (group, model) in corpus.groups.iter().zip(&models) {
            if model.trained_on == 0 {
                refuse!(
                    TooLittleText,
                    "the group {} has no training text; give it some, or take it out",
                    group.label.name
                );
            }
        }
        let mut rankings = Vec::new();
        for (at, text) in texts.iter().enumerate() {
            let mut fits = Vec::new();
            for (group, model) in corpus.groups.iter().zip(&models) {
                let score = model.tests[at][0];
                if score.symbols == 0 {
                    refuse!(
                        TooLittleText,
                        "{}: the text is too short to measure",
                        text.name
                    );
                }
                fits.push(Fit {
                    group: group.label.name.clone(),
                    perplexity: score.perplexity(),
                });
            }
            fits.sort_by(|a, b| a.perplexity.total_cmp(&b.perplexity));
            let text = text.name.clone();
            rankings.push(Ranking { text, fits });
        }
        Ok(rankings)
    }
}

/// The corpus's training texts, and a last group whose test set is `texts`.
fn with_only_test_set(mut corpus: Corpus, texts: Vec<Text>) -> Corpus {
    for group in &mut corpus.groups {
        group.parts.valid.clear();
        group.parts.test.clear();
    }
    corpus.groups.push(Group {
        label: Label::named("undated"),
        parts: ByPart {
            test: texts,
            ..ByPart::default()
        },
    });
    corpus
}
