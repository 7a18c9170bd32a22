//! Year, author and genre from Wikidata.

use serde_json::Value;

use crate::Result;
use crate::model::metadata::{Basis, Metadata, Years, author};
use crate::source::fetching::server_fault;
use crate::source::http::{Http, Rejection, url};

const AUTHOR: &str = "P50";
const TRANSLATOR: &str = "P655";
const EDITION_OF: &str = "P629";
const PUBLISHED: &str = "P577";
const WRITTEN: &str = "P571";
const FORM: &str = "P7937";
const GENRE: &str = "P136";
const BORN: &str = "P569";
const DIED: &str = "P570";

// Wikidata's codes for the precision of a date. Higher ones are finer than a year.
const CENTURY: u64 = 7;
const DECADE: u64 = 8;
const YEAR: u64 = 9;

// Each form or genre costs a request. Set by judgement.
const MAX_FORMS: usize = 2;
const MAX_GENRES: usize = 3;

const NOT_JSON: &str = "the reply is not JSON";

/// What Wikidata says of the work or edition with this id.
pub(super) fn describe(http: &Http, id: &str, language: &str) -> Result<Metadata> {
    let Ok(number) = id.trim_start_matches('Q').parse() else {
        return Err(server_fault(
            id,
            "the wiki gives this as a Wikidata item, but it is none",
        ));
    };
    let item = Entity::get(http, number)?;
    let edition_of = item.first_linked(http, EDITION_OF)?;
    let work = edition_of.as_ref().unwrap_or(&item);
    let translator = item.first_linked(http, TRANSLATOR)?;
    let names_author = item.values(AUTHOR).next().is_some();
    let author = if names_author { &item } else { work }.first_linked(http, AUTHOR)?;

    let mut metadata = Metadata::default();
    let evidence = format!("Wikidata {id}");
    // A translation is in the language of its own time, not the original's.
    let dated = if translator.is_some() { &item } else { work };
    if let Some(years) = dated.years(WRITTEN).or(dated.years(PUBLISHED)) {
        metadata.offer("year", &years.to_string(), Basis::Source, &evidence);
    }
    if edition_of.is_some()
        && let Some(years) = item.years(PUBLISHED)
    {
        metadata.offer("edition_year", &years.to_string(), Basis::Source, &evidence);
    }
    if let Some(writer) = translator.as_ref().or(author.as_ref())
        && let Some(life) = writer.life()
    {
        let years = author::working_life(life);
        metadata.offer("year", &years.to_string(), Basis::Inferred, &evidence);
    }
    for (field, person) in [("author", &author), ("translator", &translator)] {
        if let Some(name) = person.as_ref().and_then(|person| person.label(language)) {
            metadata.offer(field, name, Basis::Source, &evidence);
        }
    }
    let mut kinds = work.linked(http, FORM, MAX_FORMS)?;
    kinds.extend(work.linked(http, GENRE, MAX_GENRES)?);
    metadata.offer_genre(kinds.iter().filter_map(|kind| kind.label("en")), &evidence);
    Ok(metadata)
}

struct Entity(Value);

impl Entity {
    /// An item that does not exist has no claims, and that is remembered too.
    fn get(http: &Http, number: u64) -> Result<Self> {
        let address = url(&format!(
            "https://www.wikidata.org/wiki/Special:EntityData/Q{number}.json"
        ))?;
        let Some(bytes) = http.get(&address, &is_json)? else {
            http.keep(&address, b"{}")?;
            return Ok(Self(Value::Null));
        };
        let reply: Value =
            serde_json::from_slice(&bytes).map_err(|_| server_fault(address, NOT_JSON))?;
        // An item that was merged into another comes under the other's id.
        if let Some(entities) = reply["entities"].as_object()
            && let Some(entity) = entities.values().next()
        {
            return Ok(Self(entity.clone()));
        }
        Ok(Self(reply))
    }

    fn values(&self, property: &str) -> impl Iterator<Item = &Value> {
        let claims = self.0["claims"][property].as_array().into_iter().flatten();
        claims
            .filter(|claim| claim["rank"] != "deprecated")
            .filter_map(|claim| claim["mainsnak"]["datavalue"].get("value"))
    }

    /// The first few items that a property points to.
    fn linked(&self, http: &Http, property: &str, limit: usize) -> Result<Vec<Self>> {
        self.values(property)
            .filter_map(|item| item["numeric-id"].as_u64())
            .take(limit)
            .map(|number| Self::get(http, number))
            .collect()
    }

    fn first_linked(&self, http: &Http, property: &str) -> Result<Option<Self>> {
        Ok(self.linked(http, property, 1)?.pop())
    }

    /// The earliest date that a property gives.
    fn years(&self, property: &str) -> Option<Years> {
        self.values(property).filter_map(years_of).min()
    }

    fn life(&self) -> Option<Years> {
        Some(Years {
            from: self.years(BORN)?.from,
            to: self.years(DIED)?.to,
        })
    }

    fn label(&self, language: &str) -> Option<&str> {
        [language, "mul", "en"]
            .iter()
            .find_map(|language| self.0["labels"][language]["value"].as_str())
    }
}

fn is_json(bytes: &[u8]) -> Result<(), Rejection> {
    match serde_json::from_slice::<Value>(bytes) {
        Ok(_) => Ok(()),
        Err(_) => Err(Rejection::Temporary(NOT_JSON.to_owned())),
    }
}

/// A date such as `+1843-01-01T00:00:00Z`, as wide as its precision, if that is a century or less.
fn years_of(date: &Value) -> Option<Years> {
    let written = date["time"].as_str()?;
    let digits = written.get(1..)?.find('-')?;
    let year: i32 = written[..=digits].parse().ok()?;
    let (from, length) = match date["precision"].as_u64()? {
        YEAR.. => (year, 1),
        DECADE => (year.div_euclid(10) * 10, 10),
        CENTURY => ((year - 1).div_euclid(100) * 100 + 1, 100),
        _ => return None,
    };
    Some(Years {
        from,
        to: from + length - 1,
    })
}
