//! Language codes in one form (ISO 639-1 where there is one, otherwise 639-3), and the
//! descriptions of some languages in `data/languages/`.

use std::sync::LazyLock;

use foldhash::HashMap;
use isolang::Language;
use serde::Deserialize;

use crate::built_in::DATA;
use crate::model::text::words::{lower_case, word_ranges};
use crate::model::text::{fold, head};

/// Library codes (ISO 639-2/B), and names that are neither English nor the language's own.
const ALIASES: [(&str, &str); 14] = [
    ("pt", "portugues portugese"),
    ("es", "espanhol castellano castelhano castilian esp"),
    ("en", "ingles bearla"),
    ("ga", "irlandes gaelic"),
    ("gl", "gallego"),
    ("la", "latim"),
    ("fr", "fre frances"),
    ("de", "ger aleman alemao"),
    ("nl", "dut"),
    ("el", "gre greek"),
    ("cy", "wel"),
    ("cs", "cze"),
    ("eu", "baq"),
    ("zh", "chi"),
];

/// Earlier stages, which are studied together with the language that they became.
const STAGES: [(&str, &str); 7] = [
    ("en", "ang enm"),
    ("ga", "sga mga ghc"),
    ("es", "osp"),
    ("fr", "fro frm"),
    ("de", "goh gmh"),
    ("nl", "odt dum"),
    ("cy", "owl wlm"),
];

fn listed(table: &[(&'static str, &str)], word: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(_, words)| words.split(' ').any(|listed| listed == word))
        .map(|(code, _)| *code)
}

/// The code for a code, tag or name. A language without one keeps its name, in lower case.
pub(crate) fn code(written: &str) -> String {
    static NAMED: LazyLock<HashMap<String, Language>> = LazyLock::new(|| {
        let mut languages: Vec<Language> = isolang::languages().collect();
        // Where names coincide, the language with a two-letter code is inserted last and wins.
        languages.sort_by_key(|language| language.to_639_1().is_some());
        let names = |language: Language| {
            [Some(language.to_name()), language.to_autonym()]
                .map(|name| Some((fold(name?), language)))
        };
        languages.into_iter().flat_map(names).flatten().collect()
    });
    let name = fold(
        written
            .split(['(', ',', ';'])
            .next()
            .unwrap_or_default()
            .trim(),
    );
    let tag = name.split(['-', '_']).next().unwrap_or_default();
    if let Some(code) = listed(&ALIASES, tag) {
        return code.to_owned();
    }
    let coded = Language::from_639_1(tag).or_else(|| Language::from_639_3(tag));
    match coded.or_else(|| NAMED.get(&name).copied()) {
        // The TCP writes `unk` for unknown, though it is also the code of a language of Brazil.
        Some(Language::Und | Language::Mul | Language::Zxx | Language::Unk) => String::new(),
        Some(language) => language
            .to_639_1()
            .unwrap_or(language.to_639_3())
            .to_owned(),
        None => written.trim().to_lowercase(),
    }
}

/// The language of which this is a stage: `en` for `enm`.
pub(crate) fn modern(code: &str) -> &str {
    listed(&STAGES, code).unwrap_or(code)
}

/// The English name, for messages.
pub(crate) fn name(code: &str) -> &str {
    Language::from_639_1(code)
        .or_else(|| Language::from_639_3(code))
        .map_or(code, |language| language.to_name())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Description {
    #[serde(skip)]
    pub code: &'static str,
    /// The commonest words, in order.
    pub common: String,
    /// Other words, to show how the language is spelt.
    pub sample: String,
    #[serde(default)]
    pub spelling: Vec<Habit>,
}

/// A way of spelling that was the rule `from` one year `until` another, and was `gone_by` a third.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Habit {
    pub habit: String,
    pub from: Option<i32>,
    pub until: i32,
    pub gone_by: i32,
    /// `old,old/new`, separated by white space.
    pub pairs: String,
}

pub(crate) static DESCRIPTIONS: LazyLock<Vec<Description>> = LazyLock::new(|| {
    let read = |file: &'static include_dir::File| Description {
        code: file
            .path()
            .file_stem()
            .and_then(|code| code.to_str())
            .unwrap_or_default(),
        ..toml::from_slice(file.contents()).expect("the built-in descriptions are valid")
    };
    DATA.get_dir("languages")
        .into_iter()
        .flat_map(|folder| folder.files())
        .map(read)
        .collect()
});

/// For each described language, the share of its common words in samples from all through `text`.
fn coverage(text: &str) -> impl Iterator<Item = (&'static str, f64)> {
    static LISTED_BY: LazyLock<HashMap<&str, Vec<usize>>> = LazyLock::new(|| {
        let mut listed_by: HashMap<_, Vec<_>> = HashMap::default();
        for (at, description) in DESCRIPTIONS.iter().enumerate() {
            description
                .common
                .split_whitespace()
                .for_each(|word| listed_by.entry(word).or_default().push(at));
        }
        listed_by
    });
    let (mut hits, mut words, mut lower) = (vec![0; DESCRIPTIONS.len()], 0, String::new());
    for start in (0..text.len()).step_by((text.len() / 12).max(300)) {
        let sample = head(&text[text.floor_char_boundary(start)..], 300);
        for word in word_ranges(sample) {
            lower_case(&sample[word], &mut lower);
            LISTED_BY
                .get(lower.as_str())
                .into_iter()
                .flatten()
                .for_each(|&at| hits[at] += 1);
            words += 1;
        }
    }
    DESCRIPTIONS
        .iter()
        .zip(hits)
        .map(move |(description, hits)| {
            (description.code, f64::from(hits) / f64::from(words.max(1)))
        })
}

/// The described language that `text` reads as, if any. A close relative of one reads as that one.
pub(crate) fn guess(text: &str) -> Option<&'static str> {
    coverage(text)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .filter(|(_, share)| *share > 0.3)
        .map(|(code, _)| code)
}

/// Whether `text` plainly is not in this language.
pub(crate) fn rules_out(text: &str, code: &str) -> bool {
    let shares: Vec<_> = coverage(text).collect();
    let best = shares.iter().map(|(_, share)| *share).fold(0.0, f64::max);
    code.len() < 2
        || best > 0.3
            && shares
                .iter()
                .any(|&(described, share)| described == modern(code) && share * 1.5 < best)
}
