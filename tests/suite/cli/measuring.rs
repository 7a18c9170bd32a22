use std::process::Stdio;

use super::{Folder, invented};

fn split_folder() -> Folder {
    let folder = Folder::new();
    let files = [
        "train/XX-1/a.txt",
        "train/XX-1/b.xt",
        "test/XX-1/c.txt",
        "train/XII-XV.txt",
        "test/XII-XV.txt",
    ];
    for (seed, file) in (0..).zip(files) {
        folder.write(&format!("c/{file}"), invented(seed, 300));
    }
    folder
}

#[test]
fn layout_encoding_and_threads_leave_the_matrix_unchanged() {
    let folder = split_folder();
    let rows = folder.rows("distance --dir c");
    assert_eq!(
        rows.iter().map(|row| &*row["test"]).collect::<Vec<_>>(),
        ["XII-XV", "XX-1", "XII-XV", "XX-1"]
    );
    for file in ["c/train/XX-1/a.txt", "c/test/XII-XV.txt"] {
        let rewrapped = folder.read(file).replace('\n', " ").replace("a ", "a\r\n");
        let decomposed = rewrapped.replace('é', "e\u{301}");
        folder.write(file, format!("\u{feff}{decomposed}"));
    }
    folder.write("c/train/XX-1/.hidden", "zzz");
    assert_eq!(folder.rows("distance --dir c --threads 3"), rows);
    assert_eq!(folder.rows("distance --dir c --raw --threads 1"), rows);
    assert_eq!(
        folder.rows("perplexity --train c/train/XX-1 --test c/test/XII-XV.txt")[0]["perplexity"],
        rows[2]["perplexity"]
    );
}

#[test]
fn overlap_is_refused_unless_it_is_allowed() {
    let folder = split_folder();
    folder.write("c/train/XX-1/copy.txt", folder.read("c/test/XII-XV.txt"));
    folder.fails(
        "distance --dir c",
        &[
            "100.0% of test XII-XV stands in train XX-1",
            "copy.txt",
            "--allow-overlap",
        ],
    );
    let (_, notes) = folder.exits(0, "distance --dir c --allow-overlap");
    assert!(notes.contains("100.0% of test XII-XV"));
}

#[test]
fn a_faulty_folder_is_named() {
    let folder = split_folder();
    folder.write("c/train/XIX-1/a.txt", "só deste lado");
    folder.fails("distance --dir c", &["XIX-1 has no texts in test"]);
    std::fs::create_dir(folder.path("c/test/XIX-1")).unwrap();
    folder.fails("distance --dir c", &["XIX-1: this group is empty"]);
    folder.write("c/test/XIX-1/n.txt", "1 2 3");
    folder.fails("distance --dir c", &["n.txt: the text has no letters"]);
    folder.fails("distance --dir c/train", &["not a split folder"]);
    for wrong in [
        "distance",
        "distance --dir c --order 0",
        "distance --dir c --weights 0,1",
        "set 1",
        "split a --where year=soon",
    ] {
        folder.exits(2, wrong);
    }
}

#[test]
fn rules_are_applied_tested_and_counted() {
    let folder = Folder::new();
    folder.write("t.txt", b"N\xe3o, senhor: a ch\xe1vena do filho\r\n");
    assert_eq!(
        folder.run("normalise --rules common t.txt"),
        "näo senyor a ĉavena do filyo\r\n"
    );
    folder.write(
        "my.rules",
        "a -> b\nexample: a => b\nexample: aa => b\nexample: ca => c\n",
    );
    let (failures, _) = folder.exits(1, "rules test my.rules");
    assert_eq!(failures.matches("my.rules, line").count(), 2);
    let trace = folder.run("rules trace --rules my.rules ca");
    assert!(trace.contains("a -> b"));

    folder.write("ga.txt", "Bean, an bhean; na mban ⁊ ban. 12");
    let row = &folder.rows("stats --dir ga.txt --rules ga-demutate")[0];
    assert_eq!(
        ["tokens", "types", "types_after", "ttr"].map(|column| &row[column]),
        ["7", "7", "5", "1000.00000000"]
    );
    assert_eq!(
        folder.rows("stats --dir ga.txt --rules ga-demutate --min-count 2")[0]["types_after"],
        "2"
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write("long.txt", invented(1, 50_000));
    let mut child = folder
        .command("extract long.txt")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
