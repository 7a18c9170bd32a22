//! Authors' names, and which of them name the same person.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::Years;
use crate::model::text::{collapse, fold};
use crate::pattern;

/// The name without life dates and roles. It is empty for an anonymous work.
pub(crate) fn name(written: &str) -> String {
    let dates = pattern!(
        r"\s*\[[^\]]*\]|\s*\([^)]*[0-9][^)]*\)|,\s*((ca|c|b|d|fl|n|m)\.\s*|active |approximately )*-?[0-9][^;]*"
    );
    let name = collapse(&dates.replace_all(written, ""));
    let name = name.trim_end_matches([',', ' ']);
    // A full stop belongs to an initial, but not to a whole name.
    let name = if pattern!(r"(\w{3}|\))\.$").is_match(name) {
        &name[..name.len() - 1]
    } else {
        name
    };
    let nobody = pattern!(
        r"^(autor |author )?(anon|anonym\w*|anonim[oa]|unknown|unattributed|desconocid[oa]|desconhecid[oa]|various|varios|vv\.? ?aa|s\.n|gan ainm|ni fios)( authors?| autores)?\.?$"
    );
    if nobody.is_match(&fold(name)) {
        String::new()
    } else {
        name.to_owned()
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
    (0..115).contains(&(life.to - life.from)).then_some(life)
}

/// The years in which someone with this life may have written.
pub(crate) fn working_life(life: Years) -> Years {
    Years {
        from: (life.from + 20).min(life.to),
        to: life.to,
    }
}

/// The words of a name in no order, less particles, titles and differences of spelling.
fn words(written: &str) -> BTreeSet<String> {
    const PARTICLES: [&str; 22] = [
        "de", "da", "do", "das", "dos", "del", "la", "las", "los", "el", "e", "y", "d", "von",
        "van", "of", "the", "sir", "don", "dom", "dona", "saint",
    ];
    let name = fold(&name(written.split(';').next().unwrap_or_default()));
    let name = pattern!(r"\([^)]*\)").replace_all(&name, "");
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && !PARTICLES.contains(word));
    let levelled = |word: &str| {
        let mut letters: Vec<char> = word
            .replace("ph", "f")
            .replace("th", "t")
            .replace('z', "s")
            .replace('y', "i")
            .chars()
            .collect();
        letters.dedup_by(|a, b| a == b && a.is_alphabetic());
        letters.into_iter().collect()
    };
    words.map(levelled).collect()
}

/// A number for each name, the same for the same person, and none for nobody.
/// A name of two words or more also matches a fuller one, if only one holds it.
pub(crate) fn identities(names: &[Option<&str>]) -> Vec<Option<usize>> {
    let written: BTreeSet<&str> = names.iter().flatten().copied().collect();
    let words_of: BTreeMap<&str, BTreeSet<String>> = written
        .into_iter()
        .map(|name| (name, words(name)))
        .collect();
    let mut distinct: Vec<&BTreeSet<String>> = words_of
        .values()
        .filter(|words| !words.is_empty())
        .collect();
    distinct.sort_by_key(|words| (std::cmp::Reverse(words.len()), *words));
    distinct.dedup();

    let mut people: Vec<&BTreeSet<String>> = Vec::new();
    let mut bearers: HashMap<&str, Vec<usize>> = HashMap::default();
    let mut person_of = BTreeMap::new();
    for words in distinct {
        let rarest = words
            .iter()
            .map(|word| bearers.get(word.as_str()).map_or(&[][..], |list| list))
            .min_by_key(|list| list.len());
        let fuller: Vec<usize> = rarest
            .into_iter()
            .flatten()
            .copied()
            .filter(|&person| words.is_subset(people[person]))
            .take(2)
            .collect();
        let person = if let ([person], true) = (&fuller[..], words.len() > 1) {
            *person
        } else {
            words
                .iter()
                .for_each(|word| bearers.entry(word).or_default().push(people.len()));
            people.push(words);
            people.len() - 1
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
