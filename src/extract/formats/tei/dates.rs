//! The dates of a work, its manuscript and its edition, from a TEI header.

use super::printing::{self, POSTHUMOUS_YEARS};
use crate::extract::xml::Node;
use crate::model::metadata::Basis::{Inferred, Source};
use crate::model::metadata::{Date, Metadata, Years, author};
use crate::pattern;

/// From this year on, a source is taken to be another digital edition. Set by judgement.
pub(super) const FIRST_DIGITAL_YEAR: i32 = 1990;

/// A letter with its header and notes is shorter than this. Set by judgement.
const MAX_LETTER_BYTES: usize = 50_000;

/// `root` is the `TEI` element, and `life` that of its writer.
pub(super) fn offer(
    root: Node,
    header: Node,
    life: Option<Years>,
    is_edition: bool,
    metadata: &mut Metadata,
) {
    let manuscript = manuscript_date(header);
    let printing = printing::of(root, header);
    let printed = printing.as_ref().map(|printing| printing.years);
    if let Some(date) = manuscript {
        metadata.offer("manuscript_year", &date.to_string(), Source, "origDate");
    }
    if let Some(years) = printed {
        metadata.offer(
            "edition_year",
            &years.to_string(),
            Source,
            "the printed source",
        );
    }

    // Nobody writes long after dying, or after being printed or copied. Such a date is that of a
    // later edition, or of the file.
    let latest = [
        life.map(|life| life.to + POSTHUMOUS_YEARS),
        manuscript
            .and_then(last_year)
            .map(|year| year.max(FIRST_DIGITAL_YEAR)),
        header
            .first("creation")
            .and(header.first("sourceDesc"))
            .and_then(any_date)
            .map(|_| FIRST_DIGITAL_YEAR),
        printing::is_of_old_language(metadata).then_some(FIRST_DIGITAL_YEAR),
    ];
    let latest = latest.into_iter().flatten().min().unwrap_or(i32::MAX);
    let is_possible = |date: &Date| first_year(*date).is_none_or(|year| year <= latest);
    for (date, evidence) in stated_dates(root, header) {
        if let Some(date) = date.filter(is_possible) {
            return metadata.offer("year", &date.to_string(), Source, evidence);
        }
    }

    let printed_when_new =
        printing.filter(|printing| !is_edition && printing.dates_the_work(header, life, metadata));
    let inferred = [
        (
            printed_when_new.map(|printing| Date::Within(printing.years)),
            "the printing of the source",
        ),
        (day_in_title(root, metadata), "the title"),
        (manuscript, "the date of the manuscript"),
        (
            life.map(|life| Date::Within(author::working_life(life))),
            "the author's working life",
        ),
    ];
    for (date, evidence) in inferred {
        if let Some(date) = date.filter(is_possible) {
            return metadata.offer("year", &date.to_string(), Inferred, evidence);
        }
    }
}

/// The dates that are said to be the work's, best first.
fn stated_dates(root: Node, header: Node) -> [(Option<Date>, &'static str); 7] {
    let event = |kinds: &[&str]| event(root, header, kinds);
    let first_edition = cited(header, &["firstedition", "editionfirst"]).map(Date::Within);
    // In a novel's header, a setting is that of its story.
    let is_sitting = || header.first("meeting").is_some() || root.first("u").is_some();
    let sitting = header
        .first("settingDesc")
        .and_then(any_date)
        .filter(|_| is_sitting());
    [
        (
            event(&["written", "creation", "composition"]),
            "the date of writing",
        ),
        (header.first("creation").and_then(creation_date), "creation"),
        (
            first_edition.or_else(|| event(&["firstpublication", "firstedition"])),
            "first edition",
        ),
        (sending_dates(header), "correspAction"),
        (sitting, "the sitting"),
        (event(&["premiere", "print"]), "event: premiere or print"),
        (dateline(root), "the letter's dateline"),
    ]
}

fn first_year(date: Date) -> Option<i32> {
    match date {
        Date::Within(Years { from, .. }) | Date::From(from) => Some(from),
        Date::Until(_) => None,
    }
}

fn last_year(date: Date) -> Option<i32> {
    match date {
        Date::Within(Years { to, .. }) | Date::Until(to) => Some(to),
        Date::From(_) => None,
    }
}

/// What an element's attributes say, or else its text. A doubtful year is none.
fn date(element: Node) -> Option<Date> {
    let from = year_in(element, &["when", "value", "notBefore", "from"]);
    let to = year_in(element, &["when", "value", "notAfter", "to"]);
    let date = match (from, to) {
        // Editing programs fill an empty field with the year 1.
        (Some(1), Some(1)) => Date::parse(&element.text())?,
        (Some(from), Some(to)) => Date::Within(Years { from, to }),
        (None, None) if !is_in_our_calendar(element, "calendar") => return None,
        (None, None) => Date::find(&element.text())?,
        (Some(year), None) => Date::From(year),
        (None, Some(year)) => Date::Until(year),
    };
    let is_one_year = first_year(date) == last_year(date);
    (!is_one_year || element.attribute("cert").as_deref() != Some("low")).then_some(date)
}

/// As [`date`], if it has both ends.
pub(super) fn years(element: Node) -> Option<Years> {
    match date(element)? {
        Date::Within(years) => Some(years),
        Date::From(_) | Date::Until(_) => None,
    }
}

/// The year in the first of these attributes that the element has.
fn year_in(element: Node, attributes: &[&str]) -> Option<i32> {
    let raw = element.raw_attributes();
    let in_form = |form: &str| {
        attributes
            .iter()
            .find_map(|name| element.attribute(&[name, form].concat()))
    };
    let iso = || raw.contains("-iso").then(|| in_form("-iso"))?;
    let custom = || {
        (raw.contains("-custom") && is_in_our_calendar(element, "datingMethod"))
            .then(|| in_form("-custom"))?
    };
    let value = attributes
        .iter()
        .find_map(|name| element.attribute(name))
        .or_else(iso)
        .or_else(custom)?;
    let (sign, digits) = value
        .strip_prefix('-')
        .map_or((1, &*value), |digits| (-1, digits));
    let digits = digits.split(|c: char| !c.is_ascii_digit()).next()?;
    let year: i32 = digits.get(..4).unwrap_or(digits).parse().ok()?;
    // Fewer digits are a day.
    (digits.len() > 2 && year > 0).then_some(sign * year)
}

fn is_in_our_calendar(element: Node, attribute: &str) -> bool {
    element.attribute(attribute).is_none_or(|calendar| {
        let calendar = calendar.to_lowercase();
        calendar.contains("julian") || calendar.contains("gregorian")
    })
}

fn is_date(node: &Node) -> bool {
    node.is("date") || node.is("dateRange") || node.is("origDate")
}

fn any_date(within: Node) -> Option<Date> {
    within.descendants().filter(is_date).find_map(date)
}

pub(super) fn first_date(within: Node) -> Option<Years> {
    within.descendants().filter(is_date).find_map(years)
}

fn is_of_manuscript(date: &Node) -> bool {
    let kind = date.type_name();
    kind == "ms" || kind.contains("manuscri") || kind.contains("cop")
}

fn creation_date(creation: Node) -> Option<Date> {
    let mut dates = creation.descendants().filter(is_date).peekable();
    if dates.peek().is_none() {
        return date(creation);
    }
    // A bare `600` may be the Seicento.
    let is_bare = |date: &Node| {
        date.raw_attributes().is_empty()
            && date
                .text()
                .parse()
                .is_ok_and(|year: i32| year < 1000 && year % 100 == 0)
    };
    dates
        .filter(|date| !is_of_manuscript(date) && !is_bare(date))
        .find_map(date)
}

/// The earliest event, or date of the source, that is of one of these types.
fn event(root: Node, header: Node, kinds: &[&str]) -> Option<Date> {
    let places = root.elements().filter(|child| child.is("standOff"));
    let places = places.chain(header.first("sourceDesc"));
    places
        .flat_map(Node::descendants)
        .filter(|node| {
            (node.is("event") || node.is("date")) && kinds.contains(&node.type_name().as_str())
        })
        .filter_map(date)
        .min_by_key(|&date| last_year(date).unwrap_or(i32::MAX))
}

/// The date in a `bibl` of one of these types.
pub(super) fn cited(header: Node, types: &[&str]) -> Option<Years> {
    header
        .all("bibl")
        .filter(|bibl| types.contains(&bibl.type_name().as_str()))
        .find_map(first_date)
}

/// What the header says of who sent a letter, and when.
pub(super) fn sending(header: Node<'_>) -> Option<Node<'_>> {
    sendings(header).next()
}

fn sendings(header: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let kinds = ["", "sent", "sending", "written", "composed"];
    header
        .all("correspAction")
        .filter(move |action| kinds.contains(&action.type_name().as_str()))
}

/// From the first letter of a file to its last.
fn sending_dates(header: Node) -> Option<Date> {
    let dates: Vec<Date> = sendings(header).filter_map(any_date).collect();
    if let [only] = dates[..] {
        return Some(only);
    }
    Some(Date::Within(Years {
        from: dates.iter().copied().filter_map(first_year).min()?,
        to: dates.iter().copied().filter_map(last_year).max()?,
    }))
}

/// A short text whose title ends in a day is a letter of that day, or an entry in a diary.
fn day_in_title(root: Node, metadata: &Metadata) -> Option<Date> {
    let day = pattern!(r"(?-u)\b[0-3]?[0-9]\.? (?:(?u:[^ 0-9]+) ){1,3}1[0-9]{3}\.?$")
        .find(metadata.get("title")?)?;
    Date::parse(day.as_str()).filter(|_| root.markup().len() < MAX_LETTER_BYTES)
}

/// The date of a charter or a letter that is one `text` of a group.
pub(super) fn of_member(text: Node) -> Option<Date> {
    let front = text.elements().find(|child| child.is("front"))?;
    let written = front.elements().find(|child| child.is("docDate"))?;
    any_date(written).or_else(|| date(written))
}

/// The date at the head or foot of a document that is one letter or one entry of a diary.
fn dateline(root: Node) -> Option<Date> {
    let text = root.elements().find(|child| child.is("text"))?;
    let body = text.elements().find(|child| child.is("body"))?;
    let is_letter = |node: &Node| ["letter", "entry"].contains(&node.type_name().as_str());
    let mut parts = body.elements().filter(|child| child.has_text());
    let only = parts.next().filter(|_| parts.next().is_none());
    let letter = Some(text).filter(is_letter).or(only.filter(is_letter))?;
    letter.all("dateline").find_map(any_date)
}

fn manuscript_date(header: Node) -> Option<Date> {
    let origin = header.all("origin").find_map(any_date);
    let in_description = || {
        header
            .all("msDesc")
            .flat_map(|manuscript| manuscript.all("origDate"))
            .find_map(date)
    };
    let in_creation = || {
        header
            .first("creation")?
            .descendants()
            .filter(is_date)
            .filter(is_of_manuscript)
            .find_map(date)
    };
    origin
        .or_else(in_description)
        .or_else(in_creation)
        .or_else(|| header.first("sourceDesc")?.all("origDate").find_map(date))
}
