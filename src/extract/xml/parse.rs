//! XML to spans. It is lenient about letter case and a bare `&`, as old corpora need.

use foldhash::HashMap;
use quick_xml::events::Event;
use quick_xml::parser::{ElementParser, Parser};

use super::{Document, Kind, Names, Span};
use crate::extract::checks::check_depth;
use crate::extract::input::Fault;
use crate::model::text::line_at;
use crate::pattern;

/// A guess at how much of a file one node takes, for reserving memory.
const BYTES_PER_NODE: usize = 24;

impl<'a> Document<'a> {
    pub fn parse(source: &'a str) -> Result<Self, Fault> {
        let mut tree = Tree {
            source,
            spans: Vec::with_capacity(source.len() / BYTES_PER_NODE),
            open: Vec::new(),
            names: Names([false; Names::SLOTS]),
        };
        let mut declared = HashMap::default();
        // Text and tags are found here, since quick-xml's reader would check once more that each
        // is UTF-8, which takes a third of its time.
        let mut text_start = 0;
        let mut at = 0;
        while let Some(found) = next_markup(&source.as_bytes()[at..]) {
            let start = at + found;
            let rest = &source[start..];
            let entity = rest.starts_with('&').then(|| entity_length(rest));
            if entity == Some(None) {
                at = start + 1;
                continue;
            }
            tree.add_leaf(Kind::Text, text_start, start);
            let length = match (entity.flatten(), rest.as_bytes().get(1)) {
                (Some(length), _) => {
                    tree.add_leaf(Kind::Entity, start + 1, start + length - 1);
                    length
                }
                (None, Some(b'!' | b'?')) => tree.add_declaration(start, &mut declared)?,
                (None, _) => tree.add_tag(start)?,
            };
            at = start + length;
            text_start = at;
        }
        tree.check_is_whole()?;
        Ok(Self {
            source,
            spans: tree.spans,
            names: tree.names,
            declared,
            expanded: Default::default(),
        })
    }
}

#[inline]
fn next_markup(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'<', ..] => Some(0),
        _ => memchr::memchr2(b'<', b'&', bytes),
    }
}

/// The length of the reference that opens `text`, unless that is a bare `&`.
fn entity_length(text: &str) -> Option<usize> {
    let ends_name = |byte: u8| matches!(byte, b';' | b'&' | b'<') || byte.is_ascii_whitespace();
    let end = 1 + text.bytes().skip(1).position(ends_name)?;
    (end > 1 && text.as_bytes()[end] == b';').then_some(end + 1)
}

/// The nodes read so far.
struct Tree<'a> {
    source: &'a str,
    spans: Vec<Span>,
    /// The elements that are not yet closed, outermost first.
    open: Vec<usize>,
    names: Names,
}

impl Tree<'_> {
    /// Reads the tag whose `<` stands at `start`, and returns its length.
    #[inline]
    fn add_tag(&mut self, start: usize) -> Result<usize, Fault> {
        let bytes = &self.source.as_bytes()[start + 1..];
        let is_end_tag = bytes.first() == Some(&b'/');
        let mut name = usize::from(is_end_tag)..bytes.len();
        for (at, &byte) in bytes.iter().enumerate().skip(name.start) {
            if byte == b':' {
                name.start = at + 1;
            } else if byte <= b' ' || byte == b'>' || byte == b'/' {
                name.end = at;
                break;
            }
        }
        let close = match &bytes[name.end..] {
            [b'>', ..] => name.end,
            attributes => match ElementParser::default().feed(attributes) {
                Some(length) => name.end + length,
                None => return Err(malformed(start, "a tag is never closed")),
            },
        };
        let first = start + 1;
        if is_end_tag {
            self.close(&self.source[first + name.start..first + name.end], start)?;
            return Ok(close + 2);
        }
        if name.is_empty() {
            return Err(malformed(start, "a `<` opens no tag; write it as &lt;"));
        }
        self.names.add(&bytes[name.clone()]);
        let is_empty = bytes[close - 1] == b'/';
        if !is_empty {
            self.open.push(self.spans.len());
            check_depth(self.open.len(), start)?;
        }
        self.spans.push(Span {
            kind: Kind::Element,
            start: (first + name.start) as u32,
            end: (first + name.end) as u32,
            attributes_end: (first + close - usize::from(is_empty)) as u32,
            next: self.spans.len() as u32 + 1,
        });
        Ok(close + 2)
    }

    /// Reads the comment, CDATA section, DOCTYPE or instruction at `start`, and returns its length.
    fn add_declaration(
        &mut self,
        start: usize,
        declared: &mut HashMap<String, String>,
    ) -> Result<usize, Fault> {
        let mut reader = quick_xml::Reader::from_str(&self.source[start..]);
        let event = reader
            .read_event()
            .map_err(|error| malformed(start, &error.to_string()))?;
        let length = reader.buffer_position() as usize;
        match event {
            Event::CData(_) => self.add_leaf(
                Kind::Text,
                start + "<![CDATA[".len(),
                start + length - "]]>".len(),
            ),
            Event::DocType(doctype) => declare_entities(&doctype, declared),
            _ => {}
        }
        Ok(length)
    }

    /// What stands outside every element is passed over.
    #[inline]
    fn add_leaf(&mut self, kind: Kind, start: usize, end: usize) {
        if start < end && !self.open.is_empty() {
            self.spans.push(Span {
                kind,
                start: start as u32,
                end: end as u32,
                attributes_end: end as u32,
                next: self.spans.len() as u32 + 1,
            });
        }
    }

    #[inline]
    fn close(&mut self, name: &str, offset: usize) -> Result<(), Fault> {
        let Some(innermost) = self.open.pop() else {
            return Err(malformed(offset, &format!("</{name}> closes nothing")));
        };
        let next = self.spans.len() as u32;
        let span = &mut self.spans[innermost];
        let open_name = span.within(self.source);
        if open_name != name && !open_name.eq_ignore_ascii_case(name) {
            let line = line_at(self.source, span.start as usize);
            let cause = format!("</{name}> comes while <{open_name}> of line {line} is still open");
            return Err(malformed(offset, &cause));
        }
        span.next = next;
        Ok(())
    }

    fn check_is_whole(&self) -> Result<(), Fault> {
        if let Some(&innermost) = self.open.last() {
            let span = &self.spans[innermost];
            let name = span.within(self.source);
            let cause = format!("the file ends before <{name}> is closed");
            return Err(malformed(span.start as usize, &cause));
        }
        if self.spans.is_empty() {
            return Err(malformed(0, "it has no elements"));
        }
        Ok(())
    }
}

/// Notes the entities whose text stands in a DOCTYPE, without their tags. The first of a name
/// holds.
fn declare_entities(doctype: &str, declared: &mut HashMap<String, String>) {
    let declaration = pattern!(r#"<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')"#);
    for found in declaration.captures_iter(doctype) {
        let (_, [name, value]) = found.extract();
        if !declared.contains_key(name) {
            let text = pattern!("<[^>]*>").replace_all(value, "");
            declared.insert(name.to_owned(), text.into_owned());
        }
    }
}

fn malformed(offset: usize, cause: &str) -> Fault {
    let problem = format!(
        "the XML is not well formed: {cause}; \
         mend the file (SGML must first be converted to XML)"
    );
    Fault { offset, problem }
}
