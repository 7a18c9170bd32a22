use super::{Folder, Row, invented, parse};

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Eight authors in each of three periods. The last writes f for ph.
fn three_periods() -> Folder {
    let folder = Folder::new();
    let mut table = "file,language,year,author\n".to_owned();
    for at in 0..24 {
        let text = invented(at, 300 + at);
        folder.write(
            &format!("texts/{at}.txt"),
            if at < 16 {
                text
            } else {
                text.replace("ph", "f")
            },
        );
        table += &format!("{at}.txt,xx,{},Author {at}\n", 1820 + 50 * (at / 8));
    }
    folder.write("texts.csv", table);
    folder.write("respell.rules", "ph -> f\n");
    folder.write("nonsense.rules", "d -> t\ng -> k\n");
    folder.write(
        "study.toml",
        "rules = 'respell.rules'\n[[source]]\npath = 'texts'\nmetadata = 'texts.csv'\n",
    );
    folder
}

#[test]
fn a_change_of_spelling_is_found_and_put_down_to_the_rules_that_undo_it() {
    let folder = three_periods();
    folder.run("add texts --metadata texts.csv");
    let rows = folder.rows("compare --rules respell.rules");
    let verdicts: Vec<_> = rows
        .iter()
        .map(|row| [&*row["group"], &row["other"], &row["verdict"]])
        .collect();
    assert_eq!(
        verdicts,
        [
            ["XIX-1", "XIX-2", "undetermined"],
            ["XIX-1", "XX-1", "differs"],
            ["XIX-2", "XX-1", "differs"]
        ]
    );
    assert_eq!(rows[0]["spelling_share"], "");
    assert!(number(&rows[1], "low") > 0.0 && number(&rows[1], "spelling_low") > 80.0);
    assert!(
        number(
            &folder.rows("compare --rules nonsense.rules")[1],
            "spelling_share"
        ) < 5.0
    );

    folder.run("run study.toml --out out");
    assert_eq!(parse(&folder.read("out/tables/comparison.csv")), rows);
}

#[test]
fn only_the_seed_changes_a_comparison() {
    let folder = three_periods();
    let compare = "compare --dir texts --metadata texts.csv --sample 500";
    let first = folder.rows(compare);
    assert_ne!(folder.rows(&format!("{compare} --seed 2")), first);
    for at in 0..24 {
        let name = format!("texts/{at}.txt");
        folder.write(&name, folder.read(&name).replace(' ', "\r\n  "));
    }
    assert_eq!(folder.rows(&format!("{compare} --threads 1")), first);
}

#[test]
fn the_samples_can_be_measured_again() {
    let folder = three_periods();
    let table = folder.rows("compare --dir texts --metadata texts.csv --list table --samples-to s");
    let files = parse(&folder.read("s/manifest.csv"));
    let file = |unit: &String| &files[unit.parse::<usize>().unwrap() - 1]["file"];
    for row in [&table[0], &table[400]] {
        let again = folder.rows(&format!(
            "perplexity --raw --train s/{} --test s/{}",
            file(&row["train"]),
            file(&row["test"])
        ));
        assert!((number(&again[0], "perplexity") - number(row, "perplexity")).abs() < 1e-6);
    }
}

#[test]
fn without_authors_there_is_no_verdict_but_three_cures() {
    let folder = three_periods();
    folder.write(
        "texts.csv",
        folder.read("texts.csv").replace(",author", ",scribe"),
    );
    folder.run("add texts --metadata texts.csv");
    let (csv, said) = folder.exits(0, "compare --format csv");
    assert!(
        parse(&csv)
            .iter()
            .all(|row| row["verdict"].is_empty() && row["low"].is_empty())
    );
    for cure in ["author=NAME", "author=anonymous", "--unit"] {
        assert!(said.contains(cure), "{said}");
    }
    assert_eq!(
        folder.rows("compare --unit scribe")[1]["verdict"],
        "differs"
    );
    folder.fails("compare --unit scrib", &["did you mean `scribe`"]);
    folder.fails("compare --where period=XX-1", &["needs two groups"]);
    folder.exits(2, "compare --sample 5");
}

#[test]
fn where_groups_are_authors_the_unit_is_the_work() {
    let folder = three_periods();
    let mut table = "file,author,title\n".to_owned();
    for at in 0..24 {
        table += &format!(
            "{at}.txt,{},\"Tale {}, vol. {}\"\n",
            ["Ana", "Rui", "Eva"][at / 8],
            at / 2,
            at % 2 + 1
        );
    }
    folder.write("texts.csv", table);
    let rows = folder.rows("compare --dir texts --metadata texts.csv --by author");
    assert!(
        rows.iter()
            .all(|row| row["units"] == "4" && !row["verdict"].is_empty()),
        "{rows:?}"
    );
}

#[test]
fn a_study_reports_whichever_of_its_two_results_is_possible() {
    let folder = three_periods();
    let study = folder.read("study.toml");
    folder.write(
        "study.toml",
        format!("{study}[split]\ntrain_words = 900000\n"),
    );
    assert!(
        folder
            .exits(0, "run study.toml")
            .1
            .contains("the comparison, but no PLD")
    );
    let report = folder.read("report.html");
    assert!(report.contains("2 differ") && !report.contains("We measured perplexity-based"));
    assert!(report.contains("They were not screened for modernised spelling."));

    folder.write("study.toml", format!("{study}[compare]\nsample = 900000\n"));
    assert!(
        folder
            .exits(0, "run study.toml")
            .1
            .contains("the PLD, but no comparison")
    );
    assert!(!folder.path("tables/comparison.csv").exists());
    assert!(!folder.read("report.html").contains("Holm"));
    assert!(folder.files()["figures/heat-map-original.pdf"].starts_with(b"%PDF"));
    let texts = parse(&folder.read("tables/texts.csv"));
    let tested = texts.iter().filter(|row| row["part"] == "test").count();
    assert_eq!(
        parse(&folder.read("tables/scores.csv")).len(),
        tested * 3 * 2
    );
}

#[test]
fn only_splits_that_differ_are_repeats() {
    let folder = Folder::new();
    for (at, words) in [1000, 200, 1000, 200].into_iter().enumerate() {
        folder.write(
            &format!("texts/{}/{at}.txt", ["XIX-1", "XX-1"][at / 2]),
            invented(at as u64, words),
        );
    }
    folder.run("add texts --folders period --set language=xx");
    folder.run("split s");
    let (csv, said) = folder.exits(0, "distance s --repeats 10 --format csv");
    assert!(
        said.contains("those of one, not of 10") && !said.contains("means over"),
        "{said}"
    );
    assert_eq!(parse(&csv), folder.rows("distance s"));
}

#[test]
fn test_texts_resemble_their_group_under_every_seed() {
    let folder = Folder::new();
    let mut table = "file,language,year,kind\n".to_owned();
    for at in 0..160 {
        // Farces are few and short, which makes them handy for filling a test set.
        let (kind, words) = if at % 4 == 0 {
            ("farce", 100)
        } else {
            ("tragedy", 300)
        };
        folder.write(&format!("texts/{at}.txt"), invented(at, words + at % 7));
        table += &format!("{at}.txt,xx,{},{kind}\n", 1820 + 100 * (at / 80));
    }
    folder.write("texts.csv", table);
    folder.run("add texts --metadata texts.csv");
    let test_sets = [1, 2].map(|seed| {
        let mut texts = folder.rows(&format!(
            "split s --balance kind --seed {seed} --list texts"
        ));
        texts.retain(|row| row["part"] == "test");
        let words = texts.iter().map(|row| number(row, "words"));
        let farce = words.clone().filter(|&words| words < 200.0).sum::<f64>() / words.sum::<f64>();
        assert!((0.05..0.15).contains(&farce), "{farce}");
        texts
    });
    assert_ne!(test_sets[0], test_sets[1]);
}

#[test]
fn charters_that_share_a_formula_are_measured_without_it() {
    let folder = Folder::new();
    let formula = invented(999, 60);
    for at in 0..24 {
        let period = ["XIX-1", "XX-1"][at as usize / 12];
        folder.write(
            &format!("texts/{period}/{at}.txt"),
            format!("{formula}{}", invented(at, 150)),
        );
    }
    folder.write(
        "study.toml",
        "[[source]]\npath = 'texts'\nfolders = 'period'\n\
         set = { language = 'xx', author = 'anonymous' }\n",
    );
    let rows = folder.rows("run study.toml");
    assert!(rows.iter().all(|row| number(row, "overlap") == 0.0));
    assert!(
        parse(&folder.read("tables/texts.csv"))
            .iter()
            .all(|row| number(row, "words") <= 150.0)
    );
    assert!(
        folder
            .read("report.html")
            .contains(&formula[..formula.floor_char_boundary(30)])
    );
    assert!(!parse(&folder.read("tables/comparison.csv"))[0]["verdict"].is_empty());
}

#[test]
fn rules_for_another_script_are_named_as_the_cause() {
    let folder = three_periods();
    for at in 0..24 {
        let name = format!("texts/{at}.txt");
        let cyrillic = |c: char| {
            if c.is_alphabetic() {
                char::from_u32(0x430 + c as u32 % 32).unwrap()
            } else {
                c
            }
        };
        folder.write(
            &name,
            String::from_iter(folder.read(&name).chars().map(cyrillic)),
        );
    }
    folder.write(
        "study.toml",
        folder.read("study.toml").replace("respell.rules", "common"),
    );
    folder.fails(
        "run study.toml",
        &["the rules leave no letters", "not for this script"],
    );
}

#[test]
fn a_report_has_whole_sentences_on_anonymous_texts_and_dominant_authors() {
    let folder = three_periods();
    let mut table = "file,language,year,author\n".to_owned();
    for at in 0..24 {
        table += &format!(
            "{at}.txt,xx,{},{}\n",
            1820 + 50 * (at / 8),
            match at {
                0..6 => "Ana",
                8..14 => "Rui",
                _ => "anonymous",
            }
        );
    }
    folder.write("texts.csv", table);
    folder.run("run study.toml");
    let report = folder.read("report.html");
    assert!(
        report.contains("% of XIX-1 by Ana; 7") && !report.contains(";."),
        "{report}"
    );
    assert!(report.contains("XX-1 are anonymous, and are taken"));
}
