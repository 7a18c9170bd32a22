//! A page that needs nothing but itself, with its tables and figures as files beside it.
//! All text that goes into it is escaped here.

use super::figures::Figure;
use super::{Format, Table};

/// A table longer than this starts folded.
const LONG: usize = 25;

/// For HTML and SVG alike. Control characters are not allowed in XML.
pub(super) fn escape(text: &str) -> String {
    quick_xml::escape::escape(text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    ))
    .into_owned()
}

pub(super) struct Page {
    html: String,
    files: Vec<(String, String)>,
}

impl Page {
    pub fn new(title: &str) -> Self {
        let (title, style) = (escape(title), include_str!("report.css"));
        let html = format!(
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
             <link rel=\"icon\" href=\"data:,\"><title>{title}</title><style>\n{style}</style></head><body>\n<h1>{title}</h1>\n"
        );
        Self {
            html,
            files: Vec::new(),
        }
    }

    /// An element that holds text, unless there is none.
    pub fn text(&mut self, element: &'static str, text: &str) {
        if !text.is_empty() {
            self.html += &format!("<{element}>{}</{element}>\n", escape(text));
        }
    }

    pub fn list(&mut self, items: &[String]) {
        self.html += &format!(
            "<ul>{}</ul>\n",
            items
                .iter()
                .map(|item| format!("<li>{}</li>", escape(item)))
                .collect::<String>()
        );
    }

    pub fn table(&mut self, caption: &str, table: &Table) {
        if !table.is_empty() {
            let (open, rows) = if table.len() > LONG {
                ("", format!(" ({} rows)", table.len()))
            } else {
                (" open", String::new())
            };
            self.html += &format!(
                "<details{open}><summary>{}{rows}</summary>\n{}</details>\n",
                escape(caption),
                table.render(Format::Html)
            );
        }
    }

    /// Writes a table in every form, without showing it.
    pub fn keep(&mut self, name: &str, table: &Table) {
        let forms = [
            ("csv", Format::Csv),
            ("json", Format::Json),
            ("tex", Format::Latex),
        ];
        self.files.extend(forms.map(|(extension, format)| {
            (format!("tables/{name}.{extension}"), table.render(format))
        }));
    }

    pub fn show(&mut self, name: &str, caption: &str, table: &Table) {
        self.table(caption, table);
        self.keep(name, table);
    }

    pub fn figures(&mut self, figures: Vec<Figure>) {
        let figure = |figure: &Figure| {
            format!(
                "<figure><figcaption>{}</figcaption>\n{}</figure>\n",
                escape(&figure.caption),
                figure.svg
            )
        };
        self.html += &format!(
            "<div class=\"figures\">\n{}</div>\n",
            figures.iter().map(figure).collect::<String>()
        );
        self.files.extend(
            figures
                .into_iter()
                .map(|figure| (format!("figures/{}.svg", figure.name), figure.svg)),
        );
    }

    /// Each file's path and content.
    pub fn finish(mut self) -> Vec<(String, String)> {
        self.files
            .push(("report.html".to_owned(), self.html + "</body></html>\n"));
        self.files
    }
}
