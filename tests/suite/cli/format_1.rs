//! A catalogue and a lock that dair 0.1.0 wrote. `tests/format-1/` has them, with what it printed.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use rusqlite::Connection;

use super::{Folder, Row, parse};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/format-1")
        .join(name)
}

fn printed(name: &str) -> Vec<Row> {
    parse(&std::fs::read_to_string(fixture(name)).unwrap())
}

fn project() -> Folder {
    let folder = Folder::new();
    for entry in walkdir::WalkDir::new(fixture("project")) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(fixture("project")).unwrap();
            folder.write(name.to_str().unwrap(), std::fs::read(&path).unwrap());
        }
    }
    let root = folder.path("").canonicalize().unwrap();
    let sql = std::fs::read_to_string(fixture("catalogue.sql")).unwrap();
    database(&folder)
        .execute_batch(&sql.replace("{project}", root.to_str().unwrap()))
        .unwrap();
    folder
}

fn database(folder: &Folder) -> Connection {
    Connection::open(folder.path("dair.db")).unwrap()
}

fn format(folder: &Folder) -> u32 {
    database(folder)
        .pragma_query_value(None, "user_version", |row| row.get(0))
        .unwrap()
}

#[track_caller]
fn assert_whole(folder: &Folder) {
    let mut listed = folder.rows("list");
    for row in &mut listed {
        row.remove("derived_period");
        row.remove("as_listed");
    }
    assert_eq!(listed, printed("list.csv"));
    assert_eq!(folder.rows("distance mine"), printed("mine.csv"));
    assert_eq!(
        folder.run("show mac.txt --text"),
        "um coração que não sabia\n"
    );
}

/// Asserts that the study has the texts, values and settings of its lock, and returns what it said.
/// Its distances differ, since splits are now chosen otherwise.
#[track_caller]
fn run_against_its_lock(folder: &Folder) -> String {
    let said = folder.exits(1, "run study.toml --locked").1;
    assert!(
        said.contains("the same texts and settings give other distances"),
        "{said}"
    );
    said
}

#[test]
fn it_is_read_without_being_written() {
    let folder = project();
    let before = folder.files();
    assert_whole(&folder);
    assert_eq!(folder.exits(0, "list -q").1, "");
    assert!(folder.files() == before);
}

#[test]
fn it_opens_whole_even_when_its_files_are_gone() {
    let folder = project().copy(&["dair.db"]);
    folder.run("fetch tei https://example.org/book.txt --offline");
    assert_eq!(format(&folder), 2);
    assert_whole(&folder);
    folder.run("distance study");
    // The id of a text that was removed is not given again.
    folder.write("new.txt", "um texto novo");
    folder.run("add new.txt");
    assert_eq!(folder.field("file=new.txt", "id"), "14");
}

#[test]
fn its_study_runs_again_where_it_was_or_in_a_copy() {
    let folder = project();
    for project in [&folder.copy(&[""]), &folder] {
        let said = run_against_its_lock(project);
        assert!(
            said.contains("0 texts added") && !said.contains("warning"),
            "{said}"
        );
        project.run("add more");
        assert_whole(project);
        assert!(project.run("show letters.xml#2 --text").ends_with(" ele\n"));
        project.run("run study.toml");
        assert!(project.read("dair.lock").contains("Corrected"));
    }
    let folder = project();
    // What the table gave is the table's again, though it has another name by now.
    folder.write(
        "study.toml",
        folder.read("study.toml").replace("texts.csv", "new.csv"),
    );
    folder.write(
        "new.csv",
        folder
            .read("texts.csv")
            .replace("1.txt,1920,fiction", "1.txt,1920,"),
    );
    folder.run("run study.toml");
    assert_eq!(folder.field("file=1.txt", "genre"), "");
}

#[test]
fn results_whose_hashes_were_not_noted_are_set_aside() {
    let folder = project();
    folder.write(".dair-run", "dair.lock\ntables/texts.tex\n");
    folder.write("tables/texts.tex", "perhaps edited");
    folder.run("run study.toml");
    assert_eq!(
        folder.read("earlier-results/tables/texts.tex"),
        "perhaps edited"
    );
    assert!(!folder.path(".dair-run").exists());
}

#[test]
fn a_copy_whose_folder_of_texts_is_renamed_keeps_its_texts() {
    let original = project();
    let folder = original.copy(&[""]);
    folder.rename("texts", "corpus");
    let study = folder.read("study.toml");
    folder.write("study.toml", study.replace("'texts'", "'corpus'"));
    run_against_its_lock(&folder);
    assert_whole(&folder);
}

#[test]
fn a_lock_that_does_not_name_its_study_is_set_aside() {
    let folder = project();
    let lock = folder.read("dair.lock");
    folder.write("other.toml", folder.read("study.toml"));
    folder.run("run other.toml");
    assert_eq!(folder.read("earlier-results/dair.lock"), lock);
}

#[test]
fn a_split_of_a_studys_name_that_was_made_by_hand_stays() {
    let folder = project();
    let by_hand = "UPDATE splits SET design = json_set(design, '$.made_from[0].seed', 9)";
    database(&folder).execute_batch(by_hand).unwrap();
    assert!(
        folder
            .exits(0, "run study.toml")
            .1
            .contains("the study's is study-2")
    );
}

#[test]
fn a_study_does_not_see_what_another_gave() {
    let folder = project();
    let another = "INSERT INTO fields (text, field, basis, value, evidence) \
                   VALUES (2, 'use', 2, 'no', 'other.csv')";
    database(&folder).execute_batch(another).unwrap();
    run_against_its_lock(&folder);
    assert_eq!(folder.field("id=2", "use"), "no");
}

#[test]
fn a_text_that_a_move_doubled_is_one_again() {
    let folder = project();
    let twin = "
        INSERT INTO texts (id, origin, file, name, format, words, hash, warnings, reading)
            SELECT 20, '/moved/texts/1.txt', '/moved/texts/1.txt', name, format, words, hash,
                warnings, reading FROM texts WHERE id = 2;
        INSERT INTO bodies SELECT 20, body FROM bodies WHERE text = 2;
        INSERT INTO fields (text, field, basis, value, evidence)
            VALUES (20, 'title', 3, 'Before', 'dair set')";
    database(&folder).execute_batch(twin).unwrap();
    assert_eq!(folder.field("title=Before", "id"), "20");
    folder.run("run study.toml");
    assert_eq!(folder.field("title=Before", "id"), "2");
}

#[cfg(unix)]
#[test]
fn texts_that_were_reached_by_links_are_not_doubled() {
    let folder = project();
    folder.rename("texts", "store");
    std::os::unix::fs::symlink("store", folder.path("texts")).unwrap();
    std::os::unix::fs::symlink("more/mac.txt", folder.path("link.txt")).unwrap();
    for said in [
        run_against_its_lock(&folder),
        folder.exits(0, "add link.txt").1,
    ] {
        assert!(said.contains("0 texts added"));
    }
}

#[test]
fn a_migration_that_is_killed_loses_nothing() {
    const MIGRATES: &str = "set 0.txt title=Corrected";
    // A file so long that the migration takes a while, and writes before it commits.
    let original = project();
    database(&original)
        .execute_batch(
            "UPDATE originals \
             SET bytes = CAST(bytes || printf('%4000000s', '') AS BLOB) WHERE text = 9",
        )
        .unwrap();
    let began = Instant::now();
    original.copy(&[""]).run(MIGRATES);
    let whole = began.elapsed();
    for sixths in 1..6 {
        let folder = original.copy(&[""]);
        let mut child = folder
            .command(MIGRATES)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole * sixths / 6);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_whole(&folder);
        folder.run(MIGRATES);
        assert_eq!(format(&folder), 2);
        assert_whole(&folder);
    }
}
