use std::io::{Cursor, Write};

use proptest::prelude::*;

use super::*;

fn parse(bytes: impl Into<Vec<u8>>, options: TableOptions) -> Result<MetadataTable> {
    MetadataTable::unparsed("t".to_owned(), None, bytes.into(), options).parsed()
}

/// Each row as `a.txt: author=… year=…`.
fn rows(bytes: impl Into<Vec<u8>>, options: TableOptions) -> Vec<String> {
    let table = parse(bytes, options).unwrap();
    let shown = |row| {
        let mut line = format!("{}:", table.cell(row, "file").unwrap_or(""));
        for (field, value) in table.metadata(row).unwrap().fields() {
            line += &format!(" {field}={value}");
        }
        line
    };
    table.rows.iter().map(shown).collect()
}

fn plainly(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    rows(bytes, TableOptions::default())
}

fn mapping(pairs: &str) -> TableOptions {
    let pairs = pairs.split(',').filter_map(|pair| pair.split_once('='));
    pairs.fold(TableOptions::default(), |options, (header, field)| {
        options.column(header, field)
    })
}

fn refusal(written: &str, pairs: &str) -> String {
    parse(written, mapping(pairs)).unwrap_err().to_string()
}

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A sheet from cells such as `A1=file`, and merged ranges such as `A1:A2`.
fn xlsx_sheet(written: &str) -> String {
    let (mut cells, mut merged) = (String::new(), String::new());
    for item in written.split(' ') {
        match item.split_once('=') {
            Some((at, value)) => {
                cells += &format!("<c r='{at}' t='inlineStr'><is><t>{value}</t></is></c>");
            }
            None => merged += &format!("<mergeCell ref='{item}'/>"),
        }
    }
    format!(
        "<worksheet><sheetData><row>{cells}</row></sheetData>\
         <mergeCells>{merged}</mergeCells></worksheet>"
    )
}

/// A workbook whose first sheet, `old`, is hidden.
fn xlsx(hidden: &str, visible: &str) -> Vec<u8> {
    let relation = |id: &str, kind: &str, target: &str| {
        format!(
            "<Relationship Id='{id}' Target='{target}' Type='http://schemas.openxmlformats.org/\
             officeDocument/2006/relationships/{kind}'/>"
        )
    };
    let root = relation("w", "officeDocument", "xl/workbook.xml");
    let sheets = relation("a", "worksheet", "a.xml") + &relation("b", "worksheet", "b.xml");
    let book = "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/\
                relationships'><sheets><sheet name='old' state='hidden' r:id='a'/>\
                <sheet name='new' r:id='b'/></sheets></workbook>";
    zip(&[
        (
            "_rels/.rels",
            &format!("<Relationships>{root}</Relationships>"),
        ),
        ("xl/workbook.xml", book),
        (
            "xl/_rels/workbook.xml.rels",
            &format!("<Relationships>{sheets}</Relationships>"),
        ),
        ("xl/a.xml", &xlsx_sheet(hidden)),
        ("xl/b.xml", &xlsx_sheet(visible)),
    ])
}

#[test]
fn separators_titles_and_empty_rows_make_no_difference() {
    for written in [
        "file,author,year\na.txt,\"Dinis, Júlio\",1867\n",
        "\u{feff}My corpus;;\r\n\r\nFile Name;AUTHOR;Ano\r\n;;\r\na.txt;Dinis, Júlio;1867\r\n",
        "Datei|Autor|Date\na.txt|Dinis, Júlio|1867",
        "sep=\t\rFILE\t Author \tYear\t\ra.txt\tDinis, Júlio\t1867\t\r",
        "file,author,year,translator,region\na.txt,\"Dinis,\nJúlio\",1867,NA,#N/A\nNA,NA\n",
    ] {
        assert_eq!(plainly(written), ["a.txt: author=Dinis, Júlio year=1867"]);
    }
}

#[test]
fn a_shifted_row_is_an_error_with_its_place() {
    let error = refusal("file,author\n\na.txt,Dinis, Julio\n", "");
    assert!(
        error.starts_with("t, row 3: the row has more cells"),
        "{error}"
    );
}

#[test]
fn a_quotation_mark_that_is_never_closed_is_an_error_with_its_place() {
    for rows in [
        "a,\"Um\nb,Dois\n",
        "a,\"Um\nb,\"Dois\"\n",
        "a,\"Um\nb,\"Dois\n",
        "a,\"Um",
    ] {
        let error = refusal(&format!("file,title\n{rows}"), "");
        assert!(
            error.starts_with("t, row 2: a cell opens a quotation mark"),
            "{error}"
        );
    }
}

#[test]
fn columns_are_mapped_or_passed_over() {
    let written = "id,Year,First print,genre,to\na,2004,1850,odd,1855\n";
    for (pairs, expected) in [
        ("id=file,genre=_", "a: first_print=1850 to=1855 year=2004"),
        (
            "ID=file,first print=year,genre=kind,to=_",
            "a: kind=odd year=1850",
        ),
        ("id=file,First print=year,to=year,*=_", "a: year=1850-1855"),
    ] {
        assert_eq!(rows(written, mapping(pairs)), [expected]);
    }
    assert!(refusal(written, "").ends_with("row 1 has id, Year, First print, genre, to"));
    assert_eq!(
        refusal(written, "id=file,genres=_"),
        "t, row 1: no column is called `genres`; did you mean `genre`?"
    );
    assert!(refusal(written, "id=file,genre=title,to=title").contains("two columns"));
    assert!(refusal(written, "id=file,genre=words").contains("cannot be a field"));
}

#[test]
fn hidden_sheets_merged_cells_and_stray_cells_mislead_nobody_in_xlsx() {
    let book = xlsx(
        "A1=file B1=year C1=title D1=work A2=a B2=1500",
        "A1=file B1=About B2=year C2=author A3=a B3=1800 C3=Lima A4=b B4=1810 A5=c \
         XFD1048576=x A1:A2 B1:C1 C3:C4",
    );
    assert_eq!(
        plainly(book.clone()),
        ["a: author=Lima year=1800", "b: author=Lima year=1810", "c:"]
    );
    let options = TableOptions {
        sheet: Some("Old".to_owned()),
        ..TableOptions::default()
    };
    assert_eq!(rows(book, options), ["a: year=1500"]);
}

#[test]
fn nor_in_ods() {
    let cell = |text: &str| format!("<t:table-cell><x:p>{text}</x:p></t:table-cell>");
    let row = |cells: &[&str]| format!("<t:table-row>{}</t:table-row>", cells.concat());
    let header = [cell("file"), cell("author"), cell("year")].concat();
    let content = [
        "<s:style s:name='h'><s:table-properties t:display='false'/></s:style>",
        "<t:table t:name='old' t:style-name='h'>",
        &row(&[&header, &cell("title")]),
        "</t:table><t:table t:name='new'>",
        &row(&[&header]),
        &row(&[
            &cell("a"),
            "<t:table-cell t:number-rows-spanned='2'><o:annotation><x:p>sic</x:p></o:annotation>\
             <x:p>Sá<x:s/>&amp; Lima</x:p></t:table-cell>",
            "<t:table-cell o:value='1800'><x:p>1.800,00</x:p></t:table-cell>",
        ]),
        &row(&[&cell("b"), "<t:covered-table-cell/>", &cell("1810")]),
        "<t:table-row t:number-rows-repeated='1000000'>\
         <t:table-cell t:number-columns-repeated='16384'/></t:table-row>",
        &row(&[
            "<t:table-cell t:number-columns-repeated='16000'/>",
            &cell("x"),
        ]),
        "</t:table>",
    ];
    assert_eq!(
        plainly(zip(&[("content.xml", &content.concat())])),
        [
            "a: author=Sá & Lima year=1800",
            "b: author=Sá & Lima year=1810"
        ]
    );
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn what_a_spreadsheet_writes_is_read_back(
        notes in prop::collection::vec("a[b,;\"\n é]{0,6}z", 1..4),
    ) {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(["file", "note"]).unwrap();
        for note in &notes {
            writer.write_record(["f", note]).unwrap();
        }
        let table = parse(writer.into_inner().unwrap(), TableOptions::default()).unwrap();
        let read = table.rows.iter().map(|row| table.cell(row, "note").unwrap());
        prop_assert_eq!(Vec::from_iter(read), notes);
    }

    #[test]
    fn no_table_panics(written in "(file|year|to|1850|[,;\"\n\ré ]){0,24}") {
        let _ = parse(written, mapping("to=year,year=year"));
    }
}
