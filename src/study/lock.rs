//! The lock file: what a run used and gave, so that another run can be held to it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Results, Study};
use crate::catalogue::Entry;
use crate::error::refuse;
use crate::model::text::{counted, sha256};
use crate::resource::Resource;
use crate::{Error, Result};

/// What a run used and gave.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    version: String,
    seed: Option<u64>,
    method: String,
    /// Hashes of the rule files, of the split's settings and periods, and of the perplexities.
    rules: Option<String>,
    design: String,
    results: String,
    text: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    name: String,
    /// Only for fetched texts: a path would differ between machines, and is nobody's business.
    address: Option<String>,
    /// Of the running text.
    sha256: String,
    /// A hash of its metadata.
    fields: String,
}

impl Lock {
    /// The name of the file, in a run's folder.
    pub const FILE: &str = "dair.lock";

    /// The lock of a finished run.
    pub fn of(study: &Study, results: &Results) -> Self {
        let groups = 0..results.split.groups.len();
        let pairs = || {
            groups
                .clone()
                .flat_map(|a| groups.clone().map(move |b| (a, b)))
        };
        let perplexities = results.measured.spellings.iter().flat_map(|spelling| {
            pairs().map(|(a, b)| format!("{:.6} ", spelling.matrix.perplexity(a, b).value))
        });
        Self {
            results: sha256(perplexities.collect::<String>()),
            ..Self::of_inputs(study, &results.entries)
        }
    }

    pub(super) fn of_inputs(study: &Study, entries: &[Entry]) -> Self {
        let text = |entry: &Entry| {
            let values: Vec<_> = entry
                .metadata
                .iter()
                .map(|(field, value)| (field, &value.value))
                .filter(|(field, _)| *field != "encoding")
                .collect();
            let address = entry
                .origin
                .starts_with("http")
                .then(|| entry.origin.clone());
            Text {
                name: entry.name.clone(),
                address,
                sha256: entry.hash.clone(),
                fields: sha256(serde_json::json!(values).to_string())[..16].to_owned(),
            }
        };
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            seed: (!study.design.ready_made).then(|| study.design.seed.unwrap_or(1)),
            method: format!(
                "{}, weights {:?}, repeats {}",
                study.measure.settings,
                study.measure.settings.weights(),
                study.repeats
            ),
            rules: study
                .measure
                .rules
                .as_ref()
                .map(|rules| rules.fingerprint()),
            design: sha256(
                serde_json::json!([
                    crate::split::Design {
                        seed: None,
                        ..study.design.clone()
                    },
                    study.scheme
                ])
                .to_string(),
            ),
            results: String::new(),
            text: crate::screen::in_stable_order(entries.to_vec())
                .iter()
                .map(text)
                .collect(),
        }
    }

    /// Reads a lock file.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Err(Error::input(
                path.display(),
                "there is no lock file; run the study once without --locked, or put its author's lock file here",
            ));
        }
        Resource::read(path, crate::extract::MAX_BYTES)?.toml()
    }

    /// The lock as the text of its file.
    pub fn to_toml(&self) -> String {
        format!(
            "# Written by `dair run`. With --locked, a run gives these results or says what has changed.\n{}",
            toml::to_string(self).unwrap_or_default()
        )
    }

    /// Fails, naming every difference, unless `found` used and gave the same as this.
    pub(super) fn check(&self, found: &Self) -> Result<()> {
        let mut changes = Vec::new();
        let mut texts: BTreeMap<&str, [Vec<&Text>; 2]> = BTreeMap::new();
        for (side, lock) in [self, found].into_iter().enumerate() {
            lock.text
                .iter()
                .for_each(|text| texts.entry(&text.name).or_default()[side].push(text));
        }
        for (name, [before, now]) in texts.into_iter().filter(|(_, [before, now])| before != now) {
            let change = match (before.first(), now.first()) {
                (None, _) => "is new",
                (_, None) => "is gone",
                (Some(before), Some(now)) if before.sha256 == now.sha256 => "has other metadata",
                _ => "has another text",
            };
            let address = before
                .iter()
                .chain(&now)
                .find_map(|text| text.address.as_ref())
                .map(|address| format!(" ({address})"))
                .unwrap_or_default();
            changes.push(format!("{name}{address} {change}"));
        }
        let settings = [
            ("seed", self.seed != found.seed),
            ("method", self.method != found.method),
            ("rules", self.rules != found.rules),
            ("split's settings or periods", self.design != found.design),
        ];
        changes.extend(
            settings
                .into_iter()
                .filter(|(_, changed)| *changed)
                .map(|(what, _)| format!("the {what} changed")),
        );
        if changes.is_empty() && !found.results.is_empty() && found.results != self.results {
            changes.push("the same texts and settings give other distances".to_owned());
        }
        if !changes.is_empty() {
            let version = if self.version == found.version {
                String::new()
            } else {
                format!(
                    "\nThe lock is from dair {}, and this is {}.",
                    self.version, found.version
                )
            };
            refuse!(
                Setting,
                "{} since the lock file was written:\n  {}{version}\nRun without --locked to accept this.",
                counted(changes.len(), "change"),
                changes.join("\n  ")
            );
        }
        Ok(())
    }
}
