//! What the Wikisources call things, from `data/wikisource-names.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::model::metadata::language;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Names {
    multilingual: Vec<String>,
    category: Vec<String>,
    author: BTreeMap<String, Vec<String>>,
}

static NAMES: LazyLock<Names> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/wikisource-names.toml"))
        .expect("the built-in names are valid")
});

/// What a title names, with the name that follows its namespace.
pub(super) enum Title<'a> {
    Category(&'a str),
    Author(&'a str),
    Work,
}

impl<'a> Title<'a> {
    pub fn of(title: &'a str) -> Self {
        let Some((namespace, name)) = title.split_once(':') else {
            return Self::Work;
        };
        let is_namespace = |known: &String| known.to_lowercase() == namespace.to_lowercase();
        match name.trim_start() {
            "" => Self::Work,
            name if NAMES.category.iter().any(is_namespace) => Self::Category(name),
            name if NAMES.author.keys().any(is_namespace) => Self::Author(name),
            _ => Self::Work,
        }
    }
}

pub(super) fn is_on_multilingual_wiki(code: &str) -> bool {
    NAMES.multilingual.iter().any(|known| known == code)
}

/// The title of an author's page on the wiki of this language.
pub(super) fn author_page(author: &str, language: Option<&str>) -> String {
    if let Some(code) = language.map(language::code) {
        for (namespace, languages) in &NAMES.author {
            if languages.contains(&code) {
                return format!("{namespace}:{author}");
            }
        }
    }
    format!("Author:{author}")
}
