//! The experiments' tasks, and the jobs that they come down to once shared work is done once.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// A task of Experiment I, numbered as in the paper's Table 5, or all of Experiment II.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
pub enum Task {
    /// A model of the part, without embeddings
    Baseline,
    /// With embeddings of the part
    #[value(name = "1.1")]
    OwnEmbeddings,
    /// With embeddings of all parts
    #[value(name = "1.2")]
    AllEmbeddings,
    /// A model and embeddings of all parts
    #[value(name = "1.3")]
    AllText,
    /// With embeddings of the other parts
    #[value(name = "1.4")]
    OtherEmbeddings,
    /// A model and embeddings of the other parts
    #[value(name = "1.5")]
    OtherText,
    /// Experiment II: a model of each part with embeddings of each part
    #[value(name = "2")]
    Pairs,
}

/// Groups, by their places.
pub(super) type Groups = Vec<usize>;

/// One figure that the experiments need.
pub(super) struct Question {
    pub task: Task,
    pub tested: usize,
    pub trained: Groups,
    pub embedded: Option<Groups>,
}

impl Task {
    /// Every task, in the paper's order.
    pub const ALL: [Self; 7] = [
        Self::Baseline,
        Self::OwnEmbeddings,
        Self::AllEmbeddings,
        Self::AllText,
        Self::OtherEmbeddings,
        Self::OtherText,
        Self::Pairs,
    ];

    /// Its name in options and tables.
    pub fn name(self) -> &'static str {
        ["baseline", "1.1", "1.2", "1.3", "1.4", "1.5", "2"][self as usize]
    }

    fn questions(self, tested: usize, groups: usize) -> Vec<Question> {
        let (own, all): (Groups, Groups) = (vec![tested], (0..groups).collect());
        let others: Groups = (0..groups).filter(|&group| group != tested).collect();
        let sets = match self {
            Self::Baseline => vec![(own, None)],
            Self::OwnEmbeddings => vec![(own.clone(), Some(own))],
            Self::AllEmbeddings => vec![(own, Some(all))],
            Self::AllText => vec![(all.clone(), Some(all))],
            Self::OtherEmbeddings => vec![(own, Some(others))],
            Self::OtherText => vec![(others.clone(), Some(others))],
            Self::Pairs => all
                .iter()
                .map(|&group| (own.clone(), Some(vec![group])))
                .collect(),
        };
        sets.into_iter()
            .map(|(trained, embedded)| Question {
                task: self,
                tested,
                trained,
                embedded,
            })
            .collect()
    }
}

pub(super) fn questions(tasks: &[Task], groups: usize) -> Vec<Question> {
    (0..groups)
        .flat_map(|tested| {
            tasks
                .iter()
                .flat_map(move |task| task.questions(tested, groups))
        })
        .collect()
}

/// Embeddings or a language model to train. Jobs are numbered from one, embeddings first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Job {
    /// The spelling's place in the plan.
    pub spelling: usize,
    /// Its seed.
    pub seed: u64,
    /// The groups whose training text it reads.
    pub trained: Vec<usize>,
    /// For a language model, the groups whose embeddings it starts from, if any.
    pub embedded: Option<Vec<usize>>,
    /// The groups that a language model is tested on. Embeddings have none.
    pub tested: Vec<usize>,
}

impl Job {
    /// Whether it trains embeddings, and not a language model.
    pub fn is_embedding(&self) -> bool {
        self.tested.is_empty()
    }

    /// The job whose vectors this one starts from.
    pub(super) fn needs(&self) -> Option<Self> {
        Some(Self {
            trained: self.embedded.clone()?,
            embedded: None,
            tested: Vec::new(),
            ..*self
        })
    }

    pub(super) fn all(questions: &[Question], spellings: usize, seeds: &[u64]) -> Vec<Self> {
        let mut shared: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
        for Question {
            trained,
            embedded,
            tested,
            ..
        } in questions
        {
            shared
                .entry((trained, embedded))
                .or_default()
                .insert(*tested);
        }
        let mut jobs = BTreeSet::new();
        for (spelling, &seed) in
            (0..spellings).flat_map(|spelling| seeds.iter().map(move |seed| (spelling, seed)))
        {
            for (&(trained, embedded), tested) in &shared {
                let (trained, embedded, tested) = (
                    trained.clone(),
                    embedded.clone(),
                    tested.iter().copied().collect(),
                );
                let job = Self {
                    spelling,
                    seed,
                    trained,
                    embedded,
                    tested,
                };
                jobs.extend(job.needs().into_iter().chain([job]));
            }
        }
        let mut jobs: Vec<Self> = jobs.into_iter().collect();
        // The long ones first, so that no core is left with one at the end.
        jobs.sort_by_key(|job| (!job.is_embedding(), std::cmp::Reverse(job.trained.len())));
        jobs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_grid_shares_what_it_can() {
        let questions = questions(&Task::ALL, 10);
        let jobs = Job::all(&questions, 1, &[1]);
        let embeddings = jobs.iter().take_while(|job| job.is_embedding()).count();
        // Task 1.1 is the diagonal of Experiment II, and task 1.3 is one model.
        assert_eq!(
            (questions.len(), embeddings, jobs.len() - embeddings),
            (60 + 100, 10 + 1 + 10, 40 + 1 + 100)
        );
    }
}
