//! Language codes in one form: ISO 639-1 where there is one, otherwise 639-3.

use std::sync::LazyLock;

use foldhash::HashMap;
use isolang::Language;

use crate::text::fold;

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
    table.iter().find(|(_, words)| words.split(' ').any(|listed| listed == word)).map(|(code, _)| *code)
}

/// The code for a code, tag or name. A language without one keeps its name, in lower case.
pub(crate) fn code(written: &str) -> String {
    static NAMED: LazyLock<HashMap<String, Language>> = LazyLock::new(|| {
        let mut languages: Vec<Language> = isolang::languages().collect();
        // Where names coincide, the language with a two-letter code is inserted last and wins.
        languages.sort_by_key(|language| language.to_639_1().is_some());
        let names = |language: Language| {
            [Some(language.to_name()), language.to_autonym()].map(|name| Some((fold(name?), language)))
        };
        languages.into_iter().flat_map(names).flatten().collect()
    });
    let name = fold(written.split(['(', ',', ';']).next().unwrap_or_default().trim());
    let tag = name.split(['-', '_']).next().unwrap_or_default();
    if let Some(code) = listed(&ALIASES, tag) {
        return code.to_owned();
    }
    let coded = Language::from_639_1(tag).or_else(|| Language::from_639_3(tag));
    match coded.or_else(|| NAMED.get(&name).copied()) {
        Some(Language::Und | Language::Mul | Language::Zxx) => String::new(),
        Some(language) => language.to_639_1().unwrap_or(language.to_639_3()).to_owned(),
        None => written.trim().to_lowercase(),
    }
}

/// The language of which this is a stage: `en` for `enm`.
pub(crate) fn modern(code: &str) -> &str {
    listed(&STAGES, code).unwrap_or(code)
}

/// The English name, for messages.
pub(crate) fn name(code: &str) -> &str {
    Language::from_639_1(code).or_else(|| Language::from_639_3(code)).map_or(code, |language| language.to_name())
}
