//! Project Gutenberg. Its main site is for people, so everything comes from its foundation's mirror.

use foldhash::HashMap;
use reqwest::Url;
use serde::Deserialize;

use super::http::{Http, Rejection, not_html, url};
use super::{Found, Query, each, holds_words};
use crate::error::refuse;
use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::{Metadata, Scheme, Years, author, genre, language, standard_form};
use crate::source::files::File;
use crate::{Error, Result, pattern};

const BASE: &str = "https://gutenberg.pglaf.org";

/// A row of `pg_catalog.csv`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Record<'a> {
    #[serde(rename = "Text#")]
    id: &'a str,
    r#type: &'a str,
    title: &'a str,
    language: &'a str,
    authors: &'a str,
    subjects: &'a str,
    #[serde(rename = "LoCC")]
    class: &'a str,
}

impl Record<'_> {
    fn person(&self, role: Option<&str>) -> Option<&str> {
        self.authors
            .split("; ")
            .find(|person| role.map_or(!person.ends_with(']'), |role| person.ends_with(role)))
    }

    fn metadata(&self) -> Metadata {
        const EVIDENCE: &str = "Gutenberg's catalogue";
        let mut metadata = Metadata::default();
        metadata.offer(
            "title",
            self.title.lines().next().unwrap_or_default(),
            Source,
            EVIDENCE,
        );
        metadata.offer(
            "author",
            self.person(None).unwrap_or_default(),
            Source,
            EVIDENCE,
        );
        // Of a bilingual book's languages, English is usually the translation.
        metadata.offer(
            "language",
            self.language
                .split("; ")
                .min_by_key(|code| *code == "en")
                .unwrap_or_default(),
            Source,
            EVIDENCE,
        );
        let translator = self.person(Some("[Translator]"));
        metadata.offer(
            "translator",
            &author::name(translator.unwrap_or_default()),
            Source,
            EVIDENCE,
        );
        if let Some(writer) = translator.or(self.person(None))
            && let Some(life) = author::life(writer)
        {
            metadata.offer(
                "year",
                &author::working_life(life).to_string(),
                Inferred,
                format!("the working life of {writer}"),
            );
        }
        // A heading names its form last: `Lisbon (Portugal) -- History -- Fiction`.
        let forms = || {
            self.subjects
                .split("; ")
                .filter_map(|subject| subject.rsplit(" -- ").next())
        };
        metadata.offer_genre(
            forms()
                .filter(|form| genre::of_label(form).is_some_and(|kind| kind.genre == "fiction")),
            "the subject",
        );
        let is_literature = self
            .class
            .split("; ")
            .any(|class| pattern!("^P[AGJLQRSTZ]").is_match(class));
        if is_literature {
            metadata.offer_genre(forms(), "the subject");
        }
        if !self.class.is_empty() && !["PN", "PB", "AC"].contains(&self.class) {
            metadata.offer(
                "genre",
                if is_literature {
                    "fiction"
                } else {
                    "nonfiction"
                },
                Inferred,
                format!("the library class {}", self.class),
            );
        }
        metadata
    }
}

fn catalogue_address() -> Result<Url> {
    url(&format!("{BASE}/cache/epub/feeds/pg_catalog.csv"))
}

fn catalogue(http: &Http) -> Result<Option<Vec<u8>>> {
    let has_header =
        |bytes: &[u8]| match memchr::memmem::find(&bytes[..bytes.len().min(16)], b"Text#") {
            Some(_) => Ok(()),
            None => Err(Rejection::Passing(
                "this is not Gutenberg's catalogue".to_owned(),
                None,
            )),
        };
    http.get(&catalogue_address()?, &has_header)
}

fn each_book(catalogue: &[u8], mut visit: impl FnMut(Record)) -> Result<()> {
    let damaged = |error| {
        Error::input(
            "Gutenberg's catalogue",
            format!("{error}; fetch it again with --refresh"),
        )
    };
    let mut reader = csv::Reader::from_reader(catalogue);
    let (header, mut row) = (
        reader.headers().map_err(damaged)?.clone(),
        csv::StringRecord::new(),
    );
    while reader.read_record(&mut row).map_err(damaged)? {
        Some(row.deserialize::<Record>(Some(&header)).map_err(damaged)?)
            .filter(|record| record.r#type == "Text")
            .map(&mut visit);
    }
    Ok(())
}

pub(super) fn find(http: &Http, words: &str, query: &Query, scheme: &Scheme) -> Result<Vec<Found>> {
    let wanted_language = query.language.as_deref().map(language::code);
    let wanted_genre = query
        .genre
        .as_deref()
        .map(|genre| standard_form("genre", genre))
        .transpose()?;
    let years = |period: &str| {
        scheme
            .named(period)
            .map(|period| period.years)
            .or_else(|| Years::parse(period))
    };
    let unknown = |period| {
        Error::NotFound(format!(
            "`{period}` is neither a period of the scheme nor a range of years"
        ))
    };
    let wanted_years = query
        .period
        .as_deref()
        .map(|period| years(period).ok_or_else(|| unknown(period)))
        .transpose()?;
    let Some(catalogue) = catalogue(http)? else {
        refuse!(
            NotFound,
            "this mirror has no catalogue to search; fetch books by their numbers, or use another mirror"
        );
    };
    let mut found = Vec::new();
    each_book(&catalogue, |record| {
        let fits = wanted_language.as_ref().is_none_or(|wanted| {
            record
                .language
                .split("; ")
                .any(|code| code == wanted || language::modern(code) == wanted)
        }) && holds_words(record.authors, query.author.as_deref().unwrap_or_default())
            && holds_words(
                record.subjects,
                query.subject.as_deref().unwrap_or_default(),
            )
            && (words.is_empty()
                || holds_words(&[record.id, record.title, record.authors].join(" "), words));
        if fits {
            let metadata = record.metadata();
            let prime = metadata
                .years("year")
                .map(|life| Years::single((life.from + life.to) / 2));
            let within = |years: Years| prime.is_some_and(|prime| years.contains(prime));
            if wanted_years.is_none_or(within)
                && wanted_genre
                    .as_deref()
                    .is_none_or(|genre| metadata.get("genre") == Some(genre))
            {
                let period = scheme
                    .periods()
                    .iter()
                    .find(|period| within(period.years))
                    .map(|period| period.name.clone());
                found.push(Found {
                    id: record.id.to_owned(),
                    metadata,
                    period,
                });
            }
        }
    })?;
    Ok(found)
}

fn number(id: &str) -> Result<u32> {
    let digits = pattern!(r"(?i)^(?:.*/ebooks/|pg|#)?([0-9]{1,7})/?$")
        .captures(id)
        .and_then(|found| found[1].parse().ok());
    digits.ok_or_else(|| {
        Error::NotFound(
            "this is not an ebook number; `dair find gutenberg` searches by title and author"
                .to_owned(),
        )
    })
}

/// A book's files, best first: the ASCII one has lost its accents, and the Latin-1 one may have lost some.
fn addresses(number: u32) -> Result<Vec<Url>> {
    let folders: String = (number / 10)
        .to_string()
        .chars()
        .flat_map(|digit| [digit, '/'])
        .collect();
    let curated = |suffix| format!("{folders}{number}/{number}{suffix}.txt");
    [
        curated("-0"),
        curated("-8"),
        format!("cache/epub/{number}/pg{number}.txt"),
        curated(""),
    ]
    .iter()
    .map(|path| url(&format!("{BASE}/{path}")))
    .collect()
}

pub(super) fn fetch(http: &Http, ids: &[String]) -> Result<Vec<Result<File>>> {
    let mut asked = false;
    let mut book = |id: &str| {
        let (number, addresses) = number(id).and_then(|number| Ok((number, addresses(number)?)))?;
        let held = addresses
            .iter()
            .find_map(|address| http.held(address).transpose().map(|bytes| (address, bytes)));
        let ask = || {
            // The catalogue comes before the first book, so that a run that is cut short has it too.
            if !std::mem::replace(&mut asked, true)
                && let Err(error) = catalogue(http)
            {
                http.progress
                    .note(&format!("going on without Gutenberg's catalogue: {error}"));
            }
            addresses.iter().find_map(|address| {
                http.get(address, &not_html)
                    .transpose()
                    .map(|bytes| (address, bytes))
            })
        };
        let Some((address, bytes)) = held.or_else(ask) else {
            refuse!(
                NotFound,
                "the mirror has no plain text of this book (404 Not Found); check the number"
            )
        };
        let mut file = File::fetched(
            format!("https://www.gutenberg.org/ebooks/{number}"),
            format!("gutenberg/{number}"),
            bytes?,
        );
        file.found.offer(
            "download",
            address.as_str(),
            Source,
            "the best file that the mirror had",
        );
        Ok((number, file))
    };
    let books = each(http, "gutenberg", ids, &mut book);
    let mut records: HashMap<String, Metadata> = books
        .iter()
        .flatten()
        .map(|(number, _)| (number.to_string(), Metadata::default()))
        .collect();
    if let Some(catalogue) = http.held(&catalogue_address()?)? {
        each_book(&catalogue, |record| {
            records
                .get_mut(record.id)
                .into_iter()
                .for_each(|metadata| *metadata = record.metadata())
        })?;
    }
    let describe = |(number, mut file): (u32, File)| {
        file.found.merge(&records[&number.to_string()]);
        file
    };
    Ok(books.into_iter().map(|book| book.map(describe)).collect())
}
