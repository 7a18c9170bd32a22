//! Measures a split in each spelling, under as many seeds as are asked for.

use serde::{Deserialize, Serialize};

use crate::distance::{self, Explanation, Matrix};
use crate::error::refuse;
use crate::model::corpus::Corpus;
use crate::ngram::Settings;
use crate::rules::Rules;
use crate::split::Overlap;
use crate::{Progress, Result};

/// The most splits that a measurement is repeated on.
pub const MAX_REPEATS: u64 = 1000;

/// How a split is measured.
#[derive(Clone, Debug, Default)]
pub struct Measure {
    /// The method.
    pub settings: Settings,
    /// The rules of the transcribed spelling, if there is to be one.
    pub rules: Option<Rules>,
    /// Whether the original spelling is passed over when there are rules.
    pub only_transcribed: bool,
    /// Whether test text may stand in training text.
    pub allow_overlap: bool,
}

/// The distances in one spelling.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spelling {
    /// `original` or `transcribed`.
    pub name: String,
    /// The distances.
    pub matrix: Matrix,
}

/// What was measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measured {
    /// How much test text stands in training text, in the first split.
    pub overlap: Overlap,
    /// The original spelling, then the transcribed one, as far as they were asked for.
    pub spellings: Vec<Spelling>,
}

impl Measure {
    /// Measures a corpus. Too much overlap is an error, or if it is allowed, a note.
    pub fn run(&self, corpus: &Corpus, progress: &dyn Progress) -> Result<Measured> {
        corpus.check_measurable()?;
        let overlap = Overlap::of(corpus, progress)?;
        overlap
            .permit(corpus, self.allow_overlap)?
            .iter()
            .for_each(|warning| progress.note(warning));
        let measure = |name: &str, corpus: &Corpus| {
            Matrix::measure(corpus, &self.settings, progress).map(|matrix| Spelling {
                name: name.to_owned(),
                matrix,
            })
        };
        let original = (self.rules.is_none() || !self.only_transcribed)
            .then(|| measure("original", corpus))
            .transpose()?;
        let transcribed = self
            .rules
            .as_ref()
            .map(|rules| measure("transcribed", &rules.apply_to(corpus, progress)?))
            .transpose()?;
        Ok(Measured {
            overlap,
            spellings: original.into_iter().chain(transcribed).collect(),
        })
    }

    /// Adds to `measured` the splits that `again` makes, until there are `repeats` in all.
    pub fn repeat(
        &self,
        measured: &mut Measured,
        repeats: u64,
        mut again: impl FnMut(u64) -> Result<Corpus>,
        progress: &dyn Progress,
    ) -> Result<()> {
        if !(1..=MAX_REPEATS).contains(&repeats) {
            refuse!(
                TooLittleText,
                "the number of repeats must be from 1 to {MAX_REPEATS}"
            );
        }
        for repeat in 1..repeats {
            let more = self.run(&again(repeat)?, progress)?.spellings;
            measured
                .spellings
                .iter_mut()
                .zip(more)
                .try_for_each(|(spelling, more)| spelling.matrix.add_repeat(more.matrix))?;
        }
        Ok(())
    }
}

impl Measured {
    /// The share of a pair's excess distance that transcription takes away, where both
    /// spellings were measured and there is an excess to share.
    pub fn removed_by_transcription(&self, a: usize, b: usize) -> Option<f64> {
        let [original, transcribed] = &self.spellings[..] else {
            return None;
        };
        let [original, transcribed] =
            [original, transcribed].map(|spelling| spelling.matrix.excess(a, b).value);
        (original > 0.0).then(|| 1.0 - transcribed / original)
    }

    /// The pairs most worth explaining: each series' first and last period and its widest
    /// step between neighbours, and the last period that two series share.
    fn notable_pairs(&self) -> Vec<[usize; 2]> {
        const MOST: usize = 4;
        let matrix = &self.spellings[0].matrix;
        let series = matrix.series();
        let excess = |&[a, b]: &[usize; 2]| matrix.excess(a, b).value;
        let across = matrix.same_period_pairs().pop();
        let ends = series
            .iter()
            .filter_map(|groups| Some([*groups.first()?, *groups.last()?]));
        let steps = series.iter().filter_map(|groups| {
            groups
                .array_windows()
                .copied()
                .max_by(|a, b| excess(a).total_cmp(&excess(b)))
        });
        let mut pairs = Vec::new();
        for pair in across
            .into_iter()
            .chain(ends)
            .chain(steps)
            .chain((matrix.labels.len() == 2).then_some([0, 1]))
        {
            if pair[0] != pair[1] && !pairs.contains(&pair) && pairs.len() < MOST {
                pairs.push(pair);
            }
        }
        pairs
    }

    pub(crate) fn explain(
        &self,
        corpus: &Corpus,
        progress: &dyn Progress,
    ) -> Result<Vec<([usize; 2], [Explanation; 2])>> {
        let settings = &self.spellings[0].matrix.settings;
        self.notable_pairs()
            .into_iter()
            .map(|pair| {
                Ok((
                    pair,
                    distance::explain(corpus, pair, settings, 10, progress)?,
                ))
            })
            .collect()
    }
}
