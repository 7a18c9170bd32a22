use super::*;

#[test]
fn words_stay_whole_in_tei() {
    for (body, expected) in [
        (
            "<p>ba-<lb break='no'/>rões e mo\n <pb break='no'/><fw>12</fw>\n <lb \
             break='no'/>inho<lb/>velho</p>",
            "barões e moinho velho",
        ),
        (
            "<p><hi>E</hi>ra q<ex>ue</ex> co<g>\u{304}</g>\n <g \
             ref='char:EOLhyphen'/>ta<note>nota</note> <del>não</del>bem</p>",
            "Era que cōta bem",
        ),
        ("<p>cora-<lb/>ção e ca<pb/>sa</p>", "coração e casa"),
        (
            "<s><w>bo</w><pc>!</pc> <pc>“</pc> <w>rekel</w></s>",
            "bo! “ rekel",
        ),
        (
            "<ab><lb/><gap unit='character'/> <w>aqui</w> <w>jaz</w><gap unit='character'/> \
             <w>f<gap unit='chars'/><supplied>il</supplied>ho</w></ab>",
            "aqui jaz filho",
        ),
        (
            "<p><ruby><rb>山</rb><rt>やま</rt></ruby>は<gap unit='char'/>高い</p>",
            "山は高い",
        ),
        (
            "<p>uma ca<gap extent='1 letter'><desc>•</desc></gap>a velha</p>",
            "uma velha",
        ),
        (
            "<l><app><rdg wit='#A'>mha</rdg><rdg wit='#B'>minha</rdg></app> <app><rdg \
             wit='#B'>senhora</rdg><rdg wit='#A'>senhor</rdg></app></l>",
            "mha senhor",
        ),
        (
            "<sp><speaker>Rei</speaker><p>disse <foreign>amen</foreign> e <q \
             xml:lang='la'>vale</q> <q xml:lang='por'>foi</q></p></sp>",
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
        "<p><choice>\n<reg>ele</reg> <orig>elle</orig></choice> <sic \
         corr='veio'>vieo</sic> <choice><abbr>q.</abbr><expan>que</expan></choice></p>",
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
            "<fileDesc><titleStmt><author>Sá, Ana (1601-1660)</author></titleStmt>\
             <publicationStmt><date>2004</date></publicationStmt>\
             <sourceDesc>{source}</sourceDesc></fileDesc>"
        );
        let metadata = read(tei(&header, "<p>texto</p>")).metadata;
        ["year", "edition_year"].map(|field| metadata.get(field).unwrap_or("-").to_owned())
    };
    assert_eq!(
        dates(
            "<bibl type='printSource'><date>1950</date></bibl><bibl type='firstEdition'>\
             <date when='1640'/></bibl>"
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
        "<TEI.2><teiHeader><language id='lat'/></teiHeader><TEXT><BODY><P>It was the end \
         of the day, and he said <q lang='lat'>vale</q> to her.</P></BODY></TEXT></TEI.2>",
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

fn members(corpus: &str, options: &ReadOptions) -> Vec<Member> {
    let texts = try_read(format!("<teiCorpus>{corpus}</teiCorpus>"), options).unwrap();
    texts.into_iter().map(|text| text.member.unwrap()).collect()
}

#[test]
fn a_member_is_known_by_its_id_and_numbered_among_all() {
    let corpus = "<TEI id='old' xml:id='a'><p>um</p></TEI><TEI/>\
                  <TEI.2 id='b'><p>dois</p></TEI.2><TEI xml:id='a'><p>três</p></TEI>";
    let found: Vec<String> = members(corpus, &ReadOptions::default())
        .iter()
        .map(|member| format!("{} {}", member.number, member.key))
        .collect();
    assert_eq!(found, ["1 a", "3 b", "4 a~2"]);
    assert_eq!(read(tei("", "<p>só</p>")).member, None);
}

#[test]
fn a_member_without_an_id_is_known_by_its_own_markup() {
    let options = ReadOptions::default();
    let member = "<TEI>\n<p>um <stage>sai</stage></p>\n</TEI>";
    let key = members(member, &options).remove(0).key;
    // The opening of the SHA-256 of `TEI>⏎<p>um <stage>sai</stage></p>⏎`.
    assert_eq!(key, "5f6ce16b968462e7");

    let moved = format!(
        "{}\n {}\n",
        tei("", "<p>outro</p>"),
        member.replace('\n', "\r\n  ")
    );
    let no_stage = ReadOptions {
        no_stage: true,
        ..ReadOptions::default()
    };
    assert_eq!(members(&moved, &no_stage)[1].key, key);
    assert_ne!(members(&member.replace("um", "uma"), &options)[0].key, key);
}

#[test]
fn the_language_asked_for_chooses_the_passages_however_it_is_spelt() {
    let source = "\u{feff}<TEI><p xml:lang='la'>vale</p><p xml:lang='por'>adeus</p></TEI>";
    let utf16: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for language in ["pt", "Portuguese", "pt-PT", "português"] {
        let options = ReadOptions {
            language: Some(language.to_owned()),
            ..ReadOptions::default()
        };
        let text = try_read(&utf16, &options).unwrap().remove(0);
        assert_eq!(text.text, "adeus\n", "{language}");
        assert_eq!(text.metadata.get("language"), Some("pt"));
    }
    assert!(read(&utf16).depends_on_language);
    assert!(!read("<p lang='la'>vale</p>").depends_on_language);
}

#[test]
fn the_edition_is_the_text_whatever_the_root_declares() {
    let source = "<TEI xml:lang='en'><text><body><head>A lamp</head><div type='edition' \
     xml:lang='la'><ab><expan><abbr>f<am>f</am></abbr><ex>ecit</ex></expan> Felix<bibl>CIL \
     1</bibl></ab></div><div type='edition' subtype='lemmas'>facio</div><div \
     type='translation' xml:lang='en'>Felix made it</div><div type='history'>Found</div></body>\
     </text></TEI>";
    assert_eq!(
        (words(source), fields(source, ["language"])),
        ("fecit Felix".to_owned(), ["la".to_owned()])
    );
    let english = ReadOptions {
        language: Some("en".to_owned()),
        ..ReadOptions::default()
    };
    assert_eq!(
        try_read(source, &english).unwrap()[0].text,
        "Felix made it\n"
    );
}

#[test]
fn an_editors_divisions_go_unless_they_are_all_there_is() {
    for (body, expected) in [
        (
            "<div><p>carta</p></div><div type='translation'><p>a much longer letter</p></div>",
            "carta",
        ),
        (
            "<div><bibl>Ed. 1930</bibl><p>como diz <bibl>Job</bibl></p></div><div \
             type='app'>diz] dis</div>",
            "como diz Job",
        ),
        (
            "<head>Livro</head><div type='translation'><p>tradução</p></div>",
            "Livro tradução",
        ),
        (
            "<p><name><reg>Lisbon (city)</reg>Lixboa</name><ref type='noteAnchor'>1</ref> \
             <restore><del>sim</del></restore></p>",
            "Lixboa sim",
        ),
    ] {
        assert_eq!(words(tei("", body)), expected);
    }
}

#[test]
fn one_level_of_a_word_is_read() {
    let source = tei(
        "",
        "<p><w><choice>\n<me:facs>h&bar;</me:facs>\n<me:dipl>h<ex>ann</ex></me:dipl>\n\
         <me:norm>hann</me:norm></choice></w> \
         <w>\n<me:facs>&vins;a<lb/>&rrot;</me:facs>\n<me:dipl/>\n<me:norm>var</me:norm>\n</w> \
         <tok nform='que' fform='que'>q</tok><tok>,</tok> <w xml:lang='la'>&aeligacute;</w></p>",
    );
    assert_eq!(words(&source), "hann ꝩaꝛ q, ǽ");
    let regularised = ReadOptions {
        regularised: true,
        ..ReadOptions::default()
    };
    assert_eq!(
        try_read(&source, &regularised).unwrap()[0].text,
        "hann var que, ǽ\n"
    );
    assert_eq!(
        words(tei("", "<p>uma ca&estranha;a velha</p>")),
        "uma velha"
    );
}

#[test]
fn several_documents_in_a_file_are_several_texts() {
    let texts = |source: String| -> Vec<String> {
        let texts = try_read(source, &ReadOptions::default()).unwrap();
        let described = |text: &Extracted| {
            format!(
                "{} {}",
                text.text.trim(),
                text.metadata.get("year").unwrap_or("-")
            )
        };
        texts.iter().map(described).collect()
    };
    assert_eq!(
        texts([tei("", "<p>um</p>"), tei("", "<p>dois</p>")].join("\n<?xml version='1.0'?>")),
        ["um -", "dois -"]
    );
    let group = |front: [&str; 2]| {
        let text = |front| format!("<text><front>{front}</front><body><p>do</p></body></text>");
        format!(
            "<TEI><text><group>{}</group></text></TEI>",
            front.map(text).concat()
        )
    };
    assert_eq!(
        texts(group([
            "<docDate when='1201'/>",
            "<docDate>mai 1230</docDate>"
        ])),
        ["do 1201", "do 1230"]
    );
    assert_eq!(texts(group(["", ""])), ["do\n\ndo -"]);
}

#[test]
fn a_letter_keeps_its_greeting_wherever_it_stands() {
    let source = "<TEI><text><front><div type='salute'>Amigo</div><div>Resumo</div></front>\
     <body><p>vem</p></body><back><closer>Adeus</closer></back></text></TEI>";
    assert_eq!(words(source), "Amigo vem Adeus");
}
