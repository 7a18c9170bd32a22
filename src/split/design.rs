//! The settings of a split.

use serde::{Deserialize, Serialize};

use super::budget::Budget;
use crate::Result;
use crate::error::refuse;
use crate::model::metadata::{Filter, field_name};

const DEFAULT_SEED: u64 = 1;

/// How texts are selected, grouped and split. These are also the keys of a study's `[split]`.
// Catalogues store the serialised form and lock files hash it, so the keys and their order stay.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Design {
    /// Only texts that pass all of these are used.
    #[serde(rename = "where")]
    pub filters: Vec<Filter>,
    /// The fields that make a group. By default, language and period.
    pub by: Vec<String>,
    /// Training words for each group. By default 1,250,000, or as many as all groups can give.
    pub train_words: Option<u64>,
    /// Test words for each group. By default, a fifth of the training words.
    pub test_words: Option<u64>,
    /// Validation words for each group. By default, none.
    pub valid_words: Option<u64>,
    /// The same seed and texts give the same split. By default, 1.
    pub seed: Option<u64>,
    /// Never put an author on both sides.
    pub authors_apart: bool,
    /// Instead of periods and a budget: so many chronological parts of equal numbers of texts,
    /// each divided 80/10/10.
    pub parts: Option<usize>,
    /// Take each text's part from its field `part`, without screening.
    pub ready_made: bool,
    /// Fields in which each part should resemble its group, such as `subgenre`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub balance: Vec<String>,
}

impl Design {
    /// The fields that make a group, by their standard names.
    pub(crate) fn grouping_fields(&self) -> Vec<String> {
        if !self.by.is_empty() {
            return self.by.iter().map(|field| field_name(field)).collect();
        }
        let mut fields = vec!["language".to_owned()];
        if self.parts.is_none() {
            fields.push("period".to_owned());
        }
        fields
    }

    pub(crate) fn groups_are_authors(&self) -> bool {
        self.grouping_fields()
            .iter()
            .any(|field| field == "author" || field == "translator")
    }

    /// The fields to balance, by their standard names.
    pub(super) fn balanced_fields(&self) -> Vec<String> {
        self.balance.iter().map(|field| field_name(field)).collect()
    }

    pub(crate) fn search_seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    pub(crate) fn budget(&self) -> Result<Budget> {
        Budget::of(self)
    }

    /// Fails on settings that do not go together.
    pub(crate) fn check(&self) -> Result<()> {
        let has_budget =
            self.train_words.is_some() || self.test_words.is_some() || self.valid_words.is_some();
        let guides_search = has_budget
            || self.seed.is_some()
            || self.parts.is_some()
            || self.authors_apart
            || !self.balance.is_empty();
        if self.ready_made && guides_search {
            refuse!(
                Setting,
                "a ready-made split takes no budget, seed, parts, balance or authors_apart; \
                 remove those, or ready_made"
            );
        }
        if self.parts.is_some() && has_budget {
            refuse!(
                Setting,
                "a split into chronological parts uses every text, and takes no budget; \
                 remove one or the other"
            );
        }
        Ok(())
    }
}
