//! Runs jobs, and keeps each finished one as a file whose name is a hash of all that went into it.
//! So a killed run resumes, processes need not know of each other, and no result is ever stale.

mod cost;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use self::cost::Cost;
use super::lstm::{self, Data, Score, Shape};
use super::vocabulary::{self, Counts, Vocabulary};
use super::{Job, Outcome, Plan, Results, Settings, Vectors, skipgram};
use crate::error::refuse;
use crate::model::corpus::Part;
use crate::model::text::{counted, sha256};
use crate::{Error, Progress, Result, disk};

const PLAN: &str = "jobs/plan.json";

/// A plan, and the folder where its jobs are kept.
pub struct Runner<'a> {
    plan: &'a Plan,
    folder: PathBuf,
    jobs: Vec<Job>,
    /// By spelling.
    lexicons: Vec<Lexicon<'a>>,
}

/// What all the jobs of one spelling share.
struct Lexicon<'a> {
    /// Of each group's training text.
    counts: Vec<Counts<'a>>,
    /// The words that some group's own model knows, and may want a vector for.
    wanted: Vec<&'a str>,
    /// The number of different words in all parts.
    types: usize,
    hash: String,
}

impl Plan {
    /// Leaves the plan in `folder`, for jobs that are run one by one.
    pub fn store(&self, folder: &Path) -> Result<()> {
        disk::write_whole(
            &folder.join(PLAN),
            &serde_json::json!([env!("DAIR_ADAPT_BUILD"), self]).to_string(),
        )
    }

    /// The plan that was last stored in `folder`.
    pub fn stored(folder: &Path) -> Result<Self> {
        let path = folder.join(PLAN);
        let remedy = "`dair adapt SPLIT --list-jobs` writes one, and --out names its folder";
        let bytes = std::fs::read(&path).map_err(|cause| {
            Error::input(
                path.display(),
                format!("no plan can be read ({cause}); {remedy}"),
            )
        })?;
        match serde_json::from_slice::<(String, Self)>(&bytes) {
            Ok((build, plan)) if build == env!("DAIR_ADAPT_BUILD") => Ok(plan),
            _ => Err(Error::input(
                path.display(),
                format!("this is no plan of this version of dair; {remedy}"),
            )),
        }
    }
}

impl<'a> Runner<'a> {
    /// Nothing is read or written yet.
    pub fn new(plan: &'a Plan, folder: &Path) -> Self {
        let start = sha256(serde_json::json!(plan.start).to_string());
        let lexicon = |groups: &'a Vec<[String; 3]>| {
            let counts: Vec<Counts> = groups
                .par_iter()
                .map(|parts| vocabulary::count(&parts[0]))
                .collect();
            let common = counts
                .iter()
                .flatten()
                .filter(|(_, count)| **count >= plan.settings.skipgram.min_count);
            let mut wanted: Vec<&str> = common
                .map(|(word, _)| *word)
                .collect::<HashSet<_>>()
                .into_iter()
                .collect();
            wanted.sort_unstable();
            let types = groups
                .iter()
                .flatten()
                .flat_map(|text| text.split_ascii_whitespace())
                .collect::<HashSet<_>>()
                .len();
            let hash = sha256(groups.iter().flatten().map(sha256).collect::<String>() + &start);
            Lexicon {
                counts,
                wanted,
                types,
                hash,
            }
        };
        Self {
            plan,
            folder: folder.to_owned(),
            jobs: plan.jobs(),
            lexicons: plan.sentences.par_iter().map(lexicon).collect(),
        }
    }

    /// The file that holds a job's result once it is finished.
    pub fn path(&self, job: &Job) -> PathBuf {
        let settings = &self.plan.settings;
        // Which other jobs are run makes no difference to this one.
        let model = (!job.is_embedding()).then(|| Settings {
            tasks: Vec::new(),
            seeds: Vec::new(),
            ..settings.clone()
        });
        let inputs = (
            env!("DAIR_ADAPT_BUILD"),
            &self.lexicons[job.spelling].hash,
            &settings.skipgram,
            model,
            job,
        );
        let hash = sha256(serde_json::json!(inputs).to_string());
        self.folder.join(format!(
            "jobs/{}.{}",
            &hash[..20],
            if job.is_embedding() { "vec" } else { "json" }
        ))
    }

    /// Whether a job's result is there.
    pub fn is_done(&self, job: &Job) -> bool {
        match job.is_embedding() {
            true => self.path(job).is_file(),
            false => self.scores(job).is_some(),
        }
    }

    fn scores(&self, job: &Job) -> Option<Vec<Score>> {
        let scores: Vec<Score> =
            serde_json::from_slice(&std::fs::read(self.path(job)).ok()?).ok()?;
        (scores.len() == job.tested.len()).then_some(scores)
    }

    fn vocabulary(&self, job: &Job) -> Vocabulary<'a> {
        let counts = &self.lexicons[job.spelling].counts;
        Vocabulary::new(
            job.trained.iter().map(|&group| &counts[group]),
            self.plan.settings.skipgram.min_count,
        )
    }

    fn costs(&self, jobs: &[Job]) -> Vec<Cost> {
        let mut sizes = HashMap::default();
        let mut cost = |job: &Job| {
            let (words, tokens) = *sizes
                .entry((job.spelling, job.trained.clone()))
                .or_insert_with(|| {
                    let vocabulary = self.vocabulary(job);
                    (vocabulary.words.len(), vocabulary.tokens())
                });
            let settings = &self.plan.settings;
            match job.is_embedding() {
                true => Cost::of_embeddings(
                    words,
                    self.lexicons[job.spelling].wanted.len(),
                    tokens,
                    &settings.skipgram,
                ),
                false => Cost::of_model(Shape::new(words, settings), tokens, settings),
            }
        };
        jobs.iter().map(&mut cost).collect()
    }

    /// About how many bytes each job needs.
    pub fn memory(&self) -> Vec<u64> {
        self.costs(&self.jobs)
            .iter()
            .map(|cost| cost.bytes)
            .collect()
    }

    /// How many jobs there are, and about how long those that are not finished take on one core.
    pub fn estimate(&self) -> String {
        let due = self.due(&self.jobs);
        format!(
            "{}, of which {} are to run: {} of one core",
            counted(self.jobs.len(), "job"),
            due.len(),
            cost::time(&self.costs(&due), 1)
        )
    }

    /// Those of `jobs` that are not finished, after any unfinished embeddings that they need.
    fn due(&self, jobs: &[Job]) -> Vec<Job> {
        let due: Vec<&Job> = jobs.iter().filter(|job| !self.is_done(job)).collect();
        let needed: std::collections::BTreeSet<Job> = due
            .iter()
            .flat_map(|&job| job.needs().into_iter().chain([job.clone()]))
            .collect();
        self.jobs
            .iter()
            .filter(|job| needed.contains(job) && !self.is_done(job))
            .cloned()
            .collect()
    }

    /// Runs one job by its number, and its embeddings first if they are not there.
    pub fn run_job(&self, number: usize, progress: &dyn Progress) -> Result<()> {
        match self.jobs.get(number.wrapping_sub(1)..number) {
            Some(job) => self.run_jobs(job, progress),
            None => refuse!(
                Setting,
                "there is no job {number}; they are numbered from 1 to {}",
                self.jobs.len()
            ),
        }
    }

    /// Runs every job that is not finished, and collects them all.
    pub fn run(&self, progress: &dyn Progress) -> Result<Results> {
        self.run_jobs(
            &self.jobs[self.jobs.partition_point(Job::is_embedding)..],
            progress,
        )?;
        self.collect()
    }

    fn run_jobs(&self, jobs: &[Job], progress: &dyn Progress) -> Result<()> {
        let due = self.due(jobs);
        let costs = self.costs(&due);
        let Some((largest, cost)) = due.iter().zip(&costs).max_by_key(|(_, cost)| cost.bytes)
        else {
            progress.note("nothing is left to train");
            return Ok(());
        };
        let at_once = cost
            .at_once()
            .map_err(|problem| Error::input(self.plan.describe(largest), problem))?;
        let workers = rayon::current_num_threads().min(at_once);
        let time = cost::time(&costs, workers.min(jobs.len()));
        progress.note(&format!(
            "{} to run, of {} in all: {time}",
            counted(due.len(), "job"),
            self.jobs.len()
        ));
        let folder = self.folder.join("jobs");
        std::fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        progress.begin("Training", costs.iter().map(Cost::work).sum());
        let due: Vec<(&Job, &Cost)> = due.iter().zip(&costs).collect();
        let (embeddings, models) = due.split_at(due.partition_point(|(job, _)| job.is_embedding()));
        [embeddings, models]
            .into_iter()
            .try_for_each(|stage| self.run_stage(stage, workers.min(stage.len()), progress))
    }

    /// Each worker has threads of its own: one that waited in a common pool could be handed a whole second job.
    fn run_stage(
        &self,
        jobs: &[(&Job, &Cost)],
        workers: usize,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (queue, threads) = (
            Mutex::new(jobs.iter()),
            (rayon::current_num_threads() / workers.max(1)).min(2),
        );
        let next = || queue.lock().ok()?.next();
        let work = || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            let pool = pool
                .map_err(|error| Error::Setting(format!("no thread could be started: {error}")))?;
            while let Some((job, cost)) = next() {
                let (began, left) = (std::time::Instant::now(), AtomicU64::new(cost.tokens));
                let tick = |tokens: u64| {
                    let tokens = tokens.min(left.load(Ordering::Relaxed));
                    left.fetch_sub(tokens, Ordering::Relaxed);
                    progress.advance(Cost { tokens, ..**cost }.work());
                };
                if let Err(error) = pool.install(|| self.train(job, &tick)) {
                    while next().is_some() {}
                    refuse!(
                        Setting,
                        "{}: {error}. Finished jobs are kept.",
                        self.plan.describe(job)
                    );
                }
                tick(u64::MAX);
                if began.elapsed().as_secs() >= 10 {
                    progress.note(&format!("finished the {}", self.plan.describe(job)));
                }
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let handles: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            handles.into_iter().try_for_each(|handle| {
                handle
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn train(&self, job: &Job, tick: &dyn Fn(u64)) -> Result<()> {
        let (settings, lexicon, vocabulary) = (
            &self.plan.settings,
            &self.lexicons[job.spelling],
            self.vocabulary(job),
        );
        let text = |group: usize, part: Part| {
            self.plan.sentences[job.spelling][group][part as usize].as_str()
        };
        let train: Vec<&str> = job
            .trained
            .iter()
            .map(|&group| text(group, Part::Train))
            .collect();
        let result = if job.is_embedding() {
            let start = self.plan.start.as_ref();
            skipgram::train(
                &train,
                &vocabulary,
                &lexicon.wanted,
                start,
                &settings.skipgram,
                job.seed,
                tick,
            )?
            .render()
        } else {
            // Always from the file, so that a resumed run starts from the same rounded numbers.
            let read = |needed: Job| {
                Vectors::read(
                    &self.path(&needed),
                    settings.skipgram.dimensions,
                    &vocabulary.words.iter().copied().collect(),
                )
            };
            let damaged = |error| {
                Error::Setting(format!(
                    "{error}; delete that file, and it is trained again"
                ))
            };
            let vectors = job.needs().map(read).transpose().map_err(damaged)?;
            let held_out = job
                .tested
                .iter()
                .map(|&group| [Part::Valid, Part::Test].map(|part| text(group, part)))
                .collect();
            let data = Data {
                train,
                held_out,
                types: lexicon.types,
            };
            serde_json::json!(lstm::train(
                &data,
                &vocabulary,
                vectors.as_ref(),
                settings,
                job.seed,
                tick
            )?)
            .to_string()
        };
        disk::write_whole(&self.path(job), &result)
    }

    /// The results of all jobs. Fails, with their numbers, if some are not finished.
    pub fn collect(&self) -> Result<Results> {
        let (mut scores, mut missing) = (HashMap::default(), Vec::new());
        for (number, job) in (1usize..)
            .zip(&self.jobs)
            .filter(|(_, job)| !job.is_embedding())
        {
            match self.scores(job) {
                None => missing.push(number),
                Some(found) => scores.extend(
                    job.tested
                        .iter()
                        .map(|&tested| {
                            (job.spelling, job.seed, &job.trained, &job.embedded, tested)
                        })
                        .zip(found),
                ),
            }
        }
        if !missing.is_empty() {
            let range = |run: &[usize]| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            };
            let ranges: Vec<String> = missing.chunk_by(|a, b| a + 1 == *b).map(range).collect();
            refuse!(
                Setting,
                "these jobs are not finished: {}; run each with --job",
                ranges.join(",")
            );
        }
        let (questions, mut outcomes) = (self.plan.questions(), Vec::new());
        for spelling in 0..self.plan.spellings.len() {
            for question in &questions {
                let score = |&seed| {
                    scores[&(
                        spelling,
                        seed,
                        &question.trained,
                        &question.embedded,
                        question.tested,
                    )]
                        .clone()
                };
                outcomes.push(Outcome {
                    spelling,
                    group: question.tested,
                    task: question.task,
                    embedded: question.embedded.clone(),
                    scores: self.plan.settings.seeds.iter().map(score).collect(),
                });
            }
        }
        Ok(Results { outcomes })
    }
}
