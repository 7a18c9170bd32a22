//! The experiments' tasks, and the jobs that they come down to once shared work is done once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// A task of Experiment I, numbered as in the paper's Table 5, or all of Experiment II.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
pub enum Task {
    /// A model of the part, without embeddings
    #[strum(serialize = "baseline")]
    Baseline,
    /// With embeddings of the part
    #[strum(serialize = "1.1")]
    OwnEmbeddings,
    /// With embeddings of all parts
    #[strum(serialize = "1.2")]
    AllEmbeddings,
    /// A model and embeddings of all parts
    #[strum(serialize = "1.3")]
    AllText,
    /// With embeddings of the other parts
    #[strum(serialize = "1.4")]
    OtherEmbeddings,
    /// A model and embeddings of the other parts
    #[strum(serialize = "1.5")]
    OtherText,
    /// Experiment II: a model of each part with embeddings of each part
    #[strum(serialize = "2")]
    Pairs,
}

/// What a model learns from. Groups are given by their places in the plan.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Sources {
    /// The groups whose training text it reads.
    pub trained: Vec<usize>,
    /// For a language model, the groups whose embeddings it starts from, if any.
    pub embedded: Option<Vec<usize>>,
}

/// One cell of the experiments' tables: a language model, and the group that it is tested on.
pub(super) struct Condition {
    pub task: Task,
    pub tested: usize,
    pub sources: Sources,
}

/// In order of tested group, then of task.
pub(super) fn conditions(tasks: &[Task], groups: usize) -> Vec<Condition> {
    let all: Vec<usize> = (0..groups).collect();
    let mut conditions = Vec::new();
    for tested in 0..groups {
        let own = [tested];
        let others: Vec<usize> = (0..groups).filter(|&group| group != tested).collect();
        for &task in tasks {
            let mut add = |trained: &[usize], embedded: Option<&[usize]>| {
                let sources = Sources {
                    trained: trained.to_vec(),
                    embedded: embedded.map(<[usize]>::to_vec),
                };
                conditions.push(Condition {
                    task,
                    tested,
                    sources,
                });
            };
            match task {
                Task::Baseline => add(&own, None),
                Task::OwnEmbeddings => add(&own, Some(&own)),
                Task::AllEmbeddings => add(&own, Some(&all)),
                Task::AllText => add(&all, Some(&all)),
                Task::OtherEmbeddings => add(&own, Some(&others)),
                Task::OtherText => add(&others, Some(&others)),
                Task::Pairs => {
                    for &group in &all {
                        add(&own, Some(&[group]));
                    }
                }
            }
        }
    }
    conditions
}

/// Embeddings or a language model to train.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Job {
    /// The spelling's place in the plan.
    pub spelling: usize,
    pub seed: u64,
    pub sources: Sources,
    /// The groups that a language model is tested on. Embeddings have none.
    pub tested: Vec<usize>,
}

impl Job {
    /// The jobs that these conditions need, embeddings first.
    pub fn all(conditions: &[Condition], spellings: usize, seeds: &[u64]) -> Vec<Self> {
        let mut tested_by_model: BTreeMap<&Sources, BTreeSet<usize>> = BTreeMap::new();
        for condition in conditions {
            let tested = tested_by_model.entry(&condition.sources).or_default();
            tested.insert(condition.tested);
        }
        let mut jobs = BTreeSet::new();
        for spelling in 0..spellings {
            for &seed in seeds {
                for (&sources, tested) in &tested_by_model {
                    let model = Self {
                        spelling,
                        seed,
                        sources: sources.clone(),
                        tested: tested.iter().copied().collect(),
                    };
                    jobs.extend(model.needs());
                    jobs.insert(model);
                }
            }
        }
        let mut jobs: Vec<Self> = jobs.into_iter().collect();
        // The long ones first, so that no core is left with one at the end.
        jobs.sort_by_key(|job| (!job.is_embedding(), Reverse(job.sources.trained.len())));
        jobs
    }

    /// Whether it trains embeddings, and not a language model.
    pub fn is_embedding(&self) -> bool {
        self.tested.is_empty()
    }

    pub fn kind(&self) -> &'static str {
        if self.is_embedding() {
            "embeddings"
        } else {
            "model"
        }
    }

    /// The job whose vectors this one starts from.
    pub fn needs(&self) -> Option<Self> {
        Some(Self {
            sources: Sources {
                trained: self.sources.embedded.clone()?,
                embedded: None,
            },
            tested: Vec::new(),
            ..*self
        })
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn the_papers_grid_shares_what_it_can() {
        let conditions = conditions(Task::VARIANTS, 10);
        let jobs = Job::all(&conditions, 1, &[1]);
        let embeddings = jobs.iter().take_while(|job| job.is_embedding()).count();
        assert_eq!(conditions.len(), 60 + 100);
        assert_eq!(embeddings, 10 + 1 + 10);
        // Task 1.1 is the diagonal of Experiment II, and task 1.3 is one model.
        assert_eq!(jobs.len() - embeddings, 40 + 1 + 100);
    }
}
