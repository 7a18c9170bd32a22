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

/// With more than this in one sample, no other language could lead decisively there.
const SURE_COVERAGE: f64 = 0.4;

/// With less than this, a text is not in the language. Set by judgement, far below what the
/// oldest spellings have.
const MIN_OWN_COVERAGE: f64 = 0.03;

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
        by_name.insert(spaced(&fold(language.to_name())), language);
        if let Some(own_name) = language.to_autonym() {
            by_name.insert(spaced(&fold(own_name)), language);
        }
    }
    by_name
});

fn by_code(code: &str) -> Option<Language> {
    Language::from_639_1(code).or_else(|| Language::from_639_3(code))
}

/// Words for a stage of a language. Some are also the codes of other languages.
const STAGES: [&str; 7] = [
    "old",
    "middle",
    "early",
    "ancient",
    "classical",
    "low",
    "new",
];

/// Words for a stage that seldom has a code.
const UNCODED_STAGES: [&str; 7] = [
    "early modern",
    "modern",
    "medieval",
    "mediaeval",
    "classical",
    "late",
    "neo",
];

pub(crate) fn has_code(language: &str) -> bool {
    by_code(language).is_some()
}

/// The code of a language that is known by just this code or name, which is folded.
fn known(name: &str) -> Option<&'static str> {
    if let Some(code) = listed_under(&OTHER_NAMES.aliases, name) {
        return Some(code);
    }
    // The table of all names takes a while to make, and most files name a common language.
    let is_named = |language: &Language| {
        language.to_639_1().is_some() && language.to_name().eq_ignore_ascii_case(name)
    };
    let by_name = || {
        isolang::languages()
            .find(is_named)
            .or_else(|| BY_NAME.get(name).copied())
    };
    Some(
        match by_code(name).or_else(|| (name.len() > 2).then(by_name)?)? {
            // The TCP writes `unk` for unknown, though it is also the code of a language of Brazil.
            Language::Und | Language::Mul | Language::Zxx | Language::Unk => "",
            language => language.to_639_1().unwrap_or(language.to_639_3()),
        },
    )
}

/// The items of a list, or a name and what qualifies it: `French, Old (842-1400)`.
fn items(written: &str) -> Vec<String> {
    let folded = fold(written).replace(" and ", ",");
    let items = folded.split(['(', ')', ',', ';', '/', '+', '&', '|']);
    items.map(|item| item.trim().to_owned()).collect()
}

/// The code for a code, tag or name. A language without one keeps its name, in lower case.
/// Of several, the first counts.
pub(crate) fn code(written: &str) -> String {
    let items = items(written);
    let (tag, _) = items[0].split_once(['-', '_']).unwrap_or((&items[0], ""));
    let mut name = spaced(&items[0]);
    if let Some(stage) = items.get(1).filter(|item| STAGES.contains(&item.as_str())) {
        name = format!("{stage} {name}");
    } else if tag.len() <= 3
        && !STAGES.contains(&tag)
        && let Some(code) = known(tag)
    {
        return code.to_owned();
    }
    // Where a stage has no code of its own, as Medieval Latin, it is stored as its language.
    let without_stage = || {
        UNCODED_STAGES
            .iter()
            .find_map(|stage| known(name.strip_prefix(stage)?.strip_prefix(' ')?))
    };
    match known(&name).or_else(without_stage) {
        Some(code) => code.to_owned(),
        None => written.trim().to_lowercase().replace('_', " "),
    }
}

fn spaced(name: &str) -> String {
    name.replace(['-', '_'], " ")
}

/// Whether this is a list of languages.
pub(super) fn names_several(written: &str) -> bool {
    // What stands in brackets qualifies the name before it.
    let (listed, _) = written.split_once('(').unwrap_or((written, ""));
    let is_language = |item: &String| !STAGES.contains(&item.as_str()) && known(item).is_some();
    items(listed).iter().skip(1).any(is_language)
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
    let is_described = |description: &Description| description.code == modern(code);
    let Some(own) = DESCRIPTIONS.iter().position(is_described) else {
        return false;
    };
    // Most texts are what they say, and a little of one shows it.
    let middle = &text[text.floor_char_boundary(text.len() / 2)..];
    if coverages(head(middle, SAMPLE_BYTES))[own].share > SURE_COVERAGE {
        return false;
    }
    let coverages = coverages(text);
    let share = coverages[own].share;
    // An earlier stage may have few of the modern words, and a short text too.
    let lacks_its_words =
        code == modern(code) && text.len() > SAMPLE_BYTES && share < MIN_OWN_COVERAGE;
    lacks_its_words || best(&coverages).is_some_and(|best| share * DECISIVE_LEAD < best.share)
}
