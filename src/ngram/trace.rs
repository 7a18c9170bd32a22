//! Every test text under every model, symbol by symbol.

use foldhash::HashMap;
use rayon::prelude::*;

use super::Settings;
use super::count::Entry;
use super::job::Job;
use super::key::{Key, with_key};
use super::tree::Lanes;
use crate::{Progress, Result};

/// A text's predicted symbols, and `−ln P` of each under each model.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// The symbols, with a space for the boundary.
    pub symbols: Vec<char>,
    /// By model, then by symbol.
    pub surprisals: Vec<Vec<f64>>,
}

/// Trains a model on each group of `train`, and gives a trace for each text of `test` in order.
pub(crate) fn trace(
    train: &[Vec<&str>],
    test: &[Vec<&str>],
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<Trace>> {
    let job = Job::new(train, test, settings, progress)?;
    with_key!(job.layout, trace_job(&job))
}

/// A distinct test n-gram.
#[derive(Clone)]
struct Scored<K> {
    key: K,
    surprisals: Lanes,
}

fn trace_job<K: Key>(job: &Job) -> Result<Vec<Trace>> {
    let texts = job.test_texts();
    let test = job.count::<K>(&texts)?;
    let mut traces = vec![Trace::default(); texts.len()];
    for groups in job.batches() {
        let batch = job.count_batch::<K>(groups)?;
        let keep = |scored: &mut Vec<Scored<K>>, entries: &[Entry<K>], surprisals| {
            let key = entries[0].key;
            scored.push(Scored { key, surprisals });
        };
        let scored = job.walk(&batch, &test, Vec::new, keep)?.concat();
        let index: HashMap<K, u32> = scored.iter().map(|ngram| ngram.key).zip(0..).collect();

        let traces_and_texts = traces.par_iter_mut().zip(&texts);
        traces_and_texts.try_for_each(|(trace, owned)| -> Result<()> {
            let mut indices = Vec::new();
            let look_up = |keys: &[K]| indices.extend(keys.iter().map(|key| index[key]));
            (owned.text).windows(&job.alphabet, job.layout, job.progress, look_up)?;
            let ngrams = indices.iter().map(|&at| &scored[at as usize]);
            let letter = |ngram: &Scored<K>| job.alphabet.letters[job.layout.predicted(ngram.key)];
            trace.symbols = ngrams.clone().map(letter).collect();
            for lane in 0..batch.models {
                let surprisals = ngrams.clone().map(|ngram| ngram.surprisals[lane]);
                trace.surprisals.push(surprisals.collect());
            }
            Ok(())
        })?;
    }
    Ok(traces)
}
