//! Which group an undated text is most like.

use crate::error::refuse;
use crate::model::corpus::{Corpus, Part, Text};
use crate::ngram::{self, Settings};
use crate::{Progress, Result};

/// For each text, the groups with its perplexity under their models, best first.
pub fn rank_groups(
    corpus: &Corpus,
    texts: &[Text],
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<Vec<(usize, f64)>>> {
    // Each text is a test set of its own, since `reference` joins the texts of a set.
    let tests: Vec<Vec<&str>> = texts.iter().map(|text| vec![text.body.as_str()]).collect();
    let scores = ngram::score(&corpus.bodies(Part::Train), &tests, settings, progress);
    if let Some((group, _)) = corpus
        .groups
        .iter()
        .zip(&scores)
        .find(|(_, scores)| scores.trained_on == 0)
    {
        refuse!(
            TooLittleText,
            "the group {} has no training text; give it some, or take it out",
            group.label.name
        );
    }
    let rank = |(at, text): (usize, &Text)| {
        let mut ranking: Vec<(usize, f64)> = scores
            .iter()
            .map(|model| model.tests[at][0].perplexity())
            .enumerate()
            .collect();
        if ranking.iter().any(|(_, perplexity)| perplexity.is_nan()) {
            refuse!(
                TooLittleText,
                "{}: the text is too short to measure",
                text.name
            );
        }
        ranking.sort_by(|a, b| a.1.total_cmp(&b.1));
        Ok(ranking)
    };
    texts.iter().enumerate().map(rank).collect()
}
