//! Finds the file that a table's cell means, however its path was typed.

use std::cell::{Cell, OnceCell};

use foldhash::HashMap;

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

pub(crate) struct NameIndex<'a> {
    files: Vec<Named<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// By each step of their paths in lower case, the last also without its extension.
    by_step: OnceCell<HashMap<String, Vec<usize>>>,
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
            by_step: OnceCell::new(),
            misses: Cell::new(0),
        }
    }

    /// The file's index, or what is wrong with the cell.
    pub fn find(&self, written: &str) -> Result<usize, String> {
        if written.is_empty() {
            return Err("the row names no file".to_owned());
        }
        let found = match self.by_name.get(&*nfc(written)) {
            Some(exact) => exact.iter().copied().take(2).collect(),
            None => self.first_two_that_fit(&levelled(written)),
        };
        match found[..] {
            [at] => Ok(at),
            [a, b, ..] => Err(format!(
                "`{written}` could be {} or {}; give more of the path",
                self.files[a].origin, self.files[b].origin
            )),
            [] => Err(format!(
                "`{written}` matches no file{}",
                self.suggestion(written)
            )),
        }
    }

    /// The files that have just this name.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(&*nfc(name)).map_or(&[], Vec::as_slice)
    }

    fn first_two_that_fit(&self, wanted: &str) -> Vec<usize> {
        let by_step = self.by_step.get_or_init(|| self.index_steps());
        // A file that fits has every step, so the rarest one gives the fewest to try.
        let bearers = steps(wanted).map(|step| by_step.get(step).map_or(&[][..], Vec::as_slice));
        let candidates = bearers.min_by_key(|files| files.len()).unwrap_or(&[]);
        let fitting = candidates
            .iter()
            .copied()
            .filter(|&at| fits(self.files[at], wanted));
        fitting.take(2).collect()
    }

    fn index_steps(&self) -> HashMap<String, Vec<usize>> {
        let mut by_step: HashMap<String, Vec<usize>> = HashMap::default();
        for (at, file) in self.files.iter().enumerate() {
            for path in [levelled(file.name), levelled(file.origin)] {
                for step in steps(&path).chain(steps(stem(&path)).last()) {
                    let files = by_step.entry(step.to_owned()).or_default();
                    if files.last() != Some(&at) {
                        files.push(at);
                    }
                }
            }
        }
        by_step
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

/// Whether `wanted` is the end of the file's full path, or its name with folders left out.
/// The extension may be left out too.
fn fits(file: Named, wanted: &str) -> bool {
    let (origin, name) = (levelled(file.origin), levelled(file.name));
    let is_shortened = |name: &str| {
        let mut own = steps(name);
        steps(name).last() == steps(wanted).last()
            && steps(wanted).all(|step| own.any(|own| own == step))
    };
    origin.ends_with(wanted)
        || stem(&origin).ends_with(wanted)
        || is_shortened(&name)
        || is_shortened(stem(&name))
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
