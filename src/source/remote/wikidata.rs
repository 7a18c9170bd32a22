//! Year, author and genre from Wikidata.

use serde_json::Value;

use super::http::{Http, Rejection, url};
use crate::Result;
use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::{Metadata, Years, author};

const AUTHOR: &str = "P50";
const TRANSLATOR: &str = "P655";
const EDITION_OF: &str = "P629";
const PUBLISHED: &str = "P577";
const WRITTEN: &str = "P571";
const FORM: &str = "P7937";
const GENRE: &str = "P136";
const BORN: &str = "P569";
const DIED: &str = "P570";

struct Entity(Value);

impl Entity {
    /// An item that does not exist has no claims, and that is remembered too.
    fn get(http: &Http, id: &str) -> Result<Self> {
        let number: u64 = id.trim_start_matches('Q').parse().unwrap_or(0);
        let address = url(&format!(
            "https://www.wikidata.org/wiki/Special:EntityData/Q{number}.json"
        ))?;
        let is_json = |bytes: &[u8]| {
            serde_json::from_slice::<Value>(bytes)
                .map(drop)
                .map_err(|_| Rejection::Passing("the reply is not JSON".to_owned(), None))
        };
        let bytes = match http.get(&address, &is_json)? {
            Some(bytes) => bytes,
            None => http.keep(&address, b"{}").map(|()| Vec::new())?,
        };
        let reply: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        // An item that was merged into another comes under the other's id.
        Ok(Self(
            reply["entities"]
                .as_object()
                .and_then(|entities| entities.values().next())
                .unwrap_or(&reply)
                .clone(),
        ))
    }

    fn values(&self, property: &str) -> impl Iterator<Item = &Value> {
        let claims = self.0["claims"][property].as_array().into_iter().flatten();
        claims
            .filter(|claim| claim["rank"] != "deprecated")
            .filter_map(|claim| claim["mainsnak"]["datavalue"].get("value"))
    }

    fn items(&self, http: &Http, property: &str, most: usize) -> Result<Vec<Self>> {
        self.values(property)
            .filter_map(|item| item["numeric-id"].as_u64())
            .take(most)
            .map(|number| Self::get(http, &number.to_string()))
            .collect()
    }

    /// The earliest date, as wide as its precision.
    fn years(&self, property: &str) -> Option<Years> {
        let years = |time: &Value| {
            let written = time["time"].as_str()?;
            let year: i32 = written[..written.get(1..)?.find('-')? + 1].parse().ok()?;
            match time["precision"].as_u64()? {
                9.. => Some(Years::single(year)),
                8 => Some(Years {
                    from: year.div_euclid(10) * 10,
                    to: year.div_euclid(10) * 10 + 9,
                }),
                7 => Some(Years {
                    from: (year - 1).div_euclid(100) * 100 + 1,
                    to: (year - 1).div_euclid(100) * 100 + 100,
                }),
                _ => None,
            }
        };
        self.values(property).filter_map(years).min()
    }

    fn label(&self, language: &str) -> &str {
        [language, "mul", "en"]
            .iter()
            .find_map(|language| self.0["labels"][language]["value"].as_str())
            .unwrap_or_default()
    }
}

/// What Wikidata says of the work or edition with this id.
pub(super) fn describe(http: &Http, id: &str, language: &str) -> Result<Metadata> {
    let item = Entity::get(http, id)?;
    let work = item.items(http, EDITION_OF, 1)?.pop();
    let (edition, work) = work
        .as_ref()
        .map_or((None, &item), |work| (Some(&item), work));
    let translator = item.items(http, TRANSLATOR, 1)?.pop();
    let author = if item.values(AUTHOR).next().is_some() {
        &item
    } else {
        work
    }
    .items(http, AUTHOR, 1)?
    .pop();

    let (mut metadata, evidence) = (Metadata::default(), format!("Wikidata {id}"));
    let mut date = |field, years: Option<Years>, basis| {
        metadata.offer(
            field,
            &years.map(|years| years.to_string()).unwrap_or_default(),
            basis,
            &evidence,
        )
    };
    let dated = if translator.is_some() { &item } else { work };
    date(
        "year",
        dated.years(WRITTEN).or(dated.years(PUBLISHED)),
        Source,
    );
    date(
        "edition_year",
        edition.and_then(|edition| edition.years(PUBLISHED)),
        Source,
    );
    let life = translator.as_ref().or(author.as_ref()).and_then(|writer| {
        Some(Years {
            from: writer.years(BORN)?.from,
            to: writer.years(DIED)?.to,
        })
    });
    date("year", life.map(author::working_life), Inferred);
    for (field, person) in [("author", author), ("translator", translator)] {
        metadata.offer(
            field,
            person.as_ref().map_or("", |person| person.label(language)),
            Source,
            &evidence,
        );
    }
    let kinds: Vec<Entity> = work
        .items(http, FORM, 2)?
        .into_iter()
        .chain(work.items(http, GENRE, 3)?)
        .collect();
    metadata.offer_genre(kinds.iter().map(|kind| kind.label("en")), &evidence);
    Ok(metadata)
}
