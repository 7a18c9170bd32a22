//! Language codes in one form (ISO 639-1 where there is one, otherwise 639-3), and the
//! descriptions of some languages in `data/languages/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;
use isolang::Language;
use serde::Deserialize;

use crate::built_in::DATA;
use crate::model::text::words::{lower_case, word_ranges};
use crate::model::text::{fold, head};

/// A language is told from this many samples of a text, each of [`SAMPLE_BYTES`].
/// Both were set by judgement: more is surer and slower.
const SAMPLES: usize = 12;
const SAMPLE_BYTES: usize = 300;

/// The share of a text's words that a language's common words must cover for it to read as that
/// language. Set by judgement: lower, undescribed languages pass for described ones.
const MIN_COVERAGE: f64 = 0.3;

/// A language is ruled out when another covers this many times as much. Set by judgement, to
/// leave room for close relatives, which share common words.
const DECISIVE_LEAD: f64 = 1.5;

/// `data/language-names.toml`. Each table is keyed by a language's code.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OtherNames {
    aliases: BTreeMap<String, Vec<String>>,
    stages: BTreeMap<String, Vec<String>>,
}

static OTHER_NAMES: LazyLock<OtherNames> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/language-names.toml"))
        .expect("the built-in names are valid")
});

/// The code under which `table` lists a name.
fn listed_under(table: &'static BTreeMap<String, Vec<String>>, name: &str) -> Option<&'static str> {
    for (code, names) in table {
        if names.iter().any(|listed| listed == name) {
            return Some(code);
        }
    }
    None
}

/// Every language by its English name and by its own, both folded.
static BY_NAME: LazyLock<HashMap<String, Language>> = LazyLock::new(|| {
    let mut languages: Vec<Language> = isolang::languages().collect();
    // Where names coincide, the language with a two-letter code is inserted last and wins.
    languages.sort_by_key(|language| language.to_639_1().is_some());
    let mut by_name = HashMap::default();
    for language in languages {
        by_name.insert(fold(language.to_name()), language);
        if let Some(own_name) = language.to_autonym() {
            by_name.insert(fold(own_name), language);
        }
    }
    by_name
});

fn by_code(code: &str) -> Option<Language> {
    Language::from_639_1(code).or_else(|| Language::from_639_3(code))
}

fn up_to<'a>(text: &'a str, separators: &[char]) -> &'a str {
    text.split_once(separators).map_or(text, |(first, _)| first)
}

/// The code for a code, tag or name. A language without one keeps its name, in lower case.
pub(crate) fn code(written: &str) -> String {
    let name = fold(up_to(written, &['(', ',', ';']).trim());
    let tag = up_to(&name, &['-', '_']);
    if let Some(code) = listed_under(&OTHER_NAMES.aliases, tag) {
        return code.to_owned();
    }
    match by_code(tag).or_else(|| BY_NAME.get(&name).copied()) {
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
    listed_under(&OTHER_NAMES.stages, code).unwrap_or(code)
}

/// The English name, for messages.
pub(crate) fn name(code: &str) -> &str {
    by_code(code).map_or(code, |language| language.to_name())
}

/// A file of `data/languages/`.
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

/// A spelling that was the rule `from` one year `until` another, and was `gone_by` a third.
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
    let mut descriptions = Vec::new();
    for file in DATA.get_dir("languages").expect("it is built in").files() {
        let mut description: Description =
            toml::from_slice(file.contents()).expect("the built-in descriptions are valid");
        let stem = file.path().file_stem().and_then(|stem| stem.to_str());
        description.code = stem.expect("each is named by its code");
        descriptions.push(description);
    }
    descriptions
});

/// For each common word, the places in [`DESCRIPTIONS`] of the languages that have it.
static LANGUAGES_OF_WORD: LazyLock<HashMap<&str, Vec<usize>>> = LazyLock::new(|| {
    let mut languages_of_word: HashMap<_, Vec<_>> = HashMap::default();
    for (language, description) in DESCRIPTIONS.iter().enumerate() {
        for word in description.common.split_whitespace() {
            languages_of_word.entry(word).or_default().push(language);
        }
    }
    languages_of_word
});

/// The share of a text's words that are among a described language's common ones.
struct Coverage {
    code: &'static str,
    share: f64,
}

/// Each described language's coverage of samples from all through `text`.
fn coverages(text: &str) -> Vec<Coverage> {
    let mut hits = vec![0; DESCRIPTIONS.len()];
    let mut words = 0;
    let mut lower = String::new();
    for start in (0..text.len()).step_by((text.len() / SAMPLES).max(SAMPLE_BYTES)) {
        let sample = head(&text[text.floor_char_boundary(start)..], SAMPLE_BYTES);
        for word in word_ranges(sample) {
            words += 1;
            lower_case(&sample[word], &mut lower);
            if let Some(languages) = LANGUAGES_OF_WORD.get(lower.as_str()) {
                for &language in languages {
                    hits[language] += 1;
                }
            }
        }
    }
    let coverage = |(description, hits): (&Description, u32)| Coverage {
        code: description.code,
        share: f64::from(hits) / f64::from(words.max(1)),
    };
    DESCRIPTIONS.iter().zip(hits).map(coverage).collect()
}

/// The highest coverage, if it is high enough to name a language.
fn best(coverages: &[Coverage]) -> Option<&Coverage> {
    let best = coverages
        .iter()
        .max_by(|a, b| a.share.total_cmp(&b.share))?;
    (best.share > MIN_COVERAGE).then_some(best)
}

/// The described language that `text` reads as, if any. A close relative of one reads as that one.
pub(crate) fn guess(text: &str) -> Option<&'static str> {
    Some(best(&coverages(text))?.code)
}

/// Whether `text` plainly is not in this language.
pub(crate) fn rules_out(text: &str, code: &str) -> bool {
    if code.len() < 2 {
        return true;
    }
    let coverages = coverages(text);
    let own = coverages.iter().find(|own| own.code == modern(code));
    match (own, best(&coverages)) {
        (Some(own), Some(best)) => own.share * DECISIVE_LEAD < best.share,
        _ => false,
    }
}
