mod wikisource;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::{Folder, invented};
use crate::server::{Reply, Server, zip};

const CATALOGUE: &str = "Text#,Type,Issued,Title,Language,Authors,Subjects,LoCC,Bookshelves
7,Text,2004-01-01,\"O Moinho\nRomance\",pt,\"Sá, Ana, 1840-1899\",\
Mills -- History -- Fiction,PQ,
123,Text,2005-01-01,Das Vinhas,pt,\"Vine, John, 1700-1760; Sá, Rui, 1790-1850 [Translator]\",\
Viticulture,SB,
124,Sound,2005-01-01,Das Vinhas,pt,,,,
";

fn book(words: &str) -> String {
    format!(
        "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n{words}\n\n\
         *** END OF THE PROJECT GUTENBERG EBOOK X ***\n"
    )
}

/// The number of the book whose UTF-8 file a path names.
fn number(path: &str) -> Option<u64> {
    path.rsplit('/')
        .next()?
        .strip_suffix("-0.txt")?
        .parse()
        .ok()
}

#[test]
fn gutenberg_is_searched_and_fetched_once() {
    let server = Server::start(|path, _| {
        Reply::of(match path {
            "/cache/epub/feeds/pg_catalog.csv" => Some(CATALOGUE.to_owned()),
            "/0/7/7-8.txt" => Some(book("coração")),
            "/0/7/7.txt" => Some(book("coracao")),
            "/cache/epub/123/pg123.txt" => Some(book("vinhas")),
            _ => None,
        })
    });
    let (folder, mirror) = (
        Folder::new(),
        format!("--mirror {} --contact me@example.org", server.address),
    );
    let found = folder.rows(&format!("find gutenberg --language Portuguese {mirror}"));
    let summary = |row: &super::Row| {
        ["id", "year", "genre", "likely_period"]
            .map(|field| row[field].clone())
            .join(" ")
    };
    assert_eq!(
        found.iter().map(summary).collect::<Vec<_>>(),
        [
            "7 1860-1899 fiction XIX-2",
            "123 1810-1850 nonfiction XIX-1"
        ]
    );
    assert_eq!(
        folder.rows("find gutenberg --author sa --period XIX-1 --offline")[0]["id"],
        "123"
    );

    folder.run(&format!("fetch gutenberg --language pt {mirror}"));
    assert_eq!(folder.run("show gutenberg/7 --text").trim(), "coração");
    let requests = server.requests();
    assert!(requests[0].1.contains(concat!(
        "dair/",
        env!("CARGO_PKG_VERSION"),
        " (me@example.org)"
    )));
    folder.run("set gutenberg/7 year=1870");
    assert!(
        folder
            .exits(0, &format!("fetch gutenberg 7 123 {mirror}"))
            .1
            .contains("2 unchanged")
    );
    assert_eq!(server.requests(), requests);
    folder.run(&format!("fetch gutenberg 7 --refresh {mirror}"));
    assert_eq!(
        (server.requests().len(), &*folder.rows("list")[0]["year"]),
        (requests.len() + 3, "1870")
    );
    folder.fails(
        &format!("fetch gutenberg 8 --offline {mirror}"),
        &["gutenberg 8", "--offline"],
    );
}

#[test]
fn each_fault_ends_in_a_retry_or_names_its_text() {
    let elsewhere = Server::start(|_, _| Reply::of(Some(book("outro"))));
    let away = format!("Location: {}/\r\n", elsewhere.address);
    let server = Server::start(move |path, before| match (number(path), before) {
        (Some(1), 0) => Reply::Status(429, "Retry-After: 1\r\n".into()),
        (Some(2), 0..2) | (Some(11), _) => Reply::Status(503, String::new()),
        (Some(3), 0) | (Some(12), _) => Reply::Cut(book("palavras").into()),
        (Some(4), 0) => Reply::Stall,
        (Some(5), 0) | (Some(13), _) => {
            Reply::of(Some("<!DOCTYPE html><html><body>Try later</body></html>"))
        }
        (Some(14), _) => Reply::Status(302, format!("Location: {path}\r\n")),
        (Some(15), _) => Reply::Status(302, away.clone()),
        (Some(17), _) => Reply::Status(403, String::new()),
        (number, _) => Reply::of(
            number
                .filter(|&number| number != 16)
                .map(|_| book("palavras")),
        ),
    });
    let (folder, start) = (Folder::new(), Instant::now());
    let message = folder
        .exits(
            1,
            &format!(
                "fetch gutenberg 1 2 3 4 5 11 12 13 14 15 16 ../x 17 18 --timeout 1 --mirror {}",
                server.address
            ),
        )
        .1;
    assert!(start.elapsed() > Duration::from_secs(1));
    for (text, cause) in [
        ("11", "503"),
        ("12", "broke off"),
        ("13", "a web page"),
        ("14", "in a loop"),
        ("15", "another host"),
        ("16", "404"),
        ("../x", "not an ebook number"),
        ("17", "403"),
        ("18", "refused"),
    ] {
        assert!(
            message
                .lines()
                .any(|line| line.contains(&format!("gutenberg {text}:")) && line.contains(cause)),
            "{text}: {message}"
        );
    }
    assert_eq!(
        folder
            .rows("list")
            .iter()
            .map(|row| &*row["words"])
            .collect::<Vec<_>>(),
        ["1"; 5]
    );
    assert_eq!(
        (
            number(&server.requests().last().unwrap().0),
            elsewhere.requests().len()
        ),
        (Some(17), 0)
    );
}

#[test]
fn a_fetch_that_is_killed_again_and_again_ends_like_a_clean_one() {
    let server = Server::start(|path, before| match number(path) {
        Some(number) if before == 0 && number % 7 == 0 => Reply::Status(500, String::new()),
        Some(number) if before == 0 && number % 11 == 0 => {
            Reply::Cut(book(&invented(number, 50)).into())
        }
        number => Reply::of(number.map(|number| book(&invented(number, 50)))),
    });
    let fetch = |last: u64| {
        format!(
            "fetch gutenberg {} -q --mirror {}",
            (1..=last)
                .map(|id| id.to_string())
                .collect::<Vec<_>>()
                .join(" "),
            server.address
        )
    };
    let [killed, clean] = [(); 2].map(|()| Folder::new());
    let begin = |folder: &Folder| {
        [fetch(3), "set gutenberg/2 year=1777".to_owned()].map(|arguments| folder.run(&arguments))
    };
    begin(&killed);
    // Kills fall after so many requests; the last ones fall while the texts are being stored.
    for (requests, then) in [
        (23, 0),
        (41, 1),
        (5, 3),
        (67, 0),
        (50, 2),
        (usize::MAX, 0),
        (0, 150),
        (0, 400),
    ] {
        let (mut child, before) = (
            killed.command(&fetch(200)).spawn().unwrap(),
            server.requests().len(),
        );
        let goes_on = |asked: Vec<(String, String)>| {
            asked.len() - before < requests
                && asked.iter().all(|(path, _)| number(path) != Some(200))
        };
        while goes_on(server.requests()) && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_millis(then));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    killed.run(&fetch(200));
    begin(&clean);
    clean.run(&fetch(200));
    assert_eq!(
        (killed.rows("list").len(), killed.rows("list")),
        (200, clean.rows("list"))
    );
    let database = rusqlite::Connection::open(killed.path("dair.db")).unwrap();
    assert_eq!(
        database
            .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
            .unwrap(),
        "ok"
    );
}

#[test]
fn corpora_come_by_name_and_zips_by_address() {
    let tei = |words| format!("<TEI><text><body><p>{words}</p></body></text></TEI>");
    let archive = zip([
        ("top/level1/a.xml", tei("um")),
        ("top/level2/a.xml", tei("dois")),
        ("top/README.md", "x".into()),
    ]);
    let server = Server::start(move |path, _| match path {
        "/broken.zip" => Reply::File(archive[..archive.len() - 30].to_vec()),
        "/one.xml" => Reply::of(Some(tei("três"))),
        _ => Reply::File(archive.clone()),
    });
    let folder = Folder::new();
    let address = &server.address;
    let ids = format!("eltec-por {address}/one.xml {address}/broken.zip eltec-pro");
    folder.fails(
        &format!("fetch tei {ids} --mirror {address}"),
        &["the zip is broken", "did you mean `eltec-por`?"],
    );
    folder.run(&format!(
        "fetch tei {address}/c.zip --include level2/* --mirror {address}"
    ));
    assert!(
        server.requests()[0]
            .0
            .starts_with("/COST-ELTeC/ELTeC-por/archive/8886868")
    );
    let rows = folder.rows("list");
    assert_eq!(
        rows.iter().map(|row| &*row["file"]).collect::<Vec<_>>(),
        ["eltec-por/level1/a.xml", "one.xml", "top/level2/a.xml"]
    );
    assert_eq!([&rows[0]["language"], &rows[0]["genre"]], ["pt", "fiction"]);
}

#[test]
fn csnag_pages_of_another_shape_are_errors() {
    let server = Server::start(|path, _| {
        Reply::of(Some(
            match path.trim_start_matches("/index.php?fsg_function=") {
                "1" => "<a href='?fsg_function=1&amp;fsg_page=A'>A</a>",
                "1&fsg_page=A" => {
                    "<li><a href='?fsg_function=3&fsg_id=5'>An Muileann</a> (1902)\
                     <li><a href='?fsg_function=3&fsg_id=6'>Eile</a>"
                }
                "3&fsg_id=5" => "<dl><dt>Údar:</dt><dd>Seán Mór</dd></dl>",
                "5&fsg_id=5" => "<html><textarea>\n<L 1>\nBhí muileann ann.\n</textarea></html>",
                _ => "<html><p>Log in, please.</p></html>",
            },
        ))
    });
    let folder = Folder::new();
    folder.fails(
        &format!("fetch csnag all --mirror {}", server.address),
        &["csnag 6", "holds no raw text", "dair add"],
    );
    let [row] = &folder.rows("list")[..] else {
        panic!()
    };
    assert_eq!(
        ["title", "author", "year", "language", "words"].map(|field| &*row[field]),
        ["An Muileann", "Seán Mór", "1902", "ga", "3"]
    );
}

#[test]
fn a_locked_run_gives_the_same_tables_or_names_what_changed() {
    let edition = Arc::new(AtomicU64::new(0));
    let served = edition.clone();
    let server = Server::start(move |path, _| {
        Reply::of(number(path).map(|number| {
            book(&invented(
                number + u64::from(number == 4) * served.load(Ordering::Relaxed),
                200,
            ))
        }))
    });
    let folder = Folder::new();
    folder.write(
        "list.csv",
        (1..=12).fold("file,year\n".to_owned(), |list, id| {
            format!("{list}gutenberg/{id},{}\n", 1800 + id * 8)
        }),
    );
    folder.write(
        "s.toml",
        format!(
            "mirror = '{}'\n[[source]]\nlist = 'list.csv'\n",
            server.address
        ),
    );
    let printed = folder.run("run s.toml --out mine");
    for out in ["theirs", "later"] {
        folder.write(&format!("{out}/dair.lock"), folder.read("mine/dair.lock"));
    }
    assert_eq!(folder.run("run s.toml --out theirs --locked"), printed);
    edition.store(100, Ordering::Relaxed);
    folder.fails(
        "run s.toml --out later --locked",
        &["gutenberg/4 (https://www.gutenberg.org/ebooks/4) has another text"],
    );
    assert_eq!(
        folder.read("later/dair.lock"),
        folder.read("mine/dair.lock")
    );
}
