//! dair replaces only what it wrote, leaves no litter, and never reads its own output.

use super::{Folder, parse};

#[test]
fn an_edited_file_is_never_replaced() {
    let folder = Folder::with_study();
    folder.run("run study.toml");
    let edited = folder.read("tables/matrix-original.tex") + "% my caption\n";
    folder.write("tables/matrix-original.tex", &edited);
    assert!(
        folder
            .exits(0, "run study.toml")
            .1
            .contains("matrix-original.tex was edited")
    );

    folder.write(
        "study.toml",
        format!("order = 3\n{}", folder.read("study.toml")),
    );
    let before = folder.copy(&["tables", "report.html", "dair.lock"]).files();
    folder.fails(
        "run study.toml",
        &["matrix-original.tex: this file was edited"],
    );
    assert!(folder.copy(&["tables", "report.html", "dair.lock"]).files() == before);
    folder.rename("tables/matrix-original.tex", "tables/mine.tex");
    folder.run("run study.toml");
    assert_eq!(folder.read("tables/mine.tex"), edited);
}

#[test]
fn another_studys_report_is_never_replaced_but_a_renamed_study_is_the_same() {
    let folder = Folder::with_study();
    folder.run("run study.toml");
    let before = folder.files();
    folder.fails(
        "run sample",
        &["results of another study, study.toml", "--out sample"],
    );
    assert!(folder.files() == before);
    folder.write(
        "b/study.toml",
        "[[source]]\npath = '../texts'\nmetadata = '../texts.csv'",
    );
    folder.fails("run b/study.toml", &["another study"]);
    folder.rename("study.toml", "paper.toml");
    folder.run("run paper.toml");
    assert_eq!(
        folder.rows("distance paper"),
        parse(&folder.read("tables/distance-original.csv"))
    );
}

#[test]
fn a_split_made_by_hand_is_never_replaced() {
    let folder = Folder::with_study();
    folder.run("add texts --metadata texts.csv");
    let by_hand = folder.rows("split study --seed 9 --test-words 300 --list texts");
    for _ in 0..2 {
        assert!(
            folder
                .exits(0, "run study.toml -q")
                .1
                .contains("the study's is study-2")
        );
    }
    assert_eq!(folder.rows("split study --stored --list texts"), by_hand);
    assert_eq!(
        folder.rows("distance study-2"),
        parse(&folder.read("tables/distance-original.csv"))
    );
}

#[test]
fn its_own_output_is_not_read_as_texts() {
    let folder = Folder::with_library();
    folder.write(
        "study.toml",
        "[[source]]\npath = '.'\nmetadata = 'texts.csv'\n",
    );
    let run = "run study.toml --catalogue texts.sqlite";
    let distances = folder.rows(run);
    folder.run("export study --to exported --catalogue texts.sqlite");
    folder.run("run sample --out elsewhere");
    folder.write(
        "draft.html",
        folder.read("report.html") + "<p>my remarks</p>",
    );
    folder.rename("tables", "old-tables");
    assert_eq!(folder.rows(run), distances);
    assert_eq!(folder.rows("list --catalogue texts.sqlite").len(), 24);
    // Hidden files are often lost on the way.
    let sent = folder.copy(&[
        "texts",
        "texts.csv",
        "study.toml",
        "dair.lock",
        "report.html",
        "tables",
        "figures",
    ]);
    assert_eq!(sent.rows("run study.toml"), distances);
}

#[test]
fn an_export_that_is_read_back_has_its_metadata() {
    let folder = Folder::with_study();
    folder.run("add texts --set variety=north");
    folder.run("run study.toml");
    folder.run("export study --to e");
    let back = folder.copy(&["e/train", "e/test", "e/manifest.csv"]);
    back.run("add e");
    for row in parse(&back.read("e/manifest.csv")) {
        for field in [
            "year", "author", "genre", "language", "variety", "part", "words",
        ] {
            assert_eq!(
                back.field(&format!("file={}", row["file"]), field),
                row[field]
            );
        }
    }
    folder.run("export study --to v --as vertical");
    assert_eq!(
        folder.rows("extract v").len(),
        parse(&folder.read("v/manifest.csv")).len()
    );
    back.run("split again --ready-made");
    assert_eq!(back.rows("distance again"), folder.rows("distance study"));
    assert!(
        back.rows("extract e/test/XX-1")
            .iter()
            .all(|row| row["language"] == "xx")
    );
}

#[test]
fn an_export_goes_into_its_folder_and_clears_what_a_killed_one_left() {
    let folder = Folder::with_study();
    folder.run("run study.toml");
    folder.write("e/.dair-partial-abc/train/1.txt", "half");
    #[cfg(unix)]
    let inode = || std::os::unix::fs::MetadataExt::ino(&folder.path("e").metadata().unwrap());
    #[cfg(unix)]
    let before = inode();
    folder.run("export study --to e");
    assert!(folder.files().keys().all(|name| !name.contains("partial")));
    #[cfg(unix)]
    assert_eq!(inode(), before);
}

#[test]
fn control_characters_reach_neither_the_terminal_nor_a_vertical_file() {
    let folder = Folder::with_study();
    folder.write(
        "study.toml",
        format!(
            "title = \"a\\u001b[35mb\"\n{}set.licence = \"c\\u0001d\"",
            folder.read("study.toml")
        ),
    );
    folder.write(
        "texts.csv",
        folder.read("texts.csv").replace("Author ", "A\u{1}"),
    );
    let printed = folder.run("run study.toml");
    folder.run("export study --to e --as vertical");
    for written in [printed, folder.read("e/corpus.vrt")] {
        assert!(!written.contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn commands_that_only_read_write_nothing() {
    let folder = Folder::with_study();
    folder.run("add texts --metadata texts.csv");
    folder.run("split s");
    // Screening is due again.
    folder.write("extra.txt", "um texto a mais");
    folder.run("add extra.txt");
    let before = folder.files();
    assert!(before.keys().all(|name| !name.starts_with("dair.db-")));
    for command in [
        "list",
        "show 3.txt",
        "coverage",
        "stats",
        "split s --stored",
        "distance s --repeats 2",
        "explain s XIX-1 XX-1",
        "date extra.txt",
        "audit --dir texts",
    ] {
        folder.run(command);
        assert!(folder.files() == before, "{command}");
    }
}

#[test]
fn a_report_in_the_way_stops_the_work_before_it_begins() {
    let folder = Folder::with_study();
    folder.write(
        "study.toml",
        folder.read("study.toml") + "[split]\nvalid_words = 200",
    );
    folder.write("mine/report.html", "<p>my own");
    folder.run("run study.toml");
    let before = folder.files();
    folder.fails("run study.toml --out mine", &["dair did not write"]);
    folder.fails("adapt study --out .", &["the report of `dair run`"]);
    folder.fails("adapt study.toml --out .", &["the report of `dair run`"]);
    assert!(folder.files() == before);
}

#[test]
fn a_run_names_corrections_that_went_to_another_catalogue() {
    let folder = Folder::with_study();
    folder.run("add texts");
    let warnings = |options: &str| folder.exits(0, &format!("run study.toml -q {options}")).1;
    assert_eq!(warnings("--out a"), "");
    folder.run("set 3.txt year=1700");
    assert!(warnings("--out a").contains("such as 3.txt"));
    assert_eq!(warnings("--out b --catalogue dair.db"), "");
}
