//! A work from its pages: chapters in reading order, each once.

use foldhash::HashSet;
use quick_xml::escape::escape;
use scraper::{ElementRef, Html};
use serde_json::Value;

use super::api::Wiki;
use crate::error::refuse;
use crate::extract::{lists_works, selector};
use crate::model::metadata::{Basis, Metadata};
use crate::source::files::File;
use crate::{Error, Result};

const MAX_PAGES: usize = 5000;

pub(super) struct Page {
    pub title: String,
    html: Html,
    categories: Vec<String>,
    item: Option<String>,
    is_disambiguation: bool,
    /// The existing pages of the main namespace that it links to.
    targets: HashSet<String>,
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
            refuse!(NotFound, "the wiki's reply holds no page")
        };
        let list = |key: &str| page[key].as_array().into_iter().flatten();
        let name = |item: &Value, key: &str| Some(item[key].as_str()?.replace('_', " "));
        let categories: Vec<String> = list("categories")
            .filter_map(|category| name(category, "category"))
            .collect();
        Ok(Self {
            title: title.to_owned(),
            html: Html::parse_fragment(html),
            is_disambiguation: page["properties"].get("disambiguation").is_some()
                || categories.iter().any(|name| lists_works(name)),
            categories,
            item: name(&page["properties"], "wikibase_item"),
            targets: list("links")
                .filter(|link| link["ns"] == 0 && link["exists"] == true)
                .filter_map(|link| name(link, "title"))
                .collect(),
        })
    }

    /// The links to pages of the main namespace, in the order in which they stand.
    pub fn links(&self) -> impl Iterator<Item = (ElementRef<'_>, String)> {
        let target = |link: ElementRef| {
            link.attr("title")
                .filter(|title| self.targets.contains(*title))
                .map(str::to_owned)
        };
        self.html
            .select(selector!("a[title]:not(.extiw)"))
            .filter_map(move |link| Some((link, target(link)?)))
    }

    /// The links that are not in a header, a licence box or a note.
    pub fn own_links(&self) -> impl Iterator<Item = (ElementRef<'_>, String)> {
        self.links().filter(|(link, _)| {
            !within(
                *link,
                selector!(".ws-noexport, .noprint, .headertemplate, .header_notes, .licenseContainer, .references"),
            )
        })
    }

    /// The pages that this one lists as its contents.
    fn chapters(&self, root: &str) -> Vec<(ElementRef<'_>, String)> {
        let mut links: Vec<_> = self
            .links()
            .filter(|(link, _)| within(*link, selector!("#ws-summary, .ws-summary")))
            .collect();
        if links.is_empty() {
            links.extend(
                self.own_links()
                    .filter(|(_, title)| is_under(title, &self.title)),
            );
        }
        // Chapters may be pages in their own right. A page that is little but links lists those.
        let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
        let linked = || {
            self.own_links()
                .map(|(link, _)| link.text().map(letters).sum::<usize>())
                .sum::<usize>()
        };
        if links.is_empty()
            && linked() * 2 > letters(&crate::extract::running_text(self.html.root_element()))
        {
            links.extend(self.own_links().filter(|(_, title)| title != root));
        }
        links
    }
}

fn within(element: ElementRef, selector: &scraper::Selector) -> bool {
    element
        .ancestors()
        .filter_map(ElementRef::wrap)
        .any(|ancestor| selector.matches(&ancestor))
}

fn is_under(title: &str, parent: &str) -> bool {
    title
        .strip_prefix(parent)
        .is_some_and(|rest| rest.starts_with('/'))
}

pub(super) struct Work {
    pub file: File,
    /// Every page that went into it.
    pub pages: HashSet<String>,
}

/// The whole work whose first page is `root`. A page that only lists other works is an `Err` within.
pub(super) fn assemble(wiki: &Wiki, root: Page) -> Result<Result<Work, String>> {
    if root.is_disambiguation {
        let listed: Vec<String> = root.own_links().map(|(_, title)| title).take(8).collect();
        return Ok(Err(format!(
            "this page only lists versions or works of one name; fetch one of them: {}",
            listed.join(" | ")
        )));
    }
    let (title, item) = (root.title.clone(), root.item.clone());
    let categories = root.categories.iter().map(|name| {
        format!(
            "<link rel=\"mw:PageProp/Category\" href=\"Category:{}\">",
            escape(name)
        )
    });
    let mut html = format!(
        "<html><head>{}</head><body><div id=\"mw-content-text\">\n",
        categories.collect::<String>()
    );
    // A page is claimed by the first list of contents that names it.
    let (mut claimed, mut pages) = (HashSet::from_iter([title.clone()]), HashSet::default());
    let (mut listed, mut strays) = (Vec::<String>::new(), std::collections::VecDeque::new());
    let mut next = Some(root);
    while let Some(mut page) = next {
        // Two titles may redirect to one page.
        if !page.is_disambiguation && pages.insert(page.title.clone()) {
            let chapters = page.chapters(&title);
            listed.extend(
                chapters
                    .iter()
                    .map(|(_, title)| title.clone())
                    .filter(|title| claimed.insert(title.clone()))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev(),
            );
            // Some works have no contents, only a link to the next chapter in each header.
            strays.extend(
                page.links()
                    .map(|(_, target)| target)
                    .filter(|target| is_under(target, &title) && !claimed.contains(target)),
            );
            let contents: Vec<_> = chapters
                .iter()
                .map(|(link, _)| link.id())
                .chain(
                    page.html
                        .select(selector!("#ws-summary, .ws-summary"))
                        .map(|list| list.id()),
                )
                .collect();
            for id in contents {
                page.html
                    .tree
                    .get_mut(id)
                    .into_iter()
                    .for_each(|mut node| node.detach());
            }
            html.extend([
                "<section>",
                &page.html.root_element().inner_html(),
                "</section>\n",
            ]);
        }
        if claimed.len() > MAX_PAGES {
            refuse!(
                NotFound,
                "the work has more pages than the limit of {MAX_PAGES}; fetch its volumes one by one"
            );
        }
        let chapter = listed.pop().or_else(|| {
            std::iter::from_fn(|| strays.pop_front()).find(|stray| claimed.insert(stray.clone()))
        });
        next = chapter
            .map(|chapter| Page::get(wiki, &chapter).map_err(|error| Error::input(chapter, error)))
            .transpose()?;
    }

    let mut file = File::fetched(
        wiki.page_address(&title),
        format!("wikisource-{}/{title}", wiki.language),
        (html + "</div></body></html>\n").into_bytes(),
    );
    file.found.merge(
        &item
            .map(|item| crate::source::remote::wikidata::describe(wiki.http, &item, &wiki.language))
            .transpose()?
            .unwrap_or_else(Metadata::default),
    );
    file.found
        .offer("title", &title, Basis::Source, "the page's name");
    // The multilingual wiki calls itself English.
    file.found.set(
        "language",
        &wiki.language,
        Basis::Source,
        "the wiki that was asked",
    )?;
    pages.extend(claimed);
    Ok(Ok(Work { file, pages }))
}
