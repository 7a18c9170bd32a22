//! Splits in the catalogue: finding one, storing one, and making one again under another seed.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Design, make};
use crate::catalogue::{Catalogue, Entry, Split, View, unreadable};
use crate::error::refuse;

use crate::model::metadata::{Filter, Scheme};
use crate::model::text::sha256;
use crate::screen::{Audit, in_stable_order};
use crate::{Progress, Result};

/// A stored split is out of date once one of its texts has another value for one of these.
const FIELDS_RELIED_ON: [&str; 12] = [
    "language",
    "year",
    "period",
    "genre",
    "author",
    "work",
    "spelling",
    "use",
    "foreign",
    "part",
    "formulas",
    "translator",
];

/// Where a split is stored, and whose it is.
pub(crate) struct Destination<'a> {
    pub name: &'a str,
    /// None for a split made by hand.
    pub study: Option<i64>,
    pub view: View,
}

impl Design {
    /// Makes a split of the catalogue's texts and stores it under `name`. One that is already
    /// there, from the same texts and settings, is returned as it is.
    pub fn split(
        &self,
        catalogue: &mut Catalogue,
        name: &str,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<Split> {
        if name.trim().is_empty() {
            refuse!(Setting, "a split needs a name");
        }
        let destination = Destination {
            name,
            study: None,
            view: catalogue.view()?,
        };
        let entries = catalogue.entries()?;
        self.split_entries(catalogue, destination, entries, scheme, progress)
    }

    pub(crate) fn split_entries(
        &self,
        catalogue: &mut Catalogue,
        destination: Destination,
        entries: Vec<Entry>,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<Split> {
        self.check()?;
        let entries = in_stable_order(entries);
        let blank = self.blank_split(&destination, &entries, scheme);
        if let Some(stored) = catalogue.unchanged_split(&blank.name, &blank.cache_key, &entries)? {
            return Ok(stored);
        }
        let split = self.fill(blank, catalogue, entries, scheme, progress)?;
        catalogue.store_split(&split, destination.study)?;
        Ok(split)
    }

    /// The split that another's settings and texts give under a seed that is `later` by so much.
    /// It is not stored.
    pub(crate) fn again(
        catalogue: &Catalogue,
        split: &Split,
        later: u64,
        progress: &dyn Progress,
    ) -> Result<Split> {
        let Some(seed) = split.seed else {
            refuse!(
                Setting,
                "a ready-made split has no seed to vary; leave the repeats out"
            );
        };
        let (mut design, scheme, ids): (Self, Scheme, BTreeSet<i64>) =
            serde_json::from_value(split.made_from.clone())
                .map_err(|cause| unreadable(&split.name, cause))?;
        design.seed = Some(seed.wrapping_add(later));

        let mut entries = catalogue.entries_in(split.view)?;
        entries.retain(|entry| ids.contains(&entry.id));
        let entries = in_stable_order(entries);
        let destination = Destination {
            name: &split.name,
            study: None,
            view: split.view,
        };
        let blank = design.blank_split(&destination, &entries, &scheme);
        design.fill(blank, catalogue, entries, &scheme, progress)
    }

    /// Whether a stored split was made with these settings.
    pub(crate) fn made(&self, split: &Split, scheme: &Scheme) -> bool {
        split.made_from[0] == json!(self) && split.made_from[1] == json!(scheme)
    }

    /// Chooses the texts of a split. Of all this, the catalogue keeps only the findings.
    fn fill(
        &self,
        blank: Split,
        catalogue: &Catalogue,
        entries: Vec<Entry>,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<Split> {
        if self.ready_made {
            return make::ready_made(blank, self, &entries, scheme);
        }
        let audit = Audit::of(catalogue, entries, progress)?;
        make::by_search(blank, self, &audit, scheme, catalogue, progress)
    }

    /// A split that says what it is made from, but has no texts yet.
    fn blank_split(&self, destination: &Destination, entries: &[Entry], scheme: &Scheme) -> Split {
        let mut fields = FIELDS_RELIED_ON.to_vec();
        fields.push(scheme.date_by());
        fields.extend(self.filters.iter().map(Filter::field));
        let fields = fields.into_iter().map(str::to_owned);
        let ids: Vec<i64> = entries.iter().map(|entry| entry.id).collect();
        Split {
            name: destination.name.to_owned(),
            view: destination.view,
            cache_key: self.cache_key(
                &format!("{:?} {:?}", destination.study, destination.view),
                entries,
                scheme,
            ),
            made_from: json!([self, scheme, ids]),
            fields: (fields
                .chain(self.grouping_fields())
                .chain(self.balanced_fields()))
            .collect(),
            ..Split::default()
        }
    }

    /// A hash of the design, its texts, and whatever `more` some work depends on.
    pub(crate) fn cache_key(&self, more: &str, entries: &[Entry], scheme: &Scheme) -> String {
        let mut described = format!("{self:?} {scheme:?} {more} {}", crate::BUILD);
        for text in entries {
            let fields = json!([text.id, text.name, text.hash, text.warnings, text.metadata]);
            described += &fields.to_string();
        }
        sha256(described)
    }
}
