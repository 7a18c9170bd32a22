//! A page that needs nothing but itself, with its tables and figures as files beside it.
//! All text that goes into it is escaped here.

use std::collections::BTreeMap;

use super::figures::Figure;
use super::folder::OutputFile;
use super::{Format, Table};
use crate::disk::record::{REPORT, REPORT_MARK};

/// A table with more rows than this starts folded. Set by judgement: about a screen.
const MAX_OPEN_ROWS: usize = 25;

/// For HTML and SVG alike. What XML does not allow, such as a control character, becomes a space.
pub(super) fn escape(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(is_forbidden, " ")).into_owned()
}

pub(super) struct Page {
    html: String,
    report: Report,
}

/// A finished page with what lies beside it.
#[derive(Default)]
pub(super) struct Report {
    pub files: Vec<OutputFile>,
    /// By their files' names.
    pub tables: BTreeMap<String, Table>,
}

impl Page {
    pub fn new(title: &str) -> Self {
        let title = escape(title);
        let style = include_str!("report.css");
        let html = format!(
            "<!DOCTYPE html>\n\
             <html lang=\"en\"><head><meta charset=\"utf-8\">{REPORT_MARK}\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
             <link rel=\"icon\" href=\"data:,\"><title>{title}</title><style>\n\
             {style}</style></head><body>\n\
             <h1>{title}</h1>\n"
        );
        Self {
            html,
            report: Report::default(),
        }
    }

    /// An element that holds text, unless there is none.
    pub fn text(&mut self, element: &'static str, text: &str) {
        if !text.is_empty() {
            self.html += &format!("<{element}>{}</{element}>\n", escape(text));
        }
    }

    pub fn list(&mut self, items: &[String]) {
        self.html += "<ul>";
        for item in items {
            self.html += &format!("<li>{}</li>", escape(item));
        }
        self.html += "</ul>\n";
    }

    /// Shows a table, unless it has no rows.
    pub fn table(&mut self, caption: &str, table: &Table) {
        if table.is_empty() {
            return;
        }
        let caption = escape(caption);
        let rows = table.len();
        self.html += &if rows > MAX_OPEN_ROWS {
            format!("<details><summary>{caption} ({rows} rows)</summary>\n")
        } else {
            format!("<details open><summary>{caption}</summary>\n")
        };
        self.html += &table.render(Format::Html);
        self.html += "</details>\n";
    }

    /// Writes a table's files, without showing it.
    pub fn keep(&mut self, name: &str, table: &Table) {
        for (extension, format) in [
            ("csv", Format::Csv),
            ("json", Format::Json),
            ("tex", Format::Latex),
        ] {
            let path = format!("tables/{name}.{extension}");
            self.add_file(path, table.render(format));
        }
        self.report.tables.insert(name.to_owned(), table.clone());
    }

    /// Shows a table, and writes its files.
    pub fn show(&mut self, name: &str, caption: &str, table: &Table) {
        self.table(caption, table);
        self.keep(name, table);
    }

    /// Shows figures side by side, and writes their files.
    pub fn figures(&mut self, figures: Vec<Figure>) {
        self.html += "<div class=\"figures\">\n";
        for Figure { name, caption, svg } in figures {
            let caption = escape(&caption);
            self.html += &format!("<figure><figcaption>{caption}</figcaption>\n{svg}</figure>\n");
            self.add_file(format!("figures/{name}.svg"), svg);
        }
        self.html += "</div>\n";
    }

    fn add_file(&mut self, path: String, content: String) {
        self.report.files.push(OutputFile { path, content });
    }

    pub fn finish(mut self) -> Report {
        let html = std::mem::take(&mut self.html) + "</body></html>\n";
        self.add_file(REPORT.to_owned(), html);
        self.report
    }
}
