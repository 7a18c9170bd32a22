use super::{Folder, invented, parse};

#[test]
fn the_sample_runs_in_an_empty_folder() {
    let folder = Folder::new();
    let printed = folder.run("run sample");
    assert!(
        ["invented", "original spelling", "transcribed spelling"]
            .iter()
            .all(|phrase| printed.contains(phrase))
    );
    let rows = parse(&folder.read("tables/distance-original.csv"));
    assert_eq!(folder.rows("distance sample"), rows);
    let pld = |a: &str, b: &str| {
        rows.iter()
            .find(|row| row["train"] == a && row["test"] == b)
            .unwrap()["pld"]
            .parse::<f64>()
            .unwrap()
    };
    assert!(pld("pt_XIX-2", "pt_XX-2") < pld("pt_XIX-2", "es_XIX-2"));
    assert_eq!(folder.run("run sample"), printed);
}

#[test]
fn running_again_follows_every_change() {
    let folder = Folder::with_library();
    folder.run("init");
    folder.fails("init", &["study.toml"]);
    let study = folder
        .read("study.toml")
        .replace("# metadata", "metadata")
        .replace("\"common\"\n", "\"my.rules\"\n");
    let run = |study: &str, rules: &str| {
        folder.write("study.toml", study);
        folder.write("my.rules", rules);
        let again = folder.rows("run study.toml --out out");
        let _ = std::fs::remove_dir_all(folder.path("fresh"));
        assert_eq!(folder.rows("run study.toml --out fresh"), again);
        again
    };
    let mut results = vec![
        run(&study, "k -> g"),
        run(&study, "k -> p"),
        run(&study.replace("# order = 7", "order = 3"), "k -> p"),
    ];
    folder.write("texts/3.txt", invented(77, 260));
    results.push(run(&study, "k -> p"));
    assert!((0..4).all(|at| !results[..at].contains(&results[at])));
    run(&study.replace("rules =", "# rules ="), "");
    assert!(!folder.path("out/tables/matrix-transcribed.csv").exists());
}

#[test]
fn a_split_can_come_from_folder_names() {
    let folder = Folder::new();
    (0..)
        .zip(["train/early", "test/early", "train/late", "test/late"])
        .for_each(|(seed, path)| folder.write(&format!("c/{path}/a.txt"), invented(seed, 99)));
    folder.write(
        "s.toml",
        "[[source]]\npath = 'c'\nfolders = 'part/period'\n[split]\nready_made = true",
    );
    folder.run("run s.toml");
    assert_eq!(
        parse(&folder.read("tables/distance-original.csv")),
        folder.rows("distance --dir c")
    );
}

#[test]
fn a_fault_in_a_study_names_its_line() {
    let folder = Folder::with_library();
    for (line, fault) in [
        ("methd = 'reference'", "unknown field `methd`"),
        ("method = 'best'", "kneser-ney"),
        ("order = 40", "from 1 to 12"),
        ("rules = 'nothing'", "no such rule file"),
        ("periods = { a = [1900, 1800] }", "ends before it begins"),
        ("split = { sed = 3 }", "unknown field `sed`"),
        (
            "source = [{ path = 'elsewhere' }]",
            "no such file or folder",
        ),
        (
            "source = [{ path = 'texts', set = { genre = 'odd' } }]",
            "write fiction or nonfiction",
        ),
    ] {
        folder.write("s.toml", format!("title = 'T'\n{line}\n"));
        folder.fails("run s.toml", &["s.toml, line 2: ", fault]);
    }
    assert!(!folder.path("dair.db").exists());
}
