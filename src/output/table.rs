//! A table of results, and its forms. Text stays text in every one of them.

use unicode_width::UnicodeWidthStr;

use crate::model::text::thousands;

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
    /// A tabular with booktabs rules
    Latex,
    /// A table element
    Html,
}

/// One value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Unknown, or not applicable.
    Empty,
    /// Text.
    Text(String),
    /// A count.
    Count(u64),
    /// A measure, and the decimals that a reader needs. CSV and JSON always get eight.
    Number(f64, usize),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        if text.is_empty() {
            Self::Empty
        } else {
            Self::Text(text)
        }
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Cell {
    /// A share as a percentage; empty if there is nothing to divide by.
    pub fn percent(part: u64, whole: u64) -> Self {
        if whole == 0 {
            Self::Empty
        } else {
            Self::Number(100.0 * part as f64 / whole as f64, 1)
        }
    }

    /// As a person reads it. Control characters could command a terminal, so they go.
    fn shown(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.replace(char::is_control, " "),
            Self::Count(count) => thousands(*count),
            // No minus sign before what rounds to zero.
            Self::Number(number, decimals) if number.abs() < 0.5 / 10f64.powi(*decimals as i32) => {
                format!("{:.decimals$}", 0.0)
            }
            Self::Number(number, decimals) => format!("{number:.decimals$}"),
        }
    }

    fn csv(&self) -> String {
        match self {
            Self::Empty => String::new(),
            // A spreadsheet would run it as a formula.
            Self::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
                format!("'{text}")
            }
            Self::Text(text) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::Number(number, _) => format!("{number:.8}"),
        }
    }

    fn json(&self) -> serde_json::Value {
        match self {
            Self::Empty => serde_json::Value::Null,
            Self::Text(text) => text.as_str().into(),
            Self::Count(count) => (*count).into(),
            Self::Number(number, _) => ((number * 1e8).round() / 1e8).into(),
        }
    }

    fn latex(&self) -> String {
        let escaped = |c: char| match c {
            '\\' => "\\textbackslash{}".to_owned(),
            '~' => "\\textasciitilde{}".to_owned(),
            '^' => "\\textasciicircum{}".to_owned(),
            '<' => "\\textless{}".to_owned(),
            '>' => "\\textgreater{}".to_owned(),
            '|' => "\\textbar{}".to_owned(),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
            // At the start of a row these would be read as arguments of the line break before it.
            '[' | '*' => format!("{{{c}}}"),
            _ => c.to_string(),
        };
        self.shown().chars().map(escaped).collect()
    }
}

/// Named columns and rows of cells.
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new<S: Into<String>>(columns: impl IntoIterator<Item = S>) -> Self {
        Self {
            columns: columns.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
        }
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
        debug_assert_eq!(self.rows.last().map(Vec::len), Some(self.columns.len()));
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The rows of several tables with the same columns, each with its name in a new last column.
    pub fn stacked<'a>(column: &str, tables: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let mut stacked = Self::default();
        for (name, table) in tables {
            stacked.columns = table
                .columns
                .into_iter()
                .chain([column.to_owned()])
                .collect();
            table
                .rows
                .into_iter()
                .for_each(|row| stacked.push(row.into_iter().chain([name.into()])));
        }
        stacked
    }

    /// For reading: only the columns that hold something.
    pub fn without_empty_columns(&self) -> Self {
        let filled: Vec<usize> = (0..self.columns.len())
            .filter(|&at| self.rows.iter().any(|row| row[at] != Cell::Empty))
            .collect();
        let rows = self
            .rows
            .iter()
            .map(|row| filled.iter().map(|&at| row[at].clone()).collect())
            .collect();
        Self {
            columns: filled.iter().map(|&at| self.columns[at].clone()).collect(),
            rows,
        }
    }

    /// For reading: a table for each value of the first column, without its empty columns.
    pub fn sections(&self) -> String {
        let mut sections: std::collections::BTreeMap<String, Vec<&Vec<Cell>>> = Default::default();
        self.rows
            .iter()
            .for_each(|row| sections.entry(row[0].shown()).or_default().push(row));
        let section = |(name, rows): (String, Vec<&Vec<Cell>>)| {
            let rows: Vec<Vec<Cell>> = rows.iter().map(|row| row[1..].to_vec()).collect();
            let table = Self {
                columns: self.columns[1..].to_vec(),
                rows,
            }
            .without_empty_columns();
            format!(
                "{} ({})\n{}",
                name.to_uppercase(),
                table.len(),
                table.render(Format::Table)
            )
        };
        sections
            .into_iter()
            .map(section)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The table written out.
    pub fn render(&self, format: Format) -> String {
        let header: Vec<Cell> = self
            .columns
            .iter()
            .map(|name| name.as_str().into())
            .collect();
        let lines = |cell: fn(&Cell) -> String| -> Vec<Vec<String>> {
            [&header]
                .into_iter()
                .chain(&self.rows)
                .map(|row| row.iter().map(cell).collect())
                .collect()
        };
        match format {
            Format::Table => self.aligned(&lines(Cell::shown)),
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                lines(Cell::csv)
                    .iter()
                    .for_each(|line| writer.write_record(line).expect("rows have equal lengths"));
                String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
            }
            Format::Json => format!("{:#}\n", self.json()),
            Format::Html => {
                let classes: Vec<&str> = (0..header.len())
                    .map(|at| {
                        if self.is_numeric(at) {
                            " class=\"n\""
                        } else {
                            ""
                        }
                    })
                    .collect();
                let row = |tag: &str, line: &[String]| {
                    let cell = |(cell, class): (&String, &&str)| {
                        format!("<{tag}{class}>{}</{tag}>", super::html::escape(cell))
                    };
                    format!(
                        "<tr>{}</tr>\n",
                        line.iter().zip(&classes).map(cell).collect::<String>()
                    )
                };
                let lines = lines(Cell::shown);
                let header: Vec<String> =
                    lines[0].iter().map(|name| name.replace('_', " ")).collect();
                format!(
                    "<table><thead>{}</thead><tbody>\n{}</tbody></table>\n",
                    row("th", &header),
                    lines[1..]
                        .iter()
                        .map(|line| row("td", line))
                        .collect::<String>()
                )
            }
            Format::Latex => {
                let columns: String = (0..header.len())
                    .map(|at| if self.is_numeric(at) { 'r' } else { 'l' })
                    .collect();
                let lines: Vec<String> = lines(Cell::latex)
                    .iter()
                    .map(|line| line.join(" & ") + " \\\\\n")
                    .collect();
                format!(
                    "\\begin{{tabular}}{{{columns}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
                    lines[0],
                    lines[1..].concat()
                )
            }
        }
    }

    /// A list with an object for each row.
    pub fn json(&self) -> serde_json::Value {
        let object = |row: &Vec<Cell>| {
            serde_json::Value::Object(
                self.columns
                    .iter()
                    .cloned()
                    .zip(row.iter().map(Cell::json))
                    .collect(),
            )
        };
        self.rows.iter().map(object).collect()
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows
            .iter()
            .any(|row| matches!(row[column], Cell::Count(_) | Cell::Number(..)))
    }

    fn aligned(&self, lines: &[Vec<String>]) -> String {
        let column = |at: usize| {
            (
                lines.iter().map(|line| line[at].width()).max().unwrap_or(0),
                self.is_numeric(at),
            )
        };
        let columns: Vec<(usize, bool)> = (0..self.columns.len()).map(column).collect();
        let padded = |(cell, &(width, numeric)): (&String, &(usize, bool))| {
            let padding = " ".repeat(width - cell.width());
            if numeric {
                padding + cell
            } else {
                format!("{cell}{padding}")
            }
        };
        lines
            .iter()
            .map(|line| {
                line.iter()
                    .zip(&columns)
                    .map(padded)
                    .collect::<Vec<_>>()
                    .join("  ")
                    .trim_end()
                    .to_owned()
                    + "\n"
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let mut table = Table::new(["title", "n"]);
        table.push(["=SUM(A1) & \\input{x}\x1b".into(), Cell::Number(-1.5, 1)]);
        assert_eq!(
            table.render(Format::Csv),
            "title,n\n'=SUM(A1) & \\input{x}\x1b,-1.50000000\n"
        );
        assert!(
            table
                .render(Format::Latex)
                .contains("=SUM(A1) \\& \\textbackslash{}input\\{x\\}  & -1.5 \\\\")
        );
        assert!(!table.render(Format::Table).contains('\x1b'));
    }
}
