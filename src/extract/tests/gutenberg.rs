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

const PROSE: &str = "A velha fiava todas as noites junto da janela, e o neto lia em voz alta\n\
    as cartas que o pai mandava do outro lado do mar, muito devagar.";

/// Asserts that only the prose is left of a book with this around it.
#[track_caller]
fn assert_only_prose_stays(before: &str, after: &str) {
    let body = format!("{PROSE}\n\n").repeat(60);
    let text = words(book(&format!("{before}{body}{after}")));
    assert_eq!(
        text.replace(&collapse(&body), "PROSE")
            .trim_end_matches(" FIM"),
        "PROSE"
    );
}

#[test]
fn what_stands_before_the_book_goes() {
    for before in [
        "O MOINHO\n\nPOR\n\nANA LOBO\n\n  Quem espera sempre alcança, dizem os velhos da minha \
         terra.\n\nLISBOA\nLivraria Nova\n1907\n\n\n\n",
        "INDICE\n\nO serão        1\nAs cartas     17\n\nO regresso\n\n\n\n",
        "  ############\n\n  Hinweise zur Transkription\n\n  Drei Zeilen fehlen.\n\n  Das Ende \
         auch.\n\n  ############\n\n\n\n",
        "┌──────────────┐\n│ Transcriber’s Notes │\n│ None. │\n└──────────────┘\n\n\n\n",
    ] {
        assert_only_prose_stays(before, "");
    }
}

#[test]
fn what_stands_after_the_book_goes() {
    for after in [
        "FIM\n\n\n\n_Novidades_\n\nO FAROL\n\nUma historia que ninguem larga antes de chegar \
         ao fim.\n\nA SERRA, 1 vol. Preço 500\n",
        "\n\nO FAROL\n\nTerceira edição\n\nUma historia que ninguem larga.\n\nLIVRARIA NOVA\n",
        "FIM\n\n\nTypographia Central, rua Nova\n",
        "\n\nOpmerkingen van de bewerker\n\nTwee regels ontbreken.\n\nfiava\nfiaba\n",
        "\n\nPage 3: «fiba» par «fiava»\nPage 9: «neta» par «neto»\nPage 12: «mr» par «mar»\n",
        "\n\nINDEX.\n\nAveiro, 3, 17\nBraga, 9\n\n\n\nCoimbra, 12\n",
        "\n\nNOTAS\n\n\nPag. 3. O serão era de inverno.\n\nPag. 9. As cartas perderam-se.\n",
    ] {
        assert_only_prose_stays("", after);
    }
}

#[test]
fn an_appendix_a_first_poem_and_a_stage_direction_stay() {
    let body = format!("{PROSE}\n\n").repeat(60);
    let appendix = words(book(&format!("{body}FIM\n\n\n\nAPPENDICE\n\n{PROSE}\n")));
    assert!(appendix.ends_with(&format!("FIM APPENDICE {}", collapse(PROSE))));
    let poem = "  Vai a lua sobre o rio,\n  vai o rio para o mar,\n  e eu fico.";
    assert_eq!(
        words(book(&format!("{poem}\n\n1870\n\n{PROSE}"))),
        collapse(&format!("{poem} {PROSE}"))
    );
    assert_eq!(
        words(book("Vem ahi. [Music within.] Ouves?")),
        "Vem ahi. [Music within.] Ouves?"
    );
    let plain = "Produced by the sun and the rain, the corn stood high.\n\nIt was _cut_.\n";
    assert_eq!(read(plain).text, plain);
}

#[test]
fn a_note_goes_whole_and_a_numbered_paragraph_stays() {
    for (source, expected) in [
        (
            "Um[1] e dois[2].\n\n\n\nNOTAS:\n\n[1] Primeira.\n\nE continua.\n\n[2] Segunda:\n\
             \n    um verso\n",
            "Um e dois.",
        ),
        (
            "Um(1), dois(2), tres(3).\n\n(1) A.\n\n(2) B.\n\n(3) C.\n\nQuatro.",
            "Um, dois, tres. Quatro.",
        ),
        (
            "Ha razões: (1) esta.\n\n(1) Primeira.\n\n(2) Segunda.",
            "Ha razões: (1) esta. (1) Primeira. (2) Segunda.",
        ),
        (
            "Um[a] fim.\n\n[Fußnote a: nota]\n\n[Przypis 2: nota]",
            "Um fim.",
        ),
        (
            "Um[1].\n\nFootnote 1:\n\n  Nota.\n\n  Mais.\n\nDois.",
            "Um. Dois.",
        ),
        (
            "Han gick [Ett ortnamn. Suom. huom.] hem (Sic.--Ed.) igen.",
            "Han gick hem igen.",
        ),
    ] {
        assert_eq!(words(book(source)), expected);
    }
}

#[test]
fn markup_never_changes_spelling() {
    for (source, expected) in [
        (
            "Ella ~nunca~ fiava, ~e elle~ lia no ~guarda~sol.",
            "Ella nunca fiava, e elle lia no guardasol.",
        ),
        (
            "Um $moinho$ e um #rio#, por $5.",
            "Um moinho e um rio, por $5.",
        ),
        ("kowa=onni ja aamu=ilma", "kowa=onni ja aamu=ilma"),
        ("h~ua vez // outra vez", "hũa vez // outra vez"),
        ("A Ros(in)a[XVII] q[ue] fiava", "A Ros(in)a[XVII] que fiava"),
    ] {
        assert_eq!(words(book(source)), expected);
    }
    assert_eq!(words("sagte ~nein~ dazu"), "sagte ~nein~ dazu");
}

#[test]
fn a_note_on_spelling_is_read_claim_by_claim() {
    for (note, spelling) in [
        ("Spelling retained, punctuation modernized.", "-"),
        ("Punctuation was modernized but the spelling was kept.", "-"),
        (
            "No attempt was made to standardise and modernize the spelling.",
            "-",
        ),
        (
            "Spelling, capitalisation and punctuation have been modernized.",
            "modernised",
        ),
        ("We modernized punctuation and spelling.", "modernised"),
    ] {
        let source = book(&format!("[Transcriber's Note: {note}]\n\n{PROSE}"));
        assert_eq!(fields(source, ["spelling"]), [spelling], "{note}");
    }
}

#[test]
fn a_book_without_header_fields_is_described_by_its_title_page() {
    let names = [
        "title",
        "author",
        "translator",
        "language",
        "year",
        "edition_year",
    ];
    let bare = format!(
        "*** START OF THE PROJECT GUTENBERG EBOOK O MOINHO ***\n\n[Transcriber's note: O Moinho \
         (1885).]\n\nO MOINHO\n\nPor Ana Lobo\n\nTraducção de Rui Sá\n\nPorto, 1907\n\n\n\n\
         PREFACIO\n\nMarço de 1909.\n\n{PROSE}\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***"
    );
    assert_eq!(
        fields(bare, names),
        ["O MOINHO", "Ana Lobo", "Rui Sá", "pt", "1885", "1907"]
    );
    let old = format!(
        "Die Project Gutenberg Etextes Das Wehr von Ute Berg\n\n#2 in our series by Ute Berg\n\n\
         *END*THE SMALL PRINT!*END*\n\n{PROSE}"
    );
    assert_eq!(fields(old, ["title", "author"]), ["Das Wehr", "Ute Berg"]);
}

#[test]
fn the_world_librarys_licence_goes_wherever_it_stands() {
    let notice = "<<THIS ELECTRONIC VERSION IS LENT\nON TERMS.>>";
    let source = format!(
        "An Etext of Project Gutenberg and a firm.\n\n{notice}\n\n** SMALL PRINT! **\n\nTerms.\n\n\
         [\"Small Print\" V.1]\n\nIt rains.\n\n{notice}\n\nIt stops.\n\nEnd of this Etext of A \
          Play\n"
    );
    assert_eq!(words(source), "It rains. It stops.");
}

#[test]
fn advertisements_go_before_a_title_page_and_after_closing_contents() {
    let chapter = "Era uma vez um moleiro que vivia junto do rio, e que todas as noites\n\
                   ouvia a roda a gemer sem que houvesse agua que a fizesse andar, nem\n\
                   vento.\n\n"
        .repeat(120);
    let praise = "A story that nobody who has once begun it will lay down before the end,\n\
                  and one that the publishers have done well to offer to all readers, of\n\
                  any age.\n\n"
        .repeat(6);
    let page = "\n\nO MOINHO\n\nBY\n\nANA LOBO\n\nLISBOA\n1880\n\n\n\n\n";
    let contents = "\n\n\nCONTENTS\n\nO rio      1\nA roda     9\n\n\n\n\n";
    let source = book(&format!("{praise}{page}{chapter}{contents}{praise}"));
    assert_eq!(words(&source), words(book(&chapter)));

    // A preface may stand before the title page too.
    let preface = &chapter[..chapter.len() / 20];
    let source = book(&format!("{preface}{page}{chapter}"));
    assert!(words(&source).starts_with("Era uma vez"));
    assert_eq!(words(&source).matches("moleiro").count(), 126);
}

#[test]
fn a_note_is_known_by_its_box_or_its_label() {
    let body = "Era uma vez um moleiro.";
    for note in [
        "+------------+\n| On this text: the spelling is the original one, whatever the reader may \
         think of it, and it has been left just as it was found in the book, from the first \
         page to the last, by those who have had the copying of it in their hands, and in \
         their minds, for all of a long winter and the better part of the spring that \
         followed it, and of the summer too |\n+------------+",
        "Note: Greek has been transcribed, and what stood in italics in the margins of the book \
         now stands at the end of the line to which it belongs, after a stroke, so that whoever \
         reads these pages may pass over it or not, as he pleases, and lose little of the story \
         by either course, for it says only what the line has said before it in other words.",
    ] {
        assert_eq!(words(book(&format!("{note}\n\n\n{body}"))), body);
    }
}

#[test]
fn a_chapter_stays_however_many_notes_it_has() {
    let text = "Era uma vez um moleiro[1] que vivia[2] junto do rio[3], e ouvia a roda.";
    let notes = "NOTAS\n\n[1] Um.\n\n[2] Dois.\n\n[3] Tres.";
    for gap in ["", "\n\n\n"] {
        let chapter = format!("{gap}O RIO\n\n\n{text}\n\n\n{notes}\n\n\n");
        let read = words(book(&chapter.repeat(6)));
        assert_eq!(read.matches("um moleiro que vivia").count(), 6);
        assert!(!read.contains("Dois"), "{read}");
    }
}

#[test]
fn a_subscript_is_no_page_number() {
    assert_eq!(words(book("Bebia H_{2}O {37} fria.")), "Bebia H2O fria.");
}

#[test]
fn a_chapter_stays_between_two_blocks_of_notes() {
    for call in ["", "[1]"] {
        let source = book(&format!(
            "Um[1] rei[1].\n\nNOTAS:\n\n[1] Primeira.\n\n\nII\n\nUma{call} rainha.\n\n\
             NOTAS:\n\n[1] Segunda."
        ));
        assert_eq!(words(source), "Um rei. II Uma rainha.");
    }
}
