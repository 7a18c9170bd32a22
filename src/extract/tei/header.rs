//! Metadata from a TEI header. Corpora put the same fact in different places, so each field
//! is offered from every known place, best first.

use crate::extract::xml::{Kind, Node};
use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::{Metadata, Years, author};
use crate::model::text::{collapse, excerpt};
use crate::pattern;

/// The evidence for a language that is only listed in the header.
pub(super) const LISTED: &str = "langUsage";

pub(super) fn read(member: Node) -> Metadata {
    let mut metadata = Metadata::default();
    let header = member
        .elements()
        .find(|child| child.is("teiHeader") || child.is("header"));
    let text = member
        .elements()
        .flat_map(|child| [child].into_iter().chain(child.elements()))
        .find(|node| node.is("text"));
    let body = text.and_then(|text| text.elements().find(|child| child.is("body")));
    for element in [body, text, Some(member)].into_iter().flatten() {
        let marked = element.attribute("lang").unwrap_or_default();
        metadata.offer(
            "language",
            marked.split_whitespace().next().unwrap_or_default(),
            Source,
            format!("the language of <{}>", element.source()),
        );
    }
    if let Some(header) = header {
        let life = title_and_author(header, &mut metadata);
        keywords(header, &mut metadata);
        dates(member, header, life, &mut metadata);
        licence(header, &mut metadata);
        let practice = header
            .first("normalization")
            .map(Node::text)
            .unwrap_or_default();
        crate::extract::gutenberg::offer_spelling(&practice, "normalization", &mut metadata);
    }
    metadata
}

/// Returns the author's life dates, if they are given.
fn title_and_author(header: Node, metadata: &mut Metadata) -> Option<Years> {
    let (statement, source) = (header.first("titleStmt"), header.first("sourceDesc"));
    let places = [(statement, "titleStmt"), (source, "sourceDesc")]
        .into_iter()
        .filter_map(|(node, name)| Some((node?, name)));
    let mut life = None;
    for (place, name) in places {
        let titles = place
            .all("title")
            .filter(|title| title.first("title").is_none());
        for title in titles.filter(|title| {
            !["short", "idno", "sub", "gmd", "series"].contains(&title.type_name().as_str())
        }) {
            let edition = pattern!(
                r"(?i)(\s*[:.]?\s*(ELTeC edition|edici[oó]n ELTeC|edição para o ELTeC|(an )?electronic edition\.?))+\s*$"
            );
            metadata.offer(
                "title",
                edition
                    .replace(&title.text(), "")
                    .trim_end_matches([' ', ':', '/']),
                Source,
                format!("{name}/title"),
            );
        }
        if metadata.get("author").is_none()
            && let Some(element) = place
                .all("author")
                .find(|author| !person(*author).is_empty())
        {
            let written = person(element);
            life = author::life(&written);
            // Catalogues file an anonymous work under the library that holds its manuscript.
            if !pattern!(r"\b(Manuscript|MSS?\b|Library)").is_match(&written) {
                metadata.offer("author", &written, Source, format!("{name}/author"));
            }
        }
    }
    life
}

/// A name that may be divided into parts, given in several forms, or followed by identifiers.
fn person(element: Node) -> String {
    let forms = element
        .elements()
        .filter(|child| child.is("name") || child.is("persName"));
    if let Some(form) = forms.min_by_key(|form| form.type_name() != "full") {
        return if form.type_name() == "short" {
            String::new()
        } else {
            person(form)
        };
    }
    let parts = element
        .children()
        .filter(|child| !child.is("idno") && !child.is("note"));
    collapse(
        &parts
            .map(|part| {
                if part.kind() == Kind::Element {
                    format!(" {} ", part.text())
                } else {
                    part.characters().into_owned()
                }
            })
            .collect::<String>(),
    )
}

fn keywords(header: Node, metadata: &mut Metadata) {
    let terms = header
        .all("keywords")
        .flat_map(|keywords| keywords.all("term").chain(keywords.all("item")));
    let terms: Vec<(String, String)> = terms.map(|term| (term.type_name(), term.text())).collect();
    for (_, term) in terms.iter().filter(|(kind, _)| kind == "textlanguage") {
        metadata.offer("language", term, Source, "keywords: text.language");
    }
    let usage = |language: &Node| {
        language
            .attribute("usage")
            .and_then(|share| share.parse::<i32>().ok())
            .map_or(0, |share| -share)
    };
    if let Some(language) = header.all("language").min_by_key(usage) {
        let code = language
            .attribute("ident")
            .or(language.attribute("id"))
            .map_or_else(|| language.text(), String::from);
        metadata.offer("language", &code, Source, LISTED);
    }
    let about_text = terms.iter().filter(|(kind, _)| {
        ["", "textgenre", "genre", "genretitle", "tipotexto"].contains(&kind.as_str())
    });
    metadata.offer_genre(about_text.map(|(_, term)| term.as_str()), "keywords");
    if header
        .all("textDesc")
        .any(|description| description.first("timeSlot").is_some())
    {
        metadata.offer_genre(["novel"], "an ELTeC text");
    }
}

fn years(date: Node) -> Option<Years> {
    let attribute = |names: &[&str]| {
        let value = names.iter().find_map(|name| date.attribute(name))?;
        pattern!("^[0-9]{3,4}")
            .find(&value)?
            .as_str()
            .parse::<i32>()
            .ok()
    };
    if date
        .attribute("cert")
        .is_some_and(|certainty| certainty == "low")
    {
        return None;
    }
    let range = attribute(&["notBefore", "from"])
        .zip(attribute(&["notAfter", "to"]))
        .map(|(from, to)| Years { from, to });
    attribute(&["when", "value"])
        .map(Years::single)
        .or(range)
        .or_else(|| Years::parse(&date.text()))
}

fn dates(member: Node, header: Node, life: Option<Years>, metadata: &mut Metadata) {
    let first_date = |within: Node| {
        within
            .descendants()
            .filter(|node| node.is("date") || node.is("dateRange") || node.is("origDate"))
            .find_map(years)
    };
    let mut offer = |field, years: Option<Years>, basis, evidence: &str| {
        metadata.offer(
            field,
            &years.map(|years| years.to_string()).unwrap_or_default(),
            basis,
            evidence,
        );
    };
    let events = || {
        member
            .elements()
            .filter(|child| child.is("standOff"))
            .flat_map(|standoff| standoff.all("event"))
    };
    let event = |kind: &str| {
        events()
            .filter(|event| event.type_name() == kind)
            .find_map(years)
    };
    let bibls = |kinds: &'static [&str]| {
        header
            .all("bibl")
            .filter(move |bibl| kinds.contains(&bibl.type_name().as_str()))
    };

    offer(
        "year",
        header
            .first("creation")
            .and_then(|creation| first_date(creation).or_else(|| years(creation))),
        Source,
        "creation",
    );
    offer("year", event("written"), Source, "event: written");
    offer(
        "year",
        bibls(&["firstedition", "editionfirst"]).find_map(first_date),
        Source,
        "first edition",
    );
    offer(
        "year",
        header.all("correspAction").find_map(first_date),
        Source,
        "correspAction",
    );
    offer(
        "year",
        [event("premiere"), event("print")]
            .into_iter()
            .flatten()
            .min(),
        Source,
        "event: premiere or print",
    );
    let manuscript = header
        .all("origin")
        .find_map(first_date)
        .or_else(|| header.all("origDate").find_map(years));
    offer("manuscript_year", manuscript, Source, "origDate");

    // The earliest date among the sources is the printed book's; the others are digital editions'.
    let in_sources = header
        .all("sourceDesc")
        .flat_map(|source| source.all("date"))
        .filter_map(years);
    let old_imprint = header
        .first("publicationStmt")
        .and_then(first_date)
        .filter(|years| years.to < 1900);
    let printed = bibls(&["printsource"])
        .find_map(first_date)
        .or(in_sources.filter(|years| years.to < 1990).min())
        .or(old_imprint);
    offer("edition_year", printed, Source, "the printed source");

    // An early printing is the best date there is for a work. A later one may be a scholar's
    // edition, and then the "author" may be the scholar.
    let mentions = |pattern: &regex::Regex| {
        header
            .descendants()
            .any(|node| node.kind() == Kind::Text && pattern.is_match(node.source()))
    };
    let medieval = || {
        mentions(pattern!(
            r"(?i-u)middle\s+english|early\s+english\s+text\s+soc|early\s+works\s+to\s+1[0-8]00"
        ))
    };
    let edited = || {
        let described = header
            .first("fileDesc")
            .into_iter()
            .flat_map(|file| file.elements())
            .filter(|part| part.is("titleStmt") || part.is("sourceDesc"));
        described
            .flat_map(|part| part.all("editor"))
            .any(|editor| !editor.text().is_empty())
            || mentions(pattern!(
                r"(?i-u)\bmanuscript|\bed\.\s+by|\bedited\s+(by|from)"
            ))
    };
    let modern = |years: &Years| years.to > 1800;
    let contemporary = |printed: &Years| {
        !modern(printed)
            || (!medieval()
                && life.map_or_else(
                    || printed.to <= 1920 && !edited(),
                    |life| printed.from <= life.to + 5,
                ))
    };
    offer(
        "year",
        printed.filter(contemporary),
        Inferred,
        "the printing of the source",
    );
    offer("year", manuscript, Inferred, "the date of the manuscript");
    offer(
        "year",
        life.filter(|life| !modern(life) || !medieval())
            .map(author::working_life),
        Inferred,
        "the author's working life",
    );
}

fn licence(header: Node, metadata: &mut Metadata) {
    let Some(availability) = header.first("availability") else {
        return;
    };
    let licence = availability.first("licence");
    let link = licence
        .and_then(|licence| licence.attribute("target"))
        .map(String::from);
    metadata.offer(
        "licence",
        &link.unwrap_or_else(|| excerpt(&licence.unwrap_or(availability).text(), 400)),
        Source,
        "availability",
    );
}
