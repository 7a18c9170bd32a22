//! What a distance is made of.
//!
//! Each symbol of a group's test texts surprises the other group's model by so much more than
//! its own. Those differences add up to the excess over the self-distance, so they can be
//! shared out among the words, n-grams and texts in which they arise.

mod contributions;
mod counterparts;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub(crate) use self::contributions::Contribution;
use self::contributions::{Contributions, TracedText};
use self::counterparts::{WordCounts, name_counterparts};
use super::{Distances, Matrix, Measure, authors};
use crate::model::corpus::{Corpus, Group, Part, Text};
use crate::model::label::{Pair, same_period_pairs, series};
use crate::model::metadata::author::{Authorship, MIN_AUTHORS};
use crate::ngram::{self, Trace};
use crate::rules::Rules;
use crate::{Progress, Result};

/// How many pairs a study explains, and how many contributions of each kind it keeps.
/// Set by judgement, for the length of a report.
const MAX_NOTABLE_PAIRS: usize = 4;
const NOTABLE_CONTRIBUTIONS: usize = 10;

/// Why the texts of `test` surprise a model of `train`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Explanation {
    pub train: String,
    pub test: String,
    /// The words that carry most.
    pub words: Vec<Contribution>,
    /// The same for n-grams, with `_` for the edge of a word.
    pub ngrams: Vec<Contribution>,
    /// The same for test texts, of which the count is the symbols.
    pub texts: Vec<Contribution>,
}

/// Two groups, explained in both directions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ExplainedPair {
    pub pair: Pair,
    /// The texts of `b` under the model of `a`.
    pub forward: Explanation,
    /// The texts of `a` under the model of `b`.
    pub backward: Explanation,
}

impl ExplainedPair {
    pub fn directions(&self) -> [&Explanation; 2] {
        [&self.forward, &self.backward]
    }
}

impl Measure {
    /// The distances of two groups, with the `top` words, n-grams and texts that carry them in
    /// the original spelling: see [`Distances::contributions`] and [`Distances::summary`].
    ///
    /// Both spellings are measured. Without rules, the transcribed one is that of `common`,
    /// if it knows the language of both groups.
    pub fn explain(
        &self,
        corpus: Corpus,
        group: &str,
        other: &str,
        top: usize,
        progress: &dyn Progress,
    ) -> Result<Distances> {
        let corpus = corpus.into_pair(group, other)?;
        let mut measure = self.clone();
        measure.only_transcribed = false;
        if measure.rules.is_none() {
            measure.rules = common_rules_for(&corpus)?;
        }
        if measure.rules.is_none() {
            progress.note("give --rules to see the distance in a transcribed spelling too");
        }
        let mut distances = measure.distances(&corpus, progress)?;
        let explained = self.explain_pair(&corpus, Pair { a: 0, b: 1 }, top, progress)?;
        distances.explained.push(explained);
        Ok(distances)
    }

    /// Adds to the `distances` of a corpus the explanations that a report shows.
    pub(crate) fn explain_notable_pairs(
        &self,
        distances: &mut Distances,
        corpus: &Corpus,
        progress: &dyn Progress,
    ) -> Result<()> {
        for pair in notable_pairs(distances.matrix()) {
            let explained = self.explain_pair(corpus, pair, NOTABLE_CONTRIBUTIONS, progress)?;
            distances.explained.push(explained);
        }
        Ok(())
    }

    fn explain_pair(
        &self,
        corpus: &Corpus,
        pair: Pair,
        top: usize,
        progress: &dyn Progress,
    ) -> Result<ExplainedPair> {
        let a = &corpus.groups[pair.a];
        let b = &corpus.groups[pair.b];
        let train = [a.bodies(Part::Train), b.bodies(Part::Train)];
        let test = [a.bodies(Part::Test), b.bodies(Part::Test)];
        let traces = ngram::trace(&train, &test, &self.settings, progress)?;
        let (traces_of_a, traces_of_b) = traces.split_at(a.part(Part::Test).len());
        let (a, b) = rayon::join(
            || Side::new(a, 0, traces_of_a, progress),
            || Side::new(b, 1, traces_of_b, progress),
        );
        let (a, b) = (a?, b?);
        let (forward, backward) = rayon::join(
            || b.under_model_of(&a, top, progress),
            || a.under_model_of(&b, top, progress),
        );
        Ok(ExplainedPair {
            pair,
            forward: forward?,
            backward: backward?,
        })
    }
}

/// One group of a pair.
struct Side<'a> {
    group: &'a Group,
    /// Which of each trace's models is its own.
    model: usize,
    /// Of its test texts.
    traces: &'a [Trace],
    /// Of its training texts.
    word_counts: WordCounts,
}

impl<'a> Side<'a> {
    fn new(
        group: &'a Group,
        model: usize,
        traces: &'a [Trace],
        progress: &dyn Progress,
    ) -> Result<Self> {
        Ok(Self {
            group,
            model,
            traces,
            word_counts: WordCounts::of(group.part(Part::Train), progress)?,
        })
    }

    fn under_model_of(
        &self,
        other: &Self,
        top: usize,
        progress: &dyn Progress,
    ) -> Result<Explanation> {
        let mut contributions = Contributions::default();
        let texts = self.group.part(Part::Test);
        for (author, at) in by_author(texts) {
            let trace = &self.traces[at];
            let traced = TracedText {
                name: &texts[at].name,
                author,
                symbols: &trace.symbols,
                own: &trace.surprisals[self.model],
                other: &trace.surprisals[other.model],
            };
            contributions.add(&traced, progress)?;
        }
        let mut words = contributions.words(top, |word| self.word_counts.get(word) > 0);
        name_counterparts(&mut words, &self.word_counts, &other.word_counts);
        Ok(Explanation {
            train: other.group.label.name.clone(),
            test: self.group.label.name.clone(),
            words,
            ngrams: contributions.ngrams(top),
            texts: contributions.texts(top),
        })
    }
}

/// The number of each text's author, with the text's place, in order of authors. With too few
/// authors, each text stands for one.
fn by_author(texts: &[Text]) -> Vec<(usize, usize)> {
    let mut numbers =
        authors::numbers(&Authorship::of_all(texts.iter().map(|text| &text.metadata)));
    if numbers.iter().all(|&number| number + 1 < MIN_AUTHORS) {
        numbers = (0..texts.len()).collect();
    }
    let mut order: Vec<(usize, usize)> = numbers.into_iter().zip(0..).collect();
    order.sort();
    order
}

/// The built-in transcription, if it can tell the language of every group.
fn common_rules_for(corpus: &Corpus) -> Result<Option<Rules>> {
    let common = Rules::load("common", Path::new(""))?;
    for group in &corpus.groups {
        let texts = group.parts.iter().flatten();
        let bodies: Vec<&str> = texts.map(|text| text.body.as_str()).collect();
        if common.guess_language(&bodies).is_none() {
            return Ok(None);
        }
    }
    Ok(Some(common))
}

/// The pairs most worth explaining: the last period that two series share, then each series'
/// first and last period, then its widest step between neighbours. Failing those, the widest pair.
fn notable_pairs(matrix: &Matrix) -> Vec<Pair> {
    let series = series(&matrix.labels);
    let mut candidates = Vec::new();
    candidates.extend(same_period_pairs(&matrix.labels).pop());
    for groups in &series {
        if let [a, .., b] = groups[..] {
            candidates.push(Pair { a, b });
        }
    }
    let excess = |pair: &Pair| matrix.excess(pair.a, pair.b).value;
    for groups in &series {
        let steps = groups.array_windows().map(|&[a, b]| Pair { a, b });
        candidates.extend(steps.max_by(|x, y| excess(x).total_cmp(&excess(y))));
    }
    if candidates.is_empty() {
        let pairs = Pair::all(matrix.labels.len());
        candidates.extend(pairs.max_by(|x, y| excess(x).total_cmp(&excess(y))));
    }
    let mut pairs = Vec::new();
    for pair in candidates {
        if !pairs.contains(&pair) {
            pairs.push(pair);
        }
    }
    pairs.truncate(MAX_NOTABLE_PAIRS);
    pairs
}
