//! Treebanks, OCR output and office files, as their makers wrote them.

use super::texts;

/// The letters of these texts agree with what conllu, NLTK, lxml and pandoc read from the files.
#[test]
#[ignore = "needs real data"]
fn each_sample_is_read_as_its_format_and_without_its_markup() {
    for (path, format, count, words) in [
        ("alto/417576986_0012.alto", "alto", 1, 127),
        ("conllu/fro_valid.conllu", "conllu", 2, 4082),
        ("proiel", "conllu", 1, 6034),
        ("docx", "docx", 1, 9),
        ("odt/sample.odt", "odt", 1, 9),
        ("hocr/417576986_0012.hocr", "hocr", 1, 127),
        ("page-xml", "page", 1, 501),
        ("penn-psd/1150.firstgrammar.sci-lin.psd", "penn", 1, 3959),
        ("penn-psd/1194-chievres-mcvf-p.psd", "penn", 1, 1247),
        (
            "vertical/KPZONOJFSPD-Redna-021-1998-11-25.vert",
            "vertical",
            1,
            880,
        ),
        ("vertical/wacky-test.txt", "vertical", 4, 11324),
    ] {
        let texts = texts(&format!("formats/{path}"));
        let found: usize = texts
            .iter()
            .map(|text| text.body.split_whitespace().count())
            .sum();
        assert_eq!(
            (texts[0].format.as_str(), texts.len(), found),
            (format, count, words),
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs real data"]
fn treebanks_are_dated_by_their_names() {
    let years = ["0842-strasbBfm-bfm-p", "1150.firstgrammar.sci-lin"].map(|name| {
        let text = texts(&format!("formats/penn-psd/{name}.psd")).remove(0);
        text.metadata.get("year").map(str::to_owned)
    });
    assert_eq!(years, ["842", "1150"].map(|year| Some(year.to_owned())));
}
