//! What an adaptation run is to do: its sentences in each spelling, its settings and its jobs.

use std::path::Path;

use foldhash::HashSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::jobs::{self, Job, Question};
use super::vocabulary::{self, Vocabulary};
use super::{Settings, Task, Vectors};
use crate::error::refuse;
use crate::model::corpus::{Corpus, Label, Part, Text};
use crate::model::metadata::language;
use crate::model::text::{count_words, nfc, thousands};
use crate::rules::{Rules, sentences};
use crate::split::Overlap;
use crate::{Progress, Result};

/// The fewest words in each [`Part`] that a model can be trained and scored on at all.
const MIN_WORDS: [u64; 3] = [100, 20, 20];

/// A longer sentence is cut, so that a text without full stops does not hold up a whole batch.
const LONGEST_SENTENCE: usize = 500;

/// With more groups than this, Experiment II alone would have over ten thousand jobs.
const MAX_GROUPS: usize = 100;

/// By group and [`Part`]: lower-case words, a sentence to a line.
pub(super) type Sentences = Vec<[String; 3]>;

/// Everything that the jobs need, so that they can run where the catalogue is not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// What the report is called.
    pub title: String,
    /// What its reader should know first.
    pub notes: Vec<String>,
    /// What is trained, and how.
    pub settings: Settings,
    /// The groups, which the paper calls parts.
    pub labels: Vec<Label>,
    /// `original`, and with rules `demutated` or `transcribed`.
    pub spellings: Vec<String>,
    /// By spelling.
    pub(super) sentences: Vec<Sentences>,
    pub(super) start: Option<Vectors>,
}

impl Plan {
    /// Prepares a split that has a validation part. With `rules` there is a second spelling, which
    /// for Irish is by default the demutated one. Held-out text that stands in training text is an error, unless allowed.
    pub fn new(
        corpus: Corpus,
        rules: Option<Rules>,
        mut settings: Settings,
        allow_overlap: bool,
        progress: &dyn Progress,
    ) -> Result<Self> {
        settings.check()?;
        let labels: Vec<Label> = corpus
            .groups
            .iter()
            .map(|group| group.label.clone())
            .collect();
        if !(1..=MAX_GROUPS).contains(&labels.len()) {
            refuse!(
                Setting,
                "adaptation takes from 1 to {MAX_GROUPS} groups, not {}",
                labels.len()
            );
        }
        if let Some(group) = corpus
            .groups
            .iter()
            .find(|group| group.part(Part::Valid).is_empty())
        {
            refuse!(
                Setting,
                "{} has no validation texts, which tell training when to stop; split with --parts or --valid-words, or put some in valid/{0}",
                group.label.name
            );
        }
        corpus.check_measurable()?;
        let mut notes = Vec::new();
        for part in [Part::Test, Part::Valid] {
            notes
                .extend(Overlap::of_part(&corpus, part, progress)?.permit(&corpus, allow_overlap)?);
        }
        let rules = match rules {
            None if corpus
                .groups
                .iter()
                .all(|group| group.part(Part::Train).iter().any(is_irish)) =>
            {
                Some(Rules::load("ga-demutate", Path::new(""))?)
            }
            rules => rules,
        };
        if settings.tasks.iter().any(|&task| task != Task::Pairs) {
            settings.tasks.push(Task::Baseline);
        }
        settings.tasks = Task::ALL
            .into_iter()
            .filter(|task| settings.tasks.contains(task))
            .collect();
        if labels.len() == 1
            && settings
                .tasks
                .iter()
                .any(|&task| task > Task::OwnEmbeddings)
        {
            settings.tasks = vec![Task::Baseline, Task::OwnEmbeddings];
            notes.push("with one group, only the baseline and task 1.1 can be run".to_owned());
        }

        let mut corpus = in_sentences(corpus);
        if let Some(most) = settings
            .most_words
            .filter(|&most| sample(&mut corpus, most))
        {
            notes.push(format!(
                "the models saw a sample of at most {} training words from each group; --preset paper uses all",
                thousands(most)
            ));
        }
        let (mut spellings, mut sentences) = (
            vec!["original".to_owned()],
            vec![in_spelling(&corpus, None, progress)?],
        );
        if let Some(rules) = &rules {
            let demutates = rules.sets().iter().all(|set| set.name == "ga-demutate");
            spellings.push(
                if demutates {
                    "demutated"
                } else {
                    "transcribed"
                }
                .to_owned(),
            );
            sentences.push(in_spelling(&corpus, Some(rules), progress)?);
        }
        let plan = Self {
            title: "Temporal domain adaptation".to_owned(),
            notes,
            settings,
            labels,
            spellings,
            sentences,
            start: None,
        };
        plan.check_sizes().map(|()| plan)
    }

    /// Has all embeddings start from those in a `.vec` file.
    pub fn start_from(&mut self, path: &Path) -> Result<()> {
        let texts = self
            .sentences
            .iter()
            .flatten()
            .map(|parts| &parts[Part::Train as usize]);
        let wanted: HashSet<&str> = texts
            .flat_map(|text| vocabulary::count(text).into_keys())
            .collect();
        let start = Vectors::read(path, self.settings.skipgram.dimensions, &wanted)?;
        self.notes.push(format!(
            "embeddings start from {}, which has {} of the {} different training words; whether it has seen the test texts cannot be checked",
            path.file_name().unwrap_or_default().display(),
            thousands(start.words.len() as u64),
            thousands(wanted.len() as u64)
        ));
        self.start = Some(start);
        Ok(())
    }

    /// Every job, in the order of their numbers.
    pub fn jobs(&self) -> Vec<Job> {
        Job::all(
            &self.questions(),
            self.spellings.len(),
            &self.settings.seeds,
        )
    }

    pub(super) fn questions(&self) -> Vec<Question> {
        jobs::questions(&self.settings.tasks, self.labels.len())
    }

    /// Some groups in a few words.
    pub fn name_of(&self, groups: &[usize]) -> String {
        match (
            groups,
            (0..self.labels.len()).find(|group| !groups.contains(group)),
        ) {
            (&[only], _) => self.labels[only].name.clone(),
            (_, Some(missing)) => format!("all but {}", self.labels[missing].name),
            (_, None) => "all".to_owned(),
        }
    }

    /// A job in a few words.
    pub fn describe(&self, job: &Job) -> String {
        let kind = if job.is_embedding() {
            "embeddings"
        } else {
            "model"
        };
        let with = job
            .embedded
            .as_ref()
            .map(|groups| format!(" with embeddings of {}", self.name_of(groups)));
        let (of, spelling) = (self.name_of(&job.trained), &self.spellings[job.spelling]);
        format!(
            "{kind} of {of}{}, {spelling}, seed {}",
            with.unwrap_or_default(),
            job.seed
        )
    }

    fn check_sizes(&self) -> Result<()> {
        for (label, parts) in self
            .sentences
            .iter()
            .flat_map(|sentences| self.labels.iter().zip(sentences))
        {
            for (part, (text, fewest)) in Part::ALL.into_iter().zip(parts.iter().zip(MIN_WORDS)) {
                if count_words(text) < fewest {
                    refuse!(
                        Setting,
                        "{} is too small: its {} part has {} words, and needs {fewest}; add texts, or split into fewer groups",
                        label.name,
                        part.name(),
                        count_words(text)
                    );
                }
            }
            let min_count = self.settings.skipgram.min_count;
            if Vocabulary::new([&vocabulary::count(&parts[0])], min_count)
                .real_words()
                .len()
                < 10
            {
                refuse!(
                    Setting,
                    "{} is too small: fewer than ten of its words occur {min_count} times; add texts, or lower --min-count",
                    label.name
                );
            }
        }
        Ok(())
    }
}

fn is_irish(text: &Text) -> bool {
    text.metadata
        .get("language")
        .map(language::modern)
        .or_else(|| language::guess(&text.body))
        == Some("ga")
}

/// Rules may drop the full stops and may need the capitals, so cutting comes before them and lower case after.
pub(super) fn in_sentences(mut corpus: Corpus) -> Corpus {
    corpus.rewrite(|body| sentences::cut(&nfc(body)));
    corpus
}

pub(super) fn in_spelling(
    corpus: &Corpus,
    rules: Option<&Rules>,
    progress: &dyn Progress,
) -> Result<Sentences> {
    let respelt = rules
        .map(|rules| rules.apply_to(corpus, progress))
        .transpose()?;
    let lines = |text: &Text| {
        let (lower, mut lines) = (text.body.to_lowercase().replace('’', "'"), String::new());
        for line in lower.lines() {
            for words in line
                .split_ascii_whitespace()
                .collect::<Vec<_>>()
                .chunks(LONGEST_SENTENCE)
            {
                lines.extend([&words.join(" "), "\n"]);
            }
        }
        lines
    };
    let groups = respelt.as_ref().unwrap_or(corpus).groups.par_iter();
    Ok(groups
        .map(|group| Part::ALL.map(|part| group.parts[part].par_iter().map(lines).collect()))
        .collect())
}

/// Thins each part evenly, sentence by sentence, so that every text keeps its share. Says whether any was too long.
fn sample(corpus: &mut Corpus, most: u64) -> bool {
    let mut thinned = false;
    for (texts, most) in corpus
        .groups
        .iter_mut()
        .flat_map(|group| group.parts.iter_mut().zip([most, most / 5, most / 5]))
    {
        let all: u64 = texts.iter().map(|text| count_words(&text.body)).sum();
        let (mut seen, mut kept) = (0, 0);
        let mut keeps = |line: &&str| {
            let words = count_words(line);
            let is_due = (kept as f64) <= seen as f64 * most as f64 / all as f64 && kept < most;
            (seen, kept) = (seen + words, kept + if is_due { words } else { 0 });
            is_due
        };
        if all > most {
            texts.iter_mut().for_each(|text| {
                text.body = text.body.split_inclusive('\n').filter(&mut keeps).collect()
            });
            thinned = true;
        }
    }
    thinned
}
