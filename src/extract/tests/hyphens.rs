use super::*;

#[test]
fn hyphens_of_every_shape_rejoin_a_word() {
    for hyphen in ["-", "‐", "=", "⸗", "¬", "\u{ad}"] {
        assert_eq!(
            words(format!("die Wie{hyphen}\nse ist grün")),
            "die Wiese ist grün"
        );
        assert_eq!(
            words(tei("", &format!("<p>die Wie{hyphen}<lb/>se</p>"))),
            "die Wiese"
        );
    }
}

#[test]
fn real_and_suspended_hyphens_stay() {
    for (source, expected) in [
        (
            "Obst-\nund Weinbau am Ber-\nge",
            "Obst- und Weinbau am Berge",
        ),
        (
            "aus Nord-\nAmerika, ja Nord-Amerika",
            "aus Nord-Amerika, ja Nord-Amerika",
        ),
        (
            "das Rath⸗\nhaus, ein Rath⸗haus",
            "das Rath⸗haus, ein Rath⸗haus",
        ),
        ("passion¬\n=né, сво-\n῾эго", "passionné, сво῾эго"),
        ("he said-\nAnd went", "he said- And went"),
        // Only the text shows that `ja` is a conjunction here, and an ending in `vieja`.
        (
            "maa- ja vesi ja tuli ja ilma, työ-\nja koti",
            "maa- ja vesi ja tuli ja ilma, työ- ja koti",
        ),
        ("la casa vie-\nja", "la casa vieja"),
        (
            "Soy un po-,\nque no ca-\nni se can-\nde la vi-.\n",
            "Soy un po-, que no ca- ni se can- de la vi-.",
        ),
    ] {
        assert_eq!(words(source), expected);
    }
}

#[test]
fn a_long_text_that_divides_no_words_keeps_its_hyphens() {
    let filler = "de man en de vrouw en het zilveren kind\n".repeat(1200);
    assert!(
        words(format!("{filler}het zilver-\nen goudwerk, wereld-\nwijd"))
            .ends_with("het zilver- en goudwerk, wereld-wijd")
    );
}

#[test]
fn the_text_shows_whether_markup_parts_two_words() {
    assert_eq!(
        words(tei(
            "",
            "<p>o rei<pb/>disse que o rei disse, e des<pb/>pois tal<note>n</note>cousa, \
             tal.<note>n</note>Fim</p>"
        )),
        "o rei disse que o rei disse, e despois tal cousa, tal. Fim"
    );
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn rejoining_changes_no_letter_and_leaves_no_seam(
        pieces in "(a|ré|Ob|und|-|=|¬| |,|\n|<pb/>|<lb/>|<note>x</note>){1,30}"
    ) {
        let letters = |text: &str| text.chars().filter(|&c| is_letter(c)).collect::<String>();
        let text = read(tei("", &format!("<p>um {pieces}</p>"))).text;
        let written = crate::pattern!("<note>x</note>|<[pl]b/>").replace_all(&pieces, "");
        prop_assert_eq!(letters(&text), letters(&format!("um{written}")));
        prop_assert!(!text.contains(crate::extract::hyphens::is_seam));
    }
}
