//! Which parts of a TEI document are its text, and in which language.

use std::collections::BTreeSet;

use super::roles::{self, Matter, Role};
use super::walk::{Plan, Tally, Walk};
use crate::extract::ReadOptions;
use crate::extract::xml::Node;
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::{Basis, Metadata, language};

/// The markup overrules the language of the `text` itself if this many times as much is marked as
/// another. Set by judgement, high enough that a bilingual edition stays with what it says.
const OVERRULING_RATIO: usize = 20;

/// The share of a text, in per cent, that speeches or verse lines must exceed to give its form.
/// Set by judgement, to allow for headings and prefaces but not for a novel with songs.
const FORM_PERCENT: usize = 80;

pub(super) struct Body {
    pub text: String,
    pub dropped: Dropped,
    /// How many bytes stood around the body or the edition.
    pub outside: usize,
    pub has_includes: bool,
    pub unknown_entities: BTreeSet<String>,
    /// Whether the text is an editor's work on an older source, with a translation perhaps.
    pub is_edition: bool,
}

/// `metadata` gets the language and the form that the body shows.
pub(super) fn read(document: Node, metadata: &mut Metadata, options: &ReadOptions) -> Body {
    // No markup can be compared with a language that has no code.
    let wanted = options.language.as_deref().map(language::code);
    let wanted =
        wanted.filter(|code| language::has_code(code) || document.markup().contains(code.as_str()));
    let editions = editions(document, wanted.as_deref());
    let own_language = own_language(document, &editions);
    if let Some(code) = &own_language {
        metadata.remove("language");
        metadata.offer(
            "language",
            code,
            Basis::Source,
            "the language marked on the text",
        );
    }
    let plan = Plan {
        options,
        language: wanted
            .clone()
            .or(metadata.get("language").map(str::to_owned)),
        editions: &editions,
        spared: None,
    };
    let mut walk = Walk::over(document, plan);
    if let Some(spared) = only_matter(&walk.tally).filter(|_| editions.is_empty()) {
        let spared = Some(spared);
        walk = Walk::over(
            document,
            Plan {
                spared,
                ..walk.plan
            },
        );
    }
    let mut evidence = (Basis::Source, "the language marked on the passages kept");
    if wanted.is_none() {
        // The root and the header often give the editors' language, or one that is only quoted.
        let ratio = if own_language.is_some() {
            OVERRULING_RATIO
        } else {
            1
        };
        let mut language = marked_majority(&walk.tally, ratio);
        if language.is_none() && own_language.is_none() {
            language = by_its_words(document, &walk, metadata);
            evidence = (Basis::Inferred, "its words");
        }
        // A header may list only the languages that the text quotes.
        let is_only_quoted = own_language.is_none()
            && walk.tally.kept_as_foreign > 0
            && document.attribute("lang").is_none()
            && language::guess(walk.out.so_far()) != walk.plan.language.as_deref();
        if is_only_quoted {
            metadata.remove("language");
        }
        if (language.is_some() || is_only_quoted) && language != walk.plan.language {
            walk.plan.language = language;
            if !walk.tally.foreign.is_empty() || walk.has_marked_passages() {
                walk = Walk::over(document, walk.plan);
            }
        }
    }
    if let Some(language) = walk
        .plan
        .language
        .as_deref()
        .filter(|&code| metadata.get("language") != Some(code))
    {
        metadata.remove("language");
        metadata.offer("language", language, evidence.0, evidence.1);
    }
    metadata.offer_genre(form(&walk.tally), "the body's markup");
    let is_edition = !editions.is_empty() || walk.tally.beside.contains_key(&Reason::Translation);
    let (text, dropped) = walk.out.into_parts();
    Body {
        text,
        dropped,
        outside: walk.tally.outside,
        has_includes: walk.has_includes,
        unknown_entities: walk.unknown_entities,
        is_edition,
    }
}

/// The outermost divisions of a body.
fn divisions<'a>(parent: Node<'a>, found: &mut Vec<Node<'a>>) {
    for child in parent.elements() {
        if child.is("text") || child.is("body") || child.is("group") {
            divisions(child, found);
        } else if roles::role(child) == Role::Division {
            found.push(child);
        }
    }
}

/// The divisions that are marked as the edition. Where it is also given in another script or as
/// lemmas, the first form counts. A translation counts only if its language is `wanted`.
fn editions<'a>(document: Node<'a>, wanted: Option<&str>) -> Vec<Node<'a>> {
    let mut all = Vec::new();
    divisions(document, &mut all);
    let of_kind = |kind: Matter| {
        all.iter()
            .copied()
            .filter(move |&each| roles::matter(each) == kind)
    };
    let is_wanted = |&division: &Node| {
        wanted.is_some()
            && marked(division).as_deref().map(language::modern) == wanted.map(language::modern)
    };
    let is_original = |each: &Node| !matches!(roles::matter(*each), Matter::Beside(_));
    let translations: Vec<Node> = of_kind(Matter::Beside(Reason::Translation))
        .filter(is_wanted)
        .collect();
    if !translations.is_empty() && !all.iter().filter(|each| is_original(each)).any(is_wanted) {
        return translations;
    }
    let mut editions: Vec<Node> = of_kind(Matter::Edition).collect();
    let first = editions.iter().copied().find(is_wanted);
    if let Some(first) = first.or_else(|| editions.iter().copied().find(|each| each.has_text())) {
        let form = |edition: Node<'a>| [edition.attribute("subtype"), edition.attribute("lang")];
        editions.retain(|&edition| form(edition) == form(first));
    }
    editions
}

fn marked(element: Node) -> Option<String> {
    let code = language::code(element.attribute("lang")?.split_whitespace().next()?);
    (!code.is_empty()).then_some(code)
}

/// The language that is marked on the edition, the body or the `text`.
fn own_language(document: Node, editions: &[Node]) -> Option<String> {
    // The TCP puts `text` one level down.
    let mut near_root = document
        .elements()
        .flat_map(|child| [child].into_iter().chain(child.elements()));
    let text = near_root.find(|node| node.is("text"));
    let body = text.and_then(|text| text.elements().find(|child| child.is("body")));
    [editions.first().copied(), body, text]
        .into_iter()
        .flatten()
        .find_map(marked)
}

/// The kind of division that is the text, if only headings are left without it: a translation
/// or a commentary that is published by itself.
fn only_matter(tally: &Tally) -> Option<Reason> {
    let (&reason, _) = tally.beside.iter().max_by_key(|(_, bytes)| **bytes)?;
    let may_be_text = matches!(
        reason,
        Reason::Translation | Reason::EditorsMatter | Reason::BackMatter
    );
    (may_be_text && tally.kept == tally.headings && tally.foreign.is_empty()).then_some(reason)
}

/// The language of the passages that were left out, if they are `ratio` times what was kept.
fn marked_majority(tally: &Tally, ratio: usize) -> Option<String> {
    let (language, &bytes) = tally.foreign.iter().max_by_key(|(_, bytes)| **bytes)?;
    (bytes > tally.kept * ratio).then(|| language.clone())
}

/// The language that the words show, where the header's does not fit them or it gives none.
fn by_its_words(document: Node, walk: &Walk, metadata: &Metadata) -> Option<String> {
    let text = walk.out.so_far();
    let Some(declared) = metadata.get("language") else {
        // What is marked as the language of the rest is no foreign passage.
        let guessed = (!walk.tally.foreign.is_empty()).then(|| language::guess(text))??;
        return Some(guessed.to_owned()).filter(|code| walk.tally.foreign.contains_key(code));
    };
    if !language::rules_out(text, declared) {
        return None;
    }
    if let Some(guessed) = language::guess(text) {
        return Some(guessed.to_owned());
    }
    let mut listed = super::header::listed_languages(document);
    listed.retain(|code| !language::rules_out(text, code));
    listed.pop().filter(|_| listed.is_empty())
}

fn form(tally: &Tally) -> Option<&'static str> {
    let is_nearly_all = |bytes: usize| bytes * 100 > tally.kept * FORM_PERCENT;
    if is_nearly_all(tally.speeches) {
        Some("drama")
    } else if is_nearly_all(tally.verse) {
        Some("verse")
    } else {
        None
    }
}
