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

fn words(source: impl AsRef<[u8]>) -> String {
    collapse(&read(source).text)
}

fn refusal(source: impl AsRef<[u8]>) -> String {
    try_read(source, &ReadOptions::default()).unwrap_err()
}

fn tei(header: &str, body: &str) -> String {
    format!(
        "<TEI xml:lang='pt'><teiHeader>{header}</teiHeader><text><front><p>rosto</p></front><body>{body}</body></text></TEI>"
    )
}

const HEADER: &str = "The Project Gutenberg eBook of O Moinho\n\nTitle: O Moinho\nAuthor: Anonymous\nLanguage: Portuguese\nRelease Date: May 2, 2004 [EBook #1]\n\n";
const LICENCE: &str =
    "\n\nThe Project Gutenberg terms follow.\n\nAsk Project Gutenberg about them.\n";

fn book(body: &str) -> String {
    format!(
        "{HEADER}*** START OF THE PROJECT GUTENBERG EBOOK O\nMOINHO ***\n\n{body}\n\nEnd of Project Gutenberg's O Moinho\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***{LICENCE}"
    )
}

#[test]
fn every_layout_of_gutenberg_gives_the_body() {
    let body = "Era uma vez um moleiro.";
    for source in [
        book(&format!("Produced by some volunteers\n\n\n{body}")),
        book(body).replace('\n', "\r\r\n"),
        book(body).replace('\n', " "),
        format!(
            "{HEADER}*END*THE SMALL PRINT! Ver.1*END*\n\nThis etext was prepared by a volunteer\n\n{body}\n"
        ),
        format!("{HEADER}{body}\n\n*** END OF THIS PROJECT GUTENBERG EBOOK ***{LICENCE}"),
        format!(
            "*** START OF THE PROJECT GUTENBERG EBOOK 1 ***\n{body}\n*** END OF THE PROJECT GUTENBERG EBOOK 1 ***"
        ),
    ] {
        assert_eq!(words(&source), body, "{source}");
    }
    let metadata = read(book(body)).metadata;
    assert_eq!(
        ["title", "author", "language", "year"].map(|field| metadata.get(field)),
        [Some("O Moinho"), None, Some("pt"), None]
    );
}

#[test]
fn gutenbergs_notes_and_markup_go_and_the_body_stays() {
    let text = read(book(
        "NOTA DE TRANSCRIPCIÓN\n\n  * La ortografía no ha\n  sido modernizada.\n\nHavia h[~u]a _velha_[1] no *moinho*.[Illustration: a\n\nroda]\n\n\
         [1] Assim no original.\n\n[Footnote A: longa [sic] nota]\n\n[2] Ella fiava.\n\n\n\nLista de erros corrigidos\n\n  |pág. 2 | fiva | fiava |",
    ));
    assert_eq!(
        collapse(&text.text),
        "Havia hũa velha no moinho. Ella fiava."
    );
    assert_eq!(
        (
            text.metadata.get("spelling_declared"),
            text.metadata.get("spelling")
        ),
        (Some("kept"), None)
    );
    assert_eq!(
        read(book(
            "[Transcriber's Note: Spelling has been modernized.]\n\nA mill."
        ))
        .metadata
        .get("spelling"),
        Some("modernised")
    );
    assert_eq!(
        words(book(
            "Transcriber's note: Misprints were mended.\n\nThe mill stood still.\n\n[Illustration: never closed\n\nIt rained."
        )),
        "The mill stood still. It rained."
    );
}

#[test]
fn words_stay_whole_in_tei() {
    for (body, expected) in [
        (
            "<p>ba-<lb break='no'/>rões e mo\n <pb break='no'/><fw>12</fw>\n <lb break='no'/>inho<lb/>velho</p>",
            "barões e moinho velho",
        ),
        (
            "<p><hi>E</hi>ra q<ex>ue</ex> co<g>\u{304}</g>\n <g ref='char:EOLhyphen'/>ta<note>nota</note> <del>não</del>bem</p>",
            "Era que cōta bem",
        ),
        ("<p>cora-<lb/>ção e ca<pb/>sa</p>", "coração e casa"),
        (
            "<p>uma ca<gap extent='1 letter'><desc>•</desc></gap>a velha</p>",
            "uma velha",
        ),
        (
            "<l><app><rdg wit='#A'>mha</rdg><rdg wit='#B'>minha</rdg></app> <app><rdg wit='#B'>senhora</rdg><rdg wit='#A'>senhor</rdg></app></l>",
            "mha senhor",
        ),
        (
            "<sp><speaker>Rei</speaker><p>disse <foreign>amen</foreign> e <q xml:lang='la'>vale</q> <q xml:lang='por'>foi</q></p></sp>",
            "disse e foi",
        ),
        ("<s><w lemma='x'>O</w><w>ceu</w>\n<pc>;</pc></s>", "O ceu;"),
        (
            "<p>&sdot;úil &ampersir; caf&eacute; &#x17F;ol</p>",
            "ṡúil ⁊ café ſol",
        ),
    ] {
        assert_eq!(words(tei("", body)), expected);
    }
}

#[test]
fn readings_are_original_unless_asked_otherwise() {
    let source = tei(
        "",
        "<p><choice>\n<reg>ele</reg> <orig>elle</orig></choice> <sic corr='veio'>vieo</sic> <choice><abbr>q.</abbr><expan>que</expan></choice></p>",
    );
    assert_eq!(words(&source), "elle vieo que");
    assert_eq!(
        try_read(
            &source,
            &ReadOptions {
                regularised: true,
                ..ReadOptions::default()
            }
        )
        .unwrap()[0]
            .text,
        "ele veio que\n"
    );
}

#[test]
fn the_work_is_dated_apart_from_its_editions() {
    let dates = |source: &str| {
        let header = format!(
            "<fileDesc><titleStmt><author>Sá, Ana (1601-1660)</author></titleStmt><publicationStmt><date>2004</date></publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc>"
        );
        let metadata = read(tei(&header, "<p>texto</p>")).metadata;
        ["year", "edition_year"].map(|field| metadata.get(field).unwrap_or("-").to_owned())
    };
    assert_eq!(
        dates(
            "<bibl type='printSource'><date>1950</date></bibl><bibl type='firstEdition'><date when='1640'/></bibl>"
        ),
        ["1640", "1950"]
    );
    assert_eq!(
        dates("<bibl><date>1950</date></bibl>"),
        ["1621-1660", "1950"]
    );
    assert_eq!(
        dates("<biblFull><date>1646 [1645]</date></biblFull>"),
        ["1645", "1645"]
    );
}

#[test]
fn a_language_that_is_only_quoted_is_not_taken_for_the_texts() {
    let text = read(
        "<TEI.2><teiHeader><language id='lat'/></teiHeader><TEXT><BODY><P>It was the end of the day, and he said <q lang='lat'>vale</q> to her.</P></BODY></TEXT></TEI.2>",
    );
    assert_eq!(
        (text.metadata.get("language"), text.text.contains("vale")),
        (Some("en"), false)
    );
}

#[test]
fn each_member_of_a_corpus_is_a_text() {
    let source = format!(
        "<teiCorpus><teiHeader/>{}{}{}</teiCorpus>",
        tei("", "<p>um &nada;</p>"),
        tei("", ""),
        tei("", "<p>dois</p>")
    );
    let texts = try_read(source, &ReadOptions::default()).unwrap();
    assert_eq!(
        texts
            .iter()
            .map(|text| text.text.trim())
            .collect::<Vec<_>>(),
        ["um", "dois"]
    );
    assert!(
        texts[0].warnings[0].contains("&nada;") && texts[0].warnings[1].ends_with("no text: 2")
    );
}

#[test]
fn hostile_xml_is_refused_and_nothing_outside_is_loaded() {
    assert!(
        refusal(tei("", "\n<p>um\n</l>")).starts_with(
            "file, line 3: the XML is not well formed: </l> comes while <p> of line 2"
        )
    );
    assert!(refusal(tei("", &"<hi>".repeat(600))).contains("limit of 500"));
    assert!(refusal("<div>".repeat(600)).contains("limit of 500"));
    let laughs: String = (1..12)
        .map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10)))
        .collect();
    assert!(
        refusal(format!(
            "<!DOCTYPE TEI [<!ENTITY e0 '{}'>{laughs}]>{}",
            "ha".repeat(500),
            tei("", "<p>&e11;</p>")
        ))
        .contains("past the limit")
    );
    let text = read(format!(
        "<!DOCTYPE TEI [<!ENTITY x SYSTEM 'Cargo.toml'><!ENTITY s 'senhor'>]>{}",
        tei("", "<p>&s; &x;</p>")
    ));
    assert_eq!((text.text.as_str(), text.warnings.len()), ("senhor\n", 1));
}

#[test]
fn wikisource_loses_its_furniture() {
    let text = read(
        "<div class='mw-parser-output' lang='en'><div class='ws-noexport'><span id='ws-title'>The Mill</span><span class='ws-year'>1911</span></div>\
         <p><span class='dropinitial'><img alt='O'></span>NCE the mil<span class='pagenum'>7</span>ler slept<sup class='reference'>[1]</sup>.\
         <span style='display: none'>hidden</span></p><ol class='references'><li>note</li></ol><div class='licenseContainer'>free</div></div>",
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
        refusal("<div class='mw-parser-output'><meta property='mw:PageProp/disambiguation'><p>See</p></div>")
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
            "<package><metadata><dc:title>Moinho</dc:title><dc:date>2020</dc:date></metadata><item id='a' href='a%201.html'/><item id='z' href='../z.html'/><itemref idref='z'/><itemref idref='a'/></package>",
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
    let osta = "{RMK: HSMS-1.}\n[fol. 1r]\n{CB1.\n{IN2.} EL sen~or q<ue> co(n)men-}\n{CW. c'o}\n[fol. 1v]\n{HD. Libro}\n{CB1.\nc'o a[ ]dez'ir {LAT. amen} % [e]sto}";
    assert_eq!(words(osta), "EL señor que començo a dezir esto");
    assert_eq!(
        words(
            "<html><a href='?fsg_function=1'>x</a><textarea>\n<B Leabhar>\n<L 3>\nBhí fear <L 4> ann.\n</textarea></html>"
        ),
        "Bhí fear ann."
    );
    assert_eq!(words("<L 3>\nBhí fear\n<L 4>\nann."), "Bhí fear ann.");
    assert!(refusal("<html><a href='?fsg_function=1'>Liosta</a></html>").contains("CSnaG"));
}

#[test]
fn philologists_conventions_are_resolved() {
    let text = read(
        "\\nome Pero_Anes\n\\loc CV 1\n\\txt\nh~ua dona q(ue) [e]ra hom~ees (bem) [12v] vio\n",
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
                .0,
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
        opening in prop::sample::select(vec!["", "<TEI>", "<html>", "{RMK: x.}", "<L 1>\n", "\\nome ", HEADER, "*** START OF THE PROJECT GUTENBERG EBOOK é ***"]),
        rest in r"(é|a|q~|-\n|\n\n|\r|[\[\](){}<>&;_* ~¬]|\[Footnote|\[1\]|<p>|</p>|<lb break='no'/>|</TEI>|Transcriber's note|End of the Project Gutenberg){0,40}",
    ) {
        let texts = try_read(format!("{opening}{rest}"), &ReadOptions::default());
        prop_assert!(texts.iter().flatten().all(|text| text.text.contains(is_letter)));
    }

    #[test]
    fn plain_words_are_never_altered(text in "[a-zçãſþ]{1,9}([ ,.;\n]{1,3}[A-Za-zéñ]{1,9}){0,30}") {
        prop_assert_eq!(read(&text).text, text);
    }
}
