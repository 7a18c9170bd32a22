//! Finds the file that a table's cell means, however its path was typed.

use std::cell::{Cell, OnceCell};
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use crate::model::text::{did_you_mean, nfc};

/// A suggestion compares a cell with every name, and a table that is wrong throughout needs only
/// a few. These limits keep that under a second.
const MAX_SUGGESTIONS: usize = 20;
const MAX_NAMES_COMPARED: usize = 100_000;

#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    pub name: &'a str,
    pub origin: &'a str,
}

/// Why a cell means no one file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Miss {
    Empty,
    Absent,
    /// The first two that fit.
    Either(usize, usize),
}

pub(crate) struct NameIndex<'a> {
    files: Vec<Named<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    paths: OnceCell<Paths>,
    misses: Cell<usize>,
}

impl<'a> NameIndex<'a> {
    pub fn new(files: impl Iterator<Item = Named<'a>>) -> Self {
        let files: Vec<Named> = files.collect();
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::default();
        for (at, file) in files.iter().enumerate() {
            by_name.entry(file.name).or_default().push(at);
        }
        Self {
            files,
            by_name,
            paths: OnceCell::new(),
            misses: Cell::new(0),
        }
    }

    /// The file's index, or what is wrong with the cell.
    pub fn find(&self, written: &str) -> Result<usize, String> {
        self.look_up(written)
            .map_err(|miss| self.explain(written, miss))
    }

    pub fn look_up(&self, written: &str) -> Result<usize, Miss> {
        if written.is_empty() {
            return Err(Miss::Empty);
        }
        let found = match self.named(written) {
            [] => {
                let paths = self.paths.get_or_init(|| Paths::of(&self.files));
                paths.first_two_that_fit(&levelled(written))
            }
            exact => exact.iter().copied().take(2).collect(),
        };
        match found[..] {
            [at] => Ok(at),
            [a, b, ..] => Err(Miss::Either(a, b)),
            [] => Err(Miss::Absent),
        }
    }

    pub fn explain(&self, written: &str, miss: Miss) -> String {
        match miss {
            Miss::Empty => "the row names no file".to_owned(),
            Miss::Absent => format!("`{written}` matches no file{}", self.suggestion(written)),
            Miss::Either(a, b) => format!(
                "`{written}` could be {} or {}; give more of the path",
                self.files[a].origin, self.files[b].origin
            ),
        }
    }

    /// The files that have just this name.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(&*nfc(name)).map_or(&[], Vec::as_slice)
    }

    fn suggestion(&self, written: &str) -> String {
        const REMEDY: &str = "; if the file was renamed or deleted, change or delete its row too";
        self.misses.set(self.misses.get() + 1);
        if self.misses.get() > MAX_SUGGESTIONS {
            return REMEDY.to_owned();
        }
        let suggestion = did_you_mean(
            written,
            self.files
                .iter()
                .take(MAX_NAMES_COMPARED)
                .map(|file| file.name),
        );
        if suggestion.is_empty() {
            REMEDY.to_owned()
        } else {
            suggestion
        }
    }
}

/// The files' levelled paths, indexed so that a cell is never compared with them all.
#[derive(Default)]
struct Paths {
    /// Each file's full path and name.
    levelled: Vec<(String, String)>,
    /// By the hash of each ending of the full path, with its extension and without.
    by_ending: HashMap<u64, Vec<usize>>,
    /// By the hash of each step of the name together with its last, likewise.
    by_step: HashMap<u64, Vec<usize>>,
}

impl Paths {
    fn of(files: &[Named]) -> Self {
        let mut paths = Self::default();
        for (at, file) in files.iter().enumerate() {
            let enter = |index: &mut HashMap<u64, Vec<usize>>, key| {
                let files = index.entry(key).or_default();
                if files.last() != Some(&at) {
                    files.push(at);
                }
            };
            let (origin, name) = (levelled(file.origin), levelled(file.name));
            for path in [&origin, stem(&origin)] {
                for (start, _) in path.match_indices('/') {
                    enter(&mut paths.by_ending, hash(&path[start..]));
                }
            }
            for key in step_keys(&name).chain(step_keys(stem(&name))) {
                enter(&mut paths.by_step, key);
            }
            paths.levelled.push((origin, name));
        }
        paths
    }

    /// The files whose full path ends in `wanted`; or if there are none, those whose name it is
    /// with folders left out. The extension may be left out too.
    fn first_two_that_fit(&self, wanted: &str) -> Vec<usize> {
        let ends_so = |&at: &usize| {
            let origin = &self.levelled[at].0;
            origin.ends_with(wanted) || stem(origin).ends_with(wanted)
        };
        let ending = self.by_ending.get(&hash(wanted)).into_iter().flatten();
        let found: Vec<usize> = ending.copied().filter(ends_so).take(2).collect();
        if !found.is_empty() {
            return found;
        }
        // A file that fits has every step, so the rarest one gives the fewest to try.
        let bearers =
            step_keys(wanted).map(|key| self.by_step.get(&key).map_or(&[][..], Vec::as_slice));
        let candidates = bearers.min_by_key(|files| files.len()).unwrap_or(&[]);
        let fits = |&at: &usize| {
            let name = &self.levelled[at].1;
            is_shortened(name, wanted) || is_shortened(stem(name), wanted)
        };
        candidates.iter().copied().filter(fits).take(2).collect()
    }
}

fn hash(key: impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}

fn step_keys(path: &str) -> impl Iterator<Item = u64> {
    let last = steps(path).last();
    steps(path).map(move |step| hash((step, last)))
}

fn is_shortened(name: &str, wanted: &str) -> bool {
    let mut own = steps(name);
    steps(name).last() == steps(wanted).last()
        && steps(wanted).all(|step| own.any(|own| own == step))
}

/// In lower case, with `/` before each step.
fn levelled(path: &str) -> String {
    let path = nfc(path).to_lowercase().replace(['\\', '!'], "/");
    format!("/{}", path.trim_start_matches("./").trim_matches('/'))
}

fn steps(levelled: &str) -> impl Iterator<Item = &str> {
    levelled.split('/').skip(1)
}

fn stem(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => stem,
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It would take hours if each cell were compared with each name.
    #[test]
    fn many_files_with_few_distinct_steps_are_found_at_once() {
        let names = Vec::from_iter((0..1 << 14).map(|at: usize| {
            let folders = (0..7).map(|step| format!("{}/", at >> (2 * step) & 3));
            format!("/{}text.txt", folders.collect::<String>())
        }));
        let index = NameIndex::new(names.iter().map(|name| Named { name, origin: name }));
        for (at, name) in names.iter().enumerate() {
            assert_eq!(index.look_up(stem(name)), Ok(at));
        }
    }

    #[test]
    fn a_path_may_be_longer_shorter_or_without_its_extension() {
        let index = NameIndex::new(
            [
                ("a/old/text.txt", "/top/a/old/text.txt"),
                ("b/text.txt", "/top/b/text.txt"),
            ]
            .into_iter()
            .map(|(name, origin)| Named { name, origin }),
        );
        for written in [
            "a/old/text.txt",
            "TOP\\A\\old\\Text.txt",
            "a/text.txt",
            "./old/text",
        ] {
            assert_eq!(index.find(written), Ok(0), "{written}");
        }
        assert!(index.find("text.txt").unwrap_err().contains("could be"));
        assert!(index.find("a/old").unwrap_err().contains("matches no file"));
    }
}
