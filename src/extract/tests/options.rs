use super::*;

fn words_as(format: &str, source: &str) -> String {
    collapse(&try_read(source, &read_as(format)).unwrap()[0].text)
}

#[test]
fn a_named_format_overrules_detection() {
    let source = "Um _moinho_ [Illustration: roda] velho";
    assert_eq!(read(source).format, "gutenberg");
    let text = try_read(source, &read_as("Plain")).unwrap().remove(0);
    assert_eq!(text.format, "plain");
    assert_eq!(text.text, source);
    assert_eq!(words_as("GUTENBERG", "Um _moinho_"), "Um moinho");
    assert_eq!(words_as("raw", "<p>um</p>"), "<p>um</p>");
    assert_eq!(
        words_as("tei", "<carta><p>um<note>x</note></p></carta>"),
        "um"
    );
    assert!(try_read(source, &read_as("epub")).is_err());
}

#[test]
fn raw_overrules_the_format_that_a_source_names() {
    let options = ReadOptions {
        raw: true,
        ..read_as("wikisource")
    };
    assert_eq!(
        try_read("<p>um</p>", &options).unwrap()[0].text,
        "<p>um</p>"
    );
}

#[test]
fn an_unknown_format_or_encoding_is_a_faulty_setting() {
    let unknown_encoding = ReadOptions {
        encoding: Some("utf-9".to_owned()),
        ..ReadOptions::default()
    };
    for options in [read_as("pdf"), unknown_encoding] {
        assert!(matches!(options.check(), Err(Error::Setting(_))));
        assert!(matches!(
            options.read("file", b"um", &()),
            Err(Error::Setting(_))
        ));
    }
    let message = format_named("pdf").unwrap_err().to_string();
    assert!(
        message.contains(&ReadOptions::formats().join(", ")),
        "{message}"
    );
    assert!(message.contains("wikisource") && message.contains("raw"));
}

#[test]
fn options_are_read_from_what_differs_from_the_default() {
    let options: ReadOptions = serde_json::from_str(r#"{"encoding": "macintosh"}"#).unwrap();
    assert_eq!(options.read("file", b"m\x8bo", &()).unwrap()[0].body, "mão");
}

#[test]
fn bare_sections_of_a_wiki_read_as_a_saved_page_does() {
    let sections = "<section><span id='ws-year' class='ws-data'>1911</span><p>The mil-\nler</p>\
                    </section>\n<section><p>slept.</p></section>\n";
    let page = format!("<html><body><div id='mw-content-text'>\n{sections}</div></body></html>");
    let saved = read(page);
    let bare = try_read(sections, &read_as("wikisource"))
        .unwrap()
        .remove(0);
    assert_eq!(bare.text, "The miller\n\nslept.\n");
    assert_eq!(bare.text, saved.text);
    assert_eq!(bare.metadata, saved.metadata);
}

#[test]
fn categories_give_the_year_and_the_genre() {
    let mut metadata = Metadata::default();
    let categories = ["Category:1911_works", "Short stories"].map(str::to_owned);
    offer_categories(&categories, &mut metadata);
    assert_eq!(
        ["year", "genre", "form"].map(|field| metadata.get(field)),
        [Some("1911"), Some("fiction"), Some("prose")]
    );
}

#[test]
fn csnag_is_read_without_the_marks_by_which_it_is_recognised() {
    for source in [
        "<html><p>Roghchlár</p><textarea>Bhí fear ann.</textarea></html>",
        "<form>Roghchlár <TEXTAREA>Bhí fear ann.</TEXTAREA></form>",
        "<B Leabhar>\r\nBhí fear ann.",
    ] {
        assert_eq!(words_as("csnag", source), "Bhí fear ann.");
    }
}
