//! Genre and form from the labels that catalogues and corpora use.

use super::word_lists::phrases;
use super::{Basis, Metadata};
use crate::model::text::fold;

/// Fiction is narrative, verse and drama, as in the PLD papers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Kind {
    pub genre: &'static str,
    pub form: Option<&'static str>,
}

/// Reads one label or subject heading.
pub(crate) fn of_label(label: &str) -> Option<Kind> {
    let label = fold(label);
    let kind = |genre, form| Some(Kind { genre, form });
    if phrases!("@{genre.nonfiction}").is_match(&label) {
        kind("nonfiction", None)
    } else if phrases!(r"\b@{genre.drama}\b").is_match(&label) {
        kind("fiction", Some("drama"))
    } else if phrases!(r"\b@{genre.verse}\b").is_match(&label) {
        kind("fiction", Some("verse"))
    } else if phrases!(r"\b@{genre.fiction}\b").is_match(&label) {
        kind("fiction", None)
    } else if phrases!(r"\b@{genre.prose_fiction}\b").is_match(&label) {
        kind("fiction", Some("prose"))
    } else if phrases!(r"\b@{genre.prose_nonfiction}\b").is_match(&label) {
        kind("nonfiction", Some("prose"))
    } else {
        None
    }
}

impl Metadata {
    /// Infers genre and form from labels, of which one that says fiction outweighs the rest:
    /// a historical novel is also filed under history.
    pub(crate) fn offer_genre<'a>(
        &mut self,
        labels: impl IntoIterator<Item = &'a str>,
        place: &str,
    ) {
        let best = labels
            .into_iter()
            .filter_map(|label| Some((of_label(label)?, label)))
            .min_by_key(|(kind, _)| (kind.genre != "fiction", kind.form.is_none()));
        let Some((kind, label)) = best else {
            return;
        };
        let evidence = format!("{place}: {label}");
        self.offer("genre", kind.genre, Basis::Inferred, &evidence);
        if let Some(form) = kind.form {
            self.offer("form", form, Basis::Inferred, evidence);
        }
    }
}
