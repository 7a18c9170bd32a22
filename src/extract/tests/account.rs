use super::*;

fn account(source: &str) -> Vec<(&'static str, u64)> {
    let dropped = read(source).dropped;
    dropped
        .words()
        .map(|(reason, words)| (reason.name(), words))
        .collect()
}

#[test]
fn every_reader_accounts_for_what_it_drops() {
    let body = "<sp><speaker>O Rei</speaker><p>disse <foreign>sic transit</foreign> que \
        <del>não</del> <choice><orig>hia</orig><reg>ia</reg></choice><note>uma<lb/>nota</note> \
        ca<gap unit='char'/>a embora, e foi para muito longe</p></sp>";
    assert_eq!(
        account(&tei("<title>Auto</title>", body)),
        [
            ("header", 1),
            ("front_matter", 1),
            ("notes", 2),
            ("other_language", 2),
            ("other_readings", 1),
            ("deleted", 1),
            ("damaged_words", 1),
            ("speaker_labels", 2)
        ]
    );
    assert_eq!(
        account(
            "<html><script>var x</script><nav>casa</nav><main><p>era uma vez um rei<aside>uma \
             nota</aside></main>rodapé</html>"
        ),
        [("notes", 2), ("page_furniture", 2)]
    );
    assert_eq!(
        account("\\nome Pero Anes\n\\txt\nera uma vez [12v] um rei\n"),
        [("header", 2), ("page_furniture", 1)]
    );
    assert_eq!(
        account("{RMK: um dois.}\n{CB1.\nera vna vez (no) vn rey {LAT. amen}\n{CW. el}}"),
        [
            ("transcribers_notes", 2),
            ("other_language", 1),
            ("deleted", 1),
            ("page_furniture", 1)
        ]
    );
}

#[test]
fn the_user_is_told_where_the_text_may_have_been_missed() {
    let mostly_notes = tei(
        "",
        "<p>sim<note>esta nota é muito mais longa do que o texto</note></p>",
    );
    assert_eq!(
        read(mostly_notes).warnings,
        [
            "most of the body was left out: 1 word kept, and 10 went as notes; --dropped shows \
             what went"
        ]
    );
    let english = "It was the end of the day, and he said so to her. ".repeat(9);
    let misdeclared = format!("<TEI><text xml:lang='pt'><p>{english}</p></text></TEI>");
    assert!(read(misdeclared).warnings[0].starts_with("what was kept does not read as Portuguese"));
    assert!(refusal(tei("", "<note>só notas</note>")).contains("(1 as front matter, 2 as notes)"));
}

#[test]
fn lines_are_dropped_by_a_pattern_before_words_are_rejoined() {
    let options = |pattern: &str| ReadOptions {
        drop_lines: Some(pattern.to_owned()),
        ..ReadOptions::default()
    };
    let text = try_read("o cora-\nPÁGINA 12\nção\n", &options(r"^PÁGINA \d+$"))
        .unwrap()
        .remove(0);
    assert_eq!(
        (text.text.trim(), text.dropped.of(Reason::Pattern).trim()),
        ("o coração", "PÁGINA 12")
    );
    assert!(
        try_read("um", &options("("))
            .unwrap_err()
            .contains("not valid")
    );
}

#[test]
fn a_line_with_an_unknown_marker_is_text() {
    assert_eq!(
        words(
            "\\id MAT\n\\c 1\n\\p\n\\v 1 Havia um \\w rei|lemma=\"rei\"\\w*\\f + \\ft nota\\f* \
             velho \\v 2 que\n\\q1 cantava\n"
        ),
        "Havia um rei velho que cantava"
    );
    assert_eq!(
        words("\\ref 001\n\\tx bhí fear ann\n\\ge was man there\n\\ft There was a man\n"),
        "bhí fear ann"
    );
}

#[test]
fn formatting_that_is_never_closed_costs_nothing() {
    let paragraphs: String = (0..200)
        .map(|n| format!("<p><font id=c{n}>casa "))
        .collect();
    let page = page::parse(&paragraphs).unwrap();
    assert!(page.tree.nodes().count() < 500);
    assert_eq!(words(format!("<html>{paragraphs}")).split(' ').count(), 200);
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn each_word_of_a_tei_file_is_kept_or_accounted_for(
        elements in prop::collection::vec(prop::sample::select(vec![
            "p", "l", "note", "del", "fw", "foreign", "hi", "speaker", "figure", "rdg", "bibl",
            "div type='translation'", "div type='app'", "q xml:lang='la'", "w", "choice", "expan",
        ]), 1..12),
    ) {
        let mut body = "<p>palavra</p>".to_owned();
        for element in &elements {
            let name = element.split(' ').next().unwrap();
            body += &format!(" <{element}>palavra</{name}> ");
        }
        let text = read(format!("<TEI><text xml:lang='pt'><body>{body}</body></text></TEI>"));
        let dropped: u64 = text.dropped.words().map(|(_, words)| words).sum();
        let kept = text.text.split_whitespace().count();
        prop_assert_eq!(kept + dropped as usize, elements.len() + 1);
    }
}
