//! XML to spans. It is lenient about letter case and a bare `&`, as old corpora need.

use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};

use super::{Document, Kind, Span};
use crate::extract::checks::check_depth;
use crate::extract::input::Fault;
use crate::model::text::line_at;
use crate::pattern;

/// A guess at how much of a file one node takes, for reserving memory.
const BYTES_PER_NODE: usize = 24;

impl<'a> Document<'a> {
    pub fn parse(source: &'a str) -> Result<Self, Fault> {
        let mut reader = quick_xml::Reader::from_str(source);
        let config = reader.config_mut();
        config.allow_dangling_amp = true;
        // `Tree::close` checks end tags itself, in any letter case.
        config.check_end_names = false;
        config.allow_unmatched_ends = true;

        let mut tree = Tree {
            source,
            spans: Vec::with_capacity(source.len() / BYTES_PER_NODE),
            open: Vec::new(),
        };
        let mut declared = HashMap::default();
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader
                .read_event()
                .map_err(|error| malformed(reader.error_position() as usize, &error.to_string()))?;
            let end = reader.buffer_position() as usize;
            match &event {
                Event::Start(tag) => {
                    tree.open.push(tree.spans.len());
                    check_depth(tree.open.len(), start)?;
                    tree.add_element(tag, start);
                }
                Event::Empty(tag) => tree.add_element(tag, start),
                Event::End(tag) => tree.close(tag.local_name().as_ref(), start)?,
                Event::Text(_) => tree.add_leaf(Kind::Text, start, end),
                Event::CData(_) => {
                    tree.add_leaf(Kind::Text, start + "<![CDATA[".len(), end - "]]>".len())
                }
                Event::GeneralRef(_) => tree.add_leaf(Kind::Entity, start + 1, end - 1),
                Event::DocType(doctype) => declare_entities(doctype, &mut declared),
                Event::Eof => break,
                _ => {}
            }
        }
        Ok(Self {
            source,
            spans: tree.finish()?,
            declared,
            expanded: Default::default(),
        })
    }
}

/// The nodes read so far.
struct Tree<'a> {
    source: &'a str,
    spans: Vec<Span>,
    /// The elements that are not yet closed, outermost first.
    open: Vec<usize>,
}

impl Tree<'_> {
    /// `start` is where the tag's `<` stands.
    #[inline]
    fn add_element(&mut self, tag: &BytesStart, start: usize) {
        let name_end = start + 1 + tag.name().as_ref().len();
        self.spans.push(Span {
            kind: Kind::Element,
            start: (name_end - tag.local_name().as_ref().len()) as u32,
            end: name_end as u32,
            attributes_end: (start + 1 + tag.len()) as u32,
            next: self.spans.len() as u32 + 1,
        });
    }

    /// What stands outside every element is passed over.
    #[inline]
    fn add_leaf(&mut self, kind: Kind, start: usize, end: usize) {
        if !self.open.is_empty() {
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
        if !open_name.eq_ignore_ascii_case(name) {
            let line = line_at(self.source, span.start as usize);
            let cause = format!("</{name}> comes while <{open_name}> of line {line} is still open");
            return Err(malformed(offset, &cause));
        }
        span.next = next;
        Ok(())
    }

    fn finish(self) -> Result<Vec<Span>, Fault> {
        if let Some(&innermost) = self.open.last() {
            let span = &self.spans[innermost];
            let name = span.within(self.source);
            let cause = format!("the file ends before <{name}> is closed");
            return Err(malformed(span.start as usize, &cause));
        }
        if self.spans.is_empty() {
            return Err(malformed(0, "it has no elements"));
        }
        Ok(self.spans)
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
