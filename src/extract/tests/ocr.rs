//! ALTO, PAGE and hOCR.

use super::documents::{dropped, fields};
use super::*;

fn alto_line(attributes: &str, words: &str) -> String {
    let word = |word| match word {
        "-" => "<HYP CONTENT='175'/>".to_owned(),
        _ => format!("<String CONTENT='{word}'/><SP/>"),
    };
    let words: String = words.split(' ').map(word).collect();
    format!("<TextLine {attributes}>{words}</TextLine>")
}

#[test]
fn alto_loses_its_margins_and_has_its_words_made_whole() {
    let block = |tag: &str, lines: &str| format!("<TextBlock TAGREFS='{tag}'>{lines}</TextBlock>");
    let body = alto_line("HPOS='50' VPOS='100' WIDTH='400'", "ra hum cora -")
        + &alto_line("HPOS='50' VPOS='120' WIDTH='400'", "çam &amp; mais");
    let text = read(format!(
        "<alto><Tags><OtherTag ID='m' LABEL='MarginTextZone:note#1'/>\
         <OtherTag ID='i' LABEL='DropCapitalZone'/></Tags><Layout><Page LANG='pt'>\
         <TopMargin>{}</TopMargin><PrintSpace>{}{}{}</PrintSpace></Page></Layout></alto>",
        block("", &alto_line("", "LIVRO 3")),
        block("", &body),
        block("m", &alto_line("", "nota")),
        block("i", &alto_line("HPOS='10' VPOS='98' WIDTH='38'", "E")),
    ));
    assert_eq!(collapse(&text.text), "Era hum coraçam & mais");
    assert_eq!(
        (text.format, fields(&text).as_str()),
        ("alto", "language=pt")
    );
    assert_eq!(
        dropped(&text),
        [("notes", "nota\n"), ("page_furniture", "LIVRO 3\n")]
    );
}

fn equivalent(text: &str) -> String {
    format!("<TextEquiv><Unicode>{text}</Unicode></TextEquiv>")
}

#[test]
fn page_is_read_in_its_reading_order_and_at_one_level() {
    let [one, two, three, four, stale] = ["um", "dois", "três", "quatro", "velho"].map(equivalent);
    let text = read(format!(
        "<PcGts><Page primaryLanguage='Portuguese'><ReadingOrder><OrderedGroup>\
         <RegionRefIndexed index='10' regionRef='b'/><RegionRefIndexed index='9' regionRef='a'/>\
         </OrderedGroup></ReadingOrder>\
         <TextRegion id='c'>{four}</TextRegion>\
         <TextRegion id='b'><TextLine><Word>{two}</Word><Word>{three}</Word></TextLine>\
         </TextRegion>\
         <TextRegion id='a'><TextLine><Word>{stale}</Word>\
         <TextEquiv index='2'><Unicode>vm</Unicode></TextEquiv>\
         <TextEquiv index='1'><Unicode>um</Unicode></TextEquiv></TextLine>{stale}</TextRegion>\
         <TextRegion type='catch-word'><TextLine>{one}</TextLine></TextRegion>\
         <TextRegion custom='structure {{type:marginalia;}}'>{two}</TextRegion></Page></PcGts>"
    ));
    assert_eq!(text.text, "um\n\ndois três\n\nquatro\n");
    assert_eq!(
        (text.format, fields(&text).as_str()),
        ("page", "language=pt")
    );
    assert_eq!(
        dropped(&text),
        [
            ("notes", "dois\n"),
            ("other_readings", "vm\n"),
            ("page_furniture", "um\n")
        ]
    );
}

#[test]
fn a_fault_in_joined_pages_names_its_page() {
    let page = "<?xml version='1.0'?>\n<alto>\n<Layout/></alto>\n";
    let message = refusal(format!("{page}{}", page.replace("<Layout/>", "<Layout>")));
    assert!(
        message.starts_with("file, page 2, line 3: the XML"),
        "{message}"
    );
}

#[test]
fn hocr_keeps_the_headings_that_tesseract_calls_headers() {
    let text = read(
        "<!doctype html><html lang='en'><head><title>OCR</title><meta name=DC.creator \
         content='Ana Dias'><script>if (a<b) x()</script></head><body><div class='ocr_page'>\
         <div class='ocr_header'>LIVRO</div><span class='ocr_pageno'>12</span><p class='ocr_par'>\
         <span class='ocr_header'><span class='ocrx_word'>Canto</span></span>\
         <span class='ocr_line'><span class='ocrx_word'>\n<span class='ocrx_cinfo'>o</span>\n\
         <span class='ocrx_cinfo'>s</span>\n</span><span class='ocrx_word'><b>l</b>&#39;a</span> \
         1 < 2 <ins class='alt'>mar</ins><del class='alt'>mai</del></span></div></body></html>",
    );
    assert_eq!(text.text, "Canto\nos l'a 1 < 2 mar\n");
    assert_eq!(
        (text.format, fields(&text).as_str()),
        ("hocr", "author=Ana Dias")
    );
    assert_eq!(
        dropped(&text),
        [
            ("header", "OCR\n"),
            ("other_readings", "mai\n"),
            ("page_furniture", "LIVRO\n12\n")
        ]
    );
}

#[test]
fn addresses_and_end_tags_do_not_make_a_page_tagged_text() {
    let text = read(format!(
        "<PcGts><Metadata><Creator>a/b</Creator> <Comments>c/d e/f</Comments></Metadata> <Page> \
         <TextRegion> {} </TextRegion> </Page> </PcGts>",
        equivalent("um")
    ));
    assert_eq!((text.format, text.text.as_str()), ("page", "um\n"));
}
