//! The tables and notes of a split.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Cell, Table};
use crate::catalogue::{Entry, LeftOut, Split};
use crate::model::corpus::Part;
use crate::model::metadata::author::Authorship;
use crate::model::text::{counted, thousands};
use crate::split::{Genre, TOLERANCE, WordsByGenre};

/// A part's balance is unknown if more than one word in this many has no genre, since that alone
/// could take it past the tolerance.
const WORDS_PER_UNKNOWN_WORD: u64 = 50;

/// Outside these shares of fiction, a genre counts as lacking. They were set by judgement.
const BOTH_GENRES: RangeInclusive<f64> = 0.1..=0.9;

/// An aim counts as missed only where a table's one decimal shows it.
const NOTED_TOLERANCE: f64 = TOLERANCE + 0.0005;

impl Split {
    /// The size and balance of each part of each group.
    pub fn parts(&self) -> Table {
        let mut table = Table::new([
            "group",
            "part",
            "texts",
            "words",
            "percent_of_budget",
            "percent_fiction",
            "authors",
            "percent_top_author",
            "percent_by_train_authors",
        ]);
        let contents = self.contents();
        for (&(group, part), held) in &contents {
            let words = held.words.total();
            let percent = |some: u64| Cell::percent(some, words);
            let of_budget = self.budget.map(|budget| Cell::percent(words, budget[part]));
            let top_author = held.words_by_author.values().copied().max();
            let by_train_authors = match contents.get(&(group, Part::Train)) {
                Some(train) if part != Part::Train => held.words_by_authors_of(train),
                _ => None,
            };
            table.push([
                self.groups[group].name.as_str().into(),
                part.name().into(),
                held.texts.into(),
                words.into(),
                of_budget.into(),
                held.fiction().map(percent).into(),
                held.words_by_author.len().into(),
                top_author.map(percent).into(),
                by_train_authors.map(percent).into(),
            ]);
        }
        table
    }

    /// The texts that were chosen, by group and part.
    pub fn texts(&self) -> Table {
        let fields = ["title", "author", "year", "genre", "source", "licence"];
        let mut table = Table::new([&["group", "part", "file"], &fields[..], &["words"]].concat());
        for member in &self.members {
            let entry = &member.entry;
            let mut row: Vec<Cell> = vec![
                self.groups[member.group].name.as_str().into(),
                member.part.name().into(),
                entry.name.as_str().into(),
            ];
            row.extend(fields.map(|field| Cell::from(entry.metadata.get(field))));
            row.push(member.words.into());
            table.push(row);
        }
        table
    }

    /// The texts that could not be used, and why.
    pub fn left_out(&self) -> Table {
        left_out(&self.left_out)
    }

    /// What a reader of the split's results should know: its limits, and the aims that it missed.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(left_out_note(&self.left_out));
        notes.extend(self.notes.iter().cloned());
        for (wording, places) in self.missed_aims() {
            // Each group has a training and a test part at least.
            let is_everywhere = places.len() >= 2 * self.groups.len();
            if is_everywhere && places[0].figure.is_none() {
                notes.push(format!("{wording} every group"));
            } else {
                let places: Vec<String> = places.iter().map(Place::describe).collect();
                notes.push(format!("{wording} {}", places.join(", ")));
            }
        }
        notes
    }

    /// The parts that miss an aim, under the words that say which.
    fn missed_aims(&self) -> BTreeMap<&'static str, Vec<Place>> {
        let contents = self.contents();
        let only_genre = [Genre::Fiction, Genre::Nonfiction]
            .into_iter()
            .find(|&genre| contents.values().all(|held| held.is_all(genre)));

        let mut missed: BTreeMap<_, Vec<Place>> = BTreeMap::new();
        for ((group, part), held) in contents {
            let on_size = self.budget.and_then(|all| held.remark_on_size(all[part]));
            for remark in held.remark_on_genre(only_genre).into_iter().chain(on_size) {
                missed.entry(remark.wording).or_default().push(Place {
                    name: format!("{} {}", self.groups[group].name, part.name()),
                    figure: remark.figure,
                });
            }
        }
        missed
    }

    /// By group and part.
    fn contents(&self) -> BTreeMap<(usize, Part), Contents> {
        let entries: Vec<&Entry> = self.members.iter().map(|member| &member.entry).collect();
        let authors = Authorship::of_all(entries.iter().map(|entry| &entry.metadata));

        let mut contents: BTreeMap<_, Contents> = BTreeMap::new();
        for (at, member) in self.members.iter().enumerate() {
            let held = contents.entry((member.group, member.part)).or_default();
            held.texts += 1;
            held.words[Genre::of(&entries[at].metadata)] += member.words;
            if let Some(author) = authors[at].person() {
                *held.words_by_author.entry(author).or_default() += member.words;
            }
        }
        contents
    }
}

pub(super) fn left_out(texts: &[LeftOut]) -> Table {
    let mut table = Table::new(["file", "words", "reason", "detail"]);
    for text in texts {
        table.push([
            text.name.as_str().into(),
            text.words.into(),
            text.reason.as_str().into(),
            text.detail.as_str().into(),
        ]);
    }
    table
}

pub(super) fn count_by_reason(texts: &[LeftOut]) -> BTreeMap<&str, u64> {
    let mut counts = BTreeMap::new();
    for text in texts {
        *counts.entry(text.reason.as_str()).or_default() += 1;
    }
    counts
}

/// How many texts were left out for each reason, if any were.
pub(super) fn left_out_note(texts: &[LeftOut]) -> Option<String> {
    if texts.is_empty() {
        return None;
    }
    let reasons: Vec<String> = count_by_reason(texts)
        .into_iter()
        .map(|(reason, count)| format!("{reason}: {}", thousands(count)))
        .collect();
    let texts = counted(texts.len(), "text");
    Some(format!("{texts} left out ({})", reasons.join("; ")))
}

/// An aim that a part misses.
struct Remark {
    /// The names of the parts follow it.
    wording: &'static str,
    figure: Option<String>,
}

/// A part that misses an aim, and by how much.
struct Place {
    name: String,
    figure: Option<String>,
}

impl Place {
    fn describe(&self) -> String {
        match &self.figure {
            Some(figure) => format!("{} ({figure})", self.name),
            None => self.name.clone(),
        }
    }
}

/// What one part of one group holds.
#[derive(Default)]
struct Contents {
    texts: usize,
    words: WordsByGenre,
    /// For the authors that are known.
    words_by_author: BTreeMap<usize, u64>,
}

impl Contents {
    /// The words of fiction, unless too many words have no genre.
    fn fiction(&self) -> Option<u64> {
        let is_known = self.words[Genre::Unknown] * WORDS_PER_UNKNOWN_WORD <= self.words.total();
        is_known.then_some(self.words[Genre::Fiction])
    }

    fn is_all(&self, genre: Genre) -> bool {
        self.words[genre] == self.words.total()
    }

    /// The words by authors that the `other` part has too, unless no author is known.
    fn words_by_authors_of(&self, other: &Self) -> Option<u64> {
        if self.words_by_author.is_empty() {
            return None;
        }
        let mut shared = 0;
        for (author, words) in &self.words_by_author {
            if other.words_by_author.contains_key(author) {
                shared += words;
            }
        }
        Some(shared)
    }

    /// `only_genre` is the genre of the whole split, if it has just one.
    fn remark_on_genre(&self, only_genre: Option<Genre>) -> Option<Remark> {
        let plain = |wording| {
            let figure = None;
            Some(Remark { wording, figure })
        };
        let Some(fiction) = self.fiction() else {
            return plain("the balance of genres is unknown, since texts have no genre, in");
        };
        match only_genre {
            Some(Genre::Fiction) => return plain("there is only fiction in"),
            Some(_) => return plain("there is only non-fiction in"),
            None => {}
        }
        let share = fiction as f64 / self.words.total().max(1) as f64;
        let wording = if !BOTH_GENRES.contains(&share) {
            "distances mix genre with language, since a genre is lacking, in"
        } else if (share - 0.5).abs() > NOTED_TOLERANCE {
            "the balance of genres is missed in"
        } else {
            return None;
        };
        let figure = Some(format!("{:.0}% fiction", 100.0 * share));
        Some(Remark { wording, figure })
    }

    fn remark_on_size(&self, budget: u64) -> Option<Remark> {
        let above = self.words.total() as f64 / budget as f64 - 1.0;
        (above > NOTED_TOLERANCE).then(|| Remark {
            wording: "whole texts overshoot the budget in",
            figure: Some(format!("+{:.0}%", 100.0 * above)),
        })
    }
}
