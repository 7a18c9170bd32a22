use proptest::prelude::*;

use super::*;
use crate::model::text::{decode, decode_stream, encoding_named};

const PORTUGUESE: &str = "A avó não pôs o pão à mesa, e o capitão já saíra da estação.";
const POLISH: &str = "Mały żółw szedł wąską ścieżką, a gęś płynęła środkiem rzeki.";
const RUSSIAN: &str = "Старый мельник вышел к реке и долго смотрел на воду.";

fn encoded(text: &str, label: &str) -> Vec<u8> {
    encoding_named(label).unwrap().encode(text).unwrap()
}

fn read_as(bytes: &[u8], label: &str) -> String {
    let encoding = encoding_named(label).unwrap();
    decode(bytes, Some(encoding)).0.into_owned()
}

fn garbling(bytes: impl AsRef<[u8]>) -> Option<Garbling> {
    let (text, used) = decode(bytes.as_ref(), None);
    Decoding::new(bytes.as_ref(), used, false).garbling(&text)
}

#[test]
fn a_mark_beats_the_user_who_beats_utf8_which_beats_a_declaration() {
    assert_eq!(read_as("\u{feff}pão".as_bytes(), "cp850"), "pão");
    assert_eq!(read_as("pão".as_bytes(), "latin-1"), "pÃ£o");
    let declared = "<?xml version='1.0' encoding='ISO-8859-2'?><a>pão</a>";
    assert_eq!(decode(declared.as_bytes(), None).0, declared);
}

#[test]
fn a_declaration_beats_the_detector() {
    for (opening, label) in [
        ("<?xml version=\"1.0\" encoding=\"ISO-8859-15\"?>", "latin9"),
        ("<html><head><META charset=macintosh>", "MacRoman"),
        ("<meta content='text/html; charset=iso-8859-16'>", "latin10"),
        ("Title: Un\r\nCharacter set encoding: ISO Latin-9\r\n", "l9"),
        ("Character set encoding: ASCII\n", "cp1252"),
        ("<?xml version='1.0' encoding='UTF-16'?>", "cp1252"),
        ("Il écrit <meta charset=koi8-r>. ", "cp1252"),
    ] {
        let text = format!("{opening}Le cœur de l'été à côté de la fenêtre");
        assert_eq!(decode(encoded(&text, label), None).0, text);
    }
}

#[test]
fn the_detector_leans_to_no_language() {
    for (text, label) in [(PORTUGUESE, "cp1252"), (POLISH, "l2"), (RUSSIAN, "koi8-r")] {
        assert_eq!(decode(encoded(text, label), None).0, text);
        assert!(garbling(encoded(text, label)).is_none());
    }
}

#[test]
fn code_pages_go_by_their_usual_names() {
    for label in ["850", "CP850", "cp-850", "IBM 850"] {
        assert_eq!(read_as(b"p\xc6o", label), "pão");
    }
    assert!(encoding_named("windows-850").is_err());
    let stream = decode_stream(&b"p\x82"[..], encoding_named("437").ok());
    assert_eq!(stream.map(Result::unwrap).collect::<String>(), "pé");
}

#[test]
fn a_misread_file_is_told_the_encoding_that_reads_it() {
    let falsely = |text| format!("<?xml version='1.0' encoding='utf-8'?><p>{text}</p>");
    for (text, label) in [
        (PORTUGUESE.to_owned(), "cp850"),
        (PORTUGUESE.to_owned(), "macintosh"),
        ("Ma sœur a un œuf et un nœud, déjà.".to_owned(), "latin9"),
        ("Die Tür des Bäckers öffnet früh.".to_owned(), "cp437"),
        (falsely(POLISH), "latin2"),
        (falsely(RUSSIAN), "windows-1251"),
    ] {
        let bytes = encoded(&text, label);
        let found = garbling(&bytes).expect(label);
        assert!(found.is_grave);
        let Cure::ReadAs(cure) = found.cure else {
            panic!("{label}: {found:?}")
        };
        assert_eq!(decode(&bytes, Some(cure)).0, text);
    }
}

#[test]
fn utf8_with_a_stray_byte_is_cured_by_naming_it() {
    for text in [PORTUGUESE, POLISH, RUSSIAN, "老人走到河边看水。"] {
        let bytes = [text.as_bytes(), b" \xa3 2"].concat();
        let found = garbling(&bytes).unwrap();
        assert_eq!(
            (found.is_grave, found.cure),
            (true, Cure::ReadAs(Encoding::utf8()))
        );
        let cured =
            Decoding::new(&bytes, Encoding::utf8(), true).garbling(&read_as(&bytes, "utf8"));
        assert!(!cured.unwrap().is_grave, "{text}");
    }
}

#[test]
fn text_that_was_garbled_before_has_no_cure() {
    let mut texts = vec![
        "o p\u{fffd}o, a m\u{fffd}o e o c\u{fffd}o".to_owned(),
        "disse \u{93}sim\u{94} e d\u{92}ali".to_owned(),
        "la s½ur, le c½ur, l'½uvre".to_owned(),
        read_as(&encoded(PORTUGUESE, "mac"), "cp1252"),
    ];
    for text in [PORTUGUESE, POLISH, RUSSIAN, "ὁ γέρων ἦλθεν", "老人走到河边"] {
        for mistaken in ["cp1252", "cp1251", "mac", "cp850"] {
            texts.push(read_as(text.as_bytes(), mistaken));
        }
    }
    for text in texts {
        let found = garbling(&text).expect(&text);
        assert_eq!(
            (found.is_grave, found.cure),
            (true, Cure::Unknown),
            "{text}"
        );
    }
}

#[test]
fn a_guess_from_a_few_letters_must_be_confirmed() {
    let bytes = b"de manh\xe3";
    let guess = encoding_named("windows-1250").unwrap();
    let found = |is_given| Decoding::new(bytes, guess, is_given).garbling("de manhă");
    assert_eq!(
        found(false).unwrap().warning(),
        "garbled text: 1 place, such as “de manhă”; if that is wrong, read it with \
         `--encoding windows-1252` or `dair set TEXT encoding=windows-1252`; \
         if it is right, name the encoding windows-1250"
    );
    assert!(found(true).is_none());
}

#[test]
fn a_few_bad_characters_do_not_cost_a_long_text() {
    let with_words = |words: usize| garbling("mÃ£o ".repeat(3) + &"casa ".repeat(words - 3));
    assert!(with_words(1500).unwrap().is_grave);
    let found = with_words(1501).unwrap();
    assert_eq!((found.is_grave, found.places), (false, 3));
    assert_eq!(grave_garbling(&[found.warning()]), None);
}

#[test]
fn old_spelling_and_typography_are_not_garbled() {
    for text in [
        "þe kniȝt ¶ þer¶fore w¹th q³ yᵉ ꝑa ꝯtra ⁊ h∣ere lo¬ue læ¯tenn ",
        "Lxxªix nºs dõ Sñr.ª algŨa d´agua cora‹ç›ão col·legi ",
        "«A IRMÃ» AMANHÃ… MAÇÃ—disse lá»… café…» été\u{a0}» daß“ Úžas VÝŠE PÅ» ",
        "na hÉireann i nÁth an tÓr ",
        "½d. 2½lbs dijo¡ay! pues¿qué? ",
        "it’s a bed–its “end”—so ",
        "l’école d’Émile qu’à ",
        "старыйМельник вышел к реке ",
        "Её Ні Її Россiя мiръ ",
    ] {
        let text = text.repeat(5);
        assert!(garbling(&text).is_none(), "{text}");
        for label in ["cp1252", "cp1251"] {
            let used = encoding_named(label).unwrap();
            if let Some(bytes) = used.encode(&text) {
                assert!(
                    Decoding::new(&bytes, used, true).garbling(&text).is_none(),
                    "{text}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_named_cure_leaves_a_text_that_is_used(
        bytes in prop::collection::vec(prop_oneof![97..100u8, Just(32u8), 128..=255u8], 0..40)
    ) {
        if let Some(Cure::ReadAs(cure)) = garbling(&bytes).map(|found| found.cure) {
            let (text, used) = decode(&bytes, Some(cure));
            let left = Decoding::new(&bytes, used, true).garbling(&text);
            prop_assert!(left.is_none_or(|left| !left.is_grave));
        }
    }
}
