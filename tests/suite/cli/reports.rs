use super::{Folder, invented};

const SOURCE: &str = "[[source]]\npath = 'texts'\nmetadata = 'texts.csv'";

/// A study whose title, first period and texts' titles are this TOML string.
fn study_named(string: &str) -> String {
    format!(
        "title = {string}\n\
         periods = {{ {string} = [1800, 1900], late = [1901, 2000] }}\n\
         {SOURCE}\n\
         set = {{ title = {string} }}"
    )
}

const PAGES: [&str; 3] = [
    "report.html",
    "figures/heat-map-original.svg",
    "figures/series-1-against-first.svg",
];

#[test]
fn users_text_stays_text_in_every_file() {
    let folder = Folder::with_library();
    folder.write("s.toml", study_named("'=SUM(1)<script>&\\input'"));
    folder.run("run s.toml");
    for file in PAGES {
        let page = folder.read(file);
        assert!(page.contains("&lt;script&gt;&amp;\\input"), "{file}");
        assert!(!page.contains("<script"), "{file}");
    }
    let csv = folder.read("tables/texts.csv");
    assert!(csv.contains("\n'=SUM(1)") && !csv.contains(",=SUM"));
    let latex = folder
        .read("tables/texts.tex")
        .replace("\\penalty9000{}", "");
    assert!(latex.contains("\\textless{}script\\textgreater{}\\&\\textbackslash{}input"));
    let report = folder.read("report.html");
    for outside in ["src=", "href=\"http", "url("] {
        assert!(!report.contains(outside), "{outside}");
    }
}

#[test]
fn control_characters_reach_no_reader() {
    let folder = Folder::with_library();
    folder.write("s.toml", study_named(r#""ear\u001bly""#));
    folder.run("run s.toml");
    let mut outputs = Vec::from(PAGES.map(|file| folder.read(file)));
    outputs.push(folder.read("tables/matrix-original.tex"));
    outputs.push(folder.run("distance s"));
    outputs.push(folder.run("explain s ear\x1bly late"));
    for output in outputs {
        assert!(
            output.contains("ear ly") && !output.contains('\x1b'),
            "{output}"
        );
    }
}

#[test]
fn a_file_that_dair_did_not_write_is_not_replaced() {
    let folder = Folder::with_library();
    folder.write("s.toml", SOURCE);
    folder.write("report.html", "mine");
    folder.fails("run s.toml", &["report.html: dair did not write this file"]);
    assert_eq!(folder.read("report.html"), "mine");
}

#[test]
fn the_landmark_stands_only_beside_the_method_of_its_scale() {
    let folder = Folder::with_library();
    for (method, shown) in [("interpolated", false), ("reference", true)] {
        let study = format!("method = '{method}'\nrules = 'common'\n{SOURCE}");
        folder.write("s.toml", study);
        folder.run("run s.toml");
        let report = folder.read("report.html");
        assert_eq!(report.contains("Bosnian–Croatian is 5.90"), shown);
    }
}

#[test]
fn repeats_average_the_splits_of_consecutive_seeds() {
    let folder = Folder::with_library();
    folder.run("add texts --metadata texts.csv");
    let pld = |arguments: &str| folder.rows(arguments)[1]["pld"].parse::<f64>().unwrap();
    let [second, first] = [6, 5].map(|seed| {
        folder.run(&format!(
            "split s --seed {seed} --where year=1800-2000 --train-words 1400 --test-words 900"
        ));
        pld("distance s")
    });
    assert_ne!(first, second);
    assert!((pld("distance s --repeats 2") - (first + second) / 2.0).abs() < 1e-7);
    assert_eq!(pld("distance s"), first);
}

#[test]
fn a_change_of_spelling_is_explained_dated_and_transcribed_away() {
    let folder = Folder::new();
    let spelt = |seed, new: bool| {
        if new {
            invented(seed, 900).replace("ph", "f")
        } else {
            invented(seed, 900)
        }
    };
    let mut seed = 0;
    for group in ["xx_XIX-1", "xx_XX-2", "yy_XX-2"] {
        for part in ["train", "test"] {
            let text = spelt(seed, group == "xx_XX-2");
            folder.write(&format!("c/{part}/{group}.txt"), text);
            seed += 1;
        }
    }
    let rows = folder.rows("explain --dir c xx_XIX-1 xx_XX-2");
    let first = rows
        .iter()
        .find(|row| row["test"] == "xx_XIX-1" && row["kind"] == "word")
        .unwrap();
    assert!(first["form"].contains("ph") && first["example"].contains(&first["form"]));
    let mut words = rows.iter().filter(|row| row["kind"] == "word");
    assert!(words.any(|row| row["form"].replace("ph", "f") == row["the_other_has"]));

    folder.write("letter.txt", spelt(99, true));
    assert_eq!(
        folder.rows("date letter.txt --dir c")[0]["group"],
        "xx_XX-2"
    );
    let rows = folder.rows("distance --dir c --cross-lingual --rules common");
    assert_eq!(rows.len(), 1);
    assert_eq!(rows[0]["period"], "XX-2");
    let pld = |spelling: &str| rows[0][spelling].parse::<f64>().unwrap();
    assert!(pld("transcribed") < pld("original"));
}
