//! HTML: the visible text, less navigation, notes and page numbers.

use scraper::node::Element;
use scraper::{ElementRef, Html};

use super::writer::{Gap, Writer};
use super::{Extracted, Fault, MAX_DEPTH, csnag, gutenberg, hyphens, wikisource};
use crate::model::metadata::{Basis, Metadata};
use crate::pattern;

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

pub(super) fn read(source: &str) -> Result<Extracted, Fault> {
    let page = parse(source)?;
    if let Some(text) = csnag::read_page(&page, source) {
        return text;
    }
    if wikisource::is_wiki_page(&page) {
        return wikisource::read(&page, source);
    }
    let mut metadata = Metadata::default();
    for meta in page.select(selector!("meta[name][content]")) {
        let name = meta.attr("name").unwrap_or_default().to_lowercase();
        offer_dublin_core(
            name.trim_start_matches("dc."),
            meta.attr("content").unwrap_or_default(),
            &mut metadata,
        );
    }
    metadata.offer(
        "language",
        page.root_element().attr("lang").unwrap_or_default(),
        Basis::Source,
        "the page's lang",
    );
    let title = page
        .select(selector!("head > title"))
        .flat_map(|title| title.text())
        .collect::<String>();
    metadata.offer("title", &title, Basis::Inferred, "the page's title");
    let mut main = page.select(selector!("main"));
    Ok(finish(
        running_text(main.next().unwrap_or(page.root_element())),
        metadata,
        "html",
    ))
}

pub(super) fn offer_dublin_core(name: &str, value: &str, metadata: &mut Metadata) {
    let field = match name {
        "title" | "language" => name,
        "creator" | "author" => "author",
        "rights" => "licence",
        _ => return,
    };
    metadata.offer(
        field,
        value,
        Basis::Source,
        format!("the file's {name} entry"),
    );
}

/// Gutenberg's HTML and ePub carry the same licence and notes as its plain text.
pub(super) fn finish(text: String, mut metadata: Metadata, format: &'static str) -> Extracted {
    let text = if gutenberg::is_gutenberg(&text) {
        let book = gutenberg::read(&text);
        metadata.merge(&book.metadata);
        book.text
    } else {
        hyphens::rejoin(text)
    };
    Extracted {
        text,
        metadata,
        format,
        warnings: Vec::new(),
        ..Extracted::default()
    }
}

pub(super) fn parse(source: &str) -> Result<Html, Fault> {
    // The parser's time grows with the square of the depth, so that is checked first.
    let mut depth = 0usize;
    for tag in pattern!(
        r"(?i-u)</?(div|span|section|article|blockquote|table|ul|ol|dl|center|pre|main|aside|figure)\b(?u:[^<>]*)>"
    )
    .find_iter(source)
    {
        depth = if tag.as_str().starts_with("</") {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!tag.as_str().ends_with("/>"))
        };
        if depth > MAX_DEPTH {
            return Err(Fault::at(tag.start(), format!("elements are nested deeper than the limit of {MAX_DEPTH}")));
        }
    }
    // To an HTML parser, XHTML's `<title/>` or `<span class="pagenum"/>` would swallow what follows.
    let closed = pattern!(r"<(title|script|style|a|span|div|p|sup|aside|textarea)(\s[^<>]*)?/>")
        .replace_all(source, "<$1$2></$1>");
    Ok(Html::parse_document(&closed))
}

/// Classes and ids of what is not the author's, on Wikisource, Gutenberg and elsewhere.
fn is_furniture(name: &str) -> bool {
    pattern!(
        r"(?xi-u)^(
            ws-noexport | noprint | ws-header | ws-data | headertemplate | header_?notes | headercontainer | licen[sc]e(container|tpl|banner) | licence
          | (ws-)?page-?n(um|o)(ber)? | linenum | wst-pline | ws-poem-versenum | references? | mw-ref(erences(-wrap)?)? | reflist
          | foot-?notes? | fnanchor | side-?note | wst-sidenote[\w-]* | marginnote | trans?-?note | tnote | caption | thumb | gallery
          | ambox | mw-editsection | printfooter | catlinks | toc | navbox | hatnote | dablink | mw-empty-elt | redirectmsg
          | modernizar | dic-local-\w* | pg-boilerplate | error | authority-control
        )$"
    )
    .is_match(name)
}

fn is_dropped(element: &Element) -> bool {
    let unseen = [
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
    unseen.contains(&element.name())
        || element.attrs().any(|(name, value)| match name {
            "class" | "id" => value.split_whitespace().any(is_furniture),
            "style" => pattern!(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden").is_match(value),
            "epub:type" | "role" => pattern!(
                r"(foot|end|rear)note|noteref|pagebreak|\btoc\b|navigation|banner|copyright-page"
            )
            .is_match(value),
            _ => name == "hidden",
        })
}

pub(crate) fn running_text(root: ElementRef) -> String {
    let mut out = Writer::default();
    // The nodes still to visit, each with whether it is preformatted; `Err` is a gap that closes an element.
    let mut pending = vec![Ok((*root, false))];
    while let Some(step) = pending.pop() {
        let (node, preformatted) = match step {
            Ok(visit) => visit,
            Err(gap) => {
                out.gap(gap);
                continue;
            }
        };
        if let Some(text) = node.value().as_text() {
            let text = text
                .replace('\u{a0}', " ")
                .replace(['\u{200b}', '\u{2060}', '\u{feff}'], "");
            if !preformatted {
                out.flow(&text);
                continue;
            }
            for (at, line) in text.split('\n').enumerate() {
                if at > 0 {
                    out.gap(if line.trim().is_empty() {
                        Gap::Paragraph
                    } else {
                        Gap::Line
                    });
                }
                out.piece(line);
            }
        }
        let Some(element) = node.value().as_element() else {
            continue;
        };
        let gap = match element.name() {
            "br" | "li" | "tr" | "dd" | "dt" | "div" => Gap::Line,
            "td" | "th" => Gap::Space,
            "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "blockquote" | "pre" | "table"
            | "ul" | "ol" | "dl" | "hr" | "center" | "section" | "article" | "header" => {
                Gap::Paragraph
            }
            "span" if element.classes().any(|class| class == "ws-poem-line") => Gap::Line,
            _ => Gap::None,
        };
        if is_dropped(element) {
            out.page_break();
            continue;
        }
        // A decorated initial is often a picture, with the letter as its description.
        if let Some(letter) = element
            .attr("alt")
            .filter(|alt| alt.chars().filter(|c| c.is_alphabetic()).count() == 1 && alt.len() < 6)
        {
            out.piece(letter);
        }
        if gap > Gap::None {
            out.gap(gap);
            pending.push(Err(gap));
        }
        pending.extend(
            node.children()
                .rev()
                .map(|child| Ok((child, preformatted || element.name() == "pre"))),
        );
    }
    out.finish()
}
