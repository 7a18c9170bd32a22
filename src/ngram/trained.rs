//! One model, kept so that it can be asked again.
//!
//! Every method scores an n-gram by going through ever longer contexts, and at each takes
//! `share of the next symbol + kept share × score so far`. Those shares are worked out here for
//! all the contexts of training, so that asking is a search for each length of context.

use std::collections::VecDeque;
use std::ops::Range;

use rayon::prelude::*;

use super::Settings;
use super::alphabet::Alphabet;
use super::count::Entry;
use super::estimate::Follower;
use super::job::{Job, Scorer};
use super::key::{Key, Layout, with_key};
use super::score::{Score, to_nats, to_units};
use super::tally::Tally;
use super::windows::TextInGroup;
use crate::{Progress, Result};

/// A model of one group of texts.
#[derive(Clone)]
pub(crate) struct TrainedModel {
    settings: Settings,
    alphabet: Alphabet,
    layout: Layout,
    trained_on: u64,
    /// By symbol: whether it was predicted in training.
    seen: Vec<bool>,
    /// By symbol: its score without any context.
    unigram: Vec<f64>,
    /// By symbol: the contexts in whose keys it is the highest.
    trees: Vec<ContextTree>,
}

/// Contexts by length, the root first. It is empty if the root never occurred.
#[derive(Clone, Default)]
struct ContextTree {
    contexts: Vec<Context>,
    followers: Vec<Follower>,
}

#[derive(Clone)]
struct Context {
    /// The symbol that it has beyond its parent.
    symbol: u32,
    /// The share that it leaves to shorter contexts.
    kept: f64,
    /// Its followers in the tree, sorted by symbol.
    followers: Range<u32>,
    /// Likewise the contexts that are one symbol longer.
    children: Range<u32>,
}

impl TrainedModel {
    pub fn train(texts: &[&str], settings: &Settings, progress: &dyn Progress) -> Result<Self> {
        let mut job = Job::new(&[texts.to_vec()], &[], settings, progress)?;
        job.alphabet.add_unknown();
        job.layout = Layout::new(&job.alphabet, settings);
        with_key!(job.layout, train_job(job))
    }

    /// How many symbols it was trained on.
    pub fn trained_on(&self) -> u64 {
        self.trained_on
    }

    /// The score of each text of one test set.
    pub fn score(&self, texts: &[&str], progress: &dyn Progress) -> Result<Vec<Score>> {
        let method = self.settings.method();
        let composed = method.compose_all(texts);
        let texts: Vec<&str> = composed.iter().map(|text| &**text).collect();
        let alphabet = Alphabet::of(&texts, method).numbered_as(&self.alphabet);
        let texts: Vec<TextInGroup> = TextInGroup::all(&composed).collect();
        texts
            .into_par_iter()
            .map(|text| with_key!(self.layout, score_text(self, text, &alphabet, progress)))
            .collect()
    }

    fn score_ngram<K: Key>(&self, key: K) -> f64 {
        let layout = self.layout;
        let mut score = self.unigram[layout.symbol_after(key, 0)];
        let tree = &self.trees[layout.symbol(key, 0)];
        let mut found = tree.contexts.first();
        for length in 1..layout.order {
            let Some(context) = found else {
                break;
            };
            score = tree.share(context, layout.symbol_after(key, length)) + score * context.kept;
            found = tree.child(context, layout.symbol(key, length));
        }
        score
    }
}

fn train_job<K: Key>(job: Job) -> Result<TrainedModel> {
    let batch = job.count_batch::<K>(&job.train)?;
    let scorer = job.scorer(&batch)?;
    let symbols = batch.entries.len();
    let unigram = (0..symbols)
        .map(|symbol| match &scorer {
            Scorer::Probability(estimator) => estimator.unigram(symbol),
            Scorer::Reference(reference) => reference.unigram(&batch.entries[symbol]),
        })
        .collect();
    let trees = (batch.entries.par_iter())
        .map_init(
            || Tally::new(symbols),
            |tally, bucket| ContextTree::grow(bucket, &scorer, tally, &job),
        )
        .collect::<Result<_>>()?;
    Ok(TrainedModel {
        settings: job.settings.clone(),
        layout: job.layout,
        trained_on: batch.trained_on(0),
        seen: (batch.symbol_counts.iter().map(|count| count[0] > 0.0)).collect(),
        unigram,
        trees,
        alphabet: job.alphabet,
    })
}

fn score_text<K: Key>(
    model: &TrainedModel,
    text: TextInGroup,
    alphabet: &Alphabet,
    progress: &dyn Progress,
) -> Result<Score> {
    let mut score = Score::default();
    let mut units = 0;
    text.windows(alphabet, model.layout, progress, |keys: &[K]| {
        for &key in keys {
            units += to_units(-model.score_ngram(key).ln());
            score.symbols += 1;
            score.unseen += u64::from(!model.seen[model.layout.predicted(key)]);
        }
    })?;
    score.surprisal = to_nats(units);
    Ok(score)
}

impl ContextTree {
    /// Breadth first, so that a context's children lie together.
    fn grow<K: Key>(
        bucket: &[Entry<K>],
        scorer: &Scorer,
        tally: &mut Tally,
        job: &Job,
    ) -> Result<Self> {
        /// Some milliseconds of work.
        const CONTEXTS_BETWEEN_CHECKS: usize = 1 << 16;
        let layout = job.layout;
        let mut tree = Self::default();
        if bucket.is_empty() || layout.order == 1 {
            return Ok(tree);
        }
        let mut waiting = VecDeque::from([(bucket, 1)]);
        while let Some((entries, length)) = waiting.pop_front() {
            if tree.contexts.len().is_multiple_of(CONTEXTS_BETWEEN_CHECKS) {
                job.progress.go_on()?;
            }
            let first_follower = tree.followers.len();
            let kept = match scorer {
                Scorer::Probability(estimator) => {
                    estimator.shares(entries, length, tally, &mut tree.followers)
                }
                Scorer::Reference(reference) => {
                    reference.shares(entries, length, &mut tree.followers)
                }
            };
            let first_waiting = tree.contexts.len() + 1;
            let first_child = first_waiting + waiting.len();
            if length + 1 < layout.order {
                waiting.extend(layout.runs(entries, length).map(|run| (run, length + 1)));
            }
            tree.contexts.push(Context {
                symbol: layout.symbol(entries[0].key, length - 1) as u32,
                kept,
                followers: first_follower as u32..tree.followers.len() as u32,
                children: first_child as u32..(first_waiting + waiting.len()) as u32,
            });
        }
        tree.contexts.shrink_to_fit();
        tree.followers.shrink_to_fit();
        Ok(tree)
    }

    /// A symbol's own share after a context: nothing if it never followed it.
    fn share(&self, context: &Context, symbol: usize) -> f64 {
        let followers = slice(&self.followers, &context.followers);
        match followers.binary_search_by_key(&symbol, |follower| follower.symbol) {
            Ok(at) => followers[at].share,
            Err(_) => 0.0,
        }
    }

    fn child(&self, context: &Context, symbol: usize) -> Option<&Context> {
        let children = slice(&self.contexts, &context.children);
        match children.binary_search_by_key(&symbol, |child| child.symbol as usize) {
            Ok(at) => Some(&children[at]),
            Err(_) => None,
        }
    }
}

fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}
