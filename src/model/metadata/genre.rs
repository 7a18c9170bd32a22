//! Genre and form from the labels that catalogues and corpora use.

use super::{Basis, Metadata};
use crate::model::text::fold;
use crate::pattern;

/// Fiction is narrative, verse and drama, as in the PLD papers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Kind {
    pub genre: &'static str,
    pub form: Option<&'static str>,
}

/// Reads one label or subject heading, in English, Portuguese, Spanish or Irish.
pub(crate) fn of_label(label: &str) -> Option<Kind> {
    let label = fold(label);
    let kind = |genre, form| Some(Kind { genre, form });
    if pattern!(r"^nf$|\b(non|nao|no|not)[-_ ]?fic|history and criticism").is_match(&label) {
        kind("nonfiction", None)
    } else if pattern!(r"\b(dramas?|plays?|theatre|teatro|comed(y|ies|ias?)|traged(y|ies|ias?)|sainetes?|entremes|autos? sacramental\w*)\b").is_match(&label) {
        kind("fiction", Some("drama"))
    } else if pattern!(r"\b(poetry|poems?|verse|versos?|poesias?|poemas?|sonnets?|sonetos?|lirica|cantigas?|ballads?|filiocht)\b").is_match(&label) {
        kind("fiction", Some("verse"))
    } else if pattern!(r"^f$|\b(fiction|ficcao|ficcion|ficsean|narrative|narrativa)\b").is_match(&label) {
        kind("fiction", None)
    } else if pattern!(r"^romans?$|\b(novels?|novelas?|novellas?|romances?|stor(y|ies)|tales?|contos?|cuentos?|sagas?|fables?)\b").is_match(&label) {
        kind("fiction", Some("prose"))
    } else if pattern!(
        r"\b(essays?|ensaios?|ensayos?|histor(y|ia)|chronicles?|cronicas?|annals|biograph(y|ies)|memoirs?|letters|cartas|correspondence|sermons?|sermoes|sermones|treatise|tratado|laws?|legal|science|philosophy|travels?|newspaper|press)\b"
    )
    .is_match(&label)
    {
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
        let kinds = labels
            .into_iter()
            .filter_map(|label| Some((of_label(label)?, label)));
        if let Some((kind, label)) = kinds.min_by_key(|(kind, _)| (kind.genre, kind.form.is_none()))
        {
            let evidence = format!("{place}: {label}");
            self.offer("genre", kind.genre, Basis::Inferred, &evidence);
            self.offer(
                "form",
                kind.form.unwrap_or_default(),
                Basis::Inferred,
                evidence,
            );
        }
    }
}
