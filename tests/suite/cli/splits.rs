use super::{Folder, Row, invented, parse};

fn library() -> Folder {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv");
    folder
}

/// Pairs of texts that are related: by a passage, as one work, and by their author.
const RELATED: [[&str; 2]; 3] = [
    ["1.txt", "quotes.txt"],
    ["3.txt", "16.txt"],
    ["4.txt", "5.txt"],
];

/// In how many splits both texts of a pair were chosen.
#[derive(Clone, Copy, Debug, Default)]
struct BothChosen {
    together: usize,
    apart: usize,
}

fn part_of<'a>(texts: &'a [Row], file: &str) -> Option<&'a str> {
    let row = texts.iter().find(|row| row["file"] == file)?;
    Some(&row["part"])
}

/// Splits under many seeds, and counts what becomes of each related pair.
fn fate_of_related(folder: &Folder, options: &str) -> [BothChosen; 3] {
    let mut counts = [BothChosen::default(); 3];
    for seed in 1..=6 {
        let texts = folder.rows(&format!("split s --seed {seed} {options} --list texts"));
        for ([a, b], count) in RELATED.iter().zip(&mut counts) {
            match part_of(&texts, a).zip(part_of(&texts, b)) {
                Some((a, b)) if a == b => count.together += 1,
                Some(_) => count.apart += 1,
                None => {}
            }
        }
    }
    counts
}

#[test]
fn related_texts_stay_on_one_side() {
    // Without authors, nothing but a constraint keeps two texts together.
    let library_with = |quoting: String| {
        let folder = library();
        folder.write("more/quotes.txt", quoting + &invented(99, 200));
        folder.run("add more --set language=xx --set year=1930 --set genre=fiction");
        folder.run("set --where language=xx author=");
        folder
    };
    // This takes nearly every text.
    let budget = "--train-words 1400 --test-words 1400";

    let unrelated = library_with(invented(98, 60));
    let fates = fate_of_related(&unrelated, budget);
    assert!(fates.iter().all(|fate| fate.apart > 0), "{fates:?}");

    let related = library_with(invented(1, 60));
    related.run("set 3.txt 16.txt work=Annals");
    related.run("set 4.txt 5.txt author=Silva");
    let fates = fate_of_related(&related, &format!("{budget} --authors-apart"));
    assert!(fates.iter().all(|fate| fate.together > 0), "{fates:?}");
    assert!(fates.iter().all(|fate| fate.apart == 0), "{fates:?}");
    let distances = related.rows("distance s");
    assert!(!distances.is_empty());
    assert!(distances.iter().all(|row| row["overlap"] == "0.00000000"));
}

#[test]
fn a_copy_counts_once() {
    let folder = library();
    let respelt = folder.read("texts/0.txt").replace("ph", "f");
    folder.write("more/copy.txt", respelt);
    folder.run("add more --set language=xx --set year=1930 --set genre=fiction");
    assert!(folder.rows("audit").iter().any(|row| {
        row["finding"] == "copy" && row["text"] == "copy.txt" && row["detail"] == "of 0.txt"
    }));
    // This design uses every text that it may.
    let texts = folder.rows("split s --parts 2 --list texts");
    assert!(part_of(&texts, "0.txt").is_some() && part_of(&texts, "copy.txt").is_none());
}

#[test]
fn the_order_of_adding_changes_nothing() {
    let results = |order: [&str; 2]| {
        let folder = library();
        // One name and one content in two places, with other metadata.
        for place in order {
            folder.write(&format!("{place}/twin.txt"), invented(50, 220));
            folder.run(&format!(
                "add {place} --set language=xx --set year=1830 --set genre={place}"
            ));
        }
        ["audit", "coverage", "split s --parts 2 --list texts"].map(|call| folder.run(call))
    };
    assert_eq!(
        results(["fiction", "nonfiction"]),
        results(["nonfiction", "fiction"])
    );
}

#[test]
fn a_stored_split_that_cannot_be_read_is_not_replaced() {
    let folder = library();
    folder.run("split s --parts 2");
    let catalogue = rusqlite::Connection::open(folder.path("dair.db")).unwrap();
    catalogue
        .execute("UPDATE splits SET design = '['", [])
        .unwrap();
    folder.fails(
        "split s --parts 2",
        &["split s: it cannot be read", "another name"],
    );
    folder.run("split other --parts 2");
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

    folder.run("export s --to out --as joined --sentences");
    let sentences = folder.read("out/test/XX-1.txt");
    assert!(!sentences.is_empty());
    for sentence in sentences.lines() {
        assert_eq!(sentence.split(' ').count(), 10, "{sentence}");
        assert!(!sentence.contains('.'), "{sentence}");
    }
    for (layout, file, opening) in [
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
