//! Authors' names, and which of them name the same person.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::word_lists::{self, phrases};
use super::{Metadata, Years};
use crate::model::text::{collapse, fold};
use crate::pattern;

/// Two years this far apart are no birth and death. Set by judgement, past any author's life.
const IMPOSSIBLE_AGE: i32 = 115;

/// Set by judgement: a lower age widens every inferred date, and a higher misses early works.
const AGE_AT_FIRST_WORK: i32 = 20;

/// The author of a work that is known to bear no one name.
pub(crate) const ANONYMOUS: &str = "anonymous";

/// Texts are taken to vary independently only if no more than this share of them may all be by
/// one author.
pub(crate) const MAX_UNKNOWN_SHARE: f64 = 0.2;

/// A test set with fewer authors than this gives no interval. Set by judgement: with two, leaving
/// one out only compares them with each other.
pub(crate) const MIN_AUTHORS: usize = 3;

/// Who wrote a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Authorship {
    /// The number is the same for the same person.
    Person(usize),
    /// It is declared anonymous, and so taken to share its author with no other text.
    Anonymous,
    /// Nobody has said. It may share its author with any other text.
    Unknown,
}

impl Authorship {
    /// The authorship of each of these texts.
    pub fn of_all<'a>(texts: impl IntoIterator<Item = &'a Metadata>) -> Vec<Self> {
        let names: Vec<Option<&str>> = texts.into_iter().map(writer).collect();
        let of_one = |(written, person): (&Option<&str>, Option<usize>)| match (written, person) {
            (_, Some(person)) => Self::Person(person),
            (Some(written), None) if name(written) == ANONYMOUS => Self::Anonymous,
            _ => Self::Unknown,
        };
        names.iter().zip(identities(&names)).map(of_one).collect()
    }

    pub fn person(self) -> Option<usize> {
        match self {
            Self::Person(person) => Some(person),
            Self::Anonymous | Self::Unknown => None,
        }
    }
}

/// Whose language a text is in: its translator's, or else its author's.
pub(crate) fn writer(metadata: &Metadata) -> Option<&str> {
    metadata.get("translator").or(metadata.get("author"))
}

/// The name without life dates and roles; [`ANONYMOUS`]; or nothing if it is said to be unknown.
pub(crate) fn name(written: &str) -> String {
    let dates_and_roles =
        phrases!(r"\s*\[[^\]]*\]|\s*\([^)]*[0-9][^)]*\)|,\s*@{name.before_dates}*-?[0-9][^;]*");
    let undated = collapse(&dates_and_roles.replace_all(written, ""));
    let mut name = undated.trim_end_matches([',', ' ']);
    // A full stop belongs to an initial, but not to a whole name.
    if pattern!(r"(\w{3}|\))\.$").is_match(name) {
        name = &name[..name.len() - 1];
    }
    let nobody = phrases!(concat!(
        r"^(@{name.before_anonymous} )?",
        r"((?<anonymous>@{name.anonymous})|@{name.unknown}(,? @{name.unknown})?)",
        r"( @{name.after_anonymous})?\.?$",
    ));
    match nobody.captures(&fold(name)) {
        Some(found) if found.name("anonymous").is_some() => ANONYMOUS.to_owned(),
        Some(_) => String::new(),
        None => name.to_owned(),
    }
}

/// Birth and death, from a heading such as `Aylett, Robert, 1583-1655?`.
pub(crate) fn life(written: &str) -> Option<Years> {
    let found =
        pattern!(r"([0-9]{3,4})\??\s*[-–]\s*(?:ca?\.\s*)?([0-9]{3,4})").captures(written)?;
    let life = Years {
        from: found[1].parse().ok()?,
        to: found[2].parse().ok()?,
    };
    (0..IMPOSSIBLE_AGE)
        .contains(&(life.to - life.from))
        .then_some(life)
}

/// The years in which someone with this life may have written.
pub(crate) fn working_life(life: Years) -> Years {
    Years {
        from: (life.from + AGE_AT_FIRST_WORK).min(life.to),
        to: life.to,
    }
}

/// The words of a name in no order, less particles, titles and differences of spelling.
type NameWords = BTreeSet<String>;

/// Of several authors, the first counts.
fn name_words(written: &str) -> NameWords {
    let first = written.split_once(';').map_or(written, |(first, _)| first);
    let folded = fold(&name(first));
    if folded == ANONYMOUS {
        return NameWords::new();
    }
    let particles = word_lists::list("name.particles");
    let mut words = NameWords::new();
    let without_brackets = pattern!(r"\([^)]*\)").replace_all(&folded, "");
    for word in without_brackets.split(|c: char| !c.is_alphanumeric()) {
        if !word.is_empty() && !particles.iter().any(|particle| particle == word) {
            words.insert(level_spelling(word));
        }
    }
    words
}

/// Makes `queiroz` and `queiros` one, as also `camillo` and `camilo`.
fn level_spelling(word: &str) -> String {
    let levelled = word
        .replace("ph", "f")
        .replace("th", "t")
        .replace('z', "s")
        .replace('y', "i");
    let mut letters: Vec<char> = levelled.chars().collect();
    letters.dedup_by(|a, b| a == b && a.is_alphabetic());
    letters.into_iter().collect()
}

/// The people met so far, numbered from 0.
#[derive(Default)]
struct People<'a> {
    full_names: Vec<&'a NameWords>,
    by_word: HashMap<&'a str, Vec<usize>>,
}

impl<'a> People<'a> {
    fn add(&mut self, name: &'a NameWords) -> usize {
        let person = self.full_names.len();
        self.full_names.push(name);
        for word in name {
            self.by_word.entry(word).or_default().push(person);
        }
        person
    }

    /// The one person whose full name holds all of this one, if it has two words or more.
    fn only_match(&self, name: &NameWords) -> Option<usize> {
        if name.len() < 2 {
            return None;
        }
        // Whoever matches has the name's rarest word.
        let mut candidates: Option<&Vec<usize>> = None;
        for word in name {
            let with_word = self.by_word.get(word.as_str())?;
            if candidates.is_none_or(|fewest| with_word.len() < fewest.len()) {
                candidates = Some(with_word);
            }
        }
        let mut matches = candidates?
            .iter()
            .filter(|&&person| name.is_subset(self.full_names[person]));
        let first = *matches.next()?;
        matches.next().is_none().then_some(first)
    }
}

/// Whether two names are of one person.
pub(crate) fn are_one(name: &str, other: &str) -> bool {
    name == other || identities(&[Some(name), Some(other)]) == [Some(0), Some(0)]
}

/// A number for each name, the same for the same person, and none for nobody.
/// A name of two words or more also matches a fuller one, if only one holds it.
pub(crate) fn identities(names: &[Option<&str>]) -> Vec<Option<usize>> {
    let mut words_of: BTreeMap<&str, NameWords> = BTreeMap::new();
    for &name in names.iter().flatten() {
        words_of.entry(name).or_insert_with(|| name_words(name));
    }
    let mut fullest_first: Vec<&NameWords> = words_of.values().collect();
    fullest_first.retain(|words| !words.is_empty());
    fullest_first.sort_by_key(|words| (Reverse(words.len()), *words));
    fullest_first.dedup();

    let mut people = People::default();
    let mut person_of = BTreeMap::new();
    for words in fullest_first {
        let person = match people.only_match(words) {
            Some(person) => person,
            None => people.add(words),
        };
        person_of.insert(words, person);
    }
    names
        .iter()
        .map(|&name| person_of.get(&words_of[name?]).copied())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_person_is_found_under_several_spellings() {
        let names = [
            "Queirós, Eça de, 1845-1900",
            "Eça de Queiroz",
            "José Maria Eça de Queirós",
            "Júlio Dinis",
            "desconocido",
            "Anon.",
        ];
        assert_eq!(
            identities(&names.map(Some)),
            [Some(0), Some(0), Some(0), Some(1), None, None]
        );
    }

    #[test]
    fn unknown_is_not_anonymous_and_a_translator_is_the_writer() {
        let text = |fields: &[(&str, &str)]| {
            let mut metadata = Metadata::default();
            for (field, value) in fields {
                metadata.insert(field, value).unwrap();
            }
            metadata
        };
        let texts = [
            text(&[("author", "Anónimo")]),
            text(&[("author", "autor desconhecido")]),
            text(&[]),
            text(&[("author", "Ana Lobo")]),
            text(&[("author", "Homer"), ("translator", "Lobo, Ana")]),
        ];
        use Authorship::{Anonymous, Person, Unknown};
        assert_eq!(
            Authorship::of_all(&texts),
            [Anonymous, Unknown, Unknown, Person(0), Person(0)]
        );
    }

    #[test]
    fn a_shared_surname_is_not_enough() {
        let found = identities(
            &[
                "Brontë, Anne",
                "Emily Brontë",
                "Brontë",
                "Author 11",
                "Author 1",
            ]
            .map(Some),
        );
        assert_eq!(found.iter().collect::<BTreeSet<_>>().len(), 5);
    }

    #[test]
    fn dates_come_off_a_name() {
        assert_eq!(
            name("Carroll, Lewis [pseud.] (1832-1898)."),
            "Carroll, Lewis"
        );
        assert_eq!(name("Meachum, John B., b. 1789"), "Meachum, John B.");
        assert_eq!(
            life("Centlivre, Susanna, 1667?-1723."),
            Some(Years {
                from: 1667,
                to: 1723
            })
        );
    }
}
