//! The documents of a file that holds several: a corpus, a cartulary, or files that were joined.

use super::{dates, header};
use crate::extract::xml::{Document, Node};
use crate::model::metadata::Metadata;
use crate::model::text::collapse;

/// What a corpus's header says for all its members.
const INHERITED_FIELDS: [&str; 2] = ["language", "licence"];

/// The words of a file that are in none of its members. The first member accounts for them.
pub(super) fn matter_around(document: &Document, members: &[(Node, Metadata)]) -> String {
    let mut words = String::new();
    let mut members = members.iter().map(|&(member, _)| member).peekable();
    for node in document.roots().flat_map(Node::descendants) {
        members.next_if(|member| member.place() < node.place() && !member.holds(node));
        if members.peek().is_none_or(|member| !member.holds(node)) {
            words.extend([&node.characters(), " "]);
        }
    }
    collapse(&words)
}

fn is_document(element: Node) -> bool {
    element.is("TEI") || element.is("TEI.2")
}

/// A `TEI` element may hold others, as a `teiCorpus` does.
pub(super) fn is_corpus(element: Node) -> bool {
    element.is("teiCorpus")
        || element.is("teiCorpus.2")
        || (element.elements().any(is_document)
            && !element.elements().any(|child| child.is("text")))
}

/// Finds the documents in an element, each with what the headers around it say of it.
pub(super) fn collect_members<'a>(
    element: Node<'a>,
    outer: &Metadata,
    members: &mut Vec<(Node<'a>, Metadata)>,
) {
    if !is_corpus(element) {
        let charters = dated_texts(element);
        if charters.is_empty() {
            return members.push((element, outer.clone()));
        }
        let shared = shared_fields(element, outer);
        return members.extend(charters.into_iter().map(|text| (text, shared.clone())));
    }
    let shared = shared_fields(element, outer);
    let mut end = 0;
    for inner in element.descendants() {
        if inner.place() >= end && (is_document(inner) || inner.is("teiCorpus")) {
            end = inner.place() + 1 + inner.descendants().count();
            collect_members(inner, &shared, members);
        }
    }
}

fn shared_fields(holder: Node, outer: &Metadata) -> Metadata {
    let mut shared = header::read(holder);
    shared.retain(|field, _| INHERITED_FIELDS.contains(&field));
    inherit(&mut shared, outer);
    shared
}

/// The texts of a `group`, if most have dates of their own, as in a cartulary. Otherwise they are
/// the parts of one work.
fn dated_texts(document: Node<'_>) -> Vec<Node<'_>> {
    let outer = document.elements().filter(|child| child.is("text"));
    let groups = outer
        .flat_map(Node::elements)
        .filter(|child| child.is("group"));
    let mut texts: Vec<Node> = groups.flat_map(|group| group.all("text")).collect();
    texts.retain(|text| text.elements().any(|child| child.is("body")));
    let dated = texts
        .iter()
        .filter(|&&text| dates::of_member(text).is_some())
        .count();
    if dated < 2 || dated * 2 < texts.len() {
        texts.clear();
    }
    texts
}

pub(super) fn inherit(metadata: &mut Metadata, shared: &Metadata) {
    for (field, value) in shared.iter() {
        metadata.offer(field, &value.value, value.basis, &value.evidence);
    }
}
