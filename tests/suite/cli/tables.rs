//! Tables that were not made for dair, and fields from the names of files.

use super::Folder;

/// Three texts, and a corpus's table of fifty with genres of its own.
fn with_corpus_table() -> Folder {
    let folder = Folder::new();
    let mut table = "filename\tfirst-edition\tgenre\n".to_owned();
    for at in 0..50 {
        table += &format!("n{at}\t{}\tsort {at}\n", 1800 + at);
    }
    for at in 0..3 {
        folder.write(&format!("texts/n{at}.txt"), format!("texto {at}"));
    }
    folder.write("t.tsv", table);
    folder
}

fn column(folder: &Folder, command: &str, field: &str) -> Vec<String> {
    let rows = folder.rows(command);
    let cell = |row: &super::Row| row.get(field).cloned().unwrap_or_default();
    rows.iter().map(cell).collect()
}

#[test]
fn a_corpus_table_gives_a_line_for_each_cause_and_its_remedies_are_remembered() {
    let folder = with_corpus_table();
    let said = folder.exits(1, "add texts --metadata t.tsv").1;
    assert_eq!(said.matches("t.tsv, row").count(), 2, "{said}");
    for phrase in [
        "likewise 46 other rows",
        "likewise 2 other files",
        "--column 'genre=_'",
    ] {
        assert!(said.contains(phrase), "{said}");
    }

    let options = "--column first-edition=year --column genre=sort --extra-rows";
    folder.run(&format!("add texts --metadata t.tsv {options}"));
    folder.write("texts/n3.txt", "outro texto");
    for again in ["add", "add texts", "add texts --metadata t.tsv"] {
        assert_eq!(folder.exits(0, &format!("{again} -q")).1, "");
        assert_eq!(
            column(&folder, "list", "year"),
            ["1800", "1801", "1802", "1803"]
        );
    }
    assert_eq!(folder.field("year=1801", "sort"), "sort 1");
}

#[test]
fn spare_rows_stop_a_study_but_not_an_addition() {
    let folder = Folder::with_study();
    folder.write(
        "texts.csv",
        folder.read("texts.csv") + "lost.txt,xx,1900,,\n",
    );
    let said = folder.exits(0, "add texts --metadata texts.csv -q").1;
    assert!(
        said.contains("row 26: `lost.txt` matches no file"),
        "{said}"
    );
    folder.fails("run study.toml", &["extra_rows = true"]);
    folder.write(
        "study.toml",
        folder.read("study.toml") + "extra_rows = true\n",
    );
    folder.run("run study.toml");
}

#[test]
fn names_give_fields_and_the_key_of_a_table() {
    let folder = Folder::new();
    folder.write("texts/AB_1840-1870.txt", "um texto");
    folder.write("t.csv", "code,author\nAB,Lima\n");
    folder.run("add texts --names {file}_{year} --metadata t.csv --column code=file");
    assert_eq!(folder.field("author=Lima", "year"), "1840-1870");
    assert_eq!(column(&folder, "list", "period"), [""]);
    assert_eq!(
        column(&folder, "list --date-at middle", "period"),
        ["XIX-2"]
    );

    folder.write("texts/odd.txt", "outro");
    folder.fails(
        "add texts",
        &["odd.txt: the name does not fit `{file}_{year}`"],
    );
    folder.exits(2, "add texts --names {year");
}

#[test]
fn a_garbled_table_is_refused_until_its_encoding_is_named() {
    let folder = Folder::new();
    folder.write("a.txt", "um texto");
    folder.write("t.csv", b"file,author\ra.txt,\"Nu\x96ez, Jos\x8e\"\r");
    folder.fails(
        "add a.txt --metadata t.csv",
        &["--metadata-encoding macintosh"],
    );
    folder.run("add a.txt --metadata t.csv --metadata-encoding macintosh");
    folder.run("add");
    assert_eq!(column(&folder, "list", "author"), ["Nuñez, José"]);
    folder.fails("set --from t.csv", &["save the table as CSV UTF-8"]);
}

#[test]
fn a_study_takes_the_same_and_its_lock_records_it() {
    let folder = Folder::with_library();
    folder.write(
        "texts.csv",
        folder.read("texts.csv").replacen("year", "printed", 1),
    );
    folder.write("texts/0.txt", folder.read("texts/0.txt") + "% a remark\n");
    let study = "date_at = 'end'\n[[source]]\npath = 'texts'\nmetadata = 'texts.csv'\n\
                 columns = { printed = 'year' }\nnames = '{number}'\ndrop_lines = '^%'\n";
    folder.write("study.toml", study);
    folder.run("run study.toml");
    assert_eq!(folder.field("year=1820", "number"), "0");
    assert_eq!(folder.field("year=1820", "words"), "200");
    assert!(
        folder
            .read("report.html")
            .contains("placed at the range’s end")
    );
    folder.run("run study.toml --locked");

    let changed = study.replace("^%", "^% ").replace("'end'", "'middle'");
    folder.write("study.toml", changed);
    folder.fails(
        "run study.toml --locked",
        &[
            "source 1, drop_lines was `^%`, and is `^% `",
            "date_at was `end`, and is `middle`",
        ],
    );
}
