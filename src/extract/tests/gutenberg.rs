use super::*;

const LICENCE: &str =
    "\n\nThe Project Gutenberg terms follow.\n\nAsk Project Gutenberg about them.\n";

fn book(body: &str) -> String {
    format!(
        "{HEADER}*** START OF THE PROJECT GUTENBERG EBOOK O\nMOINHO ***\n\n{body}\n\nEnd \
         of Project Gutenberg's O Moinho\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***{LICENCE}"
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
            "{HEADER}*END*THE SMALL PRINT! Ver.1*END*\n\nThis etext was prepared by a \
             volunteer\n\n{body}\n"
        ),
        format!("{HEADER}{body}\n\n*** END OF THIS PROJECT GUTENBERG EBOOK ***{LICENCE}"),
        format!(
            "*** START OF THE PROJECT GUTENBERG EBOOK 1 ***\n{body}\n*** END OF THE \
             PROJECT GUTENBERG EBOOK 1 ***"
        ),
    ] {
        assert_eq!(words(&source), body, "{source}");
    }
    let metadata = read(book(body)).metadata;
    assert_eq!(
        ["title", "author", "language", "year"].map(|field| metadata.get(field)),
        [Some("O Moinho"), Some("anonymous"), Some("pt"), None]
    );
}

#[test]
fn gutenbergs_notes_and_markup_go_and_the_body_stays() {
    let text = read(book(
        "NOTA DE TRANSCRIPCIÓN\n\n  * La ortografía no ha\n  sido modernizada.\n\nHavia \
         h[~u]a _velha_[1] no *moinho*.[Illustration: a\n\nroda]\n\n\
         [1] Assim no original.\n\n[Footnote A: longa [sic] nota]\n\n[2] Ella \
         fiava.\n\n\n\nLista de erros corrigidos\n\n  |pág. 2 | fiva | fiava |",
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
            "Transcriber's note: Misprints were mended.\n\nThe mill stood still.\n\n\
             [Illustration: never closed\n\nIt rained."
        )),
        "The mill stood still. It rained."
    );
}
