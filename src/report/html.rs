//! A page that needs nothing but itself. All text that goes into it is escaped here.

use super::figures::Figure;
use super::{Format, Table};

/// A table longer than this starts folded.
const LONG: usize = 25;

/// For HTML and SVG alike. Control characters are not allowed in XML.
pub(super) fn escape(text: &str) -> String {
    quick_xml::escape::escape(text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " "))
        .into_owned()
}

pub(super) struct Page(String);

impl Page {
    pub fn new(title: &str) -> Self {
        let (title, style) = (escape(title), include_str!("report.css"));
        Self(format!(
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
             <link rel=\"icon\" href=\"data:,\"><title>{title}</title><style>\n{style}</style></head><body>\n<h1>{title}</h1>\n"
        ))
    }

    /// An element that holds text, unless there is none.
    pub fn text(&mut self, element: &'static str, text: &str) {
        if !text.is_empty() {
            self.0 += &format!("<{element}>{}</{element}>\n", escape(text));
        }
    }

    pub fn list(&mut self, items: &[String]) {
        self.0 += &format!(
            "<ul>{}</ul>\n",
            items.iter().map(|item| format!("<li>{}</li>", escape(item))).collect::<String>()
        );
    }

    pub fn table(&mut self, caption: &str, table: &Table) {
        if !table.is_empty() {
            let (open, rows) =
                if table.len() > LONG { ("", format!(" ({} rows)", table.len())) } else { (" open", String::new()) };
            self.0 += &format!(
                "<details{open}><summary>{}{rows}</summary>\n{}</details>\n",
                escape(caption),
                table.render(Format::Html)
            );
        }
    }

    pub fn figures(&mut self, figures: &[Figure]) {
        let figure = |figure: &Figure| {
            format!("<figure><figcaption>{}</figcaption>\n{}</figure>\n", escape(&figure.caption), figure.svg)
        };
        self.0 += &format!("<div class=\"figures\">\n{}</div>\n", figures.iter().map(figure).collect::<String>());
    }

    pub fn finish(self) -> String {
        self.0 + "</body></html>\n"
    }
}
