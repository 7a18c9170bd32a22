//! Screens texts when that is due, and draws the consequences of the findings.

use std::ops::Range;

use super::repeats::{Overlapping, Repeat, repeats};
use crate::catalogue::{Catalogue, Entry};
use crate::model::corpus::Text;
use crate::model::metadata::{Basis, Scheme};
use crate::model::text::{count_words, counted, sha256};
use crate::screen::{self, Findings, Passage, spelling};
use crate::{Progress, Result};

/// An edition this many years later than its work is likely to have changed the spelling.
const LATE_EDITION: i32 = 150;

/// Texts with their findings.
#[derive(Clone, Debug)]
pub struct Audit {
    /// The texts, in an order that does not depend on when they were added.
    pub entries: Vec<Entry>,
    /// The findings for each.
    pub findings: Vec<Findings>,
}

/// A reason to doubt a text, or not to use it.
#[derive(Clone, Debug, PartialEq)]
pub struct Exclusion {
    /// Its kind, in a few words.
    pub reason: &'static str,
    /// The particulars.
    pub detail: String,
    /// Whether it keeps the text out of splits.
    pub excludes: bool,
}

impl Exclusion {
    pub(crate) fn excluding(reason: &'static str, detail: impl Into<String>) -> Self {
        Self {
            reason,
            detail: detail.into(),
            excludes: true,
        }
    }
}

pub(crate) fn in_stable_order(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by(|a, b| (&a.name, &a.hash, a.id).cmp(&(&b.name, &b.hash, b.id)));
    entries
}

impl Audit {
    /// The findings for these catalogued texts. They are screened only if they, or their
    /// languages, differ from those of the stored screening.
    pub fn of(
        catalogue: &mut Catalogue,
        entries: Vec<Entry>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let entries = in_stable_order(entries);
        let screened: String = entries
            .iter()
            .map(|entry| {
                format!(
                    "{} {} {:?}\n",
                    entry.id,
                    entry.hash,
                    entry.metadata.get("language")
                )
            })
            .collect();
        let screening = sha256(screened + crate::BUILD);
        if let Some(findings) = catalogue.findings(&screening, &entries)? {
            return Ok(Self { entries, findings });
        }
        let bodies = entries
            .iter()
            .map(|entry| catalogue.body(entry))
            .collect::<Result<Vec<_>>>()?;
        let audit = Self::screen(entries, bodies.iter().map(String::as_str), progress);
        catalogue.store_findings(&screening, &audit.entries, &audit.findings)?;
        Ok(audit)
    }

    /// Screens texts that are in no catalogue, in their own order.
    pub fn of_texts(texts: &[Text], progress: &dyn Progress) -> Self {
        let entry = |(id, text): (i64, &Text)| Entry {
            id,
            name: text.name.clone(),
            words: count_words(&text.body),
            metadata: text.metadata.clone(),
            ..Entry::default()
        };
        Self::screen(
            (1..).zip(texts).map(entry).collect(),
            texts.iter().map(|text| text.body.as_str()),
            progress,
        )
    }

    fn screen<'a>(
        entries: Vec<Entry>,
        bodies: impl Iterator<Item = &'a str>,
        progress: &dyn Progress,
    ) -> Self {
        let texts: Vec<_> = bodies
            .zip(&entries)
            .map(|(body, entry)| (body, entry.metadata.get("language")))
            .collect();
        let findings = screen::screen(&texts, progress);
        Self { entries, findings }
    }

    /// The share of a text's words that another has.
    pub fn share(&self, of: usize, within: usize) -> f64 {
        let found = &self.findings[of];
        found
            .shared
            .binary_search_by_key(&within, |link| link.other)
            .map_or(0.0, |at| {
                found.shared[at].words as f64 / found.words.max(1) as f64
            })
    }

    /// The passages that splits leave out: the foreign ones, unless the user keeps them.
    pub fn omitted(&self, text: usize) -> &[Passage] {
        if self.entries[text].metadata.get("foreign") == Some("keep") {
            &[]
        } else {
            &self.findings[text].foreign
        }
    }

    pub(crate) fn omitted_ranges(&self, text: usize) -> Vec<Range<usize>> {
        self.omitted(text)
            .iter()
            .map(|passage| passage.range.clone())
            .collect()
    }

    /// A text's words, less the omitted passages.
    pub fn native_words(&self, text: usize) -> u64 {
        self.entries[text]
            .words
            .saturating_sub(self.omitted(text).iter().map(|passage| passage.words).sum())
    }

    /// What speaks against a text's spelling, if anything.
    pub fn spelling(&self, text: usize, scheme: &Scheme) -> Option<Exclusion> {
        let metadata = &self.entries[text].metadata;
        let declared = metadata
            .iter()
            .find(|(field, _)| *field == "spelling")
            .map(|(_, value)| value);
        let exclusion = |reason, detail, excludes: bool| {
            Some(Exclusion {
                reason,
                detail,
                excludes: excludes && metadata.get("use") != Some("yes"),
            })
        };
        match declared {
            Some(value) if value.value == "modernised" => {
                return exclusion(
                    "modernised spelling",
                    format!("declared so by {}", value.evidence),
                    true,
                );
            }
            Some(value) if value.value == "original" && value.basis >= Basis::User => return None,
            _ => {}
        }
        let date = scheme.date_of(metadata)?;
        match spelling::judge(&self.findings[text], date) {
            Some(sign) if !sign.clear => exclusion("doubtful spelling", sign.evidence, false),
            Some(sign) => exclusion(
                if sign.modernised {
                    "modernised spelling"
                } else {
                    "spelling older than its date"
                },
                sign.evidence,
                true,
            ),
            None => {
                let edition = metadata
                    .years("edition_year")
                    .filter(|edition| edition.from - date.to >= LATE_EDITION)?;
                exclusion(
                    "late edition",
                    format!("dated {date}, but from an edition of {edition}"),
                    false,
                )
            }
        }
    }

    /// For each text, why it cannot be used, if it cannot. `barred` holds reasons known already.
    pub fn exclusions(
        &self,
        mut barred: Vec<Option<Exclusion>>,
        scheme: &Scheme,
    ) -> Vec<Option<Exclusion>> {
        let mut overlapping = Vec::new();
        for (at, (entry, found)) in self.entries.iter().zip(&self.findings).enumerate() {
            let insisted = entry.metadata.get("use") == Some("yes");
            let own = || match self.native_words(at) {
                _ if entry.metadata.get("use") == Some("no") => {
                    Some(Exclusion::excluding("set aside", "use = no"))
                }
                words if words == 0 || (words * 20 < entry.words && !insisted) => {
                    Some(Exclusion::excluding(
                        "in another language",
                        "nearly all of it reads as foreign; check its language",
                    ))
                }
                _ => self
                    .spelling(at, scheme)
                    .filter(|exclusion| exclusion.excludes),
            };
            barred[at] = barred[at].take().or_else(own);
            // A work belongs to the time when it first appeared; after that, the cleaner copy wins.
            let rank = 2 * i64::from(
                scheme
                    .date_of(&entry.metadata)
                    .map_or(i32::MAX, |date| date.to),
            ) + i64::from(!entry.warnings.is_empty());
            let shared = found
                .shared
                .iter()
                .map(|link| (link.other, link.words))
                .collect();
            overlapping.push(Overlapping {
                words: found.words,
                shared,
                usable: barred[at].is_none(),
                insisted,
                rank,
            });
        }
        let name = |text: usize| &self.entries[text].name;
        for (at, repeat) in repeats(&overlapping).into_iter().enumerate() {
            barred[at] = barred[at].take().or(repeat.map(|repeat| match repeat {
                Repeat::CopyOf(other) => {
                    Exclusion::excluding("copy", format!("of {}", name(other)))
                }
                Repeat::Within(other) => Exclusion::excluding(
                    "part of another text",
                    format!(
                        "{:.0}% of it is in {}",
                        100.0 * self.share(at, other),
                        name(other)
                    ),
                ),
                Repeat::Collects(parts) => Exclusion::excluding(
                    "collection",
                    format!(
                        "it holds {}, such as {}",
                        counted(parts.len(), "other text"),
                        name(parts[0])
                    ),
                ),
            }));
        }
        barred
    }
}
