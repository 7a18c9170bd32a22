use super::exclusion::Flag;
use super::policy::Verdict;
use super::*;
use crate::Error;
use crate::catalogue::Entry;
use crate::model::corpus::Text;
use crate::model::metadata::{Basis, Metadata, Scheme, Years};
use crate::model::text::shingles::mix;

/// Text in an invented language, of syllables that no described language favours.
fn invented(seed: u64, words: u64) -> String {
    const SYLLABLES: [&str; 8] = ["ka", "wu", "tyo", "gra", "pik", "dzu", "lok", "fey"];
    let mut text = String::new();
    for at in 0..words {
        // Short words are common and long ones rare. Each octal digit of the rank is a syllable.
        let mut rank = mix(seed << 32 | at) % (1 << (2 + mix(at ^ seed) % 11));
        loop {
            text += SYLLABLES[rank as usize % 8];
            rank /= 8;
            if rank == 0 {
                break;
            }
        }
        text += if at % 9 == 8 { ". " } else { " " };
    }
    text
}

pub(super) fn found(bodies: &[&str], language: &str) -> Vec<Findings> {
    let language = Some(language);
    let texts: Vec<Input> = bodies.iter().map(|body| Input { body, language }).collect();
    screen(&texts, &()).unwrap()
}

fn metadata(fields: &[(&str, &str)]) -> Metadata {
    let mut metadata = Metadata::default();
    for (field, value) in fields {
        metadata.set(field, value, Basis::User, "test").unwrap();
    }
    metadata
}

fn text(name: &str, body: String, fields: &[(&str, &str)]) -> Text {
    Text {
        name: name.to_owned(),
        body,
        metadata: metadata(fields),
        ..Text::default()
    }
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
            is_common: false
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
            is_common: true
        }]));
}

#[test]
fn foreign_passages_are_found_in_a_language_never_seen() {
    let guests = [
        (
            "la",
            "Qui autem in monte habitabant, non erant cum illis, \
             sed ad mare cum omnibus suis venerunt.",
        ),
        (
            "en",
            "This is the preface that the editor wrote \
             for those who have not read the book before.",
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
        spelling::anachronism(&found(&[&text.repeat(9)], "pt")[0], Years::single(year))
    };
    let (old, new) = (
        "Elle disse que ella viu aquelle homem. ",
        "Ele disse que ela viu aquele homem. ",
    );
    assert!(judge(old, 1870).is_none() && judge(new, 1970).is_none() && judge(old, 1920).is_none());
    let sign = judge(new, 1870).unwrap();
    assert!(
        sign.is_clear && sign.is_modernised && sign.evidence.contains("ele ×9 against elle ×0")
    );
    assert!(judge(old, 1970).is_some_and(|sign| sign.is_clear && !sign.is_modernised));
}

#[test]
fn a_text_is_left_out_for_the_first_reason_and_the_user_may_overrule() {
    let modernised = ("spelling", "modernised");
    let texts = [
        text("aside", invented(1, 99), &[("use", "no"), modernised]),
        text("modern", invented(2, 99), &[modernised]),
        text("forced", invented(3, 99), &[("use", "yes"), modernised]),
        text("late", invented(4, 99), &[("year", "1900")]),
        text("early", invented(4, 99), &[("year", "1800")]),
        text("copy of an unused text", invented(1, 99), &[]),
    ];
    let audit = Audit::of_texts(&texts, &()).unwrap();
    let scheme = Scheme::default();
    let declared = Exclusion::Modernised {
        evidence: "declared so by the user".to_owned(),
    };
    assert_eq!(
        policy::decide_without_design(&audit, &scheme),
        [
            Verdict::LeftOut(Exclusion::SetAside),
            Verdict::LeftOut(declared.clone()),
            Verdict::Used,
            Verdict::LeftOut(Exclusion::Copy { of: "early".into() }),
            Verdict::Used,
            Verdict::Used,
        ]
    );
    assert_eq!(
        policy::spelling_doubt(&audit.entries[2], &audit.findings[2], &scheme),
        Some(Doubt::Flags(Flag::Overruled(declared)))
    );
}

#[test]
fn namesakes_are_ordered_by_metadata_and_then_origin() {
    let entry = |id, origin: &str, year| Entry {
        id,
        origin: origin.to_owned(),
        metadata: metadata(&[("year", year)]),
        ..Entry::default()
    };
    let entries = vec![
        entry(1, "a", "1900"),
        entry(2, "c", "1800"),
        entry(3, "b", "1800"),
    ];
    let ordered = in_stable_order(entries);
    assert_eq!(Vec::from_iter(ordered.iter().map(|e| e.id)), [3, 2, 1]);
}

#[test]
fn screening_can_be_cancelled_in_each_of_its_steps() {
    struct Cancelled;
    impl Progress for Cancelled {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let body = invented(1, 99);
    let vocabulary = Vocabulary::of(&[&body], &()).unwrap();
    for error in [
        shared::find(&vocabulary, &Cancelled).err(),
        foreign::find(&vocabulary, &[0], Some("pt"), &Cancelled).err(),
        Vocabulary::of(&[&body], &Cancelled).err(),
        Audit::of_texts(&[text("a", body.clone(), &[])], &Cancelled).err(),
    ] {
        assert!(matches!(error, Some(Error::Cancelled)));
    }
}
