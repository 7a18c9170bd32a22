//! OpenDocument spreadsheets. calamine would hold every empty cell up to the last filled one, and
//! does not say which cells are merged.

use foldhash::HashSet;
use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::sheet::Sheet;
use super::workbook::Read;
use crate::model::text::decode;

/// The sheets in a workbook's `content.xml`.
pub(super) fn sheets(content: &[u8]) -> Read<Vec<Sheet>> {
    let content = decode(content, None).0;
    let mut reader = quick_xml::Reader::from_str(&content);
    reader.config_mut().expand_empty_elements = true;
    let mut book = Book::default();
    loop {
        match reader.read_event()? {
            // A comment on a cell is no part of its value.
            Event::Start(tag) if tag.local_name().as_ref() == "annotation" => {
                reader.read_to_end(tag.name())?;
            }
            Event::Start(tag) => book.open(&tag),
            Event::End(tag) => book.close(tag.local_name().as_ref())?,
            Event::Text(text) => book.cell.text += &text.xml10_content(),
            Event::GeneralRef(name) => {
                book.cell.text += &unescape(&format!("&{};", name.xml10_content()))?;
            }
            Event::Eof => return Ok(book.sheets),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Book {
    sheets: Vec<Sheet>,
    last_style: String,
    hiding_styles: HashSet<String>,
    sheet: Sheet,
    row: u32,
    row_repeats: u32,
    column: u32,
    cell: Cell,
}

#[derive(Default)]
struct Cell {
    text: String,
    /// A number or a date, whatever format its text has.
    value: Option<String>,
    repeats: u32,
}

impl Book {
    fn open(&mut self, tag: &BytesStart) {
        let get = |name| attribute(tag, name);
        let count = |name| get(name).and_then(|count| count.parse().ok()).unwrap_or(1);
        match tag.local_name().as_ref() {
            "style" => self.last_style = get("name").unwrap_or_default(),
            "table-properties" if get("display").as_deref() == Some("false") => {
                self.hiding_styles.insert(self.last_style.clone());
            }
            "table" => {
                let style = get("style-name").unwrap_or_default();
                let name = get("name").unwrap_or_default();
                self.sheet = Sheet::new(&name, self.hiding_styles.contains(&style));
                self.row = 0;
            }
            "table-row" => {
                self.row_repeats = count("number-rows-repeated");
                self.column = 0;
            }
            "table-cell" | "covered-table-cell" => {
                let end = self.row.saturating_add(count("number-rows-spanned"));
                self.sheet
                    .merge((self.row, self.column), end.saturating_sub(1));
                let day = |date: String| date.split('T').next().map(str::to_owned);
                self.cell = Cell {
                    text: String::new(),
                    value: get("value").or_else(|| day(get("date-value")?)),
                    repeats: count("number-columns-repeated"),
                };
            }
            "p" | "s" | "tab" | "line-break" => self.cell.text.push(' '),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) -> Read<()> {
        match name {
            "table" => self.sheets.push(std::mem::take(&mut self.sheet)),
            "table-row" => self.row = self.row.saturating_add(self.row_repeats),
            "table-cell" | "covered-table-cell" => {
                let cell = std::mem::take(&mut self.cell);
                let columns = self.column..self.column.saturating_add(cell.repeats);
                self.column = columns.end;
                let written = cell.value.unwrap_or(cell.text);
                if name == "table-cell" && !columns.is_empty() && !written.trim().is_empty() {
                    for row in self.row..self.row.saturating_add(self.row_repeats) {
                        for column in columns.clone() {
                            self.sheet.put((row, column), &written)?;
                        }
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes().flatten();
    let found = attributes.find(|found| found.key.local_name().as_ref() == name)?;
    Some(
        found
            .normalized_value(XmlVersion::default())
            .ok()?
            .into_owned(),
    )
}
