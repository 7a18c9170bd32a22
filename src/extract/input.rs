//! A file as readers see it. Each view of it is worked out once, when a reader first asks.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt::Display;

use scraper::Html;

use super::formats::tags::is_html_element;
use super::{ReadOptions, check_is_text, page};
use crate::model::text::{Encoding, decode, head, line_at, with_unix_line_ends};
use crate::{Error, Result, pattern};

/// How far into a file its format is looked for. Set by judgement, to get past a long DOCTYPE
/// without searching whole books.
const OPENING_BYTES: usize = 64 << 10;

/// The elements with which an HTML page, or a fragment of one, may begin.
const HTML_ROOTS: [&str; 15] = [
    "html", "head", "body", "div", "section", "article", "main", "meta", "title", "table", "h1",
    "h2", "link", "style", "textarea",
];

#[derive(PartialEq)]
pub(super) enum Syntax {
    Html,
    Xml,
    Json,
    Text,
}

/// What a parser found wrong, and at which byte of the text that it was given.
#[derive(Debug)]
pub(super) struct Fault {
    pub offset: usize,
    pub problem: String,
}

struct Decoded<'a> {
    text: Cow<'a, str>,
    encoding: &'static Encoding,
}

pub(super) struct Input<'a> {
    /// For messages.
    pub name: &'a str,
    pub bytes: &'a [u8],
    pub options: &'a ReadOptions,
    given_encoding: Option<&'static Encoding>,
    decoded: OnceCell<Decoded<'a>>,
    /// `None` within, if the text has Unix line ends already.
    unix_text: OnceCell<Option<String>>,
    root: OnceCell<Option<String>>,
    syntax: OnceCell<Syntax>,
    page: OnceCell<Html>,
}

impl<'a> Input<'a> {
    pub fn new(
        name: &'a str,
        bytes: &'a [u8],
        given_encoding: Option<&'static Encoding>,
        options: &'a ReadOptions,
    ) -> Self {
        Self {
            name,
            bytes,
            options,
            given_encoding,
            decoded: OnceCell::new(),
            unix_text: OnceCell::new(),
            root: OnceCell::new(),
            syntax: OnceCell::new(),
            page: OnceCell::new(),
        }
    }

    /// The decoded file. It is an error if the file is plainly not text.
    pub fn text(&self) -> Result<&str> {
        if let Some(decoded) = self.decoded.get() {
            return Ok(&decoded.text);
        }
        let (text, encoding) = decode(self.bytes, self.given_encoding);
        check_is_text(self.name, &text)?;
        let mut text = without_nuls(text);
        // Old Macintosh files end their lines with `\r` alone, which no reader looks for.
        if !text.contains('\n') && text.contains('\r') {
            text = with_unix_line_ends(&text).into_owned().into();
        }
        Ok(&self.decoded.get_or_init(|| Decoded { text, encoding }).text)
    }

    /// The encoding in which [`Self::text`] was read, if it was.
    pub fn encoding_used(&self) -> Option<&'static Encoding> {
        Some(self.decoded.get()?.encoding)
    }

    /// As much of the text as shows its format.
    pub fn opening(&self) -> Result<&str> {
        Ok(head(self.text()?, OPENING_BYTES))
    }

    /// The text with every line ending in `\n`.
    pub fn unix_text(&self) -> Result<&str> {
        let text = self.text()?;
        let changed = self
            .unix_text
            .get_or_init(|| match with_unix_line_ends(text) {
                Cow::Owned(changed) => Some(changed),
                Cow::Borrowed(_) => None,
            });
        Ok(changed.as_deref().unwrap_or(text))
    }

    /// The local name, in lower case, of the tag with which the text opens.
    pub fn root(&self) -> Result<Option<&str>> {
        let opening = self.opening()?;
        if !opening.trim_ascii_start().starts_with('<') {
            return Ok(None);
        }
        let first_tag = pattern!(concat!(
            r"(?s-u)^\s*",
            r"(?:(?u:<\?.*?\?>|<!--.*?-->|<!(?i:DOCTYPE)[^>\[]*(?:\[.*?\]\s*)?>)\s*)*",
            r"<(?:\w+:)?([A-Za-z][\w.]*)",
        ));
        let root = self
            .root
            .get_or_init(|| Some(first_tag.captures(opening)?[1].to_ascii_lowercase()));
        Ok(root.as_deref())
    }

    pub fn syntax(&self) -> Result<&Syntax> {
        let text = self.text()?;
        let root = self.root()?;
        Ok(self.syntax.get_or_init(|| syntax(text, root)))
    }

    /// Whether it has no markup, or only tags of its own that are neither HTML nor XML.
    pub fn is_plain_text(&self) -> Result<bool> {
        Ok(*self.syntax()? == Syntax::Text)
    }

    pub fn is_html(&self) -> Result<bool> {
        Ok(*self.syntax()? == Syntax::Html)
    }

    /// The text parsed as HTML.
    pub fn page(&self) -> Result<&Html> {
        if let Some(page) = self.page.get() {
            return Ok(page);
        }
        let text = self.text()?;
        let page = page::parse(text).map_err(|fault| self.error_at(text, fault))?;
        Ok(self.page.get_or_init(|| page))
    }

    /// An error about the file as a whole.
    pub fn error(&self, problem: impl Display) -> Error {
        Error::input(self.name, problem)
    }

    /// An error that names the line of `text` on which a parser stopped.
    pub fn error_at(&self, text: &str, fault: Fault) -> Error {
        let line = line_at(text, fault.offset);
        Error::input(format!("{}, line {line}", self.name), fault.problem)
    }
}

fn syntax(text: &str, root: Option<&str>) -> Syntax {
    let opening = head(text, OPENING_BYTES);
    let Some(root) = root else {
        let is_json = opening.trim_start().starts_with(['[', '{'])
            && pattern!(r#"^\s*\[?\s*\{\s*"[^"\n]*"\s*:"#).is_match(opening);
        return if is_json { Syntax::Json } else { Syntax::Text };
    };
    // JATS and DocBook, too, have articles and sections.
    let is_declared_xml = opening.trim_start().starts_with("<?xml");
    if is_declared_xml && ["article", "section"].contains(&root) && !opening.contains("/xhtml") {
        return Syntax::Xml;
    }
    // A `<P 12>` that is never closed is a transcriber's own tag.
    if HTML_ROOTS.contains(&root) || (root == "p" && text.contains("</p>")) {
        return Syntax::Html;
    }
    let end_tag = format!("</{root}>");
    let trimmed = text.trim_end().as_bytes();
    let ending = &trimmed[trimmed.len().saturating_sub(end_tag.len())..];
    let is_one_element = ending.eq_ignore_ascii_case(end_tag.as_bytes());
    if is_one_element && !is_declared_xml && is_html_element(root) {
        Syntax::Html
    } else if is_one_element || is_declared_xml {
        Syntax::Xml
    } else {
        Syntax::Text
    }
}

/// Stray NULs are left by a UTF-16 file that was once read a byte at a time, as is a leading `ÿþ`.
fn without_nuls(text: Cow<str>) -> Cow<str> {
    match memchr::memchr(0, text.as_bytes()) {
        Some(_) => text.trim_start_matches("ÿþ").replace('\0', "").into(),
        None => text,
    }
}
