//! A work from its pages: chapters in reading order, each once.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::api::Wiki;
use super::page::Page;
use super::wikidata;
use crate::Result;
use crate::error::refuse;
use crate::extract::offer_categories;
use crate::model::metadata::{Basis, Metadata};
use crate::source::fetching::naming;
use crate::source::files::File;

/// Keeps links that lead all over the wiki from being taken for one work. Set by judgement: at
/// Wikimedia's pace, this many pages take half an hour.
const MAX_PAGES: usize = 5000;

pub(super) struct Work {
    pub file: File,
    /// The name that each of its pages would have as a file of its own.
    pub page_names: HashSet<String>,
}

impl Work {
    /// The whole work that begins with this page.
    pub fn assemble(wiki: &Wiki, first: Page) -> Result<Self> {
        let mut assembly = Assembly::new(&first.title);
        assembly.add(&first)?;
        while let Some(title) = assembly.next_title() {
            let page = Page::get(wiki, &title).map_err(|error| naming(&title, error))?;
            assembly.add(&page)?;
        }

        let file_name = |title: &String| format!("wikisource-{}/{title}", wiki.language);
        let address = wiki.page_address(&first.title);
        let mut file = File::fetched(address, file_name(&first.title), assembly.html.into_bytes());
        file.format = Some("wikisource");
        file.found
            .merge(&describe(wiki, &first, assembly.states_year)?);
        let titles = assembly.added.union(&assembly.claimed);
        Ok(Self {
            file,
            page_names: titles.map(file_name).collect(),
        })
    }
}

/// A work whose pages are being gathered, depth first.
struct Assembly<'a> {
    title: &'a str,
    /// The markup of the pages so far, each as a section.
    html: String,
    states_year: bool,
    /// The pages in `html`, by their own titles. Two links may redirect to one page.
    added: HashSet<String>,
    /// The titles that have a place in the order. The first list that names one gives it that.
    claimed: HashSet<String>,
    /// Chapters still to come, the next one last.
    listed: Vec<String>,
    /// Subpages that no list names. Some works have only a link to the next chapter in each header.
    unlisted: VecDeque<String>,
}

impl<'a> Assembly<'a> {
    fn new(title: &'a str) -> Self {
        Self {
            title,
            html: String::new(),
            states_year: false,
            added: HashSet::default(),
            claimed: HashSet::from_iter([title.to_owned()]),
            listed: Vec::new(),
            unlisted: VecDeque::new(),
        }
    }

    fn add(&mut self, page: &Page) -> Result<()> {
        if !page.is_disambiguation && self.added.insert(page.title.clone()) {
            self.append(page);
        }
        if self.claimed.len() > MAX_PAGES {
            refuse!(
                Setting,
                "the work has more pages than the limit of {MAX_PAGES}; \
                 fetch its volumes one by one"
            );
        }
        Ok(())
    }

    fn append(&mut self, page: &Page) {
        let chapters = page.chapters(self.title);
        let first_new = self.listed.len();
        for chapter in &chapters {
            if self.claimed.insert(chapter.title.clone()) {
                self.listed.push(chapter.title.clone());
            }
        }
        self.listed[first_new..].reverse();
        for link in page.links() {
            if link.is_to_subpage_of(self.title) && !self.claimed.contains(&link.title) {
                self.unlisted.push_back(link.title);
            }
        }
        self.states_year |= page.states_year();
        self.html
            .extend(["<section>", &page.markup_without(&chapters), "</section>\n"]);
    }

    fn next_title(&mut self) -> Option<String> {
        if let Some(chapter) = self.listed.pop() {
            return Some(chapter);
        }
        while let Some(subpage) = self.unlisted.pop_front() {
            if self.claimed.insert(subpage.clone()) {
                return Some(subpage);
            }
        }
        None
    }
}

/// What is known of a work apart from its markup. From the most trusted to the least: what
/// Wikidata states, the pages' headers, the categories, and what is inferred from Wikidata.
fn describe(wiki: &Wiki, first: &Page, header_states_year: bool) -> Result<Metadata> {
    let mut metadata = Metadata::default();
    offer_categories(&first.categories, &mut metadata);
    // Whatever a source states beats the file, so the header has to be given way here.
    if header_states_year {
        metadata.remove("year");
    }
    if let Some(item) = &first.item {
        for (field, value) in wikidata::describe(wiki.http, item, &wiki.language)?.iter() {
            if value.basis > Basis::Inferred || metadata.get(field).is_none() {
                metadata.put(field, value.clone());
            }
        }
    }
    metadata.offer("title", &first.title, Basis::Source, "the page's name");
    // The multilingual wiki calls itself English.
    metadata.set(
        "language",
        &wiki.language,
        Basis::Source,
        "the wiki that was asked",
    )?;
    Ok(metadata)
}
