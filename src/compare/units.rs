//! Joins texts into units: what can be taken to vary independently.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::catalogue::Entry;
use crate::model::metadata::Scheme;
use crate::model::metadata::author::{self, Authorship};
use crate::model::text::{fold, sha256};
use crate::screen::{Audit, connected_components};
use crate::split::{Pool, title_of_work};

/// Two texts are one unit if they share this much of either. Set by judgement: less is a
/// quotation, which two samples are unlikely both to hold.
const MIN_LINKED_SHARE: f64 = 0.01;

/// A value, or none, for each field within which groups are compared.
pub(crate) type Stratum = Vec<Option<String>>;

/// One or more texts that give one sample.
#[derive(Clone, Debug)]
pub(super) struct Unit {
    pub name: String,
    pub group: usize,
    pub stratum: Stratum,
    /// Places among the pool's candidates. They are all in its group and stratum.
    pub texts: Vec<usize>,
    /// How many authors, or the like, were pooled in it.
    pub members: usize,
    /// Its symbols, counted as far as a sample needs.
    pub symbols: usize,
    /// How many of them are of texts that may share an author with any other unit.
    pub unknown_symbols: usize,
    /// How many of its members are anonymous.
    pub anonymous: usize,
}

/// What texts have in common.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Person(usize),
    Value(String),
    Work(String),
    Title(usize, String),
}

/// A text's own part in a unit.
#[derive(Default)]
struct Identity {
    keys: Vec<Key>,
    name: String,
    is_unknown: bool,
    is_anonymous: bool,
}

impl Identity {
    fn of(entry: &Entry, authorship: Authorship, field: &str, scheme: &Scheme) -> Self {
        let metadata = &entry.metadata;
        let work = metadata.get("work");
        let mut identity = Self {
            keys: Vec::from_iter(work.map(|work| Key::Work(fold(work)))),
            name: work.unwrap_or(&entry.name).to_owned(),
            is_unknown: false,
            is_anonymous: false,
        };
        match (field, authorship) {
            ("author", Authorship::Person(person)) => {
                identity.keys.push(Key::Person(person));
                identity.name = author::writer(metadata)
                    .expect("a person has a name")
                    .to_owned();
            }
            ("author", Authorship::Anonymous) => identity.is_anonymous = true,
            ("author", Authorship::Unknown) => identity.is_unknown = true,
            ("work", Authorship::Person(person)) => {
                identity
                    .keys
                    .extend(title_of_work(metadata).map(|title| Key::Title(person, title)));
            }
            ("work" | "text", _) => {}
            _ => match entry.field(field, scheme) {
                Some(value) => {
                    identity.keys.push(Key::Value(fold(&value)));
                    identity.name = value;
                }
                None => identity.is_unknown = true,
            },
        }
        identity
    }
}

/// The units that a `field` makes of a pool, whose candidates have so many `symbols`. Each is in
/// the group and stratum that hold most of its text; its other texts are not used.
pub(super) fn join(
    pool: &Pool,
    audit: &Audit,
    symbols: &[usize],
    field: &str,
    within: &[String],
    scheme: &Scheme,
) -> Vec<Unit> {
    let entry = |text: usize| &audit.entries[pool.candidates[text].text];
    let texts = 0..pool.candidates.len();
    let authors = Authorship::of_all(texts.clone().map(|text| &entry(text).metadata));
    let identity = |text: usize| Identity::of(entry(text), authors[text], field, scheme);
    let identities: Vec<Identity> = texts.clone().map(identity).collect();

    let mut joined: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (text, first) in texts.zip(components(pool, audit, &identities)) {
        joined.entry(first).or_default().push(text);
    }

    let stratum = |text: usize| -> Stratum {
        let values = within.iter().map(|field| entry(text).field(field, scheme));
        values.map(|value| value.as_deref().map(fold)).collect()
    };
    let mut units = Vec::new();
    for texts in joined.into_values() {
        let is_unknown = texts.iter().all(|&text| identities[text].is_unknown);
        let is_anonymous = texts.iter().all(|&text| identities[text].is_anonymous);
        let (group, texts) = largest_share(texts, pool, |text| pool.candidates[text].group);
        let (stratum, mut texts) = largest_share(texts, pool, stratum);
        texts.sort_by_cached_key(|&text| shuffled(entry(text)));
        let named_by = texts
            .iter()
            .max_by_key(|&&text| (!identities[text].is_unknown, pool.candidates[text].words));
        let symbols = texts.iter().map(|&text| symbols[text]).sum();
        units.push(Unit {
            name: identities[*named_by.expect("a unit has a text")]
                .name
                .clone(),
            group,
            stratum,
            texts,
            members: 1,
            anonymous: usize::from(is_anonymous),
            symbols,
            unknown_symbols: if is_unknown { symbols } else { 0 },
        });
    }
    units.sort_by_cached_key(|unit| (unit.group, shuffled(entry(unit.texts[0]))));
    units
}

/// A text's place in an order that has nothing to do with its name or date, so that neither decides
/// which units are pooled. Wrapping a text anew keeps its place, unless another has as many words.
fn shuffled(entry: &Entry) -> (String, &str) {
    (sha256(entry.words.to_string()), &entry.hash)
}

/// For each candidate, the first that is in one unit with it.
fn components(pool: &Pool, audit: &Audit, identities: &[Identity]) -> Vec<usize> {
    let candidate_of: HashMap<usize, usize> = pool
        .candidates
        .iter()
        .map(|candidate| candidate.text)
        .zip(0..)
        .collect();
    let mut first_with: HashMap<&Key, usize> = HashMap::default();
    let mut links = Vec::new();
    for (at, candidate) in pool.candidates.iter().enumerate() {
        for key in &identities[at].keys {
            links.push((at, *first_with.entry(key).or_insert(at)));
        }
        let findings = &audit.findings[candidate.text];
        for other in findings
            .linked()
            .filter(|&other| findings.share_in(other) >= MIN_LINKED_SHARE)
        {
            links.extend(candidate_of.get(&other).map(|&other| (at, other)));
        }
    }
    connected_components(identities.len(), &links)
}

/// The class that holds most of the words of these texts, with its texts.
fn largest_share<C: Ord>(
    texts: Vec<usize>,
    pool: &Pool,
    class_of: impl Fn(usize) -> C,
) -> (C, Vec<usize>) {
    let mut classes: BTreeMap<C, Vec<usize>> = BTreeMap::new();
    for text in texts {
        classes.entry(class_of(text)).or_default().push(text);
    }
    let words = |texts: &[usize]| {
        texts
            .iter()
            .map(|&text| pool.candidates[text].words)
            .sum::<u64>()
    };
    let largest = classes
        .into_iter()
        .min_by_key(|(_, texts)| Reverse(words(texts)));
    largest.expect("a unit has a text")
}

/// The units that fill a `sample`. Shorter ones are pooled with their like; what then remains
/// joins the last such pool, or is not used if there is none.
pub(super) fn pooled(units: &[Unit], sample: usize) -> Vec<Unit> {
    let mut filled = Vec::new();
    let mut pools: BTreeMap<(usize, &Stratum), Vec<Unit>> = BTreeMap::new();
    for unit in units {
        if unit.symbols >= sample {
            filled.push(unit.clone());
            continue;
        }
        let pools = pools.entry((unit.group, &unit.stratum)).or_default();
        match pools.last_mut() {
            Some(pool) if pool.symbols < sample => pool.take_in(unit),
            _ => pools.push(unit.clone()),
        }
    }
    for mut pools in pools.into_values() {
        if let Some(rest) = pools.pop_if(|pool| pool.symbols < sample)
            && let Some(last) = pools.last_mut()
        {
            last.take_in(&rest);
        }
        filled.extend(pools);
    }
    filled.sort_by_key(|unit| unit.group);
    filled
}

impl Unit {
    fn take_in(&mut self, other: &Self) {
        self.texts.extend(&other.texts);
        self.members += other.members;
        self.anonymous += other.anonymous;
        self.symbols += other.symbols;
        self.unknown_symbols += other.unknown_symbols;
    }
}
