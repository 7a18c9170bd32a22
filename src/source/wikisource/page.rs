//! One page of a wiki, and its links.

use foldhash::HashSet;
use scraper::{ElementRef, Html, Selector};
use serde_json::Value;

use super::api::Wiki;
use crate::Result;
use crate::extract::{lists_works, running_text, selector};
use crate::model::metadata::{Basis, Metadata};

/// How many of a work's versions a message names: enough to choose from, on a line or two.
const VERSIONS_NAMED: usize = 8;

pub(super) struct Page {
    pub title: String,
    /// The titles of its categories, each with `Category:`.
    pub categories: Vec<String>,
    /// Its id on Wikidata.
    pub item: Option<String>,
    /// Whether it only lists versions, or works of one name.
    pub is_disambiguation: bool,
    html: Html,
    /// The existing pages of the main namespace that it links to.
    targets: HashSet<String>,
}

pub(super) struct Link<'a> {
    element: ElementRef<'a>,
    pub title: String,
}

impl Link<'_> {
    fn is_within(&self, selector: &Selector) -> bool {
        let mut ancestors = self.element.ancestors().filter_map(ElementRef::wrap);
        ancestors.any(|ancestor| selector.matches(&ancestor))
    }

    pub fn is_to_subpage_of(&self, parent: &str) -> bool {
        self.title
            .strip_prefix(parent)
            .is_some_and(|rest| rest.starts_with('/'))
    }
}

impl Page {
    pub fn get(wiki: &Wiki, title: &str) -> Result<Self> {
        let reply = wiki.call(&[
            ("action", "parse"),
            ("page", title),
            ("redirects", "1"),
            ("prop", "text|links|categories|properties"),
            ("disablelimitreport", "1"),
            ("disableeditsection", "1"),
        ])?;
        let page = &reply["parse"];
        let (Some(title), Some(html)) = (page["title"].as_str(), page["text"].as_str()) else {
            return Err(wiki.fault("the wiki's reply holds no page"));
        };
        let categories: Vec<String> = items(&page["categories"])
            .filter_map(|category| name(&category["category"]))
            .map(|name| format!("Category:{name}"))
            .collect();
        let is_disambiguation = page["properties"].get("disambiguation").is_some()
            || categories.iter().any(|category| lists_works(category));
        let targets = items(&page["links"])
            .filter(|link| link["ns"] == 0 && link["exists"] == true)
            .filter_map(|link| name(&link["title"]))
            .collect();
        Ok(Self {
            title: title.to_owned(),
            categories,
            item: name(&page["properties"]["wikibase_item"]),
            is_disambiguation,
            html: Html::parse_fragment(html),
            targets,
        })
    }

    /// The links to pages of the main namespace, in the order in which they stand.
    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        let elements = self.html.select(selector!("a[title]:not(.extiw)"));
        elements.filter_map(|element| {
            let title = self.targets.get(element.attr("title")?)?.clone();
            Some(Link { element, title })
        })
    }

    /// The links that are not in a header, a licence box or a note.
    pub fn own_links(&self) -> impl Iterator<Item = Link<'_>> {
        let apparatus = selector!(
            ".ws-noexport, .noprint, .headertemplate, .header_notes, .licenseContainer, .references"
        );
        self.links().filter(|link| !link.is_within(apparatus))
    }

    /// What to tell a user who asked for a disambiguation page.
    pub fn advice_on_versions(&self) -> String {
        let versions = self.own_links().take(VERSIONS_NAMED);
        let titles: Vec<String> = versions.map(|link| link.title).collect();
        format!(
            "this page only lists versions or works of one name; fetch one of them: {}",
            titles.join(" | ")
        )
    }

    /// Whether its header gives a year that can be read.
    pub fn states_year(&self) -> bool {
        let places = selector!("#ws-year, .ws-year, #header_year_text, .wst-header-year-text");
        let mut stated = Metadata::default();
        for place in self.html.select(places) {
            stated.offer("year", &place.text().collect::<String>(), Basis::Source, "");
        }
        stated.get("year").is_some()
    }

    /// The pages that this one lists as its contents. `work` is the title of the work's first.
    pub fn chapters(&self, work: &str) -> Vec<Link<'_>> {
        let mut links: Vec<Link> = self
            .links()
            .filter(|link| link.is_within(summary()))
            .collect();
        if links.is_empty() {
            links.extend(
                self.own_links()
                    .filter(|link| link.is_to_subpage_of(&self.title)),
            );
        }
        // Chapters may be pages in their own right.
        if links.is_empty() && self.is_mostly_links() {
            links.extend(self.own_links().filter(|link| link.title != work));
        }
        links
    }

    fn is_mostly_links(&self) -> bool {
        let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
        let linked_text = self.own_links().flat_map(|link| link.element.text());
        let linked: usize = linked_text.map(letters).sum();
        linked * 2 > letters(&running_text(self.html.root_element()).0)
    }

    /// Its markup, less its table of contents. `chapters` is what [`Self::chapters`] gave.
    pub fn markup_without(&self, chapters: &[Link]) -> String {
        let mut contents: Vec<_> = chapters.iter().map(|link| link.element.id()).collect();
        contents.extend(self.html.select(summary()).map(|list| list.id()));
        if contents.is_empty() {
            return self.html.root_element().inner_html();
        }
        let mut html = self.html.clone();
        for id in contents {
            html.tree
                .get_mut(id)
                .expect("a copy has the same nodes")
                .detach();
        }
        html.root_element().inner_html()
    }
}

/// Wikisource's own mark for a table of contents.
fn summary() -> &'static Selector {
    selector!("#ws-summary, .ws-summary")
}

/// The API leaves out a list that is empty.
fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn name(value: &Value) -> Option<String> {
    Some(value.as_str()?.replace('_', " "))
}
