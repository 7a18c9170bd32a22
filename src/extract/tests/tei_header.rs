use super::*;

fn described<const N: usize>(header: &str, names: [&str; N]) -> [String; N] {
    fields(tei(header, "<p>texto</p>"), names)
}

fn file(title_statement: &str, source: &str) -> String {
    format!(
        "<fileDesc><titleStmt>{title_statement}</titleStmt><sourceDesc>{source}</sourceDesc>\
         </fileDesc>"
    )
}

#[test]
fn a_work_is_dated_wherever_its_date_is_stated() {
    for (header, year) in [
        ("<creation><date notAfter='1100'/></creation>", "until 1100"),
        (
            "<creation><date type='copy' when='1300'/><date from='1175' to='1200'/></creation>",
            "1175-1200",
        ),
        (
            "<origin><origDate notBefore-custom='-0500' notAfter-custom='-0480'/></origin>",
            "500 BC-480 BC",
        ),
        (
            "<origin><origDate when-custom='1325' datingMethod='#hijri'/></origin>",
            "-",
        ),
        ("<creation><date>600</date></creation>", "-"),
        (
            "<meeting/><settingDesc><setting><date when='1931-05-04'/></setting></settingDesc>",
            "1931",
        ),
        (
            "<settingDesc><setting><date when='1385'/></setting></settingDesc>",
            "-",
        ),
        (
            "<correspAction type='received'><date when='1801'/></correspAction><correspAction \
             type='sent'><date when='1800-12-30'/></correspAction>",
            "1800",
        ),
        (
            "<sourceDesc><listEvent><event type='print' when='1855'/><event type='premiere' \
             when='1854'/></listEvent></sourceDesc>",
            "1854",
        ),
        (
            "<titleStmt><editor>Eu</editor></titleStmt><sourceDesc><edition n='1'/><date \
             type='publication'>1841</date></sourceDesc>",
            "1841",
        ),
        (
            "<titleStmt><title>Ao irmão, 3 de maio de 1888</title></titleStmt>",
            "1888",
        ),
    ] {
        assert_eq!(described(header, ["year"]), [year], "{header}");
    }
}

#[test]
fn a_scholars_edition_or_life_is_never_the_works() {
    let printed = "<bibl><date>1878</date></bibl>";
    for (title_statement, author, year) in [
        (
            "<title>Lendas</title><author>Sá, Rui, ed. 1850-1909</author>",
            "-",
            "-",
        ),
        (
            "<title>Legenden, herausgegeben von R. Berg</title><author>Berg, Rolf</author>",
            "-",
            "-",
        ),
        (
            "<title>A Middle English poem</title><author>Hill, Tom, 1830-1890</author>",
            "-",
            "-",
        ),
        (
            "<title>Papers, 1290-1483</title><author>Hill, Tom</author>",
            "Hill, Tom",
            "-",
        ),
        (
            "<title>Tales</title><author>Hill, Tom, d. 1400.</author>",
            "Hill, Tom",
            "1340-1400",
        ),
        (
            "<title>Tales</title><author>Hill, Tom</author>",
            "Hill, Tom",
            "1878",
        ),
    ] {
        assert_eq!(
            described(
                &file(title_statement, printed),
                ["author", "year", "edition_year"]
            ),
            [author, year, "1878"]
        );
    }
    let digital =
        file("", "<bibl><date>1994</date></bibl>") + "<creation><date>1994</date></creation>";
    assert_eq!(described(&digital, ["year"]), ["-"]);
    let cited = file(
        "",
        "<bibl>Obras, vol. 2. Porto: Lello, 1954, p. 1203.</bibl>",
    );
    assert_eq!(described(&cited, ["year", "edition_year"]), ["-", "1954"]);
}

#[test]
fn all_authors_and_translators_are_read() {
    let people = "<author><persName><surname>Lobo</surname><forename>Ana</forename></persName>\
     </author>\
        <author>Rui Sá<idno>Q1</idno></author><author role='illustrator'>Gil</author>\
        <editor role='translator'>Eva Luz (1800-1860)</editor><editor>Outro</editor>";
    assert_eq!(
        described(&file(people, ""), ["author", "translator", "year"]),
        ["Lobo, Ana; Rui Sá", "Eva Luz", "1820-1860"]
    );
    let translated = "<div><p>texto</p></div><div type='translation'><p>text</p></div>";
    assert_eq!(
        fields(tei(&file(people, ""), translated), ["translator"]),
        ["-"]
    );
    let received = file(
        "<title>Ana Lobo to Rui Sá</title><author>Rui Sá</author>",
        "<author>Ana Lobo</author>",
    );
    assert_eq!(described(&received, ["author"]), ["Ana Lobo"]);
    let letter = "<correspDesc><correspAction type='sent'><persName>Ana Lobo</persName>\
     </correspAction></correspDesc>";
    assert_eq!(
        described(letter, ["author", "subgenre"]),
        ["Ana Lobo", "letter"]
    );
}

#[test]
fn spelling_subgenre_and_form_are_read() {
    let header = "<editorialDecl><p>A ortografia foi actualizada.</p></editorialDecl><keywords>\
        <term type='text.form'>verse</term>\
        <term type='text.genre.subgenre'>pastoral</term></keywords>";
    assert_eq!(
        described(header, ["spelling", "form", "subgenre"]),
        ["modernised", "verse", "pastoral"]
    );
    assert_eq!(
        described("<classCode>Q80930</classCode>", ["form", "subgenre"]),
        ["drama", "tragedy"]
    );
}
