//! What differs between a lock file and a run.

use std::collections::BTreeSet;

use super::{Fields, Lock, LockedText, Recorded, counterparts};
use crate::model::text::sha256;
use crate::split::Design;
use crate::study::Study;
use crate::{Error, Result};

impl Lock {
    /// Fails, naming every difference, unless the `study` uses and gives the same `now`.
    pub fn check(&self, study: &Study, now: &Self) -> Result<()> {
        let mut differences = self.differences_in_texts(now);
        let seed = |lock: &Self| lock.seed.map(|seed| seed.to_string());
        differences.extend(difference(
            "the seed",
            seed(self).as_ref(),
            seed(now).as_ref(),
        ));
        differences.extend(difference(
            "the method",
            Some(&self.method),
            Some(&now.method),
        ));
        differences.extend(difference(
            "the hash of the rules",
            self.rules.as_ref(),
            now.rules.as_ref(),
        ));
        differences.extend(self.design.differences(&now.design, "the split's ", |_| {
            let design = Design {
                seed: None,
                ..study.design.clone()
            };
            sha256(serde_json::json!([design, study.scheme]).to_string())
        }));
        differences.extend(differences_in(&self.sources, &now.sources, ""));
        if differences.is_empty() && !now.results.is_empty() && now.results != self.results {
            differences.push("the same texts and settings give other distances".to_owned());
        }
        let both_compared = !self.comparison.is_empty() && !now.comparison.is_empty();
        if differences.is_empty() && both_compared && now.comparison != self.comparison {
            differences.push("the same texts and settings give another comparison".to_owned());
        }
        if differences.is_empty() {
            return Ok(());
        }
        let other_version = (self.version != now.version).then(|| self.version.clone());
        Err(Error::NotAsLocked {
            differences,
            other_version,
        })
    }

    fn differences_in_texts(&self, now: &Self) -> Vec<String> {
        let mut differences = Vec::new();
        let mut is_new = vec![true; now.text.len()];
        for (locked, at) in self
            .text
            .iter()
            .zip(counterparts(&self.keys(), &now.keys()))
        {
            let name = locked.shown();
            let Some(at) = at else {
                differences.push(format!("{name} is gone"));
                continue;
            };
            is_new[at] = false;
            let text = &now.text[at];
            if text.name != locked.name {
                differences.push(format!("{name} is now called {}", text.name));
                continue;
            }
            if text.sha256 != locked.sha256 {
                differences.push(format!("{name} has another text"));
            }
            differences.extend(locked.fields.differences(
                &text.fields,
                &format!("{name}: "),
                |fields| sha256(serde_json::json!(Vec::from_iter(fields)).to_string()),
            ));
        }
        for (text, _) in now.text.iter().zip(is_new).filter(|(_, is_new)| *is_new) {
            differences.push(format!("{} is new", text.shown()));
        }
        differences
    }
}

impl LockedText {
    fn shown(&self) -> String {
        match &self.address {
            Some(address) => format!("{} ({address})", self.name),
            None => self.name.clone(),
        }
    }
}

impl Recorded {
    /// `hash` gives what dair 0.1.0 would have recorded of the values `now`.
    fn differences(
        &self,
        now: &Self,
        whose: &str,
        hash: impl Fn(&Fields) -> String,
    ) -> Vec<String> {
        let Self::Values(now) = now else {
            unreachable!("a new lock has values");
        };
        match self {
            Self::Values(locked) => differences_in(locked, now, whose),
            Self::Hash(locked) if hash(now).starts_with(locked) => Vec::new(),
            Self::Hash(_) => vec![format!(
                "{whose}values changed; this lock is too old to say which"
            )],
        }
    }
}

fn differences_in(locked: &Fields, now: &Fields, whose: &str) -> Vec<String> {
    let fields: BTreeSet<&String> = locked.keys().chain(now.keys()).collect();
    let of_field = |field| {
        difference(
            &format!("{whose}{field}"),
            locked.get(field),
            now.get(field),
        )
    };
    fields.into_iter().filter_map(of_field).collect()
}

fn difference(what: &str, locked: Option<&String>, now: Option<&String>) -> Option<String> {
    let shown = |value: Option<&String>| match value.filter(|value| !value.is_empty()) {
        Some(value) => format!("`{value}`"),
        None => "not given".to_owned(),
    };
    let (locked, now) = (shown(locked), shown(now));
    (locked != now).then(|| format!("{what} was {locked}, and is {now}"))
}
