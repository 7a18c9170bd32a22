//! CoNLL-U, vertical files, Penn trees and tagged text.

use super::documents::{dropped, fields, named};
use super::*;

/// Lines of `id form misc` as ten columns. Comments and blank lines stay as they are.
fn conllu(lines: &[&str]) -> String {
    let columns = |line: &&str| match line.split(' ').collect::<Vec<_>>()[..] {
        ["#", ..] | [""] => format!("{line}\n"),
        [id, form] => format!("{id}\t{form}\t_\tX\t_\t_\t0\tdep\t_\t_\n"),
        [id, form, misc] => format!("{id}\t{form}\t_\tX\t_\t_\t0\tdep\t_\t{misc}\n"),
        _ => panic!("{line}"),
    };
    lines.iter().map(columns).collect()
}

fn bodies(texts: &[Extracted]) -> Vec<&str> {
    texts.iter().map(|text| text.text.as_str()).collect()
}

fn keys(texts: &[Extracted]) -> Vec<&str> {
    let members = texts.iter().flat_map(|text| &text.member);
    members.map(|member| member.key.as_str()).collect()
}

#[test]
fn conllu_gives_the_written_tokens_and_not_the_normalised_text() {
    let text = read(conllu(&[
        "# text = O rei do mar, dorme",
        "1 Ho",
        "2 rey",
        "3-4 do",
        "3 de",
        "4 o",
        "5 mar SpaceAfter=No",
        "6 ,",
        "6.1 que",
        "7 dorme",
        "",
        "# newpar",
        "1 Fim",
    ]));
    assert_eq!(text.text, "Ho rey do mar, dorme\n\nFim\n");
    assert_eq!((text.format, &text.member), ("conllu", &None));
    assert_eq!(dropped(&text), [("annotation", "que\n")]);
}

#[test]
fn without_space_after_the_text_or_else_custom_spaces_punctuation() {
    let tokens = ["1 l'", "2 eau", "3 (", "4 froide", "5 )", "6 !"];
    assert_eq!(words(conllu(&tokens)), "l' eau (froide)!");
    let with_text = |text: &str| format!("# text = {text}\n{}", conllu(&tokens));
    assert_eq!(words(with_text("l'eau (froide) !")), "l'eau (froide) !");
    assert_eq!(words(with_text("l'eaux (froides) !")), "l'eau (froide)!");
}

#[test]
fn each_newdoc_is_a_text_with_the_comments_that_hold_for_all_of_it() {
    let source = conllu(&[
        "# newdoc id = a",
        "# meta::dialect = norte",
        "# year = 1450",
        "# author = Ana",
        "# text_en = one",
        "1 um",
        "",
        "# author = Rui",
        "# title = Verso",
        "1 dois",
        "",
        "# newdoc id = b",
        "1 outro",
        "",
        "# newdoc id = a",
        "1 três",
    ]);
    let texts = named("pt_velho-ud-dev.conllu", source);
    assert_eq!(bodies(&texts), ["um\ndois\ntrês\n", "outro\n"]);
    assert_eq!(keys(&texts), ["a", "b"]);
    assert_eq!(fields(&texts[0]), "dialect=norte language=pt year=1450");
    assert_eq!(fields(&texts[1]), "language=pt");
}

#[test]
fn withheld_words_and_broken_lines_are_reported() {
    assert!(refusal(conllu(&["1 _", "2 _"])).contains("`_` in place of 2 words"));
    let text = read(conllu(&["1 um", "2 _"]) + "3\t_\t_\tSYM\t_\t_\t0\tdep\t_\t_\n");
    assert_eq!(text.text, "um _\n");
    assert!(text.warnings[0].contains("`_` in place of 1 word;"));
    let broken = conllu(&["1 um"; 20]) + "solto\n";
    assert!(refusal(broken).starts_with("file, line 21: this line is neither"));
}

#[test]
fn a_vertical_file_gives_its_first_column_and_a_text_for_each_doc() {
    let texts = named(
        "a.vert",
        "<corpus title=\"Tudo\">\n<doc id=\"a\" date=\"1702-03-04\" use=\"no\" \
         title=\"O \\\"rei\\\" &amp; eu\" lugar=Braga>\n<text>\n<s>\nEra\tV\t<unknown>\n<g/>\n\
         ,\tPU\t,\n<note>\nsic\tX\tsic\n</note>\n&amp;\tC\t&\n<\tPU\t<\n</s>\n<s>\nfim\tN\tfim\n\
         </s>\n</text>\n</doc>\n<doc id=\"b\">\nOutro\tA\toutro\n</doc>\n</corpus>\n",
    );
    assert_eq!(bodies(&texts), ["Era, & <\nfim\n", "Outro\n"]);
    assert_eq!(keys(&texts), ["a", "b"]);
    assert_eq!(
        fields(&texts[0]),
        "lugar=Braga title=O \"rei\" & eu year=1702"
    );
    assert_eq!(dropped(&texts[0]), [("notes", "sic\n")]);
    assert_eq!(fields(&texts[1]), "");
}

#[test]
fn a_vertical_file_without_texts_has_the_fields_on_which_its_parts_agree() {
    let text = read(
        "<speech lang=\"gl\" author=\"A\">\n1\tBo\tADJ\n2\t.\tPU\n</speech>\n\
         <speech lang=\"gl\" author=\"B\">\n<name title=\"x\">\n1\tLugo\tN\n</name>\n</speech>\n",
    );
    assert_eq!(
        (text.text.as_str(), fields(&text).as_str()),
        ("Bo. Lugo\n", "language=gl")
    );
    let korp = "<!-- #vrt positional-attributes: lemma word -->\n<text>\nolla\ton\n</text>";
    assert_eq!(words(korp), "on");
}

#[test]
fn english_trees_lose_what_was_added_and_regain_their_letters() {
    let text = read(
        "/* a (remark */\n( (CODE <P_3>))\n( (IP-MAT (NP-SBJ *con*) (C 0) (D +Te) (NPR kyng)\n\
         ($ 's) (MD can@) (NEG @not) (VB $+geue) (NUM 0) (D y=e=) (N a_while) (PUNC <paren>)\n\
         (X {COM:sic}) (N s+a) (PUNC <$$paren>) (. .)) (ID TALE-1420,3.1))\n\
         ( (FRAG (N Ende)) (ID TALE-1420,3.2))",
    );
    assert_eq!(
        text.text,
        "Þe kyng's cannot ȝeue 0 ye a while (sæ).\nEnde\n"
    );
    assert_eq!((text.format, fields(&text).as_str()), ("penn", "year=1420"));
    assert_eq!(
        dropped(&text),
        [
            ("notes", "a (remark\n"),
            ("annotation", "<P_3>\n*con*\n0\n{COM:sic}\n")
        ]
    );
}

#[test]
fn each_dialect_of_trees_gives_its_words() {
    for (trees, expected) in [
        (
            "( (IP (N hest$-hestur) (D $inn-hinn) (N Aust<dash/>maður-austmaður) (, ---) \
             (ADJ ljós-blár-ljós-blár) (. .-.)))",
            "hestinn Aust-maður - ljós-blár.",
        ),
        (
            "( (IP (P d@) (D @el) (N mur) (P par=mi) (D l#) (N eve) (C qu') (PRO i[l]) (PON ,)))",
            "del mur par mi leve qu'il,",
        ),
        (
            "( (IP (N gra<n>de) (PUNC <slash>) (NUM 3$$4) (N <font>a<$$font>)))",
            "grande / 3/4 a",
        ),
        ("( (IP (C un') (H eyn^eye) (PUNC %EXCL%)))", "un' eyn!"),
        (
            "( (IP (N (ORTHO hus) (META (CASE nom))) (V (ORTHO steit))))",
            "hus steit",
        ),
        (
            "(S (NP (-NONE- *)) (VBD did) (RB n't) (-LRB- -LRB-) ($ US$) (CD 2))",
            "didn't (US$ 2",
        ),
    ] {
        assert_eq!(words(trees), expected);
    }
}

#[test]
fn each_letter_among_trees_is_a_text() {
    let tree = |letter: &str, author: &str, word: &str| {
        format!(
            "( (METADATA (AUTHOR {author}:MALE:_) (LETTER {letter}:E1:1520S:COPY)) \
             (NP (N {word})) (ID MILL,1.1))\n"
        )
    };
    let trees = tree("A", "JO_MILL", "Sir") + &tree("A", "JO_MILL", "ye") + &tree("B", "AL", "So");
    let texts = named("mill.psd", format!("( (CODE <L_A>))\n{trees}"));
    assert_eq!(
        (bodies(&texts), keys(&texts)),
        (vec!["Sir\nye\n", "So\n"], vec!["A", "B"])
    );
    assert_eq!(fields(&texts[0]), "author=JO MILL year=1520-1529");
}

#[test]
fn trees_without_ids_are_dated_by_their_files_name() {
    let year = |name| fields(&named(name, "( (IP (D a) (N b)))")[0]);
    assert_eq!(year("x/1150.saga.psd"), "year=1150");
    assert_eq!(year("127X-conte.psd"), "year=1270-1279");
    assert_eq!(year("1150/wsj_1234.mrg"), "");
}

#[test]
fn unbalanced_trees_are_refused_with_their_line() {
    let tree = "( (IP (D a) (N b)))\n";
    assert!(refusal(format!("{tree}( (IP (N c))\n{tree}")).starts_with("file, line 2: this tree"));
    assert!(refusal(format!("{tree}{tree})")).starts_with("file, line 3: this `)`"));
}

#[test]
fn tagged_text_loses_its_tags_in_each_notation() {
    for (tagged, expected) in [
        (
            "O/D rei/N 1/2/NUM /X dorme/V ./.\nFim/N de/P o/D conto/N a/P sós/A",
            "O rei 1/2 dorme.\nFim de o conto a sós\n",
        ),
        (
            "<s n=\"1\"> A_DT king_NN 's_POS own_JJ ,_, too_RB</s>",
            "A king's own, too\n",
        ),
        ("os/D/o reis/N/rei são/V/ser", "os reis são\n"),
        ("os|D reis|N são|V", "os reis são\n"),
        (
            "<P_1>/CODE\n+te/D\nman/N\nA,1.1/ID\n\nso/ADV\n",
            "þe man\nso\n",
        ),
    ] {
        let text = read(tagged);
        assert_eq!((text.format, text.text.as_str()), ("tagged", expected));
    }
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn every_annotated_format_gives_back_the_same_words(
        sentence in prop::collection::vec("[a-zçãþ]{1,7}", 3..12)
    ) {
        let each = |write: &dyn Fn(usize, &str) -> String| -> String {
            (1..).zip(&sentence).map(|(number, word)| write(number, word)).collect()
        };
        for (format, source) in [
            ("conllu", each(&|number, word| conllu(&[&format!("{number} {word}")]))),
            ("vertical", format!("<s>\n{}</s>", each(&|_, word| format!("{word}\tN\r\n")))),
            ("penn", format!("( (IP {}))", each(&|_, word| format!("(NP (N {word}))\n")))),
            ("tagged", each(&|_, word| format!("{word}/N "))),
        ] {
            let text = read(source);
            prop_assert_eq!((text.format, text.text), (format, sentence.join(" ") + "\n"));
        }
    }
}

#[test]
fn markup_within_a_token_is_no_part_of_it() {
    assert_eq!(words("1\tca<lb/>sa\t_\t_\t_\t_\t0\troot\t_\t_\n"), "casa");
    assert_eq!(
        words("( (IP (N Orð) (, ,-,) (N tal) (VB er) (ADV her) (. .-.))\n (ID A,1))\n"),
        "Orð, tal er her."
    );
}
