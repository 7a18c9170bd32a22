//! Markdown. Nearly any plain text is valid Markdown, so it is told only by a file's name.

mod front_matter;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::tags::{self, is_html_element, unescaped};
use crate::Result;
use crate::archive::gzip;
use crate::extract::Extracted;
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::{Gap, Writer};
use crate::model::dropped::{Dropped, Reason};

const EXTENSIONS: [&str; 4] = ["md", "markdown", "mdown", "mkd"];

const SYNTAX: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

/// What follows the brace in kramdown's and pandoc's attributes, and in Jekyll's directions.
const DIRECTIVES: [char; 4] = [':', '.', '#', '%'];

register!(Markdown);

struct Markdown;

impl Reader for Markdown {
    fn name(&self) -> &'static str {
        "markdown"
    }

    fn clue(&self) -> Clue {
        Clue::Name
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        Ok(is_markdown(file.name))
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.unix_text()?;
        let (front, body) = front_matter::split(source).unwrap_or((Default::default(), source));
        let mut text = Text::default();
        text.dropped.add(Reason::Header, front.written);
        for (event, range) in Parser::new_ext(body, SYNTAX).into_offset_iter() {
            text.read(event, &body[range]);
        }
        Ok(vec![Extracted {
            dropped: text.dropped,
            divides_words: true,
            ..Extracted::new(text.writer.finish(), front.metadata)
        }])
    }
}

pub(crate) fn is_markdown(name: &str) -> bool {
    gzip::has_extension_among(name, &EXTENSIONS)
}

#[derive(Default)]
struct Text {
    writer: Writer,
    dropped: Dropped,
    /// For each open element that is dropped, why, and the text around it.
    dropping: Vec<(Reason, Writer)>,
    /// For each open element, whether it is among those.
    open: Vec<bool>,
    /// The block of HTML in hand, which comes line by line.
    html: String,
}

impl Text {
    /// `written` is the event's source.
    fn read(&mut self, event: Event, written: &str) {
        match event {
            Event::Start(tag) => {
                let reason = reason_to_drop(&tag, written);
                if let Some(reason) = reason {
                    self.dropping
                        .push((reason, std::mem::take(&mut self.writer)));
                }
                self.open.push(reason.is_some());
                self.edge(tag.to_end(), written);
            }
            Event::End(tag) => {
                self.edge(tag, written);
                if self.open.pop() == Some(true)
                    && let Some((reason, around)) = self.dropping.pop()
                {
                    let inner = std::mem::replace(&mut self.writer, around);
                    self.dropped.add(reason, &inner.finish());
                }
            }
            Event::Text(text) | Event::Code(text) => self.write(&text),
            Event::Html(html) => self.html.push_str(&html),
            Event::InlineHtml(html) => self.write_html(&html),
            Event::SoftBreak | Event::HardBreak => self.writer.gap(Gap::Line),
            Event::Rule => self.writer.gap(Gap::Paragraph),
            _ => {}
        }
    }

    /// The start or end of an element.
    fn edge(&mut self, tag: TagEnd, written: &str) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image => {}
            TagEnd::Strikethrough if is_struck_out(written) => {}
            TagEnd::Strikethrough => self.writer.piece("~"),
            TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead => self.writer.gap(Gap::Line),
            TagEnd::TableCell => self.writer.gap(Gap::Space),
            _ => {
                let html = std::mem::take(&mut self.html);
                self.write_html(&html);
                self.writer.gap(Gap::Paragraph);
            }
        }
    }

    fn write(&mut self, mut text: &str) {
        while let Some((before, after)) = around_directive(text) {
            self.write_lines(before);
            text = after;
        }
        self.write_lines(text);
    }

    fn write_lines(&mut self, text: &str) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            self.writer.piece(&text[start..end]);
            self.writer.gap(Gap::Line);
            start = end + 1;
        }
        self.writer.piece(&text[start..]);
    }

    /// Takes out tags and comments. An editor's `gra<n>de` stays.
    fn write_html(&mut self, mut html: &str) {
        while let Some(start) = html.find('<') {
            self.write(&unescaped(&html[..start]));
            html = &html[start..];
            let tag = tags::Tag::opening(html);
            if let Some(comment) = html.strip_prefix("<!--") {
                let (comment, rest) = comment.split_once("-->").unwrap_or((comment, ""));
                self.dropped.add(Reason::Notes, comment);
                html = rest;
            } else if let Some(tag) = tag.filter(|tag| tag.is("script") || tag.is("style")) {
                let end_tag = format!("</{}>", tag.name);
                html = html.split_once(&end_tag).map_or("", |(_, rest)| rest);
            } else if let Some(tag) =
                tag.filter(|tag| tag.is_surely_markup() || is_html_element(tag.name))
            {
                if ["br", "p", "div", "li", "td", "th"]
                    .iter()
                    .any(|name| tag.is(name))
                {
                    self.writer.gap(Gap::Line);
                }
                html = &html[tag.length..];
            } else {
                self.writer.piece("<");
                html = &html[1..];
            }
        }
        self.write(&unescaped(html));
    }
}

/// Indented and unlabelled blocks of code are kept, since that is how verse is set.
fn reason_to_drop(tag: &Tag, written: &str) -> Option<Reason> {
    match tag {
        Tag::FootnoteDefinition(_) => Some(Reason::Notes),
        Tag::Strikethrough if is_struck_out(written) => Some(Reason::Deleted),
        Tag::Image { .. } => Some(Reason::Illustrations),
        Tag::CodeBlock(CodeBlockKind::Fenced(language)) if !matches!(&**language, "" | "text") => {
            Some(Reason::Illustrations)
        }
        Tag::Link {
            link_type: LinkType::Autolink | LinkType::Email,
            ..
        } => Some(Reason::Notes),
        _ => None,
    }
}

/// Single tildes are a typist's, as in `~ua`.
fn is_struck_out(written: &str) -> bool {
    written.starts_with("~~")
}

/// What stands before and after the first directive, such as `{:.verse}`.
fn around_directive(text: &str) -> Option<(&str, &str)> {
    let mut braces = memchr::memchr_iter(b'{', text.as_bytes());
    let is_directive = |&at: &usize| {
        let within = &text[at + 1..];
        within.starts_with(DIRECTIVES) && !within.starts_with("..")
    };
    let start = braces.find(is_directive)?;
    let (_, after) = text[start..].split_once('}')?;
    Some((&text[..start], after))
}
