//! The real binary, in a temporary folder.

mod adapting;
mod catalogue;
mod comparing;
mod corpus_formats;
mod encodings;
mod faults;
mod fetching;
mod format_1;
mod identity;
mod layers;
mod locks;
mod measuring;
mod outputs;
mod reports;
mod splits;
mod studies;
mod tables;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub struct Folder(tempfile::TempDir);

pub type Row = BTreeMap<String, String>;

pub fn parse(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn rename(&self, from: &str, to: &str) {
        std::fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        std::fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// A new folder with copies of these files and folders.
    pub fn copy(&self, names: &[&str]) -> Self {
        let copy = Self::new();
        for (name, bytes) in self.files() {
            if names
                .iter()
                .any(|wanted| std::path::Path::new(&name).starts_with(wanted))
            {
                copy.write(&name, bytes);
            }
        }
        copy
    }

    /// Every file in it, hidden ones too.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in walkdir::WalkDir::new(self.0.path()) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let name = path.strip_prefix(&self.0).unwrap().to_str().unwrap();
                files.insert(name.replace('\\', "/"), std::fs::read(&path).unwrap());
            }
        }
        files
    }

    /// A field of the one text that passes a filter.
    #[track_caller]
    pub fn field(&self, filter: &str, field: &str) -> String {
        let rows = self.rows(&format!("list --where {filter}"));
        assert_eq!(rows.len(), 1, "{filter}: {rows:?}");
        rows[0].get(field).cloned().unwrap_or_default()
    }

    /// The library, and a study of it in `study.toml`.
    pub fn with_study() -> Self {
        let folder = Self::with_library();
        folder.write(
            "study.toml",
            "[[source]]\npath = 'texts'\nmetadata = 'texts.csv'\n",
        );
        folder
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dair"));
        command
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .env("NO_PROXY", "*");
        command
    }

    /// Standard output and standard error of a command that must end with this status.
    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(
            output.status.code(),
            Some(status),
            "dair {arguments}\n{err}"
        );
        (out, err)
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        self.exits(0, arguments).0
    }

    #[track_caller]
    pub fn rows(&self, arguments: &str) -> Vec<Row> {
        parse(&self.run(&format!("{arguments} --format csv")))
    }

    /// Asserts that a command fails, and says all of these things.
    #[track_caller]
    pub fn fails(&self, arguments: &str, phrases: &[&str]) {
        let message = self.exits(1, arguments).1;
        assert!(
            phrases.iter().all(|phrase| message.contains(phrase)),
            "dair {arguments}\n{message}"
        );
    }

    /// Twelve texts for each of two periods in `texts/`, described in `texts.csv`.
    pub fn with_library() -> Self {
        let (folder, mut table) = (Self::new(), "file,language,year,genre,author\n".to_owned());
        for at in 0..24 {
            folder.write(
                &format!("texts/{at}.txt"),
                invented(at, 200 + 20 * (at % 5)),
            );
            table += &format!(
                "{at}.txt,xx,{},{},Author {}\n",
                [1820, 1920][at as usize / 12] + at,
                ["fiction", "nonfiction"][at as usize % 2],
                at / 2
            );
        }
        folder.write("texts.csv", table);
        folder
    }
}

/// Words of an invented language.
pub fn invented(seed: u64, words: u64) -> String {
    use rand::{RngExt, SeedableRng};
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut syllable =
        || ["ka", "wu", "tyo", "gra", "pik", "dzu", "lok", "phé"][random.random_range(0..8)];
    (0..words)
        .map(|at| {
            format!(
                "{}{}{}",
                syllable(),
                syllable(),
                if at % 10 == 9 { ".\n" } else { " " }
            )
        })
        .collect()
}
