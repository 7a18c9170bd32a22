//! The sheets of a workbook.

use std::error::Error as Cause;
use std::io::Cursor;

use calamine::{Data, Reader, SheetVisible, Sheets};

use super::sheet::Sheet;
use super::{Grid, ods};
use crate::archive::Archive;
use crate::disk::MAX_FILE_BYTES;
use crate::{Error, Result};

pub(super) type Read<T> = Result<T, Box<dyn Cause>>;

pub(super) fn sheets(name: &str, bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut ods_content = None;
    if bytes.starts_with(b"PK") {
        let mut zip = Archive::open(name, Cursor::new(bytes), MAX_FILE_BYTES)?;
        ods_content = zip.read_named("content.xml").ok();
    }
    let sheets = match ods_content {
        Some(content) => ods::sheets(&content),
        None => excel_sheets(bytes),
    };
    let grids = sheets.and_then(|sheets| {
        let grids = sheets.into_iter().map(|sheet| Ok(sheet.into_grid()?));
        grids.collect()
    });
    grids.map_err(|cause| {
        let problem = format!("the workbook cannot be read ({cause}); save it as CSV");
        Error::input(name, problem)
    })
}

fn excel_sheets(bytes: &[u8]) -> Read<Vec<Sheet>> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for listed in workbook.sheets_metadata().to_vec() {
        let mut sheet = Sheet::new(&listed.name, listed.visible != SheetVisible::Visible);
        sheets.push(fill(&mut sheet, &mut workbook).map(|()| sheet));
    }
    // A sheet that cannot be read, such as a chart, matters only if no other can.
    if sheets.iter().any(Result::is_ok) {
        sheets.retain(Result::is_ok);
    }
    sheets.into_iter().collect()
}

fn fill(sheet: &mut Sheet, workbook: &mut Sheets<Cursor<&[u8]>>) -> Read<()> {
    let name = sheet.name.clone();
    let merged = match workbook {
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(&name)?,
        Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(&name)?,
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(&name)?,
        Sheets::Ods(_) => Vec::new(),
    };
    for range in merged {
        sheet.merge(range.start, range.end.0);
    }
    if let Sheets::Xlsx(book) = workbook {
        let mut reader = book.worksheet_cells_reader(&name)?;
        while let Some(cell) = reader.next_cell()? {
            sheet.put(
                cell.get_position(),
                &written(&cell.get_value().clone().into()),
            )?;
        }
        return Ok(());
    }
    let range = workbook.worksheet_range(&name)?;
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, cell) in range.used_cells() {
        sheet.put((top + row as u32, left + column as u32), &written(cell))?;
    }
    Ok(())
}

fn written(cell: &Data) -> String {
    match cell {
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => other.to_string(),
    }
}
