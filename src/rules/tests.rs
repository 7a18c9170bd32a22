use proptest::prelude::*;

use super::*;

/// Loads `a.rules` from a folder that holds these files.
fn load(files: &[&str]) -> Result<Rules, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in ["a", "b"].iter().zip(files) {
        std::fs::write(folder.path().join(format!("{name}.rules")), text).unwrap();
    }
    Rules::load("a", folder.path()).map_err(|error| error.to_string())
}

fn apply(rules: &Rules, language: Option<&str>, text: &str) -> String {
    rules
        .normaliser(language)
        .apply(text, &mut Uncovered::new())
        .unwrap()
}

fn built_in(names: &str) -> Rules {
    Rules::load(names, Path::new("")).unwrap()
}

#[test]
fn the_built_in_files_pass_their_own_examples() {
    for name in RuleSet::built_in() {
        let outcomes = built_in(name).sets()[0].test().unwrap();
        let failed: Vec<_> = outcomes
            .iter()
            .filter(|outcome| outcome.found != outcome.expected)
            .collect();
        assert!(!outcomes.is_empty() && failed.is_empty(), "{failed:#?}");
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
    let mut uncovered = Uncovered::new();
    let written = built_in("common")
        .normaliser(None)
        .apply(&"aβ β ".repeat(20), &mut uncovered)
        .unwrap();
    assert_eq!(
        (written, uncovered),
        (["a"; 20].join(" "), Uncovered::from([('β', 40)]))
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
        .normaliser(None)
        .apply("a", &mut Uncovered::new())
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("line 8: the rules make a word over 20 times as long"),
        "{error}"
    );
}

#[test]
fn a_trace_shows_each_step() {
    let (changes, result) = built_in("ga-demutate")
        .normaliser(None)
        .trace("nGrádh")
        .unwrap();
    assert_eq!(
        changes
            .iter()
            .map(|change| change.result.as_str())
            .collect::<Vec<_>>(),
        ["ngrádh", "grádh", "grád"]
    );
    assert_eq!(result, "grád");
}

#[test]
fn sentences_are_cut_at_end_marks_and_empty_lines() {
    assert_eq!(
        sentences::cut("“D'imthigh sé,\nar seisean.” Cá? An t-uisge ⁊ bia -\n\nCríoch"),
        "D'imthigh sé ar seisean\nCá\nAn t-uisge ⁊ bia\nCríoch\n"
    );
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn common_keeps_lines_and_its_alphabet_however_the_text_arrives(text in "([a-hA-Cnlçãñſβ&\u{303}\u{ad}’—1,. \n]|\r\n){0,150}", cuts in any::<[usize; 2]>()) {
        static COMMON: std::sync::LazyLock<Rules> = std::sync::LazyLock::new(|| built_in("common"));
        let whole = apply(&COMMON, Some("pt"), &text);
        prop_assert!(whole.chars().all(|c| " \r\n".contains(c) || COMMON.sets()[0].in_alphabet(c)));
        prop_assert_eq!(whole.matches('\n').count(), text.matches('\n').count());

        let mut cuts = cuts.map(|cut| text.floor_char_boundary(cut % (text.len() + 1)));
        cuts.sort_unstable();
        let mut stream = COMMON.normaliser(Some("pt")).stream();
        let mut pieces = [&text[..cuts[0]], &text[cuts[0]..cuts[1]], &text[cuts[1]..]].map(|piece| stream.push(piece).unwrap()).concat();
        pieces.extend(stream.finish().unwrap().0);
        prop_assert_eq!(pieces.concat(), whole);
    }

    #[test]
    fn any_rule_file_loads_and_runs_or_is_refused(file in r"((a|é|<V>|<\^upper>|\[ab\]|\[|#|_| |∅|\|){1,4}( -> | / |\n|\nclass: <V> = |\nexcept: )){1,6}") {
        match load(&[&file]) {
            Ok(rules) => prop_assert_eq!(apply(&rules, None, "aé\nBa").matches('\n').count(), 1),
            Err(error) => prop_assert!(error.contains(", line ")),
        }
    }
}
