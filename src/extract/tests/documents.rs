//! docx, odt, Markdown, JSON Lines and gzip.

use super::*;

pub(super) fn named(name: &str, source: impl AsRef<[u8]>) -> Vec<Extracted> {
    extract(name, source.as_ref().into(), &ReadOptions::default()).unwrap()
}

pub(super) fn dropped(text: &Extracted) -> Vec<(&str, &str)> {
    let passages = text.dropped.passages();
    passages
        .map(|(reason, text)| (reason.name(), text))
        .collect()
}

pub(super) fn fields(text: &Extracted) -> String {
    let fields = text.metadata.fields();
    let written: Vec<String> = fields
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    written.join(" ")
}

fn package(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = zip::CompressionMethod::Stored;
    for (name, content) in parts {
        let options = zip::write::SimpleFileOptions::default().compression_method(stored);
        zip.start_file(name, options).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn docx_is_read_with_its_changes_accepted_and_without_its_notes() {
    let body = "<w:document><w:body>\
        <w:p><w:pPr><w:framePr w:dropCap='drop'/></w:pPr><w:r><w:t>E</w:t></w:r></w:p>\
        <w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>ra u</w:t></w:r>\
        <w:r><mc:Choice><w:txbxContent><w:p><w:r><w:t>Caixa</w:t></w:r></w:p></w:txbxContent>\
        </mc:Choice><mc:Fallback><w:t>Caixa</w:t></mc:Fallback></w:r>\
        <w:del><w:r><w:delText>ns</w:delText></w:r></w:del><w:ins><w:r><w:t>m</w:t></w:r></w:ins>\
        <w:r><w:footnoteReference w:id='2'/></w:r><w:r><w:instrText>PAGE</w:instrText></w:r>\
        <w:r><w:rPr><w:strike/></w:rPr><w:t> mau</w:t></w:r>\
        <w:r><w:rPr><w:strike w:val='0'/></w:rPr><w:tab/><w:t>guarda</w:t><w:noBreakHyphen/>\
        <w:t>mor</w:t><w:br/><w:t>&amp; rei</w:t></w:r></w:p></w:body></w:document>";
    let part = |text: &str| format!("<w:part><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:part>");
    let text = read(package(&[
        ("word/document.xml", body),
        ("word/footnotes.xml", &part("nota")),
        ("word/comments.xml", &part("rever")),
        ("word/header1.xml", &part("Livro")),
        (
            "docProps/core.xml",
            "<c><dc:title>Conto</dc:title><dc:creator>PC</dc:creator></c>",
        ),
        (
            "docProps/custom.xml",
            "<p><property name='Year'><vt:i4>1540</vt:i4></property></p>",
        ),
    ]));
    assert_eq!(text.text, "Era um guarda-mor\n& rei\n\nCaixa\n");
    assert_eq!(
        (text.format, fields(&text).as_str()),
        ("docx", "title=Conto year=1540")
    );
    assert_eq!(
        dropped(&text),
        [
            ("notes", "nota\nrever\n"),
            ("deleted", "ns\nmau\n"),
            ("page_furniture", "Livro\n")
        ]
    );
}

#[test]
fn odt_is_read_with_its_changes_accepted_and_without_its_notes() {
    let content = "<o:document-content><o:automatic-styles><s:style s:name='T1'>\
        <s:text-properties s:text-line-through-style='solid'/></s:style></o:automatic-styles>\
        <o:body><o:text><t:tracked-changes><t:deletion><o:change-info><dc:creator>Eu</dc:creator>\
        </o:change-info><t:p>velho</t:p></t:deletion></t:tracked-changes><t:h>Canto</t:h>\
        <t:p>E<t:span>ra</t:span><t:s/>um<t:note><t:note-citation>1</t:note-citation>\
        <t:note-body><t:p>nota</t:p></t:note-body></t:note> <t:span t:style-name='T1'>mau</t:span>\
        r<o:annotation><dc:date>2020</dc:date><t:p>rever</t:p></o:annotation>ei\
        <d:frame><d:image/><svg:desc>coroa</svg:desc></d:frame></t:p></o:text></o:body>\
        </o:document-content>";
    let text = read(package(&[
        ("mimetype", "application/vnd.oasis.opendocument.text"),
        ("content.xml", content),
        (
            "meta.xml",
            "<m><m:user-defined m:name='Author'>Ana Dias</m:user-defined></m>",
        ),
    ]));
    assert_eq!(text.text, "Canto\n\nEra um rei\n");
    assert_eq!(
        (text.format, fields(&text).as_str()),
        ("odt", "author=Ana Dias")
    );
    assert_eq!(
        dropped(&text),
        [
            ("notes", "nota\nrever\n"),
            ("deleted", "velho\nmau\n"),
            ("illustrations", "coroa\n")
        ]
    );
}

const MARKDOWN: &str = "---\ntitle: \"O rei: conto\"\nauthor:\n  - Ana Dias\ndate: 1851-02-03\n\
    ---\n# Canto {#um}\n\nEra *uma* [vez](http://a.example)[^1] ~~mau~~ ~so~ gra<n>de<br>\
    ![coroa](c.png)<!-- rever -->\n\n- {:.verso}rei &amp; <i>eu</i>\n\n[^1]: nota\n";

#[test]
fn markdown_loses_its_markup_and_gives_its_front_matter() {
    let text = named("a.md", MARKDOWN).remove(0);
    assert_eq!(
        text.text,
        "Canto\n\nEra uma vez ~so~ gra<n>de\n\nrei & eu\n"
    );
    assert_eq!(
        fields(&text),
        "author=Ana Dias title=O rei: conto year=1851"
    );
    assert_eq!(
        dropped(&text)[1..],
        [
            ("notes", "rever\nnota\n"),
            ("deleted", "mau\n"),
            ("illustrations", "coroa\n")
        ]
    );
    let toml = named("a.md", "+++\nauthor = ['Rui', 'Ana']\n+++\nfim").remove(0);
    assert_eq!(
        (toml.text.as_str(), fields(&toml).as_str()),
        ("fim\n", "author=Rui")
    );
    assert_eq!(
        named("a.md", "---\nEra uma vez\n\n---\nfim")[0].text,
        "Era uma vez\n\nfim\n"
    );
}

#[test]
fn only_its_name_makes_a_file_markdown() {
    let source = "# Canto\n\n* um\n* dois\n";
    assert_eq!(named("a.txt", source)[0].text, source);
    assert_eq!(
        named("a.MD.gz", gzip(source.as_bytes()))[0].text,
        "Canto\n\num\ndois\n"
    );
}

#[test]
fn each_json_record_is_a_text() {
    let first = r#"{"id":7,"text":"h\u00e1\r\num","year":1500,"_n":1,"meta":{"lang":"pt"}}"#;
    let second = r#"{"tokens":[{"text":"x"}],"content":"dois","year":1500,"use":"no","tom":"a"}"#;
    for source in [
        format!("{first}\n\n{second}\n"),
        format!("[{first},\n{second}]"),
    ] {
        let texts = named("a", source);
        let found: Vec<_> = texts
            .iter()
            .map(|text| (&*text.text, fields(text)))
            .collect();
        let expected = [
            ("há\num\n", "language=pt year=1500"),
            ("dois\n", "tom=a year=1500"),
        ];
        assert_eq!(
            found,
            expected.map(|(text, fields)| (text, fields.to_owned()))
        );
        assert_eq!(texts[0].member.as_ref().unwrap().key, "7");
    }
    assert!(refusal(r#"{"a":"b"}"#).contains("this is JSON, not a text"));
    assert!(refusal(format!("{first}\n{{\"a\":1}}")).contains("record 2 has no key `text`"));
    assert!(refusal(format!("{first}\n{{\"a\"\n")).contains("at line 3"));
}

#[test]
fn gzip_is_unpacked_and_other_packings_are_named() {
    assert_eq!(words([gzip(b"um "), gzip(b"dois")].concat()), "um dois");
    let packed = gzip(b"um texto que foi cortado");
    assert!(refusal(&packed[..packed.len() - 6]).contains("the gzip file cannot be read"));
    assert!(refusal(b"BZh91AY&SY").contains("compressed with bzip2"));
}

#[test]
fn gzip_stops_at_the_limit_of_its_growth() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(&vec![b'a'; 1_000_000]).unwrap();
    let message = refusal(packer.finish().unwrap().repeat(101));
    assert!(
        message.contains("more than 100 MB, past the limit"),
        "{message}"
    );
}
