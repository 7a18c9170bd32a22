//! An HTML page's visible text, less navigation, notes and page numbers.

use std::borrow::Cow;

use scraper::node::Element;
use scraper::{ElementRef, Html};

use super::checks::check_depth;
use super::input::Fault;
use super::writer::{Gap, Writer};
use crate::model::dropped::{Dropped, Reason};
use crate::model::text::collapse;
use crate::pattern;

/// The longest description of a picture that is taken for a letter, with a quotation mark perhaps.
const MAX_INITIAL_BYTES: usize = 5;

/// With more formatting elements left open than this, their tags are taken out. The parser would
/// open them all again in every paragraph.
const MAX_UNCLOSED_FORMATS: isize = 50;

/// A CSS selector that is parsed once.
macro_rules! selector {
    ($css:expr) => {{
        static SELECTOR: std::sync::LazyLock<scraper::Selector> = std::sync::LazyLock::new(|| {
            scraper::Selector::parse($css).expect("the selector is valid")
        });
        &*SELECTOR
    }};
}
pub(crate) use selector;

pub(super) fn parse(source: &str) -> Result<Html, Fault> {
    check_nesting(source)?;
    // To an HTML parser, XHTML's `<title/>` or `<span class="pagenum"/>` swallows what follows.
    let empty_element =
        pattern!(r"<(title|script|style|a|span|div|p|sup|aside|textarea)(\s[^<>]*)?/>");
    let closed = empty_element.replace_all(source, "<$1$2></$1>");
    Ok(Html::parse_document(&without_unclosed_formats(&closed)))
}

fn without_unclosed_formats(source: &str) -> Cow<'_, str> {
    let format = pattern!(
        r"(?i-u)</?(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?:\s(?u:[^<>]*))?>"
    );
    let mut unclosed = 0;
    for tag in format.find_iter(source) {
        unclosed = 0.max(
            unclosed
                + if tag.as_str().starts_with("</") {
                    -1
                } else {
                    1
                },
        );
        if unclosed > MAX_UNCLOSED_FORMATS {
            return format.replace_all(source, "");
        }
    }
    source.into()
}

/// The parser's time grows with the square of the depth, so that is checked first.
fn check_nesting(source: &str) -> Result<(), Fault> {
    let nesting_tag = pattern!(concat!(
        r"(?i-u)</?(div|span|section|article|blockquote|table|ul|ol|dl|center|pre|main|aside",
        r"|figure)\b(?u:[^<>]*)>",
    ));
    let mut depth = 0usize;
    for tag in nesting_tag.find_iter(source) {
        if tag.as_str().starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !tag.as_str().ends_with("/>") {
            depth += 1;
            check_depth(depth, tag.start())?;
        }
    }
    Ok(())
}

/// All the text within an element, visible or not.
pub(super) fn text_of(element: ElementRef) -> String {
    element.text().collect()
}

/// What a class or id says that an element is, on Wikisource, Gutenberg and elsewhere.
fn reason_by_name(name: &str) -> Option<Reason> {
    let header = pattern!(
        r"(?xi-u)^( ws-noexport | ws-header | ws-data | headertemplate | header_?notes
        | headercontainer | licen[sc]e(container|tpl|banner) | licence | pg-boilerplate
        | authority-control )$"
    );
    let notes = pattern!(
        r"(?xi-u)^( references? | mw-ref(erences(-wrap)?)? | reflist | foot-?notes? | fnanchor
        | side-?note | wst-sidenote[\w-]* | marginnote )$"
    );
    let furniture = pattern!(
        r"(?xi-u)^( noprint | (ws-)?page-?n(um|o)(ber)? | linenum | wst-pline | ws-poem-versenum
        | ambox | mw-editsection | printfooter | catlinks | toc | navbox | hatnote | dablink
        | mw-empty-elt | redirectmsg | modernizar | dic-local-\w* | error )$"
    );
    let kinds = [
        (header, Reason::Header),
        (notes, Reason::Notes),
        (furniture, Reason::PageFurniture),
        (
            pattern!(r"(?i-u)^(trans?-?note|tnote)$"),
            Reason::TranscribersNotes,
        ),
        (
            pattern!(r"(?i-u)^(caption|thumb|gallery)$"),
            Reason::Illustrations,
        ),
    ];
    let (_, reason) = kinds.into_iter().find(|(names, _)| names.is_match(name))?;
    Some(reason)
}

/// Why an element is not part of the running text, if it is not.
fn reason_to_drop(element: &Element) -> Option<Reason> {
    match element.name() {
        "head" => return Some(Reason::Header),
        "aside" | "rt" => return Some(Reason::Notes),
        "figcaption" | "svg" | "math" | "audio" | "video" => return Some(Reason::Illustrations),
        "script" | "style" | "noscript" | "template" | "nav" | "footer" | "select" | "button"
        | "iframe" => return Some(Reason::PageFurniture),
        _ => {}
    }
    let hidden = pattern!(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden");
    let note = pattern!("(foot|end|rear)note|noteref");
    let furniture = pattern!(r"pagebreak|\btoc\b|navigation|banner|copyright-page");
    element.attrs().find_map(|(name, value)| match name {
        "class" | "id" => value.split_whitespace().find_map(reason_by_name),
        "style" if hidden.is_match(value) => Some(Reason::PageFurniture),
        "hidden" => Some(Reason::PageFurniture),
        "epub:type" | "role" if note.is_match(value) => Some(Reason::Notes),
        "epub:type" | "role" if furniture.is_match(value) => Some(Reason::PageFurniture),
        _ => None,
    })
}

/// The words within an element. Scripts and styles have none.
fn words_of(element: ElementRef) -> String {
    let mut words = String::new();
    for node in element.descendants() {
        let parent = node.parent().and_then(ElementRef::wrap);
        let is_code =
            parent.is_some_and(|parent| matches!(parent.value().name(), "script" | "style"));
        if let Some(text) = node.value().as_text().filter(|_| !is_code) {
            words.push_str(text);
        }
    }
    collapse(&words)
}

/// The gap before and after an element.
fn gap_around(element: &Element) -> Gap {
    match element.name() {
        "br" | "li" | "tr" | "dd" | "dt" | "div" => Gap::Line,
        "td" | "th" => Gap::Space,
        "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "blockquote" | "pre" | "table" | "ul"
        | "ol" | "dl" | "hr" | "center" | "section" | "article" | "header" => Gap::Paragraph,
        "span" if element.classes().any(|class| class == "ws-poem-line") => Gap::Line,
        _ => Gap::None,
    }
}

/// A decorated initial is often a picture, with the letter as its description.
fn pictured_initial(element: &Element) -> Option<&str> {
    let description = element.attr("alt")?;
    let letters = description.chars().filter(|c| c.is_alphabetic()).count();
    (letters == 1 && description.len() <= MAX_INITIAL_BYTES).then_some(description)
}

enum Step<Node> {
    Visit {
        node: Node,
        is_preformatted: bool,
    },
    /// The end of an element.
    Close(Gap),
}

/// The text, and what was left out of it.
pub(crate) fn running_text(root: ElementRef) -> (String, Dropped) {
    let mut out = Writer::default();
    // A stack of our own, since inline elements may be nested past any limit.
    let mut steps = vec![Step::Visit {
        node: *root,
        is_preformatted: false,
    }];
    while let Some(step) = steps.pop() {
        let (node, is_preformatted) = match step {
            Step::Visit {
                node,
                is_preformatted,
            } => (node, is_preformatted),
            Step::Close(gap) => {
                out.gap(gap);
                continue;
            }
        };
        if let Some(text) = node.value().as_text() {
            write_text(text, is_preformatted, &mut out);
        }
        let Some(element) = node.value().as_element() else {
            continue;
        };
        if let Some(reason) = reason_to_drop(element) {
            let whole = ElementRef::wrap(node).expect("it is an element");
            out.dropped.add(reason, &words_of(whole));
            out.page_break();
            continue;
        }
        if let Some(letter) = pictured_initial(element) {
            out.piece(letter);
        }
        let gap = gap_around(element);
        if gap > Gap::None {
            out.gap(gap);
            steps.push(Step::Close(gap));
        }
        let is_preformatted = is_preformatted || element.name() == "pre";
        for node in node.children().rev() {
            steps.push(Step::Visit {
                node,
                is_preformatted,
            });
        }
    }
    out.into_parts()
}

fn write_text(text: &str, is_preformatted: bool, out: &mut Writer) {
    let zero_width = ['\u{200b}', '\u{2060}', '\u{feff}'];
    let text = text.replace('\u{a0}', " ").replace(zero_width, "");
    if !is_preformatted {
        out.flow(&text);
        return;
    }
    for (number, line) in text.split('\n').enumerate() {
        if number > 0 {
            let is_blank = line.trim().is_empty();
            out.gap(if is_blank { Gap::Paragraph } else { Gap::Line });
        }
        out.piece(line);
    }
}

/// As [`running_text`], of the element that holds a page's content, if it has one.
pub(super) fn content(page: &Html, content: Option<ElementRef>) -> (String, Dropped) {
    let Some(content) = content else {
        return running_text(page.root_element());
    };
    let (text, mut dropped) = running_text(content);
    for holder in std::iter::once(*content).chain(content.ancestors()) {
        for beside in holder.prev_siblings().chain(holder.next_siblings()) {
            if let Some(element) = ElementRef::wrap(beside) {
                dropped.add(Reason::PageFurniture, &words_of(element));
            } else if let Some(words) = beside.value().as_text() {
                dropped.add(Reason::PageFurniture, words);
            }
        }
    }
    (text, dropped)
}
