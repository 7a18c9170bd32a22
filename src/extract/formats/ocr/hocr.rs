//! hOCR: HTML whose classes mark pages, lines and words.
//!
//! Its tags are read one by one. An HTML parser would take several times as long, and would move
//! elements about where an engine has nested them wrongly.

use memchr::{memchr, memmem};

use crate::Result;
use crate::extract::Extracted;
use crate::extract::checks::check_depth;
use crate::extract::formats::html::offer_dublin_core;
use crate::extract::formats::tags::{Shape, Tag, unescaped};
use crate::extract::input::{Fault, Input};
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::{Gap, Writer};
use crate::model::dropped::{Dropped, Reason};
use crate::model::metadata::Metadata;

/// The elements that HTML never closes.
const VOID: [&str; 6] = ["br", "meta", "img", "link", "hr", "input"];

register!(Hocr);

pub(super) struct Hocr;

impl Reader for Hocr {
    fn name(&self) -> &'static str {
        "hocr"
    }

    fn clue(&self) -> Clue {
        Clue::RootElement
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        if !file.is_html()? {
            return Ok(false);
        }
        let opening = file.opening()?;
        let is_class = |at: usize| {
            let before = opening[..at].trim_end_matches(['"', '\'']);
            let class = &opening[at..];
            before.ends_with("class=")
                && (class.starts_with("ocr_page") || class.starts_with("ocr_line"))
        };
        Ok(memmem::find_iter(opening.as_bytes(), "ocr_").any(is_class))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.text()?;
        let mut pages = Pages::default();
        (pages.read(source)).map_err(|fault| file.error_at(source, fault))?;
        Ok(vec![Extracted {
            dropped: pages.dropped,
            divides_words: true,
            ..Extracted::new(pages.writer.finish(), pages.metadata)
        }])
    }
}

/// An open element, with what it has from those around it.
#[derive(Clone, Copy, Default)]
struct Element<'a> {
    name: &'a str,
    /// What parts it from its neighbours.
    gap: Gap,
    is_recognised_text: bool,
    in_paragraph: bool,
    in_word: bool,
    dropped_as: Option<Reason>,
}

impl<'a> Element<'a> {
    fn child(self, tag: Tag<'a>) -> Self {
        let mut child = Self {
            name: tag.name,
            gap: if tag.is("p") {
                Gap::Paragraph
            } else {
                Gap::None
            },
            ..self
        };
        for class in tag
            .attribute("class")
            .unwrap_or("")
            .split_ascii_whitespace()
        {
            child.is_recognised_text |= class.starts_with("ocr");
            match class {
                "ocrx_word" | "ocr_word" => (child.gap, child.in_word) = (Gap::Space, true),
                "ocr_line" | "ocrx_line" | "ocr_page" | "ocr_textfloat" => child.gap = Gap::Line,
                "ocr_par" => (child.gap, child.in_paragraph) = (Gap::Paragraph, true),
                "ocr_carea" | "ocrx_block" => child.gap = Gap::Paragraph,
                // Tesseract gives these to lines of the body that merely look like headings.
                "ocr_header" | "ocr_caption" if self.in_paragraph => child.gap = Gap::Line,
                "ocr_header" | "ocr_footer" | "ocr_pageno" => {
                    child.dropped_as = Some(Reason::PageFurniture);
                }
                "ocr_caption" => child.dropped_as = Some(Reason::Illustrations),
                "alt" if tag.is("del") => child.dropped_as = Some(Reason::OtherReadings),
                _ => {}
            }
        }
        child
    }
}

#[derive(Default)]
struct Pages<'a> {
    writer: Writer,
    dropped: Dropped,
    metadata: Metadata,
    open: Vec<Element<'a>>,
}

impl<'a> Pages<'a> {
    fn read(&mut self, source: &'a str) -> Result<(), Fault> {
        let (mut written, mut at) = (0, 0);
        while let Some(distance) = memchr(b'<', &source.as_bytes()[at..]) {
            let start = at + distance;
            let rest = &source[start..];
            let tag = Tag::opening(rest);
            let Some(length) = hidden_length(rest, tag).or(tag.map(|tag| tag.length)) else {
                at = start + 1;
                continue;
            };
            self.write(&source[written..start]);
            if let Some(tag) = tag.filter(|tag| tag.length == length) {
                self.read_tag(tag);
                check_depth(self.open.len(), start)?;
            }
            at = start + length;
            written = at;
        }
        self.write(&source[written..]);
        Ok(())
    }

    fn innermost(&self) -> Element<'a> {
        self.open.last().copied().unwrap_or_default()
    }

    fn read_tag(&mut self, tag: Tag<'a>) {
        if tag.shape == Shape::End {
            if let Some(depth) = self.open.iter().rposition(|open| tag.is(open.name)) {
                for closed in self.open.drain(depth..) {
                    if closed.gap > Gap::None {
                        self.writer.gap(closed.gap);
                    }
                }
            }
        } else if tag.is("br") {
            self.writer.gap(Gap::Line);
        } else if tag.is("meta") {
            self.read_meta(tag);
        } else if tag.shape == Shape::Start && !VOID.iter().any(|name| tag.is(name)) {
            // A paragraph need not be closed before the next.
            self.open.pop_if(|open| tag.is("p") && tag.is(open.name));
            let element = self.innermost().child(tag);
            self.writer.gap(element.gap);
            self.open.push(element);
        }
    }

    /// The title and `lang` of the page itself are the engine's, such as "OCR Results" and `en`.
    fn read_meta(&mut self, meta: Tag) {
        let name = meta.attribute("name").unwrap_or("").to_ascii_lowercase();
        if let Some(name) = name.strip_prefix("dc.")
            && let Some(value) = meta.attribute("content")
        {
            offer_dublin_core(name, &unescaped(value), &mut self.metadata);
        }
    }

    fn write(&mut self, text: &str) {
        let element = self.innermost();
        if text.trim_ascii().is_empty() {
            // Where each letter has an element, they are set on lines of their own.
            if !text.is_empty() && !(element.in_word && text.contains('\n')) {
                self.writer.gap(Gap::Space);
            }
            return;
        }
        let text = unescaped(text);
        match element.dropped_as {
            Some(reason) => self.dropped.add(reason, &text),
            None if !element.is_recognised_text => self.dropped.add(Reason::Header, &text),
            None if element.in_word => self.writer.flow(text.trim_ascii()),
            None => self.writer.flow(&text),
        }
    }
}

/// The length of the comment, declaration, script or style with which `rest` opens.
fn hidden_length(rest: &str, tag: Option<Tag>) -> Option<usize> {
    let end = match tag {
        Some(tag) if tag.shape != Shape::Start => return None,
        Some(tag) if tag.name == "script" => "</script>",
        Some(tag) if tag.name == "style" => "</style>",
        None if rest.starts_with("<!--") => "-->",
        None if rest.starts_with("<?") || rest.starts_with("<!") => ">",
        _ => return None,
    };
    Some(rest.find(end).map_or(rest.len(), |at| at + end.len()))
}
