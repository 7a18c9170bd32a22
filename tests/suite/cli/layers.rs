//! What was given stays until its owner replaces it, and says how a text is read.

use super::Folder;

const MAC: &[u8] = b"um cora\x8d\x8bo que n\x8bo sabia\n";

const BILINGUAL: &str = "<TEI><text><body><p xml:lang='pt'>uma casa branca</p>\
                         <p xml:lang='la'>domus alba</p></body></text></TEI>";

#[test]
fn adding_a_folder_again_forgets_nothing_unless_asked() {
    let folder = Folder::new();
    folder.write("t/mac.txt", MAC);
    folder.write("t/both.xml", BILINGUAL);
    folder.run("add t/mac.txt --encoding macintosh");
    folder.run("add t --language la");
    assert!(
        folder
            .exits(0, "add t")
            .1
            .contains("0 updated, 2 unchanged")
    );
    assert_eq!(
        folder.run("show mac.txt --text"),
        "um coração que não sabia\n"
    );
    assert_eq!(folder.run("show both.xml --text").trim(), "domus alba");
    folder.run("add t --afresh");
    assert!(folder.rows("list --where language=la").is_empty());
    assert_eq!(
        folder.run("show mac.txt --text"),
        folder.run("extract t/mac.txt")
    );
}

#[test]
fn a_corrected_language_encoding_or_format_reads_the_text_again() {
    let folder = Folder::new();
    folder.write("t/mac.txt", MAC);
    folder.write("t/both.xml", BILINGUAL);
    folder.run("add t --language la");
    // The catalogue's own copies are enough.
    let folder = folder.copy(&["dair.db"]);
    for (correction, text) in [
        ("both.xml language=Portuguese", "uma casa branca"),
        ("both.xml --revert language", "domus alba"),
        ("both.xml read_as=raw", BILINGUAL),
        ("mac.txt encoding=macintosh", "um coração que não sabia"),
    ] {
        folder.run(&format!("set {correction}"));
        let name = correction.split(' ').next().unwrap();
        assert_eq!(folder.run(&format!("show {name} --text")).trim(), text);
    }
    folder.fails("set mac.txt encoding=martian", &["unknown encoding"]);
}

#[test]
fn a_table_replaces_only_its_own_values() {
    let folder = Folder::with_library();
    folder.write("more.csv", "file,variety,work\n3.txt,north,Annals\n");
    folder.run("add texts --metadata texts.csv");
    folder.run("add texts --metadata more.csv");
    assert_eq!(folder.field("variety=north", "year"), "1823");
    folder.write("more.csv", "file,variety\n3.txt,south\n");
    std::fs::remove_file(folder.path("texts.csv")).unwrap();
    assert!(folder.exits(0, "add texts").1.contains("as it last stood"));
    assert_eq!(folder.field("variety=south", "work"), "");
    assert_eq!(folder.field("variety=south", "year"), "1823");

    folder.write("wrong.csv", "file,year\nelsewhere.txt,1500\n");
    folder.fails("add texts --metadata wrong.csv", &["matches no file"]);
    assert!(!folder.exits(0, "add texts").1.contains("wrong.csv"));
}

#[test]
fn a_study_uses_what_was_added_and_deletes_none_of_it() {
    let folder = Folder::with_study();
    let expected = folder.copy(&[""]).rows("run study.toml");
    folder.run("add texts --metadata texts.csv");
    folder.write(
        "study.toml",
        "[[source]]\npath = 'texts'\nset = { genre = 'fiction' }",
    );
    folder.run("run study.toml");
    folder.write("study.toml", "[[source]]\npath = 'texts'");
    assert_eq!(folder.rows("run study.toml"), expected);
}

#[test]
fn two_studies_and_two_sources_do_not_undo_each_other() {
    let folder = Folder::with_study();
    folder.write(
        "texts/0.txt",
        folder.read("texts/0.txt") + " q(ue) [fol. 1r]",
    );
    let study = folder.read("study.toml");
    folder.write(
        "raw.toml",
        format!("raw = true\n{study}[[source]]\npath = 'texts/0.txt'\nset.year = 1920"),
    );
    let run = |name: &str| {
        folder.exits(
            0,
            &format!("run {name}.toml --out {name} --catalogue dair.db"),
        )
    };
    run("study");
    let (first, measured) = (run("study"), folder.rows("distance study"));
    run("raw");
    assert_eq!(folder.field("file=0.txt", "year"), "1920");
    assert_eq!(folder.field("file=0.txt", "genre"), "fiction");
    assert!(folder.run("show 0.txt --text").contains("q(ue)"));
    assert_eq!(folder.rows("distance study"), measured);
    assert_eq!(run("study"), first);
    assert!(!folder.run("show 0.txt --text").contains("q(ue)"));
}

#[test]
fn a_listing_can_be_edited_and_applied_again_and_again() {
    let folder = Folder::new();
    folder.write("a.txt", "uma casa");
    folder.run("add a.txt");
    folder.run("set a.txt year=1862");
    let listing = folder.run("list --format csv");
    let apply = |listing: &str| {
        folder.write("l.csv", listing);
        folder.run("set --from l.csv");
        assert!(
            folder
                .exits(0, "set --from l.csv")
                .1
                .contains("0 texts changed")
        );
        folder.field("id=1", "period")
    };
    for (year, period) in [
        ("1700", "XVI-XVIII"),
        ("1930", "XX-1"),
        ("", ""),
        ("1862", "XIX-2"),
    ] {
        assert_eq!(apply(&listing.replace("1862", year)), period);
    }
    assert_eq!(
        apply(&folder.run("list --format csv --periods centuries")),
        "XIX-2"
    );
    // A period that the user writes is meant.
    assert_eq!(apply(&listing.replacen("XIX-2", "XX-2", 1)), "XX-2");
    assert_eq!(apply(&listing.replace("1862", "1700")), "XVI-XVIII");
    assert!(
        folder
            .rows("show 1")
            .iter()
            .all(|row| row["field"] != "period" || row["basis"] == "inferred")
    );

    folder.write("table.csv", listing.replace("1862", "1400"));
    folder.run("add a.txt --metadata table.csv --catalogue new.db");
    assert_eq!(
        folder.rows("list --catalogue new.db")[0]["period"],
        "XII-XV"
    );
}

#[test]
fn files_are_read_alike_with_and_without_a_catalogue() {
    let folder = Folder::with_library();
    folder.write("texts/copy.txt", folder.read("texts/1.txt") + " coraÃ§ão");
    folder.write("texts/both.xml", BILINGUAL);
    folder.write("texts/notes.csv", "not,a,text");
    let options = "--metadata texts.csv --language Latin";
    folder.run(&format!("add texts {options}"));
    let findings = |command: &str| {
        let mut lines: Vec<String> = folder
            .run(command)
            .lines()
            .map(|line| line.replace("texts/", ""))
            .collect();
        lines.sort();
        lines
    };
    assert_eq!(
        findings(&format!("audit --format csv --dir texts {options}")),
        findings("audit --format csv")
    );
    let extracted = folder.rows(&format!("extract texts {options}"));
    for (read, listed) in extracted.iter().zip(folder.rows("list")) {
        for field in ["words", "year", "language", "author"] {
            assert_eq!(read[field], listed[field], "{}", listed["file"]);
        }
    }
    assert_eq!(extracted.len(), 26);
}

#[test]
fn a_missing_value_from_r_is_unknown_in_each_of_dairs_fields() {
    let folder = Folder::new();
    folder.write("a.txt", "uma casa");
    folder.write(
        "t.csv",
        "file,year,work,title,use,region\na.txt,NA,NA,NA,NA,NA\n",
    );
    folder.run("add a.txt --metadata t.csv");
    for field in ["year", "work", "title", "use"] {
        assert_eq!(folder.field("region=NA", field), "");
    }
}

#[test]
fn a_listing_finds_its_texts_in_another_catalogue_and_after_a_lossy_save() {
    let folder = Folder::new();
    folder.write("x/1.txt", "um texto");
    folder.write("y/1.txt", "um outro texto");
    folder.run("add x");
    folder.run("add y");
    folder.run("set x/1.txt year=1250 title=Медведь shelf=007 source=");
    folder.run("set y/1.txt year=1880");
    folder.write("l.csv", folder.run("list --format csv"));

    let other = folder.copy(&["x", "y", "l.csv"]);
    other.run("add y");
    other.run("add x");
    other.run("set --from l.csv");
    assert_eq!(other.field("year=1250", "words"), "2");
    assert_eq!(other.field("year=1250", "source"), "");
    let saved = other.read("l.csv").replace("Медведь", "???????");
    other.write("l.csv", saved.replace("007", "7"));
    assert!(
        other
            .exits(0, "set --from l.csv")
            .1
            .contains("0 texts changed")
    );
    assert!(
        other
            .exits(0, "set x/1.txt --revert genre")
            .1
            .contains("0 texts changed")
    );
}

#[test]
fn a_file_that_a_study_no_longer_names_is_read_as_it_was_added() {
    let folder = Folder::with_study();
    folder.write("extra.txt", "uma cousa q(ue) sei");
    folder.run("add extra.txt");
    let study = format!("raw = true\n{}", folder.read("study.toml"));
    folder.write(
        "study.toml",
        format!("{study}[[source]]\npath = 'extra.txt'"),
    );
    folder.run("run study.toml");
    assert_eq!(folder.run("show extra.txt --text"), "uma cousa q(ue) sei");
    folder.write("study.toml", study);
    folder.run("run study.toml");
    assert_eq!(
        folder.run("show extra.txt --text").trim(),
        "uma cousa que sei"
    );
}

#[test]
fn an_old_listing_changes_only_what_was_edited_in_it() {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv");
    let listing = folder.run("list --format csv");
    folder.run("set 1.txt year=1701 title=Later");
    folder.run("set 4.txt year=1704");
    folder.write(
        "texts.csv",
        folder.read("texts.csv").replace("1822", "1702"),
    );
    folder.run("add");
    let edited = listing.replace("1823", "1703").replace("1824", "1604");
    folder.write("l.csv", edited.replace("1825", ""));
    let said = folder.exits(0, "set --from l.csv").1;
    assert!(
        said.contains("3 texts changed") && said.contains("1.txt: title Later"),
        "{said}"
    );
    for (at, year) in (1..).zip(["1701", "1702", "1703", "1604", ""]) {
        assert_eq!(folder.field(&format!("file={at}.txt"), "year"), year);
    }
    assert_eq!(folder.field("title=Later", "file"), "1.txt");
}

#[test]
fn quotation_marks_that_belong_to_a_value_stay() {
    let folder = Folder::new();
    folder.write("a.txt", "uma casa");
    folder.write(
        "t.csv",
        "file, author,title\na.txt, \"Dinis\",\"\"\"Porquê?\"\"\"\n",
    );
    folder.run("add a.txt --metadata t.csv");
    assert_eq!(folder.field("author=Dinis", "title"), "\"Porquê?\"");
}

#[test]
fn copies_of_a_listing_do_not_undo_each_other_or_what_was_taken_back() {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv");
    folder.run("set 5.txt use=no");
    let listing = folder.run("list --format csv");
    folder.run("set 5.txt --revert use");
    folder.write("texts.csv", folder.read("texts.csv").replace("1826", ""));
    folder.run("add");
    let apply = |name: &str, content: &str| {
        folder.write(name, content);
        folder.run(&format!("set --from {name}"));
        ["1.txt", "2.txt", "6.txt"].map(|file| folder.field(&format!("file={file}"), "year"))
    };
    apply("a.csv", &listing.replace("1821", "1701"));
    let of_b = listing.replace("1822", "1702");
    assert_eq!(apply("b/a.csv", &of_b), ["1701", "1702", ""]);
    assert_eq!(
        apply("a.csv", &listing.replace("1823", "1703")),
        ["1821", "1702", ""]
    );
    std::fs::remove_file(folder.path("texts/7.txt")).unwrap();
    assert_eq!(apply("unedited.csv", &listing), ["1821", "1822", ""]);
    assert_eq!(folder.field("file=5.txt", "use"), "");
}

#[test]
fn a_listings_row_reaches_its_own_text_or_none() {
    let play = |title: &str| {
        format!(
            "<TEI><teiHeader><fileDesc><titleStmt><title>{title}</title></titleStmt></fileDesc>\
             </teiHeader><text><body><p>fala {title}</p></body></text></TEI>"
        )
    };
    let with = |titles: [&str; 2]| {
        let folder = Folder::new();
        folder.write("t/1.xml", play(titles[0]));
        folder.write("t/2.xml", play(titles[1]));
        folder.run("add t");
        folder
    };
    let author = with(["Inês", "Castro"]);
    author.run("set 1.xml use=no");
    let listing = author.run("list --format csv");
    for (titles, left_out) in [
        (["Castro", "Inês"], vec!["2.xml"]),
        (["Outra", "Castro"], vec![]),
    ] {
        let folder = with(titles);
        folder.write("l.csv", &listing);
        folder.run("set --from l.csv");
        let rows = folder.rows("list --where use=no");
        assert!(rows.iter().map(|row| &row["file"]).eq(left_out), "{rows:?}");
    }
}
