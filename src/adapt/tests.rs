use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::*;
use crate::Error;
use crate::model::corpus::{ByPart, Group, Text};
use crate::output::Format;

/// Sentences of ten words, from a vocabulary of 23.
fn text(words: usize, stride: usize) -> Vec<Text> {
    let mut body = String::new();
    for at in 0..words {
        let letter = char::from(b'a' + (at * stride % 23) as u8);
        let end = if at % 10 == 9 { ".\n" } else { " " };
        body += &format!("k{letter}{letter}{end}");
    }
    vec![Text {
        body,
        ..Text::default()
    }]
}

/// Three jobs: embeddings, the baseline, and a model with the embeddings.
fn tiny(folder: &Path, patience: usize) -> Adaptation {
    let group = Group {
        parts: ByPart {
            train: text(300, 1),
            valid: text(40, 2),
            test: text(40, 3),
        },
        ..Group::default()
    };
    let settings = Settings {
        tasks: vec![Task::OwnEmbeddings],
        skipgram: Skipgram {
            dimensions: 4,
            ..Skipgram::default()
        },
        hidden: Some(4),
        patience,
        max_epochs: patience,
        ..Settings::new(Preset::Quick)
    };
    let corpus = Corpus {
        groups: vec![group],
    };
    Adaptation::new(corpus, None, settings, folder, &()).unwrap()
}

fn done(adaptation: &Adaptation) -> Vec<bool> {
    let statuses = adaptation.statuses(&()).unwrap();
    statuses.iter().map(|status| status.is_done).collect()
}

/// Cancels once training has reported progress so many times.
struct CancelAfter(AtomicU64);

impl Progress for CancelAfter {
    fn advance(&self, _: u64) {
        let left = self.0.load(Ordering::Relaxed);
        self.0.store(left.saturating_sub(1), Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) == 0
    }
}

#[derive(Default)]
struct Warnings(Mutex<String>);

impl Progress for Warnings {
    fn warn(&self, message: &str) {
        *self.0.lock().unwrap() += message;
    }
}

#[test]
fn cancelling_stops_within_a_job_and_keeps_the_finished_ones() {
    let folder = tempfile::tempdir().unwrap();
    // Uncancelled, each model would take a thousand epochs.
    let adaptation = tiny(folder.path(), 1000);
    for (reports, expected) in [(2, [false, false, false]), (50, [true, false, false])] {
        let stopped = adaptation.run(&CancelAfter(reports.into()));
        assert!(matches!(stopped, Err(Error::Cancelled)));
        assert_eq!(done(&adaptation), expected);
    }
    let files = folder.path().join("jobs").read_dir().unwrap();
    assert_eq!(files.count(), 1);
}

#[test]
fn embedding_can_be_cancelled_within_an_epoch() {
    let settings = Skipgram {
        epochs: Some(1),
        ..Skipgram::default()
    };
    let stopped = settings.embed(text(5000, 1), None, None, 1, &CancelAfter(2.into()));
    assert!(matches!(stopped, Err(Error::Cancelled)));
}

#[test]
fn tables_are_found_by_name_once_the_jobs_are_finished() {
    let folder = tempfile::tempdir().unwrap();
    let adaptation = tiny(folder.path(), 2);
    let early = adaptation.table("scores").unwrap_err();
    assert!(early.to_string().contains("not finished: 2-3"));
    adaptation.run(&()).unwrap();
    let gains = adaptation.table("gain-original-token").unwrap();
    let written = std::fs::read_to_string(folder.path().join("tables/gain-original-token.csv"));
    assert_eq!(written.unwrap(), gains.render(Format::Csv));
    assert_eq!(adaptation.table("epochs").unwrap().len(), 2 * 2);
    let unknown = adaptation.table("gains");
    assert!(matches!(unknown, Err(Error::NotFound(names)) if names.contains("baseline")));
}

#[test]
fn a_result_that_cannot_be_read_is_never_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let adaptation = tiny(folder.path(), 1);
    adaptation.run(&()).unwrap();
    let file = |at: usize| adaptation.store.path(&adaptation.jobs[at]);

    for content in ["[{", "[]"] {
        std::fs::write(file(1), content).unwrap();
        assert!(matches!(adaptation.collect(&()), Err(Error::Input { .. })));
        let warnings = Warnings::default();
        adaptation.run(&warnings).unwrap();
        assert!(warnings.0.lock().unwrap().contains("is damaged"));
        assert_eq!(done(&adaptation), [true; 3]);
    }

    std::fs::write(file(0), "24 4\n").unwrap();
    std::fs::remove_file(file(2)).unwrap();
    let cut_short = adaptation.run(&()).unwrap_err();
    assert!(cut_short.to_string().contains("delete that file"));

    std::fs::create_dir(file(2)).unwrap();
    assert!(matches!(adaptation.run(&()), Err(Error::Io { .. })));
}

#[test]
fn a_missing_a_damaged_and_an_outdated_plan_are_told_apart() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Adaptation::open(folder.path());
    assert!(matches!(open(), Err(Error::NotFound(_))));
    tiny(folder.path(), 1).store().unwrap();
    assert_eq!(open().unwrap().jobs.len(), 3);

    let path = folder.path().join("jobs/plan.json");
    let stored = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, stored.replace(env!("DAIR_ADAPT_BUILD"), "0")).unwrap();
    assert!(matches!(open(), Err(Error::OutOfDate(_))));
    for damaged in [&stored[..100], &stored.replace("\"Baseline\",", "")] {
        std::fs::write(&path, damaged).unwrap();
        assert!(matches!(open(), Err(Error::Input { .. })));
    }
}
