//! The authors and translators that a TEI header names, apart from its editors.

use super::header::{descriptions, plain_text};
use super::{dates, printing};
use crate::extract::xml::Node;
use crate::model::metadata::Basis::Source;
use crate::model::metadata::word_lists::phrases;
use crate::model::metadata::{Metadata, Years, author};
use crate::pattern;

/// Someone of whom only the death is given is taken to have lived no longer than this.
const LONG_LIFE: i32 = 80;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Author,
    Translator,
    /// An editor, an illustrator, or the library that holds the manuscript.
    Other,
}

struct Person {
    name: String,
    part: Part,
    life: Option<Years>,
}

/// Returns the life of whoever wrote the words, if it is given. The translator of an edition
/// wrote only what was left out.
pub(super) fn offer(header: Node, is_edition: bool, metadata: &mut Metadata) -> Option<Years> {
    let mut authors_life = None;
    let mut translators_life = None;
    // The source may be a collection, or have its editors for authors.
    let mut has_named_anyone = false;
    for (place, description) in descriptions(header) {
        let people = people(description, header);
        let named = |part: Part| people.iter().filter(move |person| person.part == part);
        let names = |part: Part| {
            named(part)
                .map(|person| person.name.as_str())
                .collect::<Vec<_>>()
                .join("; ")
        };
        if !has_named_anyone {
            metadata.offer(
                "author",
                &names(Part::Author),
                Source,
                format!("{place}/author"),
            );
        }
        let first = named(Part::Author).next();
        let is_the_author = |person: &&Person| {
            metadata
                .get("author")
                .is_some_and(|name| author::are_one(name, &person.name))
        };
        authors_life = authors_life.or(first.filter(is_the_author).and_then(|person| person.life));
        let is_filed_under_editor = description.first("author").is_some_and(|first| {
            person(first, header).is_some_and(|person| person.part == Part::Other)
        });
        has_named_anyone |= is_filed_under_editor
            || metadata
                .get("author")
                .is_some_and(|name| name != author::ANONYMOUS);
        if !is_edition {
            metadata.offer("translator", &names(Part::Translator), Source, place);
            translators_life =
                translators_life.or(named(Part::Translator).find_map(|person| person.life));
        }
    }
    if let Some(sent) = dates::sending(header) {
        let senders = sent
            .elements()
            .filter(|child| child.is("persName") || child.is("name") || child.is("orgName"));
        let senders: Vec<String> = senders.map(name).collect();
        metadata.offer("author", &senders.join("; "), Source, "correspAction");
    }
    if let Some(sender) = sender_in_title(header, metadata) {
        metadata.remove("author");
        metadata.offer("author", &sender, Source, "the letter's title");
        authors_life = None;
    }
    if metadata.get("translator").is_some() || (!is_edition && printing::is_translation(header)) {
        return translators_life;
    }
    authors_life
}

/// A letter may be filed under the one who received it, and still be called `Ana Lobo to Rui Sá`.
fn sender_in_title(header: Node, metadata: &Metadata) -> Option<String> {
    let title = metadata.get("title")?;
    let sender = &title[..phrases!(" @{tei.to} ").find(title)?.start()];
    let filed_under = metadata.get("author")?;
    if !filed_under.contains(';') && author::are_one(sender, filed_under) {
        return None;
    }
    let in_source = header
        .first("sourceDesc")
        .into_iter()
        .flat_map(|source| source.all("author"));
    let in_action = dates::sending(header).into_iter().flat_map(Node::elements);
    in_source
        .chain(in_action)
        .map(name)
        .find(|name| author::are_one(sender, name))
}

/// Those whom a description names. Of a source's several citations, the first with any counts.
fn people(description: Node, header: Node) -> Vec<Person> {
    let is_credit = |node: &Node| node.is("author") || node.is("editor") || node.is("respStmt");
    let holders = [description].into_iter().chain(description.descendants());
    for holder in holders.filter(|holder| holder.elements().any(|child| is_credit(&child))) {
        let credits = holder.elements().filter(is_credit);
        let mut people: Vec<Person> = credits
            .filter_map(|credit| person(credit, header))
            .collect();
        people.dedup_by(|a, b| a.name == b.name);
        if people.iter().any(|person| person.part != Part::Other) {
            return people;
        }
    }
    Vec::new()
}

fn person(credit: Node, header: Node) -> Option<Person> {
    let role = match credit.first("resp").filter(|_| credit.is("respStmt")) {
        Some(responsibility) => responsibility.text(),
        None => credit.attribute("role").unwrap_or_default().into_owned(),
    };
    let is_translator =
        !role.is_empty() && phrases!("(?i)^@{tei.translator}[ :.]*$").is_match(&role);
    if !credit.is("author") && !is_translator {
        return None;
    }
    let written = name(credit);
    if written.is_empty() {
        return None;
    }
    // Catalogues put a role after the name: `Horstmann, Carl, ed.`
    let marked = pattern!(concat!(
        r"(?-u), (?:joint )?(?:(?<translator>tr|trans|translator)",
        r"|(?<author>(?:supposed )?author)|eds?|editor|comp|compiler)\b",
    ))
    .captures(&written);
    let life = life(credit);
    let part = match &marked {
        _ if is_translator => Part::Translator,
        Some(role) if role.name("translator").is_some() => Part::Translator,
        Some(role) if role.name("author").is_some() => Part::Author,
        Some(_) => Part::Other,
        None if !role.is_empty() && phrases!("(?i)@{tei.other_roles}").is_match(&role) => {
            Part::Other
        }
        // Catalogues file an anonymous work under the library that holds its manuscript.
        None if phrases!(r"(?-u:\b)@{tei.holders}").is_match(&written) => Part::Other,
        None if printing::is_its_editor(&written, life, header) => Part::Other,
        None => Part::Author,
    };
    let end = marked.map_or(written.len(), |role| role.get_match().start());
    Some(Person {
        name: author::name(&written[..end]),
        part,
        life,
    })
    .filter(|person| !person.name.is_empty())
}

/// A name that may be divided into parts, given in several forms, or followed by identifiers.
fn name(element: Node) -> String {
    let forms = element
        .elements()
        .filter(|child| child.is("name") || child.is("persName"));
    match forms.min_by_key(|form| form.type_name() != "full") {
        Some(form) if form.type_name() == "short" => return String::new(),
        Some(form) => return name(form),
        None => {}
    }
    let mut written = plain_text(element);
    for dates in element
        .elements()
        .filter(|child| child.is("date") || child.is("birth") || child.is("death"))
    {
        written = written.replace(&dates.text(), "").trim().to_owned();
    }
    // A surname that comes first is followed by a comma.
    let surname = element
        .elements()
        .next()
        .filter(|part| part.is("surname"))
        .map(Node::text);
    match surname
        .as_ref()
        .and_then(|surname| Some((surname, written.strip_prefix(surname)?)))
    {
        Some((surname, rest))
            if rest.starts_with(' ')
                && element.first("forename").is_some()
                && !rest.contains(',') =>
        {
            format!("{surname},{rest}")
        }
        _ => written,
    }
}

fn life(credit: Node) -> Option<Years> {
    let mut written = String::new();
    for part in credit.children().filter(|part| !part.is("idno")) {
        written.extend([part.characters().as_ref(), &part.text(), " "]);
    }
    written.push_str(&credit.attribute("key").unwrap_or_default());
    if !written.contains(|c: char| c.is_ascii_digit()) || written.contains("B.C") {
        return None;
    }
    author::life(&written).or_else(|| {
        let death = pattern!(r"(?-u)(?:\bd\.|, -) ?(?:ca\. )?([0-9]{3,4})\b").captures(&written)?;
        let died: i32 = death[1].parse().ok()?;
        Some(Years {
            from: died - LONG_LIFE,
            to: died,
        })
    })
}
