use super::{Folder, Row, invented, parse};

/// Models that take moments even without optimisation.
const TINY: &str = "--dimensions 8 --hidden 8 --epochs 2 --embedding-epochs 1";

fn with_split() -> Folder {
    let folder = Folder::new();
    for (seed, group) in [(0, "early"), (3, "late")] {
        for (at, (part, words)) in (seed..).zip([("train", 300), ("valid", 40), ("test", 40)]) {
            folder.write(&format!("c/{part}/{group}.txt"), invented(at, words));
        }
    }
    folder
}

#[test]
fn the_irish_sample_gives_both_experiments_in_both_spellings() {
    let folder = Folder::new();
    let rows = folder.rows(&format!("adapt sample-ga {TINY}"));
    assert_eq!(rows.len(), 2 * 3 * (6 + 3));
    let number = |row: &Row, column: &str| row[column].parse::<f64>().unwrap();
    let find = |spelling: &str, task: &str| {
        rows.iter()
            .find(|row| row["spelling"] == spelling && row["task"] == task)
            .unwrap()
    };
    let baseline = find("demutated", "baseline");
    let all = find("demutated", "1.3");
    assert!(number(all, "vocabulary") > number(baseline, "vocabulary"));
    let gain =
        100.0 * (number(baseline, "token_perplexity") / number(all, "token_perplexity") - 1.0);
    let gains = parse(&folder.read("adaptation/tables/gain-demutated-token.csv"));
    assert!((number(&gains[0], "1.3") - gain).abs() < 1e-4);
    assert_eq!(
        find("original", "1.1")["token_perplexity"],
        find("original", "2")["token_perplexity"]
    );
    assert!(folder.read("adaptation/report.html").contains("invented"));
    assert!(folder.path("adaptation/figures/nip-demutated.svg").exists());
}

#[test]
fn jobs_in_separate_processes_and_any_order_give_what_one_run_gives() {
    let folder = with_split();
    let options = format!("--dir c {TINY} --tasks 1.1,1.5 --seeds 2");
    let whole = folder.run(&format!("adapt {options} --threads 1 --out whole"));
    assert!(whole.contains("1.5_sd"));
    let jobs = folder.rows(&format!("adapt {options} --list-jobs"));
    std::fs::remove_dir_all(folder.path("c")).unwrap();
    folder.fails("adapt --collect", &["not finished: 5-12"]);
    folder.fails("adapt --job 13", &["from 1 to 12"]);
    let start = |job: &Row| {
        folder
            .command(&format!("adapt -q --threads 2 --job {}", job["job"]))
            .spawn()
            .unwrap()
    };
    let running: Vec<_> = jobs.iter().rev().map(start).collect();
    for mut job in running {
        assert!(job.wait().unwrap().success());
    }
    assert_eq!(folder.run("adapt --collect"), whole);
}

#[test]
fn only_what_is_missing_or_changed_is_trained_again() {
    let folder = with_split();
    let command = format!("adapt --dir c {TINY} --tasks 1.1");
    let first = folder.run(&command);
    let notes = |more: &str| folder.exits(0, &format!("{command}{more}")).1;
    let jobs = folder.rows(&format!("{command} --list-jobs"));
    folder.write(&jobs[2]["file"], "[{");
    folder.fails("adapt --collect", &[&jobs[2]["file"], "is damaged"]);
    let repair = notes("");
    assert!(repair.contains("warning: ") && repair.contains("1 job to run"));
    assert!(notes("").contains("nothing is left"));
    assert!(notes(" --allow-overlap").contains("nothing is left"));
    assert!(notes(" --learning-rate 0.01").contains("4 jobs to run"));
    folder.fails(
        &format!("{command} --learning-rate 10000"),
        &["diverged", "--learning-rate", "kept"],
    );
    assert_eq!(folder.run(&command), first);
    folder.write("c/train/late.txt", invented(9, 300));
    assert!(folder.run(&command) != first);
}

#[test]
fn test_text_reaches_neither_the_embeddings_nor_the_training() {
    let folder = with_split();
    let command = format!("adapt --dir c {TINY} --tasks 1.3");
    let valid_perplexities = || -> Vec<String> {
        let rows = folder.rows(&command);
        let valid = |row: &Row| row["valid_perplexity"].clone();
        rows.iter().map(valid).collect()
    };
    let embeddings = || {
        folder.run(&command);
        let jobs = folder.rows(&format!("{command} --list-jobs"));
        folder.read(&jobs[0]["file"])
    };
    let valid_before = valid_perplexities();
    let embeddings_before = embeddings();
    folder.write("c/test/late.txt", "other words. ".repeat(30));
    assert_eq!(valid_perplexities(), valid_before);
    assert_eq!(embeddings(), embeddings_before);
    folder.write("c/valid/late.txt", "more words. ".repeat(30));
    assert_eq!(embeddings(), embeddings_before);
    folder.write("c/valid/late.txt", folder.read("c/train/early.txt"));
    folder.fails(&command, &["of valid late stands in train early"]);
}

#[test]
fn what_cannot_be_trained_is_refused_before_any_work() {
    let folder = with_split();
    folder.write(
        "start.vec",
        folder.run("embed c/train --dimensions 6 --embedding-epochs 1"),
    );
    folder.fails(
        "adapt --dir c --vectors start.vec",
        &["start.vec, line 1", "--dimensions 6"],
    );
    folder.fails(
        "adapt --dir c --hidden 100000 --dimensions 2000",
        &["MB of memory", "--hidden"],
    );
    folder.exits(2, "adapt --dir c --hidden 0");
    folder.exits(2, "adapt --job 1 --hidden 8");
    folder.write("c/train/late.txt", invented(9, 50));
    folder.fails(
        "adapt --dir c",
        &["late is too small", "train part has 50 words"],
    );
    std::fs::remove_dir_all(folder.path("c/valid")).unwrap();
    folder.fails("adapt --dir c", &["no validation texts", "--valid-words"]);
    assert!(!folder.path("adaptation").exists());
}
