use serde_json::{Value, json};

use crate::cli::Folder;
use crate::server::{Reply, Server};

fn claim(value: Value) -> Value {
    json!([{ "mainsnak": { "datavalue": { "value": value } } }])
}

fn item(id: u32) -> Value {
    claim(json!({ "numeric-id": id }))
}

fn time(time: &str) -> Value {
    claim(json!({ "time": time, "precision": 9 }))
}

#[test]
fn wikidata_beats_the_header_which_beats_the_categories() {
    let server = Server::start(|path, _| {
        let page = |title: &str, header: &str, item: &str| {
            json!({ "parse": {
                "title": title,
                "text": format!("{header}<p>Era uma vez.</p>"),
                "categories": [{ "category": "1820_works" }, { "category": "Poesia" }],
                "properties": { "wikibase_item": item },
            } })
        };
        let header = "<div class='ws-noexport'><span id='ws-year'>1810</span></div>";
        let reply = match path.rsplit_once("/Q").map(|(_, id)| id) {
            Some("1.json") => json!({ "claims": { "P577": time("+1800-01-01") } }),
            Some("2.json") => json!({ "claims": { "P50": item(3), "P136": item(4) } }),
            Some("3.json") => {
                json!({ "claims": { "P569": time("+1700-01-01"), "P570": time("+1760-01-01") } })
            }
            Some(_) => json!({ "labels": { "en": { "value": "essay" } } }),
            None if path.contains("page=A&") => page("A", header, "Q1"),
            None if path.contains("page=B&") => page("B", header, "Q2"),
            None => page("C", "", "Q2"),
        };
        Reply::of(Some(reply.to_string()))
    });
    let folder = Folder::new();
    let mirror = &server.address;
    folder.run(&format!(
        "fetch wikisource pt:A pt:B pt:C --mirror {mirror}"
    ));
    let rows = folder.rows("list");
    let years: Vec<&str> = rows.iter().map(|row| &*row["year"]).collect();
    assert_eq!(years, ["1800", "1810", "1820"]);
    assert!(rows.iter().all(|row| row["genre"] == "fiction"));
}

#[test]
fn a_wiki_that_lags_is_waited_for_and_wikidata_dates_the_work() {
    let server = Server::start(move |path, before| {
        let reply = match path.rsplit_once("/Q").map(|(_, id)| id) {
            Some("1.json") => {
                let claims = json!({ "P629": item(2), "P577": time("+1890-00-00T00:00:00Z") });
                json!({ "entities": { "Q1": { "claims": claims } } })
            }
            Some("2.json") => {
                let published = time("+1843-01-01T00:00:00Z");
                json!({ "claims": { "P577": published, "P50": item(3), "P136": item(4) } })
            }
            Some(id) => {
                let label = if id == "3.json" {
                    "Ana Sá"
                } else {
                    "historical novel"
                };
                json!({ "labels": { "en": { "value": label } } })
            }
            None if before == 0 => json!({ "error": { "code": "maxlag", "info": "lagged" } }),
            None if path.contains("page=A%26B%3D1&") => {
                json!({ "parse": {
                    "title": "A&B=1",
                    "text": "<p>Era uma vez.</p>",
                    "properties": { "wikibase_item": "Q1" },
                } })
            }
            None => json!({ "error": { "code": "missingtitle", "info": "No such page." } }),
        };
        Reply::of(Some(reply.to_string()))
    });
    let folder = Folder::new();
    folder.fails(
        &format!(
            "fetch wikisource pt:A&B=1 pt:Nada --mirror {}",
            server.address
        ),
        &["wikisource pt:Nada", "No such page."],
    );
    let row = &folder.rows("list")[0];
    assert_eq!(
        ["title", "author", "year", "edition_year", "genre"].map(|field| &*row[field]),
        ["A&B=1", "Ana Sá", "1843", "1890", "fiction"]
    );
}
