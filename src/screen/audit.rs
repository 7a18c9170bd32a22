//! Texts with their findings, which the catalogue keeps until the texts change.

use super::{Findings, Input, screen};
use crate::catalogue::{Cached, Catalogue, Entry};
use crate::error::refuse;
use crate::model::corpus::Text;
use crate::model::text::sha256;
use crate::{Progress, Result};

/// What screening found in some texts: shared passages, foreign passages and doubtful spelling.
#[derive(Clone, Debug)]
pub struct Audit {
    /// A text's place here is its number in the findings.
    pub(crate) entries: Vec<Entry>,
    /// The findings for each.
    pub(crate) findings: Vec<Findings>,
}

impl Audit {
    /// The findings for these catalogued texts. They are screened only if they, or their
    /// languages, differ from those of a stored screening. The findings are stored too, unless the
    /// catalogue is only being read.
    pub fn of(catalogue: &Catalogue, entries: Vec<Entry>, progress: &dyn Progress) -> Result<Self> {
        let entries = in_stable_order(entries);
        let key = cache_key(&entries);
        if let Some(findings) = catalogue.cached(Cached::Findings, &key)? {
            return Ok(Self { entries, findings });
        }
        if !catalogue.is_writable() {
            progress.note(
                "the texts are screened for this command alone; `dair audit` keeps the findings",
            );
        }
        let bodies = catalogue.bodies(&entries, progress)?;
        let audit = Self::screen(entries, bodies.iter().map(String::as_str), progress)?;
        catalogue.cache(Cached::Findings, &key, &audit.findings)?;
        Ok(audit)
    }

    /// Screens texts that are in no catalogue, in the order in which they are given.
    pub fn of_texts(texts: &[Text], progress: &dyn Progress) -> Result<Self> {
        let mut entries = Vec::new();
        for (id, text) in (1..).zip(texts) {
            entries.push(Entry {
                id,
                name: text.name.clone(),
                words: text.words(),
                hash: sha256(&text.body),
                warnings: text.warnings.clone(),
                metadata: text.metadata.clone(),
                ..Entry::default()
            });
        }
        let bodies = texts.iter().map(|text| text.body.as_str());
        Self::screen(entries, bodies, progress)
    }

    /// The texts that were screened.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// A text's place among those that were screened.
    pub(crate) fn place_of(&self, entry: &Entry) -> Result<usize> {
        match self.entries.iter().position(|own| own.id == entry.id) {
            Some(text) => Ok(text),
            None => refuse!(NotFound, "{} is not among the audited texts", entry.name),
        }
    }

    fn screen<'a>(
        entries: Vec<Entry>,
        bodies: impl Iterator<Item = &'a str>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut texts = Vec::new();
        for (body, entry) in bodies.zip(&entries) {
            let language = entry.metadata.get("language");
            texts.push(Input { body, language });
        }
        let findings = screen(&texts, progress)?;
        Ok(Self { entries, findings })
    }
}

/// A hash of all that the findings depend on.
fn cache_key(entries: &[Entry]) -> String {
    let mut described = String::new();
    for entry in entries {
        let language = entry.metadata.get("language");
        described += &format!("{} {language:?}\n", entry.hash);
    }
    sha256(described + crate::BUILD)
}

/// The texts in an order that does not depend on when they were added. Every later tie is broken
/// by this order. The origin comes last, since it may change when a folder is moved.
pub(crate) fn in_stable_order(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by(|a, b| {
        (a.name.cmp(&b.name))
            .then_with(|| a.hash.cmp(&b.hash))
            .then_with(|| known_values(a).cmp(known_values(b)))
            .then_with(|| a.origin.cmp(&b.origin))
    });
    entries
}

fn known_values(entry: &Entry) -> impl Iterator<Item = (&str, &str)> {
    let metadata = &entry.metadata;
    metadata
        .iter()
        .filter_map(|(field, _)| Some((field, metadata.get(field)?)))
}
