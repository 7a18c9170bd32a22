use std::collections::BTreeMap;
use std::io::Read;

use super::{data, rows};
use crate::cli::Folder;
use crate::server::{Reply, Server, zip};

/// The members of a zip of test data, by name.
fn unzip(path: &str) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(data(path)).unwrap()).unwrap();
    let mut members = BTreeMap::new();
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        member.read_to_end(&mut bytes).unwrap();
        members.insert(str::from_utf8(member.name_raw()).unwrap().to_owned(), bytes);
    }
    members
}

/// DiaPT, laid out as in its authors' repository.
fn diapt_archive() -> Vec<u8> {
    let root = data("diapt");
    let mut members = Vec::new();
    // Its texts lie in PART/PERIOD/.
    for entry in walkdir::WalkDir::new(&root).min_depth(3) {
        let path = entry.unwrap().into_path();
        let folder = path
            .strip_prefix(&root)
            .unwrap()
            .parent()
            .unwrap()
            .display();
        let file = path.file_name().unwrap().display();
        let name = format!("top/resources/DiaPT/{folder}/full/original_spelling/{file}");
        members.push((name, std::fs::read(&path).unwrap()));
    }
    zip(members)
}

/// What the sources serve for the ready-made studies: zips by path, and books by file name.
fn mirrored_files() -> BTreeMap<String, Vec<u8>> {
    let mut texts = unzip("periods/texts.zip");
    let mut served = BTreeMap::new();
    let mut archives: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for row in rows("periods/MANIFEST.tsv") {
        let Some(bytes) = texts.remove(&row["file"]) else {
            continue;
        };
        if row["file"].starts_with("gutenberg-") {
            let (_, book) = row["file"].split_once('/').unwrap();
            served.insert(book.to_owned(), bytes);
        } else {
            let path = format!("/{}/archive/{}.zip", row["repo"], row["commit"]);
            archives
                .entry(path)
                .or_default()
                .push((format!("top/{}", row["path"]), bytes));
        }
    }
    served.extend(archives.into_iter().map(|(path, files)| (path, zip(files))));
    let diapt = "/gamallo/Perplexity/archive/f71578a7b35747109cdb5e770903dc0710be028d.zip";
    served.insert(diapt.to_owned(), diapt_archive());
    served
}

#[test]
#[ignore = "needs real data"]
fn the_ready_made_studies_run_against_a_mirror_and_then_ask_nothing() {
    let served = mirrored_files();
    let server = Server::start(move |path, _| {
        Reply::of(
            served
                .get(path)
                .or(served.get(path.rsplit('/').next().unwrap())),
        )
    });

    for (study, cells) in [
        ("diapt", 4 * 36),
        ("carvalho-es", 2 * 25),
        ("carvalho-en", 2 * 25),
    ] {
        let (folder, run) = (
            Folder::new(),
            format!("run {study} --mirror {}", server.address),
        );
        let results = folder.rows(&run);
        let requests = server.requests().len();
        assert_eq!(
            (
                results.len(),
                folder.rows(&format!("{run} --locked")) == results
            ),
            (cells, true)
        );
        assert_eq!(server.requests().len(), requests);
        let published = results
            .iter()
            .filter(|row| row["study"] == "diapt-published");
        for (found, expected) in published.zip(rows("diapt/expected.csv")) {
            assert!(
                (found["perplexity"].parse::<f64>().unwrap()
                    - expected["reference"].parse::<f64>().unwrap())
                .abs()
                    < 2e-6,
                "{found:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs real data"]
fn the_real_catalogue_is_searched() {
    let catalogue = std::fs::read(data("gutenberg/catalog/pg_catalog-2021-subset.csv")).unwrap();
    let server = Server::start(move |_, _| Reply::File(catalogue.clone()));
    let found = Folder::new().rows(&format!(
        "find gutenberg mandarim --author queiros --language pt --mirror {}",
        server.address
    ));
    assert_eq!(
        ["id", "genre", "likely_period"].map(|field| &*found[0][field]),
        ["16384", "fiction", "XIX-2"]
    );
}

/// The MediaWiki that `.ci/wiki` starts, with these pages saved in it.
fn wiki(pages: impl IntoIterator<Item = (String, String)>) -> String {
    let address = std::env::var("DAIR_TEST_WIKI")
        .expect("DAIR_TEST_WIKI should be the address of the test wiki");
    assert!(address.starts_with("http://127.0.0.1:"));
    let client = reqwest::blocking::Client::builder()
        .no_proxy()
        .build()
        .unwrap();
    for (title, text) in pages {
        let form = [
            ("action", "edit"),
            ("format", "json"),
            ("title", &title),
            ("text", &text),
            ("token", "+\\"),
        ];
        let body = reqwest::Url::parse_with_params(&address, form)
            .unwrap()
            .query()
            .unwrap()
            .to_owned();
        let request = client
            .post(format!("{address}/api.php"))
            .header("Content-Type", "application/x-www-form-urlencoded");
        let reply = request.body(body).send().unwrap().text().unwrap();
        assert!(reply.contains("Success"), "{reply}");
    }
    address
}

#[test]
#[ignore = "needs a MediaWiki"]
fn a_nested_work_of_thirty_chapters_comes_whole_and_in_order() {
    // Chapters 11 to 20 are pages of their own, and 25 is reached through a redirect.
    let title = |n: u32| {
        if (11..=20).contains(&n) {
            format!("O Moinho & C.ª, canto {n}")
        } else {
            format!("O Moinho/Parte {}/Capítulo {n}", n.div_ceil(10))
        }
    };
    let chapter = |n: u32| {
        let header = format!(
            "<div class='ws-noexport'>[[O Moinho]] [[{}|seguinte]]</div>",
            title(n % 30 + 1)
        );
        (
            title(n),
            format!(
                "{header}\nEste é o trecho {n}.<ref>Nota do editor.</ref>\n\
                 <references/>[[Category:Moinhos]]"
            ),
        )
    };
    let part = |part: u32| {
        let links: String = (part * 10 - 9..=part * 10)
            .map(|n| {
                format!(
                    "* [[{}]]\n",
                    if n == 25 {
                        "O Moinho/Parte 3/Velho".to_owned()
                    } else {
                        title(n)
                    }
                )
            })
            .collect();
        (
            format!("O Moinho/Parte {part}"),
            if part == 2 {
                format!("<div class='ws-summary'>\n{links}</div>")
            } else {
                links + "* [[/Por escrever/]]"
            },
        )
    };
    let others = [
        (
            "O Moinho",
            "<div class='ws-noexport'><span id='ws-author'>Ana Sá</span>\
             <span id='ws-year'>1870</span></div>\n\
             * [[/Parte 1/]]\n* [[/Parte 2/]]\n* [[/Parte 3/]]\n* [[/Parte 1/]]\
             [[Category:Moinhos]][[Category:Romances]]",
        ),
        (
            "O Moinho/Parte 3/Velho",
            "#REDIRECT [[O Moinho/Parte 3/Capítulo 25]]",
        ),
        ("Moinho", "#REDIRECT [[O Moinho]]"),
        (
            "A Fonte",
            "<poem>Corre a água,\ncorre o dia.</poem>[[Category:Fontes]]",
        ),
        ("Category:Fontes", "[[Category:Moinhos]]"),
        (
            "Versões",
            "* [[A Fonte]]\n[[Category:Versions pages]][[Category:Moinhos]]",
        ),
        (
            "Autor:Rui Sá",
            "* [[A Fonte]]\n* [[Inédito]]\n* [[Versões]]",
        ),
    ];
    let pages = (1..=30)
        .map(chapter)
        .chain((1..=3).map(part))
        .chain(others.map(|(title, text)| (title.to_owned(), text.to_owned())));
    let (folder, mirror) = (
        Folder::new(),
        format!("--language pt --mirror {}", wiki(pages)),
    );

    folder.run(&format!("fetch wikisource Moinho {mirror}"));
    let text = folder.run("show 1 --text");
    let passages: Vec<&str> = text
        .lines()
        .filter(|line| line.contains("trecho"))
        .collect();
    assert_eq!(
        passages,
        (1..=30)
            .map(|n| format!("Este é o trecho {n}."))
            .collect::<Vec<_>>()
    );
    assert!(
        ["Nota", "seguinte", "Capítulo", "canto"]
            .iter()
            .all(|furniture| !text.contains(furniture)),
        "{text}"
    );
    assert_eq!(
        ["title", "author", "year", "genre"].map(|field| folder.rows("list")[0][field].clone()),
        ["O Moinho", "Ana Sá", "1870", "fiction"]
    );

    assert!(
        folder
            .exits(0, &format!("fetch wikisource Category:Moinhos {mirror}"))
            .1
            .contains("1 text added, 0 updated, 1 unchanged")
    );
    folder.run(&format!("fetch wikisource --author Rui_Sá {mirror}"));
    assert_eq!(folder.rows("list")[1]["author"], "Rui Sá");
    folder.fails(
        &format!("fetch wikisource Versões Nada Category:Nada {mirror}"),
        &[
            "fetch one of them: A Fonte",
            "missingtitle",
            "lists no works",
        ],
    );
}
