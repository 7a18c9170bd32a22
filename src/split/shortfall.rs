//! Why a group cannot fill its budget, and what to do about it.

use foldhash::HashMap;

use super::budget::Budget;
use super::candidate::{Candidate, Genre, WordsByGenre};
use super::constraints::Tie;
use crate::model::text::{counted, thousands};
use crate::screen::connected_components;

/// Texts that are tied together are named as the cause if they hold this share of a group's words:
/// what is left is then too little for a test set.
const MIN_TIED_SHARE: f64 = 0.85;

/// What a group has, and what keeps it from the budget.
pub(super) fn describe(name: &str, texts: &[&Candidate], budget: &Budget) -> String {
    let supply = WordsByGenre::of(texts.iter().copied());
    let has = format!(
        "{name} has {} usable words in {}",
        thousands(supply.total()),
        counted(texts.len(), "text")
    );
    match texts.len() {
        0 => return format!("all texts of {name} are left out; `dair audit` says why"),
        1 => return format!("{has}, which cannot be on both sides; add another"),
        _ => {}
    }
    if let Some((tied, tie)) = tied_together(texts, supply.total()) {
        let why = tie.explanation();
        return format!("{has}, but {tied} of them must stay on one side, since {why}");
    }
    let wanted = budget.total();
    if supply.total() >= wanted {
        return format!(
            "{has}, which cannot be divided into parts of that size without cutting a text or \
             parting texts that belong together"
        );
    }
    let mut said = format!("{has} and lacks {}", thousands(wanted - supply.total()));
    if supply[Genre::Unknown] == 0 && supply[Genre::Fiction].min(supply[Genre::Nonfiction]) > 0 {
        said += &format!(
            " (for balance: {} of fiction, {} of non-fiction)",
            thousands(supply.lacking(Genre::Fiction, wanted)),
            thousands(supply.lacking(Genre::Nonfiction, wanted))
        );
    }
    said
}

/// If most of the `words` are in texts that are tied together: how many, and mostly by what.
fn tied_together(texts: &[&Candidate], words: u64) -> Option<(usize, Tie)> {
    let mut first_with: HashMap<usize, usize> = HashMap::default();
    let mut links = Vec::new();
    for (at, text) in texts.iter().enumerate() {
        for &constraint in &text.constraints {
            links.push((at, *first_with.entry(constraint).or_insert(at)));
        }
    }
    let mut sets: Vec<Vec<&Candidate>> = vec![Vec::new(); texts.len()];
    for (text, set) in texts.iter().zip(connected_components(texts.len(), &links)) {
        sets[set].push(text);
    }
    let holds_most = |set: &Vec<&Candidate>| {
        let held: u64 = set.iter().map(|text| text.words).sum();
        set.len() > 1 && held as f64 >= MIN_TIED_SHARE * words as f64
    };
    let set = sets.into_iter().find(holds_most)?;
    let ties: Vec<Tie> = set.iter().filter_map(|text| text.tie).collect();
    let kinds = [Tie::Passage, Tie::Work, Tie::Title, Tie::Author].into_iter();
    let commonest = kinds.max_by_key(|kind| ties.iter().filter(|&tie| tie == kind).count())?;
    Some((set.len(), commonest))
}
