//! Every test text under every model, as one sum for each.

use serde::{Deserialize, Serialize};

use super::Settings;
use super::count::Entry;
use super::job::{Batch, Job};
use super::key::{Key, with_key};
use super::tree::{LANES, Lanes};
use crate::{Progress, Result};

/// Surprisals are summed as whole multiples of this, so that no order of adding changes a sum.
/// Rounding moves a perplexity by under 2 in 10⁹, and 64 bits hold 3 × 10¹⁰ nats for a text.
pub(super) const NATS_PER_UNIT: f64 = 1.0 / (1u64 << 28) as f64;

#[inline(always)]
pub(super) fn to_units(nats: f64) -> i64 {
    (nats / NATS_PER_UNIT + 0.5) as i64
}

pub(super) fn to_nats(units: i64) -> f64 {
    units as f64 * NATS_PER_UNIT
}

/// How well one model predicts one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    /// The sum of `−ln P` over the predicted symbols.
    pub surprisal: f64,
    /// How many symbols were predicted.
    pub symbols: u64,
    /// How many of them the model never saw in training.
    pub unseen: u64,
}

impl Score {
    /// The score of several texts taken together.
    pub fn total(scores: &[Self]) -> Self {
        let mut total = Self::default();
        for score in scores {
            total.surprisal += score.surprisal;
            total.symbols += score.symbols;
            total.unseen += score.unseen;
        }
        total
    }

    /// Perplexity per symbol.
    pub fn perplexity(self) -> f64 {
        (self.surprisal / self.symbols as f64).exp()
    }
}

/// One model's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ModelScores {
    /// How many symbols it was trained on.
    pub trained_on: u64,
    /// By test group, then by text.
    pub tests: Vec<Vec<Score>>,
}

/// Trains a model on each group of `train`, and scores every text of `test` with each.
pub(crate) fn score(
    train: &[Vec<&str>],
    test: &[Vec<&str>],
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<ModelScores>> {
    let job = Job::new(train, test, settings, progress)?;
    with_key!(job.layout, score_job(&job))
}

/// One thread's share of one text's score under a batch of models.
#[derive(Clone, Default)]
struct Sums {
    units: [i64; LANES],
    unseen: [u64; LANES],
    symbols: u64,
}

fn score_job<K: Key>(job: &Job) -> Result<Vec<ModelScores>> {
    let texts = job.test_texts();
    let mut test_counts = None;
    let mut results = Vec::new();
    for groups in job.batches() {
        let batch = job.count_batch::<K>(groups)?;
        // Counted after the first models, whose counting takes most memory.
        let test = match &test_counts {
            Some(counts) => counts,
            None => test_counts.insert(job.count::<K>(&texts)?),
        };
        let unseen_by_some: Vec<bool> = (batch.symbol_counts.iter())
            .map(|count| count[..batch.models].contains(&0.0))
            .collect();
        let add = |sums: &mut Vec<Sums>, entries: &[Entry<K>], surprisals: Lanes| {
            let symbol = job.layout.predicted(entries[0].key);
            let seen = unseen_by_some[symbol].then(|| &batch.symbol_counts[symbol]);
            add_ngram(sums, entries, surprisals, seen);
        };
        let by_thread = job.walk(&batch, test, || vec![Sums::default(); texts.len()], add)?;
        for lane in 0..batch.models {
            results.push(model_scores(job, &batch, &by_thread, lane));
        }
    }
    Ok(results)
}

/// Adds an n-gram to each text that has it. `seen` is how often each model saw its last symbol,
/// where some model never did.
#[inline(always)]
fn add_ngram<K>(sums: &mut [Sums], entries: &[Entry<K>], surprisals: Lanes, seen: Option<&Lanes>) {
    let units = surprisals.map(to_units);
    for entry in entries {
        let sums = &mut sums[entry.owner as usize];
        let count = u64::from(entry.count);
        sums.symbols += count;
        for (sum, units) in sums.units.iter_mut().zip(units) {
            *sum += units * count as i64;
        }
        if let Some(seen) = seen {
            for (unseen, &seen) in sums.unseen.iter_mut().zip(seen) {
                *unseen += count * u64::from(seen == 0.0);
            }
        }
    }
}

fn model_scores<K>(
    job: &Job,
    batch: &Batch<K>,
    by_thread: &[Vec<Sums>],
    lane: usize,
) -> ModelScores {
    let score = |text: usize| Score {
        surprisal: to_nats(by_thread.iter().map(|sums| sums[text].units[lane]).sum()),
        symbols: by_thread.iter().map(|sums| sums[text].symbols).sum(),
        unseen: by_thread.iter().map(|sums| sums[text].unseen[lane]).sum(),
    };
    let mut tests = Vec::new();
    let mut first = 0;
    for group in &job.test {
        tests.push((first..first + group.len()).map(score).collect());
        first += group.len();
    }
    ModelScores {
        trained_on: batch.trained_on(lane),
        tests,
    }
}
