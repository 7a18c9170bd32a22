//! The words of particular languages, from `data/words/`, whose README says what each list holds.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::built_in::DATA;

/// Lists by their names, such as `drama`.
type Section = BTreeMap<String, Vec<String>>;

#[derive(serde::Deserialize)]
struct LanguageFile {
    /// Lower numbers come first in each list, and files without one last.
    order: Option<u32>,
    #[serde(flatten)]
    sections: BTreeMap<String, Section>,
}

/// The lists of all languages, pooled.
static SECTIONS: LazyLock<BTreeMap<String, Section>> = LazyLock::new(|| {
    let mut pooled: BTreeMap<String, Section> = BTreeMap::new();
    for file in language_files() {
        for (section_name, section) in file.sections {
            let pooled_section = pooled.entry(section_name).or_default();
            for (name, mut entries) in section {
                let list = pooled_section.entry(name).or_default();
                entries.retain(|entry| !list.contains(entry));
                list.extend(entries);
            }
        }
    }
    pooled
});

fn language_files() -> Vec<LanguageFile> {
    let mut files: Vec<LanguageFile> = Vec::new();
    for file in DATA.get_dir("words").expect("it is built in").files() {
        if file.path().extension() == Some("toml".as_ref()) {
            match toml::from_slice(file.contents()) {
                Ok(parsed) => files.push(parsed),
                Err(error) => panic!("data/{}: {error}", file.path().display()),
            }
        }
    }
    files.sort_by_key(|file| file.order.unwrap_or(u32::MAX));
    files
}

/// The list with a name such as `name.particles`.
pub(crate) fn list(name: &str) -> &'static [String] {
    let (section, list) = name.split_once('.').expect("a list's name has two parts");
    match SECTIONS.get(section).and_then(|lists| lists.get(list)) {
        Some(entries) => entries,
        None => panic!("no file in data/words has the list {name}"),
    }
}

pub(crate) fn contains(name: &str, word: &str) -> bool {
    list(name).iter().any(|entry| entry == word)
}

/// The name of the list in `section` that holds `word`: `author` for `autor` in `field`.
pub(crate) fn meaning(section: &str, word: &str) -> Option<&'static str> {
    for (name, entries) in &SECTIONS[section] {
        if entries.iter().any(|entry| entry == word) {
            return Some(name);
        }
    }
    None
}

/// Compiles a regular expression in which `@{genre.drama}` matches any entry of that list.
pub(crate) fn compile(template: &str) -> Regex {
    let mut pattern = String::new();
    let mut rest = template;
    while let Some((before, from_name)) = rest.split_once("@{") {
        let (name, after) = from_name.split_once('}').expect("the name is closed");
        pattern.extend([before, "(?:", &list(name).join("|"), ")"]);
        rest = after;
    }
    pattern.push_str(rest);
    Regex::new(&pattern).expect("the built-in word lists are valid")
}

/// As `pattern!`, with word lists written into it: see [`compile`].
macro_rules! phrases {
    ($template:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::model::metadata::word_lists::compile($template));
        &*PATTERN
    }};
}
pub(crate) use phrases;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::text::fold;

    /// The README is the register of lists, so a misspelt name or a faulty entry fails here.
    #[test]
    fn every_entry_is_as_the_readme_describes_its_list() {
        let readme = include_str!("../../../data/words/README.md");
        for (section, lists) in &*SECTIONS {
            for (list, entries) in lists {
                let name = format!("{section}.{list}");
                let describes = |row: &&str| {
                    row.starts_with("| `")
                        && (row.contains(&format!("`{name}`"))
                            || row.contains(&format!("`{section}.*`")))
                };
                let Some(row) = readme.lines().find(describes) else {
                    panic!("there is no list {name}");
                };
                for entry in entries {
                    assert!(!entry.is_empty(), "{name} has an empty entry");
                    if row.contains("| pattern |") {
                        let flags = if row.contains("| ASCII |") { "-u" } else { "u" };
                        let compiled = Regex::new(&format!("(?{flags}){entry}"));
                        assert!(compiled.is_ok(), "{name}: {compiled:?}");
                    }
                    if row.contains("| folded") {
                        assert_eq!(&fold(entry), entry, "{name}");
                    }
                }
            }
        }
    }

    #[test]
    fn lists_are_pooled_in_the_order_of_their_files() {
        let headers = list("table.file_column").join(" ");
        assert!(headers.starts_with("file filename file_name path ficheiro arquivo archivo"));
        assert_eq!(meaning("field", "bliain"), Some("year"));
        let century = compile("^@{date.century}$");
        assert!(century.is_match("siglo") && century.is_match("siecle"));
        assert!(!century.is_match("siglo siecle"));
    }
}
