use super::{Folder, invented};

#[test]
fn users_text_stays_text_in_every_file() {
    let (folder, hostile) = (Folder::with_library(), "=SUM(1)<script>&\\input");
    folder.write("s.toml", format!("title = '{hostile}'\nperiods = {{ '{hostile}' = [1800, 1900], late = [1901, 2000] }}\n[[source]]\npath = 'texts'\nmetadata = 'texts.csv'\nset = {{ title = '{hostile}' }}"));
    folder.run("run s.toml");
    for file in [
        "report.html",
        "figures/heat-map-original.svg",
        "figures/series-1-against-first.svg",
    ] {
        assert!(
            folder.read(file).contains("&lt;script&gt;&amp;\\input")
                && !folder.read(file).contains("<script"),
            "{file}"
        );
    }
    assert!(
        folder.read("tables/texts.csv").contains("\n'=SUM(1)")
            && !folder.read("tables/texts.csv").contains(",=SUM")
    );
    assert!(
        folder
            .read("tables/texts.tex")
            .contains("\\textless{}script\\textgreater{}\\&\\textbackslash{}input")
    );
    assert!(
        ["src=", "href=\"http", "url("]
            .iter()
            .all(|outside| !folder.read("report.html").contains(outside))
    );
}

#[test]
fn a_file_that_dair_did_not_write_is_not_replaced() {
    let folder = Folder::with_library();
    folder.write(
        "s.toml",
        "[[source]]\npath = 'texts'\nmetadata = 'texts.csv'",
    );
    folder.write("report.html", "mine");
    folder.fails("run s.toml", &["report.html: dair did not write this file"]);
    assert_eq!(folder.read("report.html"), "mine");
}

#[test]
fn the_landmark_stands_only_beside_the_method_of_its_scale() {
    let folder = Folder::with_library();
    for (method, shown) in [("interpolated", false), ("reference", true)] {
        folder.write(
            "s.toml",
            format!("method = '{method}'\nrules = 'common'\n[[source]]\npath = 'texts'\nmetadata = 'texts.csv'"),
        );
        folder.run("run s.toml");
        assert_eq!(
            folder
                .read("report.html")
                .contains("Bosnian–Croatian, 5.90"),
            shown
        );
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
    assert!(
        first != second && (pld("distance s --repeats 2") - (first + second) / 2.0).abs() < 1e-7
    );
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
    for (seed, (group, part)) in (0..).zip(
        ["xx_XIX-1", "xx_XX-2", "yy_XX-2"]
            .iter()
            .flat_map(|group| [(group, "train"), (group, "test")]),
    ) {
        folder.write(
            &format!("c/{part}/{group}.txt"),
            spelt(seed, *group == "xx_XX-2"),
        );
    }
    let rows = folder.rows("explain --dir c xx_XIX-1 xx_XX-2");
    let first = rows
        .iter()
        .find(|row| row["test"] == "xx_XIX-1" && row["kind"] == "word")
        .unwrap();
    assert!(first["form"].contains("ph") && first["example"].contains(&first["form"]));
    assert!(
        rows.iter()
            .any(|row| row["kind"] == "word"
                && row["form"].replace("ph", "f") == row["the_other_has"])
    );

    folder.write("letter.txt", spelt(99, true));
    assert_eq!(
        folder.rows("date letter.txt --dir c")[0]["group"],
        "xx_XX-2"
    );
    let [row] = &folder.rows("distance --dir c --cross-lingual --rules common")[..] else {
        panic!()
    };
    assert!(
        row["period"] == "XX-2"
            && row["transcribed"].parse::<f64>().unwrap() < row["original"].parse().unwrap()
    );
}
