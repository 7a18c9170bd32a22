//! Fingerprints of the package: one of all of it, for caches that are cheap to fill again, and
//! one of what training computes, for models that may have taken days.

use std::collections::BTreeSet;
use std::io::{Error, Result};
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use sha2::{Digest, Sha256};

/// All that is compiled or built into the program.
const SOURCES: [&str; 5] = ["Cargo.toml", "data", "rules", "sources", "src"];

/// All the code that turns sentences and settings into vectors and scores.
const TRAINING: &str = "src/adapt/training";

/// The crates that do training's arithmetic and draw its random numbers.
const NUMERICAL_CRATES: [&str; 9] = [
    "gemm",
    "gemm-common",
    "gemm-f32",
    "multiversion",
    "ppv-lite86",
    "pulp",
    "rand",
    "rand_chacha",
    "rand_core",
];

/// dair's own folder, and the lock files that may have chosen its dependencies.
pub struct Package {
    root: PathBuf,
    locks: Vec<PathBuf>,
}

impl Package {
    /// Cargo does not tell a build script which lock file is in force. It is the one above the
    /// target folder, unless that was moved; or else, in a checkout, the one above the sources.
    /// Both count, since a needless change costs less than a missed one.
    pub fn find(root: &Path, target: &Path) -> Result<Self> {
        let mut locks = Vec::new();
        locks.extend(nearest_lock(root)?);
        locks.extend(nearest_lock(target)?);
        Ok(Self {
            root: root.to_owned(),
            locks,
        })
    }

    /// The files and folders that the fingerprints are made from.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let sources = SOURCES.iter().map(|name| self.root.join(name));
        sources.chain(self.locks.iter().cloned()).collect()
    }

    /// Changes with any byte of the sources, the manifest or the lock files.
    pub fn whole(&self) -> Result<String> {
        let mut fingerprint = Fingerprint::default();
        for name in SOURCES {
            for file in files_in(&self.root.join(name))? {
                // A built-in file is asked for by its name.
                for step in file.strip_prefix(&self.root).map_err(Error::other)? {
                    fingerprint.add(step.as_encoded_bytes());
                }
                fingerprint.add(std::fs::read(&file)?);
            }
        }
        for lock in self.lock_contents()? {
            fingerprint.add(lock);
        }
        Ok(fingerprint.finish())
    }

    /// Changes with the training code, apart from its comments, layout and tests, and with the
    /// versions of the numerical crates.
    pub fn training(&self) -> Result<String> {
        let mut fingerprint = Fingerprint::default();
        for file in files_in(&self.root.join(TRAINING))? {
            if file.extension() == Some("rs".as_ref()) && !file.ends_with("tests.rs") {
                let tokens = std::fs::read_to_string(&file)?
                    .parse()
                    .map_err(|error| Error::other(format!("{}: {error}", file.display())))?;
                fingerprint.add(code_in(tokens).join(" "));
            }
        }
        let locks = self.lock_contents()?;
        if locks.is_empty() {
            // Its requirements are then all that is known of the versions.
            fingerprint.add(std::fs::read(self.root.join("Cargo.toml"))?);
        }
        for name in NUMERICAL_CRATES {
            let versions = locks.iter().flat_map(|lock| locked_versions(lock, name));
            for version in versions.collect::<BTreeSet<_>>() {
                fingerprint.add(format!("{name} {version}"));
            }
        }
        Ok(fingerprint.finish())
    }

    /// As a set, so that a lock file that was found twice counts once.
    fn lock_contents(&self) -> Result<BTreeSet<String>> {
        self.locks.iter().map(std::fs::read_to_string).collect()
    }
}

/// Not the standard library's hasher, which may change with the compiler.
#[derive(Default)]
struct Fingerprint(Sha256);

impl Fingerprint {
    fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update(Sha256::digest(bytes));
    }

    fn finish(self) -> String {
        let digest = self.0.finalize();
        digest[..8].iter().map(|b| format!("{b:02x}")).collect()
    }
}

/// The files at or below `path`, in a fixed order.
fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in path.read_dir()? {
        files.extend(files_in(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}

/// The nearest lock file at or above `folder` that has dair in it.
fn nearest_lock(folder: &Path) -> Result<Option<PathBuf>> {
    for ancestor in folder.ancestors() {
        let path = ancestor.join("Cargo.lock");
        if path.is_file() && !locked_versions(&std::fs::read_to_string(&path)?, "dair").is_empty() {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

/// Cargo writes a package's version on the line after its name.
fn locked_versions<'a>(lock: &'a str, name: &str) -> Vec<&'a str> {
    let heading = format!("name = \"{name}\"");
    let mut versions = Vec::new();
    for (line, next) in lock.lines().zip(lock.lines().skip(1)) {
        if line == heading {
            versions.push(next);
        }
    }
    versions
}

/// The tokens without documentation, test modules, and what rustfmt adds when it breaks a line.
/// The lexer has already dropped white space and other comments.
fn code_in(tokens: TokenStream) -> Vec<String> {
    let mut code: Vec<String> = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) => push_group(&mut code, group.delimiter(), group.stream()),
            other => code.push(other.to_string()),
        }
        drop_ignored_ending(&mut code);
    }
    if ends_with(&code, &[","]) {
        code.pop();
    }
    code
}

/// Adds a bracketed group as one item, unless it only wraps the body of a closure or a match arm.
fn push_group(code: &mut Vec<String>, delimiter: Delimiter, tokens: TokenStream) {
    let inner = code_in(tokens);
    let is_expression = delimiter == Delimiter::Brace && !inner.iter().any(|item| item == ";");
    if is_expression && ends_with(code, &["|"]) {
        code.extend(inner);
    } else if is_expression && ends_with(code, &["=", ">"]) {
        code.extend(inner);
        code.push(",".to_owned());
    } else {
        let inner = inner.join(" ");
        code.push(match delimiter {
            Delimiter::Parenthesis => format!("({inner})"),
            Delimiter::Bracket => format!("[{inner}]"),
            Delimiter::Brace | Delimiter::None => format!("{{{inner}}}"),
        });
    }
}

/// Takes off a documentation comment or a test module that has just been completed.
fn drop_ignored_ending(code: &mut Vec<String>) {
    let Some((last, before)) = code.split_last() else {
        return;
    };
    let is_documentation = last.starts_with("[doc =");
    let ignored = if is_documentation && ends_with(before, &["#"]) {
        2
    } else if is_documentation && ends_with(before, &["#", "!"]) {
        3
    } else if ends_with(before, &["#", "[cfg (test)]", "mod", "tests"]) {
        5
    } else {
        0
    };
    code.truncate(code.len() - ignored);
}

fn ends_with(code: &[String], ending: &[&str]) -> bool {
    code.len() >= ending.len() && code[code.len() - ending.len()..] == *ending
}
