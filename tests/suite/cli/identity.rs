//! A text stays itself, and no other, whatever happens to its file.

use super::{Folder, invented};

#[test]
fn a_copied_project_is_the_same_project() {
    let folder = Folder::with_study();
    folder.run("run study.toml");
    folder.run("set 0.txt use=no");
    let distances = folder.rows("run study.toml");
    let copy = folder.copy(&[""]);
    assert_eq!(copy.exits(0, "list -q").1, "");
    assert_eq!(copy.rows("run study.toml"), distances);
    assert_eq!(copy.rows("list"), folder.rows("list"));
}

#[test]
fn texts_outside_a_project_are_found_after_it_moves() {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv --catalogue a/dair.db");
    let listed = folder.exits(0, "list --catalogue a/dair.db");
    folder.rename("a", "deeper/b");
    assert_eq!(folder.exits(0, "list --catalogue deeper/b/dair.db"), listed);
    let said = folder.exits(0, "add --catalogue deeper/b/dair.db").1;
    assert_eq!(said, "note: 0 texts added, 0 updated, 24 unchanged\n");
}

#[test]
fn a_renamed_folder_keeps_its_ids_corrections_and_what_it_was_added_with() {
    let folder = Folder::with_library();
    folder.run("add texts --language pt");
    folder.run("set 3.txt year=1500");
    let id = folder.field("year=1500", "id");
    folder.rename("texts", "corpus");
    folder.write("corpus/3.txt", "todo reescrito");
    folder.write("corpus/new.txt", "um texto novo");
    folder.run("add corpus");
    assert_eq!(folder.rows("list --where language=pt").len(), 25);
    assert_eq!(folder.field("year=1500", "id"), id);
    assert_eq!(folder.field("year=1500", "words"), "2");
}

#[test]
fn folders_that_are_merged_keep_their_own_languages() {
    let folder = Folder::new();
    for (seed, language) in [(1, "pt"), (2, "es")] {
        folder.write(&format!("{language}/{language}.txt"), invented(seed, 30));
        folder.run(&format!("add {language} --language {language}"));
    }
    for language in ["pt", "es"] {
        folder.rename(
            &format!("{language}/{language}.txt"),
            &format!("all/{language}.txt"),
        );
        std::fs::remove_dir(folder.path(language)).unwrap();
    }
    folder.run("add all");
    assert_eq!(folder.field("language=pt", "file"), "pt.txt");
    assert_eq!(folder.field("language=es", "file"), "es.txt");
}

#[test]
fn a_file_that_has_gone_is_named_and_not_measured() {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv");
    let name = folder.rows("split s --list texts")[0]["file"].clone();
    folder.run(&format!("set {name} title=Kept"));
    folder.rename(&format!("texts/{name}"), "aside.txt");

    folder.fails("distance s", &[&format!("{name} has gone")]);
    assert!(folder.exits(0, "list -q").1.contains(&name));
    assert!(
        folder
            .rows("split s --list texts")
            .iter()
            .all(|row| row["file"] != name)
    );
    assert!(folder.exits(0, "add texts").1.contains("no longer there"));
    assert_eq!(folder.rows("list").len(), 23);

    folder.rename("aside.txt", &format!("texts/{name}"));
    folder.run("add");
    assert_eq!(folder.field("title=Kept", "file"), name);
    folder.rename(&format!("texts/{name}"), "aside.txt");
    folder.run("remove --gone");
    assert_eq!(folder.exits(0, "list -q").1, "");
}

#[test]
fn a_catalogue_without_its_files_works_and_says_so() {
    let folder = Folder::with_study();
    folder.run("run study.toml");
    let alone = folder.copy(&["dair.db"]);
    assert_eq!(alone.rows("distance study"), folder.rows("distance study"));
    assert!(
        alone
            .exits(0, "split s -q")
            .1
            .contains("24 files cannot be found")
    );
    folder.write("texts/3.txt", "outro texto");
    assert!(
        folder
            .exits(0, "list -q")
            .1
            .contains("1 file changed on disk (3.txt)")
    );
}

#[test]
fn a_correction_stays_with_its_member_of_a_corpus() {
    let member = |id: &str, seed| {
        let body = invented(seed, 40);
        format!(
            "<TEI {id}><text><body><p>{body} {}</p></body></text></TEI>",
            "um ".repeat(seed as usize)
        )
    };
    let folder = Folder::new();
    let add = |members: &[String]| {
        folder.write(
            "c.xml",
            format!("<teiCorpus>{}</teiCorpus>", members.concat()),
        );
        folder.exits(0, "add c.xml").1
    };
    add(&[member("xml:id='t1'", 1)]);
    folder.run("set c.xml year=1400");
    // The ids are numbered anew, and then dropped.
    add(&[member("xml:id='t1'", 2), member("xml:id='t2'", 1)]);
    assert_eq!(folder.field("year=1400", "file"), "c.xml#2");
    add(&[
        member("", 3),
        member("", 2),
        member("", 1).replace("um ", "uma "),
    ]);
    assert_eq!(folder.field("year=1400", "file"), "c.xml#3");
    assert!(add(&[member("", 3), member("", 2), member("", 4)]).contains("the former c.xml#3"));
    assert!(folder.rows("list --where year=1400").is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn files_whose_names_look_alike_are_two_texts() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    let corpus = "<TEI><text><body><p>um</p></body></text></TEI>".repeat(2);
    folder.write("t/c.xml", format!("<teiCorpus>{corpus}</teiCorpus>"));
    folder.write(
        "t/a.zip",
        crate::server::zip([("b.txt".to_owned(), b"no zip".to_vec())]),
    );
    let names: [&[u8]; 6] = [
        b"\xe9.txt",
        b"\xe8.txt",
        "é".as_bytes(),
        "e\u{301}".as_bytes(),
        b"c.xml#2",
        b"a.zip!b.txt",
    ];
    for (seed, name) in (0..).zip(names) {
        let path = folder.path("t").join(std::ffi::OsStr::from_bytes(name));
        std::fs::write(path, invented(seed, 20)).unwrap();
    }
    assert!(folder.exits(0, "add t").1.contains("9 texts added"));
    assert!(
        folder
            .exits(0, "add t")
            .1
            .contains("0 texts added, 0 updated, 9 unchanged")
    );
}

#[test]
fn a_removed_text_stays_out_until_it_is_added_again() {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv");
    folder.run("set 3.txt title=Forgotten");
    folder.run("remove 3.txt");
    folder.run("add texts/4.txt");
    folder.run("add");
    assert_eq!(folder.rows("list").len(), 23);
    assert!(folder.exits(0, "add texts").1.contains("1 text added"));
    assert_eq!(folder.field("year=1823", "title"), "");
}

#[test]
fn joined_pages_stay_one_text_and_a_changed_page_is_noticed() {
    let folder = Folder::new();
    for page in 1..4 {
        folder.write(&format!("pages/saga/p{page}.txt"), invented(page, 20));
    }
    folder.run("add pages --join");
    folder.run("add pages/saga");
    folder.run("add");
    assert_eq!(folder.rows("list").len(), 1);
    assert_eq!(folder.copy(&[""]).exits(0, "list -q").1, "");
    folder.write("pages/saga/p2.txt", invented(2, 20).replace('k', "c"));
    assert!(
        folder
            .exits(0, "list -q")
            .1
            .contains("changed on disk (saga)")
    );
}

#[cfg(unix)]
#[test]
fn a_file_is_one_text_by_whatever_links_it_is_reached() {
    let folder = Folder::new();
    folder.write("store/b/1.txt", invented(1, 30));
    folder.write("store/2.txt", invented(2, 30));
    folder.write("texts/3.txt", invented(3, 30));
    for (target, link) in [("b", "b"), ("2.txt", "2.txt"), ("2.txt", "again.txt")] {
        let link = folder.path(&format!("texts/{link}"));
        std::os::unix::fs::symlink(format!("../store/{target}"), link).unwrap();
    }
    for path in ["texts", "texts/b", "store/b", "texts/2.txt"] {
        folder.run(&format!("add {path}"));
        assert_eq!(folder.rows("list").len(), 4, "{path}");
    }
    folder.run("set texts/b/1.txt texts/2.txt year=1500");
    assert_eq!(folder.rows("list --where year=1500").len(), 2);
    std::fs::remove_file(folder.path("texts/again.txt")).unwrap();
    assert_eq!(folder.rows("list").len(), 3);
}

#[test]
fn a_new_file_under_the_name_of_one_that_had_gone_is_another_text() {
    let folder = Folder::with_library();
    folder.run("add texts");
    folder.run("set 3.txt 4.txt year=1500");
    for name in ["3.txt", "4.txt"] {
        folder.rename(&format!("texts/{name}"), name);
    }
    folder.run("add");
    folder.write("texts/3.txt", invented(99, 200));
    folder.write("texts/4.txt", folder.read("4.txt") + " edited");
    folder.run("add");
    assert_eq!(folder.field("year=1500", "file"), "4.txt");
    folder.rename("3.txt", "texts/back.txt");
    folder.run("add");
    assert_eq!(folder.field("file=back.txt", "year"), "1500");
    assert_eq!(folder.field("file=3.txt", "year"), "");
}

#[test]
fn a_copy_gets_the_corrections_of_an_original_that_goes() {
    let folder = Folder::with_library();
    folder.run("add texts");
    folder.run("set 3.txt 4.txt year=1500");
    for name in ["3.txt", "4.txt"] {
        folder.write(
            &format!("texts/copy{name}"),
            folder.read(&format!("texts/{name}")),
        );
    }
    folder.run("add");
    assert_eq!(folder.field("file=copy3.txt", "year"), "");
    // This is said of the one, since there is the other.
    folder.run("set 4.txt use=no");
    for name in ["3.txt", "4.txt"] {
        std::fs::remove_file(folder.path(&format!("texts/{name}"))).unwrap();
    }
    folder.run("add");
    assert_eq!(folder.field("year=1500", "file"), "copy3.txt");
    assert_eq!(folder.field("file=copy4.txt", "use"), "");
    folder.run("set copy3.txt --revert year");
    folder.run("add");
    assert_eq!(folder.field("file=copy3.txt", "year"), "");
}

#[test]
fn a_member_that_moves_to_another_file_takes_its_corrections_along() {
    let [a, b, c] = [1, 2, 3].map(|seed| {
        format!(
            "<TEI><text><body><p>{}</p></body></text></TEI>",
            invented(seed, 40)
        )
    });
    let folder = Folder::new();
    folder.write("t/all.xml", format!("<teiCorpus>{a}{b}{c}</teiCorpus>"));
    folder.run("add t");
    folder.run("set all.xml#2 year=1500");
    folder.write("t/all.xml", format!("<teiCorpus>{a}{c}</teiCorpus>"));
    folder.write("t/b.xml", b);
    folder.run("add");
    assert_eq!(folder.field("year=1500", "file"), "b.xml");
}

#[test]
fn a_folder_that_is_copied_added_and_deleted_has_moved() {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv");
    for at in 0..24 {
        folder.write(
            &format!("corpus/{at}.txt"),
            folder.read(&format!("texts/{at}.txt")),
        );
    }
    folder.write("corpus/dair.lock.bak", "no text");
    folder.run("add corpus");
    std::fs::remove_dir_all(folder.path("texts")).unwrap();
    folder.run("add");
    assert_eq!(folder.rows("list").len(), 24);
    assert_eq!(folder.field("file=3.txt", "year"), "1823");
}

#[test]
fn a_file_that_was_forgotten_as_gone_comes_back() {
    let folder = Folder::with_library();
    folder.run("add texts");
    folder.rename("texts/3.txt", "texts/renamed.txt");
    folder.run("remove --gone");
    folder.run("add");
    assert_eq!(folder.rows("list").len(), 24);
}

#[test]
fn a_file_and_its_backup_are_told_apart() {
    let folder = Folder::new();
    folder.write("c/main/a.txt", invented(1, 30));
    folder.write("c/other.txt", invented(2, 30));
    let original = std::fs::File::options()
        .write(true)
        .open(folder.path("c/main/a.txt"));
    original
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    folder.run("add c");
    folder.run("set main/a.txt year=1500");
    folder.write("c/old/a.txt", invented(1, 30));
    folder.run("add");
    folder.rename("c/main", "c/plays");
    folder.rename("c/old", "c/backup");
    folder.run("add");
    assert_eq!(folder.field("year=1500", "file"), "plays/a.txt");
    for (from, to, corrected) in [
        ("c/plays", "aside", "backup/a.txt"),
        ("aside", "c/plays", "plays/a.txt"),
    ] {
        folder.rename(from, to);
        folder.run("add");
        assert_eq!(folder.field("year=1500", "file"), corrected);
    }
}

#[cfg(unix)]
#[test]
fn a_source_that_is_a_link_is_read_where_that_leads_now() {
    let folder = Folder::new();
    folder.write("v1/a.txt", "uma casa");
    folder.write("v2/a.txt", "uma casa");
    folder.write("v2/b.txt", "outra casa");
    std::os::unix::fs::symlink("v1", folder.path("texts")).unwrap();
    folder.run("add texts/ --language pt");
    folder.run("set a.txt year=1500");
    std::fs::remove_file(folder.path("texts")).unwrap();
    std::os::unix::fs::symlink("v2", folder.path("texts")).unwrap();
    for command in ["add", "add texts"] {
        folder.run(command);
        assert_eq!(folder.rows("list --where language=pt").len(), 2);
        assert_eq!(folder.field("file=a.txt", "year"), "1500");
    }
}
