//! From catalogued texts to a stored split: select, screen, group, bind, choose, verify.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde::Deserialize;

use super::grouping::{self, Grouping, Values};
use super::{MAX_OVERLAP, Overlap};
use crate::catalogue::{Catalogue, Entry, LeftOut, Member, Split};
use crate::error::refuse;
use crate::model::corpus::{Corpus, Label, Part};
use crate::model::metadata::{Filter, Scheme, author, field_name};
use crate::model::text::{counted, fold, sha256};
use crate::screen::Findings;
use crate::screen::repeats::classes;
use crate::screen::{Audit, Exclusion, in_stable_order};
use crate::split::{self, Candidate, FULL_BUDGET};
use crate::{Progress, Result};

/// How texts are selected, grouped and split. These are also the keys of a study's `[split]`.
#[derive(Clone, Debug, Default, serde::Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Design {
    /// Use only texts that pass this filter, such as language=pt or year=1800-1900
    #[arg(long = "where", value_name = "FIELD=VALUE")]
    #[serde(rename = "where")]
    pub filters: Vec<Filter>,
    /// The fields that make a group [default: language,period]
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    pub by: Vec<String>,
    /// Training words for each group [default: 1,250,000, or as many as all groups can give]
    #[arg(long, value_name = "N", value_parser = words)]
    pub train_words: Option<u64>,
    /// Test words for each group [default: a fifth of the training words]
    #[arg(long, value_name = "N", value_parser = words)]
    pub test_words: Option<u64>,
    /// Validation words for each group [default: none]
    #[arg(long, value_name = "N", value_parser = words)]
    pub valid_words: Option<u64>,
    /// The same seed and texts give the same split [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Never put an author on both sides
    #[arg(long)]
    pub authors_apart: bool,
    /// Instead of periods and a budget: N chronological parts of equal numbers of texts, each 80/10/10
    #[arg(long, value_name = "N", conflicts_with_all = ["train_words", "test_words", "valid_words"])]
    pub parts: Option<usize>,
    /// Take each text's part from its field `part`, without screening
    #[arg(long, conflicts_with_all = ["train_words", "test_words", "valid_words", "parts", "seed", "authors_apart"])]
    pub ready_made: bool,
}

/// `1250000`, `1,250,000`, `250k` or `1.25M`.
fn words(written: &str) -> Result<u64, &'static str> {
    let written = written.to_lowercase().replace([',', '_', ' '], "");
    let scaled =
        |(number, unit): (&str, f64)| Some((number.parse::<f64>().ok()? * unit).round() as u64);
    let with_unit = written
        .strip_suffix('k')
        .map(|number| (number, 1e3))
        .or(written.strip_suffix('m').map(|number| (number, 1e6)));
    with_unit
        .map_or(written.parse().ok(), scaled)
        .ok_or("write a number of words, such as 250000 or 1.25M")
}

/// The texts that a design could use, in their groups.
#[doc(hidden)]
pub struct Pool {
    /// The groups.
    pub labels: Vec<Label>,
    /// Each usable text's place in the audit, and what the search needs to know of it.
    pub texts: Vec<(usize, Candidate)>,
    /// The selected texts that cannot be used.
    pub left_out: Vec<LeftOut>,
}

impl Design {
    fn by(&self) -> Vec<String> {
        match self.parts {
            _ if !self.by.is_empty() => self.by.iter().map(|field| field_name(field)).collect(),
            Some(_) => vec!["language".to_owned()],
            None => vec!["language".to_owned(), "period".to_owned()],
        }
    }

    /// The words wanted in each part, and whether that may shrink.
    pub fn budget(&self) -> Result<([u64; 3], bool)> {
        let train = self
            .train_words
            .or(self.test_words.map(|test| test.saturating_mul(5)))
            .unwrap_or(FULL_BUDGET[0]);
        let budget = [
            train,
            self.valid_words.unwrap_or(0),
            self.test_words.unwrap_or(train.div_ceil(5)),
        ];
        if budget[0] == 0 || budget[2] == 0 || budget.iter().any(|&words| words > 1 << 40) {
            refuse!(
                Setting,
                "the training and test budgets must each be between one word and a million million"
            );
        }
        Ok((budget, self.train_words.or(self.test_words).is_none()))
    }

    /// The places of the selected texts, each with its values of the grouping fields.
    fn select(
        &self,
        entries: &[Entry],
        findings: &[Findings],
        scheme: &Scheme,
    ) -> Result<Vec<(usize, Values)>> {
        let by = self.by();
        by.iter()
            .map(String::as_str)
            .chain(self.filters.iter().map(Filter::field))
            .try_for_each(|field| Entry::check_field(entries, field))?;
        let places: Vec<usize> = (0..entries.len())
            .filter(|&at| entries[at].passes(&self.filters, scheme))
            .collect();
        let selected: Vec<_> = places
            .iter()
            .map(|&at| {
                (
                    &entries[at],
                    findings.get(at).and_then(|found| found.language.as_deref()),
                )
            })
            .collect();
        if selected.is_empty() {
            refuse!(
                Setting,
                "no text is selected; `dair list` shows what the catalogue holds"
            );
        }
        Ok(places
            .into_iter()
            .zip(grouping::values(&selected, &by, scheme))
            .collect())
    }

    /// Each selected text's group, without screening. Texts that belong to none come last, as `None`.
    pub fn group<'a>(
        &self,
        entries: &'a [Entry],
        scheme: &Scheme,
    ) -> Result<Vec<(Option<Label>, Vec<&'a Entry>)>> {
        let selected = self.select(entries, &[], scheme)?;
        let values: Vec<_> = selected
            .iter()
            .map(|(_, values)| values.as_deref().ok())
            .collect();
        let grouping = Grouping::by_values(&values, &self.by(), scheme);
        let mut groups: Vec<_> = grouping
            .labels
            .into_iter()
            .map(Some)
            .chain([None])
            .map(|label| (label, Vec::new()))
            .collect();
        let ungrouped = groups.len() - 1;
        selected
            .iter()
            .zip(grouping.of_text)
            .for_each(|((at, _), group)| groups[group.unwrap_or(ungrouped)].1.push(&entries[*at]));
        groups.retain(|(_, texts)| !texts.is_empty());
        Ok(groups)
    }

    /// Decides which texts can be used, and which must stay together.
    #[doc(hidden)]
    pub fn pool(&self, audit: &Audit, scheme: &Scheme) -> Result<Pool> {
        let entries = &audit.entries;
        let selected = self.select(entries, &audit.findings, scheme)?;
        let dates: Vec<_> = entries
            .iter()
            .map(|entry| scheme.date_of(&entry.metadata))
            .collect();
        let mut barred = vec![Some(Exclusion::excluding("not selected", "")); entries.len()];
        let mut values = vec![None; entries.len()];
        for (at, found) in &selected {
            let undated = (self.parts.is_some() && dates[*at].is_none())
                .then(|| Exclusion::excluding("no date", "give it a year with `dair set`"));
            (barred[*at], values[*at]) = (
                found.as_ref().err().cloned().or(undated),
                found.as_deref().ok(),
            );
        }
        let barred = audit.exclusions(barred, scheme);
        let left_out = selected
            .iter()
            .filter_map(|&(at, _)| Some(left_out(&entries[at], barred[at].as_ref()?)))
            .collect();
        // A group all of whose texts are excluded still exists, and is reported as empty.
        let mut grouping = Grouping::by_values(&values, &self.by(), scheme);
        grouping
            .of_text
            .iter_mut()
            .zip(&barred)
            .for_each(|(group, barred)| *group = group.filter(|_| barred.is_none()));
        if let Some(parts) = self.parts {
            grouping = grouping.into_runs(&dates, parts)?;
        }
        let authors = author::identities(
            &entries
                .iter()
                .map(|entry| entry.metadata.get("author"))
                .collect::<Vec<_>>(),
        );
        let candidate = |(at, bonds): (usize, Vec<usize>)| {
            let fiction = entries[at]
                .metadata
                .get("genre")
                .map(|genre| genre == "fiction");
            Some((
                at,
                Candidate {
                    group: grouping.of_text[at]?,
                    words: audit.native_words(at),
                    fiction,
                    author: authors[at],
                    bonds,
                    only_train: false,
                },
            ))
        };
        let texts = self
            .bonds(audit, &authors, &grouping.of_text)
            .into_iter()
            .enumerate()
            .filter_map(candidate)
            .collect();
        Ok(Pool {
            labels: grouping.labels,
            texts,
            left_out,
        })
    }

    /// For each text, the numbers of the sets of texts that it must stay on one side with.
    fn bonds(
        &self,
        audit: &Audit,
        authors: &[Option<usize>],
        groups: &[Option<usize>],
    ) -> Vec<Vec<usize>> {
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        enum Bond {
            Passage(usize, usize),
            Crowd(usize),
            Work(String),
            Title(usize, String),
            Author(usize),
        }
        let links = || {
            audit
                .findings
                .iter()
                .enumerate()
                .flat_map(|(at, found)| found.shared.iter().map(move |link| (at, link)))
        };
        let crowds = classes(
            authors.len(),
            links()
                .filter(|(_, link)| link.crowded)
                .map(|(at, link)| (at, link.other)),
        );
        let mut members: BTreeMap<Bond, Vec<usize>> = BTreeMap::new();
        for (at, entry) in audit
            .entries
            .iter()
            .enumerate()
            .filter(|(at, _)| groups[*at].is_some())
        {
            let passages = audit.findings[at]
                .shared
                .iter()
                .map(|link| Bond::Passage(at.min(link.other), at.max(link.other)));
            let work = entry
                .metadata
                .get("work")
                .map(|work| Bond::Work(fold(work)));
            let title = authors[at]
                .zip(entry.metadata.get("title"))
                .map(|(author, title)| Bond::Title(author, without_volume(title)));
            let author = authors[at].filter(|_| self.authors_apart).map(Bond::Author);
            for bond in passages
                .chain([Bond::Crowd(crowds[at])])
                .chain(work)
                .chain(title)
                .chain(author)
            {
                members.entry(bond).or_default().push(at);
            }
        }
        let mut bonds = vec![Vec::new(); authors.len()];
        for (bond, texts) in members
            .into_values()
            .filter(|texts| texts.len() > 1)
            .enumerate()
        {
            texts.into_iter().for_each(|text| bonds[text].push(bond));
        }
        bonds
    }

    /// Makes a split of these texts and stores it under `name`. One that is already
    /// there, from the same texts and settings, is returned as it is.
    pub fn split(
        &self,
        catalogue: &mut Catalogue,
        name: &str,
        entries: Vec<Entry>,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<Split> {
        if self.ready_made
            && (self
                .train_words
                .or(self.test_words)
                .or(self.valid_words)
                .or(self.seed)
                .is_some()
                || self.parts.is_some()
                || self.authors_apart)
        {
            refuse!(
                Setting,
                "a ready-made split takes no budget, seed, parts or authors_apart; remove those, or ready_made"
            );
        }
        if self.parts.is_some()
            && self
                .train_words
                .or(self.test_words)
                .or(self.valid_words)
                .is_some()
        {
            refuse!(
                Setting,
                "a split into chronological parts uses every text, and takes no budget; remove one or the other"
            );
        }
        let entries = in_stable_order(entries);
        let described: String = entries
            .iter()
            .map(|entry| serde_json::json!([entry.id, entry.hash, entry.metadata]).to_string())
            .collect();
        let cache_key = sha256(format!("{self:?} {scheme:?} {} {described}", crate::BUILD));
        if let Ok(stored) = catalogue.split(name)
            && stored.recipe == cache_key
        {
            return Ok(stored);
        }
        let relied_on = [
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
            scheme.date_by(),
        ];
        let fields = relied_on
            .into_iter()
            .chain(self.filters.iter().map(Filter::field))
            .map(str::to_owned)
            .chain(self.by())
            .collect();
        let made_from = serde_json::json!([
            self,
            scheme,
            entries.iter().map(|entry| entry.id).collect::<Vec<_>>()
        ]);
        let mut split = Split {
            name: name.to_owned(),
            recipe: cache_key,
            made_from,
            fields,
            ..Split::default()
        };
        if self.ready_made {
            self.take_ready_made(&mut split, &entries, scheme)?;
        } else {
            let audit = Audit::of(catalogue, entries, progress)?;
            self.search(&mut split, catalogue, &audit, scheme, progress)?;
        }
        catalogue.store_split(&split)?;
        Ok(split)
    }

    /// The corpus that a split's own settings and texts give under a `later` seed. Nothing is stored.
    pub fn again(
        catalogue: &mut Catalogue,
        split: &Split,
        later: u64,
        progress: &dyn Progress,
    ) -> Result<Corpus> {
        let made_from: Option<(Self, Scheme, BTreeSet<i64>)> =
            serde_json::from_value(split.made_from.clone()).ok();
        let Some(((design, scheme, ids), seed)) = made_from.zip(split.seed) else {
            refuse!(
                Setting,
                "a ready-made split has no seed to vary; leave the repeats out"
            );
        };
        let mut entries = catalogue.entries()?;
        entries.retain(|entry| ids.contains(&entry.id));
        let (audit, mut again) = (Audit::of(catalogue, entries, progress)?, split.clone());
        Self {
            seed: Some(seed.wrapping_add(later)),
            ..design
        }
        .search(&mut again, catalogue, &audit, &scheme, progress)?;
        catalogue.corpus(&again)
    }

    fn take_ready_made(&self, split: &mut Split, entries: &[Entry], scheme: &Scheme) -> Result<()> {
        for (group, (label, texts)) in self.group(entries, scheme)?.into_iter().enumerate() {
            let Some(label) = label else {
                refuse!(
                    Setting,
                    "{} belongs to no group, for want of its {}; say which folder gives it, as in folders = \"part/period\"",
                    texts[0].name,
                    self.by().join(" or ")
                );
            };
            for entry in texts {
                let Some(part) = entry.metadata.get("part").and_then(Part::named) else {
                    refuse!(
                        Setting,
                        "{} needs a field `part` that is train, valid or test; say which folder gives it, as in folders = \"part/period\"",
                        entry.name
                    );
                };
                match entry.metadata.get("use") {
                    Some("no") => split.left_out.push(left_out(
                        entry,
                        &Exclusion::excluding("set aside", "use = no"),
                    )),
                    _ => split.members.push(split.member(
                        entry,
                        group,
                        part,
                        entry.words,
                        Vec::new(),
                    )),
                }
            }
            split.groups.push(label);
        }
        split
            .members
            .sort_by_key(|member| (member.group, member.part));
        Ok(())
    }

    fn search(
        &self,
        split: &mut Split,
        catalogue: &Catalogue,
        audit: &Audit,
        scheme: &Scheme,
        progress: &dyn Progress,
    ) -> Result<()> {
        let pool = self.pool(audit, scheme)?;
        if pool.texts.is_empty() {
            let first = &pool.left_out[0];
            refuse!(
                Setting,
                "none of the {} can be used; for one, {}: {} ({})",
                counted(pool.left_out.len(), "text"),
                first.name,
                first.reason,
                first.detail
            );
        }
        let (places, mut candidates): (Vec<usize>, Vec<Candidate>) = pool.texts.into_iter().unzip();
        let candidate_of: HashMap<i64, usize> = places
            .iter()
            .map(|&at| audit.entries[at].id)
            .zip(0..)
            .collect();
        let names: Vec<&str> = pool
            .labels
            .iter()
            .map(|label| label.name.as_str())
            .collect();
        let seed = *split.seed.insert(self.seed.unwrap_or(1));
        for round in 1..=6 {
            progress.begin("Splitting", 1);
            let (parts, thin) = if self.parts.is_some() {
                (
                    split::proportional(&candidates, names.len(), seed),
                    Vec::new(),
                )
            } else {
                let (budget, may_shrink) = self.budget()?;
                let assignment = split::balanced(&candidates, &names, budget, may_shrink, seed)?;
                (split.budget, split.notes) = (Some(assignment.budget), assignment.notes);
                (assignment.parts, assignment.thin)
            };
            let kept: Vec<usize> = (0..names.len())
                .filter(|group| !thin.contains(group))
                .collect();
            split.groups = kept
                .iter()
                .map(|&group| pool.labels[group].clone())
                .collect();
            split.left_out = pool.left_out.clone();
            split.members.clear();
            for ((&at, candidate), part) in places.iter().zip(&candidates).zip(parts) {
                match (kept.binary_search(&candidate.group), part) {
                    (Ok(group), Some(part)) => split.members.push(split.member(
                        &audit.entries[at],
                        group,
                        part,
                        candidate.words,
                        audit.omitted_ranges(at),
                    )),
                    (Err(_), _) => split.left_out.push(left_out(
                        &audit.entries[at],
                        &Exclusion::excluding("group too thin", names[candidate.group]),
                    )),
                    _ => {}
                }
            }
            split
                .members
                .sort_by_key(|member| (member.group, member.part));

            // Formulas too short to bind two texts can still add up. Texts full of them are only trained on.
            let corpus = catalogue.corpus(split)?;
            let mut is_clean = true;
            for part in [Part::Valid, Part::Test] {
                let held_out: Vec<&Member> = split
                    .members
                    .iter()
                    .filter(|member| member.part == part)
                    .collect();
                if held_out.is_empty() {
                    continue;
                }
                let overlap = Overlap::of_part(&corpus, part, progress)?;
                if round == 6 && !overlap.excessive().is_empty() {
                    return Err(crate::Error::Overlap(format!(
                        "these texts repeat so many formulas that no test set could be kept apart:{}\n`dair audit` shows what they share.",
                        overlap.describe(&corpus)
                    )));
                }
                for (member, &shared) in held_out.into_iter().zip(overlap.by_text.iter().flatten())
                {
                    if overlap
                        .shares
                        .iter()
                        .any(|shares| shares[member.group] >= MAX_OVERLAP / 2.0)
                    {
                        is_clean = false;
                        candidates[candidate_of[&member.text]].only_train |=
                            shared as f64 >= member.words as f64 * MAX_OVERLAP / 3.0;
                    }
                }
            }
            if is_clean {
                break;
            }
        }
        Ok(())
    }
}

fn left_out(entry: &Entry, exclusion: &Exclusion) -> LeftOut {
    LeftOut {
        name: entry.name.clone(),
        words: entry.words,
        reason: exclusion.reason.to_owned(),
        detail: exclusion.detail.clone(),
    }
}

/// The volumes of a work have one title but for their numbers.
fn without_volume(title: &str) -> String {
    let title = fold(title);
    let volume = crate::pattern!(
        r"\b(vol|volume|volumen|tomo|tome|part|parte|book|livro|libro)\b\.? *([0-9]+|[ivx]+)\b.*"
    );
    volume
        .replace(&title, "")
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}
