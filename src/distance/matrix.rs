//! The perplexities of one spelling, by the groups' positions, and what follows from them.

use serde::{Deserialize, Serialize};

use super::authors::Authors;
use super::interval::{Estimate, Variance, WeightedScores};
use crate::error::refuse;
use crate::model::corpus::{Corpus, Part};
use crate::model::label::Label;
use crate::ngram::{self, ModelScores, Score, Settings};
use crate::split::Overlap;
use crate::{Progress, Result};

/// An interval that reaches further than this factor says only that the test set is too thin, and
/// its lower end would be a perplexity that no text has. It is not given. Set by judgement.
const MAX_FACTOR: f64 = 1.5;

/// Whether rules were applied to the texts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Spelling {
    Original,
    Transcribed,
}

impl Spelling {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Every group's model scored on every group's test texts, in one split or several.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Matrix {
    pub spelling: Spelling,
    /// The groups, in the corpus's order.
    pub labels: Vec<Label>,
    pub settings: Settings,
    /// How much test text stands in training text in this spelling, in the first split.
    pub overlap: Overlap,
    pub splits: Vec<Scored>,
}

/// The scores of one split.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Scored {
    /// Both are by group.
    pub models: Vec<ModelScores>,
    pub authors: Vec<Authors>,
}

impl Scored {
    /// A model's scores on a test set, summed for each of its authors.
    pub fn by_author(&self, train: usize, test: usize) -> Vec<Score> {
        let authors = &self.authors[test];
        let mut sums = vec![Score::default(); authors.count()];
        for (text, &score) in authors
            .test_texts
            .iter()
            .zip(&self.models[train].tests[test])
        {
            let sum = &mut sums[text.author_number];
            *sum = Score::total(&[*sum, score]);
        }
        sums
    }
}

/// One perplexity in a weighted sum.
struct Term {
    weight: f64,
    train: usize,
    test: usize,
}

impl Term {
    fn new(weight: f64, train: usize, test: usize) -> Self {
        Self {
            weight,
            train,
            test,
        }
    }
}

impl Matrix {
    /// Measures a corpus that is in this spelling, and has this overlap.
    pub(super) fn measure(
        corpus: &Corpus,
        spelling: Spelling,
        overlap: Overlap,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        corpus.check_measurable()?;
        let train = corpus.bodies(Part::Train);
        let test = corpus.bodies(Part::Test);
        let matrix = Self {
            spelling,
            labels: (corpus.groups.iter().map(|group| group.label.clone())).collect(),
            settings: settings.clone(),
            overlap,
            splits: vec![Scored {
                models: ngram::score(&train, &test, settings, progress)?,
                authors: Authors::of(corpus),
            }],
        };
        for group in matrix.groups() {
            if matrix.trained_on(group) == 0 || matrix.score(group, group).symbols == 0 {
                refuse!(
                    TooLittleText,
                    "{}: the texts are shorter than one {}-gram; add text or lower the order",
                    matrix.name(group),
                    settings.order()
                );
            }
        }
        Ok(matrix)
    }

    /// The positions of the groups.
    pub fn groups(&self) -> std::ops::Range<usize> {
        0..self.labels.len()
    }

    pub fn name(&self, group: usize) -> &str {
        &self.labels[group].name
    }

    /// The number of splits that the distances are means over.
    pub fn repeats(&self) -> usize {
        self.splits.len()
    }

    /// The number of a group's test texts, in the first split.
    pub fn test_texts(&self, group: usize) -> usize {
        self.splits[0].authors[group].test_texts.len()
    }

    /// How well the model of `train` predicts the whole test set of `test`, in the first split.
    pub fn score(&self, train: usize, test: usize) -> Score {
        Score::total(&self.splits[0].models[train].tests[test])
    }

    /// The number of symbols that a group's model was trained on, in the first split.
    pub fn trained_on(&self, group: usize) -> u64 {
        self.splits[0].models[group].trained_on
    }

    /// The perplexity of the test set of `test` under the model of `train`.
    pub fn perplexity(&self, train: usize, test: usize) -> Estimate {
        self.mean_perplexity(&[&[Term::new(1.0, train, test)]])
    }

    /// The mean of the perplexities in both directions.
    pub fn pld(&self, a: usize, b: usize) -> Estimate {
        if a == b {
            return self.perplexity(a, a);
        }
        self.mean_perplexity(&[&[Term::new(0.5, a, b)], &[Term::new(0.5, b, a)]])
    }

    /// How far a distance lies above the mean of the two self-distances. Its interval is that of
    /// their ratio, and is given only where the test authors are new to both models.
    pub fn excess(&self, a: usize, b: usize) -> Estimate {
        let pld = self.pld(a, b).value;
        let floor = (self.pld(a, a).value + self.pld(b, b).value) / 2.0;
        let mut factor = None;
        if !self.has_unknown_authors(a)
            && !self.has_unknown_authors(b)
            && !self.shares_authors(a, b)
        {
            // With these weights, the sum changes as the logarithm of the ratio does.
            let (_, margin) = self.weighted_sum(&[
                &[Term::new(0.5 / pld, a, b), Term::new(-0.5 / floor, b, b)],
                &[Term::new(0.5 / pld, b, a), Term::new(-0.5 / floor, a, a)],
            ]);
            factor = margin.and_then(plausible_factor);
        }
        Estimate {
            value: pld - floor,
            low: factor.map(|factor| pld / factor - floor),
            high: factor.map(|factor| pld * factor - floor),
        }
    }

    pub fn has_unknown_authors(&self, group: usize) -> bool {
        self.splits
            .iter()
            .any(|split| split.authors[group].are_unknown)
    }

    /// Whether a test author of either group is in the training texts of either.
    pub fn shares_authors(&self, a: usize, b: usize) -> bool {
        let mut test_sets = self
            .splits
            .iter()
            .flat_map(|split| [&split.authors[a], &split.authors[b]]);
        test_sets.any(|authors| authors.also_train(a) || authors.also_train(b))
    }

    /// A mean of perplexities, with an interval that is even on the log scale.
    fn mean_perplexity(&self, by_test_set: &[&[Term]]) -> Estimate {
        let (value, margin) = self.weighted_sum(by_test_set);
        let factor = margin.and_then(|margin| plausible_factor(margin / value));
        Estimate {
            value,
            // No perplexity is below one.
            low: factor.map(|factor| (value / factor).max(value.min(1.0))),
            high: factor.map(|factor| value * factor),
        }
    }

    /// The sum and its margin. The terms come by test set: models scored on the same texts err
    /// together, while different test sets err independently.
    fn weighted_sum(&self, by_test_set: &[&[Term]]) -> (f64, Option<f64>) {
        let mut by_split = vec![0.0; self.splits.len()];
        let mut variances = Vec::new();
        for terms in by_test_set {
            let mut over_authors = Vec::new();
            for (split, sum) in self.splits.iter().zip(&mut by_split) {
                let scores = |term: &Term| {
                    WeightedScores::new(term.weight, split.by_author(term.train, term.test))
                };
                let scores: Vec<WeightedScores> = terms.iter().map(scores).collect();
                *sum += scores.iter().map(WeightedScores::value).sum::<f64>();
                over_authors.extend(Variance::over_authors(&scores));
            }
            variances.push(Variance::mean(&over_authors));
        }
        if let Some(between) = Variance::between_splits(&by_split) {
            variances.push(Some(between));
        }
        let mean = by_split.iter().sum::<f64>() / by_split.len() as f64;
        // If one source of error is unknown, so is the interval.
        let variances: Option<Vec<Variance>> = variances.into_iter().collect();
        (mean, variances.as_deref().map(Variance::margin))
    }
}

fn plausible_factor(log_margin: f64) -> Option<f64> {
    Some(log_margin.exp()).filter(|&factor| factor <= MAX_FACTOR)
}
