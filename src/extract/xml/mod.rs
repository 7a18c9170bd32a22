//! An XML document as a flat tree of spans. Nothing outside the file is ever loaded.

mod parse;

use std::borrow::Cow;
use std::cell::Cell;

use foldhash::HashMap;
use quick_xml::events::attributes::Attributes;

use super::entities;
use crate::model::text::collapse;
use crate::pattern;

/// The most text that a file's own entities may add to it, and how deep one may refer to another.
/// Set by judgement: far more than an edition's abbreviations need, and too little to fill memory.
pub(super) const MAX_EXPANSION_MB: usize = 20;
const MAX_ENTITY_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Element,
    Text,
    Entity,
}

/// Where a node stands in the source. Nodes are numbered in the order in which they begin.
struct Span {
    kind: Kind,
    /// For an element, its local name; the attributes follow up to `attributes_end`.
    start: u32,
    end: u32,
    attributes_end: u32,
    /// The first node that is not inside this one.
    next: u32,
}

impl Span {
    #[inline(always)]
    fn is(&self, name: &str, source: &str) -> bool {
        let range = self.start as usize..self.end as usize;
        range.len() == name.len()
            && self.kind == Kind::Element
            && source.as_bytes()[range].eq_ignore_ascii_case(name.as_bytes())
    }

    fn within<'a>(&self, source: &'a str) -> &'a str {
        &source[self.start as usize..self.end as usize]
    }
}

/// The names of a file's elements, each known only by its length and the letters at its ends.
struct Names([bool; Self::SLOTS]);

impl Names {
    const SLOTS: usize = 2048;

    #[inline]
    fn slot(name: &[u8]) -> usize {
        let letter = |byte: Option<&u8>| usize::from(byte.map_or(0, u8::to_ascii_lowercase));
        (name.len() * 577 + letter(name.first()) * 31 + letter(name.last())) % Self::SLOTS
    }

    fn add(&mut self, name: &[u8]) {
        self.0[Self::slot(name)] = true;
    }

    fn may_have(&self, name: &str) -> bool {
        self.0[Self::slot(name.as_bytes())]
    }
}

pub(super) struct Document<'a> {
    source: &'a str,
    spans: Vec<Span>,
    names: Names,
    /// The file's own entities.
    declared: HashMap<String, String>,
    /// The bytes that they have added so far.
    expanded: Cell<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    document: &'a Document<'a>,
    at: usize,
}

impl Document<'_> {
    pub fn root(&self) -> Node<'_> {
        Node {
            document: self,
            at: 0,
        }
    }

    /// The outermost elements. Files that were joined have several.
    pub fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        std::iter::successors(Some(self.root()), |&root| {
            let at = root.span().next as usize;
            (at < self.spans.len()).then_some(Node { at, ..root })
        })
    }

    /// Whether the entities that were read grew past the limit, so that text is missing.
    pub fn has_expanded_too_far(&self) -> bool {
        self.expanded.get() > MAX_EXPANSION_MB << 20
    }

    fn entity(&self, name: &str, depth: usize) -> Option<Cow<'static, str>> {
        match self.declared.get(name) {
            Some(value) => Some(self.expand(value, depth).into()),
            None => entities::resolve(name),
        }
    }

    fn expand(&self, value: &str, depth: usize) -> String {
        if depth > MAX_ENTITY_DEPTH {
            self.expanded.set(usize::MAX);
        }
        // Even an empty entity counts, since expanding it takes time.
        let added = value.len() + 1;
        self.expanded.set(self.expanded.get().saturating_add(added));
        if self.has_expanded_too_far() {
            return String::new();
        }
        self.unescape(value, depth + 1).into_owned()
    }

    fn unescape<'t>(&self, text: &'t str, depth: usize) -> Cow<'t, str> {
        if !text.contains('&') {
            return text.into();
        }
        pattern!(r"&([^\s&;]+);").replace_all(text, |found: &regex::Captures| {
            self.entity(&found[1], depth).unwrap_or_default()
        })
    }
}

impl<'a> Node<'a> {
    fn span(self) -> &'a Span {
        &self.document.spans[self.at]
    }

    /// Its number among the nodes, in the order in which they begin.
    pub fn place(self) -> usize {
        self.at
    }

    pub fn holds(self, other: Node) -> bool {
        (self.at..self.span().next as usize).contains(&other.at)
    }

    pub fn kind(self) -> Kind {
        self.span().kind
    }

    /// An element's local name, a text node's text, or an entity's name.
    pub fn source(self) -> &'a str {
        self.span().within(self.document.source)
    }

    /// P4's relatives write names in capitals.
    #[inline]
    pub fn is(self, name: &str) -> bool {
        self.span().is(name, self.document.source)
    }

    /// What follows an element's name in its tag.
    pub fn raw_attributes(self) -> &'a str {
        &self.document.source[self.span().end as usize..self.span().attributes_end as usize]
    }

    /// An element as it is written, from its name to the end of the last node within it.
    pub fn markup(self) -> &'a str {
        let last = &self.document.spans[self.span().next as usize - 1];
        &self.document.source[self.span().start as usize..last.attributes_end as usize]
    }

    /// Its `xml:id`, or else the `id` of P4.
    pub fn id(self) -> Option<Cow<'a, str>> {
        let mut attributes = Attributes::html(self.raw_attributes(), 0);
        let mut attributes = attributes.with_checks(false).flatten();
        match attributes.find(|found| found.key.as_ref() == "xml:id") {
            Some(found) => Some(found.value),
            None => self.attribute("id"),
        }
    }

    /// An attribute by its local name, in any letter case.
    #[inline]
    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.may_have(name).then(|| self.parsed_attribute(name))?
    }

    fn parsed_attribute(self, name: &str) -> Option<Cow<'a, str>> {
        let mut attributes = Attributes::html(self.raw_attributes(), 0);
        let found = attributes.with_checks(false).flatten().find(|found| {
            let local = found.key.local_name();
            name.eq_ignore_ascii_case(local.as_ref())
        });
        Some(match found?.value {
            Cow::Borrowed(value) => self.document.unescape(value, 0),
            owned => owned,
        })
    }

    /// A quick test that spares parsing the attributes of most elements.
    #[inline]
    fn may_have(self, attribute: &str) -> bool {
        let span = self.span();
        let raw = &self.document.source.as_bytes()[span.end as usize..span.attributes_end as usize];
        let name = attribute.as_bytes();
        raw.windows(name.len())
            .any(|window| window[0] | 0x20 == name[0] | 0x20 && window.eq_ignore_ascii_case(name))
    }

    /// The `type` attribute in lower-case letters alone, since corpora punctuate it differently.
    pub fn type_name(self) -> String {
        let Some(written) = self.attribute("type") else {
            return String::new();
        };
        let letters = written.chars().filter(char::is_ascii_alphabetic);
        letters.map(|c| c.to_ascii_lowercase()).collect()
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let end = self.span().next as usize;
        let within = move |at: usize| (at < end).then_some(Node { at, ..self });
        std::iter::successors(within(self.at + 1), move |child| {
            within(child.span().next as usize)
        })
    }

    pub fn elements(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children()
            .filter(|child| child.kind() == Kind::Element)
    }

    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> + Clone {
        (self.at + 1..self.span().next as usize).map(move |at| Node { at, ..self })
    }

    /// The elements of this name, at any depth.
    pub fn all(self, name: &'static str) -> impl Iterator<Item = Node<'a>> + Clone {
        let mut at = self.at;
        // Most of what is looked for in a header is not in the file at all.
        let end = if self.document.names.may_have(name) {
            self.span().next as usize
        } else {
            at + 1
        };
        std::iter::from_fn(move || {
            let rest = &self.document.spans[at + 1..end];
            at += 1 + rest
                .iter()
                .position(|span| span.is(name, self.document.source))?;
            Some(Node { at, ..self })
        })
    }

    pub fn first(self, name: &'static str) -> Option<Node<'a>> {
        self.all(name).next()
    }

    /// What an entity node stands for, if that is known.
    pub fn known_characters(self) -> Option<Cow<'a, str>> {
        self.document.entity(self.source(), 0)
    }

    /// What a text or entity node stands for.
    pub fn characters(self) -> Cow<'a, str> {
        match self.kind() {
            Kind::Text => self.source().into(),
            Kind::Entity => self.known_characters().unwrap_or_default(),
            Kind::Element => "".into(),
        }
    }

    /// Appends all the text within. Elements are set apart by a space where `parts` says so.
    pub fn push_text(self, text: &mut String, parts: impl Fn(Node) -> bool) {
        // Where the innermost element that is set apart ends.
        let mut end = usize::MAX;
        for node in self.descendants() {
            let opens = node.kind() == Kind::Element && parts(node);
            if (opens || node.at >= end) && !text.ends_with(' ') {
                text.push(' ');
                end = usize::MAX;
            }
            match node.kind() {
                Kind::Element if opens => end = node.span().next as usize,
                Kind::Element => {}
                Kind::Entity => text.push_str(&node.characters()),
                Kind::Text => push_trimmed(node.source(), text),
            }
        }
    }

    /// Whether there is anything but white space within.
    pub fn has_text(self) -> bool {
        self.descendants()
            .any(|node| node.kind() != Kind::Element && !node.source().trim_ascii().is_empty())
    }

    /// All the text within, on one line.
    pub fn text(self) -> String {
        collapse(&self.descendants().map(Node::characters).collect::<String>())
    }
}

/// Appends a piece with one space for the white space at either end of it.
fn push_trimmed(piece: &str, text: &mut String) {
    let is_space = |c: char| c.is_ascii_whitespace();
    if piece.starts_with(is_space) && !text.ends_with(' ') {
        text.push(' ');
    }
    text.push_str(piece.trim_ascii());
    if piece.ends_with(is_space) && !text.ends_with(' ') {
        text.push(' ');
    }
}
