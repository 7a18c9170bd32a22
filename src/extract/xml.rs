//! An XML document as a flat tree of spans. Nothing outside the file is ever loaded.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use foldhash::HashMap;
use quick_xml::Reader;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use super::{Fault, MAX_DEPTH, entities};
use crate::model::text::{collapse, line_at};
use crate::pattern;

/// The most text, in bytes, that a file's own entities may add to it.
const MAX_EXPANSION: usize = 20 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Element,
    Text,
    Entity,
}

struct Span {
    kind: Kind,
    /// For an element, its local name; the attributes follow up to `attributes_end`.
    start: u32,
    end: u32,
    attributes_end: u32,
    /// The first node that is not inside this one.
    next: u32,
}

pub(super) struct Document<'a> {
    source: &'a str,
    spans: Vec<Span>,
    declared: HashMap<String, String>,
    expanded: Cell<usize>,
    /// Entities that were asked for and not found.
    pub unknown: RefCell<BTreeSet<String>>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    document: &'a Document<'a>,
    at: usize,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a str) -> Result<Self, Fault> {
        let mut reader = Reader::from_str(source);
        let config = reader.config_mut();
        (
            config.allow_dangling_amp,
            config.check_end_names,
            config.allow_unmatched_ends,
        ) = (true, false, true);
        let (mut spans, mut open) = (
            Vec::<Span>::with_capacity(source.len() / 24),
            Vec::<usize>::new(),
        );
        let mut declared = HashMap::default();
        let name_of = |span: &Span| &source[span.start as usize..span.end as usize];
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader
                .read_event()
                .map_err(|error| malformed(reader.error_position() as usize, &error.to_string()))?;
            let (end, at) = (reader.buffer_position() as usize, spans.len());
            let span = |kind, start: usize, end: usize| Span {
                kind,
                start: start as u32,
                end: end as u32,
                attributes_end: 0,
                next: at as u32 + 1,
            };
            match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let name_end = start + 1 + tag.name().as_ref().len();
                    let name = span(
                        Kind::Element,
                        name_end - tag.local_name().as_ref().len(),
                        name_end,
                    );
                    spans.push(Span {
                        attributes_end: (start + 1 + tag.len()) as u32,
                        ..name
                    });
                    if matches!(event, Event::Start(_)) {
                        open.push(at);
                    }
                    if open.len() > MAX_DEPTH {
                        return Err(Fault::at(
                            start,
                            format!("elements are nested deeper than the limit of {MAX_DEPTH}"),
                        ));
                    }
                }
                Event::End(tag) => {
                    let name = tag.local_name();
                    let name: &str = name.as_ref();
                    let Some(span) = open.pop().map(|at| &mut spans[at]) else {
                        return Err(malformed(start, &format!("</{name}> closes nothing")));
                    };
                    if !name_of(span).eq_ignore_ascii_case(name) {
                        let line = line_at(source, span.start as usize);
                        return Err(malformed(
                            start,
                            &format!(
                                "</{name}> comes while <{}> of line {line} is still open",
                                name_of(span)
                            ),
                        ));
                    }
                    span.next = at as u32;
                }
                Event::Text(_) if !open.is_empty() => spans.push(span(Kind::Text, start, end)),
                Event::CData(_) if !open.is_empty() => spans.push(span(
                    Kind::Text,
                    start + "<![CDATA[".len(),
                    end - "]]>".len(),
                )),
                Event::GeneralRef(_) if !open.is_empty() => {
                    spans.push(span(Kind::Entity, start + 1, end - 1))
                }
                Event::DocType(declarations) => {
                    for found in pattern!(r#"<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')"#)
                        .captures_iter(declarations)
                    {
                        let (_, [name, value]) = found.extract();
                        declared.entry(name.to_owned()).or_insert_with(|| {
                            pattern!("<[^>]*>").replace_all(value, "").into_owned()
                        });
                    }
                }
                Event::Eof => break,
                _ => {}
            }
        }
        if let Some(&at) = open.last() {
            return Err(malformed(
                spans[at].start as usize,
                &format!("the file ends before <{}> is closed", name_of(&spans[at])),
            ));
        }
        if spans.is_empty() {
            return Err(malformed(0, "it has no elements"));
        }
        Ok(Self {
            source,
            spans,
            declared,
            expanded: Cell::new(0),
            unknown: RefCell::default(),
        })
    }

    pub fn root(&self) -> Node<'_> {
        Node {
            document: self,
            at: 0,
        }
    }

    /// Fails if the entities that were read grew past the limit.
    pub fn check_expansion(&self) -> Result<(), Fault> {
        if self.expanded.get() > MAX_EXPANSION {
            return Err(Fault::whole(format!(
                "the file's entities refer to themselves, or expand past the limit of {} MB",
                MAX_EXPANSION >> 20
            )));
        }
        Ok(())
    }

    fn entity(&self, name: &str, depth: usize) -> Cow<'static, str> {
        let Some(value) = self.declared.get(name) else {
            return entities::resolve(name).unwrap_or_else(|| {
                self.unknown.borrow_mut().insert(name.to_owned());
                "".into()
            });
        };
        self.expanded
            .set(self.expanded.get().saturating_add(if depth > 16 {
                usize::MAX
            } else {
                value.len() + 1
            }));
        if self.expanded.get() > MAX_EXPANSION {
            "".into()
        } else {
            self.unescape(value, depth + 1).into_owned().into()
        }
    }

    fn unescape<'t>(&self, text: &'t str, depth: usize) -> Cow<'t, str> {
        if !text.contains('&') {
            return text.into();
        }
        pattern!(r"&([^\s&;]+);").replace_all(text, |found: &regex::Captures| {
            self.entity(&found[1], depth)
        })
    }
}

fn malformed(offset: usize, cause: &str) -> Fault {
    Fault::at(
        offset,
        format!(
            "the XML is not well formed: {cause}; mend the file (SGML must first be converted to XML)"
        ),
    )
}

impl<'a> Node<'a> {
    fn span(self) -> &'a Span {
        &self.document.spans[self.at]
    }

    pub fn kind(self) -> Kind {
        self.span().kind
    }

    /// An element's local name, a text node's text, or an entity's name.
    pub fn source(self) -> &'a str {
        &self.document.source[self.span().start as usize..self.span().end as usize]
    }

    /// P4's relatives write names in capitals.
    pub fn is(self, name: &str) -> bool {
        self.kind() == Kind::Element && self.source().eq_ignore_ascii_case(name)
    }

    pub fn raw_attributes(self) -> &'a str {
        self.document
            .source
            .get(self.span().end as usize..self.span().attributes_end as usize)
            .unwrap_or_default()
    }

    /// An attribute by its local name, in any letter case.
    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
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

    /// The `type` attribute in lower-case letters alone, since corpora punctuate it differently.
    pub fn type_name(self) -> String {
        self.attribute("type")
            .unwrap_or_default()
            .chars()
            .filter(char::is_ascii_alphabetic)
            .map(|c| c.to_ascii_lowercase())
            .collect()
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
        self.descendants().filter(move |node| node.is(name))
    }

    pub fn first(self, name: &'static str) -> Option<Node<'a>> {
        self.all(name).next()
    }

    /// What a text or entity node stands for.
    pub fn characters(self) -> Cow<'a, str> {
        match self.kind() {
            Kind::Text => self.source().into(),
            Kind::Entity => self.document.entity(self.source(), 0),
            Kind::Element => "".into(),
        }
    }

    /// All the text within, on one line.
    pub fn text(self) -> String {
        collapse(&self.descendants().map(Node::characters).collect::<String>())
    }
}
