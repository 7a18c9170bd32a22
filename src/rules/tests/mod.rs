mod real;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;

use super::normaliser::Stream;
use super::stats::Stats;
use super::*;
use crate::extract::ReadOptions;
use crate::model::corpus::{Corpus, Group, Text};
use crate::{Error, Progress};

/// Loads a chain from a folder that holds these files, as `a.rules` and `b.rules`.
fn load_chain(names: &str, files: &[&str]) -> Result<Rules, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in ["a", "b"].iter().zip(files) {
        std::fs::write(folder.path().join(format!("{name}.rules")), text).unwrap();
    }
    Rules::load(names, folder.path()).map_err(|error| error.to_string())
}

fn load(files: &[&str]) -> Result<Rules, String> {
    load_chain("a", files)
}

fn apply(rules: &Rules, language: Option<&str>, text: &str) -> String {
    Normaliser::new(rules, language)
        .apply(text, &())
        .unwrap()
        .text
}

fn built_in(names: &str) -> Rules {
    Rules::load(names, Path::new("")).unwrap()
}

#[test]
fn the_built_in_files_pass_their_own_examples() {
    for name in Rules::built_in_names() {
        let set = &built_in(name).sets[0];
        let failed = set.failed_examples(&()).unwrap();
        assert!(set.example_count() > 0 && failed.is_empty(), "{failed:#?}");
    }
    assert_eq!(
        built_in("common").sets()[0].alphabet.as_ref().map(Vec::len),
        Some(34)
    );
}

#[test]
fn rules_act_in_order_and_in_context() {
    for (file, input, output) in [
        ("a -> b\nb -> c", "ab", "cc"),
        ("a b -> b a", "ab", "ba"),
        ("s ss -> z s", "sss", "sz"),
        (
            "class: <V> = a e\ns -> z / <V> _ <V>",
            "casa sesas",
            "caza sezas",
        ),
        ("h -> ∅ / # _ | _ #", "hah aha", "a aha"),
        ("c -> k / _ [^ei]", "caci", "kaci"),
        ("h -> 0\nexcept: ha hel*", "Ha ha hat help", "Ha ha at help"),
        ("n -> ∅ / # _ <upper>\nstep: lowercase", "nAb Nab", "ab nab"),
        ("keep: no\no -> u", "no to", "no tu"),
        ("joiners: -\nn- -> ∅ / # _", "n-a n- a", "a n- a"),
        ("q◌̃ qU+0304 -> que", "q̃ q̄", "que que"),
        ("punctuation: drop", " a, b!\r\n\n(c) 12 d", "a b\r\n\nc d"),
    ] {
        assert_eq!(
            apply(&load(&[file]).unwrap(), None, input),
            output,
            "{file}"
        );
    }
}

#[test]
fn sections_inclusions_and_chains_combine() {
    let rules = load(&[
        "include: b\n[Portuguese gl]\n<V> -> o\n[all]\no -> u",
        "class: <V> = a e\nx -> a",
    ])
    .unwrap();
    assert_eq!(
        [None, Some("pt-BR"), Some("es")].map(|language| apply(&rules, language, "xo")),
        ["au", "uu", "au"]
    );
    assert_eq!(
        apply(&built_in("ga-demutate,common"), None, "na bhFear, ⁊ Ċonn"),
        "na fear et conn"
    );
    assert_eq!(
        apply(&built_in("common"), Some("enm"), "all & sum"),
        "all and sum"
    );
    assert_eq!(
        built_in("common").guess_language(&["Vio el perro y la calle"]),
        Some("es")
    );
}

#[test]
fn letters_that_no_rule_covers_are_counted_every_time() {
    let rules = built_in("common");
    let written = Normaliser::new(&rules, None)
        .apply(&"aβ β ".repeat(20), &())
        .unwrap();
    assert_eq!(written.text, ["a"; 20].join(" "));
    assert_eq!(
        written.uncovered.note().unwrap(),
        "left out 40 letters that no rule covers: β U+03B2 ×40"
    );
}

#[test]
fn a_fault_names_its_file_and_line() {
    for (line, fault) in [
        ("a => b", "neither a rule"),
        ("alfabet: a b", "did you mean `alphabet`?"),
        ("a -> b / <vowel> _", "unknown class <vowel>"),
        ("a b c -> x y", "3 inputs but 2 outputs"),
        ("a -> b / c", "needs one `_`"),
        ("a -> b # why", "a comment takes a line of its own"),
        ("a- -> b", "never part of a word"),
        ("[a-z] -> b", "looks like a range"),
        ("except: a", "must follow"),
        ("include: missing", "no such rule file"),
    ] {
        let error = load(&[&format!("# first\n{line}")]).unwrap_err();
        assert!(
            error.contains("a.rules, line 2: ") && error.contains(fault),
            "{error}"
        );
    }
    assert!(
        load(&["include: b", "\ninclude: ./a.rules"])
            .unwrap_err()
            .contains("b.rules, line 2: the files include each other")
    );
}

#[test]
fn rules_that_feed_each_other_are_stopped() {
    let error = load(&[&"a -> aa\n".repeat(200)])
        .unwrap()
        .apply("a", None, &())
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("line 8: the rules make a word over 20 times as long"),
        "{error}"
    );
}

#[test]
fn the_limit_on_growth_holds_over_a_chain_as_in_one_file() {
    let fourfold = "a -> aaaa\n";
    // The word stands in much other text, so the text as a whole hardly grows.
    let text = format!("{} casa", "o rio ".repeat(1000));
    for steps in 1..=5 {
        let one_file = load(&[&fourfold.repeat(steps)]).unwrap();
        let chain = load_chain(&vec!["a"; steps].join(","), &[fourfold]).unwrap();
        let outcome = chain.apply(&text, None, &()).ok();
        assert_eq!(outcome, one_file.apply(&text, None, &()).ok());
        // Four letters may become 280. Three steps make 130, and four 514.
        assert_eq!(outcome.is_some(), steps <= 3);
        assert_eq!(chain.trace("casa", None, &()).is_ok(), steps <= 3);
    }
}

#[test]
fn a_chain_cannot_grow_a_word_by_cutting_it_into_short_ones() {
    let chain = load_chain("a,a,a,a", &["a -> a-a-a-a-a-a-a-a"]).unwrap();
    let error = chain.apply("uma casa", None, &()).unwrap_err().to_string();
    assert!(
        error.contains("a.rules, line 1: the rules make a word over"),
        "{error}"
    );
}

/// Cancels once it has been asked so many times.
struct CancelAfter(usize, AtomicUsize);

impl Progress for CancelAfter {
    fn is_cancelled(&self) -> bool {
        self.1.fetch_add(1, Ordering::Relaxed) >= self.0
    }
}

#[test]
fn work_can_be_cancelled_in_the_middle_of_a_text() {
    let rules = load(&["a -> b"]).unwrap();
    let text = Text {
        body: "uma casa ".repeat(100_000),
        ..Text::default()
    };
    let mut group = Group::default();
    group.parts.train.push(text.clone());
    let corpus = Corpus {
        groups: vec![group],
    };
    let cancel = || CancelAfter(2, AtomicUsize::new(0));
    let options = ReadOptions::default();
    for error in [
        rules.apply(&text.body, None, &cancel()).err(),
        rules.apply_to(&corpus, &cancel()).err(),
        rules
            .apply_to_stream("", text.body.as_bytes(), &options, &cancel(), |_| Ok(()))
            .err(),
        Stats::of(&[&text], None, 1, &cancel()).err(),
    ] {
        assert!(matches!(error, Some(Error::Cancelled)), "{error:?}");
    }
}

#[test]
fn the_fingerprint_is_the_hash_of_the_files_hashes() {
    // By `printf %s $(printf 'a -> b' | sha256sum | cut -c-64) | sha256sum`.
    let fingerprint = load(&["a -> b"]).unwrap().fingerprint();
    assert!(fingerprint.starts_with("cc0f7b5a7f048ccc"), "{fingerprint}");
}

#[test]
fn a_trace_shows_each_step() {
    let rules = built_in("ga-demutate");
    let mut changes = Vec::new();
    let mut watch = |_, word: &[char]| changes.push(String::from_iter(word));
    let result = Normaliser::new(&rules, None)
        .trace("nGrádh", &mut watch)
        .unwrap();
    assert_eq!(changes, ["ngrádh", "grádh", "grád"]);
    assert_eq!(result, "grád");
}

#[test]
fn sentences_are_cut_at_end_marks_and_empty_lines() {
    assert_eq!(
        sentences::cut("“D'imthigh sé,\nar seisean.” Cá? An t-uisge ⁊ bia -\n\nCríoch"),
        "D'imthigh sé ar seisean\nCá\nAn t-uisge ⁊ bia\nCríoch\n"
    );
}

/// What comes out when the text arrives in three pieces.
fn streamed(rules: &Rules, language: Option<&str>, text: &str, cuts: [usize; 2]) -> String {
    let mut cuts = cuts.map(|cut| text.floor_char_boundary(cut % (text.len() + 1)));
    cuts.sort_unstable();
    let [first, second] = cuts;
    let normaliser = Normaliser::new(rules, language);
    let mut stream = Stream::new(&normaliser);
    let mut output = String::new();
    for piece in [&text[..first], &text[first..second], &text[second..]] {
        output.extend(stream.push(piece, &()).unwrap());
    }
    output.extend(stream.flush(&()).unwrap());
    output
}

const ANY_TEXT: &str = "([a-hA-Cnlçãñſβ&\u{303}\u{ad}’—1,. \n]|\r\n){0,150}";
const ANY_FILE: &str =
    r"((a|é|<V>|<\^upper>|\[ab\]|\[|#|_| |∅|\|){1,4}( -> | / |\n|\nclass: <V> = |\nexcept: )){1,6}";

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn common_keeps_lines_and_its_alphabet_however_the_text_arrives(
        text in ANY_TEXT,
        cuts in any::<[usize; 2]>(),
    ) {
        static COMMON: LazyLock<Rules> = LazyLock::new(|| built_in("common"));
        let whole = apply(&COMMON, Some("pt"), &text);
        prop_assert!(whole.chars().all(|c| " \r\n".contains(c) || COMMON.sets[0].in_alphabet(c)));
        prop_assert_eq!(whole.matches('\n').count(), text.matches('\n').count());
        prop_assert_eq!(streamed(&COMMON, Some("pt"), &text, cuts), whole);
    }

    #[test]
    fn any_rule_file_loads_and_runs_or_is_refused(file in ANY_FILE) {
        match load(&[&file]) {
            Ok(rules) => prop_assert_eq!(apply(&rules, None, "aé\nBa").matches('\n').count(), 1),
            Err(error) => prop_assert!(error.contains(", line ")),
        }
    }
}
