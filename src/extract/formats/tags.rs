//! Tags and entities in files that look like XML but need not be well formed.

use std::borrow::Cow;

use crate::extract::entities;

/// The longest name of an entity in HTML has 31 letters.
const MAX_ENTITY_BYTES: usize = 32;

/// The elements of HTML that are met within a text.
const HTML_ELEMENTS: [&str; 62] = [
    "a",
    "abbr",
    "article",
    "aside",
    "b",
    "big",
    "blockquote",
    "body",
    "br",
    "caption",
    "center",
    "cite",
    "code",
    "dd",
    "del",
    "div",
    "dl",
    "dt",
    "em",
    "figcaption",
    "figure",
    "font",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "html",
    "i",
    "img",
    "ins",
    "li",
    "mark",
    "nav",
    "ol",
    "p",
    "pre",
    "q",
    "rt",
    "ruby",
    "script",
    "section",
    "small",
    "span",
    "strike",
    "strong",
    "style",
    "sub",
    "sup",
    "table",
    "tbody",
    "td",
    "th",
    "thead",
    "tr",
    "tt",
    "u",
    "ul",
];

pub(in crate::extract) fn is_html_element(name: &str) -> bool {
    HTML_ELEMENTS
        .iter()
        .any(|element| name.eq_ignore_ascii_case(element))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Start,
    End,
    Empty,
}

#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    pub name: &'a str,
    pub shape: Shape,
    /// What follows its name.
    pub rest: &'a str,
    /// In bytes, with its brackets.
    pub length: usize,
}

impl<'a> Tag<'a> {
    /// The tag that is all of `written`.
    pub fn whole(written: &'a str) -> Option<Self> {
        let inner = written.strip_prefix('<')?.strip_suffix('>')?;
        let (inner, shape) = match (inner.strip_prefix('/'), inner.strip_suffix('/')) {
            (Some(inner), _) => (inner, Shape::End),
            (_, Some(inner)) => (inner, Shape::Empty),
            _ => (inner, Shape::Start),
        };
        let in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.:".contains(&byte);
        let name_end = inner.bytes().position(|byte| !in_name(byte));
        let (name, rest) = inner.split_at(name_end.unwrap_or(inner.len()));
        let is_tag = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && (rest.bytes().next()).is_none_or(|byte| byte.is_ascii_whitespace());
        is_tag.then_some(Self {
            name,
            shape,
            rest,
            length: written.len(),
        })
    }

    /// The tag with which `text` opens. It is looked for only as far as the next `<`, so that
    /// trying each `<` of a file takes linear time.
    pub fn opening(text: &'a str) -> Option<Self> {
        let within = text.strip_prefix('<')?.as_bytes();
        let end = memchr::memchr2(b'>', b'<', within)?;
        Self::whole(&text[..end + 2])
    }

    pub fn is(self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Whether only markup is written so. `<n>` and `<P 12>` may be a philologist's.
    pub fn is_surely_markup(self) -> bool {
        self.shape != Shape::Start || self.rest.contains('=') || self.is("br")
    }

    /// Its attributes, with their entities as they stand.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut rest = self.rest;
        std::iter::from_fn(move || {
            let equals = rest.bytes().position(|byte| byte == b'=')?;
            let name = rest[..equals].split_ascii_whitespace().next_back()?;
            let value;
            (value, rest) = split_value(rest[equals + 1..].trim_ascii_start());
            Some((name, value))
        })
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let mut attributes = self.attributes();
        Some(
            attributes
                .find(|(key, _)| key.eq_ignore_ascii_case(name))?
                .1,
        )
    }
}

/// The value with which `text` opens, and what follows it.
fn split_value(text: &str) -> (&str, &str) {
    let Some(quote @ (b'"' | b'\'')) = text.bytes().next() else {
        return text.split_once([' ', '\t', '\n']).unwrap_or((text, ""));
    };
    let text = &text[1..];
    // Sketch Engine writes `\"` within a value, but a value may also end in a backslash.
    let closes = |&at: &usize| !text[..at].ends_with('\\') || ends_value(&text[at + 1..]);
    match memchr::memchr_iter(quote, text.as_bytes()).find(closes) {
        Some(end) => (&text[..end], &text[end + 1..]),
        None => (text, ""),
    }
}

fn ends_value(following: &str) -> bool {
    let name = following.trim_ascii_start();
    let after_name = name.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    name.is_empty() || after_name.starts_with("=\"")
}

/// `text` with its entities resolved. An unknown one, or a bare `&`, stays.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    let mut resolved = String::new();
    let mut copied = 0;
    for start in memchr::memchr_iter(b'&', text.as_bytes()) {
        let following = &text[start + 1..];
        let mut name = following.bytes().take(MAX_ENTITY_BYTES);
        if let Some(end) = name.position(|byte| byte == b';' || byte == b'&')
            && following[end..].starts_with(';')
            && let Some(characters) = entities::resolve(&following[..end])
        {
            resolved.extend([&text[copied..start], &characters]);
            copied = start + end + 2;
        }
    }
    match copied {
        0 => text.into(),
        _ => (resolved + &text[copied..]).into(),
    }
}
