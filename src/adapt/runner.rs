//! Runs jobs side by side, as many as cores and memory allow.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use rayon::prelude::*;

use super::cost::{self, Cost};
use super::jobs::Job;
use super::store::Store;
use super::training::{Stop, Tick, Trainer, Vectors};
use super::{Adaptation, Plan, embed, vec_file};
use crate::error::refuse;
use crate::model::text::{counted, thousands};
use crate::{Error, Progress, Result};

/// A batch has two shards, so a job has no use for more.
const MAX_THREADS_PER_JOB: usize = 2;

/// The end of a shorter job is not noted, lest a quick run print a line for each.
const NOTABLE_DURATION: Duration = Duration::from_secs(10);

pub(super) struct Runner<'a> {
    plan: &'a Plan,
    store: &'a Store,
    /// The number of jobs in the whole plan.
    planned: usize,
    /// By spelling.
    trainers: Vec<Trainer<'a>>,
}

/// Jobs that do not depend on each other, for workers to take in turn.
struct Queue<'a> {
    jobs: &'a [Job],
    costs: &'a [Cost],
    next: AtomicUsize,
}

impl<'a> Queue<'a> {
    fn new(jobs: &'a [Job], costs: &'a [Cost]) -> Self {
        Self {
            jobs,
            costs,
            next: AtomicUsize::new(0),
        }
    }

    fn take(&self) -> Option<(&'a Job, Cost)> {
        let at = self.next.fetch_add(1, Ordering::Relaxed);
        Some((self.jobs.get(at)?, self.costs[at]))
    }

    fn close(&self) {
        self.next.store(self.jobs.len(), Ordering::Relaxed);
    }
}

/// What a job's cost depends on, of its vocabulary.
struct Size {
    words: usize,
    tokens: u64,
}

impl<'a> Runner<'a> {
    pub fn new(adaptation: &'a Adaptation) -> Self {
        let plan = &adaptation.plan;
        let min_count = plan.settings.skipgram.min_count;
        let spellings = plan.spellings.par_iter();
        Self {
            plan,
            store: &adaptation.store,
            planned: adaptation.jobs.len(),
            trainers: spellings
                .map(|spelling| Trainer::new(&spelling.groups, min_count))
                .collect(),
        }
    }

    pub fn costs(&self, jobs: &[Job]) -> Vec<Cost> {
        let settings = &self.plan.settings;
        let mut sizes = HashMap::default();
        let mut costs = Vec::new();
        for job in jobs {
            let trainer = &self.trainers[job.spelling];
            let trained = &job.sources.trained;
            let size = sizes.entry((job.spelling, trained)).or_insert_with(|| {
                let vocabulary = trainer.vocabulary(trained);
                Size {
                    words: vocabulary.words.len(),
                    tokens: vocabulary.tokens(),
                }
            });
            costs.push(if job.is_embedding() {
                let others = trainer.known_words.len();
                Cost::of_embeddings(size.words, others, size.tokens, &settings.skipgram)
            } else {
                Cost::of_model(size.words, size.tokens, settings)
            });
        }
        costs
    }

    /// Runs `due`, which has its embeddings first, for the sake of so many `wanted` jobs.
    pub fn run(&self, due: &[Job], wanted: usize, progress: &dyn Progress) -> Result<()> {
        progress.go_on()?;
        let costs = self.costs(due);
        let workers = rayon::current_num_threads().min(self.room_for(due, &costs)?);
        progress.note(&format!(
            "{} to run, of {} in all: {}",
            counted(due.len(), "job"),
            self.planned,
            cost::duration_in_words(&costs, workers.min(wanted))
        ));
        self.store.prepare()?;
        let steps = costs.iter().map(|cost| cost.steps(cost.tokens)).sum();
        progress.begin("Training", steps);

        let split = due.partition_point(Job::is_embedding);
        let embeddings = Queue::new(&due[..split], &costs[..split]);
        let models = Queue::new(&due[split..], &costs[split..]);
        self.run_queue(&embeddings, workers, progress)?;
        self.run_queue(&models, workers, progress)
    }

    /// How many jobs like the largest the machine's memory holds. Fails if not even one.
    fn room_for(&self, jobs: &[Job], costs: &[Cost]) -> Result<usize> {
        let largest = jobs.iter().zip(costs).max_by_key(|(_, cost)| cost.bytes);
        let (Some((job, cost)), Some(free)) = (largest, cost::free_memory()) else {
            return Ok(usize::MAX);
        };
        if cost.bytes > free {
            refuse!(
                Setting,
                "{}: it needs about {} MB of memory, and {} MB are free; lower --hidden or \
                 --words, raise --min-count, or run it elsewhere with --list-jobs",
                self.plan.describe(job),
                thousands(cost.bytes >> 20),
                thousands(free >> 20)
            );
        }
        Ok((free / cost.bytes) as usize)
    }

    fn run_queue(&self, queue: &Queue, workers: usize, progress: &dyn Progress) -> Result<()> {
        let workers = workers.min(queue.jobs.len());
        if workers == 0 {
            return Ok(());
        }
        let threads = (rayon::current_num_threads() / workers).min(MAX_THREADS_PER_JOB);
        std::thread::scope(|scope| {
            let spawn = |_| scope.spawn(|| self.work(queue, threads, progress));
            let handles: Vec<_> = (0..workers).map(spawn).collect();
            for handle in handles {
                match handle.join() {
                    Ok(result) => result?,
                    Err(panic) => std::panic::resume_unwind(panic),
                }
            }
            Ok(())
        })
    }

    /// One worker. After a failure, the others finish the jobs in hand and begin no more.
    fn work(&self, queue: &Queue, threads: usize, progress: &dyn Progress) -> Result<()> {
        // Threads of its own: one that waited in a common pool could be handed a whole second job.
        let pool = match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool,
            Err(cause) => refuse!(Training, "no thread could be started: {cause}"),
        };
        while let Some((job, cost)) = queue.take() {
            if let Err(error) = pool.install(|| self.run_job(job, cost, progress)) {
                queue.close();
                return Err(error);
            }
        }
        Ok(())
    }

    fn run_job(&self, job: &Job, cost: Cost, progress: &dyn Progress) -> Result<()> {
        progress.go_on()?;
        let began = Instant::now();
        let tokens_read = Cell::new(0);
        let advance = |tokens: u64| {
            let before = tokens_read.replace(tokens_read.get() + tokens);
            progress.advance(cost.steps(before + tokens) - cost.steps(before));
        };
        let tick = |tokens| {
            advance(tokens);
            progress.go_on().map_err(|_| Stop::Cancelled)
        };
        let embeddings = self.read_embeddings(job, progress)?;
        match self.train(job, embeddings.as_ref(), &tick) {
            Ok(content) => self.store.write(job, &content)?,
            Err(stop) => return Err(self.explain(job, &stop)),
        }
        // A model may stop sooner than expected.
        advance(cost.tokens);
        if began.elapsed() >= NOTABLE_DURATION {
            progress.note(&format!("finished the {}", self.plan.describe(job)));
        }
        Ok(())
    }

    /// What a model starts from. Always from the file, so that a resumed run starts from the same
    /// rounded numbers.
    fn read_embeddings(&self, job: &Job, progress: &dyn Progress) -> Result<Option<Vectors>> {
        let Some(needed) = job.needs() else {
            return Ok(None);
        };
        let vocabulary = self.trainers[job.spelling].vocabulary(&job.sources.trained);
        let wanted = vocabulary.words.into_iter().collect();
        let dimensions = self.plan.settings.skipgram.dimensions;
        match vec_file::read(&self.store.path(&needed), dimensions, &wanted, progress) {
            Err(Error::Input { place, problem }) => Err(Error::input(
                place,
                format!("{problem}; delete that file, and it is trained again"),
            )),
            other => other.map(Some),
        }
    }

    /// The content of a job's file.
    fn train(&self, job: &Job, embeddings: Option<&Vectors>, tick: Tick) -> Result<String, Stop> {
        let trainer = &self.trainers[job.spelling];
        let settings = &self.plan.settings;
        let trained = &job.sources.trained;
        if job.is_embedding() {
            let start = self.plan.start.as_ref();
            let vectors = trainer.embeddings(trained, start, &settings.skipgram, job.seed, tick)?;
            return Ok(vectors.render());
        }
        let scores =
            trainer.language_model(trained, &job.tested, embeddings, settings, job.seed, tick)?;
        Ok(serde_json::json!(scores).to_string())
    }

    fn explain(&self, job: &Job, stop: &Stop) -> Error {
        let problem = match stop {
            Stop::Cancelled => return Error::Cancelled,
            Stop::EmbeddingsDiverged => embed::DIVERGED.to_owned(),
            Stop::LossDiverged { epoch } => format!(
                "the loss diverged in epoch {epoch}; give a --learning-rate below {}",
                self.plan.settings.learning_rate
            ),
        };
        let job = self.plan.describe(job);
        Error::Training(format!("{job}: {problem}. Finished jobs are kept."))
    }
}
