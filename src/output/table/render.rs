//! A table written out. Text stays text in every format.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::{Cell, Table};
use crate::output::html::escape;

/// A page may wrap a cell that is wider than so many letters.
const MAX_UNWRAPPED: usize = 24;

/// A form in which a table is written.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::Display,
    strum::EnumMessage,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    /// Aligned columns, for reading
    #[default]
    Table,
    /// For spreadsheets, R and pandas
    Csv,
    /// A list with an object for each row
    Json,
    /// A table that fits the page, and compiles alone or in a paper
    Latex,
    /// A table element
    Html,
}

impl Table {
    /// The table written out. CSV and JSON keep text as it is; in the formats that are for
    /// reading, each control character becomes a space.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => self.aligned(),
            Format::Csv => self.csv(),
            Format::Json => format!("{:#}\n", self.json()),
            Format::Latex => self.latex(),
            Format::Html => self.html(),
        }
    }

    /// A list with an object for each row.
    pub fn json(&self) -> serde_json::Value {
        let mut objects = Vec::new();
        for row in &self.rows {
            let fields = self.columns.iter().cloned().zip(row.iter().map(Cell::json));
            objects.push(serde_json::Value::Object(fields.collect()));
        }
        objects.into()
    }

    /// For reading: a table for each value of the first column, without its empty columns.
    pub fn sections(&self) -> String {
        let mut sections: BTreeMap<String, Self> = BTreeMap::new();
        for row in &self.rows {
            let section = sections
                .entry(row[0].to_string())
                .or_insert_with(|| Self::new(&self.columns[1..]));
            section.push(row[1..].iter().cloned());
        }
        let mut written = Vec::new();
        for (name, table) in sections {
            let lines = table.without_empty_columns().aligned();
            written.push(format!(
                "{} ({})\n{lines}",
                name.to_uppercase(),
                table.len()
            ));
        }
        written.join("\n")
    }

    /// The header, then the rows, with each cell as `write` gives it.
    pub(super) fn lines(&self, write: fn(&Cell) -> String) -> Vec<Vec<String>> {
        let header = self.columns.iter().map(|name| write(&name.as_str().into()));
        let mut lines = vec![header.collect()];
        for row in &self.rows {
            lines.push(row.iter().map(write).collect());
        }
        lines
    }

    /// For each column, whether it has numbers, and so is aligned to the right.
    pub(super) fn numeric_columns(&self) -> Vec<bool> {
        let is_numeric = |at: usize| self.rows.iter().any(|row| row[at].number().is_some());
        (0..self.columns.len()).map(is_numeric).collect()
    }

    fn aligned(&self) -> String {
        let lines = self.lines(Cell::to_string);
        let numeric = self.numeric_columns();
        let mut widths = vec![0; self.columns.len()];
        for line in &lines {
            for (width, cell) in widths.iter_mut().zip(line) {
                *width = cell.width().max(*width);
            }
        }
        let mut text = String::new();
        for line in &lines {
            let mut padded = String::new();
            for (at, cell) in line.iter().enumerate() {
                let padding = " ".repeat(widths[at] - cell.width());
                if numeric[at] {
                    padded.extend([&padding, cell, "  "]);
                } else {
                    padded.extend([cell, &padding, "  "]);
                }
            }
            text.extend([padded.trim_end(), "\n"]);
        }
        text
    }

    fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for line in self.lines(Cell::csv) {
            writer.write_record(line).expect("rows have equal lengths");
        }
        let bytes = writer.into_inner().expect("it is written to memory");
        String::from_utf8(bytes).expect("only text was written")
    }

    fn html(&self) -> String {
        let numeric = self.numeric_columns();
        let row = |tag: &str, line: &[String]| {
            let mut row = String::from("<tr>");
            for (cell, &numeric) in line.iter().zip(&numeric) {
                let class = match cell.width() {
                    _ if numeric => " class=\"n\"",
                    0..=MAX_UNWRAPPED => "",
                    _ => " class=\"long\"",
                };
                row += &format!("<{tag}{class}>{}</{tag}>", escape(cell));
            }
            row + "</tr>\n"
        };
        let lines = self.lines(Cell::to_string);
        let header: Vec<String> = lines[0].iter().map(|name| name.replace('_', " ")).collect();
        let mut html = format!("<table><thead>{}</thead><tbody>\n", row("th", &header));
        for line in &lines[1..] {
            html += &row("td", line);
        }
        html + "</tbody></table>\n"
    }
}
