use super::{Folder, Row, invented, parse};

fn library() -> Folder {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv");
    folder
}

fn parts_of<'a>(texts: &'a [Row], files: &[&str]) -> Vec<&'a str> {
    let mut parts: Vec<&str> = texts
        .iter()
        .filter(|row| files.contains(&&*row["file"]))
        .map(|row| &*row["part"])
        .collect();
    parts.sort_unstable();
    parts.dedup();
    parts
}

#[test]
fn copies_count_once_and_kin_stay_on_one_side() {
    let folder = library();
    folder.write(
        "more/copy.txt",
        folder.read("texts/0.txt").replace("ph", "f"),
    );
    folder.write("more/quotes.txt", invented(1, 60) + &invented(99, 200));
    folder.run("add more --set language=xx --set year=1930 --set genre=fiction");
    folder.run("set 2.txt 14.txt work=Annals");
    assert!(
        folder
            .rows("audit")
            .iter()
            .any(|row| row["finding"] == "copy"
                && row["text"] == "copy.txt"
                && row["detail"] == "of 0.txt")
    );
    for seed in 1..4 {
        let texts = folder.rows(&format!(
            "split s --seed {seed} --train-words 1700 --test-words 450 --authors-apart --list texts"
        ));
        assert!(parts_of(&texts, &["copy.txt"]).is_empty());
        for kin in [
            ["1.txt", "quotes.txt"],
            ["2.txt", "14.txt"],
            ["4.txt", "5.txt"],
        ] {
            assert!(parts_of(&texts, &kin).len() <= 1, "{kin:?}");
        }
    }
    assert!(
        folder
            .rows("distance s")
            .iter()
            .all(|row| row["overlap"] == "0.00000000")
    );
}

#[test]
fn findings_can_be_read_and_overruled() {
    let folder = library();
    let english =
        "This is the preface that the editor wrote for those who have not read the book before.";
    folder.write("texts/1.txt", format!("{english}\n{}", invented(1, 220)));
    folder.run("add texts");
    folder.run("set 2.txt spelling=modernised");
    assert!(folder.run("show 1.txt").contains("This is the preface"));
    let usable = || {
        folder
            .rows("coverage")
            .iter()
            .map(|row| row["words"].parse::<u32>().unwrap())
            .sum::<u32>()
    };
    let before = usable();
    folder.run("set 1.txt foreign=keep");
    assert_eq!(usable(), before + 17);
    folder.run("set 2.txt use=yes");
    assert_eq!(usable(), before + 17 + 240);
}

#[test]
fn a_budget_that_cannot_be_met_says_what_is_lacking() {
    let folder = library();
    folder.fails(
        "split s --train-words 10k",
        &["XIX-1 has 2,820 usable words in 12 texts and lacks 9,180"],
    );
    assert!(
        folder
            .exits(0, "split s")
            .1
            .contains("because XIX-1 has 2,820 usable words")
    );
    assert_eq!(
        folder
            .rows("split irish --parts 2")
            .iter()
            .map(|row| &*row["part"])
            .collect::<Vec<_>>(),
        ["train", "valid", "test"].repeat(2)
    );
}

#[test]
fn a_split_whose_texts_changed_says_so() {
    let folder = library();
    let file = folder.rows("split s --list texts")[0]["file"].clone();
    folder.run(&format!("set {file} title=Other"));
    folder.run("distance s");
    folder.write(&format!("texts/{file}"), "outras palavras");
    folder.run("add texts");
    folder.fails(
        "distance s",
        &[
            "out of date",
            &format!("the text of {file} changed"),
            "dair split s",
        ],
    );
}

#[test]
fn an_export_measures_the_same_and_never_replaces_other_files() {
    let folder = library();
    folder.run("split s");
    folder.run("export s --to out --rules common");
    for method in ["interpolated", "reference"] {
        assert_eq!(
            folder.rows(&format!("distance --dir out --method {method}")),
            folder.rows(&format!("distance s --rules common --method {method}"))
        );
    }
    let manifest = parse(&folder.read("out/manifest.csv"));
    assert!(manifest.iter().all(|row| {
        folder
            .read(&format!("out/{}", row["file"]))
            .split_whitespace()
            .count()
            .to_string()
            == row["words"]
    }));

    for (layout, file, opening) in [
        ("joined --sentences", "test/XX-1.txt", ""),
        ("jsonl", "train.jsonl", "{\"name\":"),
        ("vertical", "corpus.vrt", "<text name="),
        ("manifest", "manifest.csv", "file,part,group"),
    ] {
        folder.run(&format!("export s --to out --as {layout}"));
        assert!(folder.read(&format!("out/{file}")).starts_with(opening));
    }
    assert!(!folder.path("out/train").exists());
    folder.write("out/notes.txt", "mine");
    folder.fails("export s --to out", &["notes.txt: dair did not write this"]);
    folder.fails("export s --to texts", &["dair did not write this"]);
    assert_eq!(folder.read("out/notes.txt"), "mine");
}
