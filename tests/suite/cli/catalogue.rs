use std::io::Write;

use super::{Folder, invented};

#[test]
fn adding_twice_changes_nothing_and_corrections_survive() {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv");
    folder.run("set 3.txt year=c.1460 variety=north");
    let listed = folder.run("list --format csv");
    assert!(
        folder
            .exits(0, "add ./texts --metadata texts.csv")
            .1
            .contains("0 texts added, 0 updated, 24 unchanged")
    );
    assert_eq!(folder.run("list --format csv"), listed);

    folder.write("texts/3.txt", "novas palavras");
    folder.run("add texts --metadata texts.csv");
    let row = &folder.rows("list --where variety=north")[0];
    assert_eq!(
        [&row["year"], &row["period"], &row["words"]],
        ["1460", "XII-XV", "2"]
    );
    assert!(folder.run("show 3.txt").contains("correction"));
    folder.run("set 3.txt --revert year");
    assert_eq!(folder.rows("list --where variety=north")[0]["year"], "1823");
    folder.run("remove --where period=XX-1");
    assert_eq!(folder.rows("list").len(), 12);
    folder.fails("list --where genra=fiction", &["did you mean `genre`?"]);
}

#[test]
fn an_edited_listing_goes_back_in() {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv --set title==SUM(A1)");
    let listed = folder.run("list --format csv");
    assert!(listed.contains(",'=SUM(A1),"));
    folder.write(
        "edited.csv",
        listed.replace(",1823,", ",1923,").replace(',', ";"),
    );
    assert!(
        folder
            .exits(0, "set --from edited.csv")
            .1
            .contains("1 text changed")
    );
    // The period was not edited, so it goes on following from the year.
    assert_eq!(folder.rows("list --where year=1923")[0]["period"], "XX-1");

    folder.write(
        "edited.csv",
        "file,year\n4.txt,1700\n5.txt,1904-12-30\nlost.txt,1800\n",
    );
    folder.fails(
        "set --from edited.csv",
        &[
            "row 3: `1904-12-30` looks like a year that a spreadsheet turned into a date",
            "row 4: `lost.txt` matches no file",
        ],
    );
    assert!(folder.rows("list --where year=1700").is_empty());
}

#[test]
fn a_bad_file_is_named_and_the_rest_go_in() {
    let folder = Folder::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("texts.zip")).unwrap());
    for (name, content) in [
        ("top/cancão.txt", "uma cantiga"),
        ("top/scan.txt", "%PDF-1.4"),
        ("__MACOSX/._a", "x"),
        ("top/.DS_Store", "x"),
        ("../out.txt", "fora"),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    folder.write("t.tsv", "FILE\tGenre\nCanca\u{303}o\tNon-Fiction\n");
    folder.fails(
        "add texts.zip missing.txt --metadata t.tsv",
        &[
            "scan.txt: this is a PDF",
            "leads outside the zip",
            "missing.txt",
            "1 text added",
        ],
    );
    assert_eq!(folder.rows("list")[0]["genre"], "nonfiction");
}

#[test]
fn pages_join_in_the_order_of_their_numbers() {
    let folder = Folder::new();
    [("p2", "um cora-\n"), ("p10", "ção\n"), ("p1", "Era\n")]
        .iter()
        .for_each(|(page, text)| folder.write(&format!("book/{page}.txt"), text));
    folder.run("add book --join");
    assert_eq!(folder.run("show book --text"), "Era\num coração\n");
}

#[test]
fn a_newer_or_foreign_catalogue_is_refused_and_left_as_it_was() {
    let folder = Folder::with_library();
    folder.run("add texts/1.txt");
    rusqlite::Connection::open(folder.path("dair.db"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    let before = std::fs::read(folder.path("dair.db")).unwrap();
    folder.fails(
        "add texts",
        &["dair.db: a newer dair wrote this catalogue", "upgrade"],
    );
    assert_eq!(std::fs::read(folder.path("dair.db")).unwrap(), before);
    folder.fails(
        "add texts --catalogue texts.csv",
        &["texts.csv: this is not a dair catalogue"],
    );
    folder.fails("list --catalogue none.db", &["there is no catalogue here"]);
    assert!(!folder.path("none.db").exists());
}

#[test]
fn two_processes_can_fill_one_new_catalogue() {
    let folder = Folder::new();
    (0..60).for_each(|at| {
        folder.write(
            &format!("{}/{at}.txt", ["a", "b"][at as usize % 2]),
            invented(at, 50),
        )
    });
    let children =
        ["add a -q", "add b -q"].map(|arguments| folder.command(arguments).spawn().unwrap());
    assert!(
        children
            .into_iter()
            .all(|mut child| child.wait().unwrap().success())
    );
    assert_eq!(folder.rows("list").len(), 60);
}
