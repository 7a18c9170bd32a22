//! Vertical files of CWB and Sketch Engine: a token or a tag to a line.

use std::borrow::Cow;

use super::drafts::Drafts;
use super::{SAMPLE, lines, nearly_all, split_cell};
use crate::Result;
use crate::extract::Extracted;
use crate::extract::formats::stated::Stated;
use crate::extract::formats::tags::{Shape, Tag, unescaped};
use crate::extract::input::Input;
use crate::extract::reader::{Clue, Reader, register};
use crate::extract::writer::Gap;
use crate::model::dropped::Reason;

/// Elements that show a file to be TEI or HTML, however its lines are broken.
const OF_OTHER_FORMATS: [&str; 5] = ["tei", "tei.2", "teiheader", "html", "body"];

/// How Korp names a file's columns.
const COLUMN_NAMES: &str = "<!-- #vrt positional-attributes:";

register!(Vertical);

struct Vertical;

impl Reader for Vertical {
    fn name(&self) -> &'static str {
        "vertical"
    }

    fn clue(&self) -> Clue {
        Clue::Tokens
    }

    fn recognises(&self, file: &Input) -> Result<bool> {
        let opening = file.opening()?;
        let (mut tokens, mut in_columns, mut single) = (0, 0, 0);
        let (mut has_markup, mut is_other_format) = (false, false);
        for (_, line) in lines(opening).take(SAMPLE) {
            match Line::of(line) {
                Line::Blank | Line::Comment => {}
                Line::Tag(tag) => {
                    has_markup |= tag.is_surely_markup() || tag.is("s");
                    is_other_format |= OF_OTHER_FORMATS.iter().any(|name| tag.is(name));
                }
                Line::Token(line) => {
                    let (word, annotation) = split_cell(line);
                    let is_word = !word.is_empty() && (word == "<" || !word.contains('<'));
                    // Prose is given up at once.
                    if tokens == 0 && (!is_word || (word.contains(' ') && annotation.is_empty())) {
                        return Ok(false);
                    }
                    tokens += 1;
                    single += usize::from(is_word && !word.contains(' '));
                    in_columns += usize::from(is_word && is_annotation(annotation));
                }
            }
        }
        let are_tokens =
            nearly_all(in_columns, tokens) || (!is_other_format && nearly_all(single, tokens));
        Ok(has_markup && are_tokens)
    }

    fn read(&self, file: &Input) -> Result<Vec<Extracted>> {
        let source = file.unix_text()?;
        let column = word_column(source);
        let mut corpus = Corpus {
            drafts: Drafts::new(),
            marks_glue: source.contains("<g/>") || source.contains("<g />"),
            text_element: None,
            outermost: None,
            dropping: None,
        };
        for (_, line) in lines(source) {
            match Line::of(line) {
                Line::Comment => {}
                Line::Blank => corpus.drafts.current().writer.gap(Gap::Line),
                Line::Tag(tag) => corpus.read_tag(tag),
                Line::Token(line) => {
                    let cells = (0..column).fold(line, |cells, _| split_cell(cells).1);
                    corpus.write(split_cell(cells).0.trim_ascii());
                }
            }
        }
        Ok(corpus.drafts.finish(Stated::new("the attribute")))
    }
}

enum Line<'a> {
    Blank,
    /// Or a declaration.
    Comment,
    Tag(Tag<'a>),
    Token(&'a str),
}

impl<'a> Line<'a> {
    fn of(line: &'a str) -> Self {
        let trimmed = line.trim_ascii_start();
        match trimmed.as_bytes() {
            [] => Self::Blank,
            [b'<', b'!' | b'?', .., b'>'] => Self::Comment,
            [b'<', .., b'>'] if !trimmed.contains(">\t") && !trimmed.contains("</") => {
                Tag::whole(trimmed).map_or(Self::Token(line), Self::Tag)
            }
            [b'<', b'/', .., b'>'] => Tag::whole(trimmed).map_or(Self::Token(line), Self::Tag),
            _ => Self::Token(line),
        }
    }
}

/// After a verse's number come several words, and after a token its tag or lemma.
fn is_annotation(cells: &str) -> bool {
    let (first, others) = split_cell(cells);
    !others.is_empty() || (!first.is_empty() && !first.contains(' '))
}

/// The first, unless the file names its columns or numbers its tokens.
fn word_column(source: &str) -> usize {
    let mut is_numbered = false;
    for (_, line) in lines(source).take(SAMPLE) {
        if let Some(names) = line.strip_prefix(COLUMN_NAMES)
            && let Some(column) = names.split_whitespace().position(|name| name == "word")
        {
            return column;
        }
        if let Line::Token(line) = Line::of(line) {
            let (first, others) = split_cell(line);
            is_numbered = first.parse::<u32>().is_ok() && !others.is_empty();
            if !is_numbered {
                break;
            }
        }
    }
    usize::from(is_numbered)
}

struct Corpus<'a> {
    drafts: Drafts<'a>,
    /// Whether `<g/>` stands wherever there is no space.
    marks_glue: bool,
    /// `text` or `doc`, whichever comes first: the other may divide it.
    text_element: Option<&'a str>,
    /// The open element that stands in no other.
    outermost: Option<&'a str>,
    /// The open element whose tokens are not running text.
    dropping: Option<(&'a str, Reason)>,
}

impl<'a> Corpus<'a> {
    fn write(&mut self, token: &str) {
        let draft = self.drafts.current();
        let token = if token.bytes().any(|byte| byte == b'&') {
            unescaped(token)
        } else {
            token.into()
        };
        match self.dropping {
            Some((_, reason)) => draft.dropped.add(reason, &token),
            None if self.marks_glue => draft.write(&token, true),
            None => draft.write_spaced(&token),
        }
    }

    fn read_tag(&mut self, tag: Tag<'a>) {
        let writer = &mut self.drafts.current().writer;
        match tag.name {
            "g" if self.dropping.is_none() => writer.attach(),
            "s" | "l" | "sentence" | "line" => writer.gap(Gap::Line),
            "p" | "lg" | "head" | "paragraph" | "text" | "doc" => writer.gap(Gap::Paragraph),
            _ => {}
        }
        match tag.shape {
            Shape::Start => self.open(tag),
            Shape::End => {
                self.outermost.take_if(|name| *name == tag.name);
                self.dropping.take_if(|(name, _)| *name == tag.name);
            }
            Shape::Empty => {}
        }
    }

    fn open(&mut self, tag: Tag<'a>) {
        if self.text_element.is_none() && (tag.is("text") || tag.is("doc")) {
            self.text_element = Some(tag.name);
        }
        let is_outermost = self.outermost.is_none();
        self.outermost.get_or_insert(tag.name);
        if self.text_element == Some(tag.name) {
            self.dropping = None;
            self.drafts.begin(tag.attribute("id"));
            self.state_attributes(tag);
        } else if let Some(reason) = reason_to_drop(tag.name) {
            self.dropping.get_or_insert((tag.name, reason));
        } else if is_outermost && self.text_element.is_none() && !["s", "p"].contains(&tag.name) {
            // A file of one text is described by its `session`, or by all its `speech` elements.
            self.state_attributes(tag);
        }
    }

    fn state_attributes(&mut self, tag: Tag<'a>) {
        for (key, value) in tag.attributes() {
            let value = if value.contains("\\\"") {
                Cow::Owned(unescaped(value).replace("\\\"", "\""))
            } else {
                unescaped(value)
            };
            self.drafts.current().state(key, value);
        }
    }
}

fn reason_to_drop(element: &str) -> Option<Reason> {
    match element {
        "note" => Some(Reason::Notes),
        "del" => Some(Reason::Deleted),
        "fw" => Some(Reason::PageFurniture),
        "speaker" => Some(Reason::SpeakerLabels),
        _ => None,
    }
}
