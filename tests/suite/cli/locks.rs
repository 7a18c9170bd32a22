//! A lock brings what the study does not say, and names what differs.

use super::Folder;

const PUBLISHED: [&str; 4] = ["texts", "texts.csv", "study.toml", "dair.lock"];

fn corrected() -> Folder {
    let folder = Folder::with_study();
    folder.run("add texts/5.txt --encoding windows-1252 --set work=Annals");
    folder.run("run study.toml");
    folder.run("set 0.txt use=no");
    folder.run("set 1.txt year=1930 spelling=modernised");
    folder.run("run study.toml");
    folder
}

#[test]
fn a_reviewer_gets_the_same_tables() {
    let author = corrected();
    for command in ["run study.toml --locked", "run study.toml"] {
        let reviewer = author.copy(&PUBLISHED);
        assert!(
            reviewer
                .exits(0, command)
                .1
                .contains("other values for 3 texts")
        );
        let results = ["tables", "figures", "report.html", "dair.lock"];
        assert!(reviewer.copy(&results).files() == author.copy(&results).files());
        assert_eq!(
            reviewer.rows("distance study"),
            author.rows("distance study")
        );
    }
}

#[test]
fn a_difference_names_its_field_and_both_values() {
    let reviewer = corrected().copy(&PUBLISHED);
    reviewer.write(
        "texts.csv",
        reviewer.read("texts.csv").replace(",1823,", ",1824,"),
    );
    reviewer.write(
        "study.toml",
        reviewer.read("study.toml") + "[split]\nseed = 4\ntest_words = 300",
    );
    reviewer.fails(
        "run study.toml --locked",
        &[
            "3.txt: year was `1823`, and is `1824`",
            "the seed was `1`, and is `4`",
            "test_words was not given, and is `300`",
        ],
    );
    assert!(!reviewer.path("report.html").exists());
}

#[test]
fn a_correction_that_is_taken_back_stays_so_and_a_new_lock_says_so() {
    let author = corrected();
    let colleague = author.copy(&PUBLISHED);
    colleague.run("run study.toml");
    colleague.run("set 7.txt title=Mine");
    author.run("set 0.txt --revert use");
    author.fails(
        "run study.toml --locked",
        &["0.txt: use was `no`, and is not given"],
    );
    author.run("run study.toml");
    assert!(author.rows("list --where use=no").is_empty());

    colleague.write("dair.lock", author.read("dair.lock").replace('\n', "\r\n"));
    colleague.run("run study.toml");
    assert!(colleague.rows("list --where use=no").is_empty());
    assert_eq!(colleague.field("title=Mine", "file"), "7.txt");
}

#[test]
fn another_studys_lock_and_an_edited_one_are_not_replaced() {
    let folder = Folder::with_study();
    folder.run("run sample --out sample");
    folder.write("dair.lock", folder.read("sample/dair.lock"));
    folder.fails(
        "run study.toml",
        &["dair.lock: this is the lock of another study"],
    );
    assert_eq!(folder.read("dair.lock"), folder.read("sample/dair.lock"));

    std::fs::remove_file(folder.path("dair.lock")).unwrap();
    folder.run("run study.toml");
    folder.write("dair.lock", folder.read("dair.lock") + "# as submitted\n");
    folder.run("run study.toml --locked");
    folder.run("set 0.txt use=no");
    folder.fails("run study.toml", &["dair.lock"]);
    assert!(folder.read("dair.lock").contains("as submitted"));
}

#[test]
fn no_correction_in_a_lock_is_dropped_unseen() {
    let author = corrected();
    let colleague = author.copy(&PUBLISHED);
    let table = colleague.read("texts.csv");
    colleague.rename("texts/0.txt", "later.txt");
    colleague.write(
        "texts.csv",
        table.replace("\n0.txt,xx,1820,fiction,Author 0", ""),
    );
    colleague.fails(
        "run study.toml",
        &["corrections for texts that are not here (0.txt)"],
    );
    colleague.rename("later.txt", "texts/0.txt");
    colleague.write("texts.csv", table);
    colleague.run("run study.toml");
    assert_eq!(colleague.field("use=no", "file"), "0.txt");

    colleague.run("set 1.txt year=1940");
    colleague.run("run study.toml");
    author.write("dair.lock", colleague.read("dair.lock"));
    let said = author.exits(0, "run study.toml -q").1;
    assert!(
        said.contains("year is `1940` there and `1930` here"),
        "{said}"
    );
}

#[test]
fn a_lock_brings_the_options_that_texts_were_added_with() {
    let author = Folder::with_library();
    author.write("texts/0.txt", author.read("texts/0.txt") + " q(ue)");
    author.write("study.toml", "title = 'All that was added'");
    author.run("add texts --metadata texts.csv --raw");
    let distances = author.rows("run study.toml");
    let reviewer = author.copy(&["texts", "study.toml", "dair.lock"]);
    reviewer.run("add texts");
    assert_eq!(reviewer.rows("run study.toml --locked"), distances);
}

#[test]
fn a_correction_that_reaches_another_text_by_its_name_is_named() {
    let author = Folder::with_study();
    author.run("run study.toml");
    author.run("set 3.txt title=Theirs");
    author.run("run study.toml");
    let reviewer = author.copy(&["study.toml", "texts.csv", "texts", "dair.lock"]);
    reviewer.write("texts/3.txt", super::invented(99, 200));
    let said = reviewer.exits(0, "run study.toml -q").1;
    assert!(said.contains("under these names: 3.txt"), "{said}");
}

#[test]
fn a_missing_file_does_not_hide_other_differences() {
    let folder = Folder::with_study();
    folder.run("run study.toml");
    std::fs::remove_file(folder.path("texts/7.txt")).unwrap();
    folder.write(
        "texts.csv",
        folder.read("texts.csv").replace("1823", "1824"),
    );
    folder.fails(
        "run study.toml --locked",
        &["matches no file", "7.txt is gone", "year was `1823`"],
    );
}
