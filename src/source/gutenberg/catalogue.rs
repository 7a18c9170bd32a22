//! Gutenberg's catalogue, `pg_catalog.csv`, and the metadata that follows from its records.

use serde::Deserialize;

use super::BASE;
use crate::model::metadata::{Basis, Metadata, author, genre, language};
use crate::source::http::{Http, Rejection, Url, url};
use crate::{Error, Progress, Result, pattern};

/// Library of Congress classes that hold both literature and writing about it.
const MIXED_CLASSES: [&str; 3] = ["PN", "PB", "AC"];

/// A row of the catalogue. A cell with several values has `; ` between them.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Record<'a> {
    #[serde(rename = "Text#")]
    pub id: &'a str,
    #[serde(rename = "Type")]
    medium: &'a str,
    pub title: &'a str,
    language: &'a str,
    pub authors: &'a str,
    pub subjects: &'a str,
    #[serde(rename = "LoCC")]
    class: &'a str,
}

impl Record<'_> {
    pub fn is_in_language(&self, wanted: &str) -> bool {
        self.language
            .split("; ")
            .any(|code| code == wanted || language::modern(code) == wanted)
    }

    pub fn metadata(&self) -> Metadata {
        // Anyone but an author has a role in brackets.
        let people = || self.authors.split("; ");
        let author = people().find(|person| !person.ends_with(']'));
        let translator = people().find(|person| person.ends_with("[Translator]"));
        let translator_name = translator.map(author::name);
        // Of a bilingual book's languages, English is usually the translation.
        let language = self.language.split("; ").min_by_key(|code| *code == "en");

        let mut metadata = Metadata::default();
        for (field, value) in [
            ("title", self.title.lines().next()),
            ("author", author),
            ("language", language),
            ("translator", translator_name.as_deref()),
        ] {
            if let Some(value) = value {
                metadata.offer(field, value, Basis::Source, "Gutenberg's catalogue");
            }
        }
        if let Some(writer) = translator.or(author)
            && let Some(life) = author::life(writer)
        {
            let years = author::working_life(life).to_string();
            let evidence = format!("the working life of {writer}");
            metadata.offer("year", &years, Basis::Inferred, evidence);
        }
        self.offer_genre(&mut metadata);
        metadata
    }

    fn offer_genre(&self, metadata: &mut Metadata) {
        // A heading names its form last: `Lisbon (Portugal) -- History -- Fiction`.
        let headings = self.subjects.split("; ");
        let forms = headings.filter_map(|heading| heading.rsplit(" -- ").next());
        let is_fiction =
            |form: &&str| genre::of_label(form).is_some_and(|kind| kind.genre == "fiction");
        metadata.offer_genre(forms.clone().filter(is_fiction), "the subject");

        let literature = pattern!("^P[AGJLQRSTZ]");
        let is_literature = self
            .class
            .split("; ")
            .any(|class| literature.is_match(class));
        if is_literature {
            metadata.offer_genre(forms, "the subject");
        }
        if !self.class.is_empty() && !MIXED_CLASSES.contains(&self.class) {
            let genre = if is_literature {
                "fiction"
            } else {
                "nonfiction"
            };
            let evidence = format!("the library class {}", self.class);
            metadata.offer("genre", genre, Basis::Inferred, evidence);
        }
    }
}

fn address() -> Result<Url> {
    url(&format!("{BASE}/cache/epub/feeds/pg_catalog.csv"))
}

/// The catalogue, or none if the mirror lacks it.
pub(super) fn get(http: &Http) -> Result<Option<Vec<u8>>> {
    http.get(&address()?, &has_header)
}

/// The catalogue, if it need not be asked for.
pub(super) fn held(http: &Http) -> Result<Option<Vec<u8>>> {
    http.held(&address()?)
}

fn has_header(bytes: &[u8]) -> Result<(), Rejection> {
    /// Room for a byte order mark and a quotation mark before the first column's name.
    const OPENING_BYTES: usize = 16;
    let opening = &bytes[..bytes.len().min(OPENING_BYTES)];
    if memchr::memmem::find(opening, b"Text#").is_none() {
        let problem = "this is not Gutenberg's catalogue";
        return Err(Rejection::Temporary(problem.to_owned()));
    }
    Ok(())
}

/// Visits the records of texts, and passes over sound recordings and the like.
pub(super) fn for_each_book(
    catalogue: &[u8],
    progress: &dyn Progress,
    mut visit: impl FnMut(&Record),
) -> Result<()> {
    let damaged = |error| {
        let problem = format!("{error}; fetch it again with --refresh");
        Error::input("Gutenberg's catalogue", problem)
    };
    let mut reader = csv::Reader::from_reader(catalogue);
    let header = reader.headers().map_err(damaged)?.clone();
    let mut row = csv::StringRecord::new();
    while reader.read_record(&mut row).map_err(damaged)? {
        progress.go_on()?;
        let record: Record = row.deserialize(Some(&header)).map_err(damaged)?;
        if record.medium == "Text" {
            visit(&record);
        }
    }
    Ok(())
}
