//! Wikisource pages as MediaWiki renders them, by its legacy parser or by Parsoid.

use scraper::Html;

use super::html::{running_text, selector};
use super::{Extracted, Fault, hyphens};
use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::Metadata;
use crate::pattern;

pub(super) fn is_wiki_page(page: &Html) -> bool {
    page.select(selector!(
        "#mw-content-text, .mw-parser-output, .mw-content-ltr, .ws-noexport, .prp-pages-output"
    ))
    .next()
    .is_some()
}

/// Whether a category marks pages that only list versions, or works of one name.
pub(crate) fn lists_works(category: &str) -> bool {
    pattern!(r"(?i)disambiguation pages|versions pages|translations pages|desambigua")
        .is_match(category)
}

pub(super) fn read(page: &Html, source: &str) -> Result<Extracted, Fault> {
    let listed = pattern!(r#""wgCategories":\s*\[([^\]]*)\]"#)
        .captures(source)
        .map(|found| found[1].replace('"', ""))
        .unwrap_or_default();
    let linked = page
        .select(selector!(
            r#"#catlinks li a, link[rel="mw:PageProp/Category"]"#
        ))
        .filter_map(|link| link.attr("title").or(link.attr("href")));
    let categories: Vec<String> = listed
        .split(',')
        .chain(linked)
        .map(|name| name.replace('_', " "))
        .collect();

    let notices = page
        .select(selector!(".ambox, .header_notes"))
        .map(|notice| notice.text().collect::<String>());
    if categories.iter().any(|name| lists_works(name)) || notices.into_iter().any(|notice| {
        pattern!(
            r"(?i)(this is a|es una|é uma) (página de desambigua|disambiguation page|versions page)"
        )
        .is_match(&notice)
    })
        || page
            .select(selector!(
                r#"meta[property="mw:PageProp/disambiguation"], #disambigbox, #disambig"#
            ))
            .next()
            .is_some()
    {
        return Err(Fault::whole(
            "this is a disambiguation page, not a text; take one of the pages that it lists",
        ));
    }

    let mut metadata = Metadata::default();
    for (field, selector) in [
        ("title", selector!("#ws-title, .ws-title")),
        ("author", selector!("#ws-author, .ws-author")),
        ("translator", selector!("#ws-translator, .ws-translator")),
        (
            "year",
            selector!("#ws-year, .ws-year, #header_year_text, .wst-header-year-text"),
        ),
    ] {
        for element in page.select(selector) {
            metadata.offer(
                field,
                &element.text().collect::<String>(),
                Source,
                format!("the page's ws-{field}"),
            );
        }
    }
    for name in &categories {
        if let Some(found) =
            pattern!(r"(?:^|:)(?:P([0-9]{4})|([0-9]{4}) works|Obras publicadas em ([0-9]{4}))$")
                .captures(name)
        {
            metadata.offer(
                "year",
                found.extract::<1>().1[0],
                Source,
                format!("the category {name}"),
            );
        }
    }
    metadata.offer_genre(categories.iter().map(String::as_str), "the category");
    if let Some(content) = page
        .select(selector!(".mw-content-ltr[lang], html[lang]"))
        .next()
    {
        metadata.offer(
            "language",
            content.attr("lang").unwrap_or_default(),
            Inferred,
            "the wiki's language",
        );
    }
    metadata.offer(
        "licence",
        &page
            .select(selector!(".licensetpl_short"))
            .take(1)
            .flat_map(|name| name.text())
            .collect::<String>(),
        Source,
        "the licence box",
    );

    let mut text = running_text(
        page.select(selector!("#mw-content-text"))
            .next()
            .unwrap_or(page.root_element()),
    );
    // WS Export adds a title page of title, author and year, and a colophon.
    if let Some(stamp) = pattern!(r"(?m)^Export(ed from|ado de|ado do) Wikisource.*\n")
        .find(crate::model::text::head(&text, 1000))
    {
        for line in text[..stamp.start()]
            .lines()
            .filter(|line| !line.is_empty())
        {
            let unfilled = ["title", "author"]
                .into_iter()
                .find(|field| metadata.get(field).is_none());
            let is_year =
                metadata.get("title").is_some() && line.bytes().all(|byte| byte.is_ascii_digit());
            metadata.offer(
                unfilled.filter(|_| !is_year).unwrap_or("year"),
                line,
                Source,
                "the export's title page",
            );
        }
        let colophon = pattern!(
            r"(?m)^(About this digital edition|Acerca de esta edición (electrónica|digital)|Sobre esta edição digital)$"
        );
        text = text[stamp.end()
            ..colophon
                .find_at(&text, stamp.end())
                .map_or(text.len(), |found| found.start())]
            .trim_start()
            .to_owned();
    }
    Ok(Extracted {
        text: hyphens::rejoin(text),
        metadata,
        format: "wikisource",
        warnings: Vec::new(),
        ..Extracted::default()
    })
}
