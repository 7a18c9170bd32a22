use super::*;
use crate::model::metadata::Years;
use crate::model::text::shingles::mix;

/// Text in an invented language, of syllables that no described language favours.
fn invented(seed: u64, words: u64) -> String {
    let word = |at: u64| {
        let mut rank = mix(seed << 32 | at) % (1 << (2 + mix(at ^ seed) % 11));
        let mut word = String::new();
        while {
            word.push_str(
                ["ka", "wu", "tyo", "gra", "pik", "dzu", "lok", "fey"][rank as usize % 8],
            );
            rank /= 8;
            rank > 0
        } {}
        word + if at % 9 == 8 { ". " } else { " " }
    };
    (0..words).map(word).collect()
}

fn found(texts: &[&str], language: &str) -> Vec<Findings> {
    screen(
        &texts
            .iter()
            .map(|&text| (text, Some(language)))
            .collect::<Vec<_>>(),
        &(),
    )
}

fn sample(name: &str) -> &'static str {
    crate::built_in::DATA
        .get_file(format!("sample/{name}.txt"))
        .unwrap()
        .contents_utf8()
        .unwrap()
}

#[test]
fn a_poem_is_found_inside_a_collection_in_another_spelling() {
    let (poem, other) = (invented(1, 120), invented(2, 3000));
    let collection = format!(
        "{}{}{}",
        invented(3, 900),
        poem.replace('y', "i").replace("ka", "cca").to_uppercase(),
        invented(4, 900)
    );
    let findings = found(&[&poem, &other, &collection], "xx");
    assert_eq!(
        findings[0].shared,
        [Shared {
            other: 2,
            words: 120,
            crowded: false
        }]
    );
    assert!(findings[1].shared.is_empty() && (120..130).contains(&findings[2].shared[0].words));
}

#[test]
fn a_formula_is_not_a_shared_passage_but_a_tiny_copy_is() {
    let formula = invented(5, 15);
    let [a, b] = [6, 7].map(|seed| format!("{formula}{}", invented(seed, 400)));
    let findings = found(&[&a, &b, "ka wu tyo", "Ka, wu tyo!"], "xx");
    assert_eq!(
        findings
            .iter()
            .map(|found| found.shared.len())
            .collect::<Vec<_>>(),
        [0, 0, 1, 1]
    );
}

#[test]
fn many_copies_are_linked_through_one() {
    let findings = found(&[invented(8, 60).as_str(); 100], "xx");
    assert!(findings[1..].iter().all(|found| found.shared
        == [Shared {
            other: 0,
            words: 60,
            crowded: true
        }]));
}

#[test]
fn foreign_passages_are_found_in_a_language_never_seen() {
    let guests = [
        (
            "la",
            "Qui autem in monte habitabant, non erant cum illis, sed ad mare cum omnibus suis venerunt.",
        ),
        (
            "en",
            "This is the preface that the editor wrote for those who have not read the book before.",
        ),
        (
            "another script",
            "Ἐν τῷ ὄρει οἱ ποιμένες τὰ πρόβατα ἐφύλαττον.",
        ),
    ];
    let text: String = (0..)
        .zip(guests)
        .map(|(seed, (_, guest))| format!("{}{guest} ", invented(seed, 900)))
        .collect();
    let passages = &found(&[&text], "xx")[0].foreign;
    assert_eq!(
        passages
            .iter()
            .map(|passage| (passage.language.as_str(), &text[passage.range.clone()]))
            .collect::<Vec<_>>(),
        guests
    );
}

#[test]
fn a_medieval_text_is_not_foreign_to_its_language_but_its_neighbour_is() {
    let portuguese = [
        "pt-1290", "pt-1340", "pt-1275", "pt-1958", "pt-1977", "pt-1999",
    ]
    .map(sample);
    assert!(
        found(&portuguese, "pt")
            .iter()
            .all(|found| found.foreign.is_empty())
    );
    let mixed = [portuguese.concat().as_str(), sample("es-1969")].concat();
    assert_eq!(
        found(&[&mixed], "pt")[0]
            .foreign
            .iter()
            .map(|passage| &*passage.language)
            .collect::<Vec<_>>(),
        ["es"]
    );
}

#[test]
fn spelling_is_judged_against_the_date() {
    let judge = |text: &str, year| {
        spelling::judge(&found(&[&text.repeat(9)], "pt")[0], Years::single(year))
    };
    let (old, new) = (
        "Elle disse que ella viu aquelle homem. ",
        "Ele disse que ela viu aquele homem. ",
    );
    assert!(judge(old, 1870).is_none() && judge(new, 1970).is_none() && judge(old, 1920).is_none());
    let sign = judge(new, 1870).unwrap();
    assert!(sign.clear && sign.modernised && sign.evidence.contains("ele ×9 against elle ×0"));
    assert!(judge(old, 1970).is_some_and(|sign| sign.clear && !sign.modernised));
}
