//! The sets of texts that must stay on one side of a split.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::metadata::Metadata;
use crate::model::text::fold;
use crate::screen::{Audit, connected_components};

/// What some texts have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Constraint {
    /// A passage that these two share.
    Passage(usize, usize),
    /// A passage that very many texts have, known by the first of them.
    CommonPassage(usize),
    Work(String),
    Title {
        author: usize,
        title: String,
    },
    Author(usize),
}

/// Why texts must stay on one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tie {
    Passage,
    Work,
    Title,
    Author,
}

impl Tie {
    /// The cause and the cure, for texts that are so tied.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Passage => {
                "they share passages, which `dair audit` lists; take the passages out of the \
                 files, or set aside the texts that hold others with `dair set TEXT use=no`"
            }
            Self::Work => "they have the same `work`; give different works different values",
            Self::Title => {
                "they have the same author and title; give different works different titles"
            }
            Self::Author => "they are by one author; do without authors_apart, or add authors",
        }
    }
}

impl Constraint {
    fn tie(&self) -> Tie {
        match self {
            Self::Passage(..) | Self::CommonPassage(_) => Tie::Passage,
            Self::Work(_) => Tie::Work,
            Self::Title { .. } => Tie::Title,
            Self::Author(_) => Tie::Author,
        }
    }
}

/// What binds one text to others.
#[derive(Clone, Default)]
pub(super) struct Constraints {
    pub numbers: Vec<usize>,
    /// How many texts the widest of them binds, and its kind.
    pub widest: Option<(usize, Tie)>,
}

/// For each text, its constraints. Only texts that are in `groups` have any.
pub(super) fn find(
    audit: &Audit,
    groups: &[Option<usize>],
    authors: &[Option<usize>],
    authors_apart: bool,
) -> Vec<Constraints> {
    let common_passages = common_passages(audit);
    let mut members: BTreeMap<Constraint, Vec<usize>> = BTreeMap::new();
    for (text, entry) in audit.entries.iter().enumerate() {
        if groups[text].is_none() {
            continue;
        }
        let mut join = |constraint| members.entry(constraint).or_default().push(text);
        for other in audit.findings[text].linked() {
            join(Constraint::Passage(text.min(other), text.max(other)));
        }
        join(Constraint::CommonPassage(common_passages[text]));
        if let Some(work) = entry.metadata.get("work") {
            join(Constraint::Work(fold(work)));
        }
        let Some(author) = authors[text] else {
            continue;
        };
        if let Some(title) = title_of_work(&entry.metadata) {
            join(Constraint::Title { author, title });
        }
        if authors_apart {
            join(Constraint::Author(author));
        }
    }

    let mut constraints = vec![Constraints::default(); audit.entries.len()];
    let binding = members.iter().filter(|(_, texts)| texts.len() > 1);
    for (number, (constraint, texts)) in binding.enumerate() {
        for &text in texts {
            let own = &mut constraints[text];
            own.numbers.push(number);
            own.widest = own.widest.max(Some((texts.len(), constraint.tie())));
        }
    }
    constraints
}

/// For each text, the first that common passages join it to. Such texts are linked only through
/// one of them, which may itself be left out.
fn common_passages(audit: &Audit) -> Vec<usize> {
    let mut links = Vec::new();
    for (text, findings) in audit.findings.iter().enumerate() {
        for link in findings.shared.iter().filter(|link| link.is_common) {
            links.push((text, link.other));
        }
    }
    connected_components(audit.findings.len(), &links)
}

/// A volume's number, and all that follows it.
static VOLUME: LazyLock<Regex> = LazyLock::new(|| {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Volumes {
        words: Vec<String>,
    }
    let volumes: Volumes = toml::from_str(include_str!("../../data/volumes.toml"))
        .expect("the built-in words for volumes are valid");
    let words: Vec<String> = volumes
        .words
        .iter()
        .map(|word| regex::escape(word))
        .collect();
    let pattern = format!(r"\b({})\b\.? *([0-9]+|[ivx]+)\b.*", words.join("|"));
    Regex::new(&pattern).expect("the pattern is valid")
});

/// A text's title, in the form that all volumes of its work have.
pub(crate) fn title_of_work(metadata: &Metadata) -> Option<String> {
    metadata.get("title").map(without_volume)
}

/// The volumes of a work have one title but for their numbers.
fn without_volume(title: &str) -> String {
    let mut title = VOLUME.replace(&fold(title), "").into_owned();
    title.retain(char::is_alphanumeric);
    title
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn volumes_have_one_title() {
        for title in ["Os Maias", "Os Maias, Vol. 2", "OS MAIAS (Tomo II: O fim)"] {
            assert_eq!(without_volume(title), "osmaias");
        }
        assert_eq!(without_volume("O Livro de Linhagens"), "olivrodelinhagens");
    }
}
