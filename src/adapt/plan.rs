//! What an adaptation run is to do: its sentences in each spelling, its settings and its jobs.

use std::path::Path;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::jobs::{self, Condition, Job};
use super::training::{Vectors, Vocabulary};
use super::{Settings, Task, sentences, vec_file};
use crate::error::refuse;
use crate::model::corpus::{ByPart, Corpus, Group, Part, Text};
use crate::model::label::Label;
use crate::model::metadata::language;
use crate::model::text::{count_words, thousands};
use crate::rules::Rules;
use crate::split::Overlap;
use crate::{Progress, Result};

/// The least that a model can be trained and scored on at all. Set by judgement, like
/// [`MIN_VOCABULARY`]: they stop mistakes, and do not promise a result that means anything.
const MIN_WORDS: ByPart<u64> = ByPart {
    train: 100,
    valid: 20,
    test: 20,
};
const MIN_VOCABULARY: usize = 10;

/// With more groups than this, Experiment II alone would have over ten thousand jobs.
const MAX_GROUPS: usize = 100;

/// The paper's second spelling, which Irish gets unless other rules are given.
const DEMUTATION: &str = "ga-demutate";

/// Everything that the jobs need, so that they can run where the catalogue is not.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Plan {
    pub title: String,
    /// What the report's reader should know first.
    pub notes: Vec<String>,
    pub settings: Settings,
    /// The groups, which the paper calls parts.
    pub labels: Vec<Label>,
    /// The original spelling, and with rules a second one.
    pub spellings: Vec<Spelling>,
    /// What all embeddings start from.
    pub(super) start: Option<Vectors>,
}

/// The corpus in one spelling.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Spelling {
    /// `original`, `demutated` or `transcribed`.
    pub name: String,
    /// Lower-case words, a sentence to a line.
    pub groups: Vec<ByPart<String>>,
}

impl Plan {
    pub(super) fn new(
        mut corpus: Corpus,
        mut rules: Option<Rules>,
        mut settings: Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        settings.check()?;
        check_groups(&corpus)?;
        let mut notes = overlap_notes(&corpus, false, &settings, progress)?;
        if rules.is_none() && corpus.groups.iter().all(has_irish_training_text) {
            rules = Some(Rules::load(DEMUTATION, Path::new(""))?);
        }

        settings.tasks = with_baseline(settings.tasks);
        let is_within_group = |task: &Task| matches!(task, Task::Baseline | Task::OwnEmbeddings);
        if corpus.groups.len() == 1 && !settings.tasks.iter().all(is_within_group) {
            settings.tasks = vec![Task::Baseline, Task::OwnEmbeddings];
            notes.push("with one group, only the baseline and task 1.1 can be run".to_owned());
        }

        sentences::cut(&mut corpus);
        if let Some(max_words) = settings.max_words
            && sentences::sample(&mut corpus, max_words)
        {
            notes.push(format!(
                "the models saw a sample of at most {} training words from each group; \
                 --preset paper uses all",
                thousands(max_words)
            ));
        }
        let mut spellings = vec![Spelling {
            name: "original".to_owned(),
            groups: sentences::in_lower_case(&corpus),
        }];
        if let Some(rules) = &rules {
            let rewritten = rules.apply_to(&corpus, progress)?;
            notes.extend(overlap_notes(&rewritten, true, &settings, progress)?);
            spellings.push(Spelling {
                name: spelling_name(rules).to_owned(),
                groups: sentences::in_lower_case(&rewritten),
            });
        }

        let plan = Self {
            title: "Temporal domain adaptation".to_owned(),
            notes,
            settings,
            labels: corpus.groups.into_iter().map(|group| group.label).collect(),
            spellings,
            start: None,
        };
        for spelling in &plan.spellings {
            for (label, parts) in plan.labels.iter().zip(&spelling.groups) {
                progress.go_on()?;
                check_size(&label.name, parts, plan.settings.skipgram.min_count)?;
            }
        }
        Ok(plan)
    }

    pub(super) fn start_from(&mut self, path: &Path, progress: &dyn Progress) -> Result<()> {
        let mut wanted = HashSet::default();
        for parts in self.spellings.iter().flat_map(|spelling| &spelling.groups) {
            wanted.extend(parts.train.split_ascii_whitespace());
        }
        wanted.insert(Vocabulary::END_WORD);
        let start = vec_file::read(path, self.settings.skipgram.dimensions, &wanted, progress)?;
        self.notes.push(format!(
            "embeddings start from {}, which has {} of the {} different training words; \
             whether it has seen the test texts cannot be checked",
            path.file_name().unwrap_or(path.as_os_str()).display(),
            thousands(start.words.len() as u64),
            thousands(wanted.len() as u64)
        ));
        self.start = Some(start);
        Ok(())
    }

    /// Whether its pieces fit each other, as they may not in a file that was edited.
    pub(super) fn is_consistent(&self) -> bool {
        let has_all_groups = |spelling: &Spelling| spelling.groups.len() == self.labels.len();
        let fits = |start: &Vectors| {
            start.dimensions == self.settings.skipgram.dimensions
                && start.values.len() == start.words.len() * start.dimensions
        };
        self.settings.check().is_ok()
            && self.settings.tasks == with_baseline(self.settings.tasks.clone())
            && !self.labels.is_empty()
            && !self.spellings.is_empty()
            && self.spellings.iter().all(has_all_groups)
            && self.start.as_ref().is_none_or(fits)
    }

    pub(super) fn conditions(&self) -> Vec<Condition> {
        jobs::conditions(&self.settings.tasks, self.labels.len())
    }

    /// Every job, in the order of their numbers.
    pub(super) fn jobs(&self) -> Vec<Job> {
        let seeds = &self.settings.seeds;
        Job::all(&self.conditions(), self.spellings.len(), seeds)
    }

    /// One group, all but one, or all, in a few words.
    pub fn name_of(&self, groups: &[usize]) -> String {
        if let &[only] = groups {
            return self.labels[only].name.clone();
        }
        match (0..self.labels.len()).find(|group| !groups.contains(group)) {
            Some(missing) => format!("all but {}", self.labels[missing].name),
            None => "all".to_owned(),
        }
    }

    /// A job in a few words.
    pub(super) fn describe(&self, job: &Job) -> String {
        let mut what = format!("{} of {}", job.kind(), self.name_of(&job.sources.trained));
        if let Some(groups) = &job.sources.embedded {
            what += &format!(" with embeddings of {}", self.name_of(groups));
        }
        let spelling = &self.spellings[job.spelling].name;
        format!("{what}, {spelling}, seed {}", job.seed)
    }
}

/// The tasks in the paper's order, each once, with the baseline if Experiment I is among them.
fn with_baseline(mut tasks: Vec<Task>) -> Vec<Task> {
    if tasks.iter().any(|&task| task != Task::Pairs) {
        tasks.push(Task::Baseline);
    }
    tasks.sort();
    tasks.dedup();
    tasks
}

fn spelling_name(rules: &Rules) -> &'static str {
    if rules.sets().iter().all(|set| set.name == DEMUTATION) {
        "demutated"
    } else {
        "transcribed"
    }
}

fn has_irish_training_text(group: &Group) -> bool {
    let is_irish = |text: &Text| match text.metadata.get("language") {
        Some(declared) => language::modern(declared) == "ga",
        None => language::guess(&text.body) == Some("ga"),
    };
    group.parts.train.iter().any(is_irish)
}

/// Fails if held-out text stands in training text, unless that is allowed.
fn overlap_notes(
    corpus: &Corpus,
    is_rewritten: bool,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for part in [Part::Test, Part::Valid] {
        let overlap = Overlap::of_part(corpus, part, progress)?;
        notes.extend(overlap.permit(corpus, is_rewritten, settings.allow_overlap)?);
    }
    Ok(notes)
}

fn check_groups(corpus: &Corpus) -> Result<()> {
    let count = corpus.groups.len();
    if !(1..=MAX_GROUPS).contains(&count) {
        refuse!(
            Setting,
            "adaptation takes from 1 to {MAX_GROUPS} groups, not {count}"
        );
    }
    for group in &corpus.groups {
        if group.parts.valid.is_empty() {
            let name = &group.label.name;
            refuse!(
                TooLittleText,
                "{name} has no validation texts, which tell training when to stop; \
                 split with --parts or --valid-words, or put some in valid/{name}"
            );
        }
    }
    corpus.check_measurable()
}

fn check_size(name: &str, parts: &ByPart<String>, min_count: u64) -> Result<()> {
    for part in Part::ALL {
        let words = count_words(&parts[part]);
        if words < MIN_WORDS[part] {
            refuse!(
                TooLittleText,
                "{name} is too small: its {} part has {words} words, and needs {}; \
                 add texts, or split into fewer groups",
                part.name(),
                MIN_WORDS[part]
            );
        }
    }
    if Vocabulary::of(&parts.train, min_count).real_words().len() < MIN_VOCABULARY {
        refuse!(
            TooLittleText,
            "{name} is too small: fewer than {MIN_VOCABULARY} of its words occur {min_count} \
             times; add texts, or lower the minimum count"
        );
    }
    Ok(())
}
