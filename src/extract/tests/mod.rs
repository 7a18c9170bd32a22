mod account;
mod annotated;
mod documents;
mod gutenberg;
mod hyphens;
mod markup;
mod ocr;
mod options;
mod tei;
mod tei_header;

use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::model::text::collapse;

fn try_read(source: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Vec<Extracted>, String> {
    extract("file", source.as_ref().into(), options).map_err(|error| error.to_string())
}

fn read(source: impl AsRef<[u8]>) -> Extracted {
    try_read(source, &ReadOptions::default()).unwrap().remove(0)
}

fn read_as(format: &str) -> ReadOptions {
    ReadOptions {
        format: Some(format.to_owned()),
        ..ReadOptions::default()
    }
}

fn words(source: impl AsRef<[u8]>) -> String {
    collapse(&read(source).text)
}

fn refusal(source: impl AsRef<[u8]>) -> String {
    try_read(source, &ReadOptions::default()).unwrap_err()
}

fn tei(header: &str, body: &str) -> String {
    format!(
        "<TEI xml:lang='pt'><teiHeader>{header}</teiHeader><text><front><p>rosto</p>\
         </front><body>{body}</body></text></TEI>"
    )
}

/// The values of these fields, with `-` for one that is unknown.
fn fields<const N: usize>(source: impl AsRef<[u8]>, names: [&str; N]) -> [String; N] {
    let metadata = read(source).metadata;
    names.map(|name| metadata.get(name).unwrap_or("-").to_owned())
}

const HEADER: &str = "The Project Gutenberg eBook of O Moinho\n\nTitle: O Moinho\n\
    Author: Anonymous\nLanguage: Portuguese\nRelease Date: May 2, 2004 [EBook #1]\n\n";

#[test]
fn wikisource_loses_what_is_not_the_authors() {
    let text = read(
        "<div class='mw-parser-output' lang='en'><div class='ws-noexport'><span \
         id='ws-title'>The Mill</span><span class='ws-year'>1911</span></div>\
         <p><span class='dropinitial'><img alt='O'></span>NCE the mil<span \
         class='pagenum'>7</span>ler slept<sup class='reference'>[1]</sup>.\
         <span style='display: none'>hidden</span></p><ol class='references'>\
         <li>note</li></ol><div class='licenseContainer'>free</div></div>",
    );
    assert_eq!(
        (
            text.text.as_str(),
            text.metadata.get("title"),
            text.metadata.get("year")
        ),
        ("ONCE the miller slept.\n", Some("The Mill"), Some("1911"))
    );
    assert!(
        refusal(
            "<div class='mw-parser-output'><meta \
            property='mw:PageProp/disambiguation'><p>See</p></div>"
        )
        .contains("disambiguation")
    );
}

#[test]
fn an_epub_is_read_in_the_order_of_its_spine() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in [
        (
            "META-INF/container.xml",
            "<container><rootfile full-path='b/p.opf'/></container>",
        ),
        (
            "b/p.opf",
            "<package><metadata><dc:title>Moinho</dc:title><dc:date>2020</dc:date>\
             </metadata><item id='a' href='a%201.html'/><item id='z' href='../z.html'/>\
             <itemref idref='z'/><itemref idref='a'/></package>",
        ),
        (
            "b/a 1.html",
            "<html><head><title/></head><body><p>fim</p></body></html>",
        ),
        (
            "z.html",
            "<html><body><nav>menu</nav><p>começo</p></body></html>",
        ),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    let text = read(zip.finish().unwrap().into_inner());
    assert_eq!(
        (
            collapse(&text.text).as_str(),
            text.metadata.get("title"),
            text.metadata.get("year")
        ),
        ("começo fim", Some("Moinho"), None)
    );
}

#[test]
fn osta_and_csnag_markup_is_resolved() {
    let osta = "{RMK: HSMS-1.}\n[fol. 1r]\n{CB1.\n{IN2.} EL sen~or q<ue> co(n)men-}\n\
        {CW. c'o}\n[fol. 1v]\n{HD. Libro}\n{CB1.\nc'o a[ ]dez'ir {LAT. amen} % [e]sto}";
    assert_eq!(words(osta), "EL señor que començo a dezir esto");
    assert_eq!(
        words(
            "<html><a href='?fsg_function=1'>x</a><textarea>\n<B Leabhar>\n<L 3>\nBhí \
             fear <L 4> ann.\n</textarea></html>"
        ),
        "Bhí fear ann."
    );
    assert_eq!(words("<L 3>\nBhí fear\n<L 4>\nann."), "Bhí fear ann.");
    assert!(refusal("<html><a href='?fsg_function=1'>Liosta</a></html>").contains("CSnaG"));
}

#[test]
fn philologists_conventions_are_resolved() {
    let text = read(
        "\\nome Pero_Anes\n\\loc CV 1\n\\txt\nh~ua dona q(ue) [e]ra hom~ees (bem) \
         [12v] vio\n",
    );
    assert_eq!(
        (collapse(&text.text).as_str(), text.metadata.get("author")),
        ("hũa dona que era homẽes (bem) vio", Some("Pero Anes"))
    );
    assert_eq!(words("hu~a domi~go que~ an~o"), "hũa domĩgo quẽ año");
    assert_eq!(
        words("o cora-\nção disse-\nlhe e disse-lhe o coração, a mo-\nlher, guarda-\n-chuva"),
        "o coração disse-lhe e disse-lhe o coração, a molher, guarda-chuva"
    );
    assert_eq!(
        words("deu-lhe e fez-lhe e viu-\nlhe o guarda-\nsol"),
        "deu-lhe e fez-lhe e viu-lhe o guarda-sol"
    );
    assert!(
        read("meu coraÃ§on").warnings[0].contains("coraÃ§on")
            && read("A IRMÃ» disse").warnings.is_empty()
    );
}

#[test]
fn encodings_give_the_same_text() {
    for (label, text) in [
        ("windows-1252", "Magalhães não põe a mão — “já”.\n"),
        (
            "windows-1251",
            "Жили-были старик со старухой у самого синего моря.\n",
        ),
    ] {
        let utf16: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [
            &*crate::model::text::encoding_named(label)
                .unwrap()
                .encode(text)
                .unwrap(),
            &utf16,
            format!("\u{feff}{}", text.replace('\n', "\r")).as_bytes(),
        ] {
            assert_eq!(read(bytes).text, text);
        }
    }
}

#[test]
fn what_is_not_a_text_is_named() {
    assert!(refusal("%PDF-1.4 text").contains("a PDF"));
    assert!(
        refusal(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02")
            .contains("not a text")
    );
    assert!(refusal("12 34 --").contains("no letters"));
    assert_eq!(words("um\0 texto\0"), "um texto");
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn no_input_makes_a_reader_panic(
        opening in prop::sample::select(vec![
            "", "<TEI>", "<html>", "{RMK: x.}", "<L 1>\n", "\\nome ", HEADER,
            "*** START OF THE PROJECT GUTENBERG EBOOK é ***",
        ]),
        rest in concat!(
            r"(é|a|q~|-\n|\n\n|\r|[\[\](){}<>&;_* ~¬]|\[Footnote|\[1\]|<p>|</p>|<lb \
                break='no'/>",
            r"|</TEI>|Transcriber's note|End of the Project Gutenberg){0,40}",
        ),
        format in prop::sample::select(ReadOptions::formats()),
    ) {
        for options in [ReadOptions::default(), read_as(format)] {
            let texts = try_read(format!("{opening}{rest}"), &options);
            prop_assert!(texts.iter().flatten().all(|text| text.text.contains(is_letter)));
        }
    }

    #[test]
    fn plain_words_are_never_altered(
        text in "[a-zçãſþ]{1,9}([ ,.;\n]{1,3}[A-Za-zéñ]{1,9}){0,30}"
    ) {
        prop_assert_eq!(read(&text).text, text);
    }
}

#[test]
fn lines_may_end_in_a_carriage_return_alone() {
    for source in [
        "# text = um rei\n1\tum\t_\t_\t_\t_\t_\t_\t_\t_\n2\trei\t_\t_\t_\t_\t_\t_\t_\t_\n\n",
        "<text id=\"a\">\n<s>\num\tD\nrei\tN\n</s>\n</text>\n",
        &tei("", "<p>um re-\ni</p>"),
    ] {
        assert_eq!(words(source.replace('\n', "\r")), "um rei");
    }
}

#[test]
fn json_lines_with_a_stray_line_are_refused() {
    let source = b"// exported\n{\"text\": \"um rei\"}\n";
    let error = extract("a.jsonl", source[..].into(), &ReadOptions::default()).err();
    assert!(error.unwrap().to_string().contains("line 1"));
}
