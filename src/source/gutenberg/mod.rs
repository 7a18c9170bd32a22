//! Project Gutenberg. Its main site is for people, so all comes from its foundation's mirror.

#![cfg(feature = "network")]

mod catalogue;

use foldhash::HashMap;

use self::catalogue::Record;
use super::fetching::{fetch_each, fits, holds_words, ids_or_found};
use super::files::File;
use super::http::{Http, Url, not_html, url};
use super::provider::register;
use super::{Context, Found, Provider, Query, Request};
use crate::error::refuse;
use crate::model::metadata::{Basis, Scheme, Years, language, standard_form};
use crate::{Error, Result, pattern};

const BASE: &str = "https://gutenberg.pglaf.org";

struct Gutenberg;

register!(Gutenberg);

impl Provider for Gutenberg {
    fn name(&self) -> &'static str {
        "gutenberg"
    }

    fn about(&self) -> &'static str {
        "Project Gutenberg, by ebook number or by a query"
    }

    fn query_keys(&self) -> &'static [&'static str] {
        &["language", "author", "subject", "period", "genre", "limit"]
    }

    fn find(&self, words: &str, query: &Query, context: &Context) -> Result<Vec<Found>> {
        let search = Search::new(words, query, context.scheme)?;
        let Some(catalogue) = catalogue::get(&context.http)? else {
            refuse!(
                NotFound,
                "this mirror has no catalogue to search; \
                 fetch books by their numbers, or use another mirror"
            );
        };
        let mut found = Vec::new();
        catalogue::for_each_book(&catalogue, context.progress, |record| {
            found.extend(search.result_for(record));
        })?;
        Ok(found)
    }

    fn files(&self, request: &Request, context: &Context) -> Result<Vec<Result<File>>> {
        let ids = ids_or_found(self.name(), request, context)?;
        let mut asked_for_catalogue = false;
        let mut books = fetch_each(self.name(), &ids, context, |id| {
            let number = ebook_number(id)?;
            if let Some(book) = held_book(&context.http, number)? {
                return Ok(book);
            }
            // The catalogue comes first, so that a run that is cut short has it too.
            if !asked_for_catalogue {
                asked_for_catalogue = true;
                try_for_catalogue(context)?;
            }
            download_book(&context.http, number)
        })?;
        describe(&mut books, context)?;
        Ok(books.into_iter().map(|book| Ok(book?.file)).collect())
    }
}

/// A query whose values are in the forms that records are compared with.
struct Search<'a> {
    words: &'a str,
    query: &'a Query,
    scheme: &'a Scheme,
    language: Option<String>,
    genre: Option<String>,
    years: Option<Years>,
}

impl<'a> Search<'a> {
    fn new(words: &'a str, query: &'a Query, scheme: &'a Scheme) -> Result<Self> {
        let genre = query
            .genre
            .as_ref()
            .map(|genre| standard_form("genre", genre));
        let years = query.period.as_ref().map(|period| years_of(period, scheme));
        Ok(Self {
            words,
            query,
            scheme,
            language: query.language.as_deref().map(language::code),
            genre: genre.transpose()?,
            years: years.transpose()?,
        })
    }

    /// The tests that need no inference, and so are quick.
    fn fits_as_written(&self, record: &Record) -> bool {
        if let Some(wanted) = &self.language
            && !record.is_in_language(wanted)
        {
            return false;
        }
        if !fits(record.authors, &self.query.author) || !fits(record.subjects, &self.query.subject)
        {
            return false;
        }
        self.words.is_empty()
            || holds_words(
                &[record.id, record.title, record.authors].join(" "),
                self.words,
            )
    }

    fn result_for(&self, record: &Record) -> Option<Found> {
        if !self.fits_as_written(record) {
            return None;
        }
        let metadata = record.metadata();
        let likely_year = metadata
            .years("year")
            .map(|working_life| Years::single((working_life.from + working_life.to) / 2));
        let is_within = |years: Years| likely_year.is_some_and(|year| years.contains(year));
        if self.years.is_some_and(|years| !is_within(years)) {
            return None;
        }
        if self.genre.is_some() && metadata.get("genre") != self.genre.as_deref() {
            return None;
        }
        let periods = self.scheme.periods();
        let period = periods.iter().find(|period| is_within(period.years));
        Some(Found {
            id: record.id.to_owned(),
            metadata,
            period: period.map(|period| period.name.clone()),
        })
    }
}

fn years_of(period: &str, scheme: &Scheme) -> Result<Years> {
    if let Some(period) = scheme.named(period) {
        return Ok(period.years);
    }
    match Years::parse(period) {
        Some(years) => Ok(years),
        None => refuse!(
            Value,
            "`{period}` is neither a period of the scheme nor a range of years"
        ),
    }
}

struct Book {
    number: u32,
    file: File,
}

impl Book {
    fn new(number: u32, address: &Url, bytes: Vec<u8>) -> Self {
        let mut file = File::fetched(
            format!("https://www.gutenberg.org/ebooks/{number}"),
            format!("gutenberg/{number}"),
            bytes,
        );
        let evidence = "the best file that the mirror had";
        file.found
            .offer("download", address.as_str(), Basis::Source, evidence);
        Self { number, file }
    }
}

/// Reads `320`, `#320`, `pg320` or the address of the book's page.
fn ebook_number(id: &str) -> Result<u32> {
    let Some(found) = pattern!(r"(?i)^(?:.*/ebooks/|pg|#)?([0-9]{1,7})/?$").captures(id) else {
        refuse!(
            NotFound,
            "this is not an ebook number; `dair find gutenberg` searches by title and author"
        );
    };
    Ok(found[1].parse().expect("seven digits fit"))
}

/// A book's files, best first: the Latin-1 one may have lost some accents, and the ASCII one has.
fn addresses(number: u32) -> Result<Vec<Url>> {
    // Each digit but the last is a folder: book 320 is in 3/2/320.
    let mut folder = String::new();
    for digit in (number / 10).to_string().chars() {
        folder.extend([digit, '/']);
    }
    let stem = format!("{BASE}/{folder}{number}/{number}");
    Ok(vec![
        url(&format!("{stem}-0.txt"))?,
        url(&format!("{stem}-8.txt"))?,
        url(&format!("{BASE}/cache/epub/{number}/pg{number}.txt"))?,
        url(&format!("{stem}.txt"))?,
    ])
}

fn held_book(http: &Http, number: u32) -> Result<Option<Book>> {
    for address in addresses(number)? {
        if let Some(bytes) = http.held(&address)? {
            return Ok(Some(Book::new(number, &address, bytes)));
        }
    }
    Ok(None)
}

fn download_book(http: &Http, number: u32) -> Result<Book> {
    for address in addresses(number)? {
        if let Some(bytes) = http.get(&address, &not_html)? {
            return Ok(Book::new(number, &address, bytes));
        }
    }
    refuse!(
        NotFound,
        "the mirror has no plain text of this book (404 Not Found); check the number"
    )
}

/// Books can be had without the catalogue, so its absence is only noted.
fn try_for_catalogue(context: &Context) -> Result<()> {
    match catalogue::get(&context.http) {
        Ok(_) => {}
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(error) => {
            let note = format!("going on without Gutenberg's catalogue: {error}");
            context.progress.note(&note);
        }
    }
    Ok(())
}

/// Adds what the catalogue says of each book, if the catalogue is held.
fn describe(books: &mut [Result<Book>], context: &Context) -> Result<()> {
    let Some(catalogue) = catalogue::held(&context.http)? else {
        return Ok(());
    };
    // Two ids, such as `7` and `pg7`, may name one book.
    let mut files: HashMap<String, Vec<&mut File>> = HashMap::default();
    for book in books.iter_mut().flatten() {
        files
            .entry(book.number.to_string())
            .or_default()
            .push(&mut book.file);
    }
    catalogue::for_each_book(&catalogue, context.progress, |record| {
        for file in files.get_mut(record.id).into_iter().flatten() {
            file.found.merge(&record.metadata());
        }
    })
}
