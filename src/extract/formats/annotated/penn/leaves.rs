//! Which leaves are words of the text, and which of them were written as one.

use super::spelling::{Dialect, unescaped_token};
use crate::extract::formats::annotated::drafts::Draft;
use crate::model::dropped::Reason;

/// The labels of what annotators added: codes, references, line breaks and empty categories.
const ADDED: [&str; 5] = ["CODE", "REF", "LB", "-NONE-", "ALT-ORTHO"];

pub(in crate::extract::formats::annotated) struct Leaves<'a> {
    dialect: Dialect,
    /// The first names of texts in the sentences' ids. Two show that it is not one text.
    pub(super) names: Vec<&'a str>,
    /// The last word ended in `$`.
    is_split: bool,
    spelt: String,
}

impl<'a> Leaves<'a> {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            names: Vec::new(),
            is_split: false,
            spelt: String::new(),
        }
    }

    pub fn write(&mut self, label: &str, leaf: &'a str, draft: &mut Draft) {
        if label == "ID" {
            let name = leaf.split_once(',').map_or(leaf, |(name, _)| name);
            if self.names.len() < 2 && !self.names.contains(&name) {
                self.names.push(name);
            }
        } else if is_added(label, leaf) {
            draft.dropped.add(Reason::Annotation, leaf);
        } else if self.dialect.holds_words(label) {
            self.write_word(label, self.dialect.without_lemma(leaf), draft);
        }
    }

    /// A word that the annotators split is marked at the cut: `can@ @not`, `land$ $inu`,
    /// `l# espace`. In the English corpora, a leading `$` marks an emendation.
    fn write_word(&mut self, label: &str, word: &str, draft: &mut Draft) {
        let follows_split = std::mem::take(&mut self.is_split);
        let bare = word.trim_start_matches(['@', '$']);
        let bare = bare.trim_end_matches(['@', '$', '#']);
        if bare.is_empty() {
            return write_token(label, word, draft);
        }
        if word.starts_with('@') || (word.starts_with('$') && follows_split) {
            draft.writer.attach();
        }
        // In the Penn Treebank, `US$` is a currency.
        let bare = if label == "$" && word.ends_with('$') {
            word
        } else {
            bare
        };
        let spelt = self.dialect.spell(bare, &mut self.spelt);
        write_token(label, spelt, draft);
        self.is_split = word.ends_with('$');
        if word.ends_with(['@', '#']) || self.dialect.is_elided(spelt) {
            draft.writer.attach();
        }
    }
}

/// Also traces such as `*T*-1`, the silent `0`, and comments such as `{COM:sic}`.
pub(super) fn is_added(label: &str, leaf: &str) -> bool {
    let is_number = label.starts_with("NUM") || label == "CD";
    ADDED.contains(&label)
        || leaf.starts_with('*')
        || (leaf == "0" && !is_number)
        || (leaf.starts_with('{') && leaf.ends_with('}') && !leaf[1..].contains('{'))
}

/// Writes a token as the Penn Treebank, and the taggers that follow it, leave it.
pub(in crate::extract::formats::annotated) fn write_token(
    tag: &str,
    token: &str,
    draft: &mut Draft,
) {
    let is_possessive = matches!(tag, "POS" | "$" | "GE") && token.starts_with(['\'', '’']);
    if is_possessive || token == "n't" {
        draft.writer.attach();
    }
    match token {
        "``" => draft.write("“", false),
        _ => draft.write_spaced(unescaped_token(token)),
    }
}
