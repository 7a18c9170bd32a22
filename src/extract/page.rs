//! An HTML page's visible text, less navigation, notes and page numbers.

use scraper::node::Element;
use scraper::{ElementRef, Html};

use super::checks::check_depth;
use super::input::Fault;
use super::writer::{Gap, Writer};
use crate::pattern;

/// The longest description of a picture that is taken for a letter, with a quotation mark perhaps.
const MAX_INITIAL_BYTES: usize = 5;

/// Elements that are never part of the running text.
const DROPPED_ELEMENTS: [&str; 17] = [
    "head",
    "script",
    "style",
    "noscript",
    "template",
    "nav",
    "aside",
    "footer",
    "figcaption",
    "select",
    "button",
    "svg",
    "math",
    "rt",
    "iframe",
    "audio",
    "video",
];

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
    Ok(Html::parse_document(&closed))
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

/// Classes and ids of what is not the author's, on Wikisource, Gutenberg and elsewhere.
fn is_paratext(name: &str) -> bool {
    let names = pattern!(
        r"(?xi-u)^(
            ws-noexport | noprint | ws-header | ws-data | headertemplate | header_?notes
          | headercontainer | licen[sc]e(container|tpl|banner) | licence
          | (ws-)?page-?n(um|o)(ber)? | linenum | wst-pline | ws-poem-versenum
          | references? | mw-ref(erences(-wrap)?)? | reflist | foot-?notes? | fnanchor
          | side-?note | wst-sidenote[\w-]* | marginnote | trans?-?note | tnote
          | caption | thumb | gallery | ambox | mw-editsection | printfooter | catlinks | toc
          | navbox | hatnote | dablink | mw-empty-elt | redirectmsg
          | modernizar | dic-local-\w* | pg-boilerplate | error | authority-control
        )$"
    );
    names.is_match(name)
}

fn is_dropped(element: &Element) -> bool {
    DROPPED_ELEMENTS.contains(&element.name())
        || element.attrs().any(|(name, value)| match name {
            "class" | "id" => value.split_whitespace().any(is_paratext),
            "style" => pattern!(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden").is_match(value),
            "epub:type" | "role" => pattern!(
                r"(foot|end|rear)note|noteref|pagebreak|\btoc\b|navigation|banner|copyright-page"
            )
            .is_match(value),
            _ => name == "hidden",
        })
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

pub(crate) fn running_text(root: ElementRef) -> String {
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
        if is_dropped(element) {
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
    out.finish()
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
